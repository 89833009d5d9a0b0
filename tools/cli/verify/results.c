#include "results.h"

#include "cli/print.h"

#include <inttypes.h>

static const struct {
    const char *field, *words;
} verdict_names[VERDICT_COUNT] = {{"ok", "ok"},
                                  {"nothing_compared", "with nothing to compare"},
                                  {"other_revision", "of another physics revision"},
                                  {"diverged", "diverged"},
                                  {"error", "refused"}},
  artifact_names[LS_ARTIFACT_COUNT] = {
      {"before", "the state before the step"}, {"after", "the state after it"}, {"trace", "a trace around it"}};

bool find_artifact(const command_line *line, const checked_file *file, int artifact, artifact_path *path)
{
    const char *name = file->verification.artifacts[artifact];
    if (!*name) return false;
    snprintf(path->text, sizeof path->text, "%s%s%s", line->artifacts, has_suffix(line->artifacts, "/") ? "" : "/",
             name);
    return true;
}

static void print_text(const command_line *line, const checked_file *file)
{
    const ls_verification *done = &file->verification;
    if (file->verdict == VERDICT_OK)
        print_line("%s: ok, %s%s%s%s", file->path, counted(done->steps, "step", "steps").text,
                   done->queries ? ", " : "", done->queries ? counted(done->queries, "query", "queries").text : "",
                   file->info.complete ? "" : " (cut short)");
    else if (file->verdict == VERDICT_NOTHING_COMPARED)
        print_line("%s: nothing to compare; it runs from state %" PRIu64 " to state %" PRIu64, file->path,
                   file->info.first_step, file->info.last_step);
    else if (file->verdict != VERDICT_ERROR)
        fputs(file->difference.text, stdout);
    if (done->unchecked_game_hashes && file->verdict <= VERDICT_NOTHING_COMPARED)
        print_line("%s: %s not checked; only `lockstep diff` and the game can compare them", file->path,
                   counted(done->unchecked_game_hashes, "game hash", "game hashes").text);
    artifact_path path;
    for (int i = 0; i < LS_ARTIFACT_COUNT; ++i)
        if (find_artifact(line, file, i, &path))
            print_line("%s: kept %s in %s", file->path, artifact_names[i].words, path.text);
    if (file->difference.kind == LS_DIFFERENCE_DIVERGENCE && !done->unrepeatable && *done->artifacts[LS_ARTIFACT_TRACE])
        print_line("%s: on a machine where it passes, `lockstep diff` with that trace names the fields", file->path);
    if (done->unrepeatable)
        print_line(
            "%s: the step gave another result when it was run again for the trace: suspect a race or the hardware",
            file->path);
}

static void print_json_member(const char *field, const char *text)
{
    printf(", \"%s\": ", field);
    print_json_text(text);
}

static void print_json_difference(const ls_difference *found)
{
    printf(",\n   \"difference\": {\"kind\": \"%s\", \"step\": %" PRIu64,
           found->kind == LS_DIFFERENCE_QUERY ? "query" : "state", found->step);
    if (found->kind == LS_DIFFERENCE_QUERY) printf(", \"query\": %" PRIu32, found->command);
    if (found->objects) {
        printf(", \"state\": %" PRIu64 ", \"objects\": %" PRIu32, found->state, found->objects);
        print_json_member("section", found->section);
    }
    if (found->key) printf(", \"key\": %" PRIu64, found->key);
    if (*found->name) print_json_member("name", found->name);
    if (*found->field) {
        print_json_member("field", found->field);
        printf(", \"here\": \"0x%" PRIx64 "\", \"recorded\": \"0x%" PRIx64 "\", \"ulps\": %" PRIu64, found->bits[0],
               found->bits[1], found->ulps);
    }
    print_json_member("report", found->text);
    putchar('}');
}

static void print_json_artifacts(const command_line *line, const checked_file *file)
{
    const ls_verification *done = &file->verification;
    printf(",\n   \"artifacts\": {\"unrepeatable\": %s", done->unrepeatable ? "true" : "false");
    artifact_path path;
    for (int i = 0; i < LS_ARTIFACT_COUNT; ++i)
        if (find_artifact(line, file, i, &path)) print_json_member(artifact_names[i].field, path.text);
    if (done->artifact_error.code != LS_OK) print_json_member("error", done->artifact_error.message);
    putchar('}');
}

static void print_json(const command_line *line, const checked_file *file)
{
    const ls_verification *done = &file->verification;
    fputs("\n  {\"path\": ", stdout);
    print_json_text(file->path);
    printf(", \"result\": \"%s\", \"status\": %d, \"steps\": %" PRIu64 ", \"keyframes\": %" PRIu64
           ", \"queries\": %" PRIu64,
           verdict_names[file->verdict].field, (int)status_of(file), done->steps, done->keyframes, done->queries);
    printf(", \"unchecked_game_hashes\": %" PRIu64, done->unchecked_game_hashes);
    if (file->verdict >= VERDICT_OTHER_REVISION) print_json_member("message", file->error.message);
    if (file->opened) {
        printf(",\n   \"complete\": %s, \"physics_revision\": %" PRIu32, file->info.complete ? "true" : "false",
               file->info.physics_revision);
        print_json_member("platform", file->info.platform);
        if (done->backend != LS_BACKEND_BEST) print_json_member("backend", ls_backend_name(done->backend));
        fputs(", \"metadata\": ", stdout);
        print_json_metadata(file->info.metadata, file->info.metadata_count);
    }
    if (file->verdict == VERDICT_DIVERGED) print_json_difference(&file->difference);
    if (line->artifacts && (file->verdict == VERDICT_DIVERGED || has_option(line, OPTION_AROUND)))
        print_json_artifacts(line, file);
    putchar('}');
}

void print_opening(const command_line *line)
{
    if (has_option(line, OPTION_JSON)) fputs("{\"files\": [", stdout);
}

void print_result(const command_line *line, const tally *before, const checked_file *file)
{
    if (file->verdict == VERDICT_ERROR)
        fail("%s", file->error.message);
    else if (!file->info.complete)
        warn("%s: cut short; reading it as far as state %" PRIu64, file->path, file->info.last_step);
    if (has_option(line, OPTION_JSON)) {
        if (before->files) putchar(',');
        print_json(line, file);
    } else {
        print_text(line, file);
    }
    if (file->verification.artifact_error.code != LS_OK)
        fail("%s: not all its artifacts were kept: %s", file->path, file->verification.artifact_error.message);
    /* A CI job that is killed keeps its log so far. */
    fflush(stdout);
}

void print_closing(const command_line *line, const tally *total, exit_status status)
{
    if (has_option(line, OPTION_JSON)) {
        printf("],\n \"status\": %d", (int)status);
        for (int i = 0; i < VERDICT_COUNT; ++i) printf(", \"%s\": %zu", verdict_names[i].field, total->verdicts[i]);
        puts("}");
    } else if (total->files > 1) {
        const char *separator = ":";
        printf("%zu files", total->files);
        for (int i = 0; i < VERDICT_COUNT; ++i) {
            if (!total->verdicts[i]) continue;
            printf("%s %zu %s", separator, total->verdicts[i], verdict_names[i].words);
            separator = ",";
        }
        putchar('\n');
    }
}
