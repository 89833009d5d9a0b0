/* A vehicle's part of the state: a record for it and one for each wheel. Its pose and its mass are its body's. */
#pragma once
#include "core/state/state.h"

#include <lockstep/vehicle.h>

/* These keep a step's arithmetic finite, in any units. */
#define LS_MAX_SPIN 1e6f
#define LS_MAX_RPM 1e6f
#define LS_MAX_WHEEL_SIZE 1e4f

/* ls_vehicle_def without its size. */
typedef struct ls_vehicle_build {
    uint32_t flags, cast, ground_mask;
    float drag;
    float steer_angle, steer_rate, steer_fade_speed, ackermann;
    float max_torque, torque_curve[LS_TORQUE_POINTS];
    float idle_rpm, engage_rpm, max_rpm, engine_inertia, engine_braking, clutch_torque;
    uint32_t gear_count;
    float gear_ratios[LS_MAX_GEARS], reverse_ratio, final_drive, shift_down_rpm, shift_up_rpm, shift_time;
    float axle_lock, axle_preload, center_lock, center_preload;
    float track_steer_speed, track_steer_torque;
} ls_vehicle_build;

#define LS_VEHICLE_FIELDS(X)                                                                                           \
    X(flags, U32, 0, 2 * LS_VEHICLE_TRACKED - 1), X(cast, U32, 0, LS_WHEEL_CYLINDER),                                  \
        X(ground_mask, U32, 0, UINT32_MAX), X(drag, FLOAT, 0, 1e9f), X(steer_angle, FLOAT, 0, 1.5f),                   \
        X(steer_rate, FLOAT, 0, 1e4f), X(steer_fade_speed, FLOAT, 0, 1e6f), X(ackermann, FLOAT, 0, 1),                 \
        X(max_torque, FLOAT, 0, 1e15f), X(torque_curve, FLOAT, 0, 1), X(idle_rpm, FLOAT, 0, LS_MAX_RPM),               \
        X(engage_rpm, FLOAT, 1, LS_MAX_RPM), X(max_rpm, FLOAT, 1, LS_MAX_RPM), X(engine_inertia, FLOAT, 1e-9f, 1e12f), \
        X(engine_braking, FLOAT, 0, 1e15f), X(clutch_torque, FLOAT, 0, 1e15f), X(gear_count, U32, 1, LS_MAX_GEARS),    \
        X(gear_ratios, FLOAT, 0, 1e3f), X(reverse_ratio, FLOAT, 1e-2f, 1e3f), X(final_drive, FLOAT, 1e-2f, 1e3f),      \
        X(shift_down_rpm, FLOAT, 0, LS_MAX_RPM), X(shift_up_rpm, FLOAT, 0, LS_MAX_RPM), X(shift_time, FLOAT, 0, 100),  \
        X(axle_lock, FLOAT, 0, 1), X(axle_preload, FLOAT, 0, 1e15f), X(center_lock, FLOAT, 0, 1),                      \
        X(center_preload, FLOAT, 0, 1e15f), X(track_steer_speed, FLOAT, 0, 1e6f),                                      \
        X(track_steer_torque, FLOAT, 0, 1e15f)

/* ls_wheel_def without its size. */
typedef struct ls_wheel_build {
    uint32_t flags;
    ls_vec3 position;
    float radius, width, inertia, drive, brake_torque, handbrake_torque;
    float travel, stiffness, bump_damping, rebound_damping, anti_roll;
    float grip, sliding_grip, peak_slip_ratio, peak_slip_angle, rated_load, load_sensitivity, rolling_resistance;
} ls_wheel_build;

#define LS_WHEEL_FIELDS(X)                                                                                             \
    X(flags, U32, 0, LS_WHEEL_STEERS), X(position, FLOAT, -LS_MAX_WHEEL_SIZE, LS_MAX_WHEEL_SIZE),                      \
        X(radius, FLOAT, 1e-3f, LS_MAX_WHEEL_SIZE), X(width, FLOAT, 2e-3f, LS_MAX_WHEEL_SIZE),                         \
        X(inertia, FLOAT, 1e-9f, 1e12f), X(drive, FLOAT, 0, 1e3f), X(brake_torque, FLOAT, 0, 1e15f),                   \
        X(handbrake_torque, FLOAT, 0, 1e15f), X(travel, FLOAT, 0, LS_MAX_WHEEL_SIZE), X(stiffness, FLOAT, 0, 1e12f),   \
        X(bump_damping, FLOAT, 0, 1e12f), X(rebound_damping, FLOAT, 0, 1e12f), X(anti_roll, FLOAT, 0, 1e12f),          \
        X(grip, FLOAT, 0, LS_MAX_FRICTION), X(sliding_grip, FLOAT, 0, 1), X(peak_slip_ratio, FLOAT, 1e-3f, 10),        \
        X(peak_slip_angle, FLOAT, 1e-3f, 10), X(rated_load, FLOAT, 1e-6f, 1e15f), X(load_sensitivity, FLOAT, 0, 0.9f), \
        X(rolling_resistance, FLOAT, 0, 1)

