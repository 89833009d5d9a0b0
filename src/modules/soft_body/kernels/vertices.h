/* The collision mesh's vertices meet shapes as if they were free points, and then hand their impulses to the points
 * that carry them. A point's mass is split among its vertices by how far each is about to be pushed. So a lone contact
 * is solved exactly, a whole face is too, none overshoots, and a contact fades in without a jolt. */
#pragma once
#include "modules/deformable/kernels/contacts.h"
#include "modules/deformable/kernels/stencils.h"
#include "modules/soft_body/kernels/sums.h"
#include "modules/soft_body/work.h"

/* Metres: a smaller push counts as this much, which keeps the masses in range. */
#define LS_LEAST_WANT 1e-10f
#define LS_MOST_WANT 100.0f
/* Loads are summed in fixed point, this many times larger. */
#define LS_LOAD_SCALE 256.0f

/* A vertex that is largely on attached points meets no shapes, as they do not. */
LS_KERNEL void excuse_vertices(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    const ls_embedding *embedding = &work->embeddings[at];
    float held = 0.0f;
    (void)worker;
    for (uint32_t i = 0; i < 4; ++i)
        held += work->expiries[embedding->points[i]] == FLT_MAX ? embedding->weights[i] : 0.0f;
    if (held > 0.25f) work->skin.searches[3 * work->skin.padded + at] = FLT_MAX;
}

LS_KERNEL void carry_vertex(const ls_vertex_work *work, size_t at)
{
    const ls_embedding *embedding = &work->embeddings[at];
    const ls_point *first = &work->points[embedding->points[0]];
    ls_four place = four_scale(four_at(&first->position), embedding->weights[0]);
    ls_four moved = four_scale(four_at(&first->moved), embedding->weights[0]);
    LS_UNROLL for (int k = 1; k < 4; ++k)
    {
        const ls_point *point = &work->points[embedding->points[k]];
        place = four_add_scaled(place, &point->position, embedding->weights[k]);
        moved = four_add_scaled(moved, &point->moved, embedding->weights[k]);
    }
    four_put(&work->skin.points[at].position, place);
    four_put(&work->skin.points[at].moved, moved);
    four_put(&work->pushes[at].change, moved);
    work->pushes[at].give = four_part(place, 3);
    /* One that is not weighed later has as good as no mass, so whatever then pushes it feels nothing. */
    work->skin.points[at].inverse_mass = work->unweighed;
}

/* Padding has no weights, and must have no inverse mass. */
LS_KERNEL void carry_vertices(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    (void)worker;
    LS_EACH_LANE (i) carry_vertex(work, (size_t)at + (size_t)i);
    for (uint32_t spare = u32_max(at, work->skin.count); spare < at + LS_LANES; ++spare)
        work->skin.points[spare].inverse_mass = 0.0f;
}

LS_KERNEL void read_pushes(const ls_vertex_work *work, uint32_t at, lane row[8])
{
    const void *rows[LS_LANES];
    LS_EACH_LANE (i) rows[i] = work->pushes + at + i;
    lane_gather(rows, 0, row);
}

LS_KERNEL void press_vertices(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    const uint32_t most = most_in_lanes(work->skin.contact_counts + at);
    lane row[8];
    read_pushes(work, at, row);
    const lane borne = lane_abs(row[0]) + lane_abs(row[1]) + lane_abs(row[2]);
    lane want = lane_select(lane_positive(borne), lane_max(borne * row[3], lane_of(LS_LEAST_WANT)), lane_of(0.0f));
    (void)worker;
    for (uint32_t index = 0; index < most; ++index) {
        const lane_point vertex = read_points(work->skin.points + at);
        lane_touch touch;
        read_touch(&work->skin, at, index, vertex.position, &touch);
        const lane overlap = new_overlap(&touch, vertex.moved), recovery = recovery_of(&touch);
        const lane_mask pushes = mask_and(touch.exists, lane_positive(overlap + recovery));
        const lane most_push = lane_max(overlap, lane_of(work->skin.max_push));
        const lane push = lane_max(overlap + lane_min(recovery, most_push), lane_of(LS_LEAST_WANT));
        want = lane_select(pushes, want + push, want);
    }
    lane_store(work->wants + at, want);
}

LS_KERNEL void add_presses(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    (void)worker;
    if (work->tallies[at].demand) work->wants[at] += float_from_fixed((ls_fixed)work->tallies[at].demand);
}

/* Most are not pushed, so a lane's width is passed over at once. */
LS_KERNEL uint32_t pushed_vertices(const ls_vertex_work *work, uint32_t at)
{
    return mask_bits(lane_positive(lane_load(work->wants + at)));
}

LS_KERNEL void load_bearers_of(const ls_vertex_work *work, uint32_t at)
{
    const ls_embedding *embedding = &work->embeddings[at];
    const float want = float_min(work->wants[at], LS_MOST_WANT) * LS_LOAD_SCALE;
    for (uint32_t i = 0; i < 4; ++i)
        if (embedding->weights[i] > 0.0f)
            add_to_shared(&work->skin, &work->loads[embedding->points[i]],
                          (uint64_t)fixed_from_float(embedding->weights[i] * want) + 1);
}

LS_KERNEL void load_bearers(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    (void)worker;
    for (uint32_t bits = pushed_vertices(work, at); bits; bits &= bits - 1)
        load_bearers_of(work, at + lowest_bit(bits));
}

LS_KERNEL void weigh_vertex(const ls_vertex_work *work, uint32_t at)
{
    const ls_embedding *embedding = &work->embeddings[at];
    float give = 0.0f, unpinned = 0.0f;
    const float over_want = 1.0f / (float_min(work->wants[at], LS_MOST_WANT) * LS_LOAD_SCALE);
    for (uint32_t i = 0; i < 4; ++i) {
        const uint32_t point = embedding->points[i];
        const float weight = embedding->weights[i];
        if (weight == 0.0f) continue;
        give +=
            weight * work->points[point].inverse_mass * (float_from_fixed((ls_fixed)work->loads[point]) * over_want);
        unpinned += weight * weight * work->inverse_shares[point];
    }
    /* Beside a pin, a vertex would otherwise be a long lever on the points that are free. */
    work->skin.points[at].inverse_mass = float_max(give, 0.5f * unpinned / work->skin.point_mass);
}

LS_KERNEL void weigh_vertices(const ls_vertex_work *work, uint32_t at, uint32_t worker)
{
    (void)worker;
    for (uint32_t bits = pushed_vertices(work, at); bits; bits &= bits - 1) weigh_vertex(work, at + lowest_bit(bits));
}
