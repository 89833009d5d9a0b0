#include "core/collision/disabled_pairs.h"

static bool holds(const ls_disabled_pairs *pairs, ls_sort_item wanted)
{
    for (uint32_t low = 0, high = pairs->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        const uint64_t *key = pairs->items[middle].key;
        uint32_t word = 0;
        while (word < LS_COUNT_OF(wanted.key) && key[word] == wanted.key[word]) ++word;
        if (word == LS_COUNT_OF(wanted.key)) return true;
        if (key[word] < wanted.key[word])
            low = middle + 1;
        else
            high = middle;
    }
    return false;
}

bool ls_pair_is_disabled(const ls_disabled_pairs *pairs, const ls_state *state, uint32_t shape_a, uint32_t shape_b)
{
    if (!pairs->count) return false;
    const ls_shape_record *a = read_shape(state, shape_a), *b = read_shape(state, shape_b);
    for (uint32_t named = 0; named < 4; ++named)
        if (holds(pairs, disabled_pair_of(a->body, named & 1 ? a->number : 0, b->body, named & 2 ? b->number : 0)))
            return true;
    return false;
}
