/* A body's type, options and wakefulness. */
#include "core/collision/bounds.h"
#include "core/collision/contacts.h"
#include "core/state/graph.h"
#include "core/state/joint_parts.h"
#include "core/world/background.h"
#include "core/world/definitions.h"

void ls_relink_body(ls_world *world, uint32_t id)
{
    ls_state *state = &world->state;
    const ls_body_record *body = read_body(state, id);
    const ls_body_link *link = body_link(state, id);
    if (link->type != body_role(body) || (link->flags ^ body->options.flags) & LS_BODY_REPORT_IMMOVABLE) {
        LS_EACH_SHAPE (shape, state, id) ls_broad_phase_remove(&world->broad_phase, state, shape);
        ls_link_body_type(state, id);
        LS_EACH_SHAPE (shape, state, id) ls_broad_phase_add(&world->broad_phase, state, shape);
    }
    ls_link_body_options(state, id);
    ls_link_wakefulness(state, &world->broad_phase, id);
}

/* The body has the type and flags that the caller is about to change. Colours were held under its old role. */
static void leave_role(ls_world *world, uint32_t id)
{
    ls_state *state = &world->state;
    const ls_waker waker = world_waker(world);
    ls_wake_dependants(&waker, id);
    ls_drop_target(world, id);
    ls_body_record *body = ls_disturb(world, id);
    body->force = body->torque = body->acceleration = body->angular_acceleration = vec3_all(0.0f);
    body->wake_counter = 0.0f;
    LS_EACH_EDGE (edge, state, LS_CONTACTS, id) ls_end_contact(world, edge / 2);
    LS_EACH_EDGE (edge, state, LS_JOINTS, id) {
        ls_link_colour(state, LS_JOINTS, edge / 2, LS_NO_COLOUR);
        write_joint(state, edge / 2)->colour = LS_NO_COLOUR;
    }
}

static void take_role(ls_world *world, uint32_t id)
{
    ls_state *state = &world->state;
    const ls_waker waker = world_waker(world);
    ls_table_set_awake(&state->tables[LS_SECTION_BODIES], id, body_is_awake(read_body(state, id)));
    ls_relink_body(world, id);
    ls_wake_dependants(&waker, id);
    LS_EACH_EDGE (edge, state, LS_JOINTS, id)
        ls_set_constraint_awake(state, LS_JOINTS, edge / 2,
                                body_link(state, id)->awake ||
                                    body_link(state, body_across(state, LS_JOINTS, edge))->awake);
}

ls_result ls_check_type(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    LS_EACH_SHAPE (shape, &world->state, order->bodies[0])
        LS_TRY(ls_check_shape_on(&world->state, shape, order->args.type.type, &world->error));
    return LS_OK;
}

void ls_do_body_set_type(ls_world *world, const ls_order *order)
{
    const uint32_t id = order->bodies[0];
    if (read_body(&world->state, id)->type == order->args.type.type) return;
    leave_role(world, id);
    ls_body_record *body = write_body(&world->state, id);
    body->type = (uint16_t)order->args.type.type;
    if (body->type == LS_BODY_STATIC) body->velocity = body->angular_velocity = vec3_all(0.0f);
    take_role(world, id);
    ls_update_mass(world, id);
}

ls_result ls_body_set_type(ls_world *world, ls_body body, uint32_t type)
{
    return ls_submit(world, LS_COMMAND_body_set_type, &(ls_order){.args.type = {body.key, type}});
}

void ls_do_body_set_options(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    const uint32_t id = order->bodies[0];
    const ls_body_options old = read_body(state, id)->options, *wanted = &order->args.options.options;
    const uint32_t changed = old.flags ^ wanted->flags;
    if (changed & LS_BODY_DISABLED)
        leave_role(world, id);
    else if (changed || old.gravity_scale != wanted->gravity_scale)
        ls_disturb(world, id);
    ls_body_record *body = write_body(state, id);
    body->options = *wanted;
    if (changed & LS_BODY_SLEEP_EVENTS) body->reported_asleep = 0;
    if (changed & LS_BODY_DISABLED)
        take_role(world, id);
    else
        ls_relink_body(world, id);
    if (changed & LS_BODY_REPORT_IMMOVABLE)
        LS_EACH_SHAPE (shape, state, id) ls_refilter_shape(world, shape);
}

