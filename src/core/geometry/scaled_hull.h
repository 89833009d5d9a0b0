/* A scaled copy of a hull, made for one query, so that the routines for faces and edges need know nothing of scale. */
#pragma once
#include "core/geometry/convex.h"

typedef struct ls_scaled_hull {
    float vertices[3][LS_MAX_HULL_VERTICES + 1], planes[4][LS_MAX_HULL_FACES + LS_HULL_PADDING];
    ls_hull_edge edges[LS_MAX_HULL_EDGES];
    uint8_t corners[2 * LS_MAX_HULL_EDGES];
    ls_hull hull; /* without mass properties */
} ls_scaled_hull;

LS_KERNEL bool geometry_is_scaled_hull(const ls_geometry *geometry)
{
    return geometry->type == LS_SHAPE_HULL && geometry->scaled;
}

LS_KERNEL void rescale_vertices(const ls_hull *from, ls_vec3 scale, ls_scaled_hull *to)
{
    lane reach = lane_of(0.0f), radius = reach;
    /* The padding too, which some searches read. */
    LS_EACH_BLOCK(at, from->vertex_count + from->vertex_count % 2)
    {
        const lane3 vertex = lane3_mul(columns_block(from->vertices, at), lane3_spread(scale));
        const lane3 arm = lane3_sub(vertex, lane3_spread(to->hull.center));
        lane_store(to->vertices[0] + at, vertex.x);
        lane_store(to->vertices[1] + at, vertex.y);
        lane_store(to->vertices[2] + at, vertex.z);
        reach = lane_max(reach, lane3_dot(vertex, vertex));
        radius = lane_max(radius, lane3_dot(arm, arm));
    }
    const ls_vec3_columns vertices = {to->vertices[0], to->vertices[1], to->vertices[2]};
    to->hull.vertices = vertices;
    to->hull.reach = float_sqrt(lane_highest(reach));
    to->hull.radius = float_sqrt(lane_highest(radius));
}

LS_KERNEL void rescale_planes(const ls_hull *from, ls_vec3 scale, ls_scaled_hull *to)
{
    const lane3 inverse = lane3_spread(vec3_of(1.0f / scale.x, 1.0f / scale.y, 1.0f / scale.z));
    lane center_height = lane_of(-FLT_MAX);
    LS_EACH_BLOCK(at, from->face_count)
    {
        const lane3 leaning = lane3_mul(columns_block(from->normals, at), inverse);
        const lane factor = 1.0f / lane3_length(leaning), offset = lane_load(from->offsets + at) * factor;
        const lane3 normal = lane3_scale(leaning, factor);
        lane_store(to->planes[0] + at, normal.x);
        lane_store(to->planes[1] + at, normal.y);
        lane_store(to->planes[2] + at, normal.z);
        lane_store(to->planes[3] + at, offset);
        center_height = lane_max(center_height, lane3_dot(normal, lane3_spread(to->hull.center)) - offset);
    }
    const ls_vec3_columns normals = {to->planes[0], to->planes[1], to->planes[2]};
    to->hull.normals = normals;
    to->hull.offsets = to->planes[3];
    to->hull.thickness = float_max(-lane_highest(center_height), from->thickness * vec3_lowest(vec3_abs(scale)));
}

/* Makes the faces run counter-clockwise again. */
LS_KERNEL void reverse_faces(const ls_hull *from, ls_scaled_hull *to)
{
    for (uint32_t i = 0; i < from->edge_count; ++i) {
        const ls_hull_edge edge = from->edges[i], reversed = {edge.tail, edge.head, edge.right, edge.left};
        to->edges[i] = reversed;
    }
    for (uint32_t face = 0; face < from->face_count; ++face) {
        const uint32_t first = from->face_starts[face], end = from->face_starts[face + 1];
        for (uint32_t i = first; i < end; ++i) to->corners[i] = from->corners[end - 1 - (i - first)];
    }
    to->hull.edges = to->edges;
    to->hull.corners = to->corners;
}

/* The same solid with no scale. It may point into `storage`. */
LS_KERNEL_ROUTINE ls_geometry hull_rescale(const ls_geometry *geometry, ls_scaled_hull *storage)
{
    ls_geometry plain = *geometry;
    if (!geometry_is_scaled_hull(geometry)) return plain;
    const ls_hull *from = geometry->hull;
    const ls_vec3 scale = geometry->scale;
    storage->hull = *from;
    storage->hull.center = vec3_mul(from->center, scale);
    storage->hull.bluntness = from->bluntness * vec3_lowest(vec3_abs(scale)) / vec3_highest(vec3_abs(scale));
    rescale_vertices(from, scale, storage);
    rescale_planes(from, scale, storage);
    if (scale_mirrors(scale)) reverse_faces(from, storage);
    plain.hull = &storage->hull;
    plain.scaled = 0;
    return plain;
}
