#include "forge.h"
#include "support/stride.h"
#include "support/test_heap.h"

/* The world has all it needs from a rehearsal, so the requests that follow are the recorder's. */
static ls_world *rehearsed_game(test_heap *from, ls_snapshot **start)
{
    ls_world *world = game_create_with(allocator_of(from));
    EXPECT(ls_world_reserve(world, &(ls_capacity){sizeof(ls_capacity), 64, 64, 8, 256, 0}) == LS_OK &&
           ls_world_save(world, start) == LS_OK);
    for (int round = 0; round < 2; ++round) {
        game_run_to(world, NULL, 6);
        EXPECT(ls_world_restore(world, *start) == LS_OK);
    }
    return world;
}

START_TEST(each_allocation_of_a_recorder_may_fail)
{
    uint64_t hashes[MOST_STEPS], failures = 0;
    game_hashes(hashes, 6);
    ls_recorder_def def = keyframes_every(5);
    def.mode = (uint32_t)_i;
    def.trace = def.watched_count = 1;
    def.watched = &(ls_body){BALL};
    for (bool failed = true; failed; failures += failed) {
        test_heap from = {0};
        ls_snapshot *start = NULL;
        ls_world *world = rehearsed_game(&from, &start);
        from.refuse_call = from.calls + failures + 1;
        ls_recorder *recorder = NULL;
        ls_result result = ls_recorder_open_memory(world, &def, &recorder);
        game_run_to(world, recorder, 6);
        EXPECT(ls_world_hash(world) == hashes[6]);
        if (recorder) {
            ls_recorder_confirm(recorder, 6);
            result = ls_recorder_finish(recorder, NULL);
            size_t size = 0;
            const void *bytes = ls_recorder_bytes(recorder, &size);
            ls_replay_info info;
            EXPECT(verify_bytes(bytes, size, &info) == LS_OK || !info.keyframes);
            EXPECT(info.complete == (result == LS_OK));
        }
        failed = has_refused(&from);
        EXPECT(result == (failed ? LS_ERROR_MEMORY : LS_OK));
        ls_snapshot_destroy(start);
        ls_world_destroy(world);
        ls_recorder_close(recorder);
        EXPECT(from.bytes == 0);
    }
    ck_assert_uint_gt(failures, 10);
}
END_TEST

static ls_result read_every_way(recording sound, recording diverged, test_heap *from)
{
    const ls_allocator allocator = allocator_of(from);
    ls_replay *a = NULL, *b = NULL;
    ls_difference difference = {.size = sizeof difference};
    ls_result result = ls_replay_open_memory(sound.bytes, sound.size - LS_TRAILER_SIZE, NULL, &allocator, &a, NULL);
    if (result == LS_OK) result = ls_replay_open_memory(diverged.bytes, diverged.size, NULL, &allocator, &b, NULL);
    if (result == LS_OK) result = ls_replay_diff(a, b, NULL, &difference, NULL);
    if (result == LS_OK) EXPECT(difference.kind == LS_DIFFERENCE_DIVERGENCE && difference.key == CRATE);
    if (result == LS_OK) result = ls_replay_verify(b, NULL, NULL, &difference, NULL);
    ls_replay_close(a);
    ls_replay_close(b);
    return result;
}

START_TEST(each_allocation_of_a_reader_may_fail)
{
    ls_recorder_def def = keyframes_every(6);
    def.trace = def.watched_count = (uint32_t)_i;
    def.watched = &(ls_body){CRATE};
    const recording sound = record_game(def, 0, 7), diverged = record_miscalculation(def, 4, 7);
    uint64_t failures = 0;
    for (bool failed = true; failed; failures += failed) {
        test_heap from = {.refuse_call = failures * stride(5) + 1};
        const ls_result result = read_every_way(sound, diverged, &from);
        failed = has_refused(&from);
        EXPECT(result == (failed ? LS_ERROR_MEMORY : LS_ERROR_DIVERGED) && from.bytes == 0);
    }
    ck_assert_uint_gt(failures * stride(5), 50);
    free(sound.bytes);
    free(diverged.bytes);
}
END_TEST

