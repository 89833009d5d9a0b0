/* The GPU's kernels, compiled for the host. */
#include "parts.h"

#include <string.h>

/* gcc checks no more of a call than its arguments. */
#ifdef STAND_IN_FENCED
#define memcpy fenced_memcpy
#define memset fenced_memset
#endif

#include "gpu/kernels/all.h"

#define DEFINE(name, tag)                                                                               \
    _Static_assert(sizeof(tag) <= LS_MAX_KERNEL_ARGUMENTS, "the arguments of " #name " are too large"); \
    static void enter_##name(const void *arguments, uint32_t thread)                                    \
    {                                                                                                   \
        name(arguments, thread);                                                                        \
    }
LS_EACH_KERNEL(DEFINE)

#define ENTRY(name, tag) {#name, sizeof(tag), enter_##name},
const kernel_entry stand_in_kernels[LS_KERNEL_COUNT] = {LS_EACH_KERNEL(ENTRY)};
