/* Two hulls, either of which may be a box. Most calls end with the remembered feature, which either still separates
 * them or proves itself the best; the others search all axes. */
#pragma once
#include "core/geometry/hull_contact.h"

/* Only large hulls that are deep in each other have more, and EPA then finds the axis sooner. */
enum { LS_MOST_EDGE_PAIRS = 40000 };

LS_KERNEL void face_axis(const ls_convex *solid, const ls_convex *other, ls_axis *axis)
{
    if (feature_first(axis->feature) >= solid->hull->face_count) return;
    const ls_plane plane = polyhedron_plane(solid, feature_first(axis->feature));
    const ls_found deepest = hull_support(other->hull, mat3_apply_transposed(other->axes, vec3_neg(plane.normal)));
    axis->normal = vec3_scale(plane.normal, float_signed_by(1.0f, feature_kind(axis->feature) == LS_FEATURE_FACE_OF_A));
    axis->separation = plane_height(plane, other->position) - deepest.value;
    axis->vertex = deepest.index;
}

LS_KERNEL ls_vec3 edge_vector(const ls_convex *solid, ls_hull_edge edge)
{
    const ls_vec3_columns vertices = solid->hull->vertices;
    return mat3_apply(solid->axes, vec3_sub(columns_at(vertices, edge.head), columns_at(vertices, edge.tail)));
}

LS_KERNEL void edge_axis(const ls_convex *a, const ls_convex *b, ls_axis *axis)
{
    const uint32_t of_a = feature_first(axis->feature), of_b = feature_second(axis->feature);
    if (of_a >= a->hull->edge_count || of_b >= b->hull->edge_count) return;
    const ls_hull_edge edge = a->hull->edges[of_a];
    const ls_vec3 along_a = edge_vector(a, edge), along_b = edge_vector(b, b->hull->edges[of_b]);
    const ls_vec3 across = vec3_cross(along_a, along_b);
    const float square = vec3_dot(across, across);
    if (square <= 0.5f * LS_EDGE_SINE * LS_EDGE_SINE * vec3_dot(along_a, along_a) * vec3_dot(along_b, along_b) + 1e-36f)
        return;
    const ls_vec3 fold = vec3_sub(columns_at(a->hull->normals, edge.left), columns_at(a->hull->normals, edge.right));
    const ls_vec3 direction =
        vec3_scale(across, float_signed_by(1.0f, vec3_dot(mat3_apply(a->axes, fold), along_b) > 0.0f));
    const float inverse = 1.0f / float_sqrt(square);
    axis->normal = vec3_scale(direction, inverse);
    axis->separation = separation_along(a, b, direction) * inverse;
}

LS_KERNEL_ROUTINE void axis_of_feature(const ls_convex *a, const ls_convex *b, uint32_t feature, ls_axis *axis)
{
    const uint32_t kind = feature_kind(feature);
    axis->normal = a->axes.y;
    axis->separation = -FLT_MAX;
    axis->feature = feature;
    axis->vertex = 0;
    if (kind == LS_FEATURE_FACE_OF_A || kind == LS_FEATURE_FACE_OF_B) {
        face_axis(kind == LS_FEATURE_FACE_OF_A ? a : b, kind == LS_FEATURE_FACE_OF_A ? b : a, axis);
    } else if (kind == LS_FEATURE_EDGES) {
        edge_axis(a, b, axis);
    } else if (kind == LS_FEATURE_DIRECTION) {
        axis->normal = mat3_apply(a->axes, feature_direction(feature));
        axis->separation = separation_along(a, b, axis->normal);
    }
}

LS_KERNEL bool is_face(const ls_axis *axis)
{
    const uint32_t kind = feature_kind(axis->feature);
    return kind == LS_FEATURE_FACE_OF_A || kind == LS_FEATURE_FACE_OF_B;
}

/* Fills the manifold unless the fit is LS_FIT_NONE. */
LS_KERNEL ls_fit try_axis(const ls_hull_pair *pair, const ls_axis *axis, ls_manifold *manifold)
{
    if (axis->separation > pair->limits.margin) {
        manifold_apart(manifold, axis->normal, axis->separation - pair->limits.rounding);
        return LS_FIT_BEST;
    }
    if (axis->separation == -FLT_MAX) return LS_FIT_NONE;
    if (is_face(axis)) return face_contact(pair, axis, manifold);
    return feature_kind(axis->feature) == LS_FEATURE_EDGES ? edge_contact(pair, axis, manifold) : LS_FIT_NONE;
}

