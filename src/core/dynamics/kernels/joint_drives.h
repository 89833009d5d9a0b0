/* Limits, springs and motors. Each changes the relative velocity, and adds what it did to an impulse at B's anchor. */
#pragma once
#include "core/dynamics/kernels/joint_lanes.h"

/* One pass over a joint's rows. */
typedef struct joint_pass {
    lane_twist velocity; /* of B relative to A, at B's anchor */
    lane_twist impulse;  /* what the pass has added */
} joint_pass;

LS_KERNEL void add_response(lane_twist *velocity, const lane_twist *response, lane impulse)
{
    velocity->linear = lane3_add_scaled(velocity->linear, response->linear, impulse);
    velocity->angular = lane3_add_scaled(velocity->angular, response->angular, impulse);
}

LS_KERNEL lane within_plus_minus(lane value, lane most)
{
    return lane_clamp(value, -most, most);
}

/* The speed at which an error may be put right. */
LS_KERNEL lane top_speed(const ls_step_constants *constants, uint32_t axis)
{
    return lane_of(axis_is_angular(axis) ? constants->tuning.max_angular_speed : constants->tuning.max_speed);
}

/* The push of one bound, which is `gap` away. `stop` is the impulse that would end the approach. A hard bound lets the
 * axis come just as far as itself, and beyond that is as firm as a lock. */
LS_KERNEL lane bound_impulse(const ls_step_constants *constants, const lane_drive *drive, lane gap, lane stop,
                             lane fastest, bool relaxing)
{
    const lane_mask short_of_it = is_positive(gap);
    const ls_softness hard = constants->joint;
    const lane share = lane_select(drive->soft, drive->limit.share, lane_of(relaxing ? 1.0f : hard.mass_scale));
    const lane pull =
        lane_select(drive->soft, drive->limit.pull, lane_of(relaxing ? 0.0f : hard.mass_scale * hard.bias_rate));
    const lane beyond = share * stop - drive->row.mass * lane_max(pull * gap, -fastest);
    const lane before = only_where(mask_not(drive->soft), stop - drive->row.mass * (gap * constants->substep_rate));
    return lane_max(lane_select(short_of_it, before, beyond), lane_of(0.0f));
}

/* Sets one of an axis's impulses, and returns the speed that this leaves. */
LS_KERNEL lane change_impulse(lane *impulse, lane wanted, lane mobility, lane speed)
{
    const lane change = wanted - *impulse;
    *impulse = wanted;
    return speed + mobility * change;
}

LS_KERNEL lane drive_impulse(const lane_drive *drive)
{
    return drive->spring_impulse + drive->motor_impulse + drive->limit_impulse;
}

/* How fast a motor may go toward a bound. It stops at a hard one, which a strong motor would otherwise force. */
LS_KERNEL lane speed_allowed(const ls_step_constants *constants, const lane_drive *drive, lane gap, lane fastest)
{
    const lane rate =
        lane_select(is_positive(gap), lane_of(constants->substep_rate), lane_of(constants->joint.bias_rate));
    return lane_select(drive->soft, fastest, within_plus_minus(gap * rate, fastest));
}

/* The limit comes last, as it matters most. */
LS_KERNEL void solve_drive(const ls_step_constants *constants, const lane_axes *axes, uint32_t axis, lane_drive *drive,
                           bool relaxing, joint_pass *pass)
{
    const lane mass = drive->row.mass, mobility = along_axis(axes, axis, &drive->row.response);
    const lane fastest = top_speed(constants, axis), before = drive_impulse(drive);
    lane value = axes->values[axis], error = value - drive->target, speed = along_axis(axes, axis, &pass->velocity);
    if (axis == LS_AXIS_TWIST) {
        value = twist_within(value, drive->lower, drive->upper);
        error = lane_select(drive->limited, value - drive->target, wrap_angle(error));
    }
    if (drive->has_spring) {
        const lane spring = drive->spring.share * (drive->spring_impulse - mass * (speed - drive->spring_speed)) -
                            mass * within_plus_minus(drive->spring.pull * error, fastest);
        speed = change_impulse(&drive->spring_impulse, within_plus_minus(spring, drive->most_spring), mobility, speed);
    }
    if (drive->has_motor) {
        const lane wanted = lane_clamp(drive->speed, -speed_allowed(constants, drive, value - drive->lower, fastest),
                                       speed_allowed(constants, drive, drive->upper - value, fastest));
        const lane motor = drive->motor_impulse + mass * (wanted - speed);
        speed = change_impulse(&drive->motor_impulse, within_plus_minus(motor, drive->most_motor), mobility, speed);
    }
    const lane stop = drive->limit_impulse - mass * speed;
    drive->limit_impulse =
        only_where(drive->limited, bound_impulse(constants, drive, value - drive->lower, stop, fastest, relaxing) -
                                       bound_impulse(constants, drive, drive->upper - value, -stop, fastest, relaxing));

    const lane change = drive_impulse(drive) - before;
    add_response(&pass->velocity, &drive->row.response, change);
    add_along_axis(axes, axis, change, &pass->impulse);
}

/* Sets one of the rotation's impulses, cut to the length `most`. */
LS_KERNEL void change_torque(const lane_rotation_drive *drive, lane3 *impulse, lane3 wanted, lane most,
                             joint_pass *pass)
{
    const lane length = lane3_length(wanted);
    const lane scale = lane_select(lane_greater(length, most), most * lane_inverse(length), lane_of(1.0f));
    const lane3 allowed = lane3_only_where(is_positive(most), lane3_scale(wanted, scale));
    const lane3 change = lane3_sub(allowed, *impulse);
    *impulse = allowed;
    add_response(&pass->velocity, &drive->responses[0], change.x);
    add_response(&pass->velocity, &drive->responses[1], change.y);
    add_response(&pass->velocity, &drive->responses[2], change.z);
    pass->impulse.angular = lane3_add(pass->impulse.angular, change);
}

/* The three rows are solved together, so the spring has its frequency about every axis, however uneven the inertia. */
LS_KERNEL void solve_rotation_drive(lane_rotation_drive *drive, joint_pass *pass)
{
    if (drive->has_spring) {
        const lane3 bias = lane3_add_scaled(lane3_scale(pass->velocity.angular, drive->spring.share), drive->error,
                                            drive->spring.pull);
        const lane3 spring =
            lane3_sub(lane3_scale(drive->spring_impulse, drive->spring.share), solve_factored(&drive->mass, bias));
        change_torque(drive, &drive->spring_impulse, spring, drive->most_spring, pass);
    }
    if (drive->has_motor) {
        const lane3 lacking = solve_factored(&drive->mass, lane3_sub(drive->velocity, pass->velocity.angular));
        change_torque(drive, &drive->motor_impulse, lane3_add(drive->motor_impulse, lacking), drive->most_motor, pass);
    }
}
