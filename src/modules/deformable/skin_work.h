/* What the kernels of a deforming surface read and write. */
#pragma once
#include "core/geometry/skin.h"
#include "modules/deformable/work.h"

/* The most that are kept: pairs for a triangle; and for a patch, other patches and contacts with shapes. */
enum { LS_TRIANGLE_PAIRS = 16, LS_PATCH_PARTNERS = 31, LS_PATCH_PRESSES = 48 };

/* A weighted sum of vertices: a place on a triangle, or the way between two places. */
typedef struct ls_stencil {
    uint32_t vertices[4];
    float weights[4];
} ls_stencil;

/* A vertex and a triangle, or two edges. */
typedef struct ls_skin_pair {
    ls_stencil stencil;
    ls_vec3 normal;
    /* The least that the stencil must move along the normal in this substep, to keep its thickness and to keep its
     * core. While searching, the first is their distance. */
    float least[2];
    float shortfall;
    uint32_t is_of_edges;
} ls_skin_pair;

/* Where a shape presses into a triangle. */
typedef struct ls_skin_press {
    ls_stencil stencil;
    ls_vec3 normal, arm;
    ls_vec3 relative; /* the triangle's motion over the shape's */
    float shortfall, friction;
    uint32_t proxy;
} ls_skin_press;

/* Of a triangle, patch or region, until the next search. All its normals are within acos(flatness) of `normal`. */
typedef struct ls_skin_bounds {
    ls_box box;
    ls_vec3 normal;
    float flatness;
} ls_skin_bounds;

/* Patches that one may meet, rising. If there is no room for them all, it may meet any after the last. */
typedef struct ls_patch_partners {
    uint32_t count, patches[LS_PATCH_PARTNERS];
} ls_patch_partners;

/* Sums onto a point, in fixed-point metres: the shortfalls that it is to help make good, and its pushes. */
typedef struct ls_point_tally {
    uint64_t demand, push[3];
} ls_point_tally;

typedef struct ls_skin_work {
    ls_point_work work;
    ls_skin skin;
    ls_point_tally *tallies;

    ls_skin_bounds *triangle_bounds, *patch_bounds, *region_bounds;
    ls_patch_partners *partners;
    ls_skin_pair *pairs; /* LS_TRIANGLE_PAIRS runs, each with a place for every triangle */
    uint32_t *pair_counts;
    uint32_t *patch_is_paired;

    ls_skin_press *presses; /* LS_PATCH_PRESSES for each patch */
    uint32_t *press_counts;

    float thickness, friction;
    float horizon;        /* the substeps that a search is for */
    uint32_t keeps_cores; /* 1 if this pass is only to keep them from crossing */
} ls_skin_work;

/* Points plug a triangle whose longest edge is under this many of their radii. */
#define LS_PLUGGED_EDGE 1.4f
