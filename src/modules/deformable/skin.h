/* The collisions of a deformable's triangles: with each other, and with shapes that could pass between its points. */
#pragma once
#include "modules/deformable/run.h"
#include "modules/deformable/skin_work.h"

typedef struct ls_skin_run {
    ls_skin_work job;
    ls_pass_tally *passes;
    uint32_t substeps_a_search, shape_passes;
} ls_skin_run;

/* A thickness for points of that radius, thin enough for the surface to fold along any edge. */
float ls_skin_thickness(const ls_skin *skin, float radius);

/* Before the substeps. `skin` is the asset's, and its vertices are the run's points. With no thickness, the surface
 * passes through itself. `friction` is between its own parts. */
ls_skin_run ls_skin_begin(ls_point_run *run, const ls_skin *skin, float thickness, float friction);
/* In each substep, in place of ls_points_collide. */
void ls_skin_meet_shapes(ls_point_run *run, ls_skin_run *skin);
/* After that. It does nothing if there is no thickness. */
void ls_skin_meet_itself(ls_point_run *run, ls_skin_run *skin);
/* One of the `shape_passes`, which keep triangles from shapes. Between the two, `tallies` has each point's demand. */
void ls_skin_seek_presses(ls_point_run *run, const ls_skin_work *job);
void ls_skin_solve_presses(ls_point_run *run, const ls_skin_work *job);
