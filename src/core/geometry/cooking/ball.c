/* Up to four points fix the smallest ball. The farthest point outside joins them, the best subset stays, and so on. */
#include "core/geometry/cooking/ball.h"

enum { MAX_SUPPORT = 4, MAX_ROUNDS = 64 };

typedef struct support {
    ls_vec3 points[MAX_SUPPORT + 1];
    uint32_t count;
} support;

/* The nearest place that is equally far from all. False if they are too nearly in one line or plane to have one. */
static bool find_equidistant(const support *set, ls_vec3 *center)
{
    ls_vec3 offset = vec3_all(0.0f), across[MAX_SUPPORT];
    for (uint32_t i = 1; i < set->count; ++i) {
        const ls_vec3 edge = vec3_sub(set->points[i], set->points[0]);
        ls_vec3 fresh = edge;
        for (uint32_t k = 1; k < i; ++k) fresh = vec3_flattened(fresh, across[k]);
        const float height = vec3_length(fresh);
        if (height <= 1e-5f * vec3_length(edge) + 1e-12f) return false;
        across[i] = vec3_scale(fresh, 1.0f / height);
        offset = vec3_add_scaled(offset, across[i], (0.5f * vec3_dot(edge, edge) - vec3_dot(edge, offset)) / height);
    }
    *center = vec3_add(set->points[0], offset);
    return true;
}

/* The ball round the set and one more point, which is on its surface. The set becomes those that fix it. */
static ls_ball widen(support *set, ls_vec3 added)
{
    const support all = *set;
    ls_ball best = {added, FLT_MAX};
    for (uint32_t chosen = 0; chosen < u32_min(1U << all.count, (1U << MAX_SUPPORT) - 1); ++chosen) {
        support subset = {{added}, 1};
        for (uint32_t i = 0; i < all.count; ++i)
            if (chosen >> i & 1) subset.points[subset.count++] = all.points[i];
        ls_ball ball = {0};
        if (!find_equidistant(&subset, &ball.center)) continue;
        ball.radius = vec3_length(vec3_sub(added, ball.center));
        for (uint32_t i = 0; i < all.count; ++i)
            ball.radius = float_max(ball.radius, vec3_length(vec3_sub(all.points[i], ball.center)));
        if (ball.radius >= best.radius) continue;
        best = ball;
        *set = subset;
    }
    return best;
}

ls_ball ls_smallest_ball(const ls_vec3 *points, uint32_t count, ls_vec3 axis)
{
    support set = {{vec3_flattened(points[0], axis)}, 1};
    ls_ball inner = {set.points[0], 0.0f}, best = {set.points[0], FLT_MAX};
    for (uint32_t round = 0; round < MAX_ROUNDS; ++round) {
        uint32_t farthest = 0;
        float most = 0.0f;
        for (uint32_t i = 0; i < count; ++i) {
            const ls_vec3 offset = vec3_sub(vec3_flattened(points[i], axis), inner.center);
            if (vec3_dot(offset, offset) <= most) continue;
            most = vec3_dot(offset, offset);
            farthest = i;
        }
        if (float_sqrt(most) < best.radius) best = (ls_ball){inner.center, float_sqrt(most)};
        if (best.radius <= inner.radius * 1.000001f) break;
        inner = widen(&set, vec3_flattened(points[farthest], axis));
    }
    return best;
}
