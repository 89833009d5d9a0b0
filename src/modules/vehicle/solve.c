/* Finds one vehicle's forces for the step, by impulses on a copy of its chassis. The world's solver then applies them
 * evenly through its substeps, as it does gravity. */
#include "modules/vehicle/rig.h"

enum { ROUNDS = 4 };

#define TURN 6.2831855f
/* Metres a second before the length scale: a wheel that has lost the ground is seen to drop, and not to jump. */
#define DROOP_SPEED 2.0f

static float side_spin(ls_rotor *const side[2])
{
    return 0.5f * (side[0]->spin + side[1]->spin);
}

static void turn_sides(const ls_coupling *coupling, float impulse)
{
    for (int i = 0; i < 2; ++i) {
        coupling->sides[0][i]->spin += 0.5f * impulse * coupling->sides[0][i]->inverse_inertia;
        coupling->sides[1][i]->spin -= 0.5f * impulse * coupling->sides[1][i]->inverse_inertia;
    }
}

static float side_mobility(ls_rotor *const side[2])
{
    return (side[0] == side[1] ? 0.5f : 0.25f) * (side[0]->inverse_inertia + side[1]->inverse_inertia);
}

static void solve_coupling(ls_coupling *coupling)
{
    const float lag = coupling->lead - side_spin(coupling->sides[0]) + side_spin(coupling->sides[1]);
    const float wanted = lag / (side_mobility(coupling->sides[0]) + side_mobility(coupling->sides[1]));
    const float total = float_clamp(coupling->impulse + wanted, -coupling->most, coupling->most);
    turn_sides(coupling, total - coupling->impulse);
    coupling->impulse = total;
}

/* Each driven rotor carries a share of the engine's inertia, which is right only while they speed up alike. This gives
 * back what the differentials spare one that differs, so that an open one cannot drive a wheel against one on ice. */
static void free_differentials(ls_rig *rig, float *given)
{
    const float mean_gain = shaft_spin_of(rig) - rig->train.shaft_spin;
    for (uint32_t i = 0; i < rig->rotor_count; ++i) {
        ls_rotor *rotor = &rig->rotors[i];
        const float due = rig->shares[i] * rig->train.inertia * (rotor->spin - rig->start_spins[i] - mean_gain);
        rotor->spin += (due - given[i]) * rotor->inverse_inertia;
        given[i] = due;
    }
}

static inline float speed_along(const ls_pushed *chassis, const ls_stand *stand, int way)
{
    const float own = vec3_dot(chassis->velocity, stand->ways[way]) + vec3_dot(chassis->spin, stand->levers[way]);
    const ls_pushed *ground = stand->ground;
    if (!ground) return own + stand->drift[way];
    return own + stand->drift[way] -
           vec3_dot(velocity_at(ground->velocity, ground->spin, stand->ground_arm), stand->ways[way]);
}

static inline void push_along(ls_pushed *chassis, const ls_stand *stand, int way, float impulse)
{
    chassis->velocity = vec3_add_scaled(chassis->velocity, vec3_mul(stand->ways[way], chassis->inverse_mass), impulse);
    chassis->spin = vec3_add_scaled(chassis->spin, stand->turns[way], impulse);
    if (stand->ground)
        push_body(stand->ground, stand->ground_arm, vec3_scale(stand->ways[way], -stand->shares[way] * impulse));
}

static void solve_spring(ls_pushed *chassis, ls_stand *stand)
{
    const float free_speed = speed_along(chassis, stand, LS_UPWARD) - stand->mobility * stand->load;
    const float sprung = (stand->spring - stand->damper * free_speed) / (1.0f + stand->damper * stand->mobility);
    const float stopped = (stand->least - free_speed) * float_inverse(stand->mobility);
    const float load = float_max(float_max(sprung, stopped), 0.0f);
    push_along(chassis, stand, LS_UPWARD, load - stand->load);
    stand->load = load;
}

