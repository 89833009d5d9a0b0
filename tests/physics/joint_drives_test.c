/* Limits, springs and motors. */
#include "support/mechanisms.h"

#include <math.h>

/* A sphere on an arm of a metre along x, and a joint that lets it move on one axis. */
typedef struct rig {
    ls_world *world;
    ls_body body;
    ls_joint joint;
    uint32_t axis;
    double inertia; /* or mass */
} rig;

enum { SLIDING, HINGED, SWINGING, TETHERED, RIGS };

static rig new_rig(int kind, float mass)
{
    static const uint32_t types[] = {LS_JOINT_SLIDER, LS_JOINT_HINGE, LS_JOINT_BALL, LS_JOINT_DISTANCE};
    static const uint32_t axes[] = {LS_AXIS_X, LS_AXIS_TWIST, LS_AXIS_SWING_Z, LS_AXIS_DISTANCE};
    rig r = {.world = new_workshop(false), .axis = axes[kind], .inertia = mass};
    r.body = add_dynamic(r.world, weighing(ls_shape_sphere(0.1f), mass), 1, 0, 0);
    if (kind == HINGED || kind == SWINGING) r.inertia *= 1 + 0.4 * 0.1 * 0.1;
    if (kind != TETHERED) {
        r.joint = mount(r.world, types[kind], r.body, kind == HINGED ? Z_AXIS : X_AXIS);
        return r;
    }
    ls_joint_def def = ls_joint_default(types[kind], add_ground(r.world), r.body);
    must(ls_joint_def_span(r.world, &def, ls_position_from_doubles(-2, 0, 0), ls_position_from_doubles(1, 0, 0)));
    must(ls_joint_create(r.world, &def, &r.joint));
    must(ls_joint_set_limit(r.world, r.joint, r.axis, (ls_joint_limit){-LS_UNLIMITED, LS_UNLIMITED, 0, 0}));
    return r;
}

/* Loops over the rigs, each with a gram, a kilogram and a thousand tonnes. */
enum { WEIGHED_RIGS = 3 * RIGS };

static rig weighed_rig(int index)
{
    const float masses[] = {1e-3f, 1, 1e6f};
    return new_rig(index % RIGS, masses[index / RIGS]);
}

static ls_joint_axis_state read_rig(const rig *r)
{
    return axis_of(r->world, r->joint, r->axis);
}

/* Steps with the force or torque that gives the axis that acceleration. */
static void push(const rig *r, double acceleration, int steps)
{
    const float load = (float)(acceleration * r->inertia);
    for (int step = 0; step < steps; ++step) {
        if (r->axis == LS_AXIS_X || r->axis == LS_AXIS_DISTANCE)
            must(ls_body_apply_force(r->world, r->body, (ls_vec3){load, 0, 0}));
        else
            must(ls_body_apply_torque(r->world, r->body, (ls_vec3){0, 0, load}));
        run_steps(r->world, 1);
    }
}

/* What is left, at that time, of a damped oscillator's starting error. */
static double error_left(double hertz, double damping, double time)
{
    const double rate = 2 * PI * hertz, ringing = rate * sqrt(1 - damping * damping),
                 decay = exp(-damping * rate * time);
    if (damping == 1) return decay * (1 + rate * time);
    return decay * (cos(ringing * time) + damping * rate / ringing * sin(ringing * time));
}

START_TEST(a_spring_follows_the_damped_oscillator_whatever_the_mass)
{
    const float dampings[] = {0, 0.2f, 1}, damping = dampings[_i / WEIGHED_RIGS];
    const rig r = weighed_rig(_i % WEIGHED_RIGS);
    const float target = read_rig(&r).position + 0.2f;
    must(ls_joint_set_spring(r.world, r.joint, r.axis, (ls_joint_spring){target, 1, damping, LS_UNLIMITED}));
    for (int tenth = 1; tenth <= 30; ++tenth) {
        run_steps(r.world, 6);
        ck_assert_double_eq_tol((target - read_rig(&r).position) / 0.2, error_left(1, damping, tenth / 10.0), 0.03);
    }
    ls_world_destroy(r.world);
}
END_TEST

