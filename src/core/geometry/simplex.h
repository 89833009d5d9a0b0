/* The point of a segment, triangle or tetrahedron that is nearest the origin. */
#pragma once
#include "core/base/vector.h"

typedef struct ls_nearest {
    ls_vec3 point;
    float square; /* of its distance */
    float weights[4];
} ls_nearest;

LS_KERNEL ls_nearest nearest_of(ls_vec3 point)
{
    const ls_nearest nearest = {point, vec3_dot(point, point), {0.0f, 0.0f, 0.0f, 0.0f}};
    return nearest;
}

LS_KERNEL ls_nearest nearest_at_corner(const ls_vec3 *corners, uint32_t i)
{
    ls_nearest nearest = nearest_of(corners[i]);
    nearest.weights[i] = 1.0f;
    return nearest;
}

/* Points come from cross products rather than weights, so their direction stays true however near the origin. */
LS_KERNEL_ROUTINE ls_nearest nearest_on_segment(const ls_vec3 *corners, uint32_t i, uint32_t j)
{
    const ls_vec3 edge = vec3_sub(corners[j], corners[i]);
    const float past_start = -vec3_dot(corners[i], edge), before_end = vec3_dot(corners[j], edge);
    if (past_start <= 1e-30f) return nearest_at_corner(corners, i);
    if (before_end <= 1e-30f) return nearest_at_corner(corners, j);
    const float inverse = 1.0f / (past_start + before_end);
    ls_nearest nearest =
        nearest_of(vec3_scale(vec3_cross(edge, vec3_cross(corners[i], edge)), 1.0f / vec3_dot(edge, edge)));
    nearest.weights[i] = before_end * inverse;
    nearest.weights[j] = past_start * inverse;
    return nearest;
}

LS_KERNEL_ROUTINE ls_nearest nearest_on_triangle(const ls_vec3 *corners, uint32_t i, uint32_t j, uint32_t k)
{
    const ls_vec3 a = corners[i], ab = vec3_sub(corners[j], a), ac = vec3_sub(corners[k], a);
    const ls_vec3 normal = vec3_cross(ab, ac), sideways = vec3_cross(normal, a);
    const float square = vec3_dot(normal, normal);
    const bool sliver = square <= 1e-10f * vec3_dot(ab, ab) * vec3_dot(ac, ac) + 1e-30f;
    const float at_j = -vec3_dot(sideways, ac), at_k = vec3_dot(sideways, ab), at_i = square - (at_j + at_k);
    if (!sliver && float_min(float_min(at_i, at_j), at_k) > 0.0f) {
        const float inverse = 1.0f / square;
        ls_nearest nearest = nearest_of(vec3_scale(normal, vec3_dot(normal, a) * inverse));
        nearest.weights[i] = at_i * inverse;
        nearest.weights[j] = at_j * inverse;
        nearest.weights[k] = at_k * inverse;
        return nearest;
    }
    const uint32_t order[4] = {i, j, k, i};
    const float opposite[3] = {at_k, at_i, at_j};
    ls_nearest best = nearest_at_corner(corners, i);
    best.square = FLT_MAX;
    for (uint32_t side = 0; side < 3; ++side) {
        if (!sliver && opposite[side] > 0.0f) continue;
        const ls_nearest nearest = nearest_on_segment(corners, order[side], order[side + 1]);
        if (nearest.square < best.square) best = nearest;
    }
    return best;
}

LS_KERNEL_ROUTINE ls_nearest nearest_on_tetrahedron(const ls_vec3 *corners)
{
    float volumes[4], total = 0.0f;
    for (uint32_t i = 0; i < 4; ++i) {
        const ls_vec3 base = corners[(i + 1) & 3];
        const ls_vec3 normal = vec3_cross(vec3_sub(corners[(i + 2) & 3], base), vec3_sub(corners[(i + 3) & 3], base));
        volumes[i] = i & 1 ? -vec3_dot(normal, base) : vec3_dot(normal, base);
        total += volumes[i];
    }
    ls_nearest best = nearest_at_corner(corners, 0);
    best.square = FLT_MAX;
    bool inside = true;
    for (uint32_t i = 0; i < 4; ++i) {
        if (total < 0.0f ? volumes[i] < 0.0f : volumes[i] > 0.0f) continue;
        const ls_nearest nearest = nearest_on_triangle(corners, (i + 1) & 3, (i + 2) & 3, (i + 3) & 3);
        if (nearest.square < best.square) best = nearest;
        inside = false;
    }
    if (!inside) return best;
    best = nearest_of(vec3_all(0.0f));
    for (uint32_t i = 0; i < 4; ++i) best.weights[i] = volumes[i] / total;
    return best;
}

LS_KERNEL ls_nearest nearest_on_simplex(const ls_vec3 *corners, uint32_t count)
{
    if (count == 1) return nearest_at_corner(corners, 0);
    if (count == 2) return nearest_on_segment(corners, 0, 1);
    return count == 3 ? nearest_on_triangle(corners, 0, 1, 2) : nearest_on_tetrahedron(corners);
}
