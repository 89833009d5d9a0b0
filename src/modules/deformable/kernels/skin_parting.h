/* Keeps the parts of a surface its thickness apart, a pass at a time. An item is a patch. */
#pragma once
#include "modules/deformable/kernels/skin_pairs.h"

LS_KERNEL lane3 motion_between(const ls_skin_work *job, lane_pairs pairs)
{
    lane3 sum = lane3_zero();
    LS_UNROLL for (int i = 0; i < 4; ++i) sum =
        lane3_add_scaled(sum, gather_points(job->work.points, pairs.batch->vertices[i] + pairs.at).moved,
                         lane_load(pairs.batch->weights[i] + pairs.at));
    return sum;
}

LS_KERNEL ls_stencil stencil_in(const ls_pair_batch *batch, uint32_t at)
{
    const ls_stencil stencil = {
        {batch->vertices[0][at], batch->vertices[1][at], batch->vertices[2][at], batch->vertices[3][at]},
        {batch->weights[0][at], batch->weights[1][at], batch->weights[2][at], batch->weights[3][at]}};
    return stencil;
}

/* Returns whether any of them is far enough short to want another pass. */
LS_KERNEL bool test_pairs(const ls_skin_work *job, lane_pairs pairs, uint32_t *short_bits)
{
    ls_pair_batch *batch = pairs.batch;
    const lane3 motion = motion_between(job, pairs), normal = read_vectors(&batch->normal, pairs.at);
    const lane rise = lane3_dot(normal, motion),
               shortfall = lane_load(batch->least[job->keeps_cores] + pairs.at) - rise;
    const lane_mask is_short = lane_greater(shortfall, lane_of(1e-9f));
    const uint32_t bits = mask_bits(is_short) & pairs.bits;
    lane_store(batch->shortfall + pairs.at, lane_select(is_short, shortfall, lane_of(0.0f)));
    if (!bits) return false;
    const lane3 slip = lane3_add_scaled(motion, normal, -rise);
    const lane grip = (job->keeps_cores ? 0.0f : job->friction) * shortfall;
    write_vectors(&batch->change, pairs.at, lane3_sub(lane3_scale(normal, shortfall), limit_lengths(slip, grip)));
    for (uint32_t left = bits; left; left &= left - 1) {
        const ls_stencil stencil = stencil_in(batch, pairs.at + lowest_bit(left));
        stencil_demand(job, &stencil, batch->shortfall[pairs.at + lowest_bit(left)]);
    }
    *short_bits |= bits;
    const lane tolerated = (job->keeps_cores ? 0.25f * LS_SKIN_CORE : 0.0f) * lane_load(batch->thickness + pairs.at);
    return bits & mask_bits(lane_greater(shortfall, tolerated));
}

LS_KERNEL void test_skin_pairs(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    if (job->pass && !job->passes[job->pass - 1].wanting_more) return;
    LS_EACH_PATCH_FROM (job, patch, at) {
        uint32_t short_bits = 0;
        bool wants_more = false;
        LS_EACH_LANES_OF_PAIRS (job, patch, kind, first)
            wants_more |= test_pairs(job, pairs_from(job, patch, kind, first), &short_bits);
        job->patch_pairs[patch].falls_short = short_bits != 0;
        if (short_bits) add_to_shared(&job->work, &job->passes[job->pass].falling_short, 1);
        if (wants_more) add_to_shared(&job->work, &job->passes[job->pass].wanting_more, 1);
    }
}

LS_KERNEL void solve_pairs(const ls_skin_work *job, lane_pairs pairs)
{
    const ls_pair_batch *batch = pairs.batch;
    for (uint32_t bits = pairs.bits & mask_bits(lane_positive(lane_load(batch->shortfall + pairs.at))); bits;
         bits &= bits - 1) {
        const uint32_t at = pairs.at + lowest_bit(bits);
        const ls_stencil stencil = stencil_in(batch, at);
        const float mass = float_inverse(stencil_give(job, &stencil, batch->shortfall[at]));
        stencil_push(job, &stencil, vec3_scale(vector_in(&batch->change, at), mass));
    }
}

LS_KERNEL void solve_skin_pairs(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    if (!job->passes[job->pass].falling_short) return;
    LS_EACH_PATCH_FROM (job, patch, at) {
        if (!job->patch_pairs[patch].falls_short) continue;
        LS_EACH_LANES_OF_PAIRS (job, patch, kind, first) solve_pairs(job, pairs_from(job, patch, kind, first));
    }
}
