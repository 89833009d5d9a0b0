/* Finds the patches of a surface that may meet before the next search. Neighbouring patches whose triangles all face
 * much the same way cannot (Volino and Magnenat-Thalmann, 1994), so a smooth surface costs little more than its bounds.
 */
#pragma once
#include "modules/deformable/kernels/skin_pairs.h"

/* A pair is kept if it is heading within this many of its thicknesses. */
#define LS_PAIR_REACH 1.5f
/* The cosine of the angle within which faces count as alike. */
#define LS_ALIKE 0.7f

LS_KERNEL void bound_patches(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    const uint32_t first = at * LS_PATCH_TRIANGLES, end = skin_patch_end(&job->skin, at);
    ls_skin_bounds patch = {box_empty(), vec3_all(0.0f), 1.0f};
    (void)worker;
    for (uint32_t triangle = first; triangle < end; ++triangle) {
        ls_vec3 now[3], then[3];
        for (uint32_t k = 0; k < 3; ++k) {
            const uint32_t vertex = job->skin.triangles[triangle].corners[k];
            now[k] = skin_position(job, vertex);
            then[k] = vec3_add_scaled(now[k], skin_motion(job, vertex), job->horizon);
        }
        const ls_vec3 front = vec3_cross(vec3_sub(now[1], now[0]), vec3_sub(now[2], now[0]));
        const ls_skin_bounds bounds = {
            box_grown(box_joined(triangle_bounds(now), triangle_bounds(then)), 0.5f * LS_PAIR_REACH * job->thickness),
            vec3_scale(front, float_inverse(vec3_length(front))), 1.0f};
        job->triangle_bounds[triangle] = bounds;
        patch.box = box_joined(patch.box, bounds.box);
        patch.normal = vec3_add(patch.normal, bounds.normal);
    }
    patch.normal = vec3_scale(patch.normal, float_inverse(vec3_length(patch.normal)));
    for (uint32_t triangle = first; triangle < end; ++triangle)
        patch.flatness = float_min(patch.flatness, vec3_dot(patch.normal, job->triangle_bounds[triangle].normal));
    job->patch_bounds[at] = patch;
    patch.box = box_empty();
    for (uint32_t spare = end; spare < first + LS_PATCH_TRIANGLES; ++spare) job->triangle_bounds[spare] = patch;
}

LS_KERNEL uint32_t region_end(const ls_skin_work *job, uint32_t region)
{
    return u32_min((region + 1) * LS_REGION_PATCHES, skin_patch_count(&job->skin));
}

LS_KERNEL void bound_regions(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    ls_box box = box_empty();
    (void)worker;
    for (uint32_t patch = at * LS_REGION_PATCHES; patch < region_end(job, at); ++patch)
        box = box_joined(box, job->patch_bounds[patch].box);
    job->region_bounds[at].box = box;
}

/* All its neighbours count, as a pleat in one could lay two others over each other. */
LS_KERNEL bool lies_smoothly(const ls_skin_work *job, uint32_t patch)
{
    const uint32_t *neighbours = job->skin.neighbours[patch].patches;
    for (uint32_t i = 0; i < LS_PATCH_NEIGHBOURS && neighbours[i] != LS_NONE; ++i) {
        const ls_skin_bounds *other = &job->patch_bounds[neighbours[i]];
        if (!(other->flatness > LS_ALIKE && vec3_dot(job->patch_bounds[patch].normal, other->normal) > LS_ALIKE))
            return false;
    }
    return true;
}

LS_KERNEL bool is_neighbour(const ls_skin_work *job, uint32_t patch, uint32_t other)
{
    bool found = false;
    for (uint32_t i = 0; i < LS_PATCH_NEIGHBOURS; ++i) found |= job->skin.neighbours[patch].patches[i] == other;
    return found;
}

/* Of two patches, the earlier finds the later. */
LS_KERNEL void pair_patches(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    const ls_box box = job->patch_bounds[at].box;
    ls_patch_partners *partners = &job->partners[at];
    const bool is_smooth = lies_smoothly(job, at);
    uint32_t count = 0;
    (void)worker;
    for (uint32_t region = at / LS_REGION_PATCHES; region * LS_REGION_PATCHES < skin_patch_count(&job->skin);
         ++region) {
        if (!boxes_touch(&box, &job->region_bounds[region].box)) continue;
        for (uint32_t other = u32_max(at, region * LS_REGION_PATCHES); other < region_end(job, region); ++other)
            if (count < LS_PATCH_PARTNERS && boxes_touch(&box, &job->patch_bounds[other].box) &&
                !(is_smooth && is_neighbour(job, at, other)))
                partners->patches[count++] = other;
    }
    partners->count = count;
    job->patch_is_paired[at] = count != 0;
}
