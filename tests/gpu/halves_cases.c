/* Between the halves of a split step, a world may change its back end, and others may use its GPU. */
#include "gpu_worlds.h"
#include "support/subjects.h"

/* These give no commands within a step. */
static const char *const names[] = {"heap", "hinges", "plough", "dampers", "range", "characters"};

START_TEST(switching_back_end_between_the_halves_changes_nothing)
{
    subject s = subject_named(names[_i]);
    ls_world *world = subject_start(&s, NULL);
    ls_random random = ls_random_from_seed((uint64_t)_i);
    while (subject_is_running(&s, world)) {
        subject_apply(&s, world);
        must(ls_world_collide(world));
        must(ls_world_set_backend(world, ls_random_below(&random, 2) ? LS_BACKEND_CUDA : LS_BACKEND_BEST));
        must(ls_world_solve(world));
        subject_compare(&s, world);
    }
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

/* The world that opened the GPU goes first, and in the middle of the other's step. */
START_TEST(another_world_may_use_the_gpu_between_the_halves)
{
    subject s = subject_named(names[_i]);
    const ls_world_def def = gpu_def(0);
    ls_world *other = new_gpu_world(0), *world = subject_start(&s, &def);
    add_floor(other, 0.5f);
    add_layer(other, 9, 0.3, 1);
    subject_apply(&s, world);
    must(ls_worlds_step((ls_world *[]){other, world}, 2, NULL));
    ck_assert_uint_eq(gpu_stats_of(world).worlds, 2);
    while (ls_world_step_number(world) < 40) {
        subject_apply(&s, world);
        must(ls_world_collide(world));
        if (other) run_steps(other, 1);
        if (ls_world_step_number(world) == 35) ls_world_destroy(other), other = NULL;
        must(ls_world_solve(world));
        subject_compare(&s, world);
    }
    ck_assert_uint_eq(gpu_stats_of(world).worlds, 1);
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, switching_back_end_between_the_halves_changes_nothing, 0, LS_COUNT_OF(names));
    tcase_add_loop_test(tests, another_world_may_use_the_gpu_between_the_halves, 0, LS_COUNT_OF(names));
}
