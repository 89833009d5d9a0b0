#include "reader.h"

static const char *const presets[] = {"car", "tank", NULL};
static const char *const casts[] = {"ray", "sphere", "cylinder", NULL};

static const scene_field vehicle_fields[] = {
    {FIELD_AS("manual", ls_vehicle_def, flags, SWITCH), .bits = LS_VEHICLE_MANUAL},
    {FIELD_AS("tracked", ls_vehicle_def, flags, SWITCH), .bits = LS_VEHICLE_TRACKED},
    {FIELD(ls_vehicle_def, cast, CHOICE), .choices = casts},
    {FIELD(ls_vehicle_def, ground_mask, UNSIGNED), .most = UINT32_MAX},
    {FIELD(ls_vehicle_def, drag, AMOUNT)},
    {FIELD(ls_vehicle_def, steer_angle, AMOUNT)},
    {FIELD(ls_vehicle_def, steer_rate, AMOUNT)},
    {FIELD(ls_vehicle_def, steer_fade_speed, AMOUNT)},
    {FIELD(ls_vehicle_def, ackermann, AMOUNT)},
    {FIELD(ls_vehicle_def, max_torque, AMOUNT)},
    {FIELD(ls_vehicle_def, idle_rpm, AMOUNT)},
    {FIELD(ls_vehicle_def, engage_rpm, AMOUNT)},
    {FIELD(ls_vehicle_def, max_rpm, AMOUNT)},
    {FIELD(ls_vehicle_def, engine_inertia, AMOUNT)},
    {FIELD(ls_vehicle_def, engine_braking, AMOUNT)},
    {FIELD(ls_vehicle_def, clutch_torque, AMOUNT)},
    {FIELD(ls_vehicle_def, reverse_ratio, AMOUNT)},
    {FIELD(ls_vehicle_def, final_drive, AMOUNT)},
    {FIELD(ls_vehicle_def, shift_down_rpm, AMOUNT)},
    {FIELD(ls_vehicle_def, shift_up_rpm, AMOUNT)},
    {FIELD(ls_vehicle_def, shift_time, AMOUNT)},
    {FIELD(ls_vehicle_def, axle_lock, AMOUNT)},
    {FIELD(ls_vehicle_def, axle_preload, AMOUNT)},
    {FIELD(ls_vehicle_def, center_lock, AMOUNT)},
    {FIELD(ls_vehicle_def, center_preload, AMOUNT)},
    {FIELD(ls_vehicle_def, track_steer_speed, AMOUNT)},
    {FIELD(ls_vehicle_def, track_steer_torque, AMOUNT)},
    {.name = "torque_curve"},
    {.name = "gear_ratios"},
    {0}};

static const scene_field creation_fields[] = {{.name = "preset"}, {.name = "each_wheel"}, {.name = "wheels"}, {0}};

static const scene_field wheel_fields[] = {{FIELD_AS("steers", ls_wheel_def, flags, SWITCH), .bits = LS_WHEEL_STEERS},
                                           {FIELD(ls_wheel_def, position, VECTOR)},
                                           {FIELD(ls_wheel_def, radius, AMOUNT)},
                                           {FIELD(ls_wheel_def, width, AMOUNT)},
                                           {FIELD(ls_wheel_def, inertia, AMOUNT)},
                                           {FIELD(ls_wheel_def, drive, AMOUNT)},
                                           {FIELD(ls_wheel_def, brake_torque, AMOUNT)},
                                           {FIELD(ls_wheel_def, handbrake_torque, AMOUNT)},
                                           {FIELD(ls_wheel_def, travel, AMOUNT)},
                                           {FIELD(ls_wheel_def, stiffness, AMOUNT)},
                                           {FIELD(ls_wheel_def, bump_damping, AMOUNT)},
                                           {FIELD(ls_wheel_def, rebound_damping, AMOUNT)},
                                           {FIELD(ls_wheel_def, anti_roll, AMOUNT)},
                                           {FIELD(ls_wheel_def, grip, AMOUNT)},
                                           {FIELD(ls_wheel_def, sliding_grip, AMOUNT)},
                                           {FIELD(ls_wheel_def, peak_slip_ratio, AMOUNT)},
                                           {FIELD(ls_wheel_def, peak_slip_angle, AMOUNT)},
                                           {FIELD(ls_wheel_def, rated_load, AMOUNT)},
                                           {FIELD(ls_wheel_def, load_sensitivity, AMOUNT)},
                                           {FIELD(ls_wheel_def, rolling_resistance, AMOUNT)},
                                           {0}};

static const scene_field input_fields[] = {
    {FIELD(ls_vehicle_input, throttle, FLOAT)}, {FIELD(ls_vehicle_input, steer, FLOAT)},
    {FIELD(ls_vehicle_input, brake, AMOUNT)},   {FIELD(ls_vehicle_input, handbrake, AMOUNT)},
    {FIELD(ls_vehicle_input, clutch, AMOUNT)},  {0}};

static void read_vehicle_fields(json_node object, ls_vehicle_def *def)
{
    const json_node curve = json_field(&object, "torque_curve"), ratios = json_field(&object, "gear_ratios");
    read_fields(object, vehicle_fields, def);
    if (curve.value && json_is_array_of(curve, LS_TORQUE_POINTS, "eight shares of max_torque"))
        JSON_EACH_ITEM (item, &curve) def->torque_curve[item.index] = json_not_negative(item, 0);
    if (ratios.value) def->gear_count = 0;
    JSON_EACH_ITEM (item, &ratios) {
        if (item.index < LS_MAX_GEARS)
            def->gear_ratios[def->gear_count++] = json_positive(item);
        else
            json_fail(ratios, "a vehicle has at most %d gears", LS_MAX_GEARS);
    }
    if (ratios.value && !def->gear_count) json_fail(ratios, "a vehicle needs at least one gear");
}

