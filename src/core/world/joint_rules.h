/* What makes a joint valid, beyond the ranges of its fields: for its commands, and for records being loaded. */
#pragma once
#include "core/state/joint_parts.h"

ls_result ls_check_axis_moves(uint32_t locked, uint32_t axis, ls_error *error);
ls_result ls_check_axis_limit(uint32_t axis, ls_joint_limit limit, ls_error *error);
ls_result ls_check_axis_spring(uint32_t axis, ls_joint_spring spring, ls_error *error);
ls_result ls_check_axis_motor(uint32_t axis, ls_joint_motor motor, ls_error *error);
/* All four. */
ls_result ls_check_axis(uint32_t locked, const ls_joint_axis_record *axis, ls_error *error);
ls_result ls_check_rotation_is_free(uint32_t locked, ls_error *error);

/* These two take a record whose owner has been loaded. */
ls_result ls_check_joint_frame(const ls_state *state, const ls_joint_frame_record *frame, ls_error *error);
ls_result ls_check_joint_axis(const ls_state *state, const ls_joint_axis_record *axis, ls_error *error);
/* When all is loaded: LS_ERROR_DAMAGED unless every joint has the records that it claims. */
ls_result ls_check_joints_are_whole(const ls_state *state, ls_error *error);
