/* Articulations while they are being solved. All of it is made afresh in each step, and is in the world's axes.
 *
 * The module's own arithmetic is scalar. Where it borrows the solver's kernels, their lane is one float. */
#pragma once
#define LS_LANES_SCALAR
#include "core/dynamics/kernels/contact_lanes.h"
#include "core/world/module.h"
#include "modules/articulation/freedom.h"
#include "modules/articulation/record.h"

typedef enum ls_drive_kind {
    LS_DRIVE_SPRING,
    LS_DRIVE_MOTOR,
    LS_DRIVE_LOWER,
    LS_DRIVE_UPPER,
    LS_DRIVE_ROTATION_SPRING, /* these two come in threes, along the world's axes */
    LS_DRIVE_ROTATION_MOTOR
} ls_drive_kind;

/* A spring, a motor or a bound. While it is engaged its impulse is `firmness` times the speed that it lacks, and the
 * firmness is part of the joint's inertia, so that whatever pushes on the tree feels it. Otherwise it is constant. */
typedef struct ls_drive {
    ls_joint_axis_record *record;
    uint8_t kind;
    bool engaged;
    bool hard; /* it adds to its last impulse, and so comes to lack no speed */
    ls_vec3 direction;
    float position; /* of its axis; for a rotation, the error or the speed along `direction` */
    float veer;     /* the speed that the substep's turning adds to its axis, beyond that along `direction` */
    float leeway;   /* how far past a hard bound the substep may leave its axis */
    float inertia;  /* that a spring's frequency is for */
    float speed, firmness, least, most;
    float grip;            /* the greatest impulse of a ragdoll's friction; otherwise 0 */
    float earlier;         /* its impulse before the velocities were last found */
    float impulse, banked; /* over the substep, and the part that the loads no longer hold */
} ls_drive;

typedef struct ls_link ls_link;

/* A link, or a base. Its pivot is its joint's anchor, or a base's centre of mass. */
struct ls_link {
    ls_link *parent;
    struct ls_link_tree *tree;
    uint32_t body, node; /* an id; and 0 for a fixed base */
    const ls_body_record *record;
    ls_joint_record *joint;
    ls_joint_frame_record *frames; /* NULL for a plain ball */
    ls_drive *drives;
    ls_freedom *freedoms;
    uint32_t type, drive_count, freedom_count;

    /* Anchors are from the centres of mass, and like the frames are the parent's and then its own. */
    ls_vec3 anchors[2];
    ls_quat frame_rotations[2];
    ls_position starting_center;
    ls_quat starting_rotation, starting_relative;
    ls_vec3 starting_offset; /* from the parent's centre of mass to its own */
    float starting_slide;

    ls_quat rotation, relative, frame; /* its own; frame B within A; frame A */
    float slide;
    ls_vec3 shift;
    ls_vec3 arms[2]; /* to the pivot from the parent's centre of mass and from its own */
    ls_vec3 span;    /* from the parent's pivot to its own */
    ls_vec3 axis;

    float mass, outside_tension;
    float tension, tension_aside; /* impulses times their arms: whole, and from the line through its pivot and centre */
    ls_vec3 moments;
    ls_sym3 inertia;
    ls_spatial_inertia articulated;
    bool refactors; /* a drive of its own, or beyond it, has engaged or let go since `articulated` was found */

    /* About the centre of mass. */
    ls_spatial velocity;
    ls_spatial load;    /* the impulses on it that its velocity does not show: its joints bear them, or have yet to */
    ls_spatial brake;   /* see caps.c */
    ls_vec3 precession; /* half the substep's gyroscopic impulse */

    /* About the pivot. */
    ls_spatial curve;  /* what its velocity exceeds its joint's by, so that a straight move ends on the joint's curve */
    ls_spatial passed; /* up or down the tree */
    ls_spatial reaction, step_reaction; /* of its joint on it, in this substep and in those before */
    ls_vec3 speed;                      /* of its joint */

    ls_link *next_on_path;
};

typedef struct ls_link_tree {
    ls_link *links; /* the base, and then by depth and key */
    uint32_t link_count, grove;
    const ls_step_constants *constants;
    bool factored;  /* the freedoms suit its pose, and but for the links that refactor, its drives */
    bool switched;  /* some link refactors */
    bool unsettled; /* its couplings are to be solved again */
    bool pushed;    /* it has loads that it has not responded to */
} ls_link_tree;

/* The trees of one island, with their ordinary joints and then their contacts, each in key order. */
typedef struct ls_grove {
    ls_link_tree **trees;
    struct ls_coupling *couplings;
    uint32_t tree_count, coupling_count;
} ls_grove;

typedef struct ls_forest_work {
    ls_solver_guest guest;
    const ls_state *state;
    LS_ARRAY(ls_link_tree) trees;
    LS_ARRAY(ls_link) links;
    LS_ARRAY(ls_freedom) freedoms;
    LS_ARRAY(ls_drive) drives;
    LS_ARRAY(struct ls_coupling) couplings;
    LS_ARRAY(contact_lanes) contacts;
    LS_ARRAY(struct ls_link_tie) ties;
    LS_ARRAY(ls_active) taken;
    LS_ARRAY(ls_link_tree *) tree_order;
    LS_ARRAY(ls_grove) groves;
    ls_u32_array first_grove; /* by group, and one more */
    ls_u32_array link_at;     /* by awake body */
    LS_ARRAY(ls_sort_item) order;
} ls_forest_work;

