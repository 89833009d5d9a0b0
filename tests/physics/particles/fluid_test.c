#include "support/points.h"

#include <math.h>

#define SPACING 0.05

/* The mean height of a column is half its depth, so this needs no estimate of where its surface is. */
START_TEST(column_at_rest_keeps_its_density_within_2_percent)
{
    static const struct {
        double half_width, depth, radius;
        uint32_t rate;
    } columns[] = {{0.2, 0.3, 0.025, 60},  {0.125, 1.5, 0.025, 60}, {0.06, 0.3, 0.01, 60},   {0.6, 3, 0.1, 60},
                   {0.15, 0.6, 0.025, 20}, {0.15, 0.6, 0.025, 144}, {0.012, 0.08, 0.002, 60}};
    const double half = columns[_i].half_width, depth = columns[_i].depth;
    ls_world *world = new_world_at_rate(columns[_i].rate);
    add_tank(world, half, half);
    ls_deformable_def def = ls_deformable_default();
    def.radius = (float)columns[_i].radius;
    const ls_deformable fluid = add_particles(world, def, LS_PARTICLE_FLUID);
    fill_box(world, fluid, 0, (spot){-half, 0, -half}, (spot){half, depth, half});
    run_steps(world, 3 * (int)columns[_i].rate);
    const cloud end = cloud_of(world, fluid);
    ck_assert_double_eq_tol(depth / (2 * end.center.y), 1, 0.02);
    ck_assert_double_lt(fabs(end.velocity.y), 0.01);
    ls_world_destroy(world);
}
END_TEST

/* It is sheared over a spacing, so its speed falls at the rate viscosity / spacing^2. */
START_TEST(spilled_drop_is_stopped_by_its_viscosity)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_particle_material syrup = plain_water();
    syrup.viscosity = 0.01f;
    const ls_deformable drop = add_particles_of(world, syrup);
    must(ls_particles_add(world, drop, 0, 1, (ls_position){0, 0, 0}, &(ls_vec3){0, (float)SPACING / 2, 0},
                          &(ls_vec3){2, 0, 0}));
    run_steps(world, 120);
    ck_assert(deformable_sleeps(world, drop));
    ck_assert_double_eq_tol(cloud_of(world, drop).center.x, 2 * SPACING * SPACING / 0.01, 0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(one_layer_runs_off_a_level_table)
{
    ls_world *world = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, 0, -0.5, 0), ls_shape_box(0.25f, 0.5f, 0.25f));
    const ls_deformable fluid = add_particles_of(world, plain_water());
    fill_box(world, fluid, 0, (spot){-0.25, 0, -0.25}, (spot){0.25, SPACING, 0.25});
    run_steps(world, 240);
    const cloud end = cloud_of(world, fluid);
    uint32_t left = 0;
    for (uint32_t i = 0; i < end.count; ++i) left += end.positions[i].y > 0;
    ck_assert_uint_eq(end.count, 100);
    ck_assert_uint_lt(left, 25);
    ls_world_destroy(world);
}
END_TEST

START_TEST(shear_wave_dies_away_as_the_viscosity_says)
{
    const double viscosity = _i ? 0.02 : 0.005, wave = 8 * atan(1) / 0.6, seconds = 0.25, speed = 0.02;
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    ls_particle_material material = plain_water();
    material.viscosity = (float)viscosity;
    const ls_deformable fluid = add_particles_of(world, material);
    fill_box(world, fluid, 0, (spot){-0.3, -0.45, -0.3}, (spot){0.3, 0.45, 0.3});
    cloud all = cloud_of(world, fluid);
    for (uint32_t i = 0; i < all.count; ++i)
        all.velocities[i].x = (float)(speed * sin(wave * (double)all.positions[i].y));
    must(ls_deformable_set_points(world, fluid, 0, all.count, (ls_position){0, 0, 0}, all.positions, all.velocities));
    run_steps(world, (int)(60 * seconds));
    all = cloud_of(world, fluid);
    double along = 0, whole = 0;
    for (uint32_t i = 0; i < all.count; ++i) {
        const spot at = spot_of(all.positions[i]);
        if (fmax(fabs(at.x), fabs(at.z)) > 0.1 || fabs(at.y) > 0.3) continue;
        along += (double)all.velocities[i].x * sin(wave * at.y);
        whole += speed * pow(sin(wave * at.y), 2);
    }
    ck_assert_double_eq_tol(-log(along / whole) / (wave * wave * seconds), viscosity, 0.15 * viscosity);
    ls_world_destroy(world);
}
END_TEST

/* A puddle that does not wet its floor is 2 sqrt(tension / (density g)) deep. */
START_TEST(surface_tension_holds_a_puddle_at_its_capillary_depth)
{
    const double depth = _i ? 0.25 : 0.15;
    ls_world *world = new_world();
    add_tank(world, 3, 3);
    ls_particle_material material = plain_water();
    material.surface_tension = (float)(1000 * GRAVITY * depth * depth / 4);
    material.viscosity = 0.02f;
    const ls_deformable fluid = add_particles_of(world, material);
    fill_box(world, fluid, 0, (spot){-0.25, 0, -0.25}, (spot){0.25, 0.5, 0.25});
    must(ls_deformable_push(world, fluid, ls_position_from_doubles(0, 0.3, 0), 1, (ls_vec3){0}, 0.3f));
    run_steps(world, 180);
    ck_assert_double_eq_tol(2 * cloud_of(world, fluid).center.y, depth, 0.25 * depth);
    ls_world_destroy(world);
}
END_TEST

