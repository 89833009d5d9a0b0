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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_save_that_fails_leaves_the_last_one_whole);
}
