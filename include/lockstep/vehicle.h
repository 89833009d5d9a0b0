/* Wheeled and tracked vehicles. See docs/vehicles.md.
 *
 * A vehicle is a dynamic body, its chassis, on wheels that are casts and not bodies. In the chassis's frame +Y is up,
 * +Z is forward and +X is left. ls_body_destroy removes it, and all else that works on a body works on it.
 *
 * Units are metres, kilograms, seconds and radians, but an engine's speed is in revolutions a minute. A body that is no
 * vehicle is LS_ERROR_NOT_FOUND, and a value out of range LS_ERROR_INVALID. Thread rules are in world.h; reading a
 * vehicle while a step runs in the background is LS_ERROR_BUSY. */
#pragma once
#include "shape.h"

#define LS_MAX_WHEELS 64
#define LS_MAX_GEARS 10
#define LS_TORQUE_POINTS 8

enum {
    LS_VEHICLE_MANUAL = 1 << 0, /* only ls_vehicle_set_gear changes gear */
    LS_VEHICLE_TRACKED = 1 << 1 /* the wheels on each side of x = 0 turn as one track, and it steers by their speeds */
};

/* What a wheel finds the ground with. */
enum { LS_WHEEL_RAY = 0, LS_WHEEL_SPHERE = 1, LS_WHEEL_CYLINDER = 2 };

/* The defaults are those of the car preset. */
typedef struct ls_vehicle_def {
    uint32_t size;
    uint32_t flags;
    uint32_t cast;        /* LS_WHEEL_RAY */
    uint32_t ground_mask; /* the categories that wheels roll on, of those that the chassis collides with; all */
    float drag;           /* the air's force is this times the square of the speed */

    float steer_angle;      /* at full lock, of a wheel midway between the leading steered ones; up to 1.5 */
    float steer_rate;       /* full locks a second; 0 for no limit */
    float steer_fade_speed; /* the lock is halved at this speed; 0 for never */
    float ackermann;        /* 1 aims every axis at one centre, and 0 keeps an axle's wheels parallel */

    float max_torque;
    float torque_curve[LS_TORQUE_POINTS]; /* shares of that, evenly spaced from idle_rpm to max_rpm */
    float idle_rpm, engage_rpm, max_rpm;  /* rising. The clutch closes by itself between the first two */
    float engine_inertia;
    float engine_braking; /* the torque against it with the throttle shut */
    float clutch_torque;  /* the most that the clutch passes */

    uint32_t gear_count;
    float gear_ratios[LS_MAX_GEARS]; /* falling */
    float reverse_ratio, final_drive;
    float shift_down_rpm, shift_up_rpm;
    float shift_time; /* for which the clutch is open */

    /* A differential resists slip with its preload plus its lock times the torque through it. All 0 is open. */
    float axle_lock, axle_preload;
    float center_lock, center_preload; /* between each driven axle and the next */

    float track_steer_speed;  /* at full lock one track runs this much faster than their mean, and one slower */
    float track_steer_torque; /* the most that steering puts on each */
} ls_vehicle_def;

enum { LS_WHEEL_STEERS = 1 << 0 };

/* Wheels 0 and 1 are an axle, with an anti-roll bar and a differential; so are 2 and 3, and so on. The defaults are
 * those of the car preset's rear wheels, at the origin. */
typedef struct ls_wheel_def {
    uint32_t size;
    uint32_t flags;
    ls_vec3 position; /* of its centre on the chassis, at full compression */
    float radius, width, inertia;
    float drive; /* its share of the engine's torque, against the other wheels'; a track always has half */
    float brake_torque, handbrake_torque;

    float travel; /* from there down to where the spring is slack */
    float stiffness, bump_damping, rebound_damping;
    float anti_roll; /* force for each metre by which it is compressed more than its partner */

    float grip;                             /* times the ground's friction, the coefficient at the rated load */
    float sliding_grip;                     /* the share of that which is left at three times the peak slip */
    float peak_slip_ratio, peak_slip_angle; /* at which it grips most; the second is a tangent */
    float rated_load;
    float load_sensitivity;   /* up to 0.9: grip is divided by 1 + this * (load / rated_load - 1) */
    float rolling_resistance; /* a share of the load */
} ls_wheel_def;

LS_API void ls_vehicle_def_init(ls_vehicle_def *def, uint32_t size);
LS_API void ls_wheel_def_init(ls_wheel_def *def, uint32_t size);

static inline ls_vehicle_def ls_vehicle_default(void)
{
    ls_vehicle_def def;
    ls_vehicle_def_init(&def, sizeof def);
    return def;
}

static inline ls_wheel_def ls_wheel_default(void)
{
    ls_wheel_def def;
    ls_wheel_def_init(&def, sizeof def);
    return def;
}

/* Makes a dynamic body a vehicle, with wheels numbered from 0. The array's stride is its first item's size. If any is
 * refused, nothing changes. The vehicle rests while its body is disabled or of another type. */
LS_API ls_result ls_vehicle_create(ls_world *world, ls_body body, const ls_vehicle_def *def, const ls_wheel_def *wheels,
                                   uint32_t count);
/* Takes the wheels and the engine away, and leaves the body. */
LS_API ls_result ls_vehicle_destroy(ls_world *world, ls_body body);

