#include "session.h"
#include "files.h"

#include <stdio.h>

enum { SEAT_WAIT_MS = 10000 };

static void read_input(void *context, uint64_t step, void *input)
{
    const game_session *session = context;
    *(player_input *)input = session->options->bot ? bot_input(session->world, session->seat, step) : session->keys;
}

static ls_result step_game(void *context, ls_world *world, const ls_match_step *step)
{
    game_session *session = context;
    /* The mistake that --sabotage shows: a rule that reads what the other peers do not have. */
    if (session->options->sabotage && step->joined >> session->seat & 1)
        TRY(ls_body_apply_impulse(world, (ls_body){BALL}, (ls_vec3){0, 0, 1}));
    return rules_step(&session->game, world, step);
}

static ls_result open_recorder(void *context, ls_world *world, const ls_recorder_def *def, ls_recorder **recorder)
{
    const game_session *session = context;
    return files_open_recorder(session->options->folder, world, def, recorder);
}

static bool make_world(game_session *session)
{
    ls_error error;
    ls_world_def def = ls_world_default();
    def.settings.rate = RATE;
    def.error = &error;
    if (ls_world_create(&def, &session->world) != LS_OK) return fail("%s", error.message);
    return level_build(session->world) == LS_OK || fail("%s", ls_world_error(session->world));
}

static bool take_seat(game_session *session, const game_options *options)
{
    ls_error error;
    ls_enet_def def = ls_enet_default();
    if (*options->bind) def.bind_address = options->bind;
    if (options->host) {
        def.port = options->port;
    } else {
        def.join_address = options->join;
        def.join_port = options->port;
    }
    if (ls_enet_open(&def, &session->enet, &error) != LS_OK) return fail("%s", error.message);
    if (ls_enet_wait_for_seat(session->enet, SEAT_WAIT_MS, &session->seat, &error) != LS_OK)
        return fail("cannot join %s on port %u: %s", options->join, options->port, error.message);
    printf("seat %u on port %u\n", session->seat, ls_enet_port(session->enet));
    return true;
}

static bool make_match(game_session *session, const game_options *options)
{
    ls_error error;
    ls_match_def def = ls_match_default();
    def.game_version = GAME_VERSION;
    def.input_size = sizeof(player_input);
    def.context = session;
    def.read_input = read_input;
    def.step = step_game;
    def.states = &(ls_game_state){.name = "game", .memory = &session->game, .size = sizeof session->game};
    def.state_count = 1;
    def.event_types = 0; /* none of the world's: the rules emit their own */
    def.open_recorder = open_recorder;
    def.self_test_steps = options->self_test ? 8 : 0;
    def.seat = session->seat;
    def.founders = *options->join ? 0 : 1;
    def.input_delay = options->delay;
    def.timeout_ms = options->timeout_seconds * 1000;
    if (ls_match_create(session->world, &def, &session->match, &error) != LS_OK) return fail("%s", error.message);
    if (options->last_state) ls_match_leave(session->match, options->last_state);
    return true;
}

bool session_open(game_session *session, const game_options *options)
{
    *session = (game_session){.options = options, .status.size = sizeof session->status};
    const bool networked = options->host || *options->join;
    return files_check_folder(options->folder) && make_world(session) && (!networked || take_seat(session, options)) &&
           make_match(session, options);
}

static void handle_desync(game_session *session)
{
    ls_desync desync = {.size = sizeof desync};
    if (ls_match_get_desync(session->match, &desync) != LS_OK) return;
    if (desync.report) files_write_report(session->options->folder, &desync);
    if (session->seat != session->status.leader) ls_match_resynchronize(session->match, session->status.leader);
}

static bool handle_notices(game_session *session, uint64_t now_ns)
{
    for (ls_match_notice notice = {.size = sizeof notice}; ls_match_next_notice(session->match, &notice);) {
        const bool refused = notice.kind == LS_NOTICE_MISMATCH && session->status.phase == LS_MATCH_JOINING;
        if (refused || notice.kind == LS_NOTICE_JOIN_FAILED) return fail("%s", notice.text);
        puts(notice.text);
        if (notice.kind == LS_NOTICE_DESYNC) handle_desync(session);
        session->notice = notice;
        session->notice_ns = now_ns;
    }
    return true;
}

/* A match that is cut off waits for ever, and leaves it to the game to give up. */
static void limit_waiting(game_session *session, uint64_t seconds_in_phase)
{
    const ls_match_status *status = &session->status;
    if (status->phase == LS_MATCH_CUT_OFF && seconds_in_phase >= session->options->timeout_seconds)
        for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat)
            if (status->waiting_for >> seat & 1) ls_match_drop(session->match, seat);
}

bool session_update(game_session *session, uint64_t now_ns)
{
    ls_match *match = session->match;
    const ls_result result =
        session->enet ? ls_enet_update(session->enet, match, now_ns) : ls_match_update(match, now_ns);
    if (result != LS_OK) return fail("%s", ls_match_error(match));

    const uint32_t last_phase = session->status.phase;
    ls_match_get_status(match, &session->status);
    if (session->status.phase != last_phase) session->phase_start_ns = now_ns;
    limit_waiting(session, (now_ns - session->phase_start_ns) / 1000000000);
    return handle_notices(session, now_ns);
}

void session_close(game_session *session)
{
    ls_match_destroy(session->match);
    ls_enet_close(session->enet);
    ls_world_destroy(session->world);
}
