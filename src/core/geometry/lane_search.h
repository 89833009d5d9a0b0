/* Searches across lanes. They only compare, and ties go to the lowest index, so every width finds the same item. */
#pragma once
#include "core/base/lane_vector.h"
#include "core/geometry/hull.h"

#define LS_EACH_BLOCK(at, count) for (uint32_t at = 0; at < (count); at += LS_LANES) /* NOLINT(bugprone-macro-*) */

LS_KERNEL float lane_highest(lane value)
{
#if LS_LANES == 1
    return value;
#elif LS_LANES == 16
    return _mm512_reduce_max_ps(value);
#elif defined(__SSE2__)
#if LS_LANES == 8
    const __m128 four = _mm_max_ps(_mm256_castps256_ps128(value), _mm256_extractf128_ps(value, 1));
#else
    const __m128 four = value;
#endif
    const __m128 two = _mm_max_ps(four, _mm_movehl_ps(four, four));
    return _mm_cvtss_f32(_mm_max_ss(two, _mm_shuffle_ps(two, two, 1)));
#else
    return float_max(float_max(value[0], value[1]), float_max(value[2], value[3]));
#endif
}

LS_KERNEL lane3 columns_block(ls_vec3_columns columns, uint32_t at)
{
    return lane3_of(lane_load(columns.x + at), lane_load(columns.y + at), lane_load(columns.z + at));
}

LS_KERNEL lane_mat3 lane_mat3_spread(ls_mat3 m)
{
    const lane_mat3 spread = {lane3_spread(m.x), lane3_spread(m.y), lane3_spread(m.z)};
    return spread;
}

/* A bit for each of up to 64 values, from `first` on, that is at least `least`. Whole blocks are read. */
LS_KERNEL uint64_t bits_at_least(const float *values, uint32_t first, uint32_t count, float least)
{
    const uint32_t left = u32_min(count - first, 64);
    uint64_t bits = 0;
    LS_EACH_BLOCK(at, left)
    bits |= (uint64_t)mask_bits(lane_less_equal(lane_of(least), lane_load(values + first + at))) << at;
    return left < 64 ? bits & (((uint64_t)1 << left) - 1) : bits;
}

typedef struct ls_found {
    float value;
    uint32_t index;
} ls_found;

/* `highest` is the lane by lane maximum of the blocks of `values`. */
LS_KERNEL ls_found find_highest(const float *values, uint32_t count, lane highest)
{
    ls_found found = {lane_highest(highest), 0};
    for (uint32_t first = 0; first < count; first += 64) {
        const uint64_t bits = bits_at_least(values, first, count, found.value);
        if (!bits) continue;
        found.index = first + lowest_bit(bits);
        break;
    }
    return found;
}

/* How far the hull extends along `direction`. */
LS_KERNEL float hull_extent(const ls_hull *hull, ls_vec3 direction)
{
    const lane3 along = lane3_spread(direction);
    lane highest = lane_of(-FLT_MAX);
    LS_EACH_BLOCK(at, hull->vertex_count)
    highest = lane_max(highest, lane3_dot(columns_block(hull->vertices, at), along));
    return lane_highest(highest);
}

/* Writes each vertex's height along `direction`, and returns their lane by lane maximum. */
LS_KERNEL lane hull_heights(const ls_hull *hull, ls_vec3 direction, float heights[LS_MAX_HULL_VERTICES + 1])
{
    const lane3 along = lane3_spread(direction);
    const ls_vec3_columns vertices = hull->vertices;
    const uint32_t count = hull->vertex_count;
    lane highest = lane_of(-FLT_MAX);
    LS_EACH_BLOCK(at, count)
    {
        const lane height = lane3_dot(columns_block(vertices, at), along);
        lane_store(heights + at, height);
        highest = lane_max(highest, height);
    }
    return highest;
}

LS_KERNEL ls_found hull_support(const ls_hull *hull, ls_vec3 direction)
{
    float heights[LS_MAX_HULL_VERTICES + 1];
    const lane highest = hull_heights(hull, direction, heights);
    return find_highest(heights, hull->vertex_count, highest);
}

LS_KERNEL lane hull_plane_distances(const ls_hull *hull, uint32_t at, lane3 point)
{
    return lane3_dot(columns_block(hull->normals, at), point) - lane_load(hull->offsets + at);
}
