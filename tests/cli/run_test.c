#include "shell.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const cJSON *body_at(const cJSON *result, int index)
{
    return cJSON_GetArrayItem(member(result, "bodies"), index);
}

static double part(const cJSON *body, const char *vector, int index)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(member(body, vector), index));
}

START_TEST(a_body_falls_at_g_t_and_bodies_are_listed_by_key)
{
    const cJSON *result =
        json_of("echo '{\"steps\": 60, \"bodies\": [{\"key\": 9}, {\"key\": 4, \"type\": \"static\"}]}'"
                "| lockstep run /dev/stdin --json");
    ck_assert_double_eq(number(result, "steps"), 60);
    ck_assert_double_gt(number(result, "step_ms"), 0);
    ck_assert_uint_eq(strspn(member(result, "hash")->valuestring, "0123456789abcdef"), 16);
    ck_assert_double_eq(number(body_at(result, 0), "key"), 4);
    ck_assert_double_eq_tol(part(body_at(result, 1), "velocity", 1), -9.81, 1e-3);
    ck_assert_double_eq_tol(part(body_at(result, 1), "position", 1), -9.81 / 2, 0.05);
    ck_assert(cJSON_IsFalse(member(body_at(result, 1), "asleep")));
    ck_assert_str_eq(shell_errors, "");
}
END_TEST

START_TEST(numbers_are_printed_exactly)
{
    expect_ok("echo '{\"origin\": [-9e8, 0.1, 0], \"bodies\": [{\"position\": [0.0000000002, 0.3, 123456.7890123453],"
              "\"velocity\": [64.00001, 0, 0]}]}' > far.json");
    const cJSON *body = body_at(json_of("lockstep run far.json --steps 0 --json"), 0);
    ck_assert_double_eq(part(body, "position", 0), 2e-10);
    ck_assert_double_eq(part(body, "position", 1), 0.3);
    ck_assert_double_eq_tol(part(body, "position", 2), 123456.7890123453, 2.4e-10);
    ck_assert_float_eq((float)part(body, "velocity", 0), 0x1.000002p6f);
    EXPECT_TEXT(shell_output, "\"key\": 922337203685477");
}
END_TEST

static void expect_no_controls(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; ++at)
        ck_assert_msg((*at >= ' ' || *at == '\n') && *at != 0x7f && *at != 0x9b, "byte %#x in: %s", *at, text);
}

START_TEST(names_survive_json_and_cannot_control_a_terminal)
{
    expect_ok("printf %s '{\"bodies\": [{\"name\": \"\\u00e9\\\"\\\\%s\\u001b[2J\\n\\u007f\\u009b\"}]}' > \"$(printf "
              "'e\\033\\233.json')\"");
    const cJSON *body = body_at(json_of("lockstep run e*.json --json -o e.lsr"), 0);
    ck_assert_str_eq(member(body, "name")->valuestring, "\xc3\xa9\"\\%s\x1b[2J\n\x7f\xc2\x9b");
    expect_no_controls(shell_output);
    expect_ok("lockstep run e*.json && lockstep bench e*.json && lockstep bench e*.json --json &&"
              "lockstep dump e.lsr && lockstep info e.lsr && lockstep info e.lsr --json");
    expect_no_controls(shell_output);
    expect_status(2, "printf %s '{\"\\u001b[2J\\u009b\": 1}' | lockstep run /dev/stdin");
    expect_no_controls(shell_errors);
}
END_TEST

START_TEST(scale_and_seed_reach_a_built_in_scene)
{
    const cJSON *first = json_of("lockstep run pile --scale 0.01 --steps 0 --json");
    const cJSON *second = json_of("lockstep run pile --scale 0.01 --steps 0 --json --seed 2");
    ck_assert_int_eq(cJSON_GetArraySize(member(first, "bodies")), 5 + 40);
    ck_assert_str_ne(member(first, "hash")->valuestring, member(second, "hash")->valuestring);
    expect_ok("lockstep run s.json --backend scalar --threads 3");
    EXPECT_TEXT(shell_output, "(scalar, 3 threads)");
}
END_TEST

START_TEST(a_new_recording_replaces_the_old_through_a_link_too)
{
    expect_ok(
        "echo old > real.lsr && chmod 600 real.lsr && ln -s real.lsr link.lsr && lockstep run s.json -o link.lsr");
    expect_ok("test -L link.lsr && lockstep verify --strict real.lsr > /dev/null && ls");
    ck_assert_str_eq(shell_output, "link.lsr\nreal.lsr\ns.json\n");
    expect_ok("ls -l real.lsr");
    EXPECT_TEXT(shell_output, "-rw-------");
}
END_TEST

