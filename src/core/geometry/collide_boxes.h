/* Two boxes: fifteen axes in closed form (Gottschalk, Lin and Manocha, 1996). Features are numbered as by box_as_hull,
 * so the rare cases can be left to collide_hulls. */
#pragma once
#include "core/geometry/hull_contact.h"

typedef struct ls_box_pair {
    ls_vec3 axes[2][3];
    float half[2][3];
    float offset[2][3]; /* from A to B, along each box's axes */
    float cosines[3][3], sizes[3][3];
} ls_box_pair;

typedef struct ls_box_axis {
    float separation;
    uint32_t first, second; /* a box and its axis; or an axis of each box */
} ls_box_axis;

LS_KERNEL void vec3_put(float *values, ls_vec3 v)
{
    values[0] = v.x;
    values[1] = v.y;
    values[2] = v.z;
}

LS_KERNEL void box_pair_set(ls_box_pair *pair, uint32_t side, const ls_convex *box, ls_vec3 offset)
{
    pair->axes[side][0] = box->axes.x;
    pair->axes[side][1] = box->axes.y;
    pair->axes[side][2] = box->axes.z;
    vec3_put(pair->half[side], box->half_extents);
    vec3_put(pair->offset[side], mat3_apply_transposed(box->axes, offset));
}

LS_KERNEL void box_pair_start(ls_box_pair *pair, const ls_convex *a, const ls_convex *b)
{
    const ls_vec3 offset = vec3_sub(b->position, a->position);
    box_pair_set(pair, 0, a, offset);
    box_pair_set(pair, 1, b, offset);
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
    {
        const ls_vec3 row = mat3_apply_transposed(b->axes, pair->axes[0][i]);
        vec3_put(pair->cosines[i], row);
        vec3_put(pair->sizes[i], vec3_abs(row));
    }
}

/* Writes the separations along A's three axes and then B's, and returns the highest. */
LS_KERNEL float box_face_separations(const ls_box_pair *pair, float separations[6])
{
    const float *a = pair->half[0], *b = pair->half[1];
    const float(*sizes)[3] = pair->sizes;
    float highest = -FLT_MAX;
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
    {
        separations[i] =
            (float_abs(pair->offset[0][i]) - a[i]) - (sizes[i][0] * b[0] + sizes[i][1] * b[1] + sizes[i][2] * b[2]);
        separations[3 + i] =
            (float_abs(pair->offset[1][i]) - b[i]) - (sizes[0][i] * a[0] + sizes[1][i] * a[1] + sizes[2][i] * a[2]);
        highest = float_max(highest, float_max(separations[i], separations[3 + i]));
    }
    return highest;
}

/* Of the faces within the tolerance of the highest: the previous one, else the larger box's best, else the other's. */
LS_KERNEL ls_box_axis box_choose_face(const float separations[6], float highest, uint32_t previous, uint32_t larger,
                                      float tolerance)
{
    uint32_t side = feature_kind(previous) - LS_FEATURE_FACE_OF_A, axis = feature_first(previous) / 2;
    if (side > 1 || axis > 2 || separations[3 * side + axis] + tolerance < highest) {
        const float *own = larger ? separations + 3 : separations;
        side = float_max(float_max(own[0], own[1]), own[2]) + 0.5f * tolerance >= highest ? larger : 1 - larger;
        own = side ? separations + 3 : separations;
        axis = own[2] > float_max(own[0], own[1]) ? 2 : own[1] >= own[0];
    }
    const ls_box_axis face = {separations[3 * side + axis], side, axis};
    return face;
}

/* Each separation is lowered by the rounding over the sine, which rules out parallel edges without a test. They are
 * compared as signed squares, to save the roots. */
LS_KERNEL ls_box_axis box_best_edges(const ls_box_pair *pair, float rounding)
{
    const float *a = pair->half[0], *b = pair->half[1], *offset = pair->offset[0];
    float best = -FLT_MAX;
    uint32_t winner = 0;
    LS_UNROLL for (uint32_t n = 0; n < 9; ++n)
    {
        const uint32_t i = n / 3, i1 = (i + 1) % 3, i2 = (i + 2) % 3, j = n % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
        const float first = pair->cosines[i1][j], second = pair->cosines[i2][j];
        const float room = (float_abs(offset[i2] * first - offset[i1] * second) - rounding) -
                           ((a[i1] * pair->sizes[i2][j] + a[i2] * pair->sizes[i1][j]) +
                            (b[j1] * pair->sizes[i][j2] + b[j2] * pair->sizes[i][j1]));
        const float sine_square = first * first + second * second;
        const float square =
            sine_square > LS_EDGE_SINE * LS_EDGE_SINE ? room * float_abs(room) / sine_square : -FLT_MAX;
        winner = square > best ? n : winner;
        best = float_max(square, best);
    }
    const ls_box_axis edges = {float_signed_by(float_sqrt(float_abs(best)), best > 0.0f), winner / 3, winner % 3};
    return edges;
}

/* Also gives the face's feature. */
LS_KERNEL ls_vec3 box_face_normal(const ls_box_pair *pair, ls_box_axis face, uint32_t *feature)
{
    const uint32_t forward = pair->offset[face.first][face.second] >= 0.0f;
    *feature = feature_of(LS_FEATURE_FACE_OF_A + face.first, 2 * face.second + (forward == face.first), 0);
    return vec3_scale(pair->axes[face.first][face.second], float_signed_by(1.0f, forward));
}

