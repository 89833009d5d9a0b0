/* Walls, steps, slopes and ceilings. Each test runs for capsules and boxes, on solids and meshes, upright and askew. */
#include "support/walkers.h"

#include <math.h>

#define NEAR(value, expected, tolerance) ck_assert_double_eq_tol(value, expected, tolerance)

static const double paces[] = {0.2, 1.5, 4, 12};
enum { PACES = 4 };

static int steps_for(double metres, double speed)
{
    return (int)(60 * metres / speed + 0.5);
}

static void expect_stillness(const rig *r)
{
    const uint64_t bodies = ls_world_section_hash(r->world, 1);
    for (int step = 0; step < 30; ++step) {
        run_steps(r->world, 1);
        ck_assert(ls_world_section_hash(r->world, 1) == bodies && walker_state(r).footing == LS_FOOTING_GROUND);
    }
}

START_TEST(at_4_m_s_into_a_wall_at_45_degrees_it_slides_at_2_83_across_every_seam)
{
    rig r = rig_open_furnished(_i);
    for (int i = -1; i < 12; ++i) rig_wall(&r, (spot){1, 0, i}, (spot){2, 3, i + 1});
    rig_walk(&r, sqrt(8), sqrt(8), 20);
    for (int step = 0; step < 150; ++step) {
        NEAR(rig_walk(&r, sqrt(8), sqrt(8), 1).x, 1 - WALKER_REACH, WALKER_SLACK);
        NEAR(rig_spot(&r, walker_state(&r).velocity).z, 2.83, 0.01);
        ck_assert_uint_eq(walker_state(&r).outcome, LS_CHARACTER_HIT_SIDE);
    }
    rig_close(&r);
}
END_TEST

START_TEST(it_climbs_a_step_of_25_cm_and_not_one_of_35_at_any_pace_and_angle)
{
    const double heights[] = {0.05, 0.25, 0.3, 0.31, 0.35}, speed = paces[_i / RIG_VARIANTS];
    for (int trial = 0; trial < 10; ++trial) {
        const double height = heights[trial / 2];
        rig r = rig_open_furnished(_i % RIG_VARIANTS);
        rig_wall(&r, (spot){0.5, 0, -20}, (spot){20, height, 20});
        const int steps = steps_for(1.2, speed);
        const spot end = rig_walk(&r, speed, trial % 2 * speed, steps);
        NEAR(end.x, height <= 0.3 ? 1.2 : 0.5 - WALKER_REACH, 0.003);
        NEAR(end.y, height <= 0.3 ? height : 0, WALKER_SLACK);
        NEAR(end.z, trial % 2 * 1.2, 0.003);
        rig_close(&r);
    }
}
END_TEST

START_TEST(it_climbs_a_ramp_of_40_degrees_and_not_one_of_50)
{
    const double speed = paces[_i / RIG_VARIANTS], round = _i & RIG_BOX ? 0.01 : WALKER_REACH,
                 flat = WALKER_REACH - round;
    for (int degrees = 40; degrees <= 50; degrees += 10) {
        rig r = rig_open_furnished(_i % RIG_VARIANTS);
        rig_ramp(&r, 0.5, 0, degrees);
        const spot end = rig_walk(&r, speed, 0, steps_for(2, speed));
        const double angle = DEGREES(degrees);
        NEAR(end.x, degrees < 45 ? 2 : 0.5 - flat - round * tan(angle / 2), 0.003);
        NEAR(end.y, degrees < 45 ? (1.5 + flat) * tan(angle) + round * (1 / cos(angle) - 1) : 0, 0.003);
        if (degrees < 45) rig_walk(&r, 0, 0, 2);
        run_steps(r.world, 2);
        expect_stillness(&r);
        rig_close(&r);
    }
}
END_TEST

START_TEST(neither_walking_along_nor_jumping_gets_it_up_a_steep_slope)
{
    rig r = rig_open_furnished(_i);
    rig_ramp(&r, 0.5, 0, 50);
    for (int step = 0; step < 60; ++step) NEAR(rig_walk(&r, 3, 2, 1).y, 0, WALKER_SLACK);
    NEAR(rig_place_of(&r, r.walker).z, 2, 0.01);
    int jumps = 0;
    for (int step = 0; step < 400; ++step) {
        if (walker_state(&r).footing == LS_FOOTING_GROUND) {
            must(ls_character_jump(r.world, r.walker, rig_vector(&r, 0, 4, 0)));
            ++jumps;
        }
        ck_assert_double_lt(rig_walk(&r, 4, 0, 1).y, 16 / (2 * GRAVITY) + 0.01);
    }
    ck_assert_int_ge(jumps, 3);
    rig_close(&r);
}
END_TEST

