#include "core/geometry/narrow_phase.h"

void LS_ON_BACKEND(ls_collide)(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b, const ls_pose *pose_b,
                               float margin, uint32_t *feature, ls_manifold *manifold)
{
    narrow_phase(a, pose_a, b, pose_b, margin, feature, manifold);
}