START_TEST(a_spring_or_a_soft_limit_gives_way_by_its_load_over_omega_squared)
{
    const rig r = weighed_rig(_i / 2);
    const float rest = read_rig(&r).position + 0.125f;
    if (_i % 2)
        must(ls_joint_set_spring(r.world, r.joint, r.axis, (ls_joint_spring){rest, 2, 1, LS_UNLIMITED}));
    else
        must(ls_joint_set_limit(r.world, r.joint, r.axis, (ls_joint_limit){rest - 1, rest, 2, 1}));
    push(&r, 10, 120);
    ck_assert_double_eq_tol(read_rig(&r).position - rest, 10 / (4 * PI * 4 * PI), 2e-4);
    ck_assert_double_eq_tol((_i % 2 ? read_rig(&r).spring_force : read_rig(&r).limit_force) / r.inertia, -10, 0.02);
    ls_world_destroy(r.world);
}
END_TEST

START_TEST(a_spring_or_a_motor_gives_no_more_than_its_greatest_force)
{
    const rig r = weighed_rig(_i / 2);
    const float most = (float)(0.5 * r.inertia), far = read_rig(&r).position + 2;
    if (_i % 2)
        must(ls_joint_set_spring(r.world, r.joint, r.axis, (ls_joint_spring){far, 10, 0, most}));
    else
        must(ls_joint_set_motor(r.world, r.joint, r.axis, (ls_joint_motor){3, most}));
    run_steps(r.world, 60);
    ck_assert_double_eq_tol(read_rig(&r).speed, 0.5, 0.002);
    ls_world_destroy(r.world);
}
END_TEST

START_TEST(a_motor_keeps_its_speed_under_a_lesser_load_and_stalls_under_a_greater)
{
    const rig r = weighed_rig(_i);
    must(ls_joint_set_motor(r.world, r.joint, r.axis, (ls_joint_motor){0.25f, (float)(10 * r.inertia)}));
    push(&r, 0, 10);
    push(&r, -9.9, 60);
    ck_assert_double_eq_tol(read_rig(&r).speed, 0.25, 1e-3);
    ck_assert_double_eq_tol(read_rig(&r).motor_force / r.inertia, 9.9, 0.02);
    push(&r, -10.5, 60);
    ck_assert_double_eq_tol(read_rig(&r).speed, 0.25 - 0.5, 5e-3);
    ck_assert_double_eq_tol(read_rig(&r).motor_force / r.inertia, 10, 1e-4);
    ls_world_destroy(r.world);
}
END_TEST

START_TEST(hard_limits_stop_a_fast_body_at_each_bound_and_let_it_go_again)
{
    const rig r = weighed_rig(_i);
    const float start = read_rig(&r).position, bounds[2] = {start - 0.5f, start + 0.75f};
    must(ls_joint_set_limit(r.world, r.joint, r.axis, (ls_joint_limit){bounds[0], bounds[1], 0, 0}));
    for (int side = 0; side < 2; ++side) {
        const double sign = side ? 1 : -1;
        for (int step = 0; step < 60; ++step) {
            push(&r, 40 * sign, 1);
            ck_assert_double_lt(sign * (read_rig(&r).position - bounds[side]), 2e-3);
        }
        ck_assert_double_eq_tol(read_rig(&r).position, bounds[side], 1e-3);
        ck_assert_double_eq_tol(read_rig(&r).limit_force / r.inertia, -40 * sign, 0.2);
    }
    ls_world_destroy(r.world);
}
END_TEST

START_TEST(no_motor_is_strong_enough_to_force_a_hard_limit)
{
    const rig r = new_rig(_i, 1);
    const float upper = read_rig(&r).position + 0.5f;
    must(ls_joint_set_limit(r.world, r.joint, r.axis, (ls_joint_limit){upper - 1, upper, 0, 0}));
    must(ls_joint_set_motor(r.world, r.joint, r.axis, (ls_joint_motor){2, LS_UNLIMITED}));
    run_steps(r.world, 300);
    ck_assert_double_eq_tol(read_rig(&r).position, upper, 1e-4);
    ls_world_destroy(r.world);
}
END_TEST

