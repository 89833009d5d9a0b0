/* The commands for locks, limits, springs and motors. */
#include "core/world/joint_commands.h"

static uint32_t locks_of(const ls_world *world, const ls_order *order)
{
    return ls_joint_frame_of(&world->state, order->args.joint.joint).locked;
}

static ls_result check_axis(ls_world *world, ls_order *order)
{
    const ls_joint_axis_args *args = &order->args.joint_axis;
    LS_TRY(ls_check_framed_joint(world, order));
    LS_TRY(ls_check_axis_moves(locks_of(world, order), args->axis, &world->error));
    return ls_world_make_room(world, LS_SECTION_JOINT_DRIVES,
                              find_joint_axis(&world->state, args->joint, args->axis) == LS_NONE);
}

/* These two wake the bodies, and give a copy of the record to change. */
static ls_joint_axis_record open_axis(ls_world *world, const ls_order *order)
{
    ls_disturb_joined(world, order->part);
    return ls_joint_axis_of(&world->state, order->args.joint_axis.joint, order->args.joint_axis.axis);
}

static ls_joint_frame_record open_frame(ls_world *world, const ls_order *order)
{
    ls_disturb_joined(world, order->part);
    return ls_joint_frame_of(&world->state, order->args.joint.joint);
}

ls_result ls_check_joint_limit(ls_world *world, ls_order *order)
{
    LS_TRY(check_axis(world, order));
    return ls_check_axis_limit(order->args.joint_axis.axis, order->args.joint_axis.limit, &world->error);
}

void ls_do_joint_set_limit(ls_world *world, const ls_order *order)
{
    ls_joint_axis_record axis = open_axis(world, order);
    axis.limit = order->args.joint_axis.limit;
    ls_store_joint_axis(&world->state, &axis);
}

ls_result ls_joint_set_limit(ls_world *world, ls_joint joint, uint32_t axis, ls_joint_limit limit)
{
    return ls_submit(world, LS_COMMAND_joint_set_limit,
                     &(ls_order){.args.joint_axis = {.joint = joint.key, .axis = axis, .limit = limit}});
}

ls_result ls_check_joint_spring(ls_world *world, ls_order *order)
{
    LS_TRY(check_axis(world, order));
    return ls_check_axis_spring(order->args.joint_axis.axis, order->args.joint_axis.spring, &world->error);
}

void ls_do_joint_set_spring(ls_world *world, const ls_order *order)
{
    ls_joint_axis_record axis = open_axis(world, order);
    axis.spring = order->args.joint_axis.spring;
    ls_store_joint_axis(&world->state, &axis);
}

ls_result ls_joint_set_spring(ls_world *world, ls_joint joint, uint32_t axis, ls_joint_spring spring)
{
    return ls_submit(world, LS_COMMAND_joint_set_spring,
                     &(ls_order){.args.joint_axis = {.joint = joint.key, .axis = axis, .spring = spring}});
}

ls_result ls_check_joint_motor(ls_world *world, ls_order *order)
{
    LS_TRY(check_axis(world, order));
    return ls_check_axis_motor(order->args.joint_axis.axis, order->args.joint_axis.motor, &world->error);
}

void ls_do_joint_set_motor(ls_world *world, const ls_order *order)
{
    ls_joint_axis_record axis = open_axis(world, order);
    axis.motor = order->args.joint_axis.motor;
    ls_store_joint_axis(&world->state, &axis);
}

ls_result ls_joint_set_motor(ls_world *world, ls_joint joint, uint32_t axis, ls_joint_motor motor)
{
    return ls_submit(world, LS_COMMAND_joint_set_motor,
                     &(ls_order){.args.joint_axis = {.joint = joint.key, .axis = axis, .motor = motor}});
}

ls_result ls_check_joint_rotation_motor(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_framed_joint(world, order));
    return ls_check_rotation_is_free(locks_of(world, order), &world->error);
}

void ls_do_joint_set_rotation_motor(ls_world *world, const ls_order *order)
{
    ls_joint_frame_record frame = open_frame(world, order);
    frame.motor = order->args.joint.motor;
    ls_store_joint_frame(&world->state, &frame);
}

ls_result ls_joint_set_rotation_motor(ls_world *world, ls_joint joint, ls_joint_rotation_motor motor)
{
    return ls_submit(world, LS_COMMAND_joint_set_rotation_motor,
                     &(ls_order){.args.joint = {.joint = joint.key, .motor = motor}});
}

ls_result ls_check_joint_rotation_spring(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_rotation(order->args.joint.spring.target, &world->error));
    return ls_check_joint_rotation_motor(world, order);
}

void ls_do_joint_set_rotation_spring(ls_world *world, const ls_order *order)
{
    ls_joint_frame_record frame = open_frame(world, order);
    frame.spring = order->args.joint.spring;
    frame.spring.target = ls_unit_rotation(frame.spring.target);
    ls_store_joint_frame(&world->state, &frame);
}

ls_result ls_joint_set_rotation_spring(ls_world *world, ls_joint joint, ls_joint_rotation_spring spring)
{
    return ls_submit(world, LS_COMMAND_joint_set_rotation_spring,
                     &(ls_order){.args.joint = {.joint = joint.key, .spring = spring}});
}

ls_result ls_check_joint_locks(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_joint(world, order));
    if (ls_joint_frame_of(&world->state, order->args.joint.joint).type == LS_JOINT_SIX_DOF) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "only a six_dof joint has a choice of locked axes");
}

void ls_do_joint_set_locked(ls_world *world, const ls_order *order)
{
    ls_joint_frame_record frame = open_frame(world, order);
    frame.locked = (uint8_t)order->args.joint.locked;
    if (frame.locked & LS_LOCK_ROTATION) frame.spring.hertz = frame.motor.max_torque = 0.0f;
    ls_store_joint_frame(&world->state, &frame);
    LS_EACH_AXIS (axis, frame.axes & ~ls_movable_axes(frame.locked)) {
        const ls_joint_axis_record blank = free_axis(frame.joint, axis);
        ls_store_joint_axis(&world->state, &blank);
    }
}

ls_result ls_joint_set_locked(ls_world *world, ls_joint joint, uint32_t locked)
{
    return ls_submit(world, LS_COMMAND_joint_set_locked,
                     &(ls_order){.args.joint = {.joint = joint.key, .locked = locked}});
}
