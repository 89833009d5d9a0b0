/* The arguments of the step's kernels. A launch serves all the worlds of a call: their tables are numbered end to end,
 * and scratch arrays are indexed by those *places*, while records name each other by id. */
#pragma once
#include "core/dynamics/solver_work.h"
#include "core/world/watched.h"
#include "gpu/step/mirror.h"

enum { LS_BOX_TREE_BITS = 3, LS_BOX_TREE_LEVELS = 10 };

/* A group is the joints or the contacts of one colour, which one launch solves. */
enum { LS_OVERFLOW_GROUP = 2 * LS_COLOURS, LS_INACTIVE_GROUP, LS_GROUP_COUNT };
/* Within it, like constraints lie together, so that neighbouring threads take the same branches. */
enum { LS_CLASS_BITS = 3, LS_GROUP_KEY_BITS = 7 + LS_CLASS_BITS };

/* The keys of constraints with no colour take this many stable sorts. */
enum { LS_OVERFLOW_SORTS = 4 };

/* Why the host must look at an object after the solve. A contact's note in the narrow phase is its news. */
enum {
    LS_NOTE_SWEEP = 1,  /* a fast body near something static */
    LS_NOTE_ISLAND = 2, /* a body whose island is listed */
    LS_NOTE_WOKE = 4,   /* a body with a wake event to report */
    LS_NOTE_MOTOR = 8,  /* a joint whose motor may have to keep its bodies awake */
    LS_NOTE_EVENT = 16  /* a contact with something to report */
};

enum { LS_BODY_NOTES, LS_JOINT_NOTES, LS_CONTACT_NOTES, LS_NOTE_LISTS };

typedef struct ls_note {
    uint32_t member, id;
    uint8_t list, reasons;
    uint16_t detail; /* an island's holds, or the parts that a contact wants */
    uint32_t island; /* the id of its first body */
    ls_watched watched;
} ls_note;

typedef struct ls_found_pair {
    uint32_t member, shapes[2];
} ls_found_pair;

enum { LS_SUMMARY_NEEDS_HOST = 1 /* it has a bullet, or a joint that breaks */, LS_SUMMARY_BODY_EVENTS = 2 };

typedef struct ls_summary {
    uint32_t flags, islands, solved_contacts;
} ls_summary;

/* What the host must know to launch the solver. */
typedef struct ls_plan {
    uint32_t starts[LS_GROUP_COUNT + 1];
    uint32_t iterations[LS_MAX_SOLVER_COUNT]; /* the most of any island whose last substep is that one */
    uint32_t has_carriers;
} ls_plan;

/* An awake body while islands are found. Those from `substeps` on are summed up at the island's first body. */
typedef struct ls_island_seat {
    uint32_t parent, island; /* places */
    uint32_t touches_static;
    uint32_t substeps, iterations, traits;
} ls_island_seat;

/* Where the solver's threads find their work. */
typedef struct ls_node_post {
    uint32_t member, island;
    uint32_t substeps; /* 0 for a node that is not solved */
} ls_node_post;

typedef struct ls_constraint_post {
    uint32_t member, island, id;
    uint32_t nodes[2], bodies[2];
    uint32_t frame; /* the place of a joint's frame record, plus one; or 0 */
    uint16_t iterations;
    uint8_t substeps, point_count;
} ls_constraint_post;

typedef struct ls_joint_part_ids {
    uint32_t frame, axes[LS_AXIS_COUNT];
} ls_joint_part_ids;

typedef struct ls_step_work {
    const ls_mirror *mirrors;
    const uint32_t *firsts; /* by table, then member: its first place */
    uint32_t member_count, totals[LS_MIRRORED_COUNT];

    /* The tree of boxes. Level 0 has a box for each of `sorted_shapes`, and each further one for eight of the last. */
    uint32_t *sorted_shapes;
    ls_box *boxes;
    uint32_t level_firsts[LS_BOX_TREE_LEVELS + 1], top_level, cell_bits;
    uint32_t barred_mask;
    uint64_t *barred; /* a hash set of the pairs that are not to be found */
    uint32_t *pair_counts;
    uint64_t *pair_total;
    ls_found_pair *pairs;

    uint64_t *keys;               /* for any sort */
    uint32_t *sorted_constraints; /* joints' places, and contacts' after those */
    uint32_t *list_heads, *list_nexts;
    uint32_t *verdicts; /* by contact */
    ls_pose *rides;
    ls_watched *watched;
    ls_joint_part_ids *joint_parts;

    ls_island_seat *seats;
    ls_step_constants *constants; /* by island */
    ls_plan *plan;

    /* Node 0 is still. Then come the bodies, and then a spare for each constraint: its carrier, or its sink. */
    ls_node_post *node_posts;
    uint32_t *node_ids;
    ls_node *nodes;
    ls_node_mass *masses;
    void *node_lanes;
    ls_constraint_post *constraint_posts;
    void *constraint_lanes;
    ls_framed_batch *framed_batches;
    void *framed_lanes;

    uint32_t *reasons; /* by body, then joint, then contact */
    uint32_t *noted;   /* indices of those */
    ls_note *notes;
    ls_summary *summaries;
    uint64_t *hashes; /* by member, then table */

    /* These differ between launches of one kernel. */
    uint32_t pass, table, stage, group, substep, iteration;
} ls_step_work;
