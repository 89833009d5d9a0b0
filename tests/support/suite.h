/* Each test program defines add_tests(); support/main.c runs them. */
#pragma once
#include <check.h>

void add_tests(TCase *tests);
