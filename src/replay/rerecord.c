/* A recorder on a player's world, which keeps to its own course. */
#include "core/world/definitions.h"
#include "replay/copy.h"
#include "replay/recorder.h"

static ls_result choose_recording(const ls_header *header, const ls_recorder_def *given, ls_recorder_def *def,
                                  ls_error *error)
{
    *def = ls_recorder_default();
    if (given) {
        LS_TRY(ls_read_definition(given, def, sizeof *def, "ls_recorder_def", error));
    } else {
        def->keyframe_interval = header->keyframe_interval;
        def->trace = header->trace;
        def->watched = header->watched.items;
        def->watched_count = header->trace ? header->watched.count : 0;
    }
    if (!def->metadata_count) {
        def->metadata = header->metadata.items;
        def->metadata_count = header->metadata.count;
    }
    if (def->mode == LS_RECORD_IMMEDIATE) return LS_OK;
    return LS_FAIL(error, LS_ERROR_INVALID, "a replay is recorded again in immediate mode");
}

/* A split step is under way in the world, which records its failure itself if a restore abandons it. */
static void record_failure(const ls_copy *copy, ls_recorder *recorder, uint32_t failure)
{
    const ls_player *player = copy->player;
    if (!ls_world_is_mid_step(player->world))
        ls_recorder_add_to_step(recorder, (ls_recorder_event){.kind = LS_KIND_STEP});
    else if (player->timeline.step.kind == LS_STEP_RESTORE && ls_copy_wants_step(copy))
        return;
    ls_recorder_add_to_step(recorder, (ls_recorder_event){.kind = LS_KIND_FAILED, .detail = failure});
}

/* A player passes over a step that never ran. The copy must have its commands, or it would differ from the original. */
static ls_result record_unrun_step(ls_copy *copy, ls_recorder *recorder, ls_error *error)
{
    ls_player *player = copy->player;
    const uint32_t kind = player->timeline.step.kind, failure = player->timeline.step.failure;
    player->diverged = player->answered_otherwise = false;
    player->asks = true;
    const ls_result given = ls_player_execute(player, error);
    player->asks = false;
    LS_TRY(given);
    const ls_result answers = ls_player_check_answers(player, error);
    if (kind != LS_STEP_END) LS_TRY(ls_player_advance(player, error));
    if (kind == LS_STEP_FAILED) record_failure(copy, recorder, failure);
    return answers;
}

static ls_result record_step(ls_copy *copy, ls_recorder *recorder, ls_error *error)
{
    ls_player *player = copy->player;
    const ls_timeline *timeline = &player->timeline;
    const uint64_t step = timeline->now.state;
    const uint32_t kind = timeline->step.kind;
    const bool runs = ls_timeline_runs(timeline);
    ls_player_copy_notes(player, recorder);
    const ls_result result = runs ? ls_player_step(player, error)
                                  : ls_replay_named(player->replay, record_unrun_step(copy, recorder, error), error);
    if (result != LS_ERROR_DIVERGED) LS_TRY(result);
    if (!copy->outcome.changed &&
        (result == LS_ERROR_DIVERGED || (kind == LS_STEP_HASHED && ls_world_hash(player->world) != timeline->hash))) {
        copy->outcome.changed = 1;
        copy->outcome.changed_step = step;
    }
    copy->outcome.refused_commands = player->refused_commands;
    ls_copy_count_step(copy, runs);
    return ls_recorder_status(recorder, error);
}

static ls_result record_steps(ls_copy *copy, ls_recorder *recorder, ls_error *error)
{
    copy->player->keeps_own_course = true;
    copy->player->refused_commands = 0;
    ls_copy_open_here(copy);
    for (bool ended = false; !ended && ls_copy_wants_step(copy);) {
        ended = copy->player->timeline.step.kind == LS_STEP_END;
        LS_TRY(record_step(copy, recorder, error));
    }
    return ls_recorder_finish(recorder, error);
}

static ls_result rerecord(ls_copy *copy, const ls_recorder_def *recording, ls_error *error)
{
    ls_player *player = copy->player;
    ls_recorder_def def;
    LS_TRY(choose_recording(&player->replay->header, recording, &def, error));
    LS_TRY(ls_replay_named(player->replay, ls_player_jump_to(player, copy->start, error), error));
    ls_recorder *recorder = NULL;
    ls_result result = copy->def.path ? ls_recorder_open_file(player->world, copy->def.path, &def, &recorder)
                                      : ls_recorder_open_sink(player->world, &copy->def.sink, &def, &recorder);
    if (result != LS_OK) return LS_FAIL(error, result, "%s", ls_world_error(player->world));
    result = record_steps(copy, recorder, error);
    /* A copy that failed must read as cut short. */
    if (recorder->error.code == LS_OK) recorder->error.code = result;
    ls_recorder_close(recorder);
    return result;
}

ls_result ls_replay_rerecord(ls_replay *replay, const ls_copy_def *def, const ls_recorder_def *recording,
                             ls_copy_outcome *outcome, ls_error *error)
{
    ls_copy copy;
    const ls_result result = ls_copy_begin(&copy, replay, def, outcome, error);
    return ls_copy_end(&copy, result == LS_OK ? rerecord(&copy, recording, error) : result, outcome);
}
