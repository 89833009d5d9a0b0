/* Turns the match's events into sounds and flashes: at once, only once, and taken back if the guess was wrong. */
#include "view.h"

#include <math.h>

enum { SAMPLE_RATE = 22050 };

void effects_open(game_view *view)
{
    const SDL_AudioSpec format = {.freq = SAMPLE_RATE, .format = AUDIO_F32SYS, .channels = 1, .samples = 512};
    if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0) view->speaker = SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0);
    SDL_PauseAudioDevice(view->speaker, 0);
}

/* In place of whatever is playing. */
static void play_tone(const game_view *view, float hertz, uint32_t milliseconds)
{
    static float samples[SAMPLE_RATE];
    const uint32_t count = SDL_min(milliseconds, 1000) * SAMPLE_RATE / 1000;
    for (uint32_t i = 0; i < count; ++i) {
        const float phase = 6.2832f * hertz * (float)i / SAMPLE_RATE;
        samples[i] = 0.15f * (sinf(phase) + sinf(1.5f * phase)) * (float)(count - i) / (float)count;
    }
    SDL_ClearQueuedAudio(view->speaker);
    SDL_QueueAudio(view->speaker, samples, count * (uint32_t)sizeof *samples);
}

static void on_goal(game_view *view, const ls_match_event *goal)
{
    if (goal->first) {
        view->goal = *goal;
        view->goal_ns = view->now_ns;
        play_tone(view, 330, 1000);
    }
    if (goal->id != view->goal.id) return;
    view->goal.status = goal->status;
    if (goal->status == LS_CANCELLED) SDL_ClearQueuedAudio(view->speaker);
}

static void on_kick(game_view *view, const ls_match_event *kick)
{
    if (!kick->first) return;
    view->kick_ns[kick->event.a - FIRST_PLAYER] = view->now_ns;
    if (fade(view, view->goal_ns, 1) == 0) play_tone(view, 110, 80);
}

void effects_update(game_view *view, const ls_match *match)
{
    uint32_t count;
    const ls_match_event *events = ls_match_events(match, &count);
    for (uint32_t i = 0; i < count; ++i) {
        if (events[i].event.type == EVENT_GOAL) on_goal(view, &events[i]);
        if (events[i].event.type == EVENT_KICK) on_kick(view, &events[i]);
    }
}
