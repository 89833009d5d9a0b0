/* What the player sees and hears. It only reads the session, so it may use the clock and libm as it likes. */
#pragma once
#include "../session.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

enum { VIEW_WIDTH = 1280, VIEW_HEIGHT = 720 };

typedef struct game_view {
    SDL_Window *window;
    SDL_Renderer *renderer;
    SDL_AudioDeviceID speaker; /* 0 if there is none */
    uint64_t now_ns;
    ls_match_event goal; /* the latest, with its latest status */
    uint64_t goal_ns, kick_ns[LS_MAX_PLAYERS];
    float heading[LS_MAX_PLAYERS];
} game_view;

static inline SDL_Color team_color(uint64_t team, uint8_t alpha)
{
    return team == BLUE ? (SDL_Color){60, 140, 255, alpha} : (SDL_Color){255, 135, 40, alpha};
}

/* From 1 when something happened to 0 after that many seconds; 0 if it never did. */
static inline float fade(const game_view *view, uint64_t then_ns, float seconds)
{
    return then_ns ? SDL_max(0, 1 - (float)(view->now_ns - then_ns) / 1e9f / seconds) : 0;
}

/* window.c */
bool window_open(game_view *view);
bool window_read_keys(player_input *keys); /* false once the player wants to leave */
void window_show(game_view *view, const game_session *session, uint64_t now_ns);
void window_close(game_view *view);

/* effects.c */
void effects_open(game_view *view);
void effects_update(game_view *view, const ls_match *match);

/* scene.c and hud.c */
void scene_draw(game_view *view, const game_session *session);
void hud_draw(const game_view *view, const game_session *session);
