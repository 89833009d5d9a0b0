/* How a cell is deformed. Sums and differences of its corners give seven modes: three are its mean deformation, and
 * four *bends* say how each of its tetrahedra differs from the others. */
#pragma once
#include "modules/deformable/kernels/point_lanes.h"
#include "modules/deformable/kernels/tally.h"
#include "modules/soft_body/kernels/turning.h"
#include "modules/soft_body/work.h"

/* A tetrahedron with less than this share of its volume is crushed, unless its cell has too little of the solid. */
#define LS_CRUSHED_VOLUME 0.15f
#define LS_TELLING_FILL 0.2f

typedef struct lane_cell {
    lane_mat3 mean;
    lane3 bends[LS_CELL_BENDS];
    lane3 scale; /* a quarter over each side, with x negative if it is mirrored */
    float *rows;
} lane_cell;

LS_KERNEL lane cell_row(const lane_cell *cell, uint32_t row)
{
    return lane_load(cell->rows + (size_t)row * LS_CONSTRAINT_BATCH);
}

LS_KERNEL void set_cell_row(const lane_cell *cell, uint32_t row, lane value)
{
    lane_store(cell->rows + (size_t)row * LS_CONSTRAINT_BATCH, value);
}

LS_KERNEL lane3 cell_rows(const lane_cell *cell, uint32_t first)
{
    return lane3_of(cell_row(cell, first), cell_row(cell, first + 1), cell_row(cell, first + 2));
}

LS_KERNEL void set_cell_rows(const lane_cell *cell, uint32_t first, lane3 value)
{
    set_cell_row(cell, first, value.x);
    set_cell_row(cell, first + 1, value.y);
    set_cell_row(cell, first + 2, value.z);
}

LS_KERNEL lane_mat3 scale_columns(lane_mat3 m, lane3 by)
{
    const lane_mat3 scaled = {lane3_scale(m.x, by.x), lane3_scale(m.y, by.y), lane3_scale(m.z, by.z)};
    return scaled;
}

LS_KERNEL void sum_and_differ(lane3 *low, lane3 *high)
{
    const lane3 sum = lane3_add(*low, *high);
    *high = lane3_sub(*high, *low);
    *low = sum;
}

/* Mode m is the sum of the corners, each negated once for every axis of m's bits on whose low side it lies. */
LS_KERNEL void read_cell(const ls_cell_work *work, uint32_t at, bool as_it_was, lane_cell *cell)
{
    lane3 modes[LS_CELL_CORNERS];
    LS_UNROLL for (size_t i = 0; i < LS_CELL_CORNERS; ++i)
    {
        const uint32_t *starts = work->corner_rows + i * work->padded + at;
        const void *rows[LS_LANES];
        LS_EACH_LANE (k) rows[k] = (const char *)work->points + starts[k];
        const lane_point point = point_in_rows(rows);
        modes[i] = as_it_was ? lane3_sub(point.position, point.moved) : point.position;
        if (i & 1) sum_and_differ(&modes[i - 1], &modes[i]);
        if ((i & 3) != 3) continue;
        sum_and_differ(&modes[i - 3], &modes[i - 1]);
        sum_and_differ(&modes[i - 2], &modes[i]);
    }
    LS_UNROLL for (size_t i = 0; i < 4; ++i) sum_and_differ(&modes[i], &modes[i + 4]);
    cell->scale = lane3_spread(work->scale);
    cell->scale.x = cell->scale.x * lane_load(work->hands + at);
    cell->rows = rows_of_cell(work, at);
    cell->bends[0] = modes[6], cell->bends[1] = modes[5], cell->bends[2] = modes[3], cell->bends[3] = modes[7];
    const lane_mat3 sums = {modes[1], modes[2], modes[4]};
    cell->mean = scale_columns(sums, cell->scale);
}

/* Stores the rotation, and returns its axes. */
LS_KERNEL lane_mat3 keep_rotation(const lane_cell *cell, lane_quat rotation)
{
    set_cell_rows(cell, LS_ROW_ROTATION, lane_quat_vector(rotation));
    set_cell_row(cell, LS_ROW_ROTATION + 3, rotation.w);
    return lane_mat3_from_quat(rotation);
}

LS_KERNEL lane3 stretch_of(lane_mat3 seen)
{
    return lane3_of(seen.x.x - 1.0f, seen.y.y - 1.0f, seen.z.z - 1.0f);
}

