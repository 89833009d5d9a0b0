#include "reader.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_OP_FIELDS = 8 };

static void read_create(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node body = json_required(&node, "body");
    command->body = read_body(reader, body, &command->target);
    read_asleep(reader, body, command->target);
}

static void read_pose(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node position = json_field(&node, "position");
    const json_node rotation = json_field(&node, "rotation");
    if (!position.value && !rotation.value) json_fail(node, "it needs a position, a rotation or both");
    command->pose.has_position = position.value != NULL;
    command->pose.position = json_position(position);
    command->pose.has_rotation = rotation.value != NULL;
    command->pose.rotation = json_rotation(rotation);
    rehearse(reader, node, command);
}

static void read_vector_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->value = json_vec3(json_required(&node, "value"), (ls_vec3){0});
    const json_node point = json_field(&node, "point");
    command->at_point = point.value != NULL;
    command->point = json_position(point);
    rehearse(reader, node, command);
}

static void read_push(scene_reader *reader, json_node node, ls_scene_command *command)
{
    static const char *const modes[] = {"force", "impulse", "acceleration", "velocity_change", "set_velocity", NULL};
    const json_node linear = json_field(&node, "linear");
    const json_node angular = json_field(&node, "angular");
    command->push.mode = json_choice(json_required(&node, "mode"), modes, 0);
    command->push.has_linear = linear.value != NULL;
    command->push.linear = json_vec3(linear, (ls_vec3){0});
    command->push.has_angular = angular.value != NULL;
    command->push.angular = json_vec3(angular, (ls_vec3){0});
    command->push.wake = json_bool(json_field(&node, "wake"), true);
    rehearse(reader, node, command);
}

static void read_wake(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->seconds = json_not_negative(json_field(&node, "seconds"), 0);
    rehearse(reader, node, command);
}

void read_body_pair(scene_reader *reader, json_node node, ls_scene_command *command)
{
    if (!json_is_array_of(node, 2, "the keys of two bodies")) return;
    const json_node first = json_first_item(&node);
    command->pair.a = read_body_key(reader, first).key;
    command->pair.b = read_body_key(reader, json_next_item(first)).key;
}

void read_layer_pair(scene_reader *reader, json_node node, ls_scene_command *command)
{
    (void)reader;
    if (!json_is_array_of(node, 2, "two layers")) return;
    const json_node first = json_first_item(&node);
    command->pair.a = json_integer(first, 0, LS_LAYERS - 1, 0);
    command->pair.b = json_integer(json_next_item(first), 0, LS_LAYERS - 1, 0);
}

static void read_ignore(scene_reader *reader, json_node node, ls_scene_command *command)
{
    read_body_pair(reader, json_required(&node, "bodies"), command);
    command->pair.collide = !json_bool(json_field(&node, "value"), true);
    rehearse(reader, node, command);
}

static void read_set_layers(scene_reader *reader, json_node node, ls_scene_command *command)
{
    read_layer_pair(reader, json_required(&node, "layers"), command);
    command->pair.collide = json_bool(json_required(&node, "collide"), true);
    rehearse(reader, node, command);
}

static void read_create_shape(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->shape = read_shape(reader, json_required(&node, "shape"), command->target);
}

static void read_create_joint(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->joint = read_joint(reader, json_required(&node, "joint"));
}

static void read_destroy_joint(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->joint.def.key = read_key_or_bone(reader, json_required(&node, "joint"));
    rehearse(reader, node, command);
}

#define OP(its_name, reader, ...) .name = (its_name), .read = (reader), .fields = {"step", "op", __VA_ARGS__}
/* One whose `body` is a key. */
#define BODY_OP(its_name, reader, ...) OP(its_name, reader, "body", __VA_ARGS__), .has_target = true
#define EDIT_OP(its_name, ...) \
    OP(its_name, read_contact_edit, "last_step", "bodies", "shapes", __VA_ARGS__), .is_edit = true
