/* Reading joints. As in getters.c, nothing is written to the world. */
#include "core/base/float_mode.h"
#include "core/dynamics/kernels/joint_axes.h"
#include "core/world/definitions.h"
#include "core/world/joint_commands.h"

static ls_result look_up(const ls_world *world, ls_joint joint, const ls_joint_record **record)
{
    LS_TRY(world_check_readable_in(world, LS_FETCH_NOTHING));
    LS_TRY(world_fetch_one(world, LS_FETCH_JOINT, joint.key));
    const uint32_t id = find_joint(&world->state, joint.key);
    if (id == LS_NONE) return LS_ERROR_NOT_FOUND;
    *record = read_joint(&world->state, id);
    return LS_OK;
}

bool ls_joint_exists(const ls_world *world, ls_joint joint)
{
    return world && !world_is_running(world) && find_joint(&world->state, joint.key) != LS_NONE;
}

uint32_t ls_world_joints(const ls_world *world, ls_joint *joints, uint32_t capacity)
{
    const uint32_t count = world && !world_is_running(world) ? world->state.tables[LS_SECTION_JOINTS].count : 0;
    if (!count || !joints || capacity < count) return count;
    ls_table_sorted_keys(&world->state.tables[LS_SECTION_JOINTS], (uint64_t *)joints);
    return count;
}

ls_result ls_joint_get(const ls_world *world, ls_joint joint, ls_joint_def *def)
{
    const ls_joint_record *record;
    LS_TRY(look_up(world, joint, &record));
    const ls_joint_frame_record frame = ls_joint_frame_of(&world->state, joint.key);
    const float longest = ls_joint_axis_of(&world->state, joint.key, LS_AXIS_DISTANCE).limit.upper;
    const ls_joint_def whole = {.type = frame.type,
                                .key = record->key,
                                .body_a = {record->body_a},
                                .body_b = {record->body_b},
                                .anchor_a = record->anchor_a,
                                .anchor_b = record->anchor_b,
                                .collide = record->collide,
                                .locked = frame.type == LS_JOINT_SIX_DOF ? frame.locked : 0,
                                .rotation_a = frame.rotation_a,
                                .rotation_b = frame.rotation_b,
                                .length = frame.type == LS_JOINT_DISTANCE && longest < LS_UNLIMITED ? longest : 0.0f,
                                .break_force = frame.break_force,
                                .break_torque = frame.break_torque};
    return ls_write_definition(def, &whole, sizeof whole);
}

/* A joint as its bodies stand, in the world's axes. */
typedef struct stance {
    ls_joint_frame_record frame;
    ls_quat rotations[2];
    ls_vec3 gap, velocity, angular_velocity; /* of B relative to A, at B's anchor */
    float substep_rate;
} stance;

static ls_vec3 velocity_of_point(const ls_body_record *body, ls_vec3 from_origin)
{
    const ls_vec3 arm = vec3_sub(from_origin, quat_rotate(body->rotation, body->center));
    return vec3_add(body->velocity, vec3_cross(body->angular_velocity, arm));
}

static stance stance_of(const ls_state *state, const ls_joint_record *joint)
{
    const ls_body_record *a = read_body(state, find_body(state, joint->body_a));
    const ls_body_record *b = read_body(state, find_body(state, joint->body_b));
    const ls_vec3 anchor_a = quat_rotate(a->rotation, joint->anchor_a);
    const ls_vec3 anchor_b = quat_rotate(b->rotation, joint->anchor_b);
    const ls_tuning *tuning = &read_settings(state)->tuning;
    stance now = {.frame = ls_joint_frame_of(state, joint->key),
                  .gap = vec3_add(position_difference(b->position, a->position), vec3_sub(anchor_b, anchor_a)),
                  .angular_velocity = vec3_sub(b->angular_velocity, a->angular_velocity),
                  .substep_rate = (float)(tuning->rate * tuning->substeps)};
    now.rotations[0] = quat_mul(a->rotation, now.frame.rotation_a);
    now.rotations[1] = quat_mul(b->rotation, now.frame.rotation_b);
    now.velocity = vec3_sub(velocity_of_point(b, anchor_b), velocity_of_point(a, vec3_add(anchor_a, now.gap)));
    return now;
}

static LS_NOINLINE void describe(const ls_state *state, const ls_joint_record *joint, ls_joint_state *whole)
{
    const stance now = stance_of(state, joint);
    *whole = (ls_joint_state){.broken = joint->broken,
                              .force = joint->framed ? now.frame.force
                                                     : vec3_stored(vec3_scale(joint->impulse, now.substep_rate)),
                              .torque = now.frame.torque,
                              .rotation = quat_stored(quat_mul(quat_conjugate(now.rotations[0]), now.rotations[1])),
                              .rotation_spring = now.frame.spring,
                              .rotation_motor = now.frame.motor};
}

ls_result ls_joint_get_state(const ls_world *world, ls_joint joint, ls_joint_state *state)
{
    const ls_joint_record *record;
    ls_joint_state whole;
    LS_TRY(look_up(world, joint, &record));
    const ls_float_mode mode = ls_float_mode_enter();
    describe(&world->state, record, &whole);
    ls_float_mode_leave(mode);
    return ls_write_definition(state, &whole, sizeof whole);
}

static float first_lane(lane value)
{
    float values[LS_LANES];
    lane_store(values, value);
    return float_stored(values[0]);
}

/* By the solver's own formulas, with the one joint in every lane. */
LS_NOINLINE void ls_describe_joint_axis(const ls_state *state, const ls_joint_record *joint, uint32_t axis,
                                        ls_joint_axis_state *whole)
{
    const stance now = stance_of(state, joint);
    const ls_joint_axis_record record = ls_joint_axis_of(state, joint->key, axis);
    const lane_twist velocity = twist_of(lane3_spread(now.velocity), lane3_spread(now.angular_velocity));
    lane_quat frames[2];
    for (int side = 0; side < 2; ++side)
        frames[side] = lane_quat_of(lane3_spread(quat_vector(now.rotations[side])), lane_of(now.rotations[side].w));
    lane_axes axes;
    measure_axes(&axes, UINT32_MAX, frames, lane3_spread(now.gap));
    lane position = axes.values[axis];
    if (axis == LS_AXIS_TWIST)
        position = twist_within(position, lane_of(record.limit.lower), lane_of(record.limit.upper));
    *whole = (ls_joint_axis_state){.position = first_lane(position),
                                   .speed = first_lane(along_axis(&axes, axis, &velocity)),
                                   .limit = record.limit,
                                   .spring = record.spring,
                                   .motor = record.motor,
                                   .limit_force = float_stored(record.limit_impulse * now.substep_rate),
                                   .spring_force = float_stored(record.spring_impulse * now.substep_rate),
                                   .motor_force = float_stored(record.motor_impulse * now.substep_rate)};
}

ls_result ls_joint_get_axis(const ls_world *world, ls_joint joint, uint32_t axis, ls_joint_axis_state *state)
{
    const ls_joint_record *record;
    ls_joint_axis_state whole;
    LS_TRY(look_up(world, joint, &record));
    if (axis >= LS_AXIS_COUNT) return LS_ERROR_INVALID;
    const ls_float_mode mode = ls_float_mode_enter();
    ls_describe_joint_axis(&world->state, record, axis, &whole);
    ls_float_mode_leave(mode);
    return ls_write_definition(state, &whole, sizeof whole);
}
