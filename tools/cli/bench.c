#include "inputs.h"
#include "print.h"
#include "progress.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

enum { STEP, BROAD_PHASE, NARROW_PHASE, ISLANDS, SOLVE, FINISH, HASH, SAVE, RESTORE, FIGURE_COUNT };
enum { STEPS_A_RESTORE = 8 };

static const struct {
    const char *heading, *json;
} figures[FIGURE_COUNT] = {{"step", "step_ms"},      {"broad", "broad_phase_ms"}, {"narrow", "narrow_phase_ms"},
                           {"island", "islands_ms"}, {"solve", "solve_ms"},       {"finish", "finish_ms"},
                           {"hash", "hash_ms"},      {"save", "save_ms"},         {"restore", "restore_ms"}};

typedef struct benchmark {
    const char *name;
    ls_scene *scene;
    ls_backend backend;
    uint64_t hash;
    ls_error refusal; /* of a step */
    uint64_t nanoseconds[FIGURE_COUNT], samples[FIGURE_COUNT];
} benchmark;

static void sample(benchmark *bench, int figure, uint64_t nanoseconds)
{
    bench->nanoseconds[figure] += nanoseconds;
    ++bench->samples[figure];
}

static double mean_ms(const benchmark *bench, int figure)
{
    return (double)bench->nanoseconds[figure] / 1e6 / (double)bench->samples[figure];
}

static ls_result time_step(benchmark *bench, ls_world *world)
{
    const uint64_t began = nanoseconds_now();
    const ls_result result = ls_scene_step_or_explain(bench->scene, world, &bench->refusal);
    const uint64_t stepped = nanoseconds_now();
    bench->hash = ls_world_hash(world);
    const uint64_t hashed = nanoseconds_now();
    ls_world_stats stats = {.size = sizeof stats};
    ls_world_get_stats(world, &stats);
    sample(bench, STEP, hashed - began);
    sample(bench, BROAD_PHASE, stats.broad_phase_ns);
    sample(bench, NARROW_PHASE, stats.narrow_phase_ns);
    sample(bench, ISLANDS, stats.islands_ns);
    sample(bench, SOLVE, stats.solve_ns);
    sample(bench, FINISH, stats.finish_ns);
    sample(bench, HASH, hashed - stepped);
    return result;
}

/* Saves before every step. Now and then it undoes the step and runs it again. */
static ls_result time_rollback(benchmark *bench, ls_world *world, ls_snapshot **snapshot)
{
    const bool undo = ls_world_step_number(world) % STEPS_A_RESTORE == (bench->scene->steps - 1) % STEPS_A_RESTORE;
    uint64_t began = nanoseconds_now();
    ls_result result = ls_world_save(world, snapshot);
    sample(bench, SAVE, nanoseconds_now() - began);
    if (result == LS_OK) result = ls_scene_step_or_explain(bench->scene, world, &bench->refusal);
    ls_world_hash(world);
    if (result != LS_OK || !undo) return result;
    began = nanoseconds_now();
    result = ls_world_restore(world, *snapshot);
    sample(bench, RESTORE, nanoseconds_now() - began);
    return result == LS_OK ? ls_scene_step_or_explain(bench->scene, world, &bench->refusal) : result;
}

/* Rollback gets a pass of its own, so that it does not disturb the step's figures. */
static exit_status run_pass(const command_line *line, benchmark *bench, bool rollback)
{
    ls_world *world = create_scene_world(line, bench->name, bench->scene);
    if (!world) return STATUS_BAD_INPUT;
    bench->backend = ls_world_backend(world);
    ls_snapshot *snapshot = NULL;
    /* A world's first save copies everything, once. */
    ls_result result = rollback ? ls_world_save(world, &snapshot) : LS_OK;
    progress_bar bar = progress_begin(rollback ? "rolling back" : "stepping");
    for (uint64_t step = 0; step < bench->scene->steps && result == LS_OK; ++step) {
        result = rollback ? time_rollback(bench, world, &snapshot) : time_step(bench, world);
        progress_report(&bar, step + 1, bench->scene->steps);
    }
    progress_end(&bar);
    const char *problem = bench->refusal.code != LS_OK ? bench->refusal.message : ls_world_error(world);
    exit_status status = result == LS_OK ? STATUS_OK : fail("%s: %s", bench->name, problem);
    if (status == STATUS_OK && ls_world_hash(world) != bench->hash) {
        fail("%s: the run with rollbacks ended on another hash than the run without", bench->name);
        status = STATUS_DIFFERENT;
    }
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    return status;
}

