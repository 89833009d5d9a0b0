#include "core/base/platform.h"
#include "core/base/self_check.h"
#include "support/host_modes.h"
#include "support/suite.h"

/* self_check.c compiled with fused multiply-add; see Variants.cmake. */
const char *ls_self_check_fused(void);

START_TEST(every_back_end_of_this_build_passes)
{
#define EXPECT_PASS(suffix, id) \
    if (ls_processor_runs(id)) ck_assert_pstr_eq(ls_self_check_##suffix(), NULL);
    LS_EACH_BACKEND(EXPECT_PASS)
}
END_TEST

START_TEST(a_build_that_fuses_is_refused)
{
    ck_assert_pstr_eq(ls_self_check_fused(), "multiplies and adds are fused");
}
END_TEST

START_TEST(any_other_rounding_or_flushing_is_refused)
{
    set_host_mode(_i);
    const char *complaint = ls_self_check_scalar();
    set_host_mode(0);
    ck_assert_ptr_nonnull(complaint);
}
END_TEST

static bool processor_fuses(void)
{
#if defined(__SSE2__)
    return __builtin_cpu_supports("fma");
#elif defined(__FP_FAST_FMAF) || defined(__aarch64__)
    return true;
#else
    return false;
#endif
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_back_end_of_this_build_passes);
    if (processor_fuses()) tcase_add_test(tests, a_build_that_fuses_is_refused);
    tcase_add_loop_test(tests, any_other_rounding_or_flushing_is_refused, 1, HOST_MODES);
}
