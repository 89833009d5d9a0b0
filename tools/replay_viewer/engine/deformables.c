/* Particles, and the surfaces of cloths and soft bodies. */
#include "core/base/scalar.h"
#include "engine.h"

#include <lockstep/particles.h>

static void reply_surface(const ls_world *world, ls_deformable deformable, const ls_deformable_state *state, void *room)
{
    ls_deformable_vertices(world, deformable, state->lower, room, state->vertex_count);
    reply_bytes("deformable_places", room, state->vertex_count * sizeof(ls_vec3));
    ls_deformable_triangles(world, deformable, room, state->triangle_count);
    reply_bytes("deformable_triangles", room, state->triangle_count * 3 * sizeof(uint32_t));
    reply_bytes("deformable_velocities", room, 0);
    reply_bytes("deformable_materials", room, 0);
}

static void reply_particles(const ls_world *world, ls_deformable system, const ls_deformable_state *state, void *room)
{
    const uint32_t count = state->point_count;
    ls_deformable_points(world, system, state->lower, room, NULL, count);
    reply_bytes("deformable_places", room, count * sizeof(ls_vec3));
    reply_bytes("deformable_triangles", room, 0);
    ls_deformable_points(world, system, state->lower, NULL, room, count);
    reply_bytes("deformable_velocities", room, count * sizeof(ls_vec3));
    uint8_t codes[LS_PARTICLE_MATERIALS], *materials = room;
    for (uint32_t number = 0; number < LS_PARTICLE_MATERIALS; ++number) {
        ls_particle_material material = {.size = sizeof material};
        ls_particles_get_material(world, system, number, &material);
        codes[number] = (uint8_t)(material.phase * LS_PARTICLE_MATERIALS + number);
    }
    ls_particles_ids(world, system, NULL, materials, count);
    for (uint32_t i = 0; i < count; ++i) materials[i] = codes[materials[i]];
    reply_bytes("deformable_materials", materials, count);
}

static bool reply_deformable(const ls_world *world, ls_deformable deformable)
{
    ls_deformable_state state = {.size = sizeof state};
    ls_deformable_def def = ls_deformable_default();
    ls_deformable_get_state(world, deformable, &state);
    ls_deformable_get(world, deformable, &def);
    const uint32_t most = 1 + u32_max(state.point_count, u32_max(state.vertex_count, state.triangle_count));
    ls_vec3 *room = ls_allocate(NULL, most, sizeof *room);
    if (!room) return false;
    const double head[] = {ls_fixed_to_double(state.lower.x), ls_fixed_to_double(state.lower.y),
                           ls_fixed_to_double(state.lower.z), (double)def.radius,
                           (double)state.top_speed,           state.asleep};
    reply_bytes("deformable", head, sizeof head);
    (state.kind == LS_DEFORMABLE_PARTICLES ? reply_particles : reply_surface)(world, deformable, &state, room);
    ls_release(NULL, room, most, sizeof *room);
    return true;
}

void reply_deformables(const ls_world *world)
{
    const uint32_t count = ls_world_deformables(world, NULL, 0);
    ls_deformable *all = ls_allocate(NULL, count + 1, sizeof *all);
    bool fits = all != NULL;
    ls_world_deformables(world, all, count);
    for (uint32_t i = 0; fits && i < count; ++i) fits = reply_deformable(world, all[i]);
    if (!fits) reply_no_memory();
    ls_release(NULL, all, count + 1, sizeof *all);
}
