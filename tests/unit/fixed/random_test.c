#include "unit/fixed/samples.h"

START_TEST(the_sequence_is_that_of_splitmix64)
{
    ls_random random = ls_random_from_seed(1234567);
    ck_assert_uint_eq(ls_random_bits(&random), UINT64_C(6457827717110365317));
    ck_assert_uint_eq(ls_random_bits(&random), UINT64_C(3203168211198807973));
    ls_random saved = random;
    ck_assert_uint_eq(ls_random_bits(&random), UINT64_C(9817491932198370423));
    ck_assert_uint_eq(ls_random_bits(&saved), UINT64_C(9817491932198370423));
}
END_TEST

/* Within five standard deviations. */
static void expect_share(int count, double share)
{
    ck_assert_double_eq_tol(count, SAMPLES * share, 5 * sqrt(SAMPLES * share * (1 - share)));
}

/* With this limit a plain remainder would put half the draws in the lowest third, and plain scaling would put half on
 * multiples of three. */
START_TEST(a_limit_near_the_word_size_shows_no_bias)
{
    ls_random random = ls_random_from_seed(1);
    const uint64_t third = UINT64_C(1) << 62;
    int lowest = 0, multiples = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const uint64_t value = ls_random_below(&random, 3 * third);
        lowest += value < third;
        multiples += value % 3 == 0;
    }
    expect_share(lowest, 1.0 / 3);
    expect_share(multiples, 1.0 / 3);
}
END_TEST

START_TEST(ranges_are_covered_evenly_to_their_ends)
{
    ls_random random = ls_random_from_seed(2);
    int faces[6] = {0}, negative = 0;
    for (int i = 0; i < SAMPLES; ++i) {
        const int32_t face = ls_random_int(&random, -2, 3);
        EXPECT(face >= -2 && face <= 3);
        ++faces[face + 2];
        negative += ls_random_fixed(&random, LS_FIXED_MIN, LS_FIXED_MAX) < 0;
        EXPECT(ls_random_fixed(&random, -1, 0) == -1);
    }
    for (int i = 0; i < 6; ++i) expect_share(faces[i], 1.0 / 6);
    expect_share(negative, 0.5);
}
END_TEST

START_TEST(an_empty_range_gives_its_start)
{
    ls_random random = ls_random_from_seed(3);
    ck_assert_uint_eq(ls_random_below(&random, 0), 0);
    ck_assert_int_eq(ls_random_int(&random, INT32_MAX, INT32_MIN), INT32_MAX);
    ck_assert_int_eq(ls_random_fixed(&random, ONE, ONE), ONE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_sequence_is_that_of_splitmix64);
    tcase_add_test(tests, a_limit_near_the_word_size_shows_no_bias);
    tcase_add_test(tests, ranges_are_covered_evenly_to_their_ends);
    tcase_add_test(tests, an_empty_range_gives_its_start);
}
