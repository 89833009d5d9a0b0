/* What all deformables share, tried with dust: points that meet only shapes. */
#include "support/points.h"

#include <math.h>

#define RADIUS 0.025
#define POINT_MASS 0.125

static ls_deformable add_dust(ls_world *world)
{
    return add_particles(world, ls_deformable_default(), LS_PARTICLE_DUST);
}

static void add_point(ls_world *world, ls_deformable system, ls_vec3 position, ls_vec3 velocity)
{
    must(ls_particles_add(world, system, 0, 1, (ls_position){0, 0, 0}, &position, &velocity));
}

/* Each has its top at y = 0.5 over the origin, or for the cone its base when turned over. */
static void add_target(ls_world *world, uint32_t type)
{
    static const ls_vec3 corners[8] = {{-1, -.5f, -1}, {1, -.5f, -1}, {-1, .5f, -1}, {1, .5f, -1},
                                       {-1, -.5f, 1},  {1, -.5f, 1},  {-1, .5f, 1},  {1, .5f, 1}};
    static const uint32_t indices[36] = {2, 6, 3, 3, 6, 7, 0, 1, 4, 1, 5, 4, 0, 2, 1, 1, 2, 3,
                                         4, 5, 6, 5, 7, 6, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    float heights[81];
    for (int i = 0; i < 81; ++i) heights[i] = 0.5f;
    const ls_mesh_def mesh = {sizeof mesh, 8, corners, indices, NULL, 12};
    const ls_height_field_def field = {sizeof field, 9, 9, 0.25f, 0.25f, heights, NULL};
    ls_shape_def shape = ls_shape_default(type);
    if (type == LS_SHAPE_BOX) shape.half_extents = corners[7];
    if (type == LS_SHAPE_SPHERE || type == LS_SHAPE_CYLINDER || type == LS_SHAPE_CONE) shape.radius = 0.5f;
    if (type == LS_SHAPE_CYLINDER || type == LS_SHAPE_CONE) shape.half_height = 0.5f;
    if (type == LS_SHAPE_CAPSULE) shape.radius = shape.half_height = 0.25f;
    if (type == LS_SHAPE_CONE) shape.rotation = (ls_quat){1, 0, 0, 0};
    if (type == LS_SHAPE_PLANE) shape.position.y = 0.5f;
    if (type == LS_SHAPE_HEIGHT_FIELD) shape.position = (ls_vec3){-1, 0, -1};
    if (type == LS_SHAPE_HULL) must(ls_hull_create(corners, 8, NULL, &shape.asset, NULL));
    if (type == LS_SHAPE_MESH) must(ls_mesh_create(&mesh, NULL, &shape.asset, NULL));
    if (type == LS_SHAPE_SOLID_MESH) must(ls_solid_mesh_create(&mesh, NULL, NULL, &shape.asset, NULL));
    if (type == LS_SHAPE_HEIGHT_FIELD) must(ls_height_field_create(&field, NULL, &shape.asset, NULL));
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), shape);
    ls_asset_release(shape.asset);
}

START_TEST(fast_point_stops_on_each_shape_and_sleeps)
{
    ls_world *world = new_world();
    add_target(world, (uint32_t)_i);
    const ls_deformable dust = add_dust(world);
    add_point(world, dust, (ls_vec3){0, 3, 0}, (ls_vec3){0, -90, 0});
    run_steps(world, 60);
    ck_assert_double_eq_tol(cloud_of(world, dust).center.y, 0.5 + RADIUS, 1e-4);
    ck_assert(deformable_sleeps(world, dust));
    ls_world_destroy(world);
}
END_TEST

