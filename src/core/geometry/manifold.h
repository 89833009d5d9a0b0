/* From candidate points to a manifold: clipping, and choosing the four that matter. */
#pragma once
#include "core/geometry/collide.h"
#include "core/geometry/convex.h"

/* The largest face, and a few cuts. */
enum { LS_MAX_CANDIDATES = LS_MAX_HULL_VERTICES + 9 };

typedef struct ls_candidate {
    ls_vec3 position;
    float separation;
} ls_candidate;

/* The lengths that decide a pair's contacts. */
typedef struct ls_limits {
    float margin;
    float rounding;
    float tolerance; /* separations this close count as equal */
    float spacing;   /* points this close count as one */
} ls_limits;

/* `radius` and `thickness` are the smaller of the two solids'. */
LS_KERNEL ls_limits limits_of(float margin, float rounding, float radius, float thickness)
{
    const float by_size = float_min(5e-4f * radius, 0.05f * thickness);
    const float tolerance = float_min(by_size, float_max(0.05f * margin, 1e-5f * radius)) + 2.0f * rounding;
    const ls_limits limits = {margin, rounding, tolerance, 8.0f * tolerance};
    return limits;
}

/* With more rounding. */
LS_KERNEL ls_limits limits_widened(const ls_limits *limits, float rounding)
{
    const float tolerance = limits->tolerance + 2.0f * rounding;
    const ls_limits wider = {limits->margin, limits->rounding + rounding, tolerance, 8.0f * tolerance};
    return wider;
}

LS_KERNEL ls_candidate candidate_of(ls_vec3 position, float separation)
{
    const ls_candidate candidate = {position, separation};
    return candidate;
}

LS_KERNEL void manifold_apart(ls_manifold *manifold, ls_vec3 normal, float gap)
{
    manifold->normal = normal;
    manifold->point_count = 0;
    manifold->gap = float_max(gap, 0.0f);
}

LS_KERNEL void manifold_add(ls_manifold *manifold, ls_candidate point)
{
    manifold->points[manifold->point_count] = point.position;
    manifold->separations[manifold->point_count++] = point.separation;
}

LS_KERNEL void manifold_single(ls_manifold *manifold, ls_vec3 normal, ls_candidate point)
{
    manifold_apart(manifold, normal, 0.0f);
    manifold_add(manifold, point);
}

typedef struct ls_polygon {
    ls_candidate *corners, *spare;
    uint32_t count, capacity;
} ls_polygon;

/* Keeps the part where normal . position <= offset. Corners up to `slack` beyond count as inside, so that faces
 * whose edges coincide are not cut by rounding. A full polygon drops a corner, and so only shrinks. */
LS_KERNEL void polygon_clip(ls_polygon *polygon, ls_vec3 normal, float offset, float slack)
{
    const ls_candidate *from = polygon->corners;
    const uint32_t count = polygon->count;
    float highest = -FLT_MAX, last = 0.0f;
    for (uint32_t i = 0; i < count; ++i) {
        last = vec3_dot(normal, from[i].position) - offset;
        highest = float_max(highest, last);
    }
    if (highest <= slack) return;

    ls_candidate *to = polygon->spare;
    ls_candidate before = from[count - 1];
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count && kept + 2 <= polygon->capacity; ++i) {
        const ls_candidate corner = from[i];
        const float height = vec3_dot(normal, corner.position) - offset;
        if ((height <= slack) != (last <= slack) && float_min(height, last) < 0.0f) {
            const float share = last / (last - height);
            to[kept++] =
                candidate_of(vec3_add_scaled(before.position, vec3_sub(corner.position, before.position), share),
                             before.separation + (corner.separation - before.separation) * share);
        }
        to[kept] = corner;
        kept += height <= slack;
        before = corner;
        last = height;
    }
    polygon->spare = polygon->corners;
    polygon->corners = to;
    polygon->count = kept;
}

/* Drops the points beyond the margin, and moves the rest half their separation along `inward`, from one surface to
 * midway. Returns how many are left. */
LS_KERNEL uint32_t candidates_center(ls_candidate *points, uint32_t count, ls_vec3 inward, float margin)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_candidate point = points[i];
        points[kept] = candidate_of(vec3_add_scaled(point.position, inward, 0.5f * point.separation), point.separation);
        kept += point.separation <= margin;
    }
    return kept;
}

/* FLT_MAX if there are none. */
LS_KERNEL float candidates_deepest(const ls_candidate *points, uint32_t count)
{
    float deepest = FLT_MAX;
    for (uint32_t i = 0; i < count; ++i) deepest = float_min(deepest, points[i].separation);
    return deepest;
}

LS_KERNEL float square_across(ls_vec3 v, ls_vec3 normal)
{
    const float along = vec3_dot(v, normal);
    return vec3_dot(v, v) - along * along;
}

