#include "../print.h"
#include "session.h"

static exit_status log_object(session *s)
{
    const char *body = own_text(s->line, "body"), *shape = own_text(s->line, "shape");
    const char *joint = own_text(s->line, "joint"), *every = own_text(s->line, "every");
    ls_log_def def = ls_log_default();
    uint64_t interval = def.every;
    if ((shape && !parse_whole("--shape", shape, 1, UINT16_MAX, &def.shape)) ||
        (joint && !parse_whole("--joint", joint, 1, UINT64_MAX, &def.joint.key)) ||
        (every && !parse_whole("--every", every, 0, UINT32_MAX, &interval)) || (body && !find_body(s, body, &def.body)))
        return STATUS_BAD_INPUT;
    def.every = (uint32_t)interval;
    const exit_status status = finish_work(s, ls_replay_log(s->replay, &s->playback, &def, &s->sink, &s->error));
    return status == STATUS_OK ? revision_status(s) : status;
}

static exit_status log_file(const command_line *line)
{
    if (!own_text(line, "body") == !own_text(line, "joint")) return fail("log needs either --body or --joint");
    if (own_text(line, "shape") && !own_text(line, "body")) return fail("--shape needs --body");
    return with_session(line, "log", log_object);
}

const cli_command log_command = {
    .name = "log",
    .summary = "Show one object's commands, events and state, step by step",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .options = INSPECT_OPTIONS,
    .own_options = {{"body", "BODY", "a body's key or name"},
                    {"shape", "N", "only that body's shape with this number"},
                    {"joint", "KEY", "a joint, in place of a body"},
                    {"every", "N", "show every Nth state, or with 0 the ends (default: 1)"},
                    FROM_OPTION},
    .details = "A state is shown only if it changed, and is rounded; `lockstep export` is exact.\n"
               "A long command shows only the fields that it changes.\n",
    .run = log_file,
};
