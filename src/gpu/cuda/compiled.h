/* What nvcc compiles, as the driver sees it from C. */
#pragma once
#ifdef __cplusplus
extern "C" {
#endif
#include "gpu/driver.h"
#ifdef __cplusplus
}
#define LS_FROM_NVCC extern "C"
#else
#define LS_FROM_NVCC
#endif

#include <cuda_runtime_api.h>

/* Its parameters are a uint32_t count of threads, and the arguments. */
typedef struct ls_cuda_kernel {
    const void *entry;
    const char *name;
    size_t arguments_size;
} ls_cuda_kernel;

LS_FROM_NVCC ls_cuda_kernel ls_cuda_kernel_of(ls_kernel_id kernel);
LS_FROM_NVCC ls_cuda_kernel ls_cuda_point_kernel_of(uint32_t kernel);

LS_FROM_NVCC cudaError_t ls_cuda_sort(cudaStream_t stream, ls_workspace *workspace, const ls_sorting *sorting);
LS_FROM_NVCC cudaError_t ls_cuda_scan(cudaStream_t stream, ls_workspace *workspace, const uint32_t *items,
                                      uint32_t *sums, uint32_t count);