static inline bool is_rotation(const ls_drive *drive)
{
    return drive->kind >= LS_DRIVE_ROTATION_SPRING;
}

static inline ls_vec3 rotation_impulse(const ls_drive *first)
{
    return vec3_of(first[0].impulse, first[1].impulse, first[2].impulse);
}

static inline ls_mat3 principal_axes(const ls_link *link)
{
    return mat3_from_quat(quat_mul(link->rotation, link->record->inertia_rotation));
}

static inline bool is_floating(const ls_link_tree *tree)
{
    return tree->links->freedom_count > 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
/* The links but the base, from it outward or toward it; and all that have mass. */
#define LS_EACH_LINK(link, tree) \
    for (ls_link *link = (tree)->links + 1; link < (tree)->links + (tree)->link_count; ++link)
#define LS_EACH_LINK_INWARD(link, tree) \
    for (ls_link *link = (tree)->links + (tree)->link_count - 1; link > (tree)->links; --link)
#define LS_EACH_MEMBER(link, tree) \
    for (ls_link *link = (tree)->links + !is_floating(tree); link < (tree)->links + (tree)->link_count; ++link)
#define LS_EACH_DRIVE(drive, link) \
    for (ls_drive *drive = (link)->drives; drive < (link)->drives + (link)->drive_count; ++drive)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline ls_vec3 vec3_of_lanes(lane3 v)
{
    return vec3_of(v.x, v.y, v.z);
}

static inline ls_vec3 *part_along(ls_spatial *value, bool slides)
{
    return slides ? &value->linear : &value->angular;
}

/* forest.c */
bool ls_forest_work_reserve(ls_world *world);
bool ls_gather_trees(ls_world *world);
void ls_forest_work_free(const ls_allocator *allocator, void *scratch);

/* motion.c */
void ls_link_tree_load(ls_link_tree *tree, const ls_state *state, const ls_solver_work *work);
void ls_link_tree_begin_substep(ls_link_tree *tree);
void ls_link_tree_end_substep(ls_link_tree *tree);
/* Estimates the substep's curves and precession from the present velocities. Returns the square of how much the
 * curves changed, as a share of the links' speeds. */
float ls_link_tree_foresee(ls_link_tree *tree);
/* And how its balls' limits curve. */
void ls_link_tree_foresee_limits(ls_link_tree *tree);
void ls_link_tree_integrate(ls_link_tree *tree);
/* From the parent's pose and the joint's coordinates. */
void ls_link_place(ls_link *link);
void ls_link_tree_store(const ls_link_tree *tree);
/* The node of a kinematic body, and its move in one substep. */
ls_node ls_carrier_node(const ls_body_record *body, const ls_tuning *tuning);
void ls_carrier_integrate(ls_node *node, float substep);

/* caps.c */
void ls_link_tree_keep_caps(ls_link_tree *tree);

/* pace.c */
/* How many it asks of its island. It need not have been loaded. */
uint32_t ls_link_tree_substeps(const ls_link_tree *tree, const ls_state *state);

/* steadying.c */
void ls_link_tree_steady(ls_link_tree *tree);

/* dynamics.c */
/* Finds the velocities that the loads and the drives give. */
void ls_link_tree_respond(ls_link_tree *tree);
/* Moves the loads that the joints bear into their reactions. */
void ls_link_tree_bank(ls_link_tree *tree);

/* drives.c */
uint32_t ls_most_drives(const ls_joint_frame_record *frames);
/* `link->articulated` is its inertia with all beyond it held rigid. */
void ls_drives_load(ls_link *link, const ls_state *state);
void ls_drives_measure(ls_link *link);
void ls_drives_aim(ls_link *link, bool relaxing);
/* Aims a ball's drives again, given how its parent and it will turn in this substep. */
void ls_drives_foresee(ls_link *link, ls_quat parent_turn, ls_quat own_turn);
/* The turn that takes a link back to the hard limits that the substep has carried it past. */
ls_vec3 ls_drives_overshoot(const ls_link *link);
void ls_drives_store(const ls_link *link);

/* friction.c */
/* After ls_drives_load. */
void ls_friction_load(ls_link *link);
/* It changes the firmness, so the tree must be factored again. */
void ls_friction_aim(ls_link *link);

/* active_set.c */
/* Lets go of the drives that have passed their bounds, or with `all` of each that has any. Returns whether it did. */
bool ls_link_tree_release(ls_link_tree *tree, bool all);
/* Engages and releases drives until each is within its bounds, and holds if it can. A drive of a whole rotation that is
 * at its greatest torque is engaged only with `rotations`. */
void ls_link_tree_settle(ls_link_tree *tree, bool rotations);

/* stages.c */
void ls_grove_run(const ls_grove *grove, const ls_state *state, const ls_solver_work *work, ls_stage stage);

/* impacts.c */
bool ls_rewind_struck_trees(ls_world *world);
