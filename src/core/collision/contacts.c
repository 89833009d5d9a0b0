#include "core/collision/contacts.h"

#include "core/collision/filter.h"
#include "core/collision/materials.h"

#include "core/state/graph.h"

void ls_contact_set_kind(ls_state *state, uint32_t id, uint32_t kind)
{
    ls_contact_record *contact = write_contact(state, id);
    kind &= ~(uint32_t)LS_CONTACT_SPECIAL;
    if (!(kind & LS_CONTACT_PASSIVE) &&
        ls_contact_mix_materials(state, contact, constraint_link(state, LS_CONTACTS, id)))
        kind |= LS_CONTACT_SPECIAL;
    if (!(kind & LS_CONTACT_SPECIAL)) contact->rolling_impulse[0] = contact->rolling_impulse[1] = 0.0f;
    const uint32_t kept = LS_CONTACT_OVERLAPS | (kind & LS_CONTACT_REPORTS ? LS_CONTACT_BEGUN : 0);
    contact->flags = (uint16_t)(kind | (contact->flags & kept));
    ls_link_contact_kind(state, id, kind);
}

bool ls_contacts_reserve_notices(ls_state *state)
{
    ls_table *notices = &state->tables[LS_SECTION_NOTICES];
    return ls_table_reserve(notices, state_allocator(state), notices->count + state->flagged_contacts);
}

static ls_contact_record new_contact(const ls_state *state, uint32_t first, uint32_t second)
{
    const ls_shape_record *a = read_shape(state, first), *b = read_shape(state, second);
    return (ls_contact_record){.body_a = a->body,
                               .body_b = b->body,
                               .shape_a = (uint16_t)a->number,
                               .shape_b = (uint16_t)b->number,
                               .base_is_b = base_is_shape_b(a->type, b->type, shape_link(state, first)->reach,
                                                            shape_link(state, second)->reach),
                               .colour = LS_NO_COLOUR};
}

static uint32_t add_contact(ls_state *state, uint32_t first, uint32_t second)
{
    const ls_contact_record contact = new_contact(state, first, second);
    const uint32_t id = ls_table_insert(&state->tables[LS_SECTION_CONTACTS], &contact, true);
    ls_link_contact(state, id, first, second);
    ls_contact_set_kind(state, id, ls_pair_kind(state, first, second));
    return id;
}

bool ls_contacts_create(ls_state *state, const ls_broad_phase *broad_phase)
{
    ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    if (!ls_table_reserve(table, state_allocator(state), table->count + broad_phase->new_pairs.count)) return false;
    for (uint32_t i = 0; i < broad_phase->new_pairs.count; ++i) {
        const uint64_t ids = broad_phase->new_pairs.items[i].value;
        add_contact(state, (uint32_t)ids, (uint32_t)(ids >> 32));
    }
    return ls_contacts_reserve_notices(state);
}

uint32_t ls_contact_find_or_add(ls_state *state, uint32_t shape_a, uint32_t shape_b)
{
    ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    const ls_contact_record key = new_contact(state, shape_a, shape_b);
    const uint32_t id = ls_table_find(table, &key);
    if (id != LS_NONE || !ls_table_reserve(table, state_allocator(state), table->count + 1)) return id;
    return add_contact(state, shape_a, shape_b);
}

uint32_t ls_contact_parts(const ls_state *state, uint32_t leader, uint32_t ids[LS_MAX_PATCHES])
{
    /* The rider's few contacts are quicker to look through than the table of all. */
    enum { MOST_LOOKED_THROUGH = 24 };
    const uint32_t *shapes = constraint_link(state, LS_CONTACTS, leader)->shapes;
    uint32_t count = 0, looks = 0;
    LS_EACH_EDGE (edge, state, LS_CONTACTS, constraint_link(state, LS_CONTACTS, leader)->bodies[1]) {
        const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, edge / 2);
        if (++looks > MOST_LOOKED_THROUGH) break;
        if (link->shapes[0] != shapes[0] || link->shapes[1] != shapes[1]) continue;
        ids[link->part] = edge / 2;
        ++count;
    }
    if (looks <= MOST_LOOKED_THROUGH) return count;
    for (count = 0; count < LS_MAX_PATCHES; ++count)
        if ((ids[count] = find_contact_part(state, read_contact(state, leader), count)) == LS_NONE) break;
    return count;
}

bool ls_contact_grow(ls_state *state, uint32_t leader)
{
    ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    const ls_constraint_link link = *constraint_link(state, LS_CONTACTS, leader);
    if (!ls_table_reserve(table, state_allocator(state), table->count + link.wanted_parts)) return false;
    ls_contact_record contact = {.base_is_b = link.base_is_b, .colour = LS_NO_COLOUR};
    memcpy(&contact, read_contact(state, leader), offsetof(ls_contact_record, part));
    for (contact.part = 1; contact.part < link.wanted_parts; ++contact.part) {
        if (ls_table_find(table, &contact) != LS_NONE) continue;
        const uint32_t id = ls_table_insert(table, &contact, true);
        ls_link_contact(state, id, link.shapes[link.base_is_b], link.shapes[1 - link.base_is_b]);
        ls_contact_set_kind(state, id, link.kind);
    }
    return true;
}

ls_notice_record ls_contact_notice(const ls_state *state, uint32_t id, bool begins)
{
    const ls_contact_record *contact = read_contact(state, id);
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, id);
    const uint32_t type = (link->kind & LS_CONTACT_SENSES ? LS_EVENT_SENSOR_EXIT : LS_EVENT_CONTACT_END) + begins;
    if (link->kind & LS_CONTACT_SENSES && read_shape(state, link->shapes[1 - link->base_is_b])->flags & LS_SHAPE_SENSOR)
        return (ls_notice_record){contact->body_b, contact->body_a, contact->shape_b, contact->shape_a, type};
    return (ls_notice_record){contact->body_a, contact->body_b, contact->shape_a, contact->shape_b, type};
}

void ls_contact_destroy(ls_state *state, uint32_t id)
{
    if (constraint_link(state, LS_CONTACTS, id)->kind && read_contact(state, id)->flags & LS_CONTACT_BEGUN) {
        const ls_notice_record notice = ls_contact_notice(state, id, false);
        ls_table_put(&state->tables[LS_SECTION_NOTICES], &notice);
    }
    ls_unlink_constraint(state, LS_CONTACTS, id);
    ls_table_remove(&state->tables[LS_SECTION_CONTACTS], id);
}

void ls_contact_end(ls_state *state, ls_broad_phase *broad_phase, uint32_t id)
{
    const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, id);
    if (broad_phase->candidates.count < broad_phase->candidates.capacity)
        broad_phase->candidates.items[broad_phase->candidates.count++] = (ls_pair){{link->shapes[0], link->shapes[1]}};
    else
        ls_broad_phase_unpair(broad_phase, state, link->shapes[1]);
    uint32_t ids[LS_MAX_PATCHES] = {id};
    uint32_t parts = geometry_is_surface(&shape_link(state, link->shapes[1 - link->base_is_b])->geometry)
                         ? ls_contact_parts(state, id, ids)
                         : 1;
    while (parts) ls_contact_destroy(state, ids[--parts]);
}
