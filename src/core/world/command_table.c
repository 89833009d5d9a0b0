/* The commands' field tables, and the one way by which a command reaches a world. */
#include "core/base/float_mode.h"
#include "core/collision/contacts.h"
#include "core/world/background.h"
#include "core/world/joint_command_fields.h"
#include "core/world/module.h"

#include <inttypes.h>

#define TUNING(member, kind, least, most) LS_FIELD_IN(ls_tuning, member, kind, least, most)
#define BODY LS_FIELD(ls_body_args, body, U64)
#define VALUE(args, name, most)                                                         \
    {                                                                                   \
        name, LS_FIELD_FLOAT, offsetof(args, value), 3, -(double)(most), (double)(most) \
    }
#define VECTOR(name, most) BODY, VALUE(ls_body_vector_args, name, most)
#define VECTOR_AT(name) BODY, LS_FIELD(ls_body_point_args, point, FIXED), VALUE(ls_body_point_args, name, LS_MAX_FORCE)
#define POSE(args) LS_FIELD(args, position, FIXED), LS_FIELD(args, rotation, FLOAT)
#define DAMPING(args)                                            \
    LS_FIELD_IN(args, linear_damping, FLOAT, 0, LS_MAX_DAMPING), \
        LS_FIELD_IN(args, angular_damping, FLOAT, 0, LS_MAX_DAMPING)
#define SHAPE BODY, LS_FIELD(ls_shape_args, number, U32)
#define PAIR                                                                        \
    LS_FIELD(ls_contact_args, body_a, U64), LS_FIELD(ls_contact_args, body_b, U64), \
        LS_FIELD(ls_contact_args, shape_a, U32), LS_FIELD(ls_contact_args, shape_b, U32)
#define CONTACT PAIR, LS_FIELD_IN(ls_contact_args, part, U32, 0, UINT16_MAX)

static const ls_field world_set_settings[] = {LS_TUNING_FIELDS(TUNING)};
static const ls_field world_set_layers_collide[] = {
    LS_FIELD_IN(ls_layers_args, layer_a, U32, 0, LS_LAYERS - 1),
    LS_FIELD_IN(ls_layers_args, layer_b, U32, 0, LS_LAYERS - 1),
    LS_FIELD_IN(ls_layers_args, collide, U32, 0, 1),
};
static const ls_field body_create[] = {
    BODY,
    POSE(ls_body_create_args),
    LS_FIELD_IN(ls_body_create_args, velocity, FLOAT, -LS_MAX_VELOCITY, LS_MAX_VELOCITY),
    LS_FIELD_IN(ls_body_create_args, angular_velocity, FLOAT, -LS_MAX_VELOCITY, LS_MAX_VELOCITY),
    DAMPING(ls_body_create_args),
    LS_OPTION_FIELDS(ls_body_create_args),
    LS_FIELD_IN(ls_body_create_args, type, U32, 0, LS_BODY_DYNAMIC),
    LS_FIELD(ls_body_create_args, name, TEXT),
};
static const ls_field body_destroy[] = {BODY};
static const ls_field body_set_pose[] = {BODY, POSE(ls_body_pose_args)};
static const ls_field body_set_velocity[] = {VECTOR("velocity", LS_MAX_VELOCITY)};
static const ls_field body_set_angular_velocity[] = {VECTOR("angular_velocity", LS_MAX_VELOCITY)};
static const ls_field body_set_damping[] = {BODY, DAMPING(ls_body_damping_args)};
static const ls_field body_apply_impulse[] = {VECTOR("impulse", LS_MAX_FORCE)};
static const ls_field body_apply_impulse_at[] = {VECTOR_AT("impulse")};
static const ls_field body_apply_angular_impulse[] = {VECTOR("impulse", LS_MAX_FORCE)};
static const ls_field body_apply_force[] = {VECTOR("force", LS_MAX_FORCE)};
static const ls_field body_apply_force_at[] = {VECTOR_AT("force")};
static const ls_field body_apply_torque[] = {VECTOR("torque", LS_MAX_FORCE)};
static const ls_field body_push[] = {
    BODY,
    LS_FIELD_IN(ls_body_push_args, mode, U32, 0, LS_PUSH_SET_VELOCITY),
    LS_FIELD_IN(ls_body_push_args, wake, U32, 0, 1),
    LS_FIELD_IN(ls_body_push_args, linear, FLOAT, -LS_MAX_FORCE, LS_MAX_FORCE),
    LS_FIELD_IN(ls_body_push_args, angular, FLOAT, -LS_MAX_FORCE, LS_MAX_FORCE),
};
static const ls_field body_set_options[] = {BODY, LS_OPTION_FIELDS(ls_body_options_args)};
static const ls_field body_set_type[] = {BODY, LS_FIELD_IN(ls_body_type_args, type, U32, 0, LS_BODY_DYNAMIC)};
static const ls_field body_set_target[] = {BODY, POSE(ls_body_pose_args)};
static const ls_field body_override_mass[] = {LS_MASS_FIELDS};
static const ls_field body_wake[] = {BODY, LS_FIELD_IN(ls_body_wake_args, seconds, FLOAT, 0, 1e4f)};
static const ls_field body_sleep[] = {BODY};
static const ls_field body_set_ignored[] = {
    LS_FIELD(ls_ignored_args, body_a, U64),
    LS_FIELD(ls_ignored_args, body_b, U64),
    LS_FIELD_IN(ls_ignored_args, ignored, U32, 0, 1),
};
static const ls_field shape_create[] = {LS_SHAPE_FIELDS};
static const ls_field shape_destroy[] = {SHAPE};
static const ls_field shape_set[] = {LS_SHAPE_FIELDS};
static const ls_field shape_set_triangle_material[] = {LS_MATERIAL_FIELDS};
static const ls_field height_field_set_tile[] = {LS_TILE_FIELDS};
static const ls_field contact_disable[] = {PAIR};
static const ls_field contact_set_material[] = {
    CONTACT,
    LS_FIELD_IN(ls_contact_args, friction, FLOAT, 0, LS_MAX_FRICTION),
    LS_FIELD_IN(ls_contact_args, restitution, FLOAT, 0, 1),
};
static const ls_field contact_set_surface_velocity[] = {CONTACT,
                                                        LS_FIELD_IN(ls_contact_args, velocity, FLOAT, -1e5f, 1e5f)};

