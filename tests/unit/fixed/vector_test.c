#include "unit/fixed/samples.h"

static long double length_of(ls_fixed_vec3 v)
{
    return hypotl(hypotl(real_of(v.x), real_of(v.y)), real_of(v.z));
}

static long double vector_error(ls_fixed_vec3 v, long double x, long double y, long double z)
{
    return fmaxl(error_of(v.x, x), fmaxl(error_of(v.y, y), error_of(v.z, z)));
}

static ls_fixed_vec3 whole(int x, int y, int z)
{
    return (ls_fixed_vec3){x * ONE, y * ONE, z * ONE};
}

static ls_fixed_quat any_rotation(ls_random *random)
{
    const ls_fixed_vec3 axis = any_vector(random);
    return ls_fixed_quat_from_axis_angle(axis, ls_random_fixed(random, -7 * ONE, 7 * ONE));
}

START_TEST(vector_algebra_is_exact_on_whole_numbers)
{
    const ls_fixed_vec3 a = whole(1, -2, 3), b = whole(4, 2, 15);
    ck_assert(vector_error(ls_fixed_vec3_add(a, b), 5, 0, 18) == 0);
    ck_assert(vector_error(ls_fixed_vec3_scale(a, -HALF), -0.5L, 1, -1.5L) == 0);
    ck_assert(vector_error(ls_fixed_vec3_lerp(a, b, HALF), 2.5L, 0, 9) == 0);
    ck_assert(vector_error(ls_fixed_vec3_cross(a, b), -36, -3, 10) == 0);
    ck_assert_int_eq(ls_fixed_vec3_dot(a, b), 45 * ONE);
    ck_assert_int_eq(ls_fixed_vec3_distance(a, b), 13 * ONE);
}
END_TEST

START_TEST(products_too_large_to_store_still_cancel)
{
    const int far = 2000000000;
    ck_assert_int_eq(ls_fixed_vec3_dot(whole(far, far, 2), whole(far, -far, 3)), 6 * ONE);
    ck_assert(vector_error(ls_fixed_vec3_cross(whole(far, far, 0), whole(far, far + 1, 0)), 0, 0, far) == 0);
    const ls_fixed_vec3 corner = {LS_FIXED_MIN, LS_FIXED_MIN, LS_FIXED_MIN};
    ck_assert_int_eq(ls_fixed_vec3_dot(corner, corner), LS_FIXED_MAX);
    ck_assert_int_eq(ls_fixed_vec3_length(corner), LS_FIXED_MAX);
}
END_TEST

START_TEST(the_shortest_and_longest_vectors_keep_their_length_and_direction)
{
    ls_random random = ls_random_from_seed(1);
    long double worst = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed_vec3 v = any_vector(&random);
        const long double length = length_of(v), scale = length > 0 ? 1 / length : 0;
        EXPECT(error_of(ls_fixed_vec3_length(v), length) <= 0.5L + length * 0x1p-30L); /* the reference's own error */
        worst = fmaxl(worst, vector_error(ls_fixed_vec3_normalize(v), real_of(v.x) * scale, real_of(v.y) * scale,
                                          real_of(v.z) * scale));
    }
    expect_error("normalize", worst, 0.501L);
}
END_TEST

START_TEST(rotation_follows_the_formula_of_rodrigues)
{
    ls_random random = ls_random_from_seed(2);
    long double worst = 0;
    for (int i = 0; i < SAMPLES / 10; ++i) {
        const ls_fixed_vec3 axis = any_vector(&random), v = any_vector(&random);
        const ls_fixed angle = any_fixed(&random);
        const long double size = length_of(axis), s = sinl(real_of(angle)), c = cosl(real_of(angle));
        if (size == 0) continue;
        const long double kx = real_of(axis.x) / size, ky = real_of(axis.y) / size, kz = real_of(axis.z) / size;
        const long double x = real_of(v.x), y = real_of(v.y), z = real_of(v.z);
        const long double along = (kx * x + ky * y + kz * z) * (1 - c);
        const long double error =
            vector_error(ls_fixed_quat_rotate(ls_fixed_quat_from_axis_angle(axis, angle), v),
                         x * c + (ky * z - kz * y) * s + kx * along, y * c + (kz * x - kx * z) * s + ky * along,
                         z * c + (kx * y - ky * x) * s + kz * along);
        worst = fmaxl(worst, error / (1 + length_of(v)));
    }
    expect_error("rotate, over 1 + length", worst, 8);
}
END_TEST

START_TEST(a_product_rotates_by_its_second_factor_first)
{
    ls_random random = ls_random_from_seed(3);
    for (int i = 0; i < SAMPLES / 10; ++i) {
        const ls_fixed_quat a = any_rotation(&random), b = any_rotation(&random), both = ls_fixed_quat_mul(a, b);
        const ls_fixed_vec3 turned = ls_fixed_quat_rotate(a, ls_fixed_quat_rotate(b, whole(1, 2, 3)));
        EXPECT(vector_error(ls_fixed_quat_rotate(ls_fixed_quat_conjugate(both), turned), 1, 2, 3) < 100);
    }
}
END_TEST

START_TEST(slerp_turns_steadily_and_the_short_way)
{
    const ls_fixed_vec3 up = whole(0, 0, 1);
    const ls_fixed_quat from = ls_fixed_quat_from_axis_angle(up, ONE);
    for (int laps = 0; laps < 2; ++laps) {
        const ls_fixed_quat to = ls_fixed_quat_from_axis_angle(up, 3 * ONE + laps * LS_FIXED_TWO_PI);
        for (int eighth = 0; eighth <= 8; ++eighth) {
            const ls_fixed_vec3 v =
                ls_fixed_quat_rotate(ls_fixed_quat_slerp(from, to, eighth * ONE / 8), whole(1, 0, 0));
            ck_assert(vector_error(v, cosl(1 + eighth / 4.0L), sinl(1 + eighth / 4.0L), 0) < 16);
        }
    }
}
END_TEST

START_TEST(any_quaternion_normalises_to_a_rotation)
{
    const ls_fixed_quat q =
        ls_fixed_quat_normalize((ls_fixed_quat){LS_FIXED_MIN, LS_FIXED_MIN, LS_FIXED_MIN, LS_FIXED_MAX});
    ck_assert(q.x == -HALF && q.y == -HALF && q.z == -HALF && q.w == HALF);
    ck_assert_int_eq(ls_fixed_quat_normalize((ls_fixed_quat){0, 0, 0, 0}).w, ONE);
    ck_assert_int_eq(ls_fixed_quat_from_axis_angle(whole(0, 0, 0), ONE).w, ONE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, vector_algebra_is_exact_on_whole_numbers);
    tcase_add_test(tests, products_too_large_to_store_still_cancel);
    tcase_add_test(tests, the_shortest_and_longest_vectors_keep_their_length_and_direction);
    tcase_add_test(tests, rotation_follows_the_formula_of_rodrigues);
    tcase_add_test(tests, a_product_rotates_by_its_second_factor_first);
    tcase_add_test(tests, slerp_turns_steadily_and_the_short_way);
    tcase_add_test(tests, any_quaternion_normalises_to_a_rotation);
}
