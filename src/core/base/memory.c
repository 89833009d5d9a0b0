#include "core/base/memory.h"

#include "core/base/float_mode.h"

#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
#include <malloc.h>
#define heap_allocate(size) _aligned_malloc(size, LS_ALIGNMENT)
#define heap_release _aligned_free
#else
#define heap_allocate(size) aligned_alloc(LS_ALIGNMENT, size)
#define heap_release free
#endif

/* Never 0, and a multiple of the alignment, as aligned_alloc asks. */
static size_t block_size(size_t count, size_t item_size)
{
    const size_t size = count * item_size;
    return size ? (size + LS_ALIGNMENT - 1) / LS_ALIGNMENT * LS_ALIGNMENT : LS_ALIGNMENT;
}

void *ls_allocate(const ls_allocator *allocator, size_t count, size_t item_size)
{
    if (item_size && count > SIZE_MAX / 2 / item_size) return NULL;
    const size_t size = block_size(count, item_size);
    if (!allocator || !allocator->allocate) return heap_allocate(size);
    const ls_float_mode mode = ls_float_mode_enter();
    void *memory = allocator->allocate(allocator->context, size);
    ls_float_mode_resume(mode);
    return memory;
}

void *ls_allocate_zeroed(const ls_allocator *allocator, size_t count, size_t item_size)
{
    void *memory = ls_allocate(allocator, count, item_size);
    if (memory) memset(memory, 0, count * item_size);
    return memory;
}

void ls_release(const ls_allocator *allocator, void *memory, size_t count, size_t item_size)
{
    if (!memory) return;
    if (!allocator || !allocator->allocate) {
        heap_release(memory);
    } else if (allocator->release) {
        const ls_float_mode mode = ls_float_mode_enter();
        allocator->release(allocator->context, memory, block_size(count, item_size));
        ls_float_mode_resume(mode);
    }
}

void ls_touch(void *items, size_t first, size_t end, size_t item_size)
{
    if (first < end) memset((unsigned char *)items + first * item_size, 0, (end - first) * item_size);
}

bool ls_array_grow(const ls_allocator *allocator, void *items_pointer, uint32_t *capacity, uint32_t count,
                   uint64_t wanted, bool exactly, size_t item_size)
{
    if (wanted > UINT32_MAX) return false;
    /* The headroom keeps a count that wavers from allocating again. */
    const uint64_t roomy = exactly ? wanted : wanted + wanted / 4 + *capacity / 4 + 8;
    const uint32_t grown = roomy > UINT32_MAX ? UINT32_MAX : (uint32_t)roomy;
    void *old = NULL, *items = ls_allocate(allocator, grown, item_size);
    if (!items) return false;
    memcpy(&old, items_pointer, sizeof old);
    if (old) memcpy(items, old, count * item_size);
    ls_release(allocator, old, *capacity, item_size);
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}
