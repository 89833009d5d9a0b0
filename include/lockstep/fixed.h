/* Fixed-point numbers for positions and game logic. See docs/math.md.
 *
 * Everything here is integer arithmetic, gives the same bits on every machine, and may be called from any thread.
 * Every input has a defined result: it is rounded to nearest, halves away from zero, and what does not fit saturates
 * to LS_FIXED_MIN or LS_FIXED_MAX. Angles are in radians. */
#pragma once
#include "base.h"

/* Signed, with 32 bits of fraction. Compare with the ordinary operators. */
typedef int64_t ls_fixed;

#define LS_FIXED_ONE ((ls_fixed)1 << 32)
#define LS_FIXED_HALF ((ls_fixed)1 << 31)
#define LS_FIXED_MIN INT64_MIN /* -2^31 */
#define LS_FIXED_MAX INT64_MAX /* just under 2^31 */
#define LS_FIXED_HALF_PI INT64_C(0x1921fb544)
#define LS_FIXED_PI INT64_C(0x3243f6a89)
#define LS_FIXED_TWO_PI INT64_C(0x6487ed511)

typedef struct ls_fixed_vec3 {
    ls_fixed x, y, z;
} ls_fixed_vec3;

typedef struct ls_fixed_quat {
    ls_fixed x, y, z, w;
} ls_fixed_quat;

/* Conversions. Floats are read and built by their bits, so the float mode does not matter. NaN gives LS_FIXED_MAX. */

LS_API ls_fixed ls_fixed_from_int(int32_t value);
/* numerator / denominator, by the rules of ls_fixed_div. */
LS_API ls_fixed ls_fixed_from_ratio(int64_t numerator, int64_t denominator);
LS_API ls_fixed ls_fixed_from_float(float value);
LS_API ls_fixed ls_fixed_from_double(double value);
/* Toward zero, like a cast. */
LS_API int32_t ls_fixed_to_int(ls_fixed value);
/* To nearest, halves to even, as IEEE 754 rounds. */
LS_API float ls_fixed_to_float(ls_fixed value);
LS_API double ls_fixed_to_double(ls_fixed value);

/* Decimal text, whatever the locale. */

/* Reads all `length` bytes as one number such as 12, -0.5, .25 or 1.5e-3, correctly rounded however many digits it has.
 * Fails with LS_ERROR_INVALID for anything else, spaces too, and with LS_ERROR_LIMIT for a number that does not fit;
 * `value` is then left alone. */
LS_API ls_result ls_fixed_parse(const char *text, size_t length, ls_fixed *value);

enum { LS_FIXED_TEXT_SIZE = 24 };

/* Writes the shortest decimal that parses back to `value`, with no exponent, and a NUL. Returns its length. */
LS_API size_t ls_fixed_print(ls_fixed value, char text[LS_FIXED_TEXT_SIZE]);

/* Arithmetic. */

LS_API ls_fixed ls_fixed_add(ls_fixed a, ls_fixed b);
LS_API ls_fixed ls_fixed_sub(ls_fixed a, ls_fixed b);
LS_API ls_fixed ls_fixed_neg(ls_fixed value);
LS_API ls_fixed ls_fixed_abs(ls_fixed value);
LS_API ls_fixed ls_fixed_mul(ls_fixed a, ls_fixed b);
/* Dividing by zero saturates with the sign of `a`; 0 / 0 is 0. */
LS_API ls_fixed ls_fixed_div(ls_fixed a, ls_fixed b);
/* a - b * floor(a / b), exactly, so it has the sign of `b`; 0 when `b` is 0. */
LS_API ls_fixed ls_fixed_mod(ls_fixed a, ls_fixed b);
LS_API ls_fixed ls_fixed_floor(ls_fixed value);
LS_API ls_fixed ls_fixed_ceil(ls_fixed value);
LS_API ls_fixed ls_fixed_round(ls_fixed value);
LS_API ls_fixed ls_fixed_min(ls_fixed a, ls_fixed b);
LS_API ls_fixed ls_fixed_max(ls_fixed a, ls_fixed b);
/* `high` wins if it is below `low`. */
LS_API ls_fixed ls_fixed_clamp(ls_fixed value, ls_fixed low, ls_fixed high);
/* from + (to - from) * t for any `t`, rounded once: exact at 0 and 1. */
LS_API ls_fixed ls_fixed_lerp(ls_fixed from, ls_fixed to, ls_fixed t);
/* 0 for a negative value. */
LS_API ls_fixed ls_fixed_sqrt(ls_fixed value);

/* Trigonometry, as accurate for the largest angles as for small ones. */

