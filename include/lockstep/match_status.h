/* How a match and its connections are doing. Thread rules are in match.h. */
#pragma once
#include "match.h"

enum {
    LS_MATCH_GATHERING = 0,   /* a founder, waiting for the others */
    LS_MATCH_JOINING = 1,     /* looking for the leader, or fetching its state */
    LS_MATCH_CATCHING_UP = 2, /* running the steps since that state, and waiting for a first step of its own */
    LS_MATCH_PLAYING = 3,
    LS_MATCH_WATCHING = 4,
    LS_MATCH_CUT_OFF = 5, /* it hears too few of the players to drop the rest, and waits for them */
    LS_MATCH_LEAVING = 6,
    LS_MATCH_ENDED = 7
};

typedef struct ls_match_status {
    uint32_t size;
    uint32_t phase;
    uint32_t leader;         /* LS_NO_SEAT if it is not known */
    uint32_t players;        /* the seats in the match, those about to start or be dropped included */
    uint32_t waiting_for;    /* the seats whose silence holds play up now */
    float alpha;             /* for ls_world_render_poses */
    uint64_t step;           /* the number of the world's state */
    uint64_t confirmed;      /* the number of the last state that no rollback can change... */
    uint64_t confirmed_hash; /* ...and its ls_world_hash */
    uint64_t agreed;         /* up to this state, the hashes have been compared with every other player's */
    /* So far, without those of the self-test. */
    uint64_t rollbacks, steps_run_again;
    uint64_t stalled_ns;       /* that play has spent waiting */
    uint32_t deepest_rollback; /* steps */
    uint32_t desyncs;
    uint32_t fetched_bytes, fetch_size; /* of the state that is on its way here; else 0 */
} ls_match_status;

/* `status->size` must be set to sizeof *status; else LS_ERROR_INVALID. */
LS_API ls_result ls_match_get_status(const ls_match *match, ls_match_status *status);

typedef struct ls_peer_status {
    uint32_t size;
    uint32_t round_trip_us, jitter_us; /* smoothed; 0 until measured */
    uint32_t silence_ms;               /* since its last packet; UINT32_MAX if there was none */
    float lead;                        /* steps by which this peer's clock is ahead of that one's */
    uint32_t mismatch;                 /* the LS_MISMATCH_* that its handshake showed, or 0 */
    uint32_t desynced;                 /* 1 while its confirmed states differ from this peer's */
    uint32_t reserved;
    uint64_t packets_sent, packets_received, packets_refused;
    uint64_t bytes_sent, bytes_received; /* without the transport's headers */
    uint64_t input_bytes_sent;           /* of those: the packets with inputs, acknowledgements and hashes */
} ls_peer_status;

/* `status->size` must be set to sizeof *status, and the seat be below LS_MAX_SEATS; else LS_ERROR_INVALID. */
LS_API ls_result ls_match_get_peer(const ls_match *match, uint32_t seat, ls_peer_status *status);

/* Changes `input_delay` in mid-match, within the limits that it has in ls_match_def; else LS_ERROR_INVALID. */
LS_API ls_result ls_match_set_input_delay(ls_match *match, uint32_t steps);
