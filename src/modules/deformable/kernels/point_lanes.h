/* Reading and writing points across lanes. */
#pragma once
#include "core/dynamics/kernels/node_lanes.h"
#include "modules/deformable/work.h"

typedef struct lane_point {
    lane3 position;
    lane inverse_mass;
    lane3 moved;
    lane material;
} lane_point;

LS_KERNEL lane_point point_in_rows(const void *const rows[LS_LANES])
{
    lane row[8];
    lane_gather(rows, 0, row);
    const lane_point point = {lane3_at(row), row[3], lane3_at(row + 4), row[7]};
    return point;
}

LS_KERNEL void point_to_rows(void *const rows[LS_LANES], const lane_point *point)
{
    lane row[8];
    lane3_put(row, point->position);
    row[3] = point->inverse_mass;
    lane3_put(row + 4, point->moved);
    row[7] = point->material;
    lane_scatter(rows, 0, row);
}

/* Those with LS_LANES numbers. */
LS_KERNEL lane_point gather_points(const ls_point *points, const uint32_t *numbers)
{
    const void *rows[LS_LANES];
    LS_EACH_LANE (i) rows[i] = &points[numbers[i]];
    return point_in_rows(rows);
}

LS_KERNEL void scatter_points(ls_point *points, const uint32_t *numbers, const lane_point *point)
{
    void *rows[LS_LANES];
    LS_EACH_LANE (i) rows[i] = &points[numbers[i]];
    point_to_rows(rows, point);
}

/* Those in a row. */
LS_KERNEL lane_point read_points(const ls_point *first)
{
    const void *rows[LS_LANES];
    LS_EACH_LANE (i) rows[i] = first + i;
    return point_in_rows(rows);
}

LS_KERNEL void write_points(ls_point *first, const lane_point *point)
{
    void *rows[LS_LANES];
    LS_EACH_LANE (i) rows[i] = first + i;
    point_to_rows(rows, point);
}

/* From A to B, as they now stand. */
LS_KERNEL lane3 way_between(const lane_point *a, const lane_point *b)
{
    return lane3_add(lane3_sub(b->position, a->position), lane3_sub(b->moved, a->moved));
}

LS_KERNEL lane_mask lane_positive(lane value)
{
    return lane_greater(value, lane_of(0.0f));
}

LS_KERNEL uint32_t most_in_lanes(const uint32_t *counts)
{
    uint32_t most = 0;
    LS_EACH_LANE (i) most = u32_max(most, counts[i]);
    return most;
}

/* Where `index` is below the lane's count. */
LS_KERNEL lane_mask lanes_with_more_than(const uint32_t *counts, uint32_t index)
{
    lane_word words;
    memcpy(&words, LS_WORD_ALIGNED(counts), sizeof words);
    return lane_less(lane_of((float)index), lane_from_word(words));
}
