/* The solver's stages, each on one batch. Every back end, and a GPU thread, enters here. */
#pragma once
#include "core/dynamics/kernels/bodies.h"
#include "core/dynamics/kernels/contact_prepare.h"
#include "core/dynamics/kernels/contact_solve.h"
#include "core/dynamics/kernels/joint_frames.h"

LS_KERNEL void run_on_joints(const ls_solver_work *work, ls_stage stage, const ls_batch *batch, joint_lanes *lanes)
{
    if (stage == LS_STAGE_TENSION) sum_joint_tensions(work, batch);
    if (stage == LS_STAGE_PREPARE) prepare_joints(work, batch, lanes);
    if (stage == LS_STAGE_SOLVE) solve_joints(work, batch, lanes);
    if (stage == LS_STAGE_RELAX) relax_joints(work, batch, lanes);
    if (stage == LS_STAGE_FINISH) finish_joints(work, batch, lanes);
}

LS_KERNEL void run_on_contacts(const ls_solver_work *work, ls_stage stage, const ls_batch *batch, contact_lanes *lanes)
{
    if (stage == LS_STAGE_PREPARE) prepare_contacts(work, batch, lanes);
    if (stage == LS_STAGE_SOLVE) solve_contacts(work, batch, lanes);
    if (stage == LS_STAGE_RELAX) relax_contacts(work, batch, lanes);
    if (stage == LS_STAGE_FINISH) finish_contacts(work, batch, lanes);
}

LS_KERNEL void run_on_bodies(const ls_solver_work *work, ls_stage stage, uint32_t index)
{
    body_lanes *lanes = (body_lanes *)work->node_lanes + index;
    if (stage == LS_STAGE_LOAD) load_bodies(work, index, lanes);
    if (stage == LS_STAGE_LOAD || stage == LS_STAGE_ADVANCE) advance_bodies(work, index, lanes);
    if (stage == LS_STAGE_INTEGRATE) integrate_bodies(work, index, lanes);
    if (stage == LS_STAGE_STORE) store_bodies(work, index, lanes);
}

LS_KERNEL void run_stage(const ls_solver_work *work, ls_stage stage, uint32_t index)
{
    if (stage_is_on_nodes(stage)) {
        run_on_bodies(work, stage, index);
        return;
    }
    const ls_batch *batch = &work->batches[index];
    void *lanes = (lane *)work->batch_lanes + batch->first_lane;
    if (batch->point_count)
        run_on_contacts(work, stage, batch, (contact_lanes *)lanes);
    else if (batch->framed)
        run_on_framed_joints(work, stage, batch, (joint_lanes *)lanes);
    else
        run_on_joints(work, stage, batch, (joint_lanes *)lanes);
}
