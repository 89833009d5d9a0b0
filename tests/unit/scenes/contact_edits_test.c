#include "worlds.h"

#define OK(call) ck_assert_int_eq(call, LS_OK)
#define GROUND "{'key': 1, 'type': 'static', 'shapes': [{'plane': true}]}"
#define CRATE(fields) "{'key': 2, 'position': [0, 0.5, 0], 'shapes': [{'box': [0.5, 0.5, 0.5]}]" fields "}"
#define SCENE(body, commands) "{'sleep': false, 'bodies': [" GROUND ", " body "], 'commands': [" commands "]}"
#define DISABLE(fields) "{'op': 'disable_contact', 'bodies': [1, 2], " fields "}"
#define BELT(fields) "{'op': 'set_contact_surface_velocity', 'value': [2, 0, 0], " fields "}"
#define MATERIAL(fields) "{'op': 'set_contact_material', 'bodies': [1, 2], " fields "}"

static ls_vec3 velocity_after(uint64_t steps, const char *text)
{
    ls_scene *scene = parsed(text);
    ls_world *world = populated(scene);
    run_steps(scene, world, steps);
    const ls_vec3 velocity = state_of(world, 2).velocity;
    ls_world_destroy(world);
    ls_scene_destroy(scene);
    return velocity;
}

START_TEST(a_body_falls_freely_for_just_the_steps_in_which_its_contact_is_disabled)
{
    static const char text[] = SCENE(CRATE(""), DISABLE("'step': 30, 'last_step': 35"));
    ck_assert_float_eq_tol(velocity_after(30, text).y, 0, 0.01f);
    ck_assert_float_eq_tol(velocity_after(36, text).y, -9.81f * 6 / 60, 0.01f);
    ck_assert_float_gt(velocity_after(37, text).y, -0.01f);
}
END_TEST

START_TEST(an_edit_with_no_last_step_lasts_for_one)
{
    static const char text[] = SCENE(CRATE(""), DISABLE("'step': 30, 'shapes': [1, 1]"));
    ck_assert_float_eq_tol(velocity_after(31, text).y, -9.81f / 60, 0.01f);
    ck_assert_float_gt(velocity_after(32, text).y, -0.01f);
}
END_TEST

START_TEST(a_crate_slows_by_the_friction_of_the_edit)
{
    static const char text[] = SCENE(CRATE(", 'velocity': [3, 0, 0]"),
                                     MATERIAL("'step': 0, 'last_step': 59, 'friction': 0.1, 'restitution': 0"));
    ck_assert_float_eq_tol(velocity_after(60, text).x, 3 - 0.1f * 9.81f, 0.02f);
}
END_TEST

START_TEST(a_belt_drags_the_second_body_over_the_first)
{
    ck_assert_float_eq_tol(velocity_after(60, SCENE(CRATE(""), BELT("'step': 0, 'last_step': 59, 'bodies': [1, 2]"))).x,
                           2, 0.01f);
    ck_assert_float_eq_tol(velocity_after(60, SCENE(CRATE(""), BELT("'step': 0, 'last_step': 59, 'bodies': [2, 1]"))).x,
                           -2, 0.01f);
}
END_TEST

START_TEST(an_edit_of_a_part_that_is_not_there_does_nothing)
{
    static const char text[] = SCENE(CRATE(""), BELT("'step': 0, 'last_step': 59, 'bodies': [1, 2], 'part': 1"));
    ck_assert_float_eq_tol(velocity_after(60, text).x, 0, 0.01f);
}
END_TEST

START_TEST(an_edit_follows_the_other_commands_of_its_step_and_may_outlive_a_body)
{
    static const char text[] =
        "{'bodies': [" GROUND
        "], 'commands': [" DISABLE("'step': 2, 'last_step': 99") ", "
                                                                 "{'step': 2, 'op': 'create', 'body': " CRATE(
                                                                     "") "}, {'step': 5, 'op': 'destroy', 'body': 1}]}";
    ck_assert_float_eq_tol(velocity_after(12, text).y, -9.81f * 10 / 60, 0.001f);
}
END_TEST

START_TEST(a_recording_of_edits_verifies)
{
#define EDITS                                                                      \
    BELT("'step': 5, 'last_step': 14, 'bodies': [1, 2]")                           \
    ", " MATERIAL("'step': 10, 'friction': 0.1, 'restitution': 0.5") ", " DISABLE( \
        "'step': 20, 'last_step': 21") ", " BELT("'step': 25, 'bodies': [1, 2], 'part': 1")
    ls_scene *scene = parsed(SCENE(CRATE(""), EDITS));
    ls_world *world = populated(scene);
    const ls_recorder_def def = ls_recorder_default();
    ls_recorder *recorder = NULL;
    OK(ls_recorder_open_memory(world, &def, &recorder));
    run_steps(scene, world, 30);
    OK(ls_recorder_finish(recorder, NULL));
    size_t size = 0;
    const void *bytes = ls_recorder_bytes(recorder, &size);
    ls_replay *replay = NULL;
    OK(ls_replay_open_memory(bytes, size, NULL, NULL, &replay, NULL));
    ls_replay_info info = {.size = sizeof info};
    OK(ls_replay_get_info(replay, &info));
    ck_assert_uint_eq(info.commands, 10 + 1 + 2);
    OK(ls_replay_verify(replay, NULL, NULL, NULL, NULL));
    ls_replay_close(replay);
    OK(ls_recorder_close(recorder));
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_body_falls_freely_for_just_the_steps_in_which_its_contact_is_disabled);
    tcase_add_test(tests, an_edit_with_no_last_step_lasts_for_one);
    tcase_add_test(tests, a_crate_slows_by_the_friction_of_the_edit);
    tcase_add_test(tests, a_belt_drags_the_second_body_over_the_first);
    tcase_add_test(tests, an_edit_of_a_part_that_is_not_there_does_nothing);
    tcase_add_test(tests, an_edit_follows_the_other_commands_of_its_step_and_may_outlive_a_body);
    tcase_add_test(tests, a_recording_of_edits_verifies);
}
