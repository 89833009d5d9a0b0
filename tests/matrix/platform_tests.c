#include <check.h>
#include <stdio.h>
#include <stdlib.h>

struct TCase {
    int passed;
};

void run_float_mode_tests(TCase *tests), run_lane_tests(TCase *tests), run_math_bits_tests(TCase *tests),
    run_platform_tests(TCase *tests), run_module_bits_tests(TCase *tests), run_cooking_tests(TCase *tests);

void run_test(TCase *tests, void (*test)(int), int first, int end)
{
    for (int i = first; i < end; ++i, ++tests->passed) test(i);
}

void require(bool holds, const char *file, int line, const char *text)
{
    if (holds) return;
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
    exit(EXIT_FAILURE);
}

int main(void)
{
    TCase tests = {0};
    run_float_mode_tests(&tests);
    run_lane_tests(&tests);
    run_math_bits_tests(&tests);
    run_platform_tests(&tests);
    run_module_bits_tests(&tests);
    run_cooking_tests(&tests);
    printf("%d tests passed\n", tests.passed);
    return EXIT_SUCCESS;
}
