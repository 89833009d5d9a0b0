/* Delay and rollback, pacing, events, and what a match refuses. */
#include "net/network.h"

#include <math.h>

START_TEST(the_window_bounds_rollback_and_enough_delay_needs_none)
{
    static const uint32_t delays[] = {14, 9, 0, 0}, windows[] = {0, 8, 12, 3};
    network *net = network_create(5, 7, 60, 0);
    net->input_delay = delays[_i];
    net->window = windows[_i];
    net->noisy = true;
    start_founders(net);
    run_ms(net, 2000);
    const ls_match_status early = status_of(net, 0);
    run_ms(net, 8000);
    const ls_match_status status = status_of(net, 0);
    const uint64_t steps = status.step - early.step;
    ck_assert_uint_le(status.deepest_rollback, windows[_i]);
    ck_assert(_i < 2 ? status.rollbacks == early.rollbacks : status.rollbacks > 100);
    ck_assert_msg(_i < 3 ? steps >= 475 && steps <= 485 : steps < 400 && status.stalled_ns, "%u steps",
                  (unsigned)steps);
    if (!_i) ck_assert(net->peers[0].game.calls == status.step && !net->peers[0].events[LS_PREDICTED]);
    ck_assert_uint_eq(net->peers[0].game.inputs_read - status.step - delays[_i] <= 1, true);
    ck_assert(link_of(net, 0, 1).round_trip_us > 120000 && link_of(net, 0, 1).round_trip_us < 155000);
    finish_together(net);
    expect_no_alarm(net);
    expect_equal_replays(net, 0);
    network_destroy(net);
}
END_TEST

START_TEST(a_fast_clock_and_a_hitch_are_paced_away)
{
    network *net = network_create(0, 7, 50, 10);
    start_founders(net);
    net->peers[1].drift = 10000;
    run_ms(net, 20000);
    net->peers[2].frozen = true;
    run_ms(net, 400);
    net->peers[2].frozen = false;
    ck_assert_int_eq(ls_match_set_input_delay(net->peers[2].match, 4), LS_OK);
    run_ms(net, 5000);
    const uint64_t stalled = status_of(net, 1).stalled_ns;
    run_ms(net, 20000);
    ck_assert_uint_lt(status_of(net, 1).stalled_ns - stalled, 50000000);
    for (uint32_t seat = 1; seat < 3; ++seat) {
        ck_assert(status_of(net, seat).step + 3 >= status_of(net, 0).step);
        ck_assert(status_of(net, seat).step <= status_of(net, 0).step + 3 && fabsf(link_of(net, 0, seat).lead) < 2.5f);
    }
    finish_together(net);
    expect_equal_replays(net, 0);
    network_destroy(net);
}
END_TEST

/* network.c checks the course of each event. */
START_TEST(every_peer_confirms_the_same_events_and_drift_spares_repeats)
{
    uint64_t cancelled[2];
    for (uint32_t drift = 0; drift < 2; ++drift) {
        network *net = network_create(3, 0xf, 100, 10);
        for (uint32_t seat = 0; seat < 4; ++seat) {
            ls_match_def def = peer_prepare(net, seat);
            def.event_drift = 4 * drift;
            peer_launch(net, &def);
        }
        run_ms(net, 20000);
        finish_together(net);
        const peer *first = &net->peers[0];
        for (const peer *p = first; p < first + 4; ++p) {
            ck_assert(p->confirmed_digest == first->confirmed_digest && p->events[LS_CONFIRMED] > 100);
            ck_assert_uint_eq(p->first_reports, p->events[LS_CONFIRMED] + p->events[LS_CANCELLED]);
        }
        cancelled[drift] = first->events[LS_CANCELLED];
        network_destroy(net);
    }
    ck_assert(cancelled[1] > 0 && cancelled[1] < cancelled[0]);
}
END_TEST

static ls_result let_the_crate_fall(void *context, ls_world *world, const ls_match_step *step)
{
    EXPECT(ls_match_update(((net_game *)context)->match, 0) == LS_ERROR_BUSY);
    return step->number < 60 ? LS_OK : ls_contact_disable(world, (ls_shape){{CRATE}, 0}, (ls_shape){{GROUND}, 0});
}

