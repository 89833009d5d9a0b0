/* What each type of joint holds and leaves free, and the reactions that it reads back. */
#include "support/mechanisms.h"

#include <math.h>

/* The links are cubes, bars and thin rods, and the less their inertia, the harder they are to hold. */
START_TEST(a_cantilever_of_ten_fixed_links_holds_itself_out_and_its_root_bears_it_all)
{
    const float thickness[] = {0.5f, 0.1f, 0.02f}, mass = _i % 2 ? 1e4f : 1;
    const ls_shape_def bar = weighing(ls_shape_box(0.5f, thickness[_i / 2], thickness[_i / 2]), mass);
    ls_world *world = new_workshop(true);
    ls_body last = add_dynamic(world, bar, 0.5, 0, 0);
    const ls_joint root = mount(world, LS_JOINT_FIXED, last, X_AXIS);
    for (int i = 1; i < 10; ++i) {
        const ls_body link = add_dynamic(world, bar, i + 0.5, 0, 0);
        add_placed(world, ls_joint_default(LS_JOINT_FIXED, last, link), (spot){i, 0, 0}, X_AXIS);
        last = link;
    }
    double lowest = 0, force = 0, torque = 0;
    for (int step = 0; step < 1200; ++step) {
        run_steps(world, 1);
        if (step < 600) continue;
        lowest = fmin(lowest, position_of(world, last).y);
        force += joint_state_of(world, root).force.y / 600;
        torque += joint_state_of(world, root).torque.z / 600;
    }
    ck_assert_double_gt(lowest, -0.03 * 10);
    ck_assert_double_eq_tol(force / (10 * mass * GRAVITY), 1, 0.02);
    ck_assert_double_eq_tol(torque / (10 * mass * GRAVITY * 5), 1, 0.02);
    ls_world_destroy(world);
}
END_TEST

/* A plate of 20 kg, a metre wide, whose middle is 3 m from its hinge. */
START_TEST(a_door_on_a_long_arm_stays_level_and_turns_with_its_inertia_about_the_hinge)
{
    const double mass = 20, arm = 3, inertia = mass * (arm * arm + (1 + 0.05 * 0.05) / 12);
    ls_world *world = new_workshop(true);
    const ls_body door = add_dynamic(world, weighing(ls_shape_box(0.5f, 1, 0.025f), (float)mass), arm, 0, 0);
    const ls_joint hinge = mount(world, LS_JOINT_HINGE, door, Y_AXIS);
    must(ls_body_apply_angular_impulse(world, door, (ls_vec3){0, (float)(0.5 * inertia), 0}));
    run_steps(world, 120);
    ck_assert_double_eq_tol(axis_of(world, hinge, LS_AXIS_TWIST).speed, 0.5, 0.005);
    ck_assert_double_eq_tol(axis_of(world, hinge, LS_AXIS_TWIST).position, 1, 0.01);
    ck_assert_double_lt(distance_between(position_of(world, door), (spot){arm * cos(1), 0, -arm * sin(1)}), 0.03);
    ck_assert_double_eq_tol(position_of(world, door).y, 0, 0.001);
    ck_assert_double_eq_tol(joint_state_of(world, hinge).force.y, mass * GRAVITY, 1);
    ck_assert_double_eq_tol(length_of(joint_state_of(world, hinge).torque), mass * GRAVITY * arm, 3);
    ls_world_destroy(world);
}
END_TEST

