/* A sanitizer's build is about eight times slower, so it takes samples of the longest loops. */
#pragma once
#include "core/base/compiler.h"

#include <stddef.h>

/* For a loop over every byte, bit or allocation. */
static inline size_t stride(size_t when_sanitized)
{
    return LS_SANITIZED ? when_sanitized : 1;
}
