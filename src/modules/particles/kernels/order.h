/* Particles are renumbered in the order of their cells, so that neighbours lie together in memory. */
#pragma once
#include "modules/particles/work.h"

/* Beyond any particle, and small enough to square. */
#define LS_FAR_AWAY 1e9f

LS_KERNEL void weigh_particles(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    ls_point *point = &job->work.points[at];
    (void)worker;
    point->inverse_mass = job->matter[(uint32_t)point->material].inverse_mass;
}

/* It is launched on the spare points too. */
LS_KERNEL void sort_particles(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const ls_point_work *work = &job->work;
    const size_t column = work->padded + LS_CONSTRAINT_BATCH;
    const ls_particle_row zero = {{0.0f}};
    ls_point point = {vec3_all(LS_FAR_AWAY), 0.0f, vec3_all(0.0f), 0.0f};
    ls_vec3 place = point.position;
    (void)worker;
    if (at < work->count) {
        const uint32_t from = job->grid.order[at];
        point = job->unsorted_points[from];
        work->ids[at] = job->unsorted_ids[from];
        job->cells[at] = job->grid.cells[from];
        if (job->strains) job->strains[at] = job->old_strains[from];
        if (job->matter[(uint32_t)point.material].is_dust == 0.0f)
            place = vec3_add_scaled(point.position, point.moved, job->ahead);
    } else {
        const ls_particle_face face = {place, 0.0f, vec3_all(0.0f), -1.0f};
        job->faces[at] = face;
        if (at < work->padded) work->ids[at] = 0;
        if (job->strains) job->strains[at] = job->old_strains[at] = zero;
        const ls_particle_row still = {{place.x, place.y, place.z}};
        if (job->curls) job->curls[at] = still;
    }
    work->points[at] = point;
    job->places[at] = place.x;
    job->places[column + at] = place.y;
    job->places[2 * column + at] = place.z;
}

/* It is launched on the spare points too. */
LS_KERNEL void aim_particles(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const ls_point *point = &job->work.points[at];
    const ls_particle_aim aim = {vec3_add(point->position, point->moved), point->inverse_mass};
    (void)worker;
    job->aims[at] = aim;
}

LS_KERNEL ls_strain_block *strain_block_of(const ls_particle_work *job, uint32_t at)
{
    return &job->strain_blocks[job->strain_slots[at / LS_BLOCK_POINTS]];
}

LS_KERNEL void load_strains(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const ls_strain_block *block = strain_block_of(job, at);
    const ls_sym3 s = block->strain[at % LS_BLOCK_POINTS];
    const ls_particle_row row = {{s.xx, s.yy, s.zz, s.xy, s.xz, s.yz, block->wedging[at % LS_BLOCK_POINTS], 0.0f}};
    (void)worker;
    job->strains[at] = row;
}

LS_KERNEL void store_strains(const ls_particle_work *job, uint32_t at, uint32_t worker)
{
    const float *v = job->strains[at].values;
    const ls_vec3 along = vec3_stored_within(vec3_of(v[0], v[1], v[2]), LS_MAX_POINT_OFFSET);
    const ls_vec3 across = vec3_stored_within(vec3_of(v[3], v[4], v[5]), LS_MAX_POINT_OFFSET);
    const ls_sym3 strain = {along.x, along.y, along.z, across.x, across.y, across.z};
    (void)worker;
    strain_block_of(job, at)->strain[at % LS_BLOCK_POINTS] = strain;
    strain_block_of(job, at)->wedging[at % LS_BLOCK_POINTS] = v[6];
}
