/* A convex solid placed in the frame of a query. A sphere or capsule is its core, a point or a segment: the caller
 * adds the radius. */
#pragma once
#include "core/geometry/lane_search.h"

/* The share of the lengths in a query by which rounding can move a result. */
#define LS_ROUNDING_SHARE 5e-7f

typedef struct ls_convex {
    ls_mat3 axes;
    ls_vec3 position;
    ls_vec3 half_extents;
    float radius; /* of a ball about convex_center that holds the whole solid */
    uint32_t type;
    const ls_hull *hull; /* a box has one after box_as_hull */
} ls_convex;

LS_KERNEL float vec3_sum(ls_vec3 v)
{
    return v.x + v.y + v.z;
}

LS_KERNEL float vec3_lowest(ls_vec3 v)
{
    return float_min(float_min(v.x, v.y), v.z);
}

LS_KERNEL float vec3_highest(ls_vec3 v)
{
    return float_max(float_max(v.x, v.y), v.z);
}

LS_KERNEL ls_vec3 vec3_clamp(ls_vec3 v, ls_vec3 lower, ls_vec3 upper)
{
    return vec3_min(vec3_max(v, lower), upper);
}

/* `v` is not zero. */
LS_KERNEL ls_vec3 vec3_unit(ls_vec3 v)
{
    return vec3_scale(v, 1.0f / vec3_length(v));
}

/* The part of `v` across a unit axis. */
LS_KERNEL ls_vec3 vec3_across(ls_vec3 v, ls_vec3 axis)
{
    return vec3_add_scaled(v, axis, -vec3_dot(v, axis));
}

/* Unlike mat3_from_quat, this is exact for quarter turns, whose quaternions are never quite of unit length. An error
 * of one rounding in an axis would move the surface of a huge solid visibly. */
LS_KERNEL ls_mat3 mat3_from_quat_precisely(ls_quat q)
{
    const float xx = q.x * q.x, yy = q.y * q.y, zz = q.z * q.z, ww = q.w * q.w;
    const float xy = q.x * q.y, xz = q.x * q.z, yz = q.y * q.z, wx = q.w * q.x, wy = q.w * q.y, wz = q.w * q.z;
    const float square = (ww + yy) + (xx + zz), half = 0.5f * square;
    const ls_mat3 m = {vec3_of(((ww + xx) - (yy + zz)) / square, (xy + wz) / half, (xz - wy) / half),
                       vec3_of((xy - wz) / half, ((ww + yy) - (xx + zz)) / square, (yz + wx) / half),
                       vec3_of((xz + wy) / half, (yz - wx) / half, ((ww + zz) - (xx + yy)) / square)};
    return m;
}

/* Not for planes. */
LS_KERNEL void convex_place(ls_convex *convex, const ls_geometry *geometry, const ls_pose *pose)
{
    convex->axes = mat3_from_quat(pose->rotation);
    convex->position = pose->position;
    convex->half_extents = geometry->half_extents;
    convex->type = geometry->type;
    convex->hull = geometry->hull;
    convex->radius = geometry->type == LS_SHAPE_HULL ? geometry->hull->radius
                                                     : vec3_length(geometry->half_extents) + geometry->radius;
}

LS_KERNEL ls_vec3 convex_from_local(const ls_convex *convex, ls_vec3 point)
{
    return vec3_add(convex->position, mat3_apply(convex->axes, point));
}

LS_KERNEL ls_vec3 convex_to_local(const ls_convex *convex, ls_vec3 point)
{
    return mat3_apply_transposed(convex->axes, vec3_sub(point, convex->position));
}

LS_KERNEL ls_vec3 convex_center(const ls_convex *convex)
{
    return convex->type == LS_SHAPE_HULL ? convex_from_local(convex, convex->hull->center) : convex->position;
}

/* How far rounding can move one of its points. */
LS_KERNEL float convex_rounding(const ls_convex *convex)
{
    const float reach = convex->type == LS_SHAPE_HULL ? convex->hull->reach : convex->radius;
    return LS_ROUNDING_SHARE * (vec3_sum(vec3_abs(convex->position)) + reach);
}

LS_KERNEL uint32_t convex_vertex_count(const ls_convex *convex)
{
    if (convex->type == LS_SHAPE_HULL) return convex->hull->vertex_count;
    return convex->type == LS_SHAPE_BOX ? 8 : convex->type == LS_SHAPE_CAPSULE ? 2 : 1;
}

