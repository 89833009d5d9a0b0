/* Velocities, impulses and forces. */
#include "core/world/commands.h"

ls_result ls_check_movable_body(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    if (read_body(&world->state, order->bodies[0])->type != LS_BODY_STATIC) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "the body is static, and cannot have a velocity");
}

ls_result ls_check_dynamic_body(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    if (read_body(&world->state, order->bodies[0])->type == LS_BODY_DYNAMIC) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_INVALID, "the body is not dynamic, so nothing can push it");
}

static ls_vec3 clamped(ls_vec3 v, float most)
{
    return vec3_max(vec3_min(v, vec3_all(most)), vec3_all(-most));
}

static void add_to(ls_vec3 *total, ls_vec3 more, float most)
{
    *total = vec3_stored(clamped(vec3_add(*total, more), most));
}

void ls_set_in_motion(ls_world *world, uint32_t id)
{
    const ls_body_record *body = read_body(&world->state, id);
    const ls_waker waker = world_waker(world);
    if (body_role(body) == LS_BODY_KINEMATIC && body_has_velocity(body)) ls_wake_neighbours(&waker, id);
}

void ls_do_body_set_velocity(ls_world *world, const ls_order *order)
{
    ls_drop_target(world, order->bodies[0]);
    ls_disturb(world, order->bodies[0])->velocity = order->args.vector.value;
    ls_set_in_motion(world, order->bodies[0]);
}

void ls_do_body_set_angular_velocity(ls_world *world, const ls_order *order)
{
    ls_drop_target(world, order->bodies[0]);
    ls_disturb(world, order->bodies[0])->angular_velocity = order->args.vector.value;
    ls_set_in_motion(world, order->bodies[0]);
}

static void push(ls_body_record *body, ls_vec3 impulse)
{
    add_to(&body->velocity, vec3_mul(vec3_scale(impulse, 1.0f / body->mass), body_free_axes(body, LS_BODY_LOCK_X)),
           LS_MAX_VELOCITY);
}

static void spin(ls_body_record *body, ls_vec3 impulse)
{
    const ls_mat3 axes = mat3_from_quat(quat_mul(body->rotation, body->inertia_rotation));
    const ls_vec3 inverse = vec3_of(1.0f / body->inertia.x, 1.0f / body->inertia.y, 1.0f / body->inertia.z);
    const ls_sym3 mobility = sym3_locked(sym3_from_axes(axes, inverse), body_free_axes(body, LS_BODY_LOCK_TURN_X));
    add_to(&body->angular_velocity, sym3_apply(mobility, clamped(impulse, LS_MAX_FORCE)), LS_MAX_VELOCITY);
}

static ls_vec3 moment_about_center(const ls_body_record *body, const ls_body_point_args *args)
{
    const ls_vec3 from_origin = position_difference(args->point, body->position);
    return vec3_cross(vec3_sub(from_origin, quat_rotate(body->rotation, body->center)), args->value);
}

void ls_do_body_apply_impulse(ls_world *world, const ls_order *order)
{
    push(ls_disturb(world, order->bodies[0]), order->args.vector.value);
}

void ls_do_body_apply_impulse_at(ls_world *world, const ls_order *order)
{
    ls_body_record *body = ls_disturb(world, order->bodies[0]);
    push(body, order->args.point.value);
    spin(body, moment_about_center(body, &order->args.point));
}

void ls_do_body_apply_angular_impulse(ls_world *world, const ls_order *order)
{
    spin(ls_disturb(world, order->bodies[0]), order->args.vector.value);
}

void ls_do_body_apply_force(ls_world *world, const ls_order *order)
{
    add_to(&ls_disturb(world, order->bodies[0])->force, order->args.vector.value, LS_MAX_FORCE);
}

void ls_do_body_apply_force_at(ls_world *world, const ls_order *order)
{
    ls_body_record *body = ls_disturb(world, order->bodies[0]);
    add_to(&body->force, order->args.point.value, LS_MAX_FORCE);
    add_to(&body->torque, moment_about_center(body, &order->args.point), LS_MAX_FORCE);
}

