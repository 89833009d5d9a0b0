#include "support/test_heap.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Filling all of a compressor's tables would take most of a test's time. */
enum { MOST_FILLED = 1 << 18 };

static void *allocate(void *context, size_t size)
{
    test_heap *heap = context;
    if (++heap->calls == heap->refuse_call || (heap->refuses_later && has_refused(heap))) return NULL;
    void *memory = heap->cap && heap->bytes + size > heap->cap ? NULL : aligned_alloc(64, size);
    if (!memory) return NULL;
    const size_t held = atomic_fetch_add(&heap->bytes, size) + size;
    if (held > heap->peak) heap->peak = held;
    return memset(memory, heap->fill, size < MOST_FILLED ? size : MOST_FILLED);
}

static void release(void *context, void *memory, size_t size)
{
    ((test_heap *)context)->bytes -= size;
    free(memory);
}

ls_allocator allocator_of(test_heap *heap)
{
    return (ls_allocator){heap, allocate, release};
}