START_TEST(it_slides_down_a_steep_slope_at_g_sin_theta)
{
    rig r = rig_open(_i);
    rig_ramp(&r, 0, 0, 60);
    rig_walker(&r, 0, 0.6, 0);
    const double before = rig_walk(&r, 0, 0, 30).y, speed = length_of(walker_state(&r).free_velocity) / r.scale;
    for (int step = 0; step < 30; ++step) {
        run_steps(r.world, 1);
        ck_assert_uint_eq(walker_state(&r).footing, LS_FOOTING_STEEP);
    }
    const double sine = sin(DEGREES(60));
    NEAR(length_of(walker_state(&r).free_velocity) / r.scale - speed, GRAVITY * sine / 2, 0.05);
    NEAR((before - rig_place_of(&r, r.walker).y) / sine, speed / 2 + GRAVITY * sine / 8, 0.05);
    rig_close(&r);
}
END_TEST

START_TEST(it_goes_up_and_down_stairs_at_its_own_pace_and_never_leaves_them)
{
    const double speed = paces[_i / RIG_VARIANTS];
    rig r = rig_open_furnished(_i % RIG_VARIANTS);
    for (int i = 0; i < 8; ++i) rig_wall(&r, (spot){0.5 + 0.25 * i, 0.2 * i, -2}, (spot){5, 0.2 * (i + 1), 2});
    for (int way = 1; way >= -1; way -= 2) {
        spot last = rig_place_of(&r, r.walker);
        for (int step = 0; step < steps_for(3, speed); ++step) {
            const spot now = rig_walk(&r, way * speed, 0, 1);
            ck_assert_uint_eq(walker_state(&r).footing, LS_FOOTING_GROUND);
            ck_assert_double_ge(way * (now.y - last.y), -WALKER_SLACK);
            last = now;
        }
        NEAR(last.x, way > 0 ? 3 : 0, 0.03);
        NEAR(last.y, way > 0 ? 1.6 : 0, WALKER_SLACK);
    }
    rig_close(&r);
}
END_TEST

START_TEST(it_steps_over_a_log)
{
    rig r = rig_open_furnished(_i % RIG_VARIANTS);
    ls_body_def log = body_at(LS_BODY_STATIC, 0, 0, 0);
    log.position = rig_position(&r, 1, 0.12, 0);
    log.rotation = ls_quat_mul(r.frame, ls_quat_from_axis_angle((ls_vec3){1, 0, 0}, (float)DEGREES(90)));
    add_solid(r.world, log, ls_shape_capsule(0.12f * r.scale, 2 * r.scale));
    const double speed = paces[_i / RIG_VARIANTS];
    NEAR(rig_walk(&r, speed, 0, steps_for(2, speed)).x, 2, 0.05);
    rig_close(&r);
}
END_TEST

START_TEST(snapping_keeps_it_on_a_slope_that_it_would_otherwise_run_off)
{
    for (int snaps = 0; snaps < 2; ++snaps) {
        rig r = rig_open(_i);
        r.def.snap_distance *= (float)snaps;
        rig_ramp(&r, 0, 0, -35);
        rig_walker(&r, 0, 0.3, 0);
        rig_walk(&r, 0, 0, 30);
        int grounded = 0;
        for (int step = 0; step < 30; ++step) {
            rig_walk(&r, 8, 0, 1);
            grounded += walker_state(&r).footing == LS_FOOTING_GROUND;
        }
        ck_assert_int_eq(grounded, snaps ? 30 : 0);
        rig_close(&r);
    }
}
END_TEST

START_TEST(it_falls_from_a_ledge_higher_than_it_snaps)
{
    rig r = rig_open(_i);
    rig_wall(&r, (spot){-5, -3, -5}, (spot){10, -2, 5});
    rig_wall(&r, (spot){-5, -2, -5}, (spot){1, 0, 5});
    rig_walker(&r, 0, 0, 0);
    int airborne = 0, landings = 0;
    run_steps(r.world, 1);
    for (int step = 0; step < 90; ++step) {
        rig_walk(&r, 3, 0, 1);
        airborne += walker_state(&r).footing == LS_FOOTING_AIR;
        landings += (walker_state(&r).outcome & LS_CHARACTER_LANDED) != 0;
    }
    /* A capsule first rolls up to its radius down round the edge. */
    ck_assert(airborne >= (int)(60 * sqrt(2 * 1.7 / GRAVITY)) - 1 && airborne <= 60 * sqrt(2 * 2 / GRAVITY));
    ck_assert_int_eq(landings, 1);
    NEAR(rig_place_of(&r, r.walker).y, -2, WALKER_SLACK);
    rig_close(&r);
}
END_TEST

