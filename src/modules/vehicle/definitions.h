/* Between the public definitions and the commands' arguments. */
#pragma once
#include "modules/vehicle/record.h"

typedef struct ls_vehicle_args {
    uint64_t body;
    ls_vehicle_build build;
} ls_vehicle_args;

typedef struct ls_wheel_args {
    uint64_t body;
    uint32_t wheel;
    ls_wheel_build build;
} ls_wheel_args;

typedef struct ls_input_args {
    uint64_t body;
    ls_driver_input input;
} ls_input_args;

typedef struct ls_gear_args {
    uint64_t body;
    ls_gear_choice choice;
} ls_gear_args;

/* Each lays a caller's definition over `*build`, which holds what an earlier release's definition lacks. */
ls_result ls_read_vehicle_def(const ls_vehicle_def *def, ls_vehicle_build *build, ls_error *error);
ls_result ls_read_wheel_def(const ls_wheel_def *def, ls_wheel_build *build, ls_error *error);

ls_result ls_read_vehicle_input(const ls_vehicle_input *given, ls_driver_input *input, ls_error *error);

ls_result ls_write_vehicle_def(ls_vehicle_def *def, const ls_vehicle_build *build);
ls_result ls_write_wheel_def(ls_wheel_def *def, const ls_wheel_build *build);

/* The defaults: see presets.c. */
extern const ls_vehicle_build ls_car_build;
extern const ls_wheel_build ls_car_wheel_build;

/* Gives the commands that make a vehicle, or none of them. `chassis`, a shape to add, may be NULL. */
ls_result ls_vehicle_assemble(ls_world *world, ls_body body, const ls_vehicle_build *build,
                              const ls_wheel_build *wheels, uint32_t count, const ls_shape_def *chassis);
