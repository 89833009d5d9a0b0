/* Exact bounds, which alone decide whether two shapes have a contact. They are integers, so that the answer is the same
 * anywhere in the world. */
#pragma once
#include "core/state/links.h"

LS_KERNEL bool bounds_overlap(const ls_bounds *a, const ls_bounds *b)
{
    return ((b->upper.x - a->lower.x) | (a->upper.x - b->lower.x) | (b->upper.y - a->lower.y) |
            (a->upper.y - b->lower.y) | (b->upper.z - a->lower.z) | (a->upper.z - b->lower.z)) >= 0;
}

LS_KERNEL_ROUTINE bool bounds_reach_plane(const ls_bounds *bounds, const ls_shape_link *plane)
{
    const ls_vec3 normal = plane->enlarged.lower;
    const ls_position lowest = {normal.x > 0.0f ? bounds->lower.x : bounds->upper.x,
                                normal.y > 0.0f ? bounds->lower.y : bounds->upper.y,
                                normal.z > 0.0f ? bounds->lower.z : bounds->upper.z};
    return vec3_dot(normal, position_difference(lowest, plane->bounds.lower)) <= plane->enlarged.upper.x;
}

/* At most one is a plane. */
LS_KERNEL bool shapes_overlap(const ls_shape_link *a, const ls_shape_link *b)
{
    if (!((a->flags | b->flags) & LS_SHAPE_IS_PLANE)) return bounds_overlap(&a->bounds, &b->bounds);
    return a->flags & LS_SHAPE_IS_PLANE ? bounds_reach_plane(&b->bounds, a) : bounds_reach_plane(&a->bounds, b);
}

/* The margin far exceeds what conversion to fixed point drops, so the bounds are rounded outward. */
LS_KERNEL ls_bounds bounds_around(ls_position origin, ls_vec3 offset, ls_box box, float half_margin)
{
    const ls_vec3 margin = vec3_all(half_margin);
    const ls_bounds bounds = {position_plus(origin, vec3_add(offset, vec3_sub(box.lower, margin))),
                              position_plus(origin, vec3_add(offset, vec3_add(box.upper, margin)))};
    return bounds;
}

/* The same for a box about the origin, as conversion rounds toward zero. */
LS_KERNEL ls_bounds bounds_centered(ls_position origin, ls_vec3 extents, float half_margin)
{
    const ls_position zero = {0, 0, 0}, way = position_plus(zero, vec3_add(extents, vec3_all(half_margin)));
    const ls_bounds bounds = {{origin.x - way.x, origin.y - way.y, origin.z - way.z},
                              {origin.x + way.x, origin.y + way.y, origin.z + way.z}};
    return bounds;
}

/* Rounding never reverses an order, so bounds that overlap give boxes that overlap. */
LS_KERNEL ls_vec3 point_from(ls_position origin, ls_position point)
{
    return vec3_scale(vec3_of((float)(point.x - origin.x), (float)(point.y - origin.y), (float)(point.z - origin.z)),
                      1.0f / (float)LS_FIXED_ONE);
}
