/* Worlds and stepping.
 *
 * Threads: any number may call the functions that take a `const ls_world *` at once. Every other function needs the
 * world to itself. Different worlds share nothing.
 *
 * Errors: a function that changes a world either succeeds, or changes and records nothing and leaves a message for
 * ls_world_error. */
#pragma once
#include "jobs.h"
#include "math.h"

typedef struct ls_world ls_world;

/* The instruction set that runs a step. All give the same bits. */
typedef uint32_t ls_backend;
enum {
    LS_BACKEND_BEST = 0, /* the widest that this machine has */
    LS_BACKEND_SCALAR = 1,
    LS_BACKEND_SSE2 = 2,
    LS_BACKEND_AVX2 = 3,
    LS_BACKEND_AVX512 = 4,
    LS_BACKEND_NEON = 5,
    LS_BACKEND_SIMD128 = 6, /* WebAssembly */
    LS_BACKEND_CUDA = 7     /* an NVIDIA GPU, and only when asked for: see gpu.h */
};

/* "scalar", "avx2" and so on; NULL past the last, so counting up from LS_BACKEND_SCALAR lists them all. */
LS_API const char *ls_backend_name(ls_backend backend);
/* Whether this build has it and this processor runs it. */
LS_API bool ls_backend_available(ls_backend backend);

enum {
    LS_SOLVER_TGS = 0, /* `substeps` substeps of `iterations` iterations each */
    LS_SOLVER_PGS = 1  /* one substep with all those iterations: softer, and kept for comparison and porting */
};

/* The settings are part of the state. */
typedef struct ls_settings {
    uint32_t size;
    uint32_t rate;               /* steps a second, 1 to 10,000; 60 */
    uint32_t substeps;           /* 1 to 64 */
    uint32_t sleep;              /* 1 lets resting islands sleep; 1 */
    ls_vec3 gravity;             /* m/s^2; (0, -9.81, 0) */
    float contact_hertz;         /* stiffness of contacts; held to what the substep rate can carry */
    float contact_damping;       /* ratio, 1 being critical */
    float joint_hertz;           /* as for contacts */
    float joint_damping;         /* ratio */
    float max_push_speed;        /* m/s at which overlapping shapes are moved apart; 3 */
    float restitution_threshold; /* m/s of approach below which nothing bounces; 1 */
    float max_speed;             /* m/s; 500 */
    float max_angular_speed;     /* rad/s; 400 */
    float sleep_speed;           /* m/s below which every point of a body must stay...; 0.05 */
    float sleep_time;            /* ...for this many seconds before it may sleep; 0.5 */
    uint32_t solver;             /* LS_SOLVER_TGS */
    uint32_t iterations;         /* 1 to 64; 1 */
    float hit_threshold;         /* m/s of approach above which an impact is an event; 1 */
    float length_scale;          /* units in a metre, fixed when the world is made: see ls_settings_scale_lengths; 1 */
} ls_settings;

/* For a game whose unit is not the metre: 100 for centimetres. Multiplies `length_scale`, gravity and the speeds. */
LS_API ls_result ls_settings_scale_lengths(ls_settings *settings, float units_per_metre);

typedef struct ls_world_def {
    uint32_t size;
    ls_backend backend;
    uint32_t thread_count; /* above 1, with no `jobs.run`, the world makes its own pool; 1 */
    ls_job_system jobs;
    ls_allocator allocator;
    ls_error *error;         /* told why creation failed; may be NULL */
    uint32_t gpu;            /* which of the machine's, for LS_BACKEND_CUDA; 0 */
    uint32_t gpu_block_size; /* threads launched together, up to 1,024, or 0 to let the library choose; 0 */
    uint64_t reserved[7];    /* zero */
    ls_settings settings;    /* last, as it may grow */
} ls_world_def;

/* For languages without the inline functions: writes the defaults into a definition of `size` bytes. */
LS_API void ls_world_def_init(ls_world_def *def, uint32_t size, uint32_t settings_size);

