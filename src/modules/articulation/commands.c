#include "core/world/joint_commands.h"
#include "modules/articulation/posing.h"

/* Each command gives `value` its own name. */
typedef struct coordinate_args {
    uint64_t joint;
    ls_vec3 value;
} coordinate_args;

static ls_vec3 value_in(const ls_order *order)
{
    coordinate_args args;
    memcpy(&args, &order->args, sizeof args);
    return args.value;
}

static ls_result check_attach(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_joint(world, order));
    LS_TRY(ls_check_attachment(&world->state, order->part, &world->error));
    return ls_world_make_room(world, LS_SECTION_LINKS, 1);
}

static void do_attach(ls_world *world, const ls_order *order)
{
    ls_disturb_joined(world, order->part);
    ls_table_put(&world->state.tables[LS_SECTION_LINKS], &(ls_link_record){order->args.joint.joint});
}

static ls_result check_link(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_joint(world, order));
    if (is_attached(&world->state, order->part)) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "the joint is not attached: see ls_articulation_attach");
}

static void do_detach(ls_world *world, const ls_order *order)
{
    ls_disturb_joined(world, order->part);
    ls_table_erase(&world->state.tables[LS_SECTION_LINKS], &order->args.joint.joint);
}

static ls_result check_base(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_pose(world, order));
    if (ls_inboard_joint(&world->state, order->bodies[0], LS_ACTING_LINKS) == LS_NONE) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "the body is a link: move its base, or use ls_link_set_position");
}

static void do_set_pose(ls_world *world, const ls_order *order)
{
    ls_move_articulation(world, order->bodies[0], order->args.pose.position, order->args.pose.rotation);
}

static ls_result check_coordinates(ls_world *world, ls_order *order)
{
    LS_TRY(check_link(world, order));
    const char *cause = ls_link_suspension(&world->state, order->part);
    if (cause) return LS_FAIL(&world->error, LS_ERROR_INVALID, "the joint is suspended, as %s", cause);
    const uint32_t type = ls_joint_frame_of(&world->state, order->args.joint.joint).type;
    if (vec3_length(vec3_sub(value_in(order), free_part(type, value_in(order)))) == 0.0f) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "%s",
                   type == LS_JOINT_FIXED ? "a fixed joint has no coordinates, so all three must be 0"
                                          : "a hinge or a slider has only x, so y and z must be 0");
}

static void do_set_position(ls_world *world, const ls_order *order)
{
    ls_move_link(world, order->part, value_in(order));
}

static void do_set_speed(ls_world *world, const ls_order *order)
{
    ls_speed_link(world, order->part, value_in(order));
}

static void do_apply_force(ls_world *world, const ls_order *order)
{
    ls_push_link(world, order->part, value_in(order));
}

#define JOINT LS_FIELD(coordinate_args, joint, U64)
#define VECTOR(name, most)                                                                         \
    {                                                                                              \
        name, LS_FIELD_FLOAT, offsetof(coordinate_args, value), 3, -(double)(most), (double)(most) \
    }

static const ls_field joint_fields[] = {JOINT};
static const ls_field pose_fields[] = {LS_FIELD(ls_body_pose_args, body, U64),
                                       LS_FIELD(ls_body_pose_args, position, FIXED),
                                       LS_FIELD(ls_body_pose_args, rotation, FLOAT)};
static const ls_field position_fields[] = {JOINT, VECTOR("position", LS_MAX_SHAPE_SIZE)};
static const ls_field speed_fields[] = {JOINT, VECTOR("speed", LS_MAX_VELOCITY)};
static const ls_field force_fields[] = {JOINT, VECTOR("force", LS_MAX_FORCE)};

#define COMMAND(noun, verb, fields, size, check)          \
    const ls_command_row ls_##noun##_##verb##_command = { \
        {#noun "_" #verb, fields, LS_COUNT_OF(fields), 0, size}, check, do_##verb}

enum { COORDINATES_SIZE = sizeof(uint64_t) + sizeof(ls_vec3) };

COMMAND(articulation, attach, joint_fields, sizeof(uint64_t), check_attach);
COMMAND(articulation, detach, joint_fields, sizeof(uint64_t), check_link);
COMMAND(articulation, set_pose, pose_fields, sizeof(ls_body_pose_args), check_base);
COMMAND(link, set_position, position_fields, COORDINATES_SIZE, check_coordinates);
COMMAND(link, set_speed, speed_fields, COORDINATES_SIZE, check_coordinates);
COMMAND(link, apply_force, force_fields, COORDINATES_SIZE, check_coordinates);

ls_result ls_articulation_attach(ls_world *world, ls_joint joint)
{
    return ls_submit(world, LS_COMMAND_articulation_attach, &(ls_order){.args.joint = {.joint = joint.key}});
}

ls_result ls_articulation_detach(ls_world *world, ls_joint joint)
{
    return ls_submit(world, LS_COMMAND_articulation_detach, &(ls_order){.args.joint = {.joint = joint.key}});
}

ls_result ls_articulation_set_pose(ls_world *world, ls_body base, ls_position position, ls_quat rotation)
{
    return ls_submit(world, LS_COMMAND_articulation_set_pose, &(ls_order){.args.pose = {base.key, position, rotation}});
}

static ls_result submit_coordinates(ls_world *world, ls_command_type type, ls_joint joint, ls_vec3 value)
{
    ls_order order = {.args.joint = {.joint = joint.key}};
    memcpy((char *)&order.args + offsetof(coordinate_args, value), &value, sizeof value);
    return ls_submit(world, type, &order);
}

ls_result ls_link_set_position(ls_world *world, ls_joint joint, ls_vec3 position)
{
    return submit_coordinates(world, LS_COMMAND_link_set_position, joint, position);
}

ls_result ls_link_set_speed(ls_world *world, ls_joint joint, ls_vec3 speed)
{
    return submit_coordinates(world, LS_COMMAND_link_set_speed, joint, speed);
}

ls_result ls_link_apply_force(ls_world *world, ls_joint joint, ls_vec3 force)
{
    return submit_coordinates(world, LS_COMMAND_link_apply_force, joint, force);
}
