#include "support/suite.h"

int main(int argc, char **argv)
{
    (void)argc;
    return run_tests(argv[0], CK_FORK_GETENV);
}
