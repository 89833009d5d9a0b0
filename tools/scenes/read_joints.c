#include "apply.h"
#include "reader.h"

#include <inttypes.h>

#define LOCKABLE_AXES "x", "y", "z", "twist", "swing_y", "swing_z"

static float number(json_node object, const char *name, float fallback)
{
    return json_float(json_field(&object, name), fallback);
}

static float amount(json_node object, const char *name, float fallback)
{
    return json_not_negative(json_field(&object, name), fallback);
}

static float required_amount(json_node object, const char *name)
{
    return json_not_negative(json_required(&object, name), 0);
}

/* Whether it is there, and is an object of those fields. */
#define IS_GIVEN(node, ...) ((node).value && json_is_object_of(node, (const char *const[]){__VA_ARGS__, NULL}))

static void read_axis(json_node node, uint32_t axis, ls_scene_joint_changes *changes)
{
    if (!IS_GIVEN(node, "limit", "spring", "motor")) return;
    const json_node limit = json_field(&node, "limit");
    const json_node spring = json_field(&node, "spring");
    const json_node motor = json_field(&node, "motor");
    const uint8_t bit = (uint8_t)(1U << axis);
    if (IS_GIVEN(limit, "lower", "upper", "hertz", "damping")) {
        changes->limited |= bit;
        changes->limits[axis].lower = number(limit, "lower", -LS_UNLIMITED);
        changes->limits[axis].upper = number(limit, "upper", LS_UNLIMITED);
        changes->limits[axis].hertz = amount(limit, "hertz", 0);
        changes->limits[axis].damping = amount(limit, "damping", 1);
    }
    if (IS_GIVEN(spring, "target", "hertz", "damping", "max_force")) {
        changes->sprung |= bit;
        changes->springs[axis].target = number(spring, "target", 0);
        changes->springs[axis].hertz = required_amount(spring, "hertz");
        changes->springs[axis].damping = amount(spring, "damping", 1);
        changes->springs[axis].max_force = amount(spring, "max_force", LS_UNLIMITED);
    }
    if (IS_GIVEN(motor, "speed", "max_force")) {
        changes->motored |= bit;
        changes->motors[axis].speed = number(motor, "speed", 0);
        changes->motors[axis].max_force = required_amount(motor, "max_force");
    }
}

static void read_drives(json_node node, ls_scene_joint_changes *changes)
{
    static const char *const names[] = {LOCKABLE_AXES, "distance", "cone", NULL};
    const json_node axes = json_field(&node, "axes");
    const json_node spring = json_field(&node, "rotation_spring");
    const json_node motor = json_field(&node, "rotation_motor");
    if (axes.value && json_is_object_of(axes, names))
        for (uint32_t axis = 0; axis < LS_AXIS_COUNT; ++axis) read_axis(json_field(&axes, names[axis]), axis, changes);
    if (IS_GIVEN(spring, "target", "hertz", "damping", "max_torque")) {
        changes->has_rotation_spring = true;
        changes->rotation_spring.target = json_rotation(json_field(&spring, "target"));
        changes->rotation_spring.hertz = required_amount(spring, "hertz");
        changes->rotation_spring.damping = amount(spring, "damping", 1);
        changes->rotation_spring.max_torque = amount(spring, "max_torque", LS_UNLIMITED);
    }
    if (IS_GIVEN(motor, "velocity", "max_torque")) {
        changes->has_rotation_motor = true;
        changes->rotation_motor.velocity = json_vec3(json_field(&motor, "velocity"), (ls_vec3){0});
        changes->rotation_motor.max_torque = required_amount(motor, "max_torque");
    }
}

/* The fields that a joint and a change to it have in common. */
#define CHANGEABLE_FIELDS \
    "collide", "locked", "break_force", "break_torque", "axes", "rotation_spring", "rotation_motor", "link"

static void read_changeable(json_node node, ls_scene_joint *joint)
{
    static const char *const lockable[] = {LOCKABLE_AXES, NULL};
    ls_joint_def *def = &joint->def;
    const json_node locked = json_field(&node, "locked");
    if (locked.value) def->locked = 0;
    JSON_EACH_ITEM (item, &locked) def->locked |= 1U << json_choice(item, lockable, 0);
    def->collide = json_bool(json_field(&node, "collide"), def->collide);
    def->break_force = amount(node, "break_force", def->break_force);
    def->break_torque = amount(node, "break_torque", def->break_torque);
    joint->changes.has_link = json_field(&node, "link").value != NULL;
    joint->changes.link = json_bool(json_field(&node, "link"), false);
    read_drives(node, &joint->changes);
}

