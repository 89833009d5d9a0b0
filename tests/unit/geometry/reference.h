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

/* A polyhedron, segment or point, swollen by a radius; or a plane through its one vertex, with one normal; or the hull
 * of two discs about its two vertices, which is a cylinder or a cone. */
typedef struct solid {
    bool is_plane, is_curved;
    double radius, disc_radii[2];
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

static inline void solid_add_hull_faces(solid *made, const ls_hull *hull, bool mirrored)
{
    for (uint32_t i = 0; i < hull->face_count; ++i) {
        const uint32_t first = hull->face_starts[i], count = hull->face_starts[i + 1] - first;
        uint8_t corners[LS_MAX_HULL_VERTICES] = {0};
        for (uint32_t k = 0; k < count; ++k) corners[k] = hull->corners[first + (mirrored ? count - 1 - k : k)];
        solid_add_face(made, corners, count);
    }
}

/* With a face on each side. */
static inline void solid_of_triangle(solid *made, const point corners[3])
{
    made->is_plane = made->is_curved = false;
    made->radius = 0;
    made->vertex_count = 3;
    made->face_count = made->face_starts[0] = made->edge_count = 0;
    memcpy(made->vertices, corners, 3 * sizeof *corners);
    solid_add_face(made, (const uint8_t[]){0, 1, 2}, 3);
    solid_add_face(made, (const uint8_t[]){2, 1, 0}, 3);
}

static inline void solid_place(solid *made, const ls_geometry *geometry, ls_pose pose)
{
    static const uint8_t box_faces[6][4] = {{0, 2, 3, 1}, {5, 7, 6, 4}, {1, 5, 4, 0},
                                            {3, 2, 6, 7}, {4, 6, 2, 0}, {7, 5, 1, 3}};
    static const uint32_t vertex_counts[] = {[LS_SHAPE_SPHERE] = 1, [LS_SHAPE_CAPSULE] = 2, [LS_SHAPE_CYLINDER] = 2,
                                             [LS_SHAPE_CONE] = 2,   [LS_SHAPE_BOX] = 8,     [LS_SHAPE_PLANE] = 1};
    const ls_hull *hull = geometry->hull;
    made->is_plane = geometry->type == LS_SHAPE_PLANE;
    made->is_curved = geometry->type == LS_SHAPE_CYLINDER || geometry->type == LS_SHAPE_CONE;
    made->radius = made->is_curved ? 0.0f : geometry->radius;
    made->disc_radii[0] = geometry->radius;
    made->disc_radii[1] = geometry->type == LS_SHAPE_CONE ? 0.0f : geometry->radius;
    const ls_vec3 scale = geometry->scaled ? geometry->scale : vec3_all(1.0f);
    made->vertex_count = hull ? hull->vertex_count : vertex_counts[geometry->type];
    made->face_count = made->face_starts[0] = made->edge_count = 0;
    made->normals[0] = turned(pose.rotation, (point){0, 1, 0});
    for (uint32_t i = 0; i < made->vertex_count; ++i) {
        const uint32_t corner = made->vertex_count == 2 ? 2 * i : i;
        const ls_vec3 local =
            hull ? vec3_mul(columns_at(hull->vertices, i), scale) : box_corner(geometry->half_extents, corner);
        made->vertices[i] = plus(point_of(pose.position), 1, turned(pose.rotation, point_of(local)));
    }
    if (hull) {
        solid_add_hull_faces(made, hull, scale.x * scale.y * scale.z < 0);
    } else if (geometry->type == LS_SHAPE_BOX) {
        for (uint32_t i = 0; i < 6; ++i) solid_add_face(made, box_faces[i], 4);
    } else {
        made->edges[0][0] = 0;
        made->edges[made->edge_count++][1] = made->vertex_count - 1;
    }
}

static inline double core_extent(const solid *of, point direction)
{
    const point axis = minus(of->vertices[1], of->vertices[0]);
    const double across = of->is_curved ? length(cross(axis, direction)) / length(axis) : 0;
    double extent = -INFINITY;
    for (uint32_t i = 0; i < of->vertex_count; ++i) {
        const double height = dot(of->vertices[i], direction) + (of->is_curved ? of->disc_radii[i] * across : 0);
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

/* The distance between them, or minus the shortest move that parts them. Only B may be a plane, and only
 * then may A be curved. */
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

static inline point unit(point a)
{
    return times(1 / length(a), a);
}

/* Evenly spread over the sphere, for any count. */
static inline point spiral_direction(uint32_t index)
{
    enum { KEPT = 512 };
    static point kept[KEPT];
    point *direction = &kept[index % KEPT];
    if (direction->y == 0) {
        const double y = 2 * fmod(0.4 + 0.7548776662 * (index % KEPT), 1) - 1, angle = 3.5804118846 * (index % KEPT);
        *direction = (point){sqrt(1 - y * y) * cos(angle), y, sqrt(1 - y * y) * sin(angle)};
    }
    return *direction;
}

/* Tries nearby directions, in ever smaller steps. */
static inline double climb_from(const solid *a, const solid *b, point direction)
{
    double best = core_separation_along(a, b, direction), step = 0.3;
    for (uint32_t i = 0; i < 400; ++i) {
        const point tried = unit(plus(direction, step, spiral_direction(i)));
        const double found = core_separation_along(a, b, tried);
        if (found > best) direction = tried;
        best = fmax(best, found);
        step *= 0.975;
    }
    return best;
}

/* separation_of for any types. Curved ones have no list of features to exhaust, so this is the best separation along
 * many directions, a hint among them. It is never above the truth; points on both surfaces show that it is not below.
 */
static inline double separation_near(const solid *a, const solid *b, point hint)
{
    if (b->is_plane || !(a->is_curved || b->is_curved)) return separation_of(a, b);
    point start = hint;
    double best = -INFINITY;
    for (uint32_t i = 0; i < 300; ++i) {
        const double found = core_separation_along(a, b, spiral_direction(i));
        if (found > best) start = spiral_direction(i);
        best = fmax(best, found);
    }
    return fmax(climb_from(a, b, start), climb_from(a, b, unit(hint))) - a->radius - b->radius;
}

/* In the half plane through the axis and the point. */
static inline double distance_to_curved(const solid *of, point p)
{
    const point axis = minus(of->vertices[1], of->vertices[0]), arm = minus(p, of->vertices[0]);
    const double height = length(axis);
    const point at = {length(cross(arm, axis)) / height, dot(arm, axis) / height, 0};
    const point outline[4] = {{0, 0, 0}, {of->disc_radii[0], 0, 0}, {of->disc_radii[1], height, 0}, {0, height, 0}};
    double least = INFINITY;
    for (uint32_t i = 0; i < 3; ++i) least = fmin(least, point_to_segment(at, outline[i], outline[i + 1]));
    const bool inside = at.y > 0 && at.y < height && cross(minus(outline[2], outline[1]), minus(at, outline[1])).z > 0;
    return inside ? -least : least;
}

/* Negative inside. */
static inline double distance_to_surface(const solid *of, point p)
{
    if (of->is_curved) return distance_to_curved(of, p);
    static solid probe = {.vertex_count = 1, .edge_count = 1};
    probe.vertices[0] = p;
    return separation_of(&probe, of);
}

/* A tilted capsule's raised end is a ball, whose leading point lies a little inside the capsule. */
static inline double distance_to_leading_side(const solid *of, point p, point direction)
{
    const double distance = distance_to_surface(of, p);
    if (of->vertex_count != 2 || of->is_curved) return distance;
    const point axis = minus(of->vertices[1], of->vertices[0]);
    const double tilt = asin(fmin(fabs(dot(axis, direction)) / length(axis), 1)) + 0.05;
    return distance > 0 ? distance : fmin(distance + of->radius * (1 - cos(tilt)), 0);
}
