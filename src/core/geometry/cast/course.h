/* How far a query has to go to reach a box: along a line, or outward in every direction. */
#pragma once
#include "core/geometry/convex.h"

typedef struct ls_course {
    ls_vec3 inverse; /* of the direction, whose length is the unit of distance; finite */
    bool outward;
} ls_course;

static inline float finite_inverse(float value)
{
    return float_abs(value) > 1e-18f ? 1.0f / value : 1e18f;
}

static inline ls_course course_along(ls_vec3 direction)
{
    return (ls_course){vec3_of(finite_inverse(direction.x), finite_inverse(direction.y), finite_inverse(direction.z)),
                       false};
}

static inline ls_course course_outward(void)
{
    return (ls_course){vec3_all(0.0f), true};
}

/* Until `moving` touches `fixed`: 0 if it does already, and FLT_MAX if it never will. */
static inline float course_distance(const ls_course *course, ls_box moving, ls_box fixed)
{
    const ls_vec3 lower = vec3_sub(fixed.lower, moving.upper), upper = vec3_sub(fixed.upper, moving.lower);
    if (course->outward) return vec3_length(vec3_max(vec3_max(lower, vec3_neg(upper)), vec3_all(0.0f)));
    const ls_vec3 one = vec3_mul(lower, course->inverse), other = vec3_mul(upper, course->inverse);
    const float enter = float_max(vec3_highest(vec3_min(one, other)), 0.0f);
    return enter * (1.0f - 5e-7f) <= vec3_lowest(vec3_max(one, other)) ? enter * (1.0f - 5e-7f) : FLT_MAX;
}
