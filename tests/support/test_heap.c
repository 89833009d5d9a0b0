#include "support/test_heap.h"

#include <stdlib.h>
#include <string.h>

static void *allocate(void *context, size_t size)
{
    test_heap *heap = context;
    if (++heap->calls == heap->refuse_call) return NULL;
    heap->bytes += size;
    return memset(aligned_alloc(64, size), heap->fill, size);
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
