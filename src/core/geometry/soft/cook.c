/* From the caller's triangles to a soft mesh's bytes. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/sized.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/soft/draft.h"

enum { MOST_BOXES = 1 << 21 };

static const ls_soft_mesh_def defaults = {
    .size = sizeof defaults, .resolution = 8, .longest_edge = 1.5f, .largest_hole = 0.1f};

void ls_soft_mesh_def_init(ls_soft_mesh_def *def, uint32_t size)
{
    ls_start_definition(def, size, &defaults, sizeof defaults);
}

static ls_result check_definition(const ls_mesh_def *model, const ls_soft_mesh_def *def, ls_error *error)
{
    LS_CHECK_RESERVED(def->reserved, "ls_soft_mesh_def", error);
    if (model->triangle_count > LS_MAX_SOFT_MESH_TRIANGLES)
        return LS_FAIL(error, LS_ERROR_LIMIT, "a soft mesh has at most %d triangles, not %u",
                       LS_MAX_SOFT_MESH_TRIANGLES, (unsigned)model->triangle_count);
    if (def->resolution < 1 || def->resolution > LS_MAX_SOFT_MESH_RESOLUTION)
        return LS_FAIL(error, LS_ERROR_INVALID, "resolution is %u; it must be from 1 to %d", (unsigned)def->resolution,
                       LS_MAX_SOFT_MESH_RESOLUTION);
    if (!(def->longest_edge >= 0.25f && def->longest_edge <= 8.0f))
        return LS_FAIL(error, LS_ERROR_INVALID, "longest_edge is %g; it must be from 0.25 to 8",
                       (double)def->longest_edge);
    return LS_OK;
}

/* The cells are stretched so that they end with the mesh's bounds, which makes a box exact. */
static ls_result lay_lattice(ls_soft_draft *draft, uint32_t resolution, float *cell_size, ls_error *error)
{
    const ls_box bounds = draft->solid.surface->bounds;
    const ls_vec3 size = vec3_sub(bounds.upper, bounds.lower);
    const float cell = *cell_size = vec3_highest(size) / (float)resolution;
    /* Far from the origin, floats could not tell a cell's corners apart. */
    const float least = float_max(1e-4f, 1e-4f * vec3_highest(box_farthest(bounds)));
    if (cell < least)
        return LS_FAIL(error, LS_ERROR_INVALID,
                       "a cell would be %g m long, and must be at least %g: lower the resolution, or centre the mesh",
                       (double)cell, (double)least);
    float sides[3], spans[3];
    for (uint32_t axis = 0; axis < 3; ++axis) {
        const float length = (const float[]){size.x, size.y, size.z}[axis];
        draft->counts[axis] = u32_max((uint32_t)(length / cell + 0.5f), 1);
        spans[axis] = float_max(length, 0.25f * cell);
        sides[axis] = spans[axis] / (float)draft->counts[axis];
    }
    draft->spacing = vec3_of(sides[0], sides[1], sides[2]);
    draft->origin =
        vec3_stored(vec3_add_scaled(bounds.lower, vec3_sub(size, vec3_of(spans[0], spans[1], spans[2])), 0.5f));
    const float filled = draft->solid.surface->solid.volume / (sides[0] * sides[1] * sides[2]);
    if (filled > 1.01f * (float)LS_MAX_SOFT_CELLS)
        return LS_FAIL(error, LS_ERROR_LIMIT, "there would be over %d tetrahedra: lower the resolution",
                       LS_MAX_SOFT_MESH_TETRAHEDRA);
    if (box_count(draft) <= MOST_BOXES) return LS_OK;
    return LS_FAIL(error, LS_ERROR_LIMIT, "the mesh's bounds would hold over %d cells: lower the resolution",
                   MOST_BOXES);
}

static void write_vertex(ls_writer *writer, const ls_soft_draft *draft, uint32_t vertex)
{
    const ls_grain hold = draft->holds.items[vertex];
    uint32_t cell = draft->cell_starts.items[hold.box];
    while (!(draft->cells.items[cell].grains >> hold.bit & 1)) ++cell;
    const uint32_t place = draft->cells.items[cell].place;
    const ls_vec3 lower = place_vector(place);
    const ls_vec3 point =
        vec3_clamp(in_cells(draft, draft->vertices.items[vertex]), lower, vec3_add(lower, vec3_all(1.0f)));
    float weights[4], sum = 0.0f;
    ls_write_uint(writer, LS_CELL_TETRAHEDRA * cell + ls_weigh_in_cell(place, point, weights), 4);
    for (uint32_t i = 0; i < 4; ++i) sum += weights[i] = weights[i] < 1e-4f ? 0.0f : weights[i];
    for (uint32_t i = 0; i < 4; ++i) ls_write_float(writer, weights[i] / sum);
}