LS_API ls_fixed ls_fixed_sin(ls_fixed angle);
LS_API ls_fixed ls_fixed_cos(ls_fixed angle);
LS_API ls_fixed ls_fixed_tan(ls_fixed angle);
/* These two clamp `value` to [-1, 1]. */
LS_API ls_fixed ls_fixed_asin(ls_fixed value);
LS_API ls_fixed ls_fixed_acos(ls_fixed value);
LS_API ls_fixed ls_fixed_atan(ls_fixed value);
/* The angle of the point (x, y), in [-pi, pi]; 0 for the origin. */
LS_API ls_fixed ls_fixed_atan2(ls_fixed y, ls_fixed x);

/* Powers. */

LS_API ls_fixed ls_fixed_exp(ls_fixed value);
/* The natural logarithm; LS_FIXED_MIN for zero and below. */
LS_API ls_fixed ls_fixed_log(ls_fixed value);
/* Anything to the power 0 is 1, zero to a negative power is LS_FIXED_MAX, and a negative base to a power that is not
 * whole is 0. Whole powers of whole numbers are exact. */
LS_API ls_fixed ls_fixed_pow(ls_fixed base, ls_fixed exponent);

/* Vectors. Sums of products are exact until their one rounding, so only a result that does not fit saturates. */

LS_API ls_fixed_vec3 ls_fixed_vec3_add(ls_fixed_vec3 a, ls_fixed_vec3 b);
LS_API ls_fixed_vec3 ls_fixed_vec3_sub(ls_fixed_vec3 a, ls_fixed_vec3 b);
LS_API ls_fixed_vec3 ls_fixed_vec3_scale(ls_fixed_vec3 v, ls_fixed factor);
LS_API ls_fixed_vec3 ls_fixed_vec3_lerp(ls_fixed_vec3 from, ls_fixed_vec3 to, ls_fixed t);
LS_API ls_fixed ls_fixed_vec3_dot(ls_fixed_vec3 a, ls_fixed_vec3 b);
LS_API ls_fixed_vec3 ls_fixed_vec3_cross(ls_fixed_vec3 a, ls_fixed_vec3 b);
LS_API ls_fixed ls_fixed_vec3_length(ls_fixed_vec3 v);
LS_API ls_fixed ls_fixed_vec3_distance(ls_fixed_vec3 a, ls_fixed_vec3 b);
/* Zero stays zero; any other vector, however short or long, gives a unit one. */
LS_API ls_fixed_vec3 ls_fixed_vec3_normalize(ls_fixed_vec3 v);

/* Rotations, as unit quaternions. */

LS_API ls_fixed_quat ls_fixed_quat_identity(void);
/* Right-handed about an axis of any length; a zero axis gives the identity. */
LS_API ls_fixed_quat ls_fixed_quat_from_axis_angle(ls_fixed_vec3 axis, ls_fixed angle);
/* The rotation `b`, then `a`. */
LS_API ls_fixed_quat ls_fixed_quat_mul(ls_fixed_quat a, ls_fixed_quat b);
/* The opposite rotation. */
LS_API ls_fixed_quat ls_fixed_quat_conjugate(ls_fixed_quat q);
/* Zero gives the identity. */
LS_API ls_fixed_quat ls_fixed_quat_normalize(ls_fixed_quat q);
/* Turns at a steady rate, the short way round, from `from` at t = 0 to `to` at t = 1. */
LS_API ls_fixed_quat ls_fixed_quat_slerp(ls_fixed_quat from, ls_fixed_quat to, ls_fixed t);
LS_API ls_fixed_vec3 ls_fixed_quat_rotate(ls_fixed_quat q, ls_fixed_vec3 v);

/* A random generator (SplitMix64), not fit for secrets. Save and restore it by copying; any bits are a valid state.
 * One generator serves one thread at a time. Draw in separate statements: compilers differ in the order in which they
 * evaluate a call's arguments. */
typedef struct ls_random {
    uint64_t state;
} ls_random;

LS_API ls_random ls_random_from_seed(uint64_t seed);
LS_API uint64_t ls_random_bits(ls_random *random);
/* Uniform in [0, limit), with no bias; 0 when `limit` is 0. */
LS_API uint64_t ls_random_below(ls_random *random, uint64_t limit);
/* Uniform in [low, high], both included; `low` when `high` is below it. */
LS_API int32_t ls_random_int(ls_random *random, int32_t low, int32_t high);
/* Uniform in [low, high); `low` when that is empty. */
LS_API ls_fixed ls_random_fixed(ls_random *random, ls_fixed low, ls_fixed high);
