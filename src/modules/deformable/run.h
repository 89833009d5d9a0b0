/* One deformable's step, as its kind sees it. The kind's `simulate` is
 *
 *     for each of run->substeps:  ls_points_predict(run);  its own launches;  ls_points_collide(run);
 *
 * It reads and writes no array itself, and need not look for failure: after one, memory is NULL and launches do
 * nothing. */
#pragma once
#include "modules/deformable/executor.h"
#include "modules/deformable/kind.h"
#include "modules/deformable/work.h"

typedef struct ls_point_run {
    ls_point_work work; /* a kind may change `contact_reach`, `gain` and `decay` */
    ls_executor *executor;
    ls_world *world;
    ls_deformable_record *record;
    const ls_asset *asset;
    ls_box bounds; /* that the points are expected to stay in */
    uint32_t substeps, substeps_begun;
    float sleep_speed; /* a kind may change it */
    bool has_dynamic_proxies;
} ls_point_run;

/* `*arguments` is copied now. It is at most 1,024 bytes. */
#define LS_POINTS_LAUNCH(run, kernel, count, arguments)                          \
    (run)->executor->launch((run)->executor, LS_POINT_KERNEL_##kernel, count,    \
                            (const ls_point_arguments_of_##kernel *){arguments}, \
                            sizeof(ls_point_arguments_of_##kernel))

/* One launch for each colour, in order. `first` is the member of `*arguments` that gets the colour's first place. */
#define LS_POINTS_LAUNCH_COLOURS(run, kernel, colouring, arguments, first)           \
    for (uint32_t ls_colour = 0; ls_colour < (colouring)->colour_count; ++ls_colour) \
    (arguments)->first = (colouring)->starts[ls_colour],                             \
    LS_POINTS_LAUNCH(run, kernel, (colouring)->starts[ls_colour + 1] - (colouring)->starts[ls_colour], arguments)

/* For this step. Ask outside the loop over substeps. */
void *ls_points_allocate(ls_point_run *run, size_t count, size_t item_size);
void *ls_points_allocate_zeroed(ls_point_run *run, size_t count, size_t item_size);
/* Gives a work whose `count` is set its own points, which have no contacts yet. */
void ls_points_allocate_own(ls_point_run *run, ls_point_work *work);
/* An array of the deformable's asset, as kernels see it. */
const void *ls_points_lend_asset(ls_point_run *run, const void *items, size_t count, size_t item_size);
/* An array that is derived from that section for this deformable, and seldom changes. Kernels only read it. */
const void *ls_points_lend_derived(ls_point_run *run, ls_section section, const void *items, size_t count,
                                   size_t item_size);
/* A section's table, of which kernels use the records at `slots`, or all if that is NULL. Fetch what they write. */
void *ls_points_lend_records(ls_point_run *run, ls_section section, const uint32_t *slots, uint32_t count);
void ls_points_fetch_records(ls_point_run *run, ls_section section, const uint32_t *slots, uint32_t count);
/* For a kind's section whose records begin as an ls_point_block does. Inserts those of the first `count` that are
 * missing as copies of `blank`, whose number it sets, and lends them and their slots. Fetch them after the substeps. */
void *ls_points_lend_own_blocks(ls_point_run *run, ls_section section, void *blank, uint32_t count,
                                const uint32_t **slots);
void ls_points_fetch_own_blocks(ls_point_run *run, ls_section section);

/* Ends the last substep, and begins the next: `moved` is then where gravity and inertia alone would take each point. */
void ls_points_predict(ls_point_run *run);
/* Pushes the points out of shapes and to their attachments, with friction, and the bodies the other way. It may be
 * called more than once in a substep. */
void ls_points_collide(ls_point_run *run);
/* ls_points_collide is these two in turn. */
void ls_points_solve_contacts(ls_point_run *run);
/* Only brings the contacts up to date, for a kind that reads them. */
void ls_points_seek_contacts(ls_point_run *run);
/* After the points have changed numbers. */
void ls_points_forget_contacts(ls_point_run *run);

/* A grid for `count` items, in which any two within `reach` of each other are in neighbouring cells. */
ls_grid ls_grid_make(ls_point_run *run, uint32_t count, float reach);
/* After a kernel has written each item's `grid_cell` to `cells`. */
void ls_grid_sort(ls_point_run *run, const ls_grid *grid);
/* Both, for a grid of the points, each taken at position + ahead * moved. */
void ls_grid_sort_points(ls_point_run *run, const ls_grid *grid, float ahead);
