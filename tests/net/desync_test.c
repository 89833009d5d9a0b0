#include "net/network.h"

enum { FAULTY = 2, FAULT_STEP = 137, SPECTATOR = 20 };

static ls_desync desync_of(const network *net, uint32_t seat)
{
    ls_desync desync = {.size = sizeof desync};
    ck_assert_int_eq(ls_match_get_desync(net->peers[seat].match, &desync), LS_OK);
    ck_assert_uint_eq(net->peers[seat].notices[LS_NOTICE_DESYNC], 1);
    return desync;
}

static ls_difference diff_report(const ls_desync *desync, uint32_t writer)
{
    ls_desync_side sides[2];
    ck_assert_int_eq(ls_desync_report_split(desync->report, desync->report_size, sides, NULL), LS_OK);
    ck_assert(sides[0].seat == writer && sides[1].seat == desync->seat);
    ls_replay *own = open_bytes(sides[0].bytes, sides[0].size), *other = open_bytes(sides[1].bytes, sides[1].size);
    ls_difference difference = {.size = sizeof difference};
    ck_assert_int_eq(ls_replay_diff(own, other, NULL, &difference, NULL), LS_OK);
    ls_replay_close(own);
    ls_replay_close(other);
    ck_assert_int_eq(ls_desync_report_split(desync->report, desync->report_size - 1, sides, NULL), LS_ERROR_DAMAGED);
    return difference;
}

static network *play_with_a_fault(uint64_t seed, bool in_physics)
{
    network *net = network_create(seed, 0xf, 150, 10);
    net->rock_step = FAULT_STEP;
    start_founders(net);
    *(in_physics ? &net->peers[FAULTY].game.physics_fault : &net->peers[FAULTY].game.game_fault) = FAULT_STEP;
    run_ms(net, 8000);
    return net;
}

START_TEST(a_fault_in_the_physics_is_reported_with_its_step_and_body)
{
    network *net = play_with_a_fault(_i, true);
    for (uint32_t seat = 0; seat < 4; ++seat) {
        const ls_desync desync = desync_of(net, seat);
        ck_assert(desync.step == FAULT_STEP && (seat == FAULTY) != (desync.seat == FAULTY));
        const ls_difference both[] = {*desync.difference, diff_report(&desync, seat)};
        for (int i = 0; i < 2; ++i) {
            ck_assert_msg(both[i].kind == LS_DIFFERENCE_DIVERGENCE, "%s", both[i].text);
            ck_assert(both[i].step == FAULT_STEP && both[i].key == CRATE);
            ck_assert_str_eq(both[i].section, "bodies");
            ck_assert_str_eq(both[i].name, "crate");
        }
        EXPECT_TEXT(net->peers[seat].last_notice[LS_NOTICE_DESYNC].text, "step 137");
        ck_assert(link_of(net, seat, desync.seat).desynced);
        ck_assert_uint_gt(status_of(net, seat).step, 400);
    }
    network_destroy(net);
}
END_TEST

START_TEST(a_fault_in_the_game_is_reported_with_its_step_and_state)
{
    network *net = play_with_a_fault(_i, false);
    for (uint32_t seat = 0; seat < 4; ++seat) {
        const ls_desync desync = desync_of(net, seat);
        const ls_difference found = diff_report(&desync, seat);
        ck_assert_msg(found.kind == LS_DIFFERENCE_GAME && found.step == FAULT_STEP, "%s", found.text);
        ck_assert_str_eq(found.name, "scores");
        ck_assert_uint_eq(desync.step, FAULT_STEP);
        EXPECT_TEXT(desync.difference->text, "\"scores\" first differs at byte 13");
    }
    network_destroy(net);
}
END_TEST

