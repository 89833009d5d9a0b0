/* Articulations among other things: contacts, ordinary joints, sweeps and sleep. */
#include "support/linkages.h"
#include "support/vehicles.h"

#include <math.h>

static const spot origin = {0, 0, 0};

/* Two cubes of 0.5 m and 10 kg in a row along x, about that point. Returns the base. */
static ls_body add_pair(ls_world *world, spot at, uint32_t type, float restitution, ls_body *link)
{
    ls_shape_def cube = weighing(ls_shape_box(0.25f, 0.25f, 0.25f), 10);
    cube.restitution = restitution;
    const ls_body base = add_dynamic(world, cube, at.x - 0.3, at.y, at.z);
    *link = add_dynamic(world, cube, at.x + 0.3, at.y, at.z);
    add_link(world, type, base, *link, at, Z_AXIS);
    return base;
}

/* The tray is held by a fixed joint, a limit, a brake or a stiff motor on a slider, or a limit on a hinge. */
START_TEST(a_light_link_carries_a_box_of_a_thousand_times_its_mass)
{
    const uint32_t type = (uint32_t[]){LS_JOINT_FIXED, LS_JOINT_SLIDER, LS_JOINT_SLIDER, LS_JOINT_HINGE}[_i];
    ls_world *world = new_world();
    const ls_body tray = add_dynamic(world, weighing(ls_shape_box(1, 0.05f, 1), 1), 0, -0.05, 0);
    const ls_joint joint = add_link(world, type, add_ground(world), tray, (spot){-1, 0, 0}, _i == 3 ? Z_AXIS : Y_AXIS);
    if (_i % 2)
        must(ls_joint_set_limit(world, joint, _i == 3 ? LS_AXIS_TWIST : LS_AXIS_X, (ls_joint_limit){0, 1, 0, 0}));
    if (_i == 2) must(ls_joint_set_motor(world, joint, LS_AXIS_X, (ls_joint_motor){0, 1e6f}));
    const ls_body box = add_dynamic(world, weighing(unit_cube(), 1000), 0.2, 0.6, 0);
    double lowest = 1;
    for (int step = 0; step < 120; ++step) {
        run_steps(world, 1);
        lowest = fmin(lowest, position_of(world, box).y);
    }
    ck_assert_double_gt(lowest, 0.5 - 0.02);
    ck_assert_double_eq_tol(position_of(world, box).y, 0.5, 2e-3);
    ck_assert_double_eq_tol(joint_state_of(world, joint).force.y, 1001 * GRAVITY, 30);
    ck_assert(state_of(world, box).asleep && state_of(world, tray).asleep);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_lift_too_weak_for_its_load_sinks_at_the_rate_that_is_left)
{
    ls_world *world = new_workshop(true);
    const ls_body tray = add_dynamic(world, weighing(ls_shape_box(1, 0.05f, 1), 5), 0, -0.05, 0);
    const ls_joint joint = add_link(world, LS_JOINT_SLIDER, add_ground(world), tray, origin, Y_AXIS);
    const ls_body box = add_dynamic(world, weighing(unit_cube(), 95), 0, 0.5, 0);
    must(ls_joint_set_motor(world, joint, LS_AXIS_X, (ls_joint_motor){0, 2000}));
    run_steps(world, 30);
    must(ls_joint_set_motor(world, joint, LS_AXIS_X, (ls_joint_motor){0, 800}));
    run_steps(world, 60);
    ck_assert_double_eq_tol(state_of(world, box).velocity.y, 8 - GRAVITY, 0.02);
    ck_assert_double_eq_tol(position_of(world, box).y - position_of(world, tray).y, 0.55, 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(it_slides_to_a_stop_after_v_squared_over_two_mu_g_then_sleeps_and_wakes_as_one)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_body link;
    const ls_body base = add_pair(world, (spot){0, 0.25, 0}, LS_JOINT_HINGE, 0, &link);
    must(ls_body_apply_impulse(world, link, (ls_vec3){80, 0, 0}));
    run_steps(world, 120);
    ck_assert_double_eq_tol(totals_of(world).center.x, 16 / (2 * 0.6 * GRAVITY), 0.03);
    ck_assert(state_of(world, base).asleep && state_of(world, link).asleep);
    must(ls_body_wake(world, link, 0));
    ck_assert(!state_of(world, base).asleep);
    ls_world_destroy(world);
}
END_TEST

/* The other is a plain body or a second articulation, of the same mass. */
START_TEST(a_collision_moves_the_whole_articulation)
{
    const float restitution = _i / 2 ? 1 : 0;
    ls_world *world = new_workshop(false);
    ls_body link, other_link;
    const ls_body base = add_pair(world, origin, LS_JOINT_FIXED, restitution, &link);
    const ls_body other = _i % 2 ? add_pair(world, (spot){2, 0, 0}, LS_JOINT_FIXED, 0, &other_link)
                                 : add_dynamic(world, weighing(unit_cube(), 20), 2, 0, 0);
    must(ls_body_apply_impulse(world, other, (ls_vec3){-40, 0, 0}));
    run_steps(world, 60);
    ck_assert_double_eq_tol(state_of(world, base).velocity.x, -1 - restitution, 0.03);
    ck_assert_double_eq_tol(totals_of(world).momentum.x, -40, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_gripper_holds_a_box_by_friction_if_it_squeezes_hard_enough)
{
    const double needed = 20 * GRAVITY / (2 * 0.6);
    ls_world *world = new_workshop(true);
    const ls_body palm = add_dynamic(world, ls_shape_sphere(0.05f), 0, 1, 0);
    add_link(world, LS_JOINT_FIXED, add_ground(world), palm, (spot){0, 1, 0}, X_AXIS);
    const ls_body box = add_dynamic(world, weighing(ls_shape_box(0.2f, 0.2f, 0.2f), 20), 0, 0, 0);
    for (int side = -1; side < 2; side += 2) {
        const ls_body finger = add_dynamic(world, weighing(ls_shape_box(0.02f, 0.5f, 0.1f), 0.2f), 0.22 * side, 0, 0);
        const ls_joint joint = add_link(world, LS_JOINT_SLIDER, palm, finger, origin, X_AXIS);
        must(ls_joint_set_motor(world, joint, LS_AXIS_X,
                                (ls_joint_motor){-0.2f * (float)side, (float)(needed * (_i ? 0.8 : 1.2))}));
    }
    run_steps(world, _i ? 24 : 120);
    ck_assert_double_eq_tol(state_of(world, box).velocity.y, _i ? -0.2 * GRAVITY * 0.4 : 0, _i ? 0.15 : 1e-3);
    if (!_i) ck_assert_double_gt(position_of(world, box).y, -0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(two_links_of_one_articulation_stop_each_other)
{
    ls_world *world = new_workshop(false);
    const ls_body palm = add_dynamic(world, ls_shape_sphere(0.2f), 0, 1, 0);
    ls_body jaws[2];
    for (int i = 0; i < 2; ++i) {
        jaws[i] = add_dynamic(world, weighing(ls_shape_box(0.1f, 0.1f, 0.1f), 1), i - 0.5, 0, 0);
        const ls_joint joint = add_link(world, LS_JOINT_SLIDER, palm, jaws[i], origin, X_AXIS);
        must(ls_joint_set_motor(world, joint, LS_AXIS_X, (ls_joint_motor){i ? -1 : 1, 20}));
    }
    run_steps(world, 90);
    ck_assert_double_eq_tol(position_of(world, jaws[1]).x - position_of(world, jaws[0]).x, 0.2, 2e-3);
    ck_assert_double_lt(distance_between(totals_of(world).momentum, origin), 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(it_rides_a_moving_kinematic_platform)
{
    ls_world *world = new_world();
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, -0.5, 0);
    def.velocity = (ls_vec3){1, 0.5f, 0};
    const ls_body platform = add_solid(world, def, ls_shape_box(3, 0.5f, 3));
    ls_body link;
    add_pair(world, (spot){0, 0.25, 0}, LS_JOINT_BALL, 0, &link);
    run_steps(world, 120);
    ck_assert_double_eq_tol(state_of(world, link).velocity.x, 1, 1e-3);
    ck_assert_double_eq_tol(position_of(world, link).y - position_of(world, platform).y, 0.75, 2e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(an_ordinary_joint_hangs_a_load_from_a_link)
{
    ls_world *world = new_world();
    const ls_body arm = add_rod(world, origin, (spot){2, 0, 0}, 0.1f, 2);
    const ls_joint shoulder = add_link(world, LS_JOINT_FIXED, add_ground(world), arm, origin, Z_AXIS);
    const ls_body load = add_dynamic(world, weighing(ls_shape_sphere(0.2f), 50), 2, -1, 0);
    const ls_joint hook = join_at(world, arm, load, 2, 0, 0);
    run_steps(world, 120);
    ck_assert_double_lt(gap_of(world, hook), 0.01);
    ck_assert_double_eq_tol(joint_state_of(world, shoulder).torque.z, GRAVITY * (2 * 1 + 50 * 2), 5);
    ls_world_destroy(world);
}
END_TEST

/* A parallelogram's bar does not turn, so it swings as a mass at the end of its two cranks. */
START_TEST(an_ordinary_joint_closes_a_loop)
{
    const spot ends[2] = {{0.6, -0.8, 0}, {2.6, -0.8, 0}};
    ls_world *world = new_workshop(true);
    const ls_body ground = add_ground(world), bar = add_rod(world, ends[0], ends[1], 0.05f, 2);
    const ls_body left = add_rod(world, origin, ends[0], 0.05f, 1),
                  right = add_rod(world, (spot){2, 0, 0}, ends[1], 0.05f, 1);
    add_link(world, LS_JOINT_HINGE, ground, left, origin, Z_AXIS);
    add_link(world, LS_JOINT_HINGE, ground, right, (spot){2, 0, 0}, Z_AXIS);
    add_link(world, LS_JOINT_HINGE, left, bar, ends[0], Z_AXIS);
    const ls_joint closing = add_placed(world, ls_joint_default(LS_JOINT_HINGE, bar, right), ends[1], Z_AXIS);
    double fastest = 0, gap = 0;
    for (int step = 0; step < 180; ++step) {
        run_steps(world, 1);
        fastest = fmax(fastest, length_of(state_of(world, bar).velocity));
        gap = fmax(gap, gap_of(world, closing));
    }
    ck_assert_double_eq_tol(fastest, sqrt(2 * GRAVITY * 0.2 * 3 / (2 + 2 / 3.0)), 0.02);
    ck_assert_double_lt(gap, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_fast_articulation_neither_passes_a_thin_wall_nor_parts)
{
    enum { LINKS = 5 };
    ls_world *world = new_workshop(false);
    add_solid(world, body_at(LS_BODY_STATIC, 5, 0, 0), ls_shape_box(0.01f, 50, 50));
    ls_body bodies[LINKS];
    ls_joint joints[LINKS];
    for (int i = 0; i < LINKS; ++i) {
        const spot from = {0.3 * i, 0.2 * i, 0};
        bodies[i] = add_rod(world, from, (spot){from.x + 0.3, from.y + 0.2, 0}, 0.08f, 1);
        if (i) joints[i] = add_link(world, LS_JOINT_BALL, bodies[i - 1], bodies[i], from, X_AXIS);
        must(ls_body_set_velocity(world, bodies[i], (ls_vec3){(float[]){10, 40, 120}[_i], 0, 0}));
    }
    const double energy = totals_of(world).kinetic;
    double farthest = 0, gap = 0, most = 0;
    for (int step = 0; step < 90; ++step) {
        run_steps(world, 1);
        for (int i = 0; i < LINKS; ++i) farthest = fmax(farthest, position_of(world, bodies[i]).x);
        for (int i = 1; i < LINKS; ++i) gap = fmax(gap, gap_of(world, joints[i]));
        most = fmax(most, totals_of(world).kinetic);
    }
    ck_assert(farthest > 4.7 && farthest < 5);
    ck_assert_double_lt(gap, 1e-4);
    ck_assert_double_lt(most, 1.01 * energy);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_lift_bears_the_weight_of_a_car_that_is_parked_on_it)
{
    ls_world *world = new_workshop(true);
    const ls_body deck = add_dynamic(world, weighing(ls_shape_box(2, 0.1f, 3), 600), 0, -0.1, 0);
    const ls_joint ram = add_link(world, LS_JOINT_SLIDER, add_ground(world), deck, origin, Y_AXIS);
    must(ls_joint_set_motor(world, ram, LS_AXIS_X, (ls_joint_motor){0.25f, 1e5f}));
    const ls_body car = add_preset(world, LS_PRESET_CAR, 0, body_at(LS_BODY_DYNAMIC, 0, 0, 0));
    run_steps(world, 240);
    ck_assert_double_eq_tol(position_of(world, car).y, 1, 0.02);
    ck_assert_double_eq_tol(link_state_of(world, ram).force.x, totals_of(world).mass * GRAVITY, 50);
    ls_world_destroy(world);
}
END_TEST

/* A plane, a height field, a hull, or a cylinder's top. */
START_TEST(it_comes_to_rest_on_any_kind_of_ground)
{
    const float heights[9] = {0};
    const ls_vec3 corners[] = {{-3, 0, -3}, {3, 0, -3}, {0, 0, 4}, {0, -2, 0}};
    const ls_height_field_def field = {sizeof field, 3, 3, 2, 2, heights, NULL};
    ls_asset *assets[2] = {NULL, NULL};
    must(ls_height_field_create(&field, NULL, &assets[0], NULL));
    must(ls_hull_create(corners, 4, NULL, &assets[1], NULL));
    const ls_shape_def grounds[] = {ls_shape_plane(), ls_shape_height_field(assets[0]), ls_shape_hull(assets[1]),
                                    ls_shape_cylinder(3, 1)};
    ls_world *world = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, _i == 1 ? -2 : 0, _i == 3 ? -1 : 0, _i == 1 ? -2 : 0), grounds[_i]);
    ls_body link;
    const ls_body base = add_pair(world, (spot){0, 1, 0}, LS_JOINT_BALL, 0, &link);
    run_steps(world, 150);
    ck_assert_double_eq_tol(position_of(world, base).y, 0.25, 2e-3);
    ck_assert_double_eq_tol(position_of(world, link).y, 0.25, 2e-3);
    ck_assert(state_of(world, link).asleep);
    ls_world_destroy(world);
    for (int i = 0; i < 2; ++i) ls_asset_release(assets[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_lift_bears_the_weight_of_a_car_that_is_parked_on_it);
    tcase_add_loop_test(tests, it_comes_to_rest_on_any_kind_of_ground, 0, 4);
    tcase_add_loop_test(tests, a_light_link_carries_a_box_of_a_thousand_times_its_mass, 0, 4);
    tcase_add_test(tests, a_lift_too_weak_for_its_load_sinks_at_the_rate_that_is_left);
    tcase_add_test(tests, it_slides_to_a_stop_after_v_squared_over_two_mu_g_then_sleeps_and_wakes_as_one);
    tcase_add_loop_test(tests, a_collision_moves_the_whole_articulation, 0, 4);
    tcase_add_loop_test(tests, a_gripper_holds_a_box_by_friction_if_it_squeezes_hard_enough, 0, 2);
    tcase_add_test(tests, two_links_of_one_articulation_stop_each_other);
    tcase_add_test(tests, it_rides_a_moving_kinematic_platform);
    tcase_add_test(tests, an_ordinary_joint_hangs_a_load_from_a_link);
    tcase_add_test(tests, an_ordinary_joint_closes_a_loop);
    tcase_add_loop_test(tests, a_fast_articulation_neither_passes_a_thin_wall_nor_parts, 0, 3);
}
