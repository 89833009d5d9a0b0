#include "core/base/float_mode.h"
#include "core/base/parallel.h"
#include "core/base/platform.h"
#include "core/collision/contacts.h"
#include "core/world/joint_commands.h"
#include "core/world/world.h"

#include <inttypes.h>

enum { CONTACTS_FOR_EACH_JOB = 128 };

/* Returns the time since the last lap. */
static uint64_t lap(uint64_t *clock)
{
    const uint64_t start = *clock;
    *clock = ls_clock_ns();
    return *clock - start;
}

static void narrow_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const ls_world *world = context;
    (void)worker;
    world->kernels->narrow_phase(&world->state, begin, end, world->books.news.items);
}

static bool collide(ls_world *world, uint64_t *clock)
{
    ls_state *state = &world->state;
    if (!ls_broad_phase_find_pairs(&world->broad_phase, state, &world->jobs) ||
        !ls_contacts_create(state, &world->broad_phase))
        return false;
    world->last_step.broad_phase_ns = lap(clock);

    const uint32_t contacts = ls_table_awake_count(&state->tables[LS_SECTION_CONTACTS]);
    world->books.news.count = 0;
    if (!LS_RESIZE(state_allocator(state), world->books.news, contacts)) return false;
    ls_parallel_for(&world->jobs, contacts, CONTACTS_FOR_EACH_JOB, narrow_range, world);
    world->last_step.narrow_phase_ns = lap(clock);
    return true;
}

static LS_NOINLINE bool simulate(ls_world *world)
{
    ls_state *state = &world->state;
    const ls_waker waker = world_waker(world);
    uint64_t clock = ls_clock_ns();
    if (!collide(world, &clock) || !ls_keep_books(&world->books, &waker) ||
        !ls_islands_build(&world->islands, state, world->jobs.thread_count))
        return false;
    world->last_step.islands_ns = lap(&clock);

    /* These are what the narrow phase and the solver write. A contact that moved out of their slots was marked then. */
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section) ls_table_mark_awake(&state->tables[section]);
    if (!ls_solve(&world->solver, &world->islands, state, world->kernels->solver, &world->jobs)) return false;
    if (!ls_review_joints(world)) return false;
    world->last_step.solve_ns = lap(&clock);

    ls_broad_phase_move_awake(&world->broad_phase, state, &world->jobs);
    ls_islands_sleep(&world->islands, state);
    ++write_settings(state)->step;
    world->last_step.finish_ns = lap(&clock);
    world->last_step.islands = world->islands.islands.count;
    world->last_step.solved_contacts = world->islands.contact_count;
    return true;
}

ls_result ls_world_step(ls_world *world)
{
    LS_TRY(ls_world_check_usable(world));
    LS_EACH_OBSERVER(observer, world) observer->before_step(observer);
    const ls_float_mode mode = ls_float_mode_enter();
    world->failed = !simulate(world);
    ls_float_mode_leave(mode);
    world_new_stamp(world);
    LS_EACH_OBSERVER(observer, world) observer->after_step(observer, world->failed ? LS_ERROR_MEMORY : LS_OK);
    if (!world->failed) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_MEMORY,
                   "step %" PRIu64 " ran out of memory: restore the world or destroy it", ls_world_step_number(world));
}

uint64_t ls_world_step_number(const ls_world *world)
{
    return world ? read_settings(&world->state)->step : 0;
}
