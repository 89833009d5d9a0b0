#pragma once
#include "core/base/compiler.h"

#include <stddef.h>

/* For a loop over every byte or bit, of which a sanitizer's much slower build takes a sample. */
static inline size_t stride(size_t when_sanitized)
{
    return LS_SANITIZED ? when_sanitized : 1;
}
