/* Gives a world the commands of a plan, at some place and under some keys. */
#include "core/base/error.h"
#include "core/base/float_mode.h"
#include "gltf/plan.h"

#include <stdio.h>
#include <string.h>

/* The engine locks the world's axes, and inertia is about the body's. They agree where the body can turn about none, or
 * about one alone that is also the world's. */
static uint32_t turning_locks(const planned_body *body, dquat rotation)
{
    const uint32_t all = LS_BODY_LOCK_TURN_X | LS_BODY_LOCK_TURN_Y | LS_BODY_LOCK_TURN_Z, free = 7 & ~body->unturning;
    if (free == 0) return all;
    if (free & (free - 1)) return 0;
    const dvec axis =
        dquat_rotate(dquat_mul(rotation, widen_quat(body->mass.inertia_rotation)), dvec_axis(lowest_bit(free)));
    for (uint32_t i = 0; i < 3; ++i)
        if (dvec_length(dvec_cross(axis, dvec_axis(i))) < 1e-5) return all & ~((uint32_t)LS_BODY_LOCK_TURN_X << i);
    return 0;
}

static ls_result create_body(const planned_body *body, const ls_gltf_placement *placement, ls_world *world)
{
    const dquat turn = dquat_normalize(widen_quat(placement->rotation)), rotation = dquat_mul(turn, body->rotation);
    const dvec offset = dquat_rotate(turn, body->position);
    ls_body_def def = body->def;
    def.key += placement->first_key;
    def.position = ls_fixed_vec3_add(placement->position, ls_position_from_doubles(offset.x, offset.y, offset.z));
    def.rotation = narrow_quat(rotation);
    def.velocity = narrow_vec(dquat_rotate(turn, body->velocity));
    def.angular_velocity = narrow_vec(dquat_rotate(turn, body->angular_velocity));
    def.flags |= turning_locks(body, rotation);
    LS_TRY(ls_body_create(world, &def, NULL));
    return body->mass_parts ? ls_body_override_mass(world, (ls_body){def.key}, body->mass_parts, &body->mass) : LS_OK;
}

LS_NOINLINE ls_result ls_gltf_create_bodies(const ls_gltf *gltf, const ls_gltf_placement *placement, ls_world *world,
                                            uint32_t *node)
{
    for (uint32_t i = 0; i < gltf->bodies.count; ++i) {
        *node = (uint32_t)gltf->bodies.items[i].def.key;
        LS_TRY(create_body(&gltf->bodies.items[i], placement, world));
    }
    for (uint32_t i = 0; i < gltf->shapes.count; ++i) {
        const planned_shape *shape = &gltf->shapes.items[i];
        *node = shape->node;
        LS_TRY(ls_shape_create(world, (ls_body){placement->first_key + shape->body_node}, &shape->def, NULL));
    }
    return LS_OK;
}

static ls_result create_joint(const planned_joint *planned, uint64_t first_key, ls_world *world)
{
    ls_joint_def def = planned->def;
    def.key += first_key;
    def.body_a.key += first_key;
    def.body_b.key += first_key;
    ls_joint joint;
    LS_TRY(ls_joint_create(world, &def, &joint));
    for (uint32_t axis = 0; axis < LS_AXIS_COUNT; ++axis)
        if (planned->limited >> axis & 1) LS_TRY(ls_joint_set_limit(world, joint, axis, planned->limits[axis]));
    for (uint32_t axis = 0; axis < LS_AXIS_DISTANCE; ++axis) {
        if (planned->springs[axis].hertz > 0) LS_TRY(ls_joint_set_spring(world, joint, axis, planned->springs[axis]));
        if (planned->motors[axis].max_force != 0) LS_TRY(ls_joint_set_motor(world, joint, axis, planned->motors[axis]));
    }
    return LS_OK;
}

ls_result ls_gltf_create_joints(const ls_gltf *gltf, const ls_gltf_placement *placement, ls_world *world,
                                uint32_t *node)
{
    for (uint32_t i = 0; i < gltf->joints.count; ++i) {
        *node = gltf->joints.items[i].node;
        LS_TRY(create_joint(&gltf->joints.items[i], placement->first_key, world));
    }
    return LS_OK;
}

const char *ls_gltf_refusal(const ls_world *world)
{
    const char *message = ls_world_error(world), *colon = strstr(message, ": ");
    return colon ? colon + 2 : message;
}

static LS_NOINLINE ls_result fill(const ls_gltf *gltf, const ls_gltf_placement *placement, ls_world *workshop,
                                  ls_error *error)
{
    const double length = dquat_dot(widen_quat(placement->rotation), widen_quat(placement->rotation));
    if (!(length > 1e-12 && length < 1e80))
        return ls_gltf_refuse(error, LS_ERROR_INVALID, "the placement's rotation is zero, or not finite");
    uint32_t node = 0;
    ls_result result = ls_gltf_create_bodies(gltf, placement, workshop, &node);
    if (result == LS_OK) result = ls_gltf_create_joints(gltf, placement, workshop, &node);
    if (result == LS_OK || !error) return result;
    const size_t start = ls_gltf_label(error->message, node, gltf->nodes.items[node].name);
    (void)snprintf(error->message + start, sizeof error->message - start, "%s", ls_gltf_refusal(workshop));
    return error->code = result;
}

ls_result ls_gltf_create_bundle(const ls_gltf *gltf, const ls_gltf_placement *placement, ls_bundle **bundle,
                                ls_error *error)
{
    if (bundle) *bundle = NULL;
    if (!gltf || !bundle)
        return ls_gltf_refuse(error, LS_ERROR_INVALID, "the file or the place for the bundle is NULL");
    ls_gltf_placement place = ls_gltf_placement_default();
    if (placement && !ls_gltf_copy_sized(&place, placement))
        return ls_gltf_refuse(error, LS_ERROR_INVALID, "start the placement from ls_gltf_placement_default");
    if (place.first_key == 0 || place.first_key > LS_MAX_KEY - gltf->key_count + 1)
        return ls_gltf_refuse(error, LS_ERROR_INVALID, "the placement's keys must all be from 1 to LS_MAX_KEY");

    ls_world *workshop = NULL;
    LS_TRY(ls_bundle_create(NULL, bundle, &workshop, error));
    const ls_float_mode callers = ls_float_mode_enter();
    ls_result result = fill(gltf, &place, workshop, error);
    ls_float_mode_leave(callers);
    if (result == LS_OK) result = ls_bundle_finish(*bundle, error);
    if (result == LS_OK) return LS_OK;
    ls_bundle_destroy(*bundle);
    *bundle = NULL;
    return result;
}
