/* What a pair remembers between calls. Every field is checked before use, so any value is safe. */
#pragma once
#include "core/geometry/gjk.h"

/* The top three bits. */
enum {
    LS_FEATURE_FACE_OF_A = 1,
    LS_FEATURE_FACE_OF_B = 2,
    LS_FEATURE_EDGES = 3,
    LS_FEATURE_DIRECTION = 4, /* in A's frame, where the nearest features are neither a face nor two edges */
    LS_FEATURE_SIMPLEX = 5    /* where A is a point or a segment */
};

LS_KERNEL uint32_t feature_kind(uint32_t feature)
{
    return feature >> 29;
}

LS_KERNEL uint32_t feature_of(uint32_t kind, uint32_t first, uint32_t second)
{
    return kind << 29 | second << 14 | first;
}

LS_KERNEL uint32_t feature_first(uint32_t feature)
{
    return feature & 0x3fff;
}

LS_KERNEL uint32_t feature_second(uint32_t feature)
{
    return feature >> 14 & 0x3fff;
}

/* A point on the octahedron: x and y in 14 bits each, and the side of z. */
LS_KERNEL uint32_t feature_of_direction(ls_vec3 direction)
{
    const float scale = 8191.0f / vec3_sum(vec3_abs(direction));
    const uint32_t x = (uint32_t)float_clamp(direction.x * scale + 8192.5f, 0.0f, 16383.0f);
    const uint32_t y = (uint32_t)float_clamp(direction.y * scale + 8192.5f, 0.0f, 16383.0f);
    return feature_of(LS_FEATURE_DIRECTION, x, y) | (uint32_t)(direction.z > 0.0f) << 28;
}

LS_KERNEL ls_vec3 feature_direction(uint32_t feature)
{
    const float x = (float)((int32_t)feature_first(feature) - 8192),
                y = (float)((int32_t)feature_second(feature) - 8192);
    return vec3_unit(vec3_of(x, y, float_signed_by(8191.0f - float_abs(x) - float_abs(y), feature >> 28)));
}

/* A count in two bits, and up to three corners in nine each. */
LS_KERNEL uint32_t feature_of_simplex(const ls_simplex *simplex)
{
    const uint32_t count = u32_min(simplex->count, 3);
    uint32_t feature = (uint32_t)LS_FEATURE_SIMPLEX << 29 | count << 27;
    for (uint32_t i = 0; i < count; ++i) feature |= simplex->vertices[i] << 9 * i;
    return feature;
}

LS_KERNEL void simplex_from_feature(ls_simplex *simplex, const ls_convex *a, const ls_convex *b, uint32_t feature)
{
    const uint32_t count = feature_kind(feature) == LS_FEATURE_SIMPLEX ? feature >> 27 & 3 : 0;
    simplex->count = 0;
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t vertices = feature >> 9 * i & 511;
        if (vertices >> 8 < convex_vertex_count(a) && (vertices & 255) < convex_vertex_count(b))
            simplex_add(simplex, a, b, vertices, a->axes.y);
    }
    if (simplex->count == 0) simplex_start(simplex, a, b, vec3_sub(convex_center(b), a->position));
}
