/* Opening a device, its failures and its memory. */
#include "core/base/platform.h"
#include "gpu/device_parts.h"

#include <string.h>

enum { USUAL_BLOCK_SIZE = 128 };

ls_result ls_device_find(uint32_t number, ls_error *error)
{
    const ls_driver *driver = ls_driver_linked();
    if (driver) return driver->find(number, error);
    return LS_FAIL(error, LS_ERROR_UNSUPPORTED,
                   "this build has no cuda back end: configure it with -DLOCKSTEP_CUDA=ON, which needs nvcc");
}

bool ls_device_is_present(void)
{
    return ls_device_find(0, NULL) == LS_OK && ls_driver_linked()->is_gpu;
}

ls_result ls_device_open(const ls_device_def *def, ls_device **device, ls_error *error)
{
    *device = NULL;
    if (def->block_size > LS_MAX_BLOCK_SIZE)
        return LS_FAIL(error, LS_ERROR_INVALID, "the GPU block size is %u, and the most is %d", def->block_size,
                       LS_MAX_BLOCK_SIZE);
    LS_TRY(ls_device_find(def->number, error));
    ls_device *made = ls_allocate_zeroed(&def->allocator, 1, sizeof *made);
    if (!made) return LS_OUT_OF_MEMORY(error);
    made->driver = ls_driver_linked();
    made->allocator = def->allocator;
    ls_device_def resolved = *def;
    if (!resolved.block_size) resolved.block_size = USUAL_BLOCK_SIZE;
    const ls_result result = made->driver->open(&resolved, &made->report, &made->stream, made->name);
    if (result == LS_OK) {
        *device = made;
        return LS_OK;
    }
    if (error) *error = made->report;
    ls_release(&def->allocator, made, 1, sizeof *made);
    return result;
}

void ls_device_close(ls_device *device)
{
    if (!device) return;
    device->downloads.count = 0;
    device->gathered.launches.count = 0;
    ls_device_drain(device);
    ls_free_sequences(device);
    for (int kind = 0; kind < LS_SCRATCH_KINDS; ++kind) ls_device_release(device, device->scratch[kind].memory);
    if (device->staging)
        ls_device_check(device, device->driver->release(device->stream, LS_MEMORY_PINNED, device->staging));
    device->driver->close(device->stream);
    const ls_allocator allocator = device->allocator;
    LS_FREE(&allocator, device->downloads);
    ls_release(&allocator, device, 1, sizeof *device);
}

const char *ls_device_name(const ls_device *device)
{
    return device->name;
}

bool ls_device_is_stand_in(const ls_device *device)
{
    return !device->driver->is_gpu;
}

ls_device_counters ls_device_count(const ls_device *device)
{
    return device->counters;
}

bool ls_device_check(ls_device *device, ls_result result)
{
    if (result != LS_OK && device->failure.code == LS_OK) device->failure = device->report;
    return result == LS_OK;
}

bool ls_device_ready(ls_device *device)
{
    if (device->gathered.launches.count) ls_send_gathered(device);
    return device->failure.code == LS_OK;
}

bool ls_device_takes(ls_device *device, uint64_t count)
{
    if (count > LS_MAX_DEVICE_ITEMS)
        ls_device_check(device, LS_FAIL(&device->report, LS_ERROR_DEVICE, "the GPU takes at most %d items at once",
                                        LS_MAX_DEVICE_ITEMS));
    return device->failure.code == LS_OK;
}

bool ls_device_drain(ls_device *device)
{
    /* After a failure too, as what was queued before it may be using memory that is about to be freed. */
    if (device->has_work) {
        const uint64_t start = ls_clock_ns();
        ls_device_check(device, device->driver->wait(device->stream));
        device->counters.wait_ns += ls_clock_ns() - start;
        ++device->counters.waits;
        device->has_work = false;
    }
    const bool sound = device->failure.code == LS_OK;
    for (uint32_t i = 0; sound && i < device->downloads.count; ++i) {
        const ls_download *download = &device->downloads.items[i];
        memcpy(download->to, device->staging + download->staged_at, download->size);
    }
    device->downloads.count = 0;
    device->staged = 0;
    return sound;
}

ls_result ls_device_status(const ls_device *device, ls_error *error)
{
    if (error && device->failure.code != LS_OK) *error = device->failure;
    return device->failure.code;
}

ls_result ls_device_wait(ls_device *device, ls_error *error)
{
    ls_device_ready(device);
    ls_device_drain(device);
    return ls_device_status(device, error);
}

void *ls_device_allocate(ls_device *device, size_t count, size_t item_size)
{
    if (device->failure.code != LS_OK || (item_size && count > SIZE_MAX / 2 / item_size)) return NULL;
    void *memory = NULL;
    const size_t size = count && item_size ? count * item_size : 1;
    const ls_result result = device->driver->allocate(device->stream, LS_MEMORY_DEVICE, size, &memory);
    if (result == LS_ERROR_MEMORY || !ls_device_check(device, result)) return NULL;
    ++device->counters.allocations;
    return memory;
}

void ls_device_release(ls_device *device, void *memory)
{
    if (!memory) return;
    ls_device_wait(device, NULL);
    ls_device_check(device, device->driver->release(device->stream, LS_MEMORY_DEVICE, memory));
}

bool ls_device_grow(ls_device *device, void *items_pointer, uint32_t *capacity, uint64_t wanted, uint32_t kept,
                    size_t item_size)
{
    if (wanted > LS_MAX_DEVICE_ITEMS) return false;
    const uint64_t roomy = wanted + wanted / 2 + 8;
    const uint32_t grown = roomy > LS_MAX_DEVICE_ITEMS ? LS_MAX_DEVICE_ITEMS : (uint32_t)roomy;
    void *old = NULL, *items = ls_device_allocate(device, grown, item_size);
    if (!items) return false;
    memcpy(&old, items_pointer, sizeof old);
    if (old) ls_device_copy(device, items, old, kept * item_size);
    ls_device_release(device, old);
    memcpy(items_pointer, &items, sizeof items);
    *capacity = grown;
    return true;
}

void *ls_device_scratch(ls_device *device, ls_scratch_kind kind, size_t size)
{
    if (device->failure.code != LS_OK) return NULL;
    if (device->scratch[kind].memory && size <= device->scratch[kind].size) return device->scratch[kind].memory;
    ls_device_release(device, device->scratch[kind].memory);
    device->scratch[kind].size = size + size / 2;
    device->scratch[kind].memory = ls_device_allocate(device, device->scratch[kind].size, 1);
    if (!device->scratch[kind].memory)
        ls_device_check(device, LS_FAIL(&device->report, LS_ERROR_MEMORY, "the GPU is out of memory"));
    return device->scratch[kind].memory;
}
