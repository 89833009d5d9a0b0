/* determinism/torture_test.c, with its twin on the GPU and its reference on the processor. */
#include "support/suite.h"
#include "support/twin.h"

#include <stdlib.h>

void add_torture_tests(TCase *tests);

void add_tests(TCase *tests)
{
    twins_favour_the_gpu = true;
    if (setenv("LOCKSTEP_TORTURE_SEED", "1", 0) || setenv("LOCKSTEP_TORTURE_STEPS", "2000", 0)) abort();
    add_torture_tests(tests);
}
