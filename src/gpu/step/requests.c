/* What callers ask of the device between steps. Each request takes the GPU's lock, so readers may come at once. */
#include "core/base/float_mode.h"
#include "core/world/definitions.h"
#include "gpu/step/fleet.h"

#include <lockstep/gpu.h>

/* A round trip costs about as much as this many records that come in bulk. */
enum { RECORDS_FOR_EACH_TRIP = 256, TRIPS_ALWAYS_ALLOWED = 4 };

/* The GPU is locked. A world whose request fails is lost, as part of its state may be. */
static ls_result run_alone(ls_world *world, bool (*stage)(ls_fleet *))
{
    ls_fleet fleet;
    ls_member member;
    if (world->failed) return LS_ERROR_FAILED_WORLD;
    const ls_float_mode mode = ls_float_mode_enter();
    ls_fleet_open(&fleet, &world, &member, 1);
    stage(&fleet);
    ls_fleet_close(&fleet);
    ls_float_mode_leave(mode);
    if (world->fault.code == LS_OK) return LS_OK;
    world->failed = true;
    return LS_ERROR_FAILED_WORLD;
}

static bool wants_any(const ls_offload *offload)
{
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table)
        if (offload->shadows[table].wanted.count) return true;
    return false;
}

/* To a reader a fetch changes nothing, so it is allowed on a const world. Within a step, it is a module that asks. */
static ls_world *begin_request(const ls_world *world)
{
    if (!world->offload->is_lodged || world->offload->is_stepping) return NULL;
    ls_monitor_lock(world->offload->gpu->lock);
    return (ls_world *)world;
}

static ls_result end_request(ls_world *world)
{
    const ls_result result = wants_any(world->offload) ? run_alone(world, ls_fetch) : LS_OK;
    ls_monitor_unlock(world->offload->gpu->lock);
    return result;
}

ls_result ls_offload_fetch(const ls_world *world, uint32_t kinds)
{
    ls_world *locked = begin_request(world);
    if (!locked) return LS_OK;
    locked->offload->asked_kinds |= kinds;
    ls_want_kinds(locked, kinds);
    return end_request(locked);
}

static void note_asked(ls_offload *offload, uint32_t table, uint32_t id)
{
    ls_shadow *shadow = &offload->shadows[table];
    if (id < shadow->marks.count) enlist(shadow, &shadow->asked, LS_ID_ASKED, id);
}

/* Returns the kinds that it draws on. */
static uint32_t want_scope(ls_world *world, ls_fetch_scope scope, uint64_t key)
{
    const ls_state *state = &world->state;
    const uint32_t id = scope == LS_FETCH_JOINT ? find_joint(state, key) : find_body(state, key);
    if (id == LS_NONE) return LS_FETCH_NOTHING;
    if (scope == LS_FETCH_JOINT) {
        note_asked(world->offload, LS_MIRRORED_JOINTS, id);
        ls_want_joint(world, id);
        return LS_FETCH_BODIES | LS_FETCH_JOINTS;
    }
    if (scope == LS_FETCH_BODY) {
        note_asked(world->offload, LS_MIRRORED_BODIES, id);
        ls_want(world->offload, LS_MIRRORED_BODIES, id);
        return LS_FETCH_BODIES;
    }
    ls_want_body_and_edges(world, id);
    for (ls_constraint_kind kind = 0; kind < LS_CONSTRAINT_KINDS; ++kind)
        LS_EACH_EDGE (edge, state, kind, id)
            ls_want(world->offload, LS_MIRRORED_BODIES, body_across(state, kind, edge));
    return LS_FETCH_ALL;
}

ls_result ls_offload_fetch_one(const ls_world *world, ls_fetch_scope scope, uint64_t key)
{
    ls_world *locked = begin_request(world);
    if (!locked) return LS_OK;
    ls_offload *offload = locked->offload;
    const uint32_t kinds = want_scope(locked, scope, key);
    /* Once the trips have cost what fetching all would, all are fetched. */
    const uint32_t stale = offload->shadows[LS_MIRRORED_BODIES].stale_count;
    if (wants_any(offload) && ++offload->misses > TRIPS_ALWAYS_ALLOWED + stale / RECORDS_FOR_EACH_TRIP)
        ls_want_kinds(locked, kinds);
    return end_request(locked);
}

void ls_want_what_was_asked(ls_world *world, bool whole_kinds)
{
    ls_offload *offload = world->offload;
    ls_shadow *bodies = &offload->shadows[LS_MIRRORED_BODIES], *joints = &offload->shadows[LS_MIRRORED_JOINTS];
    for (uint32_t i = 0; i < bodies->asked.count; ++i) ls_want(offload, LS_MIRRORED_BODIES, bodies->asked.items[i]);
    for (uint32_t i = 0; i < joints->asked.count; ++i)
        if (host_table(world, LS_MIRRORED_JOINTS)->slot_of[joints->asked.items[i]] != LS_NONE)
            ls_want_joint(world, joints->asked.items[i]);
    if (whole_kinds) ls_want_kinds(world, offload->asked_kinds);
    delist(bodies, &bodies->asked, LS_ID_ASKED);
    delist(joints, &joints->asked, LS_ID_ASKED);
    offload->asked_kinds = offload->misses = 0;
}

