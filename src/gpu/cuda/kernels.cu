/* Each kernel of kernel_list.h, as a CUDA entry point. */
#include "gpu/cuda/entry.h"
#include "gpu/kernels/all.h"

LS_EACH_KERNEL(LS_DEFINE_ENTRY)

ls_cuda_kernel ls_cuda_kernel_of(ls_kernel_id kernel)
{
    static const ls_cuda_kernel kernels[] = {LS_EACH_KERNEL(LS_ENTRY)};
    return kernel < LS_FIRST_POINT_KERNEL ? kernels[kernel] : ls_cuda_point_kernel_of(kernel - LS_FIRST_POINT_KERNEL);
}
