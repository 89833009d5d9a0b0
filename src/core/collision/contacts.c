#include "core/collision/contacts.h"

#include "core/state/graph.h"

void ls_contact_mix_materials(ls_contact_record *contact, const ls_shape_record *a, const ls_shape_record *b)
{
    contact->friction = float_stored(float_sqrt(a->friction * b->friction));
    contact->restitution = float_max(a->restitution, b->restitution);
}

bool ls_contacts_create(ls_state *state, const ls_broad_phase *broad_phase)
{
    ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    if (!ls_table_reserve(table, state_allocator(state), table->count + broad_phase->new_pairs.count)) return false;
    for (uint32_t i = 0; i < broad_phase->new_pairs.count; ++i) {
        const uint64_t ids = broad_phase->new_pairs.items[i].value;
        const uint32_t first = (uint32_t)ids, second = (uint32_t)(ids >> 32);
        const ls_shape_record *a = read_shape(state, first), *b = read_shape(state, second);
        ls_contact_record contact = {.body_a = a->body,
                                     .body_b = b->body,
                                     .shape_a = a->number,
                                     .shape_b = b->number,
                                     .base_is_b = shape_link(state, second)->reach > shape_link(state, first)->reach,
                                     .colour = LS_NO_COLOUR};
        ls_contact_mix_materials(&contact, a, b);
        ls_link_contact(state, ls_table_insert(table, &contact, true), first, second);
    }
    return true;
}

void ls_contact_destroy(ls_state *state, uint32_t id)
{
    ls_unlink_constraint(state, LS_CONTACTS, id);
    ls_table_remove(&state->tables[LS_SECTION_CONTACTS], id);
}

void ls_contact_end(ls_state *state, ls_broad_phase *broad_phase, uint32_t id)
{
    const uint32_t *shapes = constraint_link(state, LS_CONTACTS, id)->shapes;
    if (broad_phase->candidates.count < broad_phase->candidates.capacity)
        broad_phase->candidates.items[broad_phase->candidates.count++] = (ls_pair){{shapes[0], shapes[1]}};
    else
        ls_broad_phase_unpair(broad_phase, state, shapes[1]);
    ls_contact_destroy(state, id);
}
