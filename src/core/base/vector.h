/* vec3_*, quat_*, mat3_* and sym3_* on floats; most are in vector_template.h. */
#pragma once
#include "core/base/scalar.h"

#define REAL float
#define VEC ls_vec3
#define QUAT ls_quat
#define MAT ls_mat3
#define SYM ls_sym3
#define R(name) float_##name
#define V(name) vec3_##name
#define Q(name) quat_##name
#define M(name) mat3_##name
#define S(name) sym3_##name
#include "core/base/vector_template.h"

/* A frame within another. */
typedef struct ls_pose {
    ls_vec3 position;
    ls_quat rotation;
} ls_pose;

LS_KERNEL ls_vec3 vec3_all(float value)
{
    return vec3_of(value, value, value);
}

LS_KERNEL ls_quat quat_identity(void)
{
    return quat_of(vec3_all(0.0f), 1.0f);
}

LS_KERNEL ls_mat3 mat3_around(ls_vec3 axis)
{
    return mat3_around_side(axis, axis.z < 0.0f ? -1.0f : 1.0f);
}

LS_KERNEL ls_pose pose_of(ls_vec3 position, ls_quat rotation)
{
    ls_pose pose = {position, rotation};
    return pose;
}

LS_KERNEL ls_vec3 pose_apply(ls_pose pose, ls_vec3 point)
{
    return vec3_add(pose.position, quat_rotate(pose.rotation, point));
}

/* `inner`, which is given within `outer`, in the frame that `outer` is given in. */
LS_KERNEL ls_pose pose_mul(ls_pose outer, ls_pose inner)
{
    return pose_of(pose_apply(outer, inner.position), quat_mul(outer.rotation, inner.rotation));
}

/* Positions stay within this of the origin on each axis, so that a sum or difference of two cannot overflow. */
#define LS_WORLD_EDGE (1000000000 * LS_FIXED_ONE)

LS_KERNEL ls_vec3 position_difference(ls_position to, ls_position from)
{
    return vec3_of(float_from_fixed(to.x - from.x), float_from_fixed(to.y - from.y), float_from_fixed(to.z - from.z));
}

LS_KERNEL ls_position position_plus(ls_position position, ls_vec3 offset)
{
    ls_position sum = {position.x + fixed_from_float(offset.x), position.y + fixed_from_float(offset.y),
                       position.z + fixed_from_float(offset.z)};
    return sum;
}

LS_KERNEL ls_vec3 no_longer_than(ls_vec3 v, float most)
{
    const float length = vec3_length(v);
    return length > most ? vec3_scale(v, most / length) : v;
}

LS_KERNEL ls_fixed fixed_within_world(ls_fixed value)
{
    const ls_fixed below_top = value < LS_WORLD_EDGE ? value : LS_WORLD_EDGE;
    return below_top > -LS_WORLD_EDGE ? below_top : -LS_WORLD_EDGE;
}

LS_KERNEL ls_position position_within_world(ls_position position)
{
    ls_position held = {fixed_within_world(position.x), fixed_within_world(position.y), fixed_within_world(position.z)};
    return held;
}
