#include "verifier.h"

static ls_result play(ls_player *player, uint64_t steps, ls_error *error)
{
    ls_result result = LS_OK;
    for (; result == LS_OK && steps && !ls_player_done(player); --steps) result = ls_player_step(player, error);
    return result;
}

static ls_result record_rest(ls_player *player, uint64_t steps, const char *path, ls_error *error)
{
    ls_world *world = ls_player_world(player);
    ls_recorder_def def = ls_recorder_default();
    def.keyframe_interval = steps < UINT32_MAX ? (uint32_t)steps / 2 + 1 : LS_KEYFRAME_EACH_MINUTE;
    ls_recorder *recorder = NULL;
    ls_result result = ls_recorder_open_file(world, path, &def, &recorder);
    if (result != LS_OK) return refuse(error, result, "%s", ls_world_error(world));
    result = play(player, UINT64_MAX, error);
    if (result == LS_OK) result = ls_recorder_finish(recorder, error);
    ls_recorder_close(recorder);
    return result;
}

ls_result record_again(ls_replay *replay, uint64_t steps, const request *wanted, ls_error *error)
{
    const char *path = wanted->copy ? wanted->copy : wanted->second_half;
    /* It could be the replay that is being played, under any name. */
    ls_replay *old = NULL;
    if (ls_replay_open_file(path, NULL, &old, NULL) == LS_OK) {
        ls_replay_close(old);
        return refuse(error, LS_ERROR_EXISTS, "%s is a replay already, and is not written over", path);
    }
    ls_player_def def = ls_player_default();
    def.backend = wanted->def.backend;
    def.thread_count = wanted->def.thread_count;
    ls_player *player = NULL;
    ls_result result = ls_player_create(replay, &def, &player, error);
    if (result == LS_OK && wanted->second_half) result = play(player, steps / 2, error);
    if (result == LS_OK) result = record_rest(player, steps, path, error);
    ls_player_destroy(player);
    return result;
}
