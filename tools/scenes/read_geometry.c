/* The scene's named hulls, meshes and height fields. */
#include "reader.h"

#include <stdlib.h>
#include <string.h>

static uint32_t length_of(json_node array)
{
    return (uint32_t)cJSON_GetArraySize(array.value);
}

static ls_vec3 *read_points(scene_reader *reader, json_node node)
{
    ls_vec3 *points = draft_add_array(&reader->draft, length_of(node), sizeof *points);
    JSON_EACH_ITEM (item, &node) points[item.index] = json_vec3(item, (ls_vec3){0});
    return points;
}

static ls_result cook_hull(scene_reader *reader, json_node node, ls_asset **hull, ls_error *error)
{
    const ls_vec3 *points = read_points(reader, node);
    return draft_failed(node.draft) ? LS_OK : ls_hull_create(points, length_of(node), NULL, hull, error);
}

static uint32_t *read_triangles(scene_reader *reader, json_node node, uint32_t vertex_count)
{
    uint32_t *indices = draft_add_array(&reader->draft, length_of(node), 3 * sizeof *indices);
    JSON_EACH_ITEM (triangle, &node) {
        if (!json_is_array_of(triangle, 3, "the numbers of three vertices")) break;
        JSON_EACH_ITEM (corner, &triangle)
            indices[3 * triangle.index + corner.index] = (uint32_t)json_integer(corner, 0, vertex_count - 1, 0);
    }
    return indices;
}

static ls_mesh_def read_mesh(scene_reader *reader, json_node node)
{
    const json_node vertices = json_required(&node, "vertices");
    const json_node triangles = json_required(&node, "triangles");
    const json_node materials = json_field(&node, "materials");
    ls_mesh_def def = {.size = sizeof def, .vertex_count = length_of(vertices), .triangle_count = length_of(triangles)};
    def.vertices = read_points(reader, vertices);
    def.indices = read_triangles(reader, triangles, def.vertex_count);
    if (json_is_array_of(materials, (int)def.triangle_count, "a material number for each triangle")) {
        uint8_t *numbers = draft_add_array(&reader->draft, def.triangle_count, 1);
        JSON_EACH_ITEM (item, &materials) numbers[item.index] = (uint8_t)json_integer(item, 0, LS_HOLE - 1, 0);
        def.materials = numbers;
    }
    return def;
}

static ls_result cook_mesh(scene_reader *reader, json_node node, ls_asset **mesh, ls_error *error)
{
    static const char *const fields[] = {"vertices", "triangles", "materials", NULL};
    if (!json_is_object_of(node, fields)) return LS_OK;
    const ls_mesh_def def = read_mesh(reader, node);
    return draft_failed(node.draft) ? LS_OK : ls_mesh_create(&def, NULL, mesh, error);
}

static ls_result cook_solid_mesh(scene_reader *reader, json_node node, ls_asset **solid, ls_error *error)
{
    static const char *const fields[] = {"vertices",     "triangles",       "materials", "resolution",
                                         "largest_hole", "sheet_thickness", NULL};
    if (!json_is_object_of(node, fields)) return LS_OK;
    const ls_mesh_def mesh = read_mesh(reader, node);
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.resolution = (uint32_t)json_integer(json_field(&node, "resolution"), LS_MIN_SOLID_MESH_RESOLUTION,
                                            LS_MAX_SOLID_MESH_RESOLUTION, def.resolution);
    def.largest_hole = json_float(json_field(&node, "largest_hole"), def.largest_hole);
    def.sheet_thickness = json_float(json_field(&node, "sheet_thickness"), def.sheet_thickness);
    return draft_failed(node.draft) ? LS_OK : ls_solid_mesh_create(&mesh, &def, NULL, solid, error);
}

static ls_result cook_cloth(scene_reader *reader, json_node node, ls_asset **cloth, ls_error *error)
{
    static const char *const fields[] = {"vertices", "triangles", NULL};
    if (!json_is_object_of(node, fields)) return LS_OK;
    const ls_mesh_def def = read_mesh(reader, node);
    return draft_failed(node.draft) ? LS_OK : ls_cloth_mesh_create(&def, NULL, NULL, cloth, error);
}

static ls_result cook_soft_mesh(scene_reader *reader, json_node node, ls_asset **soft, ls_error *error)
{
    static const char *const fields[] = {"vertices",     "triangles",       "cells", "longest_edge",
                                         "largest_hole", "sheet_thickness", NULL};
    if (!json_is_object_of(node, fields)) return LS_OK;
    const ls_mesh_def mesh = read_mesh(reader, node);
    ls_soft_mesh_def def = ls_soft_mesh_default();
    def.resolution = (uint32_t)json_integer(json_field(&node, "cells"), 1, LS_MAX_SOFT_MESH_RESOLUTION, def.resolution);
    def.longest_edge = json_float(json_field(&node, "longest_edge"), def.longest_edge);
    def.largest_hole = json_float(json_field(&node, "largest_hole"), def.largest_hole);
    def.sheet_thickness = json_float(json_field(&node, "sheet_thickness"), def.sheet_thickness);
    return draft_failed(node.draft) ? LS_OK : ls_soft_mesh_create(&mesh, &def, NULL, soft, error);
}

ls_height_area grid_size(json_node rows)
{
    const json_node first = json_first_item(&rows);
    if (first.value && !cJSON_IsArray(first.value)) json_fail(first, "expected a row, which is an array");
    return (ls_height_area){.columns = length_of(first), .rows = length_of(rows)};
}

