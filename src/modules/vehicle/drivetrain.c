#include "modules/vehicle/drivetrain.h"

#define SPIN_PER_RPM 0.10471976f

/* A lower gear is taken only if the engine will then be this far below the speed of changing up. */
#define DOWNSHIFT_ROOM 0.85f
/* Wheels that spin count for this share of their speed, so that a little slip changes no gear and the limiter does. */
#define SPINNING_SHARE 0.9f
/* Uphill, a higher gear is taken only if it has this many times the torque that the slope takes, or it would hunt. */
#define CLIMBING_RESERVE 1.4f

/* Of the engine's spin to the shaft's. */
static float ratio_of(const ls_vehicle_build *build, int32_t gear)
{
    if (!gear) return 0.0f;
    return build->final_drive * (gear < 0 ? -build->reverse_ratio : build->gear_ratios[gear - 1]);
}

float ls_torque_at(const ls_vehicle_build *build, float rpm, float throttle)
{
    const float last = (float)(LS_TORQUE_POINTS - 1);
    const float place = float_clamp(last * (rpm - build->idle_rpm) / (build->max_rpm - build->idle_rpm), 0.0f, last);
    const uint32_t below = u32_min((uint32_t)place, LS_TORQUE_POINTS - 2);
    const float *curve = build->torque_curve + below;
    const float share = curve[0] + (curve[1] - curve[0]) * (place - (float)below);
    /* Near the idle nothing is taken from an open throttle, or the first fifth of it would move nothing. */
    const float above_idle = float_clamp((rpm - build->idle_rpm) / (build->engage_rpm - build->idle_rpm), 0.0f, 1.0f);
    const float braking = throttle > 0.0f ? (1.0f - throttle) * above_idle : 1.0f;
    return throttle * share * build->max_torque - braking * build->engine_braking;
}

static float rpm_in(const ls_vehicle_build *build, int32_t gear, float shaft_spin)
{
    return shaft_spin * ratio_of(build, gear) / SPIN_PER_RPM;
}

static bool can_climb_in(const ls_vehicle_build *build, int32_t gear, ls_road road)
{
    return !(road.climbing_torque > 0.0f) ||
           ls_torque_at(build, rpm_in(build, gear, road.spin), 1.0f) * ratio_of(build, gear) >
               CLIMBING_RESERVE * road.climbing_torque;
}

static int32_t best_forward_gear(const ls_vehicle_build *build, int32_t gear, ls_road road)
{
    while (gear < (int32_t)build->gear_count && rpm_in(build, gear, road.spin) > build->shift_up_rpm &&
           can_climb_in(build, gear + 1, road))
        ++gear;
    while (gear > 1 && rpm_in(build, gear, road.spin) < build->shift_down_rpm &&
           rpm_in(build, gear - 1, road.spin) < DOWNSHIFT_ROOM * build->shift_up_rpm)
        --gear;
    return gear;
}

/* Returns the throttle that is left for the engine. */
static float shift_automatically(const ls_vehicle_build *build, float throttle, ls_road road, ls_drivetrain *train)
{
    const int32_t way = throttle > 0.0f ? 1 : -1;
    if (throttle != 0.0f && train->gear * way <= 0) {
        if (rpm_in(build, -way, road.spin) > 0.25f * build->engage_rpm) {
            train->brake = float_max(train->brake, float_abs(throttle));
            throttle = 0.0f;
        } else {
            train->gear = way;
            train->shift_time_left = 0.0f;
        }
    }
    if (train->gear > 0 && train->shift_time_left == 0.0f) {
        road.spin = float_max(road.spin, SPINNING_SHARE * train->shaft_spin);
        const int32_t best = best_forward_gear(build, train->gear, road);
        if (best != train->gear) train->shift_time_left = build->shift_time;
        train->gear = best;
    }
    return float_abs(throttle);
}

