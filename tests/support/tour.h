/* A small world with every kind of shape, joint and record, and a script that gives it every command in a few steps.
 * Nothing here needs a test runner, so the fuzzers use it too. */
#pragma once
#include <lockstep/lockstep.h>

enum { TOUR_STEPS = 8 };
enum { TOUR_HULL, TOUR_MESH, TOUR_FIELD, TOUR_FRACTURE, TOUR_CLOTH, TOUR_SOFT, TOUR_ASSETS };

typedef struct tour {
    ls_asset *assets[TOUR_ASSETS];
    ls_bundle *bundle, *scenery;
    /* Both may be NULL. Called around each command; `again` says whether to repeat it, which no one else checks. */
    void (*before)(void *context, ls_world *world);
    bool (*again)(void *context, ls_world *world, ls_result result);
    void *context;
} tour;

/* Makes the assets and the bundles. Close it whatever the result. */
ls_result tour_open(tour *t, const ls_allocator *allocator);
void tour_close(tour *t);

/* The commands of that step; those of step 0 fill an empty world. With no `again`, a refusal aborts the program. */
void tour_command(const tour *t, ls_world *world, uint64_t step);
/* Runs the next step, split if the script edits its contacts. */
ls_result tour_step(const tour *t, ls_world *world);
bool tour_splits(uint64_t step);
/* Whether the commands of that step may be given while the one before runs in the background. */
bool tour_can_queue(uint64_t step);

enum { TOUR_QUERIES = 5 };

/* One of each kind, about that place. `probe` must outlive them. */
void tour_queries(ls_position near, const ls_shape_def *probe, ls_query queries[TOUR_QUERIES]);
