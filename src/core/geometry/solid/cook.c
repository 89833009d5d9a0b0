/* From the caller's triangles to a solid mesh's bytes. */
#include "core/base/float_mode.h"
#include "core/base/sized.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/solid/draft.h"

void ls_solid_mesh_def_init(ls_solid_mesh_def *def, uint32_t size)
{
    const ls_solid_mesh_def whole = {.resolution = 32, .largest_hole = 0.1f, .sheet_thickness = 0.02f};
    ls_start_definition(def, size, &whole, sizeof whole);
}

static ls_result check_definition(const ls_mesh_def *given, const ls_solid_mesh_def *def, ls_error *error)
{
    if (given->triangle_count > LS_MAX_SOLID_MESH_TRIANGLES || given->vertex_count > 3 * LS_MAX_SOLID_MESH_TRIANGLES)
        return LS_FAIL(error, LS_ERROR_LIMIT, "a solid mesh has at most %d triangles and %d vertices, not %u and %u",
                       LS_MAX_SOLID_MESH_TRIANGLES, 3 * LS_MAX_SOLID_MESH_TRIANGLES, (unsigned)given->triangle_count,
                       (unsigned)given->vertex_count);
    if (def->resolution < LS_MIN_SOLID_MESH_RESOLUTION || def->resolution > LS_MAX_SOLID_MESH_RESOLUTION)
        return LS_FAIL(error, LS_ERROR_INVALID, "resolution is %u; it must be from %d to %d", (unsigned)def->resolution,
                       LS_MIN_SOLID_MESH_RESOLUTION, LS_MAX_SOLID_MESH_RESOLUTION);
    if (!(def->largest_hole >= 0.0f && def->largest_hole <= 0.5f))
        return LS_FAIL(error, LS_ERROR_INVALID, "largest_hole is %g; it must be from 0 to 0.5",
                       (double)def->largest_hole);
    if (def->sheet_thickness != 0.0f && !(def->sheet_thickness >= 1e-3f && def->sheet_thickness <= 0.25f))
        return LS_FAIL(error, LS_ERROR_INVALID, "sheet_thickness is %g; it must be 0, or from 0.001 to 0.25",
                       (double)def->sheet_thickness);
    return ls_check_mesh(given, error);
}

static ls_result refuse_sheets(const ls_solid_draft *draft, ls_error *error)
{
    for (uint32_t i = 0; i < draft->rims.count; ++i) {
        const ls_solid_part *part = part_of(draft, draft->rims.items[i].face);
        if (part->is_sheet)
            return LS_FAIL(error, LS_ERROR_INVALID,
                           "the mesh is open beside triangle %u, by %.3g of that part's area: close it, raise "
                           "largest_hole or give a sheet_thickness",
                           (unsigned)draft->rims.items[i].face, (double)(part->open_area / part->area));
    }
    return LS_OK;
}

static ls_result cook_triangles(const ls_solid_draft *draft, ls_asset **mesh, ls_error *error)
{
    ls_asset_release(*mesh);
    const ls_mesh_def def = {sizeof def,           draft->vertices.count,  draft->vertices.items,
                             draft->indices.items, draft->materials.items, face_count(draft)};
    return ls_mesh_create(&def, draft->allocator, mesh, error);
}

/* Gives a closed mesh that faces outward. */
static ls_result repair(ls_solid_draft *draft, const ls_mesh_def *given, const ls_solid_mesh_def *def, ls_asset **mesh,
                        ls_error *error)
{
    if (!ls_solid_weld(draft, given) || !ls_solid_find_parts(draft) || !ls_solid_close_holes(draft, def->largest_hole))
        return LS_OUT_OF_MEMORY(error);
    if (draft->size < LS_MIN_SOLID_MESH_SIZE)
        return LS_FAIL(error, LS_ERROR_INVALID, "the mesh is %g m long, and a solid mesh must be at least 1 mm",
                       (double)draft->size);
    if (def->sheet_thickness == 0.0f) LS_TRY(refuse_sheets(draft, error));
    if (!ls_solid_thicken_sheets(draft, def->sheet_thickness * draft->size)) return LS_OUT_OF_MEMORY(error);
    LS_TRY(cook_triangles(draft, mesh, error));
    if (!ls_solid_turn_parts(draft, ls_asset_surface(*mesh, LS_SHAPE_MESH))) return LS_OK;
    return cook_triangles(draft, mesh, error);
}

