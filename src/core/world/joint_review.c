/* What a step does about joints once they are solved. */
#include "core/state/joint_parts.h"
#include "core/world/joint_commands.h"

/* A body that is already asleep is not woken: that is for the commands. */
static void keep_awake(ls_state *state, uint32_t joint)
{
    for (int side = 0; side < 2; ++side) {
        const uint32_t body = constraint_link(state, LS_JOINTS, joint)->bodies[side];
        if (body_link(state, body)->type == LS_BODY_DYNAMIC && body_link(state, body)->awake)
            write_body(state, body)->rest_time = 0.0f;
    }
}

static bool is_settling(const ls_state *state, uint64_t body)
{
    return read_body(state, find_body(state, body))->rest_time > 0.0f;
}

/* The joint's id if it is whole and a body of it is on its way to sleep, or else LS_NONE. */
static uint32_t settling_joint(const ls_state *state, uint64_t key)
{
    const uint32_t id = find_joint(state, key);
    const ls_joint_record *joint = read_joint(state, id);
    return !joint->broken && (is_settling(state, joint->body_a) || is_settling(state, joint->body_b)) ? id : LS_NONE;
}

/* However slowly a motor runs, its bodies must not fall asleep. They may once it has stalled below half its speed. */
static void note_axis_motor(ls_state *state, const ls_joint_axis_record *axis)
{
    const uint32_t joint = settling_joint(state, axis->joint);
    if (joint == LS_NONE) return;
    ls_joint_axis_state now;
    ls_describe_joint_axis(state, read_joint(state, joint), axis->axis, &now);
    if (now.speed / axis->motor.speed > 0.5f) keep_awake(state, joint);
}

static void note_rotation_motor(ls_state *state, const ls_joint_frame_record *frame)
{
    const uint32_t joint = settling_joint(state, frame->joint);
    if (joint == LS_NONE) return;
    const uint32_t *bodies = constraint_link(state, LS_JOINTS, joint)->bodies;
    const ls_body_record *a = read_body(state, bodies[0]), *b = read_body(state, bodies[1]);
    const ls_vec3 wanted = quat_rotate(quat_mul(a->rotation, frame->rotation_a), frame->motor.velocity);
    if (vec3_dot(vec3_sub(b->angular_velocity, a->angular_velocity), wanted) > 0.5f * vec3_dot(wanted, wanted))
        keep_awake(state, joint);
}

void ls_review_motors(ls_state *state, uint32_t joint)
{
    const ls_joint_frame_record *frame =
        read_joint_frame(state, find_joint_frame(state, read_joint(state, joint)->key));
    LS_EACH_AXIS (number, frame->axes) {
        const ls_joint_axis_record *axis = read_joint_axis(state, find_joint_axis(state, frame->joint, number));
        if (axis_motor_runs(axis)) note_axis_motor(state, axis);
    }
    if (rotation_motor_runs(frame)) note_rotation_motor(state, frame);
}

/* Each joint that breaks under its load comes here, in key order. Its frame record keeps that load. */
static void on_joint_broken(ls_world *world, uint32_t joint)
{
    ls_mark_joint_broken(world, joint, true);
    ls_reporter_add(&world->reporter, &world->state,
                    (ls_event){.type = LS_EVENT_JOINT_BREAK, .a = read_joint(&world->state, joint)->key});
    keep_awake(&world->state, joint);
}

static bool break_joints(ls_world *world)
{
    const ls_state *state = &world->state;
    const ls_table *frames = &state->tables[LS_SECTION_JOINT_FRAMES];
    ls_bookkeeper *books = &world->books; /* whose list is free once the colours are given */
    books->uncoloured.count = 0;
    for (uint32_t slot = frames->resting; slot < frames->count; ++slot) {
        const ls_joint_frame_record *frame = ls_table_slot(frames, slot);
        if (!joint_is_overloaded(frame)) continue;
        const uint32_t joint = find_joint(state, frame->joint);
        const ls_sort_item item = {{frame->joint}, joint};
        if (!read_joint(state, joint)->broken && !LS_PUSH(state_allocator(state), books->uncoloured, item))
            return false;
    }
    const uint32_t count = books->uncoloured.count;
    if (!count) return true;
    if (!LS_RESERVE(state_allocator(state), books->uncoloured, 2 * (uint64_t)count)) return false;
    ls_sort(books->uncoloured.items, books->uncoloured.items + count, count);
    for (uint32_t i = 0; i < count; ++i) on_joint_broken(world, (uint32_t)books->uncoloured.items[i].value);
    return true;
}

bool ls_review_joints(ls_world *world)
{
    ls_state *state = &world->state;
    const ls_table *axes = &state->tables[LS_SECTION_JOINT_DRIVES], *frames = &state->tables[LS_SECTION_JOINT_FRAMES];
    for (uint32_t slot = axes->resting; slot < axes->count; ++slot)
        if (axis_motor_runs(ls_table_slot(axes, slot))) note_axis_motor(state, ls_table_slot(axes, slot));
    for (uint32_t slot = frames->resting; slot < frames->count; ++slot)
        if (rotation_motor_runs(ls_table_slot(frames, slot))) note_rotation_motor(state, ls_table_slot(frames, slot));
    return break_joints(world);
}
