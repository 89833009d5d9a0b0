#include "game.h"

enum { LAST = 70, WINDOW = 8 };

static ls_recorder_def confirmed(uint32_t keyframe_interval)
{
    ls_recorder_def def = keyframes_every(keyframe_interval);
    def.mode = LS_RECORD_CONFIRMED;
    return def;
}

/* Immediate mode with no restores is the reference. It also holds the mark that follows the last step. */
static recording record_straight(ls_recorder_def def, uint64_t last)
{
    def.mode = LS_RECORD_IMMEDIATE;
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, def);
    game_run_to(world, recorder, last - 1);
    game_first_commands(world, recorder, 0);
    game_last_commands(world, 0);
    EXPECT_OK(ls_world_step(world));
    ls_world_destroy(world);
    return finish_recording(recorder);
}

static void expect_straight(ls_recorder *recorder, ls_recorder_def def, uint64_t last)
{
    const recording made = finish_recording(recorder), straight = record_straight(def, last);
    ck_assert_uint_eq(verified(made).steps, last);
    ck_assert(same_bytes(made, straight));
    free(made.bytes);
    free(straight.bytes);
}

/* At every step, runs ahead on wrong guesses that bring their own assets, keys and keyframes, and comes back. */
START_TEST(constant_mispredictions_leave_no_sign)
{
    const bool saves_between_commands = _i & 1;
    ls_recorder_def def = confirmed(4);
    def.trace = (uint32_t)_i / 2;
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, def), *other = start_recording(world, def);
    ls_snapshot *snapshot = NULL;
    for (uint64_t step = 0; step < LAST; ++step) {
        if (saves_between_commands) game_first_commands(world, recorder, 0);
        ls_recorder_mark(other, "from a second recorder");
        EXPECT(ls_world_save(world, &snapshot) == LS_OK);
        for (uint32_t guess = 1; guess <= 2; ++guess) {
            for (uint64_t ahead = 0; ahead < (step + guess) % WINDOW; ++ahead) game_step(world, recorder, guess);
            game_first_commands(world, recorder, guess);
            if (step % 3 == 0) EXPECT(ls_recorder_confirm(recorder, step - step % 2) == LS_OK);
            EXPECT(ls_world_restore(world, snapshot) == LS_OK);
        }
        if (!saves_between_commands) game_first_commands(world, recorder, 0);
        game_last_commands(world, 0);
        game_run_step(world, recorder);
    }
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    expect_straight(recorder, def, LAST);
    const recording second = finish_recording(other);
    const ls_replay_info info = verified(second);
    ck_assert(info.steps == LAST && info.marks == LAST && info.restores == 0);
    free(second.bytes);
}
END_TEST

START_TEST(rewinding_through_a_ring_of_snapshots_leaves_no_sign)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, confirmed(5));
    ls_snapshot *ring[WINDOW] = {0};
    EXPECT_OK(ls_world_save(world, &ring[0]));
    for (uint64_t known = 0; known < LAST; ++known) {
        EXPECT(ls_world_restore(world, ring[known % WINDOW]) == LS_OK);
        for (uint64_t step = known; step < known + WINDOW - 1; ++step) {
            game_step(world, recorder, step == known ? 0 : 1);
            EXPECT(ls_world_save(world, &ring[(step + 1) % WINDOW]) == LS_OK);
        }
        EXPECT(ls_recorder_confirm(recorder, known + 1) == LS_OK);
    }
    EXPECT_OK(ls_world_restore(world, ring[LAST % WINDOW]));
    for (int i = 0; i < WINDOW; ++i) ls_snapshot_destroy(ring[i]);
    ls_world_destroy(world);
    expect_straight(recorder, confirmed(5), LAST);
}
END_TEST

static void load_portably(ls_world *from, ls_world *world)
{
    ls_asset *assets[8];
    const uint32_t asset_count = ls_world_assets(from, assets, 8);
    const size_t size = ls_world_serialized_size(from);
    void *bytes = malloc(size);
    EXPECT(ls_world_serialize(from, bytes, size) == LS_OK);
    EXPECT(ls_world_deserialize(world, bytes, size, assets, asset_count) == LS_OK);
    free(bytes);
}

