/* What a cell adds when its tetrahedra have unlike moduli. Each one's deformation is then worked out by itself. */
#pragma once
#include "modules/soft_body/kernels/strain.h"

LS_KERNEL bool any_is_unlike(const lane_cell *cell)
{
    lane sum = lane_of(0.0f);
    LS_UNROLL for (uint32_t t = 0; t < LS_CELL_TETRAHEDRA; ++t) sum =
        sum + lane_abs(cell_row(cell, LS_ROW_LAW + (int)LS_LAW_SURPLUS + t));
    return mask_any(lane_positive(sum));
}

/* For one column, of which `strain` is the mean deformation less the rotation. Adds to the pulls on the bends, and
 * returns the stress on the mean. */
LS_KERNEL lane3 pull_unlike_column(const lane_cell *cell, uint32_t axis, lane3 strain, lane scale,
                                   lane3 pulls[LS_CELL_BENDS])
{
    const lane own_scale = cell_row(cell, LS_ROW_LAW + (int)LS_LAW_OWN_SHARE) * scale;
    lane3 stress = lane3_zero();
    LS_UNROLL for (uint32_t t = 0; t < LS_CELL_TETRAHEDRA; ++t)
    {
        const lane surplus = cell_row(cell, LS_ROW_LAW + (int)LS_LAW_SURPLUS + t);
        lane3 own = lane3_zero();
        LS_UNROLL for (uint32_t b = 0; b < LS_CELL_BENDS; ++b) own =
            lane3_add_scaled(own, cell->bends[b], lane_of(bend_share(t, axis, b)));
        own = lane3_scale(own, own_scale);
        stress = lane3_add_scaled(stress, own, surplus);
        const lane3 pull = lane3_scale(lane3_add(strain, own), surplus * own_scale);
        LS_UNROLL for (uint32_t b = 0; b < LS_CELL_BENDS; ++b) pulls[b] =
            lane3_add_scaled(pulls[b], pull, lane_of(bend_share(t, axis, b)));
    }
    return stress;
}

/* Adds to the pulls on the bends, and returns the stress on the mean as the rotation sees it. */
LS_KERNEL lane_mat3 pull_unlike(const lane_cell *cell, lane_mat3 axes, lane3 pulls[LS_CELL_BENDS])
{
    lane_mat3 stress;
    stress.x = pull_unlike_column(cell, 0, lane3_sub(cell->mean.x, axes.x), cell->scale.x, pulls);
    stress.y = pull_unlike_column(cell, 1, lane3_sub(cell->mean.y, axes.y), cell->scale.y, pulls);
    stress.z = pull_unlike_column(cell, 2, lane3_sub(cell->mean.z, axes.z), cell->scale.z, pulls);
    return seen_along(axes, stress);
}
