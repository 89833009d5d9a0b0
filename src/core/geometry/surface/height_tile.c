#include "core/geometry/surface/layout.h"

_Static_assert(sizeof(ls_height_tile) == 256, "a tile has no padding");

ls_grid_size ls_height_field_size(const ls_surface *field)
{
    return field->grid;
}

uint32_t ls_height_tile_total(const ls_surface *field)
{
    return tile_number_of(field, field->grid.columns - 1, field->grid.rows - 1) + 1;
}

uint32_t ls_height_tile_number(const ls_surface *field, uint32_t column, uint32_t row)
{
    return tile_number_of(field, column, row);
}

void ls_height_tile_fill(ls_height_tile *tile, const ls_surface *field, uint32_t number)
{
    const ls_geometry asset = {.type = LS_SHAPE_HEIGHT_FIELD, .surface = field};
    const uint32_t across = u32_divide_up(field->grid.columns, LS_TILE_COLUMNS);
    tile->number = number;
    for (uint32_t i = 0; i < LS_TILE_SAMPLES; ++i) {
        /* Places beyond the grid repeat its edge, so that they do not widen the bounds. */
        const uint32_t column =
            u32_min(number % across * LS_TILE_COLUMNS + i % LS_TILE_COLUMNS, field->grid.columns - 1);
        const uint32_t row = u32_min(number / across * LS_TILE_ROWS + i / LS_TILE_COLUMNS, field->grid.rows - 1);
        tile->heights[i] = field_height(&asset, column, row);
        tile->materials[i] =
            field_material(&asset, u32_min(column, field->grid.columns - 2), u32_min(row, field->grid.rows - 2));
    }
}

void ls_height_tile_set_height(ls_height_tile *tile, uint32_t column, uint32_t row, float height)
{
    tile->heights[place_in_tile(column, row)] = height;
}

void ls_height_tile_set_material(ls_height_tile *tile, uint32_t column, uint32_t row, uint8_t material)
{
    tile->materials[place_in_tile(column, row)] = material;
}

float ls_height_field_height(const ls_geometry *geometry, uint32_t column, uint32_t row)
{
    return field_height(geometry, column, row);
}

uint8_t ls_height_field_material(const ls_geometry *geometry, uint32_t column, uint32_t row)
{
    return field_material(geometry, column, row);
}
