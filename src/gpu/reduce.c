#include "gpu/reduce.h"

#include "core/base/scalar.h"
#include "gpu/device_parts.h"

void ls_device_sum_integers(ls_device *device, const uint64_t *items, uint32_t count, uint64_t *total)
{
    if (!ls_device_takes(device, count)) return;
    const ls_integer_sum sum = {items, total, count, u32_divide_up(count, LS_SUM_RUN)};
    ls_device_fill(device, total, 0, sizeof *total);
    LS_LAUNCH(device, sum_integers, sum.threads, &sum);
}

void ls_device_sum_floats(ls_device *device, const float *items, uint32_t count, float *total)
{
    if (!ls_device_takes(device, count)) return;
    /* The levels take turns in two halves, each large enough for the first. */
    const size_t half = u32_divide_up(count, LS_SUM_RUN);
    float *levels = ls_device_scratch(device, LS_SCRATCH_ITEMS, 2 * half * sizeof(float));
    if (!levels) return;
    for (size_t turn = 0; count > LS_SUM_RUN; turn ^= 1) {
        const ls_float_sum level = {items, levels + turn * half, count};
        items = level.sums;
        count = u32_divide_up(count, LS_SUM_RUN);
        LS_LAUNCH(device, sum_floats, count, &level);
    }
    ls_float_sum last = {.items = items, .count = count};
    last.sums = total;
    LS_LAUNCH(device, sum_floats, 1, &last);
}

/* NOLINTBEGIN(readability-non-const-parameter): the kernels write through them */
void ls_device_compact(ls_device *device, const uint32_t *flags, uint32_t count, uint32_t *kept, uint32_t capacity,
                       uint32_t *kept_count)
{
    if (!ls_device_takes(device, (uint64_t)count + 1)) return;
    uint32_t *places = ls_device_scratch(device, LS_SCRATCH_ITEMS, ((size_t)count + 1) * sizeof(uint32_t));
    const ls_compaction work = {flags, places, kept, kept_count, count, capacity};
    LS_LAUNCH(device, mark_kept, count + 1, &work);
    ls_device_scan(device, places, places, count + 1);
    LS_LAUNCH(device, gather_kept, count + 1, &work);
}

void ls_device_group(ls_device *device, const uint32_t *keys, uint32_t count, uint32_t key_count, uint32_t *order,
                     uint32_t *starts)
{
    if (!ls_device_takes(device, count) || !ls_device_takes(device, (uint64_t)key_count + 1)) return;
    uint64_t *sorted_keys = ls_device_scratch(device, LS_SCRATCH_KEYS, count * sizeof(uint64_t));
    const ls_grouping work = {keys, sorted_keys, order, starts, count};
    uint32_t key_bits = 1;
    while (key_count > 1u << key_bits) ++key_bits;
    LS_LAUNCH(device, number_keys, count, &work);
    ls_device_sort(device, sorted_keys, order, count, key_bits);
    LS_LAUNCH(device, find_key_starts, key_count + 1, &work);
}

void ls_device_hash(ls_device *device, const void *items, uint32_t count, uint32_t size, uint32_t stride,
                    uint64_t *hashes)
{
    const ls_item_hashing work = {items, hashes, size, stride};
    LS_LAUNCH(device, hash_items, count, &work);
}
/* NOLINTEND(readability-non-const-parameter) */
