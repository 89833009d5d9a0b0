/* Cloth under bodies that are far heavier than it is. */
#include "support/sheets.h"

#include <math.h>

static const ls_body fixed = {0};

static const struct {
    uint32_t points;
    float side, ball, mass;
} hammocks[] = {{12, 2, 0.25f, 1},        {18, 2, 0.25f, 70},  {24, 2, 0.3f, 500},
                {16, 0.4f, 0.05f, 0.05f}, {16, 6, 0.6f, 2000}, {12, 0.5f, 0.1f, 3000}};

/* Its corners are drawn in, so the way from one to the next through the middle is a V of known depth. */
START_TEST(body_comes_to_rest_in_a_hammock_and_is_still_borne_on_waking)
{
    const uint32_t points = hammocks[_i].points;
    const float side = hammocks[_i].side;
    ls_world *world = new_world();
    sheet cloth = level_sheet(points, side, 0);
    lay_sheet(world, &cloth);
    for (uint32_t corner = 0; corner < 4; ++corner) {
        const uint32_t point = corner % 2 * (points - 1) + corner / 2 * points * (points - 1);
        const spot at = spot_of(sheet_point(&cloth.plan, point));
        must(ls_deformable_attach(world, cloth.handle, point, fixed,
                                  ls_position_from_doubles(0.9 * at.x, 0, 0.9 * at.z), 0));
    }
    run_steps(world, 30);
    const ls_body ball = add_ball(world, body_at(LS_BODY_DYNAMIC, 0.03 * side, hammocks[_i].ball, 0), hammocks[_i].ball,
                                  hammocks[_i].mass);
    must(ls_body_set_damping(world, ball, 2, 2));
    run_steps(world, 300);
    const double deepest = side * sqrt(0.5 * (1 - 0.9 * 0.9));
    ck_assert_double_eq_tol(position_of(world, ball).y - hammocks[_i].ball - cloth.def.radius, -deepest,
                            0.15 * deepest);
    ck_assert_double_lt(length_of(state_of(world, ball).velocity), 0.1);
    ck_assert_double_lt(stretch_of(&cloth).mean, 0.01);
    ck_assert_uint_eq(crossings_in(&cloth), 0);
    run_steps(world, 300);
    ck_assert(deformable_sleeps(world, cloth.handle));

    const spot asleep = position_of(world, ball);
    must(ls_cloth_set(world, cloth.handle, &cloth.cloth));
    run_steps(world, 10);
    ck_assert_double_lt(distance_between(position_of(world, ball), asleep),
                        ls_world_default().settings.sleep_speed / 6);
    ls_world_destroy(world);
}
END_TEST

START_TEST(joint_to_a_disabled_body_changes_nothing_in_a_hammock)
{
    spot rests[2];
    for (int jointed = 0; jointed < 2; ++jointed) {
        ls_world *world = new_world();
        sheet cloth = level_sheet(12, 2, 0);
        lay_sheet(world, &cloth);
        hold_points(&cloth, fixed, 0, 11, 2);
        hold_points(&cloth, fixed, 132, 11, 2);
        const ls_body ball = add_ball(world, body_at(LS_BODY_DYNAMIC, 0, 0.3, 0), 0.2f, 20);
        const ls_body absent = add_ball(world, body_at(LS_BODY_DYNAMIC, 0, 4, 0), 0.2f, 20);
        if (jointed) join_at(world, absent, ball, 0, 0.3, 0);
        must(ls_body_set_enabled(world, absent, false));
        run_steps(world, 90);
        rests[jointed] = position_of(world, ball);
        ls_world_destroy(world);
    }
    ck_assert_double_eq_tol(rests[0].y, 0.1, 0.15);
    ck_assert_double_lt(distance_between(rests[0], rests[1]), 1e-6);
}
END_TEST

START_TEST(weight_hangs_from_a_strip_until_it_is_let_go)
{
    const double mass = 0.1 * pow(30, _i);
    ls_world *world = new_world();
    sheet strip = level_sheet(2, 1, 0);
    strip.plan = (sheet_plan){6, 26, {-0.1f, 0, 0}, {0.2f, 0, 0}, {0, -1, 0}, 0};
    lay_sheet(world, &strip);
    const ls_body weight = add_ball(world, body_at(LS_BODY_DYNAMIC, 0, -1.2, 0), 0.15f, mass);
    hold_points(&strip, fixed, 0, 1, 6);
    hold_points(&strip, weight, 150, 1, 6);
    run_steps(world, 240);
    ck_assert_double_eq_tol(position_of(world, weight).y, -1.2, 0.01);
    ck_assert(deformable_sleeps(world, strip.handle));
    for (uint32_t point = 0; point < 6; ++point) must(ls_deformable_detach(world, strip.handle, point));
    run_steps(world, 30);
    ck_assert_double_eq_tol(state_of(world, weight).velocity.y, -GRAVITY / 2, 0.5);
    ls_world_destroy(world);
}
END_TEST

