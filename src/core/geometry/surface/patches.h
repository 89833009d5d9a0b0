/* Gathers the contact points of any number of triangles into a few patches. */
#pragma once
#include "core/geometry/manifold.h"
#include "core/geometry/surface.h"

/* Contacts whose normals have a larger cosine, under two degrees, share a patch. */
#define LS_PATCH_COSINE 0.9995f

enum { LS_PATCH_ROOM = 32 };

typedef struct ls_open_patch {
    ls_vec3 outward; /* from the surface */
    float rank;      /* of the contact that gave `outward`; the lowest wins */
    float deepest;
    uint32_t triangle, material, count;
    ls_candidate points[LS_PATCH_ROOM];
} ls_open_patch;

typedef struct ls_patch_set {
    ls_open_patch patches[LS_MAX_PATCHES];
    uint32_t count;
} ls_patch_set;

LS_KERNEL bool patches_face(const ls_patch_set *set, ls_vec3 outward)
{
    bool found = false;
    for (uint32_t i = 0; i < set->count; ++i) found |= vec3_dot(set->patches[i].outward, outward) > LS_PATCH_COSINE;
    return found;
}

/* The patch that faces most alike; or an empty one, in the place of the shallowest if need be; or NULL. */
LS_KERNEL ls_open_patch *patch_for(ls_patch_set *set, ls_vec3 outward, uint32_t material, float deepest)
{
    ls_open_patch *best = NULL, *shallowest = &set->patches[0];
    float to_beat = LS_PATCH_COSINE;
    for (uint32_t i = 0; i < set->count; ++i) {
        ls_open_patch *patch = &set->patches[i];
        const float cosine = vec3_dot(patch->outward, outward);
        if (patch->deepest > shallowest->deepest) shallowest = patch;
        if (patch->material != material || cosine <= to_beat) continue;
        best = patch;
        to_beat = cosine;
    }
    if (best || (set->count == LS_MAX_PATCHES && shallowest->deepest <= deepest)) return best;
    best = set->count < LS_MAX_PATCHES ? &set->patches[set->count++] : shallowest;
    best->material = material;
    best->deepest = best->rank = FLT_MAX;
    best->count = 0;
    return best;
}

/* Makes room. Beside the best four so far it keeps the outermost in eight directions, as later points may lie anywhere.
 */
LS_KERNEL_ROUTINE void patch_reduce(ls_open_patch *patch, const ls_limits *limits)
{
    ls_manifold best;
    manifold_fill(&best, patch->outward, patch->points, patch->count, limits);
    const ls_mat3 axes = mat3_around(patch->outward);
    const ls_vec3 directions[4] = {axes.y, axes.z, vec3_add(axes.y, axes.z), vec3_sub(axes.y, axes.z)};
    uint32_t outermost = 0;
    for (uint32_t side = 0; side < 4; ++side) {
        ls_found lowest = {FLT_MAX, 0}, highest = {-FLT_MAX, 0};
        for (uint32_t i = 0; i < patch->count; ++i) {
            const ls_found point = {vec3_dot(patch->points[i].position, directions[side]), i};
            if (point.value < lowest.value) lowest = point;
            if (point.value > highest.value) highest = point;
        }
        outermost |= 1U << lowest.index | 1U << highest.index;
    }
    for (patch->count = 0; outermost; outermost &= outermost - 1)
        patch->points[patch->count++] = patch->points[lowest_bit(outermost)];
    for (uint32_t i = 0; i < best.point_count; ++i)
        patch->points[patch->count++] = candidate_of(best.points[i], best.separations[i]);
}

LS_KERNEL_ROUTINE void patches_add(ls_patch_set *set, const ls_triangle *triangle, ls_vec3 outward, bool is_face,
                                   const ls_candidate *points, uint32_t count, const ls_limits *limits)
{
    const float deepest = candidates_deepest(points, count);
    ls_open_patch *patch = count ? patch_for(set, outward, triangle->material, deepest) : NULL;
    if (!patch) return;
    /* A face's normal is steadier than an edge's. */
    const float rank = is_face ? deepest : deepest + limits->tolerance;
    if (rank < patch->rank - limits->rounding) {
        patch->outward = outward;
        patch->rank = rank;
    }
    if (deepest < patch->deepest - limits->rounding) {
        patch->deepest = deepest;
        patch->triangle = triangle->number;
    }
    for (uint32_t i = 0; i < count; ++i) {
        if (patch->count == LS_PATCH_ROOM) patch_reduce(patch, limits);
        patch->points[patch->count++] = points[i];
    }
}

/* Whether a point lies on the line between two others, and no deeper than they make it. */
LS_KERNEL bool is_between(const ls_manifold *manifold, uint32_t middle, uint32_t first, uint32_t last,
                          const ls_limits *limits)
{
    const ls_vec3 step = vec3_sub(manifold->points[last], manifold->points[first]);
    const ls_vec3 arm = vec3_sub(manifold->points[middle], manifold->points[first]);
    const float share = vec3_dot(arm, step) / vec3_dot(step, step), *separations = manifold->separations;
    return share > 0.0f && share < 1.0f && vec3_length(vec3_add_scaled(arm, step, -share)) <= limits->spacing &&
           separations[middle] + 0.25f * limits->tolerance >=
               separations[first] + share * (separations[last] - separations[first]);
}

/* A solid that lies along a line gets a point wherever that crosses a seam, and needs only the ends. */
LS_KERNEL_ROUTINE void drop_inner_points(ls_manifold *manifold, const ls_limits *limits)
{
    for (uint32_t middle = manifold->point_count; middle-- > 0 && manifold->point_count > 2;) {
        bool inner = false;
        for (uint32_t last = 1; last < manifold->point_count; ++last)
            for (uint32_t first = 0; first < last; ++first)
                inner |= first != middle && last != middle && is_between(manifold, middle, first, last, limits);
        if (!inner) continue;
        --manifold->point_count;
        manifold->points[middle] = manifold->points[manifold->point_count];
        manifold->separations[middle] = manifold->separations[manifold->point_count];
    }
}

/* Reduces each patch, and turns and moves it into the caller's frame. */
LS_KERNEL uint32_t patches_finish(const ls_patch_set *set, bool can_roll, ls_mat3 axes, ls_vec3 origin,
                                  const ls_limits *limits, ls_patch *patches)
{
    for (uint32_t i = 0; i < set->count; ++i) {
        const ls_open_patch *patch = &set->patches[i];
        ls_manifold *manifold = &patches[i].manifold;
        manifold_fill(manifold, patch->outward, patch->points, patch->count, limits);
        if (can_roll && manifold->point_count > 2) drop_inner_points(manifold, limits);
        manifold->normal = mat3_apply(axes, vec3_neg(patch->outward));
        for (uint32_t k = 0; k < manifold->point_count; ++k)
            manifold->points[k] = vec3_add(origin, mat3_apply(axes, manifold->points[k]));
        patches[i].triangle = patch->triangle;
        patches[i].material = patch->material;
    }
    return set->count;
}
