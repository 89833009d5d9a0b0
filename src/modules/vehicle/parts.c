/* The public pure functions. Each checks what it is given as a command would, and computes in the library's float mode.
 */
#include "core/base/float_mode.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"
#include "modules/vehicle/definitions.h"
#include "modules/vehicle/drivetrain.h"
#include "modules/vehicle/wheel_model.h"

/* The body of a public function, whose work is a call that is not inlined. */
#define RETURN_IN_FLOAT_MODE(call)                    \
    const ls_float_mode mode = ls_float_mode_enter(); \
    const ls_result result = (call);                  \
    ls_float_mode_leave(mode);                        \
    return result

#define CHECK(value, least, most) LS_TRY(ls_check_range(#value, value, least, most, error))
#define CHECK_SIZE(value, most) CHECK(value, -(most), most)
#define CHECK_STEP(seconds) CHECK(seconds, 1e-4f, 1.0f)

static ls_result check_fields(const ls_command_row *command, void *args, ls_error *error)
{
    ls_record_tidy(&command->layout, args);
    return ls_record_check(&command->layout, args, error);
}

static ls_result read_wheel(const ls_wheel_def *def, ls_wheel_build *build, ls_error *error)
{
    ls_wheel_args args = {.build = ls_car_wheel_build};
    LS_TRY(ls_read_wheel_def(def, &args.build, error));
    LS_TRY(check_fields(&ls_vehicle_set_wheel_command, &args, error));
    *build = args.build;
    return LS_OK;
}

static ls_result read_vehicle(const ls_vehicle_def *def, ls_vehicle_build *build, ls_error *error)
{
    ls_vehicle_args args = {.build = ls_car_build};
    LS_TRY(ls_read_vehicle_def(def, &args.build, error));
    LS_TRY(check_fields(&ls_vehicle_set_command, &args, error));
    *build = args.build;
    return ls_vehicle_check_build(build, error);
}

static ls_result answer(float *place, float value, ls_error *error)
{
    if (!place) return LS_FAIL(error, LS_ERROR_INVALID, "the place for an answer is NULL");
    *place = stored_within(value, LS_MAX_FORCE);
    return LS_OK;
}

static LS_NOINLINE ls_result suspension_force(const ls_wheel_def *def, float compression, float speed,
                                              float partner_compression, float *force, ls_error *error)
{
    ls_wheel_build wheel;
    LS_TRY(read_wheel(def, &wheel, error));
    CHECK_SIZE(compression, LS_MAX_VELOCITY);
    CHECK_SIZE(speed, LS_MAX_VELOCITY);
    CHECK_SIZE(partner_compression, LS_MAX_VELOCITY);
    const float push =
        spring_force(&wheel, compression, float_max(partner_compression, 0.0f)) + damping_at(&wheel, speed) * speed;
    return answer(force, compression < 0.0f ? 0.0f : float_max(push, 0.0f), error);
}

ls_result ls_suspension_force(const ls_wheel_def *wheel, float compression, float speed, float partner_compression,
                              float *force, ls_error *error)
{
    RETURN_IN_FLOAT_MODE(suspension_force(wheel, compression, speed, partner_compression, force, error));
}

static LS_NOINLINE ls_result tyre_force(const ls_wheel_def *def, float load, float friction, float slip_ratio,
                                        float slip_angle, float *forward_force, float *side_force, ls_error *error)
{
    ls_wheel_build wheel;
    LS_TRY(read_wheel(def, &wheel, error));
    CHECK(load, 0.0f, LS_MAX_FORCE);
    CHECK(friction, 0.0f, LS_MAX_FRICTION);
    CHECK_SIZE(slip_ratio, LS_MAX_VELOCITY);
    CHECK_SIZE(slip_angle, LS_MAX_VELOCITY);
    const float slip = combined_slip(&wheel, slip_ratio, slip_angle);
    const ls_tyre_curve curve = tyre_curve_at(&wheel, slip);
    const float per_slip =
        load * grip_under(&wheel, load, friction) * (slip > 1.0f ? curve.ceiling / slip : curve.slope);
    LS_TRY(answer(forward_force, per_slip * slip_ratio / wheel.peak_slip_ratio, error));
    return answer(side_force, -per_slip * slip_angle / wheel.peak_slip_angle, error);
}