START_TEST(a_jump_follows_its_parabola_and_a_ceiling_cuts_it_short)
{
    rig r = rig_open_furnished(_i);
    must(ls_character_jump(r.world, r.walker, rig_vector(&r, 0, 5, 0)));
    for (int step = 1; step <= 60; ++step) {
        const double t = step / 60.0;
        NEAR(rig_walk(&r, 2, 0, 1).y, 5 * t - GRAVITY * t * t / 2, 1e-3);
        ck_assert_uint_eq(walker_state(&r).footing, LS_FOOTING_AIR);
    }
    NEAR(rig_walk(&r, 2, 0, 3).x, 2.1, 1e-3);
    ck_assert_uint_eq(walker_state(&r).footing, LS_FOOTING_GROUND);

    rig_wall(&r, (spot){0, 2.3, -2}, (spot){4, 3, 2});
    must(ls_character_jump(r.world, r.walker, rig_vector(&r, 0, 5, 0)));
    for (int step = 0; step < 10 && !(walker_state(&r).outcome & LS_CHARACTER_HIT_CEILING); ++step)
        rig_walk(&r, 0, 0, 1);
    NEAR(rig_place_of(&r, r.walker).y, 2.3 - 1.82, WALKER_SLACK);
    NEAR(rig_walk(&r, 0, 0, 12).y, 2.3 - 1.82 - GRAVITY * 0.04 / 2, 0.003);
    rig_close(&r);
}
END_TEST

START_TEST(it_comes_to_rest_in_a_corner_of_any_angle)
{
    for (int degrees = 20; degrees < 170; degrees += 35) {
        rig r = rig_open_furnished(_i);
        for (int side = -1; side <= 1; side += 2) {
            const ls_body wall = rig_wall(&r, (spot){-5, 0, -0.1}, (spot){5, 3, 0.1});
            const double half = DEGREES(degrees) / 2;
            must(ls_body_set_pose(
                r.world, wall, rig_position(&r, 4 + 0.1 / sin(half), 1.5, 0),
                ls_quat_mul(r.frame, ls_quat_from_axis_angle((ls_vec3){0, 1, 0}, (float)(side * half)))));
        }
        const spot end = rig_walk(&r, 4, 0.1, 120);
        const double sine = sin(DEGREES(degrees) / 2), cosine = cos(DEGREES(degrees) / 2);
        NEAR(end.x, 4 - (_i & RIG_BOX ? 0.3 * (sine + cosine) + 0.01 : WALKER_REACH) / sine, 0.01);
        expect_stillness(&r);
        rig_close(&r);
    }
}
END_TEST

START_TEST(a_gutter_of_steep_slopes_bears_it_and_it_can_walk_along)
{
    rig r = rig_open(_i);
    rig_ramp(&r, 0, 0, 60);
    rig_ramp(&r, 0, 0, -55);
    rig_walker(&r, 0.2, 2, 0);
    const spot rest = rig_walk(&r, 0, 0, 90);
    expect_stillness(&r);
    const spot end = rig_walk(&r, 0, 2, 60);
    NEAR(end.z, 2, 0.01);
    NEAR(end.y, rest.y, 0.005);
    rig_close(&r);
}
END_TEST

START_TEST(a_sloping_ceiling_stops_it_and_a_low_one_keeps_it_off_a_step)
{
    rig r = rig_open_furnished(_i);
    rig_ramp(&r, 2, 1.82, 170);
    const spot end = rig_walk(&r, 4, 0, 60);
    NEAR(end.x, _i & RIG_BOX ? 1.7 : 2 - WALKER_REACH * tan(DEGREES(5)), 0.01);
    NEAR(end.y, 0, WALKER_SLACK);
    expect_stillness(&r);
    rig_close(&r);
    for (int fits = 0; fits < 2; ++fits) {
        r = rig_open_furnished(_i);
        rig_wall(&r, (spot){1, 0, -2}, (spot){9, 0.2, 2});
        rig_wall(&r, (spot){-1, fits ? 2.03 : 1.95, -2}, (spot){9, 3, 2});
        ck_assert_int_eq(rig_walk(&r, 2, 0, 60).x > 1, fits);
        rig_close(&r);
    }
}
END_TEST

