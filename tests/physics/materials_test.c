#include "support/worlds.h"

#include <math.h>

static ls_shape_def tile(void)
{
    return ls_shape_box(0.5f, 0.1f, 0.5f);
}

static double slowing_of(ls_world *world, ls_shape_def shape, double x)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, x, 0.1, 0);
    def.velocity.z = 6;
    const ls_body box = add_solid(world, def, shape);
    run_steps(world, 30);
    return (6 - state_of(world, box).velocity.z) / 0.5 / GRAVITY;
}

START_TEST(each_combine_mode_gives_its_friction_and_the_later_mode_wins)
{
    const double wanted[] = {0.4, 0.5, 0.2, 0.16, 0.8};
    ls_world *world = new_world();
    ls_shape_def floor = ls_shape_plane(), box = tile();
    floor.friction = 0.8f;
    floor.friction_combine = (uint32_t)_i;
    box.friction = 0.2f;
    box.friction_combine = _i ? (uint32_t)_i - 1 : 0;
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), floor);
    ck_assert_double_eq_tol(slowing_of(world, box, 0), wanted[_i], 0.005);
    ls_world_destroy(world);
}
END_TEST

START_TEST(each_combine_mode_gives_its_restitution)
{
    const double wanted[] = {0.8, 0.65, 0.5, 0.4, 0.8};
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, true);
    ls_shape_def floor = ls_shape_plane(), ball = ls_shape_sphere(0.5f);
    floor.restitution = 0.8f;
    ball.restitution = 0.5f;
    ball.restitution_combine = (uint32_t)_i;
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), floor);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 1, 0);
    def.velocity.y = -4;
    const ls_body body = add_solid(world, def, ball);
    run_steps(world, 20);
    ck_assert_double_eq_tol(state_of(world, body).velocity.y, 4 * wanted[_i], 0.01);
    ls_world_destroy(world);
}
END_TEST

/* Static friction 0.8 and sliding friction 0.4, under a pull of 0.7 or 0.9 of the weight. */
START_TEST(a_box_starts_only_past_its_static_friction_and_then_feels_the_sliding_one)
{
    const double pull = _i == 1 ? 0.9 : 0.7;
    ls_world *world = new_world_with(ls_world_default().settings.gravity, false);
    ls_shape_def floor = ls_shape_plane(), shape = tile();
    floor.friction = shape.friction = 0.4f;
    floor.static_friction = shape.static_friction = 0.8f;
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), floor);
    const ls_body box = add_dynamic(world, shape, 0, 0.1, 0);
    run_steps(world, 30);
    const double start = _i == 2 ? 1 : 0;
    must(ls_body_set_velocity(world, box, (ls_vec3){(float)start, 0, 0}));
    for (int step = 0; step < 60; ++step) {
        must(ls_body_push(world, box, LS_PUSH_ACCELERATION, (ls_vec3){(float)(pull * GRAVITY), 0, 0},
                          (ls_vec3){0, 0, 0}, true));
        run_steps(world, 1);
    }
    ck_assert_double_eq_tol(state_of(world, box).velocity.x, _i ? start + (pull - 0.4) * GRAVITY : 0, 0.05);
    ls_world_destroy(world);
}
END_TEST