static void read_wheel_fields(json_node object, ls_wheel_def *wheel)
{
    if (object.value && IS_OBJECT_OF(object, wheel_fields)) read_fields(object, wheel_fields, wheel);
}

/* For the body's mass, in the scene's unit. */
static ls_vehicle_preset preset_for(const scene_reader *reader, uint32_t kind, ls_body body)
{
    ls_vehicle_preset preset = ls_vehicle_preset_default(kind);
    ls_mass mass = {0};
    ls_body_get_mass(reader->rehearsal, body, &mass);
    preset.mass = mass.mass;
    preset.units_per_metre = reader->draft.scene.settings.length_scale;
    return preset;
}

/* Past the preset's wheels, its last. */
static ls_wheel_def preset_wheel(const ls_vehicle_preset *preset, uint32_t number)
{
    ls_wheel_def wheel = ls_wheel_default();
    while (ls_vehicle_preset_get_wheel(preset, number, &wheel) == LS_ERROR_NOT_FOUND) --number;
    return wheel;
}

static void read_wheels(scene_reader *reader, json_node object, const ls_vehicle_preset *preset, ls_scene_vehicle *made)
{
    const json_node listed = json_field(&object, "wheels"), each = json_field(&object, "each_wheel");
    ls_wheel_def last = ls_wheel_default();
    uint32_t count = (uint32_t)cJSON_GetArraySize(listed.value);
    while (!listed.value && ls_vehicle_preset_get_wheel(preset, count, &last) == LS_OK) ++count;
    if (count > LS_MAX_WHEELS) json_fail(listed, "a vehicle has at most %d wheels", LS_MAX_WHEELS);
    ls_wheel_def *wheels = draft_add_array(&reader->draft, count + 1, sizeof *wheels);
    if (!wheels) return;
    for (uint32_t i = 0; i < count; ++i) {
        wheels[i] = preset_wheel(preset, i);
        read_wheel_fields(each, &wheels[i]);
    }
    JSON_EACH_ITEM (item, &listed) read_wheel_fields(item, &wheels[item.index]);
    made->wheels = wheels;
    made->wheel_count = count;
}

static bool read_creation(scene_reader *reader, json_node object, ls_scene_command *command)
{
    if (!IS_OBJECT_OF(object, vehicle_fields, creation_fields)) return false;
    const uint32_t kind = json_choice(json_field(&object, "preset"), presets, LS_PRESET_CAR);
    const ls_vehicle_preset preset = preset_for(reader, kind, command->target);
    command->vehicle.def = ls_vehicle_default();
    if (ls_vehicle_preset_get(&preset, &command->vehicle.def) != LS_OK)
        json_fail(object, "the body's mass is %g; a vehicle's may be up to 1e9", (double)preset.mass);
    read_vehicle_fields(object, &command->vehicle.def);
    read_wheels(reader, object, &preset, &command->vehicle);
    return !draft_failed(&reader->draft);
}

void read_vehicle(scene_reader *reader, json_node node, ls_body body, bool has_shapes)
{
    if (!node.value || !IS_OBJECT_OF(node, vehicle_fields, creation_fields)) return;
    ls_scene_command chassis = {.op = LS_SCENE_CREATE_SHAPE, .target = body, .shape = ls_shape_default(LS_SHAPE_BOX)};
    ls_vehicle_preset preset = preset_for(reader, json_choice(json_field(&node, "preset"), presets, 0), (ls_body){0});
    if (!has_shapes && ls_vehicle_preset_get_chassis(&preset, &chassis.shape) == LS_OK)
        add_follow_up(reader, node, chassis);
    ls_scene_command command = {.op = LS_SCENE_CREATE_VEHICLE, .target = body};
    if (read_creation(reader, node, &command)) add_follow_up(reader, node, command);
}

void read_create_vehicle(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node value = json_required(&node, "value");
    if (read_creation(reader, value, command)) rehearse(reader, value, command);
}

void read_set_vehicle(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const json_node value = json_required(&node, "value");
    if (!IS_OBJECT_OF(value, vehicle_fields)) return;
    command->vehicle.def = ls_vehicle_default();
    ls_vehicle_get(reader->rehearsal, command->target,
                   &command->vehicle.def); /* the rehearsal refuses any other body */
    read_vehicle_fields(value, &command->vehicle.def);
    rehearse(reader, value, command);
}

void read_wheel_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    const ls_vehicle_preset car = preset_for(reader, LS_PRESET_CAR, command->target);
    ls_scene_vehicle *vehicle = &command->vehicle;
    vehicle->number = (uint32_t)json_integer(json_required(&node, "wheel"), 0, LS_MAX_WHEELS - 1, 0);
    vehicle->wheel = preset_wheel(&car, vehicle->number);
    ls_vehicle_get_wheel(reader->rehearsal, command->target, vehicle->number, &vehicle->wheel);
    if (command->op == LS_SCENE_SET_WHEEL) read_wheel_fields(json_required(&node, "value"), &vehicle->wheel);
    rehearse(reader, node, command);
}

void read_drive(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->vehicle.input = (ls_vehicle_input){0};
    read_fields(node, input_fields, &command->vehicle.input);
    rehearse(reader, node, command);
}

void read_set_gear(scene_reader *reader, json_node node, ls_scene_command *command)
{
    command->vehicle.gear = json_signed(json_required(&node, "value"));
    rehearse(reader, node, command);
}
