/* Making and unmaking joints, and changing what their definitions gave. */
#include "core/world/joint_commands.h"

#include "core/collision/contacts.h"
#include "core/state/graph.h"
#include "core/world/definitions.h"
#include "core/world/module.h"

#include <inttypes.h>

static bool is_dynamic(const ls_world *world, uint32_t body)
{
    return read_body(&world->state, body)->type == LS_BODY_DYNAMIC;
}

/* The side to search from, as a static body may have any number of neighbours. */
static int dynamic_side(const ls_world *world, const uint32_t bodies[2])
{
    return is_dynamic(world, bodies[0]) ? 0 : 1;
}

static const uint32_t *joined_bodies(const ls_world *world, uint32_t joint)
{
    return constraint_link(&world->state, LS_JOINTS, joint)->bodies;
}

void ls_disturb_joined(ls_world *world, uint32_t joint)
{
    for (int side = 0; side < 2; ++side) ls_disturb(world, joined_bodies(world, joint)[side]);
}

void ls_unpair_joined(ls_world *world, uint32_t joint)
{
    const uint32_t *bodies = joined_bodies(world, joint);
    ls_broad_phase_unpair_body(&world->broad_phase, &world->state, bodies[dynamic_side(world, bodies)]);
}

/* Ends the contacts that the joint forbids, or has the broad phase look for those that it allows. */
static void review_contacts(ls_world *world, uint32_t joint)
{
    ls_state *state = &world->state;
    if (read_joint(state, joint)->collide || read_joint(state, joint)->broken) {
        ls_unpair_joined(world, joint);
        return;
    }
    const uint32_t *bodies = joined_bodies(world, joint);
    const int side = dynamic_side(world, bodies);
    LS_EACH_EDGE (edge, state, LS_CONTACTS, bodies[side])
        if (body_across(state, LS_CONTACTS, edge) == bodies[1 - side]) ls_contact_destroy(state, edge / 2);
}

static ls_result check_rotations(ls_quat a, ls_quat b, ls_error *error)
{
    LS_TRY(ls_check_rotation(a, error));
    return ls_check_rotation(b, error);
}

ls_result ls_check_joint_create(ls_world *world, ls_order *order)
{
    ls_joint_create_args *args = &order->args.joint_create;
    LS_TRY(ls_find_body(world, args->body_a, &order->bodies[0]));
    LS_TRY(ls_find_body(world, args->body_b, &order->bodies[1]));
    if (args->body_a == args->body_b)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "body %" PRIu64 " cannot be joined to itself", args->body_a);
    if (!is_dynamic(world, order->bodies[0]) && !is_dynamic(world, order->bodies[1]))
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "one of bodies %" PRIu64 " and %" PRIu64 " must be dynamic",
                       args->body_a, args->body_b);
    if (args->locked && args->type != LS_JOINT_SIX_DOF)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "only a six_dof joint has a choice of locked axes");
    LS_TRY(check_rotations(args->rotation_a, args->rotation_b, &world->error));
    LS_TRY(ls_world_make_room(world, LS_SECTION_JOINTS, 1));
    LS_TRY(ls_world_make_room(world, LS_SECTION_JOINT_FRAMES, 1));
    LS_TRY(ls_world_make_room(world, LS_SECTION_JOINT_DRIVES, args->type == LS_JOINT_DISTANCE));
    return ls_resolve_key(world, LS_SECTION_JOINTS, &args->joint);
}

static void add_parts(ls_state *state, const ls_joint_create_args *args)
{
    ls_joint_frame_record frame = ls_joint_frame_of(state, args->joint);
    frame.type = (uint16_t)args->type;
    frame.locked = (uint8_t)ls_locked_axes(args->type, args->locked);
    frame.break_force = args->break_force;
    frame.break_torque = args->break_torque;
    frame.rotation_a = ls_unit_rotation(args->rotation_a);
    frame.rotation_b = ls_unit_rotation(args->rotation_b);
    ls_store_joint_frame(state, &frame);
    if (args->type != LS_JOINT_DISTANCE) return;
    ls_joint_axis_record distance = free_axis(args->joint, LS_AXIS_DISTANCE);
    distance.limit.lower = distance.limit.upper = args->length;
    ls_store_joint_axis(state, &distance);
}

