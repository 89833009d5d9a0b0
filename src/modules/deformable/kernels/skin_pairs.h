/* Pairs of a vertex and a triangle, or of two edges, and the planes that stand for them. An item is a patch, whose
 * pairs fill the lanes. */
#pragma once
#include "modules/deformable/kernels/skin_bounds.h"

/* In a crush not every pair can keep its thickness, so the last passes ask only for this share of it. */
#define LS_SKIN_CORE 0.5f

LS_KERNEL uint32_t pair_room(uint32_t kind)
{
    return LS_CONSTRAINT_BATCH * (uint32_t)(kind == LS_EDGE_PAIRS ? LS_EDGE_BATCHES : LS_VERTEX_BATCHES);
}

LS_KERNEL ls_pair_batch *pair_batches(const ls_skin_work *job, uint32_t patch, uint32_t kind)
{
    return &job->pairs[(size_t)patch * (LS_VERTEX_BATCHES + LS_EDGE_BATCHES) + (size_t)kind * LS_VERTEX_BATCHES];
}

/* As many of a patch's pairs as there are lanes. */
typedef struct lane_pairs {
    ls_pair_batch *batch;
    uint32_t at, bits;
} lane_pairs;

LS_KERNEL lane_pairs pairs_from(const ls_skin_work *job, uint32_t patch, uint32_t kind, uint32_t first)
{
    const uint32_t count = u32_min(job->patch_pairs[patch].counts[kind] - first, LS_LANES);
    const lane_pairs pairs = {pair_batches(job, patch, kind) + first / LS_CONSTRAINT_BATCH, first % LS_CONSTRAINT_BATCH,
                              (1U << count) - 1};
    return pairs;
}

#define LS_EACH_LANES_OF_PAIRS(job, patch, kind, first) \
    for (uint32_t kind = 0; (kind) < 2; ++(kind))       \
        for (uint32_t first = 0; (first) < (job)->patch_pairs[patch].counts[kind]; (first) += LS_LANES)

#define LS_EACH_PATCH_FROM(job, patch, at) \
    for (uint32_t patch = (at); (patch) < u32_min((at) + LS_LANES, skin_patch_count(&(job)->skin)); ++(patch))

LS_KERNEL lane share_along_line(lane3 to, lane3 line)
{
    return lane_clamp(lane3_dot(to, line) * lane_inverse(lane3_dot(line, line)), lane_of(0.0f), lane_of(1.0f));
}

LS_KERNEL lane square_at(lane3 from, lane3 line, lane share)
{
    const lane3 at = lane3_add_scaled(from, line, share);
    return lane3_dot(at, at);
}

/* As nearest_weights. */
LS_KERNEL lane3 lane_nearest_weights(lane3 a, lane3 b, lane3 c)
{
    const lane3 ab = lane3_sub(b, a), bc = lane3_sub(c, b), ca = lane3_sub(a, c), front = lane3_cross(ab, bc);
    const lane3 areas = lane3_of(lane3_dot(front, lane3_cross(b, bc)), lane3_dot(front, lane3_cross(c, ca)),
                                 lane3_dot(front, lane3_cross(a, ab)));
    const lane u = share_along_line(lane3_neg(a), ab), v = share_along_line(lane3_neg(b), bc);
    const lane w = share_along_line(lane3_neg(c), ca), zero = lane_of(0.0f);
    const lane to_ab = square_at(a, ab, u), to_bc = square_at(b, bc, v), to_ca = square_at(c, ca, w);
    const lane3 on_side = lane3_select(
        lane_less_equal(to_ab, lane_min(to_bc, to_ca)), lane3_of(1.0f - u, u, zero),
        lane3_select(lane_less_equal(to_bc, to_ca), lane3_of(zero, 1.0f - v, v), lane3_of(w, zero, 1.0f - w)));
    return lane3_select(lane_greater(lane_min(lane_min(areas.x, areas.y), areas.z), lane_of(1e-30f)),
                        lane3_scale(areas, lane_inverse(areas.x + areas.y + areas.z)), on_side);
}

