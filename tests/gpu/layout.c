/* nvcc and the C compiler give each kernel's arguments the same size. It needs the CUDA build, but no GPU. As the
 * deformables' kernels are compiled apart, so is this for them, with OF_POINTS. */
#include "gpu/cuda/compiled.h"

#ifdef OF_POINTS
#include "gpu/kernels/points.h"
#define SIZE(name, tag, grain) sizeof(tag),
static const size_t sizes[] = {LS_EACH_POINT_KERNEL(SIZE)}, first = LS_FIRST_POINT_KERNEL;
#else
#include "gpu/kernels/all.h"
#define SIZE(name, tag) sizeof(tag),
static const size_t sizes[] = {LS_EACH_KERNEL(SIZE)}, first = 0;
#endif

#include <stdio.h>

int main(void)
{
    int status = 0;
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; ++i) {
        const ls_cuda_kernel kernel = ls_cuda_kernel_of((ls_kernel_id)(first + i));
        if (kernel.arguments_size == sizes[i]) continue;
        printf("%s: %zu bytes in C, %zu in CUDA\n", kernel.name, sizes[i], kernel.arguments_size);
        status = 1;
    }
    return status;
}
