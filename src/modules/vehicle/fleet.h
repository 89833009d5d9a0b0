/* The vehicles of one step, and what is known of those that are parked. No result depends on any of it. */
#pragma once
#include "core/world/module.h"
#include "modules/vehicle/record.h"

/* A wheel of an awake vehicle. Vectors are in the world's axes, and points are from the chassis's origin. */
typedef struct ls_corner {
    ls_wheel_record *record;
    ls_vec3 heading;
    /* What its cast found. */
    uint32_t shape, ground; /* ids, or LS_NONE */
    uint32_t material;
    float compression; /* more than the travel if it has bottomed out */
    ls_vec3 point, normal;
    /* What it does to dynamic ground, about that body's centre of mass. */
    ls_vec3 force, torque;
} ls_corner;

typedef struct ls_drive {
    ls_vehicle_record *record;
    uint32_t body;
    uint32_t first_corner, corner_count;
    float steering;        /* after this step's turn of the wheel */
    ls_vec3 force, torque; /* on the chassis */
    bool is_restless;      /* it must not fall asleep, however slowly the chassis moves */
} ls_drive;

enum { LS_GROUND_SIEVE_WORDS = 64 };

typedef struct ls_fleet {
    LS_ARRAY(ls_drive) drives;
    LS_ARRAY(ls_corner) corners;
    LS_ARRAY(ls_sort_item) loads; /* a corner on dynamic ground, by ground, vehicle and wheel; then room to sort */

    /* These follow from the wheels' records. Each may name too much, but never too little. */
    bool is_surveyed;
    uint64_t surveyed_at;                  /* the world's `poses.replaced_at` */
    LS_ARRAY(uint64_t) riders;             /* the vehicles on what can move */
    uint64_t sieve[LS_GROUND_SIEVE_WORDS]; /* a bit for the key of each body that is under a wheel */
} ls_fleet;

/* A throttle, or a tank's steering. */
static inline bool input_drives(const ls_vehicle_build *build, const ls_driver_input *input)
{
    return input->throttle != 0.0f || (build->flags & LS_VEHICLE_TRACKED && input->steer != 0.0f);
}

/* commands.c */
void ls_vehicle_forget(ls_world *world, uint64_t body);

/* step.c */
bool ls_vehicles_reserve(ls_world *world);
bool ls_vehicles_drive(ls_world *world);

/* steering.c. `axes` are the chassis's. */
void ls_vehicle_steer(ls_drive *drive, ls_corner *corners, ls_mat3 axes, float seconds);

/* ground.c. Steers the wheels and casts them. It writes only the drive, its corners and its wheels' steer angles. */
void ls_vehicle_find_ground(const ls_world *world, ls_drive *drive, ls_corner *corners);

/* solve.c. Finds the forces, and writes the vehicle's and the wheels' records. */
void ls_vehicle_solve(const ls_world *world, const ls_fleet *fleet, ls_drive *drive);

/* parking.c */
void ls_wake_riders(ls_world *world, ls_fleet *fleet);
/* Before the wheels' records change, and after. */
void ls_note_last_grounds(ls_world *world);
void ls_note_grounds(ls_world *world, ls_fleet *fleet);
void ls_vehicles_before_reshaping(ls_world *world, uint64_t body);
void ls_vehicles_before_command(ls_world *world, ls_command_type type, const ls_order *order);
