/* The program cannot make a replay that diverges or is of another revision, so this test records its own. */
#include "core/world/world.h"
#include "scenes/scene.h"
#include "shell.h"

#include <lockstep/replay_recorder.h>

/* The linker sends this test's recorder here for the revision to write. */
uint32_t claimed_revision(void) __asm__("__wrap_ls_physics_revision");
uint32_t real_revision(void) __asm__("__real_ls_physics_revision");

static uint32_t revisions_ahead;

uint32_t claimed_revision(void)
{
    return real_revision() + revisions_ahead;
}

/* Records 60 steps of the sample scene. The recorder is not told the commands of `hidden_step`. */
static void record(const char *path, uint64_t hidden_step)
{
    ls_scene *scene = NULL;
    ck_assert_int_eq(ls_scene_load("s.json", &scene, NULL), LS_OK);
    const ls_world_def def = ls_world_default();
    ls_world *world = NULL;
    ck_assert_int_eq(ls_world_create(&def, &world), LS_OK);
    ck_assert_int_eq(ls_scene_populate(scene, world), LS_OK);
    ls_recorder *recorder = NULL;
    ck_assert_int_eq(ls_recorder_open_file(world, path, NULL, &recorder), LS_OK);
    ls_observer *observers = world->observers;
    for (uint64_t step = 0; step < 60; ++step) {
        if (step == hidden_step) world->observers = NULL;
        ck_assert_int_eq(ls_scene_apply(scene, world, step), LS_OK);
        world->observers = observers;
        ck_assert_int_eq(ls_world_step(world), LS_OK);
    }
    ck_assert_int_eq(ls_recorder_close(recorder), LS_OK);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}

static void record_all(void)
{
    revisions_ahead = 0;
    record("good.lsr", UINT64_MAX);
    record("diverged.lsr", 30);
    revisions_ahead = 1;
    record("other.lsr", UINT64_MAX);
}

START_TEST(a_divergence_is_status_1_and_names_its_step)
{
    expect_status(1, "lockstep verify diverged.lsr");
    EXPECT_TEXT(shell_output, "diverged.lsr: step 30");
    expect_status(1, "lockstep diff good.lsr diverged.lsr");
    EXPECT_TEXT(shell_output, "step 30");
    expect_ok("lockstep dump diverged.lsr --step 30");
    expect_status(1, "lockstep dump diverged.lsr --step 31 -o state.lsr");
    expect_status(1, "lockstep extract diverged.lsr --body ball -o state.lsr");
    expect_status(1, "lockstep check diverged.lsr");
    EXPECT_TEXT(shell_errors, "diverged.lsr: step 30");
    expect_ok("test ! -e state.lsr");
}
END_TEST

START_TEST(another_revision_is_status_3_and_its_simulated_states_are_approximate)
{
    expect_status(3, "lockstep verify other.lsr");
    EXPECT_TEXT(shell_output, "physics revision");
    ck_assert_int_eq(shell_output[strlen(shell_output) - 1], '\n');
    expect_status(3, "lockstep diff good.lsr other.lsr");
    ck_assert_double_eq(number(json_of("lockstep info other.lsr --json"), "physics_revision"), real_revision() + 1);
    ck_assert(cJSON_IsFalse(member(json_of("lockstep dump other.lsr --step 0 --json"), "approximate")));
    expect_status(3, "lockstep dump other.lsr --step 5 --json");
    EXPECT_TEXT(shell_output, "\"approximate\": true");
    expect_status(3, "lockstep log other.lsr --body ball");
    EXPECT_TEXT(shell_output, "body_apply_impulse");
    EXPECT_TEXT(shell_errors, "approximate");
    expect_status(3, "lockstep extract other.lsr --body ball -o small.lsr");
    EXPECT_TEXT(shell_errors, "rerecord");
}
END_TEST

START_TEST(over_several_files_2_outranks_1_and_1_outranks_3)
{
    expect_ok("lockstep verify good.lsr good.lsr");
    expect_status(3, "lockstep verify good.lsr other.lsr good.lsr");
    expect_status(1, "lockstep verify other.lsr diverged.lsr other.lsr good.lsr");
    expect_status(2, "lockstep verify diverged.lsr s.json diverged.lsr other.lsr good.lsr");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_checked_fixture(tests, record_all, NULL);
    tcase_add_test(tests, a_divergence_is_status_1_and_names_its_step);
    tcase_add_test(tests, another_revision_is_status_3_and_its_simulated_states_are_approximate);
    tcase_add_test(tests, over_several_files_2_outranks_1_and_1_outranks_3);
}
