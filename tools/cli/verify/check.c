#include "check.h"

#include "cli/progress.h"
#include "puppets/puppets.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static ls_verify_def chosen_verification(const command_line *line, ls_progress progress)
{
    ls_verify_def def = ls_verify_default();
    def.backend = line->backend;
    def.thread_count = line->threads;
    def.progress = progress;
    def.strict = has_option(line, OPTION_STRICT);
    def.artifacts = line->artifacts;
    def.artifacts_always = has_option(line, OPTION_AROUND);
    def.from = def.artifacts_always ? line->around : line->from;
    def.to = def.artifacts_always ? line->around + 1 : line->to;
    return def;
}

/* A result may wait long for its turn to be printed, and must not hold its file open meanwhile. */
static bool copy_info(const ls_replay *replay, ls_replay_info *copy)
{
    ls_replay_info info = {.size = sizeof info};
    ls_replay_get_info(replay, &info);
    ls_metadata *metadata = calloc(info.metadata_count + 1, sizeof *metadata);
    *copy = info;
    copy->library_version = NULL;
    copy->watched = NULL;
    copy->platform = strdup(info.platform);
    copy->metadata = metadata;
    copy->metadata_count = metadata ? info.metadata_count : 0;
    bool whole = metadata && copy->platform;
    for (uint32_t i = 0; i < copy->metadata_count; ++i) {
        metadata[i] = (ls_metadata){strdup(info.metadata[i].name), strdup(info.metadata[i].value)};
        whole = whole && metadata[i].name && metadata[i].value;
    }
    return whole;
}

static verdict verdict_of(ls_result result, const ls_verification *done)
{
    switch (result) {
    case LS_OK: return done->steps || done->queries ? VERDICT_OK : VERDICT_NOTHING_COMPARED;
    case LS_ERROR_DIVERGED: return VERDICT_DIVERGED;
    case LS_ERROR_REVISION: return VERDICT_OTHER_REVISION;
    default: return VERDICT_ERROR;
    }
}

static void note_problem(checked_file *file, const char *problem, int reason)
{
    char cause[128] = "";
    if (reason) strerror_r(reason, cause, sizeof cause);
    /* Of a long path, keeps the end. */
    const size_t length = strlen(file->path), kept = sizeof file->error.message / 2;
    const char *path = length > kept ? file->path + length - kept : file->path;
    snprintf(file->error.message, sizeof file->error.message, "%s%s: %s%s%s", length > kept ? "..." : "", path, problem,
             reason ? ": " : "", cause);
    ls_text_make_printable(file->error.message);
}

/* NULL, with the reason in `checked`, if there is nothing to verify. */
static ls_replay *open_file(const listed_file *file, checked_file *checked)
{
    *checked = (checked_file){.path = file->path,
                              .verdict = VERDICT_ERROR,
                              .verification.size = sizeof checked->verification,
                              .difference.size = sizeof checked->difference};
    ls_replay *replay = NULL;
    if (file->problem) note_problem(checked, file->problem, file->reason);
    if (file->problem || ls_replay_open_file(file->path, NULL, &replay, &checked->error) != LS_OK) return NULL;
    ls_replay_set_seek_memory(replay, 0);
    checked->opened = copy_info(replay, &checked->info);
    if (checked->opened) return replay;
    note_problem(checked, "out of memory", 0);
    ls_replay_close(replay);
    return NULL;
}

void check_files(const command_line *line, const listed_file *files, checked_file *const *checked, size_t count,
                 ls_progress progress)
{
    const uint64_t began = nanoseconds_now();
    const ls_verify_def def = chosen_verification(line, progress);
    ls_verify_job *jobs = count > 1 ? calloc(count, sizeof *jobs) : NULL;
    for (size_t i = 0; jobs && i < count; ++i)
        jobs[i] = (ls_verify_job){open_file(&files[i], checked[i]), &checked[i]->verification,
                                  .difference = &checked[i]->difference};
    const bool ran_together = jobs && ls_replays_verify(jobs, (uint32_t)count, &def, NULL) == LS_OK;
    for (size_t i = 0; i < count; ++i) {
        checked_file *file = checked[i];
        ls_replay *replay = jobs ? jobs[i].replay : open_file(&files[i], file);
        if (!replay) continue;
        /* A file that found no room among the others may find it alone. */
        if (ran_together && jobs[i].error.code != LS_ERROR_MEMORY)
            file->error = jobs[i].error;
        else
            file->error.code = ls_replay_verify(replay, &def, &file->verification, &file->difference, &file->error);
        if (file->error.code == LS_OK)
            file->error.code =
                puppets_verify(replay, file->path, &def, &file->verification, &file->difference, &file->error);
        file->verdict = verdict_of(file->error.code, &file->verification);
        ls_replay_close(replay);
    }
    free(jobs);
    for (size_t i = 0; i < count; ++i) checked[i]->seconds = (double)(nanoseconds_now() - began) / 1e9 / (double)count;
}

void free_checked_file(checked_file *file)
{
    for (uint32_t i = 0; i < file->info.metadata_count; ++i) {
        free((void *)file->info.metadata[i].name);
        free((void *)file->info.metadata[i].value);
    }
    free((void *)file->info.metadata);
    free((void *)file->info.platform);
}

exit_status status_of(const checked_file *file)
{
    if (file->verdict == VERDICT_ERROR || file->verification.artifact_error.code != LS_OK) return STATUS_BAD_INPUT;
    if (file->verdict == VERDICT_DIVERGED) return STATUS_DIFFERENT;
    return file->verdict == VERDICT_OTHER_REVISION ? STATUS_OTHER_REVISION : STATUS_OK;
}
