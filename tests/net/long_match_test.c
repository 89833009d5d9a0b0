/* Whole matches on a bad network. LOCKSTEP_NET_SEEDS=N plays N random ones, from LOCKSTEP_NET_FIRST_SEED. */
#include "net/network.h"

#include <stdio.h>
#include <stdlib.h>

#if defined(NDEBUG)
enum { MATCH_SECONDS = 600, RANDOM_MATCHES = 8 };
#else
enum { MATCH_SECONDS = 40, RANDOM_MATCHES = 3 }; /* under a sanitizer */
#endif
enum { SHORT_SECONDS = 40, SECOND = 1000, UDP_HEADERS = 28 };

static void run_until_second(network *net, uint64_t second)
{
    if (net->now_ms < second * SECOND) run_ms(net, second * SECOND - net->now_ms);
}

/* In bytes for each second of play, stalls left out, over the links among seats that have played throughout. */
static uint64_t most_traffic(const network *net, uint32_t seats, uint32_t header_bytes)
{
    uint64_t most = 0;
    for (uint32_t link = 0; link < seats * seats; ++link) {
        const ls_peer_status sent = link_of(net, link / seats, link % seats);
        const uint64_t rate = (sent.input_bytes_sent + header_bytes * sent.packets_sent) * 60 / status_of(net, 0).step;
        if (rate > most) most = rate;
    }
    return most;
}

/* The 150 ms are each way. The second run is short, with a ball for each player and inputs of pure noise, so nearly
 * every guess is wrong. */
START_TEST(eight_peers_play_through_a_late_join_a_reconnection_and_a_drop_out)
{
    const uint64_t seconds = _i ? SHORT_SECONDS : MATCH_SECONDS;
    network *net = network_create(1, 0x7f, 150, 10);
    net->noisy = _i;
    net->without_balls = !_i;
    start_founders(net);
    run_until_second(net, seconds / 10);
    peer_start(net, 7);
    run_until_phase(net, 7, LS_MATCH_PLAYING, 5000);
    run_until_second(net, seconds * 3 / 10);
    set_partition(net, 1 << 5, ~(1U << 5), true);
    run_ms(net, 6000);
    set_partition(net, 1 << 5, ~(1U << 5), false);
    run_until_phase(net, 5, LS_MATCH_PLAYING, 8000);
    run_until_second(net, seconds * 7 / 10);
    peer_stop(net, 6);
    run_until_second(net, seconds);

    const ls_match_status status = status_of(net, 0);
    const uint64_t traffic = most_traffic(net, 5, 0);
    printf("%s inputs: %u steps in %u s, %u rollbacks, at most %u deep, %u ms stalled; %u bytes/s to a peer, %u with "
           "UDP's headers\n",
           _i ? "random" : "stick and mouse", (unsigned)status.step, (unsigned)seconds, (unsigned)status.rollbacks,
           status.deepest_rollback, (unsigned)(status.stalled_ns / 1000000), (unsigned)traffic,
           (unsigned)most_traffic(net, 5, UDP_HEADERS));
    EXPECT(fflush(stdout) == 0);
    ck_assert_uint_lt(_i ? traffic : most_traffic(net, 5, UDP_HEADERS), 5000);
    ck_assert_uint_eq(status.players, 0xbf);
    /* Each of the two silences costs a time-out. */
    ck_assert_uint_gt(status.step, (seconds - 9) * 60 * 98 / 100);
    ck_assert_uint_gt(status.rollbacks, seconds * 20);
    ck_assert_uint_eq(net->peers[5].notices[LS_NOTICE_DROPPED], 1);
    finish_together(net);
    for (uint32_t seat = 1; seat < 5; ++seat) {
        const peer *first = &net->peers[0], *p = &net->peers[seat];
        ck_assert(p->left_at[5] && p->joined_at[5] > p->left_at[5] && p->left_at[6] && p->joined_at[7]);
        ck_assert_mem_eq(p->left_at, first->left_at, sizeof p->left_at);
        ck_assert_mem_eq(p->joined_at, first->joined_at, sizeof p->joined_at);
        ck_assert_uint_eq(p->confirmed_digest, first->confirmed_digest);
    }
    expect_no_alarm(net);
    expect_equal_replays(net, 0);
    network_destroy(net);
}
END_TEST

