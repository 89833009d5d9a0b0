#include "fixed/series.h"

/* As fractions; 2 / pi needs 128 bits to reduce the largest angles exactly enough. */
#define QUARTER_PI UINT64_C(0xc90fdaa22168c235)
#define TWO_OVER_PI_HIGH UINT64_C(0xa2f9836e4e441529)
#define TWO_OVER_PI_LOW UINT64_C(0xfc2757d1f534ddc1)

/* Magnitudes with 63 bits of fraction. */
typedef struct circle_point {
    uint64_t sine, cosine;
    bool sine_negative, cosine_negative;
} circle_point;

/* x^2/first! - x^4/(first + 2)! + ..., from the square of x. */
static uint64_t alternating_factorial_series(uint64_t square, int first)
{
    uint64_t sum = 0;
    for (int n = first + 16; n >= first; n -= 2) sum = fraction_mul(square, inverse_factorial(n) - sum);
    return sum;
}

static circle_point point_at(ls_fixed angle)
{
    const uint64_t size = magnitude_of(angle);
    const wide quarter_turns = wide_shift_right(
        wide_add(wide_mul(size, TWO_OVER_PI_HIGH), wide_of(0, fraction_mul(size, TWO_OVER_PI_LOW))), 32);
    const uint64_t quadrant = quarter_turns.high % 4;
    const bool past_middle = quarter_turns.low >> 63;
    const uint64_t from_axis = past_middle ? 0 - quarter_turns.low : quarter_turns.low;

    const uint64_t x = wide_shift_rounded(wide_mul(from_axis, QUARTER_PI), 63).low, square = fraction_mul(x, x);
    const uint64_t lesser = (x - fraction_mul(x, alternating_factorial_series(square, 3))) / 2;
    const uint64_t greater = (UINT64_C(1) << 63) - alternating_factorial_series(square, 2) / 2;
    const bool steep = past_middle != (quadrant % 2 == 1);
    return (circle_point){.sine = steep ? greater : lesser,
                          .cosine = steep ? lesser : greater,
                          .sine_negative = (angle < 0) != (quadrant >= 2),
                          .cosine_negative = quadrant == 1 || quadrant == 2};
}

ls_fixed ls_fixed_sin(ls_fixed angle)
{
    const circle_point point = point_at(angle);
    return rounded(point.sine_negative, wide_of(0, point.sine), 31);
}

ls_fixed ls_fixed_cos(ls_fixed angle)
{
    const circle_point point = point_at(angle);
    return rounded(point.cosine_negative, wide_of(0, point.cosine), 31);
}

ls_fixed ls_fixed_tan(ls_fixed angle)
{
    const circle_point point = point_at(angle);
    return ratio_of(point.sine_negative != point.cosine_negative, point.sine, point.cosine);
}

/* atan(lesser / greater) as a fraction, for lesser <= greater <= 2^63. */
static uint64_t octant_angle(uint64_t lesser, uint64_t greater)
{
    if (lesser == 0) return 0;
    if (lesser == greater) return QUARTER_PI;
    if (lesser < greater - lesser) return odd_series(wide_divide(wide_of(lesser, 0), greater), true);
    return QUARTER_PI - odd_series(wide_divide(wide_of(greater - lesser, 0), greater + lesser), true);
}

/* `y` and `x` have any one scale. */
static ls_fixed angle_of(int64_t y, int64_t x)
{
    const uint64_t across = magnitude_of(x), up = magnitude_of(y);
    const uint64_t half_turn = QUARTER_PI; /* the same bits, now read with 62 of fraction */
    uint64_t angle = up <= across ? octant_angle(up, across) / 4 : half_turn / 2 - octant_angle(across, up) / 4;
    if (x < 0) angle = half_turn - angle;
    return rounded(y < 0, wide_of(0, angle), 30);
}

ls_fixed ls_fixed_atan2(ls_fixed y, ls_fixed x)
{
    return angle_of(y, x);
}

ls_fixed ls_fixed_atan(ls_fixed value)
{
    return angle_of(value, LS_FIXED_ONE);
}

/* The legs of a right triangle with a hypotenuse of 1, with 62 bits of fraction. */
static int64_t given_leg(ls_fixed value)
{
    return ls_fixed_clamp(value, -LS_FIXED_ONE, LS_FIXED_ONE) * (INT64_C(1) << 30);
}

static int64_t other_leg(int64_t leg)
{
    const uint64_t one = UINT64_C(1) << 62, size = magnitude_of(leg);
    return (int64_t)wide_sqrt(wide_mul(one - size, one + size));
}

ls_fixed ls_fixed_asin(ls_fixed value)
{
    const int64_t sine = given_leg(value);
    return angle_of(sine, other_leg(sine));
}

ls_fixed ls_fixed_acos(ls_fixed value)
{
    const int64_t cosine = given_leg(value);
    return angle_of(other_leg(cosine), cosine);
}