ls_result ls_tyre_force(const ls_wheel_def *wheel, float load, float friction, float slip_ratio, float slip_angle,
                        float *forward_force, float *side_force, ls_error *error)
{
    RETURN_IN_FLOAT_MODE(tyre_force(wheel, load, friction, slip_ratio, slip_angle, forward_force, side_force, error));
}

static ls_result check_rolling(ls_rolling_wheel rolling, ls_error *error)
{
    CHECK(rolling.load, 0.0f, LS_MAX_FORCE);
    CHECK(rolling.friction, 0.0f, LS_MAX_FRICTION);
    CHECK_SIZE(rolling.forward_speed, LS_MAX_VELOCITY);
    CHECK_SIZE(rolling.side_speed, LS_MAX_VELOCITY);
    CHECK(rolling.carried_mass, LS_MIN_MASS, LS_MAX_SHAPE_MASS);
    CHECK_SIZE(rolling.torque, LS_MAX_FORCE);
    CHECK(rolling.added_inertia, 0.0f, LS_MAX_FORCE);
    CHECK(rolling.brake_torque, 0.0f, LS_MAX_FORCE);
    CHECK(rolling.units_per_metre, 0.0f, 1e3f);
    CHECK_SIZE(rolling.spin, LS_MAX_SPIN);
    return LS_OK;
}

static LS_NOINLINE ls_result roll(const ls_wheel_def *def, ls_rolling_wheel *given, float seconds, ls_error *error)
{
    ls_wheel_build wheel;
    ls_rolling_wheel now = {0};
    LS_TRY(read_wheel(def, &wheel, error));
    LS_TRY(ls_read_definition(given, &now, sizeof now, "ls_rolling_wheel", error));
    LS_TRY(check_rolling(now, error));
    CHECK_STEP(seconds);
    const float inverse = 1.0f / (wheel.inertia + now.added_inertia), speed[2] = {now.forward_speed, now.side_speed};
    const float holding = now.brake_torque + wheel.rolling_resistance * now.load * wheel.radius;
    const float metre = now.units_per_metre > 0.0f ? now.units_per_metre : 1.0f;
    const float reference = float_max(float_abs(speed[0]), LS_CRAWL_SPEED * metre);
    ls_rotor rotor = {now.spin + now.torque * seconds * inverse, wheel.radius, inverse, 0.0f, holding * seconds};
    ls_tyre_patch patch = {.mobility = {1.0f / now.carried_mass, 1.0f / now.carried_mass}};
    shape_patch(&patch, &wheel, combined_slip(&wheel, now.spin * wheel.radius - speed[0], speed[1]) / reference,
                reference);
    roll_patch(&patch, &rotor, speed, now.load * seconds * grip_under(&wheel, now.load, now.friction));
    now.spin = stored_within(rotor.spin, LS_MAX_SPIN);
    now.forward_force = stored_within(patch.impulse[0] / seconds, LS_MAX_FORCE);
    now.side_force = stored_within(patch.impulse[1] / seconds, LS_MAX_FORCE);
    return ls_write_definition(given, &now, sizeof now);
}

ls_result ls_wheel_roll(const ls_wheel_def *wheel, ls_rolling_wheel *rolling, float seconds, ls_error *error)
{
    RETURN_IN_FLOAT_MODE(roll(wheel, rolling, seconds, error));
}

static LS_NOINLINE ls_result engine_torque(const ls_vehicle_def *def, float rpm, float throttle, float *torque,
                                           ls_error *error)
{
    ls_vehicle_build build;
    LS_TRY(read_vehicle(def, &build, error));
    CHECK(rpm, 0.0f, LS_MAX_RPM);
    CHECK(throttle, 0.0f, 1.0f);
    return answer(torque, ls_torque_at(&build, rpm, throttle), error);
}