void ls_do_body_apply_torque(ls_world *world, const ls_order *order)
{
    add_to(&ls_disturb(world, order->bodies[0])->torque, order->args.vector.value, LS_MAX_FORCE);
}

static ls_vec3 torque_for(const ls_body_record *body, ls_vec3 acceleration)
{
    const ls_quat axes = quat_mul(body->rotation, body->inertia_rotation);
    const ls_vec3 local = quat_unrotate(axes, clamped(acceleration, LS_MAX_VELOCITY));
    return quat_rotate(axes, clamped(vec3_mul(local, body->inertia), LS_MAX_FORCE));
}

void ls_do_body_push(ls_world *world, const ls_order *order)
{
    const ls_body_push_args *args = &order->args.push;
    if (!args->wake && read_body(&world->state, order->bodies[0])->asleep) return;
    ls_body_record *body =
        args->wake ? ls_disturb(world, order->bodies[0]) : write_body(&world->state, order->bodies[0]);
    const bool by_mass = args->mode == LS_PUSH_ACCELERATION;
    if (args->mode == LS_PUSH_SET_VELOCITY) body->velocity = body->angular_velocity = vec3_all(0.0f);
    if (args->mode == LS_PUSH_FORCE || by_mass) {
        add_to(&body->force, vec3_scale(args->linear, by_mass ? body->mass : 1.0f), LS_MAX_FORCE);
        add_to(&body->torque, by_mass ? torque_for(body, args->angular) : args->angular, LS_MAX_FORCE);
    } else if (args->mode == LS_PUSH_IMPULSE) {
        push(body, args->linear);
        spin(body, args->angular);
    } else {
        add_to(&body->velocity, args->linear, LS_MAX_VELOCITY);
        add_to(&body->angular_velocity, args->angular, LS_MAX_VELOCITY);
    }
}

ls_result ls_body_push(ls_world *world, ls_body body, uint32_t mode, ls_vec3 linear, ls_vec3 angular, bool wake)
{
    return ls_submit(world, LS_COMMAND_body_push, &(ls_order){.args.push = {body.key, mode, wake, linear, angular}});
}

static ls_result submit_vector(ls_world *world, ls_command_type type, ls_body body, ls_vec3 value)
{
    return ls_submit(world, type, &(ls_order){.args.vector = {body.key, value}});
}

ls_result ls_body_set_velocity(ls_world *world, ls_body body, ls_vec3 velocity)
{
    return submit_vector(world, LS_COMMAND_body_set_velocity, body, velocity);
}

ls_result ls_body_set_angular_velocity(ls_world *world, ls_body body, ls_vec3 angular_velocity)
{
    return submit_vector(world, LS_COMMAND_body_set_angular_velocity, body, angular_velocity);
}

ls_result ls_body_apply_impulse(ls_world *world, ls_body body, ls_vec3 impulse)
{
    return submit_vector(world, LS_COMMAND_body_apply_impulse, body, impulse);
}

ls_result ls_body_apply_impulse_at(ls_world *world, ls_body body, ls_vec3 impulse, ls_position point)
{
    return ls_submit(world, LS_COMMAND_body_apply_impulse_at, &(ls_order){.args.point = {body.key, point, impulse}});
}

ls_result ls_body_apply_angular_impulse(ls_world *world, ls_body body, ls_vec3 impulse)
{
    return submit_vector(world, LS_COMMAND_body_apply_angular_impulse, body, impulse);
}

ls_result ls_body_apply_force(ls_world *world, ls_body body, ls_vec3 force)
{
    return submit_vector(world, LS_COMMAND_body_apply_force, body, force);
}

ls_result ls_body_apply_force_at(ls_world *world, ls_body body, ls_vec3 force, ls_position point)
{
    return ls_submit(world, LS_COMMAND_body_apply_force_at, &(ls_order){.args.point = {body.key, point, force}});
}

ls_result ls_body_apply_torque(ls_world *world, ls_body body, ls_vec3 torque)
{
    return submit_vector(world, LS_COMMAND_body_apply_torque, body, torque);
}
