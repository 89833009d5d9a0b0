/* The deformables' executor on a device. The worlds of a GPU use it in turn. */
#include "core/geometry/asset_image.h"
#include "gpu/reduce.h"
#include "gpu/step/shelves.h"

typedef LS_DEVICE_ARRAY(uint64_t) device_words;

typedef struct ls_device_executor {
    ls_executor base;
    ls_gpu *gpu;
    ls_device *device;
    ls_world *world;
    /* Dealt in the order asked for, so that a step like the last has the same addresses, and its graphs still fit. */
    LS_ARRAY(device_words) arrays;
    uint32_t dealt;
} ls_device_executor;

static ls_device_executor *whole(ls_executor *self)
{
    return (ls_device_executor *)self;
}

static void begin(ls_executor *self, ls_world *world)
{
    whole(self)->world = world;
    whole(self)->dealt = 0;
    self->workers = LS_DEVICE_WORKERS;
    self->failed = false;
}

static void *allocate(ls_executor *self, size_t size)
{
    enum { RUBBISH = 0xf7 };
    ls_device_executor *executor = whole(self);
    if (!self->failed && executor->dealt == executor->arrays.count)
        self->failed = !LS_PUSH(&executor->gpu->allocator, executor->arrays, (device_words){0});
    if (self->failed) return NULL;
    device_words *array = &executor->arrays.items[executor->dealt++];
    self->failed = !LS_DEVICE_RESERVE(executor->device, *array, size / sizeof(uint64_t) + 1, 0);
    if (self->failed) return NULL;
    /* So that no test passes on what the last step left there. */
    if (ls_device_is_stand_in(executor->device)) ls_device_fill(executor->device, array->items, RUBBISH, size);
    return array->items;
}

static const void *home_of(ls_executor *self, ls_asset_name name)
{
    const void *home = self->failed ? NULL : ls_lodge_asset(whole(self)->world, name);
    self->failed = !home;
    return home;
}

static void *lend(ls_executor *self, const void *bytes, size_t size, const ls_asset *asset)
{
    if (asset) {
        const void *home = home_of(self, ls_asset_get_name(asset));
        return home ? (void *)ls_asset_relocated(asset, bytes, home) : NULL;
    }
    void *memory = allocate(self, size);
    if (memory) ls_device_upload(whole(self)->device, memory, bytes, size);
    return memory;
}

static void *lend_lasting(ls_executor *self, ls_lasting_name name, const void *bytes, size_t first, size_t end)
{
    void *memory = self->failed ? NULL : ls_shelve(whole(self)->world, name, bytes, first, end);
    self->failed = !memory;
    return memory;
}

static void fetch_lasting(ls_executor *self, ls_lasting_name name, void *bytes, size_t first, size_t end)
{
    ls_device_end_sequence(whole(self)->device);
    if (!self->failed) self->failed = !ls_fetch_shelved(whole(self)->world, name, bytes, first, end);
}

/* Another module may have made the shape in this step, and then its asset has not been sent. */
static ls_geometry lend_geometry(ls_executor *self, uint32_t id)
{
    const ls_world *world = whole(self)->world;
    const ls_shape_record *shape = read_shape(&world->state, id);
    ls_geometry geometry = shape_link(&world->state, id)->geometry;
    if (ls_asset_name_is_set(shape->asset) && home_of(self, shape->asset))
        ls_relocate_geometry(world, shape, &geometry);
    return geometry;
}

static void fetch(ls_executor *self, void *to, const void *from, size_t size)
{
    ls_device *device = whole(self)->device;
    ls_device_end_sequence(device);
    if (self->failed) return;
    ls_device_download(device, to, from, size);
    self->failed = ls_device_wait(device, NULL) != LS_OK;
}

/* By a launch, which unlike a fill does not cut a sequence. */
static void clear(ls_executor *self, void *memory, size_t size)
{
    ls_device *device = whole(self)->device;
    const ls_clearing work = {memory};
    if (self->failed) return;
    if (size / sizeof(uint32_t) > LS_MAX_DEVICE_ITEMS)
        ls_device_fill(device, memory, 0, size);
    else
        LS_LAUNCH(device, clear_words, (uint32_t)(size / sizeof(uint32_t)), &work);
}

static void launch(ls_executor *self, ls_point_kernel kernel, uint32_t count, const void *arguments, size_t size)
{
    ls_device *device = whole(self)->device;
    if (self->failed) return;
    /* The sequence runs from the first substep to a fetch. What comes before would be cut up by uploads. */
    if (kernel == LS_POINT_KERNEL_predict_points) ls_device_begin_sequence(device);
    ls_device_launch(device, (ls_kernel_id)(LS_FIRST_POINT_KERNEL + (int)kernel), count, arguments, size);
}

static void group(ls_executor *self, const uint32_t *keys, uint32_t count, uint32_t key_count, uint32_t *order,
                  uint32_t *starts)
{
    if (!self->failed) ls_device_group(whole(self)->device, keys, count, key_count, order, starts);
}

ls_executor *ls_offload_executor(ls_world *world)
{
    ls_gpu *gpu = world->offload->gpu;
    if (gpu->executor) return &gpu->executor->base;
    gpu->executor = ls_allocate(&gpu->allocator, 1, sizeof *gpu->executor);
    if (!gpu->executor) return NULL;
    const ls_executor base = {begin,  allocate, lend, lend_lasting, fetch_lasting, lend_geometry, fetch, clear,
                              launch, group,    1,    false};
    *gpu->executor = (ls_device_executor){.base = base, .gpu = gpu, .device = gpu->device};
    return &gpu->executor->base;
}

void ls_free_executor(ls_gpu *gpu)
{
    ls_device_executor *executor = gpu->executor;
    if (!executor) return;
    for (uint32_t i = 0; i < executor->arrays.count; ++i) LS_DEVICE_FREE(gpu->device, executor->arrays.items[i]);
    LS_FREE(&gpu->allocator, executor->arrays);
    ls_release(&gpu->allocator, executor, 1, sizeof *executor);
}
