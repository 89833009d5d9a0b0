/* Each point sums the pulls of its cells. */
#pragma once
#include "core/base/lane.h"
#include "modules/soft_body/work.h"

#if LS_GNU_C && !defined(__CUDACC__)
/* A sum of four floats is one operation, which compilers do not find by themselves here. The fourth is not used. */
typedef float ls_sum __attribute__((vector_size(16)));

LS_KERNEL ls_sum read_sum(const void *floats)
{
    ls_sum four;
    memcpy(&four, floats, sizeof four);
    return four;
}

#define add_sums(a, b) ((a) + (b))
#define scale_sum(sum, factor) ((sum) * (factor))
#else
typedef ls_vec3 ls_sum;

LS_KERNEL ls_sum read_sum(const void *floats)
{
    const float *parts = (const float *)floats;
    return vec3_of(parts[0], parts[1], parts[2]);
}

#define add_sums vec3_add
#define scale_sum vec3_scale
#endif

LS_KERNEL void pull_point(const ls_cell_work *work, uint32_t at)
{
    const uint32_t *uses = work->uses + work->use_starts[at], count = work->use_starts[at + 1] - work->use_starts[at];
    ls_point *point = &work->points[at];
    ls_sum sum = read_sum(work->pulls + uses[0]);
    if (count == LS_CELL_CORNERS) {
        LS_UNROLL for (uint32_t i = 1; i < LS_CELL_CORNERS; ++i) sum = add_sums(sum, read_sum(work->pulls + uses[i]));
    } else {
        for (uint32_t i = 1; i < count; ++i) sum = add_sums(sum, read_sum(work->pulls + uses[i]));
    }
    ls_sum moved = add_sums(read_sum(&point->moved), scale_sum(sum, -(point->inverse_mass * work->point_mass)));
    if (work->lifts) moved = add_sums(moved, read_sum(work->lifts + at));
    memcpy(&point->moved, &moved, sizeof point->moved);
}

/* A lane kernel only so that it is compiled with each back end's instructions. */
LS_KERNEL void pull_points(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    (void)worker;
    for (uint32_t point = at; point < u32_min(at + LS_LANES, work->point_count); ++point) pull_point(work, point);
}
