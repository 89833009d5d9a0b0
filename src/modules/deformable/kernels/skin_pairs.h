/* Keeps the parts of a surface its thickness apart: vertices from triangles, and edges from edges. */
#pragma once
#include "modules/deformable/kernels/stencils.h"

/* In a crush not every pair can keep its thickness, so the last passes ask only for this share of it. */
#define LS_SKIN_CORE 0.5f

LS_KERNEL ls_skin_pair *pair_at(const ls_skin_work *job, uint32_t triangle, uint32_t index)
{
    return &job->pairs[(size_t)index * job->skin.triangle_count + triangle];
}

/* Sets its weights for the nearest places as the substep began, and returns the way between them. */
LS_KERNEL ls_vec3 weigh_pair(const ls_skin_work *job, ls_skin_pair *pair)
{
    const uint32_t *vertices = pair->stencil.vertices;
    float *weights = pair->stencil.weights;
    const ls_vec3 first = skin_position(job, vertices[0]), a = vec3_sub(skin_position(job, vertices[1]), first);
    const ls_vec3 b = vec3_sub(skin_position(job, vertices[2]), first);
    const ls_vec3 c = vec3_sub(skin_position(job, vertices[3]), first);
    if (pair->is_of_edges) {
        const ls_vec3 d = vec3_sub(c, b), across = vec3_cross(a, d);
        const float lines = vec3_dot(vec3_cross(b, d), across) * float_inverse(vec3_dot(across, across));
        const ls_vec3 from_b = vec3_sub(vec3_scale(a, float_clamp(lines, 0.0f, 1.0f)), b);
        const float t = float_clamp(vec3_dot(from_b, d) * float_inverse(vec3_dot(d, d)), 0.0f, 1.0f);
        const float s = float_clamp(vec3_dot(vec3_add_scaled(b, d, t), a) * float_inverse(vec3_dot(a, a)), 0.0f, 1.0f);
        weights[0] = 1.0f - s, weights[1] = s, weights[2] = t - 1.0f, weights[3] = -t;
    } else {
        const ls_vec3 nearest = nearest_weights(a, b, c);
        weights[0] = 1.0f, weights[1] = -nearest.x, weights[2] = -nearest.y, weights[3] = -nearest.z;
    }
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(a, weights[1]), b, weights[2]), c, weights[3]);
}

/* Places that are near at rest must not push each other there. */
LS_KERNEL float pair_thickness(const ls_skin_work *job, const ls_stencil *stencil)
{
    const ls_vec3 *rest = job->skin.rest, first = rest[stencil->vertices[0]];
    ls_vec3 way = vec3_all(0.0f);
    for (uint32_t i = 1; i < 4; ++i)
        way = vec3_add_scaled(way, vec3_sub(rest[stencil->vertices[i]], first), stencil->weights[i]);
    return float_min(job->thickness, 0.5f * vec3_length(way));
}

/* Each pair becomes a plane for the substep. One that has just crossed keeps the side that it came from. */
LS_KERNEL void aim_skin_pairs(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    for (uint32_t i = 0; i < job->pair_counts[at]; ++i) {
        ls_skin_pair *pair = pair_at(job, at, i);
        const ls_vec3 way = weigh_pair(job, pair);
        const float thickness = pair_thickness(job, &pair->stencil);
        float distance = vec3_length(way);
        if (distance < thickness && vec3_dot(way, pair->normal) < -0.5f * distance) distance = -distance;
        if (float_abs(distance) > 1e-3f * job->thickness) pair->normal = vec3_scale(way, 1.0f / distance);
        pair->least[0] = -allowance_for(distance - thickness, job->work.max_push);
        pair->least[1] = -allowance_for(distance - LS_SKIN_CORE * thickness, thickness);
    }
}

LS_KERNEL void test_skin_pairs(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    if (!job->patch_is_paired[at]) return;
    for (uint32_t triangle = at * LS_PATCH_TRIANGLES; triangle < skin_patch_end(&job->skin, at); ++triangle)
        for (uint32_t i = 0; i < job->pair_counts[triangle]; ++i) {
            ls_skin_pair *pair = pair_at(job, triangle, i);
            const float shortfall =
                pair->least[job->keeps_cores] - vec3_dot(pair->normal, stencil_motion(job, &pair->stencil));
            pair->shortfall = shortfall > 1e-9f ? shortfall : 0.0f;
            if (pair->shortfall > 0.0f) stencil_demand(job, &pair->stencil, shortfall);
        }
}

LS_KERNEL void solve_skin_pairs(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    if (!job->patch_is_paired[at]) return;
    for (uint32_t triangle = at * LS_PATCH_TRIANGLES; triangle < skin_patch_end(&job->skin, at); ++triangle)
        for (uint32_t i = 0; i < job->pair_counts[triangle]; ++i) {
            const ls_skin_pair *pair = pair_at(job, triangle, i);
            if (pair->shortfall == 0.0f) continue;
            const ls_vec3 motion = stencil_motion(job, &pair->stencil);
            const ls_vec3 slip = vec3_add_scaled(motion, pair->normal, -vec3_dot(motion, pair->normal));
            const ls_vec3 change =
                vec3_sub(vec3_scale(pair->normal, pair->shortfall),
                         no_longer_than(slip, job->keeps_cores ? 0.0f : job->friction * pair->shortfall));
            stencil_push(job, &pair->stencil,
                         vec3_scale(change, float_inverse(stencil_give(job, &pair->stencil, pair->shortfall))));
        }
}
