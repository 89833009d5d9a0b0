/* Finds the parts of a surface that may meet before the next search. Neighbouring patches whose triangles all face much
 * the same way cannot (Volino and Magnenat-Thalmann, 1994), so a smooth surface costs little more than its bounds. */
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

LS_KERNEL bool lie_smoothly(const ls_skin_work *job, uint32_t patch, uint32_t other)
{
    const ls_skin_bounds *a = &job->patch_bounds[patch], *b = &job->patch_bounds[other];
    if (!(a->flatness > LS_ALIKE && b->flatness > LS_ALIKE && vec3_dot(a->normal, b->normal) > LS_ALIKE)) return false;
    for (uint32_t i = 0; i < LS_PATCH_NEIGHBOURS; ++i)
        if (job->skin.neighbours[patch].patches[i] == other) return true;
    return false;
}

/* Of two patches, the earlier finds the later. */
LS_KERNEL void pair_patches(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    const ls_box box = job->patch_bounds[at].box;
    ls_patch_partners *partners = &job->partners[at];
    uint32_t count = 0;
    (void)worker;
    for (uint32_t region = at / LS_REGION_PATCHES; region * LS_REGION_PATCHES < skin_patch_count(&job->skin);
         ++region) {
        if (!boxes_touch(&box, &job->region_bounds[region].box)) continue;
        for (uint32_t other = u32_max(at, region * LS_REGION_PATCHES); other < region_end(job, region); ++other)
            if (count < LS_PATCH_PARTNERS && boxes_touch(&box, &job->patch_bounds[other].box) &&
                !lie_smoothly(job, at, other))
                partners->patches[count++] = other;
    }
    partners->count = count;
    job->patch_is_paired[at] = count != 0;
}

/* Keeps the nearest for the triangle. */
LS_KERNEL_ROUTINE void consider_pair(const ls_skin_work *job, uint32_t triangle, ls_skin_pair *pair)
{
    const ls_vec3 way = weigh_pair(job, pair);
    const float *weights = pair->stencil.weights;
    /* At an end of either edge, a vertex and a triangle stand for them. */
    if (pair->is_of_edges && weights[0] * weights[1] * weights[2] * weights[3] == 0.0f) return;
    const float distance = vec3_length(way);
    const float closing = -vec3_dot(way, stencil_motion(job, &pair->stencil)) * float_inverse(distance);
    pair->least = distance - float_max(closing, 0.0f) * job->horizon;
    if (!(pair->least < LS_PAIR_REACH * job->thickness) ||
        !(pair->least < LS_PAIR_REACH * pair_thickness(job, &pair->stencil)))
        return;
    pair->least = distance;
    uint32_t place = job->pair_counts[triangle];
    if (place < LS_TRIANGLE_PAIRS) {
        ++job->pair_counts[triangle];
    } else {
        place = 0;
        for (uint32_t i = 1; i < LS_TRIANGLE_PAIRS; ++i)
            if (pair_at(job, triangle, i)->least > pair_at(job, triangle, place)->least) place = i;
        if (pair_at(job, triangle, place)->least <= distance) return;
    }
    *pair_at(job, triangle, place) = *pair;
}

LS_KERNEL void consider_vertices(const ls_skin_work *job, uint32_t triangle, uint32_t a, uint32_t b, uint32_t c,
                                 uint32_t d, bool is_of_edges)
{
    if (a == c || a == d || (is_of_edges ? b == c || b == d : a == b)) return;
    ls_skin_pair pair = {{{a, b, c, d}, {0.0f, 0.0f, 0.0f, 0.0f}}, vec3_all(0.0f), 0.0f, 0.0f, is_of_edges};
    consider_pair(job, triangle, &pair);
}

LS_KERNEL_ROUTINE void consider_triangles(const ls_skin_work *job, uint32_t triangle, uint32_t other)
{
    const ls_skin_triangle *a = &job->skin.triangles[triangle], *b = &job->skin.triangles[other];
    const uint32_t *p = a->corners, *q = b->corners;
    if (vec3_dot(job->triangle_bounds[triangle].normal, job->triangle_bounds[other].normal) > LS_ALIKE &&
        skin_triangles_touch(a, b))
        return;
    for (uint32_t i = 0; i < 3; ++i) {
        if (a->owns >> i & 1) consider_vertices(job, triangle, p[i], q[0], q[1], q[2], false);
        if (b->owns >> i & 1) consider_vertices(job, triangle, q[i], p[0], p[1], p[2], false);
        for (uint32_t k = 0; k < 3 && a->owns >> (3 + i) & 1; ++k)
            if (b->owns >> (3 + k) & 1)
                consider_vertices(job, triangle, p[i], p[(i + 1) % 3], q[k], q[(k + 1) % 3], true);
    }
}

LS_KERNEL void search_patch(const ls_skin_work *job, uint32_t triangle, uint32_t patch)
{
    const ls_box box = job->triangle_bounds[triangle].box;
    if (!boxes_touch(&box, &job->patch_bounds[patch].box)) return;
    for (uint32_t other = u32_max(triangle + 1, patch * LS_PATCH_TRIANGLES); other < skin_patch_end(&job->skin, patch);
         ++other)
        if (boxes_touch(&box, &job->triangle_bounds[other].box)) consider_triangles(job, triangle, other);
}

LS_KERNEL void pair_triangles(const ls_skin_work *job, uint32_t at, uint32_t worker)
{
    const ls_patch_partners *partners = &job->partners[at / LS_PATCH_TRIANGLES];
    (void)worker;
    job->pair_counts[at] = 0;
    for (uint32_t i = 0; i < partners->count; ++i) search_patch(job, at, partners->patches[i]);
    if (partners->count < LS_PATCH_PARTNERS) return;
    for (uint32_t patch = partners->patches[LS_PATCH_PARTNERS - 1] + 1; patch < skin_patch_count(&job->skin); ++patch)
        search_patch(job, at, patch);
}
