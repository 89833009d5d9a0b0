/* The outline of each type of shape, in its own frame. */
#include "core/base/float_math.h"
#include "core/geometry/hull.h"
#include "core/geometry/surface.h"
#include "core/world/pen.h"

enum { QUARTER_SEGMENTS = 6, PLANE_CELLS = 10 /* each way from the middle */ };

#define SEGMENT_ANGLE (1.5707964f / (float)QUARTER_SEGMENTS)

void ls_pen_box(ls_pen *pen, ls_vec3 lower, ls_vec3 upper)
{
    for (uint32_t i = 0; i < 4; ++i) {
        const ls_vec3 p = i & 1 ? upper : lower, q = i & 2 ? upper : lower;
        ls_pen_line(pen, vec3_of(lower.x, p.y, q.z), vec3_of(upper.x, p.y, q.z));
        ls_pen_line(pen, vec3_of(p.x, lower.y, q.z), vec3_of(p.x, upper.y, q.z));
        ls_pen_line(pen, vec3_of(p.x, q.y, lower.z), vec3_of(p.x, q.y, upper.z));
    }
}

/* From center + u to center + v. */
static void quarter_circle(ls_pen *pen, ls_vec3 center, ls_vec3 u, ls_vec3 v)
{
    ls_vec3 last = vec3_add(center, u);
    for (uint32_t i = 1; i <= QUARTER_SEGMENTS; ++i) {
        const float angle = SEGMENT_ANGLE * (float)i;
        const ls_vec3 next = vec3_add_scaled(vec3_add_scaled(center, u, float_cos(angle)), v, float_sin(angle));
        ls_pen_line(pen, last, next);
        last = next;
    }
}

/* A sphere, capsule, cylinder or cone. */
static void draw_round(ls_pen *pen, const ls_geometry *geometry)
{
    const ls_vec3 top = geometry->half_extents, bottom = vec3_neg(top), cap = vec3_of(0.0f, geometry->radius, 0.0f);
    const bool pointed = geometry->type == LS_SHAPE_CONE, tall = top.y > 0.0f;
    ls_vec3 out = vec3_of(geometry->radius, 0.0f, 0.0f);
    for (int quarter = 0; quarter < 4; ++quarter) {
        const ls_vec3 next = vec3_of(-out.z, 0.0f, out.x);
        quarter_circle(pen, bottom, out, next);
        if (tall && !pointed) quarter_circle(pen, top, out, next);
        if (tall) ls_pen_line(pen, vec3_add(bottom, out), pointed ? top : vec3_add(top, out));
        if (!type_is_curved(geometry->type)) {
            quarter_circle(pen, top, out, cap);
            quarter_circle(pen, bottom, out, vec3_neg(cap));
        }
        out = next;
    }
}

static void draw_hull(ls_pen *pen, const ls_hull *hull, ls_vec3 scale)
{
    for (uint32_t i = 0; i < hull->edge_count; ++i)
        ls_pen_line(pen, vec3_mul(columns_at(hull->vertices, hull->edges[i].tail), scale),
                    vec3_mul(columns_at(hull->vertices, hull->edges[i].head), scale));
}

/* The drawing's origin, in the pen's frame. */
static ls_vec3 viewpoint(const ls_pen *pen)
{
    return quat_unrotate(pen->frame.rotation, vec3_neg(pen->frame.position));
}

/* The region's bounds in the pen's frame. */
static ls_box region_of(const ls_pen *pen)
{
    const ls_geometry region = {.type = LS_SHAPE_BOX, .half_extents = pen->def.region};
    const ls_box box = ls_geometry_bounds(&region, quat_conjugate(pen->frame.rotation));
    return (ls_box){vec3_add(box.lower, viewpoint(pen)), vec3_add(box.upper, viewpoint(pen))};
}

/* To a whole number of cells, so that a grid stays put as the origin moves. */
static float snapped(float value, float cell)
{
    const float cells = value / cell;
    return float_abs(cells) < 1e9f ? (float)(int32_t)cells * cell : value;
}

static void draw_plane(ls_pen *pen)
{
    const ls_box region = region_of(pen);
    if (!pen->everywhere && (region.lower.y > 0.0f || region.upper.y < 0.0f)) return;
    const float cell = 10.0f * pen->def.marker_size, half = (float)PLANE_CELLS * cell;
    const float x = snapped(viewpoint(pen).x, cell), z = snapped(viewpoint(pen).z, cell);
    for (int i = -PLANE_CELLS; i <= PLANE_CELLS; ++i) {
        const float across = (float)i * cell;
        ls_pen_line(pen, vec3_of(x + across, 0.0f, z - half), vec3_of(x + across, 0.0f, z + half));
        ls_pen_line(pen, vec3_of(x - half, 0.0f, z + across), vec3_of(x + half, 0.0f, z + across));
    }
}

static bool draw_triangle(void *pen, const ls_triangle *triangle)
{
    for (int i = 0; i < 3; ++i) ls_pen_line(pen, triangle->corners[i], triangle->corners[(i + 1) % 3]);
    return true;
}

void ls_pen_geometry(ls_pen *pen, const ls_geometry *geometry)
{
    switch (geometry->type) {
    case LS_SHAPE_BOX: ls_pen_box(pen, vec3_neg(geometry->half_extents), geometry->half_extents); break;
    case LS_SHAPE_HULL: draw_hull(pen, geometry->hull, geometry_scale(geometry)); break;
    case LS_SHAPE_PLANE: draw_plane(pen); break;
    case LS_SHAPE_MESH:
    case LS_SHAPE_SOLID_MESH:
    case LS_SHAPE_HEIGHT_FIELD:
        ls_surface_visit_box(geometry, pen->everywhere ? ls_geometry_bounds(geometry, quat_identity()) : region_of(pen),
                             draw_triangle, pen);
        break;
    default: draw_round(pen, geometry); break;
    }
}
