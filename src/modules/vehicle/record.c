#include "modules/vehicle/record.h"

#include "core/base/float_math.h"

#define BUILD(member, type, least, most) LS_GROUPED_FIELD(ls_vehicle_record, build, member, type, least, most)
#define INPUT(member, type, least, most) LS_GROUPED_FIELD(ls_vehicle_record, input, member, type, least, most)

static const ls_field vehicle_fields[] = {
    LS_FIELD(ls_vehicle_record, body, U64),
    LS_VEHICLE_FIELDS(BUILD),
    LS_INPUT_FIELDS(INPUT),
    LS_GROUPED_FIELD(ls_vehicle_record, engaged, gear, U16, 0, LS_MAX_GEARS),
    LS_GROUPED_FIELD(ls_vehicle_record, engaged, reverse, U16, 0, 1),
    LS_FIELD_IN(ls_vehicle_record, engine_rpm, FLOAT, 0, LS_MAX_RPM),
    LS_FIELD_IN(ls_vehicle_record, passed_torque, FLOAT, -LS_MAX_FORCE, LS_MAX_FORCE),
    LS_FIELD_IN(ls_vehicle_record, shift_time_left, FLOAT, 0, 100),
    LS_FIELD_IN(ls_vehicle_record, steering, FLOAT, -1, 1),
    LS_FIELD_IN(ls_vehicle_record, steering_torque, FLOAT, -LS_MAX_FORCE, LS_MAX_FORCE),
    LS_FIELD_IN(ls_vehicle_record, speed, FLOAT, -LS_MAX_VELOCITY, LS_MAX_VELOCITY),
    LS_FIELD_IN(ls_vehicle_record, wheel_span, U32, 0, LS_MAX_WHEELS),
};

#define WHEEL(member, type, least, most) LS_GROUPED_FIELD(ls_wheel_record, build, member, type, least, most)
#define WITHIN(member, most) LS_FIELD_IN(ls_wheel_record, member, FLOAT, -(most), most)

static const ls_field wheel_fields[] = {
    LS_FIELD(ls_wheel_record, body, U64),
    LS_FIELD_IN(ls_wheel_record, wheel, U32, 0, LS_MAX_WHEELS - 1),
    LS_WHEEL_FIELDS(WHEEL),
    WITHIN(spin, LS_MAX_SPIN),
    WITHIN(angle, 4),
    WITHIN(steer_angle, 4),
    LS_FIELD_IN(ls_wheel_record, compression, FLOAT, 0, LS_MAX_WHEEL_SIZE),
    LS_FIELD_IN(ls_wheel_record, reserved, U32, 0, 0),
    LS_FIELD(ls_wheel_record, ground.key, U64),
    LS_FIELD_IN(ls_wheel_record, ground.shape, U32, 0, LS_MAX_SHAPE_NUMBER),
    LS_FIELD_IN(ls_wheel_record, ground.material, U32, 0, LS_HOLE),
    LS_FIELD_IN(ls_wheel_record, ground.footing, U16, 0, LS_WHEEL_SLIDES),
    LS_FIELD_IN(ls_wheel_record, ground.can_move, U16, 0, 1),
    WITHIN(ground.offset, 1e6f),
    WITHIN(ground.normal, 1.001f),
    WITHIN(ground.load, LS_MAX_FORCE),
    WITHIN(ground.forward_force, LS_MAX_FORCE),
    WITHIN(ground.side_force, LS_MAX_FORCE),
    WITHIN(ground.slip_ratio, LS_MAX_VELOCITY),
    WITHIN(ground.slip_angle, LS_MAX_VELOCITY),
    WITHIN(ground.stretch, LS_MAX_WHEEL_SIZE),
};

_Static_assert(sizeof(ls_vehicle_record) <= LS_MAX_RECORD_SIZE, "it is a record");

const ls_layout ls_vehicles_layout = LS_LAYOUT("vehicles", ls_vehicle_record, vehicle_fields, 1);
const ls_layout ls_wheels_layout = LS_LAYOUT("wheels", ls_wheel_record, wheel_fields, 2);

