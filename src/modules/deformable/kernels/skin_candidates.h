/* Finds a triangle's pairs. Its candidates are sifted a batch at a time, across lanes, and the few left are measured.
 */
#pragma once
#include "core/geometry/surface/walk.h"
#include "modules/deformable/kernels/point_lanes.h"
#include "modules/deformable/kernels/skin_search.h"

/* Of one kind. A batch is as large at every width, so that pairs are kept in the same order. */
typedef struct ls_skin_candidates {
    uint32_t vertices[4][LS_CONSTRAINT_BATCH];
    uint32_t count, is_of_edges, triangle;
} ls_skin_candidates;

/* Keeps the nearest for the triangle. */
LS_KERNEL_ROUTINE void consider_pair(const ls_skin_work *job, uint32_t triangle, ls_skin_pair *pair)
{
    const ls_vec3 way = weigh_pair(job, pair);
    const float *weights = pair->stencil.weights;
    /* At an end of either edge, a vertex and a triangle stand for them. */
    if (pair->is_of_edges && weights[0] * weights[1] * weights[2] * weights[3] == 0.0f) return;
    const float distance = vec3_length(way);
    const float closing = -vec3_dot(way, stencil_motion(job, &pair->stencil)) * float_inverse(distance);
    pair->least[0] = distance - float_max(closing, 0.0f) * job->horizon;
    if (!(pair->least[0] < LS_PAIR_REACH * job->thickness) ||
        !(pair->least[0] < LS_PAIR_REACH * pair_thickness(job, &pair->stencil)))
        return;
    pair->least[0] = distance;
    uint32_t place = job->pair_counts[triangle];
    if (place < LS_TRIANGLE_PAIRS) {
        ++job->pair_counts[triangle];
    } else {
        place = 0;
        for (uint32_t i = 1; i < LS_TRIANGLE_PAIRS; ++i)
            if (pair_at(job, triangle, i)->least[0] > pair_at(job, triangle, place)->least[0]) place = i;
        if (pair_at(job, triangle, place)->least[0] <= distance) return;
    }
    *pair_at(job, triangle, place) = *pair;
}

/* How far the origin is outside the side from one corner to the next, times the length of `front`. */
LS_KERNEL lane beyond_side(lane3 from, lane3 to, lane3 front)
{
    const lane3 side = lane3_sub(to, from);
    return lane3_dot(lane3_cross(side, from), front) / lane_max(lane3_length(side), lane_of(LS_TINY));
}

LS_KERNEL lane_mask vertex_may_meet(const lane_point points[4], float reach, float horizon)
{
    lane3 corners[3];
    lane fastest = lane_of(0.0f);
    LS_UNROLL for (int i = 0; i < 3; ++i)
    {
        const lane3 motion = lane3_sub(points[i + 1].moved, points[0].moved);
        corners[i] = lane3_sub(points[i + 1].position, points[0].position);
        fastest = lane_max(fastest, lane3_dot(motion, motion));
    }
    const lane3 front = lane3_cross(lane3_sub(corners[1], corners[0]), lane3_sub(corners[2], corners[0]));
    const lane height = lane3_dot(front, corners[0]), most = reach + lane_sqrt(fastest) * horizon;
    const lane beyond =
        lane_max(lane_max(beyond_side(corners[0], corners[1], front), beyond_side(corners[1], corners[2], front)),
                 lane_max(beyond_side(corners[2], corners[0], front), lane_of(0.0f)));
    return lane_less_equal(height * height + beyond * beyond, most * most * lane3_dot(front, front));
}

/* Only if their lines are nearest within both. */
LS_KERNEL lane_mask edges_may_meet(const lane_point points[4], float reach, float horizon)
{
    const lane3 a = lane3_sub(points[1].position, points[0].position),
                b = lane3_sub(points[3].position, points[2].position);
    const lane3 way = lane3_sub(points[2].position, points[0].position), across = lane3_cross(a, b);
    const lane square = lane3_dot(across, across), inverse = lane_inverse(square);
    const lane s = lane3_dot(lane3_cross(way, b), across) * inverse,
               t = lane3_dot(lane3_cross(way, a), across) * inverse;
    const lane3 motion = lane3_sub(lane3_add_scaled(points[0].moved, lane3_sub(points[1].moved, points[0].moved), s),
                                   lane3_add_scaled(points[2].moved, lane3_sub(points[3].moved, points[2].moved), t));
    const lane gap = lane_abs(lane3_dot(way, across)) - lane_abs(lane3_dot(motion, across)) * horizon;
    return mask_and(mask_and(lane_positive(lane_min(s, t)), lane_less(lane_max(s, t), lane_of(1.0f))),
                    lane_less(gap, reach * lane_sqrt(square)));
}

