/* Trimming a replay, and recording it again. */
#include "forge.h"
#include "support/stride.h"
#include "support/test_heap.h"

enum { LAST = 40 };

typedef enum way { TRIM, RERECORD } way;

static ls_copy_outcome outcome;

static ls_result try_copy(way how, ls_replay *replay, uint64_t from, uint64_t to, recording *copy)
{
    ls_writer bytes = {0};
    ls_copy_def def = ls_copy_default();
    def.from = from;
    def.to = to;
    def.sink = (ls_sink){&bytes, append};
    outcome.size = sizeof outcome;
    const ls_result result = how == TRIM ? ls_replay_trim(replay, &def, &outcome, NULL)
                                         : ls_replay_rerecord(replay, &def, NULL, &outcome, NULL);
    *copy = recording_in(&bytes);
    return result;
}

static recording copied(way how, recording original, uint64_t from, uint64_t to)
{
    ls_replay *replay = open_recording(original, NULL);
    recording copy;
    EXPECT_OK(try_copy(how, replay, from, to, &copy));
    ls_replay_close(replay);
    return copy;
}

/* With every kind of item, an asset that only a query uses, and an edit within the step. */
static void full_step(ls_world *world, ls_recorder *recorder)
{
    const uint64_t step = ls_world_step_number(world);
    const ls_vec3 points[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 2}, {-1, 0, -1}};
    ls_asset *hull = NULL;
    EXPECT_OK(ls_hull_create(points, 4, NULL, &hull, NULL));
    const ls_shape_def probe = ls_shape_hull(hull);
    const ls_query sweep = ls_query_sweep(&probe, ls_position_from_doubles(20, 9, 0), (ls_vec3){0, -20, 0});
    ls_hit hit;
    uint32_t count = 0;
    ls_recorder_game_hash(recorder, "score", step);
    game_first_commands(world, recorder, 0);
    EXPECT_OK(ls_world_query_recorded(world, &sweep, &hit, 1, &count));
    ls_asset_release(hull);
    ls_recorder_lines(recorder, hit.point, &(ls_line){.to = hit.normal}, 1);
    game_last_commands(world, 0);
    ls_contact contact;
    EXPECT(ls_world_collide(world) == LS_OK && ls_world_contacts(world, NULL, 0, &contact, 1, &count) == LS_OK);
    if (count && step % 4 == 0) EXPECT_OK(ls_contact_disable(world, contact.a, contact.b));
    EXPECT_OK(ls_world_solve(world));
}

static ls_recorder_def traced(int which)
{
    static const ls_body ball = {BALL};
    static const ls_metadata map = {"map", "harbour"};
    ls_recorder_def def = keyframes_every(16);
    def.trace = which > 0;
    def.watched = &ball;
    def.watched_count = which == 2;
    def.metadata = &map;
    def.metadata_count = 1;
    return def;
}

/* With `eventful`, a step is abandoned for a restore, and the recording ends after some commands. */
static recording record_range(ls_recorder_def def, uint64_t first, uint64_t last, bool eventful)
{
    ls_world *world = game_create();
    ls_snapshot *snapshot = NULL;
    while (ls_world_step_number(world) < first) full_step(world, NULL);
    ls_recorder *recorder = start_recording(world, def);
    EXPECT_OK(ls_world_save(world, &snapshot));
    for (int i = 0; eventful && i < 3; ++i) full_step(world, recorder);
    if (eventful) EXPECT(ls_world_collide(world) == LS_OK && ls_world_restore(world, snapshot) == LS_OK);
    while (ls_world_step_number(world) < last) full_step(world, recorder);
    if (eventful) game_first_commands(world, recorder, 0);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    return finish_recording(recorder);
}

START_TEST(a_trimmed_range_is_byte_for_byte_a_recording_of_those_steps_alone)
{
    static const uint64_t ranges[][2] = {{0, 7}, {5, 16}, {16, 33}, {23, LAST}, {LAST, LAST}};
    const recording whole = record_range(traced(_i), 0, LAST, false);
    for (size_t i = 0; i < LS_COUNT_OF(ranges); ++i) {
        const uint64_t from = ranges[i][0], to = ranges[i][1];
        const recording part = copied(TRIM, whole, from, to == LAST ? UINT64_MAX : to),
                        direct = record_range(traced(_i), from, to, false);
        ck_assert_msg(same_bytes(part, direct), "range %zu", i);
        ck_assert(outcome.first_step == from && outcome.last_step == to && outcome.steps == to - from);
        free(part.bytes);
        free(direct.bytes);
    }
    free(whole.bytes);
}
END_TEST

