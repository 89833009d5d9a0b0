/* A car drives off, turns, brakes and parks, while a tank turns on the spot. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { ROAD = 1, CAR, TANK, WHEELS = 4 + 12 };

static ls_body add_body(ls_world *world, uint64_t key, uint32_t type, double x)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = ls_position_from_doubles(x, 0, 0);
    ls_body_create(world, &def, NULL);
    return (ls_body){key};
}

static ls_vehicle_input driver_at(int step)
{
    if (step < 180) return (ls_vehicle_input){.throttle = 1};
    if (step < 300) return (ls_vehicle_input){.throttle = 0.5f, .steer = 0.5f};
    return (ls_vehicle_input){.brake = 1, .handbrake = step < 480 ? 0.0f : 1.0f};
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;
    const ls_shape_def road = ls_shape_plane();
    ls_shape_create(world, add_body(world, ROAD, LS_BODY_STATIC, 0), &road, NULL);

    const ls_body vehicles[] = {add_body(world, CAR, LS_BODY_DYNAMIC, 0), add_body(world, TANK, LS_BODY_DYNAMIC, 10)};
    const ls_vehicle_preset car = ls_vehicle_preset_default(LS_PRESET_CAR);
    const ls_vehicle_preset tank = ls_vehicle_preset_default(LS_PRESET_TANK);
    if (ls_vehicle_create_preset(world, vehicles[0], &car) != LS_OK) return 1;
    if (ls_vehicle_create_preset(world, vehicles[1], &tank) != LS_OK) return 1;
    ls_vehicle_set_input(world, vehicles[1], &(ls_vehicle_input){.steer = -1});

    ls_vehicle_state states[2] = {{.size = sizeof *states}};
    ls_wheel_state wheels[WHEELS] = {{.size = sizeof *wheels}};
    for (int step = 0; step < 600; ++step) {
        const ls_vehicle_input input = driver_at(step);
        ls_vehicle_set_input(world, vehicles[0], &input);
        ls_world_step(world);
        /* A game would draw each wheel at its `position` and `rotation`. */
        ls_world_vehicle_states(world, vehicles, 2, states, 2);
        ls_world_wheel_states(world, 1, vehicles, 2, wheels, WHEELS, NULL);
        if (step % 60 == 59)
            printf("%4.1f m/s in gear %d at %4.0f rpm; the front left tyre %s under %.0f N\n", (double)states[0].speed,
                   (int)states[0].gear, (double)states[0].engine_rpm,
                   wheels[0].footing == LS_WHEEL_SLIDES ? "slides" : "grips", (double)wheels[0].load);
    }
    ls_body_state parked, turning;
    ls_body_get_state(world, vehicles[0], &parked);
    ls_body_get_state(world, vehicles[1], &turning);
    ls_world_destroy(world);
    return !(parked.asleep && parked.position.z > 30 * LS_FIXED_ONE && turning.angular_velocity.y > 0.5f);
}
