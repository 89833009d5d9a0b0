#include "fixed/magnitude.h"

ls_random ls_random_from_seed(uint64_t seed)
{
    const ls_random random = {seed};
    return random;
}

/* SplitMix64, by Steele, Lea and Flood, with Stafford's mixing constants. */
uint64_t ls_random_bits(ls_random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    uint64_t bits = random->state;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* Lemire's method: scale, and draw again on the few values that would favour some results. */
uint64_t ls_random_below(ls_random *random, uint64_t limit)
{
    wide scaled = wide_mul(ls_random_bits(random), limit);
    while (scaled.low < limit && scaled.low < (0 - limit) % limit) scaled = wide_mul(ls_random_bits(random), limit);
    return scaled.high;
}

ls_fixed ls_random_fixed(ls_random *random, ls_fixed low, ls_fixed high)
{
    const uint64_t count = high > low ? (uint64_t)high - (uint64_t)low : 0;
    return signed_of((uint64_t)low + ls_random_below(random, count));
}

int32_t ls_random_int(ls_random *random, int32_t low, int32_t high)
{
    return (int32_t)ls_random_fixed(random, low, (int64_t)high + 1);
}
