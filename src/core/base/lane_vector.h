/* lane3_*, lane_quat_*, lane_mat3_* and lane_sym3_*; most are in vector_template.h. */
#pragma once
#include "core/base/lane.h"
#include "core/base/vector.h"

typedef struct lane3 {
    lane x, y, z;
} lane3;

typedef struct lane_quat {
    lane x, y, z, w;
} lane_quat;

#define REAL lane
#define VEC lane3
#define QUAT lane_quat
#define MAT lane_mat3
#define SYM lane_sym3
#define R(name) lane_##name
#define V(name) lane3_##name
#define Q(name) lane_quat_##name
#define M(name) lane_mat3_##name
#define S(name) lane_sym3_##name
#include "core/base/vector_template.h"

LS_KERNEL lane3 lane3_spread(ls_vec3 v)
{
    return lane3_of(lane_of(v.x), lane_of(v.y), lane_of(v.z));
}

LS_KERNEL lane3 lane3_zero(void)
{
    return lane3_spread(vec3_all(0.0f));
}

/* Three of the lanes that lane_gather wrote. */
LS_KERNEL lane3 lane3_at(const lane *lanes)
{
    return lane3_of(lanes[0], lanes[1], lanes[2]);
}

LS_KERNEL void lane3_put(lane *lanes, lane3 v)
{
    lanes[0] = v.x;
    lanes[1] = v.y;
    lanes[2] = v.z;
}

LS_KERNEL lane_quat lane_quat_at(const lane *lanes)
{
    return lane_quat_of(lane3_at(lanes), lanes[3]);
}

LS_KERNEL void lane_quat_put(lane *lanes, lane_quat q)
{
    lane3_put(lanes, lane_quat_vector(q));
    lanes[3] = q.w;
}

LS_KERNEL lane3 lane3_select(lane_mask mask, lane3 a, lane3 b)
{
    return lane3_of(lane_select(mask, a.x, b.x), lane_select(mask, a.y, b.y), lane_select(mask, a.z, b.z));
}

/* -1 where the value is negative, and 1 elsewhere. */
LS_KERNEL lane lane_side(lane value)
{
    return lane_select(lane_less(value, lane_of(0.0f)), lane_of(-1.0f), lane_of(1.0f));
}

LS_KERNEL lane_mat3 lane_mat3_around(lane3 axis)
{
    return lane_mat3_around_side(axis, lane_side(axis.z));
}