LS_KERNEL bool all_are_apart(const ls_candidate *points, uint32_t count, ls_vec3 normal, float spacing)
{
    float least = FLT_MAX;
    for (uint32_t i = 1; i < count; ++i)
        for (uint32_t k = 0; k < i; ++k)
            least = float_min(least, square_across(vec3_sub(points[i].position, points[k].position), normal));
    return least > spacing * spacing;
}

/* The point with the highest weighted score among those that score above `least`, or LS_NONE. A later one must win
 * clearly, so that rounding does not decide between equals. */
LS_KERNEL uint32_t best_candidate(const float *scores, const float *weights, uint32_t count, float least)
{
    uint32_t best = LS_NONE;
    float to_beat = 0.0f;
    for (uint32_t i = 0; i < count; ++i) {
        const float score = scores[i] > least ? scores[i] * weights[i] : 0.0f;
        best = score > to_beat ? i : best;
        to_beat = score > to_beat ? 1.002f * score : to_beat;
    }
    return best;
}

/* Of the points about as deep as the deepest, the farthest from the middle: a corner, rather than where two nearly
 * parallel edges cross. */
LS_KERNEL uint32_t outermost_deepest(const ls_candidate *points, uint32_t count, float needed)
{
    ls_vec3 middle = vec3_all(0.0f);
    for (uint32_t i = 0; i < count; ++i) middle = vec3_add(middle, points[i].position);
    middle = vec3_scale(middle, 1.0f / (float)count);
    uint32_t best = 0;
    float to_beat = -1.0f;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 offset = vec3_sub(points[i].position, middle);
        const float score = points[i].separation <= needed ? vec3_dot(offset, offset) : -1.0f;
        best = score > to_beat ? i : best;
        to_beat = score > to_beat ? 1.004f * score : to_beat;
    }
    return best;
}

/* The deepest, the farthest from it, then twice the one that adds most area. Shallower points count for a little
 * less, and those that are clearly off the surface for much less. */
LS_KERNEL_ROUTINE void manifold_choose(ls_manifold *manifold, const ls_candidate *points, uint32_t count,
                                       const ls_limits *limits)
{
    const ls_vec3 normal = manifold->normal;
    const float deepest = candidates_deepest(points, count), band = 4.0f * limits->tolerance;
    float scores[LS_MAX_CANDIDATES], weights[LS_MAX_CANDIDATES];
    const uint32_t first = outermost_deepest(points, count, deepest + 0.25f * limits->tolerance);
    manifold_add(manifold, points[first]);
    const ls_vec3 a = points[first].position;
    for (uint32_t i = 0; i < count; ++i) {
        const float lifted = float_max(points[i].separation - float_max(deepest, 0.0f) - band, 0.0f);
        weights[i] = band / (band + 2.0f * lifted + 0.05f * (points[i].separation - deepest));
        scores[i] = float_sqrt(float_abs(square_across(vec3_sub(points[i].position, a), normal)));
    }
    const uint32_t second = best_candidate(scores, weights, count, limits->spacing);
    if (second == LS_NONE) return;
    manifold_add(manifold, points[second]);

    const ls_vec3 b = points[second].position, left = vec3_cross(normal, vec3_sub(b, a));
    const float length = scores[second];
    for (uint32_t i = 0; i < count; ++i) scores[i] = float_abs(vec3_dot(left, vec3_sub(points[i].position, a)));
    const uint32_t third = best_candidate(scores, weights, count, limits->spacing * length);
    if (third == LS_NONE) return;
    manifold_add(manifold, points[third]);

    const ls_vec3 c = points[third].position;
    const ls_vec3 up = vec3_dot(left, vec3_sub(c, a)) > 0.0f ? normal : vec3_neg(normal);
    const ls_vec3 out_ab = vec3_cross(vec3_sub(b, a), up), out_bc = vec3_cross(vec3_sub(c, b), up);
    const ls_vec3 out_ca = vec3_cross(vec3_sub(a, c), up);
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 from_a = vec3_sub(points[i].position, a);
        scores[i] = float_max(float_max(vec3_dot(out_ab, from_a), vec3_dot(out_ca, from_a)),
                              vec3_dot(out_bc, vec3_sub(points[i].position, b)));
    }
    const float longest =
        float_sqrt(float_max(float_max(vec3_dot(out_ab, out_ab), vec3_dot(out_bc, out_bc)), vec3_dot(out_ca, out_ca)));
    const uint32_t fourth = best_candidate(scores, weights, count, limits->spacing * longest);
    if (fourth != LS_NONE) manifold_add(manifold, points[fourth]);
}

/* The points are midway between the surfaces and within the margin. */
LS_KERNEL void manifold_fill(ls_manifold *manifold, ls_vec3 normal, const ls_candidate *points, uint32_t count,
                             const ls_limits *limits)
{
    manifold_apart(manifold, normal, 0.0f);
    if (count > LS_MAX_POINTS || !all_are_apart(points, count, normal, limits->spacing))
        manifold_choose(manifold, points, count, limits);
    else
        for (uint32_t i = 0; i < count; ++i) manifold_add(manifold, points[i]);
}
