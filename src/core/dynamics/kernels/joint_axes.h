/* Where frame B is within frame A, on each of the axes of <lockstep/joint.h>. */
#pragma once
#include "core/dynamics/kernels/node_lanes.h"

#define LS_PI 3.14159265f

/* An axis changes at the dot product of its direction, which is in the world's axes, with the relative angular velocity
 * or with the relative velocity of the two bodies at B's anchor. */
typedef struct lane_axes {
    lane values[LS_AXIS_COUNT];
    lane3 directions[LS_AXIS_COUNT];
} lane_axes;

/* The angle, from the sine and the cosine of its half. The cosine is not negative. It is halved twice more, to where
 * Taylor's series for the arctangent is short. */
LS_KERNEL lane angle_from_half(lane sine, lane cosine)
{
    const lane run = 1.0f + cosine, x = sine / (run + lane_sqrt(run + run)), z = x * x;
    const lane late = 1.0f / 9 - z * (1.0f / 11 - z * (1.0f / 13 - z * (1.0f / 15)));
    return 8.0f * (x - x * z * (1.0f / 3 - z * (1.0f / 5 - z * (1.0f / 7 - z * late))));
}

/* The same angle from -pi to pi, given one within a turn of that. */
LS_KERNEL lane wrap_angle(lane angle)
{
    return lane_select(lane_greater(lane_abs(angle), lane_of(LS_PI)), angle - 2.0f * LS_PI * lane_side(angle), angle);
}

/* The same rotation, by the shorter way round. */
LS_KERNEL lane_quat shorter_way(lane_quat q)
{
    return lane_quat_of(lane3_scale(lane_quat_vector(q), lane_side(q.w)), lane_abs(q.w));
}

/* The unit vector along `v`, or along x if it has next to no length. */
LS_KERNEL lane3 direction_of(lane3 v, lane *length)
{
    const lane least = lane_of(1e-12f);
    *length = lane3_length(v);
    return lane3_select(lane_greater(*length, least), lane3_scale(v, 1.0f / lane_max(*length, least)),
                        lane3_spread(vec3_of(1.0f, 0.0f, 0.0f)));
}

LS_KERNEL lane3 rotation_vector(lane_quat rotation)
{
    const lane_quat q = shorter_way(rotation);
    lane sine;
    const lane3 axis = direction_of(lane_quat_vector(q), &sine);
    return lane3_scale(axis, angle_from_half(sine, q.w));
}

/* Splits the rotation into a twist about x and then a swing, about a pivot at right angles to x. */
LS_KERNEL void measure_angles(lane_axes *axes, lane_mat3 frame, lane_quat rotation)
{
    const lane_quat q = shorter_way(rotation);
    lane cosine, sine; /* of half the swing */
    const lane3 twist = direction_of(lane3_of(q.w, q.x, lane_of(0.0f)), &cosine);
    const lane3 unit =
        direction_of(lane3_of(q.y * twist.x - q.z * twist.y, q.z * twist.x + q.y * twist.y, lane_of(0.0f)), &sine);
    const lane swing = angle_from_half(sine, cosine);
    axes->values[LS_AXIS_TWIST] = angle_from_half(twist.y, twist.x);
    axes->values[LS_AXIS_SWING_Y] = swing * unit.x;
    axes->values[LS_AXIS_SWING_Z] = swing * unit.y;
    axes->values[LS_AXIS_CONE] = swing;

    /* At a swing of half a turn there is no telling twist from swing, and the directions would be infinite. */
    const lane secant = 1.0f / lane_max(cosine, lane_of(0.05f)), small = lane_of(1e-6f);
    const lane per_sine = lane_select(lane_greater(sine, small), swing / lane_max(sine, small), lane_of(2.0f));
    const lane3 pivot = lane3_add_scaled(lane3_scale(frame.y, unit.x), frame.z, unit.y);
    const lane3 tilt = lane3_cross(pivot, frame.x);
    const lane swing_cotangent = 0.5f * per_sine * secant * (cosine * cosine - sine * sine);
    const lane3 around = lane3_add_scaled(lane3_scale(tilt, swing_cotangent), frame.x, -swing);
    axes->directions[LS_AXIS_TWIST] = lane3_add_scaled(frame.x, tilt, sine * secant);
    axes->directions[LS_AXIS_SWING_Y] = lane3_add_scaled(lane3_scale(pivot, unit.x), around, unit.y);
    axes->directions[LS_AXIS_SWING_Z] = lane3_add_scaled(lane3_scale(pivot, unit.y), around, -unit.x);
    axes->directions[LS_AXIS_CONE] = pivot;
}

/* Fills at least the axes in `wanted`. `gap` is from A's anchor to B's. */
LS_KERNEL void measure_axes(lane_axes *axes, uint32_t wanted, const lane_quat frames[2], lane3 gap)
{
    const lane_mat3 frame = lane_mat3_from_quat(frames[0]);
    axes->directions[LS_AXIS_X] = frame.x;
    axes->directions[LS_AXIS_Y] = frame.y;
    axes->directions[LS_AXIS_Z] = frame.z;
    lane3_put(axes->values, lane_mat3_apply_transposed(frame, gap));
    if (wanted & 1U << LS_AXIS_DISTANCE)
        axes->directions[LS_AXIS_DISTANCE] = direction_of(gap, &axes->values[LS_AXIS_DISTANCE]);
    if (wanted & LS_ANGULAR_AXES) measure_angles(axes, frame, lane_quat_mul(lane_quat_conjugate(frames[0]), frames[1]));
}

/* A limited twist is counted within half a turn of the middle of its range, so that the range may include pi. */
LS_KERNEL lane twist_within(lane twist, lane lower, lane upper)
{
    const lane from_middle = twist - 0.5f * (lower + upper);
    return twist + (wrap_angle(from_middle) - from_middle);
}

/* The part of a relative velocity that is along the axis. */
LS_KERNEL lane along_axis(const lane_axes *axes, uint32_t axis, const lane_twist *velocity)
{
    return lane3_dot(axes->directions[axis], axis_is_angular(axis) ? velocity->angular : velocity->linear);
}

/* Adds an impulse along the axis to an impulse at B's anchor. */
LS_KERNEL void add_along_axis(const lane_axes *axes, uint32_t axis, lane impulse, lane_twist *sum)
{
    if (axis_is_angular(axis))
        sum->angular = lane3_add_scaled(sum->angular, axes->directions[axis], impulse);
    else
        sum->linear = lane3_add_scaled(sum->linear, axes->directions[axis], impulse);
}
