/* The back end, the threads and the caller's float mode change no bit. */
#include "support/host_modes.h"
#include "support/subjects.h"
#include "support/worlds.h"

#include <pthread.h>
#include <threads.h>

static void run_through(const subject *s, const ls_world_def *def)
{
    ls_world *world = subject_start(s, def);
    subject_compare(s, world);
    while (subject_is_running(s, world)) subject_step(s, world);
    ls_world_destroy(world);
}

START_TEST(every_back_end_gives_the_same_hashes)
{
    subject s = subject_open(_i);
    ls_world_def def = ls_world_default();
    for (def.backend = LS_BACKEND_SCALAR + 1; ls_backend_name(def.backend); ++def.backend)
        if (ls_backend_available(def.backend)) run_through(&s, &def);
    subject_close(&s);
}
END_TEST

START_TEST(one_to_eight_threads_give_the_same_hashes)
{
    subject s = subject_open(_i);
    ls_world_def def = ls_world_default();
    /* The subjects share out the counts, and the reference has one thread. */
    for (def.thread_count = 2 + (uint32_t)_i % 3; def.thread_count <= 8; def.thread_count += 3) run_through(&s, &def);
    subject_close(&s);
}
END_TEST

START_TEST(every_broad_phase_gives_the_same_hashes_through_restores_and_rebuilds)
{
    subject s = subject_open(_i);
    for (uint32_t kind = LS_BROAD_PHASE_SWEEP_AND_PRUNE; kind <= LS_BROAD_PHASE_MULTI_BOX; ++kind) {
        ls_world *world = subject_start(&s, NULL);
        ls_snapshot *snapshot = NULL;
        use_broad_phase(world, kind);
        must(ls_world_set_thread_count(world, kind));
        for (uint32_t turn = 0; subject_is_running(&s, world); ++turn) {
            if (turn % 20 == 0) must(ls_world_save(world, &snapshot));
            if (turn % 20 == 5) must(ls_world_restore(world, snapshot));
            if (turn % 70 == 8) must(ls_world_rebuild(world));
            subject_step(&s, world);
        }
        ls_snapshot_destroy(snapshot);
        ls_world_destroy(world);
    }
    subject_close(&s);
}
END_TEST

START_TEST(the_back_end_broad_phase_and_threads_may_change_at_any_step)
{
    subject s = subject_open(_i);
    ls_world *world = subject_start(&s, NULL);
    ls_random random = ls_random_from_seed(7);
    while (subject_is_running(&s, world)) {
        const ls_backend backend = (ls_backend)ls_random_int(&random, LS_BACKEND_SCALAR, LS_BACKEND_NEON);
        ck_assert_int_eq(ls_world_set_backend(world, backend),
                         ls_backend_available(backend) ? LS_OK : LS_ERROR_UNSUPPORTED);
        must(ls_world_set_thread_count(world, (uint32_t)ls_random_int(&random, 1, 4)));
        if (backend == LS_BACKEND_SCALAR) use_broad_phase(world, (uint32_t)ls_random_below(&random, 3));
        subject_step(&s, world);
    }
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

START_TEST(the_callers_float_mode_changes_nothing_and_is_kept)
{
    subject s = subject_open(_i);
    /* Random commands, whose assets are cooked in it too, get every mode, and the other subjects one each. */
    for (int mode = 1; mode < HOST_MODES; ++mode) {
        if ((s.build || s.scene) && mode != 1 + _i % (HOST_MODES - 1)) continue;
        /* The tests' own builders compute positions, which the mode would round. */
        ls_world *world = s.build ? subject_start(&s, NULL) : NULL;
        set_host_mode(mode);
        const unsigned hostile = host_mode_bits();
        if (s.commands.seed) {
            chaos_destroy(&s.commands);
            s.commands = chaos_create(s.commands.seed);
        }
        if (!world) world = subject_start(&s, NULL);
        ls_snapshot *snapshot = NULL;
        must(ls_world_set_thread_count(world, 2));
        while (subject_is_running(&s, world)) {
            must(ls_world_save(world, &snapshot));
            subject_step(&s, world);
            if (ls_world_step_number(world) % 10 != 0) continue;
            must(ls_world_restore(world, snapshot));
            copy_through_bytes(world, world);
            subject_step(&s, world);
        }
        ck_assert_uint_eq(host_mode_bits(), hostile);
        set_host_mode(0);
        ls_snapshot_destroy(snapshot);
        ls_world_destroy(world);
    }
    subject_close(&s);
}
END_TEST

typedef struct late_job {
    ls_job *job;
    void *argument;
    uint32_t index, delay;
} late_job;

static void *run_late(void *context)
{
    const late_job *late = context;
    set_host_mode((int)(late->delay % HOST_MODES));
    (void)thrd_sleep(&(struct timespec){.tv_nsec = late->delay}, NULL);
    late->job(late->argument, late->index);
    return NULL;
}

typedef struct unruly {
    ls_random random;
    uint32_t most_jobs; /* in one call */
} unruly;

/* By turns on threads that start late and in odd float modes, and backwards on the caller's own. */
static void run_unruly(void *context, ls_job *job, void *argument, uint32_t count)
{
    unruly *self = context;
    ls_random *random = &self->random;
    if (count > self->most_jobs) self->most_jobs = count;
    if (ls_random_below(random, 4) == 0) {
        while (count > 0) job(argument, --count);
        return;
    }
    late_job jobs[LS_MAX_THREADS];
    pthread_t threads[LS_MAX_THREADS];
    for (uint32_t i = 0; i < count; ++i) {
        jobs[i] = (late_job){job, argument, i, (uint32_t)ls_random_below(random, 100000)};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_late, &jobs[i]), 0);
    }
    for (uint32_t i = 0; i < count; ++i) pthread_join(threads[i], NULL);
    set_host_mode(1); /* as another job that ran here meanwhile might */
}

