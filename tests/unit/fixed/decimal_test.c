#include "unit/fixed/samples.h"

#include <string.h>

static ls_fixed parsed(const char *text)
{
    ls_fixed value = 0;
    if (ls_fixed_parse(text, strlen(text), &value) != LS_OK) ck_abort_msg("\"%s\" was refused", text);
    return value;
}

static void expect_refusal(const char *text, ls_result code)
{
    ls_fixed value = 7;
    ck_assert_msg(ls_fixed_parse(text, strlen(text), &value) == code && value == 7, "\"%s\"", text);
}

START_TEST(every_usual_spelling_is_read)
{
    const char *spellings[] = {"2.5",   "+2.5",     "002.500", "25e-1",
                               ".25E1", "0.025e+2", "25.e-1",  "0.00000000000000000000000000000000000000025e40"};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; ++i) ck_assert_int_eq(parsed(spellings[i]), 5 * HALF);
    ck_assert_int_eq(parsed("-2e9"), -2000000000 * ONE);
    ck_assert_int_eq(parsed("-2147483648"), LS_FIXED_MIN);
    ck_assert_int_eq(parsed("0e99999999999999999999999"), 0);
    ck_assert_int_eq(parsed("9e-99999999999999999999999"), 0);

    ls_fixed value = 0;
    ck_assert_int_eq(ls_fixed_parse("123", 2, &value), LS_OK);
    ck_assert_int_eq(value, 12 * ONE);
}
END_TEST

START_TEST(other_text_and_numbers_too_large_are_refused)
{
    const char *bad[] = {"", "-", ".", "e5", "1e", "1e+", "+-1", "1.2.3", " 1", "1 ", "1,5", "0x10", "nan", "1e1.5"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; ++i) expect_refusal(bad[i], LS_ERROR_INVALID);
    const char *large[] = {"2147483648", "2147483647.9999999999", "-2147483648.0000000002", "1e99999999999999999999"};
    for (size_t i = 0; i < sizeof large / sizeof *large; ++i) expect_refusal(large[i], LS_ERROR_LIMIT);
    ls_fixed value;
    ck_assert_int_eq(ls_fixed_parse(NULL, 0, &value), LS_ERROR_INVALID);
}
END_TEST

/* printf writes a halfway value exactly. Its last digit is a 5; with 4999 there instead, it is just below. */
START_TEST(the_33rd_decimal_decides_a_halfway_value)
{
    ls_random random = ls_random_from_seed(1);
    for (int i = 0; i < SAMPLES / 10; ++i) {
        const ls_fixed below = ls_fixed_abs(any_fixed(&random)) / 2;
        char text[64];
        const int length = snprintf(text, sizeof text, "-%.33Lf", real_of(below) + 0x1p-33L);
        EXPECT(parsed(text) == -below - 1 && parsed(text + 1) == below + 1);
        memcpy(text + length - 1, "4999", 5);
        EXPECT(parsed(text) == -below && parsed(text + 1) == below);
    }
}
END_TEST

START_TEST(printing_reads_back_and_one_decimal_fewer_would_not)
{
    ls_random random = ls_random_from_seed(2);
    for (int i = 0; i < SAMPLES; ++i) {
        const ls_fixed value = any_fixed(&random);
        char text[LS_FIXED_TEXT_SIZE], shorter[64];
        const size_t printed = ls_fixed_print(value, text);
        EXPECT(printed == strlen(text) && parsed(text) == value);
        const char *point = strchr(text, '.');
        if (!point) continue;
        const int length = snprintf(shorter, sizeof shorter, "%.*Lf", (int)strlen(point) - 2, real_of(value));
        ls_fixed other = 0;
        EXPECT(ls_fixed_parse(shorter, (size_t)length, &other) == LS_ERROR_LIMIT || other != value);
    }
}
END_TEST

START_TEST(short_decimals_print_as_they_were_written)
{
    const char *texts[] = {"0", "0.1", "-9.81", "100", "0.000000001", "-2147483648", "2147483647.999999999"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; ++i) {
        char text[LS_FIXED_TEXT_SIZE];
        ls_fixed_print(parsed(texts[i]), text);
        ck_assert_str_eq(text, texts[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_usual_spelling_is_read);
    tcase_add_test(tests, other_text_and_numbers_too_large_are_refused);
    tcase_add_test(tests, the_33rd_decimal_decides_a_halfway_value);
    tcase_add_test(tests, printing_reads_back_and_one_decimal_fewer_would_not);
    tcase_add_test(tests, short_decimals_print_as_they_were_written);
}
