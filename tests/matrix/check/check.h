/* As much of Check as the platform tests use. A test runs when it is added, and the first failure ends the program. */
#pragma once
#include <stdbool.h>

typedef struct TCase TCase;
typedef struct TTest TTest;
enum fork_status { CK_NOFORK };

void run_test(TCase *tests, void (*test)(int), int first, int end);
void require(bool holds, const char *file, int line, const char *text);

#define START_TEST(name)     \
    static void name(int _i) \
    {                        \
        (void)_i;
#define END_TEST }

#define tcase_add_loop_test run_test
#define tcase_add_test(tests, test) run_test(tests, test, 0, 1)

#define ck_assert(condition) require(condition, __FILE__, __LINE__, #condition)
#define ck_assert_int_eq(a, b) ck_assert((a) == (b))
#define ck_assert_uint_eq(a, b) ck_assert((a) == (b))
#define ck_abort_msg(format, text) require(false, __FILE__, __LINE__, text)