START_TEST(a_failed_step_is_recorded_as_such)
{
    test_heap from = {0};
    ls_world *world = game_create_with(allocator_of(&from));
    ls_recorder *recorder = start_recording(world, keyframes_every(0));
    ls_snapshot *snapshot = NULL;
    game_run_to(world, recorder, 2);
    EXPECT_OK(ls_world_save(world, &snapshot));
    for (uint64_t key = 1000; key < 1100; ++key) add_body(world, key, LS_BODY_DYNAMIC, NULL, 9, 9, ls_shape_sphere(1));
    EXPECT_OK(ls_output_flush(&recorder->encoder.output, NULL)); /* so that the step's first request is the world's */
    EXPECT(LS_RESERVE(&recorder->allocator, recorder->encoder.output.compressed.bytes, 1 << 17));
    from.refuse_call = from.calls + 1;
    ck_assert_int_eq(ls_world_step(world), LS_ERROR_MEMORY);
    EXPECT_OK(ls_world_restore(world, snapshot));
    game_run_to(world, recorder, 5);
    const recording made = finish_recording(recorder);
    ck_assert(verified(made).steps == 6 && verified(made).last_step == 5);

    ls_replay *replay = open_recording(made, NULL);
    ls_player *player = player_of(replay);
    const uint32_t kinds[] = {LS_STEP_HASHED, LS_STEP_HASHED, LS_STEP_FAILED, LS_STEP_RESTORE, LS_STEP_HASHED};
    for (size_t i = 0; i < LS_COUNT_OF(kinds); ++i) {
        ck_assert_uint_eq(upcoming(player).kind, kinds[i]);
        EXPECT_OK(ls_player_step(player, NULL));
    }
    ls_player_destroy(player);
    ls_replay_close(replay);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    free(made.bytes);
}
END_TEST

static size_t peak_of_verifying(uint64_t minutes, uint64_t seek_memory)
{
    const ls_world_def def = ls_world_default();
    ls_world *world = NULL;
    EXPECT_OK(ls_world_create(&def, &world));
    add_body(world, CRATE, LS_BODY_KINEMATIC, NULL, 0, 0, ls_shape_sphere(1));
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    for (uint64_t step = 0; step < minutes * 3600; ++step) {
        EXPECT(ls_recorder_input(recorder, 0, &step, sizeof step) == LS_OK);
        EXPECT(ls_body_set_velocity(world, body_of(CRATE), (ls_vec3){(float)(step % 5), 0, 0}) == LS_OK);
        EXPECT(ls_world_step(world) == LS_OK);
    }
    ls_world_destroy(world);
    const recording made = finish_recording(recorder);
    test_heap from = {0};
    const ls_allocator allocator = allocator_of(&from);
    ls_replay *replay = NULL;
    EXPECT_OK(ls_replay_open_memory(made.bytes, made.size, NULL, &allocator, &replay, NULL));
    ck_assert_uint_eq(info_of(replay).keyframes, minutes);
    ls_replay_set_seek_memory(replay, seek_memory);
    EXPECT_OK(ls_replay_verify(replay, NULL, NULL, NULL, NULL));
    ls_replay_close(replay);
    free(made.bytes);
    return from.peak;
}

START_TEST(an_hour_takes_no_more_memory_than_two_minutes_but_for_its_index_and_seeking)
{
    enum { SEEK_MEMORY = 200000 };
    const size_t hour = peak_of_verifying(60, SEEK_MEMORY), minutes = peak_of_verifying(2, 0);
    ck_assert_uint_le(hour, minutes + sizeof(ls_segment) * 2 * 60 + SEEK_MEMORY);
    ck_assert_uint_ge(hour, minutes + SEEK_MEMORY / 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_allocation_of_a_recorder_may_fail, 0, 2);
    tcase_add_loop_test(tests, each_allocation_of_a_reader_may_fail, 0, 2);
    tcase_add_test(tests, a_failed_step_is_recorded_as_such);
    tcase_add_test(tests, an_hour_takes_no_more_memory_than_two_minutes_but_for_its_index_and_seeking);
}
