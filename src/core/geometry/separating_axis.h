/* The search for the face, or the pair of edges, along whose normal two hulls are farthest apart. */
#pragma once
#include "core/geometry/feature.h"
#include "core/geometry/polyhedron.h"

/* Up to this many pairs of a face and a vertex, trying all is quicker than searching. */
enum { LS_FEW_FACE_TESTS = 1200 };

/* Edges whose angle has a smaller sine than this give no axis; their faces do. */
#define LS_EDGE_SINE 1e-4f

/* The axes of `solid` in the frame of `frame`. */
LS_KERNEL ls_mat3 axes_within(const ls_convex *frame, const ls_convex *solid)
{
    const ls_mat3 axes = {mat3_apply_transposed(frame->axes, solid->axes.x),
                          mat3_apply_transposed(frame->axes, solid->axes.y),
                          mat3_apply_transposed(frame->axes, solid->axes.z)};
    return axes;
}

LS_KERNEL uint32_t best_face_of_all(const ls_convex *solid, const ls_convex *other)
{
    const ls_hull *hull = solid->hull;
    const ls_vec3_columns vertices = other->hull->vertices;
    const lane_mat3 turn = lane_mat3_spread(axes_within(other, solid));
    const lane3 origin = lane3_spread(convex_to_local(solid, other->position));
    float separations[LS_MAX_HULL_FACES + LS_HULL_PADDING];
    lane highest = lane_of(-FLT_MAX);
    LS_EACH_BLOCK(at, hull->face_count)
    {
        const lane3 normal = lane_mat3_apply(turn, columns_block(hull->normals, at));
        lane lowest = lane_of(FLT_MAX), lowest_odd = lowest;
        for (uint32_t i = 0; i < other->hull->vertex_count; i += 2) {
            lowest = lane_min(lowest, lane3_dot(normal, lane3_spread(columns_at(vertices, i))));
            lowest_odd = lane_min(lowest_odd, lane3_dot(normal, lane3_spread(columns_at(vertices, i + 1))));
        }
        const lane separation = lane_min(lowest, lowest_odd) + hull_plane_distances(hull, at, origin);
        lane_store(separations + at, separation);
        highest = lane_max(highest, separation);
    }
    return find_highest(separations, hull->face_count, highest).index;
}

/* Any vertex of the other solid bounds every face's separation from above. Tightening the highest bound with that
 * face's own deepest vertex soon makes it exact. */
LS_KERNEL_ROUTINE uint32_t best_face_by_bounds(const ls_convex *solid, const ls_convex *other)
{
    const ls_hull *hull = solid->hull;
    float bounds[LS_MAX_HULL_FACES + LS_HULL_PADDING];
    uint64_t tried[4] = {0, 0, 0, 0};
    uint32_t face = 0, vertex = convex_support(other, vec3_sub(convex_center(solid), convex_center(other)));
    LS_EACH_BLOCK(at, hull->face_count)
    lane_store(bounds + at, lane_of(FLT_MAX));
    while (!(tried[vertex / 64] >> vertex % 64 & 1)) {
        tried[vertex / 64] |= (uint64_t)1 << vertex % 64;
        const lane3 point = lane3_spread(convex_to_local(solid, polyhedron_vertex(other, vertex)));
        lane highest = lane_of(-FLT_MAX);
        LS_EACH_BLOCK(at, hull->face_count)
        {
            const lane bound = lane_min(hull_plane_distances(hull, at, point), lane_load(bounds + at));
            lane_store(bounds + at, bound);
            highest = lane_max(highest, bound);
        }
        face = find_highest(bounds, hull->face_count, highest).index;
        vertex = convex_support(other, vec3_neg(polyhedron_plane(solid, face).normal));
    }
    return face;
}

LS_KERNEL_ROUTINE uint32_t best_face(const ls_convex *solid, const ls_convex *other)
{
    return solid->hull->face_count * other->hull->vertex_count <= LS_FEW_FACE_TESTS ? best_face_of_all(solid, other)
                                                                                    : best_face_by_bounds(solid, other);
}

typedef struct ls_edge_list {
    uint16_t edges[LS_MAX_HULL_EDGES + 1];
    uint32_t count;
} ls_edge_list;

/* Lists the edges that come within `reach` of the inner side of a plane. */
LS_KERNEL_ROUTINE void list_edges_near(const ls_convex *solid, ls_plane plane, float reach, ls_edge_list *list)
{
    const ls_hull *hull = solid->hull;
    const float least = plane_height(plane, solid->position) - reach;
    float depths[LS_MAX_HULL_VERTICES + 1];
    hull_heights(hull, mat3_apply_transposed(solid->axes, vec3_neg(plane.normal)), depths);
    uint32_t count = 0;
    for (uint32_t i = 0; i < hull->edge_count; ++i) {
        list->edges[count] = (uint16_t)i;
        count += float_max(depths[hull->edges[i].tail], depths[hull->edges[i].head]) >= least;
    }
    list->count = count;
}

