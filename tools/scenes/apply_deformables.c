#include "apply.h"

static ls_result create(ls_world *world, const ls_deformable_def *def, const ls_scene_deformable *wish)
{
    switch (wish->kind) {
    case LS_DEFORMABLE_PARTICLES: return ls_particles_create(world, def, &wish->particles, NULL);
    case LS_DEFORMABLE_CLOTH: return ls_cloth_create(world, def, &wish->cloth, NULL);
    case LS_DEFORMABLE_SOFT_BODY: return ls_soft_body_create(world, def, &wish->soft_body, NULL);
    default: return LS_ERROR_INVALID;
    }
}

/* If there is no such point, the call that follows says so. */
static ls_position place_of_point(const ls_world *world, ls_deformable deformable, uint32_t point)
{
    ls_deformable_def def = ls_deformable_default();
    ls_deformable_get(world, deformable, &def);
    ls_deformable_point(world, deformable, point, &def.position, NULL);
    return def.position;
}

static ls_result attach(ls_world *world, ls_position origin, const ls_scene_deformable *wish)
{
    const ls_deformable deformable = {wish->def.key};
    const ls_position anchor = wish->attachment.has_anchor ? ls_fixed_vec3_add(origin, wish->attachment.anchor)
                                                           : place_of_point(world, deformable, wish->attachment.point);
    return ls_deformable_attach(world, deformable, wish->attachment.point, wish->attachment.body, anchor,
                                wish->attachment.compliance);
}

static ls_result add_particles(ls_world *world, ls_position center, const ls_scene_deformable *wish)
{
    const ls_deformable system = {wish->def.key};
    return wish->batch.positions ? ls_particles_add(world, system, wish->batch.material, wish->batch.count, center,
                                                    wish->batch.positions, wish->batch.velocities)
                                 : ls_particles_fill(world, system, wish->batch.material, center,
                                                     wish->batch.half_extents, wish->batch.velocity);
}

ls_result scene_direct_deformable(ls_world *world, ls_position origin, ls_scene_op op, const ls_scene_deformable *wish)
{
    const ls_deformable deformable = {wish->def.key};
    ls_deformable_def def = wish->def;
    def.position = ls_fixed_vec3_add(origin, def.position);
    switch (op) {
    case LS_SCENE_CREATE_DEFORMABLE: return create(world, &def, wish);
    case LS_SCENE_DESTROY_DEFORMABLE: return ls_deformable_destroy(world, deformable);
    case LS_SCENE_SET_DEFORMABLE: return ls_deformable_set_options(world, deformable, &def);
    case LS_SCENE_PUSH_POINTS:
        return ls_deformable_push(world, deformable, ls_fixed_vec3_add(origin, wish->push.center), wish->push.radius,
                                  wish->push.velocity, wish->push.outward);
    case LS_SCENE_ATTACH_POINT: return attach(world, origin, wish);
    case LS_SCENE_DETACH_POINT: return ls_deformable_detach(world, deformable, wish->attachment.point);
    case LS_SCENE_SET_CLOTH: return ls_cloth_set(world, deformable, &wish->cloth);
    case LS_SCENE_SET_SOFT_BODY: return ls_soft_body_set(world, deformable, &wish->soft_body);
    case LS_SCENE_SET_SOFT_MATERIAL:
        return ls_soft_body_set_material(world, deformable, wish->tissue.first, wish->tissue.count, &wish->tissue.def);
    case LS_SCENE_SET_PARTICLES: return ls_particles_set(world, deformable, &wish->particles);
    case LS_SCENE_SET_PARTICLE_MATERIAL:
        return ls_particles_set_material(world, deformable, wish->material.number, &wish->material.def);
    case LS_SCENE_ADD_PARTICLES: return add_particles(world, ls_fixed_vec3_add(origin, wish->batch.center), wish);
    case LS_SCENE_REMOVE_PARTICLES:
        return ls_particles_remove_within(world, deformable, ls_fixed_vec3_add(origin, wish->batch.center),
                                          wish->batch.half_extents, wish->batch.material);
    default: return LS_ERROR_INVALID;
    }
}
