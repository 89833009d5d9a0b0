/* Imports .gltf and .glb files, with KHR_physics_rigid_bodies and KHR_implicit_shapes; see docs/gltf.md. It is a
 * library of its own, lockstep::gltf, and is not in lockstep.h. A file gives the same bits on every machine.
 *
 * Threads: any thread may load at any time. A loaded file never changes, and any threads and worlds may share it. It
 * uses the C library's heap, as tinygltf does.
 *
 * Errors: LS_ERROR_IO if a file cannot be read, LS_ERROR_DAMAGED if it breaks the specification, LS_ERROR_UNSUPPORTED
 * if it requires an extension that is not read, and LS_ERROR_LIMIT past docs/limits.md. Paths are UTF-8. */
#pragma once
#include "bundle.h"
#include "joint.h"
#include "shape.h"

#define LS_GLTF_NONE UINT32_MAX

/* Of the 32 category bits, the first is for shapes that are in no collision system. */
#define LS_GLTF_MAX_SYSTEMS 31

typedef struct ls_gltf ls_gltf;

typedef struct ls_gltf_def {
    uint32_t size;
    uint32_t scene; /* LS_GLTF_NONE, for the file's default */
    /* Collision systems that get category bits 1, 2 and so on, so that several files agree. Others follow them. */
    const char *const *systems;
    uint32_t system_count;
} ls_gltf_def;

LS_API void ls_gltf_def_init(ls_gltf_def *def, uint32_t size);

static inline ls_gltf_def ls_gltf_default(void)
{
    ls_gltf_def def;
    ls_gltf_def_init(&def, sizeof def);
    return def;
}

/* Reads a file and cooks its geometry. `def` may be NULL. */
LS_API ls_result ls_gltf_load_file(const char *path, const ls_gltf_def *def, ls_gltf **gltf, ls_error *error);
/* The same from memory, which it keeps no pointer to. `path` names the bytes in messages, and is where any buffers in
 * other files are looked for; with NULL it opens no file. */
LS_API ls_result ls_gltf_load(const void *bytes, size_t size, const char *path, const ls_gltf_def *def, ls_gltf **gltf,
                              ls_error *error);
/* NULL is ignored. What it added to a world or a bundle stays there. */
LS_API void ls_gltf_destroy(ls_gltf *gltf);

typedef struct ls_gltf_info {
    uint32_t size;
    uint32_t has_physics; /* with 0, the scene's meshes have become static bodies */
    uint32_t node_count, body_count, joint_count, note_count;
    uint32_t key_count; /* a placement takes body and joint keys from its first up to this many */
} ls_gltf_info;

/* Fills a struct whose `size` must be set. */
LS_API ls_result ls_gltf_get_info(const ls_gltf *gltf, ls_gltf_info *info);

/* What was approximated or left out, as in `node 3 "Door": ...`. `node`, which may be NULL, is given the node that it
 * is about, or LS_GLTF_NONE. NULL past the last. Valid while the file is loaded. */
LS_API const char *ls_gltf_note(const ls_gltf *gltf, uint32_t index, uint32_t *node);

/* Nodes are numbered as in the file. The body or joint that node N makes has a placement's first key plus N. */
typedef struct ls_gltf_node {
    uint32_t size;
    uint32_t body_node;         /* the node whose body carries this one, which may be itself; or LS_GLTF_NONE */
    const char *name;           /* empty if it has none; valid while the file is loaded */
    uint32_t collider, trigger; /* the numbers of its shapes on that body, or 0 */
    uint32_t joint_axis;        /* which of its axes, 0 to 2, is its joint's x; LS_GLTF_NONE if it made no joint */
    /* Where it is in that body's frame, or else in the placement's, for drawing. */
    ls_vec3 position;
    ls_quat rotation;
    ls_vec3 scale;
} ls_gltf_node;

/* Fills a struct whose `size` must be set. LS_ERROR_NOT_FOUND past the last node. */
LS_API ls_result ls_gltf_get_node(const ls_gltf *gltf, uint32_t index, ls_gltf_node *node);
/* The first node of that name, or LS_GLTF_NONE. */
LS_API uint32_t ls_gltf_find_node(const ls_gltf *gltf, const char *name);
/* The category bit of a collision system, as a mask; 0 if neither the file nor its definition names it. */
LS_API uint32_t ls_gltf_system_category(const ls_gltf *gltf, const char *name);

typedef struct ls_gltf_placement {
    uint32_t size;
    uint64_t first_key;   /* 1 */
    ls_position position; /* of the file's origin, metres */
    ls_quat rotation;     /* normalised for you */
} ls_gltf_placement;

LS_API void ls_gltf_placement_init(ls_gltf_placement *placement, uint32_t size);

static inline ls_gltf_placement ls_gltf_placement_default(void)
{
    ls_gltf_placement placement;
    ls_gltf_placement_init(&placement, sizeof placement);
    return placement;
}

/* Makes a finished bundle of the file's bodies and joints, for ls_world_add_bundle to add all at once. The caller
 * destroys it. `placement` may be NULL. */
LS_API ls_result ls_gltf_create_bundle(const ls_gltf *gltf, const ls_gltf_placement *placement, ls_bundle **bundle,
                                       ls_error *error);

/* What a file shows, for cooking: transforms, morph weights and skins are applied, and nothing is welded. */
typedef struct ls_gltf_triangles {
    const ls_vec3 *vertices;
    const uint32_t *indices;           /* three for each triangle, counter-clockwise from its front */
    const uint32_t *materials;         /* each triangle's, or LS_GLTF_NONE */
    const char *const *material_names; /* empty where there is none */
    uint32_t vertex_count, triangle_count, material_count;
} ls_gltf_triangles;

/* Reads the default scene or, with a name, that node and those below it in its own frame (LS_ERROR_NOT_FOUND). */
LS_API ls_result ls_gltf_read_triangles(const char *path, const char *node, ls_gltf_triangles **triangles,
                                        ls_error *error);
/* NULL is ignored. */
LS_API void ls_gltf_triangles_destroy(ls_gltf_triangles *triangles);
