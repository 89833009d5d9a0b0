/* Which of the host's records are stale, and bringing them down. */
#include "core/state/joint_parts.h"
#include "gpu/step/fleet.h"

typedef struct byte_range {
    uint16_t first, end;
} byte_range;

/* The bytes of a record that kernels write. The rest never go stale. */
#define FROM(record, first, end)                       \
    {                                                  \
        offsetof(record, first), offsetof(record, end) \
    }
#define REST(record, first)                     \
    {                                           \
        offsetof(record, first), sizeof(record) \
    }
static const byte_range moving_bytes[LS_MIRRORED_COUNT][5] = {
    [LS_MIRRORED_BODIES] = {FROM(ls_body_record, position, center), FROM(ls_body_record, velocity, inertia_rotation),
                            FROM(ls_body_record, acceleration, reported_asleep), REST(ls_body_record, simulated)},
    [LS_MIRRORED_JOINTS] = {REST(ls_joint_record, impulse)},
    [LS_MIRRORED_FRAMES] = {REST(ls_joint_frame_record, lock_impulse)},
    [LS_MIRRORED_AXES] = {FROM(ls_joint_axis_record, limit_impulse, motor)},
    [LS_MIRRORED_CONTACTS] = {REST(ls_contact_record, flags)}};

static const uint8_t kinds_of_tables[LS_MIRRORED_COUNT] = {[LS_MIRRORED_BODIES] = LS_FETCH_BODIES,
                                                           [LS_MIRRORED_JOINTS] = LS_FETCH_JOINTS,
                                                           [LS_MIRRORED_FRAMES] = LS_FETCH_JOINTS,
                                                           [LS_MIRRORED_AXES] = LS_FETCH_JOINTS,
                                                           [LS_MIRRORED_CONTACTS] = LS_FETCH_CONTACTS};

void ls_go_stale(ls_world *world, uint32_t kinds)
{
    enum { POISON = 0xdd };
    /* Under test, a fetch that was forgotten must not pass for a slow body. */
    const bool poisons = ls_device_is_stand_in(world->offload->gpu->device);
    world->offload->knows_hashes = false;
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        ls_shadow *shadow = &world->offload->shadows[table];
        if (!(kinds & kinds_of_tables[table]) || !shadow->held.count) continue;
        const ls_table *own = host_table(world, table);
        for (uint32_t i = 0; i < shadow->held.count; ++i) {
            const uint32_t id = shadow->held.items[i], slot = own->slot_of[id];
            if (slot == LS_NONE || slot < own->resting) continue;
            shadow->marks.items[id] |= LS_ID_STALE;
            ++shadow->stale_count;
            for (const byte_range *range = moving_bytes[table]; poisons && range->end; ++range)
                memset((char *)ls_table_slot(own, slot) + range->first, POISON, (size_t)(range->end - range->first));
        }
        delist(shadow, &shadow->held, LS_ID_HELD);
    }
}

void ls_want(ls_offload *offload, uint32_t table, uint32_t id)
{
    ls_shadow *shadow = &offload->shadows[table];
    if (id < shadow->marks.count && shadow->marks.items[id] & LS_ID_STALE)
        enlist(shadow, &shadow->wanted, LS_ID_WANTED, id);
}

void ls_want_kinds(ls_world *world, uint32_t kinds)
{
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        if (!(kinds & kinds_of_tables[table]) || !world->offload->shadows[table].stale_count) continue;
        const ls_table *own = host_table(world, table);
        for (uint32_t slot = own->resting; slot < own->count; ++slot) ls_want(world->offload, table, own->id_at[slot]);
    }
}

static void want_joint_records(ls_world *world, uint32_t id)
{
    const ls_state *state = &world->state;
    const ls_joint_record *joint = read_joint(state, id);
    ls_want(world->offload, LS_MIRRORED_JOINTS, id);
    if (!joint->framed) return;
    const uint32_t frame = find_joint_frame(state, joint->key);
    ls_want(world->offload, LS_MIRRORED_FRAMES, frame);
    LS_EACH_AXIS (axis, read_joint_frame(state, frame)->axes)
        ls_want(world->offload, LS_MIRRORED_AXES, find_joint_axis(state, joint->key, axis));
}

void ls_want_joint(ls_world *world, uint32_t joint)
{
    want_joint_records(world, joint);
    for (int side = 0; side < 2; ++side)
        ls_want(world->offload, LS_MIRRORED_BODIES, constraint_link(&world->state, LS_JOINTS, joint)->bodies[side]);
}

void ls_want_body_and_edges(ls_world *world, uint32_t body)
{
    ls_want(world->offload, LS_MIRRORED_BODIES, body);
    LS_EACH_EDGE (edge, &world->state, LS_JOINTS, body) want_joint_records(world, edge / 2);
    LS_EACH_EDGE (edge, &world->state, LS_CONTACTS, body) ls_want(world->offload, LS_MIRRORED_CONTACTS, edge / 2);
}

static uint32_t record_size(uint32_t table)
{
    return ls_section_layout(section_of_mirrored(table))->size;
}

/* A body comes with its start. */
static uint32_t fetched_size(uint32_t table)
{
    return record_size(table) + (table == LS_MIRRORED_BODIES ? (uint32_t)sizeof(ls_body_pose) : 0);
}

