/* Corotated linear elasticity. Each cell writes its pulls on its corners, and each point then sums its own. */
#pragma once
#include "modules/soft_body/kernels/strain.h"

typedef struct lane_law {
    lane elastic, viscous, excess;
} lane_law;

/* A body of one material has no rows for it, which keeps more of the rest in the cache. The bits are the same. */
LS_KERNEL lane_law law_for(const ls_cell_work *work, const lane_cell *cell, uint32_t at, uint32_t term)
{
    if (work->row_count == LS_CELL_ROWS) {
        const lane_law own = {cell_row(cell, LS_ROW_ELASTIC + term), cell_row(cell, LS_ROW_VISCOUS + term),
                              cell_row(cell, LS_ROW_EXCESS + term)};
        return own;
    }
    const lane fill = lane_load(work->fills + at);
    const lane_law plain = {fill * work->law.elastic[term], fill * work->law.viscous[term],
                            fill * work->law.excess[term]};
    return plain;
}

/* The stress for a strain, which it then keeps in that row. */
LS_KERNEL lane resist(const lane_cell *cell, const lane_law *law, uint32_t row, lane strain, lane *change)
{
    *change = strain - cell_row(cell, row);
    set_cell_row(cell, row, strain);
    return law->elastic * strain + law->viscous * *change;
}

/* The transpose of across_corners, for the corners of the central tetrahedron in their order. */
LS_KERNEL void onto_corners(lane_mat3 m, lane3 parts[4])
{
    const lane3 sum = lane3_add(m.x, m.y), difference = lane3_sub(m.x, m.y);
    parts[0] = lane3_sub(difference, m.z);
    parts[1] = lane3_neg(lane3_add(difference, m.z));
    parts[2] = lane3_sub(m.z, sum);
    parts[3] = lane3_add(sum, m.z);
}

/* Each corner of the central tetrahedron is pulled by its part, and the opposite corner by minus half of that. */
LS_KERNEL void pull_whole_cell(const lane_cell *cell, lane_mat3 stress, lane3 pulls[LS_CELL_CORNERS])
{
    lane3 parts[4];
    onto_corners(scale_columns(stress, lane3_scale(cell->inverse, lane_of(1.0f / 3.0f))), parts);
    LS_UNROLL for (uint32_t i = 0; i < 4; ++i)
    {
        const uint32_t corner = tetrahedron_corner(LS_CENTRAL_TETRAHEDRON, i);
        pulls[corner] = lane3_add(pulls[corner], parts[i]);
        pulls[7 - corner] = lane3_add_scaled(pulls[7 - corner], parts[i], lane_of(-0.5f));
    }
}

/* A pull is minus a push. The central tetrahedron comes first, and each corner's first pull is set and not added. */
LS_KERNEL void pull_tetrahedron(const lane_cell *cell, uint32_t tetrahedron, const lane stress[6],
                                lane3 pulls[LS_CELL_CORNERS])
{
    const lane xy = 0.5f * stress[3], xz = 0.5f * stress[4], yz = 0.5f * stress[5];
    const lane_mat3 tensor = {lane3_of(stress[0], xy, xz), lane3_of(xy, stress[1], yz), lane3_of(xz, yz, stress[2])};
    lane3 parts[4];
    if (tetrahedron == LS_CENTRAL_TETRAHEDRON) {
        onto_corners(scale_columns(tensor, lane3_scale(cell->inverse, lane_of(0.5f))), parts);
        LS_UNROLL for (uint32_t i = 0; i < 4; ++i) pulls[tetrahedron_corner(tetrahedron, i)] = parts[i];
        return;
    }
    const uint32_t corner = tetrahedron_corner(tetrahedron, 0);
    const lane3 inverse = cell->inverse;
    const lane_mat3 edges =
        scale_columns(tensor, lane3_of(corner & 1 ? -inverse.x : inverse.x, corner & 2 ? -inverse.y : inverse.y,
                                       corner & 4 ? -inverse.z : inverse.z));
    pulls[corner] = lane3_neg(lane3_add(lane3_add(edges.x, edges.y), edges.z));
    pulls[corner ^ 1] = lane3_add(pulls[corner ^ 1], edges.x);
    pulls[corner ^ 2] = lane3_add(pulls[corner ^ 2], edges.y);
    pulls[corner ^ 4] = lane3_add(pulls[corner ^ 4], edges.z);
}

