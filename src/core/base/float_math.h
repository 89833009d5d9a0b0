/* Trigonometry, exp and log in binary32 and integer arithmetic alone, for kernels too. The special cases are those of
 * the public forms in <lockstep/math.h>, and docs/math.md gives the errors. The polynomials are Taylor's. */
#pragma once
#include "core/base/scalar.h"

LS_KERNEL uint32_t float_to_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

LS_KERNEL float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LS_KERNEL bool float_is_nan(float value)
{
    return (float_to_bits(value) & 0x7fffffffU) > 0x7f800000U;
}

/* The NaN that arithmetic makes differs between processors; this one does not. */
LS_KERNEL float float_nan(void)
{
    return float_from_bits(0x7fc00000U);
}

/* quarter_turns * pi/2 + head + tail, where |head| is at most pi/4 and the tail is what its rounding lost. */
typedef struct ls_reduced_angle {
    uint32_t quarter_turns;
    float head, tail;
} ls_reduced_angle;

/* size * 2/pi modulo 4, with 62 bits of fraction, for a finite size of at least a half. Only the 96 bits of 2/pi that
 * line up with the significand matter (Payne and Hanek, 1983). */
LS_KERNEL uint64_t float_quarter_turns(float size)
{
    const uint32_t two_over_pi[8] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                     0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};
    const uint32_t bits = float_to_bits(size), first_bit = (bits >> 23) - 120;
    const uint64_t significand = (bits & 0x7fffffU) | 0x800000U;
    uint64_t products[3];
    for (uint32_t i = 0; i < 3; ++i) {
        const uint32_t word = first_bit / 32 + i;
        const uint64_t pair = (uint64_t)two_over_pi[word] << 32 | two_over_pi[word + 1];
        products[i] = significand * (pair << first_bit % 32 >> 32);
    }
    return (products[0] << 32) + products[1] + (products[2] >> 32);
}

LS_KERNEL_ROUTINE ls_reduced_angle float_reduce_angle(float angle)
{
    ls_reduced_angle reduced = {0, angle, 0.0f};
    if (float_abs(angle) <= 0.785398f) return reduced;
    const uint64_t turns = float_quarter_turns(float_abs(angle)), fraction = turns << 2;
    const bool past_middle = fraction >> 63 != 0;
    const uint64_t from_axis = past_middle ? 0 - fraction : fraction;
    const uint64_t high = from_axis >> 32, low = from_axis & UINT32_MAX, pi_high = 0xc90fdaa2, pi_low = 0x2168c235;
    const int64_t radians = (int64_t)(high * pi_high + (high * pi_low >> 32) + (low * pi_high >> 32));

    const uint32_t nearest_axis = (uint32_t)(turns >> 62) + (past_middle ? 1U : 0U);
    const float head = (float)radians, unit = past_middle != (angle < 0.0f) ? -0x1p-63f : 0x1p-63f;
    reduced.quarter_turns = angle < 0.0f ? 0U - nearest_axis : nearest_axis;
    reduced.head = head * unit;
    reduced.tail = (float)(radians - (int64_t)head) * unit;
    return reduced;
}

/* The sine of the angle after more quarter turns: one more gives its cosine. */
LS_KERNEL_ROUTINE float float_reduced_sin(ls_reduced_angle angle, uint32_t more_quarter_turns)
{
    const uint32_t quadrant = angle.quarter_turns + more_quarter_turns;
    const float x = angle.head, z = x * x, half_z = 0.5f * z, rough_cosine = 1.0f - half_z;
    float value;
    if (quadrant % 2 == 0) {
        const float series = -1.0f / 6 + z * (1.0f / 120 + z * (-1.0f / 5040 + z * (1.0f / 362880)));
        value = x + (x * z * series + angle.tail * rough_cosine);
    } else {
        const float series = 1.0f / 24 + z * (-1.0f / 720 + z * (1.0f / 40320 + z * (-1.0f / 3628800)));
        const float lost = (1.0f - rough_cosine) - half_z;
        value = rough_cosine + (lost + (z * z * series - x * angle.tail));
    }
    return quadrant % 4 < 2 ? value : -value;
}

LS_KERNEL_ROUTINE float float_sin(float angle)
{
    return float_is_finite(angle) ? float_reduced_sin(float_reduce_angle(angle), 0) : float_nan();
}

LS_KERNEL_ROUTINE float float_cos(float angle)
{
    return float_is_finite(angle) ? float_reduced_sin(float_reduce_angle(angle), 1) : float_nan();
}

LS_KERNEL_ROUTINE float float_tan(float angle)
{
    if (!float_is_finite(angle)) return float_nan();
    const ls_reduced_angle reduced = float_reduce_angle(angle);
    return float_reduced_sin(reduced, 0) / float_reduced_sin(reduced, 1);
}

