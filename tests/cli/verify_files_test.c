/* Which files `verify` checks, and in what order. */
#include "games.h"

#define OK ": ok, 40 steps\n"

static void make_folder(void)
{
    write_games();
    expect_ok("mkdir -p r/a/deep r/a-b r/empty && cp s.json r/a && "
              "for name in b.lsr B.LSR a/deep/x.lsr a/x.lsr a-b/x.lsr; do cp good.lsr r/$name; done");
}

START_TEST(a_folder_is_searched_to_its_depths_in_the_order_of_the_bytes)
{
    EXPECT_OUTPUT(0, "ln -s .. r/a/back && ln -s nowhere r/dead && lockstep verify good.lsr r/ r/b.lsr",
                  "good.lsr" OK "r/B.LSR" OK "r/a-b/x.lsr" OK "r/a/deep/x.lsr" OK "r/a/x.lsr" OK "r/b.lsr" OK
                  "6 files: 6 ok\n");
    ck_assert_str_eq(shell_errors, "");
}
END_TEST

START_TEST(a_folder_with_no_replay_fails_in_every_shard)
{
    EXPECT_OUTPUT(2, "lockstep verify r/empty", "");
    EXPECT_TEXT(shell_errors, "r/empty: there is no replay");
    expect_status(2, "lockstep verify r/empty r --shard 1/2");
    expect_status(2, "lockstep verify r/empty r --shard 2/2");
    EXPECT_TEXT(shell_output, OK);
}
END_TEST

START_TEST(no_bad_file_hides_another)
{
    expect_ok("cp diverged.lsr other.lsr r/a && cp s.json r/0.lsr && ln -s nowhere r/1.lsr && mkfifo r/2.lsr");
    expect_status(2, "lockstep verify none.lsr r --jobs 2");
    EXPECT_TEXT(shell_output, "r/a/diverged.lsr: step 14: body 17 \"crate\"");
    EXPECT_TEXT(shell_output, "\n11 files: 5 ok, 1 of another physics revision, 1 diverged, 4 refused\n");
    EXPECT_TEXT(shell_errors, "none.lsr: cannot open: No such file");
    EXPECT_TEXT(shell_errors, "r/1.lsr: cannot open");
    EXPECT_TEXT(shell_errors, "r/2.lsr: not an ordinary file");
}
END_TEST

START_TEST(the_output_does_not_depend_on_jobs)
{
    /* The first file is by far the slowest. */
    expect_ok("lockstep run heap --steps 100 -o r/0.lsr && cp diverged.lsr cut.lsr r/a && cp s.json r/a/bad.lsr");
    expect_status(2, "lockstep verify r >one 2>&1; lockstep verify r --json >>one 2>&1");
    expect_status(2, "lockstep verify r --jobs 4 >four 2>&1; lockstep verify r -j 256 --threads 2 --json >>four 2>&1");
    expect_ok("diff one four");
}
END_TEST

START_TEST(more_results_than_can_wait_still_come_in_order)
{
    expect_ok("lockstep run heap --steps 100 -o slow.lsr");
    expect_ok("seq 4500 >names; lockstep verify slow.lsr $(cat names) -j 3 2>&1 | sed -n 's/^lockstep: //p' | "
              "cut -d: -f1 | diff - names");
}
END_TEST

START_TEST(the_shards_cover_each_file_once_however_the_files_are_ordered)
{
    expect_ok("lockstep verify r | grep : | grep -v files: >all && for n in 1 2 3 7; do "
              "for i in $(seq $n); do lockstep verify r --shard $i/$n || echo failed; done | grep -v files: | "
              "LC_ALL=C sort | diff - all || exit; done");
    EXPECT_TEXT(shell_errors, "shard 6/7 is empty");
    EXPECT_OUTPUT(0, "lockstep verify r/B.LSR r/b.lsr --shard 1/2", "r/B.LSR" OK);
    EXPECT_OUTPUT(0, "lockstep verify r/b.lsr r/B.LSR --shard 1/2", "r/B.LSR" OK);
}
END_TEST

START_TEST(a_range_is_simulated_from_the_keyframe_before_it)
{
    EXPECT_OUTPUT(0, "SHOW_STEPS=1 faulty-lockstep verify good.lsr --from 17 --to 20", "good.lsr: ok, 3 steps\n");
    ck_assert_str_eq(shell_errors, "15 16 17 18 19 ");
    expect_ok("lockstep verify diverged.lsr --to 14 && lockstep verify diverged.lsr --from 15");
    expect_status(1, "lockstep verify diverged.lsr --from 14 --to 15");
}
END_TEST

START_TEST(strict_refuses_a_file_in_which_nothing_is_compared)
{
    expect_ok("lockstep dump good.lsr -o state.lsr");
    EXPECT_OUTPUT(0, "lockstep verify state.lsr", "state.lsr: nothing to compare; it runs from state 40 to state 40\n");
    EXPECT_OUTPUT(2, "lockstep verify state.lsr --strict", "");
    expect_ok("lockstep verify good.lsr --from 40 && lockstep verify good.lsr --from 39 --to 1000 --strict");
    EXPECT_OUTPUT(2, "lockstep verify good.lsr --from 40 --strict", "");
    EXPECT_TEXT(shell_errors, "good.lsr: there is no step to compare");
    expect_status(3, "lockstep verify other.lsr --strict");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_checked_fixture(tests, make_folder, NULL);
    tcase_add_test(tests, a_folder_is_searched_to_its_depths_in_the_order_of_the_bytes);
    tcase_add_test(tests, a_folder_with_no_replay_fails_in_every_shard);
    tcase_add_test(tests, no_bad_file_hides_another);
    tcase_add_test(tests, the_output_does_not_depend_on_jobs);
    tcase_add_test(tests, more_results_than_can_wait_still_come_in_order);
    tcase_add_test(tests, the_shards_cover_each_file_once_however_the_files_are_ordered);
    tcase_add_test(tests, a_range_is_simulated_from_the_keyframe_before_it);
    tcase_add_test(tests, strict_refuses_a_file_in_which_nothing_is_compared);
}
