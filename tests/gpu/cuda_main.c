/* Runs a program's tests on a real GPU, or says why they are skipped. */
#include "support/suite.h"

#include "gpu/device.h"

#include <stdio.h>

enum { SKIPPED = 77 };

int main(int argc, char **argv)
{
    (void)argc;
    ls_error error;
    if (ls_device_find(0, &error) != LS_OK) {
        printf("SKIPPED: %s\n", error.message);
        return SKIPPED;
    }
    /* CUDA does not survive a fork. */
    return run_tests(argv[0], CK_NOFORK);
}