LS_KERNEL_ROUTINE void sift_candidates(const ls_skin_work *job, ls_skin_candidates *batch)
{
    const float reach = LS_PAIR_REACH * job->thickness;
    uint32_t bits = 0;
    for (uint32_t at = 0; at < batch->count; at += LS_LANES) {
        lane_point points[4];
        LS_UNROLL for (int i = 0; i < 4; ++i) points[i] = gather_points(job->work.points, batch->vertices[i] + at);
        bits |= mask_bits(batch->is_of_edges ? edges_may_meet(points, reach, job->horizon)
                                             : vertex_may_meet(points, reach, job->horizon))
                << at;
    }
    for (bits &= (1U << batch->count) - 1; bits; bits &= bits - 1) {
        ls_skin_pair pair;
        for (uint32_t i = 0; i < 4; ++i) pair.stencil.vertices[i] = batch->vertices[i][lowest_bit(bits)];
        pair.normal = vec3_all(0.0f);
        pair.least[1] = pair.shortfall = 0.0f;
        pair.is_of_edges = batch->is_of_edges;
        consider_pair(job, batch->triangle, &pair);
    }
    batch->count = 0;
}

LS_KERNEL void add_candidate(const ls_skin_work *job, ls_skin_candidates *batch, uint32_t a, uint32_t b, uint32_t c,
                             uint32_t d, bool counts)
{
    const uint32_t at = batch->count;
    batch->vertices[0][at] = a, batch->vertices[1][at] = b, batch->vertices[2][at] = c, batch->vertices[3][at] = d;
    batch->count += counts;
    if (batch->count == LS_CONSTRAINT_BATCH) sift_candidates(job, batch);
}

LS_KERNEL void add_triangle(const ls_skin_work *job, ls_skin_candidates batches[2], uint32_t other)
{
    const ls_skin_triangle a = job->skin.triangles[batches[0].triangle], b = job->skin.triangles[other];
    const uint32_t p[4] = {a.corners[0], a.corners[1], a.corners[2], a.corners[0]};
    const uint32_t q[4] = {b.corners[0], b.corners[1], b.corners[2], b.corners[0]};
    for (uint32_t i = 0; i < 3; ++i) {
        if (a.owns >> i & 1)
            add_candidate(job, batches, p[i], q[0], q[1], q[2], (p[i] != q[0]) & (p[i] != q[1]) & (p[i] != q[2]));
        add_candidate(job, batches, q[i], p[0], p[1], p[2],
                      (b.owns >> i & 1) & (q[i] != p[0]) & (q[i] != p[1]) & (q[i] != p[2]));
        for (uint32_t k = 0; k < 3 && a.owns >> (3 + i) & 1; ++k)
            add_candidate(job, batches + 1, p[i], p[i + 1], q[k], q[k + 1],
                          (b.owns >> (3 + k) & 1) & (p[i] != q[k]) & (p[i] != q[k + 1]) & (p[i + 1] != q[k]) &
                              (p[i + 1] != q[k + 1]));
    }
}

/* Of two triangles, the earlier finds the later. Returns how many it found. */
LS_KERNEL uint32_t search_patch(const ls_skin_work *job, ls_skin_candidates batches[2], uint32_t patch)
{
    const uint32_t triangle = batches[0].triangle, first = patch * LS_PATCH_TRIANGLES;
    const ls_box box = job->triangle_bounds[triangle].box;
    uint32_t bits = 0;
    if (!boxes_touch(&box, &job->patch_bounds[patch].box)) return 0;
    for (uint32_t at = 0; at < LS_PATCH_TRIANGLES; at += LS_LANES) {
        const void *rows[LS_LANES];
        lane row[8];
        LS_EACH_LANE (i) rows[i] = job->triangle_bounds + first + at + i;
        lane_gather(rows, 0, row);
        bits |= boxes_met(&box, lane3_at(row), lane3_at(row + 3)) << at;
    }
    bits &= (1U << (skin_patch_end(&job->skin, patch) - first)) - 1;
    if (triangle >= first) bits &= ~1U << (triangle - first);
    for (uint32_t left = bits; left; left &= left - 1) add_triangle(job, batches, first + lowest_bit(left));
    return count_bits(bits);
}

LS_KERNEL_ROUTINE void pair_triangle(const ls_skin_work *job, uint32_t triangle, const ls_patch_partners *partners)
{
    /* So that a surface that is crushed to a point does not take the square of its size. */
    enum { MOST_FOUND = 512 };
    const uint32_t last = partners->patches[partners->count - 1];
    const uint32_t more = partners->count == LS_PATCH_PARTNERS ? skin_patch_count(&job->skin) - last - 1 : 0;
    ls_skin_candidates batches[2] = {{{{0}}, 0, 0, triangle}, {{{0}}, 0, 1, triangle}};
    for (uint32_t i = 0, found = 0; i < partners->count + more && found < MOST_FOUND; ++i)
        found +=
            search_patch(job, batches, i < partners->count ? partners->patches[i] : last + 1 + i - partners->count);
    sift_candidates(job, batches);
    sift_candidates(job, batches + 1);
}

LS_KERNEL void pair_triangles(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    const ls_patch_partners *partners = &job->partners[at / LS_PATCH_TRIANGLES];
    (void)worker;
    for (uint32_t triangle = at; triangle < u32_min(at + LS_LANES, job->skin.triangle_count); ++triangle) {
        job->pair_counts[triangle] = 0;
        if (partners->count) pair_triangle(job, triangle, partners);
    }
}