/* Twice yz, xz and xy of the strain. */
LS_KERNEL lane3 shear_of(lane_mat3 seen)
{
    return lane3_of(seen.y.z + seen.z.y, seen.x.z + seen.z.x, seen.x.y + seen.y.x);
}

LS_KERNEL void start_strain(const lane_cell *cell, lane_quat rotation)
{
    const lane_mat3 seen = seen_along(keep_rotation(cell, rotation), cell->mean);
    set_cell_rows(cell, LS_ROW_STRETCH, stretch_of(seen));
    set_cell_rows(cell, LS_ROW_SHEAR, shear_of(seen));
}

/* How much of a bend is in one column of the difference between a tetrahedron's deformation and the five's mean. */
LS_KERNEL float bend_share(uint32_t tetrahedron, uint32_t axis, uint32_t bend)
{
    if (tetrahedron == LS_CENTRAL_TETRAHEDRON) return bend == axis ? 2.0f / 3.0f : 0.0f;
    const uint32_t corner = tetrahedron_corner(tetrahedron, 0);
    if (bend == axis) return -1.0f / 3.0f;
    if (bend == 3) return corner >> axis & 1 ? -1.0f : 1.0f;
    return corner >> (3 - axis - bend) & 1 ? 1.0f : -1.0f;
}

/* A column of the deformation of one of the four tetrahedra at its corners. */
LS_KERNEL lane3 corner_column(const lane_cell *cell, uint32_t tetrahedron, uint32_t axis, lane3 mean, lane scale)
{
    LS_UNROLL for (uint32_t b = 0; b < LS_CELL_BENDS; ++b) if (b != axis) mean =
        lane3_add_scaled(mean, cell->bends[b], scale * bend_share(tetrahedron, axis, b));
    return mean;
}

/* Of those four, as a share of that at rest. */
LS_KERNEL lane least_volume(const lane_cell *cell)
{
    lane least = lane_of(1.0f);
    LS_UNROLL for (uint32_t t = 0; t < LS_CENTRAL_TETRAHEDRON; ++t)
    {
        const lane3 x = corner_column(cell, t, 0, cell->mean.x, cell->scale.x);
        const lane3 y = corner_column(cell, t, 1, cell->mean.y, cell->scale.y);
        least = lane_min(lane3_dot(lane3_cross(x, y), corner_column(cell, t, 2, cell->mean.z, cell->scale.z)), least);
    }
    return least;
}

/* No shape is kept between steps: that of the last substep follows from the velocities. */
LS_KERNEL void prepare_cells(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    const lane fill = lane_load(work->fills + at);
    lane_cell cell;
    read_cell(work, at, true, &cell);
    start_strain(&cell, refine_rotation(nearest_rotation(cell.mean), cell.mean));
    LS_UNROLL for (uint32_t i = 0; i < LS_CELL_BENDS; ++i) set_cell_rows(&cell, LS_ROW_BENDS + 3 * i, cell.bends[i]);
    const lane volume = least_volume(&cell);
    if (mask_any(mask_and(lane_less(volume, lane_of(LS_CRUSHED_VOLUME)), lane_greater(fill, lane_of(LS_TELLING_FILL)))))
        LS_TALLY_ADD(&work->tallies[worker].crushed, 1);
    if (work->row_count != LS_CELL_ROWS) return;
    for (uint32_t i = 0; i < LS_LAW_OWN_SHARE; ++i) set_cell_row(&cell, LS_ROW_LAW + i, fill * work->law.terms[i]);
    set_cell_row(&cell, LS_ROW_LAW + (int)LS_LAW_OWN_SHARE, lane_of(work->law.terms[LS_LAW_OWN_SHARE]));
}

LS_KERNEL void lay_materials(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    const ls_material_block *block = &work->blocks[at];
    (void)worker;
    if (block->deformable != work->key) return;
    for (uint32_t k = 0, cell = LS_BLOCK_CELLS * block->number; k < LS_BLOCK_CELLS && cell < work->cell_count;
         ++k, ++cell) {
        const ls_cell_moduli moduli = moduli_of(block, LS_CELL_TETRAHEDRA * k, work->spacing);
        const ls_cell_law law = law_of(&moduli, work->density, work->substep);
        float *rows = rows_of_cell(work, cell);
        for (size_t i = 0; i < LS_LAW_TERMS; ++i)
            rows[(LS_ROW_LAW + i) * LS_CONSTRAINT_BATCH] =
                (i == LS_LAW_OWN_SHARE ? 1.0f : work->fills[cell]) * law.terms[i];
    }
}