/* The later rods are also held to their plane by their own locks, which the hinge's repeat to within rounding. */
START_TEST(a_hinged_rod_swings_with_the_period_of_a_physical_pendulum)
{
    const double period = 2 * PI * sqrt((1 + (4 + 0.01) / 12) / GRAVITY), rate = 2 * PI / period;
    ls_world *world = new_workshop(true);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, -1, 0);
    if (_i >= 2) def.flags |= LS_BODY_LOCK_Z | LS_BODY_LOCK_TURN_X | LS_BODY_LOCK_TURN_Y;
    const ls_body rod = add_solid(world, def, weighing(ls_shape_box(0.05f, 1, 0.05f), _i % 2 ? 1e6f : 1e-3f));
    const ls_joint hinge = mount(world, LS_JOINT_HINGE, rod, Z_AXIS);
    must(ls_body_set_velocity(world, rod, (ls_vec3){0.2f, 0, 0.3f}));
    must(ls_body_set_angular_velocity(world, rod, (ls_vec3){0, 1, 0.2f}));
    for (int step = 1; step <= 300; ++step) {
        run_steps(world, 1);
        ck_assert_double_eq_tol(axis_of(world, hinge, LS_AXIS_TWIST).position, 0.2 / rate * sin(rate * step / 60),
                                1e-3);
    }
    ck_assert_double_eq_tol(position_of(world, rod).z, 0, 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_slider_on_a_slope_falls_at_g_sine_theta_and_bears_g_cosine_theta)
{
    const double slope = 0.5, run = 0.5 * GRAVITY * sin(slope);
    ls_world *world = new_workshop(true);
    const ls_body block = add_dynamic(world, unit_cube(), 0, 0, 2);
    const ls_joint slider = mount(world, LS_JOINT_SLIDER, block, (ls_vec3){(float)-cos(slope), (float)-sin(slope), 0});
    run_steps(world, 60);
    ck_assert_double_eq_tol(axis_of(world, slider, LS_AXIS_X).speed, GRAVITY * sin(slope), 0.005);
    ck_assert_double_eq_tol(axis_of(world, slider, LS_AXIS_X).position, run, 0.015);
    ck_assert_double_lt(distance_between(position_of(world, block), (spot){-run * cos(slope), -run * sin(slope), 2}),
                        0.015);
    ck_assert_double_lt(angle_between(state_of(world, block).rotation, (ls_quat){0, 0, 0, 1}), 1e-3);
    ck_assert_double_eq_tol(length_of(joint_state_of(world, slider).force), 1000 * GRAVITY * cos(slope), 10);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_distance_joint_carries_a_conical_pendulum_with_its_tension)
{
    const double length = 2, angle = 0.6, radius = length * sin(angle), drop = length * cos(angle);
    const double rate = sqrt(GRAVITY / drop);
    ls_world *world = new_workshop(true);
    const ls_body bob = add_dynamic(world, weighing(ls_shape_sphere(0.1f), 5), radius, -drop, 0);
    ls_joint_def def = ls_joint_default(LS_JOINT_DISTANCE, add_ground(world), bob);
    ls_joint rod;
    must(ls_joint_def_span(world, &def, (ls_position){0}, state_of(world, bob).position));
    must(ls_joint_create(world, &def, &rod));
    must(ls_body_set_velocity(world, bob, (ls_vec3){0, 0, (float)(rate * radius)}));
    run_steps(world, 60);
    ck_assert_double_eq_tol(axis_of(world, rod, LS_AXIS_DISTANCE).position, length, 1e-3);
    ck_assert_double_lt(
        distance_between(position_of(world, bob), (spot){radius * cos(rate), -drop, radius * sin(rate)}), 0.02);
    ck_assert_double_eq_tol(length_of(joint_state_of(world, rod).force), 5 * GRAVITY / cos(angle), 0.6);
    ls_world_destroy(world);
}
END_TEST