#define LS_INPUT_FIELDS(X)                                                                               \
    X(throttle, FLOAT, -1, 1), X(steer, FLOAT, -1, 1), X(brake, FLOAT, 0, 1), X(handbrake, FLOAT, 0, 1), \
        X(clutch, FLOAT, 0, 1)

/* A member of one of a record's groups, under the name that it has in the public definition. */
/* NOLINTBEGIN(bugprone-macro-parentheses): members cannot have them */
#define LS_GROUPED_FIELD(record, group, member, type, least, most)                                                  \
    {                                                                                                               \
#member, LS_FIELD_##type, offsetof(record, group.member),                                                   \
            sizeof(((record *)0)->group.member) / LS_ELEMENT_SIZE(LS_FIELD_##type), (double)(least), (double)(most) \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* ls_vehicle_input without its reserved room. */
typedef struct ls_driver_input {
    float throttle, steer, brake, handbrake, clutch;
} ls_driver_input;

/* Fields have no signed integers. */
typedef struct ls_gear_choice {
    uint16_t gear, reverse; /* both 0 in neutral */
} ls_gear_choice;

typedef struct ls_vehicle_record {
    uint64_t body;
    ls_vehicle_build build;
    ls_driver_input input;
    ls_gear_choice engaged;
    float engine_rpm, passed_torque, shift_time_left;
    float steering, steering_torque;
    float speed;
    uint32_t wheel_span; /* its wheels' numbers are below this */
} ls_vehicle_record;

/* All zero in the air. */
typedef struct ls_tread {
    uint64_t key; /* of a body that may be gone */
    uint32_t shape, material;
    uint16_t footing, can_move;
    ls_vec3 offset, normal; /* of the point of contact, from the chassis's origin; in the world's axes */
    float load, forward_force, side_force;
    float slip_ratio, slip_angle;
    float stretch[2]; /* forward and sideways: how far a tyre that stands still has been pulled from where it stuck */
} ls_tread;

typedef struct ls_wheel_record {
    uint64_t body;
    uint32_t wheel;
    ls_wheel_build build;
    float spin, angle, steer_angle, compression;
    uint32_t reserved;
    ls_tread ground;
} ls_wheel_record;

static inline const ls_vehicle_record *find_vehicle(const ls_state *state, uint64_t body)
{
    return find_record(state, LS_SECTION_VEHICLES, &body);
}

/* Its id, or LS_NONE. */
static inline uint32_t find_wheel(const ls_state *state, uint64_t body, uint32_t wheel)
{
    const struct {
        uint64_t body;
        uint32_t wheel;
    } key = {body, wheel};
    const ls_table *table = &state->tables[LS_SECTION_WHEELS];
    return table->count ? ls_table_find(table, &key) : LS_NONE;
}

/* NULL if there is none. */
static inline const ls_wheel_record *wheel_of(const ls_state *state, uint64_t body, uint32_t wheel)
{
    const uint32_t id = find_wheel(state, body, wheel);
    return id == LS_NONE ? NULL : ls_table_read(&state->tables[LS_SECTION_WHEELS], id);
}

/* The first wheel of a vehicle from that number on, or NULL. */
const ls_wheel_record *ls_wheel_from(const ls_state *state, const ls_vehicle_record *vehicle, uint32_t number);

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define LS_EACH_WHEEL(each, state, vehicle)                                    \
    for (const ls_wheel_record *each = ls_wheel_from(state, vehicle, 0); each; \
         each = ls_wheel_from(state, vehicle, each->wheel + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline int32_t gear_number(ls_gear_choice choice)
{
    return choice.reverse ? -1 : choice.gear;
}

static inline ls_gear_choice gear_choice(int32_t gear)
{
    return (ls_gear_choice){(uint16_t)(gear > 0 ? gear : 0), gear < 0};
}

/* Fit for a field of that range, whatever it was. */
static inline float stored_within(float value, float most)
{
    return float_clamp(float_stored(value), -most, most);
}

/* The rules between fields. */
ls_result ls_vehicle_check_build(const ls_vehicle_build *build, ls_error *error);
ls_result ls_vehicle_check_gear(const ls_vehicle_build *build, ls_gear_choice choice, ls_error *error);
ls_result ls_vehicle_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error);

/* On the chassis, as it was `seconds` before the last step ended. */
ls_pose ls_wheel_pose(const ls_wheel_record *wheel, float seconds);

/* The first of the chassis's shapes that collides, whose filter its wheels share; or LS_NONE. */
uint32_t ls_chassis_shape(const ls_state *state, uint32_t body);

/* By a shape's flags. */
static inline bool shape_bears_wheels(uint32_t flags)
{
    return !(flags & (LS_SHAPE_SENSOR | LS_SHAPE_NO_SIMULATION | LS_SHAPE_CHARACTERS_ONLY));
}
