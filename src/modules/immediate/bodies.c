/* The caller's bodies and shapes, as records. */
#include "core/base/float_mode.h"
#include "core/geometry/mass.h"
#include "core/state/graph.h"
#include "core/world/commands.h"
#include "core/world/definitions.h"
#include "modules/immediate/context.h"

enum { ALL_LOCKS = 2 * LS_BODY_LOCK_TURN_Z - 1 };

void ls_immediate_body_init(ls_immediate_body *body, ls_position position)
{
    const ls_body_def usual = ls_body_default();
    if (!body) return;
    *body = (ls_immediate_body){.position = position,
                                .rotation = usual.rotation,
                                .mass.inertia_rotation = quat_identity(),
                                .linear_damping = usual.linear_damping,
                                .angular_damping = usual.angular_damping,
                                .gravity_scale = usual.gravity_scale};
}

ls_result ls_admit_shape(const ls_shape_def *given, uint32_t body_type, ls_shape_record *shape, ls_geometry *geometry,
                         ls_error *error)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_SPHERE);
    LS_TRY(ls_read_definition(given, &def, sizeof def, "ls_shape_def", error));
    const ls_asset *asset = type_has_asset(def.type) ? def.asset : NULL;
    *shape = ls_shape_record_of(0, &def);
    LS_TRY(ls_admit_record(LS_SECTION_SHAPES, shape, error));
    LS_TRY(ls_admit_rotation(&shape->rotation, error));
    LS_TRY(ls_check_geometry(shape, asset, body_type, error));
    *geometry = ls_shape_geometry(shape, asset);
    return LS_OK;
}

static LS_NOINLINE ls_result weigh(const ls_shape_def *shapes, uint32_t count, ls_mass *mass, ls_error *error)
{
    ls_mass_sum sum = {0};
    for (uint32_t i = 0; i < count; ++i) {
        /* The caller's definitions may be those of an earlier release, and so shorter. */
        const ls_shape_def *def = (const ls_shape_def *)(const void *)((const char *)shapes + (size_t)i * shapes->size);
        ls_shape_record shape = {0};
        ls_geometry geometry;
        LS_TRY(ls_blame_item(ls_admit_shape(def, LS_BODY_DYNAMIC, &shape, &geometry, error), "shapes", i, error));
        if (shape.density > 0.0f && !(shape.flags & LS_SHAPE_SENSOR))
            ls_mass_add(&sum, &geometry, shape_pose(&shape), shape.density);
    }
    if (!(sum.mass > 0.0f)) return LS_FAIL(error, LS_ERROR_INVALID, "the shapes have no mass");
    *mass = ls_stored_mass(ls_mass_finish(&sum));
    return LS_OK;
}

ls_result ls_immediate_mass(const ls_shape_def *shapes, uint32_t count, ls_mass *mass, ls_error *error)
{
    if (!shapes || !mass) return LS_FAIL(error, LS_ERROR_INVALID, "the shapes, or the place for their mass, are NULL");
    if (count > LS_MAX_SHAPES_PER_BODY)
        return LS_FAIL(error, LS_ERROR_LIMIT, "a body has at most %d shapes", LS_MAX_SHAPES_PER_BODY);
    const ls_float_mode mode = ls_float_mode_enter();
    const ls_result result = weigh(shapes, count, mass, error);
    ls_float_mode_leave(mode);
    return result;
}

static ls_result load_mass(ls_mass mass, ls_body_record *body, ls_error *error)
{
    const ls_mass_record given = {
        0, LS_MASS_TOTAL | LS_MASS_INERTIA, mass.mass, mass.center, mass.inertia, mass.inertia_rotation};
    LS_TRY(ls_admit_rotation(&mass.inertia_rotation, error));
    LS_TRY(ls_check_mass_record(&given, error));
    body->type = LS_BODY_DYNAMIC;
    body->mass = mass.mass;
    body->center = mass.center;
    body->inertia = mass.inertia;
    body->inertia_rotation = mass.inertia_rotation;
    return LS_OK;
}

static ls_result load_body(const ls_immediate_body *given, const ls_body_options *options, ls_body_record *body,
                           ls_error *error)
{
    *body = (ls_body_record){.position = given->position,
                             .rotation = given->rotation,
                             .velocity = given->velocity,
                             .angular_velocity = given->angular_velocity,
                             .force = given->force,
                             .torque = given->torque,
                             .linear_damping = given->linear_damping,
                             .angular_damping = given->angular_damping,
                             .inertia_rotation = quat_identity(),
                             .type = LS_BODY_KINEMATIC,
                             .options = *options};
    body->options.gravity_scale = given->gravity_scale;
    body->options.flags = given->flags;
    LS_CHECK_RESERVED(given->reserved, "ls_immediate_body", error);
    if (given->flags & ~(uint32_t)ALL_LOCKS) return LS_FAIL(error, LS_ERROR_INVALID, "flags may hold only locks");
    LS_TRY(ls_admit_rotation(&body->rotation, error));
    if (given->mass.mass != 0.0f) LS_TRY(load_mass(given->mass, body, error));
    LS_TRY(ls_admit_record(LS_SECTION_BODIES, body, error));
    if (body->type == LS_BODY_DYNAMIC)
        body->inertia = ls_stored_mass((ls_mass){.inertia = body->inertia}).inertia;
    else if (!body_has_velocity(body))
        body->type = LS_BODY_STATIC;
    return LS_OK;
}

ls_result ls_immediate_load_bodies(ls_immediate *immediate, ls_error *error)
{
    const ls_body_def usual = ls_body_default();
    const ls_body_options options = ls_options_of(&usual);
    if (!LS_RESIZE(&immediate->allocator, immediate->bodies, immediate->scene.body_count))
        return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < immediate->bodies.count; ++i)
        LS_TRY(ls_blame_item(load_body(&immediate->scene.bodies[i], &options, &immediate->bodies.items[i], error),
                             "bodies", i, error));
    return LS_OK;
}

void ls_immediate_store_bodies(const ls_immediate *immediate)
{
    for (uint32_t i = 0; i < immediate->bodies.count; ++i) {
        const ls_body_record *body = &immediate->bodies.items[i];
        ls_immediate_body *moved = &immediate->scene.bodies[i];
        moved->force = moved->torque = vec3_all(0.0f);
        if (body->type == LS_BODY_STATIC) continue;
        moved->position = body->position;
        moved->rotation = body->rotation;
        moved->velocity = body->velocity;
        moved->angular_velocity = body->angular_velocity;
    }
}
