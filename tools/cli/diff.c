#include "desync_report.h"
#include "inputs.h"
#include "print.h"

#include <lockstep/replay_diff.h>

#include <stdlib.h>

static exit_status compare(const command_line *line, ls_replay *a, ls_replay *b, const char *const names[2])
{
    const ls_player_def def = chosen_player(line);
    ls_difference difference = {.size = sizeof difference};
    ls_error error;
    if (ls_replay_diff(a, b, &def, &difference, &error) != LS_OK) return fail("%s", error.message);
    if (difference.kind == LS_DIFFERENCE_NONE) {
        print_line("%s and %s are equal", names[0], names[1]);
        return STATUS_OK;
    }
    fputs(difference.text, stdout);
    if (difference.kind == LS_DIFFERENCE_LENGTH && has_option(line, OPTION_OVERLAP)) return STATUS_OK;
    return difference.kind == LS_DIFFERENCE_REVISION ? STATUS_OTHER_REVISION : STATUS_DIFFERENT;
}

static exit_status diff_report(const command_line *line, const char *path)
{
    if (!is_desync_report(path))
        return fail("diff needs A.lsr B.lsr, or a match's desync report; see `lockstep diff --help`");
    desync_report report = {0};
    ls_replay *replays[2] = {NULL, NULL};
    exit_status status = open_desync_report(path, &report, replays);
    if (status == STATUS_OK)
        status = compare(line, replays[0], replays[1], (const char *[]){report.names[0], report.names[1]});
    for (int i = 0; i < 2; ++i) ls_replay_close(replays[i]);
    free(report.bytes);
    return status;
}

static exit_status diff_files(const command_line *line)
{
    if (line->operand_count == 1) return diff_report(line, line->operands[0]);
    ls_replay_info info;
    ls_replay *a = open_replay(line, line->operands[0], &info);
    ls_replay *b = open_replay(line, line->operands[1], &info);
    ls_replay_set_seek_memory(a, 0);
    ls_replay_set_seek_memory(b, 0);
    const exit_status status = a && b ? compare(line, a, b, line->operands) : STATUS_BAD_INPUT;
    ls_replay_close(a);
    ls_replay_close(b);
    return status;
}

const cli_command diff_command = {
    .name = "diff",
    .summary = "Name the first step, command, object and field that differ",
    .operands = "A.lsr B.lsr",
    .least_operands = 1,
    .most_operands = 2,
    .options = OPTION_THREADS | OPTION_BACKEND | OPTION_STRICT | OPTION_OVERLAP,
    .details = "Compares the states, commands, inputs, query answers and game hashes of two\n"
               "replays, and not their marks, lines or metadata.\n"
               "Replays of other lengths differ, unless --overlap is given.\n"
               "A match's desync report holds two replays, and takes the place of both.\n"
               "Exit status: 0 equal, 1 different, 2 bad input, 3 other physics revisions.\n",
    .run = diff_files,
};
