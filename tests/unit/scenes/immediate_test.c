/* Scene files in immediate mode, and their recordings. */
#include "puppets/puppets.h"
#include "worlds.h"

#define FLOOR "{'key': 1, 'type': 'static', 'shapes': [{'plane': true}]}"
#define BALL(key, y, more) "{'key': " #key ", 'position': [0, " #y ", 0], 'shapes': [{'sphere': 0.5" more "}]}"

static ls_world *run_in_arrays(const char *text, ls_recorder **recorder, uint64_t spoilt_step)
{
    ls_scene *scene = parsed(text);
    ls_world *world = populated(scene);
    puppeteer *arrays = NULL;
    ls_error error;
    ck_assert(scene->immediate && puppeteer_create(world, &arrays, &error) == LS_OK);
    if (recorder) ck_assert_int_eq(ls_recorder_open_memory(world, NULL, recorder), LS_OK);
    for (uint64_t step = 0; step < scene->steps; ++step) {
        if (step == spoilt_step) ck_assert_int_eq(puppeteer_advance(arrays, &error), LS_OK);
        ck_assert_msg(puppeteer_step(arrays, world, recorder ? *recorder : NULL, &error) == LS_OK, "%s", error.message);
    }
    puppeteer_destroy(arrays);
    ls_scene_destroy(scene);
    return world;
}

/* Body 3 is dropped on body 2, which lies on the floor. */
static const struct {
    const char *text;
    double height;
} drops[] = {
#define DROP(lower, upper, more) \
    "{'immediate': true, 'steps': 90, 'bodies': [" FLOOR ", " BALL(2, 0.5, lower) ", " BALL(3, 3, upper) "]" more "}"
    {DROP("", "", ""), 1.5},
    {DROP("", "", ", 'ignored_bodies': [[3, 2]]"), 0.5},
    {DROP(", 'layer': 4", ", 'layer': 31", ", 'ignored_layers': [[4, 31]]"), 0.5},
    {DROP(", 'group': -1", ", 'group': -1", ""), 0.5},
    {DROP(", 'category': 2", ", 'mask': 1", ""), 0.5},
    {DROP(", 'category': 2, 'group': 1", ", 'mask': 1, 'group': 1", ""), 1.5},
    {DROP("", "", ", 'joints': [{'type': 'slider', 'bodies': [3, 2], 'anchor': [0, 2, 0], 'axis': [0, 1, 0]}]"), 0.5},
    {DROP("", "",
          ", 'joints': [{'type': 'slider', 'bodies': [1, 3], 'anchor': [0, 3, 0], 'axis': [0, 1, 0],"
          "'axes': {'x': {'limit': {'lower': -0.75, 'upper': 1}}}}]"),
     2.25},
};

START_TEST(a_ball_is_stopped_by_what_the_filters_and_joints_say)
{
    ls_world *world = run_in_arrays(drops[_i].text, NULL, UINT64_MAX);
    ck_assert_double_eq_tol(ls_fixed_to_double(state_of(world, 3).position.y), drops[_i].height, 0.01);
    ck_assert_uint_eq(state_of(world, 3).type, LS_BODY_KINEMATIC);
    ls_world_destroy(world);
}
END_TEST

/* Where there is no sleep or sweep, and pairs come in the same order. */
START_TEST(the_puppets_go_where_a_world_would_take_them)
{
    static const char text[] =
        "{'immediate': true, 'steps': 90, 'sleep': false, 'gravity': [1, -9, 0], 'bodies': [" FLOOR ","
        "{'key': 2, 'position': [0, 1, 0], 'velocity': [0, 0, 2], 'angular_velocity': [1, 2, 3], 'mass': 7,"
        "'sweep': false, 'linear_damping': 0.5, 'gravity_scale': 2, 'locked': ['turn_y'], 'substeps': 8,"
        "'shapes': [{'box': [0.5, 0.2, 0.3], 'position': [0.3, 0, 0], 'friction': 0.2}]}]}";
    ls_scene *scene = parsed(text);
    ls_world *world = populated(scene), *puppets = run_in_arrays(text, NULL, UINT64_MAX);
    run_steps(scene, world, scene->steps);
    const ls_position solved = state_of(world, 2).position, shown = state_of(puppets, 2).position;
    ck_assert_double_eq_tol(ls_fixed_to_double(solved.x), ls_fixed_to_double(shown.x), 1e-3);
    ck_assert_double_eq_tol(ls_fixed_to_double(solved.y), ls_fixed_to_double(shown.y), 1e-3);
    ck_assert_double_eq_tol(ls_fixed_to_double(solved.z), ls_fixed_to_double(shown.z), 1e-3);
    ls_world_destroy(world);
    ls_world_destroy(puppets);
    ls_scene_destroy(scene);
}
END_TEST

