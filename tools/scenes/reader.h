/* Reads the parts of a scene file. Each part is also given to a world that never steps, the rehearsal, so the library's
 * own rules decide what is valid, and a refusal is reported at the part's place before anything runs. */
#pragma once
#include "fields.h"

typedef struct named_geometry {
    const char *name;
    ls_asset *asset;
    uint32_t shape_type;
    const ls_shape_def *fitted; /* in place of an asset */
} named_geometry;

typedef struct scene_reader {
    scene_draft draft;
    const char *path;
    ls_world *rehearsal;
    ls_world *mid_step;       /* an empty world between the halves of a step, made for the first contact edit */
    named_geometry *geometry; /* in order of name */
    size_t geometry_count;
    uint64_t step;   /* of the command being read... */
    uint32_t listed; /* ...and its number in the file, from 1; 0 before the commands */
    /* A world does not tell which parts of a mass are overridden, so this hash table does. */
    struct body_override *overrides;
    size_t override_slots;          /* more than the bodies that the file can name */
    struct known_ragdoll *ragdolls; /* likewise for their skeletons */
    size_t ragdoll_slots, ragdoll_count;
} scene_reader;

/* Fails at the node if `result`, of a call on the rehearsal, is a refusal. */
void check_rehearsal(scene_reader *reader, json_node node, ls_result result);
void rehearse(scene_reader *reader, json_node node, const ls_scene_command *command);
/* Rehearses what a definition cannot say, and adds it to the opening or behind the command being read. */
void add_follow_up(scene_reader *reader, json_node node, ls_scene_command command);

void read_geometry(scene_reader *reader, json_node node);
/* Of an object with a `file`. */
named_geometry read_geometry_file(scene_reader *reader, json_node node);
named_geometry find_geometry(const scene_reader *reader, json_node node);
/* A grid is an array of rows. The two readers return NULL for one that is absent. */
ls_height_area grid_size(json_node rows);
const float *read_heights(json_node rows, ls_height_area area);
const uint8_t *read_cell_materials(json_node rows, ls_height_area area);

/* The key of a body that exists at this point of the scene. */
ls_body read_body_key(scene_reader *reader, json_node node);
/* Puts a body that was read from the node to sleep, if it asks for that. */
void read_asleep(scene_reader *reader, json_node node, ls_body body);
/* Makes the body a character, if the node has a value. */
void read_character(scene_reader *reader, json_node node, ls_body body);
/* Makes the body a vehicle, if the node has a value. One with no shapes gets its preset's chassis. */
void read_vehicle(scene_reader *reader, json_node node, ls_body body, bool has_shapes);
/* Each fills `pair` of the command. */
void read_body_pair(scene_reader *reader, json_node node, ls_scene_command *command);
void read_layer_pair(scene_reader *reader, json_node node, ls_scene_command *command);

/* These three create the object in the rehearsal. */
ls_shape_def read_shape(scene_reader *reader, json_node node, ls_body body);
ls_scene_body read_body(scene_reader *reader, json_node node, ls_body *created);
ls_scene_joint read_joint(scene_reader *reader, json_node node);

/* Fills in a command, which has its `target` if it names a body, and tries it on the rehearsal. */
typedef void op_reader(scene_reader *reader, json_node node, ls_scene_command *command);
op_reader read_set_damping, read_set_options, read_set_type, read_override_mass;
op_reader read_shape_op, read_set_shape, read_set_triangle_material, read_edit_height_field;
op_reader read_character_op, read_set_joint, read_set_settings, read_contact_edit;
op_reader read_create_vehicle, read_set_vehicle, read_wheel_op, read_drive, read_set_gear;

/* The key of a body or a joint: a number, or an object that names a ragdoll's bone. */
uint64_t read_key_or_bone(scene_reader *reader, json_node node);
void read_ragdolls(scene_reader *reader, json_node list);
op_reader read_link_op, read_create_ragdoll, read_ragdoll_op;

/* Gives the body its chunks, if the node has a value. */
void read_destructible(scene_reader *reader, json_node node, ls_body body);
op_reader read_anchor, read_damage, read_detach;
/* A shape that is given to no body, and has no number. */
ls_shape_def read_shape_def(scene_reader *reader, json_node node);

void read_deformables(scene_reader *reader, json_node list);
op_reader read_create_deformable, read_deformable_key, read_deformable_op, read_particles_op;
/* For one type: checks the node against these two tables and its own, fills in its part of the command, whose `def` has
 * been read, calls add_deformable, and adds any follow-ups. */
typedef op_reader deformable_reader;
extern const scene_field deformable_fields[], deformable_option_fields[];
void add_deformable(scene_reader *reader, json_node node, const ls_scene_command *command);
deformable_reader read_particle_system;
deformable_reader read_soft_body;
op_reader read_soft_body_op;

deformable_reader read_cloth;
op_reader read_set_cloth;
ls_result cook_cloth_grid(scene_reader *reader, json_node node, ls_asset **cloth, ls_error *error);

void read_commands(scene_reader *reader, json_node node);
