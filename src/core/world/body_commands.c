/* Creating, destroying and placing bodies. */
#include "core/collision/contacts.h"
#include "core/state/graph.h"
#include "core/world/definitions.h"
#include "core/world/module.h"

#include <inttypes.h>

static float largest_part(ls_quat q)
{
    return float_max(float_max(float_abs(q.x), float_abs(q.y)), float_max(float_abs(q.z), float_abs(q.w)));
}

ls_result ls_check_rotation(ls_quat rotation, ls_error *error)
{
    const float largest = largest_part(rotation);
    if (largest >= 1e-9f && largest <= 1e9f) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "rotation is %s to normalise; no rotation is (0, 0, 0, 1)",
                   largest < 1.0f ? "zero or too short" : "too long");
}

/* One that is already as near to unit length as floats get is kept, so that reading and setting a pose changes nothing.
 */
ls_quat ls_unit_rotation(ls_quat rotation)
{
    if (float_abs(quat_dot(rotation, rotation) - 1.0f) <= 4.0f * FLT_EPSILON) return rotation;
    return quat_stored(quat_normalize(rotation));
}

ls_result ls_find_body(ls_world *world, uint64_t key, uint32_t *id)
{
    *id = find_body(&world->state, key);
    return *id != LS_NONE ? LS_OK : LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "there is no body %" PRIu64, key);
}

ls_result ls_check_body(ls_world *world, ls_order *order)
{
    return ls_find_body(world, order->args.body.body, &order->bodies[0]);
}

ls_body_record *ls_disturb(ls_world *world, uint32_t body)
{
    const ls_waker waker = world_waker(world);
    ls_wake(&waker, body);
    ls_body_record *record = write_body(&world->state, body);
    record->rest_time = 0.0f;
    return record;
}

ls_result ls_check_body_create(ls_world *world, ls_order *order)
{
    ls_body_create_args *args = &order->args.body_create;
    const ls_body_record moving = {.velocity = args->velocity, .angular_velocity = args->angular_velocity};
    LS_TRY(ls_check_rotation(args->rotation, &world->error));
    if (args->type == LS_BODY_STATIC && body_has_velocity(&moving))
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "a static body cannot have a velocity; make it kinematic");
    LS_TRY(ls_world_make_room(world, LS_SECTION_BODIES, 1));
    if (args->name[0]) LS_TRY(ls_world_make_room(world, LS_SECTION_NAMES, 1));
    return ls_resolve_key(world, LS_SECTION_BODIES, &args->body);
}

void ls_do_body_create(ls_world *world, const ls_order *order)
{
    const ls_body_create_args *args = &order->args.body_create;
    const ls_body_record body = {.key = args->body,
                                 .position = args->position,
                                 .rotation = ls_unit_rotation(args->rotation),
                                 .velocity = args->velocity,
                                 .angular_velocity = args->angular_velocity,
                                 .linear_damping = args->linear_damping,
                                 .angular_damping = args->angular_damping,
                                 .inertia_rotation = quat_identity(),
                                 .type = (uint16_t)args->type,
                                 .options = args->options};
    ls_state *state = &world->state;
    ls_claim_key(world, body.key);
    const uint32_t id = ls_table_insert(&state->tables[LS_SECTION_BODIES], &body, body_is_awake(&body));
    ls_link_body(state, id);
    world_note_placing(world, id);
    ls_update_mass(world, id);
    if (!args->name[0]) return;
    ls_name_record name = {.body = body.key};
    memcpy(name.text, args->name, sizeof name.text);
    ls_table_insert(&state->tables[LS_SECTION_NAMES], &name, false);
}

ls_order ls_body_create_order(const ls_body_def *def)
{
    ls_order order = {.args.body_create = {def->key, def->position, def->rotation, def->velocity, def->angular_velocity,
                                           def->linear_damping, def->angular_damping, ls_options_of(def), def->type,
                                           ""}};
    /* A name that is too long fills the field, and its check refuses that. */
    char *name = order.args.body_create.name;
    for (size_t i = 0; def->name && i <= LS_MAX_NAME_BYTES && def->name[i]; ++i) name[i] = def->name[i];
    return order;
}

ls_result ls_body_create(ls_world *world, const ls_body_def *given, ls_body *body)
{
    ls_body_def def = ls_body_default();
    LS_TRY(ls_world_check_submittable(world));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_body_def", &world->error));
    LS_TRY(ls_check_callers_key(world, def.key));
    ls_order order = ls_body_create_order(&def);
    LS_TRY(ls_submit(world, LS_COMMAND_body_create, &order));
    if (body) body->key = order.args.body_create.body;
    return LS_OK;
}

void ls_do_body_destroy(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    const uint32_t body = order->bodies[0];
    const ls_waker waker = world_waker(world);
    ls_modules_forget_body(world, order->args.body.body);
    ls_wake_dependants(&waker, body);
    LS_EACH_EDGE (edge, state, LS_JOINTS, body) ls_remove_joint(world, edge / 2);
    LS_EACH_EDGE (edge, state, LS_CONTACTS, body) ls_contact_destroy(state, edge / 2);
    LS_EACH_SHAPE (shape, state, body) ls_remove_shape(world, shape);
    const uint64_t *key = &order->args.body.body;
    ls_table_erase(&state->tables[LS_SECTION_NAMES], key);
    ls_table_erase(&state->tables[LS_SECTION_MASSES], key);
    ls_table_erase(&state->tables[LS_SECTION_TARGETS], key);
    ls_table_erase_where(&state->tables[LS_SECTION_IGNORED], offsetof(ls_ignored_record, body_a), key, sizeof *key);
    ls_table_erase_where(&state->tables[LS_SECTION_IGNORED], offsetof(ls_ignored_record, body_b), key, sizeof *key);
    ls_table_remove(&state->tables[LS_SECTION_BODIES], body);
}

ls_result ls_body_destroy(ls_world *world, ls_body body)
{
    return ls_submit(world, LS_COMMAND_body_destroy, &(ls_order){.args.body = {body.key}});
}

ls_result ls_check_pose(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_rotation(order->args.pose.rotation, &world->error));
    return ls_check_body(world, order);
}

void ls_do_body_set_pose(ls_world *world, const ls_order *order)
{
    const uint32_t id = order->bodies[0];
    const ls_waker waker = world_waker(world);
    ls_wake_dependants(&waker, id);
    ls_drop_target(world, id);
    ls_body_record *body = ls_disturb(world, id);
    body->position = order->args.pose.position;
    body->rotation = ls_unit_rotation(order->args.pose.rotation);
    world_note_placing(world, id);
    ls_broad_phase_move_body(&world->broad_phase, &world->state, id);
    /* A dynamic body wakes what it touches when the step finds the contact. */
    if (body->type != LS_BODY_DYNAMIC)
        LS_EACH_SHAPE (shape, &world->state, id) ls_wake_overlapping(&waker, shape);
}

ls_result ls_body_set_pose(ls_world *world, ls_body body, ls_position position, ls_quat rotation)
{
    return ls_submit(world, LS_COMMAND_body_set_pose, &(ls_order){.args.pose = {body.key, position, rotation}});
}

void ls_do_body_set_damping(ls_world *world, const ls_order *order)
{
    ls_body_record *body = ls_disturb(world, order->bodies[0]);
    body->linear_damping = order->args.damping.linear_damping;
    body->angular_damping = order->args.damping.angular_damping;
}

ls_result ls_body_set_damping(ls_world *world, ls_body body, float linear, float angular)
{
    return ls_submit(world, LS_COMMAND_body_set_damping, &(ls_order){.args.damping = {body.key, linear, angular}});
}
