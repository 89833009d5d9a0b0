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

/* Of points along a line, moves the two outermost to the front. */
LS_KERNEL uint32_t segment_ends(ls_candidate *points, uint32_t count)
{
    ls_candidate ends[2] = {points[0], points[0]};
    float longest = 0.0f;
    for (uint32_t i = 1; i < count; ++i) {
        const ls_vec3 step = vec3_sub(points[i].position, points[i - 1].position);
        if (vec3_dot(step, step) <= longest) continue;
        longest = vec3_dot(step, step);
        ends[0] = points[i - 1];
        ends[1] = points[i];
    }
    points[0] = ends[0];
    points[1] = ends[1];
    return 2;
}

/* The part of the solid's lowest facet that is over the triangle, seen along its normal. */
LS_KERNEL void points_on_face(ls_facet *facet, float skin, const ls_near_triangle *nearby, ls_contact_points *found)
{
    const ls_vec3 *corners = nearby->triangle.corners;
    const float level = vec3_dot(nearby->normal, corners[0]) + skin;
    ls_polygon polygon = {facet->corners, found->points, facet->count, LS_MAX_CANDIDATES - 1};
    for (uint32_t i = 0; i < 3 && polygon.count; ++i) {
        const ls_vec3 side = vec3_cross(vec3_sub(corners[next_corner(i)], corners[i]), nearby->normal);
        polygon_clip(&polygon, side, vec3_dot(side, corners[i]), nearby->limits.rounding * vec3_sum(vec3_abs(side)));
    }
    /* A segment that is cut gives each new end twice. */
    if (facet->count == 2 && polygon.count > 2) polygon.count = segment_ends(polygon.corners, polygon.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < polygon.count; ++i) {
        const ls_vec3 point = polygon.corners[i].position;
        const float separation = vec3_dot(nearby->normal, point) - level;
        found->points[count] =
            candidate_of(vec3_add_scaled(point, nearby->normal, -(skin + 0.5f * separation)), separation);
        count += separation <= nearby->limits.margin;
    }
    found->count = count;
}

LS_KERNEL_ROUTINE void triangle_points(const ls_surface_pair *pair, const ls_near_triangle *nearby, ls_vec3 outward,
                                       ls_contact_points *found)
{
    ls_facet of_solid, face;
    convex_facet(&pair->solid, vec3_neg(outward), nearby->limits.tolerance, &of_solid);
    face.cosine = vec3_dot(nearby->normal, outward);
    if (face.cosine > 0.999999f && !(of_solid.radius > 0.0f && facet_is_flat(&of_solid))) {
        points_on_face(&of_solid, pair->skin, nearby, found);
        return;
    }
    face.count = 0;
    for (uint32_t i = 0; i < 3; ++i) facet_add(&face, nearby->triangle.corners[i]);
    face.normal = nearby->normal;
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

/* From the triangle to the nearest point of a capsule's core, which it writes. Zero if the core reaches the plane. */
LS_KERNEL ls_vec3 offset_to_core(const ls_surface_pair *pair, const ls_near_triangle *nearby, ls_vec3 *on_core)
{
    const ls_vec3 *corners = nearby->triangle.corners;
    const float height = nearby->lowest + pair->skin;
    *on_core = convex_support_point(&pair->solid, vec3_neg(nearby->normal));
    if (height <= 0.0f || is_over_triangle(nearby, *on_core, 0.0f))
        return vec3_scale(nearby->normal, float_max(height, 0.0f));
    const ls_segment core = segment_of(vec3_all(0.0f), pair->solid.axes.y, pair->solid.half_extents.y);
    ls_vec3 best = nearby->normal;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < 3; ++i) {
        const ls_segment edge = segment_between(corners[i], corners[next_corner(i)]);
        const ls_crossing crossing = segments_cross(core, edge);
        const ls_vec3 point = segment_at(core, crossing.along_a),
                      offset = vec3_sub(point, segment_at(edge, crossing.along_b));
        if (vec3_dot(offset, offset) >= least) continue;
        least = vec3_dot(offset, offset);
        best = offset;
        *on_core = point;
    }
    return best;
}

