#define _POSIX_C_SOURCE 200809L /* NOLINT: the system's name */
#include "core/base/platform.h"

#include <time.h>

uint64_t ls_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
