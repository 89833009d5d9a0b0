/* Each kernel of kernel_list.h, as a CUDA entry point. */
#include "gpu/cuda/compiled.h"
#include "gpu/kernels/all.h"

/* As a grid constant, the arguments can be pointed to without each thread making a copy. */
#define DEFINE(name, tag)                                                                                    \
    static_assert(sizeof(tag) <= LS_MAX_KERNEL_ARGUMENTS, "the arguments of " #name " are too large");       \
    extern "C" __global__ void ls_kernel_##name(const uint32_t count, const __grid_constant__ tag arguments) \
    {                                                                                                        \
        const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;                                       \
        if (thread < count) name(&arguments, thread);                                                        \
    }
LS_EACH_KERNEL(DEFINE)

#define ENTRY(name, tag) {(const void *)ls_kernel_##name, #name, sizeof(tag)},

ls_cuda_kernel ls_cuda_kernel_of(ls_kernel_id kernel)
{
    static const ls_cuda_kernel kernels[LS_KERNEL_COUNT] = {LS_EACH_KERNEL(ENTRY)};
    return kernels[kernel];
}