static bool has(json_node object, const char *name)
{
    return json_field(&object, name).value != NULL;
}

static void read_placement(json_node node, ls_scene_joint *joint)
{
    const json_node axis = json_field(&node, "axis");
    joint->anchor = json_position(json_required(&node, "anchor"));
    joint->has_anchor_b = has(node, "anchor_b");
    joint->anchor_b = json_position(json_field(&node, "anchor_b"));
    joint->has_axis = axis.value != NULL;
    joint->axis = json_vec3(axis, (ls_vec3){1, 0, 0});
    joint->has_rotation = has(node, "rotation");
    joint->rotation = json_rotation(json_field(&node, "rotation"));
    joint->has_length = has(node, "length");
    joint->def.length = amount(node, "length", 0);
    if (joint->axis.x == 0 && joint->axis.y == 0 && joint->axis.z == 0) json_fail(axis, "it has no direction");
    if (joint->has_axis && joint->has_rotation) json_fail(axis, "give an axis or a rotation, not both");
    if (joint->has_length && joint->def.type != LS_JOINT_DISTANCE)
        json_fail(json_field(&node, "length"), "only a distance joint has a length");
}

ls_scene_joint read_joint(scene_reader *reader, json_node node)
{
    static const char *const fields[] = {"key",  "type",     "bodies", "anchor",          "anchor_b",
                                         "axis", "rotation", "length", CHANGEABLE_FIELDS, NULL};
    static const char *const types[] = {"ball", "fixed", "hinge", "slider", "distance", "six_dof", NULL};
    ls_scene_joint joint = {0};
    if (!json_is_object_of(node, fields)) return joint;
    ls_body bodies[2] = {{0}};
    const json_node keys = json_required(&node, "bodies");
    if (json_is_array_of(keys, 2, "the keys of two bodies")) {
        JSON_EACH_ITEM (item, &keys) bodies[item.index] = read_body_key(reader, item);
    }
    joint.def = ls_joint_default(json_choice(json_required(&node, "type"), types, LS_JOINT_BALL), bodies[0], bodies[1]);
    joint.def.key = json_integer(json_field(&node, "key"), 1, JSON_MAX_INTEGER, 0);
    read_placement(node, &joint);
    read_changeable(node, &joint);
    check_rehearsal(reader, node, scene_create_joint(&reader->draft.scene, reader->rehearsal, &joint));
    return joint;
}

static void read_frames(json_node node, ls_scene_joint *joint)
{
    if (!IS_GIVEN(node, "anchor_a", "rotation_a", "anchor_b", "rotation_b")) return;
    joint->changes.has_frames = true;
    joint->def.anchor_a = json_vec3(json_required(&node, "anchor_a"), (ls_vec3){0});
    joint->def.anchor_b = json_vec3(json_required(&node, "anchor_b"), (ls_vec3){0});
    joint->def.rotation_a = json_rotation(json_field(&node, "rotation_a"));
    joint->def.rotation_b = json_rotation(json_field(&node, "rotation_b"));
}

void read_set_joint(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node key = json_required(&node, "joint");
    const json_node value = json_required(&node, "value");
    const ls_joint target = {read_key_or_bone(reader, key)};
    ls_scene_joint *joint = &command->joint;
    *joint = (ls_scene_joint){.def.size = sizeof joint->def};
    if (ls_joint_get(reader->rehearsal, target, &joint->def) != LS_OK)
        json_fail(key, "no joint has the key %" PRIu64 " at this point of the scene", target.key);
    if (!IS_GIVEN(value, CHANGEABLE_FIELDS, "frames", "broken")) return;
    read_changeable(value, joint);
    read_frames(json_field(&value, "frames"), joint);
    joint->changes.has_collide = has(value, "collide");
    joint->changes.has_strength = has(value, "break_force") || has(value, "break_torque");
    joint->changes.has_locked = has(value, "locked");
    joint->changes.has_broken = has(value, "broken");
    joint->changes.broken = json_bool(json_field(&value, "broken"), false);
    check_rehearsal(reader, value, scene_change_joint(reader->rehearsal, target, joint));
}

void read_link_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node value = json_required(&node, "value");
    command->link.joint.key = read_key_or_bone(reader, json_required(&node, "joint"));
    command->link.value =
        cJSON_IsArray(value.value) ? json_vec3(value, (ls_vec3){0}) : (ls_vec3){json_float(value, 0), 0, 0};
    rehearse(reader, node, command);
}
