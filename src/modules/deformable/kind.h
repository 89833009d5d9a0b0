/* What a kind of deformable gives the shared code, and what that does for its commands. */
#pragma once
#include "core/world/module.h"
#include "modules/deformable/records.h"

struct ls_point_run;

/* What the shared code reads of an asset. The arrays are the asset's. */
typedef struct ls_deformable_model {
    uint32_t point_count;
    const ls_vec3 *points;       /* at rest */
    const float *inverse_shares; /* a point's inverse mass is this over the record's `point_mass`; near 1 on average */
    uint32_t vertex_count, triangle_count;
    const ls_embedding *embeddings; /* by vertex; NULL if the vertices are the points */
    const uint32_t *triangles;      /* three vertices each */
} ls_deformable_model;

typedef struct ls_deformable_kind {
    const char *name;
    /* False if the asset is not of this kind. NULL for a kind with no asset, whose origin then stays where it is. */
    bool (*model)(const ls_asset *asset, ls_deformable_model *model);
    /* Its own sections, which are consecutive, and have the deformable's key as their first field. */
    ls_section first_section, last_section;
    /* On loading, for a record of those. Its deformable exists, and is of this kind. May be NULL. */
    ls_result (*check_record)(const ls_state *state, ls_section section, const void *record, ls_error *error);
    /* After loading: LS_ERROR_DAMAGED if the deformable lacks a record of those. */
    ls_result (*check_whole)(const ls_state *state, const ls_deformable_record *deformable, ls_error *error);
    /* How many substeps its next step takes. NULL for those of its options. */
    uint32_t (*substeps)(const ls_state *state, const ls_deformable_record *deformable);
    /* How many it takes at least, for the bodies that are coming at it. May be NULL. */
    uint32_t (*substeps_for_bodies)(ls_world *world, const ls_deformable_record *deformable);
    /* Runs all the substeps: see run.h. */
    void (*simulate)(struct ls_point_run *run);
    /* On the host, once the points are stored. May be NULL. */
    void (*after_step)(ls_state *state, ls_deformable_record *deformable);
    /* Of its `of_kind` in scratch.h, if it has set that. */
    void (*free_scratch)(const ls_allocator *allocator, void *memory);
} ls_deformable_kind;

/* X(NAME, name), for LS_DEFORMABLE_<NAME> and ls_<name>_kind. */
#define LS_EACH_DEFORMABLE_KIND(X) \
    X(PARTICLES, particles)        \
    X(CLOTH, cloth)                \
    X(SOFT_BODY, soft_body)        \
    /* end */

#define LS_DECLARE(NAME, name) extern const ls_deformable_kind ls_##name##_kind;
LS_EACH_DEFORMABLE_KIND(LS_DECLARE)
#undef LS_DECLARE

const ls_deformable_kind *ls_kind_of(uint32_t kind);
/* NULL for particles. */
const ls_asset *ls_deformable_asset(const ls_state *state, const ls_deformable_record *deformable);
/* All zero for particles. */
ls_deformable_model ls_model_of(const ls_state *state, const ls_deformable_record *deformable);

static inline uint32_t ls_substeps_of(const ls_state *state, const ls_deformable_record *deformable)
{
    const ls_deformable_kind *kind = ls_kind_of(deformable->kind);
    return kind->substeps ? kind->substeps(state, deformable) : deformable->options.substeps;
}

static inline const ls_deformable_record *find_deformable(const ls_state *state, uint64_t key)
{
    return find_record(state, LS_SECTION_DEFORMABLES, &key);
}

static inline uint32_t find_block(const ls_state *state, uint64_t deformable, uint32_t number)
{
    const struct {
        uint64_t deformable;
        uint32_t number;
    } key = {deformable, number};
    return ls_table_find(&state->tables[LS_SECTION_POINTS], &key);
}

/* These two take a block that exists. */
static inline const ls_point_block *read_block(const ls_state *state, uint64_t deformable, uint32_t number)
{
    return ls_table_read(&state->tables[LS_SECTION_POINTS], find_block(state, deformable, number));
}

static inline ls_point_block *write_block(ls_state *state, uint64_t deformable, uint32_t number)
{
    return ls_table_write(&state->tables[LS_SECTION_POINTS], find_block(state, deformable, number));
}

/* For a public getter. */
ls_result ls_read_deformable(const ls_world *world, ls_deformable deformable, const ls_deformable_record **record);
/* A vertex of its surface, from its origin. */
ls_vec3 ls_vertex_of(const ls_state *state, uint64_t deformable, const ls_deformable_model *model, uint32_t vertex);

