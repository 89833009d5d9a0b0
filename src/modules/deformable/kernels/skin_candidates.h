/* Finds the vertices and triangles, and the edges, that may meet between two patches. The order in which they are found
 * depends on the lane width, so nothing else may depend on that order. */
#pragma once
#include "core/geometry/surface/walk.h"
#include "modules/deformable/kernels/skin_pairs.h"

/* What is kept of the patch that searches. */
typedef struct ls_seeker {
    ls_box_batch boxes;
    ls_vector_batch normals, centers[2]; /* now and at the horizon */
    ls_patch_pairs *pairs;
    uint32_t patch, farthest[2];
} ls_seeker;

/* While searching, a pair's `shortfall` is the square of its distance. Vertices break ties. */
LS_KERNEL bool is_nearer(float distance, const uint32_t vertices[4], const ls_pair_batch *batches, uint32_t other)
{
    const ls_pair_batch *batch = &batches[other / LS_CONSTRAINT_BATCH];
    const uint32_t at = other % LS_CONSTRAINT_BATCH;
    if (distance != batch->shortfall[at]) return distance < batch->shortfall[at];
    uint32_t i = 0;
    while (i < 3 && vertices[i] == batch->vertices[i][at]) ++i;
    return vertices[i] < batch->vertices[i][at];
}

LS_KERNEL_ROUTINE uint32_t farthest_pair(const ls_pair_batch *batches, uint32_t count)
{
    uint32_t farthest = 0;
    for (uint32_t i = 1; i < count; ++i) {
        const ls_pair_batch *batch = &batches[i / LS_CONSTRAINT_BATCH];
        const uint32_t at = i % LS_CONSTRAINT_BATCH;
        const uint32_t vertices[4] = {batch->vertices[0][at], batch->vertices[1][at], batch->vertices[2][at],
                                      batch->vertices[3][at]};
        if (!is_nearer(batch->shortfall[at], vertices, batches, farthest)) farthest = i;
    }
    return farthest;
}

/* When there is no more room, it keeps the nearest. */
LS_KERNEL void keep_pair(const ls_skin_work *job, ls_seeker *seeker, uint32_t kind, const uint32_t vertices[4],
                         float distance)
{
    const uint32_t room = pair_room(kind), *v = vertices;
    if ((v[0] == v[2]) | (v[0] == v[3]) | (v[0] == v[1]) | (v[1] == v[2]) | (v[1] == v[3])) return;
    ls_pair_batch *batches = pair_batches(job, seeker->patch, kind);
    uint32_t *count = &seeker->pairs->counts[kind];
    if (*count == room && !is_nearer(distance, vertices, batches, seeker->farthest[kind])) return;
    const uint32_t place = *count == room ? seeker->farthest[kind] : (*count)++;
    ls_pair_batch *batch = &batches[place / LS_CONSTRAINT_BATCH];
    for (uint32_t i = 0; i < 4; ++i) batch->vertices[i][place % LS_CONSTRAINT_BATCH] = vertices[i];
    batch->shortfall[place % LS_CONSTRAINT_BATCH] = distance;
    if (*count == room) seeker->farthest[kind] = farthest_pair(batches, room);
}

/* A triangle's plane, and those through its sides. No place is nearer to the triangle than to these. */
typedef struct lane_prism {
    lane3 normal, outward[3];
} lane_prism;

LS_KERNEL lane_prism prism_of(const lane_point corners[3], lane3 normal)
{
    lane_prism prism;
    prism.normal = normal;
    LS_UNROLL for (int i = 0; i < 3; ++i) prism.outward[i] =
        lane3_direction(lane3_cross(lane3_sub(corners[(i + 1) % 3].position, corners[i].position), normal));
    return prism;
}

/* These two return a bit for each lane, and write the squares of the distances. */
LS_KERNEL uint32_t vertices_that_may_meet(const ls_skin_work *job, const lane_point *vertex,
                                          const lane_point corners[3], const lane_prism *prism, float *distances)
{
    lane fastest = lane_of(0.0f), beyond = lane_of(0.0f);
    LS_UNROLL for (int i = 0; i < 3; ++i)
    {
        const lane3 motion = lane3_sub(vertex->moved, corners[i].moved);
        fastest = lane_max(fastest, lane3_dot(motion, motion));
        beyond = lane_max(beyond, lane3_dot(prism->outward[i], lane3_sub(vertex->position, corners[i].position)));
    }
    const lane height = lane3_dot(prism->normal, lane3_sub(vertex->position, corners[0].position));
    const lane square = height * height + beyond * beyond;
    const lane most = LS_PAIR_REACH * job->thickness + lane_sqrt(fastest) * job->horizon;
    lane_store(distances, square);
    return mask_bits(lane_less_equal(square, most * most));
}

