/* Taylor series on fractions: values in [0, 1) with 64 bits. The 32 spare bits absorb each term's truncation, so the
 * only visible error is the last rounding. */
#pragma once
#include "fixed/magnitude.h"

static inline uint64_t fraction_mul(uint64_t a, uint64_t b)
{
    return wide_mul(a, b).high;
}

/* 1 / n!, for n from 2 to 20. */
static inline uint64_t inverse_factorial(int n)
{
#define INVERSE(n) (UINT64_MAX / UINT64_C(n))
    static const uint64_t inverses[] = {INVERSE(2),
                                        INVERSE(6),
                                        INVERSE(24),
                                        INVERSE(120),
                                        INVERSE(720),
                                        INVERSE(5040),
                                        INVERSE(40320),
                                        INVERSE(362880),
                                        INVERSE(3628800),
                                        INVERSE(39916800),
                                        INVERSE(479001600),
                                        INVERSE(6227020800),
                                        INVERSE(87178291200),
                                        INVERSE(1307674368000),
                                        INVERSE(20922789888000),
                                        INVERSE(355687428096000),
                                        INVERSE(6402373705728000),
                                        INVERSE(121645100408832000),
                                        INVERSE(2432902008176640000)};
#undef INVERSE
    return inverses[n - 2];
}

/* x + x^3/3 + x^5/5 + ... is atanh(x), and with alternating signs atan(x). `x` is below a half. */
static inline uint64_t odd_series(uint64_t x, bool alternating)
{
    const uint64_t square = fraction_mul(x, x);
    uint64_t sum = x, n = 3;
    for (uint64_t power = fraction_mul(x, square); power > n / 2; power = fraction_mul(power, square), n += 2) {
        const uint64_t term = (power + n / 2) / n; /* rounded, as pow magnifies any bias */
        sum = alternating && n % 4 == 3 ? sum - term : sum + term;
    }
    return sum;
}
