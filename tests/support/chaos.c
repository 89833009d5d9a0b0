#include "support/chaos.h"

#include "support/chaos_joints.h"
#include "support/chaos_options.h"
#include "support/worlds.h"

enum { PERIOD = 200, SPELL = 80 };

static ls_result create_shape(dice *d, ls_body body)
{
    const ls_shape_def def = chaos_shape(d);
    return ls_shape_create(d->world, body, &def, NULL);
}

static ls_result create_body(dice *d, ls_body body)
{
    ls_body_def def = ls_body_default();
    def.key = body.key > LS_MAX_KEY ? 0 : body.key;
    def.type = below(d, 6) ? LS_BODY_DYNAMIC : below(d, 2);
    def.name = below(d, 4) ? NULL : "crate";
    def.position = place(d);
    def.rotation = rotation(d);
    def.linear_damping = up_to(d, 2);
    def.angular_damping = up_to(d, 8);
    if (below(d, 2)) chaos_choose_options(d, &def);
    if (def.type == LS_BODY_DYNAMIC) def.velocity = vector(d, 2);
    const ls_result result = ls_body_create(d->world, &def, &body);
    return result == LS_OK ? create_shape(d, body) : result;
}

static ls_result change_settings(dice *d)
{
    ls_settings settings = ls_world_default().settings;
    settings.substeps = below(d, 7);
    settings.sleep = below(d, 8) != 0;
    settings.sleep_speed = 0.25f;
    settings.solver = below(d, 6) ? LS_SOLVER_TGS : LS_SOLVER_PGS;
    if (!below(d, 4)) settings.gravity.x = 0.25f;
    return ls_world_set_settings(d->world, &settings);
}

static ls_result any_command(dice *d)
{
    ls_world *world = d->world;
    const ls_body body = {any_key(d)};
    const ls_shape shape = {body, below(d, 4)};
    const ls_vec3 small = vector(d, 1), large = vector(d, 128);
    const ls_position at = place(d);
    const float share = up_to(d, 1);
    if (!below(d, 3)) return chaos_change_something(d, body);
    switch (below(d, 26)) {
    case 0:
    case 1: return ls_body_destroy(world, body);
    case 2: return ls_body_set_pose(world, body, at, rotation(d));
    case 3: return ls_body_set_velocity(world, body, below(d, 2) ? small : (ls_vec3){-0.0f, 0, 0});
    case 4: return ls_body_set_angular_velocity(world, body, below(d, 2) ? small : (ls_vec3){0, 0, 0});
    case 5: return ls_body_set_damping(world, body, share, 4);
    case 6: return ls_body_apply_impulse(world, body, large);
    case 7: return ls_body_apply_impulse_at(world, body, small, at);
    case 8: return ls_body_apply_angular_impulse(world, body, small);
    case 9: return ls_body_apply_force(world, body, large);
    case 10: return ls_body_apply_force_at(world, body, large, at);
    case 11: return ls_body_apply_torque(world, body, large);
    case 12:
    case 13: return create_shape(d, body);
    case 14: return ls_shape_destroy(world, shape);
    case 15: return ls_shape_set_material(world, shape, share, share / 2);
    case 16: return chaos_create_joint(d, body, (ls_body){any_key(d)});
    case 17: return chaos_change_joint(d);
    case 18: return below(d, 8) ? LS_OK : change_settings(d);
    default: return create_body(d, body);
    }
}

chaos chaos_create(uint64_t seed)
{
    chaos source = {.seed = seed};
    for (int i = 0; i < CHAOS_MESH; ++i) source.assets[i] = new_rock((uint64_t)i);
    source.assets[CHAOS_MESH] = chaos_cook_mesh();
    source.assets[CHAOS_FIELD] = chaos_cook_field();
    return source;
}

void chaos_destroy(chaos *source)
{
    for (int i = 0; i < CHAOS_ASSETS; ++i) ls_asset_release(source->assets[i]);
}

uint64_t chaos_apply(const chaos *source, ls_world *world)
{
    const uint64_t step = ls_world_step_number(world);
    dice d = {source, world, ls_random_from_seed(source->seed << 32 | step)};
    if (step == 0) chaos_lay_floor(source, world);
    uint64_t digest = 0;
    for (uint32_t count = step % PERIOD < SPELL ? below(&d, 12) : !below(&d, 20); count > 0; --count)
        digest = digest * 31 + (uint64_t)any_command(&d) + 1;
    return digest;
}