static uint32_t below(network *net, uint32_t limit)
{
    return (uint32_t)ls_random_below(&net->random, limit);
}

/* To any seat but `spared`, the leader too, and often before the last mishap has been dealt with. */
static void cause_a_mishap(network *net, uint32_t seat, uint32_t spared)
{
    peer *p = &net->peers[seat];
    const uint32_t others = ~(1U << seat);
    switch (below(net, 5)) {
    case 0:
        set_partition(net, 1U << seat, others, true);
        run_ms(net, below(net, 6000));
        set_partition(net, 1U << seat, others, false);
        break;
    case 1:
        p->frozen = true;
        run_ms(net, below(net, 5000));
        p->frozen = false;
        break;
    case 2: EXPECT(ls_match_leave(p->match, 0) == LS_OK); /* fall through */
    case 3:
        run_ms(net, below(net, 600));
        peer_stop(net, seat);
        run_ms(net, below(net, 5000));
        if (net->founders == 1) net->founders = 0; /* or else it would found a second match */
        peer_start(net, seat);
        break;
    default: ls_match_resynchronize(p->match, spared);
    }
}

static uint32_t number_from_environment(const char *name, uint32_t otherwise)
{
    const char *text = getenv(name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : otherwise;
}

static void wait_for_everyone(network *net, uint32_t players)
{
    for (uint32_t waited = 0, settled = 0; settled < 30; ++waited) {
        ++settled;
        for (uint32_t seat = 0; seat < players; ++seat) {
            const ls_match_status status = status_of(net, seat);
            if (status.phase != LS_MATCH_PLAYING || status.players != (1U << players) - 1) settled = 0;
            if (waited > 600) run_until_phase(net, seat, LS_MATCH_PLAYING, 0);
        }
        EXPECT(waited <= 600);
        run_ms(net, 100);
    }
}

START_TEST(matches_of_2_to_16_players_outlast_random_mishaps)
{
    const uint32_t seed = number_from_environment("LOCKSTEP_NET_FIRST_SEED", 0) + _i, players = 2 + seed * 2 % 15;
    network *net = network_create(seed, 1, 10 + seed * 37 % 150, seed * 7 % 16);
    net->founders = (1U << (1 + below(net, players))) - 1;
    net->input_size = below(net, 4) ? 8 : 3 + below(net, 62);
    net->input_delay = below(net, 6);
    net->window = below(net, 4) ? net->window : below(net, 3);
    net->rock_step = 20;
    net->without_balls = players > 5;
    net->noisy = players < 6 && below(net, 2);
    for (uint32_t seat = 0; seat < players; ++seat) peer_start(net, seat);
    peer_start(net, LS_MAX_PLAYERS + seed % 16);
    wait_for_everyone(net, players);
    /* Of two, only the leader can go on alone. */
    const uint32_t spared = players == 2 ? 0 : below(net, players);
    for (int i = 0; i < 3; ++i) {
        cause_a_mishap(net, (spared + 1 + below(net, players - 1)) % players, spared);
        if (players < 7 || below(net, 2)) wait_for_everyone(net, players);
    }
    wait_for_everyone(net, players);
    run_until_phase(net, LS_MAX_PLAYERS + seed % 16, LS_MATCH_WATCHING, 5000);
    finish_together(net);
    expect_no_alarm(net);
    const uint32_t witness = net->founders >> spared & 1 ? spared : LS_NO_SEAT;
    if (witness != LS_NO_SEAT && net->peers[witness].recording_count == 1) expect_equal_replays(net, witness);
    network_destroy(net);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!getenv("LOCKSTEP_NET_SEEDS"))
        tcase_add_loop_test(tests, eight_peers_play_through_a_late_join_a_reconnection_and_a_drop_out, 0, 2);
    tcase_add_loop_test(tests, matches_of_2_to_16_players_outlast_random_mishaps, 0,
                        (int)number_from_environment("LOCKSTEP_NET_SEEDS", RANDOM_MATCHES));
}