void ls_do_joint_create(ls_world *world, const ls_order *order)
{
    const ls_joint_create_args *args = &order->args.joint_create;
    const ls_joint_record joint = {.key = args->joint,
                                   .body_a = args->body_a,
                                   .body_b = args->body_b,
                                   .collide = (uint8_t)args->collide,
                                   .colour = LS_NO_COLOUR,
                                   .anchor_a = args->anchor_a,
                                   .anchor_b = args->anchor_b};
    ls_state *state = &world->state;
    ls_claim_key(world, joint.key);
    for (int side = 0; side < 2; ++side) ls_disturb(world, order->bodies[side]);
    const bool awake = body_link(state, order->bodies[0])->awake || body_link(state, order->bodies[1])->awake;
    const uint32_t id = ls_table_insert(&state->tables[LS_SECTION_JOINTS], &joint, awake);
    ls_link_joint(state, id);
    add_parts(state, args);
    review_contacts(world, id);
}

ls_result ls_joint_create(ls_world *world, const ls_joint_def *given, ls_joint *joint)
{
    ls_joint_def def;
    ls_joint_def_init(&def, sizeof def);
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_joint_def", &world->error));
    LS_TRY(ls_check_callers_key(world, def.key));
    ls_order order = {.args.joint_create = {def.key, def.body_a.key, def.body_b.key, def.type, def.collide, def.locked,
                                            def.anchor_a, def.anchor_b, def.rotation_a, def.rotation_b, def.length,
                                            def.break_force, def.break_torque}};
    LS_TRY(ls_submit(world, LS_COMMAND_joint_create, &order));
    if (joint) joint->key = order.args.joint_create.joint;
    return LS_OK;
}

ls_result ls_check_joint(ls_world *world, ls_order *order)
{
    order->part = find_joint(&world->state, order->args.joint.joint);
    if (order->part != LS_NONE) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "there is no joint %" PRIu64, order->args.joint.joint);
}

ls_result ls_check_framed_joint(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_joint(world, order));
    return ls_world_make_room(world, LS_SECTION_JOINT_FRAMES, !read_joint(&world->state, order->part)->framed);
}

void ls_remove_joint(ls_world *world, uint32_t joint)
{
    ls_modules_forget_joint(world, read_joint(&world->state, joint)->key);
    ls_remove_joint_parts(&world->state, joint);
    ls_unlink_constraint(&world->state, LS_JOINTS, joint);
    ls_table_remove(&world->state.tables[LS_SECTION_JOINTS], joint);
}

void ls_do_joint_destroy(ls_world *world, const ls_order *order)
{
    ls_disturb_joined(world, order->part);
    ls_unpair_joined(world, order->part);
    ls_remove_joint(world, order->part);
}

ls_result ls_joint_destroy(ls_world *world, ls_joint joint)
{
    return ls_submit(world, LS_COMMAND_joint_destroy, &(ls_order){.args.joint = {.joint = joint.key}});
}

ls_result ls_check_joint_frames(ls_world *world, ls_order *order)
{
    LS_TRY(check_rotations(order->args.joint.rotation_a, order->args.joint.rotation_b, &world->error));
    return ls_check_framed_joint(world, order);
}

void ls_do_joint_set_frames(ls_world *world, const ls_order *order)
{
    const ls_joint_args *args = &order->args.joint;
    ls_disturb_joined(world, order->part);
    ls_joint_record *joint = write_joint(&world->state, order->part);
    joint->anchor_a = args->anchor_a;
    joint->anchor_b = args->anchor_b;
    ls_joint_frame_record frame = ls_joint_frame_of(&world->state, args->joint);
    frame.rotation_a = ls_unit_rotation(args->rotation_a);
    frame.rotation_b = ls_unit_rotation(args->rotation_b);
    ls_store_joint_frame(&world->state, &frame);
}