START_TEST(a_hinge_may_be_limited_past_half_a_turn_and_its_spring_then_goes_the_long_way)
{
    const rig r = new_rig(HINGED, 1);
    must(ls_joint_set_limit(r.world, r.joint, r.axis, (ls_joint_limit){-0.25f, 5, 0, 0}));
    push(&r, 5, 180);
    ck_assert_double_eq_tol(read_rig(&r).position, 5, 1e-3);
    must(ls_joint_set_spring(r.world, r.joint, r.axis, (ls_joint_spring){0, 1, 1, LS_UNLIMITED}));
    run_steps(r.world, 180);
    ck_assert_double_eq_tol(read_rig(&r).position, 0, 1e-3);
    ls_world_destroy(r.world);
}
END_TEST

/* The limb hangs from a cone that points along x, and is twisted and pushed sideways. */
START_TEST(a_limb_stays_within_its_cone_and_its_twist)
{
    ls_world *world = new_workshop(true);
    const ls_body limb = add_dynamic(world, weighing(ls_shape_box(0.25f, 0.05f, 0.05f), 3), 0.25, 0, 0);
    const ls_joint joint = mount(world, LS_JOINT_BALL, limb, X_AXIS);
    must(ls_joint_set_limit(world, joint, LS_AXIS_CONE, (ls_joint_limit){0, 0.7f, 0, 0}));
    must(ls_joint_set_limit(world, joint, LS_AXIS_TWIST, (ls_joint_limit){-0.2f, 0.3f, 0, 0}));
    must(ls_body_set_damping(world, limb, 0, 4));
    must(ls_body_apply_impulse(world, limb, (ls_vec3){0, 0, 3}));
    must(ls_body_set_angular_velocity(world, limb, (ls_vec3){10, 0, 0}));
    double most_twist = 0;
    for (int step = 0; step < 900; ++step) {
        run_steps(world, 1);
        ck_assert_double_lt(acos(position_of(world, limb).x / 0.25), 0.7 + 0.01);
        most_twist = fmax(most_twist, axis_of(world, joint, LS_AXIS_TWIST).position);
    }
    ck_assert_double_eq_tol(most_twist, 0.3, 0.01);
    ck_assert_double_lt(distance_between(position_of(world, limb), (spot){0.25 * cos(0.7), -0.25 * sin(0.7), 0}), 1e-3);
    ck_assert_double_eq_tol(axis_of(world, joint, LS_AXIS_CONE).limit_force, -3 * GRAVITY * 0.25 * cos(0.7), 0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_rope_lets_a_body_fall_freely_until_it_is_taut)
{
    ls_world *world = new_workshop(true);
    const ls_body bob = add_dynamic(world, ls_shape_sphere(0.1f), 0, 0.5, 0);
    const ls_joint_def def = ls_joint_default(LS_JOINT_DISTANCE, add_ground(world), bob);
    ls_joint rope;
    must(ls_joint_create(world, &def, &rope));
    must(ls_joint_set_limit(world, rope, LS_AXIS_DISTANCE, (ls_joint_limit){0, 2, 0, 0}));
    run_steps(world, 30);
    ck_assert_double_eq_tol(state_of(world, bob).velocity.y, -GRAVITY / 2, 1e-4);
    run_steps(world, 60);
    ck_assert_double_eq_tol(position_of(world, bob).y, -2, 1e-3);
    ls_world_destroy(world);
}
END_TEST

/* A plank on an arm, whose inertia is far from even, toward targets from a slight turn to nearly half of one. */
START_TEST(a_rotation_spring_has_its_frequency_about_any_axis_and_reaches_any_target)
{
    const float angle = _i < 4 ? 0.1f : 3;
    const ls_vec3 axes[] = {X_AXIS, Y_AXIS, Z_AXIS, {1, -2, 1}};
    const ls_quat target = ls_quat_from_axis_angle(axes[_i % 4], angle);
    ls_world *world = new_workshop(false);
    const ls_body plank =
        add_dynamic(world, weighing(ls_shape_box(0.5f, 0.05f, 0.2f), _i % 2 ? 1e6f : 1e-3f), 0.6, 0.3, 0);
    const ls_joint joint = mount(world, LS_JOINT_BALL, plank, X_AXIS);
    must(ls_joint_set_rotation_spring(world, joint, (ls_joint_rotation_spring){target, 1, 1, LS_UNLIMITED}));
    run_steps(world, 15);
    if (_i < 4)
        ck_assert_double_eq_tol(angle_between(state_of(world, plank).rotation, target) / angle, error_left(1, 1, 0.25),
                                0.02);
    run_steps(world, 180);
    ck_assert_double_lt(angle_between(state_of(world, plank).rotation, target), 1e-3);
    ck_assert_double_lt(angle_between(joint_state_of(world, joint).rotation, target), 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_rotation_motor_spins_a_sphere_up_at_its_torque_over_its_inertia)
{
    ls_world *world = new_workshop(true);
    const ls_body ball = add_dynamic(world, weighing(ls_shape_sphere(0.5f), 10), 0, 0, 0); /* 1 kg m^2 */
    const ls_joint joint = mount(world, LS_JOINT_BALL, ball, Y_AXIS);                      /* x is up, and y is -x */
    must(ls_joint_set_rotation_motor(world, joint, (ls_joint_rotation_motor){{3, 4, 0}, 2.5f}));
    run_steps(world, 60);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, ball).angular_velocity), (spot){-2, 1.5, 0}), 1e-3);
    ck_assert_double_eq_tol(length_of(joint_state_of(world, joint).torque), 2.5, 1e-3);
    run_steps(world, 120);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, ball).angular_velocity), (spot){-4, 3, 0}), 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_slow_motor_keeps_its_body_awake_until_it_reaches_its_limit)
{
    ls_world *world = new_world();
    const ls_body dial = add_dynamic(world, ls_shape_sphere(0.1f), 0, 0, 0);
    const ls_joint joint = mount(world, _i ? LS_JOINT_BALL : LS_JOINT_HINGE, dial, Y_AXIS);
    must(ls_joint_set_limit(world, joint, LS_AXIS_TWIST, (ls_joint_limit){0, 0.03f, 0, 0}));
    if (_i)
        must(ls_joint_set_rotation_motor(world, joint, (ls_joint_rotation_motor){{0.01f, 0, 0}, 0.1f}));
    else
        must(ls_joint_set_motor(world, joint, LS_AXIS_TWIST, (ls_joint_motor){0.01f, 0.1f}));
    run_steps(world, 120);
    ck_assert_double_eq_tol(axis_of(world, joint, LS_AXIS_TWIST).position, 0.02, 1e-4);
    run_steps(world, 120);
    ck_assert_double_eq_tol(axis_of(world, joint, LS_AXIS_TWIST).position, 0.03, 1e-4);
    ck_assert(state_of(world, dial).asleep);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_spring_follows_the_damped_oscillator_whatever_the_mass, 0, 3 * WEIGHED_RIGS);
    tcase_add_loop_test(tests, a_spring_or_a_soft_limit_gives_way_by_its_load_over_omega_squared, 0, 2 * WEIGHED_RIGS);
    tcase_add_loop_test(tests, a_spring_or_a_motor_gives_no_more_than_its_greatest_force, 0, 2 * WEIGHED_RIGS);
    tcase_add_loop_test(tests, a_motor_keeps_its_speed_under_a_lesser_load_and_stalls_under_a_greater, 0, WEIGHED_RIGS);
    tcase_add_loop_test(tests, hard_limits_stop_a_fast_body_at_each_bound_and_let_it_go_again, 0, WEIGHED_RIGS);
    tcase_add_loop_test(tests, no_motor_is_strong_enough_to_force_a_hard_limit, 0, RIGS);
    tcase_add_test(tests, a_hinge_may_be_limited_past_half_a_turn_and_its_spring_then_goes_the_long_way);
    tcase_add_test(tests, a_limb_stays_within_its_cone_and_its_twist);
    tcase_add_test(tests, a_rope_lets_a_body_fall_freely_until_it_is_taut);
    tcase_add_loop_test(tests, a_rotation_spring_has_its_frequency_about_any_axis_and_reaches_any_target, 0, 8);
    tcase_add_test(tests, a_rotation_motor_spins_a_sphere_up_at_its_torque_over_its_inertia);
    tcase_add_loop_test(tests, a_slow_motor_keeps_its_body_awake_until_it_reaches_its_limit, 0, 2);
}
