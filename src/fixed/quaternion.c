#include "fixed/unit_length.h"

ls_fixed_quat ls_fixed_quat_identity(void)
{
    return (ls_fixed_quat){0, 0, 0, LS_FIXED_ONE};
}

static ls_fixed_quat from_half_angle(ls_fixed_vec3 axis, ls_fixed half_angle)
{
    if (axis.x == 0 && axis.y == 0 && axis.z == 0) return ls_fixed_quat_identity();
    const ls_fixed_vec3 v = ls_fixed_vec3_scale(ls_fixed_vec3_normalize(axis), ls_fixed_sin(half_angle));
    return (ls_fixed_quat){v.x, v.y, v.z, ls_fixed_cos(half_angle)};
}

ls_fixed_quat ls_fixed_quat_from_axis_angle(ls_fixed_vec3 axis, ls_fixed angle)
{
    return from_half_angle(axis, angle / 2);
}

/* The x of a * b. Cycling x, y and z gives the other two. */
static ls_fixed product_x(ls_fixed_quat a, ls_fixed_quat b)
{
    product_sum sum = {0};
    sum_add(&sum, a.w, b.x);
    sum_add(&sum, a.x, b.w);
    sum_add(&sum, a.y, b.z);
    sum_subtract(&sum, a.z, b.y);
    return sum_rounded(sum);
}

static ls_fixed product_w(ls_fixed_quat a, ls_fixed_quat b)
{
    product_sum sum = {0};
    sum_add(&sum, a.w, b.w);
    sum_subtract(&sum, a.x, b.x);
    sum_subtract(&sum, a.y, b.y);
    sum_subtract(&sum, a.z, b.z);
    return sum_rounded(sum);
}

static ls_fixed_quat cycled(ls_fixed_quat q)
{
    return (ls_fixed_quat){q.y, q.z, q.x, q.w};
}

ls_fixed_quat ls_fixed_quat_mul(ls_fixed_quat a, ls_fixed_quat b)
{
    return (ls_fixed_quat){product_x(a, b), product_x(cycled(a), cycled(b)),
                           product_x(cycled(cycled(a)), cycled(cycled(b))), product_w(a, b)};
}

ls_fixed_quat ls_fixed_quat_conjugate(ls_fixed_quat q)
{
    return (ls_fixed_quat){ls_fixed_neg(q.x), ls_fixed_neg(q.y), ls_fixed_neg(q.z), q.w};
}

ls_fixed_quat ls_fixed_quat_normalize(ls_fixed_quat q)
{
    ls_fixed parts[4] = {q.x, q.y, q.z, q.w};
    if (!make_unit_length(parts)) return ls_fixed_quat_identity();
    return (ls_fixed_quat){parts[0], parts[1], parts[2], parts[3]};
}

ls_fixed_quat ls_fixed_quat_slerp(ls_fixed_quat from, ls_fixed_quat to, ls_fixed t)
{
    const ls_fixed_quat turn = ls_fixed_quat_mul(ls_fixed_quat_conjugate(from), to);
    const ls_fixed_vec3 axis = {turn.x, turn.y, turn.z};
    const ls_fixed half_angle = ls_fixed_atan2(ls_fixed_vec3_length(axis), ls_fixed_abs(turn.w));
    return ls_fixed_quat_mul(from, from_half_angle(axis, ls_fixed_mul(turn.w < 0 ? -half_angle : half_angle, t)));
}

/* By the first row of the rotation's matrix: its entries are at most 1, so nothing on the way can saturate. */
static ls_fixed rotated_x(ls_fixed_quat q, ls_fixed_vec3 v)
{
    const ls_fixed_vec3 twice = ls_fixed_vec3_scale((ls_fixed_vec3){q.y, q.z, 0}, 2 * LS_FIXED_ONE);
    const ls_fixed_vec3 row = {ls_fixed_sub(LS_FIXED_ONE, ls_fixed_vec3_dot(twice, (ls_fixed_vec3){q.y, q.z, 0})),
                               ls_fixed_vec3_dot(twice, (ls_fixed_vec3){q.x, ls_fixed_neg(q.w), 0}),
                               ls_fixed_vec3_dot(twice, (ls_fixed_vec3){q.w, q.x, 0})};
    return ls_fixed_vec3_dot(row, v);
}

ls_fixed_vec3 ls_fixed_quat_rotate(ls_fixed_quat q, ls_fixed_vec3 v)
{
    return (ls_fixed_vec3){rotated_x(q, v), rotated_x(cycled(q), (ls_fixed_vec3){v.y, v.z, v.x}),
                           rotated_x(cycled(cycled(q)), (ls_fixed_vec3){v.z, v.x, v.y})};
}
