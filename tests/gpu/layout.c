/* nvcc and the C compiler give each kernel's arguments the same size. It needs the CUDA build, but no GPU. */
#include "gpu/cuda/compiled.h"
#include "gpu/kernels/all.h"
#include "modules/cloth/work.h"
#include "modules/deformable/skin_work.h"
#include "modules/particles/work.h"
#include "modules/soft_body/work.h"

#include <stdio.h>

int main(void)
{
#define SIZE(name, tag) sizeof(tag),
#define POINT_SIZE(name, tag, grain) sizeof(tag),
    static const size_t sizes[] = {LS_EACH_KERNEL(SIZE) LS_EACH_POINT_KERNEL(POINT_SIZE)};
    int status = 0;
    for (ls_kernel_id id = 0; id < LS_KERNEL_COUNT; ++id) {
        const ls_cuda_kernel kernel = ls_cuda_kernel_of(id);
        if (kernel.arguments_size == sizes[id]) continue;
        printf("%s: %zu bytes in C, %zu in CUDA\n", kernel.name, sizes[id], kernel.arguments_size);
        status = 1;
    }
    return status;
}