START_TEST(a_resync_mends_a_desync_and_a_later_one_is_found_again)
{
    network *net = play_with_a_fault(_i, _i % 2);
    peer *faulty = &net->peers[FAULTY];
    for (uint32_t round = 1; round <= 2; ++round) {
        ck_assert_int_eq(ls_match_resynchronize(faulty->match, 3), LS_OK);
        run_ms(net, 4000);
        ck_assert_uint_eq(faulty->notices[LS_NOTICE_STATE_LOADED], round);
        for (uint32_t seat = 0; seat < 4; ++seat) {
            ck_assert(!link_of(net, seat, FAULTY).desynced && !link_of(net, FAULTY, seat).desynced);
            ck_assert_uint_eq(net->peers[seat].notices[LS_NOTICE_DESYNC], round);
        }
        if (round == 2) break;
        faulty->game.game_fault = status_of(net, FAULTY).step + 30;
        run_ms(net, 5000);
        ck_assert_uint_eq(net->peers[0].last_notice[LS_NOTICE_DESYNC].step, faulty->game.game_fault);
    }
    ck_assert(!faulty->notices[LS_NOTICE_DROPPED] && faulty->recording_count == 3);
    finish_together(net);
    network_destroy(net);
}
END_TEST

/* One by one, so that those who have the leader's state differ for a time from those who do not. */
START_TEST(a_resync_of_everyone_raises_no_second_alarm)
{
    network *net = network_create(4, 0xf, 50, 10);
    start_founders(net);
    net->peers[_i ? FAULTY : 0].game.game_fault = FAULT_STEP;
    run_ms(net, 5000);
    for (uint32_t seat = 1; seat < 4; ++seat) {
        ck_assert_int_eq(ls_match_resynchronize(net->peers[seat].match, 0), LS_OK);
        run_ms(net, 2000);
    }
    finish_together(net);
    for (uint32_t seat = 0; seat < 4; ++seat) ck_assert_uint_eq(desync_of(net, seat).step, FAULT_STEP);
    network_destroy(net);
}
END_TEST

START_TEST(a_resync_tells_of_no_drop_or_event_twice)
{
    network *net = network_create(0, 7, 60, 0);
    net->rocks = 2000;
    for (uint32_t seat = 0; seat < 3; ++seat) {
        ls_match_def def = peer_prepare(net, seat);
        def.transfer_rate = 16 << 10; /* so that the state is from before the drop, and arrives after it */
        peer_launch(net, &def);
    }
    run_ms(net, 2000);
    ck_assert_int_eq(ls_match_leave(net->peers[2].match, 0), LS_OK);
    ck_assert_int_eq(ls_match_resynchronize(net->peers[1].match, 0), LS_OK);
    run_ms(net, 5000);
    peer_stop(net, 2);
    finish_together(net);
    ck_assert_uint_eq(net->peers[1].notices[LS_NOTICE_STATE_LOADED], 1);
    ck_assert_uint_eq(net->peers[1].notices[LS_NOTICE_LEFT], 1);
    ck_assert_uint_eq(net->peers[1].confirmed_digest, net->peers[0].confirmed_digest);
    network_destroy(net);
}
END_TEST

/* The self-test keeps this peer's confirmed state 30 steps behind the one that it is sent. */
START_TEST(a_resync_to_a_state_that_lies_ahead_skips_no_event)
{
    const uint32_t seat = _i ? SPECTATOR : 1;
    network *net = network_create(3, _i ? 1 : 3, 10, 0);
    net->without_balls = true;
    peer_start(net, 0);
    ls_match_def def = peer_prepare(net, seat);
    def.self_test_steps = 30;
    peer_launch(net, &def);
    run_ms(net, 1500);
    const uint64_t confirmed = status_of(net, seat).confirmed;
    ck_assert_uint_gt(status_of(net, 0).confirmed, confirmed + 20);
    ck_assert_int_eq(ls_match_resynchronize(net->peers[seat].match, 0), LS_OK);
    for (uint64_t last = confirmed; !net->peers[seat].notices[LS_NOTICE_STATE_LOADED];) {
        run_ms(net, 1);
        const uint64_t now = status_of(net, seat).confirmed;
        ck_assert(now <= last + def.max_steps && net->now_ms < 4000);
        last = now;
    }
    finish_together(net);
    ck_assert_uint_eq(net->peers[seat].notices[LS_NOTICE_SKIPPED], 0);
    if (!_i) ck_assert_uint_eq(net->peers[1].confirmed_digest, net->peers[0].confirmed_digest);
    network_destroy(net);
}
END_TEST

