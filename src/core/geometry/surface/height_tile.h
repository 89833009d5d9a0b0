/* Edits to a height field: tiles of samples that are laid over the asset. */
#pragma once
#include "core/geometry/geometry.h"

enum { LS_TILE_COLUMNS = 8, LS_TILE_ROWS = 6, LS_TILE_SAMPLES = LS_TILE_COLUMNS * LS_TILE_ROWS };

/* A cell belongs to the tile of the sample with its column and row. Places beyond the grid are never read. */
struct ls_height_tile {
    uint64_t body;
    uint32_t shape;
    uint32_t number;                /* below ls_height_tile_total */
    float heights[LS_TILE_SAMPLES]; /* unscaled, within LS_MAX_SHAPE_SIZE */
    uint8_t materials[LS_TILE_SAMPLES];
};

/* In samples. There is one cell fewer each way. */
typedef struct ls_grid_size {
    uint32_t columns, rows;
} ls_grid_size;

/* Here `field` is a height field, and each column, row and number lies within it. */
ls_grid_size ls_height_field_size(const ls_surface *field);
uint32_t ls_height_tile_total(const ls_surface *field);
uint32_t ls_height_tile_number(const ls_surface *field, uint32_t column, uint32_t row);

/* Sets the tile's number and copies the asset's samples. `body` and `shape` are left alone. */
void ls_height_tile_fill(ls_height_tile *tile, const ls_surface *field, uint32_t number);

/* The column and row are the whole grid's, and ls_height_tile_number gave this tile for them. */
void ls_height_tile_set_height(ls_height_tile *tile, uint32_t column, uint32_t row, float height);
void ls_height_tile_set_material(ls_height_tile *tile, uint32_t column, uint32_t row, uint8_t material);

/* Through the geometry's tiles, and unscaled. */
float ls_height_field_height(const ls_geometry *geometry, uint32_t column, uint32_t row);
uint8_t ls_height_field_material(const ls_geometry *geometry, uint32_t column, uint32_t row);
