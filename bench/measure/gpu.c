/* The GPU against the processor's threads, on the same worlds in one run. It fails if their hashes differ. */
#include "measure.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct trial {
    const char *scene;
    double scale;
    uint32_t most_bodies; /* that move, in each world; the scene's later ones are left out */
    uint32_t worlds, warm_steps, timed_steps;
    int target; /* times as fast; 0 for none */
    bool deforms;
} trial;

/* A pile is timed once it has landed, while its pairs still come and go. Each of the many worlds has its own seed.
 * Deformables are timed without their scenes' later gusts, puffs and shots. */
static const trial trials[] = {
    {"pyramids", 18.5, UINT32_MAX, 1, 20, 60, 5, false}, {"pile", 25, UINT32_MAX, 1, 100, 60, 0, false},
    {"pile", 0.0225, 50, 4096, 60, 60, 10, false},       {"pyramids", 0.0225, 50, 4096, 20, 60, 10, false},
    {"dam", 25, UINT32_MAX, 1, 20, 20, 0, true},         {"laundry", 30, UINT32_MAX, 1, 20, 20, 0, true},
    {"jellies", 4, UINT32_MAX, 1, 20, 20, 0, true}};

typedef struct fleet {
    ls_world **worlds;
    ls_result *results;
    uint32_t count;
    atomic_uint next;
} fleet;

typedef struct timing {
    double step_ms, host_share, uploaded, downloaded, launches; /* for each step */
    uint64_t hash, bodies, points;
} timing;

static void finish_some(void *argument, uint32_t index)
{
    enum { SHARE = 8 };
    fleet *all = argument;
    (void)index;
    for (uint32_t first; (first = atomic_fetch_add(&all->next, SHARE)) < all->count;)
        for (uint32_t i = first; i < first + SHARE && i < all->count; ++i) {
            if (ls_world_backend(all->worlds[i]) != LS_BACKEND_CUDA) all->results[i] = ls_world_step(all->worlds[i]);
            ls_world_hash(all->worlds[i]);
        }
}

/* On the processor, many worlds are quickest with one thread to each. Every step is hashed, as when it is recorded. */
static void step_fleet(fleet *all, const ls_job_system *jobs)
{
    if (ls_world_backend(all->worlds[0]) == LS_BACKEND_CUDA) ls_worlds_step(all->worlds, all->count, all->results);
    all->next = 0;
    if (all->count > 1)
        jobs->run(jobs->context, finish_some, all, jobs->thread_count);
    else
        finish_some(all, 0);
    for (uint32_t i = 0; i < all->count; ++i) check(all->worlds[i], all->results[i]);
}

static ls_world *open_awake(const trial *plan, uint64_t seed, const ls_world_def *def, uint64_t *bodies)
{
    ls_scene *scene = NULL;
    ls_error error;
    require(ls_scene_build(plan->scene, plan->scale, seed, &scene, &error) == LS_OK, error.message);
    require(plan->deforms || (scene->command_count == 0 && scene->edit_count == 0),
            "the scene has commands, which would be left out");
    scene->settings.sleep = 0;
    uint32_t kept = 0, moving = 0;
    while (kept < scene->body_count && moving < plan->most_bodies)
        moving += scene->bodies[kept++].def.type == LS_BODY_DYNAMIC;
    scene->body_count = kept;
    *bodies += moving;
    ls_world *world = open_world(scene, def);
    ls_scene_destroy(scene);
    /* Each time that a world outgrows its room, the GPU is waited for. */
    if (plan->worlds > 1)
        check(world, ls_world_reserve(world, &(ls_capacity){sizeof(ls_capacity), .contacts = 5 * moving}));
    return world;
}

static ls_gpu_stats gpu_stats(const ls_world *world)
{
    ls_gpu_stats stats = {.size = sizeof stats};
    if (ls_world_backend(world) == LS_BACKEND_CUDA) check(world, ls_world_get_gpu_stats(world, &stats));
    return stats;
}

static uint64_t points_in(const ls_world *world)
{
    const uint32_t count = ls_world_deformables(world, NULL, 0);
    ls_deformable *all = calloc(count + 1, sizeof *all);
    if (!all) abort();
    ls_world_deformables(world, all, count);
    uint64_t points = 0;
    for (uint32_t i = 0; i < count; ++i) {
        ls_deformable_state state = {.size = sizeof state};
        check(world, ls_deformable_get_state(world, all[i], &state));
        points += state.point_count;
    }
    free(all);
    return points;
}