/* Room for the items, if the node is there and has that size. */
static void *grid_items(json_node rows, ls_height_area area, size_t item_size)
{
    if (!rows.value) return NULL;
    if (!cJSON_IsArray(rows.value) || length_of(rows) != area.rows)
        json_fail(rows, "expected %u by %u items, as an array of rows", (unsigned)area.rows, (unsigned)area.columns);
    JSON_EACH_ITEM (row, &rows)
        if (!cJSON_IsArray(row.value) || length_of(row) != area.columns)
            json_fail(row, "expected a row of %u", (unsigned)area.columns);
    return draft_add_array(rows.draft, (size_t)area.columns * area.rows, item_size);
}

const float *read_heights(json_node rows, ls_height_area area)
{
    float *heights = grid_items(rows, area, sizeof *heights);
    JSON_EACH_ITEM (row, &rows)
        JSON_EACH_ITEM (item, &row) heights[row.index * area.columns + item.index] = json_float(item, 0);
    return heights;
}

const uint8_t *read_cell_materials(json_node rows, ls_height_area area)
{
    uint8_t *materials = grid_items(rows, area, 1);
    JSON_EACH_ITEM (row, &rows)
        JSON_EACH_ITEM (item, &row)
            materials[row.index * area.columns + item.index] =
                cJSON_IsNull(item.value) ? LS_HOLE : (uint8_t)json_integer(item, 0, LS_HOLE - 1, 0);
    return materials;
}

static ls_result cook_height_field(scene_reader *reader, json_node node, ls_asset **field, ls_error *error)
{
    static const char *const fields[] = {"cell_size", "heights", "materials", NULL};
    if (!json_is_object_of(node, fields)) return LS_OK;
    const json_node heights = json_required(&node, "heights");
    const json_node cell_size = json_field(&node, "cell_size");
    const ls_height_area samples = grid_size(heights);
    const ls_height_area cells = {.columns = samples.columns - 1, .rows = samples.rows - 1};
    if (samples.columns < 2 || samples.rows < 2) json_fail(heights, "expected at least 2 rows of at least 2 heights");
    float sizes[2] = {1, 1};
    if (json_is_array_of(cell_size, 2, "[along x, along z]")) {
        JSON_EACH_ITEM (item, &cell_size) sizes[item.index] = json_positive(item);
    }
    ls_height_field_def def = {sizeof def, samples.columns, samples.rows, sizes[0], sizes[1], NULL, NULL};
    def.heights = read_heights(heights, samples);
    def.materials = read_cell_materials(json_field(&node, "materials"), cells);
    return draft_failed(&reader->draft) ? LS_OK : ls_height_field_create(&def, NULL, field, error);
}

static named_geometry read_asset(scene_reader *reader, json_node node)
{
    static const char *const names[] = {"hull",       "mesh",      "height_field", "solid_mesh", "cloth",
                                        "cloth_grid", "soft_mesh", "file",         NULL};
    static const struct {
        uint32_t shape_type;
        ls_result (*cook)(scene_reader *reader, json_node node, ls_asset **asset, ls_error *error);
    } kinds[] = {{LS_SHAPE_HULL, cook_hull},
                 {LS_SHAPE_MESH, cook_mesh},
                 {LS_SHAPE_HEIGHT_FIELD, cook_height_field},
                 {LS_SHAPE_SOLID_MESH, cook_solid_mesh},
                 {LS_NO_SHAPE_TYPE, cook_cloth},
                 {LS_NO_SHAPE_TYPE, cook_cloth_grid},
                 {LS_NO_SHAPE_TYPE, cook_soft_mesh}};
    named_geometry geometry = {.name = node.name};
    if (json_field(&node, "file").value) return read_geometry_file(reader, node);
    if (!json_is_object_of(node, names)) return geometry;
    if (length_of(node) != 1)
        json_fail(node, "geometry needs exactly one of hull, mesh, height_field, solid_mesh, cloth, cloth_grid, "
                        "soft_mesh and file");
    for (size_t i = 0; i < COUNT_OF(kinds); ++i) {
        const json_node given = json_field(&node, names[i]);
        if (!given.value) continue;
        ls_error error;
        if (kinds[i].cook(reader, given, &geometry.asset, &error) != LS_OK) json_fail(given, "%s", error.message);
        geometry.shape_type = kinds[i].shape_type;
    }
    geometry.asset = draft_add_asset(&reader->draft, geometry.asset);
    return geometry;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const named_geometry *)a)->name, ((const named_geometry *)b)->name);
}

void read_geometry(scene_reader *reader, json_node node)
{
    if (!node.value) return;
    if (!cJSON_IsObject(node.value)) json_fail(node, "expected an object that maps names to geometry");
    reader->geometry = draft_add_array(&reader->draft, length_of(node), sizeof *reader->geometry);
    if (!reader->geometry) return;
    for (const cJSON *value = node.value->child; value && !draft_failed(node.draft); value = value->next)
        reader->geometry[reader->geometry_count++] =
            read_asset(reader, (json_node){node.draft, value, &node, value->string, 0});
    qsort(reader->geometry, reader->geometry_count, sizeof *reader->geometry, by_name);
    for (size_t i = 1; i < reader->geometry_count && !draft_failed(node.draft); ++i)
        if (by_name(&reader->geometry[i - 1], &reader->geometry[i]) == 0)
            json_fail(json_field(&node, reader->geometry[i].name), "given twice");
}

named_geometry find_geometry(const scene_reader *reader, json_node node)
{
    const named_geometry wanted = {.name = json_text(node)};
    if (!wanted.name) return wanted;
    const named_geometry *found =
        reader->geometry ? bsearch(&wanted, reader->geometry, reader->geometry_count, sizeof wanted, by_name) : NULL;
    if (!found) json_fail(node, "the scene's geometry has nothing named \"%.64s\"", wanted.name);
    return found ? *found : wanted;
}
