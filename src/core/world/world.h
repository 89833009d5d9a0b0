#pragma once
#include "core/collision/narrow_phase.h"
#include "core/collision/seams.h"
#include "core/dynamics/bookkeeping.h"
#include "core/dynamics/solver.h"
#include "core/state/rewind.h"
#include "core/world/events.h"
#include "core/world/observer.h"
#include "core/world/sweep.h"

#include <lockstep/snapshot.h>

#define LS_FIRST_COUNTER_KEY (LS_MAX_KEY + 1)

typedef struct ls_kernels {
    ls_backend backend;
    const char *(*self_check)(void);
    ls_narrow_phase_fn *narrow_phase;
    const ls_solver_kernels *solver;
} ls_kernels;

/* Refuses a back end that is not available or fails its self-check. */
ls_result ls_kernels_choose(ls_backend backend, const ls_kernels **kernels, ls_error *error);

/* Where a body was before the last step that it was awake in. It is derived, so it may be out of date or missing. */
typedef struct ls_start {
    uint64_t key;
    uint64_t stamp; /* of the world, as that step began */
    ls_position position;
    ls_quat rotation;
} ls_start;

struct ls_world {
    ls_state state;
    ls_broad_phase broad_phase;

    /* Scratch, kept for its memory. */
    ls_u32_array wake_stack;
    ls_bookkeeper books;
    ls_islands islands;
    ls_solver solver;
    ls_seam_filter seams;
    ls_sweeper sweeper;
    ls_reporter reporter;
    LS_ARRAY(ls_start) starts; /* by body id */
    ls_rewind rewinds[LS_SECTION_COUNT];

    uint32_t reserved[LS_SECTION_COUNT]; /* the most that the caller has asked for */
    const ls_kernels *kernels;
    ls_job_system jobs;
    ls_thread_pool *own_pool;
    ls_observer *observers;
    uint64_t stamp, last_stamp;
    bool failed;
    ls_world_stats last_step;
    ls_error error;
};

static inline ls_waker world_waker(ls_world *world)
{
    return (ls_waker){&world->state, &world->broad_phase, world->wake_stack.items};
}

static inline void world_new_stamp(ls_world *world)
{
    world->stamp = ++world->last_stamp;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared. An observer may remove itself. */
#define LS_EACH_OBSERVER(observer, world)                                                                        \
    for (ls_observer *observer = (world)->observers, *following; observer && (following = observer->next, true); \
         observer = following)
/* NOLINTEND(bugprone-macro-parentheses) */

/* LS_ERROR_INVALID for NULL, and LS_ERROR_FAILED_WORLD. */
ls_result ls_world_check_usable(ls_world *world);

/* Makes room for that many more records, with their derived data. */
ls_result ls_world_make_room(ls_world *world, ls_section section, uint32_t more);
/* Call after the tables may have grown. */
bool ls_reserve_derived(ls_world *world, ls_state *state, ls_broad_phase *broad_phase);
