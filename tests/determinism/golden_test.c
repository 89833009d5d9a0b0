/* Stored replays still give their bits. They show that builds agree, never that they are right.
 *
 * They change only with the physics revision: run this program with LOCKSTEP_RECORD_GOLDEN=1 to record them again. */
#include "support/subjects.h"
#include "support/worlds.h"

#include <stdlib.h>

static const struct {
    const char *subject, *path;
    uint32_t steps;
} goldens[] = {
    {"heap", GOLDEN_FOLDER "/heap.lsr", 90},      {"plough", GOLDEN_FOLDER "/plough.lsr", 120},
    {"chaos 1", GOLDEN_FOLDER "/chaos.lsr", 300}, {"hinges", GOLDEN_FOLDER "/hinges.lsr", 60},
    {"tangle", GOLDEN_FOLDER "/tangle.lsr", 100}, {"range", GOLDEN_FOLDER "/range.lsr", 60},
};

/* So that the answers to queries are stored and compared too. */
static void look_down(ls_world *world)
{
    const ls_shape_def ball = ls_shape_sphere(0.25f);
    const uint64_t step = ls_world_step_number(world);
    const ls_position from = {(ls_fixed)(step % 7) * LS_FIXED_ONE / 2, 8 * LS_FIXED_ONE, LS_FIXED_ONE / 3};
    const ls_vec3 down = {-1, -10, 0};
    const ls_query queries[] = {ls_query_ray(from, down), ls_query_sweep(&ball, from, down),
                                ls_query_closest_point(from, 20)};
    ls_hit hit;
    uint32_t count;
    if (step % 4 < 3) must(ls_world_query_recorded(world, &queries[step % 4], &hit, 1, &count));
}

static void record(int index)
{
    subject s = subject_named(goldens[index].subject);
    ls_world *world = subject_start(&s, NULL);
    ls_recorder_def def = ls_recorder_default();
    def.keyframe_interval = goldens[index].steps / 2 + 1;
    ls_recorder *recorder = NULL;
    must(ls_recorder_open_file(world, goldens[index].path, &def, &recorder));
    for (uint32_t step = 0; step < goldens[index].steps; ++step) {
        look_down(world);
        subject_step(&s, world);
    }
    must(ls_recorder_close(recorder));
    ls_world_destroy(world);
    subject_close(&s);
}

START_TEST(a_golden_replay_verifies_on_every_back_end)
{
    if (getenv("LOCKSTEP_RECORD_GOLDEN")) record(_i);
    ls_replay *replay = NULL;
    ls_error error;
    ck_assert_msg(ls_replay_open_file(goldens[_i].path, NULL, &replay, &error) == LS_OK, "%s", error.message);
    ls_replay_info info = {.size = sizeof info};
    must(ls_replay_get_info(replay, &info));
    ck_assert(info.complete && info.steps == goldens[_i].steps);
    ls_verify_def def = ls_verify_default();
    for (def.backend = LS_BACKEND_SCALAR; ls_backend_name(def.backend); ++def.backend)
        if (ls_backend_available(def.backend))
            ck_assert_msg(ls_replay_verify(replay, &def, NULL, NULL, &error) == LS_OK, "%s: %s",
                          ls_backend_name(def.backend), error.message);
    ls_replay_close(replay);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_golden_replay_verifies_on_every_back_end, 0, sizeof goldens / sizeof *goldens);
}
