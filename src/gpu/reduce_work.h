/* The arguments of the kernels behind reduce.h. */
#pragma once
#include <stdint.h>

enum { LS_SUM_RUN = 32 };

typedef struct ls_integer_sum {
    const uint64_t *items;
    uint64_t *total;
    uint32_t count, threads;
} ls_integer_sum;

typedef struct ls_float_sum {
    const float *items;
    float *sums;
    uint64_t count;
} ls_float_sum;

typedef struct ls_compaction {
    const uint32_t *flags;
    uint32_t *places; /* one more than the flags */
    uint32_t *kept, *kept_count;
    uint32_t count, capacity;
} ls_compaction;

typedef struct ls_clearing {
    uint32_t *words;
} ls_clearing;

typedef struct ls_grouping {
    const uint32_t *keys;
    uint64_t *sorted_keys;
    uint32_t *order, *starts;
    uint64_t count;
} ls_grouping;

typedef struct ls_item_hashing {
    const unsigned char *items;
    uint64_t *hashes;
    uint32_t size, stride;
} ls_item_hashing;
