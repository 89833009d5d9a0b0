/* Each test program defines add_tests(); support/main.c runs them. */
#pragma once
#include <check.h>

void add_tests(TCase *tests);
/* A loop test of slow and similar cases. A sanitizer's build runs every third, from another for each test. */
void add_sampled_loop_test(TCase *tests, const TTest *test, int first, int end);
/* Returns the exit status. */
int run_tests(const char *name, enum fork_status forking);

#define EXPECT_TEXT(text, part) ck_assert_msg(strstr(text, part) != NULL, "no \"%s\" in: %.2000s", part, text)
