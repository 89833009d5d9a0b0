/* Makes the stand-in's entry point of a kernel. It is included before the kernels' source. */
#pragma once
#include "parts.h"

#include <string.h>

/* gcc checks no more of a call than its arguments. */
#ifdef STAND_IN_FENCED
#define memcpy fenced_memcpy
#define memset fenced_memset
#endif

#define DEFINE_ENTRY(name, tag)                                                                         \
    _Static_assert(sizeof(tag) <= LS_MAX_KERNEL_ARGUMENTS, "the arguments of " #name " are too large"); \
    static void enter_##name(const void *arguments, uint32_t thread)                                    \
    {                                                                                                   \
        name(arguments, thread);                                                                        \
    }

#define ENTRY(name, tag) {#name, sizeof(tag), enter_##name},
