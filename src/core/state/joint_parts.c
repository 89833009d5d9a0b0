#include "core/state/joint_parts.h"

static ls_joint_frame_record plain_frame(uint64_t joint)
{
    return (ls_joint_frame_record){.joint = joint,
                                   .type = LS_JOINT_BALL,
                                   .locked = LS_LOCK_TRANSLATION,
                                   .break_force = LS_UNLIMITED,
                                   .break_torque = LS_UNLIMITED,
                                   .spring = {.target = quat_identity(), .max_torque = LS_UNLIMITED},
                                   .rotation_a = quat_identity(),
                                   .rotation_b = quat_identity()};
}

ls_joint_frame_record ls_joint_frame_of(const ls_state *state, uint64_t joint)
{
    const uint32_t id = find_joint_frame(state, joint);
    return id == LS_NONE ? plain_frame(joint) : *read_joint_frame(state, id);
}

ls_joint_axis_record ls_joint_axis_of(const ls_state *state, uint64_t joint, uint32_t axis)
{
    const uint32_t id = find_joint_axis(state, joint, axis);
    return id == LS_NONE ? free_axis(joint, axis) : *read_joint_axis(state, id);
}

/* Returns whether the record is kept, which it is if its bytes from `begin` to `end` differ from the blank one's. */
static bool store(ls_state *state, ls_section section, const void *record, const void *blank, size_t begin, size_t end)
{
    ls_table *table = &state->tables[section];
    const bool kept = memcmp((const char *)record + begin, (const char *)blank + begin, end - begin) != 0;
    const uint32_t id = ls_table_find(table, record);
    if (kept && id == LS_NONE)
        ls_add_joint_part(state, section, record);
    else if (kept)
        memcpy(ls_table_write(table, id), record, table->layout->size);
    else if (id != LS_NONE)
        ls_table_remove(table, id);
    return kept;
}

/* A plain joint that gains frames keeps its load, or a chain would sag for a moment. */
static void share_among_locks(const ls_state *state, const ls_joint_record *joint, ls_joint_frame_record *frame)
{
    const ls_quat axes = quat_mul(read_body(state, find_body(state, joint->body_a))->rotation, frame->rotation_a);
    const ls_vec3 impulse = vec3_stored(quat_unrotate(axes, joint->impulse));
    memcpy(frame->lock_impulse, &impulse, sizeof impulse);
}

void ls_store_joint_frame(ls_state *state, const ls_joint_frame_record *frame)
{
    const ls_joint_frame_record plain = plain_frame(frame->joint);
    ls_joint_frame_record stored = *frame;
    ls_joint_record *joint = write_joint(state, find_joint(state, frame->joint));
    if (!joint->framed) share_among_locks(state, joint, &stored);
    joint->framed =
        store(state, LS_SECTION_JOINT_FRAMES, &stored, &plain, 0, offsetof(ls_joint_frame_record, lock_impulse));
}

void ls_store_joint_axis(ls_state *state, const ls_joint_axis_record *axis)
{
    const ls_joint_axis_record blank = free_axis(axis->joint, axis->axis);
    const uint32_t kept =
        store(state, LS_SECTION_JOINT_DRIVES, axis, &blank, offsetof(ls_joint_axis_record, motor), sizeof *axis);
    ls_joint_frame_record frame = ls_joint_frame_of(state, axis->joint);
    frame.axes = (uint8_t)((frame.axes & ~(1U << axis->axis)) | kept << axis->axis);
    ls_store_joint_frame(state, &frame);
}

void ls_add_joint_part(ls_state *state, ls_section section, const void *record)
{
    const ls_table *joints = &state->tables[LS_SECTION_JOINTS];
    ls_table_insert(&state->tables[section], record, ls_table_is_awake(joints, ls_table_find(joints, record)));
}

void ls_remove_joint_parts(ls_state *state, uint32_t joint)
{
    if (!read_joint(state, joint)->framed) return;
    const uint64_t key = read_joint(state, joint)->key;
    const uint32_t frame = find_joint_frame(state, key);
    LS_EACH_AXIS (axis, read_joint_frame(state, frame)->axes)
        ls_table_remove(&state->tables[LS_SECTION_JOINT_DRIVES], find_joint_axis(state, key, axis));
    ls_table_remove(&state->tables[LS_SECTION_JOINT_FRAMES], frame);
}

void ls_set_constraint_awake(ls_state *state, ls_constraint_kind kind, uint32_t id, bool awake)
{
    ls_table_set_awake(&state->tables[constraint_section(kind)], id, awake);
    if (kind != LS_JOINTS || !read_joint(state, id)->framed) return;
    const uint64_t key = read_joint(state, id)->key;
    const uint32_t frame = find_joint_frame(state, key);
    ls_table_set_awake(&state->tables[LS_SECTION_JOINT_FRAMES], frame, awake);
    LS_EACH_AXIS (axis, read_joint_frame(state, frame)->axes)
        ls_table_set_awake(&state->tables[LS_SECTION_JOINT_DRIVES], find_joint_axis(state, key, axis), awake);
}

uint32_t ls_locked_axes(uint32_t type, uint32_t chosen)
{
    switch (type) {
    case LS_JOINT_BALL: return LS_LOCK_TRANSLATION;
    case LS_JOINT_FIXED: return LS_LOCK_ALL;
    case LS_JOINT_HINGE: return LS_LOCK_ALL & ~(1U << LS_AXIS_TWIST);
    case LS_JOINT_SLIDER: return LS_LOCK_ALL & ~(1U << LS_AXIS_X);
    case LS_JOINT_DISTANCE: return 0;
    default: return chosen;
    }
}

uint32_t ls_movable_axes(uint32_t locked)
{
    const uint32_t unlocked = LS_LOCK_ALL & ~locked, swings = 1U << LS_AXIS_SWING_Y | 1U << LS_AXIS_SWING_Z;
    return unlocked | (unlocked & LS_LOCK_TRANSLATION ? 1U << LS_AXIS_DISTANCE : 0) |
           (unlocked & swings ? 1U << LS_AXIS_CONE : 0);
}
