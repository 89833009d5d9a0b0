#include "gpu/step/shelves.h"

/* A copy costs as much to start as some kilobytes do to send. */
enum { PAGE_BYTES = 2048 };

static void free_shelf(const ls_world *world, ls_shelf *shelf)
{
    LS_FREE(ls_world_allocator(world), shelf->copy);
    LS_DEVICE_FREE(world->offload->gpu->device, shelf->on_device);
}

static ls_shelf *find_shelf(const ls_offload *offload, ls_lasting_name name)
{
    for (uint32_t i = 0; i < offload->shelves.count; ++i) {
        ls_shelf *shelf = &offload->shelves.items[i];
        if (shelf->deformable == name.deformable && shelf->section == name.section) return shelf;
    }
    return NULL;
}

/* Those of deformables that have gone make way for it. */
static ls_shelf *add_shelf(ls_world *world, ls_lasting_name name)
{
    ls_offload *offload = world->offload;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < offload->shelves.count; ++i) {
        ls_shelf *shelf = &offload->shelves.items[i];
        if (!shelf->deformable || find_record(&world->state, LS_SECTION_DEFORMABLES, &shelf->deformable))
            offload->shelves.items[kept++] = *shelf;
        else
            free_shelf(world, shelf);
    }
    offload->shelves.count = kept;
    const ls_shelf empty = {.deformable = name.deformable, .section = name.section};
    return LS_PUSH(ls_world_allocator(world), offload->shelves, empty) ? &offload->shelves.items[kept] : NULL;
}

static void send(ls_device *device, ls_shelf *shelf, const unsigned char *bytes, size_t first, size_t end)
{
    if (first >= end) return;
    memcpy(shelf->copy.items + first, bytes + first, end - first);
    ls_device_upload(device, shelf->on_device.items + first, bytes + first, end - first);
}

static void send_differences(ls_device *device, ls_shelf *shelf, const unsigned char *bytes, size_t first, size_t end)
{
    for (size_t at = first, size; at < end; at += size) {
        size = end - at < PAGE_BYTES ? end - at : PAGE_BYTES;
        if (memcmp(shelf->copy.items + at, bytes + at, size) != 0) continue;
        send(device, shelf, bytes, first, at);
        first = at + size;
    }
    send(device, shelf, bytes, first, end);
}

void *ls_shelve(ls_world *world, ls_lasting_name name, const unsigned char *bytes, size_t first, size_t end)
{
    ls_device *device = world->offload->gpu->device;
    ls_shelf *shelf = find_shelf(world->offload, name);
    if (!shelf) shelf = add_shelf(world, name);
    if (!shelf) return NULL;
    const uint32_t known = shelf->copy.count;
    if (!LS_DEVICE_RESERVE(device, shelf->on_device, (uint64_t)end + 1, known) ||
        (end > known && !LS_RESIZE(ls_world_allocator(world), shelf->copy, end)))
        return NULL;
    send_differences(device, shelf, bytes, first, end < known ? end : known);
    send(device, shelf, bytes, known, end);
    return shelf->on_device.items;
}

bool ls_fetch_shelved(ls_world *world, ls_lasting_name name, unsigned char *bytes, size_t first, size_t end)
{
    ls_device *device = world->offload->gpu->device;
    const ls_shelf *shelf = find_shelf(world->offload, name);
    if (first == end) return true;
    ls_device_download(device, shelf->copy.items + first, shelf->on_device.items + first, end - first);
    if (ls_device_wait(device, NULL) != LS_OK) return false;
    memcpy(bytes + first, shelf->copy.items + first, end - first);
    return true;
}

void ls_clear_shelves(ls_world *world)
{
    ls_offload *offload = world->offload;
    for (uint32_t i = 0; i < offload->shelves.count; ++i) free_shelf(world, &offload->shelves.items[i]);
    LS_FREE(ls_world_allocator(world), offload->shelves);
}
