/* Short ways to use a device. Any failure fails the test. */
#pragma once
#include "support/suite.h"

#include "gpu/reduce.h"

#include <lockstep/fixed.h>
#include <stdlib.h>
#include <string.h>

/* One that is no multiple of a warp, and the largest. */
static const uint32_t block_sizes[] = {32, 77, 256, LS_MAX_BLOCK_SIZE};
enum { BLOCK_SIZES = LS_COUNT_OF(block_sizes) };

static inline ls_device *open_device(uint32_t block_size)
{
    ls_device *device = NULL;
    ls_error error;
    ck_assert_msg(ls_device_open(&(ls_device_def){.block_size = block_size}, &device, &error) == LS_OK, "%s",
                  error.message);
    return device;
}

static inline void finish(ls_device *device)
{
    ls_error error;
    ck_assert_msg(ls_device_wait(device, &error) == LS_OK, "%s", error.message);
}

static inline void *room_on(ls_device *device, size_t size)
{
    void *memory = ls_device_allocate(device, size, 1);
    ck_assert_ptr_nonnull(memory);
    return memory;
}

static inline void *sent(ls_device *device, const void *bytes, size_t size)
{
    void *memory = room_on(device, size);
    ls_device_upload(device, memory, bytes, size);
    return memory;
}

/* Downloads the buffer, and releases it. */
static inline void take(ls_device *device, void *to, void *memory, size_t size)
{
    ls_device_download(device, to, memory, size);
    finish(device);
    ls_device_release(device, memory);
}

/* The caller frees them. */
static inline void *random_bytes(size_t size, uint64_t seed)
{
    uint64_t *words = malloc(size + sizeof *words);
    ls_random random = ls_random_from_seed(seed);
    for (size_t i = 0; i <= size / sizeof *words; ++i) words[i] = ls_random_below(&random, UINT64_MAX);
    return words;
}
