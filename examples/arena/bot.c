/* A computer player. Only its input reaches the other peers, so it need not be deterministic, and may use libm. */
#include "game.h"

#include <math.h>

typedef struct spot {
    float x, z;
} spot;

static spot spot_of(const ls_world *world, ls_body body)
{
    const ls_position position = position_of(world, body);
    return (spot){ls_fixed_to_float(position.x), ls_fixed_to_float(position.z)};
}

static float distance(spot a, spot b)
{
    return sqrtf((b.x - a.x) * (b.x - a.x) + (b.z - a.z) * (b.z - a.z));
}

static spot direction(spot from, spot to)
{
    const float length = fmaxf(distance(from, to), 0.001f);
    return (spot){(to.x - from.x) / length, (to.z - from.z) / length};
}

static player_input run(spot from, spot to, uint8_t buttons)
{
    const spot way = direction(from, to);
    return (player_input){(int8_t)(way.x * 100), (int8_t)(way.z * 100), buttons};
}

static uint32_t teammates_nearer(const ls_world *world, uint32_t seat, spot ball)
{
    const float own_distance = distance(spot_of(world, player_body(seat)), ball);
    uint32_t count = 0;
    for (uint32_t mate = team_of(seat); mate < LS_MAX_PLAYERS; mate += 2)
        count += mate != seat && ls_body_exists(world, player_body(mate)) &&
                 distance(spot_of(world, player_body(mate)), ball) < own_distance;
    return count;
}

/* Gets behind the ball, going round it if need be, and kicks it at the goal. */
static player_input attack(spot self, spot ball, spot goal, bool impatient)
{
    const spot shot = direction(ball, goal), approach = direction(self, ball);
    const float alignment = approach.x * shot.x + approach.z * shot.z;
    if (alignment > 0.93f || (impatient && alignment > -0.3f)) return run(self, ball, BUTTON_KICK);
    const float flank = approach.x * shot.z - approach.z * shot.x > 0 ? 1.4f : -1.4f;
    const float detour = alignment < 0.3f ? flank : 0;
    return run(self, (spot){ball.x - 1.2f * shot.x - detour * shot.z, ball.z - 1.2f * shot.z + detour * shot.x}, 0);
}

player_input bot_input(const ls_world *world, uint32_t seat, uint64_t step)
{
    ls_character_state state = {.size = sizeof state};
    if (ls_character_get_state(world, player_body(seat), &state) != LS_OK) return (player_input){0};
    const spot self = spot_of(world, player_body(seat)), ball = spot_of(world, (ls_body){BALL});
    const float goal_x = (float)(attack_side(seat) * (HALF_LENGTH + 1));

    /* The nearest goes for the ball, the next waits for a pass, and the rest cover their own goal. */
    const uint32_t rank = teammates_nearer(world, seat, ball);
    if (rank > 0) {
        const float share = (float)rank / (float)(rank + 2);
        const spot wing = {ball.x * 0.8f - goal_x * 0.2f, ball.z > 0 ? -2.5f : 2.5f};
        const spot post = rank == 1 ? wing : (spot){ball.x - share * (goal_x + ball.x), ball.z * (1 - share)};
        return distance(self, post) > 1 ? run(self, post, 0) : (player_input){0};
    }

    /* A new whim each half second keeps two bots out of a stalemate, and gets the ball off a wall. */
    ls_random whim = ls_random_from_seed(step / (RATE / 2) * LS_MAX_PLAYERS + seat);
    const spot goal = {goal_x, (float)ls_random_int(&whim, -2, 2)};
    const bool blocked = state.outcome & LS_CHARACTER_HIT_SIDE, impatient = ls_random_below(&whim, 3) == 0;
    player_input input = attack(self, ball, goal, blocked && impatient);
    if (blocked && ls_random_below(&whim, 4) == 0) input.buttons |= BUTTON_JUMP;
    return input;
}
