/* Cloth against itself. Crossings are counted exactly, edge by triangle. */
#include "support/sheets.h"

#include <math.h>

static uint32_t most_crossings_over(const sheet *cloth, int steps)
{
    uint32_t most = 0;
    for (int step = 0; step < steps; step += 10) {
        run_steps(cloth->world, 10);
        const uint32_t now = crossings_in(cloth);
        most = now > most ? now : most;
    }
    return most;
}

static const struct {
    uint32_t columns, rows;
    float cell, radius, density, jitter;
} strips[] = {{8, 40, 0.05f, 0.025f, 0.3f, 0},
              {8, 40, 0.05f, 0.005f, 2, 0.25f},
              {12, 48, 0.015f, 0.004f, 0.1f, 0},
              {6, 30, 0.3f, 0.025f, 1, 0.2f}};

/* Returns the most crossings that it had. */
static uint32_t drop_on_end(int which, bool self_collision)
{
    const float width = strips[which].cell * (float)(strips[which].columns - 1);
    const float length = strips[which].cell * (float)(strips[which].rows - 1);
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    sheet strip = level_sheet(2, 1, 0);
    strip.plan = (sheet_plan){strips[which].columns,     strips[which].rows,          {0, 0.1f, 0},
                              {width, 0.05f * width, 0}, {0, length, 0.02f * length}, strips[which].jitter};
    strip.def.radius = strips[which].radius;
    strip.cloth.density = strips[which].density;
    strip.cloth.self_collision = self_collision;
    lay_sheet(world, &strip);
    /* It is measured as it lands, since a stiff heap may then spring open. */
    uint32_t most = 0;
    double landed = HUGE_VAL;
    for (int step = 0; step < 150; step += 10) {
        const uint32_t now = most_crossings_over(&strip, 10);
        const cloud falling = cloud_of(world, strip.handle);
        most = now > most ? now : most;
        if (falling.upper.y < 0.25 * length) landed = fmin(landed, falling.upper.z - falling.lower.z);
    }
    const cloud heap = cloud_of(world, strip.handle);
    ck_assert_double_lt(heap.upper.y, 0.25 * length);
    ck_assert_double_lt(landed, 0.6 * length);
    ck_assert_double_gt(heap.lower.y, 0.5 * strips[which].radius);
    ls_world_destroy(world);
    return most;
}

START_TEST(strip_that_falls_on_its_end_folds_into_a_heap_without_crossing)
{
    ck_assert_uint_eq(drop_on_end(_i, true), 0);
    if (!_i) ck_assert_uint_gt(drop_on_end(_i, false), 0);
}
END_TEST

/* A bar at its foot makes two turns, and rises so that the cloth need not stretch. */
static uint32_t wring(uint32_t columns, float width, bool self_collision)
{
    const uint32_t rows = 3 * columns;
    ls_world *world = new_world();
    sheet towel = level_sheet(2, 1, 0);
    towel.plan = (sheet_plan){columns, rows, {-width / 2, 0, 0}, {width, 0, 0}, {0, -3 * width, 0}, 0};
    towel.cloth.self_collision = self_collision;
    lay_sheet(world, &towel);
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, -3 * width, 0);
    def.angular_velocity.y = 5;
    def.velocity.y = 0.25f * width;
    ls_body bar;
    must(ls_body_create(world, &def, &bar));
    hold_points(&towel, (ls_body){0}, 0, 1, columns);
    hold_points(&towel, bar, columns * (rows - 1), 1, columns);
    const uint32_t most = most_crossings_over(&towel, 150);
    ls_world_destroy(world);
    return most;
}

START_TEST(wrung_towel_does_not_cross_itself)
{
    const uint32_t columns = 8 + 4 * (uint32_t)_i;
    const float width = _i == 1 ? 2 : 0.5f;
    ck_assert_uint_eq(wring(columns, width, true), 0);
    ck_assert_uint_gt(wring(columns, width, false), 0);
}
END_TEST

