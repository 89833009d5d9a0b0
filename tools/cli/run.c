#include "bodies.h"
#include "events.h"
#include "inputs.h"
#include "output_file.h"
#include "print.h"
#include "progress.h"
#include "puppets/puppets.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

typedef struct simulation {
    const command_line *line;
    const char *name;
    const ls_scene *scene;
    ls_world *world;
    ls_recorder *recorder; /* NULL without -o */
    puppeteer *arrays;     /* only in immediate mode */
    uint64_t nanoseconds;
} simulation;

static volatile sig_atomic_t stop_signal;

static void ask_to_stop(int number)
{
    stop_signal = number;
    signal(number, SIG_DFL);
}

static void handle_stop_signals(void (*handler)(int))
{
    /* A signal that the caller ignores stays ignored. */
    if (signal(SIGINT, handler) == SIG_IGN) signal(SIGINT, SIG_IGN);
    if (signal(SIGTERM, handler) == SIG_IGN) signal(SIGTERM, SIG_IGN);
}

/* Stops early if the recording fails, which finishing it reports. */
static exit_status simulate(simulation *run)
{
    progress_bar bar = progress_begin("simulating");
    const bool lists_events = has_option(run->line, OPTION_EVENTS);
    const bool json = has_option(run->line, OPTION_JSON);
    uint64_t events = 0;
    ls_error error;
    ls_result result = LS_OK;
    if (lists_events && json) fputs("{\"events\": [", stdout);
    for (uint64_t step = 0; step < run->scene->steps && !stop_signal; ++step) {
        const uint64_t began = nanoseconds_now();
        result = run->arrays ? puppeteer_step(run->arrays, run->world, run->recorder, &error)
                             : ls_scene_step_or_explain(run->scene, run->world, &error);
        ls_world_hash(run->world);
        run->nanoseconds += nanoseconds_now() - began;
        if (result != LS_OK || (run->recorder && ls_recorder_status(run->recorder, NULL) != LS_OK)) break;
        if (!lists_events)
            progress_report(&bar, step + 1, run->scene->steps);
        else if (json)
            events = print_json_events(run->world, run->scene->origin, events);
        else
            print_event_lines(run->world, run->scene->origin);
    }
    progress_end(&bar);
    return result == LS_OK ? STATUS_OK : fail("%s: %s", run->name, error.message);
}

static ls_result open_recorder(simulation *run)
{
    /* Without its folder, which would say where the file lay on this machine. */
    const char *slash = strrchr(run->name, '/');
    char title[256];
    snprintf(title, sizeof title, "%s", slash ? slash + 1 : run->name);
    ls_text_make_printable(title);
    const origin_text origin = format_origin(run->scene->origin);
    const ls_metadata metadata[] = {{"scene", title}, {ORIGIN_METADATA, origin.text}};
    ls_recorder_def def = ls_recorder_default();
    def.trace = has_option(run->line, OPTION_TRACE);
    def.metadata = metadata;
    def.metadata_count = sizeof metadata / sizeof *metadata;
    return ls_recorder_open_file(run->world, run->line->output, &def, &run->recorder);
}

/* An interrupted run finishes its recording before it lets the signal end the program. */
static exit_status simulate_and_record(simulation *run)
{
    handle_stop_signals(ask_to_stop);
    output_file output;
    exit_status status = output_file_begin(&output, run->line->output);
    if (status == STATUS_OK)
        status = open_recorder(run) == LS_OK ? simulate(run) : fail("%s", ls_world_error(run->world));
    ls_error error;
    if (run->recorder && ls_recorder_finish(run->recorder, &error) != LS_OK) status = fail("%s", error.message);
    ls_recorder_close(run->recorder);
    output_file_end(&output, status == STATUS_OK);
    handle_stop_signals(SIG_DFL);
    if (stop_signal && status == STATUS_OK)
        warn("interrupted; %s holds %s", run->line->output,
             counted(ls_world_step_number(run->world), "step", "steps").text);
    fflush(stdout);
    if (stop_signal) raise(stop_signal);
    return status;
}

static exit_status print_result(const simulation *run)
{
    const uint64_t steps = ls_world_step_number(run->world);
    const double step_ms = steps ? (double)run->nanoseconds / 1e6 / (double)steps : 0;
    if (has_option(run->line, OPTION_JSON)) {
        fputs(has_option(run->line, OPTION_EVENTS) ? "], " : "{", stdout);
        printf("\"steps\": %" PRIu64 ", \"step_ms\": %.6f, ", steps, step_ms);
        return finish_state_json(run->world, run->scene->origin);
    }
    print_line("%s: %s", run->name, counted(steps, "step", "steps").text);
    print_state_summary(run->world);
    printf("  time      %.3f ms a step (%s, %s)\n", step_ms, ls_backend_name(ls_world_backend(run->world)),
           counted(run->line->threads, "thread", "threads").text);
    if (run->line->output) print_line("  recorded  %s", run->line->output);
    return STATUS_OK;
}

static exit_status run_scene(const command_line *line)
{
    const char *name = line->operands[0];
    if (has_option(line, OPTION_TRACE) && !line->output)
        return fail("--trace adds to a recording, so it needs -o FILE");
    if (line->output && !is_built_in_scene(name) && refuse_overwriting(name, line->output) != STATUS_OK)
        return STATUS_BAD_INPUT;
    ls_scene *scene = open_scene(line, name);
    simulation run = {line, name, scene, scene ? create_scene_world(line, name, scene) : NULL, NULL, NULL, 0};
    exit_status status = run.world ? STATUS_OK : STATUS_BAD_INPUT;
    ls_error error;
    if (run.world && scene->immediate && puppeteer_create(run.world, &run.arrays, &error) != LS_OK)
        status = fail("%s: %s", name, error.message);
    if (status == STATUS_OK) status = line->output ? simulate_and_record(&run) : simulate(&run);
    if (status == STATUS_OK) status = print_result(&run);
    puppeteer_destroy(run.arrays);
    ls_world_destroy(run.world);
    ls_scene_destroy(scene);
    return status;
}

const cli_command run_command = {
    .name = "run",
    .summary = "Simulate a scene, and record it with -o",
    .operands = "SCENE",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTION_STEPS | OPTION_SCALE | OPTION_SEED | OPTION_THREADS | OPTION_BACKEND | OPTION_OUTPUT |
               OPTION_TRACE | OPTION_EVENTS | OPTION_JSON,
    .details = "SCENE is built in, or a .json, .gltf or .glb file. With --json the result lists\n"
               "every body. Threads and back ends change the time, and no bit of the result.\n",
    .lists_scenes = true,
    .run = run_scene,
};
