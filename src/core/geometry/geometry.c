#include "core/geometry/geometry.h"

#include "core/geometry/lane_search.h"

/* The share of a solid's size by which rounding in a rotation can move one of its points. */
#define TURNING_ERROR 1e-6f

static ls_box hull_bounds(const ls_hull *hull, ls_mat3 axes)
{
    const lane_mat3 turn = lane_mat3_spread(axes);
    lane3 lower = lane3_spread(vec3_all(FLT_MAX)), upper = lane3_neg(lower);
    LS_EACH_BLOCK(at, hull->vertex_count)
    {
        const lane3 turned = lane_mat3_apply(turn, columns_block(hull->vertices, at));
        lower = lane3_min(lower, turned);
        upper = lane3_max(upper, turned);
    }
    const ls_vec3 below = vec3_of(lane_highest(-lower.x), lane_highest(-lower.y), lane_highest(-lower.z));
    const ls_vec3 above = vec3_of(lane_highest(upper.x), lane_highest(upper.y), lane_highest(upper.z));
    const ls_vec3 slack = vec3_all(TURNING_ERROR * hull->reach);
    return (ls_box){vec3_neg(vec3_add(below, slack)), vec3_add(above, slack)};
}

ls_box ls_geometry_bounds(const ls_geometry *geometry, ls_quat rotation)
{
    ls_vec3 upper = vec3_all(geometry->radius);
    if (geometry->type != LS_SHAPE_SPHERE) {
        const ls_mat3 axes = mat3_from_quat(rotation);
        if (geometry->type == LS_SHAPE_HULL) return hull_bounds(geometry->hull, axes);
        const ls_vec3 half = geometry->half_extents;
        const ls_mat3 sizes = {vec3_abs(axes.x), vec3_abs(axes.y), vec3_abs(axes.z)};
        const float slack = TURNING_ERROR * (half.x + half.y + half.z + geometry->radius);
        upper = vec3_add(mat3_apply(sizes, half), vec3_all(geometry->radius + slack));
    }
    return (ls_box){vec3_neg(upper), upper};
}

float ls_geometry_reach(const ls_geometry *geometry)
{
    if (geometry->type == LS_SHAPE_HULL) return geometry->hull->reach;
    return vec3_length(geometry->half_extents) + geometry->radius;
}
