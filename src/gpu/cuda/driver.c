/* driver.h on the CUDA runtime. */
#include "core/base/memory.h"
#include "core/base/scalar.h"
#include "gpu/cuda/stream.h"

#include <stdio.h>

/* CUDA also keeps each thread's last error until it is read, and CUB takes any that it finds for its own. */
static void forget_last_error(void)
{
    (void)cudaGetLastError();
}

cudaError_t ls_cuda_enter(ls_stream *stream)
{
    stream->callers_number = stream->number;
    const cudaError_t status = cudaGetDevice(&stream->callers_number);
    return status || stream->callers_number == stream->number ? status : cudaSetDevice(stream->number);
}

ls_result ls_cuda_leave(ls_stream *stream, cudaError_t status, const char *what)
{
    const cudaError_t restored =
        stream->callers_number == stream->number ? cudaSuccess : cudaSetDevice(stream->callers_number);
    if (!status) status = restored;
    if (!status) return LS_OK;
    forget_last_error();
    return LS_FAIL(stream->error, status == cudaErrorMemoryAllocation ? LS_ERROR_MEMORY : LS_ERROR_DEVICE,
                   "GPU %d: %s failed: %s (%s)", stream->number, what, cudaGetErrorString(status),
                   cudaGetErrorName(status));
}

static ls_result find(uint32_t number, ls_error *error)
{
    int count = 0, version = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    if (status) forget_last_error();
    if (status == cudaErrorInsufficientDriver) {
        if (cudaDriverGetVersion(&version) || !version)
            return LS_FAIL(error, LS_ERROR_UNSUPPORTED,
                           "the cuda back end needs NVIDIA's driver, and none is installed");
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED,
                       "NVIDIA's driver here is for CUDA %d.%d, and this build needs %d.0 or later", version / 1000,
                       version % 1000 / 10, CUDART_VERSION / 1000);
    }
    if (status)
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "the cuda back end finds no GPU: %s (%s)",
                       cudaGetErrorString(status), cudaGetErrorName(status));
    if (number >= (uint32_t)count)
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "there is no GPU %u: this machine has %d, counted from 0", number,
                       count);
    int major = 0, minor = 0;
    if (cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, (int)number) ||
        cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, (int)number))
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "GPU %u does not answer: %s", number,
                       cudaGetErrorString(cudaGetLastError()));
    if (10 * major + minor < LS_OLDEST_CUDA_ARCHITECTURE)
        return LS_FAIL(error, LS_ERROR_UNSUPPORTED, "GPU %u is sm_%d%d, and this build needs sm_%d or later", number,
                       major, minor, LS_OLDEST_CUDA_ARCHITECTURE);
    return LS_OK;
}

static cudaError_t start(ls_stream *stream, uint32_t block_size, char name[LS_DEVICE_NAME_SIZE])
{
    struct cudaDeviceProp properties;
    cudaError_t status = cudaGetDeviceProperties(&properties, stream->number);
    if (status) return status;
    (void)snprintf(name, LS_DEVICE_NAME_SIZE, "%s", properties.name);
    for (ls_kernel_id kernel = 0; kernel < LS_KERNEL_COUNT; ++kernel) {
        /* A kernel with many registers cannot fill the largest block. Asking also loads it. */
        struct cudaFuncAttributes limits;
        status = cudaFuncGetAttributes(&limits, ls_cuda_kernel_of(kernel).entry);
        if (status) return status;
        stream->block_sizes[kernel] = u32_min(block_size, (uint32_t)limits.maxThreadsPerBlock);
    }
    /* It neither waits for the caller's default stream nor holds it up. */
    return cudaStreamCreateWithFlags(&stream->queue, cudaStreamNonBlocking);
}

static void close_stream(ls_stream *stream)
{
    if (stream->queue) {
        const cudaError_t entered = ls_cuda_enter(stream);
        ls_cuda_leave(stream, entered ? entered : cudaStreamDestroy(stream->queue), "closing");
    }
    const ls_allocator allocator = stream->allocator;
    ls_release(&allocator, stream, 1, sizeof *stream);
}

static ls_result open_stream(const ls_device_def *def, ls_error *error, ls_stream **opened,
                             char name[LS_DEVICE_NAME_SIZE])
{
    ls_stream *stream = ls_allocate(&def->allocator, 1, sizeof *stream);
    if (!stream) return LS_OUT_OF_MEMORY(error);
    *stream = (ls_stream){.number = (int)def->number, .error = error, .allocator = def->allocator};
    const cudaError_t entered = ls_cuda_enter(stream);
    const ls_result result = ls_cuda_leave(stream, entered ? entered : start(stream, def->block_size, name), "opening");
    if (result == LS_OK)
        *opened = stream;
    else
        close_stream(stream);
    return result;
}

static ls_result wait_for_stream(ls_stream *stream)
{
    LS_RETURN_CUDA(stream, "queued work", cudaStreamSynchronize(stream->queue));
}

static ls_result allocate(ls_stream *stream, ls_memory_kind kind, size_t size, void **memory)
{
    if (kind == LS_MEMORY_PINNED) LS_RETURN_CUDA(stream, "pinning host memory", cudaMallocHost(memory, size));
    LS_RETURN_CUDA(stream, "allocating", cudaMalloc(memory, size));
}

static ls_result release(ls_stream *stream, ls_memory_kind kind, void *memory)
{
    LS_RETURN_CUDA(stream, "freeing", kind == LS_MEMORY_PINNED ? cudaFreeHost(memory) : cudaFree(memory));
}

static ls_result copy(ls_stream *stream, void *to, const void *from, size_t size, ls_direction direction)
{
    static const enum cudaMemcpyKind kinds[] = {[LS_TO_DEVICE] = cudaMemcpyHostToDevice,
                                                [LS_TO_HOST] = cudaMemcpyDeviceToHost,
                                                [LS_WITHIN_DEVICE] = cudaMemcpyDeviceToDevice};
    LS_RETURN_CUDA(stream, "copying", cudaMemcpyAsync(to, from, size, kinds[direction], stream->queue));
}

static ls_result fill(ls_stream *stream, void *to, unsigned char byte, size_t size)
{
    LS_RETURN_CUDA(stream, "filling", cudaMemsetAsync(to, byte, size, stream->queue));
}

static ls_result sort(ls_stream *stream, ls_workspace *workspace, const ls_sorting *sorting)
{
    forget_last_error();
    LS_RETURN_CUDA(stream, "sorting", ls_cuda_sort(stream->queue, workspace, sorting));
}

static ls_result scan(ls_stream *stream, ls_workspace *workspace, const uint32_t *items, uint32_t *sums, uint32_t count)
{
    forget_last_error();
    LS_RETURN_CUDA(stream, "scanning", ls_cuda_scan(stream->queue, workspace, items, sums, count));
}

const ls_driver *ls_driver_linked(void)
{
    static const ls_driver driver = {.is_gpu = true,
                                     .find = find,
                                     .open = open_stream,
                                     .wait = wait_for_stream,
                                     .allocate = allocate,
                                     .release = release,
                                     .destroy_graph = ls_cuda_destroy_graph,
                                     .close = close_stream,
                                     .create_graph = ls_cuda_create_graph,
                                     .update_graph = ls_cuda_update_graph,
                                     .run_graph = ls_cuda_run_graph,
                                     .launch = ls_cuda_launch,
                                     .copy = copy,
                                     .fill = fill,
                                     .sort = sort,
                                     .scan = scan};
    return &driver;
}
