#include "apply.h"
#include "draft.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static ls_position placed(const ls_scene *scene, ls_position position)
{
    return ls_fixed_vec3_add(scene->origin, position);
}

ls_result scene_create_body(const ls_scene *scene, ls_world *world, ls_body_def def, ls_body *body)
{
    def.position = placed(scene, def.position);
    return ls_body_create(world, &def, body);
}

ls_result scene_create_ragdoll(const ls_scene *scene, ls_world *world, ls_ragdoll_def def)
{
    def.position = placed(scene, def.position);
    return ls_ragdoll_create(world, &def, NULL);
}

static ls_result direct_ragdoll(const ls_scene *scene, ls_world *world, ls_scene_op op, const ls_scene_ragdoll *wish)
{
    const ls_ragdoll_def *def = &wish->def;
    const ls_ragdoll ragdoll = {def->key};
    const ls_position position = placed(scene, def->position);
    switch (op) {
    case LS_SCENE_CREATE_RAGDOLL: return scene_create_ragdoll(scene, world, *def);
    case LS_SCENE_DESTROY_RAGDOLL: return ls_ragdoll_destroy(world, ragdoll);
    case LS_SCENE_POSE_RAGDOLL:
        return ls_ragdoll_set_poses(world, ragdoll, position, def->rotation, wish->poses, def->bone_count);
    case LS_SCENE_FOLLOW_POSES:
        return ls_ragdoll_follow(world, ragdoll, position, def->rotation, wish->poses, def->bone_count);
    case LS_SCENE_SET_KINEMATIC: return ls_ragdoll_set_kinematic(world, ragdoll, wish->bone, wish->kinematic);
    default:
        return ls_ragdoll_drive(world, ragdoll, wish->poses, def->bone_count, wish->hertz, wish->damping,
                                wish->max_torque);
    }
}

static ls_result create_body_with_shapes(const ls_scene *scene, ls_world *world, const ls_scene_body *body)
{
    ls_body created;
    ls_result result = scene_create_body(scene, world, body->def, &created);
    for (uint32_t i = 0; i < body->shape_count && result == LS_OK; ++i)
        result = ls_shape_create(world, created, &scene->shapes[body->first_shape + i], NULL);
    return result;
}

/* If there is no such body, the call that follows says so. */
static ls_body_state state_now(const ls_world *world, ls_body body)
{
    ls_body_state state = {0};
    ls_body_get_state(world, body, &state);
    return state;
}

static ls_result move(const ls_scene *scene, ls_world *world, const ls_scene_command *command)
{
    ls_body_state state = state_now(world, command->target);
    if (command->pose.has_position) state.position = placed(scene, command->pose.position);
    if (command->pose.has_rotation) state.rotation = command->pose.rotation;
    if (command->op == LS_SCENE_SET_ARTICULATION_POSE)
        return ls_articulation_set_pose(world, command->target, state.position, state.rotation);
    return command->op == LS_SCENE_SET_POSE
               ? ls_body_set_pose(world, command->target, state.position, state.rotation)
               : ls_body_set_target(world, command->target, state.position, state.rotation);
}

static ls_result push(ls_world *world, const ls_scene_command *command)
{
    ls_body_state rest = {0};
    if (command->push.mode == LS_PUSH_SET_VELOCITY) rest = state_now(world, command->target);
    const ls_vec3 linear = command->push.has_linear ? command->push.linear : rest.velocity;
    const ls_vec3 angular = command->push.has_angular ? command->push.angular : rest.angular_velocity;
    return ls_body_push(world, command->target, command->push.mode, linear, angular, command->push.wake);
}

static ls_result set_broad_phase(const ls_scene *scene, ls_world *world, const ls_scene_command *command)
{
    ls_region regions[LS_MAX_REGIONS] = {0};
    const ls_region *given = command->broad_phase.regions;
    for (uint32_t i = 0; i < command->broad_phase.region_count; ++i)
        regions[i] = (ls_region){placed(scene, given[i].lower), placed(scene, given[i].upper)};
    return ls_world_set_broad_phase(world, command->broad_phase.kind, regions, command->broad_phase.region_count);
}

/* A file cannot know in which steps two shapes will touch, so a contact that is not there is no mistake. */
static ls_result unless_absent(ls_result result)
{
    return result == LS_ERROR_NOT_FOUND ? LS_OK : result;
}

