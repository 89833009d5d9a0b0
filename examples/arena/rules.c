/* One step of the game. It runs again after each wrong guess, so it reads only the inputs, the world and the game's
 * state, and it computes in fixed point. */
#include "game.h"

enum { KICK_WAIT_STEPS = RATE / 2, CELEBRATION_STEPS = 2 * RATE };

static const ls_fixed RUN_SPEED = 6 * LS_FIXED_ONE;      /* m/s */
static const ls_fixed KICK_REACH = 3 * LS_FIXED_ONE / 2; /* m, from the knee to a body's centre */
static const ls_fixed KICK_IMPULSE = 90 * LS_FIXED_ONE;  /* N s */
static const ls_fixed GOAL_LINE = HALF_LENGTH * LS_FIXED_ONE + LS_FIXED_HALF;

/* Whatever its length, so no input can run faster than another. */
static ls_vec3 level_vector(ls_fixed x, ls_fixed z, ls_fixed length)
{
    const ls_fixed_vec3 scaled = ls_fixed_vec3_scale(ls_fixed_vec3_normalize((ls_fixed_vec3){x, 0, z}), length);
    return (ls_vec3){ls_fixed_to_float(scaled.x), 0, ls_fixed_to_float(scaled.z)};
}

static ls_result kick(game_state *game, ls_world *world, ls_match *match, uint32_t seat)
{
    const ls_position knee = ls_position_offset(position_of(world, player_body(seat)), (ls_vec3){0, 0.5f, 0});
    for (ls_body body = {BALL}; body.key < FIRST_PLAYER; ++body.key) {
        const ls_fixed_vec3 away = ls_fixed_vec3_sub(position_of(world, body), knee);
        if (ls_fixed_vec3_length(away) > KICK_REACH) continue;
        ls_vec3 impulse = level_vector(away.x, away.z, KICK_IMPULSE);
        impulse.y = ls_fixed_to_float(KICK_IMPULSE / 3);
        TRY(ls_body_apply_impulse(world, body, impulse));
        TRY(ls_match_emit(match, &(ls_event){.type = EVENT_KICK, .a = player_body(seat).key, .b = body.key}));
        game->steps_to_kick[seat] = KICK_WAIT_STEPS;
    }
    return LS_OK;
}

static ls_result control(game_state *game, ls_world *world, ls_match *match, uint32_t seat, const player_input *input)
{
    const ls_body player = player_body(seat);
    ls_character_state state = {.size = sizeof state};
    TRY(ls_character_get_state(world, player, &state));
    TRY(ls_character_set_velocity(world, player, level_vector(input->x, input->z, RUN_SPEED)));
    if (input->buttons & BUTTON_JUMP && state.footing == LS_FOOTING_GROUND)
        TRY(ls_character_jump(world, player, (ls_vec3){0, 7, 0}));
    if (game->steps_to_kick[seat]) --game->steps_to_kick[seat];
    if (input->buttons & BUTTON_KICK && !game->steps_to_kick[seat]) TRY(kick(game, world, match, seat));
    return LS_OK;
}

static ls_result referee(game_state *game, ls_world *world, const ls_match_step *step)
{
    const uint64_t clock = step->number % ROUND_STEPS;
    if (clock == ROUND_STEPS - 1) *game = (game_state){.steps_to_kickoff = 1};
    if (game->steps_to_kickoff)
        return --game->steps_to_kickoff ? LS_OK : level_line_up(world, step->players, step->number);

    const ls_fixed ball_x = position_of(world, (ls_body){BALL}).x;
    if (clock >= PLAY_STEPS || ls_fixed_abs(ball_x) < GOAL_LINE) return LS_OK;
    const uint32_t team = ball_x > 0 ? BLUE : ORANGE;
    ++game->score[team];
    game->steps_to_kickoff = CELEBRATION_STEPS;
    return ls_match_emit(step->match, &(ls_event){.type = EVENT_GOAL, .a = team});
}

ls_result rules_step(game_state *game, ls_world *world, const ls_match_step *step)
{
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) {
        if (step->left >> seat & 1) TRY(ls_body_destroy(world, player_body(seat)));
        if (step->joined >> seat & 1) TRY(level_add_player(world, seat));
        if (step->players >> seat & 1) TRY(control(game, world, step->match, seat, step->inputs[seat]));
    }
    return referee(game, world, step);
}
