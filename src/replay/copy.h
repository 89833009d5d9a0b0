/* What trimming and recording again share: their definition, their range, and a player at its start. */
#pragma once
#include "replay/player.h"

#include <lockstep/replay_copy.h>

typedef struct ls_copy {
    ls_copy_def def;
    ls_copy_outcome outcome;
    ls_player *player; /* shows the states as recorded */
    ls_moment start;
    uint32_t last_segment;
    uint64_t steps_to_copy;
} ls_copy;

/* Checks the arguments, and creates the player without moving it. End it whatever the result. */
ls_result ls_copy_begin(ls_copy *copy, ls_replay *replay, const ls_copy_def *def, ls_copy_outcome *outcome,
                        ls_error *error);
/* Passes `result` on. */
ls_result ls_copy_end(ls_copy *copy, ls_result result, ls_copy_outcome *outcome);

/* Makes the player's present state the copy's first. */
void ls_copy_open_here(ls_copy *copy);
/* Whether the upcoming step, which may be LS_STEP_END, belongs to the copy. */
bool ls_copy_wants_step(const ls_copy *copy);
/* After passing a step, which ran or did not. */
void ls_copy_count_step(ls_copy *copy, bool ran);
