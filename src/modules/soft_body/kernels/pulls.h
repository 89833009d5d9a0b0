/* Each point sums the pulls of its cells. */
#pragma once
#include "core/base/lane.h"
#include "modules/soft_body/kernels/sums.h"
#include "modules/soft_body/work.h"

LS_KERNEL ls_four sum_pulls(const float *pulls, const uint32_t *uses, uint32_t count)
{
    ls_four sum = four_at(pulls + uses[0]);
    LS_UNROLL for (uint32_t i = 1; i < count; ++i) sum = four_add(sum, four_at(pulls + uses[i]));
    return sum;
}

/* The fourth float of each sum means nothing. */
LS_KERNEL void pull_point(const ls_cell_work *work, uint32_t at)
{
    const uint32_t *uses = work->uses + work->use_starts[at], count = work->use_starts[at + 1] - work->use_starts[at];
    ls_point *point = &work->points[at];
    ls_four sum;
    if (count == LS_CELL_CORNERS) {
        sum = sum_pulls(work->pulls, uses, LS_CELL_CORNERS);
    } else if (count == LS_CELL_CORNERS / 2) {
        sum = sum_pulls(work->pulls, uses, LS_CELL_CORNERS / 2);
    } else {
        sum = four_at(work->pulls + uses[0]);
        for (uint32_t i = 1; i < count; ++i) sum = four_add(sum, four_at(work->pulls + uses[i]));
    }
    ls_four moved = four_add(four_at(&point->moved), four_scale(sum, point->inverse_mass * -work->point_mass));
    if (work->lifts) moved = four_add(moved, four_at(work->lifts + at));
    four_put(&point->moved, moved);
    point->material = 0.0f;
}

/* A lane kernel only so that it is compiled with each back end's instructions. */
LS_KERNEL void pull_points(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    (void)worker;
    if (at + LS_LANES <= work->point_count) {
        LS_EACH_LANE (i) pull_point(work, at + (uint32_t)i);
        return;
    }
    for (uint32_t point = at; point < work->point_count; ++point) pull_point(work, point);
}
