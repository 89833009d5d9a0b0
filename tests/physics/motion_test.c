/* Bodies that touch nothing. */
#include "support/worlds.h"

#include <math.h>

static const ls_vec3 none = {0, 0, 0};

START_TEST(a_thrown_body_follows_a_parabola)
{
    ls_world *world = new_world();
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.velocity = (ls_vec3){3, 10, 0};
    const ls_body ball = add_solid(world, def, ls_shape_sphere(0.5f));
    run_steps(world, 120);
    /* Semi-implicit Euler falls half a substep ahead. */
    ck_assert_double_eq_tol(position_of(world, ball).y, 20 - GRAVITY * 2 * (2 + 1.0 / 240) / 2, 1e-3);
    ck_assert_double_eq_tol(position_of(world, ball).x, 6, 1e-4);
    ck_assert_double_eq_tol(state_of(world, ball).velocity.y, 10 - 2 * GRAVITY, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(damping_slows_a_body_exponentially)
{
    ls_world *world = new_world_with(none, false);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.velocity.x = def.angular_velocity.z = 10;
    def.linear_damping = 0.5f;
    def.angular_damping = 1;
    const ls_body ball = add_solid(world, def, ls_shape_sphere(0.5f));
    run_steps(world, 120);
    ck_assert_double_eq_tol(state_of(world, ball).velocity.x, 10 * exp(-1), 0.01);
    ck_assert_double_eq_tol(state_of(world, ball).angular_velocity.z, 10 * exp(-2), 0.01);
    ls_world_destroy(world);
}
END_TEST

/* A unit cube of water: 1000 kg, and a sixth of that about each axis. */
START_TEST(impulses_change_momentum_at_once)
{
    ls_world *world = new_world_with(none, true);
    const ls_body cube = add_dynamic(world, unit_cube(), 5, 0, 0);
    must(ls_body_apply_impulse(world, cube, (ls_vec3){2000, 0, 0}));
    must(ls_body_apply_angular_impulse(world, cube, (ls_vec3){500, 0, 0}));
    must(ls_body_apply_impulse_at(world, cube, (ls_vec3){0, 1000, 0}, ls_position_from_doubles(5.5, 0, 0)));
    ck_assert_double_lt(distance_between(spot_of(state_of(world, cube).velocity), (spot){2, 1, 0}), 1e-5);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, cube).angular_velocity), (spot){3, 0, 3}), 1e-5);
    ls_world_destroy(world);
}
END_TEST

