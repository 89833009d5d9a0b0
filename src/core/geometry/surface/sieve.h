/* Rejects, several at a time, the triangles that a solid is clearly too far from. */
#pragma once
#include "core/geometry/surface/triangle_lanes.h"

enum { LS_SIEVE_SIZE = LS_MAX_LANES };

/* One column for each triangle. */
typedef struct ls_sieve {
    float corners[3][3][LS_SIEVE_SIZE]; /* about the solid's origin */
    float normals[3][LS_SIEVE_SIZE];
    float lowest[LS_SIEVE_SIZE]; /* the solid's least height above the plane */
    float size[LS_SIEVE_SIZE];   /* the largest coordinate */
    uint32_t numbers[LS_SIEVE_SIZE];
    uint8_t materials[LS_SIEVE_SIZE];
    uint32_t count;
    uint32_t rims, faced; /* a bit for each that has a rim, and for each that the solid is in front of */
} ls_sieve;

/* Unused lanes are computed too, so they hold numbers. */
LS_KERNEL void sieve_start(ls_sieve *sieve)
{
    LS_UNROLL for (uint32_t i = 0; i < 9; ++i) LS_EACH_BLOCK(at, LS_SIEVE_SIZE)
        lane_store(sieve->corners[i / 3][i % 3] + at, lane_of(0.0f));
    sieve->count = sieve->rims = 0;
}

/* Its corners are still in the surface's frame. */
LS_KERNEL void sieve_add(ls_sieve *sieve, const ls_triangle *triangle)
{
    const uint32_t at = sieve->count++;
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
    {
        sieve->corners[i][0][at] = triangle->corners[i].x;
        sieve->corners[i][1][at] = triangle->corners[i].y;
        sieve->corners[i][2][at] = triangle->corners[i].z;
    }
    sieve->numbers[at] = triangle->number;
    sieve->materials[at] = triangle->material;
    sieve->rims |= (uint32_t)triangle->has_rim << at;
}

LS_KERNEL void sieve_store(float rows[3][LS_SIEVE_SIZE], uint32_t at, lane3 value)
{
    lane_store(rows[0] + at, value.x);
    lane_store(rows[1] + at, value.y);
    lane_store(rows[2] + at, value.z);
}

LS_KERNEL ls_vec3_columns sieve_columns(const float *rows)
{
    const ls_vec3_columns columns = {rows, rows + LS_SIEVE_SIZE, rows + LS_SIEVE_SIZE + LS_SIEVE_SIZE};
    return columns;
}

LS_KERNEL ls_vec3 sieve_corner(const ls_sieve *sieve, uint32_t at, uint32_t corner)
{
    return columns_at(sieve_columns(&sieve->corners[corner][0][0]), at);
}

LS_KERNEL ls_vec3 sieve_normal(const ls_sieve *sieve, uint32_t at)
{
    return columns_at(sieve_columns(&sieve->normals[0][0]), at);
}

LS_KERNEL void sieve_corners(const ls_sieve *sieve, uint32_t at, lane3 corners[3])
{
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i) corners[i] = columns_block(sieve_columns(&sieve->corners[i][0][0]), at);
}

/* Whether the solid's core is within `reach` of the triangle along a direction no longer than 1. */
LS_KERNEL lane_mask is_near_along(const ls_convex *solid, const lane3 corners[3], lane3 direction, lane reach)
{
    return lane_less_equal(-corners_top(corners, direction) - extents_against(solid, direction), reach);
}

/* Tries directions that lean from the normal towards the solid's side of the triangle. */
LS_KERNEL lane_mask near_from_the_side(const ls_convex *solid, const lane3 corners[3], lane3 normal, lane3 center,
                                       lane reach, lane_mask kept)
{
    const lane3 offset = offset_from_outline(corners, center);
    if (solid->type == LS_SHAPE_SPHERE)
        return mask_and(kept, is_near_along(solid, corners, lane3_unit_or_less(offset), reach));
    const lane3 side = side_of(offset, normal);
    for (uint32_t i = 0; i < LS_LEANS && mask_any(kept); ++i)
        kept = mask_and(kept, is_near_along(solid, corners, lean_towards(normal, side, i), reach));
    return kept;
}

/* Moves the corners to the solid's origin, fills in the other rows, and returns a bit for each triangle kept. */
LS_KERNEL_ROUTINE uint32_t sieve_run(ls_sieve *sieve, const ls_convex *solid, ls_vec3 origin, float skin, float margin)
{
    const lane3 center = lane3_spread(convex_center(solid));
    uint32_t bits = sieve->faced = 0;
    LS_EACH_BLOCK(at, sieve->count)
    {
        lane3 corners[3];
        sieve_corners(sieve, at, corners);
        LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
        {
            corners[i] = lane3_sub(corners[i], lane3_spread(origin));
            sieve_store(sieve->corners[i], at, corners[i]);
        }
        const lane3 area = corners_area(corners);
        const lane3 normal = lane3_unit_or_less(area);
        const lane level = lane3_dot(normal, corners[0]), lowest = -level - extents_against(solid, normal) - skin;
        sieve->faced |= mask_bits(lane_less_equal(level, lane3_dot(normal, center))) << at;
        sieve_store(sieve->normals, at, normal);
        const lane_mask has_area = lane_greater(lane3_dot(area, area), lane_of(1e-30f));
        const lane_mask kept = mask_and(has_area, lane_less_equal(lowest, lane_of(margin)));
        if (!mask_any(kept)) continue;
        const lane size = corners_size(corners);
        const lane reach = (skin + margin) + (size + solid->radius) * LS_ROUNDING_SHARE;
        bits |= (uint32_t)mask_bits(near_from_the_side(solid, corners, normal, center, reach, kept)) << at;
        lane_store(sieve->lowest + at, lowest);
        lane_store(sieve->size + at, size);
    }
    return bits & ((1U << sieve->count) - 1);
}
