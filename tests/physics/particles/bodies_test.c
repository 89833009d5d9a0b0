/* Particles and dynamic bodies. */
#include "support/points.h"

#include <math.h>

#define SPACING 0.05

/* Sizes are in particles. */
START_TEST(box_floats_as_deep_as_its_density_says)
{
    static const struct {
        double density, width, height, drop, radius;
        uint32_t rate;
    } boxes[] = {{500, 8, 4, 0.4, 0.025, 60},   {500, 6.4, 3.4, 0.4, 0.025, 60}, {250, 8.8, 5.6, 0.4, 0.025, 60},
                 {750, 7.2, 4, 0.4, 0.025, 60}, {500, 8, 3, 30, 0.025, 60},      {750, 8, 4, 8, 0.025, 60},
                 {500, 8.6, 3.8, 0.4, 0.01, 30}};
    const double radius = boxes[_i].radius, half = 14 * radius, depth = 12 * radius;
    const double half_width = boxes[_i].width * radius, half_height = boxes[_i].height * radius;
    ls_world *world = new_world_at_rate(boxes[_i].rate);
    add_tank(world, half, half);
    ls_deformable_def water = ls_deformable_default();
    water.radius = (float)radius;
    fill_box(world, add_particles(world, water, LS_PARTICLE_FLUID), 0, (spot){-half, 0, -half},
             (spot){half, depth, half});
    ls_shape_def shape = ls_shape_box((float)half_width, (float)half_height, (float)half_width);
    shape.density = (float)boxes[_i].density;
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, depth + half_height + 2 * radius * boxes[_i].drop, 0);
    def.linear_damping = def.angular_damping = 0;
    const ls_body box = add_solid(world, def, shape);
    run_steps(world, 4 * (int)boxes[_i].rate);
    /* The level follows from the water's volume. */
    const double covered = pow(half_width / half, 2), bottom = position_of(world, box).y - half_height;
    const double submerged = (depth - bottom) / (1 - covered) / (2 * half_height);
    ck_assert_double_eq_tol(submerged / (boxes[_i].density / 1000), 1, 0.1);
    ls_world_destroy(world);
}
END_TEST

START_TEST(raft_with_five_times_its_weight_on_it_floats_calmly)
{
    const double half = 0.35, depth = 0.3;
    ls_world *world = new_world();
    add_tank(world, half, half);
    fill_box(world, add_particles_of(world, plain_water()), 0, (spot){-half, 0, -half}, (spot){half, depth, half});
    ls_shape_def hull = ls_shape_box(0.22f, 0.1f, 0.24f), cargo = ls_shape_box(0.11f, 0.025f, 0.12f);
    hull.density = 60;
    cargo.density = 5 * 16 * hull.density;
    const ls_body raft = add_dynamic(world, hull, 0, depth + 0.1, 0);
    add_dynamic(world, cargo, 0, depth + 0.225, 0);
    run_steps(world, 180);
    for (int step = 0; step < 30; ++step) {
        run_steps(world, 1);
        ck_assert_double_lt(length_of(state_of(world, raft).velocity), 0.03);
    }
    const double submerged = (depth + 0.1 - position_of(world, raft).y) / (1 - 0.22 * 0.24 / (half * half)) / 0.2;
    ck_assert_double_eq_tol(submerged / 0.36, 1, 0.1);
    ls_world_destroy(world);
}
END_TEST

START_TEST(stone_sinks_and_a_balloon_stays_calmly_on_top)
{
    ls_world *world = new_world();
    add_tank(world, 0.4, 0.2);
    fill_box(world, add_particles_of(world, plain_water()), 0, (spot){-0.4, 0, -0.2}, (spot){0.4, 0.5, 0.2});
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
    const ls_deformable fluid = add_particles_of(world, plain_water());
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
    const ls_deformable system = add_particles_of(world, material);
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

START_TEST(momentum_is_conserved_after_the_radius_has_changed)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    ls_body_def body = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    body.linear_damping = 0;
    const ls_body box = add_solid(world, body, unit_cube());
    ls_deformable_def def = ls_deformable_default();
    def.radius = 0.001f;
    const ls_deformable dust = add_particles(world, def, LS_PARTICLE_DUST);
    def.radius = 0.5f;
    must(ls_deformable_set_options(world, dust, &def));
    must(ls_particles_add(world, dust, 0, 1, (ls_position){0, 0, 0}, &(ls_vec3){-1.1f, 0, 0}, &(ls_vec3){2, 0, 0}));
    run_steps(world, 10);
    /* Each weighs a tonne, and they do not bounce. */
    ck_assert_double_eq_tol((double)state_of(world, box).velocity.x, 1, 0.05);
    ck_assert_double_eq_tol(cloud_of(world, dust).velocity.x + (double)state_of(world, box).velocity.x, 2, 1e-3);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, box_floats_as_deep_as_its_density_says, 0, 7);
    tcase_add_test(tests, raft_with_five_times_its_weight_on_it_floats_calmly);
    tcase_add_test(tests, stone_sinks_and_a_balloon_stays_calmly_on_top);
    tcase_add_loop_test(tests, bucket_holds_water_that_is_dropped_into_it, 0, 3);
    tcase_add_loop_test(tests, splash_on_a_body_conserves_momentum, 0, LS_PARTICLE_DUST);
    tcase_add_test(tests, momentum_is_conserved_after_the_radius_has_changed);
}
