/* Points snapped to a grid, on which orientation tests are exact. The spacing is a power of two, so that every grid
 * point is a float. */
#pragma once
#include "core/base/vector.h"

enum { LS_GRID_REACH = 1 << 23 };

typedef struct ls_grid_point {
    int32_t x, y, z; /* within LS_GRID_REACH of 0 */
} ls_grid_point;

/* Twice a triangle's area, along its normal. No component is beyond 2^48. */
typedef struct ls_grid_area {
    int64_t x, y, z;
} ls_grid_area;

static inline float vec3_largest_size(ls_vec3 v)
{
    const ls_vec3 size = vec3_abs(v);
    return float_max(float_max(size.x, size.y), size.z);
}

/* The finest spacing, from 2^-40, that reaches a finite coordinate. */
static inline float grid_spacing(float largest_coordinate)
{
    float spacing = 0x1p-40f;
    while (spacing * (float)LS_GRID_REACH < largest_coordinate) spacing *= 2.0f;
    return spacing;
}

static inline int32_t grid_round(float value)
{
    const int32_t whole = (int32_t)value;
    const float rest = value - (float)whole;
    return whole + (rest >= 0.5f) - (rest <= -0.5f);
}

static inline ls_grid_point grid_snap(ls_vec3 point, float spacing)
{
    const ls_vec3 steps = vec3_scale(point, 1.0f / spacing);
    return (ls_grid_point){grid_round(steps.x), grid_round(steps.y), grid_round(steps.z)};
}

static inline ls_vec3 grid_position(ls_grid_point point, float spacing)
{
    return vec3_scale(vec3_of((float)point.x, (float)point.y, (float)point.z), spacing);
}

/* Exact, in grid steps. */
static inline ls_vec3 grid_offset(ls_grid_point to, ls_grid_point from)
{
    return vec3_of((float)(to.x - from.x), (float)(to.y - from.y), (float)(to.z - from.z));
}

static inline ls_grid_area grid_area(ls_grid_point a, ls_grid_point b, ls_grid_point c)
{
    const int64_t ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z, vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
    return (ls_grid_area){uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx};
}

static inline float grid_float(int64_t value)
{
    return float_from_fixed(value) * 0x1p32f;
}

static inline ls_vec3 grid_area_vector(ls_grid_area area)
{
    return vec3_of(grid_float(area.x), grid_float(area.y), grid_float(area.z));
}

/* area . (point - base), rounded but with its exact sign. The product needs 75 bits, so it is taken in two parts. */
static inline float grid_volume(ls_grid_area area, ls_grid_point base, ls_grid_point point)
{
    const int64_t part = 4096, x = point.x - base.x, y = point.y - base.y, z = point.z - base.z;
    const int64_t low = area.x * (x % part) + area.y * (y % part) + area.z * (z % part);
    const int64_t high = area.x * (x / part) + area.y * (y / part) + area.z * (z / part) + low / part;
    return grid_float(high) * (float)part + (float)(int32_t)(low % part);
}
