/* The vector types of the API, and float functions that give the same bits everywhere. See docs/math.md.
 *
 * Any thread may call them, in any rounding or flush mode. Angles are in radians. A result that is not a number is
 * always the NaN 0x7fc00000. */
#pragma once
#include "fixed.h"

typedef struct ls_vec3 {
    float x, y, z;
} ls_vec3;

typedef struct ls_quat {
    float x, y, z, w;
} ls_quat;

/* A place in the world, in metres. */
typedef ls_fixed_vec3 ls_position;

/* Rounds to the nearest position; NaN and values out of range give one that every command refuses. */
LS_API ls_position ls_position_from_doubles(double x, double y, double z);
/* Adds metres as a step does, cut toward zero to a multiple of 2^-32. NaN and overflow are refused likewise. */
LS_API ls_position ls_position_offset(ls_position position, ls_vec3 offset);
/* to - from in metres, as a step computes it: only the difference is rounded, however far out the two lie. */
LS_API ls_vec3 ls_position_difference(ls_position to, ls_position from);

/* As accurate for the largest angles as for small ones; NaN for an infinite one. */
LS_API float ls_sin(float angle);
LS_API float ls_cos(float angle);
LS_API float ls_tan(float angle);
/* These two clamp `value` to [-1, 1]. */
LS_API float ls_asin(float value);
LS_API float ls_acos(float value);
/* The angle of the point (x, y), in [-pi, pi]; 0 for the origin. -0 counts as 0. */
LS_API float ls_atan2(float y, float x);
LS_API float ls_exp(float value);
/* The natural logarithm: minus infinity for 0, and NaN below it. */
LS_API float ls_log(float value);

/* Right-handed about an axis of any length; a zero axis gives the identity. */
LS_API ls_quat ls_quat_from_axis_angle(ls_vec3 axis, float angle);
/* The rotation `b`, then `a`. */
LS_API ls_quat ls_quat_mul(ls_quat a, ls_quat b);
/* `q` has unit length. */
LS_API ls_vec3 ls_quat_rotate(ls_quat q, ls_vec3 v);