LS_KERNEL void write_pulls(const ls_cell_work *work, uint32_t at, lane_mat3 axes, lane3 pulls[LS_CELL_CORNERS])
{
    void *rows[LS_LANES];
    lane3 sum = pulls[1] = lane_mat3_apply(axes, pulls[1]);
    LS_UNROLL for (uint32_t i = 2; i < LS_CELL_CORNERS; ++i) sum =
        lane3_add(sum, pulls[i] = lane_mat3_apply(axes, pulls[i]));
    pulls[0] = lane3_neg(sum);
    LS_EACH_LANE (i) rows[i] = work->pulls + LS_CELL_CORNERS * ((size_t)at + (size_t)i);
    LS_UNROLL for (size_t i = 0; i < LS_CELL_CORNERS; i += 2)
    {
        const lane3 a = pulls[i], b = pulls[i + 1];
        const lane row[8] = {a.x, a.y, a.z, lane_of(0.0f), b.x, b.y, b.z, lane_of(0.0f)};
        lane_scatter(rows, i * sizeof(ls_corner_pull), row);
    }
}

LS_KERNEL void strain_cells(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    lane_cell cell;
    lane_sym3 ease;
    lane3 pulls[LS_CELL_CORNERS];
    lane swelling = lane_of(0.0f), loss = lane_of(0.0f), changes[6];
    (void)worker;
    read_cell(work, at, false, &cell);
    const lane last[4] = {cell_row(&cell, 0), cell_row(&cell, 1), cell_row(&cell, 2), cell_row(&cell, 3)};
    const lane_mat3 axes = unturn_cell(&cell, follow_rotation(lane_quat_at(last), mean_deformation(&cell), &ease));
    LS_UNROLL for (uint32_t k = 0; k < LS_CELL_TETRAHEDRA; ++k)
    {
        const uint32_t t = LS_CENTRAL_TETRAHEDRON - k;
        const lane_law law = law_for(work, &cell, at, t);
        lane strain[6], stress[6];
        find_strain(&cell, t, strain);
        LS_UNROLL for (uint32_t i = 0; i < 6; ++i) stress[i] =
            resist(&cell, &law, LS_ROW_STRAINS + 6 * t + i, strain[i], &changes[i]);
        pull_tetrahedron(&cell, t, stress, pulls);
        swelling = swelling + swelling_by(strain, t);
        if (!work->wants_losses) continue;
        const lane3 stretch = lane3_at(changes), shear = lane3_at(changes + 3);
        loss = loss + law.excess * (lane3_dot(stretch, stretch) + 0.5f * lane3_dot(shear, shear));
    }
    const lane_law bulk = law_for(work, &cell, at, LS_VOLUME_TERM);
    const lane tension = resist(&cell, &bulk, LS_ROW_SWELLING, swelling, changes);
    if (work->wants_losses) lane_store(work->losses + at, loss + bulk.excess * changes[0] * changes[0]);

    /* The rotation also moves with the corners. Its part in the force is a skew stress, which cancels the torque. */
    lane3 torque = lane3_cross(pulls[1], cell.corners[1]);
    LS_UNROLL for (uint32_t i = 2; i < LS_CELL_CORNERS; ++i) torque =
        lane3_add(torque, lane3_cross(pulls[i], cell.corners[i]));
    /* In a badly twisted cell it would be stiffer than the substep can bear. */
    const lane3 skew =
        limit_lengths(lane_sym3_apply(ease, torque), 0.25f * law_for(work, &cell, at, LS_CENTRAL_TETRAHEDRON).elastic);
    const lane_mat3 shared = {lane3_of(tension, skew.z, -skew.y), lane3_of(-skew.z, tension, skew.x),
                              lane3_of(skew.y, -skew.x, tension)};
    pull_whole_cell(&cell, shared, pulls);
    write_pulls(work, at, axes, pulls);
}

#if LS_GNU_C && !defined(__CUDACC__)
/* The sum of four floats is one operation, which compilers do not find by themselves here. */
typedef float ls_four_floats __attribute__((vector_size(16)));

LS_KERNEL void add_pull(ls_corner_pull *sum, const ls_corner_pull *pull)
{
    ls_four_floats a, b;
    memcpy(&a, sum, sizeof a);
    memcpy(&b, pull, sizeof b);
    a += b;
    memcpy(sum, &a, sizeof a);
}
#else
LS_KERNEL void add_pull(ls_corner_pull *sum, const ls_corner_pull *pull)
{
    for (int i = 0; i < 3; ++i) sum->parts[i] += pull->parts[i];
}
#endif

LS_KERNEL void pull_points(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    const uint32_t *uses = work->uses + work->use_starts[at], count = work->use_starts[at + 1] - work->use_starts[at];
    ls_point *point = &work->points[at];
    ls_corner_pull sum = work->pulls[uses[0]];
    (void)worker;
    if (count == LS_CELL_CORNERS) {
        LS_UNROLL for (uint32_t i = 1; i < LS_CELL_CORNERS; ++i) add_pull(&sum, &work->pulls[uses[i]]);
    } else {
        for (uint32_t i = 1; i < count; ++i) add_pull(&sum, &work->pulls[uses[i]]);
    }
    point->moved = vec3_add_scaled(point->moved, vec3_of(sum.parts[0], sum.parts[1], sum.parts[2]),
                                   -(point->inverse_mass * work->point_mass));
}
