/* Many joints together. */
#include "support/mechanisms.h"

#include <math.h>

/* Ten sprung hinges in a row, with no damping, at a frequency far above what a substep can follow. */
START_TEST(a_chain_of_the_stiffest_springs_does_not_shake_itself_apart)
{
    ls_world *world = new_workshop(false);
    ls_body last = add_ground(world);
    for (int i = 0; i < 10; ++i) {
        const ls_body link = add_dynamic(world, ls_shape_box(0.4f, 0.1f, 0.1f), i + 0.5, 0, 0);
        const uint32_t type = _i % 2 ? LS_JOINT_SLIDER : LS_JOINT_HINGE;
        const ls_joint joint = add_placed(world, ls_joint_default(type, last, link), (spot){i, 0, 0}, Z_AXIS);
        const float hertz[] = {1e6f, 50, 40, 30, 20, 12, 8, 5, 2};
        must(ls_joint_set_spring(world, joint, _i % 2 ? LS_AXIS_X : LS_AXIS_TWIST,
                                 (ls_joint_spring){0, hertz[_i / 2], 0, LS_UNLIMITED}));
        last = link;
    }
    must(ls_body_set_velocity(world, last, (ls_vec3){0, 0.5f, 0.5f}));
    run_steps(world, 1200);
    for (int step = 0; step < 300; ++step) {
        run_steps(world, 1);
        ck_assert_double_lt(length_of(state_of(world, last).velocity), 0.5);
    }
    ls_world_destroy(world);
}
END_TEST

/* A trunk with four limbs, each a limited ball joint and then a limited hinge, with a little friction in both. */
static void add_ragdoll(ls_world *world, double x, double y, ls_joint shoulders[4], ls_joint elbows[4])
{
    const ls_body trunk = add_dynamic(world, ls_shape_box(0.2f, 0.1f, 0.3f), x, y, 0);
    const ls_shape_def bone = ls_shape_box(0.15f, 0.05f, 0.05f);
    must(ls_body_set_angular_velocity(world, trunk, (ls_vec3){8, 3, -5}));
    for (int i = 0; i < 4; ++i) {
        const double out = i % 2 ? 1 : -1, z = i / 2 ? 0.25 : -0.25;
        const ls_body upper = add_dynamic(world, bone, x + 0.4 * out, y, z);
        const ls_body lower = add_dynamic(world, bone, x + 0.75 * out, y, z);
        shoulders[i] = add_placed(world, ls_joint_ball(trunk, upper), (spot){x + 0.22 * out, y, z}, X_AXIS);
        elbows[i] =
            add_placed(world, ls_joint_default(LS_JOINT_HINGE, upper, lower), (spot){x + 0.57 * out, y, z}, Z_AXIS);
        must(ls_joint_set_limit(world, shoulders[i], LS_AXIS_CONE, (ls_joint_limit){0, 1, 0, 0}));
        must(ls_joint_set_limit(world, shoulders[i], LS_AXIS_TWIST, (ls_joint_limit){-0.5f, 0.5f, 0, 0}));
        must(ls_joint_set_rotation_motor(world, shoulders[i], (ls_joint_rotation_motor){{0, 0, 0}, 0.5f}));
        must(ls_joint_set_limit(world, elbows[i], LS_AXIS_TWIST, (ls_joint_limit){0, 2, 0, 0}));
        must(ls_joint_set_motor(world, elbows[i], LS_AXIS_TWIST, (ls_joint_motor){0, 0.5f}));
    }
}

START_TEST(a_heap_of_ragdolls_falls_asleep_whole_and_within_its_limits)
{
    enum { DOLLS = 5 };
    /* The trunks weigh sixteen times what a bone does. The give goes as the square of the substep. */
    const uint32_t substeps = _i < 4 ? 4 : 8;
    const double give = (_i < 4 ? 10 : 2.5) * PI / 180;
    ls_world *world = new_world();
    ls_joint shoulders[DOLLS][4], elbows[DOLLS][4];
    add_floor(world, 0.6f);
    for (int i = 0; i < DOLLS; ++i) add_ragdoll(world, 0.1 * i * (_i % 4), 1 + 1.25 * i, shoulders[i], elbows[i]);
    ls_settings settings = {.size = sizeof settings};
    must(ls_world_get_settings(world, &settings));
    settings.joint_hertz *= (float)substeps / (float)settings.substeps;
    settings.substeps = substeps;
    must(ls_world_set_settings(world, &settings));
    run_steps(world, 900);
    ck_assert_uint_eq(stats_of(world).awake_bodies, 0);
    int hooked = 0;
    for (int i = 0; i < 4 * DOLLS; ++i) {
        const ls_joint shoulder = shoulders[i / 4][i % 4], elbow = elbows[i / 4][i % 4];
        ck_assert_double_lt(axis_of(world, shoulder, LS_AXIS_CONE).position, 1 + give);
        ck_assert_double_eq_tol(axis_of(world, shoulder, LS_AXIS_TWIST).position, 0, 0.5 + give);
        ck_assert_double_eq_tol(axis_of(world, elbow, LS_AXIS_TWIST).position, 1, 1 + give);
        /* Limbs can hook through each other, and then a contact prises at the joint with several dolls' weight. */
        ls_joint_state state = {.size = sizeof state};
        must(ls_joint_get_state(world, elbow, &state));
        if (length_of(state.force) > 2 * 72 * GRAVITY)
            ++hooked;
        else
            ck_assert_double_lt(axis_of(world, elbow, LS_AXIS_DISTANCE).position, 0.01);
    }
    ck_assert_int_le(hooked, 2);
    ls_world_destroy(world);
}
END_TEST

