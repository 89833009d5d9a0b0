/* Linked into a copy of the engine, this makes it the engine of a release with other physics. */
#include <stdint.h>

uint32_t later_revision(void) __asm__("__wrap_ls_physics_revision");

uint32_t later_revision(void)
{
    return UINT32_MAX;
}
