/* Corotated linear elasticity, with one rotation for a cell. If its tetrahedra are alike, the sum of their energies is
 * that of their mean plus a weighted square of each bend, which no rotation changes. Each cell writes its pulls on its
 * corners, which pulls.h sums. */
#pragma once
#include "modules/soft_body/kernels/unlike.h"

/* A world with no blocks of materials has no rows for them, which keeps more in the cache. The bits are the same. */
LS_KERNEL lane law_term(const ls_cell_work *work, const lane_cell *cell, uint32_t at, uint32_t resistance,
                        uint32_t term)
{
    return work->row_count == LS_CELL_ROWS ? cell_row(cell, LS_ROW_LAW + resistance + term)
                                           : lane_load(work->fills + at) * work->law.terms[resistance + term];
}

/* The change since the last substep of what those rows hold, which they then keep. */
LS_KERNEL lane3 renew_rows(const lane_cell *cell, uint32_t first, lane3 value)
{
    const lane3 change = lane3_sub(value, cell_rows(cell, first));
    set_cell_rows(cell, first, value);
    return change;
}

LS_KERNEL lane3 resist(lane3 strain, lane3 change, lane elastic, lane viscous)
{
    return lane3_add_scaled(lane3_scale(strain, elastic), change, viscous);
}

LS_KERNEL lane sum_of_three(lane3 v)
{
    return v.x + v.y + v.z;
}

/* The transpose of sum_and_differ. */
LS_KERNEL void share_out(lane3 *low, lane3 *high)
{
    const lane3 sum = lane3_add(*low, *high);
    *low = lane3_sub(*low, *high);
    *high = sum;
}

LS_KERNEL void write_pulls(const ls_cell_work *work, uint32_t at, lane_mat3 mean, const lane3 bends[LS_CELL_BENDS])
{
    lane3 pulls[LS_CELL_CORNERS] = {lane3_neg(mean.z), mean.x, mean.y, bends[2], mean.z, bends[1], bends[0], bends[3]};
    /* Nothing pulls on mode 0, so it has been shared out with mode 4 already. */
    LS_UNROLL for (size_t i = 1; i < 4; ++i) share_out(&pulls[i], &pulls[i + 4]);
    LS_UNROLL for (size_t i = 0; i < 4; ++i) share_out(&pulls[i + (i & 2)], &pulls[i + (i & 2) + 2]);
    void *rows[LS_LANES];
    lane parts[LS_CELL_PULLS];
    LS_UNROLL for (size_t i = 0; i < LS_CELL_CORNERS; i += 2)
    {
        share_out(&pulls[i], &pulls[i + 1]);
        lane3_put(parts + 3 * i, pulls[i]);
        lane3_put(parts + 3 * i + 3, pulls[i + 1]);
    }
    LS_EACH_LANE (i) rows[i] = work->pulls + LS_CELL_PULLS * ((size_t)at + (size_t)i);
    LS_UNROLL for (size_t i = 0; i < 3; ++i) lane_scatter(rows, 8 * i * sizeof(float), parts + 8 * i);
}

LS_KERNEL lane_mat3 add_columns(lane_mat3 a, lane_mat3 b)
{
    const lane_mat3 sum = {lane3_add(a.x, b.x), lane3_add(a.y, b.y), lane3_add(a.z, b.z)};
    return sum;
}

/* A cell that is crushed, or held to a rotation, is left with a torque. This takes it out exactly. */
LS_KERNEL void balance_pulls(const lane_cell *cell, lane_mat3 *mean, lane3 bends[LS_CELL_BENDS])
{
    enum { MODES = 3 + LS_CELL_BENDS };
    const lane_mat3 sums =
        scale_columns(cell->mean, lane3_of(1.0f / cell->scale.x, 1.0f / cell->scale.y, 1.0f / cell->scale.z));
    const lane3 arms[MODES] = {sums.x, sums.y, sums.z, cell->bends[0], cell->bends[1], cell->bends[2], cell->bends[3]};
    lane3 *const pulls[MODES] = {&mean->x, &mean->y, &mean->z, bends, bends + 1, bends + 2, bends + 3};
    lane3 torque = lane3_zero(), squares = lane3_zero(), products = lane3_zero();
    LS_UNROLL for (int i = 0; i < MODES; ++i)
    {
        const lane3 arm = arms[i];
        torque = lane3_add(torque, lane3_cross(arm, *pulls[i]));
        squares = lane3_add(squares, lane3_mul(arm, arm));
        products = lane3_add(products, lane3_of(arm.x * arm.y, arm.x * arm.z, arm.y * arm.z));
    }
    const lane scale = lane_inverse(sum_of_three(squares));
    const lane_sym3 inertia = {1.0001f - scale * squares.x, 1.0001f - scale * squares.y, 1.0001f - scale * squares.z,
                               -scale * products.x,         -scale * products.y,         -scale * products.z};
    const lane3 turn = lane_sym3_apply(inverse_of(inertia, 1e-5f), lane3_scale(torque, scale));
    LS_UNROLL for (int i = 0; i < MODES; ++i) * pulls[i] = lane3_sub(*pulls[i], lane3_cross(turn, arms[i]));
}

