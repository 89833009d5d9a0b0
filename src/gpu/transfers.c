/* Copies to, from and within a device, and its sort and scan. */
#include "gpu/device_parts.h"

#include <string.h>

enum { FIRST_STAGING = 1 << 16, MOST_STAGING = 1 << 26, NOT_YET_DELIVERED = 0xd5 };

static size_t rounded_up(size_t size)
{
    return (size + LS_DEVICE_ALIGNMENT - 1) / LS_DEVICE_ALIGNMENT * LS_DEVICE_ALIGNMENT;
}

static bool queue(ls_device *device, ls_result result)
{
    device->has_work = true;
    return ls_device_check(device, result);
}

/* Pinned memory is scarce, so a refusal leaves what there was. */
static void grow_staging(ls_device *device, size_t wanted)
{
    size_t size = FIRST_STAGING;
    while (size < wanted && size < MOST_STAGING) size *= 2;
    if (size <= device->staging_size) return;
    void *grown = NULL;
    const ls_result result = device->driver->allocate(device->stream, LS_MEMORY_PINNED, size, &grown);
    if ((result == LS_ERROR_MEMORY && device->staging) || !ls_device_check(device, result)) return;
    if (device->staging)
        ls_device_check(device, device->driver->release(device->stream, LS_MEMORY_PINNED, device->staging));
    device->staging = grown;
    device->staging_size = size;
}

/* Takes room for as much of `size` as can be staged, at `*at`. Returns how much, which is 0 if the device has failed.
 */
static size_t stage(ls_device *device, size_t size, size_t *at)
{
    if (!ls_device_ready(device)) return 0;
    if (size > device->staging_size - device->staged) {
        const size_t wanted = device->staged + size;
        if (ls_device_drain(device)) grow_staging(device, wanted);
        if (device->failure.code != LS_OK) return 0;
    }
    const size_t part = size < device->staging_size ? size : device->staging_size;
    *at = device->staged;
    device->staged += rounded_up(part);
    return part;
}

void ls_device_upload(ls_device *device, void *to, const void *from, size_t size)
{
    for (size_t done = 0, part, at; done < size && (part = stage(device, size - done, &at)); done += part) {
        memcpy(device->staging + at, (const char *)from + done, part);
        queue(device,
              device->driver->copy(device->stream, (char *)to + done, device->staging + at, part, LS_TO_DEVICE));
        ++device->counters.uploads;
        device->counters.uploaded_bytes += part;
    }
}

void ls_device_download(ls_device *device, void *to, const void *from, size_t size)
{
    for (size_t done = 0, part, at; done < size && (part = stage(device, size - done, &at)); done += part) {
        const ls_download download = {(char *)to + done, at, part};
        if (!LS_PUSH(&device->allocator, device->downloads, download)) {
            ls_device_check(device, LS_OUT_OF_MEMORY(&device->report));
            return;
        }
        /* So that a test which reads it early cannot pass on what was there before. */
        if (ls_device_is_stand_in(device)) memset(download.to, NOT_YET_DELIVERED, part);
        queue(device,
              device->driver->copy(device->stream, device->staging + at, (const char *)from + done, part, LS_TO_HOST));
        ++device->counters.downloads;
        device->counters.downloaded_bytes += part;
    }
}

void ls_device_copy(ls_device *device, void *to, const void *from, size_t size)
{
    if (size && ls_device_ready(device))
        queue(device, device->driver->copy(device->stream, to, from, size, LS_WITHIN_DEVICE));
}

void ls_device_fill(ls_device *device, void *to, unsigned char byte, size_t size)
{
    if (size && ls_device_ready(device)) queue(device, device->driver->fill(device->stream, to, byte, size));
}

/* After the driver has been asked, with `result`, how much it needs. */
static bool find_workspace(ls_device *device, ls_result result, ls_workspace *workspace)
{
    ls_device_check(device, result);
    workspace->space = ls_device_scratch(device, LS_SCRATCH_DRIVER, workspace->space_size);
    return workspace->space;
}

void ls_device_sort(ls_device *device, uint64_t *keys, uint32_t *values, uint32_t count, uint32_t key_bits)
{
    if (count < 2 || !ls_device_takes(device, count) || !ls_device_ready(device)) return;
    const size_t keys_size = count * sizeof *keys, values_size = count * sizeof *values;
    uint64_t *spare = ls_device_scratch(device, LS_SCRATCH_ITEMS, rounded_up(keys_size) + values_size);
    if (!spare) return;
    uint32_t *spare_values = (uint32_t *)(spare + rounded_up(keys_size) / sizeof *spare);
    const ls_sorting sorting = {keys, values, spare, spare_values, count, key_bits};
    ls_workspace workspace = {0};
    if (!find_workspace(device, device->driver->sort(device->stream, &workspace, &sorting), &workspace)) return;
    queue(device, device->driver->sort(device->stream, &workspace, &sorting));
    ls_device_copy(device, keys, sorting.sorted_keys, keys_size);
    ls_device_copy(device, values, sorting.sorted_values, values_size);
    ++device->counters.sorts;
}

void ls_device_scan(ls_device *device, const uint32_t *items, uint32_t *sums, uint32_t count)
{
    if (!count || !ls_device_takes(device, count) || !ls_device_ready(device)) return;
    ls_workspace workspace = {0};
    if (!find_workspace(device, device->driver->scan(device->stream, &workspace, items, sums, count), &workspace))
        return;
    queue(device, device->driver->scan(device->stream, &workspace, items, sums, count));
    ++device->counters.scans;
}
