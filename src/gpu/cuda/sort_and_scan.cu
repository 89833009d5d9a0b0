/* All that CUB is used for. On integers, each has only one right answer. */
#include "gpu/cuda/compiled.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

cudaError_t ls_cuda_sort(cudaStream_t stream, ls_workspace *workspace, const ls_sorting *sorting)
{
    return ls_cub::cub::DeviceRadixSort::SortPairs(workspace->space, workspace->space_size, sorting->keys,
                                                   sorting->sorted_keys, sorting->values, sorting->sorted_values,
                                                   sorting->count, 0, (int)sorting->key_bits, stream);
}

cudaError_t ls_cuda_scan(cudaStream_t stream, ls_workspace *workspace, const uint32_t *items, uint32_t *sums,
                         uint32_t count)
{
    return ls_cub::cub::DeviceScan::ExclusiveSum(workspace->space, workspace->space_size, items, sums, count, stream);
}
