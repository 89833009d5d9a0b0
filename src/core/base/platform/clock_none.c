/* For a system without a clock: the step's statistics then show no times. */
#include "core/base/platform.h"

uint64_t ls_clock_ns(void)
{
    return 0;
}
