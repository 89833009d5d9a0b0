/* A replay as an animation: where each body is over time, and when each form of each shape is to be seen. */
#pragma once
#include "replay/inspect/export.h"
#include "replay/inspect/key_map.h"

typedef struct ls_keyed_pose {
    float time; /* seconds from the first state */
    ls_pose pose;
} ls_keyed_pose;

typedef struct ls_actor {
    char name[LS_MAX_NAME_BYTES + 1];
    LS_ARRAY(ls_keyed_pose) poses;
    uint32_t first_part; /* these lists count from 1 */
} ls_actor;

/* A shape for as long as it keeps its geometry, its place on its body and its look. */
typedef struct ls_part {
    uint32_t next, model;
    ls_pose pose;
    ls_vec3 scale;            /* of the model; 0 for a plane, which is sized at the end */
    LS_ARRAY(float) switches; /* the times at which it appears, goes, appears again and so on */
    uint32_t seen_in;         /* the last review */
} ls_part;

enum { LS_LOOK_SENSOR = LS_BODY_DYNAMIC + 1, LS_LOOKS }; /* the others are the bodies' types */

/* Its corners lie in the film's `corners`, each a position and a normal. */
typedef struct ls_model {
    uint32_t look, offset, corner_count;
    ls_box bounds;
    bool is_made;
    uint32_t mesh; /* its index in the file; LS_NONE if it has no triangles */
} ls_model;

typedef struct ls_film {
    ls_exporter exporter;
    ls_key_map actors; /* by key */
    ls_key_map parts;  /* by body, number and a hash */
    ls_key_map models; /* by a hash */
    ls_writer corners;
    uint64_t size;  /* roughly, as glTF */
    double seconds; /* of the present state */
    float time;     /* of the last that was taken */
    float metre;    /* in the world's units */
    float farthest; /* of any body from the origin */
    uint32_t reviews;
    bool is_stale; /* shapes may have changed since the last review */
} ls_film;

/* The exporter is open. */
ls_result ls_film_shoot(ls_film *film);
void ls_film_free(ls_film *film);
ls_result ls_film_too_large(const ls_film *film);

static inline void ls_write_vec3(ls_writer *writer, ls_vec3 v)
{
    ls_write_float(writer, v.x);
    ls_write_float(writer, v.y);
    ls_write_float(writer, v.z);
}
