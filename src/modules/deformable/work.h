/* What the shared kernels read and write. Nothing here depends on the lane width, and every pointer is to memory that
 * an executor gave. All places are measured from the deformable's origin, along the world's axes. */
#pragma once
#include "core/geometry/colouring.h"
#include "modules/deformable/records.h"

enum { LS_POINT_CONTACTS = 4, LS_MAX_PROPS = 16 };

/* One row of eight words. A constraint reads position + moved, and corrects `moved` alone, so a velocity is as precise
 * far from the origin as near it. */
typedef struct ls_point {
    ls_vec3 position; /* as the substep began */
    float inverse_mass;
    ls_vec3 moved; /* in this substep, so it is also the velocity times the substep */
    float material;
} ls_point;

/* A plane that stands for a shape near a point, in the frame of a proxy. One row. */
typedef struct ls_point_contact {
    ls_vec3 normal;
    float offset; /* the gap is normal . place - offset, with the point's radius taken off */
    float friction;
    float pressed; /* how far the shape is also to push the point, in the next ls_points_collide alone */
    uint32_t proxy;
    float drag; /* the share of its slip that a point loses while it is pushed, beside friction */
} ls_point_contact;

/* A body while a deformable is stepped against it. Proxy 0 stands for everything still. */
typedef struct ls_proxy {
    ls_quat rotation; /* this and the centre of mass are as the substep began */
    ls_vec3 center;
    float inverse_mass;

    ls_vec3 moved;
    float unused_a;
    ls_vec3 turned;
    float unused_b;

    ls_sym3 inverse_inertia;
    float sharers; /* the contacts and attachments that divide its mass among them */
    float unused_c;

    /* Toward the points whose last push its props bore; the square of its length is the share that they bore. */
    ls_vec3 firmness;
    ls_vec3 mobility;           /* the inverse mass along each axis, which is 0 if that is locked */
    ls_vec3 gain, angular_gain; /* of `moved` and `turned`, in each substep */
    float reach;
    uint32_t first_prop, prop_count, rider_count; /* one of the counts is 0 */
    /* What the points have given it, in mass times distance; and the same weighted by how early in the step. */
    ls_vec3 push, twist, early_push, early_twist;
    uint32_t touched;
} ls_proxy;

/* Where a dynamic body touches one that it cannot move; or a rider, which is a point mass that weighs on it. */
typedef struct ls_prop {
    ls_vec3 normal, arm;
    ls_vec3 moved; /* by the other body's surface, in a substep */
    float gap, friction;
    float inverse_mass, gain; /* of a rider, along the normal */
} ls_prop;

/* Sums onto a proxy: fixed-point metres, for a point of the record's `point_mass`. */
typedef struct ls_tally {
    uint64_t push[3], twist[3];
    uint64_t sharers, unused;
} ls_tally;

typedef struct ls_collider {
    ls_box bounds; /* over this substep */
    ls_pose pose;  /* as it began */
    ls_box own_bounds;
    float travel; /* the most that its surface moves in this substep */
    float friction;
    uint32_t proxy;
    ls_pose in_proxy;
    ls_geometry geometry;
} ls_collider;

typedef struct ls_tether {
    uint32_t point, proxy;
    ls_vec3 anchor; /* in the proxy's frame */
    float softness; /* compliance over the substep squared */
} ls_tether;

typedef struct ls_block_summary {
    ls_box bounds;
    float top_speed, unused;
} ls_block_summary;

typedef struct ls_point_work {
    /* `padded` is `count` rounded up to LS_CONSTRAINT_BATCH, and as many spare points follow that. All those past
     * `count` have no inverse mass and never move. */
    ls_point *points;
    uint32_t count, padded;
    uint32_t *ids;

    ls_point_contact *contacts; /* LS_POINT_CONTACTS runs of `padded`, and then one that is all zero */
    uint32_t *contact_counts;
    const float *grips; /* by material, its share of the friction; NULL for all of it */
    /* Four columns of `padded`: where each point's contacts were sought, and the reading of `odometer` at which they
     * would be stale even there. */
    float *searches;
    float *odometer; /* the sum over the substeps so far of the colliders' greatest travel */

    ls_proxy *proxies;
    ls_prop *props;
    ls_tally *tallies; /* `proxy_count` for each of `tally_sets` */
    ls_collider *colliders;
    ls_tether *tethers;
    uint32_t proxy_count, tally_sets, collider_count, tether_count;

    float substep, radius, point_mass;
    float contact_reach;      /* a point has a contact with each shape that its surface is this near */
    float max_move, max_push; /* in a substep */
    float decay;
    ls_vec3 gain;          /* of `moved` from gravity, in a substep */
    float earliness;       /* of this substep: from a half down to minus a half */
    uint32_t is_under_way; /* 0 in the first substep */
    float insistence;      /* 1 lets a point that is driven into a shape leave as fast, even past `max_push`; or 0 */
} ls_point_work;

typedef struct ls_block_work {
    ls_point_work work;
    ls_point_block *blocks; /* the whole table */
    const uint32_t *slots;  /* of the deformable's */
    const float *inverse_shares;
    ls_block_summary *summaries;
    ls_vec3 recentring;
} ls_block_work;

/* Items sorted by cell, and within one by number. Space is folded into the table, so far items may share a cell. */
typedef struct ls_grid {
    ls_vec3 lower;
    float inverse_cell;
    uint32_t sizes[3]; /* each with an empty cell at either end */
    uint32_t count;
    uint32_t *cells;  /* by item */
    uint32_t *order;  /* the items */
    uint32_t *starts; /* in `order`, by cell, and one more */
} ls_grid;

typedef struct ls_grid_work {
    ls_grid grid;
    const ls_point *points;
    float ahead;
    uint32_t unused;
} ls_grid_work;
