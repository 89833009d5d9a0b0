/* What a soft body's kernels read and write. Masses are in full cells, as in ls_soft_mesh. */
#pragma once
#include "modules/deformable/skin_work.h"
#include "modules/soft_body/law.h"

enum { LS_CELL_PULLS = 3 * LS_CELL_CORNERS };

/* A batch of cells has these rows, each of LS_CONSTRAINT_BATCH floats. */
enum {
    LS_ROW_ROTATION = 0,
    LS_ROW_STRETCH = LS_ROW_ROTATION + 4, /* these three are as of the last substep */
    LS_ROW_SHEAR = LS_ROW_STRETCH + 3,
    LS_ROW_BENDS = LS_ROW_SHEAR + 3,
    LS_ROW_LAW = LS_ROW_BENDS + 3 * LS_CELL_BENDS, /* only if there are blocks of materials */
    LS_CELL_ROWS = LS_ROW_LAW + (int)LS_LAW_TERMS
};

enum { LS_CREASE_COLUMNS = 5 };

/* A worker's sums over the cells as the step began. */
typedef struct ls_cell_tally {
    uint64_t crushed; /* above 0 if any was */
    uint64_t axes[9]; /* of their rotations, by mass, in fixed point */
} ls_cell_tally;

typedef struct ls_cell_work {
    ls_point *points;
    const uint32_t *corner_rows, *use_starts, *uses, *neighbours;
    const float *fills, *hands;
    float *rows;
    float *pulls; /* on each cell's corners: minus mass times displacement. This and the next have one to spare */
    const ls_vec3 *lifts;            /* by point: what its vertices' supports add to its `moved`. May be NULL */
    float *losses;                   /* by cell: the energy that its excess viscosity takes in a substep */
    const ls_material_block *blocks; /* the whole table */
    float *creases; /* while it `mends`, by column: 0 if a cell is held to a rotation and else 1, and that rotation */
    ls_cell_tally *tallies;
    uint64_t key;
    ls_cell_law law;        /* of the cells that have no block */
    ls_vec3 spacing, scale; /* the second is a quarter over the first */
    float bend_weights[LS_CELL_BENDS];
    float density, substep, point_mass;
    uint32_t point_count, cell_count, padded;
    uint32_t row_count, wants_losses, recovers, mends, tally_sets;
    uint32_t unused;
} ls_cell_work;

LS_KERNEL float *rows_of_cell(const ls_cell_work *work, uint32_t cell)
{
    const size_t within = cell % LS_CONSTRAINT_BATCH;
    return work->rows + (cell - within) * work->row_count + within;
}

enum { LS_CALMING_RUN = 32 * LS_CONSTRAINT_BATCH };

/* Sums over the points, by mass, and of the cells' losses. */
enum {
    LS_SUM_MASS,
    LS_SUM_SQUARES,
    LS_SUM_LOSS,
    LS_SUM_MOMENT,
    LS_SUM_MOMENTUM = LS_SUM_MOMENT + 3,
    LS_SUM_SPIN = LS_SUM_MOMENTUM + 3,
    LS_SUM_SPREAD = LS_SUM_SPIN + 3,
    LS_MOTION_SUMS = LS_SUM_SPREAD + 6
};

typedef struct ls_rigid_motion {
    ls_vec3 center, moved, turned;
    float lost; /* the share of all other motion that goes */
} ls_rigid_motion;

typedef struct ls_calming_work {
    ls_point *points;
    const float *losses;
    float *earlier; /* three columns: each point's `moved` before the substep's forces */
    float *sums;    /* LS_MOTION_SUMS columns of `sum_count`, which is a batch for each run */
    ls_rigid_motion *motion;
    uint32_t padded_points, padded_cells, sum_count;
    float point_mass;
    float period; /* the substeps that one calming stands for */
    uint32_t unused;
} ls_calming_work;

/* One row, of masses times displacements. */
typedef struct ls_vertex_push {
    ls_vec3 support; /* what shapes are expected to give it in the next substep */
    float give;      /* the mean inverse mass of its points */
    ls_vec3 change;  /* its `moved` as a pass begins, and then what the pass found that it lacked */
    float unused;
} ls_vertex_push;

/* The collision mesh. Its vertices stand in as the points of `skin`, which meet shapes as any others do. */
typedef struct ls_vertex_work {
    ls_point_work skin;
    ls_point *points;
    const float *expiries; /* the last column of the points' `searches` */
    const float *inverse_shares;
    const ls_embedding *embeddings;
    const uint32_t *bearers, *link_starts;
    const ls_vertex_link *links;
    const ls_point_tally *tallies; /* of the shapes that press into triangles */
    float *wants;                  /* by vertex: how far its contacts would push it */
    uint64_t *loads;               /* by point: its parts of those, as a sum of integers */
    ls_support_block *blocks;      /* the whole table */
    const uint32_t *slots;
    ls_vertex_push *pushes;
    ls_vec3 *lifts;
    uint32_t is_trial; /* 1 if the pass only improves the supports, and pushes no body by them */
    float unweighed;   /* the inverse mass of a vertex that is not about to be pushed */
} ls_vertex_work;

/* A triangle of the collision mesh, for a quick first test. */
typedef struct ls_facet {
    ls_vec3 middle;
    float radius;
    ls_vec3 rest_middle, rest_normal;
} ls_facet;

/* A vertex and a place on a triangle near it. */
typedef struct ls_fold {
    float weights[3];
    float thickness;
    ls_vec3 normal;
    float want;
    ls_vec3 push; /* on the vertex: mass times displacement */
} ls_fold;

typedef struct ls_fold_work {
    ls_grid grid; /* of the facets */
    ls_point *vertices;
    const ls_point *points;
    const ls_vec3 *rest_vertices, *rest_points;
    const ls_embedding *embeddings;
    const uint32_t *triangles;
    ls_facet *facets;
    ls_fold *folds;           /* by vertex */
    uint32_t *corners;        /* three for each fold; `vertex_count` if there is none */
    uint32_t *order, *starts; /* those, by the vertex that they name */
    float *wants;
    uint32_t vertex_count;
    float cell_size, thickness, friction, max_push;
    float reach, widest; /* their sum is the reach of the grid */
    uint32_t unused;
} ls_fold_work;
