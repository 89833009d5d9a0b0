#include "support/worlds.h"

#include <math.h>

static const ls_vec3 none = {0, 0, 0};

START_TEST(a_body_reaches_its_target_exactly_pushing_what_is_in_its_way_and_stops_there)
{
    ls_world *world = new_world();
    add_floor(world, 0);
    const ls_body paddle = add_solid(world, body_at(LS_BODY_KINEMATIC, 0, 0.5, 0), unit_cube());
    const ls_body box = add_dynamic(world, unit_cube(), 1.1, 0.5, 0);
    run_steps(world, 60);
    for (int step = 1; step <= 30; ++step) {
        const ls_position target = ls_position_from_doubles(step / 30.0, 0.5, 0);
        must(ls_body_set_target(world, paddle, target, ls_quat_from_axis_angle((ls_vec3){1, 0, 0}, (float)step / 600)));
        run_steps(world, 1);
        ck_assert(state_of(world, paddle).position.x == target.x);
    }
    ck_assert_double_eq_tol(state_of(world, paddle).angular_velocity.x, 0.1, 1e-3);
    ck_assert_double_eq_tol(state_of(world, box).velocity.x, 2, 0.2);
    run_steps(world, 10);
    ck_assert(state_of(world, paddle).asleep && position_of(world, paddle).x == 1);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_speed_cap_holds_a_body_short_of_its_target)
{
    ls_world *world = new_world();
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, 0, 0);
    def.max_speed = 6;
    const ls_body lift = add_solid(world, def, unit_cube());
    must(ls_body_set_target(world, lift, ls_position_from_doubles(0, 5, 0), def.rotation));
    run_steps(world, 3);
    ck_assert_double_eq_tol(position_of(world, lift).y, 0.1, 1e-5);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_joint_between_disabled_bodies_is_the_same_in_a_loaded_world)
{
    ls_world *world = new_world(), *loaded = new_world();
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.flags = LS_BODY_DISABLED;
    const ls_body a = add_solid(world, def, unit_cube()), b = add_solid(world, def, unit_cube());
    ls_joint_def joint = ls_joint_default(_i ? LS_JOINT_HINGE : LS_JOINT_BALL, a, b);
    ls_joint made;
    must(ls_joint_create(world, &joint, &made));
    if (_i) must(ls_joint_set_motor(world, made, LS_AXIS_TWIST, (ls_joint_motor){1, 100}));
    copy_through_bytes(world, loaded);
    for (int step = 0; step < 6; ++step) {
        for (int i = 0; i < 2; ++i) {
            ls_world *each = i ? loaded : world;
            if (step == 2 || step == 4) must(ls_body_set_enabled(each, step == 2 ? a : b, true));
            run_steps(each, 1);
        }
        ck_assert_uint_eq(ls_world_hash(world), ls_world_hash(loaded));
    }
    ls_world_destroy(world);
    ls_world_destroy(loaded);
}
END_TEST

