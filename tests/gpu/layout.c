/* nvcc and the C compiler give each kernel's arguments the same size. It needs the CUDA build, but no GPU. */
#include "gpu/cuda/compiled.h"
#include "gpu/kernels/all.h"

#include <stdio.h>

int main(void)
{
#define SIZE(name, tag) sizeof(tag),
    static const size_t sizes[] = {LS_EACH_KERNEL(SIZE)};
    int status = 0;
    for (ls_kernel_id id = 0; id < LS_KERNEL_COUNT; ++id) {
        const ls_cuda_kernel kernel = ls_cuda_kernel_of(id);
        if (kernel.arguments_size == sizes[id]) continue;
        printf("%s: %zu bytes in C, %zu in CUDA\n", kernel.name, sizes[id], kernel.arguments_size);
        status = 1;
    }
    return status;
}
