#include "modules/vehicle/definitions.h"

#include "core/world/definitions.h"

typedef struct sized_vehicle {
    uint32_t size;
    ls_vehicle_build build;
} sized_vehicle;

typedef struct sized_wheel {
    uint32_t size;
    ls_wheel_build build;
} sized_wheel;

_Static_assert(sizeof(sized_vehicle) == sizeof(ls_vehicle_def) && sizeof(sized_wheel) == sizeof(ls_wheel_def),
               "the builds mirror the definitions");

void ls_vehicle_def_init(ls_vehicle_def *def, uint32_t size)
{
    ls_start_definition(def, size, &(sized_vehicle){0, ls_car_build}, sizeof(sized_vehicle));
}

void ls_wheel_def_init(ls_wheel_def *def, uint32_t size)
{
    ls_start_definition(def, size, &(sized_wheel){0, ls_car_wheel_build}, sizeof(sized_wheel));
}

ls_result ls_read_vehicle_def(const ls_vehicle_def *def, ls_vehicle_build *build, ls_error *error)
{
    sized_vehicle whole = {0, *build};
    LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_vehicle_def", error));
    *build = whole.build;
    return LS_OK;
}

ls_result ls_read_wheel_def(const ls_wheel_def *def, ls_wheel_build *build, ls_error *error)
{
    sized_wheel whole = {0, *build};
    LS_TRY(ls_read_definition(def, &whole, sizeof whole, "ls_wheel_def", error));
    *build = whole.build;
    return LS_OK;
}

ls_result ls_read_vehicle_input(const ls_vehicle_input *given, ls_driver_input *input, ls_error *error)
{
    if (!given) return LS_FAIL(error, LS_ERROR_INVALID, "the ls_vehicle_input is NULL");
    LS_CHECK_RESERVED(given->reserved, "ls_vehicle_input", error);
    *input = (ls_driver_input){given->throttle, given->steer, given->brake, given->handbrake, given->clutch};
    return LS_OK;
}

ls_result ls_write_vehicle_def(ls_vehicle_def *def, const ls_vehicle_build *build)
{
    return ls_write_definition(def, &(sized_vehicle){0, *build}, sizeof(sized_vehicle));
}

ls_result ls_write_wheel_def(ls_wheel_def *def, const ls_wheel_build *build)
{
    return ls_write_definition(def, &(sized_wheel){0, *build}, sizeof(sized_wheel));
}
