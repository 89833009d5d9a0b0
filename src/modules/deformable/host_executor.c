#include "core/base/parallel.h"
#include "modules/deformable/executor.h"
#include "modules/deformable/loops.h"

#define DECLARE(loop) ls_point_loop loop;
#define ADDRESS(loop) loop,
#if defined(LS_HAS_AVX512)
#define EACH_WIDTH(X, name) X(name##_scalar) X(name##_sse2) X(name##_avx2) X(name##_avx512)
#elif defined(LS_HAS_SSE2)
#define EACH_WIDTH(X, name) X(name##_scalar) X(name##_sse2) X(name##_avx2)
#elif defined(LS_HAS_NEON)
#define EACH_WIDTH(X, name) X(name##_scalar) X(name##_neon)
#elif defined(LS_HAS_SIMD128)
#define EACH_WIDTH(X, name) X(name##_scalar) X(name##_simd128)
#else
#define EACH_WIDTH(X, name) X(name##_scalar)
#endif

#define DECLARE_LANES(name, tag, grain) EACH_WIDTH(DECLARE, ls_loop_##name)
#define DECLARE_ITEMS(name, tag, grain) DECLARE(ls_loop_##name)
LS_EACH_POINT_LANE_KERNEL(DECLARE_LANES)
LS_EACH_POINT_ITEM_KERNEL(DECLARE_ITEMS)

#define ID(suffix, id) id,
static const ls_backend backends[] = {LS_EACH_BACKEND(ID)};

#define LANE_ROW(name, tag, grain) {{EACH_WIDTH(ADDRESS, ls_loop_##name)}, grain, true},
#define ITEM_ROW(name, tag, grain) {{ls_loop_##name}, grain, false},
static const struct {
    ls_point_loop *loops[LS_COUNT_OF(backends)];
    uint32_t grain;
    bool has_lanes;
} kernels[LS_POINT_KERNEL_COUNT] = {LS_EACH_POINT_LANE_KERNEL(LANE_ROW) LS_EACH_POINT_ITEM_KERNEL(ITEM_ROW)};

static void begin(ls_executor *self, ls_world *world)
{
    ls_host_executor *host = (ls_host_executor *)self;
    host->world = world;
    host->dealt = host->backend = 0;
    while (backends[host->backend] != world->kernels->backend) ++host->backend;
    self->workers = world->jobs.thread_count;
    self->failed = false;
}

static void *allocate(ls_executor *self, size_t size)
{
    ls_host_executor *host = (ls_host_executor *)self;
    const ls_allocator *allocator = ls_world_allocator(host->world);
    if (!self->failed && host->dealt == host->arrays.count)
        self->failed = !LS_PUSH(allocator, host->arrays, (ls_byte_array){0});
    if (self->failed) return NULL;
    ls_byte_array *array = &host->arrays.items[host->dealt++];
    self->failed = !LS_RESERVE(allocator, *array, (uint64_t)size + 1);
    return self->failed ? NULL : array->items;
}

static void *lend(ls_executor *self, const void *bytes, size_t size, const ls_asset *asset)
{
    (void)self, (void)size, (void)asset;
    return (void *)bytes;
}

static void *lend_lasting(ls_executor *self, ls_lasting_name name, const void *bytes, size_t first, size_t end)
{
    (void)self, (void)name, (void)first, (void)end;
    return (void *)bytes;
}

static void fetch_lasting(ls_executor *self, ls_lasting_name name, void *bytes, size_t first, size_t end)
{
    (void)self, (void)name, (void)bytes, (void)first, (void)end;
}

static ls_geometry lend_geometry(ls_executor *self, uint32_t shape)
{
    return shape_link(&((ls_host_executor *)self)->world->state, shape)->geometry;
}

static void fetch(ls_executor *self, void *to, const void *from, size_t size)
{
    if (!self->failed && to != from && size) memcpy(to, from, size);
}

static void clear(ls_executor *self, void *memory, size_t size)
{
    if (!self->failed) memset(memory, 0, size);
}

typedef struct call {
    ls_point_loop *loop;
    const void *arguments;
} call;

static void run_range(void *context, uint32_t first, uint32_t end, uint32_t worker)
{
    const call *made = context;
    made->loop(made->arguments, first, end, worker);
}

static void launch(ls_executor *self, ls_point_kernel kernel, uint32_t count, const void *arguments, size_t size)
{
    const ls_host_executor *host = (ls_host_executor *)self;
    (void)size;
    call made = {kernels[kernel].loops[kernels[kernel].has_lanes ? host->backend : 0], arguments};
    const uint32_t grain = host->world->always_use_threads ? 1 : u32_divide_up(kernels[kernel].grain, LS_MAX_LANES);
    if (!self->failed) ls_parallel_for(&host->world->jobs, count, grain * LS_MAX_LANES, run_range, &made);
}

static void group(ls_executor *self, const uint32_t *keys, uint32_t count, uint32_t key_count, uint32_t *order,
                  uint32_t *starts)
{
    if (self->failed) return;
    memset(starts, 0, ((size_t)key_count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < count; ++i) ++starts[keys[i]];
    for (uint32_t key = 0, sum = 0; key <= key_count; ++key) starts[key] = sum += starts[key];
    for (uint32_t i = count; i-- > 0;) order[--starts[keys[i]]] = i;
}

void ls_host_executor_init(ls_host_executor *host)
{
    host->base = (ls_executor){begin,  allocate, lend, lend_lasting, fetch_lasting, lend_geometry, fetch, clear,
                               launch, group,    1,    false};
}

void ls_host_executor_free(ls_host_executor *host, const ls_allocator *allocator)
{
    for (uint32_t i = 0; i < host->arrays.count; ++i) LS_FREE(allocator, host->arrays.items[i]);
    LS_FREE(allocator, host->arrays);
}
