/* Each type of shape as triangles. As in getters.c, nothing is written to the world. */
#include "core/base/float_math.h"
#include "core/base/float_mode.h"
#include "core/geometry/hull.h"
#include "core/geometry/surface.h"
#include "core/world/definitions.h"
#include "core/world/world.h"

#include <lockstep/triangles.h>

enum { SIDES = 24, QUARTER = SIDES / 4 };

typedef struct mesher {
    ls_shape_triangle *triangles;
    uint32_t capacity, count;
} mesher;

static void add(mesher *m, ls_shape_triangle triangle)
{
    if (m->count < m->capacity) m->triangles[m->count] = triangle;
    ++m->count;
}

static ls_vec3 direction_of(ls_vec3 v)
{
    const ls_vec3 sizes = vec3_abs(v);
    const float largest = float_max(sizes.x, float_max(sizes.y, sizes.z));
    if (!(largest > 1e-30f)) return vec3_of(0.0f, 1.0f, 0.0f);
    v = vec3_scale(v, 1.0f / largest);
    return vec3_scale(v, 1.0f / vec3_length(v));
}

static void add_flat(mesher *m, ls_vec3 a, ls_vec3 b, ls_vec3 c, uint32_t material)
{
    const ls_vec3 normal = direction_of(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)));
    add(m, (ls_shape_triangle){{a, b, c}, {normal, normal, normal}, material});
}

/* It faces along u x v. */
static void add_rectangle(mesher *m, ls_vec3 center, ls_vec3 u, ls_vec3 v)
{
    const ls_vec3 first = vec3_sub(vec3_sub(center, u), v), opposite = vec3_add(vec3_add(center, u), v);
    add_flat(m, first, vec3_sub(vec3_add(center, u), v), opposite, 0);
    add_flat(m, first, opposite, vec3_add(vec3_sub(center, u), v), 0);
}

static void add_box(mesher *m, ls_vec3 half)
{
    const ls_vec3 axes[3] = {{half.x, 0.0f, 0.0f}, {0.0f, half.y, 0.0f}, {0.0f, 0.0f, half.z}};
    for (int i = 0; i < 3; ++i) {
        add_rectangle(m, axes[i], axes[(i + 1) % 3], axes[(i + 2) % 3]);
        add_rectangle(m, vec3_neg(axes[i]), axes[(i + 2) % 3], axes[(i + 1) % 3]);
    }
}

static void add_hull(mesher *m, const ls_hull *hull, ls_vec3 scale)
{
    const bool mirrored = scale_mirrors(scale);
    for (uint32_t face = 0; face < hull->face_count; ++face) {
        const uint32_t first = hull->face_starts[face];
        for (uint32_t at = first + 1; at + 1 < hull->face_starts[face + 1]; ++at)
            add_flat(m, vec3_mul(columns_at(hull->vertices, hull->corners[first]), scale),
                     vec3_mul(columns_at(hull->vertices, hull->corners[at + mirrored]), scale),
                     vec3_mul(columns_at(hull->vertices, hull->corners[at + !mirrored]), scale), 0);
    }
}

static bool add_surface_triangle(void *m, const ls_triangle *triangle)
{
    add_flat(m, triangle->corners[0], triangle->corners[1], triangle->corners[2], triangle->material);
    return true;
}

/* A point of a round shape's outline, and its normal: x is away from the axis. */
typedef struct ring {
    float x, y, normal_x, normal_y;
} ring;

/* The cosine of that many sides' worth of a turn, exact at the quarters so that the surface closes. */
static float cos_of_sides(uint32_t sides)
{
    sides %= SIDES;
    if (sides % QUARTER == 0) return sides % (2 * QUARTER) ? 0.0f : sides ? -1.0f : 1.0f;
    return float_cos(6.2831853f / (float)SIDES * (float)sides);
}

static ls_vec3 turned(float x, float y, uint32_t side)
{
    return vec3_of(x * cos_of_sides(side), y, x * cos_of_sides(side + QUARTER));
}

