/* The score, the clock, banners and the state of the network. */
#include "paint.h"

#include <inttypes.h>
#include <stdio.h>

static const SDL_Color WHITE = {250, 250, 245, 255}, GREY = {140, 152, 178, 255}, YELLOW = {255, 235, 90, 255};
static const float MIDDLE = 0.5f * VIEW_WIDTH;

static void fill(SDL_Renderer *renderer, SDL_FRect area, SDL_Color color)
{
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRectF(renderer, &area);
}

static void draw_scoreboard(SDL_Renderer *renderer, const game_session *session)
{
    char text[16];
    const uint32_t clock = (uint32_t)(session->status.step % ROUND_STEPS);
    const uint32_t seconds = clock < PLAY_STEPS ? (PLAY_STEPS - clock + RATE - 1) / RATE : 0;
    (void)snprintf(text, sizeof text, "%u:%02u", seconds / 60, seconds % 60);
    fill(renderer, (SDL_FRect){MIDDLE - 80, 20, 160, 60}, (SDL_Color){36, 44, 66, 255});
    paint_text(renderer, (SDL_FPoint){MIDDLE, 38}, 0.5f, 5, seconds > 10 ? WHITE : YELLOW, text);
    for (uint32_t team = BLUE; team <= ORANGE; ++team) {
        const float x = MIDDLE + (team == BLUE ? -130.0f : 130.0f);
        (void)snprintf(text, sizeof text, "%u", session->game.score[team]);
        fill(renderer, (SDL_FRect){x - 50, 20, 100, 60}, team_color(team, 255));
        paint_text(renderer, (SDL_FPoint){x, 33}, 0.5f, 7, WHITE, text);
    }
}

static void draw_banner(SDL_Renderer *renderer, SDL_Color color, const char *text)
{
    fill(renderer, (SDL_FRect){0, 92, VIEW_WIDTH, 56}, (SDL_Color){8, 10, 18, 200});
    paint_text(renderer, (SDL_FPoint){MIDDLE, 103}, 0.5f, 7, color, text);
}

static void draw_goal(const game_view *view)
{
    if (view->goal.status == LS_CANCELLED) {
        draw_banner(view->renderer, GREY, "No goal");
        return;
    }
    const uint64_t team = view->goal.event.a;
    const uint8_t flash = (uint8_t)(140 * fade(view, view->goal_ns, 0.6f));
    if (flash) fill(view->renderer, (SDL_FRect){0, 0, VIEW_WIDTH, VIEW_HEIGHT}, team_color(team, flash));
    if (view->goal.status == LS_CONFIRMED)
        draw_banner(view->renderer, team_color(team, 255), team == BLUE ? "Blue scores!" : "Orange scores!");
}

static void draw_news(const game_view *view, const game_session *session)
{
    const uint8_t *score = session->game.score;
    const uint32_t phase = session->status.phase, winner = score[BLUE] > score[ORANGE] ? BLUE : ORANGE;
    const bool full_time = session->status.step % ROUND_STEPS >= PLAY_STEPS;
    if (phase == LS_MATCH_JOINING || phase == LS_MATCH_CATCHING_UP)
        draw_banner(view->renderer, WHITE, "Joining");
    else if (phase == LS_MATCH_CUT_OFF)
        draw_banner(view->renderer, YELLOW, "Connection lost");
    else if (fade(view, view->goal_ns, 2) > 0)
        draw_goal(view);
    else if (full_time && score[BLUE] == score[ORANGE])
        draw_banner(view->renderer, WHITE, "A draw");
    else if (full_time)
        draw_banner(view->renderer, team_color(winner, 255), winner == BLUE ? "Blue wins!" : "Orange wins!");
    if (fade(view, session->notice_ns, 4) > 0)
        paint_text(view->renderer, (SDL_FPoint){MIDDLE, VIEW_HEIGHT - 62}, 0.5f, 2, YELLOW, session->notice.text);
}

/* Each team's players, on its side of the screen. */
static void draw_players(SDL_Renderer *renderer, const game_session *session)
{
    float top[2] = {24, 24};
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) {
        if (!(session->status.players >> seat & 1)) continue;
        ls_peer_status peer = {.size = sizeof peer};
        ls_match_get_peer(session->match, seat, &peer);
        char text[48];
        if (seat == session->seat)
            (void)snprintf(text, sizeof text, "Seat %u: you", seat);
        else if (peer.silence_ms > 250)
            (void)snprintf(text, sizeof text, "Seat %u: silent", seat);
        else
            (void)snprintf(text, sizeof text, "Seat %u: %u ms", seat, (peer.round_trip_us + 500) / 1000);
        const uint32_t team = team_of(seat);
        paint_text(renderer, (SDL_FPoint){team == BLUE ? 24 : VIEW_WIDTH - 24, top[team]}, (float)team, 2,
                   team_color(team, 255), text);
        top[team] += 18;
    }
}

void hud_draw(const game_view *view, const game_session *session)
{
    draw_news(view, session);
    draw_scoreboard(view->renderer, session);
    draw_players(view->renderer, session);

    const ls_match_status *status = &session->status;
    char text[96];
    (void)snprintf(text, sizeof text, "Ahead %d   Rollbacks %" PRIu64 "   Desyncs %u",
                   (int)(status->step - status->confirmed), status->rollbacks, status->desyncs);
    paint_text(view->renderer, (SDL_FPoint){VIEW_WIDTH - 24, VIEW_HEIGHT - 32}, 1, 2, status->desyncs ? YELLOW : GREY,
               text);
    paint_text(view->renderer, (SDL_FPoint){24, VIEW_HEIGHT - 32}, 0, 2, GREY,
               "Arrows: run   Space: kick   Shift: jump   Esc: leave");
}
