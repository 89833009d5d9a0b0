/* A car and a tank. */
#include "core/base/float_mode.h"
#include "core/world/definitions.h"
#include "core/world/world.h"
#include "modules/vehicle/definitions.h"

const ls_vehicle_build ls_car_build = {.ground_mask = UINT32_MAX,
                                       .drag = 0.45f,
                                       .steer_angle = 0.6f,
                                       .steer_rate = 4.0f,
                                       .steer_fade_speed = 12.0f,
                                       .ackermann = 1.0f,
                                       .max_torque = 300.0f,
                                       .torque_curve = {0.55f, 0.75f, 0.9f, 1.0f, 1.0f, 0.97f, 0.9f, 0.8f},
                                       .idle_rpm = 900.0f,
                                       .engage_rpm = 2200.0f,
                                       .max_rpm = 6500.0f,
                                       .engine_inertia = 0.25f,
                                       .engine_braking = 40.0f,
                                       .clutch_torque = 500.0f,
                                       .gear_count = 6,
                                       .gear_ratios = {3.2f, 2.1f, 1.5f, 1.15f, 0.93f, 0.78f},
                                       .reverse_ratio = 3.2f,
                                       .final_drive = 3.7f,
                                       .shift_down_rpm = 2800.0f,
                                       .shift_up_rpm = 5600.0f,
                                       .shift_time = 0.2f,
                                       .axle_lock = 0.25f,
                                       .axle_preload = 20.0f,
                                       .center_lock = 0.3f,
                                       .center_preload = 20.0f};

const ls_wheel_build ls_car_wheel_build = {.radius = 0.33f,
                                           .width = 0.22f,
                                           .inertia = 1.2f,
                                           .drive = 1.0f,
                                           .brake_torque = 600.0f,
                                           .handbrake_torque = 2500.0f,
                                           .travel = 0.25f,
                                           .stiffness = 34000.0f,
                                           .bump_damping = 2400.0f,
                                           .rebound_damping = 3400.0f,
                                           .anti_roll = 8000.0f,
                                           .grip = 1.7f,
                                           .sliding_grip = 0.85f,
                                           .peak_slip_ratio = 0.12f,
                                           .peak_slip_angle = 0.12f,
                                           .rated_load = 3400.0f,
                                           .load_sensitivity = 0.1f,
                                           .rolling_resistance = 0.015f};

static const ls_vehicle_build tank_build = {.flags = LS_VEHICLE_TRACKED,
                                            .ground_mask = UINT32_MAX,
                                            .drag = 5.0f,
                                            .steer_rate = 4.0f,
                                            .steer_fade_speed = 9.0f,
                                            .max_torque = 3200.0f,
                                            .torque_curve = {0.7f, 0.85f, 0.95f, 1.0f, 1.0f, 0.97f, 0.92f, 0.85f},
                                            .idle_rpm = 600.0f,
                                            .engage_rpm = 1300.0f,
                                            .max_rpm = 2800.0f,
                                            .engine_inertia = 4.0f,
                                            .engine_braking = 700.0f,
                                            .clutch_torque = 5000.0f,
                                            .gear_count = 4,
                                            .gear_ratios = {3.6f, 2.3f, 1.5f, 1.0f},
                                            .reverse_ratio = 3.0f,
                                            .final_drive = 6.5f,
                                            .shift_down_rpm = 1350.0f,
                                            .shift_up_rpm = 2500.0f,
                                            .shift_time = 0.2f,
                                            .track_steer_speed = 2.0f,
                                            .track_steer_torque = 80000.0f};

static const ls_wheel_build tank_wheel_build = {.radius = 0.4f,
                                                .width = 0.5f,
                                                .inertia = 25.0f,
                                                .brake_torque = 9000.0f,
                                                .handbrake_torque = 9000.0f,
                                                .travel = 0.35f,
                                                .stiffness = 175000.0f,
                                                .bump_damping = 18000.0f,
                                                .rebound_damping = 22000.0f,
                                                .grip = 1.5f,
                                                .sliding_grip = 1.0f,
                                                .peak_slip_ratio = 0.08f,
                                                .peak_slip_angle = 0.12f,
                                                .rated_load = 24500.0f,
                                                .rolling_resistance = 0.04f};

typedef struct model {
    const ls_vehicle_build *build;
    const ls_wheel_build *wheel;
    float mass;
    ls_vec3 half_extents;
    float center_height;
    uint32_t axles;
    ls_vec3 first_wheel; /* the front left; the others lie evenly from there to its mirror image */
} model;

static const model models[] = {
    [LS_PRESET_CAR] =
        {&ls_car_build, &ls_car_wheel_build, 1400.0f, {0.8f, 0.27f, 2.0f}, 0.52f, 2, {0.82f, 0.479f, 1.35f}},
    [LS_PRESET_TANK] = {&tank_build, &tank_wheel_build, 30000.0f, {1.3f, 0.5f, 3.0f}, 0.95f, 6, {1.55f, 0.61f, 2.25f}},
};

enum { MOST_WHEELS = 12 };

typedef struct kit {
    ls_vehicle_build build;
    ls_wheel_build wheels[MOST_WHEELS];
    uint32_t wheel_count;
    ls_shape_def chassis;
} kit;

/* The front brakes are the stronger and the front bar the stiffer, so that at the limit it runs wide and does not spin.
 * A little of the handbrake there holds it on a slope that it faces down. */
