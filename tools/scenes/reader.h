/* Reads the parts of a scene file. Each part is also given to a world that never steps, the rehearsal, so the library's
 * own rules decide what is valid, and a refusal is reported at the part's place before anything runs. */
#pragma once
#include "json.h"

typedef struct named_geometry {
    const char *name;
    ls_asset *asset;
    uint32_t shape_type;
} named_geometry;

typedef struct scene_reader {
    scene_draft draft;
    ls_world *rehearsal;
    named_geometry *geometry; /* in order of name */
    size_t geometry_count;
} scene_reader;

#define SETTINGS_FIELDS                                                                                         \
    "rate", "substeps", "sleep", "gravity", "contact_hertz", "contact_damping", "joint_hertz", "joint_damping", \
        "max_push_speed", "restitution_threshold", "max_speed", "max_angular_speed", "sleep_speed", "sleep_time"

/* Fails at the node if `result`, of a call on the rehearsal, is a refusal. */
void check_rehearsal(scene_reader *reader, json_node node, ls_result result);

/* The rehearsal's settings, with the object's fields over them. */
ls_settings read_settings(scene_reader *reader, json_node object);
void read_geometry(scene_reader *reader, json_node node);
named_geometry find_geometry(const scene_reader *reader, json_node node);
/* A grid is an array of rows. The two readers return NULL for one that is absent. */
ls_height_area grid_size(json_node rows);
const float *read_heights(json_node rows, ls_height_area area);
const uint8_t *read_cell_materials(json_node rows, ls_height_area area);
/* The key of a body that exists at this point of the scene. */
ls_body read_body_key(scene_reader *reader, json_node node);
uint32_t read_shape_number(json_node node);
/* Both take the object that holds the fields. */
void read_damping(json_node object, ls_body_def *def);
void read_material(json_node object, ls_shape_def *def);

/* These three create the object in the rehearsal. */
ls_shape_def read_shape(scene_reader *reader, json_node node, ls_body body);
ls_scene_body read_body(scene_reader *reader, json_node node);
ls_scene_joint read_joint(scene_reader *reader, json_node node);

void read_set_joint(scene_reader *reader, json_node node, ls_scene_command *command);
void read_commands(scene_reader *reader, json_node node);
