#include "core/collision/filter.h"

#include "core/state/graph.h"

bool ls_layers_collide(const ls_state *state, uint32_t layer_a, uint32_t layer_b)
{
    const ls_table *table = &state->tables[LS_SECTION_LAYERS];
    return !table->count || !(((const ls_layers_record *)table->records)->apart[layer_a] >> layer_b & 1);
}

static bool filters_agree(const ls_state *state, const ls_shape_record *a, const ls_shape_record *b)
{
    if (a->group && a->group == b->group) return a->group <= INT32_MAX;
    return a->mask & b->category && b->mask & a->category && ls_layers_collide(state, a->layer, b->layer);
}

bool ls_filters_allow(const ls_state *state, uint32_t shape_a, uint32_t shape_b)
{
    const ls_shape_record *a = read_shape(state, shape_a), *b = read_shape(state, shape_b);
    const ls_ignored_record ignored = ignored_pair(a->body, b->body);
    return filters_agree(state, a, b) && !find_record(state, LS_SECTION_IGNORED, &ignored) &&
           !ls_joint_forbids_contact(state, shape_link(state, shape_a)->body, shape_link(state, shape_b)->body);
}

uint32_t ls_pair_kind(const ls_state *state, uint32_t shape_a, uint32_t shape_b)
{
    const ls_shape_link *link_a = shape_link(state, shape_a), *link_b = shape_link(state, shape_b);
    const ls_shape_record *a = read_shape(state, shape_a), *b = read_shape(state, shape_b);
    if (!shapes_can_pair(link_a, link_b) || a->flags & b->flags & LS_SHAPE_SENSOR ||
        !ls_filters_allow(state, shape_a, shape_b))
        return LS_NONE;

    const uint32_t either = a->flags | b->flags;
    const uint32_t reports = either & LS_SHAPE_CONTACT_EVENTS ? LS_CONTACT_REPORTS : 0;
    if (either & LS_SHAPE_SENSOR) return LS_CONTACT_SENSES | LS_CONTACT_PASSIVE | LS_CONTACT_REPORTS;
    if (!((link_a->flags | link_b->flags) & LS_SHAPE_IS_DYNAMIC))
        return reports ? reports | LS_CONTACT_PASSIVE : LS_NONE;
    return reports | (either & LS_SHAPE_HIT_EVENTS ? LS_CONTACT_HITS : 0);
}
