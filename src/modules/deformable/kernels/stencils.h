/* Constraints on places of a surface, solved all at once. A point's mass is split among those that push it, in
 * proportion to how far each falls short, so the worst is nearly met in one pass and momentum is conserved. */
#pragma once
#include "core/geometry/convex.h"
#include "modules/deformable/kernels/tally.h"
#include "modules/deformable/skin_work.h"

#ifdef LS_POINT_KERNELS_ON_DEVICE
#define add_to_shared(work, word, value) LS_TALLY_ADD(word, value)
#else
#include <stdatomic.h>

/* A set of these tallies for each worker would be too large, so the workers share one. */
static inline void add_to_shared(const ls_point_work *work, uint64_t *word, uint64_t value)
{
    if (work->tally_sets > 1)
        atomic_fetch_add_explicit((_Atomic uint64_t *)word, value, memory_order_relaxed);
    else
        *word += value;
}
#endif

LS_KERNEL ls_vec3 skin_position(const ls_skin_work *job, uint32_t vertex)
{
    return job->work.points[vertex].position;
}

LS_KERNEL ls_vec3 skin_motion(const ls_skin_work *job, uint32_t vertex)
{
    return job->work.points[vertex].moved;
}

LS_KERNEL ls_vec3 stencil_motion(const ls_skin_work *job, const ls_stencil *stencil)
{
    ls_vec3 sum = vec3_all(0.0f);
    for (uint32_t i = 0; i < 4; ++i)
        sum = vec3_add_scaled(sum, skin_motion(job, stencil->vertices[i]), stencil->weights[i]);
    return sum;
}

LS_KERNEL void stencil_demand(const ls_skin_work *job, const ls_stencil *stencil, float shortfall)
{
    for (uint32_t i = 0; i < 4; ++i) {
        const float demand = float_min(float_abs(stencil->weights[i]) * shortfall, 1e3f);
        add_to_shared(&job->work, &job->tallies[stencil->vertices[i]].demand, (uint64_t)fixed_from_float(demand) + 1);
    }
}

/* Its inverse mass, with its share of each point. Next to a pin, no point is levered over four times the shortfall. */
LS_KERNEL float stencil_give(const ls_skin_work *job, const ls_stencil *stencil, float shortfall)
{
    float sum = 0.0f;
    for (uint32_t i = 0; i < 4; ++i) {
        const uint32_t point = stencil->vertices[i];
        const float demand = float_max(float_from_fixed((ls_fixed)job->tallies[point].demand), 0.25f * shortfall);
        sum += float_abs(stencil->weights[i]) * job->work.points[point].inverse_mass * demand;
    }
    return sum / shortfall;
}

/* `push` is mass times distance. */
LS_KERNEL void stencil_push(const ls_skin_work *job, const ls_stencil *stencil, ls_vec3 push)
{
    const ls_vec3 finite = vec3_stored(push);
    for (uint32_t i = 0; i < 4; ++i) {
        const uint32_t point = stencil->vertices[i];
        const ls_vec3 part = vec3_scale(finite, stencil->weights[i] * job->work.points[point].inverse_mass);
        add_to_shared(&job->work, &job->tallies[point].push[0], (uint64_t)fixed_from_float(part.x));
        add_to_shared(&job->work, &job->tallies[point].push[1], (uint64_t)fixed_from_float(part.y));
        add_to_shared(&job->work, &job->tallies[point].push[2], (uint64_t)fixed_from_float(part.z));
    }
}

/* An item is a batch of points. */
LS_KERNEL void apply_skin_pushes(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    if (job->passes && !job->passes[job->pass].falling_short) return;
    for (uint32_t i = at * LS_CONSTRAINT_BATCH; i < u32_min((at + 1) * LS_CONSTRAINT_BATCH, job->work.count); ++i) {
        ls_point_tally *tally = &job->tallies[i];
        if (!tally->demand) continue;
        const ls_vec3 push =
            vec3_of(float_from_fixed((ls_fixed)tally->push[0]), float_from_fixed((ls_fixed)tally->push[1]),
                    float_from_fixed((ls_fixed)tally->push[2]));
        job->work.points[i].moved = vec3_add(job->work.points[i].moved, push);
        tally->demand = tally->push[0] = tally->push[1] = tally->push[2] = 0;
    }
}

/* What a gap may shrink by in this substep, or if it is negative, what it is to grow by. */
LS_KERNEL float allowance_for(float gap, float most_push)
{
    return gap > 0.0f ? gap : float_max(0.5f * gap, -most_push);
}

/* The weights of the place on a triangle that is nearest to the origin. */
LS_KERNEL ls_vec3 nearest_weights(ls_vec3 a, ls_vec3 b, ls_vec3 c)
{
    const ls_vec3 ab = vec3_sub(b, a), bc = vec3_sub(c, b), ca = vec3_sub(a, c), front = vec3_cross(ab, bc);
    const ls_vec3 areas = vec3_of(vec3_dot(front, vec3_cross(b, bc)), vec3_dot(front, vec3_cross(c, ca)),
                                  vec3_dot(front, vec3_cross(a, ab)));
    if (areas.x > 0.0f && areas.y > 0.0f && areas.z > 0.0f && vec3_sum(areas) > 1e-30f)
        return vec3_scale(areas, 1.0f / vec3_sum(areas));
    const float u = float_clamp(-vec3_dot(a, ab) * float_inverse(vec3_dot(ab, ab)), 0.0f, 1.0f);
    const float v = float_clamp(-vec3_dot(b, bc) * float_inverse(vec3_dot(bc, bc)), 0.0f, 1.0f);
    const float w = float_clamp(-vec3_dot(c, ca) * float_inverse(vec3_dot(ca, ca)), 0.0f, 1.0f);
    const ls_vec3 on_ab = vec3_add_scaled(a, ab, u), on_bc = vec3_add_scaled(b, bc, v),
                  on_ca = vec3_add_scaled(c, ca, w);
    const float to_ab = vec3_dot(on_ab, on_ab), to_bc = vec3_dot(on_bc, on_bc), to_ca = vec3_dot(on_ca, on_ca);
    if (to_ab <= to_bc && to_ab <= to_ca) return vec3_of(1.0f - u, u, 0.0f);
    return to_bc <= to_ca ? vec3_of(0.0f, 1.0f - v, v) : vec3_of(w, 0.0f, 1.0f - w);
}

LS_KERNEL ls_vec3 weighted_place(const ls_vec3 corners[3], ls_vec3 weights)
{
    return vec3_add_scaled(vec3_add_scaled(corners[0], vec3_sub(corners[1], corners[0]), weights.y),
                           vec3_sub(corners[2], corners[0]), weights.z);
}

LS_KERNEL bool boxes_touch(const ls_box *a, const ls_box *b)
{
    return (a->lower.x <= b->upper.x) & (b->lower.x <= a->upper.x) & (a->lower.y <= b->upper.y) &
           (b->lower.y <= a->upper.y) & (a->lower.z <= b->upper.z) & (b->lower.z <= a->upper.z);
}
