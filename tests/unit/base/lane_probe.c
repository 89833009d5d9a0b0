#include "unit/base/lane_probe.h"

#include "core/base/lane.h"

static void load_words(const ls_fixed *values, lane_word words[2])
{
    uint32_t halves[LS_LANES][2], columns[2][LS_LANES];
    memcpy(halves, values, sizeof halves);
    for (int i = 0; i < 2 * LS_LANES; ++i) columns[i % 2][i / 2] = halves[i / 2][i % 2];
    memcpy(words, columns, sizeof columns);
}

void LS_ON_BACKEND(lane_probe)(lane_probe *probe)
{
    for (int at = 0; at < PROBE_WIDTH; at += LS_LANES) {
        const lane a = lane_load(probe->a + at), b = lane_load(probe->b + at);
        lane_store(probe->min + at, lane_min(a, b));
        lane_store(probe->max + at, lane_max(a, b));
        lane_store(probe->root + at, lane_sqrt(lane_abs(a)));
        lane_store(probe->stored + at, lane_stored(a));
        lane_store(probe->selected + at, lane_select(lane_less_equal(a, b), a, b));
        probe->less |= mask_bits(lane_less(a, b)) << at;
        probe->equal |= mask_bits(mask_and(lane_less_equal(a, b), lane_less_equal(b, a))) << at;
        probe->unordered |= mask_bits(mask_not(mask_or(lane_less_equal(a, b), lane_greater(a, b)))) << at;

        lane_word to[2], from[2];
        load_words(probe->to + at, to);
        load_words(probe->from + at, from);
        lane_store(probe->difference + at, lane_difference(to, from));

        lane lanes[8];
        lane_gather(probe->sources + at, ROW_SKIP * sizeof(float), lanes);
        for (int i = 0; i < 8; ++i) lane_store(probe->gathered[i] + at, lanes[i]);
        lane_scatter(probe->targets + at, ROW_SKIP * sizeof(float), lanes);
    }
}
