/* The scene `vehicles`. */
#include "builder.h"

enum { LOT = 24, DRIVERS = 4, STEPS_A_CHOICE = 48, MOST_WHEELS = 12 };

/* The hills rise and fall by 1.5 m, so that only their tops come up through this floor. */
#define DECK 1.1

static void add_vehicle(scene_builder *builder, uint32_t kind, uint32_t cast, double x, double y, double z)
{
    const ls_vehicle_preset preset = ls_vehicle_preset_default(kind);
    ls_shape_def chassis = ls_shape_default(LS_SHAPE_BOX);
    ls_vehicle_preset_get_chassis(&preset, &chassis);
    ls_scene_command create = {.op = LS_SCENE_CREATE_VEHICLE,
                               .target = add_body(builder, LS_BODY_DYNAMIC, chassis, x, DECK + y, z),
                               .vehicle.def = ls_vehicle_default()};
    ls_vehicle_preset_get(&preset, &create.vehicle.def);
    create.vehicle.def.cast = cast;
    ls_wheel_def *wheels = draft_add_array(&builder->draft, MOST_WHEELS, sizeof *wheels);
    for (uint32_t i = 0; wheels && i < MOST_WHEELS; ++i) {
        wheels[i] = ls_wheel_default();
        create.vehicle.wheel_count += ls_vehicle_preset_get_wheel(&preset, i, &wheels[i]) == LS_OK;
    }
    create.vehicle.wheels = wheels;
    draft_add_opening(&builder->draft, &create);
}

/* A ramp, a turntable, a raft and crates; then the vehicles. */
static void add_lot(scene_builder *builder, double x, double z)
{
    ls_scene_body ramp = describe_body(builder, ls_shape_box(2, 0.5f, 3), x - 6, DECK, z + 5);
    ramp.def.type = LS_BODY_STATIC;
    ramp.def.rotation = ls_quat_from_axis_angle((ls_vec3){-1, 0, 0}, 0.2f);
    draft_add_body(&builder->draft, &ramp);
    ls_scene_body table = describe_body(builder, ls_shape_cylinder(3.5f, 0.05f), x + 6, DECK + 0.05, z + 6);
    table.def.type = LS_BODY_KINEMATIC;
    table.def.angular_velocity.y = 0.5f;
    draft_add_body(&builder->draft, &table);
    ls_shape_def raft = ls_shape_box(1.5f, 0.06f, 2.5f), crate = ls_shape_box(0.4f, 0.4f, 0.4f);
    raft.density = 400;
    crate.density = 500; /* contacts are soft, and a tank would press a much lighter one into the raft */
    add_body(builder, LS_BODY_DYNAMIC, raft, x, DECK + 0.5, z + 5);
    for (int i = 0; i < 3; ++i) add_body(builder, LS_BODY_DYNAMIC, crate, x + 5 + i, DECK + 0.9, z);
    add_vehicle(builder, LS_PRESET_CAR, LS_WHEEL_RAY, x - 6, 0.5, z - 4);
    add_vehicle(builder, LS_PRESET_CAR, LS_WHEEL_CYLINDER, x, 0.6, z + 5);
    add_vehicle(builder, LS_PRESET_CAR, LS_WHEEL_SPHERE, x + 6, 0.5, z + 6);
    add_vehicle(builder, LS_PRESET_TANK, LS_WHEEL_RAY, x + 5, 0.5, z - 6);
}

static void direct_driver(scene_builder *builder, uint64_t step, ls_body body)
{
    static const ls_vehicle_input pedals[] = {{.throttle = 1},    {.throttle = 1},      {.throttle = 0.5f},
                                              {.throttle = 0.5f}, {.throttle = -0.75f}, {.brake = 1},
                                              {.handbrake = 1}};
    ls_scene_command command = {.step = step, .op = LS_SCENE_DRIVE, .target = body};
    const bool starts = step < STEPS_A_CHOICE;
    command.vehicle.input = pedals[starts ? 0 : ls_random_below(&builder->random, COUNT_OF(pedals))];
    if (!starts) command.vehicle.input.steer = (float)ls_random_int(&builder->random, -4, 4) / 4;
    draft_add_command(&builder->draft, &command);
}

void add_proving_grounds(scene_builder *builder, int side)
{
    const float half = 0.5f * (float)(LOT * side);
    add_hills(builder, (uint32_t)(LOT * side));
    add_body(builder, LS_BODY_STATIC, ls_shape_box(half, 0.5f, half), 0, DECK - 0.5, 0);
    add_walls(builder, (double)half, 1.5);
    const uint64_t first = builder->next_key, lots = (uint64_t)side * side;
    for (int k = 0; k < side; ++k)
        for (int i = 0; i < side; ++i) add_lot(builder, LOT * (i + 0.5 - side / 2.0), LOT * (k + 0.5 - side / 2.0));
    const uint64_t keys = lots ? (builder->next_key - first) / lots : 0;
    for (uint64_t step = 0; step < builder->draft.scene.steps; step += STEPS_A_CHOICE / DRIVERS)
        for (uint64_t lot = 1; lot <= lots; ++lot)
            direct_driver(builder, step,
                          (ls_body){first + lot * keys - 1 - step / (STEPS_A_CHOICE / DRIVERS) % DRIVERS});
}
