#include "fixed/series.h"

#define LN_2 UINT64_C(0xb17217f7d1cf79ac) /* as a fraction */

/* With 64 bits of fraction, so that pow loses little between its two halves. */
typedef struct logarithm {
    bool negative;
    wide size;
} logarithm;

/* `magnitude`, that of an ls_fixed, is not 0. It is 2^n * m with m in [1, 2), and log m = 2 atanh((m - 1) / (m + 1)).
 */
static logarithm logarithm_of(uint64_t magnitude)
{
    const int length = bit_length(magnitude | 1), n = length - 33;
    const uint64_t one = UINT64_C(1) << 62, m = magnitude << (64 - length) >> 1;
    const wide rest = wide_of(0, 2 * odd_series(wide_divide(wide_of(m - one, 0), m + one), false));
    const wide doublings = wide_mul(magnitude_of(n), LN_2);
    return (logarithm){n < 0, n < 0 ? wide_sub(doublings, rest) : wide_add(doublings, rest)};
}

/* The power is n log 2 + x with x in [0, log 2), so the result is 2^n * e^x. */
static ls_fixed exponential(logarithm power, bool negate)
{
    if (power.size.high >= 32) return power.negative ? 0 : saturated(negate);
    const int bias = 64; /* doublings added to keep the dividend positive */
    const wide offset = wide_mul(bias, LN_2);
    const wide biased = power.negative ? wide_sub(offset, power.size) : wide_add(offset, power.size);
    const uint64_t doublings = wide_divide(biased, LN_2), x = biased.low - doublings * LN_2;
    const int n = (int)doublings - bias;
    if (n >= 31) return saturated(negate);

    uint64_t sum = 0;
    for (int term = 19; term >= 2; --term) sum = fraction_mul(x, inverse_factorial(term) + sum);
    return rounded(negate, wide_of(1, x + fraction_mul(x, sum)), 32 - n);
}

ls_fixed ls_fixed_exp(ls_fixed value)
{
    return exponential((logarithm){value < 0, wide_shift_left(wide_of(0, magnitude_of(value)), 32)}, false);
}

ls_fixed ls_fixed_log(ls_fixed value)
{
    if (value <= 0) return LS_FIXED_MIN;
    const logarithm result = logarithm_of((uint64_t)value);
    return rounded(result.negative, result.size, 32);
}

static ls_fixed whole_power(ls_fixed base, int32_t count)
{
    ls_fixed result = LS_FIXED_ONE;
    for (; count > 0; count /= 2, base = ls_fixed_mul(base, base))
        if (count % 2) result = ls_fixed_mul(result, base);
    return result;
}

ls_fixed ls_fixed_pow(ls_fixed base, ls_fixed exponent)
{
    const bool whole_exponent = exponent % LS_FIXED_ONE == 0;
    if (exponent == 0) return LS_FIXED_ONE;
    if (base == 0) return exponent < 0 ? LS_FIXED_MAX : 0;
    if (base < 0 && !whole_exponent) return 0;
    if (whole_exponent && exponent > 0 && base % LS_FIXED_ONE == 0) return whole_power(base, ls_fixed_to_int(exponent));

    const logarithm of_base = logarithm_of(magnitude_of(base));
    const uint64_t times = magnitude_of(exponent);
    const wide size = wide_add(wide_shift_left(wide_mul(of_base.size.high, times), 32),
                               wide_shift_right(wide_mul(of_base.size.low, times), 32));
    const bool odd = ls_fixed_to_int(exponent) % 2 != 0;
    return exponential((logarithm){of_base.negative != (exponent < 0), size}, base < 0 && odd);
}
