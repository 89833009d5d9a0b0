/* The box around a turned solid. */
#pragma once
#include "core/geometry/convex.h"
#include "core/geometry/surface/layout.h"

LS_KERNEL_ROUTINE ls_box hull_bounds(const ls_convex *solid)
{
    const ls_hull *hull = solid->hull;
    const lane_mat3 turn = lane_mat3_spread(solid->axes);
    lane3 lower = lane3_spread(vec3_all(FLT_MAX)), upper = lane3_neg(lower);
    LS_EACH_BLOCK(at, hull->vertex_count)
    {
        const lane3 turned = lane_mat3_apply(turn, columns_block(hull->vertices, at));
        lower = lane3_min(lower, turned);
        upper = lane3_max(upper, turned);
    }
    const ls_vec3 below = vec3_of(lane_highest(-lower.x), lane_highest(-lower.y), lane_highest(-lower.z));
    const ls_vec3 above = vec3_of(lane_highest(upper.x), lane_highest(upper.y), lane_highest(upper.z));
    const ls_vec3 slack = vec3_all(LS_TURNING_ERROR * solid->hull_reach);
    const ls_box box = {vec3_neg(vec3_add(below, slack)), vec3_add(above, slack)};
    return box;
}

LS_KERNEL ls_vec3 extents_along_axes(const ls_convex *solid, float sign)
{
    const ls_vec3 extents =
        vec3_of(convex_extent(solid, vec3_of(sign, 0.0f, 0.0f)), convex_extent(solid, vec3_of(0.0f, sign, 0.0f)),
                convex_extent(solid, vec3_of(0.0f, 0.0f, sign)));
    return vec3_add(extents, vec3_all(LS_TURNING_ERROR * solid->radius));
}

LS_KERNEL_ROUTINE ls_box bounds_by_support(const ls_geometry *geometry, ls_quat rotation)
{
    const ls_pose pose = pose_of(vec3_all(0.0f), rotation);
    ls_convex solid;
    convex_place(&solid, geometry, &pose);
    if (geometry->type == LS_SHAPE_HULL) return hull_bounds(&solid);
    const ls_box box = {vec3_neg(extents_along_axes(&solid, -1.0f)), extents_along_axes(&solid, 1.0f)};
    return box;
}

LS_KERNEL ls_box scaled_surface_bounds(const ls_geometry *geometry)
{
    const ls_box bounds = surface_bounds(geometry);
    return box_between(vec3_mul(bounds.lower, geometry_scale(geometry)),
                       vec3_mul(bounds.upper, geometry_scale(geometry)));
}

LS_KERNEL ls_box turned_box(ls_box box, ls_mat3 axes)
{
    const ls_box x = box_between(vec3_scale(axes.x, box.lower.x), vec3_scale(axes.x, box.upper.x));
    const ls_box y = box_between(vec3_scale(axes.y, box.lower.y), vec3_scale(axes.y, box.upper.y));
    const ls_box z = box_between(vec3_scale(axes.z, box.lower.z), vec3_scale(axes.z, box.upper.z));
    const ls_box sum = {vec3_add(vec3_add(x.lower, y.lower), z.lower), vec3_add(vec3_add(x.upper, y.upper), z.upper)};
    return box_widened(sum, vec3_all(LS_TURNING_ERROR * vec3_length(box_farthest(box))));
}

/* See ls_geometry_bounds. */
LS_KERNEL_ROUTINE ls_box turned_bounds(const ls_geometry *geometry, ls_quat rotation)
{
    if (geometry_is_surface(geometry)) return turned_box(scaled_surface_bounds(geometry), mat3_from_quat(rotation));
    if (geometry->type >= LS_SHAPE_HULL) return bounds_by_support(geometry, rotation);
    const ls_vec3 upper = primitive_extents(geometry, rotation);
    const ls_box box = {vec3_neg(upper), upper};
    return box;
}
