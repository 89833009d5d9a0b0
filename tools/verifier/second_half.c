#include "verifier.h"

static ls_result play(ls_player *player, uint64_t steps, ls_error *error)
{
    ls_result result = LS_OK;
    for (; result == LS_OK && steps && !ls_player_done(player); --steps) result = ls_player_step(player, error);
    return result;
}

static ls_result record_rest(ls_player *player, const char *path, ls_error *error)
{
    ls_world *world = ls_player_world(player);
    ls_recorder *recorder = NULL;
    ls_result result = ls_recorder_open_file(world, path, NULL, &recorder);
    if (result != LS_OK) return refuse(error, result, "%s", ls_world_error(world));
    result = play(player, UINT64_MAX, error);
    if (result == LS_OK) result = ls_recorder_finish(recorder, error);
    ls_recorder_close(recorder);
    return result;
}

ls_result record_second_half(ls_replay *replay, uint64_t steps, const ls_verify_def *chosen, const char *path,
                             ls_error *error)
{
    ls_player_def def = ls_player_default();
    def.backend = chosen->backend;
    def.thread_count = chosen->thread_count;
    ls_player *player = NULL;
    ls_result result = ls_player_create(replay, &def, &player, error);
    if (result == LS_OK) result = play(player, steps / 2, error);
    if (result == LS_OK) result = record_rest(player, path, error);
    ls_player_destroy(player);
    return result;
}