static void write_solid(ls_writer *writer, const ls_field_draft *field, const ls_asset *mesh)
{
    const ls_solid *s = &field->solid;
    const ls_sym3 m = s->unit_moments;
    const float numbers[] = {s->origin.x, s->origin.y, s->origin.z, s->cell_size, s->unit, s->thickness,
                             s->volume,   s->center.x, s->center.y, s->center.z,  m.xx,    m.yy,
                             m.zz,        m.xy,        m.xz,        m.yz};
    ls_asset_write_header(writer, LS_ASSET_SOLID_MESH);
    const size_t header_size = writer->bytes.count;
    for (uint32_t axis = 0; axis < 3; ++axis) ls_write_uint(writer, s->counts[axis], 2);
    for (size_t i = 0; i < LS_COUNT_OF(numbers); ++i) ls_write_float(writer, numbers[i]);
    ls_write_bytes(writer, field->samples.items, field->samples.count);
    size_t size = 0;
    const unsigned char *bytes = ls_asset_bytes(mesh, &size);
    ls_write_bytes(writer, bytes + header_size, size - header_size);
}

static ls_result cook_field(const ls_asset *mesh, uint32_t resolution, const ls_allocator *allocator, ls_asset **solid,
                            ls_error *error)
{
    const ls_surface *surface = ls_asset_surface(mesh, LS_SHAPE_MESH);
    ls_field_draft field = {0};
    ls_writer writer = {.allocator = allocator};
    ls_result result = LS_OK;
    if (!ls_solid_sample(allocator, surface, resolution, &field))
        result = LS_OUT_OF_MEMORY(error);
    else if (!ls_solid_integrate(surface, &field))
        result =
            LS_FAIL(error, LS_ERROR_INVALID, "the mesh is closed but encloses no volume: its sides lie on each other");
    else
        write_solid(&writer, &field, mesh);
    LS_FREE(allocator, field.samples);
    LS_FREE(allocator, field.windings);
    return result == LS_OK ? ls_asset_from_writer(&writer, solid, error) : result;
}

static LS_NOINLINE ls_result cook(const ls_mesh_def *given, const ls_solid_mesh_def *def, const ls_allocator *allocator,
                                  ls_asset **solid, ls_error *error)
{
    LS_TRY(check_definition(given, def, error));
    ls_solid_draft draft = {.allocator = allocator};
    ls_asset *mesh = NULL;
    ls_result result = repair(&draft, given, def, &mesh, error);
    LS_FREE(allocator, draft.vertices);
    LS_FREE(allocator, draft.indices);
    LS_FREE(allocator, draft.materials);
    LS_FREE(allocator, draft.part_of);
    LS_FREE(allocator, draft.parts);
    LS_FREE(allocator, draft.rims);
    LS_FREE(allocator, draft.sorted);
    LS_FREE(allocator, draft.links);
    if (result == LS_OK) result = cook_field(mesh, def->resolution, allocator, solid, error);
    ls_asset_release(mesh);
    if (result == LS_OK && def->repairs) *def->repairs = draft.repairs;
    return result;
}

ls_result ls_solid_mesh_create(const ls_mesh_def *mesh, const ls_solid_mesh_def *def, const ls_allocator *allocator,
                               ls_asset **solid_mesh, ls_error *error)
{
    ls_mesh_def triangles = {0};
    LS_TRY(ls_asset_begin_cooking(mesh, &triangles, sizeof triangles, "ls_mesh_def", solid_mesh, error));
    ls_solid_mesh_def whole = ls_solid_mesh_default();
    if (def) LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_solid_mesh_def", error));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = cook(&triangles, &whole, allocator, solid_mesh, error);
    ls_float_mode_leave(mode);
    return result;
}
