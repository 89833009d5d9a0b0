/* Breaking one piece. It is copied to the bench, its bonds are weakened there, and the result is put back. */
#pragma once
#include "core/geometry/hull.h"
#include "core/world/module.h"
#include "modules/destruction/records.h"

typedef struct ls_bench_chunk {
    ls_shape_record shape;
    uint32_t group; /* the chunks that still hang together */
    float distance; /* from what struck the piece */
    float share;    /* of the speed with which the striker goes on */
} ls_bench_chunk;

typedef struct ls_bench_group {
    uint64_t key;
    uint32_t chunk_count, bond_count;
    ls_box span; /* of its chunks' origins */
    float volume;
} ls_bench_group;

/* The hits of one body on one piece. */
typedef struct ls_blow {
    uint64_t piece, striker;
    const ls_sort_item *hits;
    uint32_t count;
    ls_vec3 impulse; /* that the striker got */
    float energy, speed;
} ls_blow;

/* The module's scratch. */
typedef struct ls_bench {
    ls_piece_record piece;
    uint32_t body;
    LS_ARRAY(ls_bench_chunk) chunks; /* by rising number */
    LS_ARRAY(ls_bond_record) bonds;
    LS_ARRAY(ls_bench_group) groups;
    uint32_t broken_count;
    uint32_t kept; /* the group that stays in the piece's body */
    bool anchored;
    uint16_t chunk_at[LS_MAX_CHUNKS + 1]; /* by number */
    uint16_t parents[LS_MAX_CHUNKS + 1];  /* by number, for union-find; 0 is the world */

    LS_ARRAY(ls_sort_item) blows;
    LS_ARRAY(uint64_t) order, keys;
} ls_bench;

static inline ls_bench *world_bench(const ls_world *world)
{
    return world->module_scratch[LS_MODULE_destruction];
}

static inline ls_bench_chunk *bench_chunk(const ls_bench *bench, uint32_t number)
{
    return &bench->chunks.items[bench->chunk_at[number]];
}

/* How far the point is beyond the face that it is farthest beyond; negative within the hull. */
static inline float gap_to_hull(const ls_hull *hull, ls_vec3 point)
{
    float gap = -FLT_MAX;
    for (uint32_t face = 0; face < hull->face_count; ++face)
        gap = float_max(gap, vec3_dot(columns_at(hull->normals, face), point) - hull->offsets[face]);
    return gap;
}

/* Fit for a body's record. */
static inline ls_vec3 stored_speed(ls_vec3 velocity)
{
    return vec3_stored(no_longer_than(velocity, 0.5f * LS_MAX_VELOCITY));
}

/* NULL when out of memory. */
ls_bench *ls_bench_open(ls_world *world);
void ls_bench_free(const ls_allocator *allocator, void *memory);

/* Copies the piece of that key. It changes no state, and is false when out of memory. */
bool ls_bench_load(ls_world *world, uint64_t key);
/* Writes back the bonds that have been weakened, even to nothing. */
void ls_bench_store_bonds(ls_world *world);

/* Finds what the piece will fall into and reserves the memory for that. It changes no state. */
ls_result ls_bench_plan(ls_world *world);
/* Carries the plan out. */
void ls_bench_split(ls_world *world);

/* Leaves the two bodies approaching with the energy `left`, which the bonds did not take. */
void ls_give_back(ls_world *world, const ls_blow *b, float left);

/* Does the damage of the step's hits. False when out of memory. */
bool ls_suffer_impacts(ls_world *world);
