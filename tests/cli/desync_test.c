/* `miscompiled-lockstep` has a solver whose sums the compiler was allowed to reorder. Each machine has a folder. */
#include "games.h"

#include <inttypes.h>

enum { COMMAND_SIZE = 1000 };

/* The crate lands after some forty steps, in which there is little to miscalculate. */
static const char scene[] =
    "{\"steps\": 60, \"bodies\": ["
    "{\"key\": 1, \"name\": \"floor\", \"type\": \"static\", \"shapes\": [{\"plane\": true}]},"
    "{\"key\": 17, \"name\": \"crate\", \"position\": [0, 3, 0], \"shapes\": [{\"box\": [0.5, 0.5, 0.5]}]}]}";

/* Owes nothing to the replay code: the first step after which two plain runs print other hashes. */
static uint64_t first_miscalculated_step(void)
{
    for (uint64_t step = 0; step < 60; ++step) {
        char command[COMMAND_SIZE];
        (void)snprintf(command, sizeof command,
                       "for p in lockstep miscompiled-lockstep; do $p run drop.json --steps %" PRIu64
                       " | grep hash; done | uniq | wc -l",
                       step + 1);
        expect_ok(command);
        if (strtol(shell_output, NULL, 10) == 2) return step;
    }
    ck_abort_msg("the miscompiled program computes what the sound one does");
    return 0;
}

/* The line of the last report that is that many commands down. */
static void copy_command(int skipped, char command[COMMAND_SIZE])
{
    const char *line = shell_output;
    for (int i = 0; i <= skipped; ++i) {
        line = strstr(line + 1, "\n  lockstep ");
        ck_assert_msg(line != NULL, "too few commands in %s", shell_output);
    }
    (void)snprintf(command, COMMAND_SIZE, "%.*s", (int)strcspn(line + 3, "\n"), line + 3);
}

/* Runs a command as it was printed, with the program that the prefix names, and brings back what it writes. */
static void run_there(const char *folder, const char *prefix, const char *command)
{
    char script[2 * COMMAND_SIZE];
    (void)snprintf(script, sizeof script, "cd %s && %s%s && mv ./*.step-*.lsr ..", folder, prefix, command);
    expect_ok(script);
    EXPECT_TEXT(shell_output, "agrees");
}

static void expect_fields_at(uint64_t step)
{
    char expected[64];
    (void)snprintf(expected, sizeof expected, "step %" PRIu64 ": diverged", step);
    EXPECT_TEXT(shell_output, expected);
    (void)snprintf(expected, sizeof expected, "step %" PRIu64 ": body ", step);
    const char *line = strstr(shell_output, expected);
    ck_assert_msg(line != NULL, "no body is named in %s", shell_output);
    char name[32], field[64];
    ck_assert_msg(sscanf(line, "step %*[0-9]: body %*[0-9] \"%31[^\"]\": %63s is 0x", name, field) == 2, "%s", line);
    EXPECT_TEXT(line, " ulp");
    ck_assert_ptr_null(strstr(shell_output, "rerecord"));
}

START_TEST(a_miscompiled_build_is_traced_to_the_field_by_the_commands_that_are_printed)
{
    write_recording("drop.json", copy_of(scene, sizeof scene - 1));
    const uint64_t step = first_miscalculated_step();
    char there[COMMAND_SIZE], here[COMMAND_SIZE];
    /* A name that a shell would split, expand and take for an option. */
    expect_ok("lockstep run drop.json -o ours.lsr && mkdir theirs && "
              "miscompiled-lockstep run drop.json -o \"theirs/-it's \\$(touch x) *.lsr\"");
    expect_status(1, _i ? "lockstep diff ours.lsr theirs/*.lsr" : "lockstep verify theirs/*.lsr");
    ck_assert_ptr_null(strstr(shell_output, " ulp"));
    copy_command(0, there);
    copy_command(1, here);
    run_there("theirs", "miscompiled-", there);
    expect_status(1, here);
    expect_fields_at(step);
    expect_ok("test ! -e theirs/x");

    const char *platform = member(json_of("lockstep info ours.lsr --json"), "platform")->valuestring;
    expect_status(1, here);
    const char *first = strstr(shell_output, platform);
    ck_assert_msg(first && strstr(first + 1, platform), "two platforms are not named in %s", shell_output);
}
END_TEST

START_TEST(a_machine_that_reproduces_neither_asks_both)
{
    char commands[3][COMMAND_SIZE];
    expect_ok("mkdir a b");
    write_recording("sound.lsr", record_game(keyframes_every(0), 0, 40));
    expect_ok("cp sound.lsr a/match.lsr && FAULT_STEP=24 faulty-lockstep rerecord sound.lsr -o b/match.lsr");
    EXPECT_TEXT(shell_output, "differs   from sound.lsr, first in step 24");
    EXPECT_TEXT(shell_errors, "do not compute what sound.lsr recorded");
    expect_status(1, "miscompiled-lockstep diff a/match.lsr b/match.lsr");
    for (int i = 0; i < 3; ++i) copy_command(i, commands[i]);
    run_there("a", "", commands[0]);
    run_there("b", "FAULT_STEP=24 faulty-", commands[1]);
    char script[2 * COMMAND_SIZE];
    (void)snprintf(script, sizeof script, "miscompiled-%s", commands[2]);
    expect_status(1, script);
    expect_fields_at(24);
}
END_TEST

