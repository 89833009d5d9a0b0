#include "modules/character/commands.h"

#include "core/world/definitions.h"
#include "modules/character/mover.h"

typedef struct build_args {
    uint64_t body;
    ls_character_build build;
} build_args;

typedef struct height_args {
    uint64_t body;
    float height;
} height_args;

typedef struct turn_args {
    uint64_t body;
    ls_quat rotation;
} turn_args;

_Static_assert(sizeof(ls_character_def) == sizeof(uint32_t) + sizeof(ls_character_build), "the build mirrors it");

static ls_character_build build_in(const ls_order *order)
{
    build_args args;
    memcpy(&args, &order->args, sizeof args);
    return args.build;
}

static ls_character_record subject_of(const ls_world *world, const ls_order *order)
{
    return *find_character(&world->state, order->args.body.body);
}

static ls_result check_character(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    if (!find_character(&world->state, order->args.body.body))
        return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "the body is not a character");
    order->part = find_shape(&world->state, order->args.body.body, LS_CHARACTER_SHAPE);
    return LS_OK;
}

static ls_character_record new_character(const ls_order *order)
{
    const ls_character_build build = build_in(order);
    return (ls_character_record){.body = order->args.body.body, .build = build, .present_height = build.height};
}

/* The order that creates its shape. */
static ls_order shape_order(const ls_order *order)
{
    const ls_character_record character = new_character(order);
    ls_shape_def def = ls_shape_default(LS_SHAPE_CAPSULE);
    def.number = LS_CHARACTER_SHAPE;
    ls_order creation = {.args.shape_create = ls_shape_record_of(character.body, &def), .bodies = {order->bodies[0]}};
    ls_character_fit_shape(&character, &creation.args.shape_create);
    return creation;
}

static ls_result check_create(ls_world *world, ls_order *order)
{
    const ls_character_build build = build_in(order);
    LS_TRY(ls_check_body(world, order));
    if (find_character(&world->state, order->args.body.body))
        return LS_FAIL(&world->error, LS_ERROR_EXISTS, "the body is a character already");
    if (read_body(&world->state, order->bodies[0])->type != LS_BODY_KINEMATIC)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "only a kinematic body can be made a character");
    LS_TRY(ls_character_check_build(&build, build.height, &world->error));
    ls_order creation = shape_order(order);
    LS_TRY(ls_check_shape_create(world, &creation));
    LS_TRY(ls_world_make_room(world, LS_SECTION_CHARACTERS, 1));
    return ls_characters_reserve(world) ? LS_OK : LS_OUT_OF_MEMORY(&world->error);
}

static void do_create(ls_world *world, const ls_order *order)
{
    const ls_character_record character = new_character(order);
    const ls_order creation = shape_order(order);
    ls_do_shape_create(world, &creation);
    ls_drop_target(world, order->bodies[0]);
    ls_character_store(&world->state, &character);
}

static void do_destroy(ls_world *world, const ls_order *order)
{
    ls_table_erase(&world->state.tables[LS_SECTION_CHARACTERS], &order->args.body.body);
    ls_do_shape_destroy(world, order);
    ls_body_record *body = write_body(&world->state, order->bodies[0]);
    if (body->type != LS_BODY_KINEMATIC) return;
    /* These only told how it last moved. */
    body->velocity = vec3_all(0.0f);
    body->wake_counter = 0.0f;
}

/* It grows only in a step, which looks for headroom, unless a capsule's new radius leaves it no choice. */
static ls_character_record rebuilt(ls_character_record character, ls_character_build build)
{
    const float least = build.kind == LS_CHARACTER_CAPSULE ? 2.0f * build.radius : 0.0f;
    character.build = build;
    character.present_height = float_clamp(character.present_height, least, build.height);
    return character;
}

static ls_result check_rebuilding(ls_world *world, const ls_order *order, ls_character_build build)
{
    LS_TRY(ls_character_check_build(&build, build.height, &world->error));
    const ls_character_record character = rebuilt(subject_of(world, order), build);
    ls_shape_record shape = *read_shape(&world->state, order->part);
    ls_character_fit_shape(&character, &shape);
    return ls_check_geometry(&shape, NULL, read_body(&world->state, order->bodies[0])->type, &world->error);
}

