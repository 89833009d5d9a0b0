/* Simulating the arrays of a recording again, from its opening state. */
#include "arrays.h"

#include <inttypes.h>
#include <string.h>

static bool recorded_hash(const ls_player *player, uint64_t *hash)
{
    const char *name = ls_player_game_hash(player, 0, hash);
    return name && strcmp(name, PUPPETS_HASH_NAME) == 0;
}

static ls_result report(const char *name, uint64_t step, uint64_t here, uint64_t recorded, ls_difference *difference,
                        ls_error *error)
{
    PUPPETS_FAIL(error, LS_ERROR_DIVERGED,
                 "%s: step %" PRIu64 ": diverged in immediate mode: the arrays' hash is %016" PRIx64
                 " here, %016" PRIx64 " in the file",
                 name, step, here, recorded);
    ls_text_make_printable(error->message);
    *difference = (ls_difference){.size = sizeof *difference,
                                  .kind = LS_DIFFERENCE_GAME,
                                  .step = step,
                                  .bits = {here, recorded},
                                  .name = PUPPETS_HASH_NAME};
    snprintf(difference->text, sizeof difference->text, "%s\n", error->message);
    return LS_ERROR_DIVERGED;
}

/* The arrays' messages do not name the file, as the player's do. */
static ls_result blame(const char *name, ls_result result, ls_error *error)
{
    if (result == LS_OK) return LS_OK;
    const ls_error cause = *error;
    PUPPETS_FAIL(error, result, "%.250s: %.250s", name, cause.message);
    ls_text_make_printable(error->message);
    return result;
}

static ls_result compare_steps(ls_player *player, const char *name, const ls_verify_def *def,
                               ls_verification *verification, ls_difference *difference, ls_error *error)
{
    uint64_t recorded = 0;
    puppeteer *arrays = NULL;
    ls_result result = blame(name, puppeteer_create(ls_player_world(player), &arrays, error), error);
    for (uint64_t step = 0; result == LS_OK && step < def->to && recorded_hash(player, &recorded); ++step) {
        result = blame(name, puppeteer_advance(arrays, error), error);
        if (result == LS_OK && puppeteer_hash(arrays) != recorded)
            result = report(name, step, puppeteer_hash(arrays), recorded, difference, error);
        if (step >= def->from && verification->unchecked_game_hashes) --verification->unchecked_game_hashes;
        if (result != LS_OK || ls_player_done(player)) break;
        result = ls_player_step(player, error);
    }
    puppeteer_destroy(arrays);
    return result;
}

ls_result puppets_verify(ls_replay *replay, const char *name, const ls_verify_def *def, ls_verification *verification,
                         ls_difference *difference, ls_error *error)
{
    ls_replay_info info = {.size = sizeof info};
    ls_replay_get_info(replay, &info);
    if (!verification->unchecked_game_hashes || info.first_step || info.restores) return LS_OK;
    ls_player_def playing = ls_player_default();
    playing.backend = def->backend == LS_BACKEND_CUDA ? LS_BACKEND_BEST : def->backend;
    ls_player *player = NULL;
    ls_result result = ls_player_create(replay, &playing, &player, error);
    if (result == LS_OK && recorded_hash(player, NULL))
        result = compare_steps(player, name, def, verification, difference, error);
    ls_player_destroy(player);
    return result;
}
