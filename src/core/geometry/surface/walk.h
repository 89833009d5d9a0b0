/* Stepping through the triangles of a mesh or height field that may meet a box. All here is unscaled, but for
 * triangle_scale's result. */
#pragma once
#include "core/geometry/convex.h"
#include "core/geometry/surface/layout.h"

/* Each level of a tree leaves all but one of its branches waiting. */
enum { LS_MESH_STACK = (LS_MESH_BRANCHES - 1) * LS_MESH_DEPTH + 1 };

/* From `first` up to but not including `end`. */
typedef struct ls_cell_range {
    uint32_t first, end;
} ls_cell_range;

typedef struct ls_walk {
    const ls_geometry *geometry;
    ls_box box;
    /* In a mesh. */
    uint32_t stack[LS_MESH_STACK], waiting;
    ls_leaf leaf;
    uint32_t left; /* a bit for each of its triangles that is still to come */
    /* In a height field. */
    ls_cell_range columns, rows;
    uint32_t column;
    bool has_second, met_hole;
    ls_triangle second; /* of the last cell */
} ls_walk;

LS_KERNEL ls_vec3 vec3_divide(ls_vec3 v, ls_vec3 by)
{
    return vec3_of(v.x / by.x, v.y / by.y, v.z / by.z);
}

/* A box of the geometry's frame in the asset's, widened by what rounding could hide. */
LS_KERNEL ls_box box_unscaled(const ls_geometry *geometry, ls_box box)
{
    if (geometry->scaled)
        box = box_between(vec3_divide(box.lower, geometry->scale), vec3_divide(box.upper, geometry->scale));
    return box_widened(box, vec3_scale(box_farthest(box), LS_ROUNDING_SHARE));
}

/* A mirrored triangle keeps its front, so its corners run the other way. */
LS_KERNEL void triangle_scale(ls_triangle *triangle, const ls_geometry *geometry)
{
    if (!geometry->scaled) return;
    for (uint32_t i = 0; i < 3; ++i) triangle->corners[i] = vec3_mul(triangle->corners[i], geometry->scale);
    if (!scale_mirrors(geometry->scale)) return;
    const ls_vec3 second = triangle->corners[1];
    triangle->corners[1] = triangle->corners[2];
    triangle->corners[2] = second;
}

/* The cells, of `samples` less one, that meet an interval. */
LS_KERNEL ls_cell_range cells_between(float lower, float upper, float cell_size, uint32_t samples)
{
    const float cells = (float)(samples - 1);
    const ls_cell_range range = {(uint32_t)float_clamp(lower / cell_size, 0.0f, cells),
                                 (uint32_t)float_clamp(upper / cell_size + 1.0f, 0.0f, cells)};
    return range;
}

LS_KERNEL void walk_start_cells(ls_walk *walk, const ls_geometry *geometry, ls_box box, ls_cell_range columns,
                                ls_cell_range rows)
{
    walk->geometry = geometry;
    walk->box = box;
    walk->columns = columns;
    walk->rows = rows;
    walk->column = columns.first;
    walk->has_second = walk->met_hole = false;
    if (columns.first >= columns.end) walk->rows.end = 0;
}

LS_KERNEL void walk_start(ls_walk *walk, const ls_geometry *geometry, ls_box box)
{
    const ls_surface *surface = geometry->surface;
    const ls_cell_range none = {0, 0};
    walk_start_cells(walk, geometry, box, none, none);
    memset(&walk->second, 0, sizeof walk->second);
    memset(&walk->leaf, 0, sizeof walk->leaf);
    walk->stack[0] = walk->left = 0;
    walk->waiting = 1;
    if (geometry->type == LS_SHAPE_HEIGHT_FIELD)
        walk_start_cells(walk, geometry, box,
                         cells_between(box.lower.x, box.upper.x, surface->cell_size_x, surface->grid.columns),
                         cells_between(box.lower.z, box.upper.z, surface->cell_size_z, surface->grid.rows));
}

LS_KERNEL lane_mask lane3_at_most(lane3 a, lane3 b)
{
    return mask_and(mask_and(lane_less_equal(a.x, b.x), lane_less_equal(a.y, b.y)), lane_less_equal(a.z, b.z));
}