START_TEST(a_locked_axis_is_as_firm_as_a_wall_and_leaves_the_others_free)
{
    ls_world *world = new_world();
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    ls_shape_def light = ls_shape_box(2, 0.5f, 2);
    def.flags = LS_BODY_LOCK_Y | LS_BODY_LOCK_TURN_X | LS_BODY_LOCK_TURN_Z;
    light.density = 1;
    const ls_body raft = add_solid(world, def, light), load = add_dynamic(world, unit_cube(), 1, 1.3, 1);
    run_steps(world, 120);
    ck_assert(position_of(world, raft).y == 0 && state_of(world, raft).rotation.x == 0);
    ck_assert_double_eq_tol(position_of(world, load).y, 1, 0.005);
    must(ls_body_destroy(world, load));
    must(ls_body_push(world, raft, LS_PUSH_SET_VELOCITY, (ls_vec3){1, 2, 3}, (ls_vec3){1, 2, 3}, true));
    run_steps(world, 1);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, raft).velocity), (spot){1, 0, 3}), 1e-5);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, raft).angular_velocity), (spot){0, 2, 0}), 1e-5);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_tilted_rod_on_a_locked_spindle_has_its_inertia_about_that_axis)
{
    ls_world *world = new_world_with(none, false);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.flags = LS_BODY_LOCK_TURN_X | LS_BODY_LOCK_TURN_Z;
    def.rotation = ls_quat_from_axis_angle((ls_vec3){0, 0, 1}, 0.5f);
    const ls_body rod = add_solid(world, def, ls_shape_box(0.1f, 1, 0.1f));
    const double inertia = 80 * (pow(cos(0.5), 2) * 0.02 + pow(sin(0.5), 2) * 1.01) / 3;
    if (_i) must(ls_body_apply_angular_impulse(world, rod, (ls_vec3){0, 10, 0}));
    if (!_i) must(ls_body_apply_torque(world, rod, (ls_vec3){0, 600, 0}));
    run_steps(world, 30);
    ck_assert_double_eq_tol(state_of(world, rod).angular_velocity.y, 10 / inertia, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(gravity_scale_and_speed_caps_hold_and_acceleration_is_read_back)
{
    ls_world *world = new_world();
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.gravity_scale = -0.5f;
    def.max_speed = 6;
    def.max_angular_speed = 2;
    def.angular_velocity.x = 30;
    def.user_data = UINT64_MAX;
    const ls_body balloon = add_solid(world, def, ls_shape_sphere(1));
    run_steps(world, 60);
    ck_assert_double_eq_tol(state_of(world, balloon).acceleration.y, GRAVITY / 2, 1e-3);
    run_steps(world, 60);
    const ls_body_state state = state_of(world, balloon);
    ck_assert(fabsf(state.velocity.y - 6) < 1e-4f && fabsf(state.angular_velocity.x - 2) < 1e-4f);
    ck_assert(fabsf(state.acceleration.y) < 1e-3f && state.user_data == UINT64_MAX);
    ls_world_destroy(world);
}
END_TEST

START_TEST(overrides_of_mass_outlast_changes_of_shape_and_type_until_they_are_lifted)
{
    ls_world *world = new_world_with(none, true);
    const ls_body body = add_dynamic(world, unit_cube(), 0, 0, 0);
    ls_mass mass = {.mass = 60, .center = {0, -0.25f, 0}};
    must(ls_body_override_mass(world, body, LS_MASS_TOTAL | LS_MASS_CENTER, &mass));
    const ls_shape_def larger = ls_shape_box(1, 1, 1);
    must(ls_shape_set(world, (ls_shape){body, 1}, &larger));
    must(ls_body_set_type(world, body, LS_BODY_KINEMATIC));
    must(ls_body_set_type(world, body, LS_BODY_DYNAMIC));
    must(ls_body_get_mass(world, body, &mass));
    ck_assert(mass.mass == 60 && mass.center.y == -0.25f && fabsf(mass.inertia.x - 40) < 1e-3f);
    mass.inertia.z = 5;
    must(ls_body_override_mass(world, body, LS_MASS_INERTIA, &mass));
    must(ls_body_push(world, body, LS_PUSH_IMPULSE, (ls_vec3){8000, 0, 0}, (ls_vec3){0, 0, 10}, true));
    ck_assert(fabsf(state_of(world, body).velocity.x - 1) < 1e-5f &&
              fabsf(state_of(world, body).angular_velocity.z - 2) < 1e-5f);
    must(ls_body_override_mass(world, body, 0, NULL));
    must(ls_body_get_mass(world, body, &mass));
    ck_assert_double_eq_tol(mass.inertia.z, 8000 * 4 / 6.0, 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(the_end_that_a_spinning_dumbbell_keeps_flies_on_at_its_own_speed)
{
    ls_world *world = new_world_with(none, true);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    ls_shape_def end = ls_shape_sphere(0.5f);
    def.angular_velocity.z = 5;
    end.position.x = 2;
    const ls_body dumbbell = add_solid(world, def, end);
    end.position.x = -2;
    must(ls_shape_create(world, dumbbell, &end, NULL));
    run_steps(world, 10);
    ck_assert_double_lt(length_of(state_of(world, dumbbell).velocity), 1e-5);
    must(ls_shape_destroy(world, (ls_shape){dumbbell, 2}));
    ck_assert_double_eq_tol(length_of(state_of(world, dumbbell).velocity), 10, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_disabled_body_drops_what_it_held_and_comes_back_as_it_was)
{
    ls_world *world = new_world();
    const ls_body shelf = add_solid(world, body_at(LS_BODY_STATIC, 0, -0.5, 0), unit_cube());
    const ls_body box = add_dynamic(world, unit_cube(), 0, 0.5, 0), lamp = add_dynamic(world, unit_cube(), 0, -4, 0);
    join_at(world, shelf, lamp, 0, -1, 0);
    run_steps(world, 60);
    must(ls_body_set_enabled(world, shelf, false));
    run_steps(world, 30);
    ck_assert_double_eq_tol(state_of(world, box).velocity.y, -GRAVITY / 2, 0.01);
    ck_assert_double_eq_tol(state_of(world, lamp).velocity.y, -GRAVITY / 2, 0.01);
    const ls_body_state before = state_of(world, box);
    must(ls_body_set_enabled(world, box, false));
    must(ls_body_set_enabled(world, shelf, true));
    run_steps(world, 60);
    ck_assert_double_eq_tol(position_of(world, lamp).y, -4, 0.01);
    must(ls_body_set_enabled(world, box, true));
    ck_assert(state_of(world, box).position.y == before.position.y &&
              state_of(world, box).velocity.y == before.velocity.y);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_body_acts_as_the_type_that_it_is_changed_to)
{
    ls_world *world = new_world();
    const ls_body ledge = add_solid(world, body_at((uint32_t)_i, 0, 0, 0), unit_cube());
    const ls_body box = add_dynamic(world, unit_cube(), 0, 1, 0);
    run_steps(world, 60);
    must(ls_body_set_type(world, ledge, LS_BODY_DYNAMIC));
    run_steps(world, 6);
    ck_assert_double_eq_tol(state_of(world, box).velocity.y, -0.1 * GRAVITY, 0.01);
    must(ls_body_set_type(world, ledge, LS_BODY_STATIC));
    run_steps(world, 60);
    ck_assert(state_of(world, box).asleep && fabs(position_of(world, box).y - position_of(world, ledge).y - 1) < 0.005);
    ls_world_destroy(world);
}
END_TEST

START_TEST(sleep_can_be_ordered_delayed_forbidden_and_left_undisturbed)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 5, 0.5, 0);
    def.sleep_speed = 0;
    const ls_body restless = add_solid(world, def, unit_cube());
    const ls_body bottom = add_dynamic(world, unit_cube(), 0, 0.5, 0), top = add_dynamic(world, unit_cube(), 0, 1.5, 0);
    run_steps(world, 2);
    must(ls_body_sleep(world, top));
    must(ls_body_push(world, bottom, LS_PUSH_VELOCITY_CHANGE, (ls_vec3){9, 0, 0}, none, false));
    ck_assert(state_of(world, bottom).asleep && state_of(world, bottom).velocity.x == 0);
    must(ls_body_wake(world, bottom, 2));
    run_steps(world, 60);
    ck_assert(!state_of(world, top).asleep && fabsf(state_of(world, bottom).wake_counter - 1) < 1e-4f);
    for (int step = 0; step < 65; ++step) {
        must(ls_body_push(world, top, LS_PUSH_FORCE, (ls_vec3){1, 0, 0}, none, false));
        run_steps(world, 1);
    }
    ck_assert(state_of(world, top).asleep && !state_of(world, restless).asleep);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_body_in_weak_gravity_does_not_fall_asleep_in_the_air)
{
    ls_world *world = new_world_with((ls_vec3){0, -0.05f, 0}, true);
    const ls_body ball = add_dynamic(world, ls_shape_sphere(0.5f), 0, 0, 0);
    run_steps(world, 120);
    ck_assert_double_eq_tol(state_of(world, ball).velocity.y, -0.1, 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(stabilisation_stops_a_creeping_ball_but_not_one_in_flight)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_body balls[3];
    for (int i = 0; i < 3; ++i) {
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, i < 2 ? 0.5 : 5, 3 * i);
        def.velocity.x = 0.1f;
        def.angular_velocity.z = -0.2f;
        def.flags = i ? LS_BODY_STABILIZE : 0;
        def.gravity_scale = i < 2 ? 1 : 0;
        balls[i] = add_solid(world, def, ls_shape_sphere(0.5f));
    }
    run_steps(world, 60);
    ck_assert(state_of(world, balls[0]).velocity.x > 0.099f && state_of(world, balls[1]).asleep &&
              state_of(world, balls[2]).velocity.x > 0.099f);
    ls_world_destroy(world);
}
END_TEST

/* A contact's give goes with the inverse square of its frequency, which follows the substeps. */
START_TEST(one_body_with_more_substeps_stiffens_its_island_and_no_other)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_body loads[2];
    for (int i = 0; i < 2; ++i) {
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 5 * i, 0.5, 0);
        ls_shape_def light = unit_cube();
        light.density = 10;
        def.substeps = i ? 16 : 1;
        add_solid(world, def, light);
        loads[i] = add_dynamic(world, unit_cube(), 5 * i, 1.5, 0);
    }
    run_steps(world, 600);
    ck_assert_double_eq_tol((1.5 - position_of(world, loads[0]).y) / (1.5 - position_of(world, loads[1]).y), 16, 2);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_stack_stands_and_friction_holds_under_pgs_and_with_more_iterations)
{
    ls_world *world = new_world();
    ls_settings settings = ls_world_default().settings;
    settings.solver = _i < 2 ? LS_SOLVER_PGS : LS_SOLVER_TGS;
    settings.iterations = 1 + 2 * ((uint32_t)_i % 2);
    settings.sleep = 0;
    settings.gravity.x = 0.3f;
    must(ls_world_set_settings(world, &settings));
    add_floor(world, 0.6f);
    const ls_body bottom = add_dynamic(world, unit_cube(), 0, 0.5, 0);
    ls_body top = bottom;
    for (int i = 1; i < 6; ++i) top = add_dynamic(world, unit_cube(), 0, i + 0.5, 0);
    run_steps(world, 1200);
    /* Four iterations in one substep make contacts springs of 18 Hz, under 1 + 2 + ... + 5 cubes at half a cube's mass.
     */
    const double sag = _i == 0 ? 15 * GRAVITY / (0.5 * pow(2 * acos(-1) * 18, 2)) : 0;
    ck_assert_double_eq_tol(position_of(world, top).y, 5.5 - sag, 0.01);
    ck_assert_double_eq_tol(position_of(world, bottom).x, 0, 0.002);
    ck_assert_double_lt(length_of(state_of(world, top).velocity), 0.01);
    ls_world_destroy(world);
}
END_TEST

static spot topple(float unit)
{
    ls_world_def def = ls_world_default();
    must(ls_settings_scale_lengths(&def.settings, unit));
    ls_world *world = NULL;
    must(ls_world_create(&def, &world));
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_plane());
    ls_body_def start = body_at(LS_BODY_DYNAMIC, 0, unit, 0);
    ls_shape_def box = ls_shape_box(0.5f * unit, 0.2f * unit, 0.5f * unit);
    start.velocity.x = 3 * unit;
    box.density /= unit * unit * unit;
    box.restitution = 0.3f;
    const ls_body body = add_solid(world, start, box);
    run_steps(world, 120);
    ck_assert(state_of(world, body).asleep);
    def.settings.length_scale *= 2;
    ck_assert_int_eq(ls_world_set_settings(world, &def.settings), LS_ERROR_INVALID);
    const spot at = position_of(world, body);
    ls_world_destroy(world);
    return (spot){at.x / unit, at.y / unit, at.z / unit};
}

