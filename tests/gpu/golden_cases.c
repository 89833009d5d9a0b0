/* Every golden replay, all recorded on a processor, verifies on the GPU: alone, and among the others. */
#include "devices.h"
#include "support/worlds.h"

#include <glob.h>

static glob_t files;

static ls_replay *open_golden(size_t index)
{
    ls_replay *replay = NULL;
    ls_error error;
    ck_assert_msg(ls_replay_open_file(files.gl_pathv[index], NULL, &replay, &error) == LS_OK, "%s", error.message);
    return replay;
}

static ls_verify_def on_the_gpu(uint32_t block_size)
{
    ls_verify_def def = ls_verify_default();
    def.backend = LS_BACKEND_CUDA;
    def.gpu_block_size = block_size;
    def.strict = 1;
    return def;
}

static void expect_all_compared(const ls_replay *replay, const ls_verification *done)
{
    ls_replay_info info = {.size = sizeof info};
    must(ls_replay_get_info(replay, &info));
    ck_assert(done->backend == LS_BACKEND_CUDA && done->steps == info.steps);
}

START_TEST(a_golden_replay_verifies)
{
    ls_replay *replay = open_golden((size_t)_i % files.gl_pathc);
    const ls_verify_def def = on_the_gpu(block_sizes[(size_t)_i / files.gl_pathc]);
    ls_verification done = {.size = sizeof done};
    ls_difference difference = {.size = sizeof difference};
    ls_error error;
    ck_assert_msg(ls_replay_verify(replay, &def, &done, &difference, &error) == LS_OK, "%s\n%.1000s", error.message,
                  difference.text);
    expect_all_compared(replay, &done);
    ls_replay_close(replay);
}
END_TEST

START_TEST(they_all_verify_in_one_call_whatever_their_slots)
{
    const uint32_t count = (uint32_t)files.gl_pathc;
    ls_verify_job *jobs = calloc(count, sizeof *jobs);
    ls_verification *done = calloc(count, sizeof *done);
    for (uint32_t i = 0; i < count; ++i) {
        const uint32_t turned = (i + 3 * (uint32_t)_i) % count;
        done[i].size = sizeof *done;
        jobs[i] = (ls_verify_job){open_golden(_i % 2 ? turned : count - 1 - turned), .verification = &done[i]};
    }
    ls_verify_def def = on_the_gpu(block_sizes[BLOCK_SIZES - 1 - _i]);
    def.thread_count = 2;
    must(ls_replays_verify(jobs, count, &def, NULL));
    for (uint32_t i = 0; i < count; ++i) {
        ck_assert_msg(jobs[i].error.code == LS_OK, "%s", jobs[i].error.message);
        expect_all_compared(jobs[i].replay, &done[i]);
        ls_replay_close(jobs[i].replay);
    }
    free(jobs), free(done);
}
END_TEST

void add_tests(TCase *tests)
{
    if (glob(GOLDEN_FOLDER "/*.lsr", 0, NULL, &files) != 0) abort();
    /* The stand-in has no blocks. */
    const int sizes = ls_device_is_present() ? BLOCK_SIZES : 1;
    tcase_add_loop_test(tests, a_golden_replay_verifies, 0, (int)files.gl_pathc * sizes);
    tcase_add_loop_test(tests, they_all_verify_in_one_call_whatever_their_slots, 0, sizes);
}