static void rebuild(ls_world *world, const ls_order *order, ls_character_build build)
{
    const ls_character_record character = rebuilt(subject_of(world, order), build);
    ls_order change = *order;
    change.args.shape_create = *read_shape(&world->state, order->part);
    ls_character_store(&world->state, &character);
    if (ls_character_fits_shape(&character, &change.args.shape_create)) return;
    ls_character_fit_shape(&character, &change.args.shape_create);
    ls_do_shape_set(world, &change);
}

static ls_result check_set(ls_world *world, ls_order *order)
{
    LS_TRY(check_character(world, order));
    return check_rebuilding(world, order, build_in(order));
}

static void do_set(ls_world *world, const ls_order *order)
{
    rebuild(world, order, build_in(order));
}

static ls_character_build with_height(const ls_world *world, const ls_order *order)
{
    height_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_character_build build = subject_of(world, order).build;
    build.height = args.height;
    return build;
}

static ls_result check_set_height(ls_world *world, ls_order *order)
{
    LS_TRY(check_character(world, order));
    return check_rebuilding(world, order, with_height(world, order));
}

static void do_set_height(ls_world *world, const ls_order *order)
{
    rebuild(world, order, with_height(world, order));
}

static void do_set_velocity(ls_world *world, const ls_order *order)
{
    ls_character_record character = subject_of(world, order);
    character.walk_velocity = order->args.vector.value;
    ls_character_store(&world->state, &character);
}

static void do_move(ls_world *world, const ls_order *order)
{
    ls_character_record character = subject_of(world, order);
    character.displacement = stored_velocity(vec3_add(character.displacement, order->args.vector.value));
    ls_character_store(&world->state, &character);
}

static void do_jump(ls_world *world, const ls_order *order)
{
    ls_character_record character = subject_of(world, order);
    character.free_velocity = order->args.vector.value;
    ls_character_store(&world->state, &character);
}

static ls_quat turn_in(const ls_order *order)
{
    turn_args args;
    memcpy(&args, &order->args, sizeof args);
    return args.rotation;
}

static ls_result check_turn(ls_world *world, ls_order *order)
{
    LS_TRY(check_character(world, order));
    LS_TRY(ls_check_rotation(turn_in(order), &world->error));
    if (body_link(&world->state, order->bodies[0])->type != LS_BODY_KINEMATIC)
        return LS_FAIL(&world->error, LS_ERROR_INVALID,
                       "a character turns only while its body is kinematic and enabled");
    return ls_world_make_room(world, LS_SECTION_TARGETS, 1);
}

/* The turn waits for the step as the body's target. */
static void do_turn(ls_world *world, const ls_order *order)
{
    const ls_body_record *body = ls_disturb(world, order->bodies[0]);
    const ls_target_record target = {body->key, body->position, ls_unit_rotation(turn_in(order)), 0};
    ls_table_put(&world->state.tables[LS_SECTION_TARGETS], &target);
}

#define BODY LS_FIELD(ls_body_args, body, U64)
#define BUILD(member, type, least, most) LS_BUILD_FIELD(build_args, member, type, least, most)
#define VECTOR(name)                                                                                    \
    {                                                                                                   \
        name, LS_FIELD_FLOAT, offsetof(ls_body_vector_args, value), 3, -(double)LS_MAX_CHARACTER_SPEED, \
            (double)LS_MAX_CHARACTER_SPEED                                                              \
    }

static const ls_field body_fields[] = {BODY};
static const ls_field build_fields[] = {BODY, LS_BUILD_FIELDS(BUILD)};
static const ls_field height_fields[] = {BODY, LS_FIELD_IN(height_args, height, FLOAT, 2e-3f, 1e4f)};
static const ls_field velocity_fields[] = {BODY, VECTOR("velocity")};
static const ls_field displacement_fields[] = {BODY, VECTOR("displacement")};
static const ls_field turn_fields[] = {BODY, LS_FIELD(turn_args, rotation, FLOAT)};