LS_KERNEL uint32_t feature_of_normal(const ls_convex *a, ls_vec3 normal)
{
    return feature_of_direction(mat3_apply_transposed(a->axes, normal));
}

/* Edges that meet in a contact shallower than the faces' lie near the other solid, so near its best face's plane. */
LS_KERNEL_ROUTINE void search_edges(const ls_hull_pair *pair, const ls_axis *of_a, const ls_axis *of_b, ls_axis *edges)
{
    const float reach =
        float_max(-float_max(of_a->separation, of_b->separation), pair->limits.margin) + pair->limits.tolerance;
    ls_edge_list near_a, near_b;
    list_edges_near(pair->a, polyhedron_plane(pair->b, feature_first(of_b->feature)), reach, &near_a);
    list_edges_near(pair->b, polyhedron_plane(pair->a, feature_first(of_a->feature)), reach, &near_b);
    const uint32_t feature = near_a.count * near_b.count <= LS_MOST_EDGE_PAIRS
                                 ? best_edges(pair->a, &near_a, pair->b, &near_b)
                                 : feature_of_normal(pair->a, convex_separation(pair->a, pair->b, of_a->normal).normal);
    axis_of_feature(pair->a, pair->b, feature, edges);
}

/* Returns the feature chosen. The manifold holds the previous feature's contact, if that has a fit. */
LS_KERNEL_ROUTINE uint32_t search_axes(const ls_hull_pair *pair, const ls_axis *previous, ls_fit previous_fit,
                                       ls_manifold *manifold)
{
    const ls_convex *a = pair->a, *b = pair->b;
    const float tolerance = pair->limits.tolerance;
    ls_axis of_a, of_b, edges;
    axis_of_feature(a, b, feature_of(LS_FEATURE_FACE_OF_A, best_face(a, b), 0), &of_a);
    axis_of_feature(a, b, feature_of(LS_FEATURE_FACE_OF_B, best_face(b, a), 0), &of_b);
    /* The larger solid's face wins a tie, as it tilts less. */
    const float bias = float_signed_by(0.5f * tolerance, b->radius > a->radius);
    const ls_axis *face = of_b.separation + bias > of_a.separation ? &of_b : &of_a;
    const float best = float_max(of_a.separation, of_b.separation);
    if (best > pair->limits.margin) face = of_b.separation > of_a.separation ? &of_b : &of_a;

    ls_fit fit = previous_fit;
    if (is_face(previous) && previous_fit != LS_FIT_NONE && previous->separation + tolerance >= best &&
        best <= pair->limits.margin)
        face = previous;
    else if (face->feature != previous->feature)
        fit = try_axis(pair, face, manifold);
    if (fit == LS_FIT_BEST) return face->feature;

    search_edges(pair, &of_a, &of_b, &edges);
    if (fit == LS_FIT_LOCAL && edges.separation <= float_min(face->separation + tolerance, pair->limits.margin))
        return face->feature;
    if (edges.separation + tolerance >= best && try_axis(pair, &edges, manifold) != LS_FIT_NONE) return edges.feature;
    const ls_axis *other = face == &of_a ? &of_b : &of_a;
    if (other->separation + tolerance >= float_max(best, edges.separation) &&
        try_axis(pair, other, manifold) != LS_FIT_NONE)
        return other->feature;

    general_contact(pair, edges.separation > best ? edges.normal : face->normal, manifold);
    return feature_of_normal(a, manifold->normal);
}

/* Both have hulls. */
LS_KERNEL void collide_hulls(const ls_convex *a, const ls_convex *b, float margin, uint32_t *feature,
                             ls_manifold *manifold)
{
    ls_axis previous;
    axis_of_feature(a, b, *feature, &previous);
    const ls_hull_pair pair = {a, b,
                               limits_of(margin, convex_rounding(a) + convex_rounding(b),
                                         float_min(a->radius, b->radius),
                                         float_min(a->hull->thickness, b->hull->thickness))};
    const ls_fit fit = try_axis(&pair, &previous, manifold);
    if (fit == LS_FIT_BEST) return;
    if (feature_kind(*feature) == LS_FEATURE_DIRECTION && previous.separation > 0.0f &&
        general_contact(&pair, previous.normal, manifold))
        *feature = feature_of_normal(a, manifold->normal);
    else
        *feature = search_axes(&pair, &previous, fit, manifold);
}
