/* Each way in which the headers let threads share something. .ci/threads runs this under ThreadSanitizer. */
#define _POSIX_C_SOURCE 200809L
#include "core/base/compiler.h"
#include "support/expect.h"
#include "support/tour.h"
#include "support/worlds.h"

#include "scenes/scene.h"

#include "core/world/world.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { THREADS = 3 };

typedef struct worker {
    ls_job *job;
    void *argument;
    uint32_t index;
    atomic_uint *absent;
} worker;

/* The wait is relaxed, so that it orders nothing and hides no race. */
static void *work(void *context)
{
    const worker *self = context;
    atomic_fetch_sub_explicit(self->absent, 1, memory_order_relaxed);
    while (atomic_load_explicit(self->absent, memory_order_relaxed)) sched_yield();
    self->job(self->argument, self->index);
    return NULL;
}

/* A job system with a thread for each job, which all start together. In a pool, one thread may take every job. */
static void run_together(void *context, ls_job *job, void *argument, uint32_t count)
{
    (void)context;
    worker workers[THREADS];
    pthread_t threads[THREADS];
    atomic_uint absent = count;
    for (uint32_t i = 0; i < count; ++i) {
        workers[i] = (worker){job, argument, i, &absent};
        EXPECT(pthread_create(&threads[i], NULL, work, &workers[i]) == 0);
    }
    for (uint32_t i = 0; i < count; ++i) pthread_join(threads[i], NULL);
}

static const ls_job_system together = {NULL, run_together, THREADS};

/* One large island of contacts, one of joints, and many small ones. */
static const struct {
    const char *name;
    double scale;
} scenes[] = {{"monument", 0.25}, {"net", 0.25}, {"pyramids", 0.16}};

START_TEST(a_step_is_shared_among_the_threads_of_a_pool_or_a_job_system)
{
    ls_scene *scene = NULL;
    ls_world *alone = new_world(), *shared = new_world();
    must(ls_scene_build(scenes[_i].name, scenes[_i].scale, 1, &scene, NULL));
    must(ls_scene_populate(scene, alone));
    must(ls_scene_populate(scene, shared));
    for (uint32_t step = 0; step < 4; ++step) {
        must(step < 3 ? ls_world_set_jobs(shared, &together) : ls_world_set_thread_count(shared, THREADS));
        must(ls_world_set_backend(shared, step == 1 ? LS_BACKEND_SCALAR : LS_BACKEND_BEST));
        EXPECT(ls_scene_step(scene, alone) == LS_OK && ls_scene_step(scene, shared) == LS_OK);
        EXPECT(ls_world_hash(alone) == ls_world_hash(shared));
    }
    ls_world_destroy(alone);
    ls_world_destroy(shared);
    ls_scene_destroy(scene);
}
END_TEST

typedef struct common {
    tour script;
    ls_job_system jobs;
    ls_world *world;
    uint64_t results[THREADS];
} common;

/* The tour, beside enough rocks on its ground to give jobs to several threads. */
static ls_world *take_tour(const common *shared, bool in_background)
{
    ls_world_def def = ls_world_default();
    ls_world *world = NULL;
    def.jobs = shared->jobs;
    EXPECT(ls_world_create(&def, &world) == LS_OK);
    world->always_use_threads = true;
    for (int i = 0; i < 288; ++i) {
        const ls_body_def body = body_at(LS_BODY_DYNAMIC, 2 * (i & 15), 0.1, 5 + 2 * (i >> 4));
        const ls_shape_def rock = ls_shape_hull(shared->script.assets[TOUR_HULL]);
        ls_body created;
        EXPECT(ls_body_create(world, &body, &created) == LS_OK &&
               ls_shape_create(world, created, &rock, NULL) == LS_OK);
    }
    tour_command(&shared->script, world, 0);
    for (uint64_t step = 0; step < TOUR_STEPS; ++step) {
        const bool queues = in_background && tour_can_queue(step + 1);
        uint32_t refused = 0;
        ls_body_state state;
        EXPECT((queues ? ls_world_step_begin(world) : tour_step(&shared->script, world)) == LS_OK);
        tour_command(&shared->script, world, step + 1);
        EXPECT(ls_body_get_state(world, (ls_body){LS_MAX_KEY + 1}, &state) == LS_OK);
        EXPECT(!queues || (ls_world_step_end(world, NULL, 0, &refused) == LS_OK && !refused));
    }
    return world;
}

