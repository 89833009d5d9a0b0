/* For long loops: ck_assert writes to a file each time it passes, and this does not. */
#pragma once
#include <check.h>

#define EXPECT(condition)                                 \
    do {                                                  \
        if (!(condition)) ck_abort_msg("%s", #condition); \
    } while (0)
