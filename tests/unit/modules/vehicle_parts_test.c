/* The public pieces of a vehicle, by themselves. */
#include "support/vehicles.h"

#include <fenv.h>
#include <math.h>

typedef struct forces {
    float forward, side;
} forces;

static forces tyre(float load, float slip_ratio, float slip_angle)
{
    const ls_wheel_def wheel = ls_wheel_default();
    forces found;
    must(ls_tyre_force(&wheel, load, 0.5f, slip_ratio, slip_angle, &found.forward, &found.side, NULL));
    return found;
}

START_TEST(a_tyre_peaks_at_its_peak_slip_and_shares_one_circle_of_friction)
{
    const ls_wheel_def wheel = ls_wheel_default();
    const float load = wheel.rated_load, peak = 0.5f * wheel.grip * load;
    ck_assert_float_eq_tol(tyre(load, wheel.peak_slip_ratio, 0).forward, peak, 0.01f);
    ck_assert_float_eq_tol(tyre(load, 0, wheel.peak_slip_angle).side, -peak, 0.01f);
    ck_assert_float_eq_tol(tyre(load, -1, 0).forward, -wheel.sliding_grip * peak, 0.01f);
    ck_assert_float_eq_tol(tyre(3 * load, wheel.peak_slip_ratio, 0).forward,
                           3 * peak / (1 + 2 * wheel.load_sensitivity), 0.01f);
    float last_side = -2 * peak;
    for (int i = 0; i < 100; ++i) {
        const forces both = tyre(load, 0.01f * (float)i, 0.1f);
        ck_assert(hypotf(both.forward, both.side) < peak + 0.01f && both.side > last_side);
        last_side = both.side;
    }
}
END_TEST

START_TEST(a_rolling_wheel_settles_on_the_tyres_curve)
{
    ls_wheel_def wheel = ls_wheel_default();
    wheel.rolling_resistance = 0;
    ls_rolling_wheel rolling = {.size = sizeof rolling, .load = 3000, .friction = 0.5f, .carried_mass = 1e9f};
    rolling.forward_speed = _i % 2 ? 30 : 2;
    rolling.side_speed = 0.04f * rolling.forward_speed;
    rolling.spin = rolling.forward_speed / wheel.radius;
    rolling.torque = 500;
    rolling.brake_torque = _i < 2 ? 0 : 1e5f;
    for (int step = 0; step < 200; ++step) must(ls_wheel_roll(&wheel, &rolling, 1.0f / 30, NULL));
    const forces steady = tyre(3000, rolling.spin * wheel.radius / rolling.forward_speed - 1, 0.04f);
    ck_assert_float_eq_tol(rolling.forward_force, steady.forward, 1);
    ck_assert_float_eq_tol(rolling.side_force, steady.side, 1);
    ck_assert(_i < 2 ? fabsf(rolling.forward_force * wheel.radius - 500) < 0.1f : rolling.spin == 0);
}
END_TEST

START_TEST(a_suspension_is_a_spring_a_damper_and_a_bar_that_never_pull)
{
    const ls_wheel_def w = ls_wheel_default();
    float force;
    must(ls_suspension_force(&w, 0.1f, 0.5f, 0.04f, &force, NULL));
    ck_assert_float_eq_tol(force, 0.1f * w.stiffness + 0.5f * w.bump_damping + 0.06f * w.anti_roll, 0.01f);
    must(ls_suspension_force(&w, 0.1f, -0.5f, 0.1f, &force, NULL));
    ck_assert_float_eq_tol(force, 0.1f * w.stiffness - 0.5f * w.rebound_damping, 0.01f);
    must(ls_suspension_force(&w, 0.1f, -5, 0.1f, &force, NULL));
    ck_assert_float_eq(force, 0);
}
END_TEST

/* With no torque of its own the engine is a flywheel, and the clutch must keep the angular momentum. */
START_TEST(a_clutch_brings_an_engine_and_a_flywheel_to_one_speed)
{
    const float seconds = _i ? 1.0f / 240 : 1.0f / 30, inertia = 40;
    ls_vehicle_def def = ls_vehicle_default();
    def.flags = LS_VEHICLE_MANUAL;
    def.engine_braking = 0;
    def.clutch_torque = 100;
    ls_drivetrain train = {.size = sizeof train, .gear = 2, .engine_rpm = 6000};
    const double ratio = def.gear_ratios[1] * def.final_drive, geared = def.engine_inertia * ratio * ratio;
    float spin = 30;
    const double expected = (inertia * spin + geared * 6000 * PI / 30 / ratio) / (inertia + geared);
    for (int step = 0; step < 500; ++step) {
        must(ls_drivetrain_step(&def, &(ls_vehicle_input){0}, spin, spin, seconds, &train, NULL));
        ck_assert_float_le(fabsf(train.torque), 100.01f * (float)ratio);
        spin += train.torque * seconds / (inertia + train.inertia);
    }
    ck_assert_double_eq_tol(spin, expected, 1e-3 * expected);
    ck_assert_double_eq_tol(train.engine_rpm * PI / 30, ratio * expected, 1e-3 * ratio * expected);
}
END_TEST

START_TEST(the_small_parts_follow_their_formulas_in_any_rounding_mode_and_refuse_nonsense)
{
    const ls_vehicle_def def = ls_vehicle_default();
    float value, again;
    ls_error error;
    must(ls_engine_torque(&def, 1300, 1, &value, NULL));
    ck_assert_float_eq_tol(value, def.max_torque * (def.torque_curve[0] + def.torque_curve[1]) / 2, 0.01f);
    must(ls_differential_transfer(0.5f, 10, -400, 30, 2, 0.01f, &value, NULL));
    ck_assert_float_eq(value, 110);
    must(ls_differential_transfer(0.5f, 10, -400, -0.5f, 2, 0.01f, &value, NULL));
    ck_assert_float_eq_tol(value, -50, 1e-3f);
    must(ls_ackermann_angle(0.1f, 3, 1, &value, NULL));
    ck_assert_float_eq_tol(value, atanf(3.0f / 9), 1e-6f);
    fesetround(FE_DOWNWARD);
    const ls_result result = ls_ackermann_angle(0.1f, 3, 1, &again, NULL);
    fesetround(FE_TONEAREST);
    ck_assert(result == LS_OK && again == value);
    ck_assert_int_eq(ls_engine_torque(&def, NAN, 1, &value, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "rpm is nan");
    ls_drivetrain train = {.size = sizeof train, .gear = 7};
    ck_assert_int_eq(ls_drivetrain_step(&def, &(ls_vehicle_input){0}, 0, 0, 0.01f, &train, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "gear is 7");
    ck_assert_int_eq(ls_suspension_force(NULL, 0, 0, 0, &value, &error), LS_ERROR_INVALID);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_tyre_peaks_at_its_peak_slip_and_shares_one_circle_of_friction);
    tcase_add_loop_test(tests, a_rolling_wheel_settles_on_the_tyres_curve, 0, 4);
    tcase_add_test(tests, a_suspension_is_a_spring_a_damper_and_a_bar_that_never_pull);
    tcase_add_loop_test(tests, a_clutch_brings_an_engine_and_a_flywheel_to_one_speed, 0, 2);
    tcase_add_test(tests, the_small_parts_follow_their_formulas_in_any_rounding_mode_and_refuse_nonsense);
}