ls_result ls_body_set_options(ls_world *world, ls_body body, const ls_body_def *given)
{
    ls_body_def def = ls_body_default();
    LS_TRY(ls_world_check_writable(world));
    ls_body_get(world, body, &def); /* for what an earlier release's definition lacks; the command refuses a bad key */
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_body_def", &world->error));
    return ls_submit(world, LS_COMMAND_body_set_options, &(ls_order){.args.options = {body.key, ls_options_of(&def)}});
}

static ls_result set_enabled_later(ls_world *world, const ls_order *order)
{
    const ls_body_options_args *args = &order->args.options;
    return ls_body_set_enabled(world, (ls_body){args->body}, !(args->options.flags & LS_BODY_DISABLED));
}

ls_result ls_body_set_enabled(ls_world *world, ls_body body, bool enabled)
{
    ls_body_def def = ls_body_default();
    ls_body_get(world, body, &def);
    def.flags = (def.flags & ~(uint32_t)LS_BODY_DISABLED) | (enabled ? 0 : LS_BODY_DISABLED);
    if (!world_is_running(world)) return ls_body_set_options(world, body, &def);
    const ls_order order = {.args.options = {body.key, ls_options_of(&def)}};
    return ls_queue_write(world, LS_COMMAND_body_set_options, &order, set_enabled_later);
}

void ls_do_body_wake(ls_world *world, const ls_order *order)
{
    ls_disturb(world, order->bodies[0])->wake_counter = order->args.wake.seconds;
}

ls_result ls_body_wake(ls_world *world, ls_body body, float seconds)
{
    return ls_submit(world, LS_COMMAND_body_wake, &(ls_order){.args.wake = {body.key, seconds}});
}

/* A contact with a moving body wakes the island again, but nothing would for a joint. */
static bool is_towed(const ls_state *state, uint32_t body)
{
    LS_EACH_EDGE (edge, state, LS_JOINTS, body) {
        const uint32_t other = body_across(state, LS_JOINTS, edge);
        if (!constraint_link(state, LS_JOINTS, edge / 2)->broken &&
            body_link(state, other)->type == LS_BODY_KINEMATIC && body_has_velocity(read_body(state, other)))
            return true;
    }
    return false;
}

ls_result ls_check_sleep(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_dynamic_body(world, order));
    const ls_waker waker = world_waker(world);
    order->part = body_link(&world->state, order->bodies[0])->awake ? ls_list_island(&waker, order->bodies[0]) : 0;
    for (uint32_t i = 0; i < order->part; ++i)
        if (is_towed(&world->state, waker.stack[i]))
            return LS_FAIL(&world->error, LS_ERROR_INVALID, "its island is joined to a moving kinematic body");
    return ls_world_make_room(world, LS_SECTION_NOTICES, order->part + world->state.flagged_contacts);
}

/* A body that was just teleported still has the contacts of its old place, which only a step would end. */
static void end_parted_contacts(ls_world *world, const uint32_t *bodies, uint32_t count)
{
    ls_state *state = &world->state;
    for (uint32_t i = 0; i < count; ++i)
        LS_EACH_EDGE (edge, state, LS_CONTACTS, bodies[i]) {
            const uint32_t *shapes = constraint_link(state, LS_CONTACTS, edge / 2)->shapes;
            if (shapes_overlap(shape_link(state, shapes[0]), shape_link(state, shapes[1]))) continue;
            ls_broad_phase_unpair(&world->broad_phase, state, shapes[1]);
            ls_contact_destroy(state, edge / 2);
        }
}

void ls_do_body_sleep(ls_world *world, const ls_order *order)
{
    const ls_waker waker = world_waker(world);
    if (!order->part) return;
    end_parted_contacts(world, waker.stack, ls_list_island(&waker, order->bodies[0]));
    const uint32_t count = ls_list_island(&waker, order->bodies[0]);
    for (uint32_t i = 0; i < count; ++i) {
        ls_put_to_sleep(&world->state, waker.stack[i]);
        const ls_body_record *body = read_body(&world->state, waker.stack[i]);
        const ls_notice_record notice = {.a = body->key, .type = LS_EVENT_SLEEP};
        if (body->options.flags & LS_BODY_SLEEP_EVENTS) ls_table_put(&world->state.tables[LS_SECTION_NOTICES], &notice);
    }
}

ls_result ls_body_sleep(ls_world *world, ls_body body)
{
    return ls_submit(world, LS_COMMAND_body_sleep, &(ls_order){.args.body = {body.key}});
}