LS_KERNEL void strain_cells(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    lane_cell cell;
    lane3 pulls[LS_CELL_BENDS];
    (void)worker;
    read_cell(work, at, false, &cell);
    const lane_quat last = lane_quat_of(cell_rows(&cell, LS_ROW_ROTATION), cell_row(&cell, LS_ROW_ROTATION + 3));
    lane ease = rough_ease(cell.mean);
    if (work->mends) ease = ease * lane_load(work->creases + at);
    const lane_quat rotation = follow_rotation(last, cell.mean, ease);

    const lane elastic = law_term(work, &cell, at, LS_LAW_SHAPE, LS_ELASTIC);
    const lane viscous = law_term(work, &cell, at, LS_LAW_SHAPE, LS_VISCOUS);
    lane own_share = lane_of(work->law.terms[LS_LAW_OWN_SHARE]);
    if (work->row_count == LS_CELL_ROWS) own_share = cell_row(&cell, LS_ROW_LAW + (int)LS_LAW_OWN_SHARE);
    lane squares = lane_of(0.0f);
    lane3 bending_torque = lane3_zero();
    LS_UNROLL for (uint32_t i = 0; i < LS_CELL_BENDS; ++i)
    {
        const lane weight = own_share * own_share * work->bend_weights[i];
        const lane3 change = renew_rows(&cell, LS_ROW_BENDS + 3 * i, cell.bends[i]);
        pulls[i] = resist(cell.bends[i], change, weight * elastic, weight * viscous);
        bending_torque = lane3_add(bending_torque, lane3_cross(pulls[i], cell.bends[i]));
        if (work->wants_losses) squares = squares + weight * lane3_dot(change, change);
    }

    const lane_mat3 axes = keep_rotation(&cell, rotation), seen = seen_along(axes, cell.mean);
    const lane3 stretch = stretch_of(seen), stretching = renew_rows(&cell, LS_ROW_STRETCH, stretch);
    const lane3 shear = shear_of(seen), shearing = renew_rows(&cell, LS_ROW_SHEAR, shear);
    const lane swelling = sum_of_three(stretching);
    const lane tension = law_term(work, &cell, at, LS_LAW_VOLUME, LS_ELASTIC) * sum_of_three(stretch) +
                         law_term(work, &cell, at, LS_LAW_VOLUME, LS_VISCOUS) * swelling;
    const lane3 along = lane3_add(resist(stretch, stretching, elastic, viscous), lane3_of(tension, tension, tension));
    const lane3 across = resist(shear, shearing, 0.5f * elastic, 0.5f * viscous);
    lane_mat3 stress = {lane3_of(along.x, across.z, across.y), lane3_of(across.z, along.y, across.x),
                        lane3_of(across.y, across.x, along.z)};
    const lane3 torque =
        lane3_add(lane3_add(lane3_cross(stress.x, seen.x), lane3_cross(stress.y, seen.y)),
                  lane3_add(lane3_cross(stress.z, seen.z), lane_mat3_apply_transposed(axes, bending_torque)));
    lane3 skew = eased(torque, seen, ease);
    if (work->wants_losses) {
        squares = squares + lane3_dot(stretching, stretching) + 0.5f * lane3_dot(shearing, shearing);
        lane_store(work->losses + at, law_term(work, &cell, at, LS_LAW_SHAPE, LS_EXCESS) * squares +
                                          law_term(work, &cell, at, LS_LAW_VOLUME, LS_EXCESS) * swelling * swelling);
    }
    if (work->row_count == LS_CELL_ROWS && any_is_unlike(&cell)) {
        const lane_mat3 more = pull_unlike(&cell, axes, pulls);
        stress = add_columns(stress, more);
        skew = lane3_sub(skew, lane_sym3_apply(turning_ease(seen), skew_of(more)));
    }
    stress = scale_columns(without_torque(stress, skew, elastic), cell.scale);
    lane_mat3 turned = {lane_mat3_apply(axes, stress.x), lane_mat3_apply(axes, stress.y),
                        lane_mat3_apply(axes, stress.z)};
    if (work->recovers) balance_pulls(&cell, &turned, pulls);
    write_pulls(work, at, turned, pulls);
}