static timing run_trial(const trial *plan, ls_backend backend, const ls_job_system *jobs)
{
    timing took = {0};
    fleet all = {calloc(plan->worlds, sizeof(ls_world *)), calloc(plan->worlds, sizeof(ls_result)), plan->worlds, 0};
    if (!all.worlds || !all.results) abort();
    ls_world_def def = ls_world_default();
    def.backend = backend;
    if (backend == LS_BACKEND_CUDA || all.count == 1) def.jobs = *jobs;
    for (uint32_t i = 0; i < all.count; ++i) all.worlds[i] = open_awake(plan, 1 + i, &def, &took.bodies);
    for (uint32_t step = 0; step < plan->warm_steps; ++step) step_fleet(&all, jobs);

    const ls_gpu_stats before = gpu_stats(all.worlds[0]);
    const double began = milliseconds_now(), steps = plan->timed_steps;
    for (uint32_t step = 0; step < plan->timed_steps; ++step) step_fleet(&all, jobs);
    took.step_ms = (milliseconds_now() - began) / steps;
    const ls_gpu_stats after = gpu_stats(all.worlds[0]);
    took.host_share = 1 - (double)(after.wait_ns - before.wait_ns) / 1e6 / steps / took.step_ms;
    took.uploaded = (double)(after.uploaded_bytes - before.uploaded_bytes) / steps;
    took.downloaded = (double)(after.downloaded_bytes - before.downloaded_bytes) / steps;
    took.launches = (double)(after.launches - before.launches) / steps;

    for (uint32_t i = 0; i < all.count; ++i) {
        took.hash = took.hash * 31 + ls_world_hash(all.worlds[i]);
        took.points += points_in(all.worlds[i]);
        ls_world_destroy(all.worlds[i]);
    }
    free(all.worlds);
    free(all.results);
    return took;
}

static void compare(trial plan, double size, const ls_job_system *jobs)
{
    if (plan.worlds > 1)
        plan.worlds = 2 + (uint32_t)((plan.worlds - 2) * size);
    else
        plan.scale *= size;
    /* Even the smallest of those scenes has many points. */
    if (plan.deforms && size < 1) plan.warm_steps = plan.timed_steps = 1 + (uint32_t)(plan.timed_steps * size);
    const timing gpu = run_trial(&plan, LS_BACKEND_CUDA, jobs), cpu = run_trial(&plan, LS_BACKEND_BEST, jobs);
    printf("%-9s %6u %8" PRIu64 " %8" PRIu64 " %9.3f %9.3f %6.2f ", plan.scene, plan.worlds, gpu.bodies, gpu.points,
           cpu.step_ms, gpu.step_ms, cpu.step_ms / gpu.step_ms);
    if (plan.target && size == 1)
        printf("%2d %-6s", plan.target, cpu.step_ms >= plan.target * gpu.step_ms ? "met" : "missed");
    else
        printf("%9s", "");
    printf(" %4.0f%% %9.1f %9.1f %8.0f\n", 100 * gpu.host_share, gpu.uploaded / 1e3, gpu.downloaded / 1e3,
           gpu.launches);
    (void)fflush(stdout);
    require(gpu.hash == cpu.hash, "the GPU and the processor end in different states");
}

int main(int argc, char **argv)
{
    char *ends[2] = {"", ""};
    const unsigned long threads = argc > 1 ? strtoul(argv[1], &ends[0], 10) : 16;
    const double size = argc > 2 ? strtod(argv[2], &ends[1]) : 1;
    require(
        argc <= 3 && !*ends[0] && !*ends[1] && threads >= 1 && threads <= LS_MAX_THREADS && size > 0 && size <= 4,
        "usage: measure-gpu [THREADS [SIZE]]; THREADS is 1 to 64 (16), and SIZE up to 4 times the usual scenes (1)");
    ls_thread_pool *pool = NULL;
    ls_error error;
    require(ls_thread_pool_create((uint32_t)threads, NULL, &pool, &error) == LS_OK, error.message);
    const ls_job_system jobs = ls_thread_pool_jobs(pool);
    printf("For each step, against %lu threads. The host's share is the time not spent waiting for the GPU.\n",
           threads);
    puts("scene     worlds   bodies   points    CPU ms    GPU ms  ratio    target  host     kB up   kB down launches");
    for (size_t i = 0; i < sizeof trials / sizeof *trials; ++i) compare(trials[i], size, &jobs);
    ls_thread_pool_destroy(pool);
    return 0;
}