/* Get, change and set. A definition's `size` must be set. Setting a wheel that is not there adds it. */
LS_API ls_result ls_vehicle_get(const ls_world *world, ls_body body, ls_vehicle_def *def);
LS_API ls_result ls_vehicle_set(ls_world *world, ls_body body, const ls_vehicle_def *def);
LS_API ls_result ls_vehicle_get_wheel(const ls_world *world, ls_body body, uint32_t wheel, ls_wheel_def *def);
LS_API ls_result ls_vehicle_set_wheel(ls_world *world, ls_body body, uint32_t wheel, const ls_wheel_def *def);
/* The others keep their numbers. */
LS_API ls_result ls_vehicle_remove_wheel(ls_world *world, ls_body body, uint32_t wheel);

enum {
    LS_PRESET_CAR = 0, /* 1,400 kg on four driven wheels */
    LS_PRESET_TANK = 1 /* 30,000 kg on twelve */
};

typedef struct ls_vehicle_preset {
    uint32_t size;
    uint32_t kind;         /* LS_PRESET_CAR */
    float mass;            /* forces and inertias follow it, so that it drives the same; 0 for the kind's own */
    float units_per_metre; /* as in ls_settings_scale_lengths; 1 */
} ls_vehicle_preset;

LS_API void ls_vehicle_preset_init(ls_vehicle_preset *preset, uint32_t size);

static inline ls_vehicle_preset ls_vehicle_preset_default(uint32_t kind)
{
    ls_vehicle_preset preset;
    ls_vehicle_preset_init(&preset, sizeof preset);
    preset.kind = kind;
    return preset;
}

/* A preset's parts, to change before use. Each `size` must be set, and any thread may call them. The chassis is a box
 * of the preset's mass; the origin of its body rests on the ground. Past the last wheel is LS_ERROR_NOT_FOUND. */
LS_API ls_result ls_vehicle_preset_get(const ls_vehicle_preset *preset, ls_vehicle_def *def);
LS_API ls_result ls_vehicle_preset_get_wheel(const ls_vehicle_preset *preset, uint32_t wheel, ls_wheel_def *def);
LS_API ls_result ls_vehicle_preset_get_chassis(const ls_vehicle_preset *preset, ls_shape_def *def);

/* Makes a dynamic body a vehicle from those parts. If the body has no shape, it gets the chassis as shape 1; if it
 * has, and the preset's mass is 0, the preset takes the body's mass. Not while a step runs in the background. */
LS_API ls_result ls_vehicle_create_preset(ls_world *world, ls_body body, const ls_vehicle_preset *preset);

/* All zero is no input. */
typedef struct ls_vehicle_input {
    float throttle;         /* -1 to 1. Below 0 an automatic brakes and then reverses; a manual takes only its size */
    float steer;            /* -1, left, to 1, right */
    float brake, handbrake; /* 0 to 1 */
    float clutch;           /* the pedal: 0 to 1, which is open */
    uint32_t reserved[11];  /* zero */
} ls_vehicle_input;

/* It holds until this is called again. Giving a parked vehicle the input that it has does not wake it. */
LS_API ls_result ls_vehicle_set_input(ls_world *world, ls_body body, const ls_vehicle_input *input);
/* -1 is reverse and 0 neutral. An automatic goes on from there. */
LS_API ls_result ls_vehicle_set_gear(ls_world *world, ls_body body, int32_t gear);

typedef struct ls_vehicle_state {
    uint32_t size;
    uint32_t wheel_count, wheels_on_ground;
    int32_t gear;
    ls_vehicle_input input;
    float speed; /* forward, over the ground that it is on */
    float engine_rpm;
    float clutch_torque;   /* that it passed in the last step */
    float shift_time_left; /* 0 unless it is changing gear */
    float steering;        /* where the input has got to, -1 to 1 */
} ls_vehicle_state;

enum { LS_WHEEL_IN_AIR = 0, LS_WHEEL_GRIPS = 1, LS_WHEEL_SLIDES = 2 };

typedef struct ls_wheel_state {
    uint32_t size;
    uint32_t wheel;
    ls_body body;
    ls_position position; /* of its centre, in the world */
    ls_quat rotation;     /* its axle is its own X */
    uint32_t footing;
    float spin;        /* radians a second, positive when it rolls forward */
    float angle;       /* through which it has rolled, -pi to pi */
    float steer_angle; /* about the chassis's Y, so positive to the left */
    float compression;
    /* The rest are 0 in the air. Forces are the ground's on the wheel in the last step; sideways is to the left. */
    float load, forward_force, side_force;
    float slip_ratio, slip_angle; /* as in ls_tyre_force */
    ls_shape ground;              /* which may since have been destroyed */
    ls_position ground_point;
    ls_vec3 ground_normal;
    uint32_t ground_material; /* the triangle's */
} ls_wheel_state;

/* Both take many vehicles at once. Set the size of the first state, which is the array's stride. */
LS_API ls_result ls_world_vehicle_states(const ls_world *world, const ls_body *bodies, uint32_t count,
                                         ls_vehicle_state *states, uint32_t capacity);
/* Every wheel of each, in order, posed as ls_world_render_poses poses the chassis; with `alpha` 1, as the last step
 * left it. `*total` is how many there are; if that is over `capacity` the result is LS_ERROR_LIMIT, and the first are
 * given. */
LS_API ls_result ls_world_wheel_states(const ls_world *world, float alpha, const ls_body *bodies, uint32_t count,
                                       ls_wheel_state *states, uint32_t capacity, uint32_t *total);

LS_API bool ls_body_is_vehicle(const ls_world *world, ls_body body);
/* Returns how many vehicles there are and, if `capacity` holds them all, writes them by rising key. */
LS_API uint32_t ls_world_vehicles(const ls_world *world, ls_body *bodies, uint32_t capacity);
