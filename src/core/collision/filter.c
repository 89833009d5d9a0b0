#include "core/collision/filter.h"

#include "core/state/graph.h"

static const ls_layers_record *read_layers(const ls_state *state)
{
    const ls_table *table = &state->tables[LS_SECTION_LAYERS];
    return table->count ? (const ls_layers_record *)table->records : NULL;
}

bool ls_layers_collide(const ls_state *state, uint32_t layer_a, uint32_t layer_b)
{
    return layers_collide(read_layers(state), layer_a, layer_b);
}

bool ls_filters_allow(const ls_state *state, uint32_t shape_a, uint32_t shape_b)
{
    const ls_shape_record *a = read_shape(state, shape_a), *b = read_shape(state, shape_b);
    const ls_ignored_record ignored = ignored_pair(a->body, b->body);
    return filters_agree(read_layers(state), a, b) && !find_record(state, LS_SECTION_IGNORED, &ignored) &&
           !ls_joint_forbids_contact(state, shape_link(state, shape_a)->body, shape_link(state, shape_b)->body);
}

uint32_t ls_pair_kind(const ls_state *state, uint32_t shape_a, uint32_t shape_b)
{
    const ls_shape_link *link_a = shape_link(state, shape_a), *link_b = shape_link(state, shape_b);
    if (!shapes_can_pair(link_a, link_b) || !ls_filters_allow(state, shape_a, shape_b)) return LS_NONE;
    return kind_of_pair(read_shape(state, shape_a), read_shape(state, shape_b), link_a->flags | link_b->flags);
}
