#include "modules/vehicle/definitions.h"
#include "modules/vehicle/fleet.h"

/* Declares `args`, the order's arguments. */
#define READ_ARGS(type) \
    type args;          \
    memcpy(&args, &order->args, sizeof args)

static const ls_vehicle_record *subject_of(const ls_world *world, const ls_order *order)
{
    return find_vehicle(&world->state, order->args.body.body);
}

/* Wakes it too. The check left its id in `part`. */
static ls_vehicle_record *rouse(ls_world *world, const ls_order *order)
{
    if (body_link(&world->state, order->bodies[0])->type == LS_BODY_DYNAMIC) ls_disturb(world, order->bodies[0]);
    return ls_table_write(&world->state.tables[LS_SECTION_VEHICLES], order->part);
}

static ls_result check_vehicle(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    const ls_table *table = &world->state.tables[LS_SECTION_VEHICLES];
    order->part = table->count ? ls_table_find(table, &order->args.body.body) : LS_NONE;
    return order->part != LS_NONE ? LS_OK : LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "the body is not a vehicle");
}

static ls_result check_create(ls_world *world, ls_order *order)
{
    READ_ARGS(ls_vehicle_args);
    LS_TRY(ls_check_body(world, order));
    if (subject_of(world, order)) return LS_FAIL(&world->error, LS_ERROR_EXISTS, "the body is a vehicle already");
    if (read_body(&world->state, order->bodies[0])->type != LS_BODY_DYNAMIC)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "only a dynamic body can be made a vehicle");
    LS_TRY(ls_vehicle_check_build(&args.build, &world->error));
    return ls_world_make_room(world, LS_SECTION_VEHICLES, 1);
}

static void do_create(ls_world *world, const ls_order *order)
{
    READ_ARGS(ls_vehicle_args);
    const ls_vehicle_record vehicle = {
        .body = args.body, .build = args.build, .engaged = gear_choice(1), .engine_rpm = args.build.idle_rpm};
    ls_table_put(&world->state.tables[LS_SECTION_VEHICLES], &vehicle);
    ls_disturb(world, order->bodies[0]);
}

void ls_vehicle_forget(ls_world *world, uint64_t body)
{
    const ls_vehicle_record *vehicle = find_vehicle(&world->state, body);
    if (!vehicle) return;
    for (uint32_t i = 0; i < vehicle->wheel_span; ++i)
        ls_table_erase(&world->state.tables[LS_SECTION_WHEELS], &(ls_wheel_args){.body = body, .wheel = i});
    ls_table_erase(&world->state.tables[LS_SECTION_VEHICLES], &body);
}

static void do_destroy(ls_world *world, const ls_order *order)
{
    rouse(world, order);
    ls_vehicle_forget(world, order->args.body.body);
}

static ls_result check_set(ls_world *world, ls_order *order)
{
    READ_ARGS(ls_vehicle_args);
    LS_TRY(check_vehicle(world, order));
    return ls_vehicle_check_build(&args.build, &world->error);
}

static void do_set(ls_world *world, const ls_order *order)
{
    READ_ARGS(ls_vehicle_args);
    ls_vehicle_record *vehicle = rouse(world, order);
    vehicle->build = args.build;
    vehicle->engaged.gear = (uint16_t)u32_min(vehicle->engaged.gear, args.build.gear_count);
}

static ls_result check_set_wheel(ls_world *world, ls_order *order)
{
    READ_ARGS(ls_wheel_args);
    LS_TRY(check_vehicle(world, order));
    return ls_world_make_room(world, LS_SECTION_WHEELS, !wheel_of(&world->state, args.body, args.wheel));
}

static void do_set_wheel(ls_world *world, const ls_order *order)
{
    READ_ARGS(ls_wheel_args);
    const ls_wheel_record *old = wheel_of(&world->state, args.body, args.wheel);
    ls_wheel_record wheel = old ? *old : (ls_wheel_record){.body = args.body, .wheel = args.wheel};
    wheel.build = args.build;
    ls_table_put(&world->state.tables[LS_SECTION_WHEELS], &wheel);
    ls_vehicle_record *vehicle = rouse(world, order);
    vehicle->wheel_span = u32_max(vehicle->wheel_span, args.wheel + 1);
}

