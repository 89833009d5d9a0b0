/* What the cloth's kernels read and write. */
#pragma once
#include "core/geometry/cloth.h"
#include "modules/deformable/work.h"

enum { LS_MAX_LEASHES = 4 };

/* A leash keeps a point within a length of an attachment. These are one each of a batch of points. */
typedef struct ls_leash_batch {
    uint32_t tethers[LS_CONSTRAINT_BATCH];
    float lengths[LS_CONSTRAINT_BATCH];
} ls_leash_batch;

/* Where a tether's leashes end in this substep. One row. */
typedef struct ls_leash_end {
    ls_vec3 place;
    float give; /* the inverse mass of a leash's share of the body */
    ls_vec3 arm;
    uint32_t proxy;
} ls_leash_end;

typedef struct ls_panel_work {
    ls_point *points;
    const ls_panel_batch *panels;
    uint32_t first;
    float stretch_softness, shear_softness, bend_softness; /* compliances over the substep squared */
} ls_panel_work;

typedef struct ls_chord_work {
    ls_point *points;
    const ls_chord_batch *chords;
    uint32_t first;
    float slack; /* a chord's length is multiplied by this */
} ls_chord_work;

typedef struct ls_cloth_work {
    ls_point_work work;

    const uint32_t *fan_starts, *fans;
    float *normals;        /* three columns of `padded` */
    ls_vec3 wind;          /* in a substep */
    float drag, skin_drag; /* the share of its speed through the air that a point loses in a metre */

    float slack;       /* a leash's length is multiplied by this */
    float most_burden; /* how many times heavier a taut leash may make its point */
    uint32_t leash_count;
    const ls_leash_batch *leashes; /* `leash_count` for each batch of points */
    ls_leash_end *ends;            /* by tether */
    /* By point, if there are dynamic bodies: how many times heavier it is made, and its inverse mass before. */
    float *burdens, *own_inverse_masses;
} ls_cloth_work;
