/* What spins, and what drives, brakes and couples it. */
#include "modules/vehicle/rig.h"

enum { LEFT, RIGHT, TRACKS };

static bool is_tracked(const ls_drive *drive)
{
    return drive->record->build.flags & LS_VEHICLE_TRACKED;
}

/* A track takes its radius and its spin from its first wheel. */
void ls_rig_mount_rotors(ls_rig *rig, const ls_drive *drive, const ls_corner *corners)
{
    uint32_t tracks[TRACKS] = {LS_NONE, LS_NONE};
    float total = 0.0f;
    rig->rotor_count = 0;
    for (uint32_t i = 0; i < drive->corner_count; ++i) {
        const ls_wheel_record *wheel = corners[i].record;
        uint32_t *rotor = &tracks[wheel->build.position.x < 0.0f ? RIGHT : LEFT];
        if (!is_tracked(drive) || *rotor == LS_NONE) {
            *rotor = rig->rotor_count++;
            rig->rotors[*rotor] = (ls_rotor){.spin = wheel->spin, .radius = wheel->build.radius};
            rig->start_spins[*rotor] = wheel->spin;
            total += rig->shares[*rotor] = is_tracked(drive) ? 1.0f : wheel->build.drive;
        }
        rig->rotor_of[i] = (uint8_t)*rotor;
    }
    for (uint32_t i = 0; i < rig->rotor_count; ++i) rig->shares[i] *= float_inverse(total);
}

static void couple(ls_rig *rig, ls_rotor *const first[2], ls_rotor *const second[2], float torque)
{
    if (torque > 0.0f)
        rig->couplings[rig->coupling_count++] =
            (ls_coupling){.sides = {{first[0], first[1]}, {second[0], second[1]}}, .most = torque * rig->seconds};
}

static void couple_two(ls_rig *rig, ls_rotor *first, ls_rotor *second, float torque)
{
    couple(rig, (ls_rotor *[]){first, first}, (ls_rotor *[]){second, second}, torque);
}

static void couple_axles(ls_rig *rig, const ls_drive *drive, const ls_corner *corners)
{
    const ls_vehicle_build *build = &drive->record->build;
    ls_rotor *last[2] = {NULL, NULL};
    float last_torque = 0.0f;
    for (uint32_t i = 0; i < drive->corner_count; ++i) {
        if (rig->shares[i] == 0.0f) continue;
        ls_rotor *axle[2] = {&rig->rotors[i], &rig->rotors[i]};
        float torque = rig->shares[i] * rig->train.torque;
        if (i + 1 < drive->corner_count && corners[i + 1].record->wheel == (corners[i].record->wheel ^ 1) &&
            rig->shares[i + 1] > 0.0f) {
            axle[1] = &rig->rotors[++i];
            torque += rig->shares[i] * rig->train.torque;
            couple_two(rig, axle[0], axle[1], locking_torque(build->axle_lock, build->axle_preload, torque));
        }
        if (last[0])
            couple(rig, last, axle, locking_torque(build->center_lock, build->center_preload, last_torque + torque));
        memcpy((void *)last, (const void *)axle, sizeof last);
        last_torque = torque;
    }
}

static void couple_tracks(ls_rig *rig, const ls_drive *drive, const ls_corner *corners)
{
    const ls_vehicle_record *vehicle = drive->record;
    if (rig->rotor_count < TRACKS) return;
    const uint32_t left = corners[0].record->build.position.x < 0.0f;
    couple_two(rig, &rig->rotors[left], &rig->rotors[1 - left], vehicle->build.track_steer_torque);
    if (!rig->coupling_count) return;
    ls_coupling *steering = rig->couplings;
    steering->lead = vehicle->build.track_steer_speed * faded_steering(vehicle, drive->steering) *
                     (1.0f / rig->rotors[0].radius + 1.0f / rig->rotors[1].radius);
    steering->impulse = float_clamp(vehicle->steering_torque * rig->seconds, -steering->most, steering->most);
}

static void run_drivetrain(ls_rig *rig, const ls_vehicle_record *vehicle)
{
    const float shaft_spin = shaft_spin_of(rig);
    ls_road road = {0};
    for (uint32_t i = 0; i < rig->rotor_count; ++i) {
        road.spin += rig->shares[i] * rig->speed / rig->rotors[i].radius;
        road.climbing_torque += rig->shares[i] * rig->climbing_force * rig->rotors[i].radius;
    }
    rig->train = (ls_drivetrain){.gear = gear_number(vehicle->engaged),
                                 .engine_rpm = vehicle->engine_rpm,
                                 .clutch_torque = vehicle->passed_torque,
                                 .shift_time_left = vehicle->shift_time_left};
    ls_drivetrain_push(&vehicle->build, &vehicle->input, shaft_spin, road, rig->seconds, &rig->train);
}

void ls_rig_power_rotors(ls_rig *rig, const ls_drive *drive, const ls_corner *corners)
{
    float inertias[LS_MAX_WHEELS];
    run_drivetrain(rig, drive->record);
    for (uint32_t i = 0; i < rig->rotor_count; ++i) inertias[i] = rig->shares[i] * rig->train.inertia;
    for (uint32_t i = 0; i < drive->corner_count; ++i) {
        const ls_wheel_build *wheel = &corners[i].record->build;
        ls_rotor *rotor = &rig->rotors[rig->rotor_of[i]];
        const float gearing = rotor->radius / wheel->radius;
        const float load = corners[i].ground == LS_NONE ? 0.0f : float_max(corners[i].record->ground.load, 0.0f);
        const float holding = wheel->brake_torque * rig->train.brake +
                              wheel->handbrake_torque * drive->record->input.handbrake +
                              wheel->rolling_resistance * load * wheel->radius;
        inertias[rig->rotor_of[i]] += wheel->inertia * gearing * gearing;
        rotor->most_brake += holding * gearing * rig->seconds;
    }
    for (uint32_t i = 0; i < rig->rotor_count; ++i) {
        rig->rotors[i].inverse_inertia = 1.0f / inertias[i];
        rig->rotors[i].spin += rig->shares[i] * rig->train.torque * rig->seconds * rig->rotors[i].inverse_inertia;
    }
    rig->coupling_count = 0;
    if (is_tracked(drive))
        couple_tracks(rig, drive, corners);
    else
        couple_axles(rig, drive, corners);
}