START_TEST(a_job_system_may_run_jobs_late_in_any_order_and_in_any_float_mode)
{
    subject s = subject_open(_i);
    unruly system = {ls_random_from_seed(3), 0};
    ls_world_def def = ls_world_default();
    def.jobs = (ls_job_system){&system, run_unruly, 5};
    ls_world *world = subject_start(&s, &def);
    uint32_t most_in_a_step = 0;
    while (subject_is_running(&s, world)) {
        subject_apply(&s, world);
        system.most_jobs = 0;
        subject_run_step(&s, world);
        if (system.most_jobs > most_in_a_step) most_in_a_step = system.most_jobs;
        subject_compare(&s, world);
    }
    ls_world_stats stats = {.size = sizeof stats};
    must(ls_world_get_stats(world, &stats));
    const bool fits_one_job = stats.bodies + stats.contacts + stats.joints < 256;
    ck_assert_msg(most_in_a_step > 1 || fits_one_job, "%s was stepped on one thread", s.name);
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

START_TEST(ten_to_four_thousand_falling_cubes_do_not_race_under_such_a_system)
{
    static const int counts[] = {10, 300, 4000};
    unruly system = {ls_random_from_seed(4), 0};
    ls_world *worlds[2] = {new_world(), new_world()};
    for (int i = 0; i < 2; ++i) {
        add_floor(worlds[i], 0.6f);
        for (int cube = 0; cube < counts[_i]; ++cube) {
            const int layer = cube % 5, column = cube / 5 % 28, row = cube / 140;
            add_dynamic(worlds[i], unit_cube(), 1.2 * column + 0.4 * layer, 0.5 + 1.01 * layer,
                        1.2 * row + 0.4 * layer);
        }
    }
    for (uint32_t step = 0; step < 8; ++step) {
        must(ls_world_set_jobs(worlds[1], &(ls_job_system){&system, run_unruly, 8 - step}));
        for (int i = 0; i < 2; ++i) run_steps(worlds[i], 1);
        ck_assert_uint_eq(ls_world_hash(worlds[0]), ls_world_hash(worlds[1]));
    }
    for (int i = 0; i < 2; ++i) ls_world_destroy(worlds[i]);
}
END_TEST

typedef struct sharer {
    const subject *s;
    ls_world *world;
} sharer;

static void *step_to_the_end(void *context)
{
    const sharer *self = context;
    while (subject_is_running(self->s, self->world) && ls_scene_step(self->s->scene, self->world) == LS_OK) continue;
    return NULL;
}

START_TEST(worlds_on_different_threads_can_share_a_pool)
{
    subject s = subject_open(0);
    ls_thread_pool *pool = NULL;
    must(ls_thread_pool_create(3, NULL, &pool, NULL));
    ls_world_def def = ls_world_default();
    def.jobs = ls_thread_pool_jobs(pool);
    sharer sharers[2] = {{&s, subject_start(&s, &def)}, {&s, subject_start(&s, &def)}};
    pthread_t other;
    ck_assert_int_eq(pthread_create(&other, NULL, step_to_the_end, &sharers[0]), 0);
    step_to_the_end(&sharers[1]);
    pthread_join(other, NULL);
    for (int i = 0; i < 2; ++i) {
        ck_assert_uint_eq(ls_world_hash(sharers[i].world), s.hashes[s.steps]);
        ls_world_destroy(sharers[i].world);
    }
    ls_thread_pool_destroy(pool);
    subject_close(&s);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, subjects_prepare, NULL);
    add_sampled_loop_test(tests, every_back_end_gives_the_same_hashes, 0, SUBJECT_COUNT);
    add_sampled_loop_test(tests, every_broad_phase_gives_the_same_hashes_through_restores_and_rebuilds, 0,
                          SUBJECT_COUNT);
    add_sampled_loop_test(tests, one_to_eight_threads_give_the_same_hashes, 0, SUBJECT_COUNT);
    add_sampled_loop_test(tests, the_back_end_broad_phase_and_threads_may_change_at_any_step, 0, SUBJECT_COUNT);
    add_sampled_loop_test(tests, the_callers_float_mode_changes_nothing_and_is_kept, 0, SUBJECT_COUNT);
    add_sampled_loop_test(tests, a_job_system_may_run_jobs_late_in_any_order_and_in_any_float_mode, 0, SUBJECT_COUNT);
    tcase_add_loop_test(tests, ten_to_four_thousand_falling_cubes_do_not_race_under_such_a_system, 0, 3);
    tcase_add_test(tests, worlds_on_different_threads_can_share_a_pool);
}
