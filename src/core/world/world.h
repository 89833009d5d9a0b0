#pragma once
#include "core/collision/narrow_phase.h"
#include "core/collision/seams.h"
#include "core/dynamics/bookkeeping.h"
#include "core/dynamics/solver.h"
#include "core/state/rewind.h"
#include "core/world/contact_edits.h"
#include "core/world/events.h"
#include "core/world/observer.h"
#include "core/world/offload.h"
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
    uint64_t moment; /* of that step, or of a later command that placed the body */
    ls_position position;
    ls_quat rotation;
} ls_start;

/* Moments count the steps, placings and restores, and never go back. 0 is none. */
typedef struct ls_pose_clock {
    uint64_t now;
    uint64_t stepped_at; /* of the last step, unless the state has been replaced since */
    uint64_t replaced_at;
} ls_pose_clock;

typedef enum ls_world_phase {
    LS_BETWEEN_STEPS,
    LS_COLLIDED, /* between the halves of a split step */
    LS_RUNNING   /* another thread has the state: see background.c */
} ls_world_phase;

typedef struct ls_background ls_background;

#define LS_NUMBER(name) LS_MODULE_##name,
enum { LS_EACH_MODULE(LS_NUMBER) LS_MODULE_COUNT };
#undef LS_NUMBER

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
    void *module_scratch[LS_MODULE_COUNT]; /* see module.h */

    ls_world_phase phase;
    ls_contact_edits edits;
    ls_pose_clock poses;
    ls_background *background; /* NULL until it is needed */
    const ls_world *view;      /* what may be read while LS_RUNNING: see body_view.h */

    uint32_t reserved[LS_SECTION_COUNT]; /* the most that the caller has asked for */
    const ls_kernels *kernels;           /* with an offload, for what the host does */
    ls_offload *offload;                 /* NULL unless the back end is a GPU */
    uint32_t gpu, gpu_block_size;
    ls_error fault;  /* why the GPU failed the world */
    bool is_in_call; /* to ls_worlds_step */
    ls_job_system jobs;
    bool always_use_threads; /* even if the world is too small to gain from them, so that tests can be small */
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

/* It is drawn where it now is, and not on its way there. */
static inline void world_note_placing(ls_world *world, uint32_t body)
{
    world->starts.items[body].moment = ++world->poses.now;
}

static inline bool world_is_running(const ls_world *world)
{
    return world && world->phase == LS_RUNNING;
}

/* Where bodies and settings are to be read. */
static inline const ls_world *world_in_view(const ls_world *world)
{
    return world_is_running(world) ? world->view : world;
}

/* See offload.h. */
static inline ls_result world_fetch(const ls_world *world, uint32_t kinds)
{
    return world->offload && kinds ? ls_offload_fetch(world, kinds) : LS_OK;
}

static inline ls_result world_fetch_one(const ls_world *world, ls_fetch_scope scope, uint64_t key)
{
    return world->offload ? ls_offload_fetch_one(world, scope, key) : LS_OK;
}

/* For any other read, which of the records that a step changes looks only at those kinds. */
static inline ls_result world_check_readable_in(const ls_world *world, uint32_t kinds)
{
    if (!world) return LS_ERROR_INVALID;
    return world->failed ? LS_ERROR_FAILED_WORLD : world_is_running(world) ? LS_ERROR_BUSY : world_fetch(world, kinds);
}

static inline ls_result world_check_readable(const ls_world *world)
{
    return world_check_readable_in(world, LS_FETCH_ALL);
}

/* The same, with a message. */
ls_result ls_world_explain_unreadable_in(const ls_world *world, uint32_t kinds, ls_error *error);
ls_result ls_world_explain_unreadable(const ls_world *world, ls_error *error);

/* LS_ERROR_INVALID for NULL, LS_ERROR_FAILED_WORLD, and a refusal of any other phase. */
ls_result ls_world_check_phase(ls_world *world, ls_world_phase phase);
/* The same, but it fetches nothing from a GPU. */
ls_result ls_world_check_phase_only(ls_world *world, ls_world_phase phase);
/* The first, for LS_BETWEEN_STEPS. */
ls_result ls_world_check_usable(ls_world *world);
/* Or LS_RUNNING, for a setter that does not read the state before it submits its command. */
ls_result ls_world_check_writable(ls_world *world);
/* The same for a setter that reads no body, joint or contact itself, and so fetches none. */
ls_result ls_world_check_submittable(ls_world *world);
/* For what even a failed world or a split step allows. */
ls_result ls_world_check_not_running(ls_world *world);

/* Whether a step, or its second half, may begin. */
ls_result ls_step_admit(ls_world *world, ls_world_phase phase);
/* A whole step is these three. Only the second may be on another thread; it is false when out of memory. */
void ls_step_open(ls_world *world);
bool ls_step_run(ls_world *world);
ls_result ls_step_close(ls_world *world, bool succeeded);
/* Call before the state is replaced. A split step is given up. */
void ls_step_forget(ls_world *world);

/* Makes room for that many more records, with their derived data. */
ls_result ls_world_make_room(ls_world *world, ls_section section, uint32_t more);
/* Call after the tables may have grown. */
bool ls_reserve_derived(ls_world *world, ls_state *state, ls_broad_phase *broad_phase);