START_TEST(sliding_point_stops_after_v_squared_over_two_mu_g_whatever_the_seams)
{
    static const uint32_t flat[] = {LS_SHAPE_BOX,  LS_SHAPE_HULL,         LS_SHAPE_PLANE,
                                    LS_SHAPE_MESH, LS_SHAPE_HEIGHT_FIELD, LS_SHAPE_SOLID_MESH};
    ls_world *world = new_world();
    add_target(world, flat[_i]);
    const ls_deformable dust = add_dust(world);
    add_point(world, dust, (ls_vec3){-0.8f, 0.5f + (float)RADIUS, 0.1f}, (ls_vec3){4, 0, 0});
    run_steps(world, 60);
    const cloud end = cloud_of(world, dust);
    ck_assert_double_eq_tol(end.center.x + 0.8, 16 / (2 * 0.6 * GRAVITY), 0.01);
    ck_assert_double_eq_tol(end.center.z, 0.1, 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(points_give_a_body_the_momentum_that_they_lose_and_no_energy)
{
    const double density = pow(10, _i), mass = density * 0.125;
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    ls_shape_def shape = ls_shape_box(0.25f, 0.25f, 0.25f);
    shape.density = (float)density;
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.linear_damping = def.angular_damping = 0;
    const ls_body box = add_solid(world, def, shape);
    const ls_deformable dust = add_dust(world);
    must(ls_particles_fill(world, dust, 0, ls_position_from_doubles(-0.6, 0.05, 0), (ls_vec3){0.2f, 0.15f, 0.15f},
                           (ls_vec3){3, 0, 0}));
    run_steps(world, 40);
    const cloud end = cloud_of(world, dust);
    const double total = end.count * POINT_MASS, speed = (double)state_of(world, box).velocity.x;
    ck_assert_double_eq_tol(total * end.velocity.x + mass * speed, 3 * total, 3e-4 * total);
    ck_assert_double_gt(speed, 0.7 * 3 * total / (total + mass));
    double energy = mass * speed * speed;
    for (uint32_t i = 0; i < end.count; ++i) energy += POINT_MASS * pow(length_of(end.velocities[i]), 2);
    ck_assert_double_le(energy, 9 * total);
    ls_world_destroy(world);
}
END_TEST

START_TEST(light_table_bears_a_heavy_load_and_both_sleep_until_it_is_moved)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_shape_def shape = ls_shape_box(0.4f, 0.1f, 0.4f);
    shape.density = 20;
    const ls_body table = add_dynamic(world, shape, 0, 0.1, 0);
    const ls_deformable dust = add_dust(world);
    fill_box(world, dust, 0, (spot){-0.3, 0.3, -0.3}, (spot){0.3, 0.5, 0.3});
    run_steps(world, 180);
    ck_assert(deformable_sleeps(world, dust) && state_of(world, table).asleep);
    ck_assert_double_eq_tol(cloud_of(world, dust).lower.y, 0.2 + RADIUS, 0.2 * RADIUS);
    must(ls_body_destroy(world, table));
    run_steps(world, 60);
    ck_assert_double_eq_tol(cloud_of(world, dust).upper.y, RADIUS, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(kinematic_lift_wakes_points_and_carries_them)
{
    ls_world *world = new_world();
    const ls_body lift = add_solid(world, body_at(LS_BODY_KINEMATIC, 0, -0.5, 0), unit_cube());
    const ls_deformable dust = add_dust(world);
    add_point(world, dust, (ls_vec3){0, 0.1f, 0}, (ls_vec3){0, 0, 0});
    run_steps(world, 90);
    ck_assert(deformable_sleeps(world, dust));
    must(ls_body_set_velocity(world, lift, (ls_vec3){0.5f, 2, 0}));
    run_steps(world, 60);
    const cloud end = cloud_of(world, dust);
    ck_assert_double_eq_tol(end.center.y, 2 + RADIUS, 1e-3);
    ck_assert_double_eq_tol(end.velocity.x, 0.5, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(filtered_points_fall_through_and_go_at_the_end_of_their_range)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_deformable_def def = ls_deformable_default();
    def.mask = 2;
    const ls_deformable dust = add_particles(world, def, LS_PARTICLE_DUST);
    must(ls_particles_set(world, dust, &(ls_particles_def){sizeof(ls_particles_def), 5, {0, 0, 0}, 0, 0, 1}));
    add_point(world, dust, (ls_vec3){0, 1, 0}, (ls_vec3){0, 0, 0});
    run_steps(world, 60);
    ck_assert_double_eq_tol(cloud_of(world, dust).center.y, 1 - GRAVITY / 2, 0.02);
    run_steps(world, 10);
    ck_assert_uint_eq(cloud_of(world, dust).count, 0);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, fast_point_stops_on_each_shape_and_sleeps, 0, LS_SHAPE_SOLID_MESH + 1);
    tcase_add_loop_test(tests, sliding_point_stops_after_v_squared_over_two_mu_g_whatever_the_seams, 0, 6);
    tcase_add_loop_test(tests, points_give_a_body_the_momentum_that_they_lose_and_no_energy, 0, 6);
    tcase_add_test(tests, light_table_bears_a_heavy_load_and_both_sleep_until_it_is_moved);
    tcase_add_test(tests, kinematic_lift_wakes_points_and_carries_them);
    tcase_add_test(tests, filtered_points_fall_through_and_go_at_the_end_of_their_range);
}
