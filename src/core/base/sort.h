/* Sorting without the C library, whose qsort may allocate. */
#pragma once
#include <stdint.h>

/* Ordered by key[0], then key[1], then key[2]; `value` rides along. */
typedef struct ls_sort_item {
    uint64_t key[3];
    uint64_t value;
} ls_sort_item;

/* Stable, and quick on sorted runs. `spare` has room for `count` items. */
void ls_sort(ls_sort_item *items, ls_sort_item *spare, uint32_t count);

/* In place, for callers that may not allocate. */
void ls_sort_keys(uint64_t *keys, uint32_t count);
