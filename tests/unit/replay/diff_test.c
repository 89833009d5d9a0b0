#include "forge.h"

#define SPIN_LINE "body 17 \"crate\": angular_velocity.y is 0x3e4ccccd "

/* Frees both. */
static ls_difference diff_of(recording first, recording second)
{
    const ls_difference difference = difference_of(first, second);
    free(first.bytes);
    free(second.bytes);
    return difference;
}

static recording plain(uint64_t first, uint64_t last)
{
    return record_game(keyframes_every(10), first, last);
}

typedef void deed(ls_world *world, ls_recorder *recorder, int side);

/* The deed comes before step 12, or before the recording if `at_start`. */
static recording record_with(deed *act, int side, bool at_start)
{
    ls_world *world = game_create();
    if (at_start) act(world, NULL, side);
    ls_recorder *recorder = start_recording(world, keyframes_every(10));
    game_run_to(world, recorder, 12);
    if (!at_start) act(world, recorder, side);
    game_run_to(world, recorder, 25);
    ls_world_destroy(world);
    return finish_recording(recorder);
}

static ls_difference diff_with(deed *act, bool at_start)
{
    return diff_of(record_with(act, 0, at_start), record_with(act, 1, at_start));
}

static void damp_crate(ls_world *world, ls_recorder *recorder, int side)
{
    (void)recorder;
    EXPECT_OK(ls_body_set_damping(world, body_of(BOX), 0, 0));
    EXPECT_OK(ls_body_set_damping(world, body_of(CRATE), side ? 0x1.000006p0f : 1, 0));
}

static void create_in_either_order(ls_world *world, ls_recorder *recorder, int side)
{
    (void)recorder;
    for (int i = 0; i < 2; ++i)
        add_body(world, 50 + (i ^ side), LS_BODY_STATIC, NULL, 30, 30 + (i ^ side), ls_shape_sphere(1));
}

static void create_on_one_side(ls_world *world, ls_recorder *recorder, int side)
{
    (void)recorder;
    if (side) add_body(world, 50, LS_BODY_STATIC, "\x1b[31mred", 30, 30, ls_shape_sphere(1));
}

static void press(ls_world *world, ls_recorder *recorder, int side)
{
    (void)world;
    EXPECT_OK(ls_recorder_input(recorder, 1, side ? "AC" : "AB", 2));
}

static void restore_on_one_side(ls_world *world, ls_recorder *recorder, int side)
{
    (void)recorder;
    ls_snapshot *snapshot = NULL;
    if (side) ck_assert(ls_world_save(world, &snapshot) == LS_OK && ls_world_restore(world, snapshot) == LS_OK);
    ls_snapshot_destroy(snapshot);
}

START_TEST(keyframes_traces_and_modes_make_no_difference)
{
    ls_recorder_def def = keyframes_every(7);
    def.trace = 1;
    def.mode = LS_RECORD_CONFIRMED;
    ck_assert_uint_eq(diff_of(plain(0, 30), record_game(def, 0, 30)).kind, LS_DIFFERENCE_NONE);
}
END_TEST

START_TEST(another_starting_state_is_named_to_the_field)
{
    const ls_difference found = diff_with(damp_crate, true);
    ck_assert(found.kind == LS_DIFFERENCE_START && found.state == 0 && found.objects == 1 && found.key == CRATE);
    ck_assert(found.bits[0] == 0x3f800000 && found.bits[1] == 0x3f800003 && found.ulps == 3);
    ck_assert_str_eq(found.section, "bodies");
    ck_assert_str_eq(found.name, "crate");
    ck_assert_str_eq(found.field, "linear_damping");
    ck_assert_str_eq(found.text, "state 0: the starting states differ\n"
                                 "state 0: body 17 \"crate\": linear_damping is 0x3f800000 in a.lsr, 0x3f800003 in "
                                 "b.lsr (3 ulps): 1 against 1.0000004\n");
}
END_TEST

START_TEST(another_command_is_named_with_its_step_and_what_it_changed)
{
    const ls_difference found = diff_with(damp_crate, false);
    ck_assert(found.kind == LS_DIFFERENCE_COMMANDS && found.step == 12 && found.command == 1 && found.state == 13);
    ck_assert(found.key == CRATE && found.ulps == 3);
    EXPECT_TEXT(found.text, "step 12: the commands differ, at command 1, in linear_damping (3 ulps)");
    EXPECT_TEXT(found.text, "in b.lsr: body_set_damping body=17 linear_damping=1.0000004 angular_damping=0");
}
END_TEST

START_TEST(an_object_on_one_side_is_named_safely)
{
    const ls_difference found = diff_with(create_on_one_side, false);
    ck_assert(found.kind == LS_DIFFERENCE_COMMANDS && found.key == 50 && found.objects == 3 && !found.field[0]);
    EXPECT_TEXT(found.text, "step 12: body 50 \"?[31mred\": exists only in b.lsr");
    EXPECT_TEXT(found.text, "shape of body 50 \"?[31mred\", number 1: exists only in b.lsr");
    ck_assert(!strchr(found.text, '\x1b') && !strchr(found.name, '\x1b'));
}
END_TEST

