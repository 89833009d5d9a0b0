/* Who plays in which steps. The leader writes it, and no step is confirmed under a roster until all its players have
 * it. So any player's roster agrees with every confirmed step, and any may take over from the leader. */
#pragma once
#include "core/base/bytes.h"

#include <lockstep/match.h>

#define LS_NO_END UINT64_MAX

/* A seat's latest time in the match. */
typedef struct ls_stint {
    uint64_t votes_from; /* the first step whose inputs it gets from the players, and not from the leader's feed */
    uint64_t first, end; /* the steps in which it has an input */
    uint32_t ticket;     /* 0 for a founder */
} ls_stint;

typedef struct ls_roster {
    uint32_t number; /* orders those of one leader */
    uint32_t leader;
    uint32_t anchor;  /* whose side wins if the players are split in halves */
    uint32_t players; /* 0 while this peer is not among them */
    uint32_t leaving; /* those of them whose last step is being settled */
    ls_stint stints[LS_MAX_PLAYERS];
    uint32_t tag; /* a hash of all that */
} ls_roster;

typedef struct ls_electorate {
    uint32_t players, anchor;
} ls_electorate;

uint32_t ls_roster_players_in(const ls_roster *roster, uint64_t step);
/* Tells two players' packets from those of their earlier stints. */
uint32_t ls_roster_pair_tag(const ls_roster *roster, uint32_t from, uint32_t to);

void ls_roster_found(ls_match *match);
/* It must have this peer in it. */
void ls_roster_adopt(ls_match *match, const ls_roster *roster);
/* Whether every other player is known to have this peer's roster. */
bool ls_roster_is_shared(const ls_match *match);

ls_result ls_roster_receive(ls_match *match, uint32_t from, ls_reader *packet);
void ls_roster_send(ls_match *match);
