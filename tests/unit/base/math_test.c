/* The float functions against long double. Errors are in units in the last place of the exact result. */
#include "core/base/float_math.h"
#include "unit/fixed/samples.h"

static long double ulps(float value, long double exact)
{
    if (isinf((float)exact) && value == (float)exact) return 0;
    EXPECT(isfinite(value) && isfinite(exact));
    return fabsl(value - exact) / ldexpl(1, ilogbl(fmaxl(fabsl(exact), FLT_MIN)) - 23);
}

/* Any finite float. */
static float any_float(ls_random *random)
{
    const float size = float_from_bits((uint32_t)ls_random_below(random, 0x7f800000));
    return ls_random_below(random, 2) ? size : -size;
}

static float float_within(ls_random *random, int32_t limit)
{
    return ls_fixed_to_float(ls_random_fixed(random, -limit * ONE, limit * ONE));
}

static const struct {
    const char *name;
    float (*function)(float);
    long double (*reference)(long double);
    float low, high;
    int32_t usual; /* half the samples are spread evenly within this */
    long double bound;
} functions[] = {
    {"sin", ls_sin, sinl, -FLT_MAX, FLT_MAX, 7, 1},
    {"cos", ls_cos, cosl, -FLT_MAX, FLT_MAX, 7, 1},
    {"tan", ls_tan, tanl, -FLT_MAX, FLT_MAX, 7, 3},
    {"asin", ls_asin, asinl, -1, 1, 1, 3},
    {"acos", ls_acos, acosl, -1, 1, 1, 3},
    {"exp", ls_exp, expl, -FLT_MAX, FLT_MAX, 110, 1},
    {"log", ls_log, logl, FLT_TRUE_MIN, FLT_MAX, 3, 1},
};

START_TEST(a_function_is_within_its_bound)
{
    ls_random random = ls_random_from_seed(1);
    long double worst = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const float x = i % 2 ? any_float(&random) : float_within(&random, functions[_i].usual);
        if (x < functions[_i].low || x > functions[_i].high) continue;
        worst = fmaxl(worst, ulps(functions[_i].function(x), functions[_i].reference(x)));
    }
    expect_error(functions[_i].name, worst, functions[_i].bound);
}
END_TEST

START_TEST(atan2_is_within_its_bound_in_every_direction)
{
    ls_random random = ls_random_from_seed(2);
    long double worst = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const float y = i % 2 ? any_float(&random) : float_within(&random, 3);
        const float x = i % 2 ? any_float(&random) : float_within(&random, 3);
        worst = fmaxl(worst, ulps(ls_atan2(y, x), atan2l(y, x)));
    }
    expect_error("atan2", worst, 2);
}
END_TEST

START_TEST(sine_and_cosine_stay_accurate_beside_their_zeros)
{
    for (int i = 1; i < 20000; ++i) {
        const float x = (float)(i * asinl(1));
        EXPECT(ulps(ls_sin(x), sinl(x)) <= 1 && ulps(ls_cos(x), cosl(x)) <= 1);
    }
}
END_TEST

START_TEST(special_values_are_as_documented)
{
    const float nans[] = {
        ls_sin(INFINITY), ls_cos(-NAN), ls_tan(-INFINITY),
        ls_asin(-NAN),    ls_acos(NAN), ls_atan2(1, -NAN),
        ls_exp(-NAN),     ls_log(-1),   ls_quat_mul((ls_quat){INFINITY, 0, 0, 0}, (ls_quat){0, 0, 0, 1}).y};
    for (size_t i = 0; i < LS_COUNT_OF(nans); ++i) ck_assert_uint_eq(float_to_bits(nans[i]), 0x7fc00000);
    const float pi = (float)acosl(-1);
    ck_assert(ls_asin(2) == pi / 2 && ls_acos(-2) == pi && ls_acos(1) == 0);
    ck_assert(ls_atan2(-0.0f, -0.0f) == 0 && ls_atan2(-0.0f, -1) == pi && ls_atan2(INFINITY, INFINITY) == pi / 4);
    ck_assert(ls_exp(-INFINITY) == 0 && ls_exp(0) == 1 && ls_exp(INFINITY) == INFINITY);
    ck_assert(ls_log(0) == -INFINITY && ls_log(1) == 0 && ls_log(INFINITY) == INFINITY);
}
END_TEST

static void expect_vector(ls_vec3 v, float x, float y, float z)
{
    ck_assert(fabsf(v.x - x) < 2e-6f && fabsf(v.y - y) < 2e-6f && fabsf(v.z - z) < 2e-6f);
}

START_TEST(rotations_are_right_handed_about_an_axis_of_any_length)
{
    const float pi = (float)acosl(-1), lengths[] = {1e-44f, 1, FLT_MAX};
    const ls_vec3 v = {1, 2, 3};
    for (size_t i = 0; i < LS_COUNT_OF(lengths); ++i) {
        const ls_vec3 diagonal = {lengths[i], lengths[i], lengths[i]};
        expect_vector(ls_quat_rotate(ls_quat_from_axis_angle(diagonal, 2 * pi / 3), v), 3, 1, 2);
    }
    expect_vector(ls_quat_rotate(ls_quat_from_axis_angle((ls_vec3){0, 0, 0}, 1), v), 1, 2, 3);
    const ls_quat about_x = ls_quat_from_axis_angle((ls_vec3){1, 0, 0}, pi / 2);
    const ls_quat about_z = ls_quat_from_axis_angle((ls_vec3){0, 0, 1}, pi / 2);
    expect_vector(ls_quat_rotate(ls_quat_mul(about_x, about_z), v), -2, -3, 1);
}
END_TEST

START_TEST(a_millimetre_survives_at_the_edge_of_the_world)
{
    const ls_position edge = ls_position_from_doubles(999999999.5, -1e9, 0.25);
    ck_assert(edge.x == 999999999 * ONE + HALF && edge.y == -1000000000 * ONE && edge.z == ONE / 4);
    const ls_vec3 back = ls_position_difference(ls_position_offset(edge, (ls_vec3){-0.001f, 2, 1e6f}), edge);
    ck_assert(fabsf(back.x + 0.001f) <= 0x1p-32f && back.y == 2 && back.z == 1e6f);
}
END_TEST

START_TEST(bad_coordinates_and_offsets_land_outside_the_world)
{
    const ls_position start = ls_position_from_doubles(-1e9, 1e9, 1e9);
    const ls_position bad[] = {ls_position_from_doubles(NAN, -INFINITY, -1e300),
                               ls_position_offset(start, (ls_vec3){NAN, -INFINITY, -2.1e9f})};
    for (size_t i = 0; i < LS_COUNT_OF(bad); ++i)
        ck_assert(real_of(bad[i].x) > 1e9 && real_of(bad[i].y) < -1e9 && real_of(bad[i].z) < -1e9);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_function_is_within_its_bound, 0, LS_COUNT_OF(functions));
    tcase_add_test(tests, atan2_is_within_its_bound_in_every_direction);
    tcase_add_test(tests, sine_and_cosine_stay_accurate_beside_their_zeros);
    tcase_add_test(tests, special_values_are_as_documented);
    tcase_add_test(tests, rotations_are_right_handed_about_an_axis_of_any_length);
    tcase_add_test(tests, a_millimetre_survives_at_the_edge_of_the_world);
    tcase_add_test(tests, bad_coordinates_and_offsets_land_outside_the_world);
}
