/* Ordinary joints on links; see coupling.h. Their axes are the world's. */
#include "modules/articulation/coupling.h"

#include "core/dynamics/joint_batches.h"

static lane_twist response_of_trees(const joint_lanes *joint, const lane_twist *impulse)
{
    const ls_link_tie *tie = (const ls_link_tie *)joint;
    const ls_spatial speed = ls_answer_to(tie->coupling, tie->answer, spatial_of_lanes(*impulse));
    return twist_of(lane3_spread(speed.linear), lane3_spread(speed.angular));
}

#define LS_FREE_RESPONSE response_of_trees
#include "core/dynamics/kernels/joint_frames.h"

static void set_up(ls_workbench *bench, const ls_coupling *coupling, const ls_solver_work *work)
{
    ls_link_tie *tie = coupling->tie;
    ls_workbench_set_up(bench, coupling, work);
    bench->work.framed_batches = &tie->parts;
    bench->work.framed_lanes = &tie->framed;
    if (!coupling->active.framed) bench->work.joint_frames = &tie->plain;
}

static void find_parts(const ls_coupling *coupling, const ls_state *state, ls_workbench *bench)
{
    ls_link_tie *tie = coupling->tie;
    if (coupling->active.framed) {
        ls_find_joint_frames(&tie->parts, &bench->batch, 1, 1, state);
        ls_find_joint_axes(&tie->parts, 1, state);
        return;
    }
    const ls_joint_record *joint = &bench->work.joints[coupling->active.slot];
    const ls_vec3 impulse = quat_unrotate(bench->work.bodies[coupling->active.body_slots[0]].rotation, joint->impulse);
    tie->plain = ls_joint_frame_of(state, joint->key);
    memcpy(tie->plain.lock_impulse, &impulse, sizeof impulse);
    tie->parts.locked = LS_LOCK_TRANSLATION;
    tie->parts.driven = tie->parts.frames[0] = 0;
}

/* The nodes hold only sums as yet. Node 0 is shared, and is left alone. */
static void add_tension(const ls_coupling *coupling, const ls_solver_work *work, ls_workbench *bench)
{
    for (int side = 0; side < 2; ++side) {
        bench->nodes[side + 1].velocity = vec3_all(0.0f);
        bench->batch.sinks[side][0] = (uint32_t)side + 1;
    }
    run_on_framed_joints(&bench->work, LS_STAGE_TENSION, &bench->batch, &coupling->tie->joint);
    for (int side = 0; side < 2; ++side) {
        const uint32_t node = coupling->nodes[side];
        if (node && node != LS_CARRIER)
            work->nodes[node].velocity = vec3_add(work->nodes[node].velocity, bench->nodes[side + 1].velocity);
    }
}

/* Turns the joint's impulse with its bodies, and warm starts. The solver has repeated the old one on another body. */
static void follow(ls_coupling *coupling, const ls_solver_work *work, const ls_workbench *bench)
{
    ls_link_tie *tie = coupling->tie;
    const ls_spatial old = spatial_of_lanes(tie->framed.impulse);
    follow_frames(&bench->work, &bench->batch, &tie->joint, &tie->framed, tie->frames);
    for (int side = 0; side < 2; ++side) {
        const ls_spatial given = coupling->links[side] ? spatial_zero() : impulse_on_side(coupling, side, old);
        coupling->arms[side] = vec3_of_lanes(tie->joint.arms[side]);
        ls_coupling_push_body(
            coupling, work, side,
            spatial_sub(impulse_on_side(coupling, side, spatial_of_lanes(tie->framed.impulse)), given));
    }
    ls_coupling_weigh_bodies(coupling, bench);
}

void ls_tie_run(ls_coupling *coupling, const ls_state *state, const ls_solver_work *work, ls_stage stage)
{
    ls_link_tie *tie = coupling->tie;
    ls_workbench bench;
    set_up(&bench, coupling, work);
    if (stage == LS_STAGE_TENSION) {
        find_parts(coupling, state, &bench);
        add_tension(coupling, work, &bench);
    }
    if (stage == LS_STAGE_PREPARE) {
        load_anchors(&bench.work, &bench.batch, &tie->joint);
        load_frames(&bench.work, &bench.batch, &tie->framed);
        coupling->axes = mat3_from_quat(quat_identity());
    }
    if (stage == LS_STAGE_ADVANCE || stage == LS_STAGE_FINISH)
        add_response(&tie->framed.step_impulse, &tie->framed.impulse, 1.0f);
    if (stage == LS_STAGE_PREPARE || stage == LS_STAGE_ADVANCE) follow(coupling, work, &bench);
    if (stage == LS_STAGE_FINISH) run_on_framed_joints(&bench.work, stage, &bench.batch, &tie->joint);
}

void ls_tie_solve(ls_coupling *coupling, const ls_solver_work *work, ls_stage stage)
{
    ls_link_tie *tie = coupling->tie;
    ls_workbench bench;
    ls_tree_answer answer;
    set_up(&bench, coupling, work);
    ls_coupling_ask(coupling, &bench, &answer);
    const ls_spatial before = spatial_of_lanes(tie->framed.impulse);
    tie->coupling = coupling;
    tie->answer = &answer;
    find_rows(&tie->joint, &tie->framed, tie->frames);
    pass_over_rows(&bench.work, &bench.batch, &tie->joint, &tie->framed, stage == LS_STAGE_RELAX);
    tie->answer = NULL;
    ls_coupling_push(coupling, work, &answer, spatial_sub(spatial_of_lanes(tie->framed.impulse), before));
}