START_TEST(a_whole_copy_keeps_restores_failures_and_the_last_commands)
{
    const recording original = record_range(traced(_i), 2, 20, true);
    const recording trimmed = copied(TRIM, original, 0, UINT64_MAX), again = copied(RERECORD, original, 0, UINT64_MAX);
    ck_assert(same_bytes(trimmed, original) && !outcome.changed && outcome.steps == 3 + 18);
    const ls_replay_info before = verified(original), after = verified(again);
    ck_assert(after.restores == 1 && after.commands == before.commands && after.queries == before.queries);
    ck_assert(after.inputs == before.inputs && after.game_hashes == before.game_hashes);
    ck_assert(after.line_bytes == before.line_bytes && after.trace_bytes == before.trace_bytes);
    ck_assert(after.header_bytes == before.header_bytes && after.last_step == 20);
    free(original.bytes);
    free(trimmed.bytes);
    free(again.bytes);
}
END_TEST

/* Step 63 gets commands and is undone: before it begins, split, or split and edited. None of it has a query. */
START_TEST(recording_again_keeps_a_step_that_never_ran)
{
    ls_world *world = game_create();
    ls_snapshot *snapshot = NULL;
    while (ls_world_step_number(world) < 60) game_step(world, NULL, 0);
    ls_recorder *recorder = start_recording(world, keyframes_every(0));
    EXPECT_OK(ls_world_save(world, &snapshot));
    for (int i = 0; i < 3; ++i) game_step(world, recorder, 0);
    EXPECT_OK(ls_body_apply_impulse(world, body_of(BALL), (ls_vec3){1, 0, 0}));
    ls_contact contact;
    uint32_t count = 0;
    if (_i > 0) EXPECT(ls_world_collide(world) == LS_OK && !ls_world_contacts(world, NULL, 0, &contact, 1, &count));
    if (_i > 1) EXPECT(count && ls_contact_disable(world, contact.a, contact.b) == LS_OK);
    EXPECT_OK(ls_world_restore(world, snapshot));
    game_step(world, recorder, 0);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    const recording original = finish_recording(recorder), again = copied(RERECORD, original, 0, UINT64_MAX);
    const recording head = copied(RERECORD, original, 62, 64), trimmed = copied(TRIM, original, 62, 64);
    ck_assert_uint_eq(difference_of(original, again).kind, LS_DIFFERENCE_NONE);
    ck_assert_uint_eq(difference_of(trimmed, head).kind, LS_DIFFERENCE_NONE);
    free(original.bytes);
    free(again.bytes);
    free(head.bytes);
    free(trimmed.bytes);
}
END_TEST

/* The machine miscalculated step 18. Only its full trace gives state 21 here; else the keyframe before must do. */
START_TEST(trimming_keeps_a_divergence)
{
    const recording original = record_miscalculation(traced(_i), 18, LAST), sound = record_game(traced(0), 0, LAST);
    const recording around = copied(TRIM, original, 17, 22), after = copied(TRIM, original, 21, 25);
    ck_assert_uint_eq(outcome.first_step, _i == 1 ? 21 : 16);
    const ls_difference found = difference_of(sound, around);
    ck_assert(found.kind == LS_DIFFERENCE_DIVERGENCE && found.step == 18);
    ck_assert_uint_eq(difference_of(original, after).kind, LS_DIFFERENCE_LENGTH);
    free(original.bytes);
    free(sound.bytes);
    free(around.bytes);
    free(after.bytes);
}
END_TEST

/* The old physics spun the crate otherwise from step 18. Its keyframes and traces must not leak into the copy. */
START_TEST(recording_again_carries_the_commands_over_in_one_simulation)
{
    const recording old = record_miscalculation(traced(_i % 3), 18, LAST), other = forge(old, raise_revision, NULL);
    const recording again = copied(RERECORD, _i < 3 ? old : other, 0, UINT64_MAX);
    const recording sound = record_game(traced(0), 0, LAST);
    ck_assert(outcome.changed && outcome.changed_step == 18 && !outcome.refused_commands);
    ck_assert(verified(again).restores == 0 && verified(again).marks == verified(sound).marks);
    ck_assert_uint_eq(difference_of(again, sound).kind, LS_DIFFERENCE_NONE);
    free(old.bytes);
    free(other.bytes);
    free(again.bytes);
    free(sound.bytes);
}
END_TEST

