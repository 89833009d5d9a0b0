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

/* See kernels/burden.h. */
typedef struct ls_burden {
    uint64_t overruns, squares; /* sums in fixed point, over this substep */
    uint64_t taut;              /* how often in this step a body has pressed a point against a leash */
    float value, rise;          /* it was last multiplied by the rise */
    ls_vec3 carried;            /* how far the pins move in a substep */
    uint32_t has_risen;         /* 0 while the rise is only to the burden of the last step */
} ls_burden;

/* To a proxy, before this substep. */
typedef struct ls_given {
    ls_vec3 push, twist;
} ls_given;

/* Compliances over the substep squared. */
typedef struct ls_panel_softness {
    float stretch, shear, bend;
} ls_panel_softness;

typedef struct ls_panel_work {
    ls_point *points;
    const ls_panel_batch *panels;
    const ls_burden *burden;
    uint32_t first;
    ls_panel_softness softness;
    float calming; /* the share of the change in a bend that is undone */
} ls_panel_work;

typedef struct ls_chord_work {
    ls_point *points;
    const ls_chord_batch *chords;
    uint32_t first;
    float slack; /* a chord's length is multiplied by this */
} ls_chord_work;

typedef struct ls_cloth_work {
    ls_point_work work;

    const ls_span_batch *spans;
    ls_vector_batch *normals;
    ls_vec3 wind;          /* in a substep */
    float least_speed;     /* likewise: slower air drags as if it were this fast */
    float drag, skin_drag; /* the share of its speed through the air that a point loses in a metre */

    float slack; /* a leash's length is multiplied by this */
    uint32_t leash_count;
    uint32_t hangs_from_rail;      /* 1 if it has over two pins, and they are in a line */
    const ls_leash_batch *leashes; /* `leash_count` for each batch of points */
    ls_leash_end *ends;            /* by tether */

    ls_burden *burden;        /* NULL unless it is pinned and may meet dynamic bodies */
    ls_vector_batch *leashed; /* how far each point was to move before it met shapes */
    uint32_t first_pin;       /* a rigid tether to what cannot be moved */
    ls_given *given;          /* by proxy */
    float substep_share;      /* of the step */
    float first_burden, most_burden;
    float deepest_snag; /* metres past its leash that a point may be dragged on its way round a body */
} ls_cloth_work;
