/* Signed work is done on a sign and a magnitude, which makes rounding symmetric and keeps clear of signed overflow. */
#pragma once
#include "fixed/wide.h"

static inline uint64_t magnitude_of(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

/* The two's-complement reading, which a cast would leave to the compiler. */
static inline int64_t signed_of(uint64_t bits)
{
    return bits <= INT64_MAX ? (int64_t)bits : -(int64_t)~bits - 1;
}

static inline ls_fixed saturated(bool negative)
{
    return negative ? LS_FIXED_MIN : LS_FIXED_MAX;
}

static inline ls_fixed with_sign(bool negative, uint64_t magnitude)
{
    if (magnitude > INT64_MAX) return saturated(negative);
    return negative ? -(ls_fixed)magnitude : (ls_fixed)magnitude;
}

/* Drops `extra_bits` of fraction, 1 to 128, beyond the 32 of an ls_fixed. */
static inline ls_fixed rounded(bool negative, wide magnitude, int extra_bits)
{
    const wide result = wide_shift_rounded(magnitude, extra_bits);
    return result.high ? saturated(negative) : with_sign(negative, result.low);
}

static inline ls_fixed ratio_of(bool negative, uint64_t numerator, uint64_t denominator)
{
    if (numerator == 0) return 0;
    const wide scaled = wide_add(wide_of(numerator >> 32, numerator << 32), wide_of(0, denominator / 2));
    return scaled.high >= denominator ? saturated(negative) : with_sign(negative, wide_divide(scaled, denominator));
}

/* An exact sum of products of two ls_fixed, below 2^128 on each side. Start with all zero. */
typedef struct product_sum {
    wide positive, negative;
} product_sum;

static inline void sum_include(product_sum *sum, bool negative, wide magnitude)
{
    wide *side = negative ? &sum->negative : &sum->positive;
    *side = wide_add(*side, magnitude);
}

static inline void sum_add(product_sum *sum, ls_fixed a, ls_fixed b)
{
    sum_include(sum, (a < 0) != (b < 0), wide_mul(magnitude_of(a), magnitude_of(b)));
}

static inline void sum_subtract(product_sum *sum, ls_fixed a, ls_fixed b)
{
    sum_include(sum, (a < 0) == (b < 0), wide_mul(magnitude_of(a), magnitude_of(b)));
}

static inline ls_fixed sum_rounded(product_sum sum)
{
    const bool negative = wide_less(sum.positive, sum.negative);
    return rounded(negative, negative ? wide_sub(sum.negative, sum.positive) : wide_sub(sum.positive, sum.negative),
                   32);
}
