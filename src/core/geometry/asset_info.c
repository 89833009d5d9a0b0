/* Describes an asset. */
#include "core/base/float_mode.h"
#include "core/base/sized.h"
#include "core/geometry/asset_format.h"
#include "core/geometry/solid/field.h"
#include "core/geometry/surface/mesh_draft.h"

static void describe_hull(const ls_hull *hull, ls_asset_info *info)
{
    info->shape_type = LS_SHAPE_HULL;
    info->vertex_count = hull->vertex_count;
    info->face_count = hull->face_count;
    info->volume = hull->volume;
    info->lower = info->upper = columns_at(hull->vertices, 0);
    for (uint32_t i = 1; i < hull->vertex_count; ++i) {
        info->lower = vec3_min(info->lower, columns_at(hull->vertices, i));
        info->upper = vec3_max(info->upper, columns_at(hull->vertices, i));
    }
}

static void describe_mesh(ls_reader bytes, ls_asset_info *info)
{
    info->shape_type = LS_SHAPE_MESH;
    info->vertex_count = (uint32_t)ls_read_uint(&bytes, 4);
    info->triangle_count = (uint32_t)ls_read_uint(&bytes, 4);
    ls_read_bytes(&bytes, 4 + (uint64_t)info->vertex_count * LS_MESH_VERTEX_BYTES);
    for (size_t i = 0; i < info->triangle_count; ++i)
        info->material_count =
            u32_max(info->material_count, bytes.at[i * LS_MESH_TRIANGLE_BYTES + LS_MESH_MATERIAL_AT] + 1U);
}

static void describe_solid_mesh(const ls_solid *solid, ls_reader bytes, ls_asset_info *info)
{
    ls_read_bytes(&bytes, LS_SOLID_NUMBERS_SIZE + (uint64_t)field_sample_count(solid));
    describe_mesh(bytes, info);
    info->shape_type = LS_SHAPE_SOLID_MESH;
    info->volume = solid->volume;
}

static void describe_height_field(const ls_surface *field, ls_asset_info *info)
{
    info->shape_type = LS_SHAPE_HEIGHT_FIELD;
    info->columns = field->grid.columns;
    info->rows = field->grid.rows;
    info->vertex_count = info->columns * info->rows;
    for (uint32_t cell = 0; cell < (info->columns - 1) * (info->rows - 1); ++cell) {
        if (field->materials[cell] == LS_HOLE) continue;
        info->triangle_count += 2;
        info->material_count = u32_max(info->material_count, field->materials[cell] + 1U);
    }
}

static LS_NOINLINE void describe_fracture(const ls_fracture *fracture, ls_asset_info *info)
{
    ls_box bounds = box_empty();
    info->shape_type = LS_SHAPE_HULL;
    for (const ls_chunk *chunk = fracture->chunks; chunk < fracture->chunks + fracture->chunk_count; ++chunk) {
        ls_asset_info part = {0};
        describe_hull(ls_asset_hull(chunk->hull), &part);
        info->vertex_count += part.vertex_count;
        info->face_count += part.face_count;
        info->volume += part.volume;
        bounds =
            box_joined(bounds, (ls_box){vec3_add(part.lower, chunk->position), vec3_add(part.upper, chunk->position)});
    }
    info->lower = bounds.lower;
    info->upper = bounds.upper;
}

static void describe_cloth(const ls_cloth *cloth, ls_asset_info *info)
{
    info->shape_type = LS_NO_SHAPE_TYPE;
    info->vertex_count = cloth->skin.vertex_count;
    info->triangle_count = cloth->skin.triangle_count;
    info->lower = info->upper = cloth->skin.rest[0];
    for (uint32_t i = 1; i < info->vertex_count; ++i) {
        info->lower = vec3_min(info->lower, cloth->skin.rest[i]);
        info->upper = vec3_max(info->upper, cloth->skin.rest[i]);
    }
}

static void describe_soft_mesh(const ls_soft_mesh *mesh, ls_asset_info *info)
{
    info->shape_type = LS_NO_SHAPE_TYPE;
    info->vertex_count = mesh->vertex_count;
    info->triangle_count = mesh->triangle_count;
    info->volume = mesh->volume;
    info->lower = mesh->bounds.lower;
    info->upper = mesh->bounds.upper;
}

static void describe(const ls_asset *asset, ls_asset_info *info)
{
    ls_reader bytes = {0};
    bytes.at = ls_asset_bytes(asset, &bytes.left);
    ls_read_bytes(&bytes, 6); /* the magic and the version */
    *info = (ls_asset_info){.size = sizeof *info, .kind = (uint32_t)ls_read_uint(&bytes, 2)};
    if (info->kind == LS_ASSET_HULL) describe_hull(ls_asset_hull(asset), info);
    if (info->kind == LS_ASSET_MESH) describe_mesh(bytes, info);
    if (info->kind == LS_ASSET_HEIGHT_FIELD)
        describe_height_field(ls_asset_surface(asset, LS_SHAPE_HEIGHT_FIELD), info);
    if (info->kind == LS_ASSET_SOLID_MESH)
        describe_solid_mesh(&ls_asset_surface(asset, LS_SHAPE_SOLID_MESH)->solid, bytes, info);
    if (info->kind == LS_ASSET_CLOTH) describe_cloth(ls_asset_cloth(asset), info);
    if (info->kind == LS_ASSET_FRACTURE) {
        const ls_float_mode mode = ls_float_mode_enter();
        describe_fracture(ls_asset_fracture(asset), info);
        ls_float_mode_leave(mode);
    }
    if (info->kind == LS_ASSET_SOFT_MESH) describe_soft_mesh(ls_asset_soft_mesh(asset), info);
    const ls_surface *surface = ls_asset_surface(asset, info->shape_type);
    if (surface) {
        info->lower = surface->bounds.lower;
        info->upper = surface->bounds.upper;
    }
}

ls_result ls_asset_get_info(const ls_asset *asset, ls_asset_info *info)
{
    if (!asset) return LS_ERROR_INVALID;
    ls_asset_info whole;
    describe(asset, &whole);
    return ls_write_definition(info, &whole, sizeof whole);
}
