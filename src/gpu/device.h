/* The thin layer over a GPU: memory, copies, launches, sorting and scanning. One thread uses a device at a time.
 *
 * Work is queued, and done in the order given, at the latest by ls_device_wait. The first failure sticks: later work
 * is dropped, and every wait reports it. So the calls that queue work return nothing.
 *
 * Device memory belongs to one ls_device. The host computes with its addresses but never reads through them, and a
 * kernel sees nothing else: no host pointer may be in its arguments or in what they point to. */
#pragma once
#include "core/base/error.h"
#include "gpu/kernel_list.h"

typedef struct ls_device ls_device;

enum {
    LS_DEVICE_ALIGNMENT = 256,
    LS_MAX_KERNEL_ARGUMENTS = 1024, /* bytes */
    LS_MAX_BLOCK_SIZE = 1024,
    LS_MAX_DEVICE_ITEMS = INT32_MAX - 1 /* in a launch, a sort or a scan */
};

/* All zero is the default. */
typedef struct ls_device_def {
    uint32_t number;        /* which of the machine's GPUs */
    uint32_t block_size;    /* threads launched together, 1 to LS_MAX_BLOCK_SIZE; it changes no result */
    ls_allocator allocator; /* for the layer's own host memory */
} ls_device_def;

/* LS_OK if GPU `number` could be opened; otherwise LS_ERROR_UNSUPPORTED, saying whether the build, the driver or the
 * device is missing. */
ls_result ls_device_find(uint32_t number, ls_error *error);
/* Whether there is a real GPU to open. */
bool ls_device_is_present(void);

ls_result ls_device_open(const ls_device_def *def, ls_device **device, ls_error *error);
/* Drops the downloads that have not arrived. All memory must have been released. NULL is ignored. */
void ls_device_close(ls_device *device);
/* Such as "NVIDIA H100". */
const char *ls_device_name(const ls_device *device);
/* The tests' stand-in, for which it is worth spoiling host memory that must not be read. */
bool ls_device_is_stand_in(const ls_device *device);

/* Finishes the queued work and delivers the downloads. After a failure, LS_ERROR_DEVICE or LS_ERROR_MEMORY, now and
 * ever after: what the downloads hold is then undefined, and the device is good only for releasing and closing. */
ls_result ls_device_wait(ls_device *device, ls_error *error);
/* The same answer without waiting, so it may not know of a failure yet. */
ls_result ls_device_status(const ls_device *device, ls_error *error);

/* Not cleared. NULL if refused, which is no failure of the device, or if the device has failed. Slow: keep it. */
void *ls_device_allocate(ls_device *device, size_t count, size_t item_size);
/* Queued work may still use it. NULL is ignored. */
void ls_device_release(ls_device *device, void *memory);

/* All zero is an empty array. */
#define LS_DEVICE_ARRAY(type) \
    struct {                  \
        type *items;          \
        uint32_t capacity;    \
    }

/* Makes room for `wanted` items, with headroom, keeping the first `kept`. False leaves the array as it was. */
#define LS_DEVICE_RESERVE(device, array, wanted, kept) \
    ((wanted) <= (array).capacity ||                   \
     ls_device_grow(device, &(array).items, &(array).capacity, wanted, kept, sizeof *(array).items))
#define LS_DEVICE_FREE(device, array) \
    (ls_device_release(device, (array).items), (array).items = NULL, (array).capacity = 0)

bool ls_device_grow(ls_device *device, void *items_pointer, uint32_t *capacity, uint64_t wanted, uint32_t kept,
                    size_t item_size);

/* Sizes are in bytes, and may be 0. Each call costs a GPU some microseconds, so pack small things together. */

/* `from` is read before this returns. */
void ls_device_upload(ls_device *device, void *to, const void *from, size_t size);
/* `to` is written at some time up to the next wait, and must be neither used nor freed until then. */
void ls_device_download(ls_device *device, void *to, const void *from, size_t size);
/* Within the device. The two do not overlap. */
void ls_device_copy(ls_device *device, void *to, const void *from, size_t size);
void ls_device_fill(ls_device *device, void *to, unsigned char byte, size_t size);

/* Calls the kernel once for each thread below `count`, in any order and at once. `*arguments` is copied now. */
#define LS_LAUNCH(device, kernel, count, arguments)                                                    \
    ls_device_launch(device, LS_KERNEL_##kernel, count, (const ls_arguments_of_##kernel *){arguments}, \
                     sizeof(ls_arguments_of_##kernel))

void ls_device_launch(ls_device *device, ls_kernel_id kernel, uint32_t count, const void *arguments, size_t size);

/* The launches between these two go to the device together, as a CUDA graph. A sequence with the same kernels in the
 * same order as a recent one reuses its graph, and pays only for the launches whose counts or arguments differ, so
 * clear the arguments' padding. Any other call in between is allowed, but cuts the sequence in two. */
void ls_device_begin_sequence(ls_device *device);
void ls_device_end_sequence(ls_device *device);

/* Sorts `keys` in place by their lowest `key_bits` bits, 1 to 64, and `values` with them. Stable. */
void ls_device_sort(ls_device *device, uint64_t *keys, uint32_t *values, uint32_t count, uint32_t key_bits);
/* sums[i] becomes the sum of the items before i, modulo 2^32. `sums` may be `items`. For the total, scan one more. */
void ls_device_scan(ls_device *device, const uint32_t *items, uint32_t *sums, uint32_t count);

/* Since the device was opened. */
typedef struct ls_device_counters {
    uint64_t uploads, uploaded_bytes, downloads, downloaded_bytes;
    uint64_t launches, sequences, sorts, scans, allocations;
    uint64_t waits, wait_ns; /* the host, idle until the device was done */
} ls_device_counters;

ls_device_counters ls_device_count(const ls_device *device);
