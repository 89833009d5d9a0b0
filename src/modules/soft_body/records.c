/* A soft body's records, its defaults, and its kind. */
#include "core/world/definitions.h"
#include "modules/soft_body/soft_body.h"

#include <inttypes.h>

static const ls_field body_fields[] = {LS_FIELD(ls_soft_body_record, deformable, U64),
                                       LS_SOFT_OPTION_FIELDS(ls_soft_body_record),
                                       LS_SOFT_MATERIAL_FIELDS(ls_soft_body_record),
                                       LS_FIELD_IN(ls_soft_body_record, recovery, FLOAT, 0, LS_RECOVERY_TIME),
                                       LS_FIELD_IN(ls_soft_body_record, stuck, FLOAT, 0, LS_STUCK_TIME)};
static const ls_field block_fields[] = {
    LS_FIELD(ls_material_block, deformable, U64), LS_FIELD(ls_material_block, number, U32),
    LS_FIELD_IN(ls_material_block, reserved, U32, 0, 0), LS_SOFT_MATERIAL_FIELDS(ls_material_block)};
static const ls_field support_fields[] = {LS_FIELD(ls_support_block, deformable, U64),
                                          LS_FIELD(ls_support_block, number, U32),
                                          LS_FIELD_IN(ls_support_block, reserved, U32, 0, 0),
                                          LS_FIELD_IN(ls_support_block, force, FLOAT, -LS_MAX_FORCE, LS_MAX_FORCE)};

const ls_layout ls_soft_bodies_layout = LS_LAYOUT("soft_bodies", ls_soft_body_record, body_fields, 1);
const ls_layout ls_soft_materials_layout = LS_LAYOUT("soft_materials", ls_material_block, block_fields, 2);
const ls_layout ls_soft_supports_layout = LS_LAYOUT("soft_supports", ls_support_block, support_fields, 2);

static const ls_soft_material default_material = {sizeof default_material, 1e5f, 0.3f, 0.005f};

void ls_soft_material_init(ls_soft_material *material, uint32_t size)
{
    ls_start_definition(material, size, &default_material, sizeof default_material);
}

void ls_soft_body_def_init(ls_soft_body_def *def, uint32_t size)
{
    const ls_soft_body_def whole = {.size = sizeof whole,
                                    .density = 1000.0f,
                                    .youngs_modulus = default_material.youngs_modulus,
                                    .poissons_ratio = default_material.poissons_ratio,
                                    .damping = default_material.damping,
                                    .max_substeps = 512,
                                    .self_collision = 1};
    ls_start_definition(def, size, &whole, sizeof whole);
}

ls_material_block ls_material_block_of(const ls_state *state, const ls_soft_body_record *body, uint32_t number)
{
    ls_material_block block = {.deformable = body->deformable, .number = number};
    const ls_material_block *own = find_record(state, LS_SECTION_SOFT_MATERIALS, &block);
    if (own) return *own;
    for (uint32_t i = 0; i < LS_BLOCK_TETRAHEDRA; ++i) {
        block.youngs_modulus[i] = body->youngs_modulus;
        block.poissons_ratio[i] = body->poissons_ratio;
        block.damping[i] = body->damping;
    }
    return block;
}

float ls_soft_body_fastest(const ls_state *state, const ls_deformable_record *record)
{
    const ls_soft_mesh *mesh = soft_mesh_of(state, record);
    const ls_table *table = &state->tables[LS_SECTION_SOFT_MATERIALS];
    const ls_soft_body_record *body = find_soft_body(state, record->key);
    uint32_t plain_cells = mesh->cell_count;
    float most = 0.0f;
    for (uint32_t slot = 0; slot < table->count; ++slot) {
        const ls_material_block *block = ls_table_slot(table, slot);
        if (block->deformable != record->key) continue;
        for (uint32_t i = 0; i < u32_min(mesh->cell_count - LS_BLOCK_CELLS * block->number, LS_BLOCK_CELLS); ++i) {
            most = float_max(most, moduli_of(block, LS_CELL_TETRAHEDRA * i, mesh->spacing).square);
            --plain_cells;
        }
    }
    const ls_material_block plain = ls_material_block_of(state, body, LS_NONE);
    return plain_cells ? float_max(most, moduli_of(&plain, 0, mesh->spacing).square) : most;
}

uint32_t ls_soft_body_substeps(const ls_state *state, const ls_deformable_record *record)
{
    const ls_soft_body_record *body = find_soft_body(state, record->key);
    const float in_a_second = float_sqrt(ls_soft_body_fastest(state, record) / (body->density * LS_STIFFNESS_LIMIT));
    const float needed = 1.0f + 1.0001f * in_a_second / (float)read_settings(state)->tuning.rate;
    return u32_max((uint32_t)float_min(needed, (float)body->max_substeps), record->options.substeps);
}

static bool model_of(const ls_asset *asset, ls_deformable_model *model)
{
    const ls_soft_mesh *mesh = ls_asset_soft_mesh(asset);
    if (!mesh) return false;
    *model = (ls_deformable_model){.point_count = mesh->point_count,
                                   .points = mesh->points,
                                   .inverse_shares = mesh->inverse_shares,
                                   .vertex_count = mesh->vertex_count,
                                   .triangle_count = mesh->triangle_count,
                                   .embeddings = mesh->embeddings,
                                   .triangles = mesh->triangles};
    return true;
}

static ls_result check_record(const ls_state *state, ls_section section, const void *record, ls_error *error)
{
    const ls_material_block *materials = record;
    const ls_support_block *supports = record;
    const ls_soft_mesh *mesh = soft_mesh_of(state, find_deformable(state, *(const uint64_t *)record));
    if (section == LS_SECTION_SOFT_MATERIALS && materials->number >= u32_divide_up(mesh->cell_count, LS_BLOCK_CELLS))
        return LS_FAIL(error, LS_ERROR_INVALID, "it is past the last tetrahedron");
    if (section == LS_SECTION_SOFT_SUPPORTS && supports->number >= blocks_for(mesh->vertex_count))
        return LS_FAIL(error, LS_ERROR_INVALID, "it is past the last vertex");
    return LS_OK;
}

static ls_result check_whole(const ls_state *state, const ls_deformable_record *deformable, ls_error *error)
{
    if (find_soft_body(state, deformable->key)) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "the snapshot lacks soft body %" PRIu64, deformable->key);
}

const ls_deformable_kind ls_soft_body_kind = {
    .name = "a soft body",
    .model = model_of,
    .first_section = LS_SECTION_SOFT_BODIES,
    .last_section = LS_SECTION_SOFT_SUPPORTS,
    .check_record = check_record,
    .check_whole = check_whole,
    .substeps = ls_soft_body_substeps,
    .simulate = ls_simulate_soft_body,
    .after_step = ls_soft_body_after_step,
};
