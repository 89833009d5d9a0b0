#include "core/dynamics/kernels/stages.h"

/* A loop for each stage, so that each is compiled with only its own code. */
#define LOOP(name, stage)                                                                    \
    static LS_NOINLINE void name(const ls_solver_work *shared, uint32_t begin, uint32_t end) \
    {                                                                                        \
        const ls_solver_work work = *shared;                                                 \
        for (uint32_t index = begin; index < end; ++index) run_stage(&work, stage, index);   \
    }

LOOP(tension, LS_STAGE_TENSION)
LOOP(load, LS_STAGE_LOAD)
LOOP(prepare, LS_STAGE_PREPARE)
LOOP(advance, LS_STAGE_ADVANCE)
LOOP(solve, LS_STAGE_SOLVE)
LOOP(integrate, LS_STAGE_INTEGRATE)
LOOP(relax, LS_STAGE_RELAX)
LOOP(finish, LS_STAGE_FINISH)
LOOP(store, LS_STAGE_STORE)

const ls_solver_kernels LS_ON_BACKEND(ls_solver_kernels) = {
    LS_LANES,
    sizeof(body_lanes),
    sizeof(batch_lanes),
    sizeof(framed_lanes),
    {tension, load, prepare, advance, solve, integrate, relax, finish, store}};
