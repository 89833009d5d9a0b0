#include "core/collision/contacts.h"
#include "core/geometry/mass.h"
#include "core/state/graph.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"

/* Keeps a needle's inertia about its axis above the rounding error of the other two. */
#define LEAST_INERTIA_SHARE 1e-6f

static ls_result check_size(const char *name, float size, float least, ls_error *error)
{
    if (size >= least && size <= LS_MAX_SHAPE_SIZE) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "%s is %g; it must be from %g to %g m", name, (double)size, (double)least,
                   (double)LS_MAX_SHAPE_SIZE);
}

static ls_result check_sizes(const ls_shape_record *shape, ls_error *error)
{
    ls_shape_record unused = *shape;
    if (shape->type == LS_SHAPE_SPHERE || shape->type == LS_SHAPE_CAPSULE) {
        LS_TRY(check_size("radius", shape->radius, LS_MIN_SHAPE_SIZE, error));
        unused.radius = 0.0f;
    }
    if (shape->type == LS_SHAPE_CAPSULE) {
        LS_TRY(check_size("half_height", shape->half_extents.y, 0.0f, error));
        unused.half_extents.y = 0.0f;
    }
    if (shape->type == LS_SHAPE_BOX) {
        LS_TRY(check_size("half_extents.x", shape->half_extents.x, LS_MIN_SHAPE_SIZE, error));
        LS_TRY(check_size("half_extents.y", shape->half_extents.y, LS_MIN_SHAPE_SIZE, error));
        LS_TRY(check_size("half_extents.z", shape->half_extents.z, LS_MIN_SHAPE_SIZE, error));
        unused.half_extents = vec3_all(0.0f);
    }
    if (unused.radius == 0.0f && vec3_length(unused.half_extents) == 0.0f) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "the shape has a size that its type does not use");
}

ls_result ls_check_geometry(const ls_shape_record *shape, const ls_asset *asset, uint32_t body_type, ls_error *error)
{
    LS_TRY(check_sizes(shape, error));
    if (shape->type == LS_SHAPE_PLANE && body_type == LS_BODY_DYNAMIC)
        return LS_FAIL(error, LS_ERROR_INVALID, "a plane cannot be part of a dynamic body");
    if (shape->type != LS_SHAPE_HULL)
        return asset || ls_asset_name_is_set(shape->asset)
                   ? LS_FAIL(error, LS_ERROR_INVALID, "only a hull has an asset")
                   : LS_OK;
    if (asset && ls_asset_hull(asset) && ls_asset_names_equal(ls_asset_get_name(asset), shape->asset)) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "a hull shape needs the asset that ls_hull_create makes");
}

static ls_result check_mass(const ls_shape_record *shape, const ls_asset *asset, ls_error *error)
{
    const ls_geometry geometry = ls_shape_geometry(shape, asset);
    ls_mass_sum sum = {0};
    if (shape->density == 0.0f) return LS_OK;
    ls_mass_add(&sum, &geometry, pose_of(vec3_all(0.0f), quat_identity()), shape->density);
    if (sum.mass >= LS_MIN_MASS && sum.mass <= LS_MAX_SHAPE_MASS) return LS_OK;
    return LS_FAIL(error, LS_ERROR_LIMIT, "the shape's mass would be %g kg; choose a density that gives %g to %g",
                   (double)sum.mass, (double)LS_MIN_MASS, (double)LS_MAX_SHAPE_MASS);
}