static double spin_left_with(float vorticity)
{
    ls_world *world = new_world();
    add_tank(world, 0.3, 0.3);
    ls_particle_material material = plain_water();
    material.vorticity = vorticity;
    const ls_deformable fluid = add_particles_of(world, material);
    fill_box(world, fluid, 0, (spot){-0.3, 0, -0.3}, (spot){0.3, 0.2, 0.3});
    cloud all = cloud_of(world, fluid);
    for (uint32_t i = 0; i < all.count; ++i) {
        const ls_vec3 at = all.positions[i];
        const float rate = 6 * expf(-(at.x * at.x + at.z * at.z) / 0.03f);
        all.velocities[i] = (ls_vec3){rate * at.z, 0, -rate * at.x};
    }
    must(ls_deformable_set_points(world, fluid, 0, all.count, (ls_position){0, 0, 0}, all.positions, all.velocities));
    run_steps(world, 40);
    all = cloud_of(world, fluid);
    double spin = 0;
    for (uint32_t i = 0; i < all.count; ++i)
        spin += (double)(all.positions[i].z * all.velocities[i].x - all.positions[i].x * all.velocities[i].z);
    ls_world_destroy(world);
    return spin;
}

START_TEST(vorticity_keeps_an_eddy_turning)
{
    const double plain = spin_left_with(0);
    ck_assert_double_gt(plain, 0);
    ck_assert_double_gt(spin_left_with(0.2f), 1.2 * plain);
}
END_TEST

START_TEST(gas_spreads_and_rises_at_its_terminal_speed_in_the_wind)
{
    ls_world *world = new_world();
    const ls_particle_material smoke = ls_particle_material_default(LS_PARTICLE_GAS);
    const ls_deformable gas = add_particles_of(world, smoke);
    must(ls_particles_set(
        world, gas,
        &(ls_particles_def){.size = sizeof(ls_particles_def), .range = 50, .wind = {3, 0, 0}, .max_substeps = 8}));
    fill_box(world, gas, 0, (spot){-0.15, 0, -0.15}, (spot){0.15, 0.3, 0.15});
    run_steps(world, 240);
    const cloud end = cloud_of(world, gas);
    ck_assert_double_eq_tol(end.velocity.y, ((double)smoke.buoyancy - 1) * GRAVITY / (double)smoke.drag, 0.01);
    ck_assert_double_eq_tol(end.velocity.x, 3, 0.01);
    ck_assert_double_gt(end.upper.z - end.lower.z, 0.6);
    ls_world_destroy(world);
}
END_TEST

START_TEST(light_fluid_comes_up_through_a_heavy_one)
{
    ls_world *world = new_world();
    add_tank(world, 0.3, 0.1);
    ls_particle_material oil = plain_water();
    oil.density = 400;
    const ls_deformable system = add_particles_of(world, plain_water());
    must(ls_particles_set_material(world, system, 5, &oil));
    fill_box(world, system, 5, (spot){-0.3, 0, -0.1}, (spot){0.3, 0.2, 0.1});
    fill_box(world, system, 0, (spot){-0.3, 0.2, -0.1}, (spot){0, 0.6, 0.1});
    run_steps(world, 300);
    const cloud end = cloud_of(world, system);
    uint8_t materials[384];
    ck_assert_uint_eq(ls_particles_ids(world, system, NULL, materials, 384), 384);
    double oil_height = 0;
    for (uint32_t i = 0; i < end.count; ++i) oil_height += materials[i] ? (double)end.positions[i].y / 192 : 0;
    ck_assert_double_eq_tol(oil_height, 0.3, SPACING);
    ls_world_destroy(world);
}
END_TEST

START_TEST(particles_put_at_one_place_part)
{
    static const ls_vec3 places[40];
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    const ls_deformable system = add_particles(world, ls_deformable_default(), (uint32_t)_i);
    must(ls_particles_add(world, system, 0, 40, (ls_position){0, 0, 0}, places, NULL));
    run_steps(world, 30);
    const cloud end = cloud_of(world, system);
    ck_assert_double_gt(end.upper.x - end.lower.x, 3 * SPACING);
    ck_assert_double_lt(end.top_speed, 30);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, column_at_rest_keeps_its_density_within_2_percent, 0, 7);
    tcase_add_test(tests, spilled_drop_is_stopped_by_its_viscosity);
    tcase_add_test(tests, one_layer_runs_off_a_level_table);
    tcase_add_loop_test(tests, shear_wave_dies_away_as_the_viscosity_says, 0, 2);
    tcase_add_loop_test(tests, surface_tension_holds_a_puddle_at_its_capillary_depth, 0, 2);
    tcase_add_test(tests, vorticity_keeps_an_eddy_turning);
    tcase_add_test(tests, gas_spreads_and_rises_at_its_terminal_speed_in_the_wind);
    tcase_add_test(tests, light_fluid_comes_up_through_a_heavy_one);
    tcase_add_loop_test(tests, particles_put_at_one_place_part, 0, LS_PARTICLE_DUST);
}
