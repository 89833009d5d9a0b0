/* The engine, the clutch and the gearbox. A step is ls_drivetrain_push, then the wheels, then ls_drivetrain_follow. */
#pragma once
#include "modules/vehicle/record.h"

#include <lockstep/vehicle_parts.h>

float ls_torque_at(const ls_vehicle_build *build, float rpm, float throttle);

/* What an automatic chooses its gear by: the shaft's spin with no slip, and its torque that the slope takes. */
typedef struct ls_road {
    float spin, climbing_torque;
} ls_road;

/* Chooses the gear, and finds the torque and the inertia that the wheels will feel. */
void ls_drivetrain_push(const ls_vehicle_build *build, const ls_driver_input *input, float shaft_spin, ls_road road,
                        float seconds, ls_drivetrain *train);

/* Gives the engine its part of the change in the shaft's spin. */
void ls_drivetrain_follow(const ls_vehicle_build *build, float shaft_spin, float seconds, ls_drivetrain *train);

/* The most torque with which a differential resists slip. */
static inline float locking_torque(float lock, float preload, float torque)
{
    return preload + 0.5f * lock * float_abs(torque);
}