/* The last thread cooks and builds its own assets and bundle meanwhile. */
static void live_alongside(void *argument, uint32_t index)
{
    common *shared = argument, own = {.jobs = shared->jobs};
    if (index == THREADS - 1) EXPECT(tour_open(&own.script, NULL) == LS_OK);
    ls_world *world = take_tour(index == THREADS - 1 ? &own : shared, index > 0);
    shared->results[index] = ls_world_hash(world);
    ls_world_destroy(world);
    tour_close(&own.script);
}

START_TEST(worlds_step_in_the_background_and_share_jobs_assets_and_bundles)
{
    common shared = {.jobs = together};
    ls_thread_pool *pool = NULL;
    must(tour_open(&shared.script, NULL));
    must(ls_thread_pool_create(THREADS, NULL, &pool, NULL));
    if (_i) shared.jobs = ls_thread_pool_jobs(pool);
    run_together(NULL, live_alongside, &shared, THREADS);
    EXPECT(shared.results[0] == shared.results[1] && shared.results[0] == shared.results[2]);
    ls_thread_pool_destroy(pool);
    tour_close(&shared.script);
}
END_TEST

static void release_asset(void *asset, uint32_t index)
{
    (void)index;
    EXPECT(ls_asset_bytes(asset, NULL) != NULL);
    ls_asset_release(asset);
}

START_TEST(any_thread_may_be_the_last_to_release_an_asset)
{
    ls_asset *rock = new_rock(1);
    for (int i = 1; i < THREADS; ++i) ls_asset_retain(rock);
    run_together(NULL, release_asset, rock, THREADS);
}
END_TEST

static void read_everything(void *argument, uint32_t index)
{
    enum { BATCH = 40 * TOUR_QUERIES };
    common *shared = argument;
    const ls_shape_def probe = ls_shape_hull(shared->script.assets[TOUR_HULL]);
    ls_query queries[BATCH];
    ls_answer answers[BATCH];
    ls_hit hits[BATCH], hit;
    for (int i = 0; i < BATCH; ++i) {
        if (i % TOUR_QUERIES == 0) tour_queries(ls_position_from_doubles(0.05 * i, 0.7, 0.03 * i), &probe, &queries[i]);
        answers[i] = (ls_answer){.hits = &hits[i], .capacity = 1};
    }
    EXPECT(ls_world_query_batch(shared->world, queries, answers, BATCH, NULL) == LS_OK);
    for (int i = 0; i < BATCH; i += 3) {
        uint32_t count;
        EXPECT(ls_world_query(shared->world, &queries[i], &hit, 1, &count, NULL) == LS_OK && count == answers[i].count);
    }
    ls_draw_def drawing = ls_draw_default();
    ls_line line;
    ls_render_pose pose;
    drawing.parts = LS_DRAW_ALL;
    EXPECT(ls_world_draw(shared->world, &drawing, &line, 1, &shared->results[index], NULL) == LS_OK);
    EXPECT(ls_world_render_poses(shared->world, 0.5f, &(ls_body){LS_MAX_KEY + 1}, 1, &pose) == LS_OK);
}

START_TEST(threads_query_in_batches_and_draw_at_once)
{
    common shared = {.jobs = together};
    must(tour_open(&shared.script, NULL));
    shared.world = take_tour(&shared, false);
    if (_i) must(ls_world_set_thread_count(shared.world, THREADS));
    /* What a command leaves to be done later, no reader may do. */
    must(ls_body_set_pose(shared.world, (ls_body){LS_MAX_KEY + 1}, ls_position_from_doubles(3, 1, 1),
                          (ls_quat){0, 0, 0, 1}));
    run_together(NULL, read_everything, &shared, THREADS);
    EXPECT(shared.results[0] && shared.results[0] == shared.results[1] && shared.results[0] == shared.results[2]);
    ls_world_destroy(shared.world);
    tour_close(&shared.script);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_step_is_shared_among_the_threads_of_a_pool_or_a_job_system, 0, LS_COUNT_OF(scenes));
    tcase_add_loop_test(tests, worlds_step_in_the_background_and_share_jobs_assets_and_bundles, 0, 2);
    tcase_add_test(tests, any_thread_may_be_the_last_to_release_an_asset);
    tcase_add_loop_test(tests, threads_query_in_batches_and_draw_at_once, 0, 2);
}