static bool count_wanted(const ls_fleet *fleet, ls_member *member)
{
    (void)fleet;
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table)
        member->freight[table].count = member->world->offload->shadows[table].wanted.count;
    return true;
}

/* Says where the wanted records lie on the device. */
static bool list_addresses(const ls_fleet *fleet, ls_member *member)
{
    const unsigned char **list = (const unsigned char **)(void *)fleet->gpu->outbound.items;
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        const ls_run run = member->freight[table];
        if (!run.count) continue;
        const ls_offload *offload = member->world->offload;
        const size_t size = record_size(table);
        for (uint32_t i = 0; i < run.count; ++i) {
            const size_t id = offload->shadows[table].wanted.items[i];
            list[fleet->address_starts[table] + run.first + i] = offload->tables[table].records + id * size;
            if (table == LS_MIRRORED_BODIES)
                list[run.first + i] = offload->tables[table].links + id * sizeof(ls_mirrored_body);
        }
    }
    return true;
}

static void follow_body(ls_world *world, uint32_t id, const unsigned char *fetched)
{
    ls_body_pose start;
    memcpy(&start, fetched + sizeof(ls_body_record), sizeof start);
    world->starts.items[id] =
        (ls_start){read_body(&world->state, id)->key, world->poses.stepped_at, start.position, start.rotation};
    ls_broad_phase_move_body(&world->broad_phase, &world->state, id);
}

static bool unpack(const ls_fleet *fleet, ls_member *member)
{
    ls_world *world = member->world;
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        if (!member->freight[table].count) continue;
        ls_shadow *shadow = &world->offload->shadows[table];
        ls_table *own = host_table(world, table);
        const size_t stride = fetched_size(table);
        const unsigned char *fetched =
            fleet->gpu->inbound.items + fleet->freight_starts[table] + member->freight[table].first * stride;
        for (uint32_t i = 0; i < shadow->wanted.count; ++i, fetched += stride) {
            const uint32_t id = shadow->wanted.items[i];
            unsigned char *record = ls_table_slot(own, own->slot_of[id]);
            for (const byte_range *range = moving_bytes[table]; range->end; ++range)
                memcpy(record + range->first, fetched + range->first, (size_t)(range->end - range->first));
            ls_table_mark_unsaved(own, own->slot_of[id]);
            shadow->marks.items[id] &= (unsigned char)~LS_ID_STALE;
            enlist(shadow, &shadow->held, LS_ID_HELD, id);
            if (table == LS_MIRRORED_BODIES) follow_body(world, id, fetched);
            if (table == LS_MIRRORED_CONTACTS)
                constraint_link(&world->state, LS_CONTACTS, id)->point_count =
                    read_contact(&world->state, id)->point_count;
        }
        shadow->stale_count -= shadow->wanted.count;
        delist(shadow, &shadow->wanted, LS_ID_WANTED);
    }
    return true;
}

bool ls_fetch(ls_fleet *fleet)
{
    ls_gpu *gpu = fleet->gpu;
    uint32_t counts[LS_MIRRORED_COUNT];
    ls_each_member(fleet, count_wanted);
    ls_stack_freight(fleet, counts);
    uint64_t size = 0, items = counts[LS_MIRRORED_BODIES];
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        fleet->address_starts[table] = (size_t)items;
        items += counts[table];
        fleet->freight_starts[table] = (size_t)size;
        size += counts[table] * (uint64_t)fetched_size(table);
    }
    if (!size) return true;
    const uint64_t list_size = items * sizeof(void *);
    if (!LS_RESERVE(&gpu->allocator, gpu->outbound, list_size) || !LS_RESERVE(&gpu->allocator, gpu->inbound, size) ||
        !LS_DEVICE_RESERVE(fleet->device, gpu->on_device.outbound, list_size, 0) ||
        !LS_DEVICE_RESERVE(fleet->device, gpu->on_device.inbound, size, 0))
        return ls_fleet_lacks_memory(fleet);

    ls_each_member(fleet, list_addresses);
    ls_device_upload(fleet->device, gpu->on_device.outbound.items, gpu->outbound.items, (size_t)list_size);
    ls_freight freight = {.from = gpu->on_device.outbound.items,
                          .to = gpu->on_device.inbound.items + sizeof(ls_body_record),
                          .record_size = sizeof(ls_body_pose),
                          .stride = fetched_size(LS_MIRRORED_BODIES)};
    LS_LAUNCH(fleet->device, collect_records, counts[LS_MIRRORED_BODIES], &freight);
    freight.from += counts[LS_MIRRORED_BODIES] * sizeof(void *);
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        freight.to = gpu->on_device.inbound.items + fleet->freight_starts[table];
        freight.record_size = record_size(table);
        freight.stride = fetched_size(table);
        LS_LAUNCH(fleet->device, collect_records, counts[table], &freight);
        freight.from += counts[table] * sizeof(void *);
    }
    ls_device_download(fleet->device, gpu->inbound.items, gpu->on_device.inbound.items, (size_t)size);
    if (!ls_fleet_wait(fleet)) return false;
    ls_each_member(fleet, unpack);
    return true;
}
