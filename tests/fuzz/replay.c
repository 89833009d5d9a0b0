/* Opens a replay, and plays, prints, seeks in, copies, inspects, verifies and compares one that opens. */
#include "fuzz/harness.h"
#include "fuzz/inputs.h"
#include "fuzz/wrap.h"

#include <stdlib.h>
#include <string.h>

static const ls_player_def on_scalar = {.size = sizeof on_scalar, .backend = LS_BACKEND_SCALAR, .thread_count = 1};

static ls_result shown(ls_result result, const ls_error *error)
{
    if (checked(result, error) != LS_OK) check_printable(error->message);
    return result;
}

static ls_replay *open_wrapped(const ls_writer *file)
{
    ls_replay *replay = NULL;
    ls_error error = {0};
    shown(ls_replay_open_memory(file->bytes.items, file->bytes.count, NULL, &recycler, &replay, &error), &error);
    return replay;
}

static void print_step(ls_player *player)
{
    ls_step_info step = {.size = sizeof step};
    if (ls_player_upcoming(player, &step) != LS_OK) return;
    for (uint32_t i = 0; i < step.command_count; ++i) check_printable(ls_player_command(player, i));
    for (uint32_t i = 0; i < step.mark_count; ++i) check_printable(ls_player_mark(player, i));
    for (uint32_t i = 0; i < step.game_hash_count; ++i) check_printable(ls_player_game_hash(player, i, NULL));
    ls_line lines[2];
    HOLDS(ls_player_lines(player, (ls_position){INT64_MIN, 0, 1}, lines, 2) == step.line_count);
    for (uint32_t i = 0; i < step.input_count; ++i) {
        uint32_t channel;
        size_t size;
        HOLDS(ls_player_input(player, i, &channel, &size) && size <= LS_MAX_NOTE_BYTES);
    }
}

static void explain(ls_player *player)
{
    ls_difference difference = {.size = sizeof difference};
    ls_error error = {0};
    if (shown(ls_player_explain(player, &difference, &error), &error) == LS_OK) check_printable(difference.text);
}

static void play(ls_replay *replay, uint8_t seek)
{
    ls_replay_info info = {.size = sizeof info};
    HOLDS(ls_replay_get_info(replay, &info) == LS_OK);
    check_printable(info.platform);
    for (uint32_t i = 0; i < info.metadata_count; ++i) check_printable(info.metadata[i].value);
    ls_player *player = NULL;
    ls_error error = {0};
    ls_player_def def = on_scalar;
    def.as_recorded = seek >> 6 & 1;
    if (shown(ls_player_create(replay, &def, &player, &error), &error) != LS_OK) return;
    for (bool explained = false; !ls_player_done(player);) {
        print_step(player);
        if (shown(ls_player_step(player, &error), &error) != LS_ERROR_DIVERGED || explained) continue;
        explain(player);
        explained = true;
    }
    if (seek) shown(ls_player_seek(player, info.first_step + seek % 64, &error), &error);
    print_step(player);
    ls_player_destroy(player);
}

static ls_result discard(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return LS_OK;
}

static void copy(ls_replay *replay, uint8_t choice)
{
    ls_copy_def def = ls_copy_default();
    def.backend = LS_BACKEND_SCALAR;
    def.from = choice % 8;
    if (choice / 8 % 8) def.to = def.from + choice / 8 % 8;
    def.sink.write = discard;
    ls_error error = {0};
    shown(choice & 64 ? ls_replay_rerecord(replay, &def, NULL, NULL, &error)
                      : ls_replay_trim(replay, &def, NULL, &error),
          &error);
}

static void show_incident(void *context, const ls_incident *incident)
{
    (void)context;
    check_printable(incident->text);
    check_printable(incident->cause);
}

static ls_result inspect(ls_replay *replay, uint8_t choice, ls_error *error)
{
    ls_playback playback = ls_playback_default();
    playback.backend = LS_BACKEND_SCALAR;
    const ls_sink sink = {NULL, discard};
    const uint32_t which = choice / INSPECT_WAYS;
    const ls_body body = {2 + which % 16};
    ls_check_def check = ls_check_default();
    check.report = show_incident;
    ls_log_def log = ls_log_default();
    log.body = body;
    ls_export_def table = ls_export_default();
    table.section = which ? ls_section_name(which - 1) : NULL;
    table.fields = "all";
    switch (choice % INSPECT_WAYS) {
    case INSPECT_CHECK: return ls_replay_check(replay, &playback, &check, error);
    case INSPECT_LOG: return ls_replay_log(replay, &playback, &log, &sink, error);
    case INSPECT_CSV: return ls_replay_export_csv(replay, &playback, &table, &sink, error);
    case INSPECT_GLTF: return ls_replay_export_gltf(replay, &playback, NULL, &sink, error);
    default: return ls_replay_extract(replay, &playback, body, &sink, NULL, error);
    }
}

static void compare_with_twin(ls_replay *replay, replay_input input, ls_span records)
{
    unsigned char *changed = memcpy(malloc(records.size), records.bytes, records.size);
    changed[(size_t)(input.twin_at[0] | input.twin_at[1] << 8) % records.size] ^= input.twin_flip;
    ls_writer file = wrap_records(input.flags, (ls_span){changed, records.size});
    ls_replay *twin = open_wrapped(&file);
    ls_difference difference = {.size = sizeof difference};
    ls_error error = {0};
    if (twin && shown(ls_replay_diff(replay, twin, &on_scalar, &difference, &error), &error) == LS_OK)
        check_printable(difference.text);
    ls_verify_def range = ls_verify_default();
    range.backend = LS_BACKEND_SCALAR;
    range.from = input.seek % 16;
    if (input.seek / 16) range.to = range.from + input.seek / 16;
    if (twin) shown(ls_replay_verify(twin, &range, NULL, &difference, &error), &error);
    ls_replay_close(twin);
    ls_writer_free(&file);
    free(changed);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    replay_input input;
    if (size <= sizeof input) return 0;
    memcpy(&input, data, sizeof input);
    const ls_span records = {data + sizeof input, size - sizeof input};
    ls_writer file = wrap_records(input.flags, records);
    ls_replay *replay = open_wrapped(&file);
    ls_error error = {0};
    if (replay && input.flags & REPLAY_INSPECTED)
        shown(inspect(replay, input.seek, &error), &error);
    else if (replay && input.twin_flip)
        compare_with_twin(replay, input, records);
    else if (replay && input.seek >= 128)
        copy(replay, input.seek);
    else if (replay)
        play(replay, input.seek);
    ls_replay_close(replay);
    ls_writer_free(&file);
    return 0;
}
