/* The pairs of shapes that the caller has disabled for this step. */
#pragma once
#include "core/state/state.h"

/* It has room for twice its count, to be sorted in. */
typedef LS_ARRAY(ls_sort_item) ls_disabled_pairs;

/* Shape number 0 stands for any. */
static inline ls_sort_item disabled_pair_of(uint64_t body_a, uint32_t shape_a, uint64_t body_b, uint32_t shape_b)
{
    return body_a < body_b ? (ls_sort_item){{body_a, body_b, (uint64_t)shape_a << 32 | shape_b}, 0}
                           : (ls_sort_item){{body_b, body_a, (uint64_t)shape_b << 32 | shape_a}, 0};
}

/* For two shape ids, once the step has sorted the pairs for its solve. Any threads may ask at once. */
bool ls_pair_is_disabled(const ls_disabled_pairs *pairs, const ls_state *state, uint32_t shape_a, uint32_t shape_b);