static void solve_tyre(ls_pushed *chassis, ls_stand *stand, float rate)
{
    const float speed[2] = {speed_along(chassis, stand, LS_FORWARD), speed_along(chassis, stand, LS_SIDEWAYS)};
    const float before[2] = {stand->patch.impulse[LS_FORWARD], stand->patch.impulse[LS_SIDEWAYS]};
    const float grip = stand->load * grip_under(&stand->corner->record->build, stand->load * rate, stand->friction);
    roll_patch(&stand->patch, stand->rotor, speed, grip);
    push_along(chassis, stand, LS_FORWARD, stand->patch.impulse[LS_FORWARD] - before[LS_FORWARD]);
    push_along(chassis, stand, LS_SIDEWAYS, stand->patch.impulse[LS_SIDEWAYS] - before[LS_SIDEWAYS]);
}

static void iterate(ls_rig *rig, float rate)
{
    float given[LS_MAX_WHEELS];
    for (uint32_t i = 0; i < rig->rotor_count; ++i) given[i] = 0.0f;
    for (uint32_t i = 0; i < rig->coupling_count; ++i) turn_sides(&rig->couplings[i], rig->couplings[i].impulse);
    for (ls_stand *stand = rig->stands; stand < rig->stands + rig->stand_count; ++stand)
        stand->rotor->spin -= stand->patch.impulse[LS_FORWARD] * stand->rotor->radius * stand->rotor->inverse_inertia;
    for (uint32_t i = 0; i < rig->rotor_count; ++i) apply_brake(&rig->rotors[i]);
    for (int round = 0; round < ROUNDS; ++round) {
        if (round) free_differentials(rig, given);
        for (uint32_t i = 0; i < rig->coupling_count; ++i) solve_coupling(&rig->couplings[i]);
        for (uint32_t i = 0; i < rig->rotor_count; ++i) apply_brake(&rig->rotors[i]);
        for (uint32_t i = 0; i < rig->stand_count; ++i) solve_spring(&rig->chassis, &rig->stands[i]);
        for (uint32_t i = 0; i < rig->stand_count; ++i) solve_tyre(&rig->chassis, &rig->stands[i], rate);
    }
}

static void store_stand(const ls_rig *rig, const ls_state *state, const ls_stand *stand, float rate)
{
    ls_corner *corner = stand->corner;
    ls_wheel_record *wheel = corner->record;
    const ls_shape_record *shape = read_shape(state, corner->shape);
    const bool slides = stand->patch.slides;
    wheel->ground = (ls_tread){.key = shape->body,
                               .shape = shape->number,
                               .material = corner->material,
                               .footing = slides ? LS_WHEEL_SLIDES : LS_WHEEL_GRIPS,
                               .can_move = body_link(state, corner->ground)->type != LS_BODY_STATIC,
                               .offset = vec3_stored(corner->point),
                               .normal = vec3_stored(corner->normal),
                               .load = stored_within(stand->load * rate, LS_MAX_FORCE),
                               .forward_force = stored_within(stand->patch.impulse[LS_FORWARD] * rate, LS_MAX_FORCE),
                               .side_force = stored_within(stand->patch.impulse[LS_SIDEWAYS] * rate, LS_MAX_FORCE),
                               .slip_ratio = stored_within(stand->slip_ratio, LS_MAX_VELOCITY),
                               .slip_angle = stored_within(stand->slip_angle, LS_MAX_VELOCITY)};
    for (int way = LS_FORWARD; way <= LS_SIDEWAYS && !slides; ++way)
        wheel->ground.stretch[way] = stored_within(stand->stretch[way], LS_MAX_WHEEL_SIZE);
    /* Where it will be once the chassis has moved. */
    const float sinking = -speed_along(&rig->chassis, stand, LS_UPWARD) * rig->seconds / stand->uprightness;
    wheel->compression = float_clamp(float_stored(corner->compression + sinking), 0.0f, wheel->build.travel);
}

static void press_ground(const ls_stand *stand, float rate)
{
    const float load = stand->shares[LS_UPWARD] * stand->load * rate + stand->dead_weight;
    ls_vec3 force = vec3_scale(stand->ways[LS_UPWARD], -load);
    for (int way = LS_FORWARD; way <= LS_SIDEWAYS; ++way)
        force = vec3_add_scaled(force, stand->ways[way], -stand->shares[way] * stand->patch.impulse[way] * rate);
    stand->corner->force = force;
    stand->corner->torque = vec3_cross(stand->ground_arm, force);
}

