/* A step of a fleet, and its hashes. */
#include "core/base/float_mode.h"
#include "core/world/module.h"
#include "gpu/step/fleet.h"

static bool ready_for_hashing(const ls_fleet *fleet, ls_member *member)
{
    (void)fleet;
    ls_member_set_flags(member, 0);
    member->has_changed = true;
    return true;
}

static bool keep_hashes(const ls_fleet *fleet, ls_member *member)
{
    ls_offload *offload = member->world->offload;
    memcpy(offload->hashes, fleet->gpu->inbound.items + (size_t)(member - fleet->members) * sizeof offload->hashes,
           sizeof offload->hashes);
    offload->knows_hashes = true;
    return true;
}

bool ls_hash_on_device(ls_fleet *fleet)
{
    ls_gpu *gpu = fleet->gpu;
    ls_step_work *work = &fleet->work;
    const uint64_t size = (uint64_t)fleet->count * LS_MIRRORED_COUNT * sizeof(uint64_t);
    ls_each_member(fleet, ready_for_hashing);
    if (!ls_arrange(fleet)) return false;
    if (!LS_RESERVE(&gpu->allocator, gpu->inbound, size)) return ls_fleet_lacks_memory(fleet);
    ls_device_fill(fleet->device, work->hashes, 0, (size_t)size);
    for (work->table = 0; work->table < LS_MIRRORED_COUNT; ++work->table)
        LS_LAUNCH(fleet->device, hash_rows, work->totals[work->table] / LS_ROW_RUN, work);
    ls_device_download(fleet->device, gpu->inbound.items, work->hashes, (size_t)size);
    if (!ls_fleet_wait(fleet)) return false;
    ls_each_member(fleet, keep_hashes);
    return true;
}

/* Modules, and observers of impacts, may read any record. */
static bool enter_step(const ls_fleet *fleet, ls_member *member)
{
    ls_world *world = member->world;
    (void)fleet;
    world->offload->is_stepping = true;
    for (ls_module_stage stage = 0; stage < LS_MODULE_STAGES; ++stage)
        member->is_hosted |= ls_modules_act_in(&world->state, stage);
    LS_EACH_OBSERVER (observer, world) member->is_hosted |= observer->impact != NULL;
    member->wants_hash = world->offload->was_hashed || world->observers;
    return true;
}

static bool run_second_half(ls_fleet *fleet)
{
    if (!ls_solve_on_device(fleet) || !ls_finish_on_host(fleet)) return false;
    /* A world that was hashed after one step will be after the next, and here one round trip serves them all. */
    LS_EACH_MEMBER (member, fleet)
        if (member->wants_hash) return ls_hash_on_device(fleet);
    return true;
}

static void run_fleet(ls_fleet *fleet, uint32_t halves)
{
    ls_each_member(fleet, enter_step);
    if ((!(halves & LS_FIRST_HALF) || ls_collide_on_device(fleet)) && halves & LS_SECOND_HALF) run_second_half(fleet);
    ls_fleet_close(fleet);
    ls_fleet_lap(fleet, &fleet->times.finish_ns);
    LS_EACH_MEMBER (member, fleet) {
        member->world->offload->is_stepping = false;
        if (!(halves & LS_SECOND_HALF)) continue;
        member->world->offload->was_hashed = false;
        member->world->last_step.finish_ns = fleet->times.finish_ns;
    }
}

void ls_offload_step(ls_world *const *worlds, uint32_t count, uint32_t halves)
{
    ls_gpu *gpu = worlds[0]->offload->gpu;
    ls_monitor_lock(gpu->lock);
    const ls_float_mode mode = ls_float_mode_enter();
    if (LS_RESERVE(&gpu->allocator, gpu->members, count)) {
        ls_fleet fleet;
        ls_fleet_open(&fleet, worlds, gpu->members.items, count);
        run_fleet(&fleet, halves);
    } else {
        for (uint32_t i = 0; i < count; ++i) ls_member_lacks_memory(&(ls_member){.world = worlds[i]});
    }
    ls_float_mode_leave(mode);
    ls_monitor_unlock(gpu->lock);
}
