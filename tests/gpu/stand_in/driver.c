#include "parts.h"
#include "stand_in.h"

#include "core/base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

stand_in_faults stand_in;

struct ls_stream {
    ls_error *error;
    arena memory;
    crew *threads;
    LS_ARRAY(task) tasks;
    uint32_t others; /* pinned buffers and graphs */
    bool failed;
};

struct ls_graph {
    uint32_t count;
    ls_launch launches[];
};

void stand_in_stop(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    (void)fputs("stand-in: ", stderr);
    (void)vfprintf(stderr, format, values); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    (void)fputs("\n", stderr);
    va_end(values);
    abort();
}

static void *needed(void *memory)
{
    if (!memory) stand_in_stop("out of memory");
    return memory;
}

static ls_result answer(ls_stream *stream)
{
    stream->failed |= ++stand_in.calls == stand_in.failing;
    return stream->failed ? LS_FAIL(stream->error, LS_ERROR_DEVICE, "the stand-in for a GPU was told to fail") : LS_OK;
}

static void expect_idle(const ls_stream *stream)
{
    if (stream->tasks.count) stand_in_stop("something is freed while work is queued");
}

static void expect_on_device(const ls_stream *stream, const void *start, size_t size, size_t alignment)
{
    if (!arena_holds(&stream->memory, (uintptr_t)start, size) || (uintptr_t)start % alignment)
        stand_in_stop("the %zu bytes at %p are misaligned, or not within one buffer of this device", size, start);
}

static ls_launch copy_of(const ls_launch *launch)
{
    const kernel_entry *kernel = kernel_of(launch->kernel);
    if (launch->size != kernel->arguments_size) stand_in_stop("%s is given another kernel's arguments", kernel->name);
    ls_launch copy = *launch;
    copy.arguments = memcpy(needed(malloc(launch->size)), launch->arguments, launch->size);
    return copy;
}

static void push(ls_stream *stream, task work)
{
    if (work.kind == TASK_LAUNCH) ++stand_in.launches[work.launch.kernel];
    if (!LS_PUSH(NULL, stream->tasks, work)) stand_in_stop("out of memory");
}

static ls_result find(uint32_t number, ls_error *error)
{
    return number ? LS_FAIL(error, LS_ERROR_UNSUPPORTED, "there is no GPU %u: the stand-in has 1", number) : LS_OK;
}

/* The block size means nothing here, so it chooses the order of the threads. */
static ls_result open_stream(const ls_device_def *def, ls_error *error, ls_stream **opened,
                             char name[LS_DEVICE_NAME_SIZE])
{
    ls_stream trial = {.error = error};
    LS_TRY(answer(&trial));
    ls_stream *stream = *opened = needed(malloc(sizeof *stream));
    *stream = trial;
    if (!arena_open(&stream->memory)) stand_in_stop("out of addresses");
    stream->threads = crew_start(&stream->memory, def->block_size);
    (void)snprintf(name, LS_DEVICE_NAME_SIZE, "a stand-in on the host, not a GPU");
    return LS_OK;
}

static ls_result wait_for_stream(ls_stream *stream)
{
    const ls_result result = answer(stream);
    arena_unlock(&stream->memory, true);
    for (uint32_t i = 0; i < stream->tasks.count; ++i) {
        if (result == LS_OK) task_run(&stream->tasks.items[i], stream->threads);
        free((void *)stream->tasks.items[i].launch.arguments);
    }
    arena_unlock(&stream->memory, false);
    stream->tasks.count = 0;
    return result;
}

static void close_stream(ls_stream *stream)
{
    expect_idle(stream);
    if (stream->others) stand_in_stop("pinned memory or a graph outlives its device");
    crew_stop(stream->threads);
    arena_close(&stream->memory);
    LS_FREE(NULL, stream->tasks);
    free(stream);
}

static ls_result allocate(ls_stream *stream, ls_memory_kind kind, size_t size, void **memory)
{
    LS_TRY(answer(stream));
    *memory = NULL;
    if (++stand_in.allocations != stand_in.refused)
        *memory =
            kind == LS_MEMORY_DEVICE ? arena_allocate(&stream->memory, size) : memset(needed(malloc(size)), 0xe3, size);
    if (!*memory) return LS_FAIL(stream->error, LS_ERROR_MEMORY, "the GPU is out of memory");
    stream->others += kind == LS_MEMORY_PINNED;
    return LS_OK;
}

static ls_result release(ls_stream *stream, ls_memory_kind kind, void *memory)
{
    expect_idle(stream);
    stream->others -= kind == LS_MEMORY_PINNED;
    if (kind == LS_MEMORY_DEVICE)
        arena_release(&stream->memory, memory);
    else
        free(memory);
    return answer(stream);
}

