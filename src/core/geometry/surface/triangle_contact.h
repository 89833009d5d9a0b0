/* One convex solid and one triangle of a surface. Everything is in the surface's axes, about the solid's origin. */
#pragma once
#include "core/geometry/curved/facet_contact.h"
#include "core/geometry/surface/patches.h"
#include "core/geometry/surface/walk.h"

/* A normal that leans less than this from a direction, in radians, cannot be told from it. */
#define LS_NORMAL_NOISE 0.01f

/* A triangle whose plane the solid comes near, from the front. */
typedef struct ls_near_triangle {
    ls_triangle triangle;
    ls_vec3 normal;
    float lowest; /* of the solid, above the plane */
    ls_limits limits;
    ls_candidate nearest; /* once it has been measured */
} ls_near_triangle;

typedef struct ls_surface_pair {
    ls_convex solid;
    float skin;
    const ls_geometry *surface;
    ls_vec3 origin; /* of the solid, in the surface's frame */
    ls_patch_set found;
} ls_surface_pair;

LS_KERNEL void pair_walk_start(const ls_surface_pair *pair, ls_box box, ls_walk *walk)
{
    const ls_box moved = {vec3_add(box.lower, pair->origin), vec3_add(box.upper, pair->origin)};
    walk_start(walk, pair->surface, box_unscaled(pair->surface, moved));
}

LS_KERNEL bool pair_walk_next(const ls_surface_pair *pair, ls_walk *walk, ls_triangle *triangle)
{
    if (!walk_next(walk, triangle)) return false;
    triangle_scale(triangle, pair->surface);
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i) triangle->corners[i] = vec3_sub(triangle->corners[i], pair->origin);
    return true;
}

/* Whether the point is over the triangle, at least `inset` from every edge. A negative inset allows for rounding. */
LS_KERNEL bool is_over_triangle(const ls_near_triangle *nearby, ls_vec3 point, float inset)
{
    const ls_vec3 *corners = nearby->triangle.corners;
    const float needed = inset * float_abs(inset);
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
    {
        const ls_vec3 edge = vec3_sub(corners[next_corner(i)], corners[i]);
        const float inside = vec3_dot(vec3_cross(edge, vec3_sub(point, corners[i])), nearby->normal);
        if (inside * float_abs(inside) < needed * vec3_dot(edge, edge)) return false;
    }
    return true;
}

LS_KERNEL ls_vec3 triangle_heights(const ls_triangle *triangle, ls_vec3 direction)
{
    return vec3_of(vec3_dot(triangle->corners[0], direction), vec3_dot(triangle->corners[1], direction),
                   vec3_dot(triangle->corners[2], direction));
}

LS_KERNEL_ROUTINE void triangle_points(const ls_surface_pair *pair, const ls_near_triangle *nearby, ls_vec3 outward,
                                       ls_contact_points *found)
{
    ls_facet of_solid, face;
    convex_facet(&pair->solid, vec3_neg(outward), nearby->limits.tolerance, &of_solid);
    face.count = 0;
    for (uint32_t i = 0; i < 3; ++i) facet_add(&face, nearby->triangle.corners[i]);
    face.normal = nearby->normal;
    face.cosine = vec3_dot(nearby->normal, outward);
    face.radius = 0.0f;
    facet_contact(&of_solid, pair->skin, &face, vec3_neg(outward), &nearby->limits, found);
}

/* A sphere's nearest point, and the direction to its centre. */
LS_KERNEL ls_vec3 measure_sphere(const ls_surface_pair *pair, ls_near_triangle *nearby)
{
    const ls_nearest on_triangle = nearest_on_triangle(nearby->triangle.corners, 0, 1, 2);
    const float distance = float_sqrt(on_triangle.square);
    const ls_vec3 outward =
        distance > nearby->limits.rounding ? vec3_scale(on_triangle.point, -1.0f / distance) : nearby->normal;
    nearby->nearest = between_surfaces(vec3_all(0.0f), vec3_neg(outward), distance, pair->skin, 0.0f);
    return outward;
}

/* Fills in the nearest point, which may be anywhere if it is beyond the margin, and returns the way out. */
LS_KERNEL_ROUTINE ls_vec3 measure_triangle(const ls_surface_pair *pair, ls_near_triangle *nearby)
{
    if (pair->solid.type == LS_SHAPE_SPHERE) return measure_sphere(pair, nearby);
    ls_convex flat;
    convex_place_triangle(&flat, nearby->triangle.corners);
    const ls_distance found =
        convex_distance(&pair->solid, &flat, vec3_neg(nearby->normal), nearby->limits.margin + pair->skin);
    nearby->nearest = between_surfaces(found.on_a, found.normal, found.separation, pair->skin, 0.0f);
    return vec3_neg(found.normal);
}

/* The point of the triangle's outline that is struck from along `outward`. */
LS_KERNEL ls_vec3 struck_point(const ls_near_triangle *nearby, ls_vec3 outward)
{
    ls_candidate corners[3];
    for (uint32_t i = 0; i < 3; ++i) corners[i] = candidate_of(nearby->triangle.corners[i], 0.0f);
    const ls_segment ridge = outline_ridge(corners, 3, outward);
    const float slope = vec3_dot(ridge.axis, outward);
    return segment_at(ridge, float_abs(slope) > 0.5f * LS_NORMAL_NOISE
                                 ? float_signed_by(ridge.half_length, slope > 0.0f)
                                 : segment_nearest(ridge, nearby->nearest.position));
}

/* An edge or a corner can be struck from a direction only if it is the surface's nearest point to a probe a little way
 * off in that direction. Asking the triangles there, rather than those that share the edge, also closes T-junctions and
 * hairline cracks. */
LS_KERNEL_ROUTINE bool is_exposed(const ls_surface_pair *pair, const ls_near_triangle *nearby, ls_vec3 outward)
{
    const float rounding = nearby->limits.rounding, way = float_max(nearby->limits.spacing, 100.0f * rounding);
    const ls_vec3 probe = vec3_add_scaled(struck_point(nearby, outward), outward, way);
    const float reach = way + rounding, astray = LS_NORMAL_NOISE * way + rounding;
    ls_walk walk;
    ls_triangle other;
    pair_walk_start(pair, box_widened(box_between(probe, probe), vec3_all(reach)), &walk);
    while (pair_walk_next(pair, &walk, &other)) {
        if (other.number == nearby->triangle.number) continue;
        for (uint32_t i = 0; i < 3; ++i) other.corners[i] = vec3_sub(other.corners[i], probe);
        if (vec3_highest(triangle_heights(&other, outward)) <= rounding - way) continue;
        const ls_nearest nearest = nearest_on_triangle(other.corners, 0, 1, 2);
        const ls_vec3 from_struck = vec3_add_scaled(nearest.point, outward, way);
        if (nearest.square < reach * reach && vec3_dot(from_struck, from_struck) > astray * astray) return false;
    }
    return true;
}
