#include "support/worlds.h"

#include <math.h>

static ls_world *world;

static void set_up(void)
{
    world = new_world_with((ls_vec3){0, 0, 0}, true);
}

static void tear_down(void)
{
    ls_world_destroy(world);
}

static ls_body add_mover(uint32_t flags)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 1e6, 0, 10.0 * stats_of(world).bodies);
    def.velocity.x = 6;
    def.flags = flags;
    return add_solid(world, def, unit_cube());
}

/* From where it began. */
static float drawn_x(ls_body body, float alpha)
{
    ls_render_pose pose;
    must(ls_world_render_poses(world, alpha, &body, 1, &pose));
    return ls_position_difference(pose.position, ls_position_from_doubles(1e6, 0, 0)).x;
}

static uint32_t count_moved(uint64_t *cursor)
{
    ls_render_pose poses[8];
    uint32_t count;
    must(ls_world_moved_poses(world, 0.5f, cursor, poses, 8, &count));
    return count;
}

START_TEST(uneven_frames_add_up_to_exactly_the_steps_of_their_time)
{
    ls_accumulator clock = {.rate = 60, .max_steps = 4};
    uint64_t steps = 0, elapsed = 0;
    for (uint64_t frame = 0; frame < 100000; ++frame) {
        const uint64_t length = frame * 2654435761U % 40000000;
        elapsed += length;
        steps += ls_accumulator_advance(&clock, length);
    }
    ck_assert_uint_eq(steps, elapsed * 60 / 1000000000);
    ck_assert_double_eq_tol(ls_accumulator_alpha(&clock), (double)(elapsed * 60 % 1000000000) / 1e9, 1e-7);
    ck_assert_uint_eq(clock.dropped_steps, 0);
}
END_TEST

START_TEST(a_stall_is_dropped_and_not_caught_up)
{
    ls_accumulator clock = {.rate = 100, .max_steps = 4};
    ck_assert_uint_eq(ls_accumulator_advance(&clock, 2005000000), 4);
    ck_assert(clock.dropped_steps == 196 && ls_accumulator_alpha(&clock) == 0.5f);
    ck_assert_uint_eq(ls_accumulator_advance(&clock, 4999999), 0);
    ck_assert(ls_accumulator_alpha(&clock) < 1);
    clock.rate = UINT32_MAX;
    ck_assert_uint_eq(ls_accumulator_advance(&clock, UINT64_MAX), 4);
}
END_TEST

START_TEST(each_body_is_drawn_behind_ahead_or_in_place_as_it_chooses)
{
    const ls_body behind = add_mover(0), ahead = add_mover(LS_BODY_EXTRAPOLATE);
    const ls_body in_place = add_mover(LS_BODY_NO_SMOOTHING);
    ck_assert_float_eq(drawn_x(behind, 0.25f), 0);
    run_steps(world, 10);
    ck_assert_float_eq_tol(drawn_x(behind, 0.25f), 0.925f, 1e-5f);
    ck_assert_float_eq_tol(drawn_x(ahead, 0.25f), 1.025f, 1e-5f);
    ck_assert_float_eq_tol(drawn_x(in_place, 0.25f), 1, 1e-5f);
}
END_TEST

START_TEST(a_body_is_drawn_turning_about_its_centre_of_mass)
{
    ls_shape_def ball = ls_shape_sphere(0.5f);
    ball.position.x = 2;
    ls_body_def def = body_at(LS_BODY_DYNAMIC, -2, 0, 0);
    def.flags = _i ? LS_BODY_EXTRAPOLATE : 0;
    const ls_body body = add_solid(world, def, ball);
    must(ls_body_set_angular_velocity(world, body, (ls_vec3){0, 0, 30}));
    run_steps(world, 1);
    ls_render_pose pose;
    must(ls_world_render_poses(world, 0.25f, &body, 1, &pose));
    const double angle = 0.5 * (_i + 0.25);
    const ls_vec3 origin = ls_position_difference(pose.position, (ls_position){0, 0, 0});
    ck_assert_double_eq_tol(2 * atan2f(pose.rotation.z, pose.rotation.w), angle, 2e-3);
    ck_assert_double_lt(distance_between(spot_of(origin), (spot){-2 * cos(angle), -2 * sin(angle), 0}), 4e-3);
}
END_TEST

