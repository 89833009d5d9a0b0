/* The records that only some worlds have; see records.h. */
#pragma once
#include <lockstep/events.h>
#include <lockstep/filter.h>
#include <lockstep/shape.h>

/* Absent while every layer collides with every other. */
typedef struct ls_layers_record {
    uint32_t apart[LS_LAYERS]; /* bit b of word a is set if layers a and b do not collide */
} ls_layers_record;

typedef struct ls_ignored_record {
    uint64_t body_a, body_b; /* the lower key first */
} ls_ignored_record;

/* What the caller has put in place of a body's own mass properties. */
typedef struct ls_mass_record {
    uint64_t body;
    uint32_t parts; /* LS_MASS_*; the other parts are 0 */
    float mass;
    ls_vec3 center, inertia;
    ls_quat inertia_rotation;
} ls_mass_record;

/* Where a kinematic body is to be after the next step. It stays for one step more, to stop the body if no other comes.
 */
typedef struct ls_target_record {
    uint64_t body;
    ls_position position;
    ls_quat rotation;
    uint64_t reached;
} ls_target_record;

/* ls_material without its size. */
typedef struct ls_substance {
    float friction, static_friction, restitution, rolling_resistance;
    ls_vec3 surface_velocity;
    uint16_t friction_combine, restitution_combine;
} ls_substance;

/* For the triangles of a mesh or height field that have that material number. */
typedef struct ls_material_record {
    uint64_t body;
    uint32_t shape, number;
    ls_substance material;
} ls_material_record;

/* An event that a command caused, which the next step will report. It is all key but for `type`. */
typedef struct ls_notice_record {
    uint64_t a, b;
    uint16_t shape_a, shape_b;
    uint32_t type;
} ls_notice_record;