static ls_result resolve_number(ls_world *world, uint32_t body, uint32_t *number)
{
    uint32_t count = 0, highest = 0;
    LS_EACH_SHAPE(shape, &world->state, body)
    {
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

ls_result ls_check_shape_create(ls_world *world, ls_order *order)
{
    ls_shape_record *shape = &order->args.shape_create;
    ls_asset_set *assets = &world->state.archive->assets;
    LS_TRY(ls_find_body(world, shape->body, &order->bodies[0]));
    const uint32_t body_type = body_link(&world->state, order->bodies[0])->type;
    LS_TRY(ls_check_rotation(shape->rotation, &world->error));
    LS_TRY(ls_check_geometry(shape, order->asset, body_type, &world->error));
    if (body_type == LS_BODY_DYNAMIC) LS_TRY(check_mass(shape, order->asset, &world->error));
    LS_TRY(ls_world_make_room(world, LS_SECTION_SHAPES, 1));
    if (order->asset && !LS_RESERVE(ls_world_allocator(world), *assets, assets->count + 1))
        return LS_OUT_OF_MEMORY(&world->error);
    return resolve_number(world, order->bodies[0], &shape->number);
}

static void update_mass(ls_world *world, uint32_t id)
{
    const ls_state *state = &world->state;
    ls_body_record *body = ls_disturb(world, id);
    if (body->type != LS_BODY_DYNAMIC) return;
    ls_mass_sum sum = {0};
    LS_EACH_SHAPE(shape, state, id)
    {
        const ls_shape_record *record = read_shape(state, shape);
        if (record->density > 0.0f)
            ls_mass_add(&sum, &shape_link(state, shape)->geometry, shape_pose(record), record->density);
    }
    const ls_mass unit = {.mass = 1.0f, .inertia = vec3_all(1.0f), .inertia_rotation = quat_identity()};
    const ls_mass mass = sum.mass > 0.0f ? ls_mass_finish(&sum) : unit;
    const float largest = float_max(float_max(mass.inertia.x, mass.inertia.y), mass.inertia.z);
    body->mass = float_max(mass.mass, LS_MIN_MASS);
    body->center = vec3_stored(mass.center);
    body->inertia = vec3_max(mass.inertia, vec3_all(float_max(LEAST_INERTIA_SHARE * largest, LS_MIN_INERTIA)));
    body->inertia_rotation = quat_stored(mass.inertia_rotation);
    body->reach = 0.0f;
    LS_EACH_SHAPE(shape, state, id)
    {
        const float offset = vec3_length(vec3_sub(read_shape(state, shape)->position, body->center));
        body->reach = float_max(body->reach, offset + ls_geometry_reach(&shape_link(state, shape)->geometry));
    }
}

void ls_do_shape_create(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    ls_shape_record record = order->args.shape_create;
    record.rotation = ls_unit_rotation(record.rotation);
    const uint32_t shape = ls_add_shape(state, &record, order->asset);
    ls_broad_phase_add(&world->broad_phase, state, shape);
    update_mass(world, order->bodies[0]);
    const ls_waker waker = world_waker(world);
    if (!(shape_link(state, shape)->flags & LS_SHAPE_IS_DYNAMIC)) ls_wake_overlapping(&waker, shape);
}

ls_result ls_shape_create(ls_world *world, ls_body body, const ls_shape_def *given, ls_shape *shape)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_SPHERE);
    LS_TRY(ls_world_check_usable(world));
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_shape_def", &world->error));
    ls_order order = {.args.shape_create = {.body = body.key,
                                            .number = def.number,
                                            .type = def.type,
                                            .position = def.position,
                                            .rotation = def.rotation,
                                            .density = def.density,
                                            .friction = def.friction,
                                            .restitution = def.restitution}};
    ls_shape_record *record = &order.args.shape_create;
    if (def.type == LS_SHAPE_SPHERE || def.type == LS_SHAPE_CAPSULE) record->radius = def.radius;
    if (def.type == LS_SHAPE_CAPSULE) record->half_extents.y = def.half_height;
    if (def.type == LS_SHAPE_BOX) record->half_extents = def.half_extents;
    if (def.type == LS_SHAPE_HULL && def.asset) record->asset = ls_asset_get_name(order.asset = def.asset);
    LS_TRY(ls_submit(world, LS_COMMAND_shape_create, &order));
    if (shape) *shape = (ls_shape){body, record->number};
    return LS_OK;
}

ls_result ls_check_shape(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    order->part = find_shape(&world->state, order->args.shape.body, order->args.shape.number);
    if (order->part != LS_NONE) return LS_OK;
    return LS_FAIL(&world->error, LS_ERROR_NOT_FOUND, "the body has no shape number %u", order->args.shape.number);
}

void ls_remove_shape(ls_world *world, uint32_t shape)
{
    ls_broad_phase_remove(&world->broad_phase, &world->state, shape);
    ls_unlink_shape(&world->state, shape);
    ls_table_remove(&world->state.tables[LS_SECTION_SHAPES], shape);
}

/* Whether the contact is the order's shape's. If so, and they touch, this wakes the other body. */
static bool disturb_contact(ls_world *world, const ls_order *order, uint32_t edge)
{
    const ls_constraint_link *link = constraint_link(&world->state, LS_CONTACTS, edge / 2);
    if (link->shapes[edge % 2] != order->part) return false;
    if (link->point_count) ls_disturb(world, body_across(&world->state, LS_CONTACTS, edge));
    return true;
}

void ls_do_shape_destroy(ls_world *world, const ls_order *order)
{
    LS_EACH_EDGE(edge, &world->state, LS_CONTACTS, order->bodies[0])
    if (disturb_contact(world, order, edge)) ls_contact_destroy(&world->state, edge / 2);
    ls_remove_shape(world, order->part);
    update_mass(world, order->bodies[0]);
}

void ls_do_shape_set_material(ls_world *world, const ls_order *order)
{
    ls_state *state = &world->state;
    ls_shape_record *shape = write_shape(state, order->part);
    shape->friction = order->args.shape.friction;
    shape->restitution = order->args.shape.restitution;
    ls_disturb(world, order->bodies[0]);
    LS_EACH_EDGE(edge, state, LS_CONTACTS, order->bodies[0])
    {
        if (!disturb_contact(world, order, edge)) continue;
        const uint32_t other = constraint_link(state, LS_CONTACTS, edge / 2)->shapes[1 - edge % 2];
        ls_contact_mix_materials(write_contact(state, edge / 2), shape, read_shape(state, other));
    }
}

static ls_result submit_for_shape(ls_world *world, ls_command_type type, ls_shape shape, float friction,
                                  float restitution)
{
    const uint32_t number = shape.number > UINT32_MAX ? UINT32_MAX : (uint32_t)shape.number;
    return ls_submit(world, type, &(ls_order){.args.shape = {shape.body.key, number, friction, restitution}});
}

ls_result ls_shape_destroy(ls_world *world, ls_shape shape)
{
    return submit_for_shape(world, LS_COMMAND_shape_destroy, shape, 0.0f, 0.0f);
}

ls_result ls_shape_set_material(ls_world *world, ls_shape shape, float friction, float restitution)
{
    return submit_for_shape(world, LS_COMMAND_shape_set_material, shape, friction, restitution);
}
