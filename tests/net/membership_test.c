/* Handshakes, joins, drops and changes of leader. */
#include "net/match.h"
#include "net/network.h"

START_TEST(the_handshake_says_what_differs)
{
    static const struct {
        uint32_t kind;
        const char *text;
    } cases[] = {{LS_MISMATCH_GAME, "game_version is 0 here, 7 there"},
                 {LS_MISMATCH_GAME, "match_id is 0 here, 9 there"},
                 {LS_MISMATCH_GAME, "founders is 0x3 here, 0x7 there"},
                 {LS_MISMATCH_SETTINGS, "the setting substeps is 1 here, 3 there"},
                 {LS_MISMATCH_ASSETS, "0 here, 1 there; the one whose name begins"},
                 {LS_MISMATCH_START, "the world's bodies"},
                 {LS_MISMATCH_START, "the game's state \"scores\""},
                 {LS_MISMATCH_REVISION, "the physics revision"},
                 {LS_MISMATCH_PROTOCOL, "the protocol version is 1 here, 0 there"}};
    network *net = network_create(1, 3, 30, 10);
    peer_start(net, 0);
    ls_match_def def = peer_prepare(net, 1);
    peer *odd = &net->peers[1];
    ls_settings settings = ls_world_default().settings;
    ls_world_get_settings(odd->world, &settings);
    ls_asset *hull = NULL;
    ls_hull_create((ls_vec3[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, 4, NULL, &hull, NULL);
    def.game_version = _i == 0 ? 7 : 0;
    def.match_id = _i == 1 ? 9 : 0;
    def.founders = _i == 2 ? 7 : 3;
    settings.substeps = _i == 3 ? 3 : 1;
    ls_world_set_settings(odd->world, &settings);
    def.assets = &hull;
    def.asset_count = _i == 4;
    if (_i == 5) ls_body_set_velocity(odd->world, (ls_body){CRATE}, (ls_vec3){1e-6f, 0, 0});
    odd->game.scores[0] = _i == 6;
    peer_launch(net, &def);
    if (_i >= 7) odd->match->fingerprint.bytes[_i == 7 ? 2 : 0] ^= 1;
    run_ms(net, 2000);

    const ls_match_notice *notice = &net->peers[0].last_notice[LS_NOTICE_MISMATCH];
    ck_assert(notice->seat == 1 && notice->detail == cases[_i].kind && link_of(net, 1, 0).mismatch == cases[_i].kind);
    EXPECT_TEXT(notice->text, cases[_i].text);
    ck_assert_uint_eq(net->peers[0].notices[LS_NOTICE_MISMATCH], 1);
    ck_assert(status_of(net, 0).phase == LS_MATCH_GATHERING && status_of(net, 0).waiting_for == 2);
    ls_asset_release(hull);
    network_destroy(net);
}
END_TEST

static void conclude(network *net, uint32_t witness)
{
    finish_together(net);
    expect_no_alarm(net);
    expect_equal_replays(net, witness);
    network_destroy(net);
}

/* Seat 2 misses the leaver's last 100 ms. In the second case the leader dies too, while it is settling the drop. */
START_TEST(a_drop_falls_on_one_step_though_peers_have_different_inputs)
{
    network *net = network_create(_i, 0x1f, 40, 0);
    start_founders(net);
    run_ms(net, 2000);
    net->peers[2].deaf_to = 1 << 4;
    run_ms(net, 100);
    peer_stop(net, 4);
    run_ms(net, 200);
    const uint64_t least = net->peers[2].match->links[4].voter.received;
    ck_assert_uint_gt(net->peers[1].match->links[4].voter.received, least + 3);
    while (!net->peers[0].match->roster.leaving) run_ms(net, 1);
    if (_i) {
        net->peers[_i % 3 + 1].deaf_to |= 1;
        run_ms(net, (uint64_t)20 * _i);
        peer_stop(net, 0);
    }
    run_ms(net, 6000);
    for (uint32_t seat = 1; seat < 4; ++seat) {
        ck_assert_uint_eq(net->peers[seat].left_at[4], least);
        ck_assert_uint_eq(status_of(net, seat).leader, _i ? 1 : 0);
    }
    conclude(net, 1);
}
END_TEST

START_TEST(a_goodbye_costs_no_time_out_even_from_the_leader)
{
    network *net = network_create(2, 3, 40, 10);
    start_founders(net);
    peer_start(net, 16);
    run_ms(net, 2000);
    ck_assert_int_eq(ls_match_leave(net->peers[0].match, 0), LS_OK);
    run_until_phase(net, 0, LS_MATCH_ENDED, 600);
    ck_assert_uint_eq(ls_world_hash(net->peers[0].world), status_of(net, 0).confirmed_hash);
    peer_stop(net, 0);
    ck_assert(status_of(net, 1).players == 2 && status_of(net, 1).leader == 1);
    run_ms(net, 3000);
    ck_assert_uint_eq(status_of(net, 16).leader, 1);
    conclude(net, 1);
}
END_TEST

START_TEST(of_two_halves_only_the_leaders_plays_on)
{
    network *net = network_create(3, 0xf, 40, 10);
    start_founders(net);
    run_ms(net, 1000);
    set_partition(net, 0x9, 0x6, true);
    run_ms(net, 7000);
    ck_assert(status_of(net, 0).players == 0x9 && status_of(net, 3).phase == LS_MATCH_PLAYING);
    ck_assert(status_of(net, 1).phase == LS_MATCH_CUT_OFF && status_of(net, 2).phase == LS_MATCH_CUT_OFF);
    set_partition(net, 0x9, 0x6, false);
    run_ms(net, 5000);
    ck_assert_uint_eq(status_of(net, 1).players, 0xf);
    conclude(net, 0);
}
END_TEST

/* Seat 4 sides with seat 0, which drops seat 1, while the others side with seat 1, which drops seat 0. */
START_TEST(those_who_backed_the_losing_leader_join_the_winner)
{
    network *net = network_create(9, 0x1f, 20, 0);
    start_founders(net);
    run_ms(net, 1000);
    set_partition(net, 0x11, 0xe, true);
    for (uint32_t seat = 0; seat < 5; seat += 4) {
        ls_match *match = net->peers[seat].match;
        ls_roster roster = match->roster;
        ++roster.number;
        roster.leaving = 1 << 1;
        ls_roster_adopt(match, &roster);
    }
    run_ms(net, 5000);
    ck_assert(status_of(net, 4).phase == LS_MATCH_CUT_OFF && status_of(net, 2).leader == 1);
    set_partition(net, 0x11, 0xe, false);
    run_ms(net, 4000);
    ck_assert(status_of(net, 4).players == 0x1f && status_of(net, 4).leader == 1);
    conclude(net, 1);
}
END_TEST

START_TEST(a_spectator_leaves_a_leader_that_is_cut_off)
{
    network *net = network_create(8, 7, 40, 10);
    start_founders(net);
    peer_start(net, 16);
    run_ms(net, 2000);
    set_partition(net, 1, 6, true);
    run_ms(net, 7000);
    ck_assert(status_of(net, 16).leader == 1 && status_of(net, 16).step + 60 > status_of(net, 1).step);
    set_partition(net, 1, 6, false);
    run_until_phase(net, 0, LS_MATCH_PLAYING, 4000);
    conclude(net, 1);
}
END_TEST

START_TEST(one_broken_link_costs_one_player)
{
    network *net = network_create(4, 0xf, 40, 0);
    start_founders(net);
    run_ms(net, 1000);
    net->peers[3].deaf_to = 1 << _i;
    run_ms(net, 9000);
    ck_assert(status_of(net, 1).players == 0x7 && status_of(net, 1).leader == 0 && status_of(net, 1).step > 250);
    net->peers[3].deaf_to = 0;
    run_ms(net, 4000);
    conclude(net, 0);
}
END_TEST

START_TEST(the_game_may_drop_a_player_and_close_the_seat_or_go_on_alone)
{
    network *net = network_create(5, 7, 20, 0);
    start_founders(net);
    run_ms(net, 1000);
    ls_match *leader = net->peers[0].match, *other = net->peers[1].match;
    ck_assert_int_eq(ls_match_drop(other, 2), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_match_drop(leader, 9), LS_ERROR_NOT_FOUND);
    ck_assert(ls_match_set_open_seats(leader, 3) == LS_OK && ls_match_drop(leader, 2) == LS_OK);
    run_ms(net, 2000);
    ck_assert(status_of(net, 1).players == 3 && status_of(net, 2).phase == LS_MATCH_JOINING);
    ck_assert_uint_eq(net->peers[2].last_notice[LS_NOTICE_MISMATCH].detail, LS_MISMATCH_CLOSED);
    peer_stop(net, 0);
    run_until_phase(net, 1, LS_MATCH_CUT_OFF, 4000);
    ck_assert_int_eq(ls_match_drop(other, 0), LS_OK);
    run_until_phase(net, 2, LS_MATCH_PLAYING, 4000);
    finish_together(net);
    expect_equal_replays(net, 1);
    network_destroy(net);
}
END_TEST

START_TEST(a_large_state_and_a_new_asset_reach_a_joiner_through_heavy_loss)
{
    network *net = network_create(6, 1, 100, 25);
    net->rocks = 4000;
    net->rock_step = 5;
    start_founders(net);
    run_ms(net, 500);
    peer_start(net, 1);
    ls_match_def small = peer_prepare(net, 2);
    small.max_state_size = 10000;
    peer_launch(net, &small);
    while (!status_of(net, 1).fetch_size) run_ms(net, 1);
    ck_assert_uint_gt(status_of(net, 1).fetch_size, 40000);
    ck_assert_uint_lt(status_of(net, 1).fetch_size, ls_world_serialized_size(net->peers[0].world) / 8);
    run_until_phase(net, 1, LS_MATCH_PLAYING, 8000);
    ck_assert(ls_body_exists(net->peers[1].world, (ls_body){FIRST_ROCK}));
    EXPECT_TEXT(net->peers[2].last_notice[LS_NOTICE_STATE_FAILED].text, "max_state_size is 10000");
    peer_stop(net, 2);
    conclude(net, 0);
}
END_TEST

START_TEST(a_spectator_that_falls_out_of_the_history_gets_a_new_state)
{
    network *net = network_create(7, 1, 20, 0);
    ls_match_def def = peer_prepare(net, 0);
    def.history_steps = 1024;
    peer_launch(net, &def);
    peer_start(net, 31);
    run_until_phase(net, 31, LS_MATCH_WATCHING, 2000);
    set_partition(net, 1, 1U << 31, true);
    run_ms(net, 20000);
    set_partition(net, 1, 1U << 31, false);
    run_ms(net, 3000);
    ck_assert(net->peers[31].notices[LS_NOTICE_STATE_LOADED] == 2 && !status_of(net, 0).stalled_ns);
    const ls_match_notice *skipped = &net->peers[31].last_notice[LS_NOTICE_SKIPPED];
    ck_assert_uint_eq(net->peers[31].notices[LS_NOTICE_SKIPPED], 1);
    ck_assert_uint_eq(skipped->step + skipped->detail, net->peers[31].last_notice[LS_NOTICE_STATE_LOADED].step);
    ck_assert(skipped->detail > 20 * 60 - 30 && skipped->detail < 23 * 60);
    conclude(net, 0);
}
END_TEST

/* The only player goes, with a goodbye or without, at each stage of the newcomer's joining. */
START_TEST(a_newcomer_gives_up_when_no_one_is_left_to_let_it_in)
{
    const uint32_t seat = _i % 3 == 2 ? LS_MAX_PLAYERS : 1;
    network *net = network_create(_i, 1, 30, 0);
    net->unrecorded = net->without_balls = true;
    peer_start(net, 0);
    run_ms(net, 500);
    ls_match_def def = peer_prepare(net, seat);
    def.join_timeout_ms = 4000;
    peer_launch(net, &def);
    run_ms(net, 40 * (uint64_t)(_i / 3));
    if (_i % 3 == 1) {
        ck_assert_int_eq(ls_match_leave(net->peers[0].match, 0), LS_OK);
        run_until_phase(net, 0, LS_MATCH_ENDED, 1000);
    }
    peer_stop(net, 0);
    run_ms(net, 3000);
    ck_assert_uint_eq(net->peers[seat].notices[LS_NOTICE_JOIN_FAILED], 0);
    run_ms(net, 2000);
    /* One that had got in plays on after a goodbye, and is cut off without one. */
    const uint32_t phase = status_of(net, seat).phase;
    const bool got_in = phase == (_i % 3 == 1 ? LS_MATCH_PLAYING : LS_MATCH_CUT_OFF);
    ck_assert_msg(got_in ? _i / 3 > 5 : phase == LS_MATCH_ENDED, "the phase is %u", phase);
    ck_assert_uint_eq(net->peers[seat].notices[LS_NOTICE_JOIN_FAILED], !got_in);
    network_destroy(net);
}
END_TEST

START_TEST(the_join_time_out_spares_a_slow_transfer_a_spectator_and_a_waiting_founder)
{
    network *net = network_create(2, 3, 20, 0);
    net->rocks = 2000;
    net->unrecorded = net->without_balls = true;
    for (uint32_t i = 0; i < 3; ++i) {
        ls_match_def def = peer_prepare(net, i < 2 ? i : LS_MAX_PLAYERS);
        def.join_timeout_ms = 700;
        def.transfer_rate = 16 << 10;
        peer_launch(net, &def);
        run_ms(net, 1000);
    }
    ck_assert_uint_eq(status_of(net, LS_MAX_PLAYERS).phase, LS_MATCH_JOINING);
    run_until_phase(net, LS_MAX_PLAYERS, LS_MATCH_WATCHING, 10000);
    run_ms(net, 1000);
    finish_together(net);
    for (uint32_t seat = 0; seat <= LS_MAX_PLAYERS; ++seat) ck_assert(!net->peers[seat].notices[LS_NOTICE_JOIN_FAILED]);
    network_destroy(net);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_handshake_says_what_differs, 0, 9);
    tcase_add_loop_test(tests, a_drop_falls_on_one_step_though_peers_have_different_inputs, 0, 10);
    tcase_add_test(tests, a_goodbye_costs_no_time_out_even_from_the_leader);
    tcase_add_test(tests, of_two_halves_only_the_leaders_plays_on);
    tcase_add_test(tests, those_who_backed_the_losing_leader_join_the_winner);
    tcase_add_test(tests, a_spectator_leaves_a_leader_that_is_cut_off);
    tcase_add_loop_test(tests, one_broken_link_costs_one_player, 0, 2);
    tcase_add_test(tests, the_game_may_drop_a_player_and_close_the_seat_or_go_on_alone);
    tcase_add_test(tests, a_large_state_and_a_new_asset_reach_a_joiner_through_heavy_loss);
    tcase_add_test(tests, a_spectator_that_falls_out_of_the_history_gets_a_new_state);
    tcase_add_loop_test(tests, a_newcomer_gives_up_when_no_one_is_left_to_let_it_in, 0, 45);
    tcase_add_test(tests, the_join_time_out_spares_a_slow_transfer_a_spectator_and_a_waiting_founder);
}
