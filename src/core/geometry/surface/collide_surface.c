#include "core/geometry/surface/collide_surface.h"

#include "core/geometry/solid/solid.h"

uint32_t LS_ON_BACKEND(ls_collide_surface)(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                           const ls_pose *pose_b, float margin, ls_patch patches[LS_MAX_PATCHES],
                                           float *gap)
{
    if (b->type == LS_SHAPE_SOLID_MESH && ls_solid_takes_pair(a, pose_a, b, pose_b))
        return ls_collide_solid(a, pose_a, b, pose_b, margin, patches, gap);
    return collide_surface(a, pose_a, b, pose_b, margin, patches, gap);
}
