#include "forge.h"
#include "support/test_heap.h"

enum { LAST = 12, QUERIES = 21 };

static void ask(ls_world *world)
{
    ls_query ray = ls_query_ray(ls_position_from_doubles(30, 10, 0), (ls_vec3){0, -20, 0});
    ls_hit hit;
    uint32_t count = 0;
    EXPECT_OK(ls_world_query_recorded(world, &ray, &hit, 1, &count));
}

static void ask_and_run_to(ls_world *world, ls_recorder *recorder, uint64_t state)
{
    for (ask(world); ls_world_step_number(world) < state; ask(world)) game_step(world, recorder, 0);
}

/* Keyframes every four steps, a rollback from 9 to 3, and a query in each state: before the restore and the end too. */
static recording record_with_rollback(void)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, keyframes_every(4));
    ls_snapshot *snapshot = NULL;
    ask_and_run_to(world, recorder, 3);
    EXPECT_OK(ls_world_save(world, &snapshot));
    ask_and_run_to(world, recorder, 9);
    EXPECT_OK(ls_world_restore(world, snapshot));
    ask_and_run_to(world, recorder, LAST);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    return finish_recording(recorder);
}

static ls_result verify_range(ls_replay *replay, uint64_t from, uint64_t to, ls_verification *done)
{
    ls_verify_def def = ls_verify_default();
    def.from = from;
    def.to = to;
    return ls_replay_verify(replay, &def, done, NULL, NULL);
}

START_TEST(ranges_that_meet_count_each_step_and_keyframe_once)
{
    const recording made = record_with_rollback();
    ls_replay *replay = open_recording(made, NULL);
    ls_verification first = {.size = sizeof first}, second = first;
    EXPECT_OK(ls_replay_verify(replay, NULL, &first, NULL, NULL));
    ck_assert(first.steps == 18 && first.keyframes == 5 && first.queries == QUERIES);
    for (uint64_t split = 1; split < LAST; ++split) {
        EXPECT_OK(verify_range(replay, 0, split, &first));
        EXPECT_OK(verify_range(replay, split, LAST, &second));
        ck_assert_uint_eq(first.steps + second.steps, 18);
        ck_assert_uint_eq(first.keyframes + second.keyframes, 5);
        ck_assert_uint_ge(first.queries + second.queries, QUERIES);
    }
    ck_assert_int_eq(verify_range(replay, 4, 4, NULL), LS_ERROR_INVALID);
    ck_assert_int_eq(verify_range(replay, 0, 4, &(ls_verification){0}), LS_ERROR_INVALID);
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

typedef struct spoiling {
    uint32_t kind;
    int to_pass;
} spoiling;

/* Changes the last number of a hash, of a keyframe's records or of an answer. */
static void spoil(void *context, uint32_t kind, ls_writer *encoded)
{
    spoiling *plan = context;
    if (kind == plan->kind && plan->to_pass-- == 0) encoded->bytes.items[encoded->bytes.count - 4] ^= 1;
}

START_TEST(no_wrong_record_escapes_at_a_join)
{
    static const spoiling all[] = {{LS_KIND_HASH, 18}, {LS_KIND_KEYFRAME, 7}, {LS_KIND_QUERY, QUERIES}};
    const recording made = record_with_rollback();
    for (int i = 0; i < all[_i].to_pass; ++i) {
        const recording forged = forge(made, spoil, &(spoiling){all[_i].kind, i});
        ls_replay *replay = open_recording(forged, NULL);
        ck_assert_msg(verify_range(replay, 0, UINT64_MAX, NULL) != LS_OK, "record %d", i);
        for (uint64_t split = 1; split < LAST; ++split)
            ck_assert_msg(verify_range(replay, 0, split, NULL) != LS_OK ||
                              verify_range(replay, split, LAST, NULL) != LS_OK,
                          "record %d escapes a split at %d", i, (int)split);
        ls_replay_close(replay);
        free(forged.bytes);
    }
    free(made.bytes);
}
END_TEST

/* In a step, before the restore, and after the last step. */
START_TEST(the_trace_of_another_answer_holds_this_machines_answer)
{
    static const int queries[] = {6, 10, QUERIES - 1};
    const recording made = record_with_rollback(), forged = forge(made, spoil, &(spoiling){LS_KIND_QUERY, queries[_i]});
    ls_replay *replay = open_recording(forged, "answers.lsr"), *trace = NULL;
    ls_verify_def def = ls_verify_default();
    def.artifacts = ".";
    ls_verification done = {.size = sizeof done}, again = done;
    ls_difference found = {.size = sizeof found};
    ck_assert_int_eq(ls_replay_verify(replay, &def, &done, &found, NULL), LS_ERROR_DIVERGED);
    ck_assert(found.kind == LS_DIFFERENCE_QUERY && !*done.artifacts[LS_ARTIFACT_AFTER] && !done.artifact_error.code);
    EXPECT_OK(ls_replay_open_file(done.artifacts[LS_ARTIFACT_TRACE], NULL, &trace, NULL));
    EXPECT_OK(verify_range(trace, found.step - (_i == 1), found.step + 1, &again));
    ck_assert_uint_eq(again.queries, _i == 1 ? 2 : 1);
    ls_replay_close(trace);
    ls_replay_close(replay);
    ck_assert(remove(done.artifacts[LS_ARTIFACT_TRACE]) == 0 && remove(done.artifacts[LS_ARTIFACT_BEFORE]) == 0);
    free(forged.bytes);
    free(made.bytes);
}
END_TEST

START_TEST(with_no_memory_for_artifacts_the_divergence_is_still_reported)
{
    const recording made = record_miscalculation(keyframes_every(0), 1, 2);
    ls_verify_def def = ls_verify_default();
    def.artifacts = ".";
    ls_verification done = {.size = sizeof done};
    uint32_t incomplete = 0;
    for (test_heap heap = {0}; !heap.refuse_call || has_refused(&heap);) {
        heap = (test_heap){.refuse_call = heap.refuse_call + 1};
        const ls_allocator allocator = allocator_of(&heap);
        ls_replay *replay = NULL;
        if (ls_replay_open_memory(made.bytes, made.size, "starved.lsr", &allocator, &replay, NULL) != LS_OK) continue;
        const ls_result result = ls_replay_verify(replay, &def, &done, NULL, NULL);
        ls_replay_close(replay);
        EXPECT(heap.bytes == 0 && (result == LS_ERROR_DIVERGED || result == LS_ERROR_MEMORY));
        if (result != LS_ERROR_DIVERGED) continue;
        incomplete += !*done.artifacts[LS_ARTIFACT_TRACE];
        EXPECT(done.artifact_error.code == (*done.artifacts[LS_ARTIFACT_TRACE] ? LS_OK : LS_ERROR_MEMORY));
    }
    ck_assert_uint_gt(incomplete, 20);
    for (int i = 0; i < LS_ARTIFACT_COUNT; ++i) ck_assert_int_eq(remove(done.artifacts[i]), 0);
    free(made.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, ranges_that_meet_count_each_step_and_keyframe_once);
    tcase_add_loop_test(tests, no_wrong_record_escapes_at_a_join, 0, 3);
    tcase_add_loop_test(tests, the_trace_of_another_answer_holds_this_machines_answer, 0, 3);
    tcase_add_test(tests, with_no_memory_for_artifacts_the_divergence_is_still_reported);
}