/* The value, negated unless the lowest bit is set. */
LS_KERNEL float float_signed_by(float value, uint32_t bits)
{
    return value * (float)((int32_t)(bits & 1) * 2 - 1);
}

/* Bit i of a box's vertex is set where its coordinate i is positive. */
LS_KERNEL ls_vec3 convex_vertex(const ls_convex *convex, uint32_t index)
{
    const ls_vec3 half = convex->half_extents;
    if (convex->type == LS_SHAPE_HULL) return convex_from_local(convex, columns_at(convex->hull->vertices, index));
    if (convex->type == LS_SHAPE_SPHERE) return convex->position;
    if (convex->type == LS_SHAPE_CAPSULE)
        return vec3_add_scaled(convex->position, convex->axes.y, float_signed_by(half.y, index));
    return convex_from_local(convex, vec3_of(float_signed_by(half.x, index), float_signed_by(half.y, index >> 1),
                                             float_signed_by(half.z, index >> 2)));
}

/* The vertex that is farthest along `direction`. */
LS_KERNEL uint32_t convex_support(const ls_convex *convex, ls_vec3 direction)
{
    if (convex->type == LS_SHAPE_SPHERE) return 0;
    if (convex->type == LS_SHAPE_CAPSULE) return vec3_dot(convex->axes.y, direction) > 0.0f;
    const ls_vec3 local = mat3_apply_transposed(convex->axes, direction);
    if (convex->type == LS_SHAPE_HULL) return hull_support(convex->hull, local).index;
    return (uint32_t)(local.x > 0.0f) | (uint32_t)(local.y > 0.0f) << 1 | (uint32_t)(local.z > 0.0f) << 2;
}

/* How far it extends from its position along `direction`. */
LS_KERNEL float convex_extent(const ls_convex *convex, ls_vec3 direction)
{
    const ls_vec3 local = mat3_apply_transposed(convex->axes, direction);
    return convex->type == LS_SHAPE_HULL ? hull_extent(convex->hull, local)
                                         : vec3_dot(vec3_abs(local), convex->half_extents);
}

/* The room between the two along a unit direction from A to B. They are never nearer than this. */
LS_KERNEL float separation_along(const ls_convex *a, const ls_convex *b, ls_vec3 direction)
{
    return vec3_dot(vec3_sub(b->position, a->position), direction) -
           (convex_extent(a, direction) + convex_extent(b, vec3_neg(direction)));
}

/* A box's extent along its own axes, about the frame's origin. A face near that origin is placed precisely. */
LS_KERNEL ls_box box_slabs(ls_mat3 axes, ls_vec3 position, ls_vec3 half_extents)
{
    const ls_vec3 center = mat3_apply_transposed(axes, position);
    const ls_box slabs = {vec3_sub(center, half_extents), vec3_add(center, half_extents)};
    return slabs;
}

/* Cuts a box that dwarfs `other` down to the part that decides their distance, depth and contacts. What follows then
 * computes at the small solid's scale, and so with its precision. Returns how far rounding may have moved a face. */
LS_KERNEL float box_crop(ls_convex *box, ls_quat rotation, const ls_convex *other)
{
    if (box->radius <= 16.0f * other->radius) return 0.0f;
    const float rounding = convex_rounding(box);
    box->axes = mat3_from_quat_precisely(rotation);
    const ls_box slabs = box_slabs(box->axes, box->position, box->half_extents);
    const ls_vec3 target = mat3_apply_transposed(box->axes, convex_center(other));
    const ls_vec3 nearest = vec3_clamp(target, slabs.lower, slabs.upper);
    const float depth = vec3_lowest(vec3_min(vec3_sub(nearest, slabs.lower), vec3_sub(slabs.upper, nearest)));
    const ls_vec3 kept = vec3_all(3.0f * other->radius + depth);
    const ls_vec3 lower = vec3_max(slabs.lower, vec3_sub(nearest, kept));
    const ls_vec3 upper = vec3_min(slabs.upper, vec3_add(nearest, kept));
    box->position = mat3_apply(box->axes, vec3_scale(vec3_add(lower, upper), 0.5f));
    box->half_extents = vec3_max(vec3_scale(vec3_sub(upper, lower), 0.5f), vec3_all(0.1f * LS_MIN_SHAPE_SIZE));
    box->radius = vec3_length(box->half_extents);
    return rounding;
}
