/* Errors against long double, in units of 2^-32. A correctly rounded result is within a half. */
#include "unit/fixed/samples.h"

#define NEAREST 0.501L

static const struct {
    const char *name;
    ls_fixed (*function)(ls_fixed);
    long double (*reference)(long double);
    ls_fixed low, high;
} functions[] = {
    {"sqrt", ls_fixed_sqrt, sqrtl, 0, LS_FIXED_MAX},
    {"sin", ls_fixed_sin, sinl, LS_FIXED_MIN, LS_FIXED_MAX},
    {"cos", ls_fixed_cos, cosl, LS_FIXED_MIN, LS_FIXED_MAX},
    {"asin", ls_fixed_asin, asinl, -ONE, ONE},
    {"acos", ls_fixed_acos, acosl, -ONE, ONE},
    {"atan", ls_fixed_atan, atanl, LS_FIXED_MIN, LS_FIXED_MAX},
    {"log", ls_fixed_log, logl, 1, LS_FIXED_MAX},
};

START_TEST(a_function_is_within_half_a_unit)
{
    ls_random random = ls_random_from_seed(1);
    const ls_fixed low = functions[_i].low, high = functions[_i].high;
    long double worst = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed x = i % 2 ? ls_fixed_clamp(any_fixed(&random), low, high) : ls_random_fixed(&random, low, high);
        worst = fmaxl(worst, error_of(functions[_i].function(x), functions[_i].reference(real_of(x))));
    }
    expect_error(functions[_i].name, worst, NEAREST);
}
END_TEST

START_TEST(atan2_is_within_half_a_unit_in_every_direction)
{
    ls_random random = ls_random_from_seed(2);
    long double worst = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed y = any_fixed(&random),
                       x = i % 2 ? any_fixed(&random) : ls_fixed_mul(y, ls_random_fixed(&random, -3 * ONE, 3 * ONE));
        worst = fmaxl(worst, error_of(ls_fixed_atan2(y, x), atan2l(real_of(y), real_of(x))));
    }
    expect_error("atan2", worst, NEAREST);
}
END_TEST

/* A large result has more bits than the 64 that the series keep. These three are allowed `size` * 2^-60 for that. */
static long double error_beyond(ls_fixed value, long double exact, long double size)
{
    return error_of(value, exact) - fminl(size, 0x1p64L) * 0x1p-28L;
}

START_TEST(tan_is_accurate_up_to_its_poles)
{
    ls_random random = ls_random_from_seed(3);
    long double worst = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed any = any_fixed(&random),
                       x = i % 2 ? any : (ls_fixed)(i * asinl(1) * 0x1p32L) + LS_FIXED_HALF_PI + any % 1000;
        const long double exact = tanl(real_of(x));
        worst = fmaxl(worst, error_beyond(ls_fixed_tan(x), exact, exact * exact));
    }
    expect_error("tan", worst, NEAREST);
}
END_TEST

START_TEST(exp_is_accurate_from_underflow_to_saturation)
{
    ls_random random = ls_random_from_seed(4);
    long double worst = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed x = i % 2 ? any_fixed(&random) : ls_random_fixed(&random, -24 * ONE, 24 * ONE);
        const long double exact = expl(real_of(x));
        worst = fmaxl(worst, error_beyond(ls_fixed_exp(x), exact, fminl(exact, 0x1p31L)));
    }
    expect_error("exp", worst, NEAREST);
}
END_TEST

START_TEST(pow_is_accurate_for_any_base_and_exponent)
{
    ls_random random = ls_random_from_seed(5);
    long double worst = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed base = ls_fixed_add(any_fixed(&random), i % 2 * ONE), any = any_fixed(&random);
        const ls_fixed exponent = base < 0 ? ls_fixed_floor(any) : any;
        const long double exact = powl(real_of(base), real_of(exponent));
        const long double size = fminl(fabsl(exact), 0x1p31L) * (1 + fabsl(real_of(exponent)));
        worst = fmaxl(worst, error_beyond(ls_fixed_pow(base, exponent), exact, size));
    }
    expect_error("pow", worst, NEAREST);
}
END_TEST

START_TEST(exact_and_special_cases_are_as_documented)
{
    ck_assert_int_eq(ls_fixed_pow(10 * ONE, 9 * ONE), 1000000000 * ONE);
    ck_assert_int_eq(ls_fixed_pow(-3 * ONE, 19 * ONE), -1162261467 * ONE);
    ck_assert_int_eq(ls_fixed_pow(-3 * ONE, 21 * ONE), LS_FIXED_MIN);
    ck_assert_int_eq(ls_fixed_pow(-ONE, HALF), 0);
    ck_assert_int_eq(ls_fixed_pow(0, 0), ONE);
    ck_assert_int_eq(ls_fixed_pow(0, -ONE), LS_FIXED_MAX);
    ck_assert_int_eq(ls_fixed_log(0), LS_FIXED_MIN);
    ck_assert_int_eq(ls_fixed_asin(LS_FIXED_MAX), LS_FIXED_HALF_PI);
    ck_assert_int_eq(ls_fixed_acos(LS_FIXED_MIN), LS_FIXED_PI);
    ck_assert_int_eq(ls_fixed_atan2(0, 0), 0);
    ck_assert(error_of(LS_FIXED_TWO_PI, 2 * acosl(-1)) <= 0.5L);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_function_is_within_half_a_unit, 0, sizeof functions / sizeof *functions);
    tcase_add_test(tests, atan2_is_within_half_a_unit_in_every_direction);
    tcase_add_test(tests, tan_is_accurate_up_to_its_poles);
    tcase_add_test(tests, exp_is_accurate_from_underflow_to_saturation);
    tcase_add_test(tests, pow_is_accurate_for_any_base_and_exponent);
    tcase_add_test(tests, exact_and_special_cases_are_as_documented);
}