/* The type is a constant where the compiler can then drop the other types' branches. */
LS_KERNEL ls_distance distance_as(uint32_t type, const ls_surface_pair *pair, const ls_near_triangle *nearby)
{
    ls_convex solid = pair->solid, flat;
    solid.type = type;
    convex_place_triangle(&flat, nearby->triangle.corners);
    ls_simplex simplex;
    simplex_start(&simplex, &solid, &flat,
                  vec3_add_scaled(vec3_scale(flat.position, 0.1f / flat.radius), nearby->normal, -1.0f));
    ls_distance found = gjk_distance(&solid, &flat, &simplex, nearby->limits.margin + pair->skin);
    if (found.overlap) {
        const ls_convex escaping = flat;
        overlap_depth(&pair->solid, &escaping, &simplex, &found);
    }
    return found;
}

/* Fills in the nearest point, which may be anywhere if it is beyond the margin, and returns the way out. */
LS_KERNEL_ROUTINE ls_vec3 measure_triangle(const ls_surface_pair *pair, ls_near_triangle *nearby)
{
    const uint32_t type = pair->solid.type;
    if (type == LS_SHAPE_SPHERE) return measure_sphere(pair, nearby);
    if (type == LS_SHAPE_CAPSULE) {
        ls_vec3 on_core;
        const ls_vec3 offset = offset_to_core(pair, nearby, &on_core);
        const float distance = vec3_length(offset);
        if (distance > 1000.0f * nearby->limits.rounding) {
            const ls_vec3 outward = vec3_scale(offset, 1.0f / distance);
            nearby->nearest = between_surfaces(on_core, vec3_neg(outward), distance, pair->skin, 0.0f);
            return outward;
        }
    }
    const ls_distance found = type == LS_SHAPE_BOX    ? distance_as(LS_SHAPE_BOX, pair, nearby)
                              : type == LS_SHAPE_HULL ? distance_as(LS_SHAPE_HULL, pair, nearby)
                                                      : distance_as(type, pair, nearby);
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
typedef struct ls_probe {
    ls_vec3 position, outward;
    float way, rounding;
} ls_probe;

LS_KERNEL ls_probe probe_off(const ls_near_triangle *nearby, ls_vec3 outward)
{
    const float rounding = nearby->limits.rounding, way = float_max(nearby->limits.spacing, 100.0f * rounding);
    const ls_probe probe = {vec3_add_scaled(struck_point(nearby, outward), outward, way), outward, way, rounding};
    return probe;
}

LS_KERNEL_ROUTINE bool triangle_hides(const ls_triangle *triangle, const ls_probe *probe)
{
    ls_triangle moved;
    for (uint32_t i = 0; i < 3; ++i) moved.corners[i] = vec3_sub(triangle->corners[i], probe->position);
    if (vec3_highest(triangle_heights(&moved, probe->outward)) <= probe->rounding - probe->way) return false;
    const ls_nearest nearest = nearest_on_triangle(moved.corners, 0, 1, 2);
    const ls_vec3 from_struck = vec3_add_scaled(nearest.point, probe->outward, probe->way);
    const float reach = probe->way + probe->rounding, astray = LS_NORMAL_NOISE * probe->way + probe->rounding;
    return nearest.square < reach * reach && vec3_dot(from_struck, from_struck) > astray * astray;
}

/* Asks every triangle there but the struck one. */
LS_KERNEL_ROUTINE bool surface_hides(const ls_surface_pair *pair, uint32_t struck, const ls_probe *probe)
{
    ls_walk walk;
    ls_triangle other;
    const ls_box place = box_between(probe->position, probe->position);
    pair_walk_start(pair, box_widened(place, vec3_all(probe->way + probe->rounding)), &walk);
    while (walk_next(&walk, &other)) {
        triangle_scale(&other, pair->surface);
        for (uint32_t i = 0; i < 3; ++i) other.corners[i] = vec3_sub(other.corners[i], pair->origin);
        if (other.number != struck && triangle_hides(&other, probe)) return true;
    }
    return false;
}
