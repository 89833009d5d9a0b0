/* Layers and ignored pairs, and what any change of filter does to the contacts that exist. */
#include "core/collision/contacts.h"
#include "core/collision/filter.h"
#include "core/world/commands.h"

void ls_end_contact(ls_world *world, uint32_t contact)
{
    const ls_constraint_link *link = constraint_link(&world->state, LS_CONTACTS, contact);
    const ls_waker waker = world_waker(world);
    for (int side = 0; link->point_count && side < 2; ++side) ls_wake(&waker, link->bodies[side]);
    ls_contact_destroy(&world->state, contact);
}

static void refilter(ls_world *world, uint32_t contact)
{
    const ls_constraint_link *link = constraint_link(&world->state, LS_CONTACTS, contact);
    const uint32_t kind = ls_pair_kind(&world->state, link->shapes[0], link->shapes[1]);
    const bool remains = kind != LS_NONE && !((kind ^ link->kind) & (LS_CONTACT_SENSES | LS_CONTACT_PASSIVE));
    if (remains)
        ls_contact_set_kind(&world->state, contact, kind);
    else
        ls_end_contact(world, contact);
}

void ls_refilter_shape(ls_world *world, uint32_t shape)
{
    ls_state *state = &world->state;
    const ls_waker waker = world_waker(world);
    LS_EACH_EDGE (edge, state, LS_CONTACTS, shape_link(state, shape)->body)
        if (constraint_link(state, LS_CONTACTS, edge / 2)->shapes[edge % 2] == shape) refilter(world, edge / 2);
    ls_wake(&waker, shape_link(state, shape)->body);
    ls_wake_overlapping(&waker, shape);
    ls_broad_phase_unpair(&world->broad_phase, state, shape);
}

ls_result ls_check_layers(ls_world *world, ls_order *order)
{
    (void)order;
    return ls_world_make_room(world, LS_SECTION_LAYERS, 1);
}

void ls_do_world_set_layers_collide(ls_world *world, const ls_order *order)
{
    const ls_layers_args *args = &order->args.layers;
    ls_state *state = &world->state;
    if (ls_layers_collide(state, args->layer_a, args->layer_b) == args->collide) return;
    ls_table *table = &state->tables[LS_SECTION_LAYERS];
    const ls_layers_record none = {{0}};
    ls_layers_record layers = table->count ? *(const ls_layers_record *)table->records : none;
    layers.apart[args->layer_a] ^= 1U << args->layer_b;
    if (args->layer_a != args->layer_b) layers.apart[args->layer_b] ^= 1U << args->layer_a;
    ls_table_put(table, &layers);
    if (memcmp(&layers, &none, sizeof layers) == 0) ls_table_erase(table, &layers);

    const ls_table *shapes = &state->tables[LS_SECTION_SHAPES];
    for (uint32_t slot = 0; slot < shapes->count; ++slot) {
        const uint32_t layer = read_shape(state, shapes->id_at[slot])->layer, id = shapes->id_at[slot];
        /* Every pair has a shape that is not static. */
        if ((layer == args->layer_a || layer == args->layer_b) && !(shape_link(state, id)->flags & LS_SHAPE_IS_STATIC))
            ls_refilter_shape(world, id);
    }
}

ls_result ls_world_set_layers_collide(ls_world *world, uint32_t layer_a, uint32_t layer_b, bool collide)
{
    return ls_submit(world, LS_COMMAND_world_set_layers_collide,
                     &(ls_order){.args.layers = {layer_a, layer_b, collide}});
}

bool ls_world_layers_collide(const ls_world *world, uint32_t layer_a, uint32_t layer_b)
{
    return world && !world_is_running(world) && layer_a < LS_LAYERS && layer_b < LS_LAYERS &&
           ls_layers_collide(&world->state, layer_a, layer_b);
}

ls_result ls_check_ignored(ls_world *world, ls_order *order)
{
    LS_TRY(ls_find_body(world, order->args.ignored.body_a, &order->bodies[0]));
    LS_TRY(ls_find_body(world, order->args.ignored.body_b, &order->bodies[1]));
    if (order->bodies[0] == order->bodies[1])
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "a body cannot ignore itself");
    return ls_world_make_room(world, LS_SECTION_IGNORED, 1);
}

void ls_do_body_set_ignored(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    const ls_ignored_record pair = ignored_pair(order->args.ignored.body_a, order->args.ignored.body_b);
    if ((find_record(state, LS_SECTION_IGNORED, &pair) != NULL) == order->args.ignored.ignored) return;
    if (order->args.ignored.ignored)
        ls_table_put(&state->tables[LS_SECTION_IGNORED], &pair);
    else
        ls_table_erase(&state->tables[LS_SECTION_IGNORED], &pair);
    for (int side = 0; side < 2; ++side)
        if (role_can_move(body_link(state, order->bodies[side])->type))
            LS_EACH_SHAPE (shape, state, order->bodies[side]) ls_refilter_shape(world, shape);
}

ls_result ls_body_set_ignored(ls_world *world, ls_body a, ls_body b, bool ignored)
{
    return ls_submit(world, LS_COMMAND_body_set_ignored, &(ls_order){.args.ignored = {a.key, b.key, ignored}});
}

bool ls_body_is_ignored(const ls_world *world, ls_body a, ls_body b)
{
    const ls_ignored_record pair = ignored_pair(a.key, b.key);
    return world && !world_is_running(world) && find_record(&world->state, LS_SECTION_IGNORED, &pair);
}
