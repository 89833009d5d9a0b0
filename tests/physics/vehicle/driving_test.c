/* How vehicles go, turn and stop, against closed forms. Most tests run for each of `trials`. */
#include "support/vehicles.h"

#include <math.h>

static const struct {
    float mass, friction;
    uint32_t rate;
} trials[] = {{1400, 0.9f, 60}, {300, 0.45f, 30}, {9000, 0.7f, 144}, {2.5f, 1.1f, 50}};
enum { TRIALS = sizeof trials / sizeof *trials };

#define SPIN_PER_RPM (PI / 30)

static ls_world *world;
static ls_body car;

static void open_trial(int trial, uint32_t kind)
{
    world = world_at_rate(trials[trial].rate, false);
    add_slope(world, trials[trial].friction, 0);
    car = add_preset(world, kind, trials[trial].mass, body_at(LS_BODY_DYNAMIC, 0, 0, 0));
    idealise(world, car);
    run_for(world, 0.5);
}

static double speed_now(void)
{
    return length_of(state_of(world, car).velocity);
}

static void select_gear(int32_t gear)
{
    CHANGE_VEHICLE(world, car, def.flags |= LS_VEHICLE_MANUAL);
    must(ls_vehicle_set_gear(world, car, gear));
}

/* Half a second lets the tyres spin the wheels up. */
static void roll_in_neutral(float speed)
{
    select_gear(0);
    must(ls_body_set_velocity(world, car, (ls_vec3){0, 0, speed}));
    run_for(world, 1.5);
}

/* The chassis's mass, and the wheels' inertia as the road feels it. */
static double rolling_mass(int trial)
{
    const ls_wheel_def wheel = wheel_def_of(world, car, 0);
    return trials[trial].mass + 4 * wheel.inertia / (wheel.radius * wheel.radius);
}

static double stopping_distance(void)
{
    const spot start = position_of(world, car);
    GIVE_INPUT(world, car, .brake = 1);
    for (int steps = 0; state_of(world, car).velocity.z > 0; ++steps) {
        ck_assert_int_lt(steps, 5000);
        run_steps(world, 1);
    }
    return distance_between(start, position_of(world, car));
}

START_TEST(with_locked_wheels_it_stops_after_v_squared_over_two_mu_g)
{
    open_trial(_i, LS_PRESET_CAR);
    CHANGE_WHEELS(world, car, def.brake_torque *= 100, def.sliding_grip = 0.8f)
    roll_in_neutral(25);
    const double speed = speed_now(), expected = speed * speed / (2 * 0.8 * trials[_i].friction * GRAVITY);
    ck_assert_double_eq_tol(stopping_distance(), expected, 0.01 * expected);
    ls_world_destroy(world);
}
END_TEST

START_TEST(with_weak_brakes_it_stops_as_their_torque_says)
{
    open_trial(_i, LS_PRESET_CAR);
    const float torque = 0.15f * trials[_i].mass;
    CHANGE_WHEELS(world, car, def.brake_torque = torque)
    roll_in_neutral(15);
    const double speed = speed_now(), force = 4 * torque / wheel_def_of(world, car, 0).radius;
    const double expected = rolling_mass(_i) * speed * speed / (2 * force);
    ck_assert_double_eq_tol(stopping_distance(), expected, 0.01 * expected);
    ls_world_destroy(world);
}
END_TEST

START_TEST(braking_moves_m_a_h_over_l_of_the_load_to_the_front)
{
    open_trial(_i, LS_PRESET_CAR);
    CHANGE_WHEELS(world, car, def.brake_torque *= 100)
    roll_in_neutral(40);
    GIVE_INPUT(world, car, .brake = 1);
    run_for(world, 2);
    ls_mass mass;
    must(ls_body_get_mass(world, car, &mass));
    const double weight = mass.mass * GRAVITY, wheelbase = 2 * wheel_def_of(world, car, 0).position.z;
    const double front = wheel_state_of(world, car, 0).load + wheel_state_of(world, car, 1).load;
    const double moved = trials[_i].friction * weight * mass.center.y / wheelbase;
    ck_assert_double_eq_tol(front - weight / 2, moved, 0.06 * moved); /* the pitch adds a little */
    ls_world_destroy(world);
}
END_TEST