static inline ls_world_def ls_world_default(void)
{
    ls_world_def def;
    ls_world_def_init(&def, sizeof def, sizeof def.settings);
    return def;
}

/* LS_ERROR_UNSUPPORTED for a back end that is not available; LS_ERROR_MISCOMPILED if the self-check fails. */
LS_API ls_result ls_world_create(const ls_world_def *def, ls_world **world);
/* Snapshots and recorders outlive their world. NULL is ignored. */
LS_API void ls_world_destroy(ls_world *world);

/* Why the last call that failed did so; valid until the next call that may change the world. */
LS_API const char *ls_world_error(const ls_world *world);

/* Simulates 1 / rate seconds. If memory runs out, or its GPU fails, the world is marked failed, and can only be
 * restored or destroyed. */
LS_API ls_result ls_world_step(ls_world *world);
/* How many steps have run, which is the number of the next one. */
LS_API uint64_t ls_world_step_number(const ls_world *world);

/* The hash of the whole state. Its cost follows what changed since it was last taken. 0 for a failed world, and
 * within a step. */
LS_API uint64_t ls_world_hash(ls_world *world);
/* The state hash is the sum of its sections' hashes. Sections count from 0; the name is NULL past the last. */
LS_API const char *ls_section_name(uint32_t section);
LS_API uint64_t ls_world_section_hash(ls_world *world, uint32_t section);

/* `settings->size` must be set, as in ls_world_default().settings. */
LS_API ls_result ls_world_get_settings(const ls_world *world, ls_settings *settings);
/* A change of gravity, or turning sleep off, wakes every body. */
LS_API ls_result ls_world_set_settings(ls_world *world, const ls_settings *settings);

/* The rest change no bit of the state, and are not recorded. */

LS_API ls_result ls_world_set_backend(ls_world *world, ls_backend backend);
/* Never LS_BACKEND_BEST. */
LS_API ls_backend ls_world_backend(const ls_world *world);
/* Moves the world to a pool of its own with that many threads. */
LS_API ls_result ls_world_set_thread_count(ls_world *world, uint32_t thread_count);
LS_API ls_result ls_world_set_jobs(ls_world *world, const ls_job_system *jobs);

enum {
    LS_BROAD_PHASE_TREE = 0, /* the default, and the quickest in most worlds */
    LS_BROAD_PHASE_SWEEP_AND_PRUNE = 1,
    LS_BROAD_PHASE_MULTI_BOX = 2
};

#define LS_MAX_REGIONS 256

typedef struct ls_region {
    ls_position lower, upper;
} ls_region;

/* Chooses how pairs are found. Only multi-box pruning has regions, which are copied; they may overlap and leave gaps.
 */
LS_API ls_result ls_world_set_broad_phase(ls_world *world, uint32_t kind, const ls_region *regions,
                                          uint32_t region_count);

typedef struct ls_capacity {
    uint32_t size; /* sizeof(ls_capacity) */
    uint32_t bodies, shapes, joints, contacts;
    uint32_t events; /* in one step */
} ls_capacity;

/* Makes room for that many objects in all, and for stepping them, so that the memory is not asked for during play. */
LS_API ls_result ls_world_reserve(ls_world *world, const ls_capacity *capacity);

/* Throws away the trees, lookup tables and slots, and builds them again from the state. */
LS_API ls_result ls_world_rebuild(ls_world *world);

typedef struct ls_world_stats {
    uint32_t size;
    uint32_t bodies, awake_bodies, shapes, joints, contacts;
    uint32_t solved_contacts, islands; /* in the last step */
    /* Nanoseconds of the last step spent in each stage. */
    uint64_t broad_phase_ns, narrow_phase_ns, islands_ns, solve_ns, finish_ns;
} ls_world_stats;

/* `stats->size` must be set to sizeof *stats. */
LS_API ls_result ls_world_get_stats(const ls_world *world, ls_world_stats *stats);
