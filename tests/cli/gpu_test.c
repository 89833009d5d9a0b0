/* --backend cuda, with the stand-in for a GPU and with none. */
#include "games.h"

#define MIXED "good.lsr diverged.lsr none.lsr other.lsr s.json cut.lsr run.lsr"

START_TEST(files_verified_together_are_reported_as_they_are_alone)
{
    expect_ok("lockstep run s.json --steps 60 -o run.lsr");
    static const char *const options[] = {"", "--strict --jobs 3", "--from 5 --to 20 --threads 2"};
    ck_assert_int_eq(setenv("OPTIONS", options[_i], 1), 0);
    expect_status(2, "lockstep verify " MIXED " $OPTIONS --backend scalar >alone 2>&1");
    expect_status(2, "stand-in-lockstep verify " MIXED " $OPTIONS --backend cuda >together 2>&1");
    expect_ok("grep 'diverged.lsr: step 14' alone && sed 's/cuda/scalar/' together | diff alone -");
}
END_TEST

START_TEST(more_files_than_go_together_all_verify)
{
    EXPECT_OUTPUT(0,
                  "lockstep run s.json --steps 1 -o one.lsr >log && mkdir r && for n in $(seq 520); do ln one.lsr "
                  "r/$n.lsr; done && "
                  "ulimit -n 600 && stand-in-lockstep verify r --backend cuda | tail -n 1",
                  "520 files: 520 ok\n");
}
END_TEST

START_TEST(what_the_gpu_records_verifies_on_the_processor)
{
    expect_ok("stand-in-lockstep run s.json --steps 60 --backend cuda -o a.lsr");
    EXPECT_TEXT(shell_output, "(cuda, ");
    expect_ok("lockstep verify a.lsr --strict && stand-in-lockstep dump a.lsr --step 50 --backend cuda >one && "
              "lockstep dump a.lsr --step 50 | diff one -");
}
END_TEST

/* From a state that is no keyframe, so that steps have run on the GPU before the first that is shown. */
START_TEST(a_replay_is_inspected_on_the_gpu_as_on_the_processor)
{
    static const char *const commands[] = {"export --fields all", "export --section contacts", "log --body $BODY",
                                           "extract --body $BODY -o small.lsr"};
    ck_assert_int_eq(setenv("COMMAND", commands[_i], 1), 0);
    expect_ok("lockstep run heap --scale 0.05 --steps 30 -o heap.lsr && "
              "BODY=$(lockstep export heap.lsr --to 0 | tail -n 1 | cut -d, -f2) && : >small.lsr && "
              "for on in scalar cuda; do eval stand-in-lockstep $COMMAND heap.lsr --from 20 --backend $on >$on && "
              "cat small.lsr >>$on || exit 1; done && cmp scalar cuda");
}
END_TEST

START_TEST(with_no_gpu_it_is_not_listed_and_asking_for_it_says_why)
{
    expect_status(1, "stand-in-lockstep backends | grep cuda");
    expect_status(1, "CUDA_VISIBLE_DEVICES= lockstep backends | grep cuda");
    EXPECT_OUTPUT(2, "CUDA_VISIBLE_DEVICES= lockstep verify good.lsr --backend cuda", "");
    ck_assert_msg(strstr(shell_errors, "-DLOCKSTEP_CUDA=ON") || strstr(shell_errors, "driver") ||
                      strstr(shell_errors, "no GPU"),
                  "%s", shell_errors);
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_checked_fixture(tests, write_games, NULL);
    tcase_add_loop_test(tests, files_verified_together_are_reported_as_they_are_alone, 0, 3);
    tcase_add_test(tests, more_files_than_go_together_all_verify);
    tcase_add_test(tests, what_the_gpu_records_verifies_on_the_processor);
    tcase_add_loop_test(tests, a_replay_is_inspected_on_the_gpu_as_on_the_processor, 0, 4);
    tcase_add_test(tests, with_no_gpu_it_is_not_listed_and_asking_for_it_says_why);
}
