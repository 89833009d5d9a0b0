/* The awake bodies and their active constraints, sorted into islands, and the islands into groups for the solver.
 * It is all worked out afresh in each step. */
#pragma once
#include "core/dynamics/actives.h"
#include "core/dynamics/guest.h"
#include "core/dynamics/step_constants.h"

/* A kinematic body is an island by itself. */
typedef struct ls_island {
    uint32_t first_body, body_count;
    uint32_t weight; /* in halves: see islands.c */
    uint32_t group;
    ls_effort effort;
    uint8_t holds; /* of any of its bodies */
} ls_island;

/* The first two groups, which may be empty. Other groups read the kinematic bodies, so those move last. */
enum { LS_SHARED_GROUP /* islands too large for one thread */, LS_KINEMATIC_GROUP, LS_FIRST_PRIVATE_GROUP };

/* Whole islands that are solved together. Group i has portion i. For the shared group that holds only the constraints
 * that found no colour; its others are in the portions after the last group's. */
typedef struct ls_group {
    uint32_t first_body, body_count;
    uint32_t weight;
    ls_effort effort; /* which its islands share */
} ls_group;

typedef struct ls_islands {
    ls_actives actives;
    LS_ARRAY(ls_island) islands;
    LS_ARRAY(ls_group) groups;
    ls_u32_array bodies;    /* slots, by group and then island */
    ls_u32_array island_of; /* by seat */
    LS_ARRAY(uint64_t) sleepy;
    ls_solver_guest *guests; /* this step's, in the order in which they work */
} ls_islands;

/* For this step alone, before the islands are built. */
static inline void ls_islands_invite(ls_islands *islands, ls_solver_guest *guest)
{
    guest->next = islands->guests;
    islands->guests = guest;
}

void ls_islands_free(ls_islands *islands, const ls_allocator *allocator);
bool ls_islands_reserve(ls_islands *islands, const ls_allocator *allocator, uint32_t thread_count, uint32_t bodies,
                        uint32_t constraints);

/* Out of that many bodies plus constraints: about the most in a group that one thread takes, and the most portions that
 * the shared group is cut into. */
uint32_t ls_most_private_weight(uint32_t total_weight, uint32_t thread_count);
uint32_t ls_most_shared_portions(uint32_t total_weight, uint32_t thread_count);

/* False when out of memory. */
bool ls_islands_build(ls_islands *islands, const ls_state *state, const ls_job_system *jobs);

/* Puts to sleep each island that has been at rest for long enough, in order of lowest key. */
void ls_islands_sleep(ls_islands *islands, ls_state *state);