START_TEST(a_world_in_centimetres_moves_as_one_in_metres)
{
    ck_assert_double_lt(distance_between(topple(100), topple(1)), 1e-3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_body_reaches_its_target_exactly_pushing_what_is_in_its_way_and_stops_there);
    tcase_add_test(tests, a_speed_cap_holds_a_body_short_of_its_target);
    tcase_add_loop_test(tests, a_joint_between_disabled_bodies_is_the_same_in_a_loaded_world, 0, 2);
    tcase_add_test(tests, a_locked_axis_is_as_firm_as_a_wall_and_leaves_the_others_free);
    tcase_add_loop_test(tests, a_tilted_rod_on_a_locked_spindle_has_its_inertia_about_that_axis, 0, 2);
    tcase_add_test(tests, gravity_scale_and_speed_caps_hold_and_acceleration_is_read_back);
    tcase_add_test(tests, overrides_of_mass_outlast_changes_of_shape_and_type_until_they_are_lifted);
    tcase_add_test(tests, the_end_that_a_spinning_dumbbell_keeps_flies_on_at_its_own_speed);
    tcase_add_test(tests, a_disabled_body_drops_what_it_held_and_comes_back_as_it_was);
    tcase_add_loop_test(tests, a_body_acts_as_the_type_that_it_is_changed_to, 0, 2);
    tcase_add_test(tests, sleep_can_be_ordered_delayed_forbidden_and_left_undisturbed);
    tcase_add_test(tests, a_body_in_weak_gravity_does_not_fall_asleep_in_the_air);
    tcase_add_test(tests, stabilisation_stops_a_creeping_ball_but_not_one_in_flight);
    tcase_add_test(tests, one_body_with_more_substeps_stiffens_its_island_and_no_other);
    tcase_add_loop_test(tests, a_stack_stands_and_friction_holds_under_pgs_and_with_more_iterations, 0, 4);
    tcase_add_test(tests, a_world_in_centimetres_moves_as_one_in_metres);
}
