/* The contact points of two facets that look at each other along a known normal. */
#pragma once
#include "core/geometry/collide_core.h"
#include "core/geometry/curved/facet.h"

/* Room for two outlines' points, and the nearest. */
typedef struct ls_contact_points {
    ls_candidate points[LS_MAX_CANDIDATES];
    uint32_t count;
} ls_contact_points;

/* `point` is on the solid that looks at the facet from along `outward`, `skin` below its surface. */
LS_KERNEL void add_point_over(const ls_facet *facet, ls_vec3 outward, ls_vec3 point, float skin, float margin,
                              ls_contact_points *found)
{
    const float height = vec3_dot(vec3_sub(point, facet->corners[0].position), facet->normal) / facet->cosine;
    if (height - skin > margin || found->count == LS_MAX_CANDIDATES - 1) return;
    found->points[found->count++] = between_surfaces(point, vec3_neg(outward), height, skin, 0.0f);
}

/* Adds the corners of the part of `other` that is over a polygonal face, seen along `outward`. */
LS_KERNEL_ROUTINE void points_over_face(const ls_facet *face, ls_vec3 outward, const ls_facet *other, float skin,
                                        const ls_limits *limits, ls_contact_points *found)
{
    ls_candidate scratch[2][LS_MAX_CANDIDATES];
    ls_polygon polygon = {scratch[0], scratch[1], other->count, LS_MAX_CANDIDATES};
    for (uint32_t i = 0; i < other->count; ++i) scratch[0][i] = other->corners[i];
    const ls_candidate *corners = face->corners;
    const ls_vec3 area = vec3_cross(vec3_sub(corners[face->count / 3].position, corners[0].position),
                                    vec3_sub(corners[2 * face->count / 3].position, corners[0].position));
    const ls_vec3 up = vec3_dot(area, outward) > 0.0f ? outward : vec3_neg(outward);
    ls_vec3 tail = corners[face->count - 1].position;
    for (uint32_t i = 0; i < face->count && polygon.count; ++i) {
        const ls_vec3 head = corners[i].position, side = vec3_cross(vec3_sub(head, tail), up);
        polygon_clip(&polygon, side, vec3_dot(side, head), limits->rounding * vec3_length(side));
        tail = head;
    }
    for (uint32_t i = 0; i < polygon.count; ++i)
        add_point_over(face, outward, polygon.corners[i].position, skin, limits->margin, found);
}

/* From the cap's centre to where the point lands on its plane. */
LS_KERNEL ls_vec3 arm_on_cap(const ls_facet *cap, ls_vec3 outward, ls_vec3 point)
{
    const ls_vec3 arm = vec3_sub(point, cap->center);
    return vec3_add_scaled(arm, outward, -vec3_dot(arm, cap->normal) / cap->cosine);
}

/* Adds the ends of each piece of `other`'s outline that is over the true circle. Returns whether all of it is. */
LS_KERNEL_ROUTINE bool points_over_cap(const ls_facet *cap, ls_vec3 outward, const ls_facet *other, float skin,
                                       const ls_limits *limits, ls_contact_points *found)
{
    const float reach = cap->radius + limits->tolerance;
    bool within = true;
    for (uint32_t i = 0; i < other->count; ++i) {
        const ls_vec3 tail = other->corners[i].position,
                      head = other->corners[i + 1 < other->count ? i + 1 : 0].position;
        const ls_vec3 start = arm_on_cap(cap, outward, tail), end = arm_on_cap(cap, outward, head);
        const bool starts_inside = vec3_dot(start, start) <= reach * reach;
        const bool ends_inside = vec3_dot(end, end) <= reach * reach;
        within &= starts_inside;
        if (starts_inside) add_point_over(cap, outward, tail, skin, limits->margin, found);
        const ls_vec3 step = vec3_sub(end, start);
        const float square = vec3_dot(step, step);
        if ((starts_inside && ends_inside) || square <= 1e-30f || (other->count == 2 && i == 1)) continue;
        const float middle = -vec3_dot(start, step) / square;
        const ls_vec3 nearest = vec3_add_scaled(start, step, middle);
        const float room = cap->radius * cap->radius - vec3_dot(nearest, nearest);
        for (uint32_t side = 0; side < 2 && room > 0.0f; ++side) {
            const float share = middle + float_signed_by(float_sqrt(room / square), side);
            if (share > 0.0f && share < 1.0f)
                add_point_over(cap, outward, vec3_add_scaled(tail, vec3_sub(head, tail), share), skin, limits->margin,
                               found);
        }
    }
    return within;
}

LS_KERNEL bool facet_is_flat(const ls_facet *facet)
{
    return facet->cosine > LS_LYING_COSINE;
}

/* Returns whether the points are all there are, as they are unless a cap's rim crosses the other. */
LS_KERNEL bool points_over_facet(const ls_facet *facet, ls_vec3 outward, const ls_facet *other, float skin,
                                 const ls_limits *limits, ls_contact_points *found)
{
    if (facet->radius > 0.0f) return points_over_cap(facet, outward, other, skin, limits, found);
    points_over_face(facet, outward, other, skin, limits, found);
    return true;
}

/* The points are midway and within the margin, and may be none. Only A may have a skin. */
LS_KERNEL_ROUTINE void facet_contact(const ls_facet *a, float skin, const ls_facet *b, ls_vec3 normal,
                                     const ls_limits *limits, ls_contact_points *found)
{
    found->count = 0;
    /* A cap goes first, as its outline leaves out the margins of its circle. */
    const bool a_first = facet_is_flat(a) && (!facet_is_flat(b) ||
                                              (a->radius != b->radius ? a->radius > b->radius : a->cosine > b->cosine));
    const ls_facet *first = a_first ? a : b, *second = a_first ? b : a;
    const ls_vec3 outward = a_first ? normal : vec3_neg(normal);
    if (facet_is_flat(first) && !points_over_facet(first, outward, second, skin, limits, found) &&
        facet_is_flat(second))
        points_over_facet(second, vec3_neg(outward), first, 0.0f, limits, found);
    if (found->count > 1 || a->count == 1 || a->radius > 0.0f || b->radius > 0.0f) return;
    ls_segment of_a = outline_ridge(a->corners, a->count, normal);
    const ls_segment of_b = outline_ridge(b->corners, b->count, vec3_neg(normal));
    /* Lines that are sunk into each other are drawn apart, and given a skin that makes up for it. */
    const float sunk = vec3_dot(vec3_sub(of_a.center, of_b.center), normal) + 20.0f * limits->tolerance;
    const float drawn = skin > 0.0f ? 0.0f : float_max(sunk, 0.0f);
    of_a.center = vec3_add_scaled(of_a.center, normal, -drawn);
    found->count += side_by_side_points(of_a, skin + drawn, of_b, 0.0f, normal, limits, found->points + found->count);
}

/* Adds the nearest point unless another does its work. */
LS_KERNEL void points_include(ls_contact_points *found, ls_candidate nearest, const ls_limits *limits)
{
    if (candidates_deepest(found->points, found->count) > nearest.separation + limits->tolerance)
        found->points[found->count++] = nearest;
}

/* From the centre to the nearest part of the surface, roughly. */
LS_KERNEL float convex_thickness(const ls_convex *solid, float skin)
{
    if (solid->type == LS_SHAPE_HULL) return solid->hull->thickness;
    return solid->type <= LS_SHAPE_CAPSULE ? skin : vec3_lowest(solid->half_extents);
}