LS_KERNEL bool box_face_contact(const ls_box_pair *pair, const ls_convex *a, const ls_convex *b, ls_box_axis face,
                                const ls_limits *limits, uint32_t *feature, ls_manifold *manifold)
{
    const ls_vec3 normal = box_face_normal(pair, face, feature), center = face.first ? b->position : a->position;
    const float *half = pair->half[face.first];
    ls_plane plane;
    plane.normal = vec3_scale(normal, float_signed_by(1.0f, !face.first));
    plane.offset = vec3_dot(plane.normal, center) + half[face.second];
    ls_candidate scratch[2][12];
    ls_polygon patch = {scratch[0], scratch[1], 4, 12};
    box_facing_corners(face.first ? a : b, plane, patch.corners);
    for (uint32_t turn = 1; turn < 3; ++turn) {
        const uint32_t across = (face.second + turn) % 3;
        const ls_vec3 side = pair->axes[face.first][across];
        const float middle = vec3_dot(side, center);
        polygon_clip(&patch, side, half[across] + middle, limits->tolerance);
        polygon_clip(&patch, vec3_neg(side), half[across] - middle, limits->tolerance);
    }
    const uint32_t count = candidates_center(patch.corners, patch.count, vec3_neg(plane.normal), limits->margin);
    if (candidates_deepest(patch.corners, count) > face.separation + 2.0f * limits->tolerance) return false;
    manifold_fill(manifold, normal, patch.corners, count, limits);
    return true;
}

/* The edge along `axis` that leads in `direction`. Raises `cosine` to that of its nearer face. */
LS_KERNEL ls_segment box_leading_edge(const ls_box_pair *pair, uint32_t side, ls_vec3 center, uint32_t axis,
                                      ls_vec3 direction, uint32_t *number, float *cosine)
{
    *number = 4 * axis;
    LS_UNROLL for (uint32_t turn = 1; turn < 3; ++turn)
    {
        const uint32_t across = (axis + turn) % 3;
        const float lean = vec3_dot(pair->axes[side][across], direction);
        center =
            vec3_add_scaled(center, pair->axes[side][across], float_signed_by(pair->half[side][across], lean > 0.0f));
        *number += turn * (lean > 0.0f);
        *cosine = float_max(*cosine, float_abs(lean));
    }
    return segment_of(center, pair->axes[side][axis], pair->half[side][axis]);
}

LS_KERNEL bool box_edge_contact(const ls_box_pair *pair, const ls_convex *a, const ls_convex *b, ls_box_axis edges,
                                const ls_limits *limits, uint32_t *feature, ls_manifold *manifold)
{
    const ls_vec3 across = vec3_cross(pair->axes[0][edges.first], pair->axes[1][edges.second]);
    const bool forward = vec3_dot(across, vec3_sub(b->position, a->position)) >= 0.0f;
    const ls_vec3 normal = vec3_scale(across, float_signed_by(1.0f, forward) / vec3_length(across));
    uint32_t of_a = 0, of_b = 0;
    float cosine = 0.0f;
    const ls_segment edge_a = box_leading_edge(pair, 0, a->position, edges.first, normal, &of_a, &cosine);
    const ls_segment edge_b = box_leading_edge(pair, 1, b->position, edges.second, vec3_neg(normal), &of_b, &cosine);
    *feature = feature_of(LS_FEATURE_EDGES, of_a, of_b);
    if (edges.separation > limits->margin) {
        manifold_apart(manifold, normal, edges.separation - limits->rounding);
        return true;
    }
    if (cosine > LS_FLAT_COSINE) return false;
    const ls_crossing crossing = segments_cross(edge_a, edge_b);
    const ls_vec3 on_a = segment_at(edge_a, crossing.along_a), on_b = segment_at(edge_b, crossing.along_b);
    const ls_vec3 offset = vec3_sub(on_b, on_a), miss = vec3_across(offset, normal);
    const float separation = vec3_dot(offset, normal);
    if (vec3_dot(miss, miss) > limits->tolerance * limits->tolerance || separation > limits->margin) return false;
    manifold_single(manifold, normal, candidate_of(vec3_scale(vec3_add(on_a, on_b), 0.5f), separation));
    return true;
}

/* False, with the likeliest feature, where collide_hulls is needed. */
LS_KERNEL bool collide_boxes(const ls_convex *a, const ls_convex *b, float margin, uint32_t *feature,
                             ls_manifold *manifold)
{
    if (feature_kind(*feature) == LS_FEATURE_DIRECTION) return false;
    ls_box_pair pair;
    float separations[6];
    box_pair_start(&pair, a, b);
    const float highest = box_face_separations(&pair, separations), rounding = convex_rounding(a) + convex_rounding(b);
    if (highest > margin) {
        const ls_box_axis face = box_choose_face(separations, highest, *feature, 0, 0.0f);
        manifold_apart(manifold, box_face_normal(&pair, face, feature), highest - rounding);
        return true;
    }
    const ls_limits limits = limits_of(margin, rounding, float_min(a->radius, b->radius),
                                       vec3_lowest(vec3_min(a->half_extents, b->half_extents)));
    const ls_box_axis face = box_choose_face(separations, highest, *feature, b->radius > a->radius, limits.tolerance);
    const ls_box_axis edges = box_best_edges(&pair, rounding);
    const float lead = feature_kind(*feature) == LS_FEATURE_EDGES ? 0.5f * limits.tolerance : limits.tolerance;
    if (edges.separation > float_min(face.separation + lead, margin))
        return box_edge_contact(&pair, a, b, edges, &limits, feature, manifold);
    return box_face_contact(&pair, a, b, face, &limits, feature, manifold);
}
