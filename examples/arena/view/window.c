/* The window and the keyboard. */
#include "view.h"

bool window_open(game_view *view)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
        SDL_CreateWindowAndRenderer(VIEW_WIDTH, VIEW_HEIGHT, SDL_WINDOW_RESIZABLE, &view->window, &view->renderer) != 0)
        return fail("cannot open a window (%s); --headless needs none", SDL_GetError());
    /* With no display, SDL falls back on a window that no one can see. */
    if (!SDL_getenv("SDL_VIDEODRIVER") && SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0)
        return fail("there is no display for a window; --headless needs none");
    SDL_SetWindowTitle(view->window, "Lockstep Arena");
    SDL_RenderSetLogicalSize(view->renderer, VIEW_WIDTH, VIEW_HEIGHT);
    SDL_SetRenderDrawBlendMode(view->renderer, SDL_BLENDMODE_BLEND);
    effects_open(view);
    return true;
}

bool window_read_keys(player_input *keys)
{
    bool staying = true;
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE))
            staying = false;
    const uint8_t *held = SDL_GetKeyboardState(NULL);
    const int left = held[SDL_SCANCODE_A] | held[SDL_SCANCODE_LEFT];
    const int right = held[SDL_SCANCODE_D] | held[SDL_SCANCODE_RIGHT];
    const int up = held[SDL_SCANCODE_W] | held[SDL_SCANCODE_UP];
    const int down = held[SDL_SCANCODE_S] | held[SDL_SCANCODE_DOWN];
    *keys = (player_input){.x = (int8_t)(right - left), .z = (int8_t)(down - up)};
    if (held[SDL_SCANCODE_SPACE]) keys->buttons |= BUTTON_KICK;
    if (held[SDL_SCANCODE_LSHIFT] || held[SDL_SCANCODE_RSHIFT]) keys->buttons |= BUTTON_JUMP;
    return staying;
}

void window_show(game_view *view, const game_session *session, uint64_t now_ns)
{
    view->now_ns = now_ns;
    effects_update(view, session->match);
    SDL_SetRenderDrawColor(view->renderer, 17, 22, 36, 255);
    SDL_RenderClear(view->renderer);
    scene_draw(view, session);
    hud_draw(view, session);
    SDL_RenderPresent(view->renderer);
}

void window_close(game_view *view)
{
    if (view->renderer) SDL_DestroyRenderer(view->renderer);
    if (view->window) SDL_DestroyWindow(view->window);
    SDL_Quit();
}
