/* What a soft body's kernels read and write. Masses are in full cells, as in ls_soft_mesh. */
#pragma once
#include "modules/deformable/skin_work.h"
#include "modules/soft_body/law.h"

/* A batch of cells has these rows, each of LS_CONSTRAINT_BATCH floats. */
enum {
    LS_ROW_ROTATION = 0,
    LS_ROW_STRAINS = LS_ROW_ROTATION + 4, /* six for each tetrahedron and then the swelling, as of the last substep */
    LS_ROW_SWELLING = LS_ROW_STRAINS + 6 * LS_CELL_TETRAHEDRA,
    LS_ROW_ELASTIC, /* these three, as in ls_cell_law, only if there are blocks of materials */
    LS_ROW_VISCOUS = LS_ROW_ELASTIC + LS_CELL_TERMS,
    LS_ROW_EXCESS = LS_ROW_VISCOUS + LS_CELL_TERMS,
    LS_CELL_ROWS = LS_ROW_EXCESS + LS_CELL_TERMS
};

/* Of a cell on one of its corners: minus mass times displacement, and 0. */
typedef struct ls_corner_pull {
    float parts[4];
} ls_corner_pull;

typedef struct ls_cell_work {
    ls_point *points;
    const uint32_t *corners, *use_starts, *uses;
    const float *fills, *hands;
    float *rows;
    ls_corner_pull *pulls;           /* eight for each cell */
    float *losses;                   /* by cell: the energy that its excess viscosity takes in a substep */
    const ls_material_block *blocks; /* the whole table */
    uint64_t key;
    ls_cell_law law; /* of the cells that have no block */
    ls_vec3 spacing, inverse_spacing;
    float density, substep, point_mass;
    uint32_t cell_count, padded;
    uint32_t row_count, wants_losses;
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
    const float *losses, *loads;
    float *earlier; /* three columns: each point's `moved` before the substep's forces */
    float *sums;    /* LS_MOTION_SUMS columns of `sum_count`, which is a batch for each run */
    ls_rigid_motion *motion;
    uint32_t padded_points, padded_cells, sum_count;
    float point_mass;
    float period; /* the substeps that one calming stands for */
    uint32_t unused;
} ls_calming_work;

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
    float *carried;                /* three columns: each vertex's `moved` before any contact */
    float *wants;                  /* by vertex: how far its contacts would push it */
    float *loads;                  /* by point: its parts of those */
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
