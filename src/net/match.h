/* The inside of a match. docs/network-protocol.md explains how its parts agree.
 *
 * Its progress is a row of state numbers:
 *   final      simulated from sealed frames, so it has a chain value and is in the recording
 *   present    the world's
 *   tick       where the clock would have the world be
 *   confirmed  the frames of all steps before it are sealed */
#pragma once
#include "core/base/error.h"
#include "core/base/scalar.h"
#include "core/state/asset_set.h"
#include "core/world/observer.h"
#include "net/assets.h"
#include "net/events.h"
#include "net/frames.h"
#include "net/handshake.h"
#include "net/roster.h"
#include "net/simulate.h"
#include "net/transfer.h"
#include "net/wire.h"

#include <lockstep/match_status.h>

#include <inttypes.h>
#include <string.h>

#define LS_MILLISECOND UINT64_C(1000000)
#define LS_SECOND UINT64_C(1000000000)
/* Step numbers from a peer are held below this, so that sums of them cannot overflow. */
#define LS_LAST_STEP (UINT64_C(1) << 62)

enum { LS_ALL_PLAYERS = (1 << LS_MAX_PLAYERS) - 1, LS_KEPT_NOTICES = 64 };

typedef enum ls_match_stage {
    LS_GATHERING,
    LS_JOINING,
    LS_FOLLOWING, /* runs the steps that the leader has confirmed */
    LS_VOTING,    /* is in the roster */
    LS_LEAVING,
    LS_ENDED
} ls_match_stage;

/* What is known of another player since it last entered the roster. */
typedef struct ls_voter {
    uint64_t received;     /* its inputs before this step are all here */
    uint64_t newest;       /* the step after the latest that has come */
    uint64_t acknowledged; /* it has this peer's inputs before this step */
    uint64_t sent;
    uint64_t vote;                       /* it has everyone's inputs before this step... */
    uint32_t roster_tag;                 /* ...under this roster */
    uint64_t of_leavers[LS_MAX_PLAYERS]; /* its `received` for each who is being dropped */
    uint64_t final, tick;
    uint64_t heard_at, sent_at, status_at, acknowledged_at, repaired_at, accusing_since;
    uint64_t cut_off_since; /* 0 unless it says that it has no quorum */
    uint64_t vote_sent;
    int32_t ahead, its_ahead; /* sixteenths of a step, each as seen from that side, so both include the latency */
    uint32_t suspects;        /* the players whom it has timed out */
    bool has_played, has_status, ready, has_gap;
    bool gone;    /* it said so, or the leader's game dropped it */
    bool excused; /* it does not count towards a quorum */
} ls_voter;

typedef struct ls_follower {
    uint64_t wanted, fed; /* the first step that it lacks, and the first that it has not been sent */
    uint64_t final;
    uint32_t chain, ticket, hears;
    uint64_t heard_at, moved_at, fed_at;
} ls_follower;

/* The comparison of another peer's confirmed states with this one's. */
typedef struct ls_comparison {
    uint64_t agreed; /* the last state compared */
    uint64_t claimed_state, asked_from;
    uint32_t claimed_chain;
    uint8_t lineage; /* how many states it has loaded */
    bool has_claim, differs, asks;
    bool unproven; /* the two have not agreed since this peer loaded a third's state, so a difference is no news */
} ls_comparison;

typedef struct ls_link {
    ls_greeting greeting;
    ls_voter voter;
    ls_follower follower;
    ls_comparison comparison;
    ls_request requests[LS_CARGO_KINDS];
    ls_round_trip round_trip;
    uint64_t receive_budget, transfer_budget; /* see ls_spend */
    uint64_t heard_at, roster_at;
    bool is_outsider; /* it plays on, though it has been dropped */
    ls_peer_status counts;
} ls_link;

/* A desync that is being looked into, and then its report. */
typedef struct ls_inquiry {
    bool open, has_own;
    uint32_t seat;
    uint64_t agreed, bad; /* the last state known to be equal, and the first to differ, or 0 */
    uint64_t opened_at, asked_at;
    ls_offer own;
    ls_desync desync;
    ls_difference difference;
    ls_writer report;
} ls_inquiry;

struct ls_match {
    ls_match_def def; /* without its arrays */
    ls_game_state states[LS_MAX_GAME_STATES];
    char state_names[LS_MAX_GAME_STATES][LS_MAX_NAME_BYTES + 1];
    ls_asset_set assets; /* that every peer has */
    ls_allocator allocator;
    ls_world *world;
    ls_recorder *recorder;
    uint32_t rate;
    ls_fingerprint fingerprint;

    ls_match_stage stage;
    uint64_t now, callers_now, updated_at; /* the match's own clock skips the caller's long pauses */
    uint64_t final, present, tick, confirmed;
    uint64_t stop_at, finished_at, leaving_since;
    uint64_t credit; /* billionths of a step that are due */

    ls_frames frames;
    ls_simulation simulation;
    ls_event_log events;

    ls_roster roster;
    ls_electorate electorate; /* of the last roster that all its players were seen to have */
    uint32_t open_seats;
    uint32_t published; /* the number of the last roster that this peer wrote */
    bool contested;     /* its leader has withdrawn a drop, and no roster has been shared since */
    bool cut_off;
    uint64_t cut_off_at; /* when it last was */

