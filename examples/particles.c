/* Fills a tank with water, floats a raft of half its density on it, and reads the particles back as a renderer would.
 */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { MOST_PARTICLES = 2000 };

static bool add(ls_world *world, uint32_t type, double x, double y, double z, ls_shape_def shape, ls_body *body)
{
    ls_body_def def = ls_body_default();
    def.type = type;
    def.position = ls_position_from_doubles(x, y, z);
    return ls_body_create(world, &def, body) == LS_OK && ls_shape_create(world, *body, &shape, NULL) == LS_OK;
}

static bool add_tank(ls_world *world)
{
    ls_body wall;
    bool ok = add(world, LS_BODY_STATIC, 0, 0, 0, ls_shape_plane(), &wall);
    for (int side = -1; side <= 1; side += 2)
        ok = ok && add(world, LS_BODY_STATIC, 0.8 * side, 1, 0, ls_shape_box(0.1f, 1, 0.9f), &wall) &&
             add(world, LS_BODY_STATIC, 0, 1, 0.8 * side, ls_shape_box(0.9f, 1, 0.1f), &wall);
    return ok;
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    const ls_particles_def particles = ls_particles_default();
    ls_deformable_def def = ls_deformable_default();
    def.radius = 0.05f;
    ls_shape_def wood = ls_shape_box(0.4f, 0.2f, 0.4f);
    wood.density = 500;

    ls_world *world = NULL;
    ls_deformable water = {0};
    ls_body raft = {0};
    bool ok = ls_world_create(&world_def, &world) == LS_OK && add_tank(world) &&
              ls_particles_create(world, &def, &particles, &water) == LS_OK &&
              ls_particles_fill(world, water, 0, ls_position_from_doubles(0, 0.3, 0), (ls_vec3){0.7f, 0.3f, 0.7f},
                                (ls_vec3){0, 0, 0}) == LS_OK &&
              add(world, LS_BODY_DYNAMIC, 0, 0.85, 0, wood, &raft);
    for (int step = 0; ok && step < 240; ++step) ok = ls_world_step(world) == LS_OK;

    static ls_vec3 positions[MOST_PARTICLES];
    const ls_position camera = {0, 0, 0};
    const uint32_t count = ls_deformable_points(world, water, camera, positions, NULL, MOST_PARTICLES);
    float level = 0;
    for (uint32_t i = 0; i < count; ++i) level = positions[i].y > level ? positions[i].y : level;
    ls_body_state state = {0};
    ok = ok && ls_body_get_state(world, raft, &state) == LS_OK;
    const double above = ls_fixed_to_double(state.position.y) - (double)level;
    printf("of %u particles the highest is at %.2f m, and the raft's middle is %.2f m above it\n", (unsigned)count,
           (double)level, above);
    ls_world_destroy(world);
    return !(ok && above > -0.1 && above < 0.1);
}
