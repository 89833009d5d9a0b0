#include "inputs.h"
#include "print.h"
#include "progress.h"

#include <limits.h>
#include <lockstep/replay_diff.h>

static exit_status verify_file(const command_line *line, const char *path)
{
    ls_replay_info info;
    ls_replay *replay = open_replay(line, path, &info);
    if (!replay) return STATUS_BAD_INPUT;
    const ls_player_def def = chosen_player(line);
    progress_bar bar = progress_begin("verifying");
    const ls_progress progress = {&bar, progress_report};
    ls_difference difference = {.size = sizeof difference};
    ls_error error;
    const ls_result result = ls_replay_verify(replay, &def, &progress, &difference, &error);
    progress_end(&bar);
    ls_replay_close(replay);
    if (result == LS_OK) {
        print_line("%s: ok, %s%s", path, counted(info.steps, "step", "steps").text,
                   info.complete ? "" : " (cut short)");
        return STATUS_OK;
    }
    if (result != LS_ERROR_DIVERGED && result != LS_ERROR_REVISION) return fail("%s", error.message);
    fputs(difference.text, stdout);
    return result == LS_ERROR_DIVERGED ? STATUS_DIFFERENT : STATUS_OTHER_REVISION;
}

static exit_status verify_files(const command_line *line)
{
    static const int rank[] = {
        [STATUS_OK] = 0, [STATUS_OTHER_REVISION] = 1, [STATUS_DIFFERENT] = 2, [STATUS_BAD_INPUT] = 3};
    exit_status worst = STATUS_OK;
    for (int i = 0; i < line->operand_count; ++i) {
        const exit_status status = verify_file(line, line->operands[i]);
        if (rank[status] > rank[worst]) worst = status;
    }
    return worst;
}

const cli_command verify_command = {
    .name = "verify",
    .summary = "Simulate replays again and compare every step's hash",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .options = OPTION_THREADS | OPTION_BACKEND | OPTION_STRICT,
    .details = "Exit status: 2 if any file is unreadable or damaged; else 1 if any diverged;\n"
               "else 3 if any is of another physics revision; else 0.\n",
    .run = verify_files,
};
