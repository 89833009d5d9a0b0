/* xxHash, compiled into its callers. */
#pragma once
#define XXH_INLINE_ALL
/* Reads by memcpy. On ARM, xxHash 0.8.1 otherwise reads through another type, which gcc moves before our writes. */
#define XXH_FORCE_MEMORY_ACCESS 0
#include <xxhash.h>
