/* A substep can bear only so much viscosity. Once in a step, the energy that the rest would take is taken from all
 * motion that is not rigid, which keeps momentum and spin (after Mueller and others, 2007). Sums go in fixed runs. */
#pragma once
#include "modules/soft_body/work.h"

LS_KERNEL ls_sym3 sym3_plus(ls_sym3 a, ls_sym3 b)
{
    const ls_sym3 sum = {a.xx + b.xx, a.yy + b.yy, a.zz + b.zz, a.xy + b.xy, a.xz + b.xz, a.yz + b.yz};
    return sum;
}

/* The vectors are parallel. */
LS_KERNEL ls_sym3 outer_product(ls_vec3 a, ls_vec3 b)
{
    const ls_sym3 product = {a.x * b.x, a.y * b.y, a.z * b.z, a.x * b.y, a.x * b.z, a.y * b.z};
    return product;
}

LS_KERNEL void add_sums(ls_motion_sums *sums, const ls_motion_sums *more)
{
    sums->mass += more->mass;
    sums->squares += more->squares;
    sums->loss += more->loss;
    sums->moment = vec3_add(sums->moment, more->moment);
    sums->momentum = vec3_add(sums->momentum, more->momentum);
    sums->spin = vec3_add(sums->spin, more->spin);
    sums->spread = sym3_plus(sums->spread, more->spread);
}

LS_KERNEL void sum_motion(const ls_calming_work *work, uint32_t at, uint32_t worker)
{
    const uint32_t first = at * LS_CALMING_RUN, end = first + LS_CALMING_RUN;
    const ls_vec3 zero = vec3_all(0.0f);
    ls_motion_sums sums = {0.0f, 0.0f, 0.0f, zero, zero, zero, outer_product(zero, zero)};
    (void)worker;
    for (uint32_t i = first; i < u32_min(end, work->point_count); ++i) {
        const ls_point *point = &work->points[i];
        const float mass = float_inverse(point->inverse_mass * work->point_mass);
        const ls_vec3 arm = vec3_sub(point->position, work->points->position), moment = vec3_scale(arm, mass);
        const ls_vec3 moved = vec3_sub(point->moved, work->points->moved), momentum = vec3_scale(moved, mass);
        const ls_motion_sums own = {
            mass, vec3_dot(moved, momentum), 0.0f, moment, momentum, vec3_cross(arm, momentum), outer_product(arm, moment)};
        add_sums(&sums, &own);
    }
    for (uint32_t i = first; i < u32_min(end, work->cell_count); ++i) sums.loss += work->losses[i];
    work->sums[at] = sums;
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

LS_KERNEL void find_rigid_motion(const ls_calming_work *work, uint32_t at, uint32_t worker)
{
    ls_motion_sums all = work->sums[0];
    (void)at, (void)worker;
    for (uint32_t i = 1; i < work->run_count; ++i) add_sums(&all, &work->sums[i]);
    const ls_vec3 center = vec3_scale(all.moment, float_inverse(all.mass));
    const ls_vec3 moved = vec3_scale(all.momentum, float_inverse(all.mass));
    const ls_vec3 spin = vec3_sub(all.spin, vec3_cross(center, all.momentum));
    const ls_vec3 turned = turn_for(sym3_plus(all.spread, outer_product(vec3_neg(center), all.moment)), spin);
    const float squares = float_max(all.squares - vec3_dot(moved, all.momentum) - vec3_dot(turned, spin), 0.0f);
    const float loss = all.loss * work->substeps;
    const ls_rigid_motion motion = {vec3_add(center, work->points->position), vec3_add(moved, work->points->moved),
                                    vec3_stored(turned), float_stored(loss * float_inverse(squares + loss))};
    *work->motion = motion;
}

LS_KERNEL void calm_points(const ls_calming_work *work, uint32_t at, uint32_t worker)
{
    const ls_rigid_motion *motion = work->motion;
    ls_point *point = &work->points[at];
    const ls_vec3 rigid = vec3_add(motion->moved, vec3_cross(motion->turned, vec3_sub(point->position, motion->center)));
    (void)worker;
    if (point->inverse_mass > 0.0f) point->moved = vec3_add_scaled(point->moved, vec3_sub(rigid, point->moved), motion->lost);
}
