/* Between the state's blocks and the points of a step. */
#pragma once
#include "modules/deformable/work.h"

/* It is launched on the spare points too. */
LS_KERNEL void load_points(const ls_block_work *job, uint32_t at, uint32_t worker)
{
    const ls_point_work *work = &job->work;
    const float inverse_mass = 1.0f / work->point_mass;
    (void)worker;
    for (uint32_t i = 0, number = at * LS_BLOCK_POINTS; i < LS_BLOCK_POINTS; ++i, ++number) {
        ls_point point = {vec3_all(0.0f), 0.0f, vec3_all(0.0f), 0.0f};
        if (number < work->count) {
            const ls_point_block *block = &job->blocks[job->slots[at]];
            point.position = vec3_sub(block->position[i], job->recentring);
            point.inverse_mass = job->inverse_shares ? job->inverse_shares[number] * inverse_mass : inverse_mass;
            point.moved = vec3_scale(block->velocity[i], work->substep);
            point.material = (float)block->material[i];
            work->ids[number] = block->id[i];
        }
        work->points[number] = point;
    }
}

LS_KERNEL void store_points(const ls_block_work *job, uint32_t at, uint32_t worker)
{
    const ls_point_work *work = &job->work;
    ls_point_block *block = &job->blocks[job->slots[at]];
    ls_box bounds = box_empty();
    const float rate = 1.0f / work->substep;
    float fastest = 0.0f;
    (void)worker;
    for (uint32_t i = 0, number = at * LS_BLOCK_POINTS; i < LS_BLOCK_POINTS && number < work->count; ++i, ++number) {
        const ls_point *point = &work->points[number];
        const ls_vec3 moved = no_longer_than(vec3_stored_within(point->moved, 1e9f), work->max_move);
        const ls_vec3 position = vec3_stored_within(vec3_add(point->position, moved), LS_MAX_POINT_OFFSET);
        const ls_vec3 velocity = vec3_stored_within(vec3_scale(moved, rate), LS_MAX_POINT_SPEED);
        block->position[i] = position;
        block->velocity[i] = velocity;
        block->id[i] = work->ids[number];
        block->material[i] = (uint8_t)point->material;
        bounds = box_joined(bounds, box_between(position, position));
        fastest = float_max(fastest, vec3_dot(velocity, velocity));
    }
    const ls_block_summary summary = {bounds, float_sqrt(fastest), 0.0f};
    job->summaries[at] = summary;
}
