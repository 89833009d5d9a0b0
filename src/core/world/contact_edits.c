#include "core/collision/contacts.h"
#include "core/state/graph.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"

#include <inttypes.h>

void ls_edits_free(ls_contact_edits *edits, const ls_allocator *allocator)
{
    LS_FREE(allocator, edits->disabled);
    LS_FREE(allocator, edits->changes);
}

bool ls_edits_reserve(ls_contact_edits *edits, const ls_allocator *allocator, uint32_t count)
{
    return LS_RESERVE(allocator, edits->disabled, 2 * (uint64_t)count) && LS_RESERVE(allocator, edits->changes, count);
}

static ls_result check_side(ls_world *world, uint64_t body, uint32_t number, uint32_t *id)
{
    LS_TRY(ls_find_body(world, body, id));
    if (!number || find_shape(&world->state, body, number) != LS_NONE) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "body %" PRIu64 " has no shape number %u", body, number);
}

ls_result ls_check_contact_pair(ls_world *world, ls_order *order)
{
    const ls_contact_args *args = &order->args.contact;
    LS_TRY(check_side(world, args->body_a, args->shape_a, &order->bodies[0]));
    LS_TRY(check_side(world, args->body_b, args->shape_b, &order->bodies[1]));
    if (args->body_a == args->body_b) return LS_FAIL(&world->error, LS_ERROR_INVALID, "both shapes are of one body");
    const uint32_t edits = u32_max(world->edits.disabled.count, world->edits.changes.count) + 1;
    return ls_edits_reserve(&world->edits, ls_world_allocator(world), edits) ? LS_OK : LS_OUT_OF_MEMORY(&world->error);
}

ls_result ls_check_contact(ls_world *world, ls_order *order)
{
    const ls_contact_args *args = &order->args.contact;
    const ls_table *table = &world->state.tables[LS_SECTION_CONTACTS];
    LS_TRY(ls_check_contact_pair(world, order));
    const uint16_t a = (uint16_t)args->shape_a, b = (uint16_t)args->shape_b;
    const ls_contact_record keys[2] = {{.body_a = args->body_a, .body_b = args->body_b, .shape_a = a, .shape_b = b},
                                       {.body_a = args->body_b, .body_b = args->body_a, .shape_a = b, .shape_b = a}};
    for (int way = 0; way < 2; ++way) {
        const uint32_t id = order->part = find_contact_part(&world->state, &keys[way], args->part);
        if (id != LS_NONE && ls_table_is_awake(table, id) && read_contact(&world->state, id)->point_count) return LS_OK;
    }
    return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "it has no such contact with body %" PRIu64 " in this step",
                   args->body_b);
}

/* As if the shapes were apart. With no slack, the next step finds the manifold again. */
static void drop_manifold(ls_state *state, uint32_t id)
{
    ls_contact_record *contact = write_contact(state, id);
    ls_link_colour(state, LS_CONTACTS, id, LS_NO_COLOUR);
    contact->colour = LS_NO_COLOUR;
    contact->point_count = constraint_link(state, LS_CONTACTS, id)->point_count = 0;
    contact->slack = 0.0f;
    clear_manifold(contact);
}

void ls_do_contact_disable(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    const ls_contact_args *args = &order->args.contact;
    ls_sort_item pair = disabled_pair_of(args->body_a, args->shape_a, args->body_b, args->shape_b);
    const ls_disabled_pairs just_this = {&pair, 1, 1};
    world->edits.disabled.items[world->edits.disabled.count++] = pair;
    /* The ground may have thousands of contacts. */
    const uint32_t body = order->bodies[body_link(state, order->bodies[0])->type != LS_BODY_DYNAMIC];
    LS_EACH_EDGE (edge, state, LS_CONTACTS, body) {
        const ls_constraint_link *link = constraint_link(state, LS_CONTACTS, edge / 2);
        if (link->point_count && ls_table_is_awake(&state->tables[LS_SECTION_CONTACTS], edge / 2) &&
            ls_pair_is_disabled(&just_this, state, link->shapes[0], link->shapes[1]))
            drop_manifold(state, edge / 2);
    }
}

void ls_do_contact_set_material(ls_world *world, const ls_order *order)
{
    ls_contact_record *contact = write_contact(&world->state, order->part);
    contact->friction = order->args.contact.friction;
    contact->static_friction = 0.0f;
    contact->restitution = order->args.contact.restitution;
    world->edits.changes.items[world->edits.changes.count++] = (ls_contact_edit){.contact = order->part};
}

void ls_do_contact_set_surface_velocity(ls_world *world, const ls_order *order)
{
    const ls_state *state = &world->state;
    const uint32_t base = constraint_link(state, LS_CONTACTS, order->part)->bodies[0];
    const ls_vec3 belt = quat_unrotate(read_body(state, base)->rotation, order->args.contact.velocity);
    const ls_vec3 drift = base == order->bodies[0] ? vec3_neg(belt) : belt;
    const ls_mat3 axes = mat3_around(read_contact(state, order->part)->normal);
    world->edits.changes.items[world->edits.changes.count++] =
        (ls_contact_edit){order->part, true, {vec3_dot(drift, axes.y), vec3_dot(drift, axes.z)}};
}

bool ls_edits_apply(ls_contact_edits *edits, ls_state *state, ls_solver *solver)
{
    const ls_table *table = &state->tables[LS_SECTION_CONTACTS];
    if (edits->disabled.count)
        ls_sort(edits->disabled.items, edits->disabled.items + edits->disabled.count, edits->disabled.count);
    if (!edits->changes.count) return true;
    if (!LS_RESERVE(state_allocator(state), solver->drifts, ls_table_awake_count(table))) return false;
    for (uint32_t i = 0; i < edits->changes.count; ++i) {
        const ls_contact_edit *edit = &edits->changes.items[i];
        if (!edit->drifts) continue;
        write_contact(state, edit->contact)->flags |= LS_CONTACT_SPECIAL;
        solver->drifts.items[table->slot_of[edit->contact] - table->resting] = edit->drift;
    }
    return true;
}

void ls_edits_undo(const ls_contact_edits *edits, ls_state *state)
{
    for (uint32_t i = 0; i < edits->changes.count; ++i) {
        const uint32_t id = edits->changes.items[i].contact;
        ls_contact_set_kind(state, id, constraint_link(state, LS_CONTACTS, id)->kind);
    }
}

static ls_order order_for(ls_shape a, ls_shape b, uint32_t part)
{
    return (ls_order){.args.contact = {.body_a = a.body.key,
                                       .body_b = b.body.key,
                                       .shape_a = shape_number_of(a),
                                       .shape_b = shape_number_of(b),
                                       .part = part}};
}

ls_result ls_contact_disable(ls_world *world, ls_shape a, ls_shape b)
{
    ls_order order = order_for(a, b, 0);
    return ls_submit(world, LS_COMMAND_contact_disable, &order);
}

ls_result ls_contact_set_material(ls_world *world, ls_shape a, ls_shape b, uint32_t part, float friction,
                                  float restitution)
{
    ls_order order = order_for(a, b, part);
    order.args.contact.friction = friction;
    order.args.contact.restitution = restitution;
    return ls_submit(world, LS_COMMAND_contact_set_material, &order);
}

ls_result ls_contact_set_surface_velocity(ls_world *world, ls_shape a, ls_shape b, uint32_t part, ls_vec3 velocity)
{
    ls_order order = order_for(a, b, part);
    order.args.contact.velocity = velocity;
    return ls_submit(world, LS_COMMAND_contact_set_surface_velocity, &order);
}
