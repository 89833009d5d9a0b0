/* Poses into and out of a ragdoll. What takes a command for each bone checks them all before it gives any. */
#include "core/base/float_math.h"
#include "core/base/float_mode.h"
#include "core/state/joint_parts.h"
#include "core/state/part_keys.h"
#include "modules/ragdoll/poses.h"
#include "modules/ragdoll/record.h"

#define TAU 6.28318531f

typedef struct request request;

/* Fills in the bone's command. False if it needs none. */
typedef bool order_maker(const ls_state *state, const request *wish, uint32_t bone, ls_command_type *type,
                         ls_order *order);

struct request {
    order_maker *make;
    ls_section grows; /* by a record for each bone at most; the settings, if none does */
    ls_ragdoll ragdoll;
    ls_position position;
    ls_quat rotation;
    const ls_bone_pose *poses;
    ls_joint_spring spring;
    uint32_t bone, body_type;
};

static const ls_body_record *body_of(const ls_state *state, ls_ragdoll ragdoll, uint32_t bone)
{
    const ls_body body = ls_ragdoll_body(ragdoll, bone);
    return find_record(state, LS_SECTION_BODIES, &body.key);
}

static bool make_teleport(const ls_state *state, const request *wish, uint32_t bone, ls_command_type *type,
                          ls_order *order)
{
    const ls_body_record *body = body_of(state, wish->ragdoll, bone);
    if (!body) return false;
    *type = LS_COMMAND_body_set_pose;
    order->args.pose = pose_in_world(wish->position, wish->rotation, &wish->poses[bone]);
    order->args.pose.body = body->key;
    return true;
}

static bool make_target(const ls_state *state, const request *wish, uint32_t bone, ls_command_type *type,
                        ls_order *order)
{
    if (!make_teleport(state, wish, bone, type, order)) return false;
    *type = LS_COMMAND_body_set_target;
    return body_role(body_of(state, wish->ragdoll, bone)) == LS_BODY_KINEMATIC;
}

static bool make_type(const ls_state *state, const request *wish, uint32_t bone, ls_command_type *type, ls_order *order)
{
    const ls_body_record *body = body_of(state, wish->ragdoll, bone);
    if (!body || body->type == wish->body_type || (wish->bone != LS_ALL_BONES && wish->bone != bone)) return false;
    *type = LS_COMMAND_body_set_type;
    order->args.type = (ls_body_type_args){body->key, wish->body_type};
    return true;
}

/* Of the two ways round, the one nearer to the hinge's range. */
static float hinge_angle(ls_quat turn, ls_joint_limit limit)
{
    const float sign = turn.w < 0.0f ? -1.0f : 1.0f, angle = 2.0f * float_atan2(sign * turn.x, sign * turn.w);
    const float beyond = angle - 0.5f * (limit.lower + limit.upper);
    return beyond > 0.5f * TAU ? angle - TAU : beyond < -0.5f * TAU ? angle + TAU : angle;
}

static bool make_spring(const ls_state *state, const request *wish, uint32_t bone, ls_command_type *type,
                        ls_order *order)
{
    const ls_joint key = ls_ragdoll_joint(wish->ragdoll, bone);
    const ls_joint_record *joint = find_record(state, LS_SECTION_JOINTS, &key.key);
    /* A file may hold anything under these keys. */
    if (!joint || ls_part_number(joint->body_a) >= bone) return false;
    const ls_joint_frame_record frames = ls_joint_frame_of(state, key.key);
    const ls_quat frame_a =
        quat_mul(ls_unit_rotation(wish->poses[ls_part_number(joint->body_a)].rotation), frames.rotation_a);
    const ls_quat turn =
        quat_mul(quat_conjugate(frame_a), quat_mul(ls_unit_rotation(wish->poses[bone].rotation), frames.rotation_b));
    const ls_joint_spring *spring = &wish->spring;
    if (frames.type == LS_JOINT_BALL) {
        *type = LS_COMMAND_joint_set_rotation_spring;
        order->args.joint =
            (ls_joint_args){.joint = key.key, .spring = {turn, spring->hertz, spring->damping, spring->max_force}};
        return true;
    }
    *type = LS_COMMAND_joint_set_spring;
    order->args.joint_axis = (ls_joint_axis_args){.joint = key.key, .axis = LS_AXIS_TWIST, .spring = *spring};
    order->args.joint_axis.spring.target = hinge_angle(turn, ls_joint_axis_of(state, key.key, LS_AXIS_TWIST).limit);
    return frames.type == LS_JOINT_HINGE;
}

/* A change of type drops a kinematic body's target and the velocity that came with it, so that is given back. It was
 * the velocity of the body's origin. */
