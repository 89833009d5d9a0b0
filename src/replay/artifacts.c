#include "replay/artifacts.h"

#include "replay/text.h"

#include <inttypes.h>
#include <string.h>

enum { STEPS_EACH_SIDE = 10, MOST_PATH_BYTES = 4096 };

typedef struct keeper {
    const char *folder;
    ls_verification *verification;
    ls_moment before;
    bool has_after;
    uint64_t after_hash;
    ls_recorder_def recording;
    ls_metadata metadata[LS_MAX_METADATA];
    char stem[sizeof((ls_verification *)NULL)->artifacts[0]];
    char path[MOST_PATH_BYTES];
} keeper;

/* "match-1f0c92ab.step-30". */
static void choose_stem(keeper *k, const ls_replay *replay)
{
    ls_text stem = ls_text_in(k->stem, sizeof k->stem);
    ls_text_add_stem(&stem, replay->name);
    const uint32_t tag = (uint32_t)replay->name_hash + (uint32_t)k->verification->backend;
    ls_text_add(&stem, "-%08" PRIx32 ".step-%" PRIu64, tag, k->before.state);
}

/* The original's metadata, and where the artifact came from if there is room to say. */
static void choose_recording(keeper *k, const ls_replay *replay)
{
    const ls_metadata origin[] = {{LS_ARTIFACT_METADATA, replay->name},
                                  {"artifact_backend", ls_backend_name(k->verification->backend)}};
    uint32_t count = 0;
    for (; count < replay->header.metadata.count; ++count) k->metadata[count] = replay->header.metadata.items[count];
    for (size_t i = 0; i < LS_COUNT_OF(origin) && count < LS_MAX_METADATA; ++i) k->metadata[count++] = origin[i];
    k->recording = ls_recorder_default();
    k->recording.keyframe_interval = 0;
    k->recording.metadata = k->metadata;
    k->recording.metadata_count = count;
}

static const char *path_of(keeper *k, uint32_t artifact)
{
    static const char *const kinds[LS_ARTIFACT_COUNT] = {"before", "after", "trace"};
    ls_text path = ls_text_in(k->path, sizeof k->path);
    ls_text_add(&path, "%s/%s.%s.lsr", k->folder, k->stem, kinds[artifact]);
    return k->path;
}

static void note_written(keeper *k, uint32_t artifact)
{
    ls_text name = ls_text_in(k->verification->artifacts[artifact], sizeof k->verification->artifacts[artifact]);
    ls_text_add(&name, "%s", path_of(k, artifact) + strlen(k->folder) + 1);
}

static ls_result save_state(keeper *k, ls_world *world, uint32_t artifact, ls_error *error)
{
    const ls_result result = ls_world_save_file(world, path_of(k, artifact), &k->recording);
    if (result != LS_OK) return LS_FAIL(error, result, "%s", ls_world_error(world));
    note_written(k, artifact);
    return LS_OK;
}

static ls_result play_own_step(ls_player *player, ls_error *error)
{
    const ls_result result = ls_player_step(player, error);
    return result == LS_ERROR_DIVERGED ? LS_OK : result;
}

static ls_result trace_steps(keeper *k, ls_player *player, ls_recorder *recorder, ls_error *error)
{
    const ls_timeline *timeline = &player->timeline;
    while (timeline->now.state != k->before.state) {
        ls_player_copy_notes(player, recorder);
        LS_TRY(play_own_step(player, error));
    }
    if (player->approximate)
        k->verification->unrepeatable = 1;
    else
        LS_TRY(save_state(k, player->world, LS_ARTIFACT_BEFORE, error));
    if (!ls_timeline_runs(timeline)) {
        ls_player_copy_notes(player, recorder);
        const ls_result result = ls_player_ask_only(player, error);
        return result == LS_ERROR_DIVERGED ? LS_OK : result;
    }
    for (int i = 0; i <= STEPS_EACH_SIDE && ls_timeline_runs(timeline); ++i) {
        ls_player_copy_notes(player, recorder);
        LS_TRY(play_own_step(player, error));
        if (i == 0 && k->has_after && ls_world_hash(player->world) != k->after_hash) k->verification->unrepeatable = 1;
    }
    return LS_OK;
}

/* A verification cannot afford a trace of every step, so the steps around this one are run a second time. */
static ls_result run_again(keeper *k, ls_player *player, ls_error *error)
{
    const ls_moment keyframe = {k->before.segment, player->replay->index.segments.items[k->before.segment].first_state};
    LS_TRY(ls_player_go_to(player, keyframe, error));
    player->keeps_own_course = true;
    while (k->before.state - player->timeline.now.state > STEPS_EACH_SIDE) LS_TRY(play_own_step(player, error));

    ls_recorder_def traced = k->recording;
    traced.trace = 1;
    ls_recorder *recorder = NULL;
    ls_result result = ls_recorder_open_file(player->world, path_of(k, LS_ARTIFACT_TRACE), &traced, &recorder);
    if (result != LS_OK) return LS_FAIL(error, result, "%s", ls_world_error(player->world));
    result = trace_steps(k, player, recorder, error);
    if (result == LS_OK) result = ls_recorder_finish(recorder, error);
    if (result == LS_OK) note_written(k, LS_ARTIFACT_TRACE);
    ls_recorder_close(recorder);
    return result;
}

static ls_result keep(keeper *k, ls_player *player, ls_error *error)
{
    if (strlen(k->folder) + sizeof k->stem >= sizeof k->path)
        return LS_FAIL(error, LS_ERROR_LIMIT, "the name of the folder for artifacts is too long");
    choose_stem(k, player->replay);
    choose_recording(k, player->replay);
    if (k->has_after) LS_TRY(save_state(k, player->world, LS_ARTIFACT_AFTER, error));
    ls_player *second = NULL;
    LS_TRY(ls_player_create(player->replay, &player->def, &second, error));
    const ls_result result = run_again(k, second, error);
    ls_player_destroy(second);
    return result;
}

void ls_keep_artifacts(ls_player *player, ls_moment before, const char *folder, ls_verification *verification)
{
    keeper k = {.folder = folder,
                .verification = verification,
                .before = before,
                .has_after = player->diverged || !player->answered_otherwise,
                .after_hash = ls_world_hash(player->world)};
    ls_error error;
    if (keep(&k, player, &error) != LS_OK) verification->artifact_error = error;
}
