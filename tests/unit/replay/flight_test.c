#include "forge.h"
#include "support/test_heap.h"

enum { RATE = 60, INTERVAL = RATE / 4 };

static ls_recorder_def one_second_in(uint32_t bytes)
{
    ls_recorder_def def = ls_recorder_default();
    def.flight_seconds = 1;
    def.flight_bytes = bytes;
    return def;
}

static ls_recorder *take_off(ls_world *world, ls_recorder_def def)
{
    ls_recorder *recorder = NULL;
    EXPECT_OK(ls_recorder_open_flight(world, &def, &recorder));
    return recorder;
}

static recording written_with(ls_result expected, const ls_recorder *recorder)
{
    ls_writer bytes = {0};
    ck_assert_int_eq(ls_recorder_send_flight(recorder, &(ls_sink){&bytes, append}, NULL), expected);
    return recording_in(&bytes);
}

static ls_replay_info verified_flight(const ls_recorder *recorder)
{
    const recording made = written_with(LS_OK, recorder);
    const ls_replay_info info = verified(made);
    free(made.bytes);
    return info;
}

START_TEST(it_holds_the_last_second_and_little_more_at_any_moment)
{
    ls_world *world = game_create();
    ls_recorder *recorder = take_off(world, one_second_in(1 << 20));
    for (uint64_t state = 0; state < 150; state += 13) {
        game_run_to(world, recorder, state);
        EXPECT_OK(ls_recorder_confirm(recorder, state));
        const ls_replay_info info = verified_flight(recorder);
        ck_assert(info.complete && info.last_step == state && info.inputs == info.steps);
        ck_assert(info.steps >= (state < RATE ? state : RATE) && info.steps < RATE + INTERVAL);
    }
    ls_world_destroy(world);
    ck_assert_uint_eq(verified_flight(recorder).last_step, 143);
    EXPECT_OK(ls_recorder_close(recorder));
}
END_TEST

/* Each frame goes back `_i` steps, over keyframes too, and puts wrong guesses right. */
START_TEST(rollbacks_leave_no_sign)
{
    enum { WINDOW = 8, LAST = 130 };
    ls_snapshot *saved[WINDOW] = {NULL};
    ls_world *world = game_create(), *straight = game_create();
    ls_recorder *recorder = take_off(world, one_second_in(1 << 20));
    for (uint64_t known = 0; known < LAST; ++known) {
        game_step(world, recorder, 0);
        EXPECT_OK(ls_world_save(world, &saved[known % WINDOW]));
        for (int i = 0; i < _i; ++i) game_step(world, recorder, 1);
        EXPECT_OK(ls_world_restore(world, saved[known % WINDOW]));
    }
    const recording flown = written_with(LS_OK, recorder);
    const ls_replay_info info = verified(flown);
    ck_assert(info.restores == 0 && info.last_step == LAST && info.steps >= RATE - (uint64_t)_i);
    game_run_to(straight, NULL, info.first_step);
    ls_recorder *plain = start_recording(straight, keyframes_every(INTERVAL));
    if (info.first_step % 5 == 0) ls_recorder_mark(plain, "goal");
    game_run_to(straight, plain, LAST);
    const recording direct = finish_recording(plain);
    ck_assert(same_bytes(flown, direct));
    for (int i = 0; i < WINDOW; ++i) ls_snapshot_destroy(saved[i]);
    ls_recorder_close(recorder);
    ls_world_destroy(world);
    ls_world_destroy(straight);
    free(flown.bytes);
    free(direct.bytes);
}
END_TEST

START_TEST(a_restore_to_any_earlier_state_leaves_a_sound_replay)
{
    for (uint64_t state = 0; state < 100; state += 15) {
        ls_snapshot *saved = NULL;
        ls_world *world = game_create();
        ls_recorder *recorder = take_off(world, one_second_in(1 << 20));
        game_run_to(world, recorder, state);
        EXPECT_OK(ls_world_save(world, &saved));
        game_run_to(world, recorder, 110);
        EXPECT_OK(ls_world_restore(world, saved));
        game_run_to(world, recorder, state + 2);
        const ls_replay_info info = verified_flight(recorder);
        ck_assert(info.restores == 0 && info.first_step == (state < 45 ? state : 45) && info.last_step == state + 2);
        ls_snapshot_destroy(saved);
        ls_recorder_close(recorder);
        ls_world_destroy(world);
    }
}
END_TEST

static ls_world *steady_world(test_heap *heap)
{
    ls_world_def def = ls_world_default();
    def.allocator = allocator_of(heap);
    ls_world *world = NULL;
    EXPECT_OK(ls_world_create(&def, &world));
    add_body(world, CRATE, LS_BODY_KINEMATIC, NULL, 0, 0, ls_shape_sphere(1));
    EXPECT_OK(ls_world_step(world));
    return world;
}

