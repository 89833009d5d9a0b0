/* Sends up what the host has changed: the fresh records of marked pages, and word of those that have gone. */
#include "core/collision/materials.h"
#include "gpu/step/fleet.h"

static uint32_t parcel_size(uint32_t table)
{
    const size_t size =
        sizeof(ls_label) + ls_section_layout(section_of_mirrored(table))->size + mirrored_link_size(table);
    return u32_divide_up((uint32_t)size, 8) * 8;
}

static bool reserve_shadow(ls_shadow *shadow, const ls_table *table, const ls_allocator *allocator)
{
    const uint32_t had = shadow->marks.count, ids = table->id_count;
    if (ids <= had) return true;
    if (!LS_RESERVE(allocator, shadow->sent, ids) || !LS_RESERVE(allocator, shadow->held, ids) ||
        !LS_RESERVE(allocator, shadow->queued, ids) || !LS_RESERVE(allocator, shadow->wanted, ids) ||
        !LS_RESERVE(allocator, shadow->asked, ids) || !LS_RESIZE(allocator, shadow->marks, ids))
        return false;
    memset(shadow->marks.items + had, 0, ids - had);
    return true;
}

static void queue_page(ls_shadow *shadow, const ls_table *table, uint32_t page)
{
    const uint32_t first = page * LS_PAGE_RECORDS;
    for (uint32_t slot = first; slot < first + ls_records_in_page(shadow->sent.count, page); ++slot)
        if (table->slot_of[shadow->sent.items[slot]] == LS_NONE)
            enlist(shadow, &shadow->queued, LS_ID_QUEUED, shadow->sent.items[slot]);
    for (uint32_t slot = first; slot < first + ls_records_in_page(table->count, page); ++slot) {
        const uint32_t id = shadow->sent.items[slot] = table->id_at[slot];
        if (!(shadow->marks.items[id] & LS_ID_STALE)) enlist(shadow, &shadow->queued, LS_ID_QUEUED, id);
    }
}

static void queue_marked(ls_shadow *shadow, ls_table *table)
{
    for (uint32_t word = 0, words = ls_table_words(table); word < words; ++word) {
        for (uint64_t bits = table->unhashed[word]; bits; bits &= bits - 1)
            queue_page(shadow, table, word * LS_WORD_PAGES + lowest_bit(bits));
        table->unhashed[word] = 0;
    }
    shadow->sent.count = table->count;
}

/* A shape's link follows from its body too, but the device itself keeps up with a body that merely stays awake. */
static bool queue_shapes_of_bodies(ls_world *world)
{
    ls_offload *offload = world->offload;
    const ls_state *state = &world->state;
    const ls_shadow *bodies = &offload->shadows[LS_MIRRORED_BODIES];
    ls_shadow *shapes = &offload->shadows[LS_MIRRORED_SHAPES];
    if (!LS_RESERVE(ls_world_allocator(world), offload->body_roles, bodies->marks.count)) return false;
    while (offload->body_roles.count < bodies->marks.count) offload->body_roles.items[offload->body_roles.count++] = 0;
    for (uint32_t i = 0; i < bodies->queued.count; ++i) {
        const uint32_t id = bodies->queued.items[i];
        if (state->tables[LS_SECTION_BODIES].slot_of[id] == LS_NONE) continue;
        const ls_body_link *link = body_link(state, id);
        const uint32_t role = link->flags << 3 | (uint32_t)link->type << 1 | link->awake;
        if (link->awake && role == offload->body_roles.items[id]) continue;
        offload->body_roles.items[id] = role;
        LS_EACH_SHAPE (shape, state, id) enlist(shapes, &shapes->queued, LS_ID_QUEUED, shape);
    }
    return true;
}

static ls_mirrored_contact contact_to_send(const ls_member *member, uint32_t id)
{
    const ls_world *world = member->world;
    const ls_state *state = &world->state;
    const ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    const ls_contact_record *contact = read_contact(state, id);
    ls_mirrored_contact sent = {.link = *constraint_link(state, LS_CONTACTS, id),
                                .leader = contact->part ? find_contact_part(state, contact, 0) : id};
    if (sent.link.kind & LS_CONTACT_SPECIAL) ls_contact_belts(state, id, sent.belts);
    if (member->flags & LS_MIRROR_HOST_WATCHES && contact->flags & LS_CONTACT_SPECIAL && contact->point_count &&
        ls_table_is_awake(table, id))
        sent.drift = world->solver.drifts.items[table->slot_of[id] - table->resting];
    return sent;
}

static void pack_link(const ls_member *member, uint32_t table, uint32_t id, const void *record, unsigned char *to)
{
    const ls_state *state = &member->world->state;
    const uint64_t *keys = record;
    union {
        ls_mirrored_body body;
        ls_shape_link shape;
        ls_constraint_link joint;
        ls_mirrored_contact contact;
        ls_owner_ids owners;
    } link;
    switch (table) {
    case LS_MIRRORED_BODIES: link.body = (ls_mirrored_body){.link = *body_link(state, id)}; break;
    case LS_MIRRORED_SHAPES:
        link.shape = *shape_link(state, id);
        member->world->offload->shape_classes |= 1U << class_of_shape(&link.shape.geometry);
        ls_relocate_geometry(member->world, record, &link.shape.geometry);
        break;
    case LS_MIRRORED_JOINTS: link.joint = *constraint_link(state, LS_JOINTS, id); break;
    case LS_MIRRORED_CONTACTS: link.contact = contact_to_send(member, id); break;
    case LS_MIRRORED_IGNORED:
        link.owners = (ls_owner_ids){{find_body(state, keys[0]), find_body(state, keys[1])}};
        break;
    default: link.owners = (ls_owner_ids){{find_joint(state, keys[0])}}; break;
    }
    memcpy(to, &link, mirrored_link_size(table));
}

