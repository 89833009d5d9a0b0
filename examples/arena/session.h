/* This peer's part in a match: the world, the game's state and the connections. */
#pragma once
#include "game.h"
#include "options.h"

#include <lockstep/enet.h>

typedef struct game_session {
    const game_options *options;
    ls_world *world;
    game_state game;
    ls_match *match;
    ls_enet *enet; /* NULL when playing alone */
    uint32_t seat;
    player_input keys; /* set by the window */
    ls_match_status status;
    uint64_t phase_start_ns;
    ls_match_notice notice; /* the latest, and when it came */
    uint64_t notice_ns;
} game_session;

/* Both print the cause if they fail. The session must stay where it is, and be closed even if it did not open. */
bool session_open(game_session *session, const game_options *options);
bool session_update(game_session *session, uint64_t now_ns);
void session_close(game_session *session);
