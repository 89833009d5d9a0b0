/* Linked into the miscompiled copy of the program, this leaves it only the back end that was miscompiled. */
#include <lockstep/world.h>

bool runs_scalar_only(ls_backend backend) __asm__("__wrap_ls_processor_runs");

bool runs_scalar_only(ls_backend backend)
{
    return backend == LS_BACKEND_SCALAR;
}
