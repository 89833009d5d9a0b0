/* Makes a CUDA entry point of a kernel. */
#pragma once
#include "gpu/cuda/compiled.h"

/* As a grid constant, the arguments can be pointed to without each thread making a copy. */
#define LS_DEFINE_ENTRY(name, tag)                                                                           \
    static_assert(sizeof(tag) <= LS_MAX_KERNEL_ARGUMENTS, "the arguments of " #name " are too large");       \
    extern "C" __global__ void ls_kernel_##name(const uint32_t count, const __grid_constant__ tag arguments) \
    {                                                                                                        \
        const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;                                       \
        if (thread < count) name(&arguments, thread);                                                        \
    }

#define LS_ENTRY(name, tag) {(const void *)ls_kernel_##name, #name, sizeof(tag)},
