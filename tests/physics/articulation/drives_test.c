/* Limits, springs and motors on links. */
#include "support/linkages.h"

#include <math.h>

static const spot origin = {0, 0, 0}, tip = {1, 0, 0};

/* A rod of 3 kg and 1 m along x, so of 1 kg m^2 about its end, on a joint about z. */
static ls_joint add_arm(ls_world *world, uint32_t type)
{
    return add_link(world, type, add_ground(world), add_rod(world, origin, tip, 0.02f, 3), origin, Z_AXIS);
}

START_TEST(a_motor_reaches_its_speed_no_sooner_than_its_force_allows)
{
    const uint32_t type = (uint32_t[]){LS_JOINT_HINGE, LS_JOINT_SLIDER, LS_JOINT_BALL}[_i];
    const float force = type == LS_JOINT_SLIDER ? 6 : 2;
    ls_world *world = new_workshop(false);
    const ls_joint joint = add_arm(world, type);
    if (type == LS_JOINT_BALL)
        must(ls_joint_set_rotation_motor(world, joint, (ls_joint_rotation_motor){{3, 0, 0}, force}));
    else
        must(ls_joint_set_motor(world, joint, _i ? LS_AXIS_X : LS_AXIS_TWIST, (ls_joint_motor){3, force}));
    run_steps(world, 60);
    ck_assert_double_eq_tol(link_state_of(world, joint).speed.x, 2, 0.01);
    ck_assert_double_eq_tol(link_state_of(world, joint).force.x, force, 0.01);
    run_steps(world, 60);
    ck_assert_double_eq_tol(link_state_of(world, joint).speed.x, 3, 1e-4);
    ck_assert_double_eq_tol(link_state_of(world, joint).force.x, 0, 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_brake_holds_only_a_load_within_its_torque)
{
    const double moment = 3 * GRAVITY / 2;
    ls_world *world = new_workshop(true);
    const ls_joint joint = add_arm(world, LS_JOINT_HINGE);
    must(ls_joint_set_motor(world, joint, LS_AXIS_TWIST, (ls_joint_motor){0, (float)(moment * (_i ? 0.9 : 1.02))}));
    run_steps(world, _i ? 12 : 120);
    ck_assert_double_eq_tol(link_state_of(world, joint).speed.x, _i ? -0.1 * moment * 0.2 : 0, 3e-3);
    ck_assert_double_eq_tol(axis_of(world, joint, LS_AXIS_TWIST).motor_force, _i ? 0.9 * moment : moment, 0.02);
    if (!_i) ck_assert_double_eq_tol(link_state_of(world, joint).position.x, 0, 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_spring_sags_by_the_load_over_its_stiffness)
{
    const double stiffness = pow(2 * PI * 2, 2);
    ls_world *world = new_workshop(true);
    const ls_joint joint = add_arm(world, _i ? LS_JOINT_BALL : LS_JOINT_HINGE);
    if (_i)
        must(ls_joint_set_rotation_spring(
            world, joint, (ls_joint_rotation_spring){{sinf(0.25f), 0, 0, cosf(0.25f)}, 2, 1, LS_UNLIMITED}));
    else
        must(ls_joint_set_spring(world, joint, LS_AXIS_TWIST, (ls_joint_spring){0.5f, 2, 1, LS_UNLIMITED}));
    run_steps(world, 180);
    const double angle = link_state_of(world, joint).position.x;
    ck_assert_double_eq_tol(0.5 - angle, 3 * GRAVITY / 2 * cos(angle) / stiffness, 5e-4);
    ls_world_destroy(world);
}
END_TEST

/* It comes to rest where the stiffness takes up the damper's pull. */
START_TEST(a_spring_damps_toward_the_speed_of_a_motor_that_acts_through_it)
{
    const float hertz = 2, damping = 0.8f, speed = 3;
    const uint32_t axis = _i ? LS_AXIS_X : LS_AXIS_TWIST;
    ls_world *world = new_workshop(false);
    const ls_joint joint = add_arm(world, _i ? LS_JOINT_SLIDER : LS_JOINT_HINGE);
    must(ls_joint_set_spring(world, joint, axis, (ls_joint_spring){0, hertz, damping, LS_UNLIMITED}));
    must(ls_joint_set_motor(world, joint, axis, (ls_joint_motor){speed, LS_THROUGH_SPRING}));
    run_steps(world, 120);
    ck_assert_double_eq_tol(link_state_of(world, joint).position.x, damping * speed / (PI * hertz), 1e-3);
    ls_world_destroy(world);
}
END_TEST

/* Six light links and 50 kg at the end, on hinges about three axes in turn. */
START_TEST(an_arm_reaches_its_targets_within_its_torques)
{
    const float targets[6] = {0.8f, 0.6f, -1, -0.7f, 0.5f, 0.9f}, most = _i ? 2500 : LS_UNLIMITED;
    ls_world *world = new_world();
    ls_body last = add_ground(world);
    ls_joint joints[6];
    for (int i = 0; i < 6; ++i) {
        const spot from = {0.3 * i, 0, 0};
        const ls_body link = add_rod(world, from, (spot){from.x + 0.3, 0, 0}, 0.08f, i < 5 ? 1 : 50);
        joints[i] = add_link(world, LS_JOINT_HINGE, last, link, from, (ls_vec3[]){Y_AXIS, Z_AXIS, X_AXIS}[i % 3]);
        must(ls_joint_set_spring(world, joints[i], LS_AXIS_TWIST, (ls_joint_spring){targets[i], 30, 4, most}));
        last = link;
    }
    float greatest = 0;
    for (int step = 0; step < 480; ++step) {
        run_steps(world, 1);
        for (int i = 0; i < 6; ++i)
            greatest = fmaxf(greatest, fabsf(axis_of(world, joints[i], LS_AXIS_TWIST).spring_force));
    }
    ck_assert_float_le(greatest, most * 1.0001f);
    for (int i = 0; i < 6; ++i) ck_assert_float_eq_tol(link_state_of(world, joints[i]).position.x, targets[i], 5e-3f);
    ck_assert(state_of(world, last).asleep);
    ls_world_destroy(world);
}
END_TEST

START_TEST(limits_hold_a_thousandfold_load_that_falls_on_them)
{
    enum { LINKS = 4 };
    const uint32_t type = (uint32_t[]){LS_JOINT_HINGE, LS_JOINT_BALL, LS_JOINT_SLIDER}[_i];
    const uint32_t axis = (uint32_t[]){LS_AXIS_TWIST, LS_AXIS_CONE, LS_AXIS_X}[_i];
    ls_world *world = new_world();
    ls_body last = add_ground(world);
    ls_joint joints[LINKS];
    for (int i = 0; i < LINKS; ++i) {
        const spot from = {0.5 * i, 0, 0};
        const bool is_load = i + 1 == LINKS;
        const ls_body link =
            add_rod(world, from, (spot){from.x + 0.5, 0, 0}, is_load ? 0.4f : 0.1f, is_load ? 1000 : 1);
        joints[i] = add_link(world, type, last, link, from, (ls_vec3[]){Z_AXIS, X_AXIS, Y_AXIS}[_i]);
        must(ls_joint_set_limit(world, joints[i], axis, (ls_joint_limit){_i == 1 ? -LS_UNLIMITED : -0.2f, 0.2f, 0, 0}));
        last = link;
    }
    double worst = 0;
    for (int step = 0; step < 240; ++step) {
        run_steps(world, 1);
        for (int i = 0; i < LINKS; ++i) worst = fmax(worst, fabsf(axis_of(world, joints[i], axis).position) - 0.2);
    }
    ck_assert_double_lt(worst, 0.01);
    for (int i = 0; i < LINKS; ++i) ck_assert_double_eq_tol(fabsf(axis_of(world, joints[i], axis).position), 0.2, 1e-3);
    ck_assert(state_of(world, last).asleep);
    ls_world_destroy(world);
}
END_TEST

/* It is at the rim of a narrow cone, and is sent along it by several times the cone's width in a step. */
START_TEST(a_ball_that_is_flung_round_its_cone_stays_within_it)
{
    ls_world *world = new_workshop(false);
    const ls_joint joint =
        add_link(world, LS_JOINT_BALL, add_ground(world), add_rod(world, origin, tip, 0.02f, 3), origin, X_AXIS);
    must(ls_joint_set_limit(world, joint, LS_AXIS_CONE, (ls_joint_limit){-LS_UNLIMITED, 0.1f, 0, 0}));
    must(ls_link_set_position(world, joint, (ls_vec3){0, 0.1f, 0}));
    must(ls_link_set_speed(world, joint, (ls_vec3){0, 0, 90}));
    for (int step = 0; step < 30; ++step) {
        run_steps(world, 1);
        ck_assert_double_lt(excess_of(world, joint), PI / 180);
    }
    ls_world_destroy(world);
}
END_TEST

/* To stop the heavy end at once would take more than the shoulder has, but the elbow slips long before that. */
START_TEST(friction_that_is_strong_enough_holds_while_a_weaker_one_slips)
{
    ls_world *world = new_workshop(false);
    const ls_body upper = add_rod(world, origin, tip, 0.2f, 3), lower = add_rod(world, tip, (spot){2, 0, 0}, 0.2f, 3);
    const ls_joint shoulder = add_link(world, LS_JOINT_BALL, add_ground(world), upper, origin, X_AXIS);
    const ls_joint elbow = add_link(world, LS_JOINT_BALL, upper, lower, tip, X_AXIS);
    must(ls_joint_set_rotation_motor(world, shoulder, (ls_joint_rotation_motor){.max_torque = 8}));
    must(ls_joint_set_rotation_motor(world, elbow, (ls_joint_rotation_motor){.max_torque = 1}));
    must(ls_link_set_speed(world, elbow, (ls_vec3){0, 0, 0.5f}));
    for (int step = 0; step < 20; ++step) {
        run_steps(world, 1);
        ck_assert_double_lt(length_of(link_state_of(world, shoulder).speed), 1e-3);
    }
    /* The rod's moment about its end is 1.01 kg m^2. */
    ck_assert_double_eq_tol(link_state_of(world, elbow).speed.z, 0.5 - 20 / 60.0 / 1.01, 0.005);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_motor_of_any_strength_stops_at_a_limit)
{
    ls_world *world = new_workshop(true);
    const ls_joint joint = add_arm(world, LS_JOINT_HINGE);
    must(ls_joint_set_limit(world, joint, LS_AXIS_TWIST, (ls_joint_limit){-1, 1, 0, 0}));
    for (int way = -1; way < 2; way += 2) {
        must(ls_joint_set_motor(world, joint, LS_AXIS_TWIST, (ls_joint_motor){(float)way * 20, LS_UNLIMITED}));
        run_steps(world, 30);
        ck_assert_double_eq_tol(link_state_of(world, joint).position.x, way, 1e-4);
    }
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_soft_limit_gives_by_the_load_over_its_stiffness)
{
    ls_world *world = new_workshop(true);
    const ls_joint joint =
        add_link(world, LS_JOINT_SLIDER, add_ground(world), add_rod(world, origin, tip, 0.1f, 3), origin, Y_AXIS);
    must(ls_joint_set_limit(world, joint, LS_AXIS_X, (ls_joint_limit){-0.1f, 0.1f, 2, 1}));
    run_steps(world, 180);
    ck_assert_double_eq_tol(link_state_of(world, joint).position.x, -0.1 - GRAVITY / pow(2 * PI * 2, 2), 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_link_breaks_off_under_more_than_its_strength)
{
    ls_world *world = new_workshop(true);
    const ls_joint joint = add_arm(world, LS_JOINT_FIXED);
    must(ls_joint_set_strength(world, joint, LS_UNLIMITED, (float)(3 * GRAVITY / 2 * (_i ? 0.98 : 1.02))));
    run_steps(world, 30);
    ck_assert_uint_eq(joint_state_of(world, joint).broken, (uint32_t)_i);
    ck_assert_uint_eq(link_state_of(world, joint).suspended, (uint32_t)_i);
    ck_assert(_i ? gap_of(world, joint) > 1 : gap_of(world, joint) < 1e-6);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_motor_reaches_its_speed_no_sooner_than_its_force_allows, 0, 3);
    tcase_add_loop_test(tests, a_brake_holds_only_a_load_within_its_torque, 0, 2);
    tcase_add_loop_test(tests, a_spring_sags_by_the_load_over_its_stiffness, 0, 2);
    tcase_add_loop_test(tests, a_spring_damps_toward_the_speed_of_a_motor_that_acts_through_it, 0, 2);
    tcase_add_test(tests, a_ball_that_is_flung_round_its_cone_stays_within_it);
    tcase_add_test(tests, friction_that_is_strong_enough_holds_while_a_weaker_one_slips);
    tcase_add_loop_test(tests, an_arm_reaches_its_targets_within_its_torques, 0, 2);
    tcase_add_loop_test(tests, limits_hold_a_thousandfold_load_that_falls_on_them, 0, 3);
    tcase_add_test(tests, a_motor_of_any_strength_stops_at_a_limit);
    tcase_add_test(tests, a_soft_limit_gives_by_the_load_over_its_stiffness);
    tcase_add_loop_test(tests, a_link_breaks_off_under_more_than_its_strength, 0, 2);
}
