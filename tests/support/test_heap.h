/* An allocator that counts, fills new memory with a pattern, and refuses on request. */
#pragma once
#include <lockstep/base.h>

typedef struct test_heap {
    uint64_t calls;
    uint64_t refuse_call; /* counted from 1; 0 refuses none */
    size_t bytes;         /* now held */
    unsigned char fill;
} test_heap;

ls_allocator allocator_of(test_heap *heap);

static inline bool has_refused(const test_heap *heap)
{
    return heap->refuse_call && heap->calls >= heap->refuse_call;
}
