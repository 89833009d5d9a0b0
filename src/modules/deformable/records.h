/* The state that all kinds of deformable share. A kind keeps its own settings in sections of its own. */
#pragma once
#include "core/state/records.h"

#include <lockstep/deformable.h>

/* Metres: how far a point may lie from its deformable's origin, along each axis. */
#define LS_MAX_POINT_OFFSET 16384.0f
#define LS_MAX_POINT_SPEED 1e4f
#define LS_MIN_POINT_MASS 1e-12f
#define LS_MAX_POINT_MASS 1e12f

enum { LS_BLOCK_POINTS = 8, LS_DEFORMABLE_KINDS = 3 };

typedef struct ls_deformable_options {
    float radius;
    uint32_t substeps, iterations;
    float friction, damping, gravity_scale, max_speed, sleep_speed;
    uint32_t layer, category, mask, group;
    uint32_t flags, reserved;
    uint64_t user_data;
} ls_deformable_options;

#define LS_DEFORMABLE_OPTION_FIELDS(record)                                                                    \
    LS_FIELD_IN(record, options.radius, FLOAT, 5e-4f, 10), LS_FIELD_IN(record, options.substeps, U32, 1, 256), \
        LS_FIELD_IN(record, options.iterations, U32, 1, LS_MAX_SOLVER_COUNT),                                  \
        LS_FIELD_IN(record, options.friction, FLOAT, 0, LS_MAX_FRICTION),                                      \
        LS_FIELD_IN(record, options.damping, FLOAT, 0, LS_MAX_DAMPING),                                        \
        LS_FIELD_IN(record, options.gravity_scale, FLOAT, -1e3f, 1e3f),                                        \
        LS_FIELD_IN(record, options.max_speed, FLOAT, 1e-3f, LS_MAX_POINT_SPEED),                              \
        LS_FIELD_IN(record, options.sleep_speed, FLOAT, LS_WORLDS_SLEEP_SPEED, 1e5f),                          \
        LS_FIELD_IN(record, options.layer, U32, 0, LS_LAYERS - 1), LS_FIELD(record, options.category, U32),    \
        LS_FIELD(record, options.mask, U32), LS_FIELD(record, options.group, U32),                             \
        LS_FIELD_IN(record, options.flags, U32, 0, 0), LS_FIELD_IN(record, options.reserved, U32, 0, 0),       \
        LS_FIELD(record, options.user_data, U64)

typedef struct ls_deformable_record {
    uint64_t key;
    ls_asset_name asset;
    ls_position origin; /* of all its floats, which are along the world's axes */
    ls_deformable_options options;
    uint32_t kind, point_count;
    float point_mass; /* of a point whose share is 1: see ls_deformable_model */
    float rest_time;
    ls_vec3 lower, upper; /* these and the speed may overstate, after a command */
    float top_speed;
    uint32_t asleep;
} ls_deformable_record;

/* Points 8 * number and on. Those past the deformable's count are all zero. */
typedef struct ls_point_block {
    uint64_t deformable;
    uint32_t number, reserved;
    ls_vec3 position[LS_BLOCK_POINTS], velocity[LS_BLOCK_POINTS];
    uint32_t id[LS_BLOCK_POINTS]; /* these two are 0 but for particles */
    uint8_t material[LS_BLOCK_POINTS];
} ls_point_block;

typedef struct ls_attachment_record {
    uint64_t deformable;
    uint32_t point;
    float compliance;
    uint64_t body;     /* 0 for the world */
    ls_position place; /* of a pin to the world */
    ls_vec3 anchor;    /* in the body's frame */
    uint32_t reserved;
} ls_attachment_record;

/* What a deformable did to a dynamic body in the last step that it was awake in. */
typedef struct ls_load_record {
    uint64_t body, deformable;
    ls_vec3 force, torque;
} ls_load_record;

LS_KERNEL uint32_t blocks_for(uint32_t points)
{
    return u32_divide_up(points, LS_BLOCK_POINTS);
}

LS_KERNEL ls_vec3 vec3_stored_within(ls_vec3 v, float most)
{
    return vec3_min(vec3_max(vec3_stored(v), vec3_all(-most)), vec3_all(most));
}
