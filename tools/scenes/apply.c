#include "apply.h"

static ls_position placed(const ls_scene *scene, ls_position position)
{
    return ls_fixed_vec3_add(scene->origin, position);
}

ls_result scene_create_body(const ls_scene *scene, ls_world *world, ls_body_def def, ls_body *body)
{
    def.position = placed(scene, def.position);
    return ls_body_create(world, &def, body);
}

static ls_result create_body_with_shapes(const ls_scene *scene, ls_world *world, const ls_scene_body *body)
{
    ls_body created;
    ls_result result = scene_create_body(scene, world, body->def, &created);
    for (uint32_t i = 0; i < body->shape_count && result == LS_OK; ++i)
        result = ls_shape_create(world, created, &scene->shapes[body->first_shape + i], NULL);
    return result;
}

ls_result scene_apply_command(const ls_scene *scene, ls_world *world, const ls_scene_command *command)
{
    const ls_body body = command->target;
    const ls_body_def *def = &command->body.def;
    const ls_shape_def *shape = &command->shape;
    switch (command->op) {
    case LS_SCENE_CREATE: return create_body_with_shapes(scene, world, &command->body);
    case LS_SCENE_DESTROY: return ls_body_destroy(world, body);
    case LS_SCENE_SET_POSE: return ls_body_set_pose(world, body, placed(scene, def->position), def->rotation);
    case LS_SCENE_SET_VELOCITY: return ls_body_set_velocity(world, body, command->value);
    case LS_SCENE_SET_ANGULAR_VELOCITY: return ls_body_set_angular_velocity(world, body, command->value);
    case LS_SCENE_SET_DAMPING: return ls_body_set_damping(world, body, def->linear_damping, def->angular_damping);
    case LS_SCENE_IMPULSE:
        return command->at_point ? ls_body_apply_impulse_at(world, body, command->value, placed(scene, command->point))
                                 : ls_body_apply_impulse(world, body, command->value);
    case LS_SCENE_ANGULAR_IMPULSE: return ls_body_apply_angular_impulse(world, body, command->value);
    case LS_SCENE_FORCE:
        return command->at_point ? ls_body_apply_force_at(world, body, command->value, placed(scene, command->point))
                                 : ls_body_apply_force(world, body, command->value);
    case LS_SCENE_TORQUE: return ls_body_apply_torque(world, body, command->value);
    case LS_SCENE_CREATE_SHAPE: return ls_shape_create(world, body, shape, NULL);
    case LS_SCENE_DESTROY_SHAPE: return ls_shape_destroy(world, (ls_shape){body, shape->number});
    case LS_SCENE_SET_MATERIAL:
        return ls_shape_set_material(world, (ls_shape){body, shape->number}, shape->friction, shape->restitution);
    case LS_SCENE_CREATE_JOINT: return scene_create_joint(scene, world, &command->joint);
    case LS_SCENE_DESTROY_JOINT: return ls_joint_destroy(world, (ls_joint){command->joint.def.key});
    case LS_SCENE_SET_JOINT: return scene_change_joint(world, (ls_joint){command->joint.def.key}, &command->joint);
    case LS_SCENE_SET_SETTINGS: return ls_world_set_settings(world, &command->settings);
    }
    return LS_ERROR_INVALID;
}

ls_result ls_scene_populate(const ls_scene *scene, ls_world *world)
{
    ls_result result = ls_world_set_settings(world, &scene->settings);
    for (uint32_t i = 0; i < scene->body_count && result == LS_OK; ++i)
        result = create_body_with_shapes(scene, world, &scene->bodies[i]);
    for (uint32_t i = 0; i < scene->joint_count && result == LS_OK; ++i)
        result = scene_create_joint(scene, world, &scene->joints[i]);
    return result;
}

static uint32_t commands_before(const ls_scene *scene, uint64_t step)
{
    uint32_t low = 0;
    uint32_t high = scene->command_count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (scene->commands[middle].step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ls_result ls_scene_apply(const ls_scene *scene, ls_world *world, uint64_t step)
{
    for (uint32_t i = commands_before(scene, step); i < scene->command_count && scene->commands[i].step == step; ++i) {
        const ls_result result = scene_apply_command(scene, world, &scene->commands[i]);
        if (result != LS_OK) return result;
    }
    return LS_OK;
}

ls_result ls_scene_step(const ls_scene *scene, ls_world *world)
{
    const ls_result result = ls_scene_apply(scene, world, ls_world_step_number(world));
    return result == LS_OK ? ls_world_step(world) : result;
}
