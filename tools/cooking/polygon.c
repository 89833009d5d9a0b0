/* Ear clipping, as seen along the polygon's normal. */
#include "polygon.h"

#include <string.h>

typedef struct vector {
    double x, y, z;
} vector;

typedef struct polygon {
    const ls_vec3 *vertices;
    uint32_t *corners;
    uint32_t count;
    vector normal;
} polygon;

static vector area_of(ls_vec3 a, ls_vec3 b, ls_vec3 c)
{
    const vector u = {(double)b.x - (double)a.x, (double)b.y - (double)a.y, (double)b.z - (double)a.z};
    const vector v = {(double)c.x - (double)a.x, (double)c.y - (double)a.y, (double)c.z - (double)a.z};
    return (vector){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

/* Above 0 for a left turn. */
static double turn(const polygon *shape, ls_vec3 a, ls_vec3 b, ls_vec3 c)
{
    const vector area = area_of(a, b, c);
    return area.x * shape->normal.x + area.y * shape->normal.y + area.z * shape->normal.z;
}

static ls_vec3 corner(const polygon *shape, uint32_t index)
{
    return shape->vertices[shape->corners[index % shape->count]];
}

static bool is_same_place(ls_vec3 a, ls_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

/* Whether a fan round the first corner covers it once, with no triangle that is flat or faces back. */
static bool suits_fan(const polygon *shape)
{
    for (uint32_t i = 1; i + 1 < shape->count; ++i)
        if (turn(shape, corner(shape, 0), corner(shape, i), corner(shape, i + 1)) <= 0) return false;
    return true;
}

/* Of the triangle from corner `first` on. The bridge to a hole passes corners twice, and those do not block an ear. */
static bool is_ear(const polygon *shape, uint32_t first)
{
    const ls_vec3 a = corner(shape, first), b = corner(shape, first + 1), c = corner(shape, first + 2);
    if (is_same_place(a, b) || is_same_place(b, c) || is_same_place(a, c)) return true;
    if (turn(shape, a, b, c) <= 0) return false;
    for (uint32_t i = 3; i < shape->count; ++i) {
        const ls_vec3 other = corner(shape, first + i);
        if (turn(shape, c, a, other) >= 0 && turn(shape, a, b, other) >= 0 && turn(shape, b, c, other) >= 0 &&
            !is_same_place(other, a) && !is_same_place(other, b) && !is_same_place(other, c))
            return false;
    }
    return true;
}

/* Until a triangle is left, or no ear. Returns where the next triangle goes. */
static uint32_t *clip_ears(polygon *shape, uint32_t *triangles)
{
    for (uint32_t first = 0, misses = 0; shape->count > 3 && misses < shape->count; first %= shape->count) {
        if (!is_ear(shape, first)) {
            ++misses;
            ++first;
            continue;
        }
        for (uint32_t k = 0; k < 3; ++k) *triangles++ = shape->corners[(first + k) % shape->count];
        const uint32_t tip = (first + 1) % shape->count;
        memmove(shape->corners + tip, shape->corners + tip + 1, (--shape->count - tip) * sizeof *shape->corners);
        misses = 0;
        /* Moving on gives rounder triangles than a fan would. */
        first = tip;
    }
    return triangles;
}

polygon_outcome cut_polygon(const ls_vec3 *vertices, uint32_t *corners, uint32_t count, uint32_t *triangles)
{
    polygon shape = {.vertices = vertices, .count = count};
    shape.corners = corners;
    for (uint32_t i = 1; count > 3 && i + 1 < count; ++i) {
        const vector area = area_of(corner(&shape, 0), corner(&shape, i), corner(&shape, i + 1));
        shape.normal = (vector){shape.normal.x + area.x, shape.normal.y + area.y, shape.normal.z + area.z};
    }
    if (count > 3 && !suits_fan(&shape)) {
        if (count > MAX_CONCAVE_CORNERS) return POLYGON_TOO_LARGE;
        triangles = clip_ears(&shape, triangles);
    }
    polygon_outcome outcome = POLYGON_CUT;
    for (uint32_t i = 1; i + 1 < shape.count; ++i) {
        *triangles++ = corners[0];
        *triangles++ = corners[i];
        *triangles++ = corners[i + 1];
        if (count > 3 && turn(&shape, corner(&shape, 0), corner(&shape, i), corner(&shape, i + 1)) < 0)
            outcome = POLYGON_CROSSES_ITSELF;
    }
    return outcome;
}
