/* A loaded file: the definitions of its bodies, shapes and joints in the file's own frame, with nodes' numbers for
 * keys. */
#pragma once
#include "gltf/reader.h"

#define GLTF_LIST(type) \
    struct {            \
        type *items;    \
        uint32_t count; \
    }

typedef struct planned_body {
    ls_body_def def;
    dvec position, velocity, angular_velocity;
    dquat rotation;
    ls_mass mass;
    uint32_t mass_parts;
    uint32_t unturning; /* a bit for each principal axis with infinite inertia, unless it spins about one of those */
    uint32_t shape_count;
} planned_body;

typedef struct planned_shape {
    ls_shape_def def;
    uint32_t body_node, node;
} planned_shape;

typedef struct planned_joint {
    ls_joint_def def;
    uint32_t node;
    uint32_t locked, limited, driven; /* a bit for each axis */
    ls_joint_limit limits[LS_AXIS_COUNT];
    ls_joint_spring springs[LS_AXIS_DISTANCE];
    ls_joint_motor motors[LS_AXIS_DISTANCE];
} planned_joint;

typedef struct gltf_note {
    const char *text;
    uint32_t node;
} gltf_note;

struct ls_gltf {
    gltf_arena arena;
    GLTF_LIST(ls_gltf_node) nodes;
    GLTF_LIST(planned_body) bodies;
    GLTF_LIST(planned_shape) shapes;
    GLTF_LIST(planned_joint) joints;
    GLTF_LIST(gltf_note) notes;
    GLTF_LIST(ls_asset *) assets;
    const char *systems[LS_GLTF_MAX_SYSTEMS];
    uint32_t system_count, key_count;
    bool has_physics;
};

/* Both stop at the first command that the world refuses, and say which node it was for. */
ls_result ls_gltf_create_bodies(const ls_gltf *gltf, const ls_gltf_placement *placement, ls_world *world,
                                uint32_t *node);
ls_result ls_gltf_create_joints(const ls_gltf *gltf, const ls_gltf_placement *placement, ls_world *world,
                                uint32_t *node);

/* Why the world refused, without the name of its command. */
const char *ls_gltf_refusal(const ls_world *world);
/* Copies the part that both sizes cover; false if the caller's is too small to be one. */
bool ls_gltf_copy_sized(void *to, const void *from);
