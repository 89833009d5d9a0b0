#include "core/base/float_math.h"
#include "core/base/float_mode.h"
#include "core/base/vector.h"

/* The body of a function whose parameters are volatile. With the volatile result, that pins the arithmetic between the
 * two changes of mode. */
#define RETURN_IN_STANDARD_MODE(type, expression)        \
    const ls_float_mode callers = ls_float_mode_enter(); \
    const volatile type result = expression;             \
    ls_float_mode_leave(callers);                        \
    return result

static float with_one_nan(float value)
{
    return float_is_nan(value) ? float_nan() : value;
}

static ls_vec3 vec3_with_one_nan(ls_vec3 v)
{
    return vec3_of(with_one_nan(v.x), with_one_nan(v.y), with_one_nan(v.z));
}

static ls_quat quat_with_one_nan(ls_quat q)
{
    return quat_of(vec3_with_one_nan(quat_vector(q)), with_one_nan(q.w));
}

ls_position ls_position_from_doubles(double x, double y, double z)
{
    return (ls_position){ls_fixed_from_double(x), ls_fixed_from_double(y), ls_fixed_from_double(z)};
}

/* The step's own conversion clamps, which could turn a bad offset into a good position. */
static ls_fixed moved(ls_fixed start, float offset)
{
    if (!(float_abs(offset) < 0x1p31f)) return ls_fixed_from_float(offset);
    return ls_fixed_add(start, float_abs(offset) < 0x1p30f ? fixed_from_float(offset) : ls_fixed_from_float(offset));
}

ls_position ls_position_offset(ls_position position, volatile ls_vec3 offset)
{
    RETURN_IN_STANDARD_MODE(ls_position, ((ls_position){moved(position.x, offset.x), moved(position.y, offset.y),
                                                        moved(position.z, offset.z)}));
}

ls_vec3 ls_position_difference(volatile ls_position to, volatile ls_position from)
{
    const ls_position origin = {0, 0, 0};
    RETURN_IN_STANDARD_MODE(ls_vec3, position_difference(ls_fixed_vec3_sub(to, from), origin));
}

float ls_sin(volatile float angle)
{
    RETURN_IN_STANDARD_MODE(float, float_sin(angle));
}

float ls_cos(volatile float angle)
{
    RETURN_IN_STANDARD_MODE(float, float_cos(angle));
}

float ls_tan(volatile float angle)
{
    RETURN_IN_STANDARD_MODE(float, float_tan(angle));
}

float ls_asin(volatile float value)
{
    RETURN_IN_STANDARD_MODE(float, float_asin(value));
}

float ls_acos(volatile float value)
{
    RETURN_IN_STANDARD_MODE(float, float_acos(value));
}

float ls_atan2(volatile float y, volatile float x)
{
    RETURN_IN_STANDARD_MODE(float, float_atan2(y, x));
}

float ls_exp(volatile float value)
{
    RETURN_IN_STANDARD_MODE(float, float_exp(value));
}

float ls_log(volatile float value)
{
    RETURN_IN_STANDARD_MODE(float, float_log(value));
}

static ls_quat rotation_about(ls_vec3 axis, float angle)
{
    if (axis.x == 0.0f && axis.y == 0.0f && axis.z == 0.0f) return quat_identity();
    /* Dividing by the largest part first keeps the squares from overflowing or vanishing. */
    const float largest = float_max(float_abs(axis.x), float_max(float_abs(axis.y), float_abs(axis.z)));
    const ls_vec3 along = vec3_of(axis.x / largest, axis.y / largest, axis.z / largest);
    return quat_of(vec3_scale(along, float_sin(0.5f * angle) / vec3_length(along)), float_cos(0.5f * angle));
}

ls_quat ls_quat_from_axis_angle(volatile ls_vec3 axis, volatile float angle)
{
    RETURN_IN_STANDARD_MODE(ls_quat, quat_with_one_nan(rotation_about(axis, angle)));
}

ls_quat ls_quat_mul(volatile ls_quat a, volatile ls_quat b)
{
    RETURN_IN_STANDARD_MODE(ls_quat, quat_with_one_nan(quat_mul(a, b)));
}

ls_vec3 ls_quat_rotate(volatile ls_quat q, volatile ls_vec3 v)
{
    RETURN_IN_STANDARD_MODE(ls_vec3, vec3_with_one_nan(quat_rotate(q, v)));
}
