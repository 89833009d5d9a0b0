/* Random commands for deformables of every kind, and for particles. */
#include "support/chaos_parts.h"

enum { DEFORMABLE_KEYS = 3, MOST_PARTICLES = 60, MOST_AT_ONCE = 11 };

ls_deformable chaos_any_deformable(dice *d)
{
    if (!d->source->guest && !below(d, 16)) return (ls_deformable){LS_MAX_KEY + 1 + below(d, 3)};
    return (ls_deformable){key_number(d->source, below(d, DEFORMABLE_KEYS))};
}

ls_deformable_def chaos_deformable_def(dice *d, ls_deformable deformable)
{
    ls_deformable_def def = ls_deformable_default();
    def.key = deformable.key > LS_MAX_KEY ? 0 : deformable.key;
    def.position = place(d);
    def.rotation = rotation(d);
    def.velocity = vector(d, 2);
    def.radius = 0.0625f + up_to(d, 0.0625f);
    def.substeps = 1 + below(d, 5);
    def.sleep_speed = below(d, 2) ? LS_WORLDS_SLEEP_SPEED : up_to(d, 4);
    if (below(d, 2)) return def;
    def.iterations = 1 + below(d, 2);
    def.friction = up_to(d, 2);
    def.damping = up_to(d, 8);
    def.gravity_scale = up_to(d, 2);
    def.max_speed = up_to(d, 64);
    def.layer = below(d, 3);
    def.category = 1 + below(d, 3);
    def.mask = ~below(d, 3);
    def.group = (int32_t)below(d, 4) - 1;
    def.user_data = below(d, 100);
    return def;
}

static ls_particles_def any_system(dice *d)
{
    ls_particles_def def = ls_particles_default();
    def.range = 4 + up_to(d, 8);
    def.wind = vector(d, 2);
    def.compression = up_to(d, 1.0f / 256);
    def.overlap = up_to(d, 1.0f / 16);
    def.max_substeps = 1 + below(d, 7);
    return def;
}

static ls_result set_material(dice *d, ls_deformable system, uint32_t number)
{
    ls_particle_material material = ls_particle_material_default(below(d, LS_PARTICLE_DUST + 1));
    float *const values[] = {&material.friction,  &material.grip,     &material.viscosity, &material.surface_tension,
                             &material.vorticity, &material.pressure, &material.drag,      &material.buoyancy};
    for (size_t i = 0; i < sizeof values / sizeof *values; ++i)
        if (below(d, 2)) *values[i] = up_to(d, 1);
    if (below(d, 2)) material.density = up_to(d, 2048);
    return ls_particles_set_material(d->world, system, number, &material);
}

static ls_result fill(dice *d, ls_deformable system)
{
    const uint32_t material = below(d, 3);
    const ls_position center = place(d);
    const ls_vec3 half = {0.125f + up_to(d, 0.25f), 0.25f, 0.1875f};
    return ls_particles_fill(d->world, system, material, center, half, vector(d, 2));
}

static ls_result create_particles(dice *d, ls_deformable system)
{
    const ls_deformable_def def = chaos_deformable_def(d, system);
    const ls_particles_def particles = any_system(d);
    const ls_result result = ls_particles_create(d->world, &def, &particles, &system);
    if (result != LS_OK || !below(d, 4)) return result;
    for (uint32_t number = 0; number < 2; ++number) note(d, set_material(d, system, number));
    return fill(d, system);
}

static ls_result create(dice *d, ls_deformable deformable)
{
    static ls_result (*const makers[])(dice *, ls_deformable) = {
        create_particles,
        chaos_create_cloth,
        chaos_create_soft_body,
    };
    return makers[below(d, sizeof makers / sizeof *makers)](d, deformable);
}

static ls_result give_points(dice *d, ls_deformable deformable, bool adds)
{
    ls_vec3 positions[MOST_AT_ONCE], velocities[MOST_AT_ONCE];
    const uint32_t count = 1 + below(d, MOST_AT_ONCE), first = below(d, 3);
    for (uint32_t i = 0; i < count; ++i) {
        positions[i] = i && !below(d, 8) ? positions[0] : vector(d, 0.25f);
        velocities[i] = vector(d, 4);
    }
    const ls_position origin = place(d);
    return (adds ? ls_particles_add : ls_deformable_set_points)(d->world, deformable, first, count, origin, positions,
                                                                below(d, 2) ? velocities : NULL);
}

static ls_result direct_particles(dice *d, ls_deformable system)
{
    const ls_particles_def particles = any_system(d);
    const ls_position at = place(d);
    const uint32_t number = below(d, 20), some = below(d, 24);
    ls_deformable_state state = {.size = sizeof state};
    ls_deformable_get_state(d->world, system, &state);
    switch (below(d, state.point_count < MOST_PARTICLES ? 7 : 4)) {
    case 0: return ls_particles_set(d->world, system, &particles);
    case 1: return set_material(d, system, number % 4 ? number % 3 : number);
    case 2: return ls_particles_remove(d->world, system, number, some);
    case 3: return ls_particles_remove_within(d->world, system, at, (ls_vec3){1, 2, 1}, some);
    case 4: return give_points(d, system, true);
    default: return fill(d, system);
    }
}

ls_result chaos_direct_deformable(dice *d)
{
    static ls_result (*const directors[])(dice *, ls_deformable) = {
        direct_particles,
        chaos_direct_cloth,
        chaos_direct_soft_body,
    };
    const ls_deformable deformable = chaos_any_deformable(d);
    const ls_deformable_def def = chaos_deformable_def(d, deformable);
    const ls_body body = {below(d, 3) ? any_key(d) : 0};
    const uint32_t point = below(d, 4);
    const float share = up_to(d, 1);
    /* Mostly a command of its own kind. */
    ls_deformable_state state = {.size = sizeof state, .kind = below(d, sizeof directors / sizeof *directors)};
    if (below(d, 8)) ls_deformable_get_state(d->world, deformable, &state);
    switch (below(d, 16)) {
    case 0: return ls_deformable_destroy(d->world, deformable);
    case 1: return ls_deformable_set_options(d->world, deformable, &def);
    case 2: return give_points(d, deformable, false);
    case 3: return ls_deformable_push(d->world, deformable, def.position, 2, def.velocity, share);
    case 4:
    case 5: return ls_deformable_attach(d->world, deformable, point, body, def.position, below(d, 2) ? share / 64 : 0);
    case 6: return ls_deformable_detach(d->world, deformable, point);
    case 7:
    case 8:
    case 9: return create(d, deformable);
    default: return directors[state.kind](d, deformable);
    }
}
