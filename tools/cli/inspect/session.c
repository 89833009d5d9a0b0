#include "session.h"
#include "../inputs.h"
#include "../print.h"

#include <inttypes.h>

/* The program reports a failure as it ends. */
static ls_result print_bytes(void *context, const void *bytes, size_t size)
{
    session *s = context;
    progress_end(&s->bar);
    s->output.failed |= fwrite(bytes, 1, size, stdout) != size;
    return s->output.failed ? LS_ERROR_IO : LS_OK;
}

exit_status with_session(const command_line *line, const char *name, exit_status (*work)(session *s))
{
    if (line->from > line->to) return fail("--from %" PRIu64 " is after --to %" PRIu64, line->from, line->to);
    if (line->output && refuse_overwriting(line->operands[0], line->output) != STATUS_OK) return STATUS_BAD_INPUT;
    session s = {.line = line, .playback = ls_playback_default(), .output.path = line->output};
    s.replay = open_replay(line, line->operands[0], &s.info);
    if (!s.replay) return STATUS_BAD_INPUT;
    ls_replay_set_seek_memory(s.replay, 0);
    s.bar = progress_begin(name);
    s.sink = line->output ? (ls_sink){&s.output, whole_output_write} : (ls_sink){&s, print_bytes};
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
    progress_end(&s->bar);
    if (whole_output_close(&s->output, result == LS_OK)) return STATUS_OK;
    if (s->output.failed) return STATUS_BAD_INPUT;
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
