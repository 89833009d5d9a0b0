/* Meshes and height fields as they lie in memory, unscaled. */
#pragma once
#include "core/geometry/surface.h"
#include "core/geometry/surface/height_tile.h"
#include "core/geometry/surface/leaf.h"

enum { LS_MESH_BRANCHES = 8, LS_MESH_DEPTH = 32 };

/* A branch is a node's index; or this bit, plus sixteen times a leaf's first triangle, plus its count. */
#define LS_MESH_LEAF 0x80000000U

/* An unused branch is a leaf of no triangles, whose bounds are inside out. */
typedef struct ls_mesh_node {
    float lower[3][LS_MESH_BRANCHES], upper[3][LS_MESH_BRANCHES];
    uint32_t branches[LS_MESH_BRANCHES];
    uint32_t padding[LS_MESH_BRANCHES];
} ls_mesh_node;

/* What a solid mesh has beside its triangles. */
typedef struct ls_solid {
    /* Its signed distance field: x runs fastest, and sample s stands for s * |s| * unit metres. */
    const int8_t *samples;
    uint32_t counts[3];
    ls_vec3 origin; /* the first sample's place */
    float cell_size, unit;
    float thickness, volume;
    ls_vec3 center;       /* of mass */
    ls_sym3 unit_moments; /* about that, the means of xx, xy and so on */
    ls_vec3 core;         /* a point within it */
} ls_solid;

struct ls_surface {
    ls_box bounds;
    /* A mesh. Node 0 is the root. */
    const ls_mesh_node *nodes;
    const float *leaves; /* one after another, each with rows as long as its count */
    /* A height field. */
    ls_grid_size grid;
    float cell_size_x, cell_size_z;
    const float *heights;
    const uint8_t *materials;
    ls_solid solid; /* a solid mesh has this, and all that a mesh has */
};

LS_KERNEL ls_leaf mesh_leaf(const ls_surface *mesh, uint32_t branch)
{
    const ls_leaf leaf = {mesh->leaves + (size_t)((branch & ~LS_MESH_LEAF) >> 4) * LS_LEAF_ROWS, branch & 15,
                          branch & 15};
    return leaf;
}

LS_KERNEL void prefetch_branch(const ls_surface *mesh, uint32_t branch)
{
    const float *start = branch & LS_MESH_LEAF ? mesh_leaf(mesh, branch).rows : mesh->nodes[branch].lower[0];
    LS_UNROLL for (uint32_t at = 0; at < LS_LEAF_ROWS * LS_MESH_LEAF_SIZE; at += 16) LS_PREFETCH(start + at);
}

/* The largest size of each coordinate. */
LS_KERNEL ls_vec3 box_farthest(ls_box box)
{
    return vec3_max(vec3_abs(box.lower), vec3_abs(box.upper));
}

/* Twice its area, along its normal. */
LS_KERNEL ls_vec3 triangle_area(const ls_vec3 corners[3])
{
    return vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
}

LS_KERNEL uint32_t tile_number_of(const ls_surface *field, uint32_t column, uint32_t row)
{
    return row / LS_TILE_ROWS * u32_divide_up(field->grid.columns, LS_TILE_COLUMNS) + column / LS_TILE_COLUMNS;
}

LS_KERNEL uint32_t place_in_tile(uint32_t column, uint32_t row)
{
    return row % LS_TILE_ROWS * LS_TILE_COLUMNS + column % LS_TILE_COLUMNS;
}

/* NULL where the asset shows. */
LS_KERNEL const ls_height_tile *tile_over(const ls_geometry *field, uint32_t column, uint32_t row)
{
    if (field->tile_count == 0) return NULL;
    const uint32_t number = tile_number_of(field->surface, column, row);
    const ls_height_tile *tile = field->tiles;
    for (uint32_t left = field->tile_count; left > 1; left -= left / 2)
        tile += tile[left / 2].number <= number ? left / 2 : 0;
    return tile->number == number ? tile : NULL;
}

LS_KERNEL float field_height(const ls_geometry *field, uint32_t column, uint32_t row)
{
    const ls_height_tile *tile = tile_over(field, column, row);
    return tile ? tile->heights[place_in_tile(column, row)]
                : field->surface->heights[row * field->surface->grid.columns + column];
}

LS_KERNEL uint8_t field_material(const ls_geometry *field, uint32_t column, uint32_t row)
{
    const ls_height_tile *tile = tile_over(field, column, row);
    return tile ? tile->materials[place_in_tile(column, row)]
                : field->surface->materials[row * (field->surface->grid.columns - 1) + column];
}

LS_KERNEL ls_vec3 field_point(const ls_geometry *field, uint32_t column, uint32_t row)
{
    return vec3_of((float)column * field->surface->cell_size_x, field_height(field, column, row),
                   (float)row * field->surface->cell_size_z);
}

/* With its tiles, and unscaled. */
LS_KERNEL_ROUTINE ls_box surface_bounds(const ls_geometry *geometry)
{
    ls_box bounds = geometry->surface->bounds;
    for (uint32_t tile = 0; tile < geometry->tile_count; ++tile) {
        for (uint32_t i = 0; i < LS_TILE_SAMPLES; ++i) {
            bounds.lower.y = float_min(bounds.lower.y, geometry->tiles[tile].heights[i]);
            bounds.upper.y = float_max(bounds.upper.y, geometry->tiles[tile].heights[i]);
        }
    }
    return bounds;
}
