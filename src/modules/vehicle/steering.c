/* From the driver's input to the angle of each wheel. */
#include "modules/vehicle/fleet.h"
#include "modules/vehicle/wheel_model.h"

static float turned_steering(const ls_vehicle_record *vehicle, float seconds)
{
    const float most = vehicle->build.steer_rate * seconds, wanted = vehicle->input.steer - vehicle->steering;
    if (most == 0.0f || float_abs(wanted) <= most) return vehicle->input.steer;
    return stored_within(vehicle->steering + (wanted > 0.0f ? most : -most), 1.0f);
}

/* The centre of the turn lies abreast of the mean of the unsteered wheels, or of them all if all steer. */
static float pivot_of(const ls_corner *corners, uint32_t count)
{
    float fixed = 0.0f, all = 0.0f, fixed_count = 0.0f;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_wheel_build *wheel = &corners[i].record->build;
        all += wheel->position.z;
        if (wheel->flags & LS_WHEEL_STEERS) continue;
        fixed += wheel->position.z;
        fixed_count += 1.0f;
    }
    return fixed_count > 0.0f ? fixed / fixed_count : all / (float)count;
}

void ls_vehicle_steer(ls_drive *drive, ls_corner *corners, ls_mat3 axes, float seconds)
{
    const ls_vehicle_record *vehicle = drive->record;
    drive->steering = turned_steering(vehicle, seconds);
    const uint32_t count = drive->corner_count;
    if (!count) return;
    const float pivot = pivot_of(corners, count);
    float wheelbase = 0.0f;
    for (uint32_t i = 0; i < count; ++i) {
        const ls_wheel_build *wheel = &corners[i].record->build;
        if (wheel->flags & LS_WHEEL_STEERS) wheelbase = float_max(wheelbase, float_abs(wheel->position.z - pivot));
    }
    const float lock = -vehicle->build.steer_angle * faded_steering(vehicle, drive->steering);
    const float curvature = lock != 0.0f && wheelbase > 1e-4f ? float_tan(lock) / wheelbase : 0.0f;
    for (uint32_t i = 0; i < count; ++i) {
        ls_wheel_record *wheel = corners[i].record;
        wheel->steer_angle = 0.0f;
        corners[i].heading = axes.z;
        if (curvature == 0.0f || !(wheel->build.flags & LS_WHEEL_STEERS)) continue;
        const float ahead = wheel->build.position.z - pivot, left = vehicle->build.ackermann * wheel->build.position.x;
        wheel->steer_angle = float_stored(ackermann_angle(curvature, ahead, left));
        corners[i].heading =
            vec3_add_scaled(vec3_scale(axes.z, float_cos(wheel->steer_angle)), axes.x, float_sin(wheel->steer_angle));
    }
}