START_TEST(at_low_speed_the_rear_axle_circles_at_wheelbase_over_tan_steer)
{
    const float steer = _i % 2 ? 1.0f : -0.5f;
    open_trial(_i, LS_PRESET_CAR);
    CHANGE_VEHICLE(world, car, def.steer_fade_speed = 0,
                   def.axle_lock = def.axle_preload = def.center_lock = def.center_preload = 0);
    GIVE_INPUT(world, car, .steer = steer);
    roll_in_neutral(1);
    const double half_base = wheel_def_of(world, car, 0).position.z,
                 half_track = wheel_def_of(world, car, 0).position.x;
    const double expected = 2 * half_base / tan((double)vehicle_def_of(world, car).steer_angle * steer);
    const ls_body_state state = state_of(world, car);
    const ls_vec3 ahead = ls_quat_rotate(state.rotation, (ls_vec3){0, 0, 1});
    const double forward = state.velocity.x * ahead.x + state.velocity.z * ahead.z;
    ck_assert_double_gt(forward, 0.7);
    ck_assert_double_eq_tol(-forward / state.angular_velocity.y, expected, 0.01 * fabs(expected));
    /* Ackermann's condition. */
    const double left = wheel_state_of(world, car, 0).steer_angle, right = wheel_state_of(world, car, 1).steer_angle;
    ck_assert_double_eq_tol(1 / tan(right) - 1 / tan(left), half_track / half_base, 1e-4);
    ls_world_destroy(world);
}
END_TEST

START_TEST(top_speed_in_a_gear_is_that_of_the_limiter)
{
    const int32_t gear = _i ? _i : -1;
    open_trial(_i, LS_PRESET_CAR);
    select_gear(gear);
    GIVE_INPUT(world, car, .throttle = 1);
    run_for(world, 25);
    const ls_vehicle_def def = vehicle_def_of(world, car);
    const double ratio = def.final_drive * (gear < 0 ? -def.reverse_ratio : def.gear_ratios[gear - 1]);
    const double expected = def.max_rpm * SPIN_PER_RPM / ratio * wheel_def_of(world, car, 0).radius;
    ck_assert_double_eq_tol(state_of(world, car).velocity.z, expected, 0.003 * fabs(expected));
    ck_assert_double_eq_tol(vehicle_state_of(world, car).engine_rpm, def.max_rpm, 0.003 * def.max_rpm);
    ls_world_destroy(world);
}
END_TEST

static double drive_force_with_flat_torque(int32_t gear)
{
    select_gear(gear);
    CHANGE_VEHICLE(world, car, for (int i = 0; i < LS_TORQUE_POINTS; ++i) def.torque_curve[i] = 0.5f);
    const ls_vehicle_def def = vehicle_def_of(world, car);
    GIVE_INPUT(world, car, .throttle = 1);
    return 0.5 * def.max_torque * def.final_drive * def.gear_ratios[gear - 1] / wheel_def_of(world, car, 0).radius;
}

START_TEST(or_else_that_at_which_drag_equals_the_drive)
{
    open_trial(_i, LS_PRESET_CAR);
    const double force = drive_force_with_flat_torque(3), expected = 25;
    CHANGE_VEHICLE(world, car, def.drag = (float)(force / (expected * expected)));
    run_for(world, 50);
    ck_assert_double_eq_tol(speed_now(), expected, 0.005 * expected);
    ls_world_destroy(world);
}
END_TEST

START_TEST(the_engine_speeds_up_its_own_inertia_and_the_wheels_with_the_car)
{
    open_trial(_i, LS_PRESET_CAR);
    const double force = drive_force_with_flat_torque(2);
    const ls_vehicle_def def = vehicle_def_of(world, car);
    const double gearing = def.final_drive * def.gear_ratios[1] / wheel_def_of(world, car, 0).radius;
    const double expected = force / (rolling_mass(_i) + def.engine_inertia * gearing * gearing);
    run_for(world, 5);
    const double before = speed_now();
    run_for(world, 2);
    ck_assert_double_eq_tol((speed_now() - before) / 2, expected, 0.01 * expected);
    ls_world_destroy(world);
}
END_TEST

START_TEST(with_the_clutch_down_the_engine_races_and_the_car_stays)
{
    open_trial(_i, LS_PRESET_CAR);
    GIVE_INPUT(world, car, .throttle = 1, .clutch = 1);
    run_for(world, 2);
    ck_assert_double_lt(speed_now(), 1e-3);
    ck_assert_double_eq_tol(vehicle_state_of(world, car).engine_rpm, vehicle_def_of(world, car).max_rpm, 1);
    GIVE_INPUT(world, car, .throttle = 1);
    run_for(world, 1);
    ck_assert_double_gt(speed_now(), 0.5 * trials[_i].friction * GRAVITY);
    ls_world_destroy(world);
}
END_TEST

