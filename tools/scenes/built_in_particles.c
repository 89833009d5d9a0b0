/* A dam that breaks against a bank of sand, with crates to carry and a plume of smoke. */
#include "builder.h"

enum { WATER, SAND, SMOKE, SYSTEM = 1, STEPS_BETWEEN_PUFFS = 6 };

static ls_scene_command for_system(ls_scene_op op)
{
    ls_scene_command command = {.op = op};
    command.deformable.def = ls_deformable_default();
    command.deformable.def.key = SYSTEM;
    return command;
}

static ls_scene_command filling(uint32_t material, double x, double y, double z, ls_vec3 half_extents)
{
    ls_scene_command command = for_system(LS_SCENE_ADD_PARTICLES);
    command.deformable.batch.material = material;
    command.deformable.batch.center = ls_position_from_doubles(x, y, z);
    command.deformable.batch.half_extents = half_extents;
    return command;
}

static void add_system(scene_builder *builder, float range)
{
    static const uint32_t phases[] = {
        [WATER] = LS_PARTICLE_FLUID, [SAND] = LS_PARTICLE_GRANULAR, [SMOKE] = LS_PARTICLE_GAS};
    ls_scene_command command = for_system(LS_SCENE_CREATE_DEFORMABLE);
    command.deformable.def.radius = 0.05f;
    command.deformable.particles = ls_particles_default();
    command.deformable.particles.range = range;
    command.deformable.particles.wind.x = -0.5f;
    draft_add_opening(&builder->draft, &command);
    for (uint32_t number = 0; number < COUNT_OF(phases); ++number) {
        command = for_system(LS_SCENE_SET_PARTICLE_MATERIAL);
        command.deformable.material.number = number;
        command.deformable.material.def = ls_particle_material_default(phases[number]);
        draft_add_opening(&builder->draft, &command);
    }
}

void add_dam(scene_builder *builder, int lanes)
{
    const float half_width = 0.25f * (float)lanes;
    add_scene_ground(builder, 20 + lanes);
    for (int side = -1; side <= 1; side += 2) {
        add_body(builder, LS_BODY_STATIC, ls_shape_box(0.1f, 0.75f, half_width), side * 2.6, 0.75, 0);
        add_body(builder, LS_BODY_STATIC, ls_shape_box(2.7f, 0.75f, 0.1f), 0, 0.75, side * (0.25 * lanes + 0.1));
    }
    ls_shape_def crate = ls_shape_box(0.2f, 0.15f, 0.2f);
    crate.density = 400;
    for (int lane = 0; lane < lanes; ++lane) {
        const double x = ls_random_int(&builder->random, -4, 4) / 8.0;
        add_body(builder, LS_BODY_DYNAMIC, crate, x, 0.15, 0.5 * lane + 0.25 - 0.25 * lanes);
    }
    add_system(builder, 8 + half_width);
    ls_scene_command command = filling(WATER, -1.8, 0.7, 0, (ls_vec3){0.7f, 0.7f, half_width});
    draft_add_opening(&builder->draft, &command);
    command = filling(SAND, 2.2, 0.5, 0, (ls_vec3){0.3f, 0.5f, half_width});
    draft_add_opening(&builder->draft, &command);
    command = filling(SMOKE, 2.2, 1.3, 0, (ls_vec3){0.1f, 0.05f, 0.1f});
    command.deformable.batch.velocity.y = 1;
    for (; command.step < builder->draft.scene.steps; command.step += STEPS_BETWEEN_PUFFS)
        draft_add_command(&builder->draft, &command);
}
