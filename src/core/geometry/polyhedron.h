/* The faces and edges of a placed hull, or of a box that stands in for one. */
#pragma once
#include "core/geometry/collide_plane.h"
#include "core/geometry/segment.h"

typedef struct ls_box_hull {
    float vertices[3][LS_HULL_PADDING], offsets[LS_HULL_PADDING];
    ls_hull hull;
} ls_box_hull;

/* Face 2i + 1 looks along -i. Edge 4i + k runs along +i; the bits of k are its sides on the next two axes. */
LS_KERNEL void box_as_hull(ls_convex *box, ls_box_hull *storage)
{
    static const float signs[3][LS_HULL_PADDING] = {{-1, 1, -1, 1, -1, 1, -1, 1, -1, -1, -1, -1, -1, -1, -1, -1},
                                                    {-1, -1, 1, 1, -1, -1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1},
                                                    {-1, -1, -1, -1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1, -1}};
    static const float normals[3][LS_HULL_PADDING] = {
        {1, -1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}, {0, 0, 1, -1}, {0, 0, 0, 0, 1, -1}};
    static const ls_hull_edge edges[12] = {{0, 1, 3, 5}, {2, 3, 5, 2}, {4, 5, 4, 3}, {6, 7, 2, 4},
                                           {0, 2, 5, 1}, {4, 6, 1, 4}, {1, 3, 0, 5}, {5, 7, 4, 0},
                                           {0, 4, 1, 3}, {1, 5, 3, 0}, {2, 6, 2, 1}, {3, 7, 0, 2}};
    static const uint16_t face_starts[7] = {0, 4, 8, 12, 16, 20, 24};
    static const uint8_t corners[24] = {1, 3, 7, 5, 0, 4, 6, 2, 2, 6, 7, 3, 0, 1, 5, 4, 4, 5, 7, 6, 0, 2, 3, 1};
    static const uint16_t fan_starts[9] = {0, 3, 6, 9, 12, 15, 18, 21, 24};
    static const uint16_t fans[24] = {1, 3, 5, 0, 3, 5, 1, 2, 5, 0, 2, 5, 1, 3, 4, 0, 3, 4, 1, 2, 4, 0, 2, 4};

    ls_hull *hull = &storage->hull;
    const ls_vec3_columns sign_columns = {signs[0], signs[1], signs[2]};
    const ls_vec3_columns normal_columns = {normals[0], normals[1], normals[2]};
    const ls_vec3_columns vertex_columns = {storage->vertices[0], storage->vertices[1], storage->vertices[2]};
    const lane3 half = lane3_spread(box->half_extents);
    LS_EACH_BLOCK(at, 8)
    {
        const lane3 vertex = lane3_mul(columns_block(sign_columns, at), half);
        lane_store(storage->vertices[0] + at, vertex.x);
        lane_store(storage->vertices[1] + at, vertex.y);
        lane_store(storage->vertices[2] + at, vertex.z);
        lane_store(storage->offsets + at, lane3_dot(lane3_abs(columns_block(normal_columns, at)), half));
    }
    hull->vertex_count = 8;
    hull->face_count = 6;
    hull->edge_count = 12;
    hull->thickness = vec3_lowest(box->half_extents);
    hull->bluntness = 1.0f;
    hull->vertices = vertex_columns;
    hull->normals = normal_columns;
    hull->offsets = storage->offsets;
    hull->edges = edges;
    hull->face_starts = face_starts;
    hull->corners = corners;
    hull->fan_starts = fan_starts;
    hull->fans = fans;
    box->hull = hull;
}

LS_KERNEL ls_vec3 polyhedron_vertex(const ls_convex *solid, uint32_t vertex)
{
    return convex_from_local(solid, columns_at(solid->hull->vertices, vertex));
}

LS_KERNEL ls_plane polyhedron_plane(const ls_convex *solid, uint32_t face)
{
    ls_plane plane;
    plane.normal = mat3_apply(solid->axes, columns_at(solid->hull->normals, face));
    plane.offset = solid->hull->offsets[face] + vec3_dot(plane.normal, solid->position);
    return plane;
}

LS_KERNEL ls_segment polyhedron_segment(const ls_convex *solid, uint32_t tail, uint32_t head)
{
    const ls_vec3 from = columns_at(solid->hull->vertices, tail), to = columns_at(solid->hull->vertices, head);
    const ls_vec3 edge = vec3_sub(to, from);
    const float length = vec3_length(edge);
    return segment_of(convex_from_local(solid, vec3_scale(vec3_add(from, to), 0.5f)),
                      vec3_scale(mat3_apply(solid->axes, edge), 1.0f / length), 0.5f * length);
}

/* Of the faces at a vertex, the one that looks most along a unit direction, with the cosine between them. */
LS_KERNEL ls_found polyhedron_facing(const ls_convex *solid, uint32_t vertex, ls_vec3 direction)
{
    const ls_hull *hull = solid->hull;
    const ls_vec3 local = mat3_apply_transposed(solid->axes, direction);
    ls_found best = {-2.0f, 0};
    for (uint32_t i = hull->fan_starts[vertex]; i < hull->fan_starts[vertex + 1]; ++i) {
        const uint32_t face = hull->fans[i];
        const float cosine = vec3_dot(columns_at(hull->normals, face), local);
        best.index = cosine > best.value ? face : best.index;
        best.value = float_max(cosine, best.value);
    }
    return best;
}

/* Of a face's edges, the one whose lower end is highest along `direction`. */
LS_KERNEL_ROUTINE ls_segment polyhedron_ridge(const ls_convex *solid, uint32_t face, ls_vec3 direction)
{
    const ls_hull *hull = solid->hull;
    const ls_vec3 local = mat3_apply_transposed(solid->axes, direction);
    const uint32_t first = hull->face_starts[face], last = hull->face_starts[face + 1] - 1U;
    uint32_t best = first;
    float highest = -FLT_MAX, before = vec3_dot(columns_at(hull->vertices, hull->corners[last]), local);
    for (uint32_t i = first; i <= last; ++i) {
        const float height = vec3_dot(columns_at(hull->vertices, hull->corners[i]), local);
        best = float_min(before, height) > highest ? i : best;
        highest = float_max(float_min(before, height), highest);
        before = height;
    }
    return polyhedron_segment(solid, hull->corners[best == first ? last : best - 1], hull->corners[best]);
}

/* The highest of a point's heights above the faces. Within the solid, that is minus its depth. */
LS_KERNEL ls_found polyhedron_height(const ls_convex *solid, ls_vec3 point)
{
    const lane3 local = lane3_spread(convex_to_local(solid, point));
    const uint32_t count = solid->hull->face_count;
    float heights[LS_MAX_HULL_FACES + LS_HULL_PADDING];
    lane highest = lane_of(-FLT_MAX);
    LS_EACH_BLOCK(at, count)
    {
        const lane height = hull_plane_distances(solid->hull, at, local);
        lane_store(heights + at, height);
        highest = lane_max(highest, height);
    }
    return find_highest(heights, count, highest);
}
