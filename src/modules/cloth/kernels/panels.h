/* Stretch, shear and bending. Six constraints share each gathering of six points. */
#pragma once
#include "modules/cloth/work.h"
#include "modules/deformable/kernels/point_lanes.h"

/* While it is solved, a point's `moved` also holds the way to it from the panel's first corner. */
LS_KERNEL lane_point take_corner(const ls_panel_work *job, const uint32_t *numbers, lane3 origin)
{
    lane_point point = gather_points(job->points, numbers);
    point.moved = lane3_add(point.moved, lane3_sub(point.position, origin));
    return point;
}

LS_KERNEL void put_corner(const ls_panel_work *job, const uint32_t *numbers, lane3 origin, lane_point point)
{
    point.moved = lane3_sub(point.moved, lane3_sub(point.position, origin));
    scatter_points(job->points, numbers, &point);
}

LS_KERNEL void solve_side(ls_panel_softness soft, const float *lengths, lane_point *a, lane_point *b)
{
    const lane given = lane_load(lengths), rest = lane_abs(given);
    const lane softness = lane_select(lane_positive(given), lane_of(soft.stretch), lane_of(soft.shear));
    const lane3 way = lane3_sub(b->moved, a->moved);
    const lane length = lane3_length(way), divisor = length * (a->inverse_mass + b->inverse_mass + softness);
    const lane pull = (length - rest) / lane_max(divisor, lane_of(1e-20f));
    const lane3 push = lane3_scale(way, lane_select(lane_positive(rest), pull, lane_of(0.0f)));
    a->moved = lane3_add_scaled(a->moved, push, a->inverse_mass);
    b->moved = lane3_add_scaled(b->moved, push, -b->inverse_mass);
}

/* Across the side from `a` to `b`, between the third corner and the far one. */
LS_KERNEL void solve_bend(const ls_panel_work *job, float softness, const ls_panel_batch *batch, uint32_t side,
                          uint32_t at, lane3 origin, lane_point *a, lane_point *b, lane_point *c)
{
    lane_point far = take_corner(job, batch->points[3 + side] + at, origin);
    const lane to_b = lane_load(batch->bends[side][0] + at), to_c = lane_load(batch->bends[side][1] + at);
    const lane to_far = lane_load(batch->bends[side][2] + at), rest = lane_load(batch->bends[side][3] + at);
    const lane to_a = -(to_b + to_c + to_far);
    const lane3 bend = lane3_add_scaled(
        lane3_add_scaled(lane3_scale(lane3_sub(b->moved, a->moved), to_b), lane3_sub(c->moved, a->moved), to_c),
        lane3_sub(far.moved, a->moved), to_far);
    const lane give_a = to_a * a->inverse_mass, give_b = to_b * b->inverse_mass, give_c = to_c * c->inverse_mass;
    const lane give_far = to_far * far.inverse_mass;
    lane excess = lane_of(-1.0f);
    if (mask_any(lane_positive(rest))) excess = rest * lane_inverse(lane3_length(bend)) - 1.0f;
    const lane give = to_a * give_a + to_b * give_b + (to_c * give_c + to_far * give_far);
    const lane3 before = lane3_add_scaled(lane3_add_scaled(lane3_scale(lane3_sub(b->position, a->position), to_b),
                                                           lane3_sub(c->position, a->position), to_c),
                                          lane3_sub(far.position, a->position), to_far);
    /* Beside a row of pins, the one free point may have no more leverage than rounding gave it. */
    const lane least_give = 0.01f * to_c * to_c * (a->inverse_mass + b->inverse_mass);
    const lane3 push = lane3_add_scaled(lane3_scale(bend, excess / (give + softness)), lane3_sub(before, bend),
                                        job->calming * lane_inverse(give + least_give));
    a->moved = lane3_add_scaled(a->moved, push, give_a);
    b->moved = lane3_add_scaled(b->moved, push, give_b);
    c->moved = lane3_add_scaled(c->moved, push, give_c);
    far.moved = lane3_add_scaled(far.moved, push, give_far);
    put_corner(job, batch->points[3 + side] + at, origin, far);
}

/* The corners are written last, as a far one that is missing is a copy of one of them. */
LS_KERNEL void solve_panels(const ls_panel_work *job, uint32_t place, bool bends)
{
    const ls_panel_batch *batch = &job->panels[place / LS_CONSTRAINT_BATCH];
    const uint32_t at = place % LS_CONSTRAINT_BATCH;
    const float burden = job->burden ? job->burden->value : 1.0f;
    const ls_panel_softness soft = {job->softness.stretch / burden, job->softness.shear / burden,
                                    job->softness.bend / burden};
    lane_point a = gather_points(job->points, batch->points[0] + at);
    lane_point b = take_corner(job, batch->points[1] + at, a.position);
    lane_point c = take_corner(job, batch->points[2] + at, a.position);
    if (bends) {
        solve_bend(job, soft.bend, batch, 0, at, a.position, &a, &b, &c);
        solve_bend(job, soft.bend, batch, 1, at, a.position, &b, &c, &a);
        solve_bend(job, soft.bend, batch, 2, at, a.position, &c, &a, &b);
    }
    solve_side(soft, batch->lengths[0] + at, &a, &b);
    solve_side(soft, batch->lengths[1] + at, &b, &c);
    solve_side(soft, batch->lengths[2] + at, &c, &a);
    scatter_points(job->points, batch->points[0] + at, &a);
    put_corner(job, batch->points[1] + at, a.position, b);
    put_corner(job, batch->points[2] + at, a.position, c);
}

LS_KERNEL void stretch_panels(const ls_panel_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    solve_panels(job, job->first + at, false);
}

LS_KERNEL void stretch_and_bend_panels(const ls_panel_work *job, uint32_t at, uint32_t worker)
{
    (void)worker;
    solve_panels(job, job->first + at, true);
}

LS_KERNEL void pull_chords(const ls_chord_work *job, uint32_t at, uint32_t worker)
{
    const ls_chord_batch *batch = &job->chords[(job->first + at) / LS_CONSTRAINT_BATCH];
    const uint32_t *from = batch->points[0] + at % LS_CONSTRAINT_BATCH,
                   *to = batch->points[1] + at % LS_CONSTRAINT_BATCH;
    lane_point a = gather_points(job->points, from), b = gather_points(job->points, to);
    const lane3 way = way_between(&a, &b);
    const lane square = lane3_dot(way, way), most = lane_load(batch->lengths + at % LS_CONSTRAINT_BATCH) * job->slack;
    const lane_mask taut = lane_greater(square, most * most);
    (void)worker;
    if (!mask_any(taut)) return;
    const lane length = lane_sqrt(square);
    const lane pull = (length - most) / lane_max(length * (a.inverse_mass + b.inverse_mass), lane_of(1e-20f));
    a.moved = lane3_select(taut, lane3_add_scaled(a.moved, way, pull * a.inverse_mass), a.moved);
    b.moved = lane3_select(taut, lane3_add_scaled(b.moved, way, -pull * b.inverse_mass), b.moved);
    scatter_points(job->points, from, &a);
    scatter_points(job->points, to, &b);
}