static const struct {
    const char *name;
    op_reader *read; /* NULL if there is no more to read */
    const char *fields[MAX_OP_FIELDS + 1];
    bool has_target, is_edit;
} ops[] = {
    [LS_SCENE_CREATE] = {OP("create", read_create, "body")},
    [LS_SCENE_DESTROY] = {BODY_OP("destroy", NULL, NULL)},
    [LS_SCENE_SET_POSE] = {BODY_OP("set_pose", read_pose, "position", "rotation")},
    [LS_SCENE_SET_VELOCITY] = {BODY_OP("set_velocity", read_vector_op, "value")},
    [LS_SCENE_SET_ANGULAR_VELOCITY] = {BODY_OP("set_angular_velocity", read_vector_op, "value")},
    [LS_SCENE_SET_DAMPING] = {BODY_OP("set_damping", read_set_damping, "linear_damping", "angular_damping")},
    [LS_SCENE_IMPULSE] = {BODY_OP("impulse", read_vector_op, "value", "point")},
    [LS_SCENE_ANGULAR_IMPULSE] = {BODY_OP("angular_impulse", read_vector_op, "value")},
    [LS_SCENE_FORCE] = {BODY_OP("force", read_vector_op, "value", "point")},
    [LS_SCENE_TORQUE] = {BODY_OP("torque", read_vector_op, "value")},
    [LS_SCENE_CREATE_SHAPE] = {BODY_OP("create_shape", read_create_shape, "shape")},
    [LS_SCENE_DESTROY_SHAPE] = {BODY_OP("destroy_shape", read_shape_op, "shape")},
    [LS_SCENE_SET_MATERIAL] = {BODY_OP("set_material", read_shape_op, "shape", "friction", "restitution")},
    [LS_SCENE_CREATE_JOINT] = {OP("create_joint", read_create_joint, "joint")},
    [LS_SCENE_DESTROY_JOINT] = {OP("destroy_joint", read_destroy_joint, "joint")},
    [LS_SCENE_SET_JOINT] = {OP("set_joint", read_set_joint, "joint", "value")},
    [LS_SCENE_SET_SETTINGS] = {OP("set_settings", read_set_settings, "value")},
    [LS_SCENE_SET_OPTIONS] = {BODY_OP("set_options", read_set_options, "value")},
    [LS_SCENE_ENABLE] = {BODY_OP("enable", NULL, NULL)},
    [LS_SCENE_DISABLE] = {BODY_OP("disable", NULL, NULL)},
    [LS_SCENE_SET_TYPE] = {BODY_OP("set_type", read_set_type, "value")},
    [LS_SCENE_SET_TARGET] = {BODY_OP("set_target", read_pose, "position", "rotation")},
    [LS_SCENE_OVERRIDE_MASS] = {BODY_OP("override_mass", read_override_mass, "value")},
    [LS_SCENE_WAKE] = {BODY_OP("wake", read_wake, "seconds")},
    [LS_SCENE_SLEEP] = {BODY_OP("sleep", NULL, NULL)},
    [LS_SCENE_PUSH] = {BODY_OP("push", read_push, "mode", "linear", "angular", "wake")},
    [LS_SCENE_IGNORE] = {OP("ignore", read_ignore, "bodies", "value")},
    [LS_SCENE_SET_LAYERS] = {OP("set_layers", read_set_layers, "layers", "collide")},
    [LS_SCENE_SET_SHAPE] = {BODY_OP("set_shape", read_set_shape, "shape", "value")},
    [LS_SCENE_SET_TRIANGLE_MATERIAL] = {BODY_OP("set_triangle_material", read_set_triangle_material, "shape",
                                                "material", "value")},
    [LS_SCENE_EDIT_HEIGHT_FIELD] = {BODY_OP("edit_height_field", read_edit_height_field, "shape", "column", "row",
                                            "heights", "materials")},
    [LS_SCENE_CREATE_CHARACTER] = {BODY_OP("create_character", read_character_op, "value")},
    [LS_SCENE_DESTROY_CHARACTER] = {BODY_OP("destroy_character", NULL, NULL)},
    [LS_SCENE_SET_CHARACTER] = {BODY_OP("set_character", read_character_op, "value")},
    [LS_SCENE_WALK] = {BODY_OP("walk", read_vector_op, "value")},
    [LS_SCENE_MOVE] = {BODY_OP("move", read_vector_op, "value")},
    [LS_SCENE_JUMP] = {BODY_OP("jump", read_vector_op, "value")},
    [LS_SCENE_CREATE_VEHICLE] = {BODY_OP("create_vehicle", read_create_vehicle, "value")},
    [LS_SCENE_DESTROY_VEHICLE] = {BODY_OP("destroy_vehicle", NULL, NULL)},
    [LS_SCENE_SET_VEHICLE] = {BODY_OP("set_vehicle", read_set_vehicle, "value")},
    [LS_SCENE_SET_WHEEL] = {BODY_OP("set_wheel", read_wheel_op, "wheel", "value")},
    [LS_SCENE_REMOVE_WHEEL] = {BODY_OP("remove_wheel", read_wheel_op, "wheel")},
    [LS_SCENE_DRIVE] = {BODY_OP("drive", read_drive, "throttle", "steer", "brake", "handbrake", "clutch")},
    [LS_SCENE_SET_GEAR] = {BODY_OP("set_gear", read_set_gear, "value")},
    [LS_SCENE_SET_ARTICULATION_POSE] = {BODY_OP("set_articulation_pose", read_pose, "position", "rotation")},
    [LS_SCENE_SET_LINK_POSITION] = {OP("set_link_position", read_link_op, "joint", "value")},
    [LS_SCENE_SET_LINK_SPEED] = {OP("set_link_speed", read_link_op, "joint", "value")},
    [LS_SCENE_LINK_FORCE] = {OP("link_force", read_link_op, "joint", "value")},
    [LS_SCENE_CREATE_RAGDOLL] = {OP("create_ragdoll", read_create_ragdoll, "ragdoll")},
    [LS_SCENE_DESTROY_RAGDOLL] = {OP("destroy_ragdoll", read_ragdoll_op, "ragdoll")},
    [LS_SCENE_POSE_RAGDOLL] = {OP("pose_ragdoll", read_ragdoll_op, "ragdoll", "poses", "position", "rotation")},
    [LS_SCENE_DRIVE_RAGDOLL] = {OP("drive_ragdoll", read_ragdoll_op, "ragdoll", "poses", "hertz", "damping",
                                   "max_torque")},
    [LS_SCENE_FOLLOW_POSES] = {OP("follow_poses", read_ragdoll_op, "ragdoll", "poses", "position", "rotation")},
    [LS_SCENE_SET_KINEMATIC] = {OP("set_kinematic", read_ragdoll_op, "ragdoll", "bone", "value")},
    [LS_SCENE_ANCHOR] = {BODY_OP("anchor", read_anchor, "lower", "upper")},
    [LS_SCENE_DAMAGE] = {BODY_OP("damage", read_damage, "point", "radius", "value")},
    [LS_SCENE_DETACH] = {BODY_OP("detach", read_detach, "chunk")},
    [LS_SCENE_CREATE_DEFORMABLE] = {OP("create_deformable", read_create_deformable, "deformable")},
    [LS_SCENE_DESTROY_DEFORMABLE] = {OP("destroy_deformable", read_deformable_op, "deformable")},
    [LS_SCENE_SET_DEFORMABLE] = {OP("set_deformable", read_deformable_op, "deformable", "value")},
    [LS_SCENE_PUSH_POINTS] = {OP("push_points", read_deformable_op, "deformable", "center", "radius", "velocity",
                                 "outward")},
    [LS_SCENE_ATTACH_POINT] = {OP("attach_point", read_deformable_op, "deformable", "point", "body", "anchor",
                                  "compliance")},
    [LS_SCENE_DETACH_POINT] = {OP("detach_point", read_deformable_op, "deformable", "point")},
    [LS_SCENE_SET_CLOTH] = {OP("set_cloth", read_set_cloth, "deformable", "value")},
    [LS_SCENE_SET_SOFT_BODY] = {OP("set_soft_body", read_soft_body_op, "deformable", "value")},
    [LS_SCENE_SET_SOFT_MATERIAL] = {OP("set_soft_material", read_soft_body_op, "deformable", "first", "count",
                                       "value")},
    [LS_SCENE_SET_PARTICLES] = {OP("set_particles", read_particles_op, "deformable", "value")},
    [LS_SCENE_SET_PARTICLE_MATERIAL] = {OP("set_particle_material", read_particles_op, "deformable", "material",
                                           "value")},
    [LS_SCENE_ADD_PARTICLES] = {OP("add_particles", read_particles_op, "deformable", "value")},
    [LS_SCENE_REMOVE_PARTICLES] = {OP("remove_particles", read_particles_op, "deformable", "center", "half_extents",
                                      "material")},
    [LS_SCENE_DISABLE_CONTACT] = {EDIT_OP("disable_contact", NULL)},
    [LS_SCENE_SET_CONTACT_MATERIAL] = {EDIT_OP("set_contact_material", "part", "friction", "restitution")},
    [LS_SCENE_SET_CONTACT_SURFACE_VELOCITY] = {EDIT_OP("set_contact_surface_velocity", "part", "value")},
};

