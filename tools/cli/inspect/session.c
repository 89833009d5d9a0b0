#include "session.h"
#include "../inputs.h"
#include "../print.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

/* Late, so that a refusal leaves no file. */
static bool open_output(session *s)
{
    const char *path = s->line->output;
    struct stat there;
    s->is_new_file = lstat(path, &there) != 0;
    if (output_file_begin(&s->output, path) != STATUS_OK) return false;
    s->stream = fopen(path, "wb");
    if (!s->stream) fail("%s: %s", path, strerror(errno));
    return s->stream != NULL;
}

static ls_result write_bytes(void *context, const void *bytes, size_t size)
{
    session *s = context;
    if (s->stream == stdout) progress_end(&s->bar);
    if (!s->stream && !open_output(s)) {
        s->write_problem = -1;
        return LS_ERROR_IO;
    }
    s->written += size;
    if (fwrite(bytes, 1, size, s->stream) == size) return LS_OK;
    s->write_problem = s->stream == stdout ? -1 : errno;
    return LS_ERROR_IO;
}

exit_status with_session(const command_line *line, const char *name, exit_status (*work)(session *s))
{
    if (line->from > line->to) return fail("--from %" PRIu64 " is after --to %" PRIu64, line->from, line->to);
    if (line->output && refuse_overwriting(line->operands[0], line->output) != STATUS_OK) return STATUS_BAD_INPUT;
    session s = {.line = line, .playback = ls_playback_default(), .stream = line->output ? NULL : stdout};
    s.replay = open_replay(line, line->operands[0], &s.info);
    if (!s.replay) return STATUS_BAD_INPUT;
    ls_replay_set_seek_memory(s.replay, 0);
    s.bar = progress_begin(name);
    s.sink = (ls_sink){&s, write_bytes};
    s.playback.backend = line->backend;
    s.playback.thread_count = line->threads;
    s.playback.progress = (ls_progress){&s.bar, progress_report};
    s.playback.from = line->from;
    s.playback.to = line->to;
    s.playback.origin = replay_origin(&s.info);
    const exit_status status = work(&s);
    ls_replay_close(s.replay);
    return status;
}

bool find_body(session *s, const char *key_or_name, ls_body *body)
{
    if (ls_replay_find_body(s->replay, key_or_name, body, &s->error) == LS_OK) return true;
    fail("%s", s->error.message);
    return false;
}

exit_status finish_work(session *s, ls_result result)
{
    const char *path = s->line->output;
    progress_end(&s->bar);
    if (path && s->stream && fclose(s->stream) != 0 && !s->write_problem) s->write_problem = errno;
    const bool succeeded = result == LS_OK && !s->write_problem;
    if (path && s->stream && s->is_new_file && !succeeded) remove(path);
    output_file_end(&s->output, succeeded);
    if (succeeded) return STATUS_OK;
    /* Below 0, it has been told already, or will be as the program ends. */
    if (s->write_problem)
        return s->write_problem < 0 ? STATUS_BAD_INPUT : fail("%s: %s", path, strerror(s->write_problem));
    fail("%s", s->error.message);
    if (result == LS_ERROR_DIVERGED) return STATUS_DIFFERENT;
    return result == LS_ERROR_REVISION ? STATUS_OTHER_REVISION : STATUS_BAD_INPUT;
}

exit_status revision_status(const session *s)
{
    if (s->info.physics_revision == ls_physics_revision()) return STATUS_OK;
    warn("%s: recorded under physics revision %" PRIu32 " and simulated under %" PRIu32 ", so this is approximate",
         s->line->operands[0], s->info.physics_revision, ls_physics_revision());
    return STATUS_OTHER_REVISION;
}