static ls_result create_graph(ls_stream *stream, const ls_launch *launches, uint32_t count, ls_graph **made)
{
    LS_TRY(answer(stream));
    ls_graph *graph = *made = needed(malloc(sizeof *graph + count * sizeof *launches));
    graph->count = count;
    for (uint32_t i = 0; i < count; ++i) graph->launches[i] = copy_of(&launches[i]);
    ++stream->others;
    ++stand_in.graphs_made;
    return LS_OK;
}

static ls_result update_graph(ls_stream *stream, ls_graph *graph, uint32_t index, const ls_launch *launch)
{
    LS_TRY(answer(stream));
    if (index >= graph->count || graph->launches[index].kernel != launch->kernel)
        stand_in_stop("a graph changes its kernels");
    free((void *)graph->launches[index].arguments);
    graph->launches[index] = copy_of(launch);
    ++stand_in.nodes_updated;
    return LS_OK;
}

static ls_result destroy_graph(ls_stream *stream, ls_graph *graph)
{
    expect_idle(stream);
    for (uint32_t i = 0; i < graph->count; ++i) free((void *)graph->launches[i].arguments);
    free(graph);
    --stream->others;
    return answer(stream);
}

static ls_result run_graph(ls_stream *stream, ls_graph *graph)
{
    LS_TRY(answer(stream));
    for (uint32_t i = 0; i < graph->count; ++i)
        push(stream, (task){TASK_LAUNCH, .launch = copy_of(&graph->launches[i])});
    return LS_OK;
}

static ls_result launch_kernel(ls_stream *stream, const ls_launch *launch)
{
    LS_TRY(answer(stream));
    push(stream, (task){TASK_LAUNCH, .launch = copy_of(launch)});
    return LS_OK;
}

static ls_result copy(ls_stream *stream, void *to, const void *from, size_t size, ls_direction direction)
{
    LS_TRY(answer(stream));
    if (direction != LS_TO_HOST) expect_on_device(stream, to, size, 1);
    if (direction != LS_TO_DEVICE) expect_on_device(stream, from, size, 1);
    if ((uintptr_t)to - (uintptr_t)from < size || (uintptr_t)from - (uintptr_t)to < size)
        stand_in_stop("a copy overlaps itself");
    push(stream, (task){TASK_COPY, .to = to, .from = from, .size = size});
    return LS_OK;
}

static ls_result fill(ls_stream *stream, void *to, unsigned char byte, size_t size)
{
    LS_TRY(answer(stream));
    expect_on_device(stream, to, size, 1);
    push(stream, (task){TASK_FILL, .to = to, .size = size, .byte = byte});
    return LS_OK;
}

/* Asks for space that it only scribbles on. */
static ls_result push_with_space(ls_stream *stream, ls_workspace *workspace, uint32_t count, task work)
{
    LS_TRY(answer(stream));
    if (!workspace->space) {
        workspace->space_size = 1 + count / 2;
        return LS_OK;
    }
    expect_on_device(stream, workspace->space, 1 + count / 2, LS_DEVICE_ALIGNMENT);
    work.workspace = *workspace;
    push(stream, work);
    return LS_OK;
}

static ls_result sort(ls_stream *stream, ls_workspace *workspace, const ls_sorting *sorting)
{
    if (sorting->key_bits < 1 || sorting->key_bits > 64) stand_in_stop("a sort is by %u bits", sorting->key_bits);
    expect_on_device(stream, sorting->keys, sorting->count * sizeof(uint64_t), sizeof(uint64_t));
    expect_on_device(stream, sorting->sorted_keys, sorting->count * sizeof(uint64_t), sizeof(uint64_t));
    expect_on_device(stream, sorting->values, sorting->count * sizeof(uint32_t), sizeof(uint32_t));
    expect_on_device(stream, sorting->sorted_values, sorting->count * sizeof(uint32_t), sizeof(uint32_t));
    return push_with_space(stream, workspace, sorting->count, (task){TASK_SORT, .sorting = *sorting});
}

static ls_result scan(ls_stream *stream, ls_workspace *workspace, const uint32_t *items, uint32_t *sums, uint32_t count)
{
    expect_on_device(stream, items, count * sizeof *items, sizeof *items);
    expect_on_device(stream, sums, count * sizeof *sums, sizeof *sums);
    if (items != sums && items < sums + count && sums < items + count) stand_in_stop("a scan overlaps itself");
    return push_with_space(stream, workspace, count, (task){TASK_SCAN, .to = sums, .from = items, .size = count});
}

const ls_driver *ls_driver_linked(void)
{
    static const ls_driver driver = {.is_gpu = false,
                                     .find = find,
                                     .open = open_stream,
                                     .wait = wait_for_stream,
                                     .allocate = allocate,
                                     .release = release,
                                     .destroy_graph = destroy_graph,
                                     .close = close_stream,
                                     .create_graph = create_graph,
                                     .update_graph = update_graph,
                                     .run_graph = run_graph,
                                     .launch = launch_kernel,
                                     .copy = copy,
                                     .fill = fill,
                                     .sort = sort,
                                     .scan = scan};
    return &driver;
}
