/* Cloth against bodies. */
#include "support/sheets.h"

#include <math.h>

static const struct {
    uint32_t points;
    float side, ball, speed;
} drapes[] = {{24, 2, 0.4f, 0}, {7, 2, 0.15f, 0}, {20, 0.4f, 0.08f, 3}, {16, 10, 1.5f, 20}};

START_TEST(no_triangle_of_a_draped_cloth_enters_the_sphere)
{
    ls_world *world = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_sphere(drapes[_i].ball));
    sheet cloth = level_sheet(drapes[_i].points, drapes[_i].side, 1.5f * drapes[_i].ball);
    cloth.def.velocity.y = -drapes[_i].speed;
    lay_sheet(world, &cloth);
    double least = 1e9;
    for (int moment = 0; moment < 40; ++moment) {
        run_steps(world, 2);
        least = fmin(least, distance_to_sheet(&cloth, (spot){0, 0, 0}) - drapes[_i].ball);
    }
    ck_assert_double_gt(least, 0);
    ck_assert_double_gt(cloud_of(world, cloth.handle).upper.y, 0.5 * drapes[_i].ball);
    ck_assert_double_lt(cloud_of(world, cloth.handle).lower.y, -0.5 * drapes[_i].ball);
    ck_assert_uint_eq(crossings_in(&cloth), 0);
    ls_world_destroy(world);
}
END_TEST

static const struct {
    uint32_t points, rate;
    float ball, speed, radius;
} flings[] = {{12, 60, 0.08f, 30, 0.025f}, {20, 60, 0.04f, 10, 0.01f}, {16, 30, 0.04f, 12, 0.02f}};

/* The sphere is smaller than a triangle, which turns sharply about it. */
START_TEST(flung_cloth_is_caught_by_a_small_sphere)
{
    ls_world *world = new_world_at_rate(flings[_i].rate);
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_sphere(flings[_i].ball));
    sheet cloth = level_sheet(flings[_i].points, 2, 0.2f);
    cloth.plan.jitter = 0.1f * (float)_i;
    cloth.def.velocity.y = -flings[_i].speed;
    cloth.def.radius = flings[_i].radius;
    cloth.cloth.air_density = 0;
    cloth.cloth.self_collision = !_i;
    lay_sheet(world, &cloth);
    for (int step = 0; step < 10; ++step) {
        run_steps(world, 1);
        ck_assert_double_gt(distance_to_sheet(&cloth, (spot){0, 0, 0}), flings[_i].ball);
    }
    ck_assert_double_gt(cloud_of(world, cloth.handle).upper.y, 0);
    ls_world_destroy(world);
}
END_TEST

/* About 6 cm across. */
static ls_shape_def pebble(uint32_t type)
{
    static const ls_vec3 corners[4] = {
        {.03f, .03f, .03f}, {.03f, -.03f, -.03f}, {-.03f, .03f, -.03f}, {-.03f, -.03f, .03f}};
    static const uint32_t indices[12] = {0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2};
    const ls_mesh_def mesh = {sizeof mesh, 4, corners, indices, NULL, 4};
    ls_shape_def shape = ls_shape_default(type);
    if (type == LS_SHAPE_BOX) shape.half_extents = corners[0];
    if (type == LS_SHAPE_SPHERE) shape.radius = 0.03f;
    if (type == LS_SHAPE_CAPSULE || type == LS_SHAPE_CYLINDER || type == LS_SHAPE_CONE)
        shape.radius = shape.half_height = 0.025f;
    if (type == LS_SHAPE_HULL) must(ls_hull_create(corners, 4, NULL, &shape.asset, NULL));
    if (type == LS_SHAPE_SOLID_MESH) must(ls_solid_mesh_create(&mesh, NULL, NULL, &shape.asset, NULL));
    if (type == LS_SHAPE_MESH) must(ls_mesh_create(&mesh, NULL, &shape.asset, NULL));
    return shape;
}

static const uint32_t movable[] = {LS_SHAPE_SPHERE, LS_SHAPE_BOX,  LS_SHAPE_CAPSULE,   LS_SHAPE_CYLINDER,
                                   LS_SHAPE_CONE,   LS_SHAPE_HULL, LS_SHAPE_SOLID_MESH};

START_TEST(pebble_does_not_slip_between_vertices_that_are_five_times_as_far_apart)
{
    ls_world *world = new_world();
    sheet net = level_sheet(8, 2.1f, 0);
    net.def.radius = 0.01f;
    lay_sheet(world, &net);
    hold_all_round(&net);
    const ls_shape_def shape = pebble(movable[_i / 2]);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0.07, 0.4, 0.05);
    def.velocity.y = _i % 2 ? -15 : 0;
    const ls_body stone = add_solid(world, def, shape);
    ls_asset_release(shape.asset);
    run_steps(world, 180);
    ck_assert_double_gt(position_of(world, stone).y, cloud_of(world, net.handle).lower.y);
    ls_world_destroy(world);
}
END_TEST

