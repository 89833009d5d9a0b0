/* What the kernels of a deforming surface read and write. */
#pragma once
#include "core/geometry/skin.h"
#include "modules/deformable/work.h"

/* The most that a patch keeps: batches of each kind of pair, and contacts with shapes. */
enum { LS_VERTEX_BATCHES = 8, LS_EDGE_BATCHES = 10, LS_PATCH_PRESSES = 48 };
enum { LS_VERTEX_PAIRS, LS_EDGE_PAIRS };

/* A weighted sum of vertices: a place on a triangle, or the way between two places. */
typedef struct ls_stencil {
    uint32_t vertices[4];
    float weights[4];
} ls_stencil;

/* Each is a vertex and a triangle, or two edges. */
typedef struct ls_pair_batch {
    uint32_t vertices[4][LS_CONSTRAINT_BATCH]; /* these two are as in ls_stencil */
    ls_batch_column weights[4], thickness;
    ls_vector_batch normal;
    /* The least that the stencil must move along the normal in this substep, to keep its thickness and its core. */
    ls_batch_column least[2];
    ls_batch_column shortfall; /* in this pass */
    ls_vector_batch change;    /* that would make it good, with friction */
} ls_pair_batch;

typedef struct ls_patch_pairs {
    uint32_t counts[2];
    float leeway; /* how much farther its partners may move about it before it is searched again */
    uint32_t is_new, falls_short;
} ls_patch_pairs;

/* Where a shape presses into a triangle. */
typedef struct ls_skin_press {
    ls_stencil stencil;
    ls_vec3 normal, arm;
    ls_vec3 relative; /* the triangle's motion over the shape's */
    float shortfall, friction;
    uint32_t proxy;
} ls_skin_press;

typedef struct ls_box_batch {
    ls_vector_batch lower, upper;
} ls_box_batch;

/* Until the next search. All of a patch's normals are within acos(flatness) of its own. */
typedef struct ls_region_patches {
    ls_box_batch boxes, motions;
    ls_vector_batch normals;
    ls_batch_column flatness;
} ls_region_patches;

/* Sums onto a point, in fixed-point metres: the shortfalls that it is to help make good, and its pushes. */
typedef struct ls_point_tally {
    uint64_t demand, push[3];
} ls_point_tally;

/* Counts of patches. */
typedef struct ls_pass_tally {
    uint64_t falling_short, wanting_more;
} ls_pass_tally;

typedef struct ls_skin_work {
    ls_point_work work;
    ls_skin skin;
    ls_point_tally *tallies;

    ls_region_patches *patch_bounds;
    ls_box_batch *region_bounds;
    ls_patch_pairs *patch_pairs;
    ls_pair_batch *pairs;  /* LS_VERTEX_BATCHES and then LS_EDGE_BATCHES for each patch */
    ls_pass_tally *passes; /* NULL but while pairs are being parted */

    ls_skin_press *presses; /* LS_PATCH_PRESSES for each patch */
    uint32_t *press_counts;

    float clearance;  /* that triangles keep from shapes */
    float cushion;    /* how far within that they leave slowly */
    float insistence; /* 1 lets a triangle that has sunk into one leave as fast as they move, past `max_push`; or 0 */
    /* 1 if this pass takes triangles where they are about to be. One that turns fast is struck at a new place. */
    uint32_t looks_ahead;
    float thickness, friction;
    float horizon;        /* the substeps that a search is for */
    uint32_t keeps_cores; /* 1 if this pass is only to keep them from crossing */
    uint32_t pass;        /* from 0, for each value of that */
} ls_skin_work;

/* In mean edges: a surface that is no thicker can fold along any edge. */
#define LS_THICKEST_SKIN 0.35f
/* Points plug a triangle whose longest edge is under this many of their radii. */
#define LS_PLUGGED_EDGE 1.4f
