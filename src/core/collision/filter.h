/* Which pairs of shapes get a contact, and of what kind. */
#pragma once
#include "core/collision/pair_rules.h"
#include "core/state/state.h"

/* The LS_CONTACT_KIND flags of the contact that the two would have, but for LS_CONTACT_SPECIAL; LS_NONE if they
 * would have none. */
uint32_t ls_pair_kind(const ls_state *state, uint32_t shape_a, uint32_t shape_b);

/* By their masks, groups and layers, the ignored pairs and the joints. */
bool ls_filters_allow(const ls_state *state, uint32_t shape_a, uint32_t shape_b);

bool ls_layers_collide(const ls_state *state, uint32_t layer_a, uint32_t layer_b);

static inline ls_ignored_record ignored_pair(uint64_t body_a, uint64_t body_b)
{
    return body_a < body_b ? (ls_ignored_record){body_a, body_b} : (ls_ignored_record){body_b, body_a};
}
