/* The strain of a cell's five tetrahedra, which share one rotation. In the cell's own frame their edges lie along the
 * axes, so strains are plain differences. */
#pragma once
#include "modules/deformable/kernels/point_lanes.h"
#include "modules/soft_body/kernels/turning.h"
#include "modules/soft_body/work.h"

typedef struct lane_cell {
    lane3 corners[LS_CELL_CORNERS]; /* from the first */
    lane3 inverse;                  /* of its sides, with x negative if it is mirrored */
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

LS_KERNEL void read_cell(const ls_cell_work *work, uint32_t at, bool as_it_was, lane_cell *cell)
{
    const lane_point first = gather_points(work->points, work->corners + at);
    cell->corners[0] = lane3_zero();
    LS_UNROLL for (size_t i = 1; i < LS_CELL_CORNERS; ++i)
    {
        const lane_point point = gather_points(work->points, work->corners + i * work->padded + at);
        cell->corners[i] = lane3_sub(point.position, first.position);
        if (as_it_was) cell->corners[i] = lane3_sub(cell->corners[i], lane3_sub(point.moved, first.moved));
    }
    cell->inverse = lane3_spread(work->inverse_spacing);
    cell->inverse.x = cell->inverse.x * lane_load(work->hands + at);
    cell->rows = rows_of_cell(work, at);
}

/* For the four corners of one tetrahedron or its opposite: along each axis, those on the high side less the others. */
LS_KERNEL lane_mat3 across_corners(lane3 x, lane3 y, lane3 z, lane3 all)
{
    const lane3 along = lane3_sub(all, z), around = lane3_sub(x, y);
    const lane_mat3 m = {lane3_add(along, around), lane3_sub(along, around),
                         lane3_sub(lane3_add(all, z), lane3_add(x, y))};
    return m;
}

LS_KERNEL lane_mat3 scale_columns(lane_mat3 m, lane3 by)
{
    const lane_mat3 scaled = {lane3_scale(m.x, by.x), lane3_scale(m.y, by.y), lane3_scale(m.z, by.z)};
    return scaled;
}

/* Over the five, by volume. The corners of the central tetrahedron count twice, and each has the opposite of another.
 */
LS_KERNEL lane_mat3 mean_deformation(const lane_cell *cell)
{
    const lane3 *c = cell->corners;
    const lane_mat3 sums =
        across_corners(lane3_sub(lane3_add(c[1], c[1]), c[6]), lane3_sub(lane3_add(c[2], c[2]), c[5]),
                       lane3_sub(lane3_add(c[4], c[4]), c[3]), lane3_add(c[7], c[7]));
    return scale_columns(sums, lane3_scale(cell->inverse, lane_of(1.0f / 6.0f)));
}

/* Stores the rotation, and takes it out of the corners. */
LS_KERNEL lane_mat3 unturn_cell(lane_cell *cell, lane_quat rotation)
{
    const lane_mat3 axes = lane_mat3_from_quat(rotation);
    lane parts[4];
    lane_quat_put(parts, rotation);
    LS_UNROLL for (uint32_t i = 0; i < 4; ++i) set_cell_row(cell, LS_ROW_ROTATION + i, parts[i]);
    LS_UNROLL for (uint32_t i = 1; i < LS_CELL_CORNERS; ++i) cell->corners[i] =
        lane_mat3_apply_transposed(axes, cell->corners[i]);
    return axes;
}

/* xx, yy and zz, and then twice xy, xz and yz. */
LS_KERNEL void find_strain(const lane_cell *cell, uint32_t tetrahedron, lane strain[6])
{
    const lane3 *c = cell->corners;
    lane_mat3 f;
    if (tetrahedron == LS_CENTRAL_TETRAHEDRON) {
        f = scale_columns(across_corners(c[1], c[2], c[4], c[7]), lane3_scale(cell->inverse, lane_of(0.5f)));
    } else {
        const uint32_t i = tetrahedron_corner(tetrahedron, 0);
        const lane_mat3 edges = {lane3_sub(c[i | 1], c[i & 6]), lane3_sub(c[i | 2], c[i & 5]),
                                 lane3_sub(c[i | 4], c[i & 3])};
        f = scale_columns(edges, cell->inverse);
    }
    lane3_put(strain, lane3_of(f.x.x - 1.0f, f.y.y - 1.0f, f.z.z - 1.0f));
    lane3_put(strain + 3, lane3_of(f.x.y + f.y.x, f.x.z + f.z.x, f.y.z + f.z.y));
}

LS_KERNEL lane swelling_by(const lane strain[6], uint32_t tetrahedron)
{
    return (strain[0] + strain[1] + strain[2]) * (tetrahedron == LS_CENTRAL_TETRAHEDRON ? 1.0f / 3.0f : 1.0f / 6.0f);
}

/* Nothing is kept between steps: the last substep's shape follows from the velocities. */
LS_KERNEL void prepare_cells(const ls_cell_work *work, uint32_t at, uint32_t worker)
{
    const lane fill = lane_load(work->fills + at);
    lane_cell cell;
    lane_sym3 ease;
    lane swelling = lane_of(0.0f);
    (void)worker;
    read_cell(work, at, true, &cell);
    const lane_mat3 mean = mean_deformation(&cell);
    unturn_cell(&cell, follow_rotation(nearest_rotation(mean), mean, &ease));
    LS_UNROLL for (uint32_t t = 0; t < LS_CELL_TETRAHEDRA; ++t)
    {
        lane strain[6];
        find_strain(&cell, t, strain);
        LS_UNROLL for (uint32_t i = 0; i < 6; ++i) set_cell_row(&cell, LS_ROW_STRAINS + 6 * t + i, strain[i]);
        swelling = swelling + swelling_by(strain, t);
    }
    set_cell_row(&cell, LS_ROW_SWELLING, swelling);
    for (uint32_t i = 0; work->row_count == LS_CELL_ROWS && i < LS_CELL_TERMS; ++i) {
        set_cell_row(&cell, LS_ROW_ELASTIC + i, fill * work->law.elastic[i]);
        set_cell_row(&cell, LS_ROW_VISCOUS + i, fill * work->law.viscous[i]);
        set_cell_row(&cell, LS_ROW_EXCESS + i, fill * work->law.excess[i]);
    }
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
        for (size_t i = 0; i < LS_CELL_TERMS; ++i) {
            rows[(LS_ROW_ELASTIC + i) * LS_CONSTRAINT_BATCH] = work->fills[cell] * law.elastic[i];
            rows[(LS_ROW_VISCOUS + i) * LS_CONSTRAINT_BATCH] = work->fills[cell] * law.viscous[i];
            rows[(LS_ROW_EXCESS + i) * LS_CONSTRAINT_BATCH] = work->fills[cell] * law.excess[i];
        }
    }
}
