/* The joints' commands: their arguments, their lines of LS_EACH_COMMAND, and their checks. */
#pragma once
#include <lockstep/joint.h>

typedef struct ls_joint_create_args {
    uint64_t joint, body_a, body_b;
    uint32_t type, collide, locked;
    ls_vec3 anchor_a, anchor_b;
    ls_quat rotation_a, rotation_b;
    float length, break_force, break_torque;
} ls_joint_create_args;

/* Each of the other commands has one of these after the key. */
typedef struct ls_joint_args {
    uint64_t joint;
    union {
        uint32_t collide, locked, broken;
        struct {
            float break_force, break_torque;
        };
        struct {
            ls_vec3 anchor_a, anchor_b;
            ls_quat rotation_a, rotation_b;
        };
        ls_joint_rotation_spring spring;
        ls_joint_rotation_motor motor;
    };
} ls_joint_args;

typedef struct ls_joint_axis_args {
    uint64_t joint;
    uint32_t axis;
    union {
        ls_joint_limit limit;
        ls_joint_spring spring;
        ls_joint_motor motor;
    };
} ls_joint_axis_args;

#define LS_EACH_JOINT_COMMAND(X)                                               \
    X(joint_create, joint_create, ls_joint_create_args, break_torque)          \
    X(joint_destroy, joint, ls_joint_args, joint)                              \
    X(joint_set_frames, joint_frames, ls_joint_args, rotation_b)               \
    X(joint_set_collide, joint, ls_joint_args, collide)                        \
    X(joint_set_strength, framed_joint, ls_joint_args, break_torque)           \
    X(joint_set_locked, joint_locks, ls_joint_args, locked)                    \
    X(joint_set_broken, joint, ls_joint_args, broken)                          \
    X(joint_set_limit, joint_limit, ls_joint_axis_args, limit)                 \
    X(joint_set_spring, joint_spring, ls_joint_axis_args, spring)              \
    X(joint_set_motor, joint_motor, ls_joint_axis_args, motor)                 \
    X(joint_set_rotation_spring, joint_rotation_spring, ls_joint_args, spring) \
    X(joint_set_rotation_motor, joint_rotation_motor, ls_joint_args, motor)

#define LS_JOINT_CHECKS                                                                                        \
    ls_check_joint_create, ls_check_joint, ls_check_framed_joint, ls_check_joint_frames, ls_check_joint_locks, \
        ls_check_joint_limit, ls_check_joint_spring, ls_check_joint_motor, ls_check_joint_rotation_spring,     \
        ls_check_joint_rotation_motor
