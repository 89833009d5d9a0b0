#include "support/chaos.h"

#include "support/chaos_joints.h"
#include "support/chaos_options.h"
#include "support/chaos_parts.h"
#include "support/expect.h"
#include "support/worlds.h"

enum { PERIOD = 200, SPELL = 80 };

static ls_result create_shape(dice *d, ls_body body)
{
    const ls_shape_def def = chaos_shape(d);
    return ls_shape_create(d->world, body, &def, NULL);
}

static ls_result create_body_of_type(dice *d, ls_body body, uint32_t type)
{
    ls_body_def def = ls_body_default();
    def.key = body.key > LS_MAX_KEY ? 0 : body.key;
    def.type = type;
    def.name = below(d, 4) ? NULL : &"a crate"[below(d, 3)];
    def.position = place(d);
    def.rotation = rotation(d);
    def.linear_damping = up_to(d, 2);
    def.angular_damping = up_to(d, 8);
    if (below(d, 2)) chaos_choose_options(d, &def);
    if (def.type == LS_BODY_DYNAMIC) def.velocity = vector(d, 2);
    const ls_result result = ls_body_create(d->world, &def, &body);
    return result == LS_OK ? create_shape(d, body) : result;
}

static ls_result create_body(dice *d, ls_body body)
{
    return create_body_of_type(d, body, below(d, 6) ? LS_BODY_DYNAMIC : below(d, 2));
}

/* From outside, to pass a place among the others within a step or two. */
static ls_result shoot(dice *d, ls_body body)
{
    ls_body_def def = ls_body_default();
    ls_vec3 from = vector(d, 4);
    from.y = fabsf(from.y);
    const float pace = -16 * (float)(1 + below(d, 4));
    if (ls_body_get(d->world, body, &def) != LS_OK) return create_body(d, body);
    def.flags |= below(d, 2) * LS_BODY_BULLET;
    note(d, ls_body_set_options(d->world, body, &def));
    const ls_position start = ls_position_offset(place(d), isnan(from.x + from.y + from.z) ? (ls_vec3){0, 0, 0} : from);
    note(d, ls_body_set_pose(d->world, body, start, def.rotation));
    return ls_body_set_velocity(d->world, body, (ls_vec3){pace * from.x, pace * from.y, pace * from.z});
}

static ls_result join(dice *d, ls_body body)
{
    const ls_body other = {any_key(d)};
    const uint64_t key = any_key(d);
    return chaos_create_joint(d, key > LS_MAX_KEY ? 0 : key, body, other);
}

static ls_result stream(dice *d)
{
    ls_bundle *bundle = NULL;
    dice builder = *d;
    EXPECT(ls_bundle_create(NULL, &bundle, &builder.world, NULL) == LS_OK);
    const uint64_t first = key_number(d->source, d->source->keys);
    /* A bundle of static bodies alone is scenery, which is added by another path. */
    if (below(d, 2)) {
        for (uint64_t key = first; key < first + BUNDLE_KEYS; ++key)
            create_body_of_type(&builder, (ls_body){key}, LS_BODY_STATIC);
    } else {
        for (uint64_t key = first; key < first + BUNDLE_KEYS; ++key) create_body(&builder, (ls_body){key});
        chaos_create_joint(&builder, first, (ls_body){first}, (ls_body){first + 1});
    }
    EXPECT(ls_bundle_finish(bundle, NULL) == LS_OK);
    if (below(d, 2)) note(d, ls_world_remove_bundle(d->world, bundle));
    const ls_result result = below(d, 4) ? ls_world_add_bundle(d->world, bundle) : LS_OK;
    ls_bundle_destroy(bundle);
    return result;
}

static ls_result change_settings(dice *d)
{
    ls_settings now = {.size = sizeof now}, settings = ls_world_default().settings;
    EXPECT(ls_world_get_settings(d->world, &now) == LS_OK);
    settings.length_scale = now.length_scale;
    settings.substeps = below(d, 7);
    settings.sleep = below(d, 8) != 0;
    settings.sleep_speed = 0.25f;
    settings.solver = below(d, 6) ? LS_SOLVER_TGS : LS_SOLVER_PGS;
    if (below(d, 3)) return ls_world_set_settings(d->world, &settings);
    settings.gravity = vector(d, 0.25f);
    settings.gravity.y -= 10;
    settings.rate = 30 + below(d, 90);
    settings.iterations = 1 + below(d, 2);
    float *const values[] = {&settings.contact_damping, &settings.joint_damping, &settings.max_push_speed,
                             &settings.restitution_threshold, &settings.hit_threshold};
    for (size_t i = 0; i < sizeof values / sizeof *values; ++i) *values[i] = up_to(d, 4);
    settings.contact_hertz = 16 + up_to(d, 64);
    settings.joint_hertz = 16 + up_to(d, 64);
    settings.max_speed = up_to(d, 512);
    settings.max_angular_speed = up_to(d, 256);
    settings.sleep_time = up_to(d, 0.5f);
    return ls_world_set_settings(d->world, &settings);
}

ls_result chaos_any_command(dice *d)
{
    ls_world *world = d->world;
    const ls_body body = {any_key(d)};
    const ls_shape shape = {body, below(d, 4)};
    const ls_vec3 small = vector(d, 1), large = vector(d, 128);
    const ls_position at = place(d);
    const float share = up_to(d, 1);
    if (d->source->deformed && below(d, 2)) return chaos_direct_deformable(d);
    if (d->source->linked ? below(d, 2) : !below(d, 24)) return chaos_direct_linkage(d);
    if (d->source->motorised ? below(d, 2) : !below(d, 12)) return chaos_direct_vehicle(d);
    if (d->source->peopled ? below(d, 2) : !below(d, 8)) return chaos_direct_character(d);
    if (!below(d, d->source->seed % 5 == 2 ? 3 : 32)) return chaos_destroy_something(d);
    if (!below(d, 3)) return chaos_change_something(d, body);
    switch (below(d, 29)) {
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
    case 16: return join(d, body);
    case 17:
    case 18: return chaos_change_joint(d);
    case 19: return below(d, 6) || d->source->guest ? LS_OK : change_settings(d);
    case 20: return below(d, 2) ? LS_OK : shoot(d, body);
    case 21: return below(d, 8) ? LS_OK : stream(d);
    default: return create_body(d, body);
    }
}

chaos chaos_create(uint64_t seed)
{
    chaos source = {.seed = seed, .keys = KEYS};
    for (int i = 0; i < CHAOS_MESH; ++i) source.assets[i] = new_rock((uint64_t)i);
    source.assets[CHAOS_MESH] = chaos_cook_mesh();
    source.assets[CHAOS_SOLID] = chaos_cook_solid();
    source.assets[CHAOS_FIELD] = chaos_cook_field();
    source.assets[CHAOS_SOFT] = chaos_cook_soft();
    source.assets[CHAOS_FRACTURE] = chaos_cook_fracture();
    return source;
}

void chaos_destroy(chaos *source)
{
    for (int i = 0; i < CHAOS_ASSETS; ++i) ls_asset_release(source->assets[i]);
}

uint64_t chaos_apply(const chaos *source, ls_world *world)
{
    const uint64_t step = ls_world_step_number(world);
    dice d = dice_for(source, world, FOR_COMMANDS);
    if (step == 0 && !source->guest) chaos_lay_floor(source, world);
    if (step == 0) chaos_gather_crowd(source, world);
    for (uint32_t count = step % PERIOD < SPELL ? below(&d, 12) : !below(&d, 20); count > 0; --count)
        chaos_give(&d, chaos_any_command);
    return d.digest;
}