START_TEST(cloth_hangs_on_a_line_or_a_peak_that_lies_between_its_vertices)
{
    float heights[25];
    for (int i = 0; i < 25; ++i) heights[i] = i == 12 ? 0 : -3;
    const ls_height_field_def field = {sizeof field, 5, 5, 0.1f, 0.1f, heights, NULL};
    ls_shape_def shapes[] = {ls_shape_capsule(0.005f, 2), ls_shape_box(0.005f, 0.005f, 2), pebble(LS_SHAPE_MESH),
                             ls_shape_height_field(NULL)};
    shapes[0].rotation = (ls_quat){0.70710678f, 0, 0, 0.70710678f};
    shapes[3].position = (ls_vec3){-0.2f, 0, -0.2f};
    must(ls_height_field_create(&field, NULL, &shapes[3].asset, NULL));
    ls_world *world = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), shapes[_i]);
    sheet cloth = level_sheet(8, 2.1f, 0.2f);
    cloth.def.friction = 2;
    lay_sheet(world, &cloth);
    run_steps(world, 90);
    ck_assert_double_gt(cloud_of(world, cloth.handle).upper.y, -0.15);
    ck_assert_double_lt(cloud_of(world, cloth.handle).center.y, -0.2);
    ls_asset_release(shapes[2].asset);
    ls_asset_release(shapes[3].asset);
    ls_world_destroy(world);
}
END_TEST

/* By contact with its points, by contact with one triangle, and by attachments. */
START_TEST(cloth_and_body_exchange_momentum_and_lose_none)
{
    const double mass = 0.02 * pow(20, _i % 3);
    const int way = _i / 3;
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    sheet cloth = level_sheet(way == 1 ? 4 : 16, 1, 0);
    cloth.cloth.air_density = 0;
    lay_sheet(world, &cloth);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0.04, way == 2 ? 0 : -0.3, way == 2 ? -0.8 : 0.02);
    def.velocity = (ls_vec3){0.3f, 3, 0};
    const ls_body ball = add_ball(world, def, way == 1 ? 0.03f : 0.2f, mass);
    if (way == 2) hold_points(&cloth, ball, 6, 1, 4);
    run_steps(world, 60);
    const spot own = momentum_of(&cloth), speed = spot_of(state_of(world, ball).velocity);
    const spot total = {own.x + mass * speed.x, own.y + mass * speed.y, own.z + mass * speed.z};
    ck_assert_double_gt(own.y, 0.5 * 3 / (1 / mass + 1 / 0.3));
    ck_assert_double_lt(distance_between(total, (spot){0.3 * mass, 3 * mass, 0}), 0.005 * own.y);
    ls_world_destroy(world);
}
END_TEST

START_TEST(thrown_cloth_slides_v_squared_over_two_mu_g_and_sleeps_until_a_body_comes)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    sheet cloth = level_sheet(10, 1, 0.025f);
    cloth.def.velocity.x = 3;
    cloth.cloth.air_density = 0;
    lay_sheet(world, &cloth);
    run_steps(world, 90);
    ck_assert_double_eq_tol(cloud_of(world, cloth.handle).center.x, 9 / (2 * 0.6 * GRAVITY), 0.02);
    ck_assert(deformable_sleeps(world, cloth.handle));
    add_dynamic(world, ls_shape_box(0.1f, 0.1f, 0.1f), 0.7, 0.3, 0);
    run_steps(world, 15);
    ck_assert(!deformable_sleeps(world, cloth.handle));
    run_steps(world, 200);
    ck_assert_double_gt(cloud_of(world, cloth.handle).lower.y, 0);
    ck_assert(deformable_sleeps(world, cloth.handle));
    ls_world_destroy(world);
}
END_TEST

START_TEST(filtered_body_falls_freely_through_the_cloth)
{
    ls_world *world = new_world();
    sheet net = level_sheet(8, 2, 0);
    net.def.mask = ~2U;
    lay_sheet(world, &net);
    hold_two_sides(&net);
    ls_shape_def ghost = ls_shape_sphere(0.1f);
    ghost.category = 2;
    const ls_body ball = add_mass(world, body_at(LS_BODY_DYNAMIC, 0, 0.5, 0), ghost, 1, 1);
    run_steps(world, 60);
    ck_assert_double_eq_tol(state_of(world, ball).velocity.y, -GRAVITY, 1e-3);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_triangle_of_a_draped_cloth_enters_the_sphere, 0, sizeof drapes / sizeof *drapes);
    tcase_add_loop_test(tests, flung_cloth_is_caught_by_a_small_sphere, 0, sizeof flings / sizeof *flings);
    tcase_add_loop_test(tests, pebble_does_not_slip_between_vertices_that_are_five_times_as_far_apart, 0,
                        2 * sizeof movable / sizeof *movable);
    tcase_add_loop_test(tests, cloth_hangs_on_a_line_or_a_peak_that_lies_between_its_vertices, 0, 4);
    tcase_add_loop_test(tests, cloth_and_body_exchange_momentum_and_lose_none, 0, 9);
    tcase_add_test(tests, thrown_cloth_slides_v_squared_over_two_mu_g_and_sleeps_until_a_body_comes);
    tcase_add_test(tests, filtered_body_falls_freely_through_the_cloth);
}
