/* Each kernel of the deformables, as a CUDA entry point. */
#include "gpu/cuda/entry.h"
#include "gpu/kernels/points.h"

#define DEFINE(name, tag, grain) LS_DEFINE_ENTRY(points_##name, tag)
LS_EACH_POINT_KERNEL(DEFINE)

#define ENTRY(name, tag, grain) LS_ENTRY(points_##name, tag)

ls_cuda_kernel ls_cuda_point_kernel_of(uint32_t kernel)
{
    static const ls_cuda_kernel kernels[] = {LS_EACH_POINT_KERNEL(ENTRY)};
    return kernels[kernel];
}
