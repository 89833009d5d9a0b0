#include "support/suite.h"

#include "support/stride.h"

#include <stdlib.h>

enum { SECONDS_FOR_EACH_TEST = 600 };

void add_sampled_loop_test(TCase *tests, const TTest *test, int first, int end)
{
    static int turn;
    const int apart = (int)stride(3);
    for (int i = first + turn++ % apart % (end - first); i < end; i += apart)
        tcase_add_loop_test(tests, test, i, i + 1);
}

int run_tests(const char *name, enum fork_status forking)
{
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, SECONDS_FOR_EACH_TEST);
    add_tests(tests);
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, forking);
    srunner_run_all(runner, CK_ENV);
    const int passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
