/* The cost of a particle of water: on scalar and vector code, and in a small and a large tank. */
#include "measure.h"

#include <stdlib.h>
#include <time.h>

enum { LAYERS = 20, SETTLING_STEPS = 8, ROUNDS = 9 };

static void add_wall(ls_world *world, double x, double y, double z, ls_shape_def shape)
{
    ls_body_def def = ls_body_default();
    ls_body body;
    def.type = LS_BODY_STATIC;
    def.position = ls_position_from_doubles(x, y, z);
    check(world, ls_body_create(world, &def, &body));
    check(world, ls_shape_create(world, body, &shape, NULL));
}

typedef struct tank {
    ls_world *world;
    uint32_t count;
    samples times;
} tank;

/* A metre deep, and stirred out of its lattice. The substeps are fixed, so that every tank takes as many. */
static tank open_tank(ls_backend backend, uint32_t side)
{
    ls_world_def world_def = ls_world_default();
    world_def.backend = backend;
    tank made = {.count = side * side * LAYERS};
    require(ls_world_create(&world_def, &made.world) == LS_OK, "the world could not be made");
    const ls_deformable_def def = ls_deformable_default();
    const float half = (float)side * def.radius, half_depth = LAYERS * def.radius;
    add_wall(made.world, 0, 0, 0, ls_shape_plane());
    for (int sign = -1; sign <= 1; sign += 2) {
        add_wall(made.world, sign * ((double)half + 1), 2, 0, ls_shape_box(1, 2, half + 2));
        add_wall(made.world, 0, 2, sign * ((double)half + 1), ls_shape_box(half + 2, 2, 1));
    }
    ls_particles_def particles = ls_particles_default();
    particles.max_substeps = def.substeps;
    ls_deformable water;
    const ls_position origin = {0, 0, 0};
    check(made.world, ls_particles_create(made.world, &def, &particles, &water));
    check(made.world, ls_particles_fill(made.world, water, 0, ls_position_from_doubles(0, (double)half_depth, 0),
                                        (ls_vec3){half, half_depth, half}, (ls_vec3){0, 0, 0}));
    ls_vec3 *places = malloc(2 * (size_t)made.count * sizeof *places);
    if (!places) abort();
    ls_vec3 *velocities = places + made.count;
    require(ls_deformable_points(made.world, water, origin, places, NULL, made.count) == made.count, "no water");
    ls_random random = ls_random_from_seed(1);
    for (uint32_t i = 0; i < made.count; ++i)
        velocities[i] =
            (ls_vec3){(float)ls_random_int(&random, -64, 64) / 64, 0, (float)ls_random_int(&random, -64, 64) / 64};
    check(made.world, ls_deformable_set_points(made.world, water, 0, made.count, origin, places, velocities));
    free(places);
    for (int step = 0; step < SETTLING_STEPS; ++step) check(made.world, ls_world_step(made.world));
    return made;
}

/* The step alone, with its hash, on one thread. The tanks take turns, and the small ones first warm the caches. */
int measure_fluid(const ls_scene *scene)
{
    static const char *const names[] = {"scalar_ns", "vector_ns", "large_ns"};
    tank tanks[] = {open_tank(LS_BACKEND_SCALAR, 50), open_tank(LS_BACKEND_BEST, 50), open_tank(LS_BACKEND_BEST, 158)};
    (void)scene;
    for (int round = 0; round < ROUNDS; ++round)
        for (size_t i = 0; i < 3; ++i) {
            if (i < 2) check(tanks[i].world, ls_world_step(tanks[i].world));
            const clock_t start = clock();
            check(tanks[i].world, ls_world_step(tanks[i].world));
            (void)ls_world_hash(tanks[i].world);
            add_sample(&tanks[i].times, 1e9 * (double)(clock() - start) / CLOCKS_PER_SEC / tanks[i].count);
        }
    require(ls_world_hash(tanks[0].world) == ls_world_hash(tanks[1].world), "the back ends disagree");
    print_figure("particles", tanks[0].count);
    print_figure("large_particles", tanks[2].count);
    for (size_t i = 0; i < 3; ++i) {
        print_figure(names[i], take_median(&tanks[i].times));
        ls_world_destroy(tanks[i].world);
    }
    return 0;
}
