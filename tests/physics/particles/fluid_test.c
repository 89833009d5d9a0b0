#include "support/points.h"

#include <math.h>

#define SPACING 0.05

static ls_deformable add_fluid(ls_world *world, ls_particle_material material)
{
    const ls_deformable system = add_particles(world, ls_deformable_default(), LS_PARTICLE_FLUID);
    must(ls_particles_set_material(world, system, 0, &material));
    return system;
}

static ls_particle_material water(void)
{
    return ls_particle_material_default(LS_PARTICLE_FLUID);
}

/* The mean height of a column is half its depth, so this needs no estimate of where its surface is. */
START_TEST(column_at_rest_keeps_its_density_within_2_percent)
{
    static const struct {
        double half_width, depth, radius;
    } columns[] = {{0.2, 0.3, 0.025}, {0.125, 1.5, 0.025}, {0.06, 0.3, 0.01}, {0.6, 3, 0.1}};
    const double half = columns[_i].half_width, depth = columns[_i].depth;
    ls_world *world = new_world();
    add_tank(world, half, half);
    ls_deformable_def def = ls_deformable_default();
    def.radius = (float)columns[_i].radius;
    const ls_deformable fluid = add_particles(world, def, LS_PARTICLE_FLUID);
    fill_box(world, fluid, 0, (spot){-half, 0, -half}, (spot){half, depth, half});
    run_steps(world, 180);
    const cloud end = cloud_of(world, fluid);
    ck_assert_double_eq_tol(depth / (2 * end.center.y), 1, 0.02);
    ck_assert_double_lt(fabs(end.velocity.y), 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(box_floats_as_deep_as_its_density_says)
{
    static const struct {
        float density, half_width, half_height;
    } boxes[] = {{500, 0.2f, 0.1f}, {500, 0.16f, 0.085f}, {250, 0.22f, 0.14f}, {750, 0.18f, 0.1f}};
    const double half = 0.35, depth = 0.3, half_height = (double)boxes[_i].half_height;
    ls_world *world = new_world();
    add_tank(world, half, half);
    fill_box(world, add_fluid(world, water()), 0, (spot){-half, 0, -half}, (spot){half, depth, half});
    ls_shape_def shape = ls_shape_box(boxes[_i].half_width, boxes[_i].half_height, boxes[_i].half_width);
    shape.density = boxes[_i].density;
    const ls_body box = add_dynamic(world, shape, 0, depth + half_height + 0.02, 0);
    /* Lowered gently, so that no water stays on top of it. */
    must(ls_body_set_damping(world, box, 12, 1));
    run_steps(world, 200);
    /* The level follows from the water's volume. */
    const double covered = pow((double)boxes[_i].half_width / half, 2),
                 bottom = position_of(world, box).y - half_height;
    const double submerged = (depth - bottom) / (1 - covered) / (2 * half_height);
    ck_assert_double_eq_tol(submerged / ((double)boxes[_i].density / 1000), 1, 0.1);
    ls_world_destroy(world);
}
END_TEST

START_TEST(stone_sinks_and_a_balloon_stays_calmly_on_top)
{
    ls_world *world = new_world();
    add_tank(world, 0.4, 0.2);
    fill_box(world, add_fluid(world, water()), 0, (spot){-0.4, 0, -0.2}, (spot){0.4, 0.5, 0.2});
    ls_shape_def ball = ls_shape_sphere(0.1f);
    ball.density = 2500;
    const ls_body stone = add_dynamic(world, ball, -0.2, 0.65, 0);
    ball.density = 5;
    const ls_body balloon = add_dynamic(world, ball, 0.2, 0.65, 0);
    run_steps(world, 180);
    ck_assert_double_lt(position_of(world, stone).y, 0.1 + 1.5 * SPACING);
    ck_assert_double_eq_tol(position_of(world, balloon).y, 0.6, SPACING);
    ck_assert_double_lt(fabs((double)state_of(world, balloon).velocity.y), 0.1);
    ls_world_destroy(world);
}
END_TEST

/* An open box 0.4 m wide and high, as a mesh or as a solid mesh with walls of 8 mm. */
static ls_shape_def bucket_shape(bool solid)
{
    static const ls_vec3 corners[] = {{-0.2f, 0, -0.2f},  {0.2f, 0, -0.2f},     {0.2f, 0, 0.2f},
                                      {-0.2f, 0, 0.2f},   {-0.2f, 0.4f, -0.2f}, {0.2f, 0.4f, -0.2f},
                                      {0.2f, 0.4f, 0.2f}, {-0.2f, 0.4f, 0.2f}};
    static const uint32_t indices[] = {0, 2, 1, 0, 3, 2, 0, 5, 4, 0, 1, 5, 1, 6, 5,
                                       1, 2, 6, 2, 7, 6, 2, 3, 7, 3, 4, 7, 3, 0, 4};
    const ls_mesh_def mesh = {sizeof mesh, 8, corners, indices, NULL, 10};
    ls_asset *asset = NULL;
    must(solid ? ls_solid_mesh_create(&mesh, NULL, NULL, &asset, NULL) : ls_mesh_create(&mesh, NULL, &asset, NULL));
    return solid ? ls_shape_solid_mesh(asset) : ls_shape_mesh(asset);
}

/* A fixed mesh; a bucket of a quarter of the water's weight on the floor; and that bucket hung from a joint. */
START_TEST(bucket_holds_water_that_is_dropped_into_it)
{
    ls_world *world = new_world();
    const ls_body floor = add_floor(world, 0.6f);
    const double height = _i == 2 ? 0.5 : 0.008;
    const ls_shape_def shape = bucket_shape(_i > 0);
    const ls_body bucket = add_solid(world, body_at(_i ? LS_BODY_DYNAMIC : LS_BODY_STATIC, 0, height, 0), shape);
    ls_asset_release(shape.asset);
    if (_i == 2) join_at(world, floor, bucket, 0, 1.5, 0);
    const ls_deformable fluid = add_fluid(world, water());
    fill_box(world, fluid, 0, (spot){-0.15, height + 0.05, -0.15}, (spot){0.15, height + 0.35, 0.15});
    run_steps(world, 360);
    const cloud end = cloud_of(world, fluid);
    const spot at = position_of(world, bucket);
    ck_assert_double_eq_tol(at.y, height, 0.01);
    ck_assert_double_gt(end.lower.y, at.y);
    ck_assert_double_lt(fmax(end.upper.x - end.lower.x, end.upper.z - end.lower.z), 0.4);
    ck_assert_double_eq_tol(2 * (end.center.y - at.y), 0.027 / 0.16, 0.015);
    ck_assert_double_lt(end.top_speed, 0.15);
    ls_world_destroy(world);
}
END_TEST

/* Returns the slope of the mean depth between the two halves of a trough, after a bank at one end has fallen. */
static double slope_left_by(uint32_t phase)
{
    ls_world *world = new_world();
    add_tank(world, 0.5, 0.15);
    const ls_deformable system = add_particles(world, ls_deformable_default(), phase);
    fill_box(world, system, 0, (spot){-0.5, 0, -0.15}, (spot){-0.15, 0.9, 0.15});
    must(ls_deformable_push(world, system, ls_position_from_doubles(-0.4, 0.5, 0.03), 1, (ls_vec3){0.5f, 0, 0}, 0.5f));
    run_steps(world, 600);
    const cloud end = cloud_of(world, system);
    ck_assert(deformable_sleeps(world, system));
    ls_world_destroy(world);
    /* A wedge of slope s on a depth d has its centre at s L^2 / (12 d). */
    return -end.center.x * 12 * (0.35 * 0.9);
}

START_TEST(sand_holds_a_slope_where_water_levels_out)
{
    const double degree = atan(1) / 45;
    ck_assert_double_lt(fabs(atan(slope_left_by(LS_PARTICLE_FLUID))), 2 * degree);
    const double repose = atan(slope_left_by(LS_PARTICLE_GRANULAR));
    ck_assert_double_gt(repose, 20 * degree);
    ck_assert_double_lt(repose, 45 * degree);
}
END_TEST

START_TEST(heap_does_not_creep_even_while_grains_are_removed)
{
    ls_world *world = new_world_with((ls_vec3){0, (float)-GRAVITY, 0}, false);
    add_floor(world, 0.8f);
    const ls_deformable sand = add_particles(world, ls_deformable_default(), LS_PARTICLE_GRANULAR);
    fill_box(world, sand, 0, (spot){-0.15, 0, -0.15}, (spot){0.15, 0.7, 0.15});
    must(ls_deformable_push(world, sand, ls_position_from_doubles(0.01, 0.4, 0.02), 1, (ls_vec3){0}, 0.5f));
    run_steps(world, 200);
    const double height = cloud_of(world, sand).center.y;
    for (int round = 0; round < 50; ++round) {
        fill_box(world, sand, 0, (spot){0, 0, -3}, (spot){0.15, 0.05, -2.95});
        run_steps(world, 4);
        must(ls_particles_remove_within(world, sand, ls_position_from_doubles(0, 0, -3), (ls_vec3){1, 1, 0.2f}, 1));
    }
    ck_assert_double_gt(height, SPACING);
    ck_assert_double_eq_tol(cloud_of(world, sand).center.y, height, 0.01 * height);
    ls_world_destroy(world);
}
END_TEST

START_TEST(splash_on_a_body_conserves_momentum)
{
    const uint32_t phase = (uint32_t)_i;
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.linear_damping = def.angular_damping = 0;
    ls_particle_material material = ls_particle_material_default(phase);
    material.drag = 0;
    material.surface_tension = 1;
    ls_shape_def shape = ls_shape_box(0.1f, 0.2f, 0.2f);
    shape.density = material.density / 2;
    const ls_body box = add_solid(world, def, shape);
    const ls_deformable system = add_fluid(world, material);
    must(ls_particles_fill(world, system, 0, ls_position_from_doubles(-0.4, 0.1, 0), (ls_vec3){0.2f, 0.15f, 0.15f},
                           (ls_vec3){2, 0, 0}));
    run_steps(world, 30);
    const cloud end = cloud_of(world, system);
    const double ratio = 0.5 * 0.032 / (end.count * pow(SPACING, 3));
    const spot velocity = spot_of(state_of(world, box).velocity);
    ck_assert_double_gt(velocity.x, 0.5);
    ck_assert_double_eq_tol(end.velocity.x + ratio * velocity.x, 2, 1e-3);
    ck_assert_double_eq_tol(end.velocity.y + ratio * velocity.y, 0, 1e-3);
    ck_assert_double_eq_tol(end.velocity.z + ratio * velocity.z, 0, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(shear_wave_dies_away_as_the_viscosity_says)
{
    const double viscosity = _i ? 0.02 : 0.005, wave = 8 * atan(1) / 0.6, seconds = 0.25, speed = 0.02;
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    ls_particle_material material = water();
    material.viscosity = (float)viscosity;
    const ls_deformable fluid = add_fluid(world, material);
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
    ls_particle_material material = water();
    material.surface_tension = (float)(1000 * GRAVITY * depth * depth / 4);
    material.viscosity = 0.02f;
    const ls_deformable fluid = add_fluid(world, material);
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
    ls_particle_material material = water();
    material.vorticity = vorticity;
    const ls_deformable fluid = add_fluid(world, material);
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
    const ls_deformable gas = add_fluid(world, smoke);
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
    ls_particle_material oil = water();
    oil.density = 400;
    const ls_deformable system = add_fluid(world, water());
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
    tcase_add_loop_test(tests, column_at_rest_keeps_its_density_within_2_percent, 0, 4);
    tcase_add_loop_test(tests, box_floats_as_deep_as_its_density_says, 0, 4);
    tcase_add_test(tests, stone_sinks_and_a_balloon_stays_calmly_on_top);
    tcase_add_loop_test(tests, bucket_holds_water_that_is_dropped_into_it, 0, 3);
    tcase_add_test(tests, sand_holds_a_slope_where_water_levels_out);
    tcase_add_test(tests, heap_does_not_creep_even_while_grains_are_removed);
    tcase_add_loop_test(tests, splash_on_a_body_conserves_momentum, 0, LS_PARTICLE_DUST);
    tcase_add_loop_test(tests, shear_wave_dies_away_as_the_viscosity_says, 0, 2);
    tcase_add_loop_test(tests, surface_tension_holds_a_puddle_at_its_capillary_depth, 0, 2);
    tcase_add_test(tests, vorticity_keeps_an_eddy_turning);
    tcase_add_test(tests, gas_spreads_and_rises_at_its_terminal_speed_in_the_wind);
    tcase_add_test(tests, light_fluid_comes_up_through_a_heavy_one);
    tcase_add_loop_test(tests, particles_put_at_one_place_part, 0, LS_PARTICLE_DUST);
}
