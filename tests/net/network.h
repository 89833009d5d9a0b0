/* Peers that play the game of game.h over a seeded, simulated network. */
#pragma once
#include "net/game.h"
#include "support/expect.h"
#include "support/suite.h"
#include "support/test_heap.h"

#include <string.h>

enum { MOST_RECORDINGS = 8, NOTICE_KINDS = LS_NOTICE_SKIPPED + 1, WHEEL_MS = 2048 };

typedef struct byte_buffer {
    unsigned char *bytes;
    size_t size, capacity;
} byte_buffer;

typedef struct peer {
    net_game game; /* first, so that it is the context of the recorder's callback too */
    test_heap heap;
    ls_world *world;
    ls_match *match;
    uint64_t frame_us, next_frame_us;
    int64_t drift; /* of its clock, in millionths */
    bool frozen;
    uint32_t deaf_to; /* the seats whose packets it loses */
    struct flight *inbox, **inbox_end;

    byte_buffer recordings[MOST_RECORDINGS];
    uint32_t recording_count;
    uint32_t notices[NOTICE_KINDS];
    ls_match_notice last_notice[NOTICE_KINDS];
    uint64_t joined_at[LS_MAX_PLAYERS], left_at[LS_MAX_PLAYERS];
    uint32_t failures; /* updates that ran out of memory */

    byte_buffer event_fates; /* by id: 0, or 1 more than its last status */
    uint64_t events[3], first_reports, confirmed_digest;
} peer;

typedef struct network {
    ls_random random;
    uint64_t seed, now_ms;
    /* Of each packet, one way. */
    uint32_t latency_ms, jitter_ms, loss_percent, duplicate_percent, straggler_percent;
    /* For the peers that are started from now on. */
    uint32_t founders, input_size, input_delay, window, rocks;
    uint64_t rock_step;
    bool noisy, without_balls, unrecorded;
    /* Sees each packet as it is sent. */
    void (*tap)(struct network *net, uint32_t from, const ls_packet *packet);
    peer peers[LS_MAX_SEATS];
    struct flight *wheel[WHEEL_MS];
} network;

/* With jitter of a fifth of the latency either way; and, with any loss, duplicates and stragglers. */
network *network_create(uint64_t seed, uint32_t founders, uint32_t latency_ms, uint32_t loss_percent);
/* Fails the test if a peer leaks memory. */
void network_destroy(network *net);

/* Makes the peer's world and returns its definition, for a test to change either before peer_launch. */
ls_match_def peer_prepare(network *net, uint32_t seat);
void peer_launch(network *net, const ls_match_def *def);
void peer_start(network *net, uint32_t seat);
void start_founders(network *net);
/* As in a crash. Its recordings stay. */
void peer_stop(network *net, uint32_t seat);
/* Loses everything between the two sets, or stops doing so. */
void set_partition(network *net, uint32_t seats, uint32_t others, bool parted);

void run_ms(network *net, uint64_t ms);
/* Fails the test if it takes more than `limit_ms`. */
void run_until_phase(network *net, uint32_t seat, uint32_t phase, uint64_t limit_ms);
ls_match_status status_of(const network *net, uint32_t seat);
ls_peer_status link_of(const network *net, uint32_t seat, uint32_t other);

/* Has all leave at one state, and checks that they end with one hash and one game state. Returns the state. */
uint64_t finish_together(network *net);
/* No peer has had a desync, or has failed to record. */
void expect_no_alarm(const network *net);
/* Every recording equals the one given over their common steps, verifies, and has the inputs that were really made. */
void expect_equal_replays(const network *net, uint32_t reference_seat);
ls_replay *open_bytes(const void *bytes, size_t size);
