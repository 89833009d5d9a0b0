/* Seeking in a long recording of the scene that has been verified, on the process's CPU clock. */
#include "measure.h"

#include <stdio.h>
#include <time.h>

enum { SEEKS = 300, YARDSTICK_STEPS = 600 };

static double cpu_milliseconds(void)
{
    return (double)clock() * 1e3 / CLOCKS_PER_SEC;
}

static void print_for(uint32_t minutes, const char *name, double value)
{
    char whole[64];
    (void)snprintf(whole, sizeof whole, "%s_at_%u_minutes", name, minutes);
    print_figure(whole, value);
}

/* Backwards, so that none plays on from the last, and more often early, where a scene's commands are. */
static void time_seeks(ls_replay *replay, uint32_t minutes, uint64_t steps)
{
    ls_player *player = NULL;
    ls_error error = {0};
    require(ls_player_create(replay, NULL, &player, &error) == LS_OK, error.message);
    samples times = {0};
    double longest = 0;
    for (uint64_t i = SEEKS; i > 0; --i) {
        const double began = cpu_milliseconds();
        require(ls_player_seek(player, steps * i * i / SEEKS / SEEKS, &error) == LS_OK, error.message);
        const double took = cpu_milliseconds() - began;
        add_sample(&times, took);
        if (took > longest) longest = took;
    }
    print_for(minutes, "median_seek_ms", take_median(&times));
    print_for(minutes, "longest_seek_ms", longest);
    ls_player_destroy(player);
}

static void measure_minutes(const ls_scene *scene, uint32_t minutes)
{
    const uint64_t steps = (uint64_t)minutes * 60 * scene->settings.rate;
    ls_world *world = open_world(scene, NULL);
    ls_recorder *recorder = NULL;
    check(world, ls_recorder_open_memory(world, NULL, &recorder));
    run_steps(scene, world, (uint32_t)steps);
    ls_error error = {0};
    require(ls_recorder_finish(recorder, &error) == LS_OK, error.message);
    size_t size = 0;
    const void *bytes = ls_recorder_bytes(recorder, &size);

    heap_use use = {0};
    const ls_allocator allocator = counting_allocator(&use);
    ls_replay *replay = NULL;
    require(ls_replay_open_memory(bytes, size, NULL, &allocator, &replay, &error) == LS_OK, error.message);
    const double began = cpu_milliseconds();
    require(ls_replay_verify(replay, NULL, NULL, NULL, &error) == LS_OK, error.message);
    print_for(minutes, "mean_600_steps_ms", (cpu_milliseconds() - began) * YARDSTICK_STEPS / (double)steps);
    time_seeks(replay, minutes, steps);
    print_for(minutes, "peak_bytes", (double)use.peak);
    ls_replay_close(replay);
    ls_recorder_close(recorder);
    ls_world_destroy(world);
}

int measure_seeking(const ls_scene *scene)
{
    measure_minutes(scene, 10);
    measure_minutes(scene, 60);
    return 0;
}