static ls_result check_remove_wheel(ls_world *world, ls_order *order)
{
    READ_ARGS(ls_wheel_args);
    LS_TRY(check_vehicle(world, order));
    if (wheel_of(&world->state, args.body, args.wheel)) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "the vehicle has no wheel %u", args.wheel);
}

static void do_remove_wheel(ls_world *world, const ls_order *order)
{
    ls_table_erase(&world->state.tables[LS_SECTION_WHEELS], &order->args);
    ls_vehicle_record *vehicle = rouse(world, order);
    while (vehicle->wheel_span && !wheel_of(&world->state, vehicle->body, vehicle->wheel_span - 1))
        --vehicle->wheel_span;
}

static void do_set_input(ls_world *world, const ls_order *order)
{
    READ_ARGS(ls_input_args);
    const ls_vehicle_record *vehicle = ls_table_read(&world->state.tables[LS_SECTION_VEHICLES], order->part);
    if (input_drives(&vehicle->build, &args.input) ||
        memcmp((const char *)&vehicle->input, (const char *)&args.input, sizeof args.input) != 0)
        rouse(world, order)->input = args.input;
}

static ls_result check_set_gear(ls_world *world, ls_order *order)
{
    READ_ARGS(ls_gear_args);
    LS_TRY(check_vehicle(world, order));
    return ls_vehicle_check_gear(&subject_of(world, order)->build, args.choice, &world->error);
}

static void do_set_gear(ls_world *world, const ls_order *order)
{
    READ_ARGS(ls_gear_args);
    if (gear_number(subject_of(world, order)->engaged) == gear_number(args.choice)) return;
    ls_vehicle_record *vehicle = rouse(world, order);
    vehicle->engaged = args.choice;
    vehicle->shift_time_left = vehicle->build.shift_time;
}

#define BODY LS_FIELD(ls_body_args, body, U64)
#define NUMBER LS_FIELD_IN(ls_wheel_args, wheel, U32, 0, LS_MAX_WHEELS - 1)
#define BUILD(member, type, least, most) LS_GROUPED_FIELD(ls_vehicle_args, build, member, type, least, most)
#define WHEEL(member, type, least, most) LS_GROUPED_FIELD(ls_wheel_args, build, member, type, least, most)
#define INPUT(member, type, least, most) LS_GROUPED_FIELD(ls_input_args, input, member, type, least, most)

static const ls_field body_fields[] = {BODY};
static const ls_field build_fields[] = {BODY, LS_VEHICLE_FIELDS(BUILD)};
static const ls_field number_fields[] = {BODY, NUMBER};
static const ls_field wheel_fields[] = {BODY, NUMBER, LS_WHEEL_FIELDS(WHEEL)};
static const ls_field input_fields[] = {BODY, LS_INPUT_FIELDS(INPUT)};
static const ls_field gear_fields[] = {BODY, LS_GROUPED_FIELD(ls_gear_args, choice, gear, U16, 0, LS_MAX_GEARS),
                                       LS_GROUPED_FIELD(ls_gear_args, choice, reverse, U16, 0, 1)};

/* The arguments are a key and then `rest_size` bytes. */
#define COMMAND(name, fields, rest_size, check)          \
    const ls_command_row ls_vehicle_##name##_command = { \
        {"vehicle_" #name, fields, LS_COUNT_OF(fields), 0, sizeof(uint64_t) + (rest_size)}, check, do_##name}

COMMAND(create, build_fields, sizeof(ls_vehicle_build), check_create);
COMMAND(destroy, body_fields, 0, check_vehicle);
COMMAND(set, build_fields, sizeof(ls_vehicle_build), check_set);
COMMAND(set_wheel, wheel_fields, sizeof(uint32_t) + sizeof(ls_wheel_build), check_set_wheel);
COMMAND(remove_wheel, number_fields, sizeof(uint32_t), check_remove_wheel);
COMMAND(set_input, input_fields, sizeof(ls_driver_input), check_vehicle);
COMMAND(set_gear, gear_fields, sizeof(ls_gear_choice), check_set_gear);
