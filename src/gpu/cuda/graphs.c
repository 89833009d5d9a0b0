/* Launches, alone and as graphs. A graph is built node by node: capturing a stream would forbid other calls meanwhile.
 */
#include "core/base/memory.h"
#include "core/base/scalar.h"
#include "gpu/cuda/stream.h"

struct ls_graph {
    cudaGraph_t plan; /* kept, as its nodes name those of the runnable form */
    cudaGraphExec_t runnable;
    uint32_t count;
    cudaGraphNode_t nodes[];
};

static size_t graph_size(uint32_t count)
{
    return sizeof(ls_graph) + count * sizeof(cudaGraphNode_t);
}

/* CUDA copies as many bytes as nvcc's struct has, so it must be the size of the C compiler's. */
static ls_result check_size(const ls_stream *stream, const ls_launch *launch)
{
    const ls_cuda_kernel kernel = ls_cuda_kernel_of(launch->kernel);
    if (launch->size == kernel.arguments_size) return LS_OK;
    return LS_FAIL(stream->error, LS_ERROR_DEVICE, "the arguments of the kernel %s have %zu bytes in C and %zu in CUDA",
                   kernel.name, launch->size, kernel.arguments_size);
}

/* The result points to `parameters`, and they to `launch`. CUDA only reads through them. */
static struct cudaKernelNodeParams describe(const ls_stream *stream, const ls_launch *launch, void *parameters[2])
{
    const uint32_t block_size = stream->block_sizes[launch->kernel];
    parameters[0] = (void *)&launch->count;
    parameters[1] = (void *)launch->arguments;
    return (struct cudaKernelNodeParams){.func = (void *)ls_cuda_kernel_of(launch->kernel).entry,
                                         .gridDim = {u32_divide_up(launch->count, block_size), 1, 1},
                                         .blockDim = {block_size, 1, 1},
                                         .kernelParams = parameters};
}

ls_result ls_cuda_launch(ls_stream *stream, const ls_launch *launch)
{
    LS_TRY(check_size(stream, launch));
    void *parameters[2];
    const struct cudaKernelNodeParams node = describe(stream, launch, parameters);
    LS_RETURN_CUDA(stream, ls_cuda_kernel_of(launch->kernel).name,
                   cudaLaunchKernel(node.func, node.gridDim, node.blockDim, parameters, 0, stream->queue));
}

static cudaError_t build(const ls_stream *stream, ls_graph *graph, const ls_launch *launches)
{
    cudaError_t status = cudaGraphCreate(&graph->plan, 0);
    for (uint32_t i = 0; !status && i < graph->count; ++i) {
        void *parameters[2];
        const struct cudaKernelNodeParams node = describe(stream, &launches[i], parameters);
        status =
            cudaGraphAddKernelNode(&graph->nodes[i], graph->plan, i ? &graph->nodes[i - 1] : NULL, i ? 1 : 0, &node);
    }
    return status ? status : cudaGraphInstantiateWithFlags(&graph->runnable, graph->plan, 0);
}

ls_result ls_cuda_create_graph(ls_stream *stream, const ls_launch *launches, uint32_t count, ls_graph **made)
{
    for (uint32_t i = 0; i < count; ++i) LS_TRY(check_size(stream, &launches[i]));
    ls_graph *graph = *made = ls_allocate_zeroed(&stream->allocator, 1, graph_size(count));
    if (!graph) return LS_OUT_OF_MEMORY(stream->error);
    graph->count = count;
    LS_RETURN_CUDA(stream, "making a graph", build(stream, graph, launches));
}

ls_result ls_cuda_update_graph(ls_stream *stream, ls_graph *graph, uint32_t index, const ls_launch *launch)
{
    void *parameters[2];
    const struct cudaKernelNodeParams node = describe(stream, launch, parameters);
    LS_RETURN_CUDA(stream, "updating a graph",
                   cudaGraphExecKernelNodeSetParams(graph->runnable, graph->nodes[index], &node));
}

ls_result ls_cuda_run_graph(ls_stream *stream, ls_graph *graph)
{
    LS_RETURN_CUDA(stream, "launching a graph", cudaGraphLaunch(graph->runnable, stream->queue));
}

static cudaError_t destroy(cudaGraphExec_t runnable, cudaGraph_t plan)
{
    const cudaError_t first = runnable ? cudaGraphExecDestroy(runnable) : cudaSuccess;
    const cudaError_t second = plan ? cudaGraphDestroy(plan) : cudaSuccess;
    return first ? first : second;
}

ls_result ls_cuda_destroy_graph(ls_stream *stream, ls_graph *graph)
{
    cudaGraphExec_t runnable = graph->runnable;
    cudaGraph_t plan = graph->plan;
    ls_release(&stream->allocator, graph, 1, graph_size(graph->count));
    LS_RETURN_CUDA(stream, "destroying a graph", destroy(runnable, plan));
}