START_TEST(crouching_gets_it_under_a_beam_and_it_stands_only_when_there_is_room)
{
    rig r = rig_open_furnished(_i);
    rig_wall(&r, (spot){1, 1.2, -2}, (spot){3, 2, 2});
    NEAR(rig_walk(&r, 2, 0, 60).x, 1 - WALKER_REACH, WALKER_SLACK);
    must(ls_character_set_height(r.world, r.walker, r.scale));
    NEAR(rig_walk(&r, 2, 0, 30).x, 2 - WALKER_REACH, 0.003);
    must(ls_character_set_height(r.world, r.walker, 1.8f * r.scale));
    for (int step = 0; step < 60; ++step) {
        const double from = rig_place_of(&r, r.walker).x;
        NEAR(rig_walk(&r, 2, 0, 1).y, 0, WALKER_SLACK);
        const ls_character_state state = walker_state(&r);
        const bool is_low = from < 3 + WALKER_REACH;
        ck_assert(state.height == (is_low ? 1 : 1.8f) * r.scale &&
                  state.outcome == (is_low ? LS_CHARACTER_NO_HEADROOM : 0));
    }
    NEAR(rig_walk(&r, -2, 0, 60).x, 3 + WALKER_REACH, WALKER_SLACK);
    rig_close(&r);
}
END_TEST

START_TEST(no_speed_takes_it_through_a_thin_wall_or_floor)
{
    rig r = rig_open(_i);
    rig_wall(&r, (spot){-30, -0.002, -5}, (spot){30, 0, 5});
    rig_wall(&r, (spot){20, 0, -5}, (spot){20.002, 3, 5});
    rig_walker(&r, 0, 20, 0);
    must(ls_character_jump(r.world, r.walker, rig_vector(&r, 0, -490, 0)));
    NEAR(rig_walk(&r, 0, 0, 5).y, 0, WALKER_SLACK);
    NEAR(rig_walk(&r, 490, 0, 1).x, 490 / 60.0, 0.003);
    NEAR(rig_walk(&r, 5000, 0, 5).x, 20 - WALKER_REACH, WALKER_SLACK);
    rig_close(&r);
}
END_TEST

START_TEST(it_gets_out_of_a_floor_and_a_wall_by_the_shortest_way)
{
    rig r = rig_open(_i);
    rig_wall(&r, (spot){-5, -2, -5}, (spot){5, 0, 5});
    rig_wall(&r, (spot){1, 0, -5}, (spot){3, 4, 5});
    r.def.flags = LS_CHARACTER_NO_RECOVERY;
    const ls_body buried = rig_walker(&r, -2, -0.1, 0);
    r.def.flags = 0;
    rig_walker(&r, 0.9, -0.6, 0);
    const spot end = rig_walk(&r, 0, 0, 1);
    NEAR(distance_between(end, (spot){1 - WALKER_REACH, 0, 0}), 0, WALKER_SLACK);
    ck_assert(!(walker_state(&r).outcome & LS_CHARACTER_STUCK) && length_of(walker_state(&r).free_velocity) == 0);
    NEAR(rig_place_of(&r, buried).y, -0.1, 1e-4);
    rig_close(&r);
}
END_TEST

START_TEST(displacements_add_up_and_last_one_step)
{
    rig r = rig_open_furnished(_i);
    must(ls_character_move(r.world, r.walker, rig_vector(&r, 0.5, -0.1, 0)));
    must(ls_character_move(r.world, r.walker, rig_vector(&r, 0.25, 0, 1)));
    NEAR(distance_between(rig_walk(&r, 0, 0, 5), (spot){0.75, 0, 1}), 0, 1e-3);
    rig_close(&r);
}
END_TEST

static double heading(const rig *r, float alpha)
{
    ls_render_pose pose;
    must(ls_world_render_poses(r->world, alpha, &r->walker, 1, &pose));
    const spot ahead = rig_spot(r, ls_quat_rotate(pose.rotation, (ls_vec3){0, 0, 1}));
    return atan2(ahead.x, ahead.z);
}