typedef struct ls_edge_lanes {
    lane3 tail, direction, left, right;
} ls_edge_lanes;

/* A block of listed edges, turned and moved. The last is repeated to fill it. */
LS_KERNEL ls_edge_lanes gather_edges(const ls_hull *hull, const ls_edge_list *list, uint32_t first, ls_mat3 axes,
                                     ls_vec3 origin)
{
    float rows[12][LS_LANES];
    for (uint32_t i = 0; i < LS_LANES; ++i) {
        const ls_hull_edge edge = hull->edges[list->edges[u32_min(first + i, list->count - 1)]];
        const ls_vec3 parts[4] = {columns_at(hull->vertices, edge.tail), columns_at(hull->vertices, edge.head),
                                  columns_at(hull->normals, edge.left), columns_at(hull->normals, edge.right)};
        LS_UNROLL for (size_t k = 0; k < 4; ++k)
        {
            rows[3 * k][i] = parts[k].x;
            rows[3 * k + 1][i] = parts[k].y;
            rows[3 * k + 2][i] = parts[k].z;
        }
    }
    lane3 parts[4];
    for (size_t k = 0; k < 4; ++k)
        parts[k] = lane3_of(lane_load(rows[3 * k]), lane_load(rows[3 * k + 1]), lane_load(rows[3 * k + 2]));
    const lane_mat3 turn = lane_mat3_spread(axes);
    const ls_edge_lanes lanes = {lane3_add(lane_mat3_apply(turn, parts[0]), lane3_spread(origin)),
                                 lane_mat3_apply(turn, lane3_sub(parts[1], parts[0])), lane_mat3_apply(turn, parts[2]),
                                 lane_mat3_apply(turn, parts[3])};
    return lanes;
}

/* Two edges give an axis only where the arcs between their faces' normals cross (Gregorius, 2013). Elsewhere the
 * result is -FLT_MAX. */
LS_KERNEL lane edge_separations(const ls_hull *hull, ls_hull_edge edge, const ls_edge_lanes *others)
{
    const ls_vec3 tail = columns_at(hull->vertices, edge.tail);
    const ls_vec3 step = vec3_sub(columns_at(hull->vertices, edge.head), tail);
    const lane3 direction = lane3_spread(step);
    const lane left = lane3_dot(lane3_spread(columns_at(hull->normals, edge.left)), others->direction);
    const lane right = lane3_dot(lane3_spread(columns_at(hull->normals, edge.right)), others->direction);
    const lane side = lane_side(left);
    const lane least = lane_min(lane_min(-right * side, lane3_dot(others->left, direction) * side),
                                -lane3_dot(others->right, direction) * side);
    const lane_mask crossing = lane_greater(least, lane_of(0.0f));
    if (!mask_any(crossing)) return lane_of(-FLT_MAX);

    const lane3 axis = lane3_cross(direction, others->direction);
    const lane square = lane3_dot(axis, axis);
    const lane needed =
        lane3_dot(others->direction, others->direction) * (LS_EDGE_SINE * LS_EDGE_SINE * vec3_dot(step, step)) + 1e-36f;
    const lane separation =
        lane3_dot(axis, lane3_sub(others->tail, lane3_spread(tail))) * side / lane_sqrt(lane_max(square, needed));
    return lane_select(mask_and(crossing, lane_greater(square, needed)), separation, lane_of(-FLT_MAX));
}

/* The feature of the best listed pair, or 0 if none gives an axis. */
LS_KERNEL_ROUTINE uint32_t best_edges(const ls_convex *a, const ls_edge_list *of_a, const ls_convex *b,
                                      const ls_edge_list *of_b)
{
    const ls_mat3 axes = axes_within(a, b);
    const ls_vec3 origin = convex_to_local(a, b->position);
    uint32_t feature = 0;
    float best = -FLT_MAX;
    LS_EACH_BLOCK(at, of_b->count)
    {
        const ls_edge_lanes others = gather_edges(b->hull, of_b, at, axes, origin);
        lane highest = lane_of(-FLT_MAX), partner = lane_of(0.0f);
        for (uint32_t i = 0; i < of_a->count; ++i) {
            const lane separation = edge_separations(a->hull, a->hull->edges[of_a->edges[i]], &others);
            partner = lane_select(lane_greater(separation, highest), lane_of((float)of_a->edges[i]), partner);
            highest = lane_max(separation, highest);
        }
        const float top = lane_highest(highest);
        if (!(top > best)) continue;
        best = top;
        float partners[LS_LANES];
        lane_store(partners, partner);
        const uint32_t winner = lowest_bit(mask_bits(lane_less_equal(lane_of(top), highest)));
        feature = feature_of(LS_FEATURE_EDGES, (uint32_t)partners[winner], of_b->edges[at + winner]);
    }
    return feature;
}