LS_KERNEL uint32_t boxes_met(const ls_box *box, lane3 lower, lane3 upper)
{
    return mask_bits(
        mask_and(lane3_at_most(lower, lane3_spread(box->upper)), lane3_at_most(lane3_spread(box->lower), upper)));
}

/* A bit for each branch that the box meets. */
LS_KERNEL uint32_t branches_met(const ls_mesh_node *node, const ls_box *box)
{
    const float *rows = (const float *)(const void *)node;
    const ls_leaf bounds = {rows, LS_MESH_BRANCHES, LS_MESH_BRANCHES};
    uint32_t bits = 0;
    LS_UNROLL LS_EACH_BLOCK(at, LS_MESH_BRANCHES) bits |=
        boxes_met(box, columns_block(leaf_columns(bounds, 0), at), columns_block(leaf_columns(bounds, 1), at)) << at;
    return bits & leaf_bits(bounds);
}

/* A bit for each triangle whose bounds the box meets. */
LS_KERNEL uint32_t triangles_met(ls_leaf leaf, const ls_box *box)
{
    uint32_t bits = 0;
    LS_EACH_BLOCK(at, LS_LANES == 1 ? leaf.count : (uint32_t)LS_MESH_LEAF_SIZE)
    {
        lane3 corners[3];
        leaf_corners(leaf, at, corners);
        bits |= boxes_met(box, corners_lower(corners), corners_upper(corners)) << at;
    }
    return bits & leaf_bits(leaf);
}

LS_KERNEL bool mesh_walk_next(ls_walk *walk, ls_triangle *triangle)
{
    const ls_surface *mesh = walk->geometry->surface;
    uint32_t left = walk->left, waiting = walk->waiting;
    while (!left) {
        if (waiting == 0) return false;
        const uint32_t branch = walk->stack[--waiting];
        if (branch & LS_MESH_LEAF) {
            walk->leaf = mesh_leaf(mesh, branch);
            left = triangles_met(walk->leaf, &walk->box);
            continue;
        }
        const ls_mesh_node *node = &mesh->nodes[branch];
        for (uint32_t met = branches_met(node, &walk->box); met; met &= met - 1) {
            walk->stack[waiting++] = node->branches[lowest_bit(met)];
            prefetch_branch(mesh, node->branches[lowest_bit(met)]);
        }
    }
    leaf_read(walk->leaf, lowest_bit(left), triangle);
    walk->left = left & (left - 1);
    walk->waiting = waiting;
    return true;
}

LS_KERNEL bool field_walk_next(ls_walk *walk, ls_triangle *triangle)
{
    if (walk->has_second) {
        *triangle = walk->second;
        walk->has_second = false;
        return true;
    }
    const ls_geometry *field = walk->geometry;
    while (walk->rows.first < walk->rows.end) {
        const uint32_t column = walk->column++, row = walk->rows.first;
        if (walk->column == walk->columns.end) {
            walk->column = walk->columns.first;
            ++walk->rows.first;
        }
        const ls_vec3 a = field_point(field, column, row), b = field_point(field, column, row + 1);
        const ls_vec3 c = field_point(field, column + 1, row), d = field_point(field, column + 1, row + 1);
        if (float_max(float_max(a.y, b.y), float_max(c.y, d.y)) < walk->box.lower.y ||
            float_min(float_min(a.y, b.y), float_min(c.y, d.y)) > walk->box.upper.y)
            continue;
        const uint8_t material = field_material(field, column, row);
        walk->met_hole |= material == LS_HOLE;
        if (material == LS_HOLE) continue;
        const ls_grid_size grid = field->surface->grid;
        const uint32_t number = 2 * (row * (grid.columns - 1) + column);
        const ls_triangle first = {{a, b, c}, number, material, column == 0 || row == 0};
        const ls_triangle second = {
            {d, c, b}, number + 1, material, column + 2 == grid.columns || row + 2 == grid.rows};
        *triangle = first;
        walk->second = second;
        walk->has_second = true;
        return true;
    }
    return false;
}

/* False at the end, after which the walk is over. */
LS_KERNEL bool walk_next(ls_walk *walk, ls_triangle *triangle)
{
    return walk->geometry->type != LS_SHAPE_HEIGHT_FIELD ? mesh_walk_next(walk, triangle)
                                                         : field_walk_next(walk, triangle);
}
