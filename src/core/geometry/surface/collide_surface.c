#include "core/geometry/surface/collide_surface.h"

uint32_t LS_ON_BACKEND(ls_collide_surface)(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b,
                                           const ls_pose *pose_b, float margin, ls_patch patches[LS_MAX_PATCHES],
                                           float *gap)
{
    return collide_surface(a, pose_a, b, pose_b, margin, patches, gap);
}
