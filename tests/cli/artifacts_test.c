/* `faulty-lockstep` is the CI machine that fails and is then gone. `lockstep` is the programmer's. */
#include "games.h"

#define SPIN "body 17 \"crate\": angular_velocity.y is 0x3e4ccccd in "

/* The file has no trace, and no keyframe but the first, so the failing machine cannot name a field itself. */
static void fail_at_step_24(const char *environment)
{
    char command[128];
    write_recording("match.lsr", record_game(keyframes_every(0), 0, 40));
    (void)snprintf(command, sizeof command, "FAULT_STEP=24 %s faulty-lockstep verify match.lsr --artifacts ci/out",
                   environment);
    expect_status(1, command);
    EXPECT_TEXT(shell_output, "match.lsr: step 24: diverged");
    ck_assert_ptr_null(strstr(shell_output, "crate"));
}

static void expect_step_24_named(const char *command)
{
    expect_status(1, command);
    EXPECT_TEXT(shell_output, "step 24: diverged: the same state and commands");
    EXPECT_TEXT(shell_output, "step 24: " SPIN);
    ck_assert_msg(!strstr(shell_output, "inputs differ"), "%s", shell_output);
}

START_TEST(the_artifacts_name_the_field_against_the_original)
{
    fail_at_step_24("");
    ck_assert_ptr_null(strstr(shell_output, "run again"));
    expect_step_24_named("lockstep diff match.lsr ci/out/match-*.step-24.trace.lsr");
    expect_status(1, "lockstep diff match.lsr ci/out/*.after.lsr");
    EXPECT_TEXT(shell_output, "state 25: " SPIN);
    expect_status(1, "lockstep verify ci/out/*.trace.lsr");
    EXPECT_TEXT(shell_output, "step 24: body 17 \"crate\"");
    expect_ok("lockstep dump match.lsr --step 24 -o state.lsr && lockstep diff state.lsr ci/out/*.before.lsr");

    const cJSON *info = json_of("lockstep info ci/out/*.trace.lsr --json");
    ck_assert(number(info, "first_step") == 14 && number(info, "last_step") == 35 && number(info, "inputs") == 21);
    ck_assert_str_eq(member(member(info, "metadata"), "artifact_of")->valuestring, "match.lsr");
}
END_TEST

START_TEST(they_name_it_against_a_good_machines_on_a_machine_that_reproduces_neither)
{
    fail_at_step_24("");
    expect_ok("lockstep verify match.lsr --around 24 --artifacts good && rm match.lsr");
    expect_step_24_named("FAULT_STEP=20 faulty-lockstep diff good/*.trace.lsr ci/out/*.trace.lsr");
    expect_ok("lockstep diff good/*.before.lsr ci/out/*.before.lsr");
}
END_TEST

START_TEST(a_fault_that_does_not_repeat_is_kept_all_the_same)
{
    fail_at_step_24("FAULT_ONCE=1");
    EXPECT_TEXT(shell_output, "another result when it was run again");
    expect_status(1, "lockstep diff match.lsr ci/out/*.after.lsr");
    EXPECT_TEXT(shell_output, "state 25: " SPIN);
}
END_TEST

/* A player that diverges takes up the file's state wherever the file has one. */
START_TEST(the_trace_stays_this_machines_own_past_the_files_keyframes_and_traces)
{
    ls_recorder_def def = keyframes_every(5);
    def.trace = (uint32_t)_i;
    write_recording("match.lsr", record_game(def, 0, 40));
    expect_status(1, "FAULT_STEP=24 faulty-lockstep verify match.lsr --artifacts out");
    expect_step_24_named("lockstep diff match.lsr out/*.trace.lsr");
    ck_assert_double_eq(number(json_of("lockstep info out/*.trace.lsr --json"), "restores"), 0);
}
END_TEST

/* Three passes start from one state with other guesses, and only the second comes as far as step 24. */
START_TEST(after_rollbacks_the_trace_is_compared_with_its_own_pass)
{
    ls_world *world = game_create();
    game_run_to(world, NULL, _i ? 20 : 10);
    ls_recorder *recorder = start_recording(world, keyframes_every(0));
    game_run_to(world, recorder, 20);
    ls_snapshot *snapshot = NULL;
    EXPECT_OK(ls_world_save(world, &snapshot));
    for (uint32_t pass = 0; pass < 3; ++pass) {
        if (pass) EXPECT_OK(ls_world_restore(world, snapshot));
        for (int step = 0; step < (pass == 1 ? 7 : 3); ++step) game_step(world, recorder, pass);
    }
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    write_recording("match.lsr", finish_recording(recorder));
    expect_status(1, "FAULT_STEP=24 faulty-lockstep verify match.lsr --artifacts out");
    expect_step_24_named("lockstep diff match.lsr out/*.trace.lsr");
    expect_status(1, "lockstep diff out/*.trace.lsr match.lsr");
    EXPECT_TEXT(shell_output, "step 24: body 17");
}
END_TEST

START_TEST(equal_names_do_not_collide_and_artifacts_are_not_taken_for_inputs)
{
    write_games();
    expect_ok("mkdir -p r/a r/b r/out && cp good.lsr r/out && cp diverged.lsr r/a/x.lsr && cp diverged.lsr r/b/x.lsr");
    for (int run = 0; run < 2; ++run) {
        expect_status(1, "lockstep verify r --jobs 3 --artifacts r/out");
        EXPECT_TEXT(shell_output, "3 files: 1 ok, 2 diverged");
        EXPECT_OUTPUT(0, "ls r/out | grep -c ^x-", "6\n");
    }
    expect_status(2, "lockstep verify r r/out --artifacts r/out");
    EXPECT_TEXT(shell_errors, "could overwrite the input");
}
END_TEST

START_TEST(artifacts_that_cannot_be_written_hide_no_divergence)
{
    write_games();
    expect_status(2, "ulimit -f 2; lockstep verify diverged.lsr --artifacts out");
    EXPECT_TEXT(shell_output, "diverged.lsr: step 14: diverged");
    EXPECT_TEXT(shell_errors, "not all its artifacts were kept: out/diverged-");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_test(tests, the_artifacts_name_the_field_against_the_original);
    tcase_add_test(tests, they_name_it_against_a_good_machines_on_a_machine_that_reproduces_neither);
    tcase_add_test(tests, a_fault_that_does_not_repeat_is_kept_all_the_same);
    tcase_add_loop_test(tests, the_trace_stays_this_machines_own_past_the_files_keyframes_and_traces, 0, 2);
    tcase_add_loop_test(tests, after_rollbacks_the_trace_is_compared_with_its_own_pass, 0, 2);
    tcase_add_test(tests, equal_names_do_not_collide_and_artifacts_are_not_taken_for_inputs);
    tcase_add_test(tests, artifacts_that_cannot_be_written_hide_no_divergence);
}
