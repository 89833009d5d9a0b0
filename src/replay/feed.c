/* The game's own code runs on a replay's inputs, under a recorder, and the two recordings are compared. */
#include "replay/diff.h"
#include "replay/recorder.h"

#include <lockstep/replay_feed.h>

#include <inttypes.h>

typedef struct feeder {
    ls_replay *replay;
    ls_world *world;
    const ls_game *game;
    ls_recorder *recorder;
    ls_timeline timeline;
    LS_ARRAY(ls_raw_input) inputs;
} feeder;

static ls_result feed_step(feeder *f, ls_error *error)
{
    const ls_timeline *timeline = &f->timeline;
    const uint64_t step = timeline->now.state;
    if (!LS_RESIZE(&f->replay->allocator, f->inputs, timeline->step.inputs.count)) return LS_OUT_OF_MEMORY(error);
    for (uint32_t i = 0; i < f->inputs.count; ++i) {
        const ls_item *input = &timeline->step.inputs.items[i];
        f->inputs.items[i] = (ls_raw_input){input->detail, input->size, ls_item_bytes(timeline, input)};
        ls_recorder_add_note(f->recorder, LS_KIND_INPUT, input->detail, ls_item_span(timeline, input));
    }
    const ls_result result = f->game->step(f->game->context, f->world, f->recorder, f->inputs.items, f->inputs.count);
    if (result != LS_OK)
        return LS_FAIL(error, result, "step %" PRIu64 ": the game failed: %s", step, ls_result_text(result));
    if (ls_world_step_number(f->world) != step + 1)
        return LS_FAIL(error, LS_ERROR_INVALID, "step %" PRIu64 ": the game must step the world exactly once", step);
    return ls_recorder_status(f->recorder, error);
}

/* If the replay lacks the world's state or has another, nothing is fed, and the comparison says why. */
static ls_result feed(feeder *f, ls_error *error)
{
    ls_timeline *timeline = &f->timeline;
    const uint64_t start = ls_world_step_number(f->world);
    uint32_t segment = 0;
    if (!ls_replay_is_native(f->replay) || !ls_index_find_state(&f->replay->index, start, &segment)) return LS_OK;
    LS_TRY(ls_timeline_open(timeline, f->replay, error));
    LS_TRY(ls_timeline_seek(timeline, segment, error));
    while (timeline->now.state != start) LS_TRY(ls_timeline_advance(timeline, error));
    while (ls_timeline_runs(timeline) && ls_world_hash(f->world) == timeline->hash) {
        LS_TRY(feed_step(f, error));
        timeline->knowledge = LS_KNOWS_NO_RECORDS; /* the traces need not be applied */
        LS_TRY(ls_timeline_advance(timeline, error));
    }
    return LS_OK;
}

static ls_result feed_and_compare(feeder *f, ls_difference *difference, ls_error *error)
{
    LS_TRY(ls_replay_named(f->replay, feed(f, error), error));
    LS_TRY(ls_recorder_finish(f->recorder, error));
    size_t size = 0;
    const void *bytes = ls_recorder_bytes(f->recorder, &size);
    ls_replay *played = NULL;
    LS_TRY(ls_replay_open_memory(bytes, size, "the game", &f->replay->allocator, &played, error));
    ls_replay_set_seek_memory(played, 0);
    ls_player_def def = ls_player_default();
    def.backend = ls_world_backend(f->world);
    const ls_result result = ls_diff_common_steps(f->replay, played, &def, difference, error);
    ls_replay_close(played);
    return result;
}

ls_result ls_replay_feed(ls_replay *replay, ls_world *world, const ls_game *game, ls_difference *difference,
                         ls_error *error)
{
    if (!replay || !world || !game || !game->step)
        return LS_FAIL(error, LS_ERROR_INVALID, "the replay, the world, the game or its step is NULL");
    LS_TRY(ls_report_check_size(difference, error));
    LS_TRY(ls_replay_check_whole(replay, error));
    for (uint32_t i = 0; i < replay->index.segments.count; ++i)
        if (replay->index.segments.items[i].reason == LS_KEYFRAME_RESTORE)
            return LS_FAIL(error, LS_ERROR_UNSUPPORTED,
                           "%s: it has a restore, which the game cannot follow; record in confirmed mode",
                           replay->name);
    feeder f = {.replay = replay, .world = world, .game = game};
    ls_result result = ls_recorder_open_memory(world, NULL, &f.recorder);
    if (result != LS_OK) return LS_FAIL(error, result, "%s", ls_world_error(world));
    f.recorder->is_fed = true;
    result = feed_and_compare(&f, difference, error);
    ls_recorder_close(f.recorder);
    ls_timeline_close(&f.timeline);
    LS_FREE(&replay->allocator, f.inputs);
    return result;
}
