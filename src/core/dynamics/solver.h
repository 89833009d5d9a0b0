/* Solves and integrates the islands. A group runs all its substeps on one thread; only an island that is too large for
 * that is shared, colour by colour. Both keep the order of the constraints at each body, so both give the same bits. */
#pragma once
#include "core/dynamics/islands.h"
#include "core/dynamics/solver_work.h"

typedef struct ls_solver {
    unsigned char *memory;
    size_t size;
    LS_ARRAY(ls_drift) drifts; /* the caller fills these: see ls_solver_work */
} ls_solver;

typedef void ls_bodies_fn(void *context, const uint32_t *slots, uint32_t count);

/* The caller's work on each awake body, done on the solver's threads while the body is in their caches. */
typedef struct ls_body_hooks {
    ls_bodies_fn *before_moving, *after_moving;
    void *context;
} ls_body_hooks;

void ls_solver_free(ls_solver *solver, const ls_allocator *allocator);
/* Enough for any islands of that many bodies and constraints, short of running out of colours. */
bool ls_solver_reserve(ls_solver *solver, const ls_allocator *allocator, const ls_solver_kernels *kernels,
                       uint32_t thread_count, uint32_t bodies, uint32_t constraints, uint32_t joints);

/* False when out of memory, with nothing changed. */
bool ls_solve(ls_solver *solver, const ls_islands *islands, ls_state *state, const ls_solver_kernels *kernels,
              const ls_job_system *jobs, const ls_body_hooks *hooks);