/* The left wheels are on ice, and the right on a road. */
static double acceleration_on_split_friction(int trial, float lock)
{
    world = world_at_rate(trials[trial].rate, false);
    for (int side = -1; side <= 1; side += 2) {
        ls_shape_def lane = ls_shape_box(5, 1, 100);
        lane.friction = side > 0 ? 0.05f : 1;
        add_solid(world, body_at(LS_BODY_STATIC, 5 * side, -1, 0), lane);
    }
    ls_body_def on_rails = ls_body_default();
    on_rails.flags = LS_BODY_LOCK_X | LS_BODY_LOCK_TURN_Y;
    car = add_preset(world, LS_PRESET_CAR, trials[trial].mass, on_rails);
    idealise(world, car);
    select_gear(1);
    CHANGE_VEHICLE(world, car, def.axle_preload = def.center_preload = def.center_lock = 0, def.axle_lock = lock);
    GIVE_INPUT(world, car, .throttle = 1);
    run_for(world, 2.5); /* until the limiter holds the wheels that spin */
    const double before = speed_now();
    run_for(world, 1);
    const double gained = speed_now() - before;
    ls_world_destroy(world);
    return gained;
}

/* An open one gives the gripping wheel the torque T of the other. With a lock of k that becomes T (1 + k) / (1 - k).
 * The tolerance is for the little of the engine's inertia that the solver's few rounds leave on each wheel. */
START_TEST(a_differential_gives_the_gripping_wheel_only_what_its_lock_allows)
{
    const ls_wheel_def wheel = ls_wheel_default();
    const double wheel_share = wheel.inertia / (wheel.radius * wheel.radius) / 1400;
    for (int locked = 0; locked < 2; ++locked) {
        const double both = locked ? 4 : 2, expected = both * 0.05 * GRAVITY / 2 / (1 + 2 * both * wheel_share);
        ck_assert_double_eq_tol(acceleration_on_split_friction(_i, locked ? 0.5f : 0), expected, 0.08 * expected);
    }
}
END_TEST

/* A torque M about its length rolls it by M / (4 d^2 (k + 2 bar) - m g h), where d is half the track. */
START_TEST(springs_carry_the_weight_and_anti_roll_bars_stiffen_only_the_roll)
{
    open_trial(_i, LS_PRESET_CAR);
    CHANGE_WHEELS(world, car, def.anti_roll = 0.4f * (float)_i * def.stiffness, def.grip = 0)
    const ls_wheel_def wheel = wheel_def_of(world, car, 0);
    ls_mass mass;
    must(ls_body_get_mass(world, car, &mass));
    const double torque = 0.2 * trials[_i].mass, arm = wheel.position.x;
    for (uint32_t step = 0; step < 3 * trials[_i].rate; ++step) {
        must(ls_body_apply_torque(world, car, (ls_vec3){0, 0, (float)torque}));
        run_steps(world, 1);
    }
    const double left = wheel_state_of(world, car, 0).compression, right = wheel_state_of(world, car, 1).compression;
    const double roll =
        torque / (4 * arm * arm * (wheel.stiffness + 2 * wheel.anti_roll) - mass.mass * GRAVITY * mass.center.y);
    ck_assert_double_eq_tol((left + right) / 2, trials[_i].mass * GRAVITY / (4 * wheel.stiffness), 1e-4);
    ck_assert_double_eq_tol((right - left) / (2 * arm), roll, 0.01 * roll);
    ls_world_destroy(world);
}
END_TEST

/* The moment of the sliding friction under its wheels, when the hull turns at that rate. */
static double turning_moment(double track_speed, double rate)
{
    double moment = 0;
    for (uint32_t i = 0; i < vehicle_state_of(world, car).wheel_count; ++i) {
        const ls_vec3 at = wheel_def_of(world, car, i).position;
        const double along = track_speed - rate * fabsf(at.x), across = rate * fabsf(at.z);
        moment += (along * fabsf(at.x) - across * fabsf(at.z)) / hypot(along, across);
    }
    return moment;
}

START_TEST(a_tank_turns_on_the_spot_at_the_rate_at_which_friction_balances)
{
    open_trial(_i, LS_PRESET_TANK);
    CHANGE_WHEELS(world, car, def.peak_slip_ratio = def.peak_slip_angle = 0.02f)
    GIVE_INPUT(world, car, .steer = 1);
    run_for(world, 10);
    double slow = 0, fast = 10;
    for (int i = 0; i < 40; ++i) {
        const double middle = (slow + fast) / 2;
        *(turning_moment(vehicle_def_of(world, car).track_steer_speed, middle) > 0 ? &slow : &fast) = middle;
    }
    ck_assert_double_eq_tol(state_of(world, car).angular_velocity.y, -slow, 0.02 * slow);
    ck_assert_double_lt(distance_between(position_of(world, car), (spot){0, 0, 0}), 0.02);
    ls_world_destroy(world);
}
END_TEST