ls_result ls_joint_set_frames(ls_world *world, ls_joint joint, ls_vec3 anchor_a, ls_quat rotation_a, ls_vec3 anchor_b,
                              ls_quat rotation_b)
{
    const ls_joint_args args = {.joint = joint.key,
                                .anchor_a = anchor_a,
                                .anchor_b = anchor_b,
                                .rotation_a = rotation_a,
                                .rotation_b = rotation_b};
    return ls_submit(world, LS_COMMAND_joint_set_frames, &(ls_order){.args.joint = args});
}

void ls_do_joint_set_collide(ls_world *world, const ls_order *order)
{
    ls_disturb_joined(world, order->part);
    write_joint(&world->state, order->part)->collide = (uint8_t)order->args.joint.collide;
    review_contacts(world, order->part);
}

ls_result ls_joint_set_collide(ls_world *world, ls_joint joint, bool collide)
{
    return ls_submit(world, LS_COMMAND_joint_set_collide,
                     &(ls_order){.args.joint = {.joint = joint.key, .collide = collide}});
}

void ls_do_joint_set_strength(ls_world *world, const ls_order *order)
{
    ls_disturb_joined(world, order->part);
    ls_joint_frame_record frame = ls_joint_frame_of(&world->state, order->args.joint.joint);
    frame.break_force = order->args.joint.break_force;
    frame.break_torque = order->args.joint.break_torque;
    ls_store_joint_frame(&world->state, &frame);
}

ls_result ls_joint_set_strength(ls_world *world, ls_joint joint, float break_force, float break_torque)
{
    const ls_joint_args args = {.joint = joint.key, .break_force = break_force, .break_torque = break_torque};
    return ls_submit(world, LS_COMMAND_joint_set_strength, &(ls_order){.args.joint = args});
}

/* A mended joint must not start from the load that broke it. */
static void forget_impulses(ls_state *state, uint32_t joint)
{
    const ls_vec3 zero = vec3_all(0.0f);
    write_joint(state, joint)->impulse = zero;
    if (!read_joint(state, joint)->framed) return;
    ls_joint_frame_record *frame = write_joint_frame(state, find_joint_frame(state, read_joint(state, joint)->key));
    memset(frame->lock_impulse, 0, sizeof frame->lock_impulse);
    frame->bracing[0] = frame->bracing[1] = 0.0f;
    frame->spring_impulse = frame->motor_impulse = zero;
    LS_EACH_AXIS (axis, frame->axes) {
        ls_joint_axis_record *record = write_joint_axis(state, find_joint_axis(state, frame->joint, axis));
        record->limit_impulse = record->spring_impulse = record->motor_impulse = 0.0f;
    }
}

void ls_mark_joint_broken(ls_world *world, uint32_t joint, bool broken)
{
    ls_state *state = &world->state;
    if (read_joint(state, joint)->broken == broken) return;
    ls_unlink_constraint(state, LS_JOINTS, joint);
    write_joint(state, joint)->broken = broken;
    write_joint(state, joint)->colour = LS_NO_COLOUR;
    ls_link_joint(state, joint);
    forget_impulses(state, joint);
    review_contacts(world, joint);
}

void ls_move_joint_end(ls_world *world, uint32_t joint, uint32_t side, uint64_t body, ls_vec3 anchor)
{
    ls_state *state = &world->state;
    ls_disturb_joined(world, joint);
    ls_unpair_joined(world, joint);
    ls_modules_forget_joint(world, read_joint(state, joint)->key);
    ls_unlink_constraint(state, LS_JOINTS, joint);
    ls_joint_record *record = write_joint(state, joint);
    *(side ? &record->body_b : &record->body_a) = body;
    *(side ? &record->anchor_b : &record->anchor_a) = anchor;
    record->colour = LS_NO_COLOUR;
    ls_link_joint(state, joint);
    ls_set_constraint_awake(state, LS_JOINTS, joint, true);
    forget_impulses(state, joint);
}

void ls_do_joint_set_broken(ls_world *world, const ls_order *order)
{
    ls_disturb_joined(world, order->part);
    ls_mark_joint_broken(world, order->part, order->args.joint.broken);
}

ls_result ls_joint_set_broken(ls_world *world, ls_joint joint, bool broken)
{
    return ls_submit(world, LS_COMMAND_joint_set_broken,
                     &(ls_order){.args.joint = {.joint = joint.key, .broken = broken}});
}
