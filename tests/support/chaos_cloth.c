/* Random cloths, and their settings. */
#include "support/chaos_parts.h"

enum { MOST_SIDE = 5, MOST_POINTS = MOST_SIDE * MOST_SIDE };

static ls_cloth_def any_cloth(dice *d)
{
    ls_cloth_def def = ls_cloth_default(NULL);
    float *const values[] = {&def.stretch_compliance, &def.shear_compliance, &def.bend_stiffness,
                             &def.stretch_limit,      &def.air_density,      &def.drag,
                             &def.skin_drag,          &def.thickness,        &def.self_friction};
    for (size_t i = 0; i < sizeof values / sizeof *values; ++i)
        if (below(d, 2)) *values[i] = below(d, 4) ? up_to(d, 0.25f) : 0;
    if (!below(d, 8)) def.stretch_limit = LS_NO_STRETCH_LIMIT;
    def.density = 0.125f + up_to(d, 16);
    def.wind = vector(d, 8);
    def.self_collision = below(d, 4) != 0;
    def.max_substeps = 1 + def.self_collision * 4;
    return def;
}

/* A few assets, so that cloths share them. The odd ones are pleated. */
static ls_result cook_variant(uint32_t variant, ls_asset **asset)
{
    const uint32_t side = MOST_SIDE - variant / 2;
    ls_vec3 vertices[MOST_POINTS];
    uint32_t indices[6 * MOST_POINTS];
    ls_mesh_def mesh = {sizeof mesh, side * side, vertices, indices, NULL, 0};
    for (uint32_t at = 0; at < side * side; ++at) {
        const uint32_t column = at % side, row = at / side,
                       cell[6] = {at, at + side, at + 1, at + 1, at + side, at + side + 1};
        vertices[at] = (ls_vec3){0.375f * (float)column, 0.5f * (float)(variant & row & 1), 0.25f * (float)row};
        if (column + 1 == side || row + 1 == side) continue;
        for (uint32_t i = 0; i < 6; ++i) indices[3 * mesh.triangle_count + i] = cell[i];
        mesh.triangle_count += 2;
    }
    return ls_cloth_mesh_create(&mesh, NULL, NULL, asset, NULL);
}

ls_result chaos_create_cloth(dice *d, ls_deformable deformable)
{
    const ls_deformable_def def = chaos_deformable_def(d, deformable);
    ls_cloth_def cloth = any_cloth(d);
    ls_result result = cook_variant(below(d, 4), &cloth.mesh);
    if (result == LS_OK) result = ls_cloth_create(d->world, &def, &cloth, &deformable);
    ls_asset_release(cloth.mesh);
    if (result != LS_OK || below(d, 2)) return result;
    return ls_deformable_attach(d->world, deformable, 0, (ls_body){0}, def.position, 0);
}

ls_result chaos_direct_cloth(dice *d, ls_deformable deformable)
{
    const ls_cloth_def cloth = any_cloth(d);
    return ls_cloth_set(d->world, deformable, &cloth);
}