ls_result scene_apply_command(const ls_scene *scene, ls_world *world, const ls_scene_command *command)
{
    const ls_body body = command->target;
    const ls_body_def *def = &command->body.def;
    const ls_shape_def *shape = &command->shape;
    const ls_scene_contact_edit *edit = &command->contact;
    switch (command->op) {
    case LS_SCENE_CREATE: return create_body_with_shapes(scene, world, &command->body);
    case LS_SCENE_DESTROY: return ls_body_destroy(world, body);
    case LS_SCENE_SET_POSE:
    case LS_SCENE_SET_ARTICULATION_POSE:
    case LS_SCENE_SET_TARGET: return move(scene, world, command);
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
    case LS_SCENE_SET_OPTIONS: return ls_body_set_options(world, body, def);
    case LS_SCENE_ENABLE:
    case LS_SCENE_DISABLE: return ls_body_set_enabled(world, body, command->op == LS_SCENE_ENABLE);
    case LS_SCENE_SET_TYPE: return ls_body_set_type(world, body, def->type);
    case LS_SCENE_OVERRIDE_MASS: return ls_body_override_mass(world, body, command->mass.parts, &command->mass.values);
    case LS_SCENE_WAKE: return ls_body_wake(world, body, command->seconds);
    case LS_SCENE_SLEEP: return ls_body_sleep(world, body);
    case LS_SCENE_PUSH: return push(world, command);
    case LS_SCENE_IGNORE:
        return ls_body_set_ignored(world, (ls_body){command->pair.a}, (ls_body){command->pair.b},
                                   !command->pair.collide);
    case LS_SCENE_SET_LAYERS:
        return ls_world_set_layers_collide(world, (uint32_t)command->pair.a, (uint32_t)command->pair.b,
                                           command->pair.collide);
    case LS_SCENE_SET_SHAPE: return ls_shape_set(world, (ls_shape){body, shape->number}, shape);
    case LS_SCENE_SET_TRIANGLE_MATERIAL:
        return ls_shape_set_triangle_material(world, (ls_shape){body, shape->number}, command->material, shape);
    case LS_SCENE_EDIT_HEIGHT_FIELD:
        return ls_height_field_edit(world, (ls_shape){body, shape->number}, &command->area, command->heights,
                                    command->materials);
    case LS_SCENE_CREATE_CHARACTER: return ls_character_create(world, body, &command->character);
    case LS_SCENE_DESTROY_CHARACTER: return ls_character_destroy(world, body);
    case LS_SCENE_SET_CHARACTER: return ls_character_set(world, body, &command->character);
    case LS_SCENE_WALK: return ls_character_set_velocity(world, body, command->value);
    case LS_SCENE_MOVE: return ls_character_move(world, body, command->value);
    case LS_SCENE_JUMP: return ls_character_jump(world, body, command->value);
    case LS_SCENE_CREATE_VEHICLE:
        return ls_vehicle_create(world, body, &command->vehicle.def, command->vehicle.wheels,
                                 command->vehicle.wheel_count);
    case LS_SCENE_DESTROY_VEHICLE: return ls_vehicle_destroy(world, body);
    case LS_SCENE_SET_VEHICLE: return ls_vehicle_set(world, body, &command->vehicle.def);
    case LS_SCENE_SET_WHEEL: return ls_vehicle_set_wheel(world, body, command->vehicle.number, &command->vehicle.wheel);
    case LS_SCENE_REMOVE_WHEEL: return ls_vehicle_remove_wheel(world, body, command->vehicle.number);
    case LS_SCENE_DRIVE: return ls_vehicle_set_input(world, body, &command->vehicle.input);
    case LS_SCENE_SET_GEAR: return ls_vehicle_set_gear(world, body, command->vehicle.gear);
    case LS_SCENE_SET_LINK_POSITION: return ls_link_set_position(world, command->link.joint, command->link.value);
    case LS_SCENE_SET_LINK_SPEED: return ls_link_set_speed(world, command->link.joint, command->link.value);
    case LS_SCENE_LINK_FORCE: return ls_link_apply_force(world, command->link.joint, command->link.value);
    case LS_SCENE_CREATE_RAGDOLL:
    case LS_SCENE_DESTROY_RAGDOLL:
    case LS_SCENE_POSE_RAGDOLL:
    case LS_SCENE_DRIVE_RAGDOLL:
    case LS_SCENE_FOLLOW_POSES:
    case LS_SCENE_SET_KINEMATIC: return direct_ragdoll(scene, world, command->op, &command->ragdoll);
    case LS_SCENE_CREATE_DESTRUCTIBLE:
        return ls_destructible_create(world, body, &command->destructible.chunks, &command->destructible.def);
    case LS_SCENE_ANCHOR: return ls_destructible_anchor(world, body, command->anchor.lower, command->anchor.upper);
    case LS_SCENE_DAMAGE: return scene_damage(world, placed(scene, command->damage.point), command);
    case LS_SCENE_DETACH: return scene_detach(world, command);
    case LS_SCENE_DISABLE_CONTACT: return unless_absent(ls_contact_disable(world, edit->a, edit->b));
    case LS_SCENE_SET_CONTACT_MATERIAL:
        return unless_absent(
            ls_contact_set_material(world, edit->a, edit->b, edit->part, edit->friction, edit->restitution));
    case LS_SCENE_SET_CONTACT_SURFACE_VELOCITY:
        return unless_absent(ls_contact_set_surface_velocity(world, edit->a, edit->b, edit->part, edit->velocity));
    case LS_SCENE_SET_BROAD_PHASE: return set_broad_phase(scene, world, command);
    default: return scene_direct_deformable(world, scene->origin, command->op, &command->deformable);
    }
}

