/* The rotation nearest a deformation. It is never a reflection, so a cell that is flat or inside out has one too, and
 * is pushed back toward it. */
#pragma once
#include "core/base/lane_vector.h"

/* Twice the axis of the matrix's skew part. */
LS_KERNEL lane3 skew_of(lane_mat3 m)
{
    return lane3_of(m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x);
}

LS_KERNEL lane_mat3 seen_along(lane_mat3 axes, lane_mat3 m)
{
    const lane_mat3 seen = {lane_mat3_apply_transposed(axes, m.x), lane_mat3_apply_transposed(axes, m.y),
                            lane_mat3_apply_transposed(axes, m.z)};
    return seen;
}

LS_KERNEL lane size_of_matrix(lane_mat3 m)
{
    return lane_sqrt(lane3_dot(m.x, m.x) + lane3_dot(m.y, m.y) + lane3_dot(m.z, m.z));
}

/* From nothing. It is the leading eigenvector of a 4 by 4 matrix (Horn, 1987), which squaring brings out. */
LS_KERNEL lane_quat nearest_rotation(lane_mat3 f)
{
    enum { SQUARINGS = 4 };
    const lane size = size_of_matrix(f);
    const lane trace = f.x.x + f.y.y + f.z.z, shift = 0.7f * size + 1e-6f, rest = shift - trace;
    const lane3 skew = skew_of(f);
    lane m[4][4] = {{2.0f * f.x.x + rest, f.x.y + f.y.x, f.x.z + f.z.x, skew.x},
                    {f.x.y + f.y.x, 2.0f * f.y.y + rest, f.y.z + f.z.y, skew.y},
                    {f.x.z + f.z.x, f.y.z + f.z.y, 2.0f * f.z.z + rest, skew.z},
                    {skew.x, skew.y, skew.z, trace + shift}};
    for (int round = 0; round < SQUARINGS; ++round) {
        const lane scale = 1.0f / (m[0][0] + m[1][1] + m[2][2] + m[3][3]);
        lane old[4][4];
        LS_UNROLL for (int i = 0; i < 4; ++i) LS_UNROLL for (int k = i; k < 4; ++k) old[i][k] = old[k][i] =
            m[i][k] * scale;
        LS_UNROLL for (int i = 0; i < 4; ++i) LS_UNROLL for (int k = i; k < 4; ++k) m[i][k] = m[k][i] =
            old[i][0] * old[k][0] + old[i][1] * old[k][1] + old[i][2] * old[k][2] + old[i][3] * old[k][3];
    }
    lane best[4] = {m[3][0], m[3][1], m[3][2], m[3][3]}, most = m[3][3];
    LS_UNROLL for (int i = 0; i < 3; ++i)
    {
        const lane_mask better = lane_greater(m[i][i], most);
        most = lane_max(m[i][i], most);
        LS_UNROLL for (int k = 0; k < 4; ++k) best[k] = lane_select(better, m[i][k], best[k]);
    }
    return lane_quat_stored(lane_quat_normalize(lane_quat_at(best)));
}

/* `least` is the least that its determinant is taken to be. */
LS_KERNEL lane_sym3 inverse_of(lane_sym3 m, float least)
{
    const lane3 first = lane3_of(m.yy * m.zz - m.yz * m.yz, m.xz * m.yz - m.xy * m.zz, m.xy * m.yz - m.xz * m.yy);
    const lane scale = 1.0f / lane_max(m.xx * first.x + m.xy * first.y + m.xz * first.z, lane_of(least));
    const lane_sym3 inverse = {
        first.x * scale, (m.xx * m.zz - m.xz * m.xz) * scale, (m.xx * m.yy - m.xy * m.xy) * scale, first.y * scale,
        first.z * scale, (m.xy * m.xz - m.xx * m.yz) * scale};
    return inverse;
}

/* How far the nearest rotation turns for a given skew: the inverse of trace - symmetric part, which is first raised
 * enough to be safely positive. `seen` is the deformation as a rotation near that one sees it. */
LS_KERNEL lane_sym3 turning_ease(lane_mat3 seen)
{
    const lane xy = -0.5f * (seen.x.y + seen.y.x), xz = -0.5f * (seen.x.z + seen.z.x);
    const lane yz = -0.5f * (seen.y.z + seen.z.y);
    const lane3 plain = lane3_of(seen.y.y + seen.z.z, seen.x.x + seen.z.z, seen.x.x + seen.y.y);
    const lane3 off = lane3_abs(lane3_of(yz, xz, xy));
    const lane least = lane_min(lane_min(plain.x - off.y - off.z, plain.y - off.x - off.z), plain.z - off.x - off.y);
    const lane lift = lane_max(0.5f - least, lane_of(0.0f));
    const lane_sym3 lifted = {plain.x + lift, plain.y + lift, plain.z + lift, xy, xz, yz};
    return inverse_of(lifted, 0.1f);
}

/* One number for that, which is exact for an even stretch, and never overshoots by over a quarter. */
LS_KERNEL lane rough_ease(lane_mat3 f)
{
    return 0.8660254f / lane_max(size_of_matrix(f), lane_of(0.5f));
}

/* A torque times the ease, with the square of the rough one's error. More would wind up a fast spin. */
LS_KERNEL lane3 eased(lane3 torque, lane_mat3 seen, lane ease)
{
    const lane3 first = lane3_scale(torque, ease);
    const lane kept = 2.0f - ease * (seen.x.x + seen.y.y + seen.z.z);
    return lane3_add_scaled(lane3_scale(first, kept), lane_mat3_apply(seen, first), ease);
}

/* Turns it a little further, about its own axes. */
LS_KERNEL lane_quat turn_further(lane_quat rotation, lane3 turn)
{
    const lane_quat turned = lane_quat_normalize(lane_quat_mul(rotation, lane_quat_of(turn, lane_of(2.0f))));
    /* Rounds away what is tiny, whose products would be subnormal and slow. */
    const lane3 grain = lane3_spread(vec3_all(1e-3f));
    return lane_quat_of(lane3_sub(lane3_add(lane_quat_vector(turned), grain), grain), turned.w);
}

/* One step of Newton's method (Kugelstadt, Koschier and Bender, 2018). */
LS_KERNEL lane_quat refine_rotation(lane_quat rotation, lane_mat3 f)
{
    const lane_mat3 seen = seen_along(lane_mat3_from_quat(rotation), f);
    return turn_further(rotation, lane_sym3_apply(turning_ease(seen), skew_of(seen)));
}

/* The same with the rough ease, which keeps up from one substep to the next. */
LS_KERNEL lane_quat follow_rotation(lane_quat rotation, lane_mat3 f, lane ease)
{
    return turn_further(rotation, lane3_scale(skew_of(seen_along(lane_mat3_from_quat(rotation), f)), ease));
}

/* The rotation also moves with the corners. Its part in the force is a skew stress, which cancels the torque. `skew`
 * is that torque times the ease. In a badly twisted cell it would be stiffer than the substep can bear. */
LS_KERNEL lane_mat3 without_torque(lane_mat3 stress, lane3 skew, lane elastic)
{
    const lane most = 0.25f * elastic;
    const lane x = lane_clamp(skew.x, -most, most), y = lane_clamp(skew.y, -most, most),
               z = lane_clamp(skew.z, -most, most);
    const lane_mat3 balanced = {lane3_of(stress.x.x, stress.x.y + z, stress.x.z - y),
                                lane3_of(stress.y.x - z, stress.y.y, stress.y.z + x),
                                lane3_of(stress.z.x + y, stress.z.y - x, stress.z.z)};
    return balanced;
}
