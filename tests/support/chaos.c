#include "support/chaos.h"

#include "support/worlds.h"

#include <math.h>

enum { KEYS = 70, FLOOR_KEY = 1000, PERIOD = 200, SPELL = 80 };

/* Each number is drawn in a statement of its own, as C leaves the order of arguments open. */
typedef struct dice {
    const chaos *source;
    ls_world *world;
    ls_random random;
} dice;

static uint32_t below(dice *d, uint32_t limit)
{
    return (uint32_t)ls_random_below(&d->random, limit);
}

/* Exact, so that the caller's rounding mode cannot change it. `most` is a power of two. */
static float up_to(dice *d, float most)
{
    return (float)(1 + below(d, 256)) / 256 * most;
}

static ls_vec3 vector(dice *d, float most)
{
    float parts[3];
    for (int i = 0; i < 3; ++i) parts[i] = (float)ls_random_int(&d->random, -256, 256) / 256 * most;
    if (!below(d, 200)) parts[below(d, 3)] = NAN;
    return (ls_vec3){parts[0], parts[1], parts[2]};
}

static ls_quat rotation(dice *d)
{
    const ls_vec3 v = vector(d, 1);
    return below(d, 3) ? (ls_quat){v.x, v.y, v.z, 0.5f} : (ls_quat){0, 0, 0, 1};
}

static ls_position place(dice *d)
{
    ls_position at = d->source->origin;
    at.x += ls_random_fixed(&d->random, -3 * LS_FIXED_ONE, 3 * LS_FIXED_ONE);
    at.y += ls_random_fixed(&d->random, 0, 3 * LS_FIXED_ONE);
    at.z += ls_random_fixed(&d->random, -3 * LS_FIXED_ONE, 3 * LS_FIXED_ONE);
    return at;
}

static uint64_t any_key(dice *d)
{
    return below(d, 10) ? 1 + below(d, KEYS) : LS_MAX_KEY + 1 + below(d, KEYS / 4);
}

static ls_result create_shape(dice *d, ls_body body)
{
    ls_shape_def def = ls_shape_default(below(d, LS_SHAPE_CYLINDER));
    def.radius = 0.125f + up_to(d, 0.5f);
    def.half_height = up_to(d, 0.5f);
    def.half_extents = (ls_vec3){def.radius, 0.25f, 0.125f + def.half_height};
    def.asset = d->source->rocks[below(d, CHAOS_ROCKS)];
    def.number = below(d, 4);
    def.density = up_to(d, 1024);
    def.friction = up_to(d, 1);
    def.restitution = below(d, 4) ? 0 : up_to(d, 1);
    if (!below(d, 3)) {
        def.position = vector(d, 0.5f);
        def.rotation = rotation(d);
    }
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
    if (def.type == LS_BODY_DYNAMIC) def.velocity = vector(d, 2);
    const ls_result result = ls_body_create(d->world, &def, &body);
    return result == LS_OK ? create_shape(d, body) : result;
}

static ls_result create_joint(dice *d, ls_body body)
{
    ls_joint_def def = ls_joint_ball(body, (ls_body){any_key(d)});
    ls_body_state state;
    def.key = below(d, KEYS / 4);
    def.collide = below(d, 2);
    def.anchor_a = vector(d, 0.5f);
    if (ls_body_get_state(d->world, body, &state) == LS_OK &&
        ls_body_world_point(d->world, body, def.anchor_a, &state.position) == LS_OK)
        ls_body_local_point(d->world, def.body_b, state.position, &def.anchor_b);
    return ls_joint_create(d->world, &def, NULL);
}

static ls_result change_settings(dice *d)
{
    ls_settings settings = ls_world_default().settings;
    settings.substeps = below(d, 7);
    settings.sleep = below(d, 8) != 0;
    settings.sleep_speed = 0.25f;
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
    case 16: return create_joint(d, body);
    case 17: return ls_joint_destroy(world, (ls_joint){body.key / 2});
    case 18: return below(d, 8) ? LS_OK : change_settings(d);
    default: return create_body(d, body);
    }
}

chaos chaos_create(uint64_t seed)
{
    chaos source = {.seed = seed};
    for (int i = 0; i < CHAOS_ROCKS; ++i) source.rocks[i] = new_rock((uint64_t)i);
    return source;
}

void chaos_destroy(chaos *source)
{
    for (int i = 0; i < CHAOS_ROCKS; ++i) ls_asset_release(source->rocks[i]);
}

static void lay_floor(const chaos *source, ls_world *world)
{
    ls_body_def def = ls_body_default();
    def.type = LS_BODY_STATIC;
    def.key = FLOOR_KEY;
    def.position = source->origin;
    const ls_shape_def plane = ls_shape_plane();
    ls_body_create(world, &def, NULL);
    ls_shape_create(world, (ls_body){FLOOR_KEY}, &plane, NULL);
}

uint64_t chaos_apply(const chaos *source, ls_world *world)
{
    const uint64_t step = ls_world_step_number(world);
    dice d = {source, world, ls_random_from_seed(source->seed << 32 | step)};
    if (step == 0) lay_floor(source, world);
    uint64_t digest = 0;
    for (uint32_t count = step % PERIOD < SPELL ? below(&d, 8) : !below(&d, 20); count > 0; --count)
        digest = digest * 31 + (uint64_t)any_command(&d) + 1;
    return digest;
}