static bool has_stale(const ls_offload *offload)
{
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table)
        if (offload->shadows[table].stale_count) return true;
    return false;
}

static bool has_unsent(const ls_table *table)
{
    for (uint32_t word = 0; word < ls_table_words(table); ++word)
        if (table->unhashed[word]) return true;
    return false;
}

bool ls_offload_hash(ls_world *world, uint32_t section, uint64_t *hash)
{
    ls_offload *offload = world->offload;
    uint32_t table = 0;
    while (table < LS_MIRRORED_COUNT && section_of_mirrored(table) != section) ++table;
    offload->was_hashed = true;
    if (table == LS_MIRRORED_COUNT || !offload->is_lodged) return false;
    if (!offload->knows_hashes || has_unsent(host_table(world, table))) {
        ls_monitor_lock(offload->gpu->lock);
        /* A world that the host has whole survives the loss of its device. */
        if (run_alone(world, ls_hash_on_device) != LS_OK && !has_stale(offload)) {
            world->failed = false;
            world->fault.code = LS_OK;
            ls_dislodge(world);
        }
        ls_monitor_unlock(offload->gpu->lock);
        if (!offload->is_lodged && !world->failed) return false;
    }
    *hash = world->failed ? 0 : offload->hashes[table] * (2 * (uint64_t)section + 1);
    return true;
}

static ls_result check_on_gpu(const ls_world *world, const void *answer)
{
    if (!world || !answer) return LS_ERROR_INVALID;
    return world_is_running(world) ? LS_ERROR_BUSY : world->offload ? LS_OK : LS_ERROR_UNSUPPORTED;
}

ls_result ls_world_get_gpu_stats(const ls_world *world, ls_gpu_stats *stats)
{
    LS_TRY(check_on_gpu(world, stats));
    const ls_gpu *gpu = world->offload->gpu;
    ls_gpu_stats whole = {0};
    if (gpu) {
        ls_monitor_lock(gpu->lock);
        const ls_device_counters counted = ls_device_count(gpu->device);
        whole = (ls_gpu_stats){.worlds = gpu->world_count,
                               .uploaded_bytes = counted.uploaded_bytes,
                               .downloaded_bytes = counted.downloaded_bytes,
                               .launches = counted.launches,
                               .graphs = counted.sequences,
                               .waits = counted.waits,
                               .wait_ns = counted.wait_ns};
        ls_monitor_unlock(gpu->lock);
    }
    return ls_write_definition(stats, &whole, sizeof whole);
}

/* The caller's kernels run on another stream, so what was sent must have arrived. */
static bool send_and_wait(ls_fleet *fleet)
{
    return ls_send(fleet) && ls_fleet_wait(fleet);
}

ls_result ls_world_get_gpu_bodies(ls_world *world, ls_gpu_bodies *view)
{
    LS_TRY(ls_step_admit(world, LS_BETWEEN_STEPS));
    if (!view) return LS_FAIL(&world->error, LS_ERROR_INVALID, "the place for the view is NULL");
    if (!world->offload) return LS_FAIL(&world->error, LS_ERROR_UNSUPPORTED, "the world is not on the cuda back end");
    ls_offload *offload = world->offload;
    ls_monitor_lock(offload->gpu->lock);
    run_alone(world, send_and_wait);
    ls_monitor_unlock(offload->gpu->lock);
    LS_TRY(ls_world_check_phase_only(world, LS_BETWEEN_STEPS));
    const ls_gpu_bodies whole = {.gpu = offload->gpu->number,
                                 .address = (uintptr_t)offload->tables[LS_MIRRORED_BODIES].records,
                                 .count = host_table(world, LS_MIRRORED_BODIES)->id_count,
                                 .stride = sizeof(ls_body_record),
                                 .key_offset = offsetof(ls_body_record, key),
                                 .position_offset = offsetof(ls_body_record, position),
                                 .rotation_offset = offsetof(ls_body_record, rotation),
                                 .velocity_offset = offsetof(ls_body_record, velocity),
                                 .angular_velocity_offset = offsetof(ls_body_record, angular_velocity)};
    if (ls_write_definition(view, &whole, sizeof whole) == LS_OK) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "set the view's size to sizeof(ls_gpu_bodies)");
}

ls_result ls_body_get_gpu_row(const ls_world *world, ls_body body, uint32_t *row)
{
    LS_TRY(check_on_gpu(world, row));
    const uint32_t id = find_body(&world->state, body.key);
    if (id == LS_NONE) return LS_ERROR_NOT_FOUND;
    *row = id;
    return LS_OK;
}
