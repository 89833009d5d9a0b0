/* The portable 128-bit forms against the compiler's, which a 64-bit build would otherwise never leave. */
#include "fixed/wide.h"
#include "unit/fixed/samples.h"

__extension__ typedef unsigned __int128 u128;

static u128 native_of(wide value)
{
    return (u128)value.high << 64 | value.low;
}

/* Halves at their extremes are what send long division down its rare corrections. */
static uint64_t any_word(ls_random *random)
{
    static const uint64_t halves[] = {0, 1, 2, 0x7fffffff, 0x80000000, 0x80000001, 0xfffffffe, 0xffffffff};
    const uint64_t choice = ls_random_bits(random);
    return choice % 2 ? (uint64_t)any_fixed(random) : halves[choice >> 8 & 7] << 32 | halves[choice >> 16 & 7];
}

START_TEST(portable_products_quotients_and_lengths_are_exact)
{
    ls_random random = ls_random_from_seed(1);
    for (int i = 0; i < 10 * SAMPLES; ++i) {
        const uint64_t a = any_word(&random), b = any_word(&random), divisor = any_word(&random);
        EXPECT(native_of(wide_mul_portable(a, b)) == (u128)a * b);
        EXPECT(bit_length_portable(a) == (a ? 64 - __builtin_clzll(a) : 0));
        if (divisor == 0) continue;
        const wide value = wide_of(i % 4 ? a % divisor : divisor - 1, b);
        EXPECT(wide_divide_portable(value, divisor) == native_of(value) / divisor);
    }
}
END_TEST

START_TEST(sums_and_shifts_carry_between_the_words)
{
    ls_random random = ls_random_from_seed(2);
    for (int i = 0; i < SAMPLES; ++i) {
        uint64_t words[4];
        for (int k = 0; k < 4; ++k) words[k] = any_word(&random);
        const wide a = wide_of(words[0], words[1]), b = wide_of(words[2], words[3]);
        EXPECT(native_of(wide_add(a, b)) == native_of(a) + native_of(b));
        EXPECT(native_of(wide_sub(a, b)) == native_of(a) - native_of(b));
        EXPECT(wide_less(a, b) == (native_of(a) < native_of(b)));
        EXPECT(native_of(wide_shift_left(a, i % 128)) == native_of(a) << i % 128);
        EXPECT(native_of(wide_shift_right(a, i % 128)) == native_of(a) >> i % 128);
    }
}
END_TEST

START_TEST(roots_are_nearest_up_to_the_largest_squared_length)
{
    ls_random random = ls_random_from_seed(3);
    for (int i = 0; i < SAMPLES; ++i) {
        const uint64_t high = any_word(&random) % (UINT64_C(3) << 62);
        const wide value = wide_of(high, any_word(&random));
        const u128 root = wide_sqrt(value);
        EXPECT(native_of(value) <= root * root + root);
        EXPECT(root == 0 || native_of(value) > root * root - root);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, portable_products_quotients_and_lengths_are_exact);
    tcase_add_test(tests, sums_and_shifts_carry_between_the_words);
    tcase_add_test(tests, roots_are_nearest_up_to_the_largest_squared_length);
}
