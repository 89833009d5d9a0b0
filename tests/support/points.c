#include "support/points.h"

#include <math.h>

enum { MOST_POINTS = 1 << 16 };

ls_deformable add_particles(ls_world *world, ls_deformable_def def, uint32_t phase)
{
    const ls_particles_def particles = ls_particles_default();
    const ls_particle_material material = ls_particle_material_default(phase);
    ls_deformable system;
    must(ls_particles_create(world, &def, &particles, &system));
    must(ls_particles_set_material(world, system, 0, &material));
    return system;
}

ls_deformable add_particles_of(ls_world *world, ls_particle_material material)
{
    const ls_deformable system = add_particles(world, ls_deformable_default(), LS_PARTICLE_FLUID);
    must(ls_particles_set_material(world, system, 0, &material));
    return system;
}

ls_particle_material plain_water(void)
{
    return ls_particle_material_default(LS_PARTICLE_FLUID);
}

ls_world *new_world_at_rate(uint32_t rate)
{
    ls_world *world = new_world();
    ls_settings settings = ls_world_default().settings;
    settings.rate = rate;
    must(ls_world_set_settings(world, &settings));
    return world;
}

void add_tank(ls_world *world, double half_x, double half_z)
{
    add_floor(world, 0.6f);
    for (int side = -1; side <= 1; side += 2) {
        add_solid(world, body_at(LS_BODY_STATIC, side * (half_x + 0.5), 4, 0),
                  ls_shape_box(0.5f, 4, (float)half_z + 1));
        add_solid(world, body_at(LS_BODY_STATIC, 0, 4, side * (half_z + 0.5)),
                  ls_shape_box((float)half_x + 1, 4, 0.5f));
    }
}

void fill_box(ls_world *world, ls_deformable system, uint32_t material, spot lower, spot upper)
{
    const ls_vec3 half = {(float)(upper.x - lower.x) / 2, (float)(upper.y - lower.y) / 2,
                          (float)(upper.z - lower.z) / 2};
    const ls_position center =
        ls_position_from_doubles((lower.x + upper.x) / 2, (lower.y + upper.y) / 2, (lower.z + upper.z) / 2);
    must(ls_particles_fill(world, system, material, center, half, (ls_vec3){0, 0, 0}));
}

void build_puddles(ls_world *world)
{
    static const ls_vec3 corners[] = {{0, 0, 0}, {-1, 0.3f, -1}, {-1, 0.4f, 1}, {1, 0.3f, 1}, {1, 0.2f, -1}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1};
    ls_asset *dish = NULL, *rock = new_rock(1);
    must(ls_mesh_create(&(ls_mesh_def){sizeof(ls_mesh_def), 5, corners, indices, NULL, 4}, NULL, &dish, NULL));
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_mesh(dish));
    add_dynamic(world, ls_shape_cone(0.15f, 0.1f), 0.05, 0.7, 0);
    add_dynamic(world, ls_shape_box(0.15f, 0.05f, 0.15f), -0.3, 0.16, 0);
    ls_shape_def pebble = ls_shape_hull(rock);
    pebble.scale = (ls_vec3){0.3f, -0.2f, 0.25f};
    add_dynamic(world, pebble, 0.3, 0.7, 0.1);
    ls_asset_release(dish);
    ls_asset_release(rock);
    ls_deformable_def def = ls_deformable_default();
    def.radius = 0.05f;
    def.substeps = 3;
    const ls_deformable system = add_particles(world, def, LS_PARTICLE_FLUID);
    must(
        ls_particles_set(world, system, &(ls_particles_def){sizeof(ls_particles_def), 3, {1, 0, 0}, 0.001f, 0.02f, 5}));
    for (uint32_t phase = 0; phase <= LS_PARTICLE_DUST; ++phase) {
        ls_particle_material material = ls_particle_material_default(phase);
        material.surface_tension = 5;
        material.vorticity = 0.1f;
        must(ls_particles_set_material(world, system, phase, &material));
    }
    fill_box(world, system, LS_PARTICLE_FLUID, (spot){-0.1, 0.1, -0.15}, (spot){0.3, 0.4, 0.15});
    fill_box(world, system, LS_PARTICLE_GRANULAR, (spot){-0.4, 0.25, -0.1}, (spot){-0.1, 0.55, 0.1});
    fill_box(world, system, LS_PARTICLE_GAS, (spot){-0.1, 0.4, -0.1}, (spot){0.1, 0.5, 0.1});
    fill_box(world, system, LS_PARTICLE_DUST, (spot){0.3, 0.3, -0.1}, (spot){0.4, 0.4, 0.1});

    /* One that soon sleeps. */
    ls_settings settings = ls_world_default().settings;
    settings.sleep_time = 0.1f;
    must(ls_world_set_settings(world, &settings));
    def.gravity_scale = 0;
    fill_box(world, add_particles(world, def, LS_PARTICLE_DUST), 0, (spot){3, 0, 0}, (spot){3.1, 0.1, 0.1});
}

static spot with_share(spot sum, spot more, uint32_t count)
{
    return (spot){sum.x + more.x / count, sum.y + more.y / count, sum.z + more.z / count};
}

cloud cloud_of(const ls_world *world, ls_deformable deformable)
{
    static ls_vec3 positions[MOST_POINTS], velocities[MOST_POINTS];
    cloud all = {
        .positions = positions, .velocities = velocities, .lower = {1e30, 1e30, 1e30}, .upper = {-1e30, -1e30, -1e30}};
    all.count = ls_deformable_points(world, deformable, (ls_position){0, 0, 0}, positions, velocities, MOST_POINTS);
    ck_assert_uint_le(all.count, MOST_POINTS);
    for (uint32_t i = 0; i < all.count; ++i) {
        const spot at = spot_of(positions[i]);
        all.center = with_share(all.center, at, all.count);
        all.velocity = with_share(all.velocity, spot_of(velocities[i]), all.count);
        all.lower = (spot){fmin(all.lower.x, at.x), fmin(all.lower.y, at.y), fmin(all.lower.z, at.z)};
        all.upper = (spot){fmax(all.upper.x, at.x), fmax(all.upper.y, at.y), fmax(all.upper.z, at.z)};
        all.top_speed = fmax(all.top_speed, length_of(velocities[i]));
    }
    return all;
}

bool deformable_sleeps(const ls_world *world, ls_deformable deformable)
{
    ls_deformable_state state = {.size = sizeof state};
    must(ls_deformable_get_state(world, deformable, &state));
    return state.asleep;
}