START_TEST(cloth_that_slides_off_a_ball_crumples_without_crossing)
{
    const float side = _i ? 1 : 3;
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_shape_def ball = ls_shape_sphere(0.12f * side);
    ball.friction = 0;
    add_solid(world, body_at(LS_BODY_STATIC, 0.05 * side, 0.9 * side, 0.03 * side), ball);
    sheet cloth = level_sheet(20 + 8 * (uint32_t)_i, side, 1.1f * side);
    cloth.plan.jitter = _i ? 0 : 0.3f;
    cloth.def.radius = 0.01f;
    lay_sheet(world, &cloth);
    ck_assert_uint_eq(most_crossings_over(&cloth, 200), 0);
    ck_assert_double_lt(cloud_of(world, cloth.handle).center.y, 0.3 * side);
    ls_world_destroy(world);
}
END_TEST

START_TEST(mesh_with_slivers_gathers_under_one_pin_without_crossing)
{
    ls_world *world = new_world();
    sheet cloth = level_sheet(30, 2, 0);
    cloth.plan.jitter = 0.3f;
    cloth.cloth.air_density = 0;
    lay_sheet(world, &cloth);
    hold_points(&cloth, (ls_body){0}, 15 * 30 + 15, 1, 1);
    ck_assert_uint_eq(most_crossings_over(&cloth, 70), 0);
    ck_assert_double_lt(cloud_of(world, cloth.handle).center.y, -0.5);
    ls_world_destroy(world);
}
END_TEST

/* Its wings are thrown together, with nothing else to act on it. */
START_TEST(cloth_that_strikes_itself_keeps_its_momentum)
{
    enum { SIDE = 17, POINTS = SIDE * SIDE };
    ls_vec3 positions[POINTS], velocities[POINTS];
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    sheet cloth = level_sheet(SIDE, 1, 0);
    cloth.plan.jitter = 0.2f;
    cloth.cloth.air_density = 0;
    lay_sheet(world, &cloth);
    for (uint32_t i = 0; i < POINTS; ++i) {
        positions[i] = sheet_point(&cloth.plan, i);
        velocities[i] = (ls_vec3){0.5f, (float)(4 + 12 * _i) * fabsf(positions[i].x), 0};
    }
    must(ls_deformable_set_points(world, cloth.handle, 0, POINTS, (ls_position){0, 0, 0}, positions, velocities));
    const spot before = momentum_of(&cloth);
    ck_assert_uint_eq(most_crossings_over(&cloth, 90), 0);
    ck_assert_double_lt(distance_between(momentum_of(&cloth), before), 1e-3 * before.y);
    ls_world_destroy(world);
}
END_TEST

START_TEST(cloth_that_is_crushed_to_a_speck_opens_out_again)
{
    enum { SIDE = 18, POINTS = SIDE * SIDE };
    ls_vec3 positions[POINTS];
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    sheet cloth = level_sheet(SIDE, 1, 0);
    lay_sheet(world, &cloth);
    for (uint32_t i = 0; i < POINTS; ++i) {
        const ls_vec3 at = sheet_point(&cloth.plan, i);
        positions[i] = (ls_vec3){1e-4f * at.x, 0, 1e-4f * at.z};
    }
    must(ls_deformable_set_points(world, cloth.handle, 0, POINTS, (ls_position){0, 0, 0}, positions, NULL));
    run_steps(world, 10);
    const cloud end = cloud_of(world, cloth.handle);
    ck_assert_double_gt(distance_between(end.lower, end.upper), 0.3);
    ck_assert_double_lt(distance_between(end.lower, end.upper), 2);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, strip_that_falls_on_its_end_folds_into_a_heap_without_crossing, 0,
                          sizeof strips / sizeof *strips);
    tcase_add_loop_test(tests, wrung_towel_does_not_cross_itself, 0, 2);
    add_sampled_loop_test(tests, cloth_that_slides_off_a_ball_crumples_without_crossing, 0, 2);
    tcase_add_loop_test(tests, cloth_that_strikes_itself_keeps_its_momentum, 0, 2);
    tcase_add_test(tests, mesh_with_slivers_gathers_under_one_pin_without_crossing);
    tcase_add_test(tests, cloth_that_is_crushed_to_a_speck_opens_out_again);
}
