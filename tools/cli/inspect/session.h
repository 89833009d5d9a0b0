/* What check, log, extract and export share: an open replay, its range, its bodies by name, and where the bytes go. */
#pragma once
#include "../command.h"
#include "../output_file.h"
#include "../progress.h"

enum { INSPECT_OPTIONS = OPTION_FROM | OPTION_TO | OPTION_THREADS | OPTION_BACKEND | OPTION_STRICT };

#define FROM_OPTION                                    \
    {                                                  \
        "from", "N", "start at state N, before step N" \
    }

typedef struct session {
    const command_line *line;
    ls_replay *replay;
    ls_replay_info info;
    ls_playback playback;
    progress_bar bar;
    ls_error error;

    ls_sink sink; /* to the file of -o, or else to standard output */
    whole_output output;
} session;

/* Opens the operand, and calls `work` with it. */
exit_status with_session(const command_line *line, const char *name, exit_status (*work)(session *s));

/* False, with a message, unless exactly one body has that key or name. */
bool find_body(session *s, const char *key_or_name, ls_body *body);

/* Call with the result of the library's work. It closes the output, which is kept only after success, and prints any
 * error. */
exit_status finish_work(session *s, ls_result result);
/* Warns, and gives status 3, for a replay that could be simulated only approximately. */
exit_status revision_status(const session *s);
