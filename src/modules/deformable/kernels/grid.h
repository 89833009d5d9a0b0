/* The neighbour grid. It only proposes: test the distance of what it gives. */
#pragma once
#include "modules/deformable/work.h"

enum { LS_GRID_ROWS = 9 };

/* Space is folded back and forth, which keeps neighbours next to each other. */
LS_KERNEL uint32_t folded_cell(float place, uint32_t size)
{
    const uint32_t inner = size - 2;
    if (place >= 0.0f && place < (float)inner) return 1 + (uint32_t)place;
    const uint32_t cell = (uint32_t)float_clamp(float_abs(place), 0.0f, 1e9f) % (2 * inner);
    return 1 + (cell < inner ? cell : 2 * inner - 1 - cell);
}

LS_KERNEL uint32_t grid_cell(const ls_grid *grid, ls_vec3 place)
{
    const ls_vec3 at = vec3_scale(vec3_sub(place, grid->lower), grid->inverse_cell);
    const uint32_t row = folded_cell(at.z, grid->sizes[2]) * grid->sizes[1] + folded_cell(at.y, grid->sizes[1]);
    return row * grid->sizes[0] + folded_cell(at.x, grid->sizes[0]);
}

/* A part of the grid's `order`. */
typedef struct ls_grid_span {
    uint32_t first, end;
} ls_grid_span;

/* The 27 cells about one lie in LS_GRID_ROWS rows, which come in rising order and never overlap. */
LS_KERNEL ls_grid_span grid_row(const ls_grid *grid, uint32_t cell, uint32_t row)
{
    const uint32_t middle = cell + ((row / 3 - 1) * grid->sizes[1] + row % 3 - 1) * grid->sizes[0];
    const ls_grid_span span = {grid->starts[middle - 1], grid->starts[middle + 2]};
    return span;
}

LS_KERNEL void find_cells(const ls_grid_work *work, uint32_t at, uint32_t worker)
{
    const ls_point *point = &work->points[at];
    (void)worker;
    work->grid.cells[at] = grid_cell(&work->grid, vec3_add_scaled(point->position, point->moved, work->ahead));
}
