/* The verifying of one replay, which leaves the stepping of its world to the caller. */
#pragma once
#include "replay/player.h"

#include <lockstep/replay_verify.h>

typedef struct ls_verifier {
    /* The arguments of ls_replay_verify. The rest start as zero. */
    ls_replay *replay;
    ls_verification *verification;
    ls_difference *difference;
    ls_error *error;

    ls_verify_def def;
    ls_result result; /* so far */
    ls_verification outcome;
    ls_player *player;
    uint64_t simulated, to_simulate;
    uint32_t last_stepped; /* the last segment with a step in the range */
    uint32_t segment;
    bool in_segment, met_end;

    /* Of the step last begun. */
    ls_moment before;
    uint32_t kind, queries;
    bool runs;
} ls_verifier;

/* `def` may be NULL. */
ls_result ls_read_verify_def(const ls_verify_def *def, ls_verify_def *whole, ls_error *error);

void ls_verifier_start(ls_verifier *v, const ls_verify_def *def);
/* Plays on until its world needs a whole step, whose result goes to ls_verifier_stepped. NULL once it is over. */
ls_world *ls_verifier_next_world(ls_verifier *v);
void ls_verifier_stepped(ls_verifier *v, ls_result result);
/* Gives the outputs, frees all, and returns as ls_replay_verify does. */
ls_result ls_verifier_finish(ls_verifier *v);