START_TEST(taut_sheet_throws_no_body_higher_than_it_fell_from)
{
    const double height = 0.5 + _i;
    ls_world *world = new_world();
    sheet net = level_sheet(14, 2, 0);
    lay_sheet(world, &net);
    hold_all_round(&net);
    const ls_body ball = add_ball(world, body_at(LS_BODY_DYNAMIC, 0.05, height, 0), 0.25f, _i ? 5 : 80);
    for (int step = 0; step < 240; ++step) {
        run_steps(world, 1);
        ck_assert_double_lt(position_of(world, ball).y, height);
        ck_assert_double_gt(position_of(world, ball).y, 0);
    }
    ls_world_destroy(world);
}
END_TEST

START_TEST(uneven_sheet_that_is_pinned_all_round_falls_asleep_under_a_box)
{
    ls_world *world = new_world();
    sheet net = level_sheet(14 + 4 * (uint32_t)_i, 2, 0);
    net.plan.jitter = 0.2f;
    lay_sheet(world, &net);
    hold_all_round(&net);
    const ls_body box =
        add_mass(world, body_at(LS_BODY_DYNAMIC, 0.05, 0.15, 0), ls_shape_box(0.2f, 0.1f, 0.2f), _i ? 10 : 100, 0.032);
    run_steps(world, 480);
    ck_assert(deformable_sleeps(world, net.handle));
    ck_assert_double_gt(position_of(world, box).y, 0);
    ls_world_destroy(world);
}
END_TEST

/* The curtain has a four-hundredth of its mass, and pins that pull only upward. */
START_TEST(curtain_hardly_slows_a_heavy_body)
{
    const float speed = _i % 2 ? 15 : 4;
    ls_world *world = new_world();
    sheet curtain = level_sheet(16, 2, 0);
    curtain.plan.corner = (ls_vec3){-1, 0, 0};
    curtain.plan.down = (ls_vec3){0, -2, 0};
    lay_sheet(world, &curtain);
    hold_points(&curtain, fixed, 0, 1, 16);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0.02, -1.2, -0.5);
    def.gravity_scale = 0;
    def.velocity.z = speed;
    const ls_body body =
        _i / 2 ? add_mass(world, def, ls_shape_box(0.3f, 0.3f, 0.3f), 500, 0.216) : add_ball(world, def, 0.3f, 500);
    run_steps(world, 60);
    ck_assert_double_gt(cloud_of(world, curtain.handle).top_speed, 0.5);
    ck_assert_double_gt(state_of(world, body).velocity.z, 0.9 * speed);
    ls_world_destroy(world);
}
END_TEST

/* Just before, it was as heavy to bodies as its load. */
START_TEST(cloth_that_is_unpinned_shares_momentum_by_its_own_mass_at_once)
{
    ls_world *world = new_world();
    sheet strip = level_sheet(2, 1, 0);
    strip.plan = (sheet_plan){4, 12, {-0.1f, 0, 0}, {0.2f, 0, 0}, {0, -1, 0}, 0};
    strip.cloth.air_density = 0;
    lay_sheet(world, &strip);
    const ls_body weight = add_ball(world, body_at(LS_BODY_DYNAMIC, 0, -1.2, 0), 0.15f, 50);
    hold_points(&strip, fixed, 0, 1, 4);
    hold_points(&strip, weight, 44, 1, 4);
    run_steps(world, 20);
    for (uint32_t point = 0; point < 4; ++point) must(ls_deformable_detach(world, strip.handle, point));
    must(ls_body_set_velocity(world, weight, (ls_vec3){0, -3, 0}));
    run_steps(world, 12);
    ck_assert_double_eq_tol(50 * state_of(world, weight).velocity.y + momentum_of(&strip).y,
                            -50 * 3 - 50.06 * GRAVITY * 0.2, 0.1);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, body_comes_to_rest_in_a_hammock_and_is_still_borne_on_waking, 0,
                          sizeof hammocks / sizeof *hammocks);
    tcase_add_test(tests, joint_to_a_disabled_body_changes_nothing_in_a_hammock);
    tcase_add_loop_test(tests, weight_hangs_from_a_strip_until_it_is_let_go, 0, 3);
    tcase_add_loop_test(tests, taut_sheet_throws_no_body_higher_than_it_fell_from, 0, 2);
    tcase_add_loop_test(tests, uneven_sheet_that_is_pinned_all_round_falls_asleep_under_a_box, 0, 2);
    tcase_add_loop_test(tests, curtain_hardly_slows_a_heavy_body, 0, 4);
    tcase_add_test(tests, cloth_that_is_unpinned_shares_momentum_by_its_own_mass_at_once);
}
