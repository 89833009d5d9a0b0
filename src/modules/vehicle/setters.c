/* The public ways to give the module's commands. */
#include "core/base/float_mode.h"
#include "core/world/commands.h"
#include "modules/vehicle/definitions.h"

static ls_order order_of(const void *args, size_t size)
{
    ls_order order = {0};
    memcpy(&order.args, args, size);
    return order;
}

static ls_result submit(ls_world *world, ls_command_type type, const void *args)
{
    ls_order order = order_of(args, ls_command_layout(type)->size);
    return ls_submit(world, type, &order);
}

static LS_NOINLINE ls_result check_wheels(const ls_wheel_build *wheels, uint32_t count, ls_error *error)
{
    const ls_layout *layout = &ls_vehicle_set_wheel_command.layout;
    for (uint32_t i = 0; i < count; ++i) {
        ls_wheel_args args = {.build = wheels[i]};
        ls_record_tidy(layout, &args);
        const ls_result result = ls_record_check(layout, &args, error);
        if (result == LS_OK) continue;
        ls_error_prefix(error, "wheel %u", i);
        return result;
    }
    return LS_OK;
}

ls_result ls_vehicle_assemble(ls_world *world, ls_body body, const ls_vehicle_build *build,
                              const ls_wheel_build *wheels, uint32_t count, const ls_shape_def *chassis)
{
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result checked = check_wheels(wheels, count, &world->error);
    ls_float_mode_leave(mode);
    LS_TRY(checked);
    const ls_vehicle_args args = {body.key, *build};
    if (!world_is_running(world)) {
        ls_order order = order_of(&args, sizeof args);
        LS_TRY(ls_rehearse(world, LS_COMMAND_vehicle_create, &order));
        LS_TRY(ls_world_make_room(world, LS_SECTION_WHEELS, count));
    }
    if (chassis) LS_TRY(ls_shape_create(world, body, chassis, NULL));
    LS_TRY(submit(world, LS_COMMAND_vehicle_create, &args));
    for (uint32_t i = 0; i < count; ++i)
        LS_TRY(submit(world, LS_COMMAND_vehicle_set_wheel, &(ls_wheel_args){body.key, i, wheels[i]}));
    return LS_OK;
}

ls_result ls_vehicle_create(ls_world *world, ls_body body, const ls_vehicle_def *def, const ls_wheel_def *wheels,
                            uint32_t count)
{
    ls_vehicle_build build = ls_car_build;
    ls_wheel_build builds[LS_MAX_WHEELS];
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_vehicle_def(def, &build, &world->error));
    if (count > LS_MAX_WHEELS)
        return LS_FAIL(&world->error, LS_ERROR_LIMIT, "a vehicle has at most %d wheels", LS_MAX_WHEELS);
    if (count && !wheels) return LS_FAIL(&world->error, LS_ERROR_INVALID, "wheels is NULL, and count is not 0");
    for (uint32_t i = 0; i < count; ++i) {
        builds[i] = ls_car_wheel_build;
        const void *given = (const char *)wheels + (size_t)i * wheels->size;
        LS_TRY(ls_read_wheel_def(given, &builds[i], &world->error));
    }
    return ls_vehicle_assemble(world, body, &build, count ? builds : NULL, count, NULL);
}

ls_result ls_vehicle_destroy(ls_world *world, ls_body body)
{
    return submit(world, LS_COMMAND_vehicle_destroy, &body.key);
}

ls_result ls_vehicle_set(ls_world *world, ls_body body, const ls_vehicle_def *def)
{
    LS_TRY(ls_world_check_writable(world));
    const ls_vehicle_record *now = world_check_readable(world) == LS_OK ? find_vehicle(&world->state, body.key) : NULL;
    ls_vehicle_args args = {body.key, now ? now->build : ls_car_build};
    LS_TRY(ls_read_vehicle_def(def, &args.build, &world->error));
    return submit(world, LS_COMMAND_vehicle_set, &args);
}

ls_result ls_vehicle_set_wheel(ls_world *world, ls_body body, uint32_t wheel, const ls_wheel_def *def)
{
    LS_TRY(ls_world_check_writable(world));
    const ls_wheel_record *now = world_check_readable(world) == LS_OK ? wheel_of(&world->state, body.key, wheel) : NULL;
    ls_wheel_args args = {body.key, wheel, now ? now->build : ls_car_wheel_build};
    LS_TRY(ls_read_wheel_def(def, &args.build, &world->error));
    return submit(world, LS_COMMAND_vehicle_set_wheel, &args);
}

ls_result ls_vehicle_remove_wheel(ls_world *world, ls_body body, uint32_t wheel)
{
    return submit(world, LS_COMMAND_vehicle_remove_wheel, &(ls_wheel_args){.body = body.key, .wheel = wheel});
}

ls_result ls_vehicle_set_input(ls_world *world, ls_body body, const ls_vehicle_input *input)
{
    LS_TRY(ls_world_check_writable(world));
    ls_input_args args = {.body = body.key};
    LS_TRY(ls_read_vehicle_input(input, &args.input, &world->error));
    return submit(world, LS_COMMAND_vehicle_set_input, &args);
}

ls_result ls_vehicle_set_gear(ls_world *world, ls_body body, int32_t gear)
{
    /* One that is out of range stays so, for the command to refuse. */
    const ls_gear_choice choice = gear < -1 || gear > LS_MAX_GEARS ? (ls_gear_choice){1, 1} : gear_choice(gear);
    return submit(world, LS_COMMAND_vehicle_set_gear, &(ls_gear_args){body.key, choice});
}
