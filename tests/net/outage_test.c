/* Links that fail one way, or for only some of the players. LOCKSTEP_NET_SEEDS=N plays N random matches. */
#include "net/network.h"

#include <stdlib.h>

static bool play_together(const network *net, uint32_t players)
{
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) {
        if (!(players >> seat & 1)) continue;
        const ls_match_status status = status_of(net, seat);
        if (status.phase != LS_MATCH_PLAYING || status.players != players) return false;
    }
    return true;
}

/* Fails the test unless just these players come to confirm 200 steps with no change among them. */
static void expect_play_among(network *net, uint32_t players)
{
    uint32_t witness = 0;
    while (!(players >> witness & 1)) ++witness;
    uint64_t start = status_of(net, witness).confirmed;
    for (uint32_t waited = 0; status_of(net, witness).confirmed < start + 200; ++waited) {
        if (waited == 600) ck_abort_msg("seed %u: seats 0x%x do not play", (unsigned)net->seed, players);
        run_ms(net, 100);
        if (!play_together(net, players)) start = status_of(net, witness).confirmed;
    }
}

static network *start(uint64_t seed, uint32_t players, uint32_t latency_ms)
{
    network *net = network_create(seed, players, latency_ms, 10);
    net->without_balls = net->unrecorded = true;
    start_founders(net);
    run_ms(net, 1500);
    return net;
}

static void heal_and_finish(network *net)
{
    set_partition(net, UINT32_MAX, UINT32_MAX, false);
    expect_play_among(net, net->founders);
    finish_together(net);
    expect_no_alarm(net);
    network_destroy(net);
}

START_TEST(a_successor_that_no_one_follows_joins_again)
{
    network *net = start(1, 0xf, 40);
    net->peers[1].deaf_to = 1;
    expect_play_among(net, 0xd);
    heal_and_finish(net);
}
END_TEST

START_TEST(a_leader_that_is_heard_but_hears_no_one_is_replaced)
{
    network *net = start(2, 7, 40);
    net->peers[0].deaf_to = 6;
    expect_play_among(net, 6);
    heal_and_finish(net);
}
END_TEST

START_TEST(a_player_who_hears_both_sides_goes_with_the_larger)
{
    network *net = start(3, 0x1f, 40);
    set_partition(net, 1, 0xe, true);
    expect_play_among(net, 0x1e);
    heal_and_finish(net);
}
END_TEST

START_TEST(an_outage_for_everyone_drops_no_one)
{
    network *net = start(_i, 0x1f, 80);
    set_partition(net, 0x1f, 0x1f, true);
    run_ms(net, 5000);
    set_partition(net, 0x1f, 0x1f, false);
    expect_play_among(net, 0x1f);
    for (uint32_t seat = 0; seat < 5; ++seat) ck_assert_uint_eq(net->peers[seat].notices[LS_NOTICE_LEFT], 0);
    heal_and_finish(net);
}
END_TEST

START_TEST(a_drop_and_a_join_outlast_the_wrap_of_short_step_numbers)
{
    network *net = network_create(0, 1, 40, 10);
    net->without_balls = net->unrecorded = true;
    for (uint32_t seat = 0; seat < 3; ++seat) {
        ls_match_def def = peer_prepare(net, seat);
        for (int step = 0; step < 0x10000 - 240; ++step) EXPECT(ls_world_step(net->peers[seat].world) == LS_OK);
        peer_launch(net, &def);
    }
    net->founders = 7;
    while (status_of(net, 0).step < 0x10000 - 5) run_ms(net, 1);
    ck_assert_uint_eq(status_of(net, 0).players, 7);
    set_partition(net, 1, 6, true);
    expect_play_among(net, 6);
    heal_and_finish(net);
}
END_TEST

static uint32_t some_of(network *net, uint32_t seats)
{
    return (uint32_t)ls_random_bits(&net->random) & seats;
}

START_TEST(everyone_plays_again_after_random_outages)
{
    const uint32_t count = _i % 200 == 39 ? 16 : 2 + _i % 5, players = (1U << count) - 1;
    network *net = network_create(_i, players, 10 + _i * 37 % 150, _i * 7 % 16);
    net->without_balls = net->unrecorded = true;
    if (_i % 7 == 3) net->window = 0;
    start_founders(net);
    for (uint32_t seat = 0; seat < count; ++seat) net->peers[seat].drift *= 20;
    run_ms(net, ls_random_below(&net->random, 2000));
    for (int round = 0; round < 6; ++round) {
        const uint32_t deaf = some_of(net, players), unheard = some_of(net, players);
        const uint64_t kind = ls_random_below(&net->random, 4);
        if (kind < 2) set_partition(net, players, players, false);
        if (kind == 1) set_partition(net, deaf, unheard, true);
        for (uint32_t seat = 0; seat < count; ++seat) {
            if (kind == 2 && deaf >> seat & 1) net->peers[seat].deaf_to = unheard;
            net->peers[seat].frozen = kind == 3 && (deaf & unheard) >> seat & 1;
        }
        run_ms(net, ls_random_below(&net->random, 6000));
    }
    for (uint32_t seat = 0; seat < count; ++seat) net->peers[seat].frozen = false;
    heal_and_finish(net);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *seeds = getenv("LOCKSTEP_NET_SEEDS");
    tcase_add_test(tests, a_successor_that_no_one_follows_joins_again);
    tcase_add_test(tests, a_leader_that_is_heard_but_hears_no_one_is_replaced);
    tcase_add_test(tests, a_player_who_hears_both_sides_goes_with_the_larger);
    tcase_add_loop_test(tests, an_outage_for_everyone_drops_no_one, 0, 3);
    tcase_add_test(tests, a_drop_and_a_join_outlast_the_wrap_of_short_step_numbers);
    /* In these, rival leaders each begin a drop and then lose their quorum. */
    static const int rivalries[] = {48, 58, 323, 369};
    for (int i = 0; i < 4; ++i)
        tcase_add_loop_test(tests, everyone_plays_again_after_random_outages, rivalries[i], rivalries[i] + 1);
    tcase_add_loop_test(tests, everyone_plays_again_after_random_outages, 0, seeds ? (int)strtol(seeds, NULL, 10) : 10);
}
