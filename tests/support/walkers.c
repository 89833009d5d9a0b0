#include "support/walkers.h"

rig rig_open(int variant)
{
    rig r = {.def = ls_character_default(), .variant = variant, .frame = {0, 0, 0, 1}, .scale = 1};
    r.def.kind = variant & RIG_BOX ? LS_CHARACTER_BOX : LS_CHARACTER_CAPSULE;
    if (variant & RIG_ASKEW) {
        r.frame = ls_quat_from_axis_angle((ls_vec3){1, 0.4f, -2}, 2);
        r.scale = 100;
        r.origin = ls_position_from_doubles(3e8, -1e7, 5e4);
    }
    ls_world_def def = ls_world_default();
    must(ls_settings_scale_lengths(&def.settings, r.scale));
    def.settings.gravity = rig_vector(&r, 0, -GRAVITY, 0);
    must(ls_world_create(&def, &r.world));
    return r;
}

rig rig_open_furnished(int variant)
{
    rig r = rig_open(variant);
    rig_wall(&r, (spot){-30, -1, -30}, (spot){30, 0, 30});
    rig_walker(&r, 0, 0, 0);
    run_steps(r.world, 1);
    return r;
}

void rig_close(rig *r)
{
    ls_world_destroy(r->world);
}

static ls_vec3 scaled(const rig *r, double x, double y, double z)
{
    return (ls_vec3){(float)x * r->scale, (float)y * r->scale, (float)z * r->scale};
}

ls_vec3 rig_vector(const rig *r, double x, double y, double z)
{
    return ls_quat_rotate(r->frame, scaled(r, x, y, z));
}

ls_position rig_position(const rig *r, double x, double y, double z)
{
    return ls_position_offset(r->origin, rig_vector(r, x, y, z));
}

spot rig_spot(const rig *r, ls_vec3 v)
{
    const ls_vec3 back = ls_quat_rotate((ls_quat){r->frame.x, r->frame.y, r->frame.z, -r->frame.w}, v);
    return spot_of((ls_vec3){back.x / r->scale, back.y / r->scale, back.z / r->scale});
}

spot rig_place_of(const rig *r, ls_body body)
{
    return rig_spot(r, ls_position_difference(state_of(r->world, body).position, r->origin));
}

static ls_body_def body_in(const rig *r, uint32_t type, double x, double y, double z)
{
    ls_body_def def = body_at(type, 0, 0, 0);
    def.position = rig_position(r, x, y, z);
    def.rotation = r->frame;
    return def;
}

static ls_body add_box(const rig *r, ls_body_def def, ls_vec3 half, ls_vec3 offset)
{
    static const uint32_t corners[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    ls_shape_def shape = ls_shape_box(half.x, half.y, half.z);
    if (r->variant & RIG_MESHES && def.type != LS_BODY_DYNAMIC) {
        ls_vec3 vertices[8];
        for (int i = 0; i < 8; ++i)
            vertices[i] = (ls_vec3){i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
        const ls_mesh_def mesh = {sizeof mesh, 8, vertices, corners, NULL, 12};
        shape = ls_shape_mesh(NULL);
        must(ls_mesh_create(&mesh, NULL, &shape.asset, NULL));
    }
    shape.position = offset;
    const ls_body body = add_solid(r->world, def, shape);
    ls_asset_release(shape.asset);
    return body;
}

ls_body rig_block(const rig *r, uint32_t type, spot lower, spot upper)
{
    return add_box(r, body_in(r, type, (lower.x + upper.x) / 2, (lower.y + upper.y) / 2, (lower.z + upper.z) / 2),
                   scaled(r, (upper.x - lower.x) / 2, (upper.y - lower.y) / 2, (upper.z - lower.z) / 2),
                   (ls_vec3){0, 0, 0});
}

ls_body rig_wall(const rig *r, spot lower, spot upper)
{
    return rig_block(r, LS_BODY_STATIC, lower, upper);
}

ls_body rig_ramp(const rig *r, double x, double y, double degrees)
{
    ls_body_def def = body_in(r, LS_BODY_STATIC, x, y, 0);
    def.rotation = ls_quat_mul(r->frame, ls_quat_from_axis_angle((ls_vec3){0, 0, 1}, (float)DEGREES(degrees)));
    return add_box(r, def, scaled(r, 10, 0.5, 10), scaled(r, 0, -0.5, 0));
}

ls_body rig_crate(const rig *r, spot lower, spot upper, float kilograms, float friction)
{
    const ls_body crate = rig_block(r, LS_BODY_DYNAMIC, lower, upper);
    ls_shape_def def = ls_shape_default(LS_SHAPE_BOX);
    must(ls_shape_get(r->world, (ls_shape){crate, 1}, &def));
    def.density = kilograms / (8 * def.half_extents.x * def.half_extents.y * def.half_extents.z);
    def.friction = friction;
    def.friction_combine = LS_COMBINE_MIN;
    must(ls_shape_set(r->world, (ls_shape){crate, 1}, &def));
    return crate;
}

ls_body rig_walker(rig *r, double x, double y, double z)
{
    const ls_body_def body = body_in(r, LS_BODY_KINEMATIC, x, y, z);
    ls_character_def def = r->def;
    must(ls_character_scale_lengths(&def, r->scale));
    must(ls_body_create(r->world, &body, &r->walker));
    must(ls_character_create(r->world, r->walker, &def));
    return r->walker;
}

spot rig_walk(const rig *r, double x, double z, int steps)
{
    must(ls_character_set_velocity(r->world, r->walker, rig_vector(r, x, 0, z)));
    run_steps(r->world, steps);
    return rig_place_of(r, r->walker);
}

ls_character_state walker_state(const rig *r)
{
    ls_character_state state = {.size = sizeof state};
    must(ls_character_get_state(r->world, r->walker, &state));
    return state;
}
