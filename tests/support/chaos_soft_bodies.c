/* Random commands for soft bodies. */
#include "support/chaos_parts.h"
#include "support/jellies.h"

/* Two slabs, in cells of their own, which fall on each other. */
ls_asset *chaos_cook_soft(void)
{
    static model slabs;
    slabs.count = 0;
    model_add_box(&slabs, (ls_vec3){0, 0.1875f, 0}, (ls_vec3){0.375f, 0.0625f, 0.125f}, 1);
    model_add_box(&slabs, (ls_vec3){0.0625f, -0.125f, 0}, (ls_vec3){0.25f, 0.125f, 0.125f}, 1);
    return cook_soft(&slabs, 3);
}

static ls_soft_material any_material(dice *d)
{
    ls_soft_material material = ls_soft_material_default();
    material.youngs_modulus = (float)(1U << below(d, d->source->violent ? 32 : 20));
    material.poissons_ratio = up_to(d, 0.5f);
    material.damping = below(d, 4) ? up_to(d, 0.125f) : 0;
    return material;
}

static ls_soft_body_def any_soft_body(dice *d)
{
    const ls_soft_material material = any_material(d);
    ls_soft_body_def def = ls_soft_body_default(d->source->assets[below(d, 16) ? CHAOS_SOFT : 0]);
    def.density = up_to(d, 1024);
    def.youngs_modulus = material.youngs_modulus;
    def.poissons_ratio = material.poissons_ratio;
    def.damping = material.damping;
    def.max_substeps = below(d, 8);
    def.self_collision = below(d, 4) != 0;
    return def;
}

static ls_result set_material(dice *d, ls_deformable body)
{
    const ls_soft_material material = any_material(d);
    const uint32_t all = ls_soft_mesh_tetrahedra(d->source->assets[CHAOS_SOFT], NULL, 0);
    const uint32_t first = below(d, 2) ? below(d, all) : 0;
    return ls_soft_body_set_material(d->world, body, first, below(d, 4) ? below(d, 16) : all, &material);
}

ls_result chaos_create_soft_body(dice *d, ls_deformable body)
{
    const ls_deformable_def def = chaos_deformable_def(d, body);
    const ls_soft_body_def soft = any_soft_body(d);
    const ls_result result = ls_soft_body_create(d->world, &def, &soft, &body);
    return result == LS_OK && below(d, 2) ? set_material(d, body) : result;
}

ls_result chaos_direct_soft_body(dice *d, ls_deformable body)
{
    const ls_soft_body_def soft = any_soft_body(d);
    return below(d, 2) ? ls_soft_body_set(d->world, body, &soft) : set_material(d, body);
}
