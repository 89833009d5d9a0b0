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
