#include "shell.h"

#include <stdio.h>

#define RECORD "lockstep run s.json -o a.lsr"

static void expect_same_state(const cJSON *a, const cJSON *b)
{
    ck_assert_str_eq(member(a, "hash")->valuestring, member(b, "hash")->valuestring);
    ck_assert(cJSON_Compare(member(a, "bodies"), member(b, "bodies"), 1));
}

START_TEST(a_recording_verifies_on_every_back_end)
{
    expect_ok(RECORD " && lockstep backends | grep -x scalar");
    expect_ok("for name in $(lockstep backends); do lockstep verify a.lsr --backend $name --threads 3 || exit; done");
    EXPECT_TEXT(shell_output, "a.lsr: ok, 300 steps\n");
    ck_assert_str_eq(shell_errors, "");
}
END_TEST

START_TEST(info_counts_what_the_scene_holds)
{
    expect_ok(RECORD " --trace");
    const cJSON *info = json_of("lockstep info a.lsr --json");
    ck_assert_double_eq(number(info, "steps"), 300);
    ck_assert_double_eq(number(info, "commands"), 3); /* an impulse, a body and its shape */
    ck_assert_double_eq(number(info, "assets"), 1);
    ck_assert(cJSON_IsTrue(member(info, "complete")) && cJSON_IsTrue(member(info, "trace")));
    ck_assert_str_eq(member(member(info, "metadata"), "scene")->valuestring, "s.json");
    ck_assert_double_eq(number(info, "file_bytes"), cJSON_GetNumberValue(json_of("wc -c < a.lsr")));
}
END_TEST

START_TEST(dump_prints_what_a_run_that_stops_there_prints)
{
    static const int steps[] = {0, 30, 31, 121, 300};
    expect_ok(
        "sed 's/\"steps\"/\"origin\": [5e6, -70001.3, 0.1], &/' s.json > far.json && lockstep run far.json -o a.lsr");
    for (size_t i = 0; i < sizeof steps / sizeof *steps; ++i) {
        char command[128];
        (void)snprintf(command, sizeof command, "lockstep run far.json --steps %d --json", steps[i]);
        const cJSON *run = json_of(command);
        (void)snprintf(command, sizeof command, "lockstep dump a.lsr --step %d --json -o state.lsr", steps[i]);
        expect_same_state(json_of(command), run);
        expect_same_state(json_of("lockstep dump state.lsr --json"), run);
        ck_assert_double_eq(number(json_of("lockstep info state.lsr --json"), "steps"), 0);
    }
    const cJSON *near = json_of("lockstep run s.json --json");
    ck_assert(cJSON_Compare(member(near, "bodies"), member(json_of("lockstep dump a.lsr --json"), "bodies"), 1));
}
END_TEST

START_TEST(diff_names_the_step_and_the_body_of_one_changed_bit)
{
    expect_ok(RECORD
              " && lockstep run s.json --backend scalar --threads 2 -o same.lsr && lockstep diff a.lsr same.lsr");
    expect_ok("sed 's/\\[64,/[64.00001,/' s.json > b.json && lockstep run b.json -o b.lsr");
    expect_status(1, "lockstep diff a.lsr b.lsr");
    EXPECT_TEXT(shell_output, "step 30");
    EXPECT_TEXT(shell_output, "\"ball\"");
    expect_status(1, "lockstep run s.json --steps 299 -o short.lsr && lockstep diff a.lsr short.lsr");
}
END_TEST

START_TEST(a_replay_cut_short_is_a_warning_unless_strict)
{
    static const char *const commands[] = {"verify", "info", "dump", "diff cut.lsr"};
    expect_ok(RECORD " && head -c $(($(wc -c < a.lsr) - 500)) a.lsr > cut.lsr");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; ++i) {
        char command[128];
        (void)snprintf(command, sizeof command, "lockstep %s cut.lsr", commands[i]);
        expect_ok(command);
        EXPECT_TEXT(shell_errors, "warning: cut.lsr: cut short");
        (void)snprintf(command, sizeof command, "lockstep %s cut.lsr --strict", commands[i]);
        expect_status(2, command);
        ck_assert_str_eq(shell_output, "");
    }
}
END_TEST

START_TEST(a_damaged_replay_is_bad_input_and_the_others_are_still_verified)
{
    expect_ok(RECORD " && cp a.lsr bad.lsr && printf damage | dd of=bad.lsr bs=1 seek=3000 conv=notrunc");
    expect_status(2, "lockstep verify bad.lsr a.lsr");
    EXPECT_TEXT(shell_errors, "bad.lsr");
    ck_assert_str_eq(shell_output, "a.lsr: ok, 300 steps\n2 files: 1 ok, 1 refused\n");
    expect_status(2, "lockstep diff a.lsr bad.lsr");
    expect_status(2, "lockstep dump bad.lsr");
    expect_status(2, "lockstep info bad.lsr");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_test(tests, a_recording_verifies_on_every_back_end);
    tcase_add_test(tests, info_counts_what_the_scene_holds);
    tcase_add_test(tests, dump_prints_what_a_run_that_stops_there_prints);
    tcase_add_test(tests, diff_names_the_step_and_the_body_of_one_changed_bit);
    tcase_add_test(tests, a_replay_cut_short_is_a_warning_unless_strict);
    tcase_add_test(tests, a_damaged_replay_is_bad_input_and_the_others_are_still_verified);
}
