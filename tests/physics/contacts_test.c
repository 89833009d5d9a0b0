#include "support/worlds.h"

#include <math.h>

static ls_vec3 slope(double degrees)
{
    const double angle = degrees * acos(-1) / 180;
    return (ls_vec3){(float)(GRAVITY * sin(angle)), (float)(-GRAVITY * cos(angle)), 0};
}

/* From a gram to a thousand tonnes, for a cubic metre. */
static const float densities[] = {1e-3f, 1000, 1e6f};

START_TEST(sliding_box_stops_after_v_squared_over_two_mu_g)
{
    ls_world *world = new_world();
    add_floor(world, 0.5f);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.1, 0);
    ls_shape_def plank = ls_shape_box(1, 0.1f, 0.25f);
    def.velocity = (ls_vec3){3, 0, 4};
    plank.friction = 0.5f;
    plank.density = densities[_i];
    const ls_body box = add_solid(world, def, plank);
    run_steps(world, 120);
    const double way = 25 / GRAVITY;
    ck_assert_double_lt(distance_between(position_of(world, box), (spot){0.6 * way, 0.1, 0.8 * way}), 0.02 * way);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_box_holds_below_the_angle_of_friction_and_accelerates_above_it)
{
    const double degrees = _i ? 33 : 29; /* tan(31 degrees) is 0.6 */
    const ls_vec3 gravity = slope(degrees);
    ls_world *world = new_world_with(gravity, false);
    add_floor(world, 0.6f);
    const ls_body box = add_dynamic(world, ls_shape_box(0.5f, 0.25f, 0.5f), 0, 0.25, 0);
    run_steps(world, 300);
    ck_assert_double_eq_tol(state_of(world, box).velocity.x, 5 * fmax(gravity.x + 0.6 * gravity.y, 0),
                            _i ? 0.05 : 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_sphere_rolls_downhill_at_five_sevenths_of_a_slide)
{
    ls_world *world = new_world_with(slope(20), true);
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_plane());
    const ls_body ball = add_dynamic(world, ls_shape_sphere(0.5f), 0, 0.5, 0);
    run_steps(world, 120);
    const ls_body_state state = state_of(world, ball);
    ck_assert_double_eq_tol(state.velocity.x, 2 * 5.0 / 7 * slope(20).x, 0.02);
    ck_assert_double_eq_tol(-0.5 * state.angular_velocity.z, state.velocity.x, 0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_spinning_box_is_stopped_by_the_friction_at_its_corners)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.5, 0);
    def.angular_velocity.y = 10;
    const ls_body box = add_solid(world, def, unit_cube());
    run_steps(world, 12);
    ck_assert_double_eq_tol(state_of(world, box).angular_velocity.y, 10 - 0.2 * 0.6 * GRAVITY * sqrt(0.5) * 6, 0.2);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_dropped_body_bounces_to_restitution_squared_of_its_height_without_spinning)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_shape_def shape = _i ? unit_cube() : ls_shape_sphere(0.5f);
    shape.restitution = 0.7f;
    const ls_body body = add_dynamic(world, shape, 0, 4.5, 0);
    run_steps(world, 70);
    const ls_body_state state = state_of(world, body);
    const double speed = state.velocity.y;
    ck_assert_double_eq_tol(position_of(world, body).y - 0.5 + speed * speed / (2 * GRAVITY), 4 * 0.49, 0.1);
    ck_assert_double_lt(length_of(state.angular_velocity), 0.05);
    ls_world_destroy(world);
}
END_TEST