/* With large inputs it is the bytes that run out, and with many the list of events. */
START_TEST(when_the_seconds_do_not_fit_it_keeps_fewer_in_the_same_memory)
{
    enum { BYTES = 1 << 17 };
    static const unsigned char input[4000];
    test_heap heap = {0};
    ls_world *world = steady_world(&heap);
    const size_t without = heap.bytes;
    heap.peak = without;
    ls_recorder *recorder = take_off(world, one_second_in(BYTES));
    for (int step = 0; step < 2000; ++step) {
        for (int i = 0; i < (_i ? 12 : 1); ++i)
            EXPECT(ls_recorder_input(recorder, 0, input, _i ? 1 : sizeof input) == LS_OK);
        EXPECT(ls_world_step(world) == LS_OK);
    }
    /* Beyond it are only the header, one state, the recorder itself and a little scratch space. */
    const size_t beyond = recorder->header.bytes.capacity + recorder->state.bytes.capacity + sizeof *recorder;
    ck_assert_uint_le(heap.peak - without, BYTES + beyond + 2048);
    const ls_replay_info info = verified_flight(recorder);
    ck_assert(info.last_step == 2001 && info.steps >= 10 && info.steps < RATE);
    ls_world_destroy(world);
    ls_recorder_close(recorder);
    ck_assert_uint_eq(heap.bytes, 0);
}
END_TEST

START_TEST(what_can_never_fit_is_refused_by_name_and_the_rest_is_kept)
{
    static const unsigned char input[60000];
    ls_world *world = game_create();
    ls_recorder *recorder = NULL;
    ls_recorder_def def = one_second_in(4000);
    ck_assert_int_eq(ls_recorder_open_flight(world, &def, &recorder), LS_ERROR_LIMIT);
    EXPECT_TEXT(ls_world_error(world), "flight_bytes is 4000");
    def.flight_seconds = 0;
    ck_assert_int_eq(ls_recorder_open_flight(world, &def, &recorder), LS_ERROR_LIMIT);
    def.trace = 1;
    ck_assert_int_eq(ls_recorder_open_flight(world, &def, &recorder), LS_ERROR_INVALID);

    recorder = take_off(world, one_second_in(1 << 16));
    game_run_to(world, recorder, 5);
    ck_assert_int_eq(ls_recorder_input(recorder, 0, input, sizeof input), LS_ERROR_LIMIT);
    game_run_to(world, recorder, 9);
    const recording kept = written_with(LS_ERROR_LIMIT, recorder);
    ck_assert_uint_eq(verified(kept).last_step, 5);
    ls_recorder_close(recorder);
    recorder = start_recording(world, ls_recorder_default());
    ck_assert_int_eq(ls_recorder_write_flight(recorder, "never.lsr", NULL), LS_ERROR_INVALID);
    ls_recorder_close(recorder);
    ls_world_destroy(world);
    free(kept.bytes);
}
END_TEST

/* A refusal stops the recorder or one writing of it, and never the world. */
START_TEST(each_allocation_of_a_flight_recorder_may_fail)
{
    const ls_recorder_def def = one_second_in(1 << 16);
    uint32_t failures = 0, second_tries = 0;
    for (bool failed = true; failed; ++failures) {
        test_heap heap = {.fill = 0xa5};
        ls_world *world = steady_world(&heap);
        heap.refuse_call = heap.calls + failures + 1;
        ls_recorder *recorder = NULL;
        ls_result result = ls_recorder_open_flight(world, &def, &recorder);
        for (int step = 0; step < 80; ++step) {
            ls_recorder_lines(recorder, (ls_position){0}, (ls_line[200]){0}, step == 70 ? 200 : 1);
            EXPECT(ls_world_step(world) == LS_OK);
        }
        const ls_result status = recorder ? ls_recorder_status(recorder, NULL) : result;
        ls_writer bytes = {0};
        if (recorder) result = ls_recorder_send_flight(recorder, &(ls_sink){&bytes, append}, NULL);
        failed = has_refused(&heap);
        EXPECT(result == (failed ? LS_ERROR_MEMORY : LS_OK));
        EXPECT(!bytes.bytes.count || verify_bytes(bytes.bytes.items, bytes.bytes.count, NULL) == LS_OK);
        if (failed && status == LS_OK) second_tries += verified_flight(recorder).last_step == 81;
        ls_writer_free(&bytes);
        ls_recorder_close(recorder);
        ls_world_destroy(world);
        EXPECT(heap.bytes == 0);
    }
    ck_assert(failures > 10 && second_tries > 5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, it_holds_the_last_second_and_little_more_at_any_moment);
    tcase_add_loop_test(tests, rollbacks_leave_no_sign, 5, 7);
    tcase_add_test(tests, a_restore_to_any_earlier_state_leaves_a_sound_replay);
    tcase_add_loop_test(tests, when_the_seconds_do_not_fit_it_keeps_fewer_in_the_same_memory, 0, 2);
    tcase_add_test(tests, what_can_never_fit_is_refused_by_name_and_the_rest_is_kept);
    tcase_add_test(tests, each_allocation_of_a_flight_recorder_may_fail);
}
