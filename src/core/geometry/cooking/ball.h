#pragma once
#include "core/base/vector.h"

typedef struct ls_ball {
    ls_vec3 center;
    float radius;
} ls_ball;

/* The smallest ball round one point or more, but for rounding; it holds them all. With a unit `axis` rather than
 * zero, the points are first flattened along it. */
ls_ball ls_smallest_ball(const ls_vec3 *points, uint32_t count, ls_vec3 axis);

static inline ls_vec3 vec3_flattened(ls_vec3 v, ls_vec3 axis)
{
    return vec3_add_scaled(v, axis, -vec3_dot(v, axis));
}