/* Only if their lines are nearest within both: elsewhere, a vertex and a triangle stand for them. */
LS_KERNEL uint32_t edges_that_may_meet(const ls_skin_work *job, const lane_point *p, const lane_point *p_end,
                                       const lane_point *q, const lane_point *q_end, uint32_t bits, float *distances)
{
    const lane3 a = lane3_sub(p_end->position, p->position), b = lane3_sub(q_end->position, q->position);
    const lane3 way = lane3_sub(q->position, p->position), across = lane3_cross(a, b), side = lane3_cross(across, way);
    const lane square = lane3_dot(across, across), s = lane3_dot(b, side), t = lane3_dot(a, side);
    bits &= mask_bits(mask_and(lane_positive(lane_min(s, t)), lane_less(lane_max(s, t), square)));
    if (!bits) return 0;
    const lane inverse = lane_inverse(square), length = lane_sqrt(square);
    const lane3 motion = lane3_sub(lane3_add_scaled(p->moved, lane3_sub(p_end->moved, p->moved), s * inverse),
                                   lane3_add_scaled(q->moved, lane3_sub(q_end->moved, q->moved), t * inverse));
    const lane height = lane3_dot(way, across), closing = lane_side(height) * lane3_dot(motion, across);
    lane_store(distances, height * height * inverse);
    return bits & mask_bits(lane_less(lane_abs(height) - lane_max(closing, lane_of(0.0f)) * job->horizon,
                                      LS_PAIR_REACH * job->thickness * length));
}

/* Some of another patch's triangles, one in each lane. */
typedef struct lane_partners {
    lane_facet facet;
    lane_prism prism;
    const ls_skin_triangle *triangles;
    uint32_t owners[6]; /* by bit of `owns`, the lanes that have it */
} lane_partners;

LS_KERNEL_ROUTINE void pair_features(const ls_skin_work *job, ls_seeker *seeker, uint32_t index,
                                     const lane_partners *others, uint32_t lanes)
{
    const ls_skin_triangle *own = &job->skin.triangles[seeker->patch * LS_PATCH_TRIANGLES + index];
    const lane_point *theirs = others->facet.corners;
    const uint32_t *p = own->corners;
    lane_point corners[3];
    float distances[LS_LANES];
    LS_UNROLL for (int i = 0; i < 3; ++i)
    {
        corners[i].position = lane3_spread(skin_position(job, p[i]));
        corners[i].moved = lane3_spread(skin_motion(job, p[i]));
    }
    const lane_prism prism = prism_of(corners, lane3_spread(vector_in(&seeker->normals, index)));
    for (uint32_t i = 0; i < 3; ++i) {
        uint32_t bits = own->owns >> i & 1 ? lanes : 0;
        if (bits) bits &= vertices_that_may_meet(job, &corners[i], theirs, &others->prism, distances);
        for (; bits; bits &= bits - 1) {
            const uint32_t *q = others->triangles[lowest_bit(bits)].corners, vertices[4] = {p[i], q[0], q[1], q[2]};
            keep_pair(job, seeker, LS_VERTEX_PAIRS, vertices, distances[lowest_bit(bits)]);
        }
        bits = lanes & others->owners[i];
        if (bits) bits &= vertices_that_may_meet(job, &theirs[i], corners, &prism, distances);
        for (; bits; bits &= bits - 1) {
            const uint32_t vertices[4] = {others->triangles[lowest_bit(bits)].corners[i], p[0], p[1], p[2]};
            keep_pair(job, seeker, LS_VERTEX_PAIRS, vertices, distances[lowest_bit(bits)]);
        }
        for (uint32_t k = 0; k < 3 && own->owns >> (3 + i) & 1; ++k) {
            const uint32_t next = (i + 1) % 3, onward = (k + 1) % 3;
            bits = lanes & others->owners[3 + k];
            if (bits)
                bits =
                    edges_that_may_meet(job, &corners[i], &corners[next], &theirs[k], &theirs[onward], bits, distances);
            for (; bits; bits &= bits - 1) {
                const uint32_t *q = others->triangles[lowest_bit(bits)].corners;
                const uint32_t vertices[4] = {p[i], p[next], q[k], q[onward]};
                keep_pair(job, seeker, LS_EDGE_PAIRS, vertices, distances[lowest_bit(bits)]);
            }
        }
    }
}