/* Three passes run step 24, of which only the second is miscalculated. */
START_TEST(after_rollbacks_a_range_of_one_step_covers_the_pass_that_diverged)
{
    for (int faulty = 0; faulty < 2; ++faulty) {
        ls_world *world = game_create();
        ls_recorder *recorder = start_recording(world, keyframes_every(0));
        ls_snapshot *snapshot = NULL;
        game_run_to(world, recorder, 20);
        EXPECT_OK(ls_world_save(world, &snapshot));
        for (uint32_t pass = 0; pass < 3; ++pass) {
            if (pass) EXPECT_OK(ls_world_restore(world, snapshot));
            game_run_to(world, recorder, 24);
            if (faulty && pass == 1) miscalculate(world, recorder);
            game_run_to(world, recorder, 27);
        }
        ls_snapshot_destroy(snapshot);
        ls_world_destroy(world);
        write_recording(faulty ? "theirs.lsr" : "ours.lsr", finish_recording(recorder));
    }
    expect_ok("lockstep trim theirs.lsr --from 24 --to 25 -o piece.lsr");
    expect_status(1, "lockstep diff ours.lsr piece.lsr");
    EXPECT_TEXT(shell_output, "step 24: diverged");
    expect_status(1, "lockstep diff --overlap ours.lsr piece.lsr");
}
END_TEST

START_TEST(a_part_of_a_replay_differs_from_the_whole_unless_only_the_overlap_is_compared)
{
    expect_ok("lockstep run pile --scale 0.002 --steps 12 -o whole.lsr && "
              "lockstep trim whole.lsr --from 8 -o late.lsr && lockstep trim whole.lsr --to 4 -o early.lsr");
    expect_status(1, "lockstep diff whole.lsr late.lsr");
    expect_ok("lockstep diff --overlap whole.lsr late.lsr && lockstep diff --overlap early.lsr whole.lsr");
    expect_status(1, "lockstep diff --overlap early.lsr late.lsr");
}
END_TEST

START_TEST(verify_says_that_it_did_not_check_the_game_hashes)
{
    for (uint64_t side = 0; side < 2; ++side) {
        ls_world *world = game_create();
        ls_recorder *recorder = start_recording(world, keyframes_every(0));
        for (uint64_t step = 0; step < 9; ++step) {
            EXPECT_OK(ls_recorder_game_hash(recorder, "score", step < 6 ? 0 : side));
            game_step(world, recorder, 0);
        }
        ls_world_destroy(world);
        write_recording(side ? "b.lsr" : "a.lsr", finish_recording(recorder));
    }
    EXPECT_OUTPUT(
        0, "lockstep verify b.lsr",
        "b.lsr: ok, 9 steps\nb.lsr: 9 game hashes not checked; only `lockstep diff` and the game can compare them\n");
    const cJSON *files = member(json_of("lockstep verify b.lsr --from 5 --json"), "files");
    ck_assert_double_eq(number(files->child, "unchecked_game_hashes"), 4);
    expect_status(1, "lockstep diff a.lsr b.lsr");
    EXPECT_TEXT(shell_output, "step 6: a desync in the game's logic");
}
END_TEST

START_TEST(trim_and_rerecord_say_what_they_wrote_and_spare_every_file_if_refused)
{
    write_games();
    EXPECT_OUTPUT(0, "lockstep trim good.lsr --from 17 --to 33 -o out.lsr && lockstep verify out.lsr",
                  "out.lsr: 16 steps, from state 17 to state 33\nout.lsr: ok, 16 steps\n");
    expect_ok("lockstep trim other.lsr --from 17 -o out.lsr");
    EXPECT_TEXT(shell_errors, "starts at the keyframe before it");
    expect_status(3, "lockstep verify out.lsr");
    expect_ok("lockstep rerecord other.lsr -o out.lsr && lockstep diff out.lsr good.lsr");
    EXPECT_TEXT(shell_output, "carried over from");

    expect_ok(
        "mkfifo pipe && { cat pipe >piped.lsr & } && lockstep trim good.lsr -o pipe && wait && cmp piped.lsr good.lsr");
    expect_ok("cp out.lsr kept.lsr && ln -s out.lsr link.lsr");
    static const char *const refusals[][2] = {
        {"lockstep trim out.lsr -o link.lsr", "would overwrite the input"},
        {"lockstep trim good.lsr", "needs -o FILE"},
        {"lockstep trim good.lsr --from 41 -o out.lsr", "nothing in that range"},
        {"lockstep rerecord good.lsr --from 5 --to 5 -o out.lsr", "leaves no step"},
        {"lockstep rerecord cut.lsr --strict -o out.lsr", "cut short"},
        {"lockstep trim good.lsr -o missing/out.lsr", "missing/out.lsr"},
        {"ulimit -f 2; lockstep trim good.lsr -o out.lsr", "out.lsr: "},
        {"ulimit -f 2; lockstep rerecord good.lsr -o out.lsr", "out.lsr: "}};
    for (size_t i = 0; i < LS_COUNT_OF(refusals); ++i) {
        expect_status(2, refusals[i][0]);
        EXPECT_TEXT(shell_errors, refusals[i][1]);
        expect_ok("cmp out.lsr kept.lsr");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_loop_test(tests, a_miscompiled_build_is_traced_to_the_field_by_the_commands_that_are_printed, 0, 2);
    tcase_add_test(tests, a_machine_that_reproduces_neither_asks_both);
    tcase_add_test(tests, after_rollbacks_a_range_of_one_step_covers_the_pass_that_diverged);
    tcase_add_test(tests, a_part_of_a_replay_differs_from_the_whole_unless_only_the_overlap_is_compared);
    tcase_add_test(tests, verify_says_that_it_did_not_check_the_game_hashes);
    tcase_add_test(tests, trim_and_rerecord_say_what_they_wrote_and_spare_every_file_if_refused);
}