START_TEST(a_player_can_leave_a_peer_that_tests_itself)
{
    network *net = network_create(1, 3, 20, 0);
    peer_start(net, 0);
    ls_match_def def = peer_prepare(net, 1);
    def.self_test_steps = 16;
    peer_launch(net, &def);
    ck_assert_int_eq(ls_match_leave(net->peers[0].match, 60), LS_OK);
    run_until_phase(net, 0, LS_MATCH_ENDED, 3000);
    expect_no_alarm(net);
    network_destroy(net);
}
END_TEST

START_TEST(a_spectator_finds_its_own_desync_and_troubles_no_player)
{
    network *net = network_create(5, 3, 50, 10);
    start_founders(net);
    peer_start(net, SPECTATOR);
    net->peers[SPECTATOR].game.physics_fault = FAULT_STEP;
    run_ms(net, 6000);
    const ls_desync desync = desync_of(net, SPECTATOR);
    ck_assert(desync.step == FAULT_STEP && desync.seat == 0 && desync.difference->key == CRATE);
    ck_assert(!net->peers[0].notices[LS_NOTICE_DESYNC] && !net->peers[1].notices[LS_NOTICE_DESYNC]);
    ck_assert_int_eq(ls_match_resynchronize(net->peers[SPECTATOR].match, 1), LS_ERROR_NOT_FOUND);
    ck_assert_int_eq(ls_match_resynchronize(net->peers[SPECTATOR].match, 0), LS_OK);
    run_ms(net, 3000);
    finish_together(net);
    network_destroy(net);
}
END_TEST

START_TEST(a_peer_that_vanishes_leaves_a_report_of_one_side)
{
    network *net = network_create(6, 3, 100, 0);
    start_founders(net);
    net->peers[1].game.game_fault = FAULT_STEP;
    while (!link_of(net, 0, 1).desynced) run_ms(net, 1);
    run_ms(net, 300);
    peer_stop(net, 1);
    run_ms(net, 5000);
    const ls_desync desync = desync_of(net, 0);
    ck_assert(desync.step == FAULT_STEP && desync.difference->kind == LS_DIFFERENCE_NONE);
    EXPECT_TEXT(desync.difference->text, "did not come in time");
    ls_replay *own = open_bytes(desync.report, desync.report_size);
    ck_assert_int_eq(ls_replay_verify(own, NULL, NULL, NULL, NULL), LS_OK);
    ls_replay_close(own);
    network_destroy(net);
}
END_TEST

START_TEST(the_self_test_catches_unregistered_state_and_nothing_else)
{
    network *net = network_create(1, 1, 0, 0);
    ls_match_def def = peer_prepare(net, 0);
    def.self_test_steps = 7;
    net->peers[0].game.counts_its_calls = _i;
    peer_launch(net, &def);
    run_ms(net, 3000);
    if (_i) {
        const ls_desync desync = desync_of(net, 0);
        const ls_difference found = diff_report(&desync, 0);
        ck_assert(desync.step == 50 && found.step == 50 && found.kind == LS_DIFFERENCE_COMMANDS && found.key == CRATE);
    } else {
        ck_assert_uint_gt(net->peers[0].game.calls, 7 * status_of(net, 0).step);
        finish_together(net);
        ck_assert(net->peers[0].events[LS_CONFIRMED] && !net->peers[0].events[LS_CANCELLED]);
        expect_no_alarm(net);
        expect_equal_replays(net, 0);
    }
    network_destroy(net);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_fault_in_the_physics_is_reported_with_its_step_and_body, 0, 4);
    tcase_add_loop_test(tests, a_fault_in_the_game_is_reported_with_its_step_and_state, 0, 4);
    tcase_add_loop_test(tests, a_resync_mends_a_desync_and_a_later_one_is_found_again, 0, 2);
    tcase_add_loop_test(tests, a_resync_of_everyone_raises_no_second_alarm, 0, 2);
    tcase_add_test(tests, a_resync_tells_of_no_drop_or_event_twice);
    tcase_add_loop_test(tests, a_resync_to_a_state_that_lies_ahead_skips_no_event, 0, 2);
    tcase_add_test(tests, a_player_can_leave_a_peer_that_tests_itself);
    tcase_add_test(tests, a_spectator_finds_its_own_desync_and_troubles_no_player);
    tcase_add_test(tests, a_peer_that_vanishes_leaves_a_report_of_one_side);
    tcase_add_loop_test(tests, the_self_test_catches_unregistered_state_and_nothing_else, 0, 2);
}