    uint32_t source; /* the leader, to a peer that is not in the roster */
    uint32_t ticket; /* names this peer's request to enter it */
    uint64_t hello_at, follow_at, retry_at;
    uint64_t served_at; /* when it last got a part of a state or of the feed, or needed neither */
    uint8_t lineage;
    bool needs_state, recording_due, has_run;

    ls_link links[LS_MAX_SEATS];
    ls_outbox outbox;
    ls_offer offers[LS_CARGO_KINDS];
    ls_fetch fetches[LS_CARGO_KINDS];
    uint32_t last_serial;
    ls_inquiry inquiry;

    ls_match_notice notices[LS_KEPT_NOTICES];
    uint32_t first_notice, notice_count;
    ls_match_status counts;
    bool updating;
    ls_error error;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared */
#define LS_EACH_SEAT(seat, seats) \
    for (uint32_t seat = lowest_seat(seats, 0); seat < LS_MAX_SEATS; seat = lowest_seat(seats, seat + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool has_seat(uint32_t seats, uint32_t seat)
{
    return seat < LS_MAX_SEATS && (seats >> seat & 1);
}

/* LS_NO_SEAT if there is none from `first` up. */
static inline uint32_t lowest_seat(uint32_t seats, uint32_t first)
{
    const uint32_t rest = first < LS_MAX_SEATS ? seats >> first : 0;
    return rest ? first + lowest_bit(rest) : LS_NO_SEAT;
}

static inline uint32_t seat_bit(uint32_t seat)
{
    return seat < LS_MAX_SEATS ? UINT32_C(1) << seat : 0;
}

static inline uint64_t earlier(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t later(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static inline uint64_t since(const ls_match *match, uint64_t time)
{
    return match->now - time;
}

static inline uint64_t match_timeout(const ls_match *match)
{
    return match->def.timeout_ms * LS_MILLISECOND;
}

static inline uint64_t steps_in(const ls_match *match, uint64_t time)
{
    return time * match->rate / LS_SECOND;
}

/* The roster's players but this peer and those being dropped. */
static inline uint32_t other_voters(const ls_match *match)
{
    return match->roster.players & ~match->roster.leaving & ~seat_bit(match->def.seat);
}

/* The step of this peer's next input. */
static inline uint64_t input_end(const ls_match *match)
{
    return match->links[match->def.seat].voter.received;
}

static inline uint32_t match_leader(const ls_match *match)
{
    return match->roster.players ? match->roster.leader : match->source;
}

static inline bool match_leads(const ls_match *match)
{
    return match->stage == LS_VOTING && match->roster.leader == match->def.seat;
}

/* Whether it is in the roster, and has no more need of the leader's feed. */
static inline bool match_is_ready(const ls_match *match)
{
    return match->roster.players && match->confirmed >= match->roster.stints[match->def.seat].votes_from;
}

static inline bool match_is_running(const ls_match *match)
{
    return match->stage >= LS_FOLLOWING && match->stage < LS_ENDED;
}

void ls_notify(ls_match *match, uint32_t kind, uint32_t seat, uint32_t detail, uint64_t step, const char *format, ...)
    LS_PRINTF(6, 7);
/* Refuses NULL, and a call from within a callback. */
ls_result ls_match_check_idle(ls_match *match);

/* Leaves at the last final state. */
void ls_start_leaving(ls_match *match);

/* play.c: the packets between players. */
ls_result ls_play_receive(ls_match *match, uint32_t from, uint32_t flags, ls_reader *packet);
void ls_play_send(ls_match *match);
/* This peer has everyone's inputs before this step. */
uint64_t ls_own_vote(const ls_match *match);
/* Seals the frames that every player has. */
void ls_count_votes(ls_match *match);

/* pacing.c: moves the tick on, and reads the inputs for it. */
void ls_keep_pace(ls_match *match, uint64_t elapsed);

/* leader.c: time-outs, succession, drops and admissions. */
void ls_lead(ls_match *match);
bool ls_has_timed_out(const ls_match *match, uint32_t seat);

/* feed.c: confirmed steps, from the leader to those who follow it. */
ls_result ls_follow_receive(ls_match *match, uint32_t from, ls_reader *packet);
ls_result ls_feed_receive(ls_match *match, uint32_t from, uint32_t flags, ls_reader *packet);
void ls_feed_send(ls_match *match);
bool ls_is_following(const ls_match *match, uint32_t seat);

/* join.c: whole states. */
ls_result ls_state_pack(ls_match *match, ls_writer *cargo);
/* Asks for a state when one is needed, and loads the one that has come. */
ls_result ls_join_tend(ls_match *match);
void ls_join_again(ls_match *match);

/* desync.c */
void ls_take_claim(ls_match *match, uint32_t seat, uint64_t state, uint32_t chain);
/* The state must be final here. */
void ls_compare_claim(ls_match *match, uint32_t seat, uint64_t state, uint32_t chain);
ls_result ls_chains_receive(ls_match *match, uint32_t from, uint32_t flags, ls_reader *packet);
ls_result ls_desync_tend(ls_match *match);

/* evidence.c: the game's state after a step, and a replay of that one step. */
ls_result ls_evidence_pack(ls_match *match, const ls_saved_state *before, const ls_saved_state *after,
                           ls_writer *cargo);

/* report.c: concludes the inquiry. A side that is missing is empty, and `lack` says why. */
ls_result ls_report_desync(ls_match *match, uint32_t seat, uint64_t step, const ls_span cargo[2], const char *lack);
