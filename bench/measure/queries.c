/* Closest-hit rays and sweeps, asked one at a time after the scene has run its steps. */
#include "../query_load.h"
#include "measure.h"

#include <math.h>
#include <stdio.h>

static planned_query plans[RAY_COUNT];

/* The farthest that a dynamic body starts from the middle, along x. */
static float half_side_of(const ls_scene *scene)
{
    double most = 0;
    for (uint32_t i = 0; i < scene->body_count; ++i)
        if (scene->bodies[i].def.type == LS_BODY_DYNAMIC)
            most = fmax(most, fabs(ls_fixed_to_double(scene->bodies[i].def.position.x)));
    return (float)most;
}

/* `shape` is NULL for a ray. */
static ls_query query_of(const planned_query *plan, const ls_shape_def *shape)
{
    const ls_position start =
        ls_position_from_doubles((double)plan->start[0], (double)plan->start[1], (double)plan->start[2]);
    const ls_vec3 travel = {plan->travel[0], plan->travel[1], plan->travel[2]};
    if (!shape) return ls_query_ray(start, travel);
    ls_query query = ls_query_sweep(shape, start, travel);
    query.rotation = (ls_quat){plan->rotation[0], plan->rotation[1], plan->rotation[2], plan->rotation[3]};
    return query;
}

static void time_queries(const ls_world *world, const char *name, uint32_t count, const ls_shape_def *shapes)
{
    double least = HUGE_VAL, hits = 0, distance = 0;
    for (uint32_t round = 0; round < QUERY_ROUNDS; ++round) {
        const double start = milliseconds_now();
        for (uint32_t i = 0; i < count; ++i) {
            const ls_query query = query_of(&plans[i], shapes ? &shapes[i % SWEPT_SHAPES] : NULL);
            ls_hit hit;
            ls_error error;
            uint32_t found;
            require(ls_world_query(world, &query, &hit, 1, &found, &error) == LS_OK, error.message);
            hits += found;
            distance += found ? (double)hit.distance : 0;
        }
        least = fmin(least, milliseconds_now() - start);
    }
    print_name(name);
    printf("{\"ms\": %.6g, \"hits\": %.0f, \"mean_distance\": %.6g}", least, hits / QUERY_ROUNDS,
           distance / fmax(hits, 1));
}

int measure_queries(const ls_scene *scene)
{
    ls_world *world = open_world(scene, NULL);
    run_steps(scene, world, (uint32_t)scene->steps);
    const float half_side = half_side_of(scene);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < RAY_COUNT; ++i) plans[i] = plan_query(&seed, half_side);
    const ls_shape_def shapes[SWEPT_SHAPES] = {[SWEPT_SPHERE] = ls_shape_sphere(SWEPT_RADIUS),
                                               [SWEPT_CAPSULE] = ls_shape_capsule(SWEPT_RADIUS, SWEPT_HALF_HEIGHT),
                                               [SWEPT_BOX] = ls_shape_box(SWEPT_RADIUS, SWEPT_RADIUS, SWEPT_RADIUS)};
    time_queries(world, "rays", RAY_COUNT, NULL);
    time_queries(world, "sweeps", SWEEP_COUNT, shapes);
    ls_world_destroy(world);
    return 0;
}
