/* A file being read. A failure jumps straight back to ls_gltf_read, so all that is held belongs to an arena. */
#pragma once
#include "gltf/model.h"
#include "gltf/transform.h"

#include <cJSON.h>
#include <lockstep/gltf.h>
#include <setjmp.h>

#define RIGID_BODIES "KHR_physics_rigid_bodies"
#define IMPLICIT_SHAPES "KHR_implicit_shapes"

typedef struct gltf_block gltf_block;

/* All zero is an empty one. */
typedef struct gltf_arena {
    gltf_block *last;
} gltf_arena;

typedef struct json_list {
    const char *name;
    const cJSON **items;
    uint32_t count;
} json_list;

typedef struct gltf_node {
    const cJSON *json;
    const char *name;
    affine local, world;
    dquat turn; /* the product of the rotations alone, down to its own */
    uint32_t parent, mesh, skin;
    uint32_t place, subtree_size; /* in the reader's `order` */
    bool in_scene;
} gltf_node;

typedef struct gltf_reader {
    jmp_buf escape;
    ls_error error;
    const char *path;   /* may be NULL */
    gltf_arena kept;    /* for the result */
    gltf_arena held;    /* until the reading ends */
    gltf_arena scratch; /* for one piece of geometry */

    /* What is being read, for messages. */
    uint32_t node;
    const char *list;
    uint32_t item;

    cJSON *top;
    gltf_model *model;
    gltf_counts counts;
    json_list meshes, skins;
    gltf_node *nodes;
    uint32_t *order; /* each node is followed by all those below it */
    uint32_t node_count;
    uint64_t work; /* numbers read from accessors, and nodes visited */
} gltf_reader;

typedef void gltf_job(gltf_reader *reader, void *context);

/* Opens the bytes, or with none the path, and runs the job in the standard float mode. The caller owns
 * `kept` whether it succeeds or not. */
ls_result ls_gltf_read(const char *path, gltf_bytes bytes, uint32_t scene, gltf_job *job, void *context,
                       gltf_arena *kept, ls_error *error);

/* The message follows the path, the node and the item. */
_Noreturn void ls_gltf_fail(gltf_reader *reader, ls_result code, const char *format, ...) LS_PRINTF(3, 4);
/* For a call that has no reader. Returns the code. */
ls_result ls_gltf_refuse(ls_error *error, ls_result code, const char *message);
/* Writes `node 3 "Door": `, or nothing for LS_GLTF_NONE, and returns its length, which is under this. */
enum { GLTF_LABEL_SIZE = 96 };
size_t ls_gltf_label(char *text, uint32_t node, const char *name);
/* How many of its bytes fit in that many without splitting a character. */
size_t ls_gltf_fitting_length(const char *text, size_t most);

/* Zeroed, and never NULL. */
void *ls_gltf_allocate(gltf_reader *reader, gltf_arena *arena, size_t count, size_t size);
#define GLTF_NEW(reader, arena, type, count) ((type *)ls_gltf_allocate(reader, &(reader)->arena, count, sizeof(type)))
char *ls_gltf_keep_text(gltf_reader *reader, const char *text, size_t length);
void ls_gltf_arena_clear(gltf_arena *arena);

/* Counts work toward a limit, as a small file can ask for one mesh a great many times. */
void ls_gltf_spend(gltf_reader *reader, uint64_t work);

/* The stages of opening. */
void ls_gltf_open_document(gltf_reader *reader, gltf_bytes file);
void ls_gltf_read_nodes(gltf_reader *reader, uint32_t scene);
