/* A convex solid placed in the frame of a query. A sphere or capsule is its core, a point or a segment: the caller
 * adds geometry_skin. */
#pragma once
#include "core/geometry/lane_search.h"

/* The share of the lengths in a query by which rounding can move a result. */
#define LS_ROUNDING_SHARE 5e-7f

/* A type beside LS_SHAPE_*. */
enum { LS_CONVEX_TRIANGLE = 15 };

typedef struct ls_convex {
    ls_mat3 axes; /* times a hull's scale; for a triangle, its corners less its position */
    ls_vec3 position;
    ls_vec3 half_extents; /* (radius, half height, radius) for a cylinder or cone */
    float radius;         /* of a ball about convex_center that holds the whole solid */
    float hull_reach;     /* of a hull, about its position */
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

/* For a sphere, capsule, box or unscaled hull. */
LS_KERNEL void convex_place_plain(ls_convex *convex, const ls_geometry *geometry, const ls_pose *pose)
{
    convex->axes = mat3_from_quat(pose->rotation);
    convex->position = pose->position;
    convex->half_extents = geometry->half_extents;
    convex->type = geometry->type;
    convex->hull = geometry->hull;
    convex->radius = geometry->type == LS_SHAPE_HULL ? geometry->hull->radius
                                                     : vec3_length(geometry->half_extents) + geometry->radius;
    convex->hull_reach = geometry->type == LS_SHAPE_HULL ? geometry->hull->reach : 0.0f;
}

/* For any convex geometry. A scaled hull then serves this file, GJK and EPA; its faces need hull_rescale. */
LS_KERNEL void convex_place(ls_convex *convex, const ls_geometry *geometry, const ls_pose *pose)
{
    convex_place_plain(convex, geometry, pose);
    if (type_is_curved(geometry->type)) {
        convex->half_extents.x = convex->half_extents.z = geometry->radius;
        convex->radius = vec3_length(vec3_of(geometry->radius, geometry->half_extents.y, 0.0f));
    } else if (geometry->type == LS_SHAPE_HULL && geometry->scaled) {
        const float stretch = vec3_highest(vec3_abs(geometry->scale));
        convex->axes.x = vec3_scale(convex->axes.x, geometry->scale.x);
        convex->axes.y = vec3_scale(convex->axes.y, geometry->scale.y);
        convex->axes.z = vec3_scale(convex->axes.z, geometry->scale.z);
        convex->radius *= stretch;
        convex->hull_reach *= stretch;
    }
}

LS_KERNEL void convex_place_triangle(ls_convex *convex, const ls_vec3 corners[3])
{
    const ls_vec3 center = vec3_scale(vec3_add(vec3_add(corners[0], corners[1]), corners[2]), 1.0f / 3.0f);
    const ls_mat3 axes = {vec3_sub(corners[0], center), vec3_sub(corners[1], center), vec3_sub(corners[2], center)};
    convex->axes = axes;
    convex->position = center;
    convex->half_extents = vec3_all(0.0f);
    convex->type = LS_CONVEX_TRIANGLE;
    convex->hull = NULL;
    convex->hull_reach = 0.0f;
    convex->radius =
        float_sqrt(vec3_highest(vec3_of(vec3_dot(axes.x, axes.x), vec3_dot(axes.y, axes.y), vec3_dot(axes.z, axes.z))));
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
    const float reach = convex->type == LS_SHAPE_HULL ? convex->hull_reach : convex->radius;
    return LS_ROUNDING_SHARE * (vec3_sum(vec3_abs(convex->position)) + reach);
}

/* Not for cylinders, cones or triangles. */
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

/* Bit i of a box's vertex is set where its coordinate i is positive. Not for cylinders or cones. */
LS_KERNEL ls_vec3 convex_vertex(const ls_convex *convex, uint32_t index)
{
    const ls_vec3 half = convex->half_extents;
    if (convex->type == LS_SHAPE_HULL) return convex_from_local(convex, columns_at(convex->hull->vertices, index));
    if (convex->type == LS_SHAPE_SPHERE) return convex->position;
    if (convex->type == LS_SHAPE_CAPSULE)
        return vec3_add_scaled(convex->position, convex->axes.y, float_signed_by(half.y, index));
    if (convex->type == LS_CONVEX_TRIANGLE)
        return vec3_add(convex->position, index == 0 ? convex->axes.x : index == 1 ? convex->axes.y : convex->axes.z);
    return convex_from_local(convex, vec3_of(float_signed_by(half.x, index), float_signed_by(half.y, index >> 1),
                                             float_signed_by(half.z, index >> 2)));
}

/* The vertex that is farthest along `direction`. It means nothing for a cylinder or cone. */
LS_KERNEL uint32_t convex_support(const ls_convex *convex, ls_vec3 direction)
{
    if (convex->type == LS_SHAPE_SPHERE) return 0;
    if (convex->type == LS_SHAPE_CAPSULE) return vec3_dot(convex->axes.y, direction) > 0.0f;
    const ls_vec3 local = mat3_apply_transposed(convex->axes, direction);
    if (convex->type == LS_SHAPE_HULL) return hull_support(convex->hull, local).index;
    if (convex->type == LS_CONVEX_TRIANGLE) return local.z > float_max(local.x, local.y) ? 2 : local.y > local.x;
    return (uint32_t)(local.x > 0.0f) | (uint32_t)(local.y > 0.0f) << 1 | (uint32_t)(local.z > 0.0f) << 2;
}

/* The unit direction in the X-Z plane that is nearest `v`. */
LS_KERNEL ls_vec3 radial_direction(ls_vec3 v)
{
    const float square = v.x * v.x + v.z * v.z;
    if (square <= 1e-36f) return vec3_of(1.0f, 0.0f, 0.0f);
    const float inverse = 1.0f / float_sqrt(square);
    return vec3_of(v.x * inverse, 0.0f, v.z * inverse);
}

/* In its own frame, the point of a cylinder or cone that is farthest along `local`. */
LS_KERNEL ls_vec3 curved_support(const ls_convex *convex, ls_vec3 local)
{
    const float half_height = convex->half_extents.y;
    ls_vec3 rim = vec3_scale(radial_direction(local), convex->half_extents.x);
    rim.y = convex->type == LS_SHAPE_CYLINDER && local.y > 0.0f ? half_height : -half_height;
    const bool tip = convex->type == LS_SHAPE_CONE && half_height * local.y >= vec3_dot(rim, local);
    return tip ? vec3_of(0.0f, half_height, 0.0f) : rim;
}

/* The point that is farthest along `direction`, given convex_support's answer. */
LS_KERNEL ls_vec3 convex_leading_point(const ls_convex *convex, uint32_t vertex, ls_vec3 direction)
{
    if (!type_is_curved(convex->type)) return convex_vertex(convex, vertex);
    return convex_from_local(convex, curved_support(convex, mat3_apply_transposed(convex->axes, direction)));
}

LS_KERNEL ls_vec3 convex_support_point(const ls_convex *convex, ls_vec3 direction)
{
    return convex_leading_point(convex, convex_support(convex, direction), direction);
}

/* How far it extends from its position along `direction`. */
LS_KERNEL float convex_extent(const ls_convex *convex, ls_vec3 direction)
{
    const ls_vec3 local = mat3_apply_transposed(convex->axes, direction);
    if (convex->type == LS_SHAPE_HULL) return hull_extent(convex->hull, local);
    if (convex->type < LS_SHAPE_HULL) return vec3_dot(vec3_abs(local), convex->half_extents);
    if (convex->type == LS_CONVEX_TRIANGLE) return vec3_highest(local);
    const float across = convex->half_extents.x * float_sqrt(local.x * local.x + local.z * local.z);
    const float along = convex->half_extents.y * local.y;
    return convex->type == LS_SHAPE_CONE ? float_max(along, across - along) : across + float_abs(along);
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