const ls_wheel_record *ls_wheel_from(const ls_state *state, const ls_vehicle_record *vehicle, uint32_t number)
{
    const ls_wheel_record *wheel = NULL;
    for (; !wheel && number < vehicle->wheel_span; ++number) wheel = wheel_of(state, vehicle->body, number);
    return wheel;
}

ls_result ls_vehicle_check_build(const ls_vehicle_build *build, ls_error *error)
{
    if (!(build->idle_rpm < build->engage_rpm && build->engage_rpm <= build->max_rpm))
        return LS_FAIL(error, LS_ERROR_INVALID, "idle_rpm, engage_rpm and max_rpm are %g, %g and %g; they must rise",
                       (double)build->idle_rpm, (double)build->engage_rpm, (double)build->max_rpm);
    if (!(build->flags & LS_VEHICLE_MANUAL) &&
        !(build->shift_down_rpm < build->shift_up_rpm && build->shift_up_rpm < build->max_rpm))
        return LS_FAIL(error, LS_ERROR_INVALID,
                       "shift_down_rpm, shift_up_rpm and max_rpm are %g, %g and %g; in an automatic they must rise",
                       (double)build->shift_down_rpm, (double)build->shift_up_rpm, (double)build->max_rpm);
    for (uint32_t i = 0; i < build->gear_count; ++i)
        if (build->gear_ratios[i] < 1e-2f || (i && build->gear_ratios[i] >= build->gear_ratios[i - 1]))
            return LS_FAIL(error, LS_ERROR_INVALID,
                           "the ratio of gear %u is %g; each must be at least 0.01, and below the one before", i + 1,
                           (double)build->gear_ratios[i]);
    return LS_OK;
}

ls_result ls_vehicle_check_gear(const ls_vehicle_build *build, ls_gear_choice choice, ls_error *error)
{
    if (choice.gear <= (choice.reverse ? 0 : build->gear_count)) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "there is no such gear: they are from -1, reverse, to %u",
                   build->gear_count);
}

static ls_result check_wheel(const ls_state *state, const ls_wheel_record *wheel, ls_error *error)
{
    const ls_vehicle_record *vehicle = find_vehicle(state, wheel->body);
    const ls_tread *ground = &wheel->ground, none = {0};
    if (!vehicle || wheel->wheel >= vehicle->wheel_span)
        return LS_FAIL(error, LS_ERROR_INVALID, "it belongs to no vehicle");
    const bool sound = ground->footing == LS_WHEEL_IN_AIR
                           ? memcmp((const char *)ground, (const char *)&none, sizeof none) == 0
                           : ground->key && ground->key != wheel->body;
    return sound ? LS_OK : LS_FAIL(error, LS_ERROR_INVALID, "its ground does not agree with its footing");
}

ls_result ls_vehicle_check_record(const ls_state *state, ls_section section, const void *record, ls_error *error)
{
    if (section == LS_SECTION_WHEELS) return check_wheel(state, record, error);
    const ls_vehicle_record *vehicle = record;
    if (find_body(state, vehicle->body) == LS_NONE) return LS_FAIL(error, LS_ERROR_INVALID, "its body is missing");
    LS_TRY(ls_vehicle_check_build(&vehicle->build, error));
    return ls_vehicle_check_gear(&vehicle->build, vehicle->engaged, error);
}

ls_pose ls_wheel_pose(const ls_wheel_record *wheel, float seconds)
{
    const float steer = 0.5f * wheel->steer_angle, roll = 0.5f * (wheel->angle - wheel->spin * seconds);
    const float drop = float_max(wheel->build.travel - wheel->compression, 0.0f);
    return pose_of(vec3_sub(wheel->build.position, vec3_of(0.0f, drop, 0.0f)),
                   quat_mul(quat_of(vec3_of(0.0f, float_sin(steer), 0.0f), float_cos(steer)),
                            quat_of(vec3_of(float_sin(roll), 0.0f, 0.0f), float_cos(roll))));
}

uint32_t ls_chassis_shape(const ls_state *state, uint32_t body)
{
    LS_EACH_SHAPE (shape, state, body)
        if (shape_bears_wheels(read_shape(state, shape)->flags)) return shape;
    return LS_NONE;
}
