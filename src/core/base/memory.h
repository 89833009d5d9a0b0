/* Allocation through the caller's allocator, and growable arrays. Every `allocator` may be NULL or all zero. */
#pragma once
#include "core/base/compiler.h"

#include <lockstep/base.h>

enum { LS_ALIGNMENT = 64 };

/* Aligned to LS_ALIGNMENT and not cleared; NULL if refused or if the size overflows. */
void *ls_allocate(const ls_allocator *allocator, size_t count, size_t item_size);
void *ls_allocate_zeroed(const ls_allocator *allocator, size_t count, size_t item_size);
/* With the sizes it was allocated with. NULL is ignored. */
void ls_release(const ls_allocator *allocator, void *memory, size_t count, size_t item_size);

/* Clears the items from `first` to `end`, which are not in use, so that the system maps their memory now. */
void ls_touch(void *items, size_t first, size_t end, size_t item_size);

static inline void ls_prefetch_bytes(const void *bytes, size_t size)
{
    for (size_t at = 0; at < size; at += LS_ALIGNMENT) LS_PREFETCH((const char *)bytes + at);
}

/* A copy to keep. */
static inline ls_allocator ls_allocator_or_default(const ls_allocator *allocator)
{
    const ls_allocator heap = {NULL, NULL, NULL};
    return allocator ? *allocator : heap;
}

/* All zero is an empty array. */
#define LS_ARRAY(type)            \
    struct {                      \
        type *items;              \
        uint32_t count, capacity; \
    }

#define LS_ITEM_SIZE(array) (sizeof *(array).items) /* NOLINT(bugprone-sizeof-expression): items may be pointers */

/* These yield false, and leave the array as it was, when memory is refused. Growing keeps the first `count` items.
 * `array` is the struct itself, and is evaluated more than once. */
#define LS_GROW(allocator, array, wanted, exactly) \
    ((wanted) <= (array).capacity ||               \
     ls_array_grow(allocator, &(array).items, &(array).capacity, (array).count, wanted, exactly, LS_ITEM_SIZE(array)))
#define LS_RESERVE(allocator, array, wanted) LS_GROW(allocator, array, wanted, false)
/* For an array that follows a table's capacity, which has headroom of its own. */
#define LS_RESERVE_EXACTLY(allocator, array, wanted) LS_GROW(allocator, array, wanted, true)
#define LS_RESIZE(allocator, array, wanted) \
    (LS_RESERVE(allocator, array, wanted) && ((array).count = (uint32_t)(wanted), true))
#define LS_PUSH(allocator, array, item) \
    (LS_RESERVE(allocator, array, (uint64_t)(array).count + 1) && ((array).items[(array).count++] = (item), true))
#define LS_FREE(allocator, array)                                                                               \
    (ls_release(allocator, (void *)(array).items, (array).capacity, LS_ITEM_SIZE(array)), (array).items = NULL, \
     (array).count = (array).capacity = 0)

typedef LS_ARRAY(uint32_t) ls_u32_array;
typedef LS_ARRAY(unsigned char) ls_byte_array;

bool ls_array_grow(const ls_allocator *allocator, void *items_pointer, uint32_t *capacity, uint32_t count,
                   uint64_t wanted, bool exactly, size_t item_size);
