#include "core/base/float_mode.h"
#include "core/world/definitions.h"
#include "modules/soft_body/soft_body.h"

static ls_result read_soft_body(const ls_world *world, ls_deformable body, const ls_deformable_record **record)
{
    LS_TRY(ls_read_deformable(world, body, record));
    return (*record)->kind == LS_DEFORMABLE_SOFT_BODY ? LS_OK : LS_ERROR_INVALID;
}

ls_result ls_soft_body_get(const ls_world *world, ls_deformable body, ls_soft_body_def *soft)
{
    const ls_deformable_record *record;
    LS_TRY(read_soft_body(world, body, &record));
    const ls_soft_body_record *own = find_soft_body(&world->state, body.key);
    const ls_soft_body_def whole = {.size = sizeof whole,
                                    .density = own->density,
                                    .mesh = (ls_asset *)ls_deformable_asset(&world->state, record),
                                    .youngs_modulus = own->youngs_modulus,
                                    .poissons_ratio = own->poissons_ratio,
                                    .damping = own->damping,
                                    .max_substeps = own->max_substeps,
                                    .self_collision = own->self_collision};
    return ls_write_definition(soft, &whole, sizeof whole);
}

ls_result ls_soft_body_get_material(const ls_world *world, ls_deformable body, uint32_t tetrahedron,
                                    ls_soft_material *material)
{
    const ls_state *state = &world->state;
    const ls_deformable_record *record;
    LS_TRY(read_soft_body(world, body, &record));
    if (tetrahedron / LS_CELL_TETRAHEDRA >= soft_mesh_of(state, record)->cell_count) return LS_ERROR_INVALID;
    const ls_material_block block =
        ls_material_block_of(state, find_soft_body(state, body.key), tetrahedron / LS_BLOCK_TETRAHEDRA);
    const uint32_t at = tetrahedron % LS_BLOCK_TETRAHEDRA;
    const ls_soft_material whole = {sizeof whole, block.youngs_modulus[at], block.poissons_ratio[at],
                                    block.damping[at]};
    return ls_write_definition(material, &whole, sizeof whole);
}

/* Kahan's sum, as there may be a million terms. */
typedef struct careful_sum {
    ls_vec3 total, lost;
} careful_sum;

static void add_carefully(careful_sum *sum, ls_vec3 term)
{
    const ls_vec3 more = vec3_add(term, sum->lost), total = vec3_add(sum->total, more);
    *sum = (careful_sum){total, vec3_sub(more, vec3_sub(total, sum->total))};
}

static float volume_of(const ls_state *state, uint64_t key, const ls_soft_mesh *mesh)
{
    const size_t padded = padded_to_batch(mesh->cell_count);
    careful_sum sum = {0};
    for (uint32_t cell = 0; cell < mesh->cell_count; ++cell) {
        ls_vec3 at[LS_CELL_CORNERS];
        float size = 0.0f;
        for (size_t i = 0; i < LS_CELL_CORNERS; ++i) {
            const uint32_t point = mesh->corners[i * padded + cell];
            at[i] = read_block(state, key, point / LS_BLOCK_POINTS)->position[point % LS_BLOCK_POINTS];
        }
        for (uint32_t t = 0; t < LS_CELL_TETRAHEDRA; ++t)
            size += tetrahedron_size(at[tetrahedron_corner(t, 0)], at[tetrahedron_corner(t, 1)],
                                     at[tetrahedron_corner(t, 2)], at[tetrahedron_corner(t, 3)]);
        add_carefully(&sum, vec3_all(size * mesh->hands[cell] * mesh->fills[cell]));
    }
    return sum.total.x / 6.0f;
}

static LS_NOINLINE ls_soft_body_state state_of(const ls_state *state, const ls_deformable_record *record)
{
    const ls_soft_mesh *mesh = soft_mesh_of(state, record);
    const float cells = full_cells_of(mesh);
    careful_sum center = {0}, velocity = {0}, spin = {0};
    for (uint32_t i = 0; i < mesh->point_count; ++i) {
        const ls_point_block *block = read_block(state, record->key, i / LS_BLOCK_POINTS);
        const float share = 1.0f / (mesh->inverse_shares[i] * cells);
        const ls_vec3 moment = vec3_scale(block->position[i % LS_BLOCK_POINTS], share);
        add_carefully(&center, moment);
        add_carefully(&velocity, vec3_scale(block->velocity[i % LS_BLOCK_POINTS], share));
        add_carefully(&spin, vec3_cross(moment, block->velocity[i % LS_BLOCK_POINTS]));
    }
    const uint32_t substeps = ls_soft_body_substeps(state, record);
    const float mass = cells * record->point_mass;
    return (ls_soft_body_state){
        sizeof(ls_soft_body_state),
        LS_CELL_TETRAHEDRA * mesh->cell_count,
        substeps,
        stable_share(ls_soft_body_fastest(state, record), find_soft_body(state, record->key)->density,
                     1.0f / (float)(read_settings(state)->tuning.rate * substeps)),
        mass,
        vec3_stored(velocity.total),
        position_plus(record->origin, center.total),
        vec3_stored(vec3_scale(vec3_sub(spin.total, vec3_cross(center.total, velocity.total)), mass)),
        float_stored(volume_of(state, record->key, mesh))};
}

ls_result ls_soft_body_get_state(const ls_world *world, ls_deformable body, ls_soft_body_state *state)
{
    const ls_deformable_record *record;
    LS_TRY(read_soft_body(world, body, &record));
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_soft_body_state whole = state_of(&world->state, record);
    ls_float_mode_leave(mode);
    return ls_write_definition(state, &whole, sizeof whole);
}
