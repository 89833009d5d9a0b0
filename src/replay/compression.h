/* zstd, allocating through an ls_allocator. */
#pragma once
#include "core/base/memory.h"

#define ZSTD_STATIC_LINKING_ONLY /* for ZSTD_customMem */
#include <zstd.h>
#include <zstd_errors.h>

/* `allocator` must outlive what is made with the result. */
ZSTD_customMem ls_zstd_memory(const ls_allocator *allocator);
