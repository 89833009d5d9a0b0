/* The commands: their arguments, and the one list that all else is made from. */
#pragma once
#include "core/world/joint_args.h"
#include "core/world/world.h"

typedef struct ls_body_create_args {
    uint64_t body;
    ls_position position;
    ls_quat rotation;
    ls_vec3 velocity, angular_velocity;
    float linear_damping, angular_damping;
    ls_body_options options;
    uint32_t type;
    char name[LS_MAX_NAME_BYTES + 1];
} ls_body_create_args;

typedef struct ls_body_args {
    uint64_t body;
} ls_body_args;

typedef struct ls_body_pose_args {
    uint64_t body;
    ls_position position;
    ls_quat rotation;
} ls_body_pose_args;

typedef struct ls_body_damping_args {
    uint64_t body;
    float linear_damping, angular_damping;
} ls_body_damping_args;

/* Each command gives `value` its own name. */
typedef struct ls_body_vector_args {
    uint64_t body;
    ls_vec3 value;
} ls_body_vector_args;

typedef struct ls_body_point_args {
    uint64_t body;
    ls_position point;
    ls_vec3 value;
} ls_body_point_args;

typedef struct ls_shape_args {
    uint64_t body;
    uint32_t number;
} ls_shape_args;

typedef struct ls_body_push_args {
    uint64_t body;
    uint32_t mode, wake;
    ls_vec3 linear, angular;
} ls_body_push_args;

typedef struct ls_body_options_args {
    uint64_t body;
    ls_body_options options;
} ls_body_options_args;

typedef struct ls_body_type_args {
    uint64_t body;
    uint32_t type;
} ls_body_type_args;

typedef struct ls_body_wake_args {
    uint64_t body;
    float seconds;
} ls_body_wake_args;

typedef struct ls_layers_args {
    uint32_t layer_a, layer_b, collide;
} ls_layers_args;

typedef struct ls_ignored_args {
    uint64_t body_a, body_b;
    uint32_t ignored;
} ls_ignored_args;

/* A command being carried out. */
typedef struct ls_order {
    union {
        ls_tuning settings;
        ls_body_create_args body_create;
        ls_body_args body;
        ls_body_pose_args pose;
        ls_body_damping_args damping;
        ls_body_vector_args vector;
        ls_body_point_args point;
        ls_shape_record shape_create;
        ls_shape_args shape;
        ls_body_push_args push;
        ls_body_options_args options;
        ls_body_type_args type;
        ls_body_wake_args wake;
        ls_mass_record mass;
        ls_layers_args layers;
        ls_ignored_args ignored;
        ls_material_record material;
        ls_height_tile tile;
        ls_contact_args contact;
        ls_joint_create_args joint_create;
        ls_joint_args joint;
        ls_joint_axis_args joint_axis;
        uint64_t fields[LS_MAX_RECORD_SIZE / 8];
    } args;
    ls_asset *asset;
    /* Ids, which the check finds for the action. */
    uint32_t bodies[2], part;
} ls_order;

/* X(name, check, its arguments' type, their last member). A check resolves keys and reserves memory, and changes no
 * state. The action, ls_do_<name>, cannot fail. The fields of <name> are in command_table.c. */
#define LS_EACH_COMMAND(X)                                                          \
    X(world_set_settings, settings, ls_tuning, length_scale)                        \
    X(world_set_layers_collide, layers, ls_layers_args, collide)                    \
    X(body_create, body_create, ls_body_create_args, name)                          \
    X(body_destroy, body, ls_body_args, body)                                       \
    X(body_set_pose, pose, ls_body_pose_args, rotation)                             \
    X(body_set_velocity, movable_body, ls_body_vector_args, value)                  \
    X(body_set_angular_velocity, movable_body, ls_body_vector_args, value)          \
    X(body_set_damping, body, ls_body_damping_args, angular_damping)                \
    X(body_apply_impulse, dynamic_body, ls_body_vector_args, value)                 \
    X(body_apply_impulse_at, dynamic_body, ls_body_point_args, value)               \
    X(body_apply_angular_impulse, dynamic_body, ls_body_vector_args, value)         \
    X(body_apply_force, dynamic_body, ls_body_vector_args, value)                   \
    X(body_apply_force_at, dynamic_body, ls_body_point_args, value)                 \
    X(body_apply_torque, dynamic_body, ls_body_vector_args, value)                  \
    X(body_push, dynamic_body, ls_body_push_args, angular)                          \
    X(body_set_options, body, ls_body_options_args, options)                        \
    X(body_set_type, type, ls_body_type_args, type)                                 \
    X(body_set_target, target, ls_body_pose_args, rotation)                         \
    X(body_override_mass, mass, ls_mass_record, inertia_rotation)                   \
    X(body_wake, dynamic_body, ls_body_wake_args, seconds)                          \
    X(body_sleep, sleep, ls_body_args, body)                                        \
    X(body_set_ignored, ignored, ls_ignored_args, ignored)                          \
    X(shape_create, shape_create, ls_shape_record, user_data)                       \
    X(shape_destroy, shape, ls_shape_args, number)                                  \
    X(shape_set, shape_set, ls_shape_record, user_data)                             \
    X(shape_set_triangle_material, triangle_material, ls_material_record, material) \
    X(height_field_set_tile, tile, ls_height_tile, materials)                       \
    LS_EACH_JOINT_COMMAND(X)                                                        \
    LS_EACH_CONTACT_COMMAND(X)

