#include "../print.h"
#include "session.h"

#include <inttypes.h>

static exit_status extract_body(session *s)
{
    ls_body body;
    if (!find_body(s, own_text(s->line, "body"), &body)) return STATUS_BAD_INPUT;
    ls_extraction done = {.size = sizeof done};
    const exit_status status =
        finish_work(s, ls_replay_extract(s->replay, &s->playback, body, &s->sink, &done, &s->error));
    if (status != STATUS_OK) return status;
    print_line("%s: body %" PRIu64 " has the same bits from state %" PRIu64 " to state %" PRIu64, s->line->output,
               body.key, done.first_step, done.last_step);
    printf("  bodies    %" PRIu32 " of %" PRIu32, done.bodies, done.all_bodies);
    if (done.leavers) printf(", with %" PRIu32 " taken out on the way", done.leavers);
    printf("\n  commands  %" PRIu64 " of %" PRIu64 "\n", done.commands, done.all_commands);
    printf("  size      %s of %s\n", byte_size(s->output.written).text, byte_size(s->info.file_bytes).text);
    return STATUS_OK;
}

static exit_status extract_file(const command_line *line)
{
    if (!own_text(line, "body")) return fail("extract needs --body, with a key or a name");
    if (!line->output) return fail("extract needs -o FILE, to write to");
    return with_session(line, "extract", extract_body);
}

const cli_command extract_command = {
    .name = "extract",
    .summary = "Cut a replay down to what one body depends on",
    .operands = "FILE --body BODY -o SMALL.lsr",
    .least_operands = 1,
    .most_operands = 1,
    .options = INSPECT_OPTIONS | OPTION_OUTPUT,
    .own_options = {{"body", "BODY", "its key or its name"}, FROM_OPTION},
    .details = "The small replay has the same step numbers, and every body in it is checked to\n"
               "move with the same bits. A narrow range gives the smallest.\n",
    .run = extract_file,
};