START_TEST(an_elastic_collision_keeps_momentum_and_energy)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, true);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, -2, 0, 0);
    ls_shape_def ball = ls_shape_sphere(0.5f);
    def.velocity.x = 4;
    ball.restitution = 1;
    const ls_body light = add_solid(world, def, ball);
    ball.density *= 3;
    const ls_body heavy = add_dynamic(world, ball, 0, 0, 0);
    run_steps(world, 30);
    ck_assert_double_eq_tol(state_of(world, light).velocity.x, -2, 1e-3);
    ck_assert_double_eq_tol(state_of(world, heavy).velocity.x, 2, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_tower_stands_for_a_minute_whatever_its_mass_and_the_order_of_its_keys)
{
    enum { CUBES = 15 };
    ls_world *world = new_world_with(slope(0), false);
    add_floor(world, 0.6f);
    ls_shape_def cube = unit_cube();
    cube.density = densities[_i];
    ls_body top = {0};
    for (int i = 0; i < CUBES; ++i) {
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 0.01 * (i % 2), i + 0.5, 0);
        def.key = 1 + (uint64_t)(i * (1 + 3 * _i) % CUBES);
        top = add_solid(world, def, cube);
    }
    run_steps(world, 3600);
    ck_assert_double_lt(distance_between(position_of(world, top), (spot){0, CUBES - 0.5, 0}), 0.1);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_light_cube_carries_one_a_hundred_times_as_heavy)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_shape_def cube = unit_cube();
    cube.density = densities[_i];
    add_dynamic(world, cube, 0, 0.5, 0);
    cube.density *= 100;
    const ls_body heavy = add_dynamic(world, cube, 0, 1.5, 0);
    run_steps(world, 300);
    ck_assert_double_lt(distance_between(position_of(world, heavy), (spot){0, 1.5, 0}), 0.03);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_large_cube_off_centre_on_a_small_one_stops_rocking_and_sleeps)
{
    ls_world *world = new_world();
    ls_settings settings = ls_world_default().settings;
    settings.rate = _i % 2 ? 30 : 60;
    must(ls_world_set_settings(world, &settings));
    add_floor(world, 0.6f);
    const int size = _i / 2;
    const float half = 0.25f + 0.05f * (float)size;
    add_dynamic(world, ls_shape_box(half, half, half), 0, half, 0);
    const ls_body top = add_dynamic(world, unit_cube(), 0.03, 2 * half + 0.5, -0.01 * size);
    run_steps(world, 10 * (int)settings.rate);
    ck_assert(state_of(world, top).asleep && position_of(world, top).y > 2 * half + 0.48);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_box_on_a_turntable_keeps_its_radius)
{
    ls_world *world = new_world();
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, -0.5, 0);
    def.angular_velocity.y = 1.5f;
    add_solid(world, def, ls_shape_cylinder(3, 0.5f));
    def = body_at(LS_BODY_DYNAMIC, 1, 0.1, 0);
    def.velocity.z = -1.5f;
    def.angular_velocity.y = 1.5f;
    const ls_body box = add_solid(world, def, ls_shape_box(0.2f, 0.1f, 0.2f));
    run_steps(world, 1800);
    ck_assert_double_eq_tol(distance_between(position_of(world, box), (spot){0, 0.1, 0}), 1, 0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_football_that_is_kicked_hard_rolls_on_at_five_sevenths_of_its_speed)
{
    ls_world *world = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_plane());
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.11, 0);
    def.velocity.x = 35;
    const ls_body ball = add_solid(world, def, ls_shape_sphere(0.11f));
    run_steps(world, 300);
    ck_assert_double_eq_tol(state_of(world, ball).velocity.x, 25, 0.25);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_moving_platform_carries_what_stands_on_it)
{
    ls_world *world = new_world();
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, -0.5, 0);
    def.velocity = (ls_vec3){0.5f, 0.25f, 0};
    add_solid(world, def, ls_shape_box(5, 0.5f, 5));
    const ls_body box = add_dynamic(world, unit_cube(), 0, 0.5, 0);
    run_steps(world, 240);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, box).velocity), spot_of(def.velocity)), 1e-3);
    ck_assert_double_eq_tol(position_of(world, box).y, 1.5, 0.005);
    ls_world_destroy(world);
}
END_TEST

START_TEST(two_spheres_with_one_centre_part_without_flying_off)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, true);
    const ls_body a = add_dynamic(world, ls_shape_sphere(0.5f), 0, 0, 0);
    const ls_body b = add_dynamic(world, ls_shape_sphere(0.5f), 0, 0, 0);
    run_steps(world, 180);
    ck_assert_double_eq_tol(distance_between(position_of(world, a), position_of(world, b)), 1, 0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(every_shape_comes_to_rest_on_every_floor_at_its_own_height)
{
    ls_vec3 corners[8];
    for (int i = 0; i < 8; ++i)
        corners[i] = (ls_vec3){i & 1 ? 0.5f : -0.5f, i & 2 ? 0.5f : -0.5f, i & 4 ? 0.5f : -0.5f};
    ls_asset *cube = NULL;
    must(ls_hull_create(corners, 8, NULL, &cube, NULL));
    const ls_shape_def shapes[] = {ls_shape_sphere(0.5f), ls_shape_capsule(0.5f, 0.5f), unit_cube(),
                                   ls_shape_hull(cube)};
    ls_world *world = new_world();
    if (_i / 4)
        add_floor(world, 0.6f);
    else
        add_solid(world, body_at(LS_BODY_STATIC, 1e6, 0, -1e6), ls_shape_plane());
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 2, 0);
    def.rotation = ls_quat_from_axis_angle((ls_vec3){1, 0.2f, 0.5f}, 0.9f);
    def.angular_damping = 1;
    const ls_body body = add_solid(world, def, shapes[_i % 4]);
    run_steps(world, 1200);
    ck_assert_double_eq_tol(position_of(world, body).y, 0.5, 0.002);
    ck_assert(state_of(world, body).asleep);
    ls_world_destroy(world);
    ls_asset_release(cube);
}
END_TEST

