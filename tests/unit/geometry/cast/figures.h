/* Seeded shapes of all nine types, each with a description in doubles that shares nothing with the library. Distances
 * come from the ellipsoid method, which seeks the direction with the most room between two sets. */
#pragma once
#include "unit/geometry/reference.h"

#include <lockstep/lockstep.h>

enum { CONVEX_TYPES = LS_SHAPE_CONE + 1, SHAPE_TYPES = LS_SHAPE_HEIGHT_FIELD + 1 };
enum { HULL_POINTS = 12, GRID = 4, MOST_TRIANGLES = 2 * (GRID - 1) * (GRID - 1), TRIANGLE = 100 };

typedef struct figure {
    ls_shape_def def;
    uint32_t type; /* the definition's, or TRIANGLE */
    point origin, axes[3];
    uint32_t point_count, triangle_count;
    point points[GRID * GRID]; /* scaled */
    uint32_t corners[MOST_TRIANGLES][3];
    uint8_t materials[MOST_TRIANGLES];
} figure;

static inline ls_position position_at(point p)
{
    return ls_position_from_doubles(p.x, p.y, p.z);
}

static inline point point_at(ls_position p)
{
    return times(0x1p-32, (point){(double)p.x, (double)p.y, (double)p.z});
}

/* On a body with that pose. */
static inline void figure_place(figure *f, point position, ls_quat rotation)
{
    const point units[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    f->origin = plus(position, 1, turned(rotation, point_of(f->def.position)));
    for (int i = 0; i < 3; ++i) f->axes[i] = turned(rotation, turned(f->def.rotation, units[i]));
}

static inline point figure_point(const figure *f, point local)
{
    return plus(plus(plus(f->origin, local.x, f->axes[0]), local.y, f->axes[1]), local.z, f->axes[2]);
}

static inline figure figure_of(ls_shape_def def)
{
    figure f = {.def = def, .type = def.type};
    figure_place(&f, (point){0, 0, 0}, quat_identity());
    return f;
}

static inline void figure_free(figure *f)
{
    ls_asset_release(f->def.asset);
}

static inline void figure_take_points(figure *f, const ls_vec3 *points, uint32_t count)
{
    const ls_vec3 signs = random_vector(-0.3f, 1.0f), sizes = random_vector(0.5f, 1.5f);
    if (random_bits() % 3)
        f->def.scale = vec3_of(copysignf(sizes.x, signs.x), copysignf(sizes.y, signs.y), copysignf(sizes.z, signs.z));
    const point scale = point_of(f->def.scale);
    f->point_count = count;
    for (uint32_t i = 0; i < count; ++i)
        f->points[i] = (point){points[i].x * scale.x, points[i].y * scale.y, points[i].z * scale.z};
}

/* Rough ground with one cell missing, as a mesh or as a height field. */
static inline void figure_make_ground(figure *f)
{
    enum { CELLS = GRID - 1 };
    const float cell = 0.8f;
    ls_vec3 points[GRID * GRID];
    float heights[GRID * GRID];
    uint8_t cell_materials[CELLS * CELLS];
    for (uint32_t i = 0; i < GRID * GRID; ++i) {
        const uint32_t column = i % GRID, row = i / GRID;
        heights[i] = random_between(-0.4f, 0.4f);
        points[i] = vec3_of(cell * (float)column, heights[i], cell * (float)row);
    }
    const uint32_t hole = f->type == LS_SHAPE_MESH ? LS_NONE : random_bits() % (CELLS * CELLS);
    for (size_t i = 0; i < LS_COUNT_OF(cell_materials); ++i) {
        const uint32_t first = (uint32_t)(i / CELLS * GRID + i % CELLS);
        const uint32_t both[2][3] = {{first, first + GRID, first + 1}, {first + GRID + 1, first + 1, first + GRID}};
        memcpy(f->corners[2 * i], both, sizeof both);
        cell_materials[i] = f->materials[2 * i] = f->materials[2 * i + 1] =
            (uint8_t)(i == hole ? LS_HOLE : random_bits() % 200);
    }
    f->triangle_count = MOST_TRIANGLES;
    const ls_mesh_def mesh = {sizeof mesh, GRID * GRID, points, f->corners[0], f->materials, MOST_TRIANGLES};
    const ls_height_field_def field = {sizeof field, GRID, GRID, cell, cell, heights, cell_materials};
    EXPECT((f->type == LS_SHAPE_MESH ? ls_mesh_create(&mesh, NULL, &f->def.asset, NULL)
                                     : ls_height_field_create(&field, NULL, &f->def.asset, NULL)) == LS_OK);
    figure_take_points(f, points, GRID * GRID);
}

/* About a metre across, and off its body's origin. */
static inline figure random_figure(uint32_t type)
{
    figure f = figure_of(ls_shape_default(type));
    f.def.radius = random_between(0.05f, 0.7f);
    f.def.half_height = random_between(0.05f, 0.8f);
    f.def.half_extents = random_vector(0.05f, 0.8f);
    f.def.position = random_vector(-0.4f, 0.4f);
    f.def.rotation = random_rotation();
    if (type == LS_SHAPE_HULL) {
        ls_vec3 points[HULL_POINTS];
        for (uint32_t i = 0; i < HULL_POINTS; ++i) points[i] = vec3_scale(random_direction(), 0.6f);
        f.def.asset = cook(points, HULL_POINTS);
        figure_take_points(&f, points, HULL_POINTS);
    }
    if (type >= LS_SHAPE_MESH) figure_make_ground(&f);
    figure_place(&f, (point){0, 0, 0}, quat_identity());
    return f;
}

static inline figure point_figure(point at)
{
    figure f = figure_of(ls_shape_sphere(0.0f));
    f.origin = at;
    return f;
}

/* A convex solid or a plane is its own one piece. */
static inline uint32_t piece_count(const figure *f)
{
    return f->triangle_count ? f->triangle_count : 1;
}

/* False for a hole. */
static inline bool figure_piece(const figure *f, uint32_t index, figure *piece)
{
    *piece = *f;
    if (!f->triangle_count) return true;
    piece->type = TRIANGLE;
    piece->point_count = 3;
    const bool mirrored = f->def.scale.x * f->def.scale.y * f->def.scale.z < 0;
    for (uint32_t i = 0; i < 3; ++i) piece->points[i] = f->points[f->corners[index][mirrored ? 2 - i : i]];
    return f->materials[index] != LS_HOLE;
}

/* Positive in front of the triangle. */
static inline double height_over(const figure *triangle, point p)
{
    const point a = figure_point(triangle, triangle->points[0]);
    const point area = cross(minus(figure_point(triangle, triangle->points[1]), a),
                             minus(figure_point(triangle, triangle->points[2]), a));
    return dot(minus(p, a), area) / length(area);
}

static inline point local_support(const figure *f, point d)
{
    const double radius = f->def.radius, height = f->def.half_height,
                 across = fmax(sqrt(d.x * d.x + d.z * d.z), 1e-300);
    const point half = point_of(f->def.half_extents), rim = {radius * d.x / across, -height, radius * d.z / across};
    point best = f->points[0];
    switch (f->type) {
    case LS_SHAPE_SPHERE: return times(radius / length(d), d);
    case LS_SHAPE_CAPSULE: return plus((point){0, copysign(height, d.y), 0}, radius / length(d), d);
    case LS_SHAPE_BOX: return (point){copysign(half.x, d.x), copysign(half.y, d.y), copysign(half.z, d.z)};
    case LS_SHAPE_CYLINDER: return (point){rim.x, copysign(height, d.y), rim.z};
    case LS_SHAPE_CONE: return dot(rim, d) > height * d.y ? rim : (point){0, height, 0};
    case LS_SHAPE_PLANE: return (point){0, 0, 0};
    default:
        for (uint32_t i = 1; i < f->point_count; ++i)
            if (dot(f->points[i], d) > dot(best, d)) best = f->points[i];
        return best;
    }
}

static inline point support(const figure *f, point d)
{
    return figure_point(f, local_support(f, (point){dot(d, f->axes[0]), dot(d, f->axes[1]), dot(d, f->axes[2])}));
}

/* From A's foremost point along the direction to B's hindmost. */
static inline point gap_along(const figure *a, const figure *b, point direction)
{
    return minus(support(b, times(-1, direction)), support(a, direction));
}

static inline double room_between(const figure *a, const figure *b, point direction)
{
    if (b->type == LS_SHAPE_PLANE) direction = times(-1, b->axes[1]);
    return dot(gap_along(a, b, direction), direction) / length(direction);
}

/* The distance from A to a piece, and the direction of it. In overlap it is negative, and may be too low. */
static inline double true_distance(const figure *a, const figure *b, point *normal)
{
    *normal = times(-1, b->axes[1]);
    double best = room_between(a, b, *normal);
    point center = {0.01, 0.02, 0.03}, rows[3] = {{1.2, 0, 0}, {0, 1.2, 0}, {0, 0, 1.2}};
    for (int round = 0; round < 400 && b->type != LS_SHAPE_PLANE && length(center) > 1e-4; ++round) {
        const point gap = gap_along(a, b, center);
        if (dot(gap, center) / length(center) > best) {
            *normal = times(1 / length(center), center);
            best = dot(gap, *normal);
        }
        const point uphill = dot(center, center) > 1 ? times(-1, center) : gap;
        const point stretched = {dot(rows[0], uphill), dot(rows[1], uphill), dot(rows[2], uphill)};
        if (!(dot(stretched, uphill) > 1e-22)) break;
        const point step = times(1 / sqrt(dot(stretched, uphill)), stretched);
        const double parts[3] = {step.x, step.y, step.z};
        center = plus(center, 0.25, step);
        for (int i = 0; i < 3; ++i) rows[i] = times(9.0 / 8, plus(rows[i], -0.5 * parts[i], step));
    }
    return best;
}

static inline double distance_from(point p, const figure *piece)
{
    const figure dot_there = point_figure(p);
    point normal;
    return true_distance(&dot_there, piece, &normal);
}

/* How far A goes along a unit direction until it touches a piece: 0 if it does already, and INFINITY for a miss. */
static inline double true_travel(figure a, const figure *b, point direction, double most)
{
    for (double gone = 0; gone <= most;) {
        point normal;
        const double distance = true_distance(&a, b, &normal), slope = dot(normal, direction);
        if (distance < 1e-6) return gone;
        if (slope <= 0) break;
        const double step = (distance - 5e-7) / slope;
        gone += step;
        a.origin = plus(a.origin, step, direction);
    }
    return INFINITY;
}

static inline point figure_center(const figure *f)
{
    if (f->type != LS_SHAPE_HULL) return f->origin;
    return figure_point(f, point_of(vec3_mul(ls_asset_hull(f->def.asset)->center, f->def.scale)));
}

#define EXPECT_NEAR(value, wanted, tolerance)                                                                    \
    do {                                                                                                         \
        const double got_ = (value), wanted_ = (wanted);                                                         \
        if (!(fabs(got_ - wanted_) <= (tolerance))) ck_abort_msg("%s is %.9g, not %.9g", #value, got_, wanted_); \
    } while (0)
