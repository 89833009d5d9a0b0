/* A few triangles side by side, ready for the lanes. */
#pragma once
#include "core/geometry/lane_search.h"
#include "core/geometry/surface.h"

/* The rows are the x, y and z of each corner in turn, then the tags. Lanes read past the end of a row, so a tag, which
 * is a triangle's rim mark, material and number, has the bits of a finite float. */
enum { LS_MESH_LEAF_SIZE = 8, LS_LEAF_TAG_ROW = 9, LS_LEAF_ROWS = 10, LS_TAG_NUMBER_BITS = 23 };

struct ls_leaf {
    const float *rows;
    uint32_t count, stride;
};

LS_KERNEL uint32_t next_corner(uint32_t corner)
{
    return corner == 2 ? 0 : corner + 1;
}

LS_KERNEL uint32_t leaf_tag(uint32_t number, uint32_t material, uint32_t has_rim)
{
    return has_rim << 31 | material << LS_TAG_NUMBER_BITS | number;
}

LS_KERNEL void leaf_write(float *rows, size_t stride, uint32_t at, const ls_triangle *triangle)
{
    LS_UNROLL for (size_t i = 0; i < 3; ++i)
    {
        rows[3 * i * stride + at] = triangle->corners[i].x;
        rows[(3 * i + 1) * stride + at] = triangle->corners[i].y;
        rows[(3 * i + 2) * stride + at] = triangle->corners[i].z;
    }
    const uint32_t tag = leaf_tag(triangle->number, triangle->material, triangle->has_rim);
    memcpy(LS_WORD_ALIGNED(rows + LS_LEAF_TAG_ROW * stride + at), &tag, sizeof tag);
}

LS_KERNEL ls_vec3_columns leaf_columns(ls_leaf leaf, size_t corner)
{
    const size_t stride = leaf.stride;
    const float *x = leaf.rows + 3 * corner * stride;
    const ls_vec3_columns columns = {x, x + stride, x + 2 * stride};
    return columns;
}

LS_KERNEL void leaf_read(ls_leaf leaf, uint32_t at, ls_triangle *triangle)
{
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i) triangle->corners[i] = columns_at(leaf_columns(leaf, i), at);
    uint32_t tag;
    memcpy(&tag, LS_WORD_ALIGNED(leaf.rows + (size_t)LS_LEAF_TAG_ROW * leaf.stride + at), sizeof tag);
    triangle->number = tag & ((1U << LS_TAG_NUMBER_BITS) - 1);
    triangle->material = (uint8_t)(tag >> LS_TAG_NUMBER_BITS);
    triangle->has_rim = tag >> 31;
}

/* The corners of the triangles from `at` on. Lanes past the count hold numbers that mean nothing. */
LS_KERNEL void leaf_corners(ls_leaf leaf, uint32_t at, lane3 corners[3])
{
    LS_UNROLL for (uint32_t i = 0; i < 3; ++i) corners[i] = columns_block(leaf_columns(leaf, i), at);
}

LS_KERNEL uint32_t leaf_bits(ls_leaf leaf)
{
    return (1U << leaf.count) - 1;
}

LS_KERNEL lane3 corners_lower(const lane3 corners[3])
{
    return lane3_min(lane3_min(corners[0], corners[1]), corners[2]);
}

LS_KERNEL lane3 corners_upper(const lane3 corners[3])
{
    return lane3_max(lane3_max(corners[0], corners[1]), corners[2]);
}
