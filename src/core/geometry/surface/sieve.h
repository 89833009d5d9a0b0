/* Rejects, several at a time, the triangles that a solid is behind or clearly too far from. */
#pragma once
#include "core/geometry/convex.h"
#include "core/geometry/surface/layout.h"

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
} ls_sieve;

/* Unused lanes are computed too, so they hold numbers. */
LS_KERNEL void sieve_start(ls_sieve *sieve)
{
    LS_UNROLL for (uint32_t i = 0; i < 9; ++i) LS_EACH_BLOCK(at, LS_SIEVE_SIZE)
        lane_store(sieve->corners[i / 3][i % 3] + at, lane_of(0.0f));
    sieve->count = 0;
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

/* convex_extent against a direction in each lane. */
LS_KERNEL lane extents_against(const ls_convex *solid, lane3 direction)
{
    if (solid->type == LS_SHAPE_SPHERE) return lane_of(0.0f);
    const lane3 local = lane_mat3_apply_transposed(lane_mat3_spread(solid->axes), direction);
    if (solid->type < LS_SHAPE_HULL) return lane3_dot(lane3_abs(local), lane3_spread(solid->half_extents));
    if (solid->type == LS_SHAPE_HULL) {
        lane lowest = lane_of(FLT_MAX);
        for (uint32_t i = 0; i < solid->hull->vertex_count; ++i)
            lowest = lane_min(lowest, lane3_dot(local, lane3_spread(columns_at(solid->hull->vertices, i))));
        return -lowest;
    }
    const lane across = solid->half_extents.x * lane_sqrt(local.x * local.x + local.z * local.z);
    const lane along = solid->half_extents.y * local.y;
    if (solid->type == LS_SHAPE_CONE) return lane_max(-along, across + along);
    return across + lane_abs(along);
}

/* From the nearest point of the triangle's outline to `point`. */
LS_KERNEL lane3 offset_from_outline(const lane3 corners[3], lane3 point)
{
    lane3 best = point;
    lane least = lane_of(FLT_MAX);
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
    {
        const lane3 edge = lane3_sub(corners[next_corner(i)], corners[i]), arm = lane3_sub(point, corners[i]);
        const lane share = lane3_dot(arm, edge) / lane_max(lane3_dot(edge, edge), lane_of(1e-30f));
        const lane3 offset = lane3_add_scaled(arm, edge, -lane_clamp(share, lane_of(0.0f), lane_of(1.0f)));
        const lane square = lane3_dot(offset, offset);
        const lane_mask nearer = lane_less(square, least);
        best = lane3_of(lane_select(nearer, offset.x, best.x), lane_select(nearer, offset.y, best.y),
                        lane_select(nearer, offset.z, best.z));
        least = lane_min(square, least);
    }
    return best;
}

/* Whether the solid's core is within `reach` of the triangle along a direction no longer than 1. */
LS_KERNEL lane_mask is_near_along(const ls_convex *solid, const lane3 corners[3], lane3 direction, lane reach)
{
    const lane top = lane_max(lane_max(lane3_dot(corners[0], direction), lane3_dot(corners[1], direction)),
                              lane3_dot(corners[2], direction));
    return lane_less_equal(-top - extents_against(solid, direction), reach);
}

LS_KERNEL lane3 lane3_unit_or_less(lane3 v)
{
    return lane3_scale(v, 1.0f / lane_sqrt(lane_max(lane3_dot(v, v), lane_of(1e-30f))));
}

/* Tries directions that lean from the normal towards the solid's side of the triangle. */
LS_KERNEL lane_mask near_from_the_side(const ls_convex *solid, const lane3 corners[3], lane3 normal, lane3 center,
                                       lane reach, lane_mask kept)
{
    const lane3 offset = offset_from_outline(corners, center);
    if (solid->type == LS_SHAPE_SPHERE)
        return mask_and(kept, is_near_along(solid, corners, lane3_unit_or_less(offset), reach));
    const lane3 side = lane3_unit_or_less(lane3_add_scaled(offset, normal, -lane3_dot(offset, normal)));
    const float leans[3] = {0.25f, 0.8f, 8.0f};
    for (uint32_t i = 0; i < 3 && mask_any(kept); ++i) {
        const lane3 direction = lane3_unit_or_less(lane3_add_scaled(normal, side, lane_of(leans[i])));
        kept = mask_and(kept, is_near_along(solid, corners, direction, reach));
    }
    return kept;
}

/* Moves the corners to the solid's origin, fills in the other rows, and returns a bit for each triangle kept. */
LS_KERNEL_ROUTINE uint32_t sieve_run(ls_sieve *sieve, const ls_convex *solid, ls_vec3 origin, float skin, float margin)
{
    const lane3 center = lane3_spread(convex_center(solid));
    uint32_t bits = 0;
    LS_EACH_BLOCK(at, sieve->count)
    {
        lane3 corners[3], farthest = lane3_spread(vec3_all(0.0f));
        LS_UNROLL for (uint32_t i = 0; i < 3; ++i)
        {
            corners[i] = lane3_sub(columns_block(sieve_columns(&sieve->corners[i][0][0]), at), lane3_spread(origin));
            sieve_store(sieve->corners[i], at, corners[i]);
            farthest = lane3_max(farthest, lane3_abs(corners[i]));
        }
        const lane3 area = lane3_cross(lane3_sub(corners[1], corners[0]), lane3_sub(corners[2], corners[0]));
        const lane3 normal = lane3_unit_or_less(area);
        const lane level = lane3_dot(normal, corners[0]), lowest = -level - extents_against(solid, normal) - skin;
        const lane_mask in_front = lane_less_equal(level, lane3_dot(normal, center));
        const lane_mask has_area = lane_greater(lane3_dot(area, area), lane_of(1e-30f));
        const lane_mask kept = mask_and(mask_and(in_front, has_area), lane_less_equal(lowest, lane_of(margin)));
        if (!mask_any(kept)) continue;
        const lane size = lane_max(lane_max(farthest.x, farthest.y), farthest.z);
        const lane reach = (skin + margin) + (size + solid->radius) * LS_ROUNDING_SHARE;
        bits |= (uint32_t)mask_bits(near_from_the_side(solid, corners, normal, center, reach, kept)) << at;
        sieve_store(sieve->normals, at, normal);
        lane_store(sieve->lowest + at, lowest);
        lane_store(sieve->size + at, size);
    }
    return bits & ((1U << sieve->count) - 1);
}
