/* The field tables of the joints' commands, for command_table.c alone. */
#pragma once
#include "core/state/joint_fields.h"
#include "core/world/joint_args.h"

#define JOINT LS_FIELD(ls_joint_args, joint, U64)
#define JOINT_AXIS JOINT, LS_FIELD_IN(ls_joint_axis_args, axis, U32, 0, LS_AXIS_COUNT - 1)

static const ls_field joint_create[] = {
    JOINT,
    LS_FIELD(ls_joint_create_args, body_a, U64),
    LS_FIELD(ls_joint_create_args, body_b, U64),
    LS_FIELD_IN(ls_joint_create_args, type, U32, 0, LS_JOINT_SIX_DOF),
    LS_FIELD_IN(ls_joint_create_args, collide, U32, 0, 1),
    LS_FIELD_IN(ls_joint_create_args, locked, U32, 0, LS_LOCK_ALL),
    LS_ANCHOR_FIELDS(ls_joint_create_args),
    LS_FRAME_ROTATION_FIELDS(ls_joint_create_args),
    LS_FIELD_IN(ls_joint_create_args, length, FLOAT, 0, LS_MAX_JOINT_TARGET),
    LS_STRENGTH_FIELDS(ls_joint_create_args),
};
static const ls_field joint_destroy[] = {JOINT};
static const ls_field joint_set_frames[] = {JOINT, LS_ANCHOR_FIELDS(ls_joint_args),
                                            LS_FRAME_ROTATION_FIELDS(ls_joint_args)};
static const ls_field joint_set_collide[] = {JOINT, LS_FIELD_IN(ls_joint_args, collide, U32, 0, 1)};
static const ls_field joint_set_strength[] = {JOINT, LS_STRENGTH_FIELDS(ls_joint_args)};
static const ls_field joint_set_locked[] = {JOINT, LS_FIELD_IN(ls_joint_args, locked, U32, 0, LS_LOCK_ALL)};
static const ls_field joint_set_broken[] = {JOINT, LS_FIELD_IN(ls_joint_args, broken, U32, 0, 1)};
static const ls_field joint_set_limit[] = {JOINT_AXIS, LS_LIMIT_FIELDS(ls_joint_axis_args)};
static const ls_field joint_set_spring[] = {JOINT_AXIS, LS_SPRING_FIELDS(ls_joint_axis_args)};
static const ls_field joint_set_motor[] = {JOINT_AXIS, LS_MOTOR_FIELDS(ls_joint_axis_args)};
static const ls_field joint_set_rotation_spring[] = {JOINT, LS_ROTATION_SPRING_FIELDS(ls_joint_args)};
static const ls_field joint_set_rotation_motor[] = {JOINT, LS_ROTATION_MOTOR_FIELDS(ls_joint_args)};