START_TEST(what_belongs_to_the_old_states_is_left_out_once_they_change)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, keyframes_every(0));
    for (uint64_t step = 0; step < 10; ++step) {
        ls_recorder_game_hash(recorder, "score", step);
        if (step == 3) {
            ls_world_remove_observer(world, &recorder->observer);
            add_rock(world, 77, 1, 9);
            ls_world_add_observer(world, &recorder->observer);
        }
        if (step == 7) EXPECT_OK(ls_body_destroy(world, body_of(77)));
        game_step(world, recorder, 0);
    }
    ls_world_destroy(world);
    const recording old = finish_recording(recorder), again = copied(RERECORD, old, 0, UINT64_MAX);
    ck_assert(outcome.changed_step == 3 && outcome.refused_commands == 1);
    ck_assert_uint_eq(verified(again).game_hashes, 4 + 2); /* before the rock, and once it is gone */
    free(old.bytes);
    free(again.bytes);
}
END_TEST

START_TEST(a_replay_is_never_written_over)
{
    ls_world *world = game_create();
    EXPECT_OK(ls_world_save_file(world, "copy_test.lsr", NULL));
    ls_replay *replay = NULL;
    EXPECT_OK(ls_replay_open_file("copy_test.lsr", NULL, &replay, NULL));
    ls_copy_def def = ls_copy_default();
    ck_assert_int_eq(ls_replay_trim(replay, &def, NULL, NULL), LS_ERROR_INVALID);
    def.path = "./copy_test.lsr";
    ck_assert_int_eq(ls_replay_trim(replay, &def, NULL, NULL), LS_ERROR_EXISTS);
    ck_assert_int_eq(ls_replay_rerecord(replay, &def, NULL, NULL, NULL), LS_ERROR_EXISTS);
    ls_replay_close(replay);
    ck_assert(ls_world_load_file(world, "copy_test.lsr") == LS_OK && remove("copy_test.lsr") == 0);
    ls_world_destroy(world);
}
END_TEST

START_TEST(each_allocation_of_a_copy_may_fail_and_then_it_is_not_complete)
{
    const recording original = record_range(traced(0), 13, 18, false);
    uint32_t failures = 0;
    for (test_heap heap = {0}; !heap.refuse_call || has_refused(&heap); ++failures) {
        heap = (test_heap){.refuse_call = heap.refuse_call + stride(5)};
        const ls_allocator allocator = allocator_of(&heap);
        ls_replay *replay = NULL;
        if (ls_replay_open_memory(original.bytes, original.size, NULL, &allocator, &replay, NULL) != LS_OK) continue;
        recording copy;
        const ls_result result = try_copy((way)_i, replay, 14, 17, &copy);
        ls_replay_close(replay);
        ls_replay_info info;
        verify_bytes(copy.bytes, copy.size, &info);
        EXPECT(result == (has_refused(&heap) ? LS_ERROR_MEMORY : LS_OK) && heap.bytes == 0);
        EXPECT(info.complete == (result == LS_OK));
        free(copy.bytes);
    }
    ck_assert_uint_gt(failures, 10);
    free(original.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_trimmed_range_is_byte_for_byte_a_recording_of_those_steps_alone, 0, 3);
    tcase_add_loop_test(tests, a_whole_copy_keeps_restores_failures_and_the_last_commands, 0, 3);
    tcase_add_loop_test(tests, recording_again_keeps_a_step_that_never_ran, 0, 3);
    tcase_add_loop_test(tests, trimming_keeps_a_divergence, 0, 3);
    tcase_add_loop_test(tests, recording_again_carries_the_commands_over_in_one_simulation, 0, 6);
    tcase_add_test(tests, what_belongs_to_the_old_states_is_left_out_once_they_change);
    tcase_add_test(tests, a_replay_is_never_written_over);
    tcase_add_loop_test(tests, each_allocation_of_a_copy_may_fail_and_then_it_is_not_complete, TRIM, RERECORD + 1);
}
