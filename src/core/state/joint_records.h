/* The records of joints; see records.h. A plain ball joint has only the first. Impulses are of the last substep,
 * scaled to one of the world's own length. */
#pragma once
#include "core/base/vector.h"

#include <lockstep/joint.h>

typedef struct ls_joint_record {
    uint64_t key, body_a, body_b;
    uint8_t framed; /* it has a frame record */
    uint8_t collide, broken, colour;
    ls_vec3 anchor_a, anchor_b;
    ls_vec3 impulse; /* on B */
} ls_joint_record;

typedef struct ls_joint_frame_record {
    uint64_t joint;
    uint16_t type;
    uint8_t locked, axes; /* a bit for each axis that is locked, and for each that has a record */
    float break_force, break_torque;

    ls_joint_rotation_motor motor;
    ls_joint_rotation_spring spring;
    ls_quat rotation_a, rotation_b;

    float lock_impulse[6];
    ls_vec3 spring_impulse, motor_impulse;
    ls_vec3 force, torque; /* the mean over the last step */
    float bracing[2];      /* on each body: see dynamics/kernels/joint_bracing.h */
} ls_joint_frame_record;

/* An axis with a limit, a spring or a motor. */
typedef struct ls_joint_axis_record {
    uint64_t joint;
    uint32_t axis;
    float limit_impulse, spring_impulse, motor_impulse;
    ls_joint_motor motor;

    ls_joint_limit limit;
    ls_joint_spring spring;
} ls_joint_axis_record;

#define LS_MOST_BRACING 16.0f

enum { LS_LOCKABLE_AXES = 6, LS_ANGULAR_AXES = LS_LOCK_ROTATION | 1 << LS_AXIS_CONE };

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define LS_EACH_AXIS(axis, set)                                                                            \
    for (uint32_t axis##s_left = (set), axis = 0; axis##s_left && (axis = lowest_bit(axis##s_left), true); \
         axis##s_left &= axis##s_left - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

LS_KERNEL bool axis_is_angular(uint32_t axis)
{
    return (LS_ANGULAR_AXES >> axis & 1) != 0;
}

LS_KERNEL bool axis_motor_runs(const ls_joint_axis_record *axis)
{
    return axis->motor.speed * axis->motor.max_force != 0.0f;
}

LS_KERNEL bool rotation_motor_runs(const ls_joint_frame_record *frame)
{
    return frame->motor.max_torque != 0.0f;
}

LS_KERNEL bool joint_is_overloaded(const ls_joint_frame_record *frame)
{
    return (frame->break_force < LS_UNLIMITED && vec3_length(frame->force) > frame->break_force) ||
           (frame->break_torque < LS_UNLIMITED && vec3_length(frame->torque) > frame->break_torque);
}

/* What stands for an axis that has no record. */
LS_KERNEL ls_joint_axis_record free_axis(uint64_t joint, uint32_t axis)
{
    const ls_joint_axis_record record = {
        joint, axis, 0, 0, 0, {0, 0}, {-LS_UNLIMITED, LS_UNLIMITED, 0, 0}, {0, 0, 0, LS_UNLIMITED}};
    return record;
}
