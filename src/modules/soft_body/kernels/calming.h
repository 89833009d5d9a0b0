/* A substep can bear only so much viscosity. The energy that the rest would take is taken from all motion that is not
 * rigid, which keeps momentum and spin (after Mueller and others, 2007). Each sum is over every sixteenth point of a
 * run, so that its order is the same at any width. */
#pragma once
#include "modules/deformable/kernels/point_lanes.h"
#include "modules/soft_body/work.h"

LS_KERNEL void add_to_sums(lane *sums, lane3 v)
{
    lane3_put(sums, lane3_add(lane3_at(sums), v));
}

LS_KERNEL void note_motion(const ls_calming_work *work, uint32_t at, uint32_t worker)
{
    const lane3 moved = read_points(work->points + at).moved;
    (void)worker;
    lane_store(work->earlier + at, moved.x);
    lane_store(work->earlier + work->padded_points + at, moved.y);
    lane_store(work->earlier + 2 * (size_t)work->padded_points + at, moved.z);
}

/* The mean of before and after the substep's forces. Damping either alone can feed the fastest vibrations. */
LS_KERNEL lane3 mean_motion(const ls_calming_work *work, uint32_t at, const lane_point *point)
{
    const float *x = work->earlier + at, *y = x + work->padded_points, *z = y + work->padded_points;
    return lane3_scale(lane3_add(point->moved, lane3_of(lane_load(x), lane_load(y), lane_load(z))), lane_of(0.5f));
}

/* Each point is measured from the first, which keeps the sums small. */
LS_KERNEL void sum_motion(const ls_calming_work *work, uint32_t at, uint32_t worker)
{
    const uint32_t within = at % LS_CONSTRAINT_BATCH, first = at / LS_CONSTRAINT_BATCH * LS_CALMING_RUN + within;
    lane sums[LS_MOTION_SUMS];
    (void)worker;
    for (int i = 0; i < LS_MOTION_SUMS; ++i) sums[i] = lane_of(0.0f);
    for (uint32_t i = first; i < u32_min(first + LS_CALMING_RUN, work->padded_points); i += LS_CONSTRAINT_BATCH) {
        const lane_point point = read_points(work->points + i);
        const lane mass = lane_inverse(point.inverse_mass * work->point_mass);
        const lane3 arm = lane3_sub(point.position, lane3_spread(work->points->position));
        const lane3 moved = lane3_sub(mean_motion(work, i, &point), lane3_spread(work->points->moved));
        const lane3 moment = lane3_scale(arm, mass), momentum = lane3_scale(moved, mass);
        sums[LS_SUM_MASS] = sums[LS_SUM_MASS] + mass;
        sums[LS_SUM_SQUARES] = sums[LS_SUM_SQUARES] + lane3_dot(moved, momentum);
        add_to_sums(sums + LS_SUM_MOMENT, moment);
        add_to_sums(sums + LS_SUM_MOMENTUM, momentum);
        add_to_sums(sums + LS_SUM_SPIN, lane3_cross(arm, momentum));
        add_to_sums(sums + LS_SUM_SPREAD, lane3_mul(arm, moment));
        add_to_sums(sums + LS_SUM_SPREAD + 3, lane3_of(arm.x * moment.y, arm.x * moment.z, arm.y * moment.z));
    }
    for (uint32_t i = first; i < u32_min(first + LS_CALMING_RUN, work->padded_cells); i += LS_CONSTRAINT_BATCH)
        sums[LS_SUM_LOSS] = sums[LS_SUM_LOSS] + lane_load(work->losses + i);
    for (size_t i = 0; i < LS_MOTION_SUMS; ++i) lane_store(work->sums + i * work->sum_count + at, sums[i]);
}

/* The turn that has that spin. */
LS_KERNEL ls_vec3 turn_for(ls_sym3 spread, ls_vec3 spin)
{
    const float scale = float_inverse(spread.xx + spread.yy + spread.zz), whole = 1.000001f;
    const ls_vec3 x = vec3_add_scaled(vec3_of(whole, 0.0f, 0.0f), vec3_of(spread.xx, spread.xy, spread.xz), -scale);
    const ls_vec3 y = vec3_add_scaled(vec3_of(0.0f, whole, 0.0f), vec3_of(spread.xy, spread.yy, spread.yz), -scale);
    const ls_vec3 z = vec3_add_scaled(vec3_of(0.0f, 0.0f, whole), vec3_of(spread.xz, spread.yz, spread.zz), -scale);
    const ls_mat3 adjugate = {vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)};
    return vec3_scale(mat3_apply(adjugate, spin), scale / float_max(vec3_dot(x, adjugate.x), 1e-7f));
}

LS_KERNEL ls_vec3 three_sums(const float *sums)
{
    return vec3_of(sums[0], sums[1], sums[2]);
}

LS_KERNEL void find_rigid_motion(const ls_calming_work *work, uint32_t at, uint32_t worker)
{
    float all[LS_MOTION_SUMS] = {0.0f};
    (void)at, (void)worker;
    for (size_t k = 0; k < work->sum_count; ++k)
        for (size_t i = 0; i < LS_MOTION_SUMS; ++i) all[i] += work->sums[i * work->sum_count + k];
    const ls_vec3 moment = three_sums(all + LS_SUM_MOMENT), momentum = three_sums(all + LS_SUM_MOMENTUM);
    const ls_vec3 center = vec3_scale(moment, float_inverse(all[LS_SUM_MASS]));
    const ls_vec3 moved = vec3_scale(momentum, float_inverse(all[LS_SUM_MASS]));
    const ls_vec3 spin = vec3_sub(three_sums(all + LS_SUM_SPIN), vec3_cross(center, momentum));
    const float *about = all + LS_SUM_SPREAD;
    const ls_sym3 spread = {about[0] - center.x * moment.x, about[1] - center.y * moment.y,
                            about[2] - center.z * moment.z, about[3] - center.x * moment.y,
                            about[4] - center.x * moment.z, about[5] - center.y * moment.z};
    const ls_vec3 turned = turn_for(spread, spin);
    const float squares = float_max(all[LS_SUM_SQUARES] - vec3_dot(moved, momentum) - vec3_dot(turned, spin), 0.0f);
    const float loss = all[LS_SUM_LOSS] * work->period;
    const ls_rigid_motion motion = {vec3_add(center, work->points->position), vec3_add(moved, work->points->moved),
                                    vec3_stored(turned), float_stored(loss * float_inverse(squares + loss))};
    *work->motion = motion;
}

LS_KERNEL void calm_points(const ls_calming_work *work, uint32_t at, uint32_t worker)
{
    const ls_rigid_motion *motion = work->motion;
    (void)worker;
    if (motion->lost == 0.0f) return;
    lane_point point = read_points(work->points + at);
    const lane3 rigid = velocity_at(twist_of(lane3_spread(motion->moved), lane3_spread(motion->turned)),
                                    lane3_sub(point.position, lane3_spread(motion->center)));
    const lane3 calmed =
        lane3_add_scaled(point.moved, lane3_sub(rigid, mean_motion(work, at, &point)), lane_of(motion->lost));
    point.moved = lane3_select(lane_positive(point.inverse_mass), calmed, point.moved);
    write_points(work->points + at, &point);
}
