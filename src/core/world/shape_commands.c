#include "core/collision/contacts.h"
#include "core/state/graph.h"
#include "core/world/background.h"
#include "core/world/definitions.h"
#include "core/world/height_fields.h"

static ls_result resolve_number(ls_world *world, uint32_t body, uint32_t *number)
{
    uint32_t count = 0, highest = 0;
    LS_EACH_SHAPE (shape, &world->state, body) {
        highest = read_shape(&world->state, shape)->number;
        if (highest == *number)
            return LS_FAIL(&world->error, LS_ERROR_EXISTS, "the body has a shape number %u already", highest);
        ++count;
    }
    if (count == LS_MAX_SHAPES_PER_BODY)
        return LS_FAIL(&world->error, LS_ERROR_LIMIT, "a body has at most %d shapes", LS_MAX_SHAPES_PER_BODY);
    if (!*number && highest == LS_MAX_SHAPE_NUMBER)
        return LS_FAIL(&world->error, LS_ERROR_LIMIT, "no shape number follows %u; choose a free one", highest);
    if (!*number) *number = highest + 1;
    return LS_OK;
}

static ls_result check_new_shape(ls_world *world, ls_order *order)
{
    const ls_shape_record *shape = &order->args.shape_create;
    ls_asset_set *assets = &world->state.archive->assets;
    LS_TRY(ls_check_rotation(shape->rotation, &world->error));
    LS_TRY(ls_check_geometry(shape, order->asset, read_body(&world->state, order->bodies[0])->type, &world->error));
    if (!order->asset || LS_RESERVE(ls_world_allocator(world), *assets, assets->count + 1)) return LS_OK;
    return LS_OUT_OF_MEMORY(&world->error);
}

ls_result ls_check_shape_create(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    LS_TRY(check_new_shape(world, order));
    LS_TRY(ls_world_make_room(world, LS_SECTION_SHAPES, 1));
    return resolve_number(world, order->bodies[0], &order->args.shape_create.number);
}

void ls_do_shape_create(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    ls_shape_record record = order->args.shape_create;
    record.rotation = ls_unit_rotation(record.rotation);
    const uint32_t shape = ls_add_shape(state, &record, order->asset);
    ls_broad_phase_add(&world->broad_phase, state, shape);
    ls_update_mass(world, order->bodies[0]);
    const ls_waker waker = world_waker(world);
    /* A dynamic body wakes what it touches when the step finds the contact. */
    if (!(shape_link(state, shape)->flags & LS_SHAPE_IS_DYNAMIC)) ls_wake_overlapping(&waker, shape);
}

/* `def` holds what an earlier release's definition lacks. */
static ls_result submit_definition(ls_world *world, ls_command_type type, ls_shape *shape, const ls_shape_def *given,
                                   ls_shape_def def)
{
    LS_TRY(ls_world_check_submittable(world));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_shape_def", &world->error));
    if (type == LS_COMMAND_shape_set) def.number = shape_number_of(*shape);
    ls_order order = {.args.shape_create = ls_shape_record_of(shape->body.key, &def),
                      .asset = type_has_asset(def.type) ? def.asset : NULL};
    LS_TRY(ls_submit(world, type, &order));
    shape->number = order.args.shape_create.number;
    return LS_OK;
}

ls_result ls_shape_create(ls_world *world, ls_body body, const ls_shape_def *def, ls_shape *shape)
{
    ls_shape made = {body, 0};
    LS_TRY(submit_definition(world, LS_COMMAND_shape_create, &made, def, ls_shape_default(LS_SHAPE_SPHERE)));
    if (shape) *shape = made;
    return LS_OK;
}

ls_result ls_check_shape(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    order->part = find_shape(&world->state, order->args.shape.body, order->args.shape.number);
    if (order->part != LS_NONE) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "the body has no shape number %u", order->args.shape.number);
}

/* Its triangles' materials and its edits. */
static void remove_parts(ls_world *world, uint32_t shape)
{
    const ls_shape_record *record = read_shape(&world->state, shape);
    const size_t key_size = offsetof(ls_shape_record, type);
    if (record->type < LS_SHAPE_MESH) return;
    ls_table_erase_where(&world->state.tables[LS_SECTION_MATERIALS], 0, record, key_size);
    if (!shape_link(&world->state, shape)->geometry.tile_count) return;
    ls_table_erase_where(&world->state.tables[LS_SECTION_TILES], 0, record, key_size);
    ls_link_tiles(&world->state, &world->broad_phase);
}

void ls_remove_shape(ls_world *world, uint32_t shape)
{
    remove_parts(world, shape);
    ls_broad_phase_remove(&world->broad_phase, &world->state, shape);
    ls_unlink_shape(&world->state, shape);
    ls_table_remove(&world->state.tables[LS_SECTION_SHAPES], shape);
}

static bool is_of_shape(const ls_world *world, uint32_t edge, uint32_t shape)
{
    return constraint_link(&world->state, LS_CONTACTS, edge / 2)->shapes[edge % 2] == shape;
}

