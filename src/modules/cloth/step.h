/* The parts of the cloth's step. */
#pragma once
#include "modules/cloth/records.h"
#include "modules/cloth/work.h"
#include "modules/deformable/run.h"

static inline const ls_cloth_record *find_cloth(const ls_state *state, uint64_t key)
{
    return find_record(state, LS_SECTION_CLOTHS, &key);
}

/* 0 if it passes through itself. */
float ls_cloth_thickness(const ls_cloth *cloth, const ls_fabric *fabric, float radius);
uint32_t ls_cloth_substeps(const ls_state *state, const ls_deformable_record *record);
uint32_t ls_cloth_substeps_for_bodies(ls_world *world, const ls_deformable_record *record);
void ls_simulate_cloth(ls_point_run *run);

/* Gives the job its leashes, if the cloth has rigid attachments. They are derived, and kept while the same points are
 * attached. */
void ls_lend_leashes(ls_point_run *run, ls_cloth_work *job);
void ls_free_leashes(const ls_allocator *allocator, void *memory);

/* Before the substeps of a cloth that has leashes. It gives the job a `burden` if a body could press on them. */
void ls_take_up_burden(ls_point_run *run, ls_cloth_work *job);
/* At the end of each substep of such a job, in which measure_overruns has run. */
void ls_raise_burden(ls_point_run *run, ls_cloth_work *job);
/* After the substeps of any cloth. */
void ls_keep_burden(ls_point_run *run, const ls_cloth_work *job);
