/* Each call copies the caller's arrays into the records that the kernels work on, checking them as it goes, and copies
 * the results back. Nothing here outlives a call but its memory. */
#pragma once
#include "core/base/hash.h"
#include "core/base/sized.h"
#include "core/geometry/surface.h"
#include "core/world/world.h"

#include <lockstep/immediate.h>

typedef struct ls_placed_shape {
    ls_geometry geometry;
    ls_shape_record record;
    uint64_t signature; /* of its body, geometry and pose */
    uint32_t body;
    float reach, swing; /* as in ls_shape_link */
    bool centered;
} ls_placed_shape;

/* A joint, or a contact that has points. */
typedef struct ls_bound_pair {
    uint32_t slot; /* in the caller's array, and in ours */
    uint32_t bodies[2];
    uint8_t colour, point_count, framed;
} ls_bound_pair;

struct ls_immediate {
    ls_allocator allocator;
    const ls_solver_kernels *kernels;
    ls_collide_fn *collide;
    ls_collide_surface_fn *collide_surface;

    ls_immediate_scene scene;
    ls_tuning tuning;
    LS_ARRAY(ls_body_record) bodies;
    LS_ARRAY(ls_placed_shape) shapes;
    LS_ARRAY(ls_contact_record) contacts;
    LS_ARRAY(ls_drift) drifts;
    LS_ARRAY(ls_joint_record) joints;
    LS_ARRAY(ls_joint_frame_record) frames;
    LS_ARRAY(ls_joint_axis_record) axes; /* LS_AXIS_COUNT for each joint */
    LS_ARRAY(ls_bound_pair) pairs;       /* joints first */
    ls_u32_array by_body;                /* the colours that it has, and later its node */
    LS_ARRAY(ls_sort_item) order;
    ls_byte_array memory; /* the solver's */
};

/* What a contact's `cache` holds. The record's bodies are indices, and its colour is kept from step to step. */
typedef struct ls_contact_cache {
    uint64_t seal;
    uint64_t signatures[2];
    ls_drift drift;
    ls_contact_record record;
} ls_contact_cache;

/* A cache begins with a hash of the rest, so that what the library did not write is never used. */
static inline uint64_t cache_seal(const uint64_t *cache, size_t size)
{
    return XXH3_64bits(cache + 1, size - sizeof *cache);
}

static inline bool read_cache(const uint64_t *cache, size_t size, void *contents)
{
    memcpy(contents, cache, size);
    return cache[0] == cache_seal(cache, size);
}

static inline void write_cache(uint64_t *cache, size_t size, const void *contents)
{
    memcpy(cache, contents, size);
    cache[0] = cache_seal(cache, size);
}

/* Puts "joints[3]" or the like before the message, if the result is a failure. */
ls_result ls_blame_item(ls_result result, const char *array, uint32_t index, ls_error *error);

/* Tidies a record, and checks it against its section's fields. */
ls_result ls_admit_record(ls_section section, void *record, ls_error *error);
ls_result ls_admit_rotation(ls_quat *rotation, ls_error *error);
/* Checks a definition, as for a body of that type. */
ls_result ls_admit_shape(const ls_shape_def *given, uint32_t body_type, ls_shape_record *shape, ls_geometry *geometry,
                         ls_error *error);

/* Takes in the scene, its settings and its bodies, and then does the work, all with the float mode set. */
ls_result ls_immediate_run(ls_immediate *immediate, const ls_immediate_scene *scene,
                           ls_result (*work)(ls_immediate *, ls_error *), ls_error *error);

ls_result ls_immediate_load_bodies(ls_immediate *immediate, ls_error *error);
void ls_immediate_store_bodies(const ls_immediate *immediate);
/* Each adds its pair, for which there is room. */
ls_result ls_immediate_load_joints(ls_immediate *immediate, ls_error *error);
void ls_immediate_store_joints(const ls_immediate *immediate);

/* The bodies as nodes and the pairs as batches, for the solver's kernels. */
typedef struct ls_immediate_layout {
    const ls_solver_kernels *kernels;
    ls_solver_work work;
    uint32_t node_batches, batches;
} ls_immediate_layout;

/* Colours the pairs too. False when out of memory. */
bool ls_immediate_lay_out(ls_immediate *immediate, ls_immediate_layout *layout);