typedef struct listed_command {
    json_node node;
    uint64_t step;
    ls_scene_op op;
} listed_command;

/* The ops are too many to list in a message. */
static ls_scene_op read_op(json_node node)
{
    const char *name = json_text(node);
    if (!name) return LS_SCENE_CREATE;
    for (size_t i = 0; i < COUNT_OF(ops); ++i)
        if (strcmp(name, ops[i].name) == 0) return (ls_scene_op)i;
    json_fail(node, "unknown op \"%.64s\"; docs/scene-files.md lists them", name);
    return LS_SCENE_CREATE;
}

static listed_command read_step_and_op(json_node node)
{
    listed_command listed = {.node = node};
    if (!cJSON_IsObject(node.value)) json_fail(node, "expected an object with a step and an op");
    listed.op = read_op(json_required(&node, "op"));
    if (json_is_object_of(node, ops[listed.op].fields))
        listed.step = json_integer(json_required(&node, "step"), 0, JSON_MAX_INTEGER, 0);
    return listed;
}

static int in_order_of_effect(const void *first, const void *second)
{
    const listed_command *a = first;
    const listed_command *b = second;
    if (a->step != b->step) return a->step < b->step ? -1 : 1;
    if (ops[a->op].is_edit != ops[b->op].is_edit) return ops[a->op].is_edit ? 1 : -1;
    return (a->node.index > b->node.index) - (a->node.index < b->node.index);
}