/* Between two rings, the second being farther along the outline from the bottom. */
static void add_band(mesher *m, ring low, ring high)
{
    for (uint32_t side = 0; side < SIDES; ++side) {
        ls_vec3 p[4], n[4];
        for (uint32_t i = 0; i < 4; ++i) {
            const ring r = i < 2 ? low : high;
            p[i] = turned(r.x, r.y, side + (i == 1 || i == 2));
            n[i] = turned(r.normal_x, r.normal_y, side + (i == 1 || i == 2));
        }
        if (low.x > 0.0f) add(m, (ls_shape_triangle){{p[0], p[1], p[2]}, {n[0], n[1], n[2]}, 0});
        if (high.x > 0.0f) add(m, (ls_shape_triangle){{p[0], p[2], p[3]}, {n[0], n[2], n[3]}, 0});
    }
}

/* `step` counts from the lower pole. */
static ring ring_of_ball(float radius, float center, uint32_t step)
{
    const float out = cos_of_sides(step + 3 * QUARTER), up = -cos_of_sides(step);
    return (ring){radius * out, center + radius * up, out, up};
}

static void add_capsule(mesher *m, float radius, float half)
{
    for (uint32_t step = 0; step < 2 * QUARTER; ++step) {
        const float center = step < QUARTER ? -half : half;
        add_band(m, ring_of_ball(radius, center, step), ring_of_ball(radius, center, step + 1));
    }
    if (half > 0.0f) add_band(m, ring_of_ball(radius, -half, QUARTER), ring_of_ball(radius, half, QUARTER));
}

/* A cylinder, or with no `top` a cone. */
static void add_frustum(mesher *m, float bottom, float top, float half)
{
    const ls_vec3 normal = direction_of(vec3_of(2.0f * half, bottom - top, 0.0f));
    add_band(m, (ring){0.0f, -half, 0.0f, -1.0f}, (ring){bottom, -half, 0.0f, -1.0f});
    add_band(m, (ring){bottom, -half, normal.x, normal.y}, (ring){top, half, normal.x, normal.y});
    add_band(m, (ring){top, half, 0.0f, 1.0f}, (ring){0.0f, half, 0.0f, 1.0f});
}

static LS_NOINLINE bool add_geometry(mesher *m, const ls_geometry *geometry, float reach)
{
    const float radius = geometry->radius, half = geometry->half_extents.y;
    switch (geometry->type) {
    case LS_SHAPE_SPHERE:
    case LS_SHAPE_CAPSULE: add_capsule(m, radius, half); break;
    case LS_SHAPE_BOX: add_box(m, geometry->half_extents); break;
    case LS_SHAPE_HULL: add_hull(m, geometry->hull, geometry_scale(geometry)); break;
    case LS_SHAPE_CYLINDER: add_frustum(m, radius, radius, half); break;
    case LS_SHAPE_CONE: add_frustum(m, radius, 0.0f, half); break;
    case LS_SHAPE_PLANE:
        if (!(reach > 0.0f && reach <= 1e9f)) return false;
        add_rectangle(m, vec3_all(0.0f), vec3_of(0.0f, 0.0f, reach), vec3_of(reach, 0.0f, 0.0f));
        break;
    default: ls_surface_visit_box(geometry, ls_geometry_bounds(geometry, quat_identity()), add_surface_triangle, m);
    }
    return true;
}

ls_result ls_shape_triangles(const ls_world *world, ls_shape shape, float plane_reach, ls_shape_triangle *triangles,
                             uint32_t capacity, uint32_t *count)
{
    if (count) *count = 0;
    LS_TRY(world_check_readable(world));
    if (!count || (capacity && !triangles)) return LS_ERROR_INVALID;
    const uint32_t id = find_shape(&world->state, shape.body.key, shape_number_of(shape));
    if (id == LS_NONE) return LS_ERROR_NOT_FOUND;
    mesher m = {triangles, capacity, 0};
    const ls_float_mode mode = ls_float_mode_enter();
    const bool valid = add_geometry(&m, &shape_link(&world->state, id)->geometry, plane_reach);
    ls_float_mode_leave(mode);
    *count = m.count;
    return valid ? LS_OK : LS_ERROR_INVALID;
}
