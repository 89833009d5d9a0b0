/* A sphere or capsule with a hull, or a capsule with a box: the distance from its core, less its radius. */
#pragma once
#include "core/geometry/epa.h"
#include "core/geometry/feature.h"
#include "core/geometry/polyhedron.h"

/* A capsule lies on a face whose normal has at least this cosine with the contact's. */
#define LS_LYING_COSINE 0.98f

/* Writes a point at each end of the part of the core that is over the face, seen along the normal. */
LS_KERNEL uint32_t capsule_on_face(ls_segment core, float radius, const ls_convex *solid, uint32_t face, ls_vec3 normal,
                                   const ls_limits *limits, ls_candidate points[2])
{
    const ls_hull *hull = solid->hull;
    const ls_vec3 center = convex_to_local(solid, core.center), axis = mat3_apply_transposed(solid->axes, core.axis);
    const ls_vec3 down = mat3_apply_transposed(solid->axes, normal);
    const uint32_t end = hull->face_starts[face + 1];
    float span[2] = {-core.half_length, core.half_length};
    ls_vec3 tail = columns_at(hull->vertices, hull->corners[end - 1]);
    for (uint32_t i = hull->face_starts[face]; i < end; ++i) {
        const ls_vec3 head = columns_at(hull->vertices, hull->corners[i]),
                      outward = vec3_cross(down, vec3_sub(head, tail));
        const float outside = vec3_dot(outward, vec3_sub(center, tail)), rate = vec3_dot(outward, axis);
        const float swing = float_abs(rate) * core.half_length, slack = limits->tolerance * vec3_length(outward);
        tail = head;
        if (outside + swing <= slack) continue;
        if (outside - swing >= 0.0f) return 0;
        if (rate > 0.0f)
            span[1] = float_min(span[1], -outside / rate);
        else
            span[0] = float_max(span[0], -outside / rate);
    }
    if (span[1] - span[0] <= limits->spacing) return 0;

    const ls_plane plane = polyhedron_plane(solid, face);
    const float cosine = -vec3_dot(plane.normal, normal);
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2; ++i) {
        const ls_vec3 on_core = segment_at(core, span[i]);
        points[count] = between_surfaces(on_core, normal, plane_height(plane, on_core) / cosine, radius, 0.0f);
        count += points[count].separation <= limits->margin;
    }
    return count;
}

/* Gives a capsule that lies on a face or along an edge a point at each end. */
LS_KERNEL_ROUTINE void widen_capsule_contact(const ls_convex *a, float radius, ls_convex *b, ls_candidate nearest,
                                             float margin, ls_manifold *manifold)
{
    ls_box_hull storage;
    if (b->type == LS_SHAPE_BOX) box_as_hull(b, &storage);
    const ls_limits limits = limits_of(margin, convex_rounding(a) + convex_rounding(b), float_min(a->radius, b->radius),
                                       float_min(radius, b->hull->thickness));
    const ls_segment core = segment_of(a->position, a->axes.y, a->half_extents.y);
    const ls_vec3 normal = manifold->normal, outward = vec3_neg(normal);
    const ls_found face = polyhedron_facing(b, convex_support(b, outward), outward);
    ls_candidate points[3];
    uint32_t count = 0;
    if (face.value > LS_LYING_COSINE) count = capsule_on_face(core, radius, b, face.index, normal, &limits, points);
    if (count == 0)
        count =
            side_by_side_points(core, radius, polyhedron_ridge(b, face.index, outward), 0.0f, normal, &limits, points);
    manifold_fill_line(manifold, normal, points, count, nearest, &limits);
    if (b->type == LS_SHAPE_BOX) b->hull = NULL;
}

LS_KERNEL_ROUTINE void core_depth(const ls_convex *a, const ls_convex *b, const ls_simplex *simplex, ls_distance *found)
{
    if (a->type != LS_SHAPE_SPHERE) {
        epa_depth(a, b, *simplex, found);
        return;
    }
    const ls_found face = polyhedron_height(b, a->position);
    found->normal = vec3_neg(polyhedron_plane(b, face.index).normal);
    found->on_a = a->position;
    found->separation = found->lower_bound = face.value;
}

/* B has a hull if A is a sphere. */
LS_KERNEL void collide_core(const ls_convex *a, float radius, ls_convex *b, float margin, uint32_t *feature,
                            ls_manifold *manifold)
{
    ls_simplex simplex;
    simplex_from_feature(&simplex, a, b, *feature);
    ls_distance found = gjk_distance(a, b, &simplex, radius + margin);
    *feature = feature_of_simplex(&simplex);
    if (found.overlap) core_depth(a, b, &simplex, &found);

    const ls_candidate nearest = between_surfaces(found.on_a, found.normal, found.separation, radius, 0.0f);
    if (nearest.separation > margin) {
        manifold_apart(manifold, found.normal, found.lower_bound - radius - (convex_rounding(a) + convex_rounding(b)));
        return;
    }
    manifold_single(manifold, found.normal, nearest);
    if (a->type == LS_SHAPE_CAPSULE && float_abs(vec3_dot(a->axes.y, found.normal)) < LS_PARALLEL_SINE)
        widen_capsule_contact(a, radius, b, nearest, margin, manifold);
}