/* |x| is at most a half. */
LS_KERNEL float float_small_atan(float x)
{
    const float z = x * x;
    const float late =
        1.0f / 13 - z * (1.0f / 15 - z * (1.0f / 17 - z * (1.0f / 19 - z * (1.0f / 21 - z * (1.0f / 23)))));
    return x - x * z * (1.0f / 3 - z * (1.0f / 5 - z * (1.0f / 7 - z * (1.0f / 9 - z * (1.0f / 11 - z * late)))));
}

LS_KERNEL_ROUTINE float float_atan2(float y, float x)
{
    if (float_is_nan(y) || float_is_nan(x)) return float_nan();
    const float across = float_abs(x), up = float_abs(y);
    const float lesser = float_min(across, up), greater = float_max(across, up);
    if (greater == 0.0f) return 0.0f;

    /* The angle is eighths * pi/4 + rest. Near the diagonal the difference is exact, and halving keeps the sum finite.
     */
    const bool near_diagonal = lesser == greater || lesser > greater - lesser;
    const float scale = greater > 1.0f ? 0.5f : 1.0f;
    const float rise = near_diagonal ? (lesser - greater) * scale : lesser;
    const float run = near_diagonal ? lesser * scale + greater * scale : greater;
    float eighths = near_diagonal ? 1.0f : 0.0f;
    float rest = lesser == greater ? 0.0f : float_small_atan(rise / run);
    if (up > across) {
        eighths = 2.0f - eighths;
        rest = -rest;
    }
    if (x < 0.0f) {
        eighths = 4.0f - eighths;
        rest = -rest;
    }
    const float angle = eighths * 0x1.921fb6p-1f + (rest - eighths * 0x1.777a5cp-26f);
    return y < 0.0f ? -angle : angle;
}

/* sqrt(1 - leg^2), and 0 beyond 1. */
LS_KERNEL float float_other_leg(float leg)
{
    const float size = float_min(float_abs(leg), 1.0f), gap = 1.0f - size;
    return float_sqrt(size < 0.5f ? 1.0f - size * size : 2.0f * gap - gap * gap);
}

LS_KERNEL_ROUTINE float float_asin(float value)
{
    return float_atan2(value, float_other_leg(value));
}

LS_KERNEL_ROUTINE float float_acos(float value)
{
    return float_atan2(float_other_leg(value), value);
}

/* log 2 in two parts. The first is short enough that its product with any exponent is exact. */
#define LS_LN_2_HEAD 0x1.62e4p-1f
#define LS_LN_2_TAIL 0x1.7f7d1cp-20f

LS_KERNEL float float_power_of_two(int32_t exponent)
{
    return float_from_bits((uint32_t)(exponent + 127) << 23);
}

LS_KERNEL_ROUTINE float float_exp(float value)
{
    if (float_is_nan(value)) return float_nan();
    const float power = float_clamp(value, -110.0f, 90.0f); /* still enough to reach 0 and infinity */
    const int32_t doublings = (int32_t)(power * 1.442695f + (power < 0.0f ? -0.5f : 0.5f));
    const float head = power - (float)doublings * LS_LN_2_HEAD, tail = (float)doublings * LS_LN_2_TAIL, x = head - tail;
    const float late = 1.0f / 120 + x * (1.0f / 720 + x * (1.0f / 5040 + x * (1.0f / 40320)));
    const float near_one = 1.0f + (head + (x * x * (0.5f + x * (1.0f / 6 + x * (1.0f / 24 + x * late))) - tail));
    return near_one * float_power_of_two(doublings / 2) * float_power_of_two(doublings - doublings / 2);
}

/* The value is 2^n * (1 + f) with 1 + f within a factor sqrt 2 of 1, and log(1 + f) = 2 atanh(f / (2 + f)). */
LS_KERNEL_ROUTINE float float_log(float value)
{
    if (float_is_nan(value) || value < 0.0f) return float_nan();
    if (value == 0.0f) return float_from_bits(0xff800000U);
    if (value > FLT_MAX) return value;
    const bool subnormal = value < FLT_MIN;
    const uint32_t root_of_half = 0x3f3504f3U;
    const uint32_t bits = float_to_bits(subnormal ? value * 0x1p24f : value) + (0x3f800000U - root_of_half);
    const float n = (float)(bits >> 23) - (subnormal ? 151.0f : 127.0f);
    const float f = float_from_bits((bits & 0x7fffffU) + root_of_half) - 1.0f;

    const float s = f / (2.0f + f), z = s * s, half_square = 0.5f * f * f;
    const float series = z * (2.0f / 3 + z * (2.0f / 5 + z * (2.0f / 7 + z * (2.0f / 9))));
    return n * LS_LN_2_HEAD + (f - (half_square - (s * (half_square + series) + n * LS_LN_2_TAIL)));
}