/* These are the only ones within a split step. */
#define LS_EACH_CONTACT_COMMAND(X)                                 \
    X(contact_disable, contact_pair, ls_contact_args, shape_b)     \
    X(contact_set_material, contact, ls_contact_args, restitution) \
    X(contact_set_surface_velocity, contact, ls_contact_args, velocity)

#define LS_NUMBER(name, check, args, last) LS_COMMAND_##name,
#define LS_MODULE_NUMBER(name) LS_COMMAND_##name,
typedef enum ls_command_type {
    LS_EACH_COMMAND(LS_NUMBER) LS_EACH_MODULE_COMMAND(LS_MODULE_NUMBER) LS_COMMAND_TYPES
} ls_command_type;
#undef LS_MODULE_NUMBER
#undef LS_NUMBER

#define LS_FIRST_MODULE_COMMAND (LS_COMMAND_contact_set_surface_velocity + 1)

static inline bool ls_command_is_for_deformables(uint32_t type)
{
    return type >= LS_COMMAND_deformable_destroy;
}

typedef ls_result ls_command_check(ls_world *world, ls_order *order);
typedef void ls_command_action(ls_world *world, const ls_order *order);

#define LS_DECLARE(name, check, args, last) ls_command_action ls_do_##name;
LS_EACH_COMMAND(LS_DECLARE)
#undef LS_DECLARE

/* A module's arguments are the bytes at the start of an order's `args`. */
typedef struct ls_command_row {
    ls_layout layout;
    ls_command_check *check;
    ls_command_action *action;
} ls_command_row;

#define LS_DECLARE(name) extern const ls_command_row ls_##name##_command;
LS_EACH_MODULE_COMMAND(LS_DECLARE)
#undef LS_DECLARE

ls_command_check ls_check_settings, ls_check_layers, ls_check_type, ls_check_target, ls_check_mass, ls_check_sleep,
    ls_check_ignored, ls_check_shape_set, ls_check_triangle_material, ls_check_tile, ls_check_body_create,
    ls_check_body, ls_check_pose, ls_check_movable_body, ls_check_dynamic_body, ls_check_shape_create, ls_check_shape,
    ls_check_contact_pair, ls_check_contact, LS_JOINT_CHECKS;

/* ls_world_execute for the public setters. The order's keys are resolved in place. While a step runs in
 * the background, it queues the command. */
ls_result ls_submit(ls_world *world, ls_command_type type, ls_order *order);

/* Only checks the command. */
ls_result ls_rehearse(ls_world *world, ls_command_type type, ls_order *order);

/* What the commands share. */

ls_order ls_body_create_order(const ls_body_def *def);
ls_result ls_find_body(ls_world *world, uint64_t key, uint32_t *id);
/* Takes 0 to the counter's next key, and refuses one that is in use or that the counter has passed. Of parts,
 * only a ragdoll's are made by the core's commands. */
ls_result ls_resolve_key(ls_world *world, ls_section section, uint64_t *key);
void ls_claim_key(ls_world *world, uint64_t key);
/* In place of ls_resolve_key, for a key from state/part_keys.h. */
ls_result ls_check_part_key(ls_world *world, ls_section section, uint64_t key);
/* Only a replay may name a key from the counter's range. */
ls_result ls_check_callers_key(ls_world *world, uint64_t key);

ls_result ls_check_rotation(ls_quat rotation, ls_error *error);
ls_quat ls_unit_rotation(ls_quat rotation);
ls_result ls_check_mass_record(const ls_mass_record *own, ls_error *error);
/* Whether a shape that exists could be on a body of that type. */
ls_result ls_check_shape_on(const ls_state *state, uint32_t shape, uint32_t body_type, ls_error *error);
/* The geometry and its mass, apart from the pose and the material. */
ls_result ls_check_geometry(const ls_shape_record *shape, const ls_asset *asset, uint32_t body_type, ls_error *error);

/* Wakes the body and starts its rest afresh. Returns its record, for writing. */
ls_body_record *ls_disturb(ls_world *world, uint32_t body);
/* Brought within the ranges that a dynamic body may have. */
ls_mass ls_stored_mass(ls_mass mass);
/* It wakes the body. */
void ls_update_mass(ls_world *world, uint32_t id);
/* Brings a shape's contacts into line with its filter and materials, and wakes what that may affect. */
void ls_refilter_shape(ls_world *world, uint32_t shape);
/* Destroys a contact, and wakes its bodies if they touched. */
void ls_end_contact(ls_world *world, uint32_t contact);
/* A kinematic body joins no island, so it has to wake what it will drag along. */
void ls_set_in_motion(ls_world *world, uint32_t id);
/* If the body has a target, forgets it and the velocity that it gave. */
void ls_drop_target(ls_world *world, uint32_t id);
/* Makes a body's links follow its record's role, options and wakefulness. */
void ls_relink_body(ls_world *world, uint32_t id);
void ls_remove_shape(ls_world *world, uint32_t shape);
void ls_remove_joint(ls_world *world, uint32_t joint);
/* Has the broad phase look again at two bodies that a joint may have kept from colliding. */
void ls_unpair_joined(ls_world *world, uint32_t joint);
