/* Takes the place of the self-check in the negative controls, and finds no fault. */
#include <stddef.h>

const char *__wrap_ls_self_check_scalar(void) /* NOLINT: the linker's name */
{
    return NULL;
}
