/* One solid against a triangle in each lane. */
#pragma once
#include "core/geometry/convex.h"
#include "core/geometry/surface/leaf.h"

LS_KERNEL lane3 lane3_unit_or_less(lane3 v)
{
    return lane3_scale(v, 1.0f / lane_sqrt(lane_max(lane3_dot(v, v), lane_of(1e-30f))));
}

/* convex_extent against a direction in each lane. */
LS_KERNEL lane extents_against(const ls_convex *solid, lane3 direction)
{
    if (solid->type == LS_SHAPE_SPHERE) return lane_of(0.0f);
    const lane3 local = lane_mat3_apply_transposed(lane_mat3_spread(solid->axes), direction);
    if (solid->type < LS_SHAPE_HULL) return lane3_dot(lane3_abs(local), lane3_spread(solid->half_extents));
    if (solid->type == LS_SHAPE_HULL) {
        lane lowest = lane_of(FLT_MAX);
        for (uint32_t i = 0; i < solid->hull->vertex_count; ++i)
            lowest = lane_min(lowest, lane3_dot(local, lane3_spread(columns_at(solid->hull->vertices, i))));
        return -lowest;
    }
    const lane across = solid->half_extents.x * lane_sqrt(local.x * local.x + local.z * local.z);
    const lane along = solid->half_extents.y * local.y;
    if (solid->type == LS_SHAPE_CONE) return lane_max(-along, across + along);
    return across + lane_abs(along);
}

/* From the nearest point of the triangle's outline to `point`. */
LS_KERNEL lane3 offset_from_outline(const lane3 corners[3], lane3 point)
{
    lane3 best = point;
    lane least = lane_of(FLT_MAX);
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
    {
        const lane3 edge = lane3_sub(corners[next_corner(i)], corners[i]), arm = lane3_sub(point, corners[i]);
        const lane share = lane3_dot(arm, edge) / lane_max(lane3_dot(edge, edge), lane_of(1e-30f));
        const lane3 offset = lane3_add_scaled(arm, edge, -lane_clamp(share, lane_of(0.0f), lane_of(1.0f)));
        const lane square = lane3_dot(offset, offset);
        const lane_mask nearer = lane_less(square, least);
        best = lane3_of(lane_select(nearer, offset.x, best.x), lane_select(nearer, offset.y, best.y),
                        lane_select(nearer, offset.z, best.z));
        least = lane_min(square, least);
    }
    return best;
}

LS_KERNEL lane corners_top(const lane3 corners[3], lane3 direction)
{
    return lane_max(lane_max(lane3_dot(corners[0], direction), lane3_dot(corners[1], direction)),
                    lane3_dot(corners[2], direction));
}

LS_KERNEL lane3 corners_area(const lane3 corners[3])
{
    return lane3_cross(lane3_sub(corners[1], corners[0]), lane3_sub(corners[2], corners[0]));
}

/* Their largest coordinate. */
LS_KERNEL lane corners_size(const lane3 corners[3])
{
    const lane3 farthest = lane3_max(corners_upper(corners), lane3_neg(corners_lower(corners)));
    return lane_max(lane_max(farthest.x, farthest.y), farthest.z);
}

/* A solid that is beside a triangle is usually clear of it along one of a few directions, which lean ever farther from
 * the normal towards its side. */
enum { LS_LEANS = 3 };

LS_KERNEL lane3 side_of(lane3 offset, lane3 normal)
{
    return lane3_unit_or_less(lane3_add_scaled(offset, normal, -lane3_dot(offset, normal)));
}

LS_KERNEL lane3 lean_towards(lane3 normal, lane3 side, uint32_t lean)
{
    const float slopes[LS_LEANS] = {0.25f, 0.8f, 8.0f};
    return lane3_unit_or_less(lane3_add_scaled(normal, side, lane_of(slopes[lean])));
}