START_TEST(a_teleport_or_a_restore_is_not_smoothed)
{
    const ls_body body = add_mover(0), other = add_mover(0);
    ls_snapshot *snapshot = NULL;
    run_steps(world, 10);
    must(ls_world_save(world, &snapshot));
    run_steps(world, 10);
    must(ls_body_set_pose(world, body, ls_position_from_doubles(1e6 + 50, 0, 0), (ls_quat){0, 0, 0, 1}));
    ck_assert_float_eq(drawn_x(body, 0.5f), 50);
    ck_assert_float_eq_tol(drawn_x(other, 0.5f), 1.95f, 1e-5f);
    must(ls_world_restore(world, snapshot));
    ck_assert_float_eq_tol(drawn_x(other, 0.5f), 1, 1e-5f);
    run_steps(world, 1);
    ck_assert_float_eq_tol(drawn_x(body, 0.5f), 1.05f, 1e-5f);
    ls_snapshot_destroy(snapshot);
}
END_TEST

START_TEST(a_body_is_listed_until_it_has_been_drawn_at_rest)
{
    const ls_body wall = add_floor(world, 0), body = add_mover(0);
    uint64_t cursor = 0;
    ls_snapshot *snapshot = NULL;
    ck_assert_uint_eq(count_moved(&cursor), 2);
    run_steps(world, 1);
    must(ls_body_sleep(world, body));
    ck_assert_uint_eq(count_moved(&cursor), 1);
    ck_assert_float_eq_tol(drawn_x(body, 0.5f), 0.05f, 1e-5f);
    run_steps(world, 3);
    ck_assert_uint_eq(count_moved(&cursor), 1);
    ck_assert_float_eq_tol(drawn_x(body, 0.5f), 0.1f, 1e-5f);
    ck_assert_uint_eq(count_moved(&cursor), 0);
    must(ls_world_save(world, &snapshot));
    must(ls_body_set_pose(world, wall, (ls_position){0, 0, 0}, (ls_quat){0, 0, 0, 1}));
    run_steps(world, 3);
    ck_assert_uint_eq(count_moved(&cursor), 1);
    must(ls_world_restore(world, snapshot));
    ck_assert_uint_eq(count_moved(&cursor), 2);
    ck_assert_uint_eq(count_moved(&cursor), 0);
    ls_snapshot_destroy(snapshot);
}
END_TEST

START_TEST(a_bad_request_for_poses_is_refused)
{
    const ls_body bodies[2] = {{404}, add_mover(0)};
    ls_render_pose poses[2];
    uint64_t cursor = 0;
    uint32_t count;
    ck_assert_int_eq(ls_world_render_poses(world, NAN, bodies, 2, poses), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_world_render_poses(world, 0, bodies, 2, poses), LS_ERROR_NOT_FOUND);
    ck_assert(poses[0].body.key == 0 && poses[1].body.key == bodies[1].key);
    ck_assert_int_eq(ls_world_moved_poses(world, 0, &cursor, NULL, 0, &count), LS_ERROR_LIMIT);
    ck_assert(count == 1 && cursor == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, uneven_frames_add_up_to_exactly_the_steps_of_their_time);
    tcase_add_test(tests, a_stall_is_dropped_and_not_caught_up);
    tcase_add_test(tests, each_body_is_drawn_behind_ahead_or_in_place_as_it_chooses);
    tcase_add_loop_test(tests, a_body_is_drawn_turning_about_its_centre_of_mass, 0, 2);
    tcase_add_test(tests, a_teleport_or_a_restore_is_not_smoothed);
    tcase_add_test(tests, a_body_is_listed_until_it_has_been_drawn_at_rest);
    tcase_add_test(tests, a_bad_request_for_poses_is_refused);
}
