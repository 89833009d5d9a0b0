#define _POSIX_C_SOURCE 200809L
#include "support/worlds.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

START_TEST(a_save_that_fails_leaves_the_last_one_whole)
{
    const char *const path = "saved_file_test.lsr";
    ls_world *world = new_world();
    add_floor(world, 1);
    must(ls_world_save_file(world, path, NULL));
    const uint64_t saved = ls_world_hash(world);
    for (int i = 0; i < 50; ++i) add_dynamic(world, unit_cube(), 0, i, 0);

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    const ls_result result = ls_world_save_file(world, path, NULL);
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(result == LS_ERROR_IO && strstr(ls_world_error(world), path));
    must(ls_world_load_file(world, path));
    ck_assert_uint_eq(ls_world_hash(world), saved);

    run_steps(world, 3);
    must(ls_world_save_file(world, path, NULL));
    run_steps(world, 3);
    must(ls_world_load_file(world, path));
    ck_assert_uint_eq(ls_world_step_number(world), 3);
    ck_assert_int_eq(remove(path), 0);
    ls_world_destroy(world);
}
END_TEST

START_TEST(never_overwrite_keeps_a_file_from_recording_saving_and_a_flight)
{
    const char *const path = "never_overwrite_test.lsr";
    (void)remove(path);
    ls_world *world = new_world();
    ls_recorder_def def = ls_recorder_default();
    def.never_overwrite = 1;
    def.flight_bytes = 1 << 16;
    ls_recorder *flight = NULL, *recorder = NULL;
    must(ls_recorder_open_flight(world, &def, &flight));
    for (int attempt = 0; attempt < 2; ++attempt) {
        run_steps(world, 1);
        const ls_result result = _i == 0   ? ls_recorder_open_file(world, path, &def, &recorder)
                                 : _i == 1 ? ls_world_save_file(world, path, &def)
                                           : ls_recorder_write_flight(flight, path, NULL);
        ck_assert_int_eq(result, attempt ? LS_ERROR_EXISTS : LS_OK);
        if (attempt && _i < 2) ck_assert(strstr(ls_world_error(world), path) && !recorder);
        must(ls_recorder_close(recorder));
    }
    must(ls_recorder_close(flight));
    must(ls_world_load_file(world, path));
    ck_assert_uint_eq(ls_world_step_number(world), 1);
    ck_assert_int_eq(remove(path), 0);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, never_overwrite_keeps_a_file_from_recording_saving_and_a_flight, 0, 3);
    tcase_add_test(tests, a_save_that_fails_leaves_the_last_one_whole);
}