static void write_mesh(ls_writer *writer, const ls_soft_draft *draft)
{
    const uint32_t counts[] = {draft->point_places.count, draft->cells.count, draft->vertices.count,
                               draft->indices.count / 3};
    const float lattice[] = {draft->origin.x,  draft->origin.y,  draft->origin.z,
                             draft->spacing.x, draft->spacing.y, draft->spacing.z};
    ls_asset_write_header(writer, LS_ASSET_SOFT_MESH);
    for (size_t i = 0; i < LS_COUNT_OF(counts); ++i) ls_write_uint(writer, counts[i], 4);
    for (size_t i = 0; i < LS_COUNT_OF(lattice); ++i) ls_write_float(writer, lattice[i]);
    for (uint32_t i = 0; i < 3 * draft->point_places.count; ++i)
        ls_write_uint(writer, place_along(draft->point_places.items[i / 3], i % 3), 2);
    for (uint32_t i = 0; i < draft->cells.count; ++i) {
        for (uint32_t k = 0; k < LS_CELL_CORNERS; ++k)
            ls_write_uint(writer, draft->corners.items[LS_CELL_CORNERS * i + k], 4);
        ls_write_float(writer, draft->cells.items[i].fill);
        ls_write_uint(writer, draft->cells.items[i].grains, 8);
    }
    for (uint32_t i = 0; i < draft->vertices.count; ++i) write_vertex(writer, draft, i);
    for (uint32_t i = 0; i < draft->indices.count; ++i) ls_write_uint(writer, draft->indices.items[i], 4);
}

static ls_result cook_solid(ls_soft_draft *draft, const ls_soft_mesh_def *def, ls_asset **mesh, ls_error *error)
{
    float cell_size;
    LS_TRY(lay_lattice(draft, def->resolution, &cell_size, error));
    LS_TRY(ls_soft_make_surface(draft, def->longest_edge * cell_size, error));
    if (!ls_soft_find_grains(draft)) return LS_OUT_OF_MEMORY(error);
    LS_TRY(ls_soft_make_cells(draft, error));
    ls_writer writer = {.allocator = draft->allocator};
    write_mesh(&writer, draft);
    return ls_asset_from_writer(&writer, mesh, error);
}

static LS_NOINLINE ls_result cook(const ls_mesh_def *model, const ls_soft_mesh_def *def, const ls_allocator *allocator,
                                  ls_asset **mesh, ls_error *error)
{
    LS_TRY(check_definition(model, def, error));
    ls_solid_mesh_repairs repairs;
    ls_solid_mesh_def closed = ls_solid_mesh_default();
    closed.resolution = u32_min(4 * def->resolution, 64); /* only for the volume of parts that overlap */
    closed.largest_hole = def->largest_hole;
    closed.sheet_thickness = def->sheet_thickness;
    closed.repairs = &repairs;
    ls_asset *solid;
    LS_TRY(ls_solid_mesh_create(model, &closed, allocator, &solid, error));
    ls_soft_draft draft = {.allocator = allocator,
                           .solid = {.type = LS_SHAPE_MESH, .surface = ls_asset_surface(solid, LS_SHAPE_SOLID_MESH)}};
    const ls_result result = cook_solid(&draft, def, mesh, error);
    LS_FREE(allocator, draft.vertices);
    LS_FREE(allocator, draft.indices);
    LS_FREE(allocator, draft.holds);
    LS_FREE(allocator, draft.inside);
    LS_FREE(allocator, draft.touched);
    LS_FREE(allocator, draft.cell_starts);
    LS_FREE(allocator, draft.cells);
    LS_FREE(allocator, draft.corners);
    LS_FREE(allocator, draft.point_places);
    ls_asset_release(solid);
    if (result == LS_OK && def->repairs) *def->repairs = repairs;
    return result;
}

ls_result ls_soft_mesh_create(const ls_mesh_def *mesh, const ls_soft_mesh_def *def, const ls_allocator *allocator,
                              ls_asset **soft_mesh, ls_error *error)
{
    ls_mesh_def triangles = {0};
    LS_TRY(ls_asset_begin_cooking(mesh, &triangles, sizeof triangles, "ls_mesh_def", soft_mesh, error));
    ls_soft_mesh_def whole = defaults;
    if (def) LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_soft_mesh_def", error));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = cook(&triangles, &whole, allocator, soft_mesh, error);
    ls_float_mode_leave(mode);
    return result;
}
