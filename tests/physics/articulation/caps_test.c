/* A link's own speed caps. */
#include "support/linkages.h"

#include <math.h>

static const spot origin = {0, 0, 0};

static void set_caps(ls_world *world, ls_body body, float speed, float angular_speed)
{
    ls_body_def def = ls_body_default();
    if (speed > 0) def.max_speed = speed;
    if (angular_speed > 0) def.max_angular_speed = angular_speed;
    must(ls_body_set_options(world, body, &def));
}

/* The capped link is light, and the heavy one that it is fixed to must be held back with it. */
START_TEST(a_light_link_at_its_cap_holds_back_a_heavy_slide)
{
    ls_world *world = new_workshop(true);
    const ls_body heavy = add_rod(world, origin, (spot){1, 0, 0}, 0.2f, 100);
    const ls_body light = add_rod(world, (spot){1, 0, 0}, (spot){2, 0, 0}, 0.1f, 1);
    add_link(world, LS_JOINT_SLIDER, add_ground(world), heavy, origin, Y_AXIS);
    const ls_joint weld = add_link(world, LS_JOINT_FIXED, heavy, light, (spot){1, 0, 0}, X_AXIS);
    set_caps(world, light, 2, 0);
    must(ls_body_set_velocity(world, heavy, (ls_vec3){0, -30, 0}));
    run_steps(world, 60);
    ck_assert_double_eq_tol(position_of(world, light).y, -2, 0.01);
    ck_assert_double_eq_tol(state_of(world, heavy).velocity.y, -2, 0.01);
    ck_assert_double_lt(gap_of(world, weld), 1e-5);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_chain_whose_links_have_one_cap_falls_at_it_and_keeps_its_shape)
{
    ls_world *world = new_workshop(true);
    ls_body links[6];
    for (int i = 0; i < 6; ++i) {
        links[i] = add_rod(world, (spot){i, 0, 0}, (spot){i + 1, 0, 0}, 0.1f, (float)(1 + i * i));
        set_caps(world, links[i], 3, 0);
        if (i) add_link(world, LS_JOINT_BALL, links[i - 1], links[i], (spot){i, 0, 0}, X_AXIS);
    }
    run_steps(world, 120);
    for (int i = 0; i < 6; ++i)
        ck_assert_double_eq_tol(position_of(world, links[i]).y, -(2 * 3 - 9 / (2 * GRAVITY)), 0.02);
    ls_world_destroy(world);
}
END_TEST

/* Pushed by a torque, or by a motor that would go faster. */
START_TEST(a_wheel_turns_no_faster_than_its_cap)
{
    ls_world *world = new_workshop(false);
    const ls_body wheel = add_dynamic(world, weighing(ls_shape_sphere(0.5f), 10), 0, 0, 0);
    const ls_joint axle = add_link(world, LS_JOINT_HINGE, add_ground(world), wheel, origin, Z_AXIS);
    set_caps(world, wheel, 0, 2);
    if (_i) must(ls_joint_set_motor(world, axle, LS_AXIS_TWIST, (ls_joint_motor){10, 1000}));
    for (int step = 0; step < 60; ++step) {
        if (!_i) must(ls_body_apply_torque(world, wheel, (ls_vec3){0, 0, 1000}));
        run_steps(world, 1);
    }
    ck_assert_double_eq_tol(axis_of(world, axle, LS_AXIS_TWIST).position, 2, 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_kinematic_base_carries_a_link_past_its_cap)
{
    ls_world *world = new_workshop(false);
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, 0, 0);
    def.velocity.x = 5;
    const ls_body base = add_solid(world, def, ls_shape_sphere(0.1f));
    const ls_body rod = add_rod(world, origin, (spot){0, 1, 0}, 0.1f, 1);
    const ls_joint weld = add_link(world, LS_JOINT_FIXED, base, rod, origin, X_AXIS);
    set_caps(world, rod, 1, 0);
    run_steps(world, 60);
    ck_assert_double_eq_tol(position_of(world, rod).x, 5, 1e-3);
    ck_assert_double_lt(gap_of(world, weld), 1e-5);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_light_link_at_its_cap_holds_back_a_heavy_slide);
    tcase_add_test(tests, a_chain_whose_links_have_one_cap_falls_at_it_and_keeps_its_shape);
    tcase_add_loop_test(tests, a_wheel_turns_no_faster_than_its_cap, 0, 2);
    tcase_add_test(tests, a_kinematic_base_carries_a_link_past_its_cap);
}