static bool pack_table(ls_member *member, uint32_t table)
{
    ls_offload *offload = member->world->offload;
    ls_shadow *shadow = &offload->shadows[table];
    const ls_table *source = host_table(member->world, table);
    const ls_mirrored_table *home = &offload->tables[table];
    const size_t size = source->layout->size, stride = parcel_size(table);
    if (!shadow->queued.count) return true;
    if (!LS_RESERVE(ls_world_allocator(member->world), shadow->parcels, shadow->queued.count * (uint64_t)stride))
        return false;
    memset(shadow->parcels.items, 0, shadow->queued.count * stride);
    for (uint32_t i = 0; i < shadow->queued.count; ++i) {
        const uint32_t id = shadow->queued.items[i];
        unsigned char *parcel = shadow->parcels.items + i * stride;
        ls_label label = {home->records + id * size, home->links + (size_t)id * mirrored_link_size(table),
                          home->rows + id, LS_ROW_FREE};
        if (source->slot_of[id] != LS_NONE) {
            label.status = ls_table_is_awake(source, id) ? LS_ROW_AWAKE : LS_ROW_RESTING;
            memcpy(parcel + sizeof label, ls_table_read(source, id), size);
            pack_link(member, table, id, ls_table_read(source, id), parcel + sizeof label + size);
        }
        if (label.status == LS_ROW_AWAKE) enlist(shadow, &shadow->held, LS_ID_HELD, id);
        memcpy(parcel, &label, sizeof label);
    }
    member->freight[table].count = shadow->queued.count;
    offload->knows_hashes = false;
    delist(shadow, &shadow->queued, LS_ID_QUEUED);
    return true;
}

static bool pack(ls_member *member)
{
    for (uint32_t table = 0; member->has_changed && table < LS_MIRRORED_COUNT; ++table)
        if (!pack_table(member, table)) return false;
    if (member->going_stale) ls_go_stale(member->world, member->going_stale);
    member->going_stale = 0;
    member->shape_classes = member->world->offload->shape_classes;
    member->has_changed = false;
    return true;
}

/* The device is not for any thread, so a world that needs more of it is left to be packed later. */
static bool queue_and_pack(const ls_fleet *fleet, ls_member *member)
{
    ls_world *world = member->world;
    ls_offload *offload = world->offload;
    (void)fleet;
    memset(member->freight, 0, sizeof member->freight);
    if (!member->has_changed) return pack(member);
    const bool is_new = !offload->is_lodged;
    offload->is_lodged = true;
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        if (is_new) mark_all_unhashed(host_table(world, table));
        if (!reserve_shadow(&offload->shadows[table], host_table(world, table), ls_world_allocator(world)))
            return false;
        queue_marked(&offload->shadows[table], host_table(world, table));
    }
    if (!queue_shapes_of_bodies(world)) return false;
    member->needs_lodging = ls_needs_lodging(world);
    return member->needs_lodging || pack(member);
}

static bool load_parcels(const ls_fleet *fleet, ls_member *member)
{
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        const ls_run run = member->freight[table];
        if (!run.count) continue;
        const size_t stride = parcel_size(table);
        memcpy(fleet->gpu->outbound.items + fleet->freight_starts[table] + run.first * stride,
               member->world->offload->shadows[table].parcels.items, run.count * stride);
    }
    return true;
}

bool ls_send(ls_fleet *fleet)
{
    ls_gpu *gpu = fleet->gpu;
    ls_each_member(fleet, queue_and_pack);
    LS_EACH_MEMBER (member, fleet) {
        if (!member->needs_lodging) continue;
        member->needs_lodging = member->is_described = false;
        if (!ls_lodge(member->world) || !pack(member)) ls_member_lacks_memory(member);
    }

    uint32_t counts[LS_MIRRORED_COUNT];
    uint64_t size = 0;
    ls_stack_freight(fleet, counts);
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        fleet->freight_starts[table] = (size_t)size;
        size += counts[table] * (uint64_t)parcel_size(table);
    }
    if (!size) return true;
    if (!LS_RESERVE(&gpu->allocator, gpu->outbound, size) ||
        !LS_DEVICE_RESERVE(fleet->device, gpu->on_device.outbound, size, 0))
        return ls_fleet_lacks_memory(fleet);
    ls_each_member(fleet, load_parcels);
    ls_device_upload(fleet->device, gpu->on_device.outbound.items, gpu->outbound.items, (size_t)size);
    for (uint32_t table = 0; table < LS_MIRRORED_COUNT; ++table) {
        const ls_freight freight = {.from = gpu->on_device.outbound.items + fleet->freight_starts[table],
                                    .record_size = ls_section_layout(section_of_mirrored(table))->size,
                                    .link_size = mirrored_link_size(table),
                                    .stride = parcel_size(table)};
        LS_LAUNCH(fleet->device, receive_records, counts[table], &freight);
    }
    fleet->tree_is_fitted &= !counts[LS_MIRRORED_SHAPES];
    return true;
}
