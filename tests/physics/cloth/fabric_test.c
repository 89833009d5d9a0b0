/* Stretch, shear, bending and air. */
#include "support/sheets.h"

#include <math.h>

static const ls_body fixed = {0};

static sheet upright_sheet(uint32_t columns, uint32_t rows, float width, float height)
{
    sheet made = level_sheet(columns, width, 0);
    made.plan = (sheet_plan){columns, rows, {0, 0, 0}, {width, 0, 0}, {0, -height, 0}, 0};
    return made;
}

static const struct {
    uint32_t points;
    float side, density, jitter;
    bool by_corners;
    uint32_t rate;
} hangings[] = {{8, 1, 0.3f, 0, false, 60},        {24, 0.3f, 0.02f, 0, true, 60}, {24, 12, 5, 0, true, 60},
                {32, 2, 0.3f, 0.25f, true, 60},    {32, 2, 1, 0.25f, false, 20},   {48, 1.5f, 0.3f, 0, false, 60},
                {28, 0.1f, 0.3f, 0.2f, false, 240}};

/* It is let fall from level. A pendulum's period grows with the root of its length. */
START_TEST(hanging_cloth_stretches_under_one_percent)
{
    const uint32_t points = hangings[_i].points;
    ls_world *world = new_world_at_rate(hangings[_i].rate);
    sheet cloth = level_sheet(points, hangings[_i].side, 0);
    cloth.plan.jitter = hangings[_i].jitter;
    cloth.cloth.density = hangings[_i].density;
    lay_sheet(world, &cloth);
    hold_points(&cloth, fixed, 0, hangings[_i].by_corners ? points - 1 : 1, hangings[_i].by_corners ? 2 : points);
    double lowest = 0;
    for (int moment = 0; moment < 8 * fmax(1, sqrt(hangings[_i].side / 6.0)); ++moment) {
        run_steps(world, (int)hangings[_i].rate / 4);
        const stretch now = stretch_of(&cloth);
        ck_assert_double_lt(now.mean, 0.01);
        ck_assert_double_lt(now.column, 0.01);
        lowest = fmin(lowest, cloud_of(world, cloth.handle).lower.y);
    }
    ck_assert_double_lt(lowest, -0.95 * hangings[_i].side);
    ck_assert_uint_eq(crossings_in(&cloth), 0);
    ls_world_destroy(world);
}
END_TEST

/* A roll is much shorter than its cloth, so a limit that took the straight way would not let it out. */
START_TEST(cloth_that_was_modelled_as_an_arc_hangs_out_to_its_whole_length)
{
    enum { ROWS = 25, COLUMNS = 4, POINTS = ROWS * COLUMNS };
    ls_vec3 vertices[POINTS];
    uint32_t indices[6 * POINTS];
    ls_world *world = new_world();
    sheet flat = upright_sheet(COLUMNS, ROWS, 0.2f, 1);
    lay_sheet(world, &flat);
    const ls_mesh_def mesh = {sizeof mesh, POINTS, vertices,
                              indices,     NULL,   ls_deformable_triangles(world, flat.handle, indices, 2 * POINTS)};
    must(ls_deformable_destroy(world, flat.handle));
    for (uint32_t i = 0; i < POINTS; ++i) {
        const ls_vec3 at = sheet_point(&flat.plan, i);
        vertices[i] = (ls_vec3){at.x, sinf(4 * at.y) / 4, (1 - cosf(4 * at.y)) / 4};
    }
    flat.def.damping = 3;
    flat.cloth.bend_stiffness = 0;
    must(ls_cloth_mesh_create(&mesh, NULL, NULL, &flat.cloth.mesh, NULL));
    must(ls_cloth_create(world, &flat.def, &flat.cloth, &flat.handle));
    ls_asset_release(flat.cloth.mesh);
    hold_points(&flat, fixed, 0, 1, COLUMNS);
    run_steps(world, 240);
    ck_assert_double_eq_tol(cloud_of(world, flat.handle).lower.y, -1, 0.01);
    ls_world_destroy(world);
}
END_TEST

/* Each column of springs bears its strip, so the foot sinks by weight * height^2 * compliance / 2. */
START_TEST(elastic_cloth_sags_by_hookes_law)
{
    const uint32_t rows = 9 + 8 * (uint32_t)_i;
    ls_world *world = new_world_with((ls_vec3){0, (float)-GRAVITY, 0}, false);
    sheet cloth = upright_sheet(rows, rows, 1, 1);
    cloth.def.damping = 8;
    cloth.def.substeps = 16;
    cloth.def.iterations = 1 + (uint32_t)_i;
    cloth.cloth.stretch_compliance = 0.05f;
    cloth.cloth.shear_compliance = 100;
    cloth.cloth.stretch_limit = LS_NO_STRETCH_LIMIT;
    cloth.cloth.self_collision = 0;
    lay_sheet(world, &cloth);
    hold_points(&cloth, fixed, 0, 1, rows);
    run_steps(world, 90);
    const double sag = -1 - cloud_of(world, cloth.handle).positions[rows * rows - rows / 2 - 1].y;
    ck_assert_double_eq_tol(sag / (0.3 * GRAVITY * 0.05 / 2), 1, 0.05);
    ls_world_destroy(world);
}
END_TEST

