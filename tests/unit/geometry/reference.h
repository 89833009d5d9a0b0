/* Distances and depths by exhaustive search, in doubles. It shares nothing with the library but a hull's lists. */
#pragma once
#include "unit/geometry/solids.h"

typedef struct point {
    double x, y, z;
} point;

static inline point point_of(ls_vec3 v)
{
    return (point){v.x, v.y, v.z};
}

static inline point plus(point a, double factor, point b)
{
    return (point){a.x + factor * b.x, a.y + factor * b.y, a.z + factor * b.z};
}

static inline point minus(point a, point b)
{
    return plus(a, -1, b);
}

static inline point times(double factor, point a)
{
    return (point){factor * a.x, factor * a.y, factor * a.z};
}

static inline double dot(point a, point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline point cross(point a, point b)
{
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double length(point a)
{
    return sqrt(dot(a, a));
}

static inline point turned(ls_quat q, point p)
{
    const point u = {q.x, q.y, q.z};
    const double w = q.w;
    return plus(p, 2 / (dot(u, u) + w * w), cross(u, plus(cross(u, p), w, p)));
}

/* A polyhedron, segment or point, swollen by a radius; or a plane through its one vertex, with one normal. */
typedef struct solid {
    bool is_plane;
    double radius;
    uint32_t vertex_count, edge_count, face_count;
    point vertices[LS_MAX_HULL_VERTICES], normals[LS_MAX_HULL_FACES];
    uint32_t edges[LS_MAX_HULL_EDGES][2];
    uint32_t face_starts[LS_MAX_HULL_FACES + 1], corners[2 * LS_MAX_HULL_EDGES];
} solid;

static inline void solid_add_face(solid *made, const uint8_t *corners, uint32_t count)
{
    const uint32_t first = made->face_starts[made->face_count];
    const point base = made->vertices[corners[0]];
    point area = {0, 0, 0};
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t tail = corners[i], head = corners[(i + 1) % count];
        made->corners[first + i] = tail;
        area = plus(area, 1, cross(minus(made->vertices[tail], base), minus(made->vertices[head], base)));
        if (tail > head) continue;
        made->edges[made->edge_count][0] = tail;
        made->edges[made->edge_count++][1] = head;
    }
    made->normals[made->face_count++] = times(1 / length(area), area);
    made->face_starts[made->face_count] = first + count;
}

static inline void solid_place(solid *made, const ls_geometry *geometry, ls_pose pose)
{
    static const uint8_t box_faces[6][4] = {{0, 2, 3, 1}, {5, 7, 6, 4}, {1, 5, 4, 0},
                                            {3, 2, 6, 7}, {4, 6, 2, 0}, {7, 5, 1, 3}};
    static const uint32_t vertex_counts[] = {
        [LS_SHAPE_SPHERE] = 1, [LS_SHAPE_CAPSULE] = 2, [LS_SHAPE_BOX] = 8, [LS_SHAPE_PLANE] = 1};
    const ls_hull *hull = geometry->hull;
    made->is_plane = geometry->type == LS_SHAPE_PLANE;
    made->radius = geometry->radius;
    made->vertex_count = hull ? hull->vertex_count : vertex_counts[geometry->type];
    made->face_count = made->face_starts[0] = made->edge_count = 0;
    made->normals[0] = turned(pose.rotation, (point){0, 1, 0});
    for (uint32_t i = 0; i < made->vertex_count; ++i) {
        const uint32_t corner = geometry->type == LS_SHAPE_CAPSULE ? 2 * i : i;
        const ls_vec3 local = hull ? columns_at(hull->vertices, i) : box_corner(geometry->half_extents, corner);
        made->vertices[i] = plus(point_of(pose.position), 1, turned(pose.rotation, point_of(local)));
    }
    if (hull) {
        for (uint32_t i = 0; i < hull->face_count; ++i)
            solid_add_face(made, hull->corners + hull->face_starts[i], hull->face_starts[i + 1] - hull->face_starts[i]);
    } else if (geometry->type == LS_SHAPE_BOX) {
        for (uint32_t i = 0; i < 6; ++i) solid_add_face(made, box_faces[i], 4);
    } else {
        made->edges[0][0] = 0;
        made->edges[made->edge_count++][1] = made->vertex_count - 1;
    }
}

static inline double core_extent(const solid *of, point direction)
{
    double extent = -INFINITY;
    for (uint32_t i = 0; i < of->vertex_count; ++i) {
        const double height = dot(of->vertices[i], direction);
        if (height > extent) extent = height;
    }
    return extent;
}

static inline double core_separation_along(const solid *a, const solid *b, point direction)
{
    return -core_extent(b, times(-1, direction)) - core_extent(a, direction);
}

static inline double point_to_segment(point p, point from, point to)
{
    const point edge = minus(to, from);
    const double share = dot(edge, edge) > 0 ? fmin(fmax(dot(minus(p, from), edge) / dot(edge, edge), 0), 1) : 0;
    return length(minus(plus(from, share, edge), p));
}

static inline double segment_to_segment(point p, point q, point r, point s)
{
    const point u = minus(q, p), v = minus(s, r), normal = cross(u, v), offset = minus(r, p);
    const double square = dot(normal, normal);
    if (square > 1e-24 * dot(u, u) * dot(v, v)) {
        const double on_u = dot(cross(offset, v), normal) / square, on_v = dot(cross(offset, u), normal) / square;
        if (fmin(on_u, on_v) >= 0 && fmax(on_u, on_v) <= 1) return length(minus(plus(p, on_u, u), plus(r, on_v, v)));
    }
    return fmin(fmin(point_to_segment(p, r, s), point_to_segment(q, r, s)),
                fmin(point_to_segment(r, p, q), point_to_segment(s, p, q)));
}

/* The least distance from a vertex of B to a face of A that it is straight above or below. */
static inline double vertices_to_faces(const solid *a, const solid *b)
{
    double least = INFINITY;
    for (uint32_t face = 0; face < a->face_count; ++face) {
        const uint32_t *corners = a->corners + a->face_starts[face],
                       count = a->face_starts[face + 1] - a->face_starts[face];
        for (uint32_t i = 0; i < b->vertex_count; ++i) {
            const double distance = fabs(dot(minus(b->vertices[i], a->vertices[corners[0]]), a->normals[face]));
            bool over = distance < least;
            for (uint32_t k = 0; over && k < count; ++k) {
                const point tail = a->vertices[corners[k]], head = a->vertices[corners[(k + 1) % count]];
                over = dot(cross(minus(head, tail), minus(b->vertices[i], tail)), a->normals[face]) >= 0;
            }
            if (over) least = distance;
        }
    }
    return least;
}

/* The best separation along every face's normal and every pair of edges' normal; it stops once that is positive. */
static inline double best_axis_separation(const solid *a, const solid *b)
{
    double best = -INFINITY;
    for (uint32_t i = 0; i < a->face_count; ++i) best = fmax(best, core_separation_along(a, b, a->normals[i]));
    for (uint32_t i = 0; i < b->face_count; ++i) best = fmax(best, core_separation_along(b, a, b->normals[i]));
    for (uint32_t i = 0; i < a->edge_count && best <= 0; ++i) {
        const point u = minus(a->vertices[a->edges[i][1]], a->vertices[a->edges[i][0]]);
        for (uint32_t k = 0; k < b->edge_count; ++k) {
            const point normal = cross(u, minus(b->vertices[b->edges[k][1]], b->vertices[b->edges[k][0]]));
            if (length(normal) == 0) continue;
            best = fmax(best, fmax(core_separation_along(a, b, normal), core_separation_along(b, a, normal)) /
                                  length(normal));
        }
    }
    return best;
}

/* The distance between them, or minus the shortest move that parts them. Only B may be a plane. */
static inline double separation_of(const solid *a, const solid *b)
{
    if (b->is_plane) return core_separation_along(b, a, b->normals[0]) - a->radius;
    double least = a->face_count + b->face_count > 0 ? best_axis_separation(a, b) : 1;
    if (least > 0) {
        least = fmin(vertices_to_faces(a, b), vertices_to_faces(b, a));
        for (uint32_t i = 0; i < a->edge_count; ++i)
            for (uint32_t k = 0; k < b->edge_count; ++k)
                least = fmin(least, segment_to_segment(a->vertices[a->edges[i][0]], a->vertices[a->edges[i][1]],
                                                       b->vertices[b->edges[k][0]], b->vertices[b->edges[k][1]]));
    }
    return least - a->radius - b->radius;
}

/* Negative inside. */
static inline double distance_to_surface(const solid *of, point p)
{
    static solid probe = {.vertex_count = 1, .edge_count = 1};
    probe.vertices[0] = p;
    return separation_of(&probe, of);
}