/* The engine's speed at the end of the step, were the clutch open. */
static float free_rpm(const ls_vehicle_build *build, float throttle, float seconds, const ls_drivetrain *train)
{
    const float rpm_per_torque = seconds / (build->engine_inertia * SPIN_PER_RPM);
    /* The limiter allows for the load, so that a vehicle reaches the limit at any rate of steps. */
    const float allowed = train->clutch_torque + (build->max_rpm - train->engine_rpm) / rpm_per_torque;
    const float torque =
        float_min(ls_torque_at(build, train->engine_rpm, throttle), float_max(allowed, -build->engine_braking));
    return float_max(train->engine_rpm + torque * rpm_per_torque, build->idle_rpm);
}

static void tidy(const ls_vehicle_build *build, ls_drivetrain *train)
{
    train->engine_rpm = float_clamp(float_stored(train->engine_rpm), build->idle_rpm, LS_MAX_RPM);
    train->clutch_torque = stored_within(train->clutch_torque, build->clutch_torque);
}

void ls_drivetrain_push(const ls_vehicle_build *build, const ls_driver_input *input, float shaft_spin, ls_road road,
                        float seconds, ls_drivetrain *train)
{
    train->brake = input->brake;
    train->shaft_spin = shaft_spin;
    train->torque = train->inertia = 0.0f;
    const float throttle = build->flags & LS_VEHICLE_MANUAL ? float_abs(input->throttle)
                                                            : shift_automatically(build, input->throttle, road, train);
    const float ratio = ratio_of(build, train->gear), geared_rpm = rpm_in(build, train->gear, shaft_spin);
    if (train->shift_time_left > 0.0f) {
        /* The engine is brought to the new gear's speed meanwhile, so that the clutch closes without a jolt. */
        const float wanted = float_clamp(geared_rpm, build->idle_rpm, build->max_rpm);
        train->engine_rpm += (wanted - train->engine_rpm) * float_min(seconds / train->shift_time_left, 1.0f);
        train->shift_time_left = float_stored(float_max(train->shift_time_left - seconds, 0.0f));
        train->clutch_torque = 0.0f;
        tidy(build, train);
        return;
    }
    const float rpm = free_rpm(build, throttle, seconds, train), slip = (rpm - geared_rpm) * SPIN_PER_RPM;
    const float closing = (float_max(rpm, geared_rpm) - build->idle_rpm) / (build->engage_rpm - build->idle_rpm);
    const float capacity = train->gear ? build->clutch_torque * float_min(closing, 1.0f - input->clutch) : 0.0f;
    /* No more than leaves the engine at its idle, so that it cannot stall. */
    const float spare = build->engine_inertia * (rpm - build->idle_rpm) * SPIN_PER_RPM;
    const float most = slip > 0.0f ? float_min(capacity * seconds, spare) : capacity * seconds;
    /* The wheels meet all of the engine's inertia in an inelastic blow, or as much of it as the clutch can carry. So a
     * slipping clutch never overshoots, and a closed one is exact. */
    const float met = build->engine_inertia * float_abs(slip) > most ? most / float_abs(slip)
                      : capacity > 0.0f                              ? build->engine_inertia
                                                                     : 0.0f;
    train->clutch_torque = met * slip / seconds;
    train->engine_rpm = rpm - met * slip / (build->engine_inertia * SPIN_PER_RPM);
    train->torque = stored_within(train->clutch_torque * ratio, LS_MAX_FORCE);
    train->inertia = stored_within(met * ratio * ratio, LS_MAX_FORCE);
    tidy(build, train);
}

void ls_drivetrain_follow(const ls_vehicle_build *build, float shaft_spin, float seconds, ls_drivetrain *train)
{
    if (!train->gear || train->inertia == 0.0f) return;
    const float relief = train->inertia * (shaft_spin - train->shaft_spin) / (ratio_of(build, train->gear) * seconds);
    const float passed = stored_within(train->clutch_torque - relief, build->clutch_torque);
    train->engine_rpm += (train->clutch_torque - passed) * seconds / (build->engine_inertia * SPIN_PER_RPM);
    train->clutch_torque = passed;
    tidy(build, train);
}