/* With rigid threads, a panel held at one side shears by its weight. A diagonal of compliance c makes the modulus 1/2c.
 */
START_TEST(cloth_shears_by_its_own_compliance)
{
    const float compliance = _i ? 0.02f : 0.01f;
    ls_world *world = new_world_with((ls_vec3){0, (float)-GRAVITY, 0}, false);
    sheet cloth = upright_sheet(5, 33, 0.5f, 4);
    cloth.def.damping = 8;
    cloth.def.substeps = 32;
    cloth.cloth.shear_compliance = compliance;
    cloth.cloth.stretch_limit = LS_NO_STRETCH_LIMIT;
    lay_sheet(world, &cloth);
    hold_points(&cloth, fixed, 0, 5, 33);
    run_steps(world, 90);
    const double sag = -2 - cloud_of(world, cloth.handle).positions[16 * 5 + 4].y;
    ck_assert_double_eq_tol(sag / (0.3 * GRAVITY * 0.25 * compliance), 1, 0.1);
    ls_world_destroy(world);
}
END_TEST

/* The clamp is between the two rows that are held. */
START_TEST(stiff_strip_droops_as_a_cantilever)
{
    const uint32_t cells = 6 + 3 * (uint32_t)_i;
    const float cell = 0.2f / ((float)cells + 0.5f), stiffness = 0.02f;
    ls_world *world = new_world_with((ls_vec3){0, (float)-GRAVITY, 0}, false);
    sheet strip = level_sheet(5, 1, 0);
    strip.plan = (sheet_plan){5, cells + 2, {0, 0, 0}, {4 * cell, 0, 0}, {0, 0, (float)(cells + 1) * cell}, 0};
    strip.def.damping = 20;
    strip.def.substeps = 200;
    strip.cloth.bend_stiffness = stiffness;
    strip.cloth.self_collision = 0;
    lay_sheet(world, &strip);
    hold_points(&strip, fixed, 0, 1, 10);
    run_steps(world, 40);
    const double droop = -cloud_of(world, strip.handle).positions[5 * cells + 7].y;
    ck_assert_double_eq_tol(droop / (0.3 * GRAVITY * pow(0.2, 4) / (8 * stiffness)), 1, 0.15);
    ls_world_destroy(world);
}
END_TEST

START_TEST(level_cloth_falls_at_its_terminal_speed)
{
    ls_world *world = new_world();
    sheet cloth = level_sheet(6 + 10 * (uint32_t)_i, 1, 0);
    cloth.plan.jitter = 0.2f;
    cloth.cloth.density = _i ? 0.6f : 0.05f;
    lay_sheet(world, &cloth);
    run_steps(world, 70);
    const double terminal = sqrt(2 * cloth.cloth.density * GRAVITY / (1.2 * 1.2));
    ck_assert_double_eq_tol(-cloud_of(world, cloth.handle).velocity.y / terminal, 1, 0.03);
    ls_world_destroy(world);
}
END_TEST

START_TEST(wind_holds_a_flag_out_and_without_it_the_flag_droops)
{
    const uint32_t rows = 8 + 6 * (uint32_t)_i, columns = rows * 3 / 2;
    const float length = _i == 1 ? 3 : 1.2f;
    ls_world *world = new_world();
    sheet flag = upright_sheet(columns, rows, length, length / 1.5f);
    flag.cloth.density = _i == 2 ? 0.2f : 0.1f;
    flag.cloth.wind = (ls_vec3){0, 0, _i == 2 ? 20 : 12};
    lay_sheet(world, &flag);
    hold_points(&flag, fixed, 0, columns, rows);
    run_steps(world, 90);
    const ls_vec3 flying = cloud_of(world, flag.handle).positions[columns - 1];
    ck_assert_double_gt(flying.z, 0.85 * length);
    ck_assert_double_lt(stretch_of(&flag).mean, 0.01);
    ck_assert_uint_eq(crossings_in(&flag), 0);
    flag.cloth.wind.z = 0;
    must(ls_cloth_set(world, flag.handle, &flag.cloth));
    run_steps(world, 150);
    ck_assert_double_lt(cloud_of(world, flag.handle).positions[columns - 1].y, -0.6 * length);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, hanging_cloth_stretches_under_one_percent, 0, sizeof hangings / sizeof *hangings);
    tcase_add_test(tests, cloth_that_was_modelled_as_an_arc_hangs_out_to_its_whole_length);
    tcase_add_loop_test(tests, elastic_cloth_sags_by_hookes_law, 0, 2);
    tcase_add_loop_test(tests, cloth_shears_by_its_own_compliance, 0, 2);
    tcase_add_loop_test(tests, stiff_strip_droops_as_a_cantilever, 0, 2);
    tcase_add_loop_test(tests, level_cloth_falls_at_its_terminal_speed, 0, 2);
    tcase_add_loop_test(tests, wind_holds_a_flag_out_and_without_it_the_flag_droops, 0, 3);
}
