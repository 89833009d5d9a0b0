/* Each test program defines add_tests(); support/main.c runs them. */
#pragma once
#include <check.h>

void add_tests(TCase *tests);

#define EXPECT_TEXT(text, part) ck_assert_msg(strstr(text, part) != NULL, "no \"%s\" in: %.2000s", part, text)