/* A chassis of a tonne on four wheels of 20 kg, each sprung along y and driven about the twist of one joint. */
START_TEST(a_cart_rides_at_its_springs_height_and_rolls_at_its_motors_speed)
{
    const double pair_mass = 1 / (1 / 20.0 + 1 / 1000.0 + 1 / 333.3 + 1.5 * 1.5 / 1333.3), hertz = 8;
    ls_world *world = new_workshop(true);
    add_floor(world, 1);
    const ls_body chassis = add_dynamic(world, weighing(ls_shape_box(1, 0.01f, 2), 1000), 0, 0.4, 0);
    ls_joint axles[4];
    for (int i = 0; i < 4; ++i) {
        const spot hub = {i % 2 ? 1 : -1, 0.4, i / 2 ? 1.5 : -1.5};
        const ls_body wheel = add_dynamic(world, weighing(ls_shape_sphere(0.4f), 20), hub.x, hub.y, hub.z);
        ls_joint_def def = ls_joint_default(LS_JOINT_SIX_DOF, chassis, wheel);
        def.locked = LS_LOCK_ALL & ~(1U << LS_AXIS_Y | 1U << LS_AXIS_TWIST);
        axles[i] = add_placed(world, def, hub, X_AXIS);
        must(ls_joint_set_spring(world, axles[i], LS_AXIS_Y, (ls_joint_spring){0, (float)hertz, 2, LS_UNLIMITED}));
        must(ls_joint_set_motor(world, axles[i], LS_AXIS_TWIST, (ls_joint_motor){25, 300}));
    }
    run_steps(world, 480);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, chassis).velocity), (spot){0, 0, 25 * 0.4}), 0.1);
    for (int i = 0; i < 4; ++i)
        ck_assert_double_eq_tol(axis_of(world, axles[i], LS_AXIS_Y).position,
                                250 * GRAVITY / (pair_mass * pow(2 * PI * hertz, 2)), 0.002);
    ls_world_destroy(world);
}
END_TEST

/* A cube hangs from a plain ball joint, under another that a motor holds on a slider. */
START_TEST(forces_read_the_same_with_more_substeps_more_iterations_or_the_other_solver)
{
    const double weight = 1000 * GRAVITY;
    ls_world *world = new_workshop(true);
    ls_settings settings = {.size = sizeof settings};
    must(ls_world_get_settings(world, &settings));
    settings.solver = _i & 1 ? LS_SOLVER_PGS : LS_SOLVER_TGS;
    must(ls_world_set_settings(world, &settings));
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.substeps = _i & 2 ? 10 : 1;
    def.iterations = _i & 4 ? 3 : 1;
    const ls_body lift = add_solid(world, def, unit_cube());
    const ls_joint slider = mount(world, LS_JOINT_SLIDER, lift, Y_AXIS);
    const ls_joint hook = join_at(world, lift, add_dynamic(world, unit_cube(), 0, -2, 0), 0, -1, 0);
    must(ls_joint_set_motor(world, slider, LS_AXIS_X, (ls_joint_motor){0, 1e5f}));
    run_steps(world, 120);
    ck_assert_double_eq_tol(joint_state_of(world, hook).force.y, weight, 10);
    ck_assert_double_eq_tol(joint_state_of(world, slider).force.y, 2 * weight, 10);
    ck_assert_double_eq_tol(axis_of(world, slider, LS_AXIS_X).motor_force, 2 * weight, 10);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, forces_read_the_same_with_more_substeps_more_iterations_or_the_other_solver, 0, 8);
    tcase_add_loop_test(tests, a_chain_of_the_stiffest_springs_does_not_shake_itself_apart, 0, 18);
    tcase_add_loop_test(tests, a_heap_of_ragdolls_falls_asleep_whole_and_within_its_limits, 0, 8);
    tcase_add_test(tests, a_cart_rides_at_its_springs_height_and_rolls_at_its_motors_speed);
}
