/* The field tables of joints' records, and the parts of them that their commands share. */
#pragma once
#include "core/state/fields.h"
#include "core/state/records.h"

#define LS_MAX_JOINT_HERTZ 1e6f
#define LS_MAX_JOINT_DAMPING 1e3f
#define LS_MAX_JOINT_TARGET 1e9f

/* A float or floats within a member: `limit.lower` is named limit_lower. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are members */
#define LS_INNER_FIELD(record, outer, inner, least, most)                                                         \
    {                                                                                                             \
#outer "_" #inner, LS_FIELD_FLOAT, offsetof(record, outer.inner),                                         \
            sizeof(((record *)0)->outer.inner) / LS_ELEMENT_SIZE(LS_FIELD_FLOAT), (double)(least), (double)(most) \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define LS_SOFTNESS_FIELDS(record, outer)                        \
    LS_INNER_FIELD(record, outer, hertz, 0, LS_MAX_JOINT_HERTZ), \
        LS_INNER_FIELD(record, outer, damping, 0, LS_MAX_JOINT_DAMPING)
#define LS_LIMIT_FIELDS(record)                                               \
    LS_INNER_FIELD(record, limit, lower, -LS_UNLIMITED, LS_MAX_JOINT_TARGET), \
        LS_INNER_FIELD(record, limit, upper, -LS_MAX_JOINT_TARGET, LS_UNLIMITED), LS_SOFTNESS_FIELDS(record, limit)
#define LS_SPRING_FIELDS(record)                                                       \
    LS_INNER_FIELD(record, spring, target, -LS_MAX_JOINT_TARGET, LS_MAX_JOINT_TARGET), \
        LS_SOFTNESS_FIELDS(record, spring), LS_INNER_FIELD(record, spring, max_force, 0, LS_UNLIMITED)
#define LS_MOTOR_FIELDS(record)                                              \
    LS_INNER_FIELD(record, motor, speed, -LS_MAX_VELOCITY, LS_MAX_VELOCITY), \
        LS_INNER_FIELD(record, motor, max_force, LS_THROUGH_SPRING, LS_UNLIMITED)
#define LS_ROTATION_SPRING_FIELDS(record)                                                          \
    LS_INNER_FIELD(record, spring, target, -FLT_MAX, FLT_MAX), LS_SOFTNESS_FIELDS(record, spring), \
        LS_INNER_FIELD(record, spring, max_torque, 0, LS_UNLIMITED)
#define LS_ROTATION_MOTOR_FIELDS(record)                                        \
    LS_INNER_FIELD(record, motor, velocity, -LS_MAX_VELOCITY, LS_MAX_VELOCITY), \
        LS_INNER_FIELD(record, motor, max_torque, 0, LS_UNLIMITED)
#define LS_ANCHOR_FIELDS(record)                                                 \
    LS_FIELD_IN(record, anchor_a, FLOAT, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE), \
        LS_FIELD_IN(record, anchor_b, FLOAT, -LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE)
#define LS_FRAME_ROTATION_FIELDS(record) LS_FIELD(record, rotation_a, FLOAT), LS_FIELD(record, rotation_b, FLOAT)
#define LS_STRENGTH_FIELDS(record) \
    LS_FIELD_IN(record, break_force, FLOAT, 0, LS_UNLIMITED), LS_FIELD_IN(record, break_torque, FLOAT, 0, LS_UNLIMITED)

#define LS_JOINT_FIELDS                                                                                  \
    LS_FIELD(ls_joint_record, key, U64), LS_FIELD(ls_joint_record, body_a, U64),                         \
        LS_FIELD(ls_joint_record, body_b, U64), LS_FIELD_IN(ls_joint_record, framed, U8, 0, 1),          \
        LS_FIELD_IN(ls_joint_record, collide, U8, 0, 1), LS_FIELD_IN(ls_joint_record, broken, U8, 0, 1), \
        LS_FIELD_IN(ls_joint_record, colour, U8, 0, LS_NO_COLOUR), LS_ANCHOR_FIELDS(ls_joint_record),    \
        LS_FIELD(ls_joint_record, impulse, FLOAT)

#define LS_JOINT_FRAME_FIELDS                                                                                         \
    LS_FIELD(ls_joint_frame_record, joint, U64), LS_FIELD_IN(ls_joint_frame_record, type, U16, 0, LS_JOINT_SIX_DOF),  \
        LS_FIELD_IN(ls_joint_frame_record, locked, U8, 0, LS_LOCK_ALL), LS_FIELD(ls_joint_frame_record, axes, U8),    \
        LS_STRENGTH_FIELDS(ls_joint_frame_record), LS_ROTATION_MOTOR_FIELDS(ls_joint_frame_record),                   \
        LS_ROTATION_SPRING_FIELDS(ls_joint_frame_record), LS_FRAME_ROTATION_FIELDS(ls_joint_frame_record),            \
        LS_FIELD(ls_joint_frame_record, lock_impulse, FLOAT), LS_FIELD(ls_joint_frame_record, spring_impulse, FLOAT), \
        LS_FIELD(ls_joint_frame_record, motor_impulse, FLOAT), LS_FIELD(ls_joint_frame_record, force, FLOAT),         \
        LS_FIELD(ls_joint_frame_record, torque, FLOAT),                                                               \
        LS_FIELD_IN(ls_joint_frame_record, bracing, FLOAT, 0, LS_MOST_BRACING)

#define LS_JOINT_AXIS_FIELDS                                                                                         \
    LS_FIELD(ls_joint_axis_record, joint, U64), LS_FIELD_IN(ls_joint_axis_record, axis, U32, 0, LS_AXIS_COUNT - 1),  \
        LS_FIELD(ls_joint_axis_record, limit_impulse, FLOAT), LS_FIELD(ls_joint_axis_record, spring_impulse, FLOAT), \
        LS_FIELD(ls_joint_axis_record, motor_impulse, FLOAT), LS_MOTOR_FIELDS(ls_joint_axis_record),                 \
        LS_LIMIT_FIELDS(ls_joint_axis_record), LS_SPRING_FIELDS(ls_joint_axis_record)
