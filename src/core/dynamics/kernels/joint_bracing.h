/* A lock gives way in proportion to the turn that its torque would give one body alone, so a row of light links that
 * are fixed to each other would droop like rope. But such bodies turn with the inertia of the whole row, in which their
 * own counts for little. So under a lasting load they are solved with as many times their own as holds each bend to a
 * few thousandths of a radian. */
#pragma once
#include "core/dynamics/kernels/joint_lanes.h"

/* How many times its inertia a body needs against that torque. */
LS_KERNEL lane bracing_needed(const ls_solver_work *work, const uint32_t bodies[LS_LANES], lane3 torque)
{
    const float times_for_each_radian = 100.0f, substep = work->constants->substep;
    lane pose[8], tensor[8];
    gather_items(work->bodies, sizeof(ls_body_record), bodies, offsetof(ls_body_record, rotation), pose);
    gather_items(work->bodies, sizeof(ls_body_record), bodies, offsetof(ls_body_record, inertia_rotation), tensor);
    const lane3 principal = lane_quat_unrotate(lane_quat_mul(lane_quat_at(pose), lane_quat_at(tensor)), torque);
    const lane3 inverse = lane3_of(lane_inverse(tensor[4]), lane_inverse(tensor[5]), lane_inverse(tensor[6]));
    const lane turn = lane3_length(lane3_mul(principal, inverse)) * (substep * substep);
    return lane_min(times_for_each_radian * turn, lane_of(LS_MOST_BRACING));
}

/* Adds each joint's bracing to the second value of its nodes: see steadied_inertia. It follows the load slowly, so that
 * it ignores blows and does not feed vibrations. */
LS_KERNEL void brace_joints(const ls_solver_work *work, const ls_batch *batch)
{
    const ls_framed_batch *slots = &work->framed_batches[batch->framed - 1];
    const float seconds = 0.5f, share = work->constants->step / (work->constants->step + seconds);
    const lane_mask rigid = joins_rigidly(work, batch);
    if (!mask_any(rigid)) return;
    lane row[8]; /* the force, the torque and the bracing */
    gather_items(work->joint_frames, LS_FRAME_ROW(force), row);
    for (int side = 0; side < 2; ++side) {
        const lane last = row[6 + side], needed = bracing_needed(work, batch->body_slots[side], lane3_at(row + 3));
        row[6 + side] =
            lane_select(rigid, lane_stored(lane_min(last + share * (needed - last), lane_of(LS_MOST_BRACING))), last);
        lane_twist sum = gather_velocities(work, batch->nodes[side]);
        sum.linear.y += only_where(rigid, row[6 + side]);
        scatter_velocities(work, batch->sinks[side], sum);
    }
    scatter_items(work->joint_frames, LS_FRAME_ROW(force), row);
}
