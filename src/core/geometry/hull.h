/* A convex polyhedron, laid out for the narrow phase. */
#pragma once
#include "core/geometry/geometry.h"

/* Euler's formula bounds the faces and edges. */
enum {
    LS_MAX_HULL_FACES = 2 * LS_MAX_HULL_VERTICES - 4,
    LS_MAX_HULL_EDGES = 3 * LS_MAX_HULL_VERTICES - 6,
    LS_HULL_PADDING = 16
};

/* Each array is padded to a multiple of LS_HULL_PADDING with copies of its first item. */
typedef struct ls_vec3_columns {
    const float *x, *y, *z;
} ls_vec3_columns;

/* From tail to head it runs counter-clockwise round its left face. */
typedef struct ls_hull_edge {
    uint8_t tail, head;
    uint16_t left, right;
} ls_hull_edge;

struct ls_hull {
    uint32_t vertex_count, face_count, edge_count;
    float thickness; /* from the centre to the nearest face */
    float bluntness; /* the sine of the sharpest acute corner of a face, or 1 */
    ls_vec3 center;  /* of mass */
    float radius;    /* about the centre */
    ls_vec3_columns vertices;
    ls_vec3_columns normals;
    const float *offsets; /* padded likewise; no vertex lies beyond a face's plane */
    const ls_hull_edge *edges;
    /* Face f is corners[face_starts[f]] up to corners[face_starts[f + 1]], counter-clockwise from outside. */
    const uint16_t *face_starts;
    const uint8_t *corners;
    /* Likewise, the faces at each vertex. */
    const uint16_t *fan_starts;
    const uint16_t *fans;
    float reach; /* about the origin */
    float volume;
    ls_sym3 unit_inertia; /* of one kilogram, about the centre */
    ls_sym3 unit_moments; /* likewise, the means of xx, xy and so on */
};

LS_KERNEL ls_vec3 columns_at(ls_vec3_columns columns, uint32_t index)
{
    return vec3_of(columns.x[index], columns.y[index], columns.z[index]);
}

LS_KERNEL uint32_t hull_padded(uint32_t count)
{
    return u32_divide_up(count, LS_HULL_PADDING) * LS_HULL_PADDING;
}
