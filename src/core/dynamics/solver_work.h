/* What the solver's schedule and its kernels share. Nothing here depends on the lane width. */
#pragma once
#include "core/collision/drift.h"
#include "core/state/records.h"

enum { LS_BATCH_WIDTH = 16 /* the widest back end's */ };

/* A body while it is being solved, in one cache line. Node 0 stands for everything still, and is never written. */
typedef struct ls_node {
    ls_vec3 velocity;
    float unused_a;
    ls_vec3 angular_velocity;
    float unused_b;
    ls_quat turn; /* since the step began */
    ls_vec3 shift;
    float unused_c;
} ls_node;

typedef struct ls_node_mass {
    float inverse_mass;
    ls_sym3 inverse_inertia; /* in the world's axes, held for the step */
    uint32_t flags;          /* the body's, for its locks */
} ls_node_mass;

/* Constraints of one kind and colour, one to a lane. Lanes past `count` repeat the last, and so write what it does. */
typedef struct ls_batch {
    uint32_t slots[LS_BATCH_WIDTH];
    uint32_t nodes[2][LS_BATCH_WIDTH];
    uint32_t sinks[2][LS_BATCH_WIDTH]; /* where results go: the nodes, with one that is never read for node 0 */
    uint32_t body_slots[2][LS_BATCH_WIDTH];
    uint32_t count;
    uint32_t point_count; /* the most in any lane; 0 for joints */
    uint32_t framed;      /* for joints with frames, their ls_framed_batch, counted from 1; or else 0 */
    uint32_t first_lane;  /* of its own, in the work's `batch_lanes` */
} ls_batch;

/* The slots of the further records of a batch's joints. */
typedef struct ls_framed_batch {
    uint32_t locked, driven; /* the axes that any of them locks, and that any has a record for */
    uint32_t frames[LS_BATCH_WIDTH];
    uint32_t axes[LS_AXIS_COUNT][LS_BATCH_WIDTH]; /* LS_NONE for a joint without that one */
} ls_framed_batch;

/* A constraint as a damped spring, integrated implicitly over a substep (Erin Catto's soft step). */
typedef struct ls_softness {
    float bias_rate;  /* 1/s: the speed asked for each metre of error */
    float mass_scale; /* the share of a rigid constraint's impulse that it gives */
} ls_softness;

typedef struct ls_step_constants {
    ls_tuning tuning;
    uint32_t substeps, iterations;     /* as this group runs them */
    float step, substep, substep_rate; /* s, s, 1/s */
    /* Records hold impulses as for the world's substep, so that they stay right when an island's differs. */
    float from_record, to_record;
    ls_softness contact, anchored_contact, joint, rigid_joint;
} ls_step_constants;

typedef struct ls_solver_work {
    const ls_step_constants *constants;
    ls_body_record *bodies;
    ls_joint_record *joints;
    ls_joint_frame_record *joint_frames;
    ls_joint_axis_record *joint_axes;
    ls_contact_record *contacts;
    const ls_drift *drifts; /* by awake contact, and set only for special ones */
    uint32_t first_awake_contact;

    /* Nodes come in batches too, and node i + 1 is lane i % width of batch i / width. A carrier gets a node of its own
     * for each constraint, so that no two constraints share a node that they do not order. */
    uint32_t *node_slots;  /* the body of each lane */
    uint32_t member_count; /* the rest are padding and carriers, and are not written back */
    ls_node *nodes;
    ls_node_mass *masses;
    void *node_lanes;

    ls_batch *batches;
    void *batch_lanes;
    ls_framed_batch *framed_batches;
    void *framed_lanes;
} ls_solver_work;

/* In the order of a step, in which those from ADVANCE to RELAX repeat for each substep. LOAD includes the first
 * ADVANCE. */
typedef enum ls_stage {
    LS_STAGE_TENSION,
    LS_STAGE_LOAD,
    LS_STAGE_PREPARE,
    LS_STAGE_ADVANCE,
    LS_STAGE_SOLVE,
    LS_STAGE_INTEGRATE,
    LS_STAGE_RELAX,
    LS_STAGE_FINISH,
    LS_STAGE_STORE,
    LS_STAGE_COUNT
} ls_stage;

LS_KERNEL bool stage_is_on_nodes(ls_stage stage)
{
    return stage == LS_STAGE_LOAD || stage == LS_STAGE_ADVANCE || stage == LS_STAGE_INTEGRATE ||
           stage == LS_STAGE_STORE;
}

typedef struct ls_solver_kernels {
    uint32_t width;
    uint32_t node_lanes_size, framed_lanes_size;   /* bytes for each batch */
    uint32_t contact_lane_count, joint_lane_count; /* lanes for each batch; joints need the fewer */
    /* Each runs on a range of node batches or constraint batches, in order. */
    void (*stages[LS_STAGE_COUNT])(const ls_solver_work *work, uint32_t begin, uint32_t end);
} ls_solver_kernels;

#define LS_DECLARE(suffix, id) extern const ls_solver_kernels ls_solver_kernels_##suffix;
LS_EACH_BACKEND(LS_DECLARE)
#undef LS_DECLARE
