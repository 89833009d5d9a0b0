/* The frame loop. docs/networking.md walks through the game. */
#include "session.h"
#include "view/view.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

enum { SHORTEST_FRAME_MS = 4, LEAVE_WAIT_MS = 3000 };

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
}

static uint64_t clock_ns(void)
{
    const uint64_t ticks = SDL_GetPerformanceCounter(), rate = SDL_GetPerformanceFrequency();
    return ticks / rate * 1000000000 + ticks % rate * 1000000000 / rate;
}

/* A printed line cannot be taken back, so it waits until the goal is confirmed. */
static void print_goals(const ls_match *match)
{
    uint32_t count;
    const ls_match_event *events = ls_match_events(match, &count);
    for (uint32_t i = 0; i < count; ++i)
        if (events[i].event.type == EVENT_GOAL && events[i].status == LS_CONFIRMED)
            printf("%s scores in step %" PRIu64 "\n", team_name(events[i].event.a), events[i].step);
}

static bool play(game_session *session, game_view *view)
{
    /* With no one to watch or to keep pace with, each frame is a step, as fast as they run. */
    const bool real_time = view || session->enet;
    uint64_t now_ns = 0, give_up_ms = 0;
    while (session->status.phase != LS_MATCH_ENDED) {
        const uint64_t frame_ms = SDL_GetTicks64();
        const bool closed = view && !window_read_keys(&session->keys);
        if ((closed || interrupted) && !give_up_ms) {
            ls_match_leave(session->match, 0);
            give_up_ms = frame_ms + LEAVE_WAIT_MS;
        }
        if (give_up_ms && frame_ms > give_up_ms) break;

        now_ns = real_time ? clock_ns() : now_ns + 1000000000 / RATE;
        if (!session_update(session, now_ns)) return false;
        print_goals(session->match);
        if (view) window_show(view, session, now_ns);
        if (real_time && SDL_GetTicks64() - frame_ms < SHORTEST_FRAME_MS) SDL_Delay(SHORTEST_FRAME_MS);
    }
    printf("Blue %u, Orange %u at state %" PRIu64 ", hash %016" PRIx64 "\n", session->game.score[BLUE],
           session->game.score[ORANGE], ls_world_step_number(session->world), ls_world_hash(session->world));
    return !session->status.desyncs || fail("the match had a desync");
}

int main(int argc, char **argv)
{
    game_options options;
    if (!options_parse(argc, (const char **)argv, &options)) return 2;
    (void)setvbuf(stdout, NULL, _IOLBF, BUFSIZ);

    /* The window comes first: opening it can take longer than the others would wait. */
    game_view view = {0};
    game_session session = {0};
    bool good = (options.headless || window_open(&view)) && session_open(&session, &options);
    (void)signal(SIGINT, interrupt);
    (void)signal(SIGTERM, interrupt);
    good = good && play(&session, options.headless ? NULL : &view);
    session_close(&session);
    window_close(&view);
    return !good;
}