START_TEST(differences_that_leave_the_states_equal_are_told_as_such)
{
    ls_difference found = diff_with(create_in_either_order, false);
    ck_assert(found.kind == LS_DIFFERENCE_COMMANDS && found.step == 12 && found.objects == 0);
    EXPECT_TEXT(found.text, "every state hash that both have is equal");
    found = diff_with(press, false);
    ck_assert(found.kind == LS_DIFFERENCE_INPUTS && found.step == 12 && found.command == 0);
    EXPECT_TEXT(found.text, "in b.lsr: channel 1, 2 bytes; from byte 0: 41 43");
    found = diff_with(restore_on_one_side, false);
    ck_assert(found.kind == LS_DIFFERENCE_COMMANDS && found.step == 12);
    EXPECT_TEXT(found.text, "it runs in a.lsr, and is replaced by a restore in b.lsr");
}
END_TEST

START_TEST(other_lengths_and_revisions_are_not_divergences)
{
    ls_difference found = diff_of(plain(0, 30), plain(0, 22));
    ck_assert(found.kind == LS_DIFFERENCE_LENGTH && found.step == 22);
    found = diff_of(plain(17, 31), plain(0, 31));
    ck_assert_uint_eq(found.kind, LS_DIFFERENCE_LENGTH);
    EXPECT_TEXT(found.text, "a.lsr runs from state 17 to state 31");
    recording cut = plain(0, 30);
    cut.size = cut.size * 3 / 5;
    ck_assert_uint_eq(diff_of(cut, plain(0, 30)).kind, LS_DIFFERENCE_LENGTH);
    ck_assert_uint_eq(diff_of(plain(0, 5), plain(9, 12)).kind, LS_DIFFERENCE_START);
    const recording original = record_miscalculation(keyframes_every(10), 3, 30);
    ck_assert_uint_eq(diff_of(plain(0, 30), forge(original, raise_revision, NULL)).kind, LS_DIFFERENCE_REVISION);
    free(original.bytes);
}
END_TEST

/* What the miscalculating machine recorded at step 14, and the state whose fields that lets a report show. */
static const struct {
    uint32_t keyframe_interval, trace;
    uint64_t watched, state;
} evidence[] = {{0, 1, 0, 15}, {0, 1, CRATE, 15}, {15, 0, 0, 15}, {10, 0, 0, 20}, {10, 1, BOX, 20}, {0, 0, 0, 0}};

static recording miscalculation(int which)
{
    ls_recorder_def def = keyframes_every(evidence[which].keyframe_interval);
    def.trace = evidence[which].trace;
    def.watched = &(ls_body){evidence[which].watched};
    def.watched_count = evidence[which].watched != 0;
    return record_miscalculation(def, 14, 30);
}

static void expect_divergence(const ls_difference *found, int which)
{
    ck_assert(found->kind == LS_DIFFERENCE_DIVERGENCE && found->step == 14);
    ck_assert_uint_eq(found->state, evidence[which].state);
    ck_assert_uint_eq(found->key, evidence[which].state ? CRATE : 0);
    ck_assert_uint_eq(found->objects, evidence[which].state != 0);
    ck_assert_int_eq(strstr(found->text, "--from 14 --to 15 --trace -o") != NULL, evidence[which].state != 15);
}

START_TEST(a_divergence_between_files_is_named_as_far_as_they_allow)
{
    const ls_difference found = diff_of(record_game(keyframes_every(7), 0, 30), miscalculation(_i));
    expect_divergence(&found, _i);
    EXPECT_TEXT(found.text, "this machine reproduces it\nb.lsr");
    EXPECT_TEXT(found.text, "this machine does not reproduce it");
    if (found.state) EXPECT_TEXT(found.text, SPIN_LINE "in a.lsr, 0x3e4cccce in b.lsr (1 ulp)");
}
END_TEST

static void count_steps(void *last, uint64_t done, uint64_t total)
{
    EXPECT(done == ++*(uint64_t *)last && total == 30);
}

START_TEST(a_failed_verification_is_named_as_far_as_the_file_allows)
{
    const recording made = miscalculation(_i);
    ls_replay *replay = open_recording(made, "match.lsr");
    ls_difference found = {.size = sizeof found};
    ls_error error;
    uint64_t done = 0;
    ls_verify_def def = ls_verify_default();
    def.progress = (ls_progress){&done, count_steps};
    ck_assert_int_eq(ls_replay_verify(replay, &def, NULL, &found, &error), LS_ERROR_DIVERGED);
    ck_assert_uint_eq(done, 14);
    EXPECT_TEXT(error.message, "match.lsr: step 14: the state hash is");
    expect_divergence(&found, _i);
    if (found.state == 15)
        EXPECT_TEXT(found.text, "match.lsr: step 14: " SPIN_LINE "here, 0x3e4cccce in the file (1 ulp)");
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, keyframes_traces_and_modes_make_no_difference);
    tcase_add_test(tests, another_starting_state_is_named_to_the_field);
    tcase_add_test(tests, another_command_is_named_with_its_step_and_what_it_changed);
    tcase_add_test(tests, an_object_on_one_side_is_named_safely);
    tcase_add_test(tests, differences_that_leave_the_states_equal_are_told_as_such);
    tcase_add_test(tests, other_lengths_and_revisions_are_not_divergences);
    tcase_add_loop_test(tests, a_divergence_between_files_is_named_as_far_as_they_allow, 0, LS_COUNT_OF(evidence));
    tcase_add_loop_test(tests, a_failed_verification_is_named_as_far_as_the_file_allows, 0, LS_COUNT_OF(evidence));
}
