#include "core/collision/contacts.h"
#include "core/state/graph.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"

#include <inttypes.h>

static bool is_dynamic(const ls_world *world, uint32_t body)
{
    return body_link(&world->state, body)->type == LS_BODY_DYNAMIC;
}

/* The side to search from, as a static body may have any number of neighbours. */
static int dynamic_side(const ls_world *world, const uint32_t bodies[2])
{
    return is_dynamic(world, bodies[0]) ? 0 : 1;
}

ls_result ls_check_joint_create(ls_world *world, ls_order *order)
{
    ls_joint_args *args = &order->args.joint;
    LS_TRY(ls_find_body(world, args->body_a, &order->bodies[0]));
    LS_TRY(ls_find_body(world, args->body_b, &order->bodies[1]));
    if (args->body_a == args->body_b)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "body %" PRIu64 " cannot be joined to itself", args->body_a);
    if (!is_dynamic(world, order->bodies[0]) && !is_dynamic(world, order->bodies[1]))
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "one of bodies %" PRIu64 " and %" PRIu64 " must be dynamic",
                       args->body_a, args->body_b);
    LS_TRY(ls_world_make_room(world, LS_SECTION_JOINTS, 1));
    return ls_resolve_key(world, LS_SECTION_JOINTS, &args->joint);
}

void ls_do_joint_create(ls_world *world, const ls_order *order)
{
    const ls_joint_args *args = &order->args.joint;
    const ls_joint_record joint = {.key = args->joint,
                                   .body_a = args->body_a,
                                   .body_b = args->body_b,
                                   .type = (uint8_t)args->type,
                                   .collide = (uint8_t)args->collide,
                                   .colour = LS_NO_COLOUR,
                                   .anchor_a = args->anchor_a,
                                   .anchor_b = args->anchor_b};
    ls_state *state = &world->state;
    ls_claim_key(world, joint.key);
    for (int side = 0; side < 2; ++side) ls_disturb(world, order->bodies[side]);
    ls_link_joint(state, ls_table_insert(&state->tables[LS_SECTION_JOINTS], &joint, true));
    if (joint.collide) return;
    const int side = dynamic_side(world, order->bodies);
    LS_EACH_EDGE(edge, state, LS_CONTACTS, order->bodies[side])
    if (body_across(state, LS_CONTACTS, edge) == order->bodies[1 - side]) ls_contact_destroy(state, edge / 2);
}

ls_result ls_joint_create(ls_world *world, const ls_joint_def *given, ls_joint *joint)
{
    ls_joint_def def;
    ls_joint_def_init(&def, sizeof def);
    LS_TRY(ls_world_check_usable(world));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_joint_def", &world->error));
    LS_TRY(ls_check_callers_key(world, def.key));
    ls_order order = {
        .args.joint = {def.key, def.body_a.key, def.body_b.key, def.type, def.collide, def.anchor_a, def.anchor_b}};
    LS_TRY(ls_submit(world, LS_COMMAND_joint_create, &order));
    if (joint) joint->key = order.args.joint.joint;
    return LS_OK;
}

ls_result ls_check_joint(ls_world *world, ls_order *order)
{
    order->part = find_joint(&world->state, order->args.joint.joint);
    if (order->part != LS_NONE) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "there is no joint %" PRIu64, order->args.joint.joint);
}

void ls_unpair_joined(ls_world *world, uint32_t joint)
{
    const uint32_t *bodies = constraint_link(&world->state, LS_JOINTS, joint)->bodies;
    ls_broad_phase_unpair_body(&world->broad_phase, &world->state, bodies[dynamic_side(world, bodies)]);
}

void ls_remove_joint(ls_world *world, uint32_t joint)
{
    ls_unlink_constraint(&world->state, LS_JOINTS, joint);
    ls_table_remove(&world->state.tables[LS_SECTION_JOINTS], joint);
}

void ls_do_joint_destroy(ls_world *world, const ls_order *order)
{
    for (int side = 0; side < 2; ++side)
        ls_disturb(world, constraint_link(&world->state, LS_JOINTS, order->part)->bodies[side]);
    ls_unpair_joined(world, order->part);
    ls_remove_joint(world, order->part);
}

ls_result ls_joint_destroy(ls_world *world, ls_joint joint)
{
    return ls_submit(world, LS_COMMAND_joint_destroy, &(ls_order){.args.joint = {.joint = joint.key}});
}
