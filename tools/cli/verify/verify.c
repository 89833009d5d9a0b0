#include "cli/print.h"
#include "junit.h"
#include "queue.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

typedef struct verify_run {
    const command_line *line;
    junit_report junit;
    tally tally;
    exit_status status;
} verify_run;

static void take_result(void *context, const checked_file *file)
{
    verify_run *run = context;
    print_result(run->line, &run->tally, file);
    if (run->line->junit) junit_add(&run->junit, run->line, file);
    ++run->tally.files;
    ++run->tally.verdicts[file->verdict];
    run->status = worse_status(run->status, status_of(file));
}

static exit_status check_options(const command_line *line)
{
    if (check_range(line) != STATUS_OK) return STATUS_BAD_INPUT;
    if (has_option(line, OPTION_AROUND) && has_option(line, OPTION_FROM | OPTION_TO))
        return fail("--around chooses one step, so it does not go with --from or --to");
    if (has_option(line, OPTION_AROUND) && !line->artifacts) return fail("--around needs --artifacts DIR");
    /* As in `--junit *.lsr`, where the first replay would be taken for the report. */
    if (line->junit && has_suffix(line->junit, ".lsr"))
        return fail("--junit %s names a replay; give the report a name such as report.xml", line->junit);
    return STATUS_OK;
}

/* Whether it is an earlier artifact in the folder, whose name a new one could take. */
static bool is_artifact_in(const char *folder, const char *path)
{
    if (!is_named_as_artifact(path)) return false;
    const char *slash = strrchr(path, '/');
    artifact_path there;
    snprintf(there.text, sizeof there.text, "%s/%s", folder, slash ? slash + 1 : path);
    return is_same_file(there.text, path);
}

static exit_status protect_inputs(const command_line *line, const file_list *list)
{
    for (size_t i = 0; i < list->count; ++i) {
        const char *path = list->items[i].path;
        if (line->junit && is_same_file(path, line->junit))
            return fail("--junit %s would overwrite the input %s; choose another name", line->junit, path);
        if (line->artifacts && is_artifact_in(line->artifacts, path))
            return fail("--artifacts %s could overwrite the input %s; choose another folder", line->artifacts, path);
    }
    return STATUS_OK;
}

static exit_status verify_list(const command_line *line, file_list *list)
{
    verify_run run = {.line = line};
    if (protect_inputs(line, list) != STATUS_OK ||
        (line->artifacts && make_folders(line->artifacts, true) != STATUS_OK) ||
        (line->junit && junit_begin(&run.junit, line->junit) != STATUS_OK))
        return STATUS_BAD_INPUT;
    keep_shard(line, list);
    if (!list->count)
        warn("shard %" PRIu64 "/%" PRIu64 " is empty: there are fewer files than shards", line->shard,
             line->shard_count);
    print_opening(line);
    const bool whole = check_in_order(line, list, take_result, &run);
    if (!whole) run.status = fail("out of memory");
    if (line->junit) run.status = worse_status(run.status, junit_end(&run.junit, line->junit, whole));
    print_closing(line, &run.tally, run.status);
    return run.status;
}

static exit_status verify_files(const command_line *line)
{
    if (check_options(line) != STATUS_OK) return STATUS_BAD_INPUT;
    file_list list;
    const exit_status status = list_files(line, &list) == STATUS_OK ? verify_list(line, &list) : STATUS_BAD_INPUT;
    free_files(&list);
    return status;
}

const cli_command verify_command = {
    .name = "verify",
    .summary = "Simulate replays again and compare every step's hash",
    .operands = "FILE|FOLDER...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = OPTION_THREADS | OPTION_BACKEND | OPTION_STRICT | OPTION_JOBS | OPTION_SHARD | OPTION_FROM | OPTION_TO |
               OPTION_ARTIFACTS | OPTION_AROUND | OPTION_JUNIT | OPTION_JSON,
    .details = "A folder stands for every *.lsr in it and below it, and must hold one.\n"
               "--strict also refuses a replay with no step to compare.\n"
               "Exit status: 2 if any file is unreadable, damaged or refused; else 1 if any\n"
               "diverged; else 3 if any is of another physics revision; else 0.\n",
    .run = verify_files,
};