static void read_command(scene_reader *reader, const listed_command *listed)
{
    reader->step = listed->step;
    reader->listed = listed->node.index + 1;
    ls_scene_command command = {.step = reader->step, .op = listed->op, .listed = reader->listed};
    if (ops[command.op].is_edit) {
        ops[command.op].read(reader, listed->node, &command);
        draft_add_edit(&reader->draft, &command);
        return;
    }
    /* It takes its place first, since reading it may add follow-ups. */
    const uint32_t place = reader->draft.scene.command_count;
    draft_add_command(&reader->draft, &command);
    if (ops[command.op].has_target) command.target = read_body_key(reader, json_required(&listed->node, "body"));
    if (ops[command.op].read)
        ops[command.op].read(reader, listed->node, &command);
    else
        rehearse(reader, listed->node, &command);
    if (!draft_failed(&reader->draft)) reader->draft.scene.commands[place] = command;
}

void read_commands(scene_reader *reader, json_node node)
{
    listed_command *list = calloc((size_t)cJSON_GetArraySize(node.value) + 1, sizeof *list);
    if (!list) {
        json_fail(node, "out of memory");
        return;
    }
    size_t count = 0;
    JSON_EACH_ITEM (item, &node) list[count++] = read_step_and_op(item);
    qsort(list, count, sizeof *list, in_order_of_effect);
    for (size_t i = 0; i < count && !draft_failed(&reader->draft); ++i) read_command(reader, &list[i]);
    free(list);
}