/* The spoilt recording's commands agree with its states, so the library alone finds nothing wrong with it. */
START_TEST(verifying_steps_the_arrays_again)
{
    const bool spoilt = _i;
    ls_recorder *recorder = NULL;
    ls_world_destroy(run_in_arrays(drops[0].text, &recorder, spoilt ? 7 : UINT64_MAX));
    ck_assert_int_eq(ls_recorder_finish(recorder, NULL), LS_OK);
    size_t size;
    const void *bytes = ls_recorder_bytes(recorder, &size);
    ls_replay *replay = NULL;
    ls_error error;
    const ls_verify_def def = ls_verify_default();
    ls_verification done = {.size = sizeof done};
    ls_difference difference = {.size = sizeof difference};
    ck_assert_int_eq(ls_replay_open_memory(bytes, size, NULL, NULL, &replay, &error), LS_OK);
    ck_assert_int_eq(ls_replay_verify(replay, &def, &done, &difference, &error), LS_OK);
    ck_assert_uint_eq(done.unchecked_game_hashes, 90);
    ck_assert_int_eq(puppets_verify(replay, "r", &def, &done, &difference, &error), spoilt ? LS_ERROR_DIVERGED : LS_OK);
    if (spoilt) ck_assert_ptr_nonnull(strstr(difference.text, "r: step 7: diverged in immediate mode"));
    if (!spoilt) ck_assert_uint_eq(done.unchecked_game_hashes, 0);
    ls_replay_close(replay);
    ls_recorder_close(recorder);
}
END_TEST

static const char *const refusals[][2] = {
    {"'bodies': [{'key': 1}], 'commands': [{'step': 1, 'op': 'wake', 'body': 1}]",
     "commands: a scene in immediate mode has no commands"},
    {"'bodies': [{'key': 4, 'bullet': true}]", "immediate: body 4: immediate mode has no bullets"},
    {"'bodies': [{'key': 4, 'asleep': true}]", "body 4: immediate mode has no sleep"},
    {"'bodies': [{'key': 4, 'max_speed': 1}]", "body 4: immediate mode has no speed caps"},
    {"'bodies': [{'vehicle': {'preset': 'car'}}]", "immediate mode has no vehicles"},
    {DROP("", "", ", 'joints': [{'key': 5, 'type': 'ball', 'bodies': [2, 3], 'anchor': [0, 2, 0], 'break_force': 9}]"),
     "joint 5: immediate mode has no joints that break"},
    {DROP("", "", ", 'joints': [{'type': 'ball', 'bodies': [2, 3], 'anchor': [0, 2, 0], 'link': true}]"),
     "immediate mode has no links"},
};

START_TEST(what_immediate_mode_lacks_is_refused)
{
    char text[512];
    const char *given = refusals[_i][0];
    (void)snprintf(text, sizeof text, "{'immediate': true, %s}", given);
    ls_scene *scene = NULL;
    ls_error error;
    ck_assert_int_ne(parse_quoted(*given == '{' ? given : text, &scene, &error), LS_OK);
    ck_assert_msg(strstr(error.message, refusals[_i][1]), "%s", error.message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_ball_is_stopped_by_what_the_filters_and_joints_say, 0, sizeof drops / sizeof *drops);
    tcase_add_test(tests, the_puppets_go_where_a_world_would_take_them);
    tcase_add_loop_test(tests, verifying_steps_the_arrays_again, 0, 2);
    tcase_add_loop_test(tests, what_immediate_mode_lacks_is_refused, 0, sizeof refusals / sizeof *refusals);
}