START_TEST(a_turn_takes_one_step_is_drawn_smoothly_and_does_not_disturb_the_walk)
{
    rig r = rig_open_furnished(_i % RIG_VARIANTS);
    const double speed = _i < RIG_VARIANTS ? 0 : 3;
    rig_walk(&r, speed, 0, 59);
    must(ls_character_turn(r.world, r.walker, ls_quat_mul(r.frame, ls_quat_from_axis_angle((ls_vec3){0, 1, 0}, 1))));
    NEAR(heading(&r, 1), 0, 1e-4);
    NEAR(distance_between(rig_walk(&r, speed, 0, 1), (spot){speed, 0, 0}), 0, 2e-3);
    ck_assert_uint_eq(walker_state(&r).footing, LS_FOOTING_GROUND);
    for (int quarter = 0; quarter <= 4; ++quarter) NEAR(heading(&r, (float)quarter / 4), quarter / 4.0, 1e-4);
    run_steps(r.world, 2);
    NEAR(heading(&r, 0.5f), 1, 1e-4);
    ck_assert_int_eq(ls_character_turn(r.world, r.walker, (ls_quat){0, 0, 0, 0}), LS_ERROR_INVALID);
    rig_close(&r);
}
END_TEST

START_TEST(it_steps_over_the_sill_of_a_door_that_it_just_fits)
{
    const double speed = paces[_i / RIG_VARIANTS];
    for (int trial = 0; trial < 4; ++trial) {
        const int fits = trial % 2, slants = trial / 2;
        rig r = rig_open_furnished(_i % RIG_VARIANTS);
        rig_wall(&r, (spot){0.5, 0, -5}, (spot){0.7, 0.15, 5});
        rig_wall(&r, (spot){0.5, fits ? 1.98 : 1.93, -5}, (spot){0.7, 3, 5});
        const spot end = rig_walk(&r, speed, slants * speed, steps_for(1.4, speed));
        if (fits) ck_assert_double_gt(end.x, 0.7 + WALKER_REACH);
        if (!fits) ck_assert_double_lt(end.x, 0.5);
        rig_close(&r);
    }
}
END_TEST

START_TEST(jumping_does_not_get_it_up_a_wall_whose_courses_are_not_quite_flush)
{
    const double inset = _i & RIG_BOX ? 0.002 : 0.03;
    rig r = rig_open_furnished(_i);
    for (int i = 0; i < 6; ++i) rig_wall(&r, (spot){1 + inset * i, 0.5 * i, -5}, (spot){2, 0.5 * (i + 1), 5});
    for (int step = 0; step < 240; ++step) {
        if (walker_state(&r).footing == LS_FOOTING_GROUND)
            must(ls_character_jump(r.world, r.walker, rig_vector(&r, 0, 4, 0)));
        ck_assert_double_lt(rig_walk(&r, 4, 0.5, 1).y, 16 / (2 * GRAVITY) + 0.01);
    }
    rig_close(&r);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, at_4_m_s_into_a_wall_at_45_degrees_it_slides_at_2_83_across_every_seam, 0,
                          RIG_VARIANTS);
    add_sampled_loop_test(tests, it_climbs_a_step_of_25_cm_and_not_one_of_35_at_any_pace_and_angle, 0,
                          RIG_VARIANTS * PACES);
    add_sampled_loop_test(tests, it_climbs_a_ramp_of_40_degrees_and_not_one_of_50, 0, RIG_VARIANTS * PACES);
    add_sampled_loop_test(tests, neither_walking_along_nor_jumping_gets_it_up_a_steep_slope, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, it_slides_down_a_steep_slope_at_g_sin_theta, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, it_goes_up_and_down_stairs_at_its_own_pace_and_never_leaves_them, 0,
                          RIG_VARIANTS * PACES);
    add_sampled_loop_test(tests, it_steps_over_a_log, 0, RIG_VARIANTS * PACES);
    add_sampled_loop_test(tests, snapping_keeps_it_on_a_slope_that_it_would_otherwise_run_off, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, it_falls_from_a_ledge_higher_than_it_snaps, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, a_jump_follows_its_parabola_and_a_ceiling_cuts_it_short, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, it_comes_to_rest_in_a_corner_of_any_angle, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, a_gutter_of_steep_slopes_bears_it_and_it_can_walk_along, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, a_sloping_ceiling_stops_it_and_a_low_one_keeps_it_off_a_step, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, crouching_gets_it_under_a_beam_and_it_stands_only_when_there_is_room, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, no_speed_takes_it_through_a_thin_wall_or_floor, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, it_gets_out_of_a_floor_and_a_wall_by_the_shortest_way, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, displacements_add_up_and_last_one_step, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, a_turn_takes_one_step_is_drawn_smoothly_and_does_not_disturb_the_walk, 0,
                          2 * RIG_VARIANTS);
    add_sampled_loop_test(tests, it_steps_over_the_sill_of_a_door_that_it_just_fits, 0, RIG_VARIANTS * PACES);
    add_sampled_loop_test(tests, jumping_does_not_get_it_up_a_wall_whose_courses_are_not_quite_flush, 0, RIG_VARIANTS);
}
