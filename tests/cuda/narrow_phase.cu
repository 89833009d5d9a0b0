/* Compiled by .ci/cuda, so that the narrow phase stays fit for the GPU. */
#include "core/geometry/narrow_phase.h"

__global__ void collide_pairs(const ls_geometry *geometries, const ls_pose *poses, float margin, uint32_t *features,
                              ls_manifold *manifolds, uint32_t count)
{
    const uint32_t pair = blockIdx.x * blockDim.x + threadIdx.x, a = 2 * pair, b = a + 1;
    if (pair < count)
        narrow_phase(&geometries[a], &poses[a], &geometries[b], &poses[b], margin, &features[pair], &manifolds[pair]);
}
