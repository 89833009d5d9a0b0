/* Compiled once: its time goes on branches, not on lanes. */
#include "core/geometry/solid/collide_solid.h"

#include "core/geometry/solid/solid.h"

bool ls_solid_takes_pair(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b, const ls_pose *pose_b)
{
    return solid_takes_pair(a, pose_a, b, pose_b);
}

uint32_t ls_collide_solid(const ls_geometry *a, const ls_pose *pose_a, const ls_geometry *b, const ls_pose *pose_b,
                          float margin, ls_patch patches[LS_MAX_PATCHES], float *gap)
{
    return collide_solid(a, pose_a, b, pose_b, margin, patches, gap);
}

bool ls_solid_holds(const ls_geometry *solid, ls_vec3 point, ls_way_out *way)
{
    if (!solid_contains(solid, point)) return false;
    *way = solid_way_out(solid, point);
    return true;
}

ls_solid_size ls_solid_size_of(const ls_geometry *solid)
{
    return (ls_solid_size){solid_middle(solid), solid_core(solid), solid_radius(solid), solid_thickness(solid)};
}