ls_result ls_engine_torque(const ls_vehicle_def *vehicle, float rpm, float throttle, float *torque, ls_error *error)
{
    RETURN_IN_FLOAT_MODE(engine_torque(vehicle, rpm, throttle, torque, error));
}

static ls_result check_drivetrain(const ls_vehicle_build *build, ls_drivetrain drivetrain, ls_error *error)
{
    CHECK((float)drivetrain.gear, -1.0f, (float)build->gear_count);
    CHECK(drivetrain.engine_rpm, 0.0f, LS_MAX_RPM);
    CHECK_SIZE(drivetrain.clutch_torque, LS_MAX_FORCE);
    CHECK(drivetrain.shift_time_left, 0.0f, 100.0f);
    CHECK_SIZE(drivetrain.shaft_spin, LS_MAX_SPIN);
    CHECK(drivetrain.inertia, 0.0f, LS_MAX_FORCE);
    return LS_OK;
}

static LS_NOINLINE ls_result step_drivetrain(const ls_vehicle_def *def, const ls_vehicle_input *input, float shaft_spin,
                                             float road_spin, float seconds, ls_drivetrain *given, ls_error *error)
{
    ls_vehicle_build build;
    ls_drivetrain train = {0};
    ls_input_args args = {0};
    LS_TRY(ls_read_vehicle_input(input, &args.input, error));
    LS_TRY(read_vehicle(def, &build, error));
    LS_TRY(check_fields(&ls_vehicle_set_input_command, &args, error));
    LS_TRY(ls_read_definition(given, &train, sizeof train, "ls_drivetrain", error));
    LS_TRY(check_drivetrain(&build, train, error));
    CHECK_SIZE(shaft_spin, LS_MAX_SPIN);
    CHECK_SIZE(road_spin, LS_MAX_SPIN);
    CHECK_STEP(seconds);
    train.engine_rpm = float_max(train.engine_rpm, build.idle_rpm);
    ls_drivetrain_follow(&build, shaft_spin, seconds, &train);
    ls_drivetrain_push(&build, &args.input, shaft_spin, (ls_road){.spin = road_spin}, seconds, &train);
    return ls_write_definition(given, &train, sizeof train);
}

ls_result ls_drivetrain_step(const ls_vehicle_def *vehicle, const ls_vehicle_input *input, float shaft_spin,
                             float road_spin, float seconds, ls_drivetrain *drivetrain, ls_error *error)
{
    RETURN_IN_FLOAT_MODE(step_drivetrain(vehicle, input, shaft_spin, road_spin, seconds, drivetrain, error));
}

static LS_NOINLINE ls_result find_transfer(float lock, float preload, float torque, float slip, float inertia,
                                           float seconds, float *transfer, ls_error *error)
{
    CHECK(lock, 0.0f, 1.0f);
    CHECK(preload, 0.0f, LS_MAX_FORCE);
    CHECK_SIZE(torque, LS_MAX_FORCE);
    CHECK_SIZE(slip, 2.0f * LS_MAX_SPIN);
    CHECK(inertia, 0.0f, LS_MAX_FORCE);
    CHECK_STEP(seconds);
    const float most = locking_torque(lock, preload, torque);
    return answer(transfer, float_clamp(0.5f * slip * inertia / seconds, -most, most), error);
}

ls_result ls_differential_transfer(float lock, float preload, float torque, float slip, float inertia, float seconds,
                                   float *transfer, ls_error *error)
{
    RETURN_IN_FLOAT_MODE(find_transfer(lock, preload, torque, slip, inertia, seconds, transfer, error));
}

static LS_NOINLINE ls_result find_angle(float curvature, float ahead, float left, float *angle, ls_error *error)
{
    CHECK_SIZE(curvature, 1e6f);
    CHECK_SIZE(ahead, 1e6f);
    CHECK_SIZE(left, 1e6f);
    return answer(angle, ackermann_angle(curvature, ahead, left), error);
}

ls_result ls_ackermann_angle(float curvature, float ahead, float left, float *angle, ls_error *error)
{
    RETURN_IN_FLOAT_MODE(find_angle(curvature, ahead, left, angle, error));
}