/* Sets the weights for the nearest places as the substep began, and returns the way between them. */
LS_KERNEL lane3 weigh_pairs(const ls_skin_work *job, lane_pairs pairs, uint32_t kind)
{
    lane3 places[4];
    lane weights[4];
    LS_UNROLL for (int i = 0; i < 4; ++i) places[i] =
        gather_points(job->work.points, pairs.batch->vertices[i] + pairs.at).position;
    const lane3 a = lane3_sub(places[1], places[0]), b = lane3_sub(places[2], places[0]);
    const lane3 c = lane3_sub(places[3], places[0]);
    if (kind == LS_EDGE_PAIRS) {
        const lane3 d = lane3_sub(c, b), across = lane3_cross(a, d);
        const lane t = share_along_line(lane3_sub(lane3_scale(a, share_along_line(lane3_cross(b, d), across)), b), d);
        const lane s = share_along_line(lane3_add_scaled(b, d, t), a);
        weights[0] = 1.0f - s, weights[1] = s, weights[2] = t - 1.0f, weights[3] = -t;
    } else {
        const lane3 nearest = lane_nearest_weights(a, b, c);
        weights[0] = lane_of(1.0f), weights[1] = -nearest.x, weights[2] = -nearest.y, weights[3] = -nearest.z;
    }
    LS_UNROLL for (int i = 0; i < 4; ++i) lane_store(pairs.batch->weights[i] + pairs.at, weights[i]);
    return lane3_add_scaled(lane3_add_scaled(lane3_scale(a, weights[1]), b, weights[2]), c, weights[3]);
}

/* After a search. The spare lanes of the last batches get vertices that may be read. */
LS_KERNEL void start_pairs(const ls_skin_work *job, uint32_t patch)
{
    for (uint32_t kind = 0; kind < 2; ++kind) {
        const uint32_t count = job->patch_pairs[patch].counts[kind];
        for (uint32_t at = count % LS_CONSTRAINT_BATCH; at % LS_LANES; ++at)
            for (uint32_t i = 0; i < 4; ++i)
                pair_batches(job, patch, kind)[count / LS_CONSTRAINT_BATCH].vertices[i][at] = 0;
    }
    job->patch_pairs[patch].is_new = 1;
}

/* Places that are near at rest must not push each other there. */
LS_KERNEL lane thickness_between(const ls_skin_work *job, lane_pairs pairs)
{
    lane3 way = lane3_zero(), first = lane3_zero();
    LS_UNROLL for (int k = 0; k < 4; ++k)
    {
        float x[LS_LANES], y[LS_LANES], z[LS_LANES];
        LS_EACH_LANE (i) {
            const ls_vec3 rest = job->skin.rest[pairs.batch->vertices[k][pairs.at + (uint32_t)i]];
            x[i] = rest.x, y[i] = rest.y, z[i] = rest.z;
        }
        const lane3 rest = lane3_of(lane_load(x), lane_load(y), lane_load(z));
        if (!k) first = rest;
        way = lane3_add_scaled(way, lane3_sub(rest, first), lane_load(pairs.batch->weights[k] + pairs.at));
    }
    return lane_min(lane_of(job->thickness), 0.5f * lane3_length(way));
}

/* What a gap must grow by in this substep, which is negative if it may shrink. */
LS_KERNEL lane least_growth(lane gap, lane most_push)
{
    return lane_select(lane_positive(gap), -gap, lane_min(-0.5f * gap, most_push));
}

/* Each pair becomes a plane for the substep. One that has just crossed keeps the side that it came from. */
LS_KERNEL void aim_pairs(const ls_skin_work *job, lane_pairs pairs, uint32_t kind, bool is_new)
{
    ls_pair_batch *batch = pairs.batch;
    const lane3 way = weigh_pairs(job, pairs, kind),
                before = is_new ? lane3_zero() : read_vectors(&batch->normal, pairs.at);
    if (is_new) lane_store(batch->thickness + pairs.at, thickness_between(job, pairs));
    const lane thickness = lane_load(batch->thickness + pairs.at), length = lane3_length(way);
    const lane side =
        lane_select(mask_and(lane_less(length, thickness), lane_less(lane3_dot(way, before), -0.5f * length)),
                    lane_of(-1.0f), lane_of(1.0f));
    write_vectors(&batch->normal, pairs.at,
                  lane3_select(lane_greater(length, lane_of(1e-3f * job->thickness)),
                               lane3_scale(way, side * lane_inverse(length)), before));
    lane_store(batch->least[0] + pairs.at, least_growth(side * length - thickness, lane_of(job->work.max_push)));
    lane_store(batch->least[1] + pairs.at, least_growth(side * length - LS_SKIN_CORE * thickness, thickness));
}

LS_KERNEL void aim_skin_pairs(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    LS_EACH_PATCH_FROM (job, patch, at) {
        LS_EACH_LANES_OF_PAIRS (job, patch, kind, first)
            aim_pairs(job, pairs_from(job, patch, kind, first), kind, job->patch_pairs[patch].is_new);
        job->patch_pairs[patch].is_new = 0;
    }
}
