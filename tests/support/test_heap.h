/* An allocator that counts, fills new memory with a pattern, and refuses on request. Any threads may share it. */
#pragma once
#include <lockstep/base.h>

typedef struct test_heap {
    _Atomic uint64_t calls;
    uint64_t refuse_call;       /* counted from 1; 0 refuses none */
    _Atomic bool refuses_later; /* every call after that one too */
    size_t cap;                 /* on what is held at once; 0 for none */
    _Atomic size_t bytes, peak; /* held now, and at most */
    unsigned char fill;
} test_heap;

ls_allocator allocator_of(test_heap *heap);

static inline bool has_refused(const test_heap *heap)
{
    return heap->refuse_call && heap->calls >= heap->refuse_call;
}