/* Runs until the recording has grown well past its opening keyframe. */
#define START_ENDLESS_RECORDING                                     \
    "lockstep run chain --steps 1000000000 -o long.lsr & child=$!;" \
    "until [ \"$(cat long.lsr 2> /dev/null | wc -c)\" -gt 20000 ]; do kill -0 $child || exit; sleep 0.05; done;"

START_TEST(a_killed_run_leaves_a_replay_that_verifies)
{
    expect_status(128 + 9, START_ENDLESS_RECORDING "kill -KILL $child; wait $child");
    const cJSON *info = json_of("lockstep info long.lsr --json");
    ck_assert(cJSON_IsFalse(member(info, "complete")));
    ck_assert_double_gt(number(info, "steps"), 0);
    expect_ok("lockstep verify long.lsr");
}
END_TEST

START_TEST(an_interrupted_run_completes_its_recording)
{
    expect_status(128 + 15, "echo old > long.lsr;" START_ENDLESS_RECORDING "kill -TERM $child; wait $child");
    EXPECT_TEXT(shell_errors, "interrupted");
    expect_ok("lockstep verify --strict long.lsr > /dev/null && ls");
    ck_assert_str_eq(shell_output, "long.lsr\ns.json\n");
}
END_TEST

START_TEST(the_progress_bar_is_for_terminals_only)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    ck_assert(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    char command[128];
    (void)snprintf(command, sizeof command, "timeout 2 lockstep run chain --steps 1000000000 2> %s", ptsname(terminal));
    expect_status(124, command);
    char shown[128] = {0};
    ck_assert_int_gt(read(terminal, shown, sizeof shown - 1), 0);
    EXPECT_TEXT(shown, "\rsimulating [");
    close(terminal);
    expect_status(124, "timeout 1 lockstep run chain --steps 1000000000");
    ck_assert_str_eq(shell_errors, "");
}
END_TEST

START_TEST(bench_times_the_run_that_run_makes)
{
    const cJSON *run = json_of("lockstep run heap --steps 50 --json");
    const cJSON *scenes = member(json_of("lockstep bench s.json heap --steps 50 --json"), "scenes");
    ck_assert_int_eq(cJSON_GetArraySize(scenes), 2);
    const cJSON *heap = cJSON_GetArrayItem(scenes, 1);
    ck_assert_str_eq(member(heap, "hash")->valuestring, member(run, "hash")->valuestring);
    static const char *const parts[] = {"broad_phase_ms", "narrow_phase_ms", "islands_ms",
                                        "solve_ms",       "finish_ms",       "hash_ms"};
    double sum = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; ++i) sum += number(heap, parts[i]);
    ck_assert(sum > 0 && sum <= number(heap, "step_ms") + 1e-5);
    ck_assert(number(heap, "save_ms") > 0 && number(heap, "restore_ms") > 0);
    expect_ok("lockstep bench --scale 0.01 --steps 1");
    EXPECT_TEXT(shell_output, " pyramids\n");
    EXPECT_TEXT(shell_output, " chain\n");
}
END_TEST

START_TEST(a_scene_in_immediate_mode_is_recorded_and_its_arrays_are_verified)
{
    expect_ok("lockstep run immediate --steps 20 -o i.lsr && lockstep verify i.lsr --backend scalar --json");
    EXPECT_TEXT(shell_output, "\"unchecked_game_hashes\": 0");
    expect_ok("lockstep info i.lsr");
    EXPECT_TEXT(shell_output, "20 game hashes");
    expect_status(2, "lockstep bench immediate");
    EXPECT_TEXT(shell_errors, "immediate mode has no stages");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_test(tests, a_body_falls_at_g_t_and_bodies_are_listed_by_key);
    tcase_add_test(tests, numbers_are_printed_exactly);
    tcase_add_test(tests, names_survive_json_and_cannot_control_a_terminal);
    tcase_add_test(tests, scale_and_seed_reach_a_built_in_scene);
    tcase_add_test(tests, a_new_recording_replaces_the_old_through_a_link_too);
    tcase_add_test(tests, a_killed_run_leaves_a_replay_that_verifies);
    tcase_add_test(tests, an_interrupted_run_completes_its_recording);
    tcase_add_test(tests, the_progress_bar_is_for_terminals_only);
    tcase_add_test(tests, a_scene_in_immediate_mode_is_recorded_and_its_arrays_are_verified);
    tcase_add_test(tests, bench_times_the_run_that_run_makes);
}