/* The torque is resistance times weight, against 7/5 of a sphere's mass and 3/2 of a cylinder's. */
START_TEST(rolling_resistance_slows_a_ball_or_a_barrel_steadily_to_rest)
{
    const double radius = 0.5, resistance = 0.02, slowing = GRAVITY * resistance / radius / (_i ? 1.5 : 1.4);
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_shape_def shape = _i ? ls_shape_cylinder(0.5f, 0.6f) : ls_shape_sphere(0.5f);
    shape.rolling_resistance = (float)resistance;
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, radius, 0);
    def.rotation = (ls_quat){1, 0, 0, 1};
    def.velocity.x = 2;
    def.angular_velocity.z = -4;
    const ls_body body = add_solid(world, def, shape);
    run_steps(world, 180);
    ck_assert_double_eq_tol(state_of(world, body).velocity.x, 2 - 3 * slowing, 0.02);
    run_steps(world, 420);
    ck_assert(state_of(world, body).asleep);
    ck_assert_double_eq_tol(position_of(world, body).x, 2 * 2 / (2 * slowing), 0.15);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_belt_brings_a_box_to_its_speed_along_its_own_axis)
{
    ls_world *world = new_world();
    ls_shape_def belt = ls_shape_box(20, 1, 20);
    belt.surface_velocity.x = 2;
    ls_body_def def = body_at(LS_BODY_STATIC, 0, -1, 0);
    *(_i ? &belt.rotation : &def.rotation) = (ls_quat){0, 1, 0, 1};
    add_solid(world, def, belt);
    const ls_body box = add_dynamic(world, tile(), 0, 0.1, 0);
    run_steps(world, 12);
    ck_assert_double_eq_tol(state_of(world, box).velocity.z, -0.2 * 0.6 * GRAVITY, 0.02);
    run_steps(world, 120);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, box).velocity), (spot){0, 0, -2}), 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_belt_slower_than_the_sleep_speed_still_carries)
{
    ls_world *world = new_world();
    ls_shape_def belt = ls_shape_plane();
    belt.surface_velocity.x = 0.03f;
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), belt);
    const ls_body box = add_dynamic(world, tile(), 0, 0.1, 0);
    run_steps(world, 600);
    ck_assert_double_eq_tol(position_of(world, box).x, 0.3, 0.002);
    ls_world_destroy(world);
}
END_TEST

START_TEST(triangles_have_the_material_of_their_number_or_else_their_shapes)
{
    static const float heights[8] = {0};
    static const uint8_t numbers[3] = {0, 7, 9};
    const ls_height_field_def cooked = {.size = sizeof cooked,
                                        .columns = 4,
                                        .rows = 2,
                                        .cell_size_x = 4,
                                        .cell_size_z = 20,
                                        .heights = heights,
                                        .materials = numbers};
    ls_asset *field = NULL;
    must(ls_height_field_create(&cooked, NULL, &field, NULL));
    ls_world *world = new_world();
    const ls_shape ground = {add_solid(world, body_at(LS_BODY_STATIC, 0, 0, -5), ls_shape_height_field(field)), 1};
    ls_shape_def ice = ls_shape_default(LS_SHAPE_MESH), read = ice;
    ice.friction = 0.1f;
    ice.friction_combine = LS_COMBINE_MIN;
    must(ls_shape_set_triangle_material(world, ground, 7, &ice));
    ck_assert_double_eq_tol(slowing_of(world, tile(), 2 + 4 * _i), _i == 1 ? 0.1 : 0.6, 0.005);
    must(ls_shape_get_triangle_material(world, ground, numbers[_i], &read));
    ck_assert(read.friction == (_i == 1 ? 0.1f : 0.6f));
    ls_world_destroy(world);
    ls_asset_release(field);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_combine_mode_gives_its_friction_and_the_later_mode_wins, 0, 5);
    tcase_add_loop_test(tests, each_combine_mode_gives_its_restitution, 0, 5);
    tcase_add_loop_test(tests, a_box_starts_only_past_its_static_friction_and_then_feels_the_sliding_one, 0, 3);
    tcase_add_loop_test(tests, rolling_resistance_slows_a_ball_or_a_barrel_steadily_to_rest, 0, 2);
    tcase_add_loop_test(tests, a_belt_brings_a_box_to_its_speed_along_its_own_axis, 0, 2);
    tcase_add_test(tests, a_belt_slower_than_the_sleep_speed_still_carries);
    tcase_add_loop_test(tests, triangles_have_the_material_of_their_number_or_else_their_shapes, 0, 3);
}
