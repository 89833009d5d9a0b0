/* A small game for the network tests: each player rolls a ball at a crate, and scores by pressing a button. */
#pragma once
#include <lockstep/lockstep.h>

enum { GROUND = 1, CRATE = 17, FIRST_BALL = 100, FIRST_ROCK = 1000, EVENT_SHOT = LS_EVENT_GAME, EVENT_FOOTSTEP };

typedef struct net_game {
    unsigned char scores[LS_MAX_PLAYERS];
    unsigned char inputs_seen[8]; /* a hash of every input so far, so that one wrong byte is a desync */
    ls_game_state states[2];

    ls_match *match;
    uint32_t seat, input_size;
    uint64_t seed;
    bool noisy;                         /* every byte of every input is random, so none can be guessed or compressed */
    bool without_balls;                 /* all push the crate, which makes a step cheap */
    uint64_t physics_fault, game_fault; /* the steps in which this peer goes wrong, or 0 */
    uint64_t rock_step;                 /* in which a hull is cooked, or 0 */
    bool counts_its_calls;              /* and lets the count, which is not registered, move the crate */
    uint64_t calls, inputs_read;
    ls_allocator allocator;
} net_game;

/* NULL if out of memory. `rocks` are bodies that make the state large. */
ls_world *net_game_world(const ls_allocator *allocator, uint32_t rocks);
/* With the game as its context. */
ls_match_def net_game_def(net_game *game, uint32_t seat);
void net_game_input(const net_game *game, uint32_t seat, uint64_t step, unsigned char *input);
