/* Plain runs of a scene, watched from outside: through the allocator, the job system or a recorder. */
#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CLAIMED_THREADS = 8, STEPS_A_TURN = 20 };

/* The steady steps are the last quarter. Memory is all that the world has asked for, used or not, without snapshots. */
int measure_steps(const ls_scene *scene)
{
    static const char *const stage_names[] = {"broad_phase_ms", "narrow_phase_ms", "islands_ms", "solve_ms",
                                              "finish_ms"};
    enum { STAGES = sizeof stage_names / sizeof *stage_names };
    heap_use use = {0};
    ls_world_def def = ls_world_default();
    def.allocator = counting_allocator(&use);
    ls_world *world = open_world(scene, &def);
    ls_world_stats stats = {.size = sizeof stats};
    double stepping = 0, hashing = 0, stages[STAGES] = {0};
    print_name("each_step_ms");
    for (uint64_t step = 0; step < scene->steps; ++step) {
        if (step == scene->steps - scene->steps / 4) use.allocations = 0;
        const double began = milliseconds_now();
        check(world, ls_scene_step(scene, world));
        const double stepped = milliseconds_now();
        ls_world_hash(world);
        const double hashed = milliseconds_now();
        stepping += hashed - began;
        hashing += hashed - stepped;
        printf("%s%.5f", step ? ", " : "[", hashed - began);
        check(world, ls_world_get_stats(world, &stats));
        const uint64_t spent[STAGES] = {stats.broad_phase_ns, stats.narrow_phase_ns, stats.islands_ns, stats.solve_ns,
                                        stats.finish_ns};
        for (int i = 0; i < STAGES; ++i) stages[i] += (double)spent[i] / 1e6;
    }
    putchar(']');
    print_figure("step_ms", stepping / (double)scene->steps);
    for (int i = 0; i < STAGES; ++i) print_figure(stage_names[i], stages[i] / (double)scene->steps);
    print_figure("hash_ms", hashing / (double)scene->steps);
    print_figure("bodies", stats.bodies);
    print_figure("steady_bytes", (double)use.held);
    print_figure("peak_bytes", (double)use.peak);
    print_figure("steady_allocations", (double)use.allocations);
    ls_world_destroy(world);
    return 0;
}

static void run_in_turn(void *context, ls_job *job, void *argument, uint32_t count)
{
    const double began = milliseconds_now();
    for (uint32_t i = 0; i < count; ++i) job(argument, i);
    *(double *)context += milliseconds_now() - began;
}

/* What lies outside the job system's calls cannot be shared. Waiting inside them, on a real pool, is not seen here. */
int measure_serial_share(const ls_scene *scene)
{
    double shared = 0;
    ls_world_def def = ls_world_default();
    def.jobs = (ls_job_system){&shared, run_in_turn, CLAIMED_THREADS};
    ls_world *world = open_world(scene, &def);
    shared = 0;
    const double whole = run_steps(scene, world, (uint32_t)scene->steps);
    print_figure("step_ms", whole / (double)scene->steps);
    print_figure("serial_ms", (whole - shared) / (double)scene->steps);
    ls_world_destroy(world);
    return 0;
}

/* Two worlds take turns, and one of them is recorded to a file with the default settings: a write for each step. */
int measure_recording(const ls_scene *scene)
{
    char path[] = "lockstep-recording-XXXXXX";
    const int file = mkstemp(path);
    require(file >= 0 && close(file) == 0, "cannot make a file in the current folder");
    ls_world *worlds[2] = {open_world(scene, NULL), open_world(scene, NULL)};
    ls_recorder *recorder = NULL;
    check(worlds[1], ls_recorder_open_file(worlds[1], path, NULL, &recorder));
    samples extra = {0};
    for (uint64_t turn = 0; turn < scene->steps / STEPS_A_TURN; ++turn) {
        /* Whichever goes second finds the branches learned. */
        double spent[2];
        for (uint64_t i = turn; i < turn + 2; ++i) spent[i % 2] = run_steps(scene, worlds[i % 2], STEPS_A_TURN);
        add_sample(&extra, (spent[1] - spent[0]) / STEPS_A_TURN);
    }
    const ls_result result = ls_recorder_close(recorder);
    require(remove(path) == 0 && result == LS_OK, "the recording failed");
    print_figure("recording_ms", take_median(&extra));
    for (int i = 0; i < 2; ++i) ls_world_destroy(worlds[i]);
    return 0;
}
