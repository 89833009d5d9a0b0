#include "bodies.h"
#include "events.h"
#include "inputs.h"
#include "output_file.h"
#include "print.h"

#include <inttypes.h>

static exit_status save_state(const char *path, ls_world *world, const ls_replay_info *info)
{
    ls_recorder_def def = ls_recorder_default();
    def.metadata = info->metadata;
    def.metadata_count = info->metadata_count;
    output_file output;
    exit_status status = output_file_begin(&output, path);
    if (status == STATUS_OK && ls_world_save_file(world, path, &def) != LS_OK)
        status = fail("%s", ls_world_error(world));
    output_file_end(&output, status == STATUS_OK);
    return status;
}

static exit_status print_state(const command_line *line, ls_player *player, const ls_replay_info *info)
{
    ls_world *world = ls_player_world(player);
    const bool approximate = ls_player_approximate(player);
    if (has_option(line, OPTION_JSON)) {
        printf("{\"step\": %" PRIu64 ", \"approximate\": %s, \"events\": [", ls_world_step_number(world),
               approximate ? "true" : "false");
        print_json_events(world, replay_origin(info), 0);
        fputs("], ", stdout);
        return finish_state_json(world, replay_origin(info));
    }
    print_line("%s: state %" PRIu64 "%s", line->operands[0], ls_world_step_number(world),
               approximate ? " (approximate)" : "");
    print_state_summary(world);
    if (!line->output) return print_body_table(world, replay_origin(info));
    print_line("  saved     %s", line->output);
    return STATUS_OK;
}

static exit_status seek_and_dump(const command_line *line, ls_player *player, const ls_replay_info *info)
{
    const char *path = line->operands[0];
    const uint64_t state = has_option(line, OPTION_STEP) ? line->step : info->last_step;
    ls_error error;
    const ls_result result = ls_player_seek(player, state, &error);
    if (result != LS_OK) {
        fail("%s", error.message);
        return result == LS_ERROR_DIVERGED ? STATUS_DIFFERENT : STATUS_BAD_INPUT;
    }
    exit_status status = line->output ? save_state(line->output, ls_player_world(player), info) : STATUS_OK;
    if (status == STATUS_OK) status = print_state(line, player, info);
    if (status != STATUS_OK || !ls_player_approximate(player)) return status;
    warn("%s: recorded under physics revision %" PRIu32 " and simulated under %" PRIu32
         ", so this state is approximate",
         path, info->physics_revision, ls_physics_revision());
    return STATUS_OTHER_REVISION;
}

static exit_status dump_file(const command_line *line)
{
    if (line->output && refuse_overwriting(line->operands[0], line->output) != STATUS_OK) return STATUS_BAD_INPUT;
    ls_replay_info info;
    ls_replay *replay = open_replay(line, line->operands[0], &info);
    if (!replay) return STATUS_BAD_INPUT;
    const ls_player_def def = chosen_player(line);
    ls_player *player = NULL;
    ls_error error;
    const exit_status status = ls_player_create(replay, &def, &player, &error) == LS_OK
                                   ? seek_and_dump(line, player, &info)
                                   : fail("%s", error.message);
    ls_player_destroy(player);
    ls_replay_close(replay);
    return status;
}

const cli_command dump_command = {
    .name = "dump",
    .summary = "Show or save the state at one step of a replay",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .options = OPTION_STEP | OPTION_THREADS | OPTION_BACKEND | OPTION_OUTPUT | OPTION_JSON | OPTION_STRICT,
    .details = "State N is what `lockstep run --steps N` leaves: it is before the commands of\n"
               "step N. With -o it is saved as a replay with no steps. The table is rounded;\n"
               "--json is exact.\n",
    .run = dump_file,
};