static void print_row(const command_line *line, const benchmark *bench, bool first)
{
    if (first) {
        printf("Mean milliseconds (%s, %s). A step includes its stages and its hash.\n\n",
               ls_backend_name(bench->backend), counted(line->threads, "thread", "threads").text);
        for (int i = 0; i < FIGURE_COUNT; ++i) printf("%s%7s", i ? " " : "", figures[i].heading);
        puts(" scene");
    }
    for (int i = 0; i < FIGURE_COUNT; ++i) printf("%7.3f ", mean_ms(bench, i));
    print_line("%s", bench->name);
    fflush(stdout);
}

static void print_json(const command_line *line, const benchmark *benches, int count)
{
    printf("{\"backend\": \"%s\", \"threads\": %" PRIu32 ", \"scenes\": [", ls_backend_name(benches->backend),
           line->threads);
    for (const benchmark *bench = benches; bench < benches + count; ++bench) {
        if (bench->scene->immediate) continue;
        printf("%s\n  {\"scene\": ", bench == benches ? "" : ",");
        print_json_text(bench->name);
        printf(", \"bodies\": %" PRIu32 ", \"steps\": %" PRIu64 ", \"hash\": \"%016" PRIx64 "\"",
               bench->scene->body_count + bench->scene->bundled_bodies, bench->scene->steps, bench->hash);
        for (int i = 0; i < FIGURE_COUNT; ++i) printf(", \"%s\": %.6f", figures[i].json, mean_ms(bench, i));
        putchar('}');
    }
    puts("]}");
}

/* Opens every scene first, so that a mistake in the last does not come after minutes of timing. */
static exit_status open_and_time(const command_line *line, benchmark *benches, int count)
{
    for (int i = 0; i < count; ++i) {
        benches[i].name = line->operand_count ? line->operands[i] : ls_scene_name((uint32_t)i);
        benches[i].scene = open_scene(line, benches[i].name);
        if (!benches[i].scene) return STATUS_BAD_INPUT;
        if (benches[i].scene->immediate && line->operand_count)
            return fail("%s: immediate mode has no stages or snapshots to time; `lockstep run` times its step",
                        benches[i].name);
        if (benches[i].scene->steps == 0) return fail("%s: there is nothing to time in 0 steps", benches[i].name);
    }
    for (int i = 0; i < count; ++i) {
        if (benches[i].scene->immediate) continue;
        exit_status status = run_pass(line, &benches[i], false);
        if (status == STATUS_OK) status = run_pass(line, &benches[i], true);
        if (status != STATUS_OK) return status;
        if (!has_option(line, OPTION_JSON)) print_row(line, &benches[i], i == 0);
    }
    if (has_option(line, OPTION_JSON)) print_json(line, benches, count);
    return STATUS_OK;
}

static exit_status bench_scenes(const command_line *line)
{
    int count = line->operand_count;
    while (!line->operand_count && ls_scene_name((uint32_t)count)) ++count;
    benchmark *benches = calloc((size_t)count + 1, sizeof *benches);
    if (!benches) return fail("out of memory");
    const exit_status status = open_and_time(line, benches, count);
    for (int i = 0; i < count; ++i) ls_scene_destroy(benches[i].scene);
    free(benches);
    return status;
}

const cli_command bench_command = {
    .name = "bench",
    .summary = "Time stepping, hashing, saving and restoring",
    .operands = "[SCENE...]",
    .most_operands = INT_MAX,
    .options = OPTION_STEPS | OPTION_SCALE | OPTION_SEED | OPTION_THREADS | OPTION_BACKEND | OPTION_JSON,
    .details = "With no SCENE it times every built-in world. Each runs twice: straight through,\n"
               "then with a save at every step and one step in eight undone by a restore.\n",
    .lists_scenes = true,
    .run = bench_scenes,
};
