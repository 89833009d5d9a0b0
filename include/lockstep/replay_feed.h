/* Checking a game's own logic against a replay. Thread rules are those of replay.h and of the world. */
#pragma once
#include "replay_diff.h"

/* As given to ls_recorder_input. The bytes are untrusted, and are not aligned. */
typedef struct ls_raw_input {
    uint32_t channel, size;
    const void *bytes;
} ls_raw_input;

/* `step` is the game's tick: it acts on the inputs, gives the recorder its game hashes, and steps the world once. The
 * inputs are recorded already, so ls_recorder_input does nothing. Any result but LS_OK ends the feeding with it. */
typedef struct ls_game {
    void *context;
    ls_result (*step)(void *context, ls_world *world, ls_recorder *recorder, const ls_raw_input *inputs,
                      uint32_t count);
} ls_game;

/* Feeds each step's raw inputs to the game, from the step that its `world` is at, and compares what it does with the
 * replay as ls_replay_diff would: commands, answers, game hashes and states. It stops once the states part.
 *
 * LS_OK whether or not they differ, with `difference` filled; set its `size`. LS_ERROR_UNSUPPORTED for a replay with
 * restores, as it does not hold the game's state to go back to. */
LS_API ls_result ls_replay_feed(ls_replay *replay, ls_world *world, const ls_game *game, ls_difference *difference,
                                ls_error *error);
