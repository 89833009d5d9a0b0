/* Compiled by .ci/cuda, so that the narrow phase stays fit for the GPU. */
#include "core/geometry/narrow_phase.h"
#include "core/geometry/surface/collide_surface.h"

__global__ void collide_pairs(const ls_geometry *geometries, const ls_pose *poses, float margin, uint32_t *features,
                              ls_manifold *manifolds, uint32_t count)
{
    const uint32_t pair = blockIdx.x * blockDim.x + threadIdx.x, a = 2 * pair, b = a + 1;
    if (pair < count)
        narrow_phase(&geometries[a], &poses[a], &geometries[b], &poses[b], margin, &features[pair], &manifolds[pair]);
}

__global__ void collide_with_surface(const ls_geometry *solids, const ls_pose *poses, const ls_geometry *surface,
                                     ls_pose surface_pose, float margin, ls_patch *patches, uint32_t *patch_counts,
                                     float *gaps, uint32_t count)
{
    const uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        patch_counts[i] = collide_surface(&solids[i], &poses[i], surface, &surface_pose, margin,
                                          patches + LS_MAX_PATCHES * i, &gaps[i]);
}