/* As they are, on the default ground. */
START_TEST(a_preset_goes_through_its_gears_takes_full_lock_and_reverses)
{
    const uint32_t kind = (uint32_t)_i % 2, trial = (uint32_t)_i / 2;
    world = world_at_rate(trials[trial].rate, true);
    add_slope(world, ls_shape_plane().friction, 0);
    car = add_preset(world, kind, trial ? trials[trial].mass : 0, body_at(LS_BODY_DYNAMIC, 0, 0.5, 0));
    GIVE_INPUT(world, car, .throttle = 1);
    for (int32_t gear = 1, seconds = 0; seconds < 14; ++seconds) {
        run_for(world, 1);
        ck_assert_int_ge(vehicle_state_of(world, car).gear, gear);
        gear = vehicle_state_of(world, car).gear;
    }
    ck_assert_int_ge(vehicle_state_of(world, car).gear, 4);
    ck_assert_double_gt(speed_now(), kind == LS_PRESET_CAR ? 35 : 15);
    ck_assert_double_lt(fabs(position_of(world, car).x), 0.002 * position_of(world, car).z);
    for (int swerve = 0; swerve < 6; ++swerve) {
        GIVE_INPUT(world, car, .throttle = swerve < 3 ? 1.0f : 0, .steer = swerve % 2 ? -1.0f : 1.0f);
        run_for(world, 1.5);
        const ls_vehicle_state state = vehicle_state_of(world, car);
        ck_assert_uint_eq(state.wheels_on_ground, state.wheel_count);
        ck_assert_double_gt(state.speed, 0.98 * speed_now()); /* it has not spun */
        ck_assert_double_lt(state.input.steer * state_of(world, car).angular_velocity.y, -0.1);
    }
    GIVE_INPUT(world, car, .throttle = -1);
    run_for(world, 9);
    ck_assert_double_lt(vehicle_state_of(world, car).speed, -4);
    GIVE_INPUT(world, car, .handbrake = 1);
    run_for(world, 8);
    ck_assert(state_of(world, car).asleep);
    ls_world_destroy(world);
}
END_TEST

START_TEST(in_centimetres_it_drives_as_in_metres)
{
    spot ends[2];
    for (int i = 0; i < 2; ++i) {
        ls_vehicle_preset preset = ls_vehicle_preset_default((uint32_t)_i);
        ls_world_def def = ls_world_default();
        const ls_body_def body = ls_body_default();
        preset.units_per_metre = i ? 100 : 1;
        must(ls_settings_scale_lengths(&def.settings, preset.units_per_metre));
        must(ls_world_create(&def, &world));
        add_slope(world, 0.6f, 0);
        must(ls_body_create(world, &body, &car));
        must(ls_vehicle_create_preset(world, car, &preset));
        GIVE_INPUT(world, car, .throttle = 0.6f, .steer = 0.2f);
        run_for(world, 5);
        ends[i] = position_of(world, car);
        ls_world_destroy(world);
    }
    ck_assert_double_gt(ends[0].z, 10);
    ck_assert_double_lt(distance_between(ends[0], (spot){ends[1].x / 100, ends[1].y / 100, ends[1].z / 100}), 0.02);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, with_locked_wheels_it_stops_after_v_squared_over_two_mu_g, 0, TRIALS);
    tcase_add_loop_test(tests, with_weak_brakes_it_stops_as_their_torque_says, 0, TRIALS);
    tcase_add_loop_test(tests, braking_moves_m_a_h_over_l_of_the_load_to_the_front, 0, TRIALS);
    tcase_add_loop_test(tests, at_low_speed_the_rear_axle_circles_at_wheelbase_over_tan_steer, 0, TRIALS);
    tcase_add_loop_test(tests, top_speed_in_a_gear_is_that_of_the_limiter, 0, TRIALS);
    tcase_add_loop_test(tests, or_else_that_at_which_drag_equals_the_drive, 0, TRIALS);
    tcase_add_loop_test(tests, the_engine_speeds_up_its_own_inertia_and_the_wheels_with_the_car, 0, TRIALS);
    tcase_add_loop_test(tests, with_the_clutch_down_the_engine_races_and_the_car_stays, 0, TRIALS);
    tcase_add_loop_test(tests, a_differential_gives_the_gripping_wheel_only_what_its_lock_allows, 0, TRIALS);
    tcase_add_loop_test(tests, springs_carry_the_weight_and_anti_roll_bars_stiffen_only_the_roll, 0, TRIALS);
    tcase_add_loop_test(tests, a_tank_turns_on_the_spot_at_the_rate_at_which_friction_balances, 0, TRIALS);
    tcase_add_loop_test(tests, a_preset_goes_through_its_gears_takes_full_lock_and_reverses, 0, 2 * TRIALS);
    tcase_add_loop_test(tests, in_centimetres_it_drives_as_in_metres, 0, 2);
}