START_TEST(forces_add_up_and_last_for_one_step)
{
    ls_world *world = new_world_with(none, false);
    const ls_body cube = add_dynamic(world, unit_cube(), 0, 0, 0);
    must(ls_body_apply_force(world, cube, (ls_vec3){0, 60000, 0}));
    must(ls_body_apply_force_at(world, cube, (ls_vec3){0, 60000, 0}, ls_position_from_doubles(0.5, 0, 0)));
    must(ls_body_apply_torque(world, cube, (ls_vec3){0, 0, 10000}));
    run_steps(world, 10);
    ck_assert_double_eq_tol(state_of(world, cube).velocity.y, 2, 1e-4);
    ck_assert_double_eq_tol(state_of(world, cube).angular_velocity.z, 4, 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_body_spins_about_its_centre_of_mass_and_not_its_origin)
{
    ls_world *world = new_world_with(none, false);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    ls_shape_def ball = ls_shape_sphere(0.5f);
    def.angular_velocity.z = 3.14159265f;
    ball.position.x = 2;
    const ls_body body = add_solid(world, def, ball);
    run_steps(world, 60);
    ck_assert_double_lt(distance_between(position_of(world, body), (spot){4, 0, 0}), 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(mass_follows_the_shapes_by_the_parallel_axis_theorem)
{
    ls_world *world = new_world();
    const ls_body body = add_dynamic(world, unit_cube(), 0, 0, 0);
    ls_shape_def def = unit_cube();
    def.position.y = 4;
    def.density = 3000;
    ls_shape second;
    ls_mass mass;
    must(ls_shape_create(world, body, &def, &second));
    must(ls_body_get_mass(world, body, &mass));
    ck_assert_double_eq_tol(mass.mass, 4000, 1e-2);
    ck_assert_double_eq_tol(mass.center.y, 3, 1e-5);
    ck_assert_double_eq_tol(mass.inertia.x, 4000.0 / 6 + 1000 * 9 + 3000 * 1, 0.1);
    ck_assert_double_eq_tol(mass.inertia.y, 4000.0 / 6, 0.1);
    must(ls_shape_destroy(world, second));
    must(ls_body_get_mass(world, body, &mass));
    ck_assert_double_eq_tol(mass.mass, 1000, 1e-2);
    ck_assert_double_eq_tol(mass.center.y, 0, 1e-6);
    ls_world_destroy(world);
}
END_TEST

static spot spin_in_own_frame(const ls_world *world, ls_body body)
{
    const ls_body_state state = state_of(world, body);
    const ls_quat q = state.rotation;
    return spot_of(ls_quat_rotate((ls_quat){-q.x, -q.y, -q.z, q.w}, state.angular_velocity));
}

START_TEST(a_brick_spun_about_its_middle_axis_flips_and_keeps_its_energy_and_momentum)
{
    static const float speeds[] = {3, 20, 60};
    const spot inertia = {0.34, 0.26, 0.10};
    ls_world *world = new_world_with(none, false);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.angular_velocity = (ls_vec3){0.02f * speeds[_i], speeds[_i], 0};
    const ls_body brick = add_solid(world, def, ls_shape_box(0.1f, 0.3f, 0.5f));
    const spot start = spin_in_own_frame(world, brick);
    double lowest = start.y;
    for (int step = 0; step < 600; ++step) {
        run_steps(world, 1);
        lowest = fmin(lowest, spin_in_own_frame(world, brick).y);
    }
    const spot end = spin_in_own_frame(world, brick);
    const double energy = inertia.x * end.x * end.x + inertia.y * end.y * end.y + inertia.z * end.z * end.z;
    const double momentum = hypot(hypot(inertia.x * end.x, inertia.y * end.y), inertia.z * end.z);
    ck_assert_double_lt(lowest, -0.9 * start.y);
    ck_assert_double_eq_tol(energy / (inertia.x * start.x * start.x + inertia.y * start.y * start.y), 1, 0.01);
    ck_assert_double_eq_tol(momentum / hypot(inertia.x * start.x, inertia.y * start.y), 1, 0.05);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_kinematic_body_keeps_its_velocity_through_anything)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    add_dynamic(world, unit_cube(), 2, 0.5, 0);
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, 0.3, 0);
    def.velocity.x = 2;
    def.angular_velocity.y = 1;
    const ls_body body = add_solid(world, def, unit_cube());
    run_steps(world, 120);
    ck_assert_double_lt(distance_between(position_of(world, body), (spot){4, 0.3, 0}), 1e-5);
    ck_assert_double_eq_tol(state_of(world, body).rotation.y, sin(1), 1e-5);
    ls_world_destroy(world);
}
END_TEST

START_TEST(speed_is_capped_and_a_body_stops_at_the_edge_of_the_world)
{
    ls_world *world = new_world_with(none, true);
    const ls_body ball = add_dynamic(world, ls_shape_sphere(0.5f), 1e9 - 100, 0, 0);
    must(ls_body_apply_impulse_at(world, ball, (ls_vec3){1e18f, 0, 0}, ls_position_from_doubles(0, 1e9, 0)));
    run_steps(world, 6);
    ck_assert_double_eq_tol(position_of(world, ball).x, 1e9 - 50, 1e-3);
    ck_assert_double_eq_tol(length_of(state_of(world, ball).angular_velocity), 400, 1e-3);
    run_steps(world, 60);
    ck_assert_double_eq(position_of(world, ball).x, 1e9);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_thrown_body_follows_a_parabola);
    tcase_add_test(tests, damping_slows_a_body_exponentially);
    tcase_add_test(tests, impulses_change_momentum_at_once);
    tcase_add_test(tests, forces_add_up_and_last_for_one_step);
    tcase_add_test(tests, a_body_spins_about_its_centre_of_mass_and_not_its_origin);
    tcase_add_test(tests, mass_follows_the_shapes_by_the_parallel_axis_theorem);
    tcase_add_loop_test(tests, a_brick_spun_about_its_middle_axis_flips_and_keeps_its_energy_and_momentum, 0, 3);
    tcase_add_test(tests, a_kinematic_body_keeps_its_velocity_through_anything);
    tcase_add_test(tests, speed_is_capped_and_a_body_stops_at_the_edge_of_the_world);
}
