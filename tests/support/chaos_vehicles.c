/* Random commands for vehicles. */
#include "support/chaos_parts.h"

static ls_vehicle_def any_vehicle(dice *d)
{
    ls_vehicle_def def = ls_vehicle_default();
    def.flags = below(d, 4);
    def.cast = below(d, 3);
    def.ground_mask = below(d, 8) ? UINT32_MAX : 1 + below(d, 3);
    float *const shares[] = {&def.drag,       &def.steer_angle, &def.ackermann,   &def.engine_inertia,
                             &def.shift_time, &def.axle_lock,   &def.center_lock, &def.torque_curve[below(d, 8)]};
    float *const amounts[] = {&def.steer_rate,  &def.steer_fade_speed,  &def.reverse_ratio,
                              &def.final_drive, &def.track_steer_speed, &def.engine_braking};
    float *const torques[] = {&def.max_torque, &def.clutch_torque, &def.axle_preload, &def.center_preload,
                              &def.track_steer_torque};
    float *const speeds[] = {&def.idle_rpm, &def.engage_rpm, &def.shift_down_rpm, &def.shift_up_rpm, &def.max_rpm};
    for (size_t i = 0; i < sizeof shares / sizeof *shares; ++i) *shares[i] = up_to(d, 1);
    for (size_t i = 0; i < sizeof amounts / sizeof *amounts; ++i) *amounts[i] = up_to(d, 8);
    for (size_t i = 0; i < sizeof torques / sizeof *torques; ++i) *torques[i] = up_to(d, 256);
    for (size_t i = 0; i < sizeof speeds / sizeof *speeds; ++i) *speeds[i] = (float)(240 * i + below(d, 256));
    def.gear_count = 1 + below(d, 6);
    return def;
}

/* Under a body of about a metre. */
static ls_wheel_def any_wheel(dice *d, uint32_t number)
{
    ls_wheel_def def = ls_wheel_default();
    def.flags = below(d, 2);
    def.position.x = (number % 2 ? -1.0f : 1.0f) * up_to(d, 1);
    def.position.y = -up_to(d, 0.5f);
    def.position.z = (number / 2 % 2 ? -1.0f : 1.0f) * up_to(d, 1);
    def.drive = (float)below(d, 3);
    float *const halves[] = {&def.radius,
                             &def.width,
                             &def.travel,
                             &def.peak_slip_ratio,
                             &def.peak_slip_angle,
                             &def.load_sensitivity,
                             &def.rolling_resistance};
    float *const forces[] = {&def.brake_torque,    &def.handbrake_torque, &def.bump_damping,
                             &def.rebound_damping, &def.anti_roll,        &def.rated_load};
    for (size_t i = 0; i < sizeof halves / sizeof *halves; ++i) *halves[i] = up_to(d, 0.5f);
    for (size_t i = 0; i < sizeof forces / sizeof *forces; ++i) *forces[i] = up_to(d, 1024);
    def.inertia = up_to(d, 2);
    def.stiffness = up_to(d, 16384);
    def.grip = up_to(d, 2);
    def.sliding_grip = up_to(d, 1);
    return def;
}

/* Often just above another body, to ride it. */
static ls_result create_vehicle(dice *d, ls_body body)
{
    ls_body_def def = ls_body_default();
    ls_body_state other;
    def.key = body.key > LS_MAX_KEY ? 0 : body.key;
    def.position = place(d);
    def.position.y = d->source->origin.y + 3 * LS_FIXED_ONE / 4;
    def.flags = below(d, 2) * LS_BODY_SLEEP_EVENTS;
    if (below(d, 2) && ls_body_get_state(d->world, (ls_body){any_key(d)}, &other) == LS_OK &&
        other.type != LS_BODY_STATIC)
        def.position = ls_position_offset(other.position, (ls_vec3){0, 1, 0});
    ls_shape_def chassis = ls_shape_box(0.5f, 0.125f, 0.5f);
    chassis.number = 1;
    if (note(d, ls_body_create(d->world, &def, &body)) == LS_OK)
        note(d, ls_shape_create(d->world, body, &chassis, NULL));
    ls_wheel_def wheels[6];
    const ls_vehicle_def vehicle = any_vehicle(d);
    const uint32_t count = below(d, 2) ? 4 : below(d, 7);
    for (uint32_t i = 0; i < count; ++i) wheels[i] = any_wheel(d, i);
    return ls_vehicle_create(d->world, body, &vehicle, wheels, count);
}

static ls_vehicle_input any_input(dice *d)
{
    const ls_vec3 stick = vector(d, 1);
    ls_vehicle_input input = {.throttle = stick.x, .steer = stick.y};
    if (!below(d, 3)) return (ls_vehicle_input){.handbrake = 1};
    input.brake = below(d, 3) ? 0 : up_to(d, 1);
    input.handbrake = below(d, 4) ? 0 : up_to(d, 1);
    input.clutch = below(d, 4) ? 0 : up_to(d, 1);
    return input;
}

ls_result chaos_direct_vehicle(dice *d)
{
    ls_body body = {any_key(d)};
    if (!below(d, 4)) return create_vehicle(d, body);
    for (int tries = 0; tries < 8 && !ls_body_is_vehicle(d->world, body); ++tries) body.key = any_key(d);
    const uint32_t number = below(d, 8) ? below(d, 6) : LS_MAX_WHEELS - below(d, 2);
    const ls_vehicle_def def = any_vehicle(d);
    const ls_wheel_def wheel = any_wheel(d, number);
    const ls_vehicle_input input = any_input(d);
    switch (below(d, 14)) {
    case 0: return ls_vehicle_destroy(d->world, body);
    case 1: return ls_vehicle_set(d->world, body, &def);
    case 2:
    case 3: return ls_vehicle_set_wheel(d->world, body, number, &wheel);
    case 4: return ls_vehicle_remove_wheel(d->world, body, number);
    case 5:
    case 6: return ls_vehicle_set_gear(d->world, body, ls_random_int(&d->random, -2, 4));
    default: return ls_vehicle_set_input(d->world, body, &input);
    }
}
