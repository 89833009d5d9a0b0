/* A body's mass: from its shapes, under what the caller has overridden. */
#include "core/geometry/mass.h"
#include "core/world/commands.h"

/* Keeps a needle's inertia about its axis above the rounding error of the other two. */
#define LEAST_INERTIA_SHARE 1e-6f
#define MOST_INERTIA 1e25f

/* With `by_volume`, of every shape at unit density. */
static ls_mass_sum sum_shapes(const ls_state *state, uint32_t body, bool by_volume)
{
    ls_mass_sum sum = {0};
    LS_EACH_SHAPE (shape, state, body) {
        const ls_shape_record *record = read_shape(state, shape);
        const float density = by_volume ? 1.0f : record->density;
        if (density > 0.0f && !(record->flags & LS_SHAPE_SENSOR))
            ls_mass_add(&sum, &shape_link(state, shape)->geometry, shape_pose(record), density);
    }
    return sum;
}

static ls_mass scaled_to(ls_mass mass, float total)
{
    mass.inertia = vec3_scale(vec3_scale(mass.inertia, 1.0f / mass.mass), total);
    mass.mass = total;
    return mass;
}

static ls_mass mass_of_shapes(const ls_state *state, uint32_t body)
{
    const ls_mass_sum sum = sum_shapes(state, body, false);
    if (sum.mass > 0.0f) return ls_mass_finish(&sum);
    const ls_mass_sum volume = sum_shapes(state, body, true);
    const float metre = read_settings(state)->tuning.length_scale;
    const ls_mass unit = {.mass = 1.0f, .inertia = vec3_all(metre * metre), .inertia_rotation = quat_identity()};
    return volume.mass > 0.0f ? scaled_to(ls_mass_finish(&volume), 1.0f) : unit;
}

static ls_mass overridden(ls_mass mass, const ls_mass_record *own)
{
    if (own->parts & LS_MASS_TOTAL) mass = scaled_to(mass, own->mass);
    if (own->parts & LS_MASS_CENTER) mass.center = own->center;
    if (own->parts & LS_MASS_INERTIA) {
        mass.inertia = own->inertia;
        mass.inertia_rotation = own->inertia_rotation;
    }
    return mass;
}

ls_mass ls_stored_mass(ls_mass mass)
{
    const ls_vec3 inertia = vec3_min(mass.inertia, vec3_all(MOST_INERTIA));
    const float largest = float_max(float_max(inertia.x, inertia.y), inertia.z);
    return (ls_mass){float_clamp(mass.mass, LS_MIN_MASS, LS_MAX_SHAPES_PER_BODY * LS_MAX_SHAPE_MASS),
                     vec3_stored(mass.center),
                     vec3_max(inertia, vec3_all(float_max(LEAST_INERTIA_SHARE * largest, LS_MIN_INERTIA))),
                     quat_stored(mass.inertia_rotation)};
}

void ls_update_mass(ls_world *world, uint32_t id)
{
    const ls_state *state = &world->state;
    ls_body_record *body = ls_disturb(world, id);
    const ls_vec3 old_center = body->center;
    body->mass = body->reach = 0.0f;
    body->center = body->inertia = vec3_all(0.0f);
    body->inertia_rotation = quat_identity();
    if (body->type != LS_BODY_DYNAMIC) return;

    const ls_mass_record *own = find_record(state, LS_SECTION_MASSES, &body->key);
    const ls_mass mass = ls_stored_mass(own ? overridden(mass_of_shapes(state, id), own) : mass_of_shapes(state, id));
    body->mass = mass.mass;
    body->center = mass.center;
    /* A body that is still being built keeps the velocity that it was given, whatever the order of its shapes. */
    if (body->simulated) {
        const ls_vec3 moved = quat_rotate(body->rotation, vec3_sub(body->center, old_center)),
                      most = vec3_all(LS_MAX_VELOCITY);
        body->velocity = vec3_stored(vec3_max(
            vec3_min(vec3_add(body->velocity, vec3_cross(body->angular_velocity, moved)), most), vec3_neg(most)));
    }
    body->inertia = mass.inertia;
    body->inertia_rotation = mass.inertia_rotation;
    LS_EACH_SHAPE (shape, state, id) {
        const float offset = vec3_length(vec3_sub(read_shape(state, shape)->position, body->center));
        body->reach = float_max(body->reach, offset + ls_geometry_reach(&shape_link(state, shape)->geometry));
    }
}

ls_result ls_check_mass_record(const ls_mass_record *own, ls_error *error)
{
    if (own->parts & LS_MASS_TOTAL && own->mass < LS_MIN_MASS)
        return LS_FAIL(error, LS_ERROR_INVALID, "mass is %g; it must be at least %g", (double)own->mass,
                       (double)LS_MIN_MASS);
    if (!(own->parts & LS_MASS_INERTIA)) return LS_OK;
    if (float_min(float_min(own->inertia.x, own->inertia.y), own->inertia.z) < LS_MIN_INERTIA)
        return LS_FAIL(error, LS_ERROR_INVALID, "inertia must be above 0 on each axis; to stop turning, lock the axis");
    return ls_check_rotation(own->inertia_rotation, error);
}

ls_result ls_check_mass(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_body(world, order));
    LS_TRY(ls_check_mass_record(&order->args.mass, &world->error));
    return ls_world_make_room(world, LS_SECTION_MASSES, 1);
}

void ls_do_body_override_mass(ls_world *world, const ls_order *order)
{
    ls_mass_record own = order->args.mass;
    if (own.parts & LS_MASS_INERTIA) own.inertia_rotation = ls_unit_rotation(own.inertia_rotation);
    if (own.parts)
        ls_table_put(&world->state.tables[LS_SECTION_MASSES], &own);
    else
        ls_table_erase(&world->state.tables[LS_SECTION_MASSES], &own);
    ls_update_mass(world, order->bodies[0]);
}

ls_result ls_body_override_mass(ls_world *world, ls_body body, uint32_t parts, const ls_mass *mass)
{
    LS_TRY(ls_world_check_writable(world));
    if (parts && !mass) return LS_FAIL(&world->error, LS_ERROR_INVALID, "the ls_mass is NULL");
    ls_order order = {.args.mass = {.body = body.key, .parts = parts}};
    if (parts & LS_MASS_TOTAL) order.args.mass.mass = mass->mass;
    if (parts & LS_MASS_CENTER) order.args.mass.center = mass->center;
    if (parts & LS_MASS_INERTIA) {
        order.args.mass.inertia = mass->inertia;
        order.args.mass.inertia_rotation = mass->inertia_rotation;
    }
    return ls_submit(world, LS_COMMAND_body_override_mass, &order);
}
