#include "core/dynamics/kernels/stages.h"

/* The first stage to read a record finds it far from the cache, so it is asked for a batch ahead. */
LS_KERNEL void prefetch_records(const ls_solver_work *work, ls_stage stage, uint32_t index)
{
    if (stage == LS_STAGE_LOAD || stage == LS_STAGE_STORE)
        LS_EACH_LANE (i) prefetch_bytes(&work->bodies[work->node_slots[index * LS_LANES + i]], sizeof(ls_body_record));
    if (stage == LS_STAGE_PREPARE && work->batches[index].point_count)
        LS_EACH_LANE (i) prefetch_bytes(&work->contacts[work->batches[index].slots[i]], sizeof(ls_contact_record));
    if (stage == LS_STAGE_FINISH && work->batches[index].point_count)
        LS_EACH_LANE (i) LS_PREFETCH(work->contacts[work->batches[index].slots[i]].normal_impulse);
}

/* A loop for each stage, so that each is compiled with only its own code. */
#define LOOP(name, stage)                                                                    \
    static LS_NOINLINE void name(const ls_solver_work *shared, uint32_t begin, uint32_t end) \
    {                                                                                        \
        const ls_solver_work work = *shared;                                                 \
        prefetch_records(&work, stage, begin);                                               \
        for (uint32_t index = begin; index < end; ++index) {                                 \
            if (index + 1 < end) prefetch_records(&work, stage, index + 1);                  \
            run_stage(&work, stage, index);                                                  \
        }                                                                                    \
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

_Static_assert(sizeof(joint_lanes) <= sizeof(contact_lanes), "room is reserved as for contacts");

const ls_solver_kernels LS_ON_BACKEND(ls_solver_kernels) = {
    LS_LANES,
    sizeof(body_lanes),
    sizeof(framed_lanes),
    sizeof(contact_lanes) / sizeof(lane),
    sizeof(joint_lanes) / sizeof(lane),
    {tension, load, prepare, advance, solve, integrate, relax, finish, store}};