/* Returns whether its tread moves fast enough to keep the vehicle awake. */
static bool store_spin(const ls_rig *rig, const ls_rotor *rotor, ls_wheel_record *wheel, float sleep_speed)
{
    wheel->spin = stored_within(rotor->spin * (rotor->radius / wheel->build.radius), LS_MAX_SPIN);
    const float angle = wheel->angle + wheel->spin * rig->seconds;
    const float turns = (float)(int32_t)(angle / TURN + (angle < 0.0f ? -0.5f : 0.5f));
    wheel->angle = stored_within(angle - turns * TURN, 0.5f * TURN);
    /* A free wheel in the air never slows. */
    return wheel->ground.footing != LS_WHEEL_IN_AIR && float_abs(wheel->spin) * wheel->build.radius > sleep_speed;
}

static void store_vehicle(const ls_rig *rig, ls_drive *drive, float rate)
{
    ls_vehicle_record *vehicle = drive->record;
    const bool steers_tracks = vehicle->build.flags & LS_VEHICLE_TRACKED && rig->coupling_count;
    drive->is_restless |= rig->is_carried || input_drives(&vehicle->build, &vehicle->input) ||
                          drive->steering != vehicle->input.steer || rig->train.shift_time_left > 0.0f ||
                          rig->train.engine_rpm < vehicle->engine_rpm;
    vehicle->engaged = gear_choice(rig->train.gear);
    vehicle->engine_rpm = rig->train.engine_rpm;
    vehicle->passed_torque = rig->train.clutch_torque;
    vehicle->shift_time_left = rig->train.shift_time_left;
    vehicle->steering = drive->steering;
    vehicle->steering_torque = steers_tracks ? stored_within(rig->couplings[0].impulse * rate, LS_MAX_FORCE) : 0.0f;
    vehicle->speed = stored_within(rig->speed, LS_MAX_VELOCITY);
}

void ls_vehicle_solve(const ls_world *world, const ls_fleet *fleet, ls_drive *drive)
{
    const ls_tuning *tuning = &read_settings(&world->state)->tuning;
    const float rate = (float)tuning->rate;
    ls_corner *corners = fleet->corners.items + drive->first_corner;
    ls_rig rig;
    rig.seconds = 1.0f / rate;
    ls_rig_mount_rotors(&rig, drive, corners);
    ls_rig_stand_up(&rig, &world->state, fleet, drive);
    ls_rig_power_rotors(&rig, drive, corners);
    iterate(&rig, rate);
    ls_drivetrain_follow(&drive->record->build, shaft_spin_of(&rig), rig.seconds, &rig.train);

    drive->force = rig.drag;
    drive->torque = vec3_all(0.0f);
    for (const ls_stand *stand = rig.stands; stand < rig.stands + rig.stand_count; ++stand) {
        const ls_vec3 force = vec3_stored(vec3_scale(impulse_of(stand), rate));
        drive->force = vec3_add(drive->force, force);
        drive->torque = vec3_add(drive->torque, vec3_cross(vec3_sub(stand->corner->point, rig.center), force));
        store_stand(&rig, &world->state, stand, rate);
        if (stand->ground) press_ground(stand, rate);
    }
    drive->is_restless = false;
    for (uint32_t i = 0; i < drive->corner_count; ++i) {
        ls_wheel_record *wheel = corners[i].record;
        if (corners[i].ground == LS_NONE) {
            const float droop = DROOP_SPEED * tuning->length_scale * rig.seconds;
            wheel->compression = float_stored(float_max(wheel->compression - droop, 0.0f));
            wheel->ground = (ls_tread){0};
        }
        drive->is_restless |= store_spin(&rig, &rig.rotors[rig.rotor_of[i]], wheel, tuning->sleep_speed);
    }
    store_vehicle(&rig, drive, rate);
}
