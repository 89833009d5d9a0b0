/* xxHash, compiled into its callers. */
#pragma once
#define XXH_INLINE_ALL
#include <xxhash.h>
