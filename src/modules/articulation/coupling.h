/* What contacts and ordinary joints on links have in common. They are solved by the solver's own kernels, but weighed
 * by how the whole tree answers: a link that a firm joint holds is as good as the ground, however light it is. */
#pragma once
#include "modules/articulation/tree.h"

#include "core/dynamics/kernels/joint_lanes.h"

typedef struct ls_coupling {
    ls_active active;
    ls_link *links[2]; /* NULL for another body */
    uint32_t nodes[2]; /* or LS_CARRIER */
    ls_node carrier;   /* the moving kinematic body, if there is one */
    ls_mat3 axes;
    ls_vec3 arms[2];
    /* The part of its response that is not the trees'; the lower half. */
    float mobility[LS_COORDINATES][LS_PADDED_COORDINATES];
    union {
        contact_lanes *contact;
        struct ls_link_tie *tie;
    };
} ls_coupling;

/* How a coupling's coordinates answer its impulses, and the speeds that other couplings have given them since the
 * trees' velocities were last found. Both are sums over the freedoms between its links and their bases. */
typedef struct ls_tree_answer {
    float response[LS_COORDINATES][LS_PADDED_COORDINATES]; /* the lower half */
    float speeds[LS_PADDED_COORDINATES];
    ls_link *path;
} ls_tree_answer;

/* An ordinary joint. A plain ball is given frames, so that one kernel serves. */
typedef struct ls_link_tie {
    joint_lanes joint; /* first: see ties.c */
    const ls_coupling *coupling;
    const ls_tree_answer *answer;
    framed_lanes framed;
    ls_framed_batch parts;
    ls_joint_frame_record plain;
    lane_quat frames[2];
} ls_link_tie;

/* What the kernels see: one constraint between copies of two nodes. What they write there is dropped. */
typedef struct ls_workbench {
    ls_solver_work work;
    ls_batch batch;
    ls_node nodes[3];
    ls_node_mass masses[3];
} ls_workbench;

void ls_workbench_set_up(ls_workbench *bench, const ls_coupling *coupling, const ls_solver_work *work);
void ls_workbench_add_speed(ls_workbench *bench, const ls_coupling *coupling, ls_spatial relative);

/* Once it has its axes and arms. */
void ls_coupling_weigh_bodies(ls_coupling *coupling, const ls_workbench *bench);
/* Also brings the bench's velocities up to date. */
void ls_coupling_ask(const ls_coupling *coupling, ls_workbench *bench, ls_tree_answer *answer);
/* The relative velocity that ls_coupling_ask would add, at a fraction of its cost. */
ls_spatial ls_coupling_pending_speed(const ls_coupling *coupling);
/* The relative velocity that an impulse would give. */
ls_spatial ls_answer_to(const ls_coupling *coupling, const ls_tree_answer *answer, ls_spatial impulse);
/* Gives both bodies an impulse, and tells the freedoms of the answer. */
void ls_coupling_push(const ls_coupling *coupling, const ls_solver_work *work, const ls_tree_answer *answer,
                      ls_spatial impulse);
/* An impulse on one body, about its centre of mass. */
void ls_coupling_push_body(const ls_coupling *coupling, const ls_solver_work *work, int side, ls_spatial impulse);

static inline ls_spatial impulse_on_side(const ls_coupling *coupling, int side, ls_spatial impulse)
{
    return impulse_moved(spatial_scale(impulse, side ? 1.0f : -1.0f), coupling->arms[side]);
}

static inline ls_spatial spatial_of_lanes(lane_twist twist)
{
    return spatial_of(vec3_of_lanes(twist.linear), vec3_of_lanes(twist.angular));
}

/* Each does that stage, if it has any work in it. With LS_STAGE_FINISH it only stores. */
void ls_link_contact_run(ls_coupling *coupling, const ls_solver_work *work, ls_stage stage);
void ls_tie_run(ls_coupling *coupling, const ls_state *state, const ls_solver_work *work, ls_stage stage);

/* One pass of LS_STAGE_SOLVE or LS_STAGE_RELAX, or with LS_STAGE_FINISH a contact's bounce. A contact returns false
 * if it had nothing to do. */
bool ls_link_contact_solve(ls_coupling *coupling, const ls_solver_work *work, ls_stage stage, bool again);
void ls_tie_solve(ls_coupling *coupling, const ls_solver_work *work, ls_stage stage);
