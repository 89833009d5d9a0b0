/* Short ways to build, drive and read vehicles. */
#pragma once
#include "support/worlds.h"

#define PI 3.14159265358979323846

ls_world *world_at_rate(uint32_t rate, bool sleep);
/* A static plane through the origin that rises toward +Z at that angle. */
ls_body add_slope(ls_world *world, float friction, double angle);

/* A mass of 0 is the preset's own. */
ls_body add_preset(ls_world *world, uint32_t kind, float mass, ls_body_def def);
ls_body add_car(ls_world *world, float mass, double x, double y, double z);

ls_vehicle_def vehicle_def_of(const ls_world *world, ls_body body);
ls_wheel_def wheel_def_of(const ls_world *world, ls_body body, uint32_t wheel);
ls_vehicle_state vehicle_state_of(const ls_world *world, ls_body body);
ls_wheel_state wheel_state_of(const ls_world *world, ls_body body, uint32_t wheel);

/* Runs the statements on `def`, the vehicle's definition or that of each `wheel`, and sets it. */
#define CHANGE_VEHICLE(world, body, ...)                  \
    do {                                                  \
        ls_vehicle_def def = vehicle_def_of(world, body); \
        __VA_ARGS__;                                      \
        must(ls_vehicle_set(world, body, &def));          \
    } while (0)

#define CHANGE_WHEELS(world, body, ...)                                                    \
    for (uint32_t wheel = 0; wheel < vehicle_state_of(world, body).wheel_count; ++wheel) { \
        ls_wheel_def def = wheel_def_of(world, body, wheel);                               \
        __VA_ARGS__;                                                                       \
        must(ls_vehicle_set_wheel(world, body, wheel, &def));                              \
    }

#define GIVE_INPUT(world, body, ...) must(ls_vehicle_set_input(world, body, &(ls_vehicle_input){__VA_ARGS__}))

/* No drag, no rolling resistance, and one coefficient of friction, the ground's, at any load and slip. */
void idealise(ls_world *world, ls_body body);

void run_for(ls_world *world, double seconds);
