/* The ways to ask for a step. */
#include "core/world/step_parts.h"

#include <inttypes.h>
#include <lockstep/gpu.h>

ls_result ls_step_admit(ls_world *world, ls_world_phase phase)
{
    LS_TRY(ls_world_check_phase_only(world, phase));
    return world->offload ? ls_offload_admit(world, world) : LS_OK;
}

void ls_step_open(ls_world *world)
{
    LS_EACH_OBSERVER (observer, world) observer->before_step(observer);
}

bool ls_step_run(ls_world *world)
{
    return ls_step_run_halves(world, LS_WHOLE_STEP);
}

static void end_step(ls_world *world, ls_result result)
{
    world->phase = LS_BETWEEN_STEPS;
    world->failed = result != LS_OK;
    world_new_stamp(world);
    LS_EACH_OBSERVER (observer, world) observer->after_step(observer, result);
}

ls_result ls_step_close(ls_world *world, bool succeeded)
{
    const ls_result result = succeeded ? LS_OK : world->fault.code != LS_OK ? world->fault.code : LS_ERROR_MEMORY;
    end_step(world, result);
    if (succeeded) return LS_OK;
    if (world->fault.code != LS_OK)
        return LS_FAIL(&world->error, result, "step %" PRIu64 ": %s: restore the world or destroy it",
                       ls_world_step_number(world), world->fault.message);
    return LS_FAIL(&world->error, LS_ERROR_MEMORY,
                   "step %" PRIu64 " ran out of memory: restore the world or destroy it", ls_world_step_number(world));
}

void ls_step_forget(ls_world *world)
{
    if (world->phase == LS_COLLIDED) end_step(world, LS_ERROR_BUSY);
    world->poses.stepped_at = 0;
    world->poses.replaced_at = ++world->poses.now;
}

ls_result ls_world_step(ls_world *world)
{
    LS_TRY(ls_step_admit(world, LS_BETWEEN_STEPS));
    ls_step_open(world);
    return ls_step_close(world, ls_step_run(world));
}

static ls_result check_all_differ(ls_world *const *worlds, uint32_t count)
{
    uint32_t checked = 0;
    for (; checked < count && worlds[checked] && !worlds[checked]->is_in_call; ++checked)
        worlds[checked]->is_in_call = true;
    for (uint32_t i = 0; i < checked; ++i) worlds[i]->is_in_call = false;
    if (checked == count) return LS_OK;
    for (uint32_t i = 0; i < count; ++i)
        if (worlds[i])
            ls_error_write(&worlds[i]->error, LS_ERROR_INVALID, "world %u of the call is %s", checked,
                           worlds[checked] ? "named twice" : "NULL");
    return LS_ERROR_INVALID;
}

/* Steps a world that is not on a GPU. Any other is opened and listed in `together`, which is NULL if it was refused. */
static ls_result step_or_list(ls_world *world, ls_world **together, uint32_t *listed)
{
    if (!world->offload) return ls_world_step(world);
    LS_TRY(ls_world_check_phase_only(world, LS_BETWEEN_STEPS));
    if (!together) return LS_OUT_OF_MEMORY(&world->error);
    LS_TRY(ls_offload_admit(world, *listed ? together[0] : world));
    ls_step_open(world);
    together[(*listed)++] = world;
    return LS_OK;
}

ls_result ls_worlds_step(ls_world *const *worlds, uint32_t count, ls_result *results)
{
    const ls_result checked = worlds || !count ? check_all_differ(worlds, count) : LS_ERROR_INVALID;
    for (uint32_t i = 0; results && i < count; ++i) results[i] = checked;
    if (checked != LS_OK || !count) return checked;

    const ls_allocator *allocator = ls_world_allocator(worlds[0]);
    ls_world **together = ls_allocate(allocator, count, sizeof(ls_world *));
    ls_result first = LS_OK;
    uint32_t listed = 0, first_at = count;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_result result = step_or_list(worlds[i], together, &listed);
        if (results) results[i] = result;
        if (result != LS_OK && i < first_at) first = result, first_at = i;
    }
    if (listed) ls_offload_step(together, listed, LS_WHOLE_STEP);
    for (uint32_t i = 0, closed = 0; closed < listed; ++i) {
        if (worlds[i] != together[closed]) continue;
        ++closed;
        const ls_result result = ls_step_close(worlds[i], worlds[i]->fault.code == LS_OK);
        if (results) results[i] = result;
        if (result != LS_OK && i < first_at) first = result, first_at = i;
    }
    ls_release(allocator, (void *)together, count, sizeof(ls_world *));
    return first;
}

ls_result ls_world_collide(ls_world *world)
{
    LS_TRY(ls_step_admit(world, LS_BETWEEN_STEPS));
    ls_step_open(world);
    if (!ls_step_run_halves(world, LS_FIRST_HALF)) return ls_step_close(world, false);
    world->phase = LS_COLLIDED;
    return LS_OK;
}

ls_result ls_world_solve(ls_world *world)
{
    LS_TRY(ls_step_admit(world, LS_COLLIDED));
    return ls_step_close(world, ls_step_run_halves(world, LS_SECOND_HALF));
}

bool ls_world_is_mid_step(const ls_world *world)
{
    return world->phase == LS_COLLIDED;
}

uint64_t ls_world_step_number(const ls_world *world)
{
    return world ? read_settings(&world_in_view(world)->state)->step : 0;
}