START_TEST(contacts_can_be_edited_in_a_match)
{
    network *net = network_create(1, 3, 50, 10);
    for (uint32_t seat = 0; seat < 2; ++seat) {
        ls_match_def def = peer_prepare(net, seat);
        def.edit_contacts = let_the_crate_fall;
        peer_launch(net, &def);
    }
    run_ms(net, 3000);
    finish_together(net);
    ls_body_state crate;
    ck_assert(ls_body_get_state(net->peers[1].world, (ls_body){CRATE}, &crate) == LS_OK && crate.position.y < 0);
    expect_equal_replays(net, 0);
    network_destroy(net);
}
END_TEST

/* Seat 1 passes off a copy of each of its packets as seat 2's, and sends one with a bit changed. */
static void forge(network *net, uint32_t from, const ls_packet *packet)
{
    if (from != 1 || packet->to != 0) return;
    unsigned char bytes[LS_MAX_PACKET_BYTES];
    memcpy(bytes, packet->bytes, packet->size);
    const uint64_t now = net->now_ms * (uint64_t)(1000000 + net->peers[0].drift);
    EXPECT(ls_match_receive(net->peers[0].match, 2, bytes, packet->size, now) == LS_ERROR_DAMAGED);
    bytes[ls_random_below(&net->random, packet->size)] ^= 4;
    EXPECT(ls_match_receive(net->peers[0].match, 1, bytes, packet->size, now) == LS_ERROR_DAMAGED);
}

START_TEST(forged_oversized_and_too_many_packets_are_refused)
{
    network *net = network_create(1, 7, 30, 0);
    net->tap = forge;
    start_founders(net);
    run_ms(net, 3000);
    ck_assert_uint_gt(link_of(net, 0, 2).packets_refused, 100);
    ls_match *match = net->peers[0].match;
    const uint64_t now = net->now_ms * (uint64_t)(1000000 + net->peers[0].drift);
    static const unsigned char zeros[LS_MAX_PACKET_BYTES + 1];
    ck_assert_int_eq(ls_match_receive(match, 9, zeros, sizeof zeros, now), LS_ERROR_LIMIT);
    ck_assert_int_eq(ls_match_receive(match, 0, zeros, 9, now), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_match_receive(match, LS_MAX_SEATS, zeros, 9, now), LS_ERROR_INVALID);
    uint32_t read = 0;
    while (ls_match_receive(match, 9, zeros, read % 40, now) == LS_ERROR_DAMAGED) ++read;
    ck_assert(read > 1000 && read < 2000);
    EXPECT_TEXT(ls_match_error(match), "seat 9: it sends more than 1910 packets a second");
    finish_together(net);
    expect_no_alarm(net);
    expect_equal_replays(net, 0);
    network_destroy(net);
}
END_TEST

START_TEST(a_bad_definition_is_named)
{
    static const char *const texts[] = {"seat is 32",        "founders is 65536", "input_size is 65",
                                        "kept_states is 10", "step function",     "read_input",
                                        "name of states[0]", "both save and load"};
    net_game game = {0};
    ls_world *world = net_game_world(NULL, 0);
    ls_match_def def = net_game_def(&game, _i == 0 ? 32 : 0);
    if (_i == 1) def.founders = 1 << 16;
    if (_i == 2) def.input_size = 65;
    if (_i == 3) def.kept_states = 10;
    if (_i == 4) def.step = NULL;
    if (_i == 5) def.read_input = NULL;
    if (_i == 6) game.states[1].name = "scores";
    if (_i == 7) game.states[1].load = NULL;
    ls_error error;
    ck_assert(ls_match_create(world, &def, &game.match, &error) == LS_ERROR_INVALID && !game.match);
    EXPECT_TEXT(error.message, texts[_i]);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_window_bounds_rollback_and_enough_delay_needs_none, 0, 4);
    tcase_add_test(tests, a_fast_clock_and_a_hitch_are_paced_away);
    tcase_add_test(tests, every_peer_confirms_the_same_events_and_drift_spares_repeats);
    tcase_add_test(tests, contacts_can_be_edited_in_a_match);
    tcase_add_test(tests, forged_oversized_and_too_many_packets_are_refused);
    tcase_add_loop_test(tests, a_bad_definition_is_named, 0, 8);
}
