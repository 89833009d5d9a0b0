/* The pieces that vehicles are made of, as pure functions, for building another kind from queries and commands. See
 * docs/vehicles.md. They need no world, any thread may call them, and they give the same bits on every machine.
 *
 * A definition or a number that is out of range is LS_ERROR_INVALID. `error` may be NULL. */
#pragma once
#include "vehicle.h"

/* The push of a spring, its damper and its anti-roll bar, never below 0. `speed` is that of compression. */
LS_API ls_result ls_suspension_force(const ls_wheel_def *wheel, float compression, float speed,
                                     float partner_compression, float *force, ls_error *error);

/* A tyre's steady forces on ground of that friction. `slip_ratio` is by how much the tread outruns the ground, and
 * `slip_angle` how fast the wheel goes to the left, each over the size of its forward speed. */
LS_API ls_result ls_tyre_force(const ls_wheel_def *wheel, float load, float friction, float slip_ratio,
                               float slip_angle, float *forward_force, float *side_force, ls_error *error);

/* One wheel through one step. Start from all zero but `size`, and keep it between steps. */
typedef struct ls_rolling_wheel {
    uint32_t size;
    /* Given. */
    float load, friction;            /* 0 in the air */
    float forward_speed, side_speed; /* of its hub, over the ground */
    float carried_mass;              /* its share of the vehicle's; above 0 */
    float torque, added_inertia;     /* its shares of the drivetrain's */
    float brake_torque;
    float units_per_metre; /* 0 is taken for 1 */
    /* Kept. */
    float spin;
    /* Found: apply them to the vehicle, and their opposites to the ground. */
    float forward_force, side_force;
} ls_rolling_wheel;

/* ls_tyre_force, solved together with the spin and the brake so that it is stable at any speed and rate. */
LS_API ls_result ls_wheel_roll(const ls_wheel_def *wheel, ls_rolling_wheel *rolling, float seconds, ls_error *error);

/* At a throttle from 0 to 1, before the limiter. */
LS_API ls_result ls_engine_torque(const ls_vehicle_def *vehicle, float rpm, float throttle, float *torque,
                                  ls_error *error);

/* An engine, its clutch and its gearbox. Start from all zero but `size`, and keep it between steps. */
typedef struct ls_drivetrain {
    uint32_t size;
    int32_t gear; /* yours to change */
    float engine_rpm, clutch_torque, shift_time_left;
    float shaft_spin; /* as it was last given */
    /* For the coming step: share these among the driven wheels. */
    float torque, inertia;
    float brake; /* the input's, or more if an automatic's throttle opposes the way that it is going */
} ls_drivetrain;

/* Call it once a step, before the wheels roll. `shaft_spin` is the mean of the driven wheels' spins, by their shares.
 * An automatic chooses its gear by `road_spin`, which that would be with no slip. */
LS_API ls_result ls_drivetrain_step(const ls_vehicle_def *vehicle, const ls_vehicle_input *input, float shaft_spin,
                                    float road_spin, float seconds, ls_drivetrain *drivetrain, ls_error *error);

/* The torque that a differential takes from its first wheel and gives to its second, over an even split of `torque`,
 * when the first spins faster by `slip`. `inertia` is each wheel's, with what is added to it. */
LS_API ls_result ls_differential_transfer(float lock, float preload, float torque, float slip, float inertia,
                                          float seconds, float *transfer, ls_error *error);

/* The angle of a wheel that is `ahead` of the unsteered axle and to the `left` of its middle, when that follows a
 * curve of that curvature. Angle and curvature are positive to the left. */
LS_API ls_result ls_ackermann_angle(float curvature, float ahead, float left, float *angle, ls_error *error);
