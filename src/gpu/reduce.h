/* Sums and compaction whose results depend on the items alone: not on the device, the block size or the order in
 * which threads run. Every pointer is to device memory, and the work is queued like any other. */
#pragma once
#include "gpu/device.h"
#include "gpu/reduce_work.h"

/* Modulo 2^64, which is exact for hashes, and for ls_fixed values whose total is in range. */
void ls_device_sum_integers(ls_device *device, const uint64_t *items, uint32_t count, uint64_t *total);

/* Adds each run of LS_SUM_RUN items from the left, starting at +0, and then those sums likewise, until one is left. */
void ls_device_sum_floats(ls_device *device, const float *items, uint32_t count, float *total);

/* Lists in `kept`, rising, the indices whose flags are not 0, and writes how many there are to `*kept_count`. Only the
 * first `capacity` are listed, so a larger count says how much room to come back with. */
void ls_device_compact(ls_device *device, const uint32_t *flags, uint32_t count, uint32_t *kept, uint32_t capacity,
                       uint32_t *kept_count);

/* Writes to `order` the numbers below `count`, by key and then rising, and to `starts` where each key's begin, with one
 * more for the end. Keys are below `key_count`. */
void ls_device_group(ls_device *device, const uint32_t *keys, uint32_t count, uint32_t key_count, uint32_t *order,
                     uint32_t *starts);

/* The XXH3-64 of each of `count` items of `size` bytes, `stride` bytes apart. */
void ls_device_hash(ls_device *device, const void *items, uint32_t count, uint32_t size, uint32_t stride,
                    uint64_t *hashes);