/* The frames are askew, and at the sphere's centre, where its axes do not disturb each other. */
START_TEST(a_six_dof_joint_stops_just_the_axes_that_it_locks)
{
    const uint32_t locked = (uint32_t)_i;
    const ls_quat frame = ls_quat_from_axis_angle((ls_vec3){1, 2, 3}, 1);
    const float speeds[6] = {0.1f, -0.2f, 0.3f, 0.02f, 0.03f, -0.01f};
    ls_world *world = new_workshop(false);
    const ls_body ball = add_dynamic(world, ls_shape_sphere(0.5f), 0, 0, 0);
    ls_joint_def def = ls_joint_default(LS_JOINT_SIX_DOF, add_ground(world), ball);
    ls_joint joint;
    must(ls_joint_def_place_frame(world, &def, (ls_position){0}, frame));
    def.locked = locked % 2 ? locked : LS_LOCK_ALL;
    must(ls_joint_create(world, &def, &joint));
    if (def.locked != locked) must(ls_joint_set_locked(world, joint, locked));
    must(ls_body_set_velocity(world, ball, ls_quat_rotate(frame, (ls_vec3){speeds[0], speeds[1], speeds[2]})));
    must(ls_body_set_angular_velocity(world, ball, ls_quat_rotate(frame, (ls_vec3){speeds[3], speeds[4], speeds[5]})));
    run_steps(world, 60);
    for (uint32_t axis = 0; axis < 6; ++axis)
        ck_assert_double_eq_tol(axis_of(world, joint, axis).position, locked >> axis & 1 ? 0 : speeds[axis], 5e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(an_axis_reads_the_twist_and_swing_it_was_given_and_the_rate_at_which_they_change)
{
    const float twist = -2.9f + 0.6f * (float)_i, swing = 0.28f * (float)_i, heading = 1.1f * (float)_i;
    const ls_vec3 pivot = {0, cosf(heading), sinf(heading)};
    const double wanted[] = {1, -2, 2, twist, swing * pivot.y, swing * pivot.z, 3, swing};
    ls_world *world = new_workshop(false);
    ls_settings settings = {.size = sizeof settings};
    must(ls_world_get_settings(world, &settings));
    settings.rate = 1000;
    must(ls_world_set_settings(world, &settings));
    const ls_body a = add_dynamic(world, ls_shape_sphere(0.1f), 0, 0, 0);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 1, -2, 2);
    def.rotation = ls_quat_mul(ls_quat_from_axis_angle(pivot, swing), ls_quat_from_axis_angle(X_AXIS, twist));
    def.velocity = (ls_vec3){0.3f, 0.5f, -0.2f};
    def.angular_velocity = (ls_vec3){0.4f, -0.7f, 0.5f};
    const ls_joint_def free = ls_joint_default(LS_JOINT_SIX_DOF, a, add_solid(world, def, ls_shape_sphere(0.1f)));
    ls_joint joint;
    must(ls_joint_create(world, &free, &joint));
    must(ls_body_set_angular_velocity(world, a, (ls_vec3){-0.2f, 0.1f, 0.3f}));
    for (uint32_t axis = 0; axis < LS_AXIS_COUNT; ++axis)
        ck_assert_double_eq_tol(axis_of(world, joint, axis).position, wanted[axis], 1e-5);
    for (uint32_t axis = 0; axis < LS_AXIS_COUNT; ++axis) {
        const double before = axis_of(world, joint, axis).position;
        run_steps(world, 1);
        const double speed = axis_of(world, joint, axis).speed;
        run_steps(world, 1);
        ck_assert_double_eq_tol(speed, (axis_of(world, joint, axis).position - before) * 500, 0.005);
    }
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_joint_turned_nearly_inside_out_rights_itself)
{
    ls_world *world = new_workshop(false);
    const ls_body block = add_dynamic(world, unit_cube(), 1, 0, 0);
    mount(world, LS_JOINT_FIXED, block, X_AXIS);
    must(ls_body_set_pose(world, block, ls_position_from_doubles(-4, 3, 2),
                          ls_quat_from_axis_angle((ls_vec3){(float)(_i / 2 % 3), 1, 0}, _i % 2 ? 3 : (float)PI)));
    run_steps(world, 60);
    ck_assert_double_lt(distance_between(position_of(world, block), (spot){1, 0, 0}), 1e-4);
    ck_assert_double_lt(angle_between(state_of(world, block).rotation, (ls_quat){0, 0, 0, 1}), 1e-4);
    ls_world_destroy(world);
}
END_TEST

/* Three cubes in a row, struck at one end. The slider has a spring, so that they stay together. */
START_TEST(a_tumbling_assembly_keeps_its_angular_momentum_and_gains_no_energy)
{
    const double inertia = 1000.0 / 6;
    ls_world *world = new_workshop(false);
    ls_body cubes[3];
    for (int i = 0; i < 3; ++i) {
        cubes[i] = add_dynamic(world, unit_cube(), 2 * i - 2, 0, 0);
        if (!i) continue;
        ls_joint_def def = ls_joint_default((uint32_t)_i, cubes[i - 1], cubes[i]);
        const ls_joint joint = add_placed(world, def, (spot){2 * i - 3, 0, 0}, (ls_vec3){1, 1, (float)i});
        if (_i == LS_JOINT_SLIDER)
            must(ls_joint_set_spring(world, joint, LS_AXIS_X, (ls_joint_spring){0, 1, 0, LS_UNLIMITED}));
    }
    must(ls_body_set_velocity(world, cubes[2], (ls_vec3){0, 2, 0}));
    run_steps(world, 180);
    spot momentum = {0};
    double energy = 0;
    for (int i = 0; i < 3; ++i) {
        const spot r = position_of(world, cubes[i]), v = spot_of(state_of(world, cubes[i]).velocity);
        const ls_vec3 w = state_of(world, cubes[i]).angular_velocity;
        momentum.x += 1000 * (r.y * v.z - r.z * v.y) + inertia * w.x;
        momentum.y += 1000 * (r.z * v.x - r.x * v.z) + inertia * w.y;
        momentum.z += 1000 * (r.x * v.y - r.y * v.x) + inertia * w.z;
        energy += 500 * (v.x * v.x + v.y * v.y + v.z * v.z) + inertia / 2 * length_of(w) * length_of(w);
    }
    ck_assert_double_lt(distance_between(momentum, (spot){0, 0, 4000}), 40);
    ck_assert_double_lt(energy, 2000);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_plain_ball_joint_reads_the_weight_that_it_carries)
{
    ls_world *world = new_world();
    const ls_joint joint = join_at(world, add_ground(world), add_dynamic(world, unit_cube(), 0, -2, 0), 0, 0, 0);
    run_steps(world, 120);
    ck_assert_double_lt(distance_between(spot_of(joint_state_of(world, joint).force), (spot){0, 1000 * GRAVITY, 0}), 1);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_cantilever_of_ten_fixed_links_holds_itself_out_and_its_root_bears_it_all, 0, 6);
    tcase_add_test(tests, a_door_on_a_long_arm_stays_level_and_turns_with_its_inertia_about_the_hinge);
    tcase_add_loop_test(tests, a_hinged_rod_swings_with_the_period_of_a_physical_pendulum, 0, 4);
    tcase_add_test(tests, a_slider_on_a_slope_falls_at_g_sine_theta_and_bears_g_cosine_theta);
    tcase_add_test(tests, a_distance_joint_carries_a_conical_pendulum_with_its_tension);
    tcase_add_loop_test(tests, a_six_dof_joint_stops_just_the_axes_that_it_locks, 0, LS_LOCK_ALL + 1);
    tcase_add_loop_test(tests, an_axis_reads_the_twist_and_swing_it_was_given_and_the_rate_at_which_they_change, 0, 10);
    tcase_add_loop_test(tests, a_joint_turned_nearly_inside_out_rights_itself, 0, 6);
    tcase_add_loop_test(tests, a_tumbling_assembly_keeps_its_angular_momentum_and_gains_no_energy, LS_JOINT_BALL,
                        LS_JOINT_SLIDER + 1);
    tcase_add_test(tests, a_plain_ball_joint_reads_the_weight_that_it_carries);
}
