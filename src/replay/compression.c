#include "replay/compression.h"

#include <string.h>

/* zstd does not say how large a block is when it frees it, so each starts with its size. */
static void *allocate(void *allocator, size_t size)
{
    if (size > SIZE_MAX / 2) return NULL;
    size += LS_ALIGNMENT;
    unsigned char *block = ls_allocate(allocator, size, 1);
    if (!block) return NULL;
    memcpy(block, &size, sizeof size);
    return block + LS_ALIGNMENT;
}

static void release(void *allocator, void *memory)
{
    if (!memory) return;
    unsigned char *block = (unsigned char *)memory - LS_ALIGNMENT;
    size_t size;
    memcpy(&size, block, sizeof size);
    ls_release(allocator, block, size, 1);
}

ZSTD_customMem ls_zstd_memory(const ls_allocator *allocator)
{
    return (ZSTD_customMem){allocate, release, (void *)allocator};
}