static void restore_from(ls_world *from, ls_world *world)
{
    ls_snapshot *snapshot = NULL;
    EXPECT(ls_world_save(from, &snapshot) == LS_OK && ls_world_restore(world, snapshot) == LS_OK);
    ls_snapshot_destroy(snapshot);
}

START_TEST(a_held_state_from_elsewhere_is_a_plain_rollback)
{
    const bool portable = _i & 1, after_commands = _i & 2;
    ls_world *world = game_create(), *server = game_create();
    ls_recorder *recorder = start_recording(world, confirmed(4));
    game_run_to(server, NULL, 12);
    game_run_to(world, recorder, 12);
    EXPECT_OK(ls_recorder_confirm(recorder, after_commands ? 9 : 12));
    if (after_commands) {
        game_first_commands(server, NULL, 0);
        game_step(world, recorder, 0);
    }
    for (int i = 0; i < 6; ++i) game_step(world, recorder, 2);
    (portable ? load_portably : restore_from)(server, world);
    if (after_commands) game_run_step(world, recorder);
    game_run_to(world, recorder, 21);
    ls_world_destroy(world);
    ls_world_destroy(server);
    expect_straight(recorder, confirmed(4), 21);
}
END_TEST

START_TEST(a_state_that_is_not_held_is_recorded_as_a_jump)
{
    const uint64_t confirmed_state = _i ? 14 : 5;
    ls_world *world = game_create(), *server = game_create();
    ls_recorder *recorder = start_recording(world, confirmed(0));
    while (ls_world_step_number(server) < 10) game_step(server, NULL, 1);
    game_run_to(world, recorder, 16);
    EXPECT_OK(ls_recorder_confirm(recorder, confirmed_state));
    restore_from(server, world);
    game_run_to(world, recorder, 20);
    const recording made = finish_recording(recorder);
    const ls_replay_info info = verified(made);
    ck_assert(info.restores == 1 && info.last_step == 20);
    ck_assert_uint_eq(info.steps, (_i ? 14 : 10) + 10); /* confirmed steps stay; held ones from 10 on do not */
    ls_world_destroy(world);
    ls_world_destroy(server);
    free(made.bytes);
}
END_TEST

START_TEST(a_rollback_to_before_the_start_moves_the_start)
{
    ls_world *world = game_create();
    ls_snapshot *snapshot = NULL;
    EXPECT_OK(ls_world_save(world, &snapshot));
    for (int i = 0; i < 5; ++i) game_step(world, NULL, 1);
    ls_recorder *recorder = start_recording(world, confirmed(4));
    game_step(world, recorder, 1);
    EXPECT_OK(ls_world_restore(world, snapshot));
    game_run_to(world, recorder, 9);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    expect_straight(recorder, confirmed(4), 9);
}
END_TEST

START_TEST(unconfirmed_steps_are_never_written)
{
    const uint64_t confirmed_state = _i ? 7 : 0;
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, confirmed(4));
    game_run_to(world, recorder, 20);
    if (confirmed_state) EXPECT_OK(ls_recorder_confirm(recorder, confirmed_state));
    EXPECT_OK(ls_recorder_finish(recorder, NULL));
    const recording made = finish_recording(recorder);
    const ls_replay_info info = verified(made);
    ck_assert(info.complete && info.steps == confirmed_state && info.inputs == confirmed_state);
    ls_world_destroy(world);
    free(made.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, constant_mispredictions_leave_no_sign, 0, 4);
    tcase_add_test(tests, rewinding_through_a_ring_of_snapshots_leaves_no_sign);
    tcase_add_loop_test(tests, a_held_state_from_elsewhere_is_a_plain_rollback, 0, 4);
    tcase_add_loop_test(tests, a_state_that_is_not_held_is_recorded_as_a_jump, 0, 2);
    tcase_add_test(tests, a_rollback_to_before_the_start_moves_the_start);
    tcase_add_loop_test(tests, unconfirmed_steps_are_never_written, 0, 2);
}
