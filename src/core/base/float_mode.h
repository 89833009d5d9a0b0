/* The caller may have any rounding or flush mode; the library computes in round-to-nearest with subnormals on.
 *
 * A compiler may move arithmetic across these calls, so the work between them goes in an LS_NOINLINE function or
 * behind a function pointer. */
#pragma once
#include <stdint.h>

typedef uint64_t ls_float_mode;

/* Returns the caller's mode. */
ls_float_mode ls_float_mode_enter(void);
void ls_float_mode_leave(ls_float_mode callers);

/* After a call to the caller's code, which may have changed the mode: returns to one that ls_float_mode_enter gave. */
static inline void ls_float_mode_resume(ls_float_mode before)
{
    ls_float_mode_enter();
    ls_float_mode_leave(before);
}