static ls_result submit(ls_world *world, ls_command_type type, ls_order *order)
{
    if (type != LS_COMMAND_body_set_type || order->args.type.type != LS_BODY_DYNAMIC)
        return ls_submit(world, type, order);
    const uint64_t key = order->args.type.body;
    const ls_body_record before = *(const ls_body_record *)find_record(&world->state, LS_SECTION_BODIES, &key);
    LS_TRY(ls_submit(world, type, order));
    const ls_body_record *after = find_record(&world->state, LS_SECTION_BODIES, &key);
    if (body_role(&before) != LS_BODY_KINEMATIC || !body_has_velocity(&before)) return LS_OK;
    const ls_vec3 arm = quat_rotate(before.rotation, vec3_sub(after->center, before.center)),
                  most = vec3_all(LS_MAX_VELOCITY);
    const ls_vec3 velocity = vec3_add(before.velocity, vec3_cross(before.angular_velocity, arm));
    return ls_body_push(world, (ls_body){key}, LS_PUSH_SET_VELOCITY, vec3_max(vec3_min(velocity, most), vec3_neg(most)),
                        before.angular_velocity, true);
}

static LS_NOINLINE ls_result give_orders(ls_world *world, const request *wish, uint32_t count)
{
    LS_TRY(check_model_frame(wish->position, wish->rotation, &world->error));
    for (uint32_t bone = 0; wish->poses && bone < count; ++bone)
        if (check_bone_pose(&wish->poses[bone], &world->error) != LS_OK) {
            ls_error_prefix(&world->error, "bone %u", bone);
            return LS_ERROR_INVALID;
        }
    if (wish->grows != LS_SECTION_SETTINGS) LS_TRY(ls_world_make_room(world, wish->grows, count + 1));
    if (wish->grows == LS_SECTION_JOINT_DRIVES) LS_TRY(ls_world_make_room(world, LS_SECTION_JOINT_FRAMES, count));
    for (int really = 0; really < 2; ++really)
        for (uint32_t bone = 0; bone < count; ++bone) {
            ls_command_type type = LS_COMMAND_TYPES;
            ls_order order = {.asset = NULL};
            if (wish->make(&world->state, wish, bone, &type, &order))
                LS_TRY((really ? submit : ls_rehearse)(world, type, &order));
        }
    return LS_OK;
}

static ls_result carry_out(ls_world *world, const request *wish, uint32_t count)
{
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = give_orders(world, wish, count);
    ls_float_mode_leave(mode);
    return result;
}

static ls_result carry_out_with_poses(ls_world *world, const request *wish, uint32_t count)
{
    ls_ragdoll_record record = {0};
    LS_TRY(ls_find_ragdoll(world, wish->ragdoll, &record));
    if (wish->poses && count == record.bone_count) return carry_out(world, wish, count);
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "there are %u poses for the ragdoll's %u bones",
                   wish->poses ? count : 0, record.bone_count);
}

ls_result ls_ragdoll_set_poses(ls_world *world, ls_ragdoll ragdoll, ls_position position, ls_quat rotation,
                               const ls_bone_pose *poses, uint32_t count)
{
    const request wish = {
        .make = make_teleport, .ragdoll = ragdoll, .position = position, .rotation = rotation, .poses = poses};
    return carry_out_with_poses(world, &wish, count);
}

ls_result ls_ragdoll_follow(ls_world *world, ls_ragdoll ragdoll, ls_position position, ls_quat rotation,
                            const ls_bone_pose *poses, uint32_t count)
{
    const request wish = {.make = make_target,
                          .grows = LS_SECTION_TARGETS,
                          .ragdoll = ragdoll,
                          .position = position,
                          .rotation = rotation,
                          .poses = poses};
    return carry_out_with_poses(world, &wish, count);
}

ls_result ls_ragdoll_drive(ls_world *world, ls_ragdoll ragdoll, const ls_bone_pose *poses, uint32_t count, float hertz,
                           float damping, float max_torque)
{
    const request wish = {.make = make_spring,
                          .grows = LS_SECTION_JOINT_DRIVES,
                          .ragdoll = ragdoll,
                          .rotation = quat_identity(),
                          .poses = poses,
                          .spring = {0.0f, hertz, damping, max_torque}};
    return carry_out_with_poses(world, &wish, count);
}

ls_result ls_ragdoll_set_kinematic(ls_world *world, ls_ragdoll ragdoll, uint32_t bone, bool kinematic)
{
    const request wish = {.make = make_type,
                          .ragdoll = ragdoll,
                          .rotation = quat_identity(),
                          .bone = bone,
                          .body_type = kinematic ? LS_BODY_KINEMATIC : LS_BODY_DYNAMIC};
    ls_ragdoll_record record = {0};
    LS_TRY(ls_find_ragdoll(world, ragdoll, &record));
    if (bone == LS_ALL_BONES || bone < record.bone_count) return carry_out(world, &wish, record.bone_count);
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "there is no bone %u among the ragdoll's %u", bone,
                   record.bone_count);
}
