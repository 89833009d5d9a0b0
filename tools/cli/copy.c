/* `trim` and `rerecord`, which each make one replay from another. */
#include "inputs.h"
#include "output_file.h"
#include "print.h"
#include "progress.h"

#include <inttypes.h>

typedef struct copy_job {
    const command_line *line;
    ls_replay *replay;
    ls_replay_info info;
    ls_copy_def def;
    ls_copy_outcome outcome;
    progress_bar bar;
    whole_output output;
} copy_job;

typedef struct copier {
    const char *name;
    ls_result (*copy)(copy_job *job, ls_error *error);
    void (*explain)(const copy_job *job);
} copier;

static ls_result trim(copy_job *job, ls_error *error)
{
    return ls_replay_trim(job->replay, &job->def, &job->outcome, error);
}

static void explain_trim(const copy_job *job)
{
    if (job->outcome.first_step < job->line->from)
        warn("%s: state %" PRIu64
             " cannot be simulated here as it was recorded, so %s starts at the keyframe before it",
             job->line->operands[0], job->line->from, job->line->output);
}

static ls_result rerecord(copy_job *job, ls_error *error)
{
    ls_recorder_def traced = ls_recorder_default();
    traced.keyframe_interval = job->info.keyframe_interval;
    traced.trace = 1;
    return ls_replay_rerecord(job->replay, &job->def, has_option(job->line, OPTION_TRACE) ? &traced : NULL,
                              &job->outcome, error);
}

static void explain_rerecord(const copy_job *job)
{
    const char *original = job->line->operands[0];
    const ls_copy_outcome *outcome = &job->outcome;
    const bool revised = job->info.physics_revision != ls_physics_revision();
    if (revised)
        printf("  revision  %" PRIu32 ", carried over from %" PRIu32 "\n", ls_physics_revision(),
               job->info.physics_revision);
    if (outcome->changed)
        print_line("  differs   from %s, first in step %" PRIu64, original, outcome->changed_step);
    else
        print_line("  agrees    with %s in every step", original);
    if (outcome->refused_commands)
        printf("  left out  %s that the changed state refused\n",
               counted(outcome->refused_commands, "command", "commands").text);
    if (outcome->changed && !revised)
        warn("this build and back end do not compute what %s recorded, on %s", original, job->info.platform);
}

static exit_status write_copy(copy_job *job, const copier *how)
{
    const command_line *line = job->line;
    job->bar = progress_begin(how->name);
    job->def.backend = line->backend;
    job->def.thread_count = line->threads;
    job->def.progress = (ls_progress){&job->bar, progress_report};
    job->def.from = line->from;
    job->def.to = line->to;
    /* Given a path, the library would first read what is there, and -o may be a pipe. */
    job->output.path = line->output;
    job->def.sink = (ls_sink){&job->output, whole_output_write};
    ls_replay_set_seek_memory(job->replay, 0);
    ls_error error;
    const ls_result result = how->copy(job, &error);
    progress_end(&job->bar);
    if (!whole_output_close(&job->output, result == LS_OK))
        return job->output.failed ? STATUS_BAD_INPUT : fail("%s", error.message);
    print_line("%s: %s, from state %" PRIu64 " to state %" PRIu64, line->output,
               counted(job->outcome.steps, "step", "steps").text, job->outcome.first_step, job->outcome.last_step);
    how->explain(job);
    return STATUS_OK;
}

static exit_status copy_file(const command_line *line, const copier *how)
{
    if (!line->output) return fail("%s needs -o FILE, to write to", how->name);
    if (check_range(line) != STATUS_OK || refuse_overwriting(line->operands[0], line->output) != STATUS_OK)
        return STATUS_BAD_INPUT;
    copy_job job = {.line = line, .def = ls_copy_default(), .outcome.size = sizeof job.outcome};
    job.replay = open_replay(line, line->operands[0], &job.info);
    const exit_status status = job.replay ? write_copy(&job, how) : STATUS_BAD_INPUT;
    ls_replay_close(job.replay);
    return status;
}

static exit_status trim_file(const command_line *line)
{
    return copy_file(line, &(copier){"trim", trim, explain_trim});
}

static exit_status rerecord_file(const command_line *line)
{
    return copy_file(line, &(copier){"rerecord", rerecord, explain_rerecord});
}

enum { COPY_OPTIONS = OPTION_FROM | OPTION_TO | OPTION_OUTPUT | OPTION_THREADS | OPTION_BACKEND | OPTION_STRICT };

const cli_command trim_command = {
    .name = "trim",
    .summary = "Copy a range of a replay's steps, as they were recorded",
    .operands = "FILE -o OUT",
    .least_operands = 1,
    .most_operands = 1,
    .options = COPY_OPTIONS,
    .own_options = {{"from", "N", "start at state N, before step N"}},
    .details = "The copy keeps the recording machine's hashes, traces and platform, so a\n"
               "divergence in it stays one. If state N cannot be simulated here as it was\n"
               "recorded, the copy starts at the keyframe before it.\n",
    .run = trim_file,
};

const cli_command rerecord_command = {
    .name = "rerecord",
    .summary = "Run a replay's commands again, and record what this build computes",
    .operands = "FILE -o OUT",
    .least_operands = 1,
    .most_operands = 1,
    .options = COPY_OPTIONS | OPTION_TRACE,
    .own_options = {{"from", "N", "start at state N, before step N"}},
    .details = "It carries a replay over to this physics revision, or adds a trace to the\n"
               "steps of a desync. It says whether the hashes changed, with status 0 either way.\n",
    .run = rerecord_file,
};
