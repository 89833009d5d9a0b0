/* The contact points of two hulls, given the feature that separates them best. */
#pragma once
#include "core/geometry/epa.h"
#include "core/geometry/separating_axis.h"

/* A face whose normal has a larger cosine with the contact's is clipped for more points. */
#define LS_FLAT_COSINE 0.999f

typedef struct ls_hull_pair {
    const ls_convex *a, *b;
    ls_limits limits;
} ls_hull_pair;

typedef struct ls_axis {
    ls_vec3 normal;   /* from A to B */
    float separation; /* the true one along the normal, or -FLT_MAX if the feature gives no axis */
    uint32_t feature;
    uint32_t vertex; /* for a face: the other hull's deepest */
} ls_axis;

/* What a feature's manifold shows about it. */
typedef enum ls_fit {
    LS_FIT_NONE,  /* the solids do not meet there */
    LS_FIT_LOCAL, /* they do, but another feature may be shallower */
    LS_FIT_BEST   /* none is, by more than the tolerance */
} ls_fit;

/* Writes the part of the incident face that is over the reference face, seen along `outward`, which points from the
 * reference solid to the incident one. The points are midway and within the margin. */
LS_KERNEL_ROUTINE void clip_faces(const ls_convex *reference, uint32_t face, const ls_convex *incident,
                                  uint32_t incident_face, ls_vec3 outward, const ls_limits *limits, ls_polygon *result)
{
    const ls_plane plane = polyhedron_plane(reference, face);
    const float slant = 1.0f / vec3_dot(plane.normal, outward);
    const ls_hull *hull = incident->hull;
    ls_polygon polygon = *result;
    polygon.count = 0;
    for (uint32_t i = hull->face_starts[incident_face]; i < hull->face_starts[incident_face + 1]; ++i) {
        const ls_vec3 corner = polyhedron_vertex(incident, hull->corners[i]);
        polygon.corners[polygon.count++] = candidate_of(corner, plane_height(plane, corner) * slant);
    }
    hull = reference->hull;
    /* A sharp corner lengthens the slack, by one over its sine. */
    const float slack = float_max(limits->tolerance * hull->bluntness, limits->rounding);
    const uint32_t end = hull->face_starts[face + 1];
    ls_vec3 tail = polyhedron_vertex(reference, hull->corners[end - 1]);
    for (uint32_t i = hull->face_starts[face]; i < end; ++i) {
        const ls_vec3 head = polyhedron_vertex(reference, hull->corners[i]);
        const ls_vec3 side = vec3_cross(vec3_sub(head, tail), outward);
        polygon_clip(&polygon, side, vec3_dot(side, head), slack * vec3_length(side));
        tail = head;
    }
    polygon.count = candidates_center(polygon.corners, polygon.count, vec3_neg(outward), limits->margin);
    *result = polygon;
}

/* A point of one solid that is this deep below every face of the other stays inside through any shorter move, which
 * proves that no axis is shallower. The deepest point and the middle of the patch are the likely ones. */
LS_KERNEL bool depth_is_proved(const ls_convex *reference, ls_vec3 outward, const ls_polygon *patch, float deepest,
                               float needed)
{
    ls_candidate mean = candidate_of(vec3_all(0.0f), 0.0f), lowest = patch->corners[0];
    for (uint32_t i = 0; i < patch->count; ++i) {
        const ls_candidate point = patch->corners[i];
        mean = candidate_of(vec3_add(mean.position, point.position), mean.separation + point.separation);
        if (point.separation <= deepest) lowest = point;
    }
    const float share = 1.0f / (float)patch->count;
    const ls_candidate point = mean.separation * share <= needed
                                   ? candidate_of(vec3_scale(mean.position, share), mean.separation * share)
                                   : lowest;
    return polyhedron_height(reference, vec3_add_scaled(point.position, outward, 0.5f * point.separation)).value <=
           needed;
}

LS_KERNEL_ROUTINE ls_fit face_contact(const ls_hull_pair *pair, const ls_axis *axis, ls_manifold *manifold)
{
    const bool of_a = feature_kind(axis->feature) == LS_FEATURE_FACE_OF_A;
    const ls_convex *reference = of_a ? pair->a : pair->b, *incident = of_a ? pair->b : pair->a;
    const ls_vec3 outward = vec3_scale(axis->normal, float_signed_by(1.0f, of_a));
    ls_candidate scratch[2][LS_MAX_CANDIDATES];
    ls_polygon patch = {scratch[0], scratch[1], 0, LS_MAX_CANDIDATES};
    clip_faces(reference, feature_first(axis->feature), incident,
               polyhedron_facing(incident, axis->vertex, vec3_neg(outward)).index, outward, &pair->limits, &patch);

    const float deepest = candidates_deepest(patch.corners, patch.count);
    const float needed = axis->separation + pair->limits.tolerance;
    if (deepest > needed) return LS_FIT_NONE;
    manifold_fill(manifold, axis->normal, patch.corners, patch.count, &pair->limits);
    return needed >= 0.0f || depth_is_proved(reference, outward, &patch, deepest, needed) ? LS_FIT_BEST : LS_FIT_LOCAL;
}

