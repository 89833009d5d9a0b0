/* From the caller's triangles to a mesh's bytes. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/surface/mesh_draft.h"

static ls_result check_counts(const ls_mesh_def *def, ls_error *error)
{
    if (def->triangle_count > LS_MAX_MESH_TRIANGLES || def->vertex_count > LS_MAX_MESH_VERTICES)
        return LS_FAIL(error, LS_ERROR_LIMIT, "a mesh has at most %d triangles and %d vertices, not %u and %u",
                       LS_MAX_MESH_TRIANGLES, LS_MAX_MESH_VERTICES, (unsigned)def->triangle_count,
                       (unsigned)def->vertex_count);
    if (def->triangle_count == 0 || !def->indices) return LS_FAIL(error, LS_ERROR_INVALID, "the mesh has no triangles");
    if (!def->vertices) return LS_FAIL(error, LS_ERROR_INVALID, "the mesh has no vertices");
    return LS_OK;
}

ls_result ls_check_mesh(const ls_mesh_def *def, ls_error *error)
{
    LS_TRY(check_counts(def, error));
    for (uint32_t i = 0; i < def->vertex_count; ++i) {
        const ls_vec3 at = def->vertices[i];
        if (!coordinate_is_in_range(at.x) || !coordinate_is_in_range(at.y) || !coordinate_is_in_range(at.z))
            return LS_FAIL(error, LS_ERROR_INVALID, "mesh vertex %u is not finite or is beyond 10 km", (unsigned)i);
    }
    for (uint32_t i = 0; i < 3 * def->triangle_count; ++i)
        if (def->indices[i] >= def->vertex_count)
            return LS_FAIL(error, LS_ERROR_INVALID, "mesh triangle %u names vertex %u, but there are only %u",
                           (unsigned)(i / 3), (unsigned)def->indices[i], (unsigned)def->vertex_count);
    for (uint32_t i = 0; def->materials && i < def->triangle_count; ++i)
        if (def->materials[i] == LS_HOLE)
            return LS_FAIL(error, LS_ERROR_INVALID, "mesh triangle %u has material 255, and the last is 254",
                           (unsigned)i);
    return LS_OK;
}

static ls_result make_draft(ls_mesh_draft *draft, const ls_mesh_def *def, ls_error *error)
{
    if (!LS_RESERVE(draft->allocator, draft->order, def->triangle_count)) return LS_OUT_OF_MEMORY(error);
    for (uint32_t number = 0; number < def->triangle_count; ++number) {
        ls_vec3 corners[3];
        mesh_def_corners(def, number, corners);
        if (!triangle_has_area(corners)) continue;
        const ls_box bounds = triangle_bounds(corners);
        const ls_vec3 middle = vec3_add(bounds.lower, bounds.upper);
        draft->order.items[draft->order.count++] = (ls_draft_triangle){{middle.x, middle.y, middle.z}, number};
    }
    if (draft->order.count == 0) return LS_FAIL(error, LS_ERROR_INVALID, "none of the mesh's triangles has any area");
    const bool made = ls_mesh_build_tree(draft) && ls_mesh_weld(draft, def) && ls_mesh_mark_rims(draft);
    return made ? LS_OK : LS_OUT_OF_MEMORY(error);
}

static void write_mesh(ls_writer *writer, const ls_mesh_draft *draft)
{
    ls_asset_write_header(writer, LS_ASSET_MESH);
    ls_write_uint(writer, draft->vertices.count, 4);
    ls_write_uint(writer, draft->triangles.count, 4);
    ls_write_uint(writer, draft->tree.bytes.count / LS_MESH_BRANCHES, 4);
    for (uint32_t i = 0; i < draft->vertices.count; ++i) {
        ls_write_float(writer, draft->vertices.items[i].x);
        ls_write_float(writer, draft->vertices.items[i].y);
        ls_write_float(writer, draft->vertices.items[i].z);
    }
    for (uint32_t i = 0; i < draft->triangles.count; ++i) {
        const ls_mesh_triangle *triangle = &draft->triangles.items[i];
        for (uint32_t k = 0; k < 3; ++k) ls_write_uint(writer, triangle->corners[k], 4);
        ls_write_uint(writer, triangle->number, 4);
        ls_write_uint(writer, triangle->material, 1);
        ls_write_uint(writer, triangle->has_rim, 1);
    }
    ls_write_bytes(writer, draft->tree.bytes.items, draft->tree.bytes.count);
}

static LS_NOINLINE ls_result cook(const ls_mesh_def *def, const ls_allocator *allocator, ls_asset **mesh,
                                  ls_error *error)
{
    LS_TRY(ls_check_mesh(def, error));
    ls_mesh_draft draft = {.allocator = allocator, .tree = {.allocator = allocator}};
    ls_writer writer = {.allocator = allocator};
    const ls_result result = make_draft(&draft, def, error);
    if (result == LS_OK) write_mesh(&writer, &draft);
    LS_FREE(allocator, draft.order);
    LS_FREE(allocator, draft.vertices);
    LS_FREE(allocator, draft.triangles);
    ls_writer_free(&draft.tree);
    return result == LS_OK ? ls_asset_from_writer(&writer, mesh, error) : result;
}

ls_result ls_mesh_create(const ls_mesh_def *def, const ls_allocator *allocator, ls_asset **mesh, ls_error *error)
{
    ls_mesh_def whole = {0};
    LS_TRY(ls_asset_begin_cooking(def, &whole, sizeof whole, "ls_mesh_def", mesh, error));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = cook(&whole, allocator, mesh, error);
    ls_float_mode_leave(mode);
    return result;
}
