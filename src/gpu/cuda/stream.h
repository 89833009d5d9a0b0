/* What the CUDA driver's sources share. */
#pragma once
#include "gpu/cuda/compiled.h"

struct ls_stream {
    cudaStream_t queue;
    int number, callers_number; /* of its GPU, and of the one that was current when the present call began */
    ls_error *error;
    ls_allocator allocator;
    uint32_t block_sizes[LS_KERNEL_COUNT];
};

/* CUDA keeps a current device for each thread, which is the caller's to choose. So every call is made between these
 * two, which leave it as it was. */
cudaError_t ls_cuda_enter(ls_stream *stream);
/* Reports `status` as the outcome of `what`. */
ls_result ls_cuda_leave(ls_stream *stream, cudaError_t status, const char *what);

/* Makes a call that returns a cudaError_t, and returns from the function with its outcome. */
#define LS_RETURN_CUDA(stream, what, call)                              \
    do {                                                                \
        const cudaError_t entered = ls_cuda_enter(stream);              \
        return ls_cuda_leave(stream, entered ? entered : (call), what); \
    } while (0)

ls_result ls_cuda_launch(ls_stream *stream, const ls_launch *launch);
ls_result ls_cuda_create_graph(ls_stream *stream, const ls_launch *launches, uint32_t count, ls_graph **made);
ls_result ls_cuda_update_graph(ls_stream *stream, ls_graph *graph, uint32_t index, const ls_launch *launch);
ls_result ls_cuda_run_graph(ls_stream *stream, ls_graph *graph);
ls_result ls_cuda_destroy_graph(ls_stream *stream, ls_graph *graph);
