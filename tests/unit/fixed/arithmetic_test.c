#include "unit/fixed/samples.h"

__extension__ typedef __int128 i128;

static ls_fixed saturate(i128 value)
{
    if (value > LS_FIXED_MAX) return LS_FIXED_MAX;
    return value < LS_FIXED_MIN ? LS_FIXED_MIN : (ls_fixed)value;
}

/* Halves go away from zero. */
static ls_fixed nearest(i128 numerator, i128 denominator)
{
    return saturate(numerator / denominator + 2 * (numerator % denominator) / denominator);
}

START_TEST(the_four_operations_round_to_nearest_and_saturate)
{
    ls_random random = ls_random_from_seed(1);
    for (int i = 0; i < 10 * SAMPLES; ++i) {
        const ls_fixed a = any_fixed(&random), b = any_fixed(&random);
        EXPECT(ls_fixed_add(a, b) == saturate((i128)a + b));
        EXPECT(ls_fixed_sub(a, b) == saturate((i128)a - b));
        EXPECT(ls_fixed_mul(a, b) == nearest((i128)a * b, ONE));
        EXPECT(b == 0 || ls_fixed_div(a, b) == nearest((i128)a * ONE, b));
        EXPECT(b == 0 || ls_fixed_mod(a, b) == ((i128)a % b + b) % b);
    }
}
END_TEST

START_TEST(what_has_no_answer_has_a_defined_one)
{
    ck_assert_int_eq(ls_fixed_div(1, 0), LS_FIXED_MAX);
    ck_assert_int_eq(ls_fixed_div(-1, 0), LS_FIXED_MIN);
    ck_assert_int_eq(ls_fixed_div(0, 0), 0);
    ck_assert_int_eq(ls_fixed_mod(ONE, 0), 0);
    ck_assert_int_eq(ls_fixed_mod(LS_FIXED_MIN, -1), 0);
    ck_assert_int_eq(ls_fixed_neg(LS_FIXED_MIN), LS_FIXED_MAX);
    ck_assert_int_eq(ls_fixed_abs(LS_FIXED_MIN), LS_FIXED_MAX);
    ck_assert_int_eq(ls_fixed_sqrt(-ONE), 0);
    ck_assert_int_eq(ls_fixed_clamp(0, 2, 1), 1);
}
END_TEST

START_TEST(whole_parts_and_clamps_agree_with_the_c_library)
{
    ls_random random = ls_random_from_seed(2);
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed value = any_fixed(&random);
        const long double real = real_of(value);
        EXPECT(error_of(ls_fixed_floor(value), floorl(real)) == 0);
        EXPECT(error_of(ls_fixed_ceil(value), ceill(real)) == 0);
        EXPECT(error_of(ls_fixed_round(value), roundl(real)) == 0);
        EXPECT(error_of(ls_fixed_abs(value), fabsl(real)) == 0);
        EXPECT(error_of(ls_fixed_clamp(value, -ONE, HALF), fminl(fmaxl(real, -1), 0.5L)) == 0);
        EXPECT(error_of(ls_fixed_from_int(ls_fixed_to_int(value)), truncl(real)) == 0);
    }
}
END_TEST

START_TEST(lerp_rounds_once_even_across_the_whole_range)
{
    ls_random random = ls_random_from_seed(3);
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed from = any_fixed(&random), to = any_fixed(&random), t = any_fixed(&random) / 2;
        EXPECT(ls_fixed_lerp(from, to, t) == nearest((i128)from * ONE + ((i128)to - from) * t, ONE));
    }
    ck_assert_int_eq(ls_fixed_lerp(LS_FIXED_MIN, LS_FIXED_MAX, ONE), LS_FIXED_MAX);
}
END_TEST

START_TEST(floats_convert_as_the_processor_rounds_them)
{
    ls_random random = ls_random_from_seed(4);
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed value = any_fixed(&random);
        EXPECT(ls_fixed_to_float(value) == (float)real_of(value));
        EXPECT(ls_fixed_to_double(value) == (double)real_of(value));
        const double real = ldexp((double)value, i % 70 - 66);
        EXPECT(error_of(ls_fixed_from_double(real), roundl(real * 0x1p32L) * 0x1p-32L) == 0);
        EXPECT(error_of(ls_fixed_from_float((float)real), roundl((float)real * 0x1p32L) * 0x1p-32L) == 0);
    }
}
END_TEST

START_TEST(floats_that_do_not_fit_saturate)
{
    ck_assert_int_eq(ls_fixed_from_double(NAN), LS_FIXED_MAX);
    ck_assert_int_eq(ls_fixed_from_float(-NAN), LS_FIXED_MAX);
    ck_assert_int_eq(ls_fixed_from_double(-INFINITY), LS_FIXED_MIN);
    ck_assert_int_eq(ls_fixed_from_float(FLT_MAX), LS_FIXED_MAX);
    ck_assert_int_eq(ls_fixed_from_double(DBL_TRUE_MIN), 0);
    ck_assert_int_eq(ls_fixed_from_ratio(-3, 2), -ONE - HALF);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_four_operations_round_to_nearest_and_saturate);
    tcase_add_test(tests, what_has_no_answer_has_a_defined_one);
    tcase_add_test(tests, whole_parts_and_clamps_agree_with_the_c_library);
    tcase_add_test(tests, lerp_rounds_once_even_across_the_whole_range);
    tcase_add_test(tests, floats_convert_as_the_processor_rounds_them);
    tcase_add_test(tests, floats_that_do_not_fit_saturate);
}