#define ROW(name, check, args, last)                                                        \
    {{#name, name, LS_COUNT_OF(name), 0, offsetof(args, last) + sizeof(((args *)0)->last)}, \
     ls_check_##check,                                                                      \
     ls_do_##name},
static const ls_command_row rows[LS_FIRST_MODULE_COMMAND] = {LS_EACH_COMMAND(ROW)};

#define ADDRESS(name) &ls_##name##_command,
static const ls_command_row *const module_rows[] = {LS_EACH_MODULE_COMMAND(ADDRESS)};

static const ls_command_row *row_of(uint32_t type)
{
    return type < LS_FIRST_MODULE_COMMAND ? &rows[type] : module_rows[type - LS_FIRST_MODULE_COMMAND];
}

uint32_t ls_command_type_count(void)
{
    return LS_COMMAND_TYPES;
}

const ls_layout *ls_command_layout(uint32_t type)
{
    return type < LS_COMMAND_TYPES ? &row_of(type)->layout : NULL;
}

/* Says which command failed, and on what: "body_set_pose 17: ...". */
static ls_result refuse(ls_world *world, const ls_layout *layout, const ls_order *order, ls_result result)
{
    const uint64_t key = layout->fields[0].type == LS_FIELD_U64 ? ls_field_bits(layout->fields, &order->args, 0) : 0;
    if (key)
        ls_error_prefix(&world->error, "%s %" PRIu64, layout->name, key);
    else
        ls_error_prefix(&world->error, "%s", layout->name);
    return result;
}

static LS_NOINLINE ls_result check(ls_world *world, ls_command_type type, ls_order *order)
{
    const ls_command_row *row = row_of(type);
    ls_record_tidy(&row->layout, &order->args);
    ls_result result = ls_record_check(&row->layout, &order->args, &world->error);
    if (result == LS_OK && !ls_contacts_reserve_notices(&world->state)) result = LS_OUT_OF_MEMORY(&world->error);
    if (result == LS_OK) result = row->check(world, order);
    if (result == LS_OK) result = ls_modules_check_command(world, type, order);
    return result == LS_OK ? LS_OK : refuse(world, &row->layout, order, result);
}

static LS_NOINLINE ls_result carry_out(ls_world *world, ls_command_type type, ls_order *order)
{
    const ls_command_row *row = row_of(type);
    LS_TRY(check(world, type, order));

    world_new_stamp(world);
    if (world->observers) {
        ls_command command = {.type = type, .asset = order->asset};
        memcpy(command.fields, &order->args, row->layout.size);
        LS_EACH_OBSERVER (observer, world) observer->command(observer, &command);
        ls_float_mode_enter(); /* a recorder's sink is the caller's code */
    }
    ls_modules_before_command(world, type, order);
    row->action(world, order);
    return LS_OK;
}

/* The commands that games give in every step fetch only what they touch. Their first field names it. */
static ls_result fetch_for(const ls_world *world, ls_command_type type, const ls_order *order)
{
    const uint64_t key = order->args.body.body;
    if (ls_modules_are_in_use(&world->state)) return ls_offload_fetch(world, LS_FETCH_ALL);
    if ((type >= LS_COMMAND_body_set_velocity && type <= LS_COMMAND_body_push) || type == LS_COMMAND_body_set_target)
        return ls_offload_fetch_one(world, LS_FETCH_BODY, key);
    if (type >= LS_COMMAND_joint_set_limit && type <= LS_COMMAND_joint_set_rotation_motor)
        return ls_offload_fetch_one(world, LS_FETCH_JOINT, key);
    if ((type >= LS_COMMAND_body_create && type <= LS_COMMAND_body_set_pose) || type == LS_COMMAND_shape_create)
        return ls_offload_fetch_one(world, LS_FETCH_SURROUNDINGS, key);
    return ls_offload_fetch(world, LS_FETCH_ALL);
}

ls_result ls_submit(ls_world *world, ls_command_type type, ls_order *order)
{
    const bool edits_contact = type >= LS_COMMAND_contact_disable && type < LS_FIRST_MODULE_COMMAND;
    if (!edits_contact && world_is_running(world)) return ls_queue_write(world, type, order, NULL);
    LS_TRY(ls_world_check_phase_only(world, edits_contact ? LS_COLLIDED : LS_BETWEEN_STEPS));
    if (world->offload && fetch_for(world, type, order) != LS_OK)
        return ls_world_explain_unreadable(world, &world->error);
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = carry_out(world, type, order);
    ls_float_mode_leave(mode);
    return result;
}

ls_result ls_rehearse(ls_world *world, ls_command_type type, ls_order *order)
{
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = check(world, type, order);
    ls_float_mode_leave(mode);
    return result;
}

ls_result ls_world_execute(ls_world *world, ls_command *command)
{
    if (command->type >= LS_COMMAND_TYPES)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "there is no command number %u", command->type);
    const size_t size = row_of(command->type)->layout.size;
    ls_order order = {.asset = command->asset};
    memcpy(&order.args, command->fields, size);
    const ls_result result = ls_submit(world, (ls_command_type)command->type, &order);
    memcpy(command->fields, &order.args, size);
    return result;
}
