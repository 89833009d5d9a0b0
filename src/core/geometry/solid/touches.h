/* Gathers any number of contact points, each with its own normal, into a few patches that hold the pair as they do. */
#pragma once
#include "core/geometry/surface/patches.h"

/* When the room is full, the points that matter most are kept. */
enum { LS_TOUCH_ROOM = 96, LS_TOUCHES_KEPT = 32, LS_RECENT_TOUCHES = 32 };

typedef struct ls_touch {
    ls_candidate point;
    ls_vec3 normal; /* toward the solid mesh whose frame it is */
    uint32_t triangle, material;
} ls_touch;

typedef struct ls_touch_set {
    ls_touch touches[LS_TOUCH_ROOM];
    uint32_t count;
    ls_limits limits;
    float size; /* points this far apart differ as much as normals a radian apart do */
} ls_touch_set;

/* Each triangle at a vertex or an edge finds the same point. */
LS_KERNEL_ROUTINE bool touches_repeat(const ls_touch_set *set, const ls_touch *touch)
{
    const float tolerance = set->limits.tolerance;
    for (uint32_t i = set->count; i > 0 && i + LS_RECENT_TOUCHES > set->count; --i) {
        const ls_touch *other = &set->touches[i - 1];
        const ls_vec3 apart = vec3_sub(other->point.position, touch->point.position);
        if (vec3_dot(apart, apart) <= tolerance * tolerance && vec3_dot(other->normal, touch->normal) > LS_PATCH_COSINE)
            return true;
    }
    return false;
}

LS_KERNEL bool touches_share_patch(const ls_touch *a, const ls_touch *b)
{
    return a->material == b->material && vec3_dot(a->normal, b->normal) > LS_PATCH_COSINE;
}

LS_KERNEL uint32_t deepest_touch(const ls_touch_set *set)
{
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < set->count; ++i)
        if (set->touches[i].point.separation < set->touches[deepest].point.separation - set->limits.rounding)
            deepest = i;
    return deepest;
}

/* Moves up to `wanted` points to the front, and returns how many: the deepest, and then each time the one that is least
 * like those before it, in place and normal. Shallower points count for less, but enough that a solid is also stopped
 * on its far side. With `as_patches`, none is taken that would share a patch with one before it. */
LS_KERNEL_ROUTINE uint32_t touches_choose(ls_touch_set *set, uint32_t wanted, bool as_patches)
{
    ls_touch *touches = set->touches;
    float scores[LS_TOUCH_ROOM];
    for (uint32_t i = 0; i < LS_TOUCH_ROOM; ++i) scores[i] = FLT_MAX;
    uint32_t best = deepest_touch(set), chosen = 0;
    const float deepest = touches[best].point.separation, band = 4.0f * set->limits.tolerance;
    const float per_square = 1.0f / (set->size * set->size);
    for (float to_beat = 1.0f; to_beat > 0.0f && chosen < u32_min(wanted, set->count);) {
        const ls_touch taken = touches[best];
        touches[best] = touches[chosen];
        scores[best] = scores[chosen];
        touches[chosen++] = taken;
        to_beat = 0.0f;
        for (uint32_t i = chosen; i < set->count; ++i) {
            const ls_vec3 apart = vec3_sub(touches[i].point.position, taken.point.position);
            const ls_vec3 turned = vec3_sub(touches[i].normal, taken.normal);
            const float separation = touches[i].point.separation;
            const float lifted =
                float_max(separation - float_max(deepest, 0.0f), 0.0f) + 0.25f * (separation - deepest);
            const float weight = band / (band + float_max(lifted, 0.0f));
            const float unlike = vec3_dot(apart, apart) * per_square + vec3_dot(turned, turned) + 1e-9f;
            const bool is_served = as_patches && touches_share_patch(&touches[i], &taken);
            scores[i] = is_served ? 0.0f : float_min(scores[i], unlike * float_max(weight, 0.1f));
            best = scores[i] > to_beat ? i : best;
            to_beat = scores[i] > to_beat ? 1.002f * scores[i] : to_beat;
        }
    }
    return chosen;
}

LS_KERNEL_ROUTINE void touches_add(ls_touch_set *set, const ls_touch *touch)
{
    if (set->count == LS_TOUCH_ROOM) set->count = touches_choose(set, LS_TOUCHES_KEPT, false);
    set->touches[set->count++] = *touch;
}

/* Writes the patches, deepest first, in the frame in which `frame` is given. `sign` turns a touch's normal into one
 * from A to B. */
LS_KERNEL_ROUTINE uint32_t touches_finish(ls_touch_set *set, const ls_pose *frame, float sign, ls_patch *patches)
{
    const uint32_t count = set->count ? touches_choose(set, LS_MAX_PATCHES, true) : 0;
    const ls_mat3 axes = mat3_from_quat_precisely(frame->rotation);
    for (uint32_t i = 0; i < count; ++i) {
        const ls_touch *leader = &set->touches[i];
        ls_candidate points[LS_TOUCH_ROOM];
        uint32_t held = 0;
        points[held++] = leader->point;
        for (ls_touch *touch = set->touches + count; touch < set->touches + set->count; ++touch) {
            if (!touches_share_patch(touch, leader)) continue;
            points[held++] = touch->point;
            touch->material = LS_NONE;
        }
        ls_manifold *manifold = &patches[i].manifold;
        manifold_fill(manifold, leader->normal, points, held, &set->limits);
        manifold->normal = mat3_apply(axes, vec3_scale(leader->normal, sign));
        for (uint32_t k = 0; k < manifold->point_count; ++k)
            manifold->points[k] = vec3_add(frame->position, mat3_apply(axes, manifold->points[k]));
        patches[i].triangle = leader->triangle;
        patches[i].material = leader->material;
    }
    return count;
}
