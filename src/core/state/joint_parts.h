/* A joint's frame and axis records. They are found by key, so they have no links, and are awake while it is. */
#pragma once
#include "core/state/state.h"

LS_ACCESSORS(joint_frame, LS_SECTION_JOINT_FRAMES)
LS_ACCESSORS(joint_axis, LS_SECTION_JOINT_DRIVES)

/* These give an id, or LS_NONE. */
static inline uint32_t find_joint_frame(const ls_state *state, uint64_t joint)
{
    return ls_table_find(&state->tables[LS_SECTION_JOINT_FRAMES], &joint);
}

static inline uint32_t find_joint_axis(const ls_state *state, uint64_t joint, uint32_t axis)
{
    const ls_joint_axis_record key = {.joint = joint, .axis = axis};
    return ls_table_find(&state->tables[LS_SECTION_JOINT_DRIVES], &key);
}

/* Copies of the records, or of what stands for them where there are none. */
ls_joint_frame_record ls_joint_frame_of(const ls_state *state, uint64_t joint);
ls_joint_axis_record ls_joint_axis_of(const ls_state *state, uint64_t joint, uint32_t axis);

/* Each adds, replaces or removes the record, so that there is one only where it says something. The tables have
 * room. */
void ls_store_joint_frame(ls_state *state, const ls_joint_frame_record *frame);
void ls_store_joint_axis(ls_state *state, const ls_joint_axis_record *axis);

/* Inserts it, awake if its joint is. */
void ls_add_joint_part(ls_state *state, ls_section section, const void *record);
void ls_remove_joint_parts(ls_state *state, uint32_t joint);

/* ls_table_set_awake, which for a joint takes its parts along. */
void ls_set_constraint_awake(ls_state *state, ls_constraint_kind kind, uint32_t id, bool awake);

/* The axes that a joint of that type locks, given those chosen for it. */
uint32_t ls_locked_axes(uint32_t type, uint32_t chosen);
/* The axes that can move while those are locked. */
uint32_t ls_movable_axes(uint32_t locked);
