/* From the caller's mesh to a cloth's bytes. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "core/base/sort.h"
#include "core/geometry/asset_format.h"
#include "core/world/definitions.h"

typedef struct draft {
    LS_ARRAY(ls_vec3) vertices;
    LS_ARRAY(ls_sort_item) items;
    ls_byte_array is_kept;
    ls_u32_array triangles_at;
} draft;

/* A mesh that is drawn from both sides often has each triangle twice. Returns how many are kept. */
static uint32_t choose_triangles(const ls_mesh_def *def, draft *mesh)
{
    ls_sort_item *items = mesh->items.items;
    uint32_t sound = 0, kept = 0;
    for (size_t i = 0; i < def->triangle_count; ++i) {
        const uint32_t *corners = def->indices + 3 * i;
        const uint32_t low = u32_min(u32_min(corners[0], corners[1]), corners[2]);
        const uint32_t high = u32_max(u32_max(corners[0], corners[1]), corners[2]);
        mesh->is_kept.items[i] = 0;
        if (ls_cloth_triangle_is_sound(mesh->vertices.items, corners))
            items[sound++] = (ls_sort_item){{low, high, corners[0] ^ corners[1] ^ corners[2]}, i};
    }
    ls_sort(items, items + sound, sound);
    memset(mesh->triangles_at.items, 0, def->vertex_count * sizeof(uint32_t));
    for (uint32_t i = 0; i < sound; ++i) {
        if (i && memcmp(items[i].key, items[i - 1].key, sizeof items[i].key) == 0) continue;
        mesh->is_kept.items[items[i].value] = 1;
        for (uint32_t k = 0; k < 3; ++k) ++mesh->triangles_at.items[def->indices[3 * items[i].value + k]];
        ++kept;
    }
    return kept;
}

static ls_result check_vertices(const ls_u32_array *triangles_at, ls_error *error)
{
    for (uint32_t i = 0; i < triangles_at->count; ++i) {
        if (!triangles_at->items[i])
            return LS_FAIL(error, LS_ERROR_INVALID,
                           "cloth vertex %u is in no triangle, or only in slivers; remove it, or weld the mesh",
                           (unsigned)i);
        if (triangles_at->items[i] > LS_MAX_CLOTH_TRIANGLES_AT_VERTEX)
            return LS_FAIL(error, LS_ERROR_LIMIT, "cloth vertex %u is in %u triangles, and the most is %d", (unsigned)i,
                           (unsigned)triangles_at->items[i], LS_MAX_CLOTH_TRIANGLES_AT_VERTEX);
    }
    return LS_OK;
}

static ls_result write_cloth(const ls_mesh_def *def, draft *mesh, ls_writer *writer, ls_error *error)
{
    const ls_allocator *allocator = writer->allocator;
    if (!LS_RESIZE(allocator, mesh->vertices, def->vertex_count) ||
        !LS_RESIZE(allocator, mesh->triangles_at, def->vertex_count) ||
        !LS_RESIZE(allocator, mesh->is_kept, def->triangle_count) ||
        !LS_RESERVE(allocator, mesh->items, 2 * (uint64_t)def->triangle_count))
        return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < def->vertex_count; ++i) mesh->vertices.items[i] = vec3_stored(def->vertices[i]);
    const uint32_t kept = choose_triangles(def, mesh);
    LS_TRY(check_vertices(&mesh->triangles_at, error));
    ls_asset_write_header(writer, LS_ASSET_CLOTH);
    ls_write_uint(writer, def->vertex_count, 4);
    ls_write_uint(writer, kept, 4);
    for (uint32_t i = 0; i < def->vertex_count; ++i) {
        ls_write_float(writer, mesh->vertices.items[i].x);
        ls_write_float(writer, mesh->vertices.items[i].y);
        ls_write_float(writer, mesh->vertices.items[i].z);
    }
    for (uint32_t i = 0; i < 3 * def->triangle_count; ++i)
        if (mesh->is_kept.items[i / 3]) ls_write_uint(writer, def->indices[i], 4);
    return LS_OK;
}

static LS_NOINLINE ls_result cook(const ls_mesh_def *given, const ls_allocator *allocator, ls_asset **cloth,
                                  ls_error *error)
{
    ls_mesh_def def = *given;
    def.materials = NULL;
    if (def.triangle_count > LS_MAX_CLOTH_TRIANGLES)
        return LS_FAIL(error, LS_ERROR_LIMIT, "the cloth has %u triangles, and the most is %d",
                       (unsigned)def.triangle_count, LS_MAX_CLOTH_TRIANGLES);
    LS_TRY(ls_check_mesh(&def, error));
    draft mesh = {0};
    ls_writer writer = {.allocator = allocator};
    const ls_result result = write_cloth(&def, &mesh, &writer, error);
    LS_FREE(allocator, mesh.vertices);
    LS_FREE(allocator, mesh.items);
    LS_FREE(allocator, mesh.is_kept);
    LS_FREE(allocator, mesh.triangles_at);
    return result == LS_OK ? ls_asset_from_writer(&writer, cloth, error) : result;
}

void ls_cloth_mesh_def_init(ls_cloth_mesh_def *def, uint32_t size)
{
    const ls_cloth_mesh_def whole = {.size = sizeof whole};
    ls_start_definition(def, size, &whole, sizeof whole);
}

ls_result ls_cloth_mesh_create(const ls_mesh_def *mesh, const ls_cloth_mesh_def *def, const ls_allocator *allocator,
                               ls_asset **cloth_mesh, ls_error *error)
{
    ls_cloth_mesh_def whole = ls_cloth_mesh_default();
    ls_mesh_def triangles = {0};
    LS_TRY(ls_asset_begin_cooking(mesh, &triangles, sizeof triangles, "ls_mesh_def", cloth_mesh, error));
    if (def) LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_cloth_mesh_def", error));
    if (whole.reserved) return LS_FAIL(error, LS_ERROR_INVALID, "ls_cloth_mesh_def.reserved must be 0");
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = cook(&triangles, allocator, cloth_mesh, error);
    ls_float_mode_leave(mode);
    return result;
}