START_TEST(a_table_of_five_shapes_stands_on_its_legs)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    const ls_body table = add_dynamic(world, ls_shape_box(1, 0.05f, 1), 0, 1.2, 0);
    ls_shape_def leg = ls_shape_capsule(0.05f, 0.45f);
    for (int i = 0; i < 4; ++i) {
        leg.position = (ls_vec3){i & 1 ? 0.9f : -0.9f, -0.5f, i & 2 ? 0.9f : -0.9f};
        must(ls_shape_create(world, table, &leg, NULL));
    }
    run_steps(world, 120);
    ck_assert_double_lt(distance_between(position_of(world, table), (spot){0, 1, 0}), 0.005);
    ck_assert_uint_eq(stats_of(world).contacts, 4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(violent_input_leaves_a_state_that_still_loads)
{
    ls_world *world = new_world(), *copy = new_world();
    add_floor(world, 1000);
    ls_body last = {0};
    for (int i = 0; i < 40; ++i) {
        ls_shape_def shape = i % 2 ? ls_shape_box(1e-3f, 5, 1e-2f) : ls_shape_capsule(5, 1);
        shape.density = i % 3 ? 1e-3f : 1e9f;
        shape.restitution = 1;
        const ls_body body = add_dynamic(world, shape, 0, 0, 0);
        must(ls_body_apply_force_at(world, body, (ls_vec3){1e18f, -1e18f, 0}, ls_position_from_doubles(0, 0, i)));
        if (i) join_at(world, body, last, 1000 * (i % 4), 0, 0);
        last = body;
    }
    for (int step = 0; step < 100; ++step) {
        run_steps(world, 1);
        copy_through_bytes(world, copy); /* which refuses anything that is not finite */
    }
    ls_world_destroy(world);
    ls_world_destroy(copy);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sliding_box_stops_after_v_squared_over_two_mu_g, 0, 3);
    tcase_add_loop_test(tests, a_box_holds_below_the_angle_of_friction_and_accelerates_above_it, 0, 2);
    tcase_add_test(tests, a_sphere_rolls_downhill_at_five_sevenths_of_a_slide);
    tcase_add_test(tests, a_spinning_box_is_stopped_by_the_friction_at_its_corners);
    tcase_add_loop_test(tests, a_dropped_body_bounces_to_restitution_squared_of_its_height_without_spinning, 0, 2);
    tcase_add_test(tests, an_elastic_collision_keeps_momentum_and_energy);
    tcase_add_loop_test(tests, a_tower_stands_for_a_minute_whatever_its_mass_and_the_order_of_its_keys, 0, 3);
    tcase_add_loop_test(tests, a_light_cube_carries_one_a_hundred_times_as_heavy, 0, 3);
    tcase_add_loop_test(tests, a_large_cube_off_centre_on_a_small_one_stops_rocking_and_sleeps, 0, 8);
    tcase_add_test(tests, a_box_on_a_turntable_keeps_its_radius);
    tcase_add_test(tests, a_football_that_is_kicked_hard_rolls_on_at_five_sevenths_of_its_speed);
    tcase_add_test(tests, a_moving_platform_carries_what_stands_on_it);
    tcase_add_test(tests, two_spheres_with_one_centre_part_without_flying_off);
    tcase_add_loop_test(tests, every_shape_comes_to_rest_on_every_floor_at_its_own_height, 0, 8);
    tcase_add_test(tests, a_table_of_five_shapes_stands_on_its_legs);
    tcase_add_test(tests, violent_input_leaves_a_state_that_still_loads);
}
