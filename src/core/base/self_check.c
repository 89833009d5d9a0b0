#include "core/base/self_check.h"

#include "core/base/lane.h"

/* Hides a constant from the optimiser. */
static lane unknown(float value)
{
    volatile float hidden = value;
    return lane_of(hidden);
}

static bool has_bits(lane value, uint32_t expected)
{
    uint32_t bits[LS_LANES];
    memcpy(bits, &value, sizeof bits);
    return bits[0] == expected && bits[LS_LANES - 1] == expected;
}

const char *LS_ON_BACKEND(ls_self_check)(void)
{
    const lane one = unknown(1.0f), large = unknown(0x1p24f);
    if (!has_bits(large + one - large, 0)) return "sums are reordered or kept in more than 32 bits";
    if (!has_bits(unknown(1.0f + 0x1p-12f) * unknown(1.0f + 0x1p-12f) - unknown(1.0f + 0x1p-11f), 0))
        return "multiplies and adds are fused";
    if (!has_bits(unknown(0x1p-126f) * unknown(0.5f), 0x00400000) ||
        !has_bits(unknown(0x1p-127f) * unknown(2.0f), 0x00800000))
        return "subnormal numbers are flushed to zero";
    if (!has_bits(one / unknown(3.0f), 0x3eaaaaab) || !has_bits(unknown(5.0f) / 3.0f, 0x3fd55555))
        return "division is not correctly rounded";
    if (!has_bits(lane_sqrt(unknown(2.0f)), 0x3fb504f3) || !has_bits(lane_sqrt(unknown(5.0f)), 0x400f1bbd))
        return "square roots are not correctly rounded";
    return NULL;
}