void ls_do_shape_destroy(ls_world *world, const ls_order *order)
{
    const ls_waker waker = world_waker(world);
    ls_wake_overlapping(&waker, order->part);
    LS_EACH_EDGE (edge, &world->state, LS_CONTACTS, order->bodies[0])
        if (is_of_shape(world, edge, order->part)) ls_end_contact(world, edge / 2);
    ls_remove_shape(world, order->part);
    ls_update_mass(world, order->bodies[0]);
}

ls_result ls_shape_destroy(ls_world *world, ls_shape shape)
{
    return ls_submit(world, LS_COMMAND_shape_destroy,
                     &(ls_order){.args.shape = {shape.body.key, shape_number_of(shape)}});
}

ls_result ls_check_shape_set(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_shape(world, order));
    return check_new_shape(world, order);
}

/* A contact outlives a change of size or place, with its impulses, but its manifold must be found again. */
static void loosen_contacts(ls_world *world, const ls_order *order, bool keeps_them)
{
    ls_state *state = &world->state;
    const ls_waker waker = world_waker(world);
    LS_EACH_EDGE (edge, state, LS_CONTACTS, order->bodies[0]) {
        if (!is_of_shape(world, edge, order->part)) continue;
        ls_wake(&waker, body_across(state, LS_CONTACTS, edge));
        if (keeps_them)
            write_contact(state, edge / 2)->slack = 0.0f;
        else
            ls_end_contact(world, edge / 2);
    }
}

void ls_do_shape_set(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    const uint32_t id = order->part;
    ls_shape_record wanted = order->args.shape_create;
    wanted.rotation = ls_unit_rotation(wanted.rotation);
    const ls_shape_record old = *read_shape(state, id);
    const ls_waker waker = world_waker(world);
    ls_wake_overlapping(&waker, id);
    /* A contact's end must be told as its begin was, so one that changes its nature ends while the shape is as it was.
     */
    const bool same_nature = old.type == wanted.type && !((old.flags ^ wanted.flags) & LS_SHAPE_SENSOR);
    if (!same_nature || memcmp((const char *)&old, (const char *)&wanted, offsetof(ls_shape_record, flags)) != 0)
        loosen_contacts(world, order, same_nature);
    if (!ls_asset_names_equal(old.asset, wanted.asset)) remove_parts(world, id);

    /* This use keeps the asset while the shape is unlinked. */
    if (order->asset) ls_asset_set_add(&state->archive->assets, order->asset);
    ls_broad_phase_remove(&world->broad_phase, state, id);
    ls_unlink_shape(state, id);
    *write_shape(state, id) = wanted;
    ls_link_shape(state, id);
    ls_asset_set_drop(&state->archive->assets, wanted.asset);
    ls_broad_phase_add(&world->broad_phase, state, id);
    if (wanted.type == LS_SHAPE_HEIGHT_FIELD) ls_link_tiles(state, &world->broad_phase);
    ls_update_mass(world, order->bodies[0]);
    ls_refilter_shape(world, id);
}

ls_result ls_shape_set(ls_world *world, ls_shape shape, const ls_shape_def *def)
{
    ls_shape_def now = ls_shape_default(LS_SHAPE_SPHERE);
    ls_shape_get(world, shape, &now); /* the command refuses a shape that is not there */
    return submit_definition(world, LS_COMMAND_shape_set, &shape, def, now);
}

static ls_result set_material_later(ls_world *world, const ls_order *order)
{
    const ls_material_record *args = &order->args.material;
    return ls_shape_set_material(world, (ls_shape){{args->body}, args->shape}, args->material.friction,
                                 args->material.restitution);
}

ls_result ls_shape_set_material(ls_world *world, ls_shape shape, float friction, float restitution)
{
    if (world_is_running(world)) {
        const ls_material_record args = {
            shape.body.key, shape_number_of(shape), 0, {.friction = friction, .restitution = restitution}};
        return ls_queue_write(world, LS_COMMAND_shape_set, &(ls_order){.args.material = args}, set_material_later);
    }
    ls_shape_def def = ls_shape_default(LS_SHAPE_SPHERE);
    ls_shape_get(world, shape, &def);
    def.friction = friction;
    def.restitution = restitution;
    return ls_shape_set(world, shape, &def);
}

ls_result ls_check_triangle_material(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_shape(world, order));
    if (read_shape(&world->state, order->part)->type < LS_SHAPE_MESH)
        return LS_FAIL(&world->error, LS_ERROR_INVALID, "only a mesh or height field has triangles");
    return ls_world_make_room(world, LS_SECTION_MATERIALS, 1);
}

void ls_do_shape_set_triangle_material(ls_world *world, const ls_order *order)
{
    ls_table_put(&world->state.tables[LS_SECTION_MATERIALS], &order->args.material);
    ls_refilter_shape(world, order->part);
}

ls_result ls_shape_set_triangle_material(ls_world *world, ls_shape shape, uint32_t number, const ls_shape_def *given)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_MESH);
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_shape_def", &world->error));
    return ls_submit(
        world, LS_COMMAND_shape_set_triangle_material,
        &(ls_order){.args.material = {shape.body.key, shape_number_of(shape), number, ls_substance_from(&def)}});
}