/* How the arguments of each kind's command to create begin. */
typedef struct ls_deformable_birth {
    uint64_t deformable;
    ls_asset_name asset;
    ls_position position;
    ls_deformable_options options;
    ls_quat rotation;
    ls_vec3 velocity;
    uint32_t reserved;
} ls_deformable_birth;

#define LS_BIRTH_FIELDS                                                                                   \
    LS_FIELD(ls_deformable_birth, deformable, U64), LS_FIELD(ls_deformable_birth, asset, ASSET),          \
        LS_FIELD(ls_deformable_birth, position, FIXED), LS_DEFORMABLE_OPTION_FIELDS(ls_deformable_birth), \
        LS_FIELD(ls_deformable_birth, rotation, FLOAT),                                                   \
        LS_FIELD_IN(ls_deformable_birth, velocity, FLOAT, -LS_MAX_POINT_SPEED, LS_MAX_POINT_SPEED),       \
        LS_FIELD_IN(ls_deformable_birth, reserved, U32, 0, 0)

/* Defines ls_<name>_command from <name>_fields. `last` is the last member of `args`. */
#define LS_DEFORMABLE_COMMAND(name, args, last, check, action)                                                   \
    const ls_command_row ls_##name##_command = {                                                                 \
        {#name, name##_fields, LS_COUNT_OF(name##_fields), 0, offsetof(args, last) + sizeof(((args *)0)->last)}, \
        check,                                                                                                   \
        action}

ls_result ls_submit_args(ls_world *world, ls_command_type type, const void *args, size_t size);
/* For the public function: fills in the birth that `args` begins with, submits, and gives the handle. */
ls_result ls_submit_birth(ls_world *world, ls_command_type type, const ls_deformable_def *def, ls_asset *asset,
                          const void *args, size_t size, ls_deformable *created);
/* For its check, and its action. The kind makes room for its own records, and inserts them. */
ls_result ls_check_birth(ls_world *world, ls_order *order, uint32_t kind);
void ls_give_birth(ls_world *world, const ls_order *order, uint32_t kind, float point_mass);

/* For the check of a command whose first field is a deformable's key. With LS_NONE, any kind will do. */
ls_result ls_check_deformable_is(ls_world *world, const ls_order *order, uint32_t kind);
/* Wakes it and the bodies that it bears on, and starts its rest afresh. Returns its record, for writing. */
ls_deformable_record *ls_disturb_deformable(ls_world *world, uint64_t key);
/* Widens the record's bounds and top speed for a point that a command has set. */
void ls_cover_point(ls_deformable_record *deformable, ls_vec3 position, ls_vec3 velocity);
/* Given room for its block. */
void ls_append_point(ls_state *state, ls_deformable_record *deformable, ls_vec3 position, ls_vec3 velocity, uint32_t id,
                     uint32_t material);
/* Erases or clears the points from `count` on. */
void ls_keep_points(ls_state *state, ls_deformable_record *deformable, uint32_t count);

/* Up to a block of points in a command, measured from `origin`. */
typedef struct ls_point_parcel {
    uint64_t deformable;
    ls_position origin;
    uint32_t first, count; /* `first` is a point's number, or for new particles their material */
    ls_vec3 position[LS_BLOCK_POINTS], velocity[LS_BLOCK_POINTS];
} ls_point_parcel;

#define LS_PARCEL_FIELDS(first_name)                                                              \
    LS_FIELD(ls_point_parcel, deformable, U64), LS_FIELD(ls_point_parcel, origin, FIXED),         \
        {first_name, LS_FIELD_U32, offsetof(ls_point_parcel, first), 1, 0, UINT32_MAX},           \
        LS_FIELD_IN(ls_point_parcel, count, U32, 1, LS_BLOCK_POINTS),                             \
        LS_FIELD_IN(ls_point_parcel, position, FLOAT, -LS_MAX_POINT_OFFSET, LS_MAX_POINT_OFFSET), \
        LS_FIELD_IN(ls_point_parcel, velocity, FLOAT, -LS_MAX_POINT_SPEED, LS_MAX_POINT_SPEED)

/* A command for each block's worth, after checking them all. `like` has the first three fields, and `first` rises by
 * `stride` from one to the next. */
ls_result ls_submit_parcels(ls_world *world, ls_command_type type, ls_point_parcel like, uint32_t stride,
                            uint32_t count, const ls_vec3 *positions, const ls_vec3 *velocities);
/* Refuses a point that would lie farther than `range` from the deformable's origin, along any axis. */
ls_result ls_check_parcel(ls_world *world, const ls_point_parcel *parcel, float range);
/* From the deformable's origin. */
ls_vec3 ls_parcel_position(const ls_deformable_record *deformable, const ls_point_parcel *parcel, uint32_t at);
