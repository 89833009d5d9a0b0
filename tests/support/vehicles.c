#include "support/vehicles.h"

#include <math.h>

ls_world *world_at_rate(uint32_t rate, bool sleep)
{
    ls_world *world = NULL;
    ls_world_def def = ls_world_default();
    def.settings.rate = rate;
    def.settings.sleep = sleep;
    must(ls_world_create(&def, &world));
    return world;
}

ls_body add_slope(ls_world *world, float friction, double angle)
{
    ls_body_def def = body_at(LS_BODY_STATIC, 0, 0, 0);
    ls_shape_def plane = ls_shape_default(LS_SHAPE_PLANE);
    def.rotation = ls_quat_from_axis_angle((ls_vec3){1, 0, 0}, (float)-angle);
    plane.friction = friction;
    return add_solid(world, def, plane);
}

ls_body add_preset(ls_world *world, uint32_t kind, float mass, ls_body_def def)
{
    ls_body body;
    ls_vehicle_preset preset = ls_vehicle_preset_default(kind);
    preset.mass = mass;
    must(ls_body_create(world, &def, &body));
    must(ls_vehicle_create_preset(world, body, &preset));
    return body;
}

ls_body add_car(ls_world *world, float mass, double x, double y, double z)
{
    return add_preset(world, LS_PRESET_CAR, mass, body_at(LS_BODY_DYNAMIC, x, y, z));
}

ls_vehicle_def vehicle_def_of(const ls_world *world, ls_body body)
{
    ls_vehicle_def def = ls_vehicle_default();
    must(ls_vehicle_get(world, body, &def));
    return def;
}

ls_wheel_def wheel_def_of(const ls_world *world, ls_body body, uint32_t wheel)
{
    ls_wheel_def def = ls_wheel_default();
    must(ls_vehicle_get_wheel(world, body, wheel, &def));
    return def;
}

ls_vehicle_state vehicle_state_of(const ls_world *world, ls_body body)
{
    ls_vehicle_state state = {.size = sizeof state};
    must(ls_world_vehicle_states(world, &body, 1, &state, 1));
    return state;
}

ls_wheel_state wheel_state_of(const ls_world *world, ls_body body, uint32_t wheel)
{
    ls_wheel_state states[LS_MAX_WHEELS] = {{.size = sizeof *states}};
    must(ls_world_wheel_states(world, 1, &body, 1, states, LS_MAX_WHEELS, NULL));
    return states[wheel];
}

void idealise(ls_world *world, ls_body body)
{
    CHANGE_VEHICLE(world, body, def.drag = 0);
    CHANGE_WHEELS(world, body, def.grip = def.sliding_grip = 1, def.load_sensitivity = def.rolling_resistance = 0)
}

void run_for(ls_world *world, double seconds)
{
    ls_settings settings = {.size = sizeof settings};
    must(ls_world_get_settings(world, &settings));
    run_steps(world, (int)lround(seconds * settings.rate));
}
