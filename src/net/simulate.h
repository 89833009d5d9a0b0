/* Running steps, keeping the states that they give, and going back when an input was guessed wrongly. */
#pragma once
#include "core/world/observer.h"
#include "replay/held.h"

#include <lockstep/match.h>
#include <lockstep/snapshot.h>

typedef struct ls_inputs {
    uint32_t players;
    uint64_t words[LS_MAX_PLAYERS][LS_MAX_INPUT_BYTES / 8]; /* zero beyond the input, and for empty seats */
} ls_inputs;

typedef struct ls_saved_state {
    uint64_t number;
    ls_snapshot *world;
    ls_writer game;
    uint64_t world_hash, game_hashes[LS_MAX_GAME_STATES];
    /* Of the step that led to it. */
    ls_inputs inputs;
    ls_held commands;
} ls_saved_state;

typedef struct ls_simulation {
    LS_ARRAY(ls_saved_state) ring;
    ls_saved_state spare; /* takes each new state, so that a failure leaves the ring whole */
    /* A ring of hashes, each of a final state and all those before it. One equal value proves a whole history. */
    ls_u32_array chains;
    uint64_t origin;       /* the state that was started from or last loaded */
    uint64_t reached;      /* the present before a rollback */
    uint64_t testing_upto; /* the self-test compares the states up to this one */
    ls_observer observer;
    bool stale; /* the world and the game are not at the present state */
    bool stepping, lost_a_command, self_test_failed;
} ls_simulation;

/* These leave their message in the match. */

/* Starts from the world and the game as they are. */
ls_result ls_simulation_start(ls_match *match);
void ls_simulation_free(ls_match *match);
/* Starts again from them. Changes nothing if it fails. */
ls_result ls_simulation_restart(ls_match *match, const ls_inputs *last, uint32_t chain);
/* Brings the world towards the tick. */
ls_result ls_simulate(ls_match *match);
/* The world follows at the next ls_simulate. */
void ls_go_back(ls_match *match, uint64_t state);

/* NULL unless it is in the ring. */
const ls_saved_state *ls_saved(const ls_match *match, uint64_t state);
/* False unless the state is final, and recent enough. */
bool ls_chain_of(const ls_match *match, uint64_t state, uint32_t *chain);
