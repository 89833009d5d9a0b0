/* The flat or straight part of any convex solid that looks most along a direction. */
#pragma once
#include "core/geometry/polyhedron.h"

/* A cap's outline has this many corners, all on its rim. */
enum { LS_CAP_CORNERS = 8 };

/* A face, a cap, a line along a round side, or a sphere's or capsule's core. */
typedef struct ls_facet {
    ls_candidate corners[LS_MAX_CANDIDATES]; /* in order, either way round */
    uint32_t count;
    ls_vec3 normal; /* outward */
    float cosine;   /* of the normal with the direction; -1 unless it is a face or a cap */
    float radius;   /* of a cap; otherwise 0 */
    ls_vec3 center; /* of a cap */
} ls_facet;

LS_KERNEL void facet_add(ls_facet *facet, ls_vec3 corner)
{
    facet->corners[facet->count++] = candidate_of(corner, 0.0f);
}

/* A cap that is as good as level with the direction keeps its corners at fixed places, so that a solid at rest keeps
 * its contact points. Otherwise its first corner leads. */
LS_KERNEL void cap_outline(ls_facet *cap, const ls_convex *solid, ls_vec3 direction, float tolerance)
{
    const ls_vec3 local = mat3_apply_transposed(solid->axes, direction);
    const float rise_square = cap->radius * cap->radius * (local.x * local.x + local.z * local.z);
    const ls_vec3 lead =
        rise_square > 9.0f * tolerance * tolerance ? radial_direction(local) : vec3_of(1.0f, 0.0f, 0.0f);
    const ls_vec3 u = mat3_apply(solid->axes, vec3_scale(lead, cap->radius)), v = vec3_cross(solid->axes.y, u);
    const ls_vec3 arms[4] = {u, vec3_scale(vec3_add(u, v), 0.70710678f), v, vec3_scale(vec3_sub(v, u), 0.70710678f)};
    for (uint32_t i = 0; i < 4; ++i) {
        cap->corners[i] = candidate_of(vec3_add(cap->center, arms[i]), 0.0f);
        cap->corners[i + 4] = candidate_of(vec3_sub(cap->center, arms[i]), 0.0f);
    }
    cap->count = LS_CAP_CORNERS;
}

LS_KERNEL void curved_facet(const ls_convex *solid, ls_vec3 direction, float tolerance, ls_facet *facet)
{
    const ls_vec3 local = mat3_apply_transposed(solid->axes, direction), radial = radial_direction(local);
    const float radius = solid->half_extents.x, half_height = solid->half_extents.y;
    const bool is_cone = solid->type == LS_SHAPE_CONE;
    const ls_vec3 side =
        is_cone ? vec3_unit(vec3_of(2.0f * half_height * radial.x, radius, 2.0f * half_height * radial.z)) : radial;
    const float end = !is_cone && local.y > 0.0f ? 1.0f : -1.0f;
    if (end * local.y > vec3_dot(side, local)) {
        facet->normal = vec3_scale(solid->axes.y, end);
        facet->cosine = end * local.y;
        facet->radius = radius;
        facet->center = vec3_add_scaled(solid->position, facet->normal, half_height);
        cap_outline(facet, solid, direction, tolerance);
        return;
    }
    const ls_vec3 arm = mat3_apply(solid->axes, vec3_scale(radial, radius)), rim = vec3_add(solid->position, arm);
    facet_add(facet, vec3_add_scaled(rim, solid->axes.y, -half_height));
    facet_add(facet, vec3_add_scaled(is_cone ? solid->position : rim, solid->axes.y, half_height));
}

LS_KERNEL void hull_facet(const ls_convex *solid, ls_vec3 direction, ls_facet *facet)
{
    const ls_hull *hull = solid->hull;
    const ls_found face = polyhedron_facing(solid, convex_support(solid, direction), direction);
    for (uint32_t i = hull->face_starts[face.index]; i < hull->face_starts[face.index + 1]; ++i)
        facet_add(facet, polyhedron_vertex(solid, hull->corners[i]));
    facet->normal = polyhedron_plane(solid, face.index).normal;
    facet->cosine = face.value;
}

LS_KERNEL void box_facet(const ls_convex *box, ls_vec3 direction, ls_facet *facet)
{
    const ls_plane plane = {vec3_neg(direction), 0.0f};
    box_facing_corners(box, plane, facet->corners);
    facet->count = 4;
    const ls_vec3 local = mat3_apply_transposed(box->axes, direction), size = vec3_abs(local);
    const ls_vec3 axis = size.z > float_max(size.x, size.y) ? box->axes.z : size.y > size.x ? box->axes.y : box->axes.x;
    facet->normal = vec3_dot(axis, direction) > 0.0f ? axis : vec3_neg(axis);
    facet->cosine = vec3_highest(size);
}

/* `direction` is a unit vector. Not for scaled hulls or triangles. */
LS_KERNEL_ROUTINE void convex_facet(const ls_convex *solid, ls_vec3 direction, float tolerance, ls_facet *facet)
{
    facet->count = 0;
    facet->normal = direction;
    facet->cosine = -1.0f;
    facet->radius = 0.0f;
    facet->center = solid->position;
    if (solid->type == LS_SHAPE_BOX)
        box_facet(solid, direction, facet);
    else if (solid->type == LS_SHAPE_HULL)
        hull_facet(solid, direction, facet);
    else if (type_is_curved(solid->type))
        curved_facet(solid, direction, tolerance, facet);
    else
        while (facet->count < convex_vertex_count(solid)) facet_add(facet, convex_vertex(solid, facet->count));
}

/* Of an outline's edges, the one whose lower end is highest along `direction`. Its length may be 0. */
LS_KERNEL_ROUTINE ls_segment outline_ridge(const ls_candidate *corners, uint32_t count, ls_vec3 direction)
{
    ls_vec3 tail = corners[count - 1].position, from = tail, to = tail;
    float highest = -FLT_MAX;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 head = corners[i].position;
        const float height = float_min(vec3_dot(tail, direction), vec3_dot(head, direction));
        if (height > highest) {
            highest = height;
            from = tail;
            to = head;
        }
        tail = head;
    }
    return segment_between(from, to);
}
