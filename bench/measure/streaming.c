/* What a bundle of static bodies costs to add, with what it adds to the step and the hash that follow. */
#include "measure.h"

enum { BODIES = 5000, BODIES_A_ROW = 100, ROUNDS = 9, STEPS_BEFORE = 120 };

/* A district just beyond the scene. */
static ls_bundle *prepare_bundle(void)
{
    ls_bundle *bundle = NULL;
    ls_world *workshop = NULL;
    ls_error error = {0};
    require(ls_bundle_create(NULL, &bundle, &workshop, &error) == LS_OK, error.message);
    for (uint32_t i = 0; i < BODIES; ++i) {
        const uint32_t row = i / BODIES_A_ROW;
        add_cube(workshop, FIRST_SPARE_KEY + i, LS_BODY_STATIC, 2.0 * (i % BODIES_A_ROW) - BODIES_A_ROW, 0.5,
                 20 + 2.0 * row);
    }
    require(ls_bundle_finish(bundle, &error) == LS_OK, error.message);
    return bundle;
}

/* Each time in a new world, less the step that a twin takes with nothing added. */
static double time_adding(const ls_scene *scene, const ls_bundle *bundle, bool reserved)
{
    ls_world *worlds[ROUNDS], *twin = open_world(scene, NULL);
    run_steps(scene, twin, STEPS_BEFORE);
    const double plain_step = run_steps(scene, twin, 1);
    ls_world_destroy(twin);
    samples costs = {0};
    for (int round = 0; round < ROUNDS; ++round) {
        ls_world *world = worlds[round] = open_world(scene, NULL);
        const ls_capacity room = {
            .size = sizeof room, .bodies = 2 * scene->body_count + BODIES, .shapes = 2 * scene->shape_count + BODIES};
        if (reserved) check(world, ls_world_reserve(world, &room));
        run_steps(scene, world, STEPS_BEFORE);
        const double began = milliseconds_now();
        check(world, ls_world_add_bundle(world, bundle));
        run_steps(scene, world, 1);
        add_sample(&costs, milliseconds_now() - began - plain_step);
    }
    /* Kept until now, so that no round is given the warm memory of the one before. */
    for (int round = 0; round < ROUNDS; ++round) ls_world_destroy(worlds[round]);
    return take_median(&costs);
}

int measure_streaming(const ls_scene *scene)
{
    ls_bundle *bundle = prepare_bundle();
    print_figure("reserved_ms", time_adding(scene, bundle, true));
    print_figure("unreserved_ms", time_adding(scene, bundle, false));
    ls_bundle_destroy(bundle);
    ls_world *world = open_world(scene, NULL);
    print_figure("step_ms", run_steps(scene, world, (uint32_t)scene->steps) / (double)scene->steps);
    ls_world_destroy(world);
    return 0;
}
