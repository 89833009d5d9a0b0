/* What the joints' commands share with each other and with the step. */
#pragma once
#include "core/world/commands.h"
#include "core/world/joint_rules.h"

void ls_disturb_joined(ls_world *world, uint32_t joint);
/* Breaks or mends a joint. One that is mended takes a colour in the next step. */
void ls_mark_joint_broken(ls_world *world, uint32_t joint, bool broken);
/* Moves end A (0) or B (1) to a body that is dynamic, awake and has no contacts yet. It ceases to be a link. */
void ls_move_joint_end(ls_world *world, uint32_t joint, uint32_t side, uint64_t body, ls_vec3 anchor);

/* ls_joint_get_axis, within the library's float mode. */
void ls_describe_joint_axis(const ls_state *state, const ls_joint_record *joint, uint32_t axis,
                            ls_joint_axis_state *whole);

/* After the solve: breaks the joints that bore too much, and keeps bodies awake that a motor is moving. False when out
 * of memory. */
bool ls_review_joints(ls_world *world);
/* The part of that which concerns the motors of one joint, which has frames. */
void ls_review_motors(ls_state *state, uint32_t joint);
