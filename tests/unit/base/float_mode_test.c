#include "core/base/float_math.h"
#include "core/base/float_mode.h"
#include "support/host_modes.h"
#include "support/suite.h"

/* The number of the mode in force, told from how arithmetic comes out. */
static int observed_mode(void)
{
    volatile float one = 1.0f, most_of_a_unit = 0x1.8p-24f, least = FLT_MIN;
    volatile float above = one + most_of_a_unit, below = -one - most_of_a_unit, halved = least / 2;
    const bool rose = above > 1.0f, fell = below < -1.0f;
    return (fell ? 0 : 1) + (rose ? 0 : 2) + (float_to_bits(halved) == 0 ? 4 : 0);
}

START_TEST(entering_sets_the_standard_mode_and_leaving_restores_the_callers)
{
    set_host_mode(_i);
    const int before = observed_mode();
    const ls_float_mode outer = ls_float_mode_enter();
    const int inside = observed_mode();
    ls_float_mode_leave(ls_float_mode_enter());
    const int after_nested = observed_mode();
    ls_float_mode_leave(outer);
    const int after = observed_mode();
    (void)ls_sin(1.0f);
    const int after_public_call = observed_mode();
    set_host_mode(0);

    ck_assert_int_eq(before, _i);
    ck_assert_int_eq(inside, 0);
    ck_assert_int_eq(after_nested, 0);
    ck_assert_int_eq(after, _i);
    ck_assert_int_eq(after_public_call, _i);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, entering_sets_the_standard_mode_and_leaving_restores_the_callers, 0, HOST_MODES);
}