ls_result ls_scene_populate(const ls_scene *scene, ls_world *world)
{
    ls_result result = ls_world_set_settings(world, &scene->settings);
    if (scene->bundle && result == LS_OK) result = ls_world_add_bundle(world, scene->bundle);
    for (uint32_t i = 0; i < scene->body_count && result == LS_OK; ++i)
        result = create_body_with_shapes(scene, world, &scene->bodies[i]);
    for (uint32_t i = 0; i < scene->ragdoll_count && result == LS_OK; ++i)
        result = scene_create_ragdoll(scene, world, scene->ragdolls[i]);
    for (uint32_t i = 0; i < scene->joint_count && result == LS_OK; ++i)
        result = scene_create_joint(scene, world, &scene->joints[i]);
    for (uint32_t i = 0; i < scene->opening_count && result == LS_OK; ++i)
        result = scene_apply_command(scene, world, &scene->opening[i]);
    return result;
}

static uint32_t commands_before(const ls_scene_command *commands, uint32_t count, uint64_t step)
{
    uint32_t low = 0;
    uint32_t high = count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (commands[middle].step < step)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static ls_result apply_step(const ls_scene *scene, ls_world *world, uint64_t step, uint32_t *refused)
{
    const uint32_t first = commands_before(scene->commands, scene->command_count, step);
    for (uint32_t i = first; i < scene->command_count && scene->commands[i].step == step; ++i) {
        const ls_result result = scene_apply_command(scene, world, &scene->commands[i]);
        if (result == LS_OK) continue;
        *refused = scene->commands[i].listed;
        return result;
    }
    return LS_OK;
}

static ls_result run_step(const ls_scene *scene, ls_world *world, uint64_t step, uint32_t *refused)
{
    const uint64_t earliest = step > scene->longest_edit ? step - scene->longest_edit : 0;
    const uint32_t first = commands_before(scene->edits, scene->edit_count, earliest);
    bool split = false;
    for (uint32_t i = first; i < scene->edit_count && scene->edits[i].step <= step; ++i) {
        if (scene->edits[i].contact.last_step < step) continue;
        ls_result result = split ? LS_OK : ls_world_collide(world);
        if (result != LS_OK) return result;
        split = true;
        result = scene_apply_command(scene, world, &scene->edits[i]);
        if (result == LS_OK) continue;
        *refused = scene->edits[i].listed;
        return result;
    }
    return split ? ls_world_solve(world) : ls_world_step(world);
}

ls_result ls_scene_apply(const ls_scene *scene, ls_world *world, uint64_t step)
{
    uint32_t refused = 0;
    return apply_step(scene, world, step, &refused);
}

const char *scene_refusal(const ls_world *world)
{
    /* The place in the file says more than the library's name for the command, as in "shape_create 7: ". */
    const char *message = ls_world_error(world);
    const char *colon = strstr(message, ": ");
    if (colon && memchr(message, '_', strcspn(message, " "))) message = colon + 2;
    return message;
}

ls_result ls_scene_step_or_explain(const ls_scene *scene, ls_world *world, ls_error *error)
{
    const uint64_t step = ls_world_step_number(world);
    uint32_t refused = 0;
    ls_result result = apply_step(scene, world, step, &refused);
    if (result == LS_OK) result = run_step(scene, world, step, &refused);
    if (result == LS_OK || !error) return result;
    error->code = result;
    if (refused)
        snprintf(error->message, sizeof error->message, "commands[%" PRIu32 "]: at step %" PRIu64 ": %s", refused - 1,
                 step, scene_refusal(world));
    else
        snprintf(error->message, sizeof error->message, "step %" PRIu64 ": %s", step, ls_world_error(world));
    return result;
}

ls_result ls_scene_step(const ls_scene *scene, ls_world *world)
{
    return ls_scene_step_or_explain(scene, world, NULL);
}