/* Widens a contact at one point with the patch between two faces there, the first of A and the second of B. */
LS_KERNEL_ROUTINE void patch_contact(const ls_hull_pair *pair, ls_vec3 normal, ls_candidate nearest, ls_found face_a,
                                     ls_found face_b, ls_manifold *manifold)
{
    ls_candidate scratch[2][LS_MAX_CANDIDATES];
    ls_polygon patch = {scratch[0], scratch[1], 0, LS_MAX_CANDIDATES - 1};
    if (face_a.value >= face_b.value)
        clip_faces(pair->a, face_a.index, pair->b, face_b.index, normal, &pair->limits, &patch);
    else
        clip_faces(pair->b, face_b.index, pair->a, face_a.index, vec3_neg(normal), &pair->limits, &patch);
    if (candidates_deepest(patch.corners, patch.count) > nearest.separation + pair->limits.tolerance)
        patch.corners[patch.count++] = nearest;
    manifold_fill(manifold, normal, patch.corners, patch.count, &pair->limits);
}

LS_KERNEL ls_found edge_facing(const ls_convex *solid, ls_hull_edge edge, ls_vec3 direction)
{
    const ls_vec3 local = mat3_apply_transposed(solid->axes, direction);
    const float left = vec3_dot(columns_at(solid->hull->normals, edge.left), local);
    const float right = vec3_dot(columns_at(solid->hull->normals, edge.right), local);
    const ls_found face = {float_max(left, right), left > right ? edge.left : edge.right};
    return face;
}

/* The differences between the solids' points include a cone, from the centres' difference to a disc on the edges'
 * parallelogram. If that holds a ball as deep as the contact, no axis is shallower. */
LS_KERNEL bool edge_depth_is_proved(const ls_hull_pair *pair, const ls_axis *axis, float disc_radius)
{
    const float depth = -axis->separation - pair->limits.tolerance;
    const ls_vec3 centers = vec3_sub(convex_center(pair->b), convex_center(pair->a));
    const float height = vec3_dot(centers, axis->normal) - axis->separation;
    return depth <= 0.0f || disc_radius * height >= 2.0f * depth * (vec3_length(centers) + disc_radius + depth);
}

LS_KERNEL_ROUTINE ls_fit edge_contact(const ls_hull_pair *pair, const ls_axis *axis, ls_manifold *manifold)
{
    const ls_hull_edge edge_a = pair->a->hull->edges[feature_first(axis->feature)];
    const ls_hull_edge edge_b = pair->b->hull->edges[feature_second(axis->feature)];
    const ls_segment a = polyhedron_segment(pair->a, edge_a.tail, edge_a.head);
    const ls_segment b = polyhedron_segment(pair->b, edge_b.tail, edge_b.head);
    const ls_crossing crossing = segments_cross(a, b);
    const ls_vec3 on_a = segment_at(a, crossing.along_a), on_b = segment_at(b, crossing.along_b);
    const ls_vec3 miss = vec3_add_scaled(vec3_sub(on_b, on_a), axis->normal, -axis->separation);
    const float tolerance = pair->limits.tolerance;
    if (vec3_dot(miss, miss) > 0.25f * tolerance * tolerance) return LS_FIT_NONE;

    const ls_candidate nearest = candidate_of(vec3_scale(vec3_add(on_a, on_b), 0.5f), axis->separation);
    const ls_found face_a = edge_facing(pair->a, edge_a, axis->normal);
    const ls_found face_b = edge_facing(pair->b, edge_b, vec3_neg(axis->normal));
    const float cosine = float_max(face_a.value, face_b.value);
    if (cosine > LS_FLAT_COSINE)
        patch_contact(pair, axis->normal, nearest, face_a, face_b, manifold);
    else
        manifold_single(manifold, axis->normal, nearest);
    /* So nearly flat that a face may do as well, and a face is steadier. */
    if (cosine > 0.99999f) return LS_FIT_LOCAL;
    const float room =
        float_min(a.half_length - float_abs(crossing.along_a), b.half_length - float_abs(crossing.along_b));
    return edge_depth_is_proved(pair, axis, room * float_sqrt(crossing.sine_square)) ? LS_FIT_BEST : LS_FIT_LOCAL;
}

/* The fallback for any convex pair, starting from a guess at the normal. Returns true if they are beyond the
 * margin, or apart with nearest features that are neither a face nor two crossing edges. */
LS_KERNEL_ROUTINE bool general_contact(const ls_hull_pair *pair, ls_vec3 guess, ls_manifold *manifold)
{
    const ls_convex *a = pair->a, *b = pair->b;
    ls_simplex simplex;
    simplex_start(&simplex, a, b, guess);
    ls_distance found = gjk_distance(a, b, &simplex, pair->limits.margin);
    if (found.overlap) epa_depth(a, b, simplex, &found);
    if (found.separation > pair->limits.margin) {
        manifold_apart(manifold, found.normal, found.lower_bound - pair->limits.rounding);
        return true;
    }

    const ls_vec3 normal = found.normal, back = vec3_neg(normal);
    const ls_candidate nearest = between_surfaces(found.on_a, normal, found.separation, 0.0f, 0.0f);
    const ls_found face_a = polyhedron_facing(a, convex_support(a, normal), normal);
    const ls_found face_b = polyhedron_facing(b, convex_support(b, back), back);
    if (float_max(face_a.value, face_b.value) > LS_FLAT_COSINE) {
        patch_contact(pair, normal, nearest, face_a, face_b, manifold);
        return false;
    }
    ls_candidate points[3];
    const uint32_t count =
        side_by_side_points(polyhedron_ridge(a, face_a.index, normal), 0.0f, polyhedron_ridge(b, face_b.index, back),
                            0.0f, normal, &pair->limits, points);
    manifold_fill_line(manifold, normal, points, found.overlap ? 0 : count, nearest, &pair->limits);
    return !found.overlap && simplex.count < 3;
}