/* The arguments are a key and then `rest_size` bytes. */
#define COMMAND(name, fields, rest_size, check)            \
    const ls_command_row ls_character_##name##_command = { \
        {"character_" #name, fields, LS_COUNT_OF(fields), 0, sizeof(uint64_t) + (rest_size)}, check, do_##name}

COMMAND(create, build_fields, sizeof(ls_character_build), check_create);
COMMAND(destroy, body_fields, 0, check_character);
COMMAND(set, build_fields, sizeof(ls_character_build), check_set);
COMMAND(set_height, height_fields, sizeof(float), check_set_height);
COMMAND(set_velocity, velocity_fields, sizeof(ls_vec3), check_character);
COMMAND(move, displacement_fields, sizeof(ls_vec3), check_character);
COMMAND(jump, velocity_fields, sizeof(ls_vec3), check_character);
COMMAND(turn, turn_fields, sizeof(ls_quat), check_turn);

ls_result ls_character_check_command(ls_world *world, ls_command_type type, const ls_order *order)
{
    const bool moves = type == LS_COMMAND_body_set_velocity || type == LS_COMMAND_body_set_angular_velocity ||
                       type == LS_COMMAND_body_set_target;
    const bool reshapes = (type == LS_COMMAND_shape_set || type == LS_COMMAND_shape_destroy) &&
                          order->args.shape.number == LS_CHARACTER_SHAPE;
    const ls_character_record *character =
        moves || reshapes ? find_character(&world->state, order->args.body.body) : NULL;
    if (!character) return LS_OK;
    if (moves && read_body(&world->state, order->bodies[0])->type == LS_BODY_KINEMATIC)
        return LS_FAIL(&world->error, LS_ERROR_INVALID,
                       "the body is a character: use ls_character_set_velocity or ls_character_turn");
    if (type == LS_COMMAND_shape_destroy)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "the shape is a character's own: use ls_character_destroy");
    if (type == LS_COMMAND_shape_set && !ls_character_fits_shape(character, &order->args.shape_create))
        return LS_FAIL(&world->error, LS_ERROR_INVALID,
                       "the shape is a character's own: use ls_character_set to change its form or size");
    return LS_OK;
}

/* `def` holds what an earlier release's definition lacks. */
static ls_result submit_build(ls_world *world, ls_command_type type, ls_body body, const ls_character_def *given,
                              ls_character_def def)
{
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_character_def", &world->error));
    ls_order order = {.args.body = {body.key}};
    memcpy((char *)&order.args + offsetof(build_args, build), (const char *)&def + sizeof def.size,
           sizeof(ls_character_build));
    return ls_submit(world, type, &order);
}

ls_result ls_character_create(ls_world *world, ls_body body, const ls_character_def *def)
{
    return submit_build(world, LS_COMMAND_character_create, body, def, ls_character_default());
}

ls_result ls_character_set(ls_world *world, ls_body body, const ls_character_def *def)
{
    ls_character_def now = ls_character_default();
    ls_character_get(world, body, &now); /* the command refuses a body that is no character */
    return submit_build(world, LS_COMMAND_character_set, body, def, now);
}

ls_result ls_character_destroy(ls_world *world, ls_body body)
{
    return ls_submit(world, LS_COMMAND_character_destroy, &(ls_order){.args.body = {body.key}});
}

ls_result ls_character_set_height(ls_world *world, ls_body body, float height)
{
    ls_order order = {.args.body = {body.key}};
    memcpy((char *)&order.args + offsetof(height_args, height), &height, sizeof height);
    return ls_submit(world, LS_COMMAND_character_set_height, &order);
}

ls_result ls_character_set_velocity(ls_world *world, ls_body body, ls_vec3 velocity)
{
    return ls_submit(world, LS_COMMAND_character_set_velocity, &(ls_order){.args.vector = {body.key, velocity}});
}

ls_result ls_character_move(ls_world *world, ls_body body, ls_vec3 displacement)
{
    return ls_submit(world, LS_COMMAND_character_move, &(ls_order){.args.vector = {body.key, displacement}});
}

ls_result ls_character_jump(ls_world *world, ls_body body, ls_vec3 velocity)
{
    return ls_submit(world, LS_COMMAND_character_jump, &(ls_order){.args.vector = {body.key, velocity}});
}

ls_result ls_character_turn(ls_world *world, ls_body body, ls_quat rotation)
{
    ls_order order = {.args.body = {body.key}};
    memcpy((char *)&order.args + offsetof(turn_args, rotation), &rotation, sizeof rotation);
    return ls_submit(world, LS_COMMAND_character_turn, &order);
}
