/* One soft body's step. */
#pragma once
#include "modules/deformable/skin.h"
#include "modules/soft_body/soft_body.h"
#include "modules/soft_body/work.h"

#define LEND(run, array, count) ls_points_lend_asset(run, array, count, sizeof *(array))

typedef struct ls_soft_run {
    ls_point_run *run;
    const ls_soft_body_record *body;
    const ls_soft_mesh *mesh;
    ls_cell_work cells;
    ls_calming_work calming;
    ls_vertex_work skin;
    ls_skin_run triangles;
    ls_fold_work folds;
    uint32_t calming_period, fold_period; /* in substeps; the second is 0 with no self-collision */
} ls_soft_run;

/* skin.c */
void ls_soft_start_skin(ls_soft_run *soft);
/* One pass over its contacts. `searches` is for triangles near its own vertices. */
void ls_soft_collide(ls_soft_run *soft, bool searches, bool is_trial);
void ls_soft_finish_skin(ls_soft_run *soft);

/* recovery.c. After that. */
void ls_soft_note_crush(const ls_soft_run *soft);
