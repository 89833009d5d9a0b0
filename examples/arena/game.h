/* Arena: two teams push and kick a ball into each other's goal. This is what all peers must agree on. */
#pragma once
#include <lockstep/lockstep.h>

/* Raise it with any change to level.c or rules.c, so that old and new builds refuse each other. */
enum { GAME_VERSION = 1 };

enum { RATE = 60, PLAY_STEPS = 120 * RATE, ROUND_STEPS = PLAY_STEPS + 5 * RATE };
enum { HALF_LENGTH = 12, HALF_WIDTH = 7, GOAL_HALF_WIDTH = 3, GOAL_DEPTH = 2 }; /* metres */
enum { CRATE_COUNT = 6, CORNER_COUNT = 16 };
enum { PITCH = 1, BALL, FIRST_CRATE, FIRST_PLAYER = FIRST_CRATE + CRATE_COUNT }; /* bodies' keys */
enum { BLUE, ORANGE };

/* `a` is the team that scored, or the key of the player who kicked. */
enum { EVENT_GOAL = LS_EVENT_GAME, EVENT_KICK };

enum { BUTTON_KICK = 1, BUTTON_JUMP = 2 };

typedef struct player_input {
    int8_t x, z;     /* the way to run */
    uint8_t buttons; /* those that are held */
} player_input;

/* Single bytes have no padding and no byte order, so the match can hash and send this as it is. */
typedef struct game_state {
    uint8_t score[2];
    uint8_t steps_to_kickoff; /* after a goal; 0 while the ball is in play */
    uint8_t steps_to_kick[LS_MAX_PLAYERS];
} game_state;

#define TRY(call)                         \
    do {                                  \
        const ls_result tried = (call);   \
        if (tried != LS_OK) return tried; \
    } while (0)

static inline ls_body player_body(uint32_t seat)
{
    return (ls_body){FIRST_PLAYER + seat};
}

static inline uint32_t team_of(uint32_t seat)
{
    return seat % 2;
}

static inline const char *team_name(uint64_t team)
{
    return team == BLUE ? "Blue" : "Orange";
}

/* The sign of x at the goal that a seat attacks. */
static inline int attack_side(uint32_t seat)
{
    return team_of(seat) == BLUE ? 1 : -1;
}

static inline ls_position position_of(const ls_world *world, ls_body body)
{
    ls_body_state state = {0};
    ls_body_get_state(world, body, &state);
    return state.position;
}

/* level.c */
ls_position level_corner(uint32_t index); /* of the wall; the index wraps round */
ls_result level_build(ls_world *world);
ls_result level_add_player(ls_world *world, uint32_t seat);
ls_result level_line_up(ls_world *world, uint32_t players, uint64_t seed);

/* rules.c */
ls_result rules_step(game_state *game, ls_world *world, const ls_match_step *step);

/* bot.c */
player_input bot_input(const ls_world *world, uint32_t seat, uint64_t step);
