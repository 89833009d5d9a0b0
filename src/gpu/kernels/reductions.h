/* The kernels behind reduce.h. */
#pragma once
#include "gpu/kernels/atomics.h"
#include "gpu/kernels/xxh3.h"
#include "gpu/reduce_work.h"

LS_KERNEL void sum_integers(const ls_integer_sum *sum, uint32_t thread)
{
    uint64_t share = 0;
    for (uint32_t i = thread; i < sum->count; i += sum->threads) share += sum->items[i];
    shared_add_64(sum->total, share);
}

LS_KERNEL void sum_floats(const ls_float_sum *sum, uint32_t thread)
{
    const uint64_t first = (uint64_t)thread * LS_SUM_RUN;
    float run = 0.0f;
    for (uint64_t i = first; i < first + LS_SUM_RUN && i < sum->count; ++i) run += sum->items[i];
    sum->sums[thread] = run;
}

LS_KERNEL void mark_kept(const ls_compaction *work, uint32_t thread)
{
    work->places[thread] = thread < work->count && work->flags[thread];
}

LS_KERNEL void gather_kept(const ls_compaction *work, uint32_t thread)
{
    const uint32_t place = work->places[thread];
    if (thread == work->count)
        *work->kept_count = place;
    else if (work->places[thread + 1] != place && place < work->capacity)
        work->kept[place] = thread;
}

LS_KERNEL void clear_words(const ls_clearing *work, uint32_t thread)
{
    work->words[thread] = 0;
}

LS_KERNEL void number_keys(const ls_grouping *work, uint32_t thread)
{
    work->sorted_keys[thread] = work->keys[thread];
    work->order[thread] = thread;
}

LS_KERNEL void find_key_starts(const ls_grouping *work, uint32_t thread)
{
    uint32_t low = 0;
    for (uint32_t high = (uint32_t)work->count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (work->sorted_keys[middle] < thread)
            low = middle + 1;
        else
            high = middle;
    }
    work->starts[thread] = low;
}

LS_KERNEL void hash_items(const ls_item_hashing *work, uint32_t thread)
{
    work->hashes[thread] = xxh3_64(work->items + (size_t)thread * work->stride, work->size);
}
