#include "forge.h"

static uint64_t player_hash(ls_player *player)
{
    return ls_world_hash(ls_player_world(player));
}

START_TEST(playing_gives_the_states_of_an_unrecorded_run_on_every_back_end)
{
    uint64_t hashes[MOST_STEPS];
    game_hashes(hashes, 60);
    const recording made = record_game(keyframes_every(16), 0, 60);
    ls_replay *replay = open_recording(made, NULL);
    for (ls_backend backend = LS_BACKEND_SCALAR; ls_backend_name(backend); ++backend) {
        ls_player_def def = ls_player_default();
        def.backend = backend;
        def.thread_count = 1 + backend % 3;
        ls_player *player = NULL;
        ck_assert_int_eq(ls_player_create(replay, &def, &player, NULL),
                         ls_backend_available(backend) ? LS_OK : LS_ERROR_UNSUPPORTED);
        if (!player) continue;
        ck_assert_uint_eq(ls_world_backend(ls_player_world(player)), backend);
        for (uint64_t step = 0; step < 60; ++step) {
            EXPECT(!ls_player_done(player) && player_hash(player) == hashes[step]);
            EXPECT(upcoming(player).number == step && upcoming(player).hash == hashes[step + 1]);
            EXPECT(ls_player_step(player, NULL) == LS_OK && !ls_player_approximate(player));
        }
        ck_assert(ls_player_done(player));
        ck_assert_int_eq(ls_player_step(player, NULL), LS_ERROR_INVALID);
        ls_player_destroy(player);
    }
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

/* Step 43 uses a hull that was written at step 13, and is in no keyframe between. */
START_TEST(seeking_reaches_every_state_in_any_order_with_or_without_the_index)
{
    uint64_t hashes[MOST_STEPS];
    game_hashes(hashes, 66);
    recording made = record_game(keyframes_every(10), 6, 66);
    if (_i) made.size -= LS_TRAILER_SIZE + 5;
    ls_replay *replay = open_recording(made, "match.lsr");
    ck_assert_uint_eq(info_of(replay).complete, !_i);
    ls_player *player = player_of(replay);
    for (uint64_t i = 0; i < 61; ++i) {
        const uint64_t state = 6 + (i * 37 + 38) % 61;
        EXPECT(ls_player_seek(player, state, NULL) == LS_OK && player_hash(player) == hashes[state]);
    }
    const uint64_t before = player_hash(player);
    ls_error error;
    ck_assert_int_eq(ls_player_seek(player, 5, NULL), LS_ERROR_NOT_FOUND);
    ck_assert_int_eq(ls_player_seek(player, 67, &error), LS_ERROR_NOT_FOUND);
    ck_assert_str_eq(error.message, "match.lsr: there is no state 67; it starts at 6 and ends at 66");
    ck_assert_uint_eq(player_hash(player), before);
    ls_player_destroy(player);
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

START_TEST(info_counts_what_was_recorded)
{
    const ls_metadata metadata[] = {{"map", "Zürich 城"}, {"evil\n", "\x1b[2J\xc2\x9b\xff\xe2\x80\xa8!"}};
    ls_recorder_def def = keyframes_every(8);
    def.metadata = metadata;
    def.metadata_count = 2;
    const recording made = record_game(def, 0, 40);
    ls_replay *replay = open_recording(made, NULL);
    const ls_replay_info info = info_of(replay);
    ck_assert(info.complete && !info.damaged && info.physics_revision == ls_physics_revision());
    ck_assert(info.first_step == 0 && info.last_step == 40 && info.steps == 40 && info.file_bytes == made.size);
    ck_assert(info.keyframes == 6 && info.restores == 0 && info.inputs == 40 && info.marks == 7 + 1);
    ck_assert_uint_eq(info.commands, 40 + 4 * 3 + 2 * 2); /* impulses, shots and drops */
    ck_assert_uint_eq(info.assets, 3);                    /* the third shot has the first rock's hull */
    ck_assert_uint_eq(info.hash_bytes, (uint64_t)40 * 10);
    ck_assert_str_eq(info.library_version, ls_version());
    ck_assert_str_eq(info.metadata[0].value, "Zürich 城");
    ck_assert_str_eq(info.metadata[1].name, "evil?");
    ck_assert_str_eq(info.metadata[1].value, "?[2J??????"
                                             "!"); /* in two parts, to make no trigraph */
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

START_TEST(a_step_shows_its_commands_inputs_and_marks)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    EXPECT_OK(ls_recorder_input(recorder, UINT32_MAX, "a\0b", 3));
    EXPECT_OK(ls_recorder_input(recorder, 2, NULL, 0));
    EXPECT_OK(ls_recorder_mark(recorder, "ring\a"));
    EXPECT_OK(ls_body_apply_impulse_at(world, body_of(BOX), (ls_vec3){64.00001f, -0.1f, 0},
                                       ls_position_from_doubles(0.25, -2, 1e6)));
    ck_assert_int_eq(ls_body_destroy(world, body_of(4711)), LS_ERROR_NOT_FOUND);
    add_body(world, 9, LS_BODY_DYNAMIC, "a\tb", 0, 9, ls_shape_sphere(1));
    EXPECT_OK(ls_world_step(world));
    const recording made = finish_recording(recorder);
    ls_world_destroy(world);

    ls_replay *replay = open_recording(made, NULL);
    ls_player *player = player_of(replay);
    const ls_step_info step = upcoming(player);
    ck_assert(step.kind == LS_STEP_HASHED && step.command_count == 3 && step.input_count == 2 && step.mark_count == 1);
    ck_assert_str_eq(ls_player_command(player, 0),
                     "body_apply_impulse_at body=2 point=(0.25, -2, 1000000) impulse=(64.00001, -0.1, 0)");
    EXPECT_TEXT(ls_player_command(player, 1), "name=\"a?b\"");
    ck_assert_ptr_null(ls_player_command(player, 3));
    uint32_t channel = 0;
    size_t size = 0;
    ck_assert_mem_eq(ls_player_input(player, 0, &channel, &size), "a\0b", 3);
    ck_assert(channel == UINT32_MAX && size == 3);
    ck_assert(ls_player_input(player, 1, &channel, &size) && channel == 2 && size == 0);
    ck_assert_str_eq(ls_player_mark(player, 0), "ring?");
    ck_assert(!ls_player_mark(player, 1) && !ls_player_input(player, 2, NULL, NULL));
    ls_player_destroy(player);
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

START_TEST(a_restore_in_immediate_mode_is_played_as_a_jump)
{
    uint64_t hashes[MOST_STEPS];
    game_hashes(hashes, 12);
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, keyframes_every(0));
    ls_snapshot *snapshot = NULL;
    game_run_to(world, recorder, 8);
    EXPECT_OK(ls_world_save(world, &snapshot));
    while (ls_world_step_number(world) < 15) game_step(world, recorder, 1);
    const uint64_t abandoned = ls_world_hash(world);
    game_first_commands(world, recorder, 1);
    EXPECT_OK(ls_world_restore(world, snapshot));
    game_run_to(world, recorder, 12);
    const recording made = finish_recording(recorder);

    const ls_replay_info info = verified(made);
    ck_assert(info.restores == 1 && info.steps == 15 + 4 && info.last_step == 12);
    ls_replay *replay = open_recording(made, NULL);
    ls_player *player = player_of(replay);
    EXPECT_OK(ls_player_seek(player, 10, NULL));
    ck_assert_uint_eq(player_hash(player), hashes[10]);
    EXPECT_OK(ls_player_seek(player, 15, NULL));
    ck_assert_uint_eq(player_hash(player), abandoned);
    ck_assert(upcoming(player).kind == LS_STEP_RESTORE && upcoming(player).command_count == 1);
    EXPECT_OK(ls_player_step(player, NULL));
    ck_assert_uint_eq(player_hash(player), hashes[8]);
    ls_player_destroy(player);
    ls_replay_close(replay);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    free(made.bytes);
}
END_TEST

START_TEST(another_revision_is_approximate_between_keyframes_and_never_a_desync)
{
    ls_recorder_def def = keyframes_every(10);
    def.trace = (uint32_t)_i;
    const recording native = record_miscalculation(def, 3, 25), made = forge(native, raise_revision, NULL);
    ck_assert_int_eq(verify_bytes(made.bytes, made.size, NULL), LS_ERROR_REVISION);
    ls_replay *replay = open_recording(made, NULL);
    ck_assert(info_of(replay).complete && info_of(replay).steps == 25);
    ls_player *player = player_of(replay);
    for (uint64_t state = 1; state <= 25; ++state) {
        const uint64_t recorded = upcoming(player).hash;
        EXPECT(ls_player_step(player, NULL) == LS_OK);
        const bool shown_as_recorded = def.trace || state % 10 == 0;
        EXPECT(ls_player_approximate(player) == !shown_as_recorded);
        EXPECT((player_hash(player) == recorded) == (def.trace || state <= 3 || state >= 10));
    }
    ls_player_destroy(player);
    ls_replay_close(replay);
    free(native.bytes);
    free(made.bytes);
}
END_TEST

START_TEST(after_a_divergence_play_goes_on_and_recovers_at_the_next_keyframe)
{
    const recording made = record_miscalculation(keyframes_every(10), 3, 15);
    ls_replay *replay = open_recording(made, NULL);
    ls_player *player = player_of(replay);
    for (uint64_t step = 0; step < 15; ++step) {
        const bool apart = step >= 3 && step < 10;
        EXPECT(ls_player_step(player, NULL) == (apart ? LS_ERROR_DIVERGED : LS_OK));
        EXPECT(ls_player_approximate(player) == apart);
    }
    ck_assert_int_eq(ls_player_seek(player, 8, NULL), LS_ERROR_DIVERGED);
    ck_assert_uint_eq(upcoming(player).number, 4);
    EXPECT_OK(ls_player_seek(player, 12, NULL));
    ls_player_destroy(player);
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

/* Swaps two names of one length in the header, as a release that numbers them otherwise would have them. */
static void swap_names(void *context, uint32_t kind, ls_writer *encoded)
{
    const char *const *names = context;
    const size_t length = strlen(names[0]);
    for (size_t at = 0; kind == LS_KIND_HEADER && at + length <= encoded->bytes.count; ++at)
        for (int i = 0; i < 2; ++i) {
            if (memcmp(encoded->bytes.items + at, names[i], length) != 0) continue;
            memcpy(encoded->bytes.items + at, names[1 - i], length);
            break;
        }
}

START_TEST(commands_and_their_fields_are_mapped_by_name)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    ls_joint_def joint = ls_joint_ball(body_of(GROUND), body_of(BALL));
    joint.key = 5;
    EXPECT_OK(ls_joint_create(world, &joint, NULL));
    EXPECT_OK(ls_world_step(world));
    const recording original = finish_recording(recorder);
    ls_world_destroy(world);

    const recording swapped = forge(original, swap_names, (const char *[]){"body_a", "body_b"});
    ls_replay *replay = open_recording(swapped, NULL);
    ls_player *player = player_of(replay);
    ck_assert_int_eq(ls_player_step(player, NULL), LS_ERROR_DIVERGED);
    EXPECT_OK(ls_joint_get(ls_player_world(player), (ls_joint){5}, &joint));
    ck_assert(joint.body_a.key == BALL && joint.body_b.key == GROUND);

    const recording used = forge(original, swap_names, (const char *[]){"joint_create", "joint_cancel"});
    const recording unused = forge(original, swap_names, (const char *[]){"body_destroy", "body_explode"});
    ck_assert_int_eq(verify_bytes(used.bytes, used.size, NULL), LS_ERROR_UNSUPPORTED);
    ck_assert_uint_eq(verified(unused).steps, 1);
    ls_player_destroy(player);
    ls_replay_close(replay);
    free(original.bytes);
    free(swapped.bytes);
    free(used.bytes);
    free(unused.bytes);
}
END_TEST

static void follow_hashes_with(void *later_kind, uint32_t kind, ls_writer *encoded)
{
    if (kind != LS_KIND_HASH) return;
    ls_write_varint(encoded, *(const uint32_t *)later_kind);
    ls_write_span(encoded, "later", 5);
}

START_TEST(later_kinds_of_record_are_skipped_if_optional_and_refused_if_not)
{
    const recording original = record_game(keyframes_every(4), 0, 10);
    for (uint32_t kind = LS_KIND_INDEX + 1; kind < LS_KIND_COMMAND; ++kind) {
        if (kind >= LS_KIND_FIRST_OPTIONAL && kind <= LS_KIND_LAST_KNOWN) continue;
        const recording later = forge(original, follow_hashes_with, &kind);
        ck_assert_int_eq(verify_bytes(later.bytes, later.size, NULL), kind >= 16 ? LS_OK : LS_ERROR_UNSUPPORTED);
        free(later.bytes);
    }
    free(original.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, playing_gives_the_states_of_an_unrecorded_run_on_every_back_end);
    tcase_add_loop_test(tests, seeking_reaches_every_state_in_any_order_with_or_without_the_index, 0, 2);
    tcase_add_test(tests, info_counts_what_was_recorded);
    tcase_add_test(tests, a_step_shows_its_commands_inputs_and_marks);
    tcase_add_test(tests, a_restore_in_immediate_mode_is_played_as_a_jump);
    tcase_add_loop_test(tests, another_revision_is_approximate_between_keyframes_and_never_a_desync, 0, 2);
    tcase_add_test(tests, after_a_divergence_play_goes_on_and_recovers_at_the_next_keyframe);
    tcase_add_test(tests, commands_and_their_fields_are_mapped_by_name);
    tcase_add_test(tests, later_kinds_of_record_are_skipped_if_optional_and_refused_if_not);
}
