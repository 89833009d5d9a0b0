#include <lockstep/stepping.h>

#define BILLION UINT64_C(1000000000)

static uint64_t saturating_sum(uint64_t a, uint64_t b)
{
    return a > UINT64_MAX - b ? UINT64_MAX : a + b;
}

uint32_t ls_accumulator_advance(ls_accumulator *accumulator, uint64_t elapsed_ns)
{
    if (!accumulator || !accumulator->rate) return 0;
    const uint64_t rate = accumulator->rate, seconds = elapsed_ns / BILLION;
    const uint64_t billionths = accumulator->remainder % BILLION + elapsed_ns % BILLION * rate;
    const uint64_t due =
        saturating_sum(seconds > UINT64_MAX / rate ? UINT64_MAX : seconds * rate, billionths / BILLION);
    const uint32_t steps = due < accumulator->max_steps ? (uint32_t)due : accumulator->max_steps;
    accumulator->remainder = billionths % BILLION;
    accumulator->dropped_steps = saturating_sum(accumulator->dropped_steps, due - steps);
    return steps;
}

/* With 24 bits nothing rounds, so the caller's float mode does not matter. */
float ls_accumulator_alpha(const ls_accumulator *accumulator)
{
    const uint32_t share = accumulator ? (uint32_t)((accumulator->remainder % BILLION << 24) / BILLION) : 0;
    return (float)share * 0x1p-24f;
}