static void fit_to_front_of_car(ls_wheel_build *wheel)
{
    wheel->flags = LS_WHEEL_STEERS;
    wheel->brake_torque = 1500.0f;
    wheel->handbrake_torque = 400.0f;
    wheel->anti_roll = 20000.0f;
    wheel->peak_slip_angle = 0.15f;
    wheel->grip = 1.6f;
    wheel->drive = 1.25f;
}

static void scale_each(float *const *values, size_t count, float factor)
{
    for (size_t i = 0; i < count; ++i) *values[i] *= factor;
}

#define SCALE(factor, ...) \
    scale_each((float *const[]){__VA_ARGS__}, sizeof((float *const[]){__VA_ARGS__}) / sizeof(float *), factor)

static void scale_wheel(ls_wheel_build *w, float mass, float length)
{
    w->position = vec3_scale(w->position, length);
    SCALE(length, &w->radius, &w->width, &w->travel);
    SCALE(mass, &w->stiffness, &w->bump_damping, &w->rebound_damping, &w->anti_roll);
    SCALE(mass * length, &w->rated_load);
    SCALE(mass * length * length, &w->inertia, &w->brake_torque, &w->handbrake_torque);
}

static LS_NOINLINE ls_result make_kit(const ls_vehicle_preset *preset, kit *k, ls_error *error)
{
    if (preset->kind >= LS_COUNT_OF(models))
        return LS_FAIL(error, LS_ERROR_INVALID, "there is no kind of preset %u", preset->kind);
    LS_TRY(ls_check_range("the preset's mass", preset->mass, 0.0f, 1e9f, error));
    LS_TRY(ls_check_range("units_per_metre", preset->units_per_metre, 1e-2f, 1e3f, error));
    const model *m = &models[preset->kind];
    const float mass = preset->mass > 0.0f ? preset->mass / m->mass : 1.0f, length = preset->units_per_metre;
    ls_vehicle_build *b = &k->build;
    *b = *m->build;
    SCALE(length, &b->steer_fade_speed, &b->track_steer_speed);
    SCALE(mass / length, &b->drag);
    SCALE(mass * length * length, &b->max_torque, &b->engine_inertia, &b->engine_braking, &b->clutch_torque,
          &b->axle_preload, &b->center_preload, &b->track_steer_torque);
    k->wheel_count = 2 * m->axles;
    for (uint32_t i = 0; i < k->wheel_count; ++i) {
        const uint32_t axle = i / 2;
        const float along = 1.0f - 2.0f * (float)axle / (float)(m->axles - 1);
        k->wheels[i] = *m->wheel;
        k->wheels[i].position = vec3_mul(m->first_wheel, vec3_of(i % 2 ? -1.0f : 1.0f, 1.0f, along));
        if (preset->kind == LS_PRESET_CAR && !axle) fit_to_front_of_car(&k->wheels[i]);
        scale_wheel(&k->wheels[i], mass, length);
    }
    const ls_vec3 half = vec3_scale(m->half_extents, length);
    k->chassis = ls_shape_box(half.x, half.y, half.z);
    k->chassis.number = 1;
    k->chassis.position.y = m->center_height * length;
    k->chassis.density = mass * m->mass / (8.0f * half.x * half.y * half.z);
    return LS_OK;
}

void ls_vehicle_preset_init(ls_vehicle_preset *preset, uint32_t size)
{
    ls_start_definition(preset, size, &(ls_vehicle_preset){.units_per_metre = 1.0f}, sizeof *preset);
}

/* `mass` stands in for a preset's 0. */
static ls_result read_kit(const ls_vehicle_preset *given, float mass, kit *k, ls_error *error)
{
    ls_vehicle_preset preset = ls_vehicle_preset_default(LS_PRESET_CAR);
    LS_TRY(ls_read_definition(given, &preset, sizeof preset, "ls_vehicle_preset", error));
    const ls_float_mode mode = ls_float_mode_enter();
    if (preset.mass == 0.0f) preset.mass = mass;
    const ls_result result = make_kit(&preset, k, error);
    ls_float_mode_leave(mode);
    return result;
}

ls_result ls_vehicle_preset_get(const ls_vehicle_preset *preset, ls_vehicle_def *def)
{
    kit k;
    LS_TRY(read_kit(preset, 0.0f, &k, NULL));
    return ls_write_vehicle_def(def, &k.build);
}

ls_result ls_vehicle_preset_get_wheel(const ls_vehicle_preset *preset, uint32_t wheel, ls_wheel_def *def)
{
    kit k;
    LS_TRY(read_kit(preset, 0.0f, &k, NULL));
    return wheel < k.wheel_count ? ls_write_wheel_def(def, &k.wheels[wheel]) : LS_ERROR_NOT_FOUND;
}

ls_result ls_vehicle_preset_get_chassis(const ls_vehicle_preset *preset, ls_shape_def *def)
{
    kit k;
    LS_TRY(read_kit(preset, 0.0f, &k, NULL));
    return ls_write_definition(def, &k.chassis, sizeof k.chassis);
}

ls_result ls_vehicle_create_preset(ls_world *world, ls_body body, const ls_vehicle_preset *preset)
{
    LS_TRY(ls_world_check_usable(world));
    const uint32_t id = find_body(&world->state, body.key);
    const bool has_shape = id != LS_NONE && body_link(&world->state, id)->first_shape != LS_NONE;
    kit k;
    LS_TRY(read_kit(preset, has_shape ? read_body(&world->state, id)->mass : 0.0f, &k, &world->error));
    return ls_vehicle_assemble(world, body, &k.build, k.wheels, k.wheel_count, has_shape ? NULL : &k.chassis);
}
