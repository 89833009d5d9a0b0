#include "shell.h"

/* Writes a scene that has single quotes as e.json. */
#define WRITE_SCENE(text) "echo \"" text "\" | tr \"'\" '\"' > e.json"

/* With no gravity, the ball closes a gap of 0.95 m at 6 m/s, so it lands half way through step 9. */
#define LANDING                                                                                                 \
    WRITE_SCENE("{'steps': 20, 'origin': [500, 0, 0], 'gravity': [0, 0, 0], 'geometry': {'g': {'height_field':" \
                "{'cell_size': [9, 9], 'heights': [[0, 0], [0, 0]], 'materials': [[4]]}}}, 'bodies': ["         \
                "{'key': 1, 'type': 'static', 'shapes': [{'geometry': 'g', 'hit_events': true}]},"              \
                "{'key': 2, 'position': [2, 1.45, 3], 'velocity': [0, -6, 0], 'mass': 2, 'sleep_events': true," \
                "'shapes': [{'sphere': 0.5, 'number': 7}]}], 'commands': [{'step': 15, 'op': 'sleep', 'body': 2}]}")

static double item(const cJSON *object, const char *name, int index)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(member(object, name), index));
}

START_TEST(a_landing_is_a_hit_with_its_place_speed_and_momentum)
{
    expect_ok(LANDING);
    const cJSON *result = json_of("lockstep run e.json --events --json");
    const cJSON *events = member(result, "events");
    ck_assert_double_eq(number(result, "steps"), 20);
    ck_assert_int_eq(cJSON_GetArraySize(events), 2);
    const cJSON *hit = cJSON_GetArrayItem(events, 0);
    ck_assert_str_eq(member(hit, "type")->valuestring, "hit");
    ck_assert_double_eq_tol(number(hit, "step"), 9.5, 0.6);
    const int ball = item(hit, "bodies", 1) == 2;
    ck_assert(item(hit, "bodies", !ball) == 1 && item(hit, "bodies", ball) == 2 && item(hit, "shapes", ball) == 7);
    ck_assert_double_eq_tol(item(hit, "point", 0), 2, 1e-3);
    ck_assert_double_eq_tol(item(hit, "normal", 1), ball ? 1 : -1, 1e-3);
    ck_assert_double_eq_tol(number(hit, "speed"), 6, 1e-3);
    ck_assert_double_eq_tol(number(hit, "impulse"), 12, 0.5);
    ck_assert(number(hit, "triangle") == 0 && number(hit, "material") == 4);
    ck_assert_double_eq(number(cJSON_GetArrayItem(events, 1), "body"), 2);
}
END_TEST

START_TEST(events_are_lines_and_only_when_asked_for)
{
    expect_ok(LANDING " && lockstep run e.json --events");
    EXPECT_TEXT(shell_output, ": hit body ");
    EXPECT_TEXT(shell_output, ", triangle 0, material 4\nstep 15: sleep body 2\ne.json: 20 steps\n");
    expect_ok("lockstep run e.json && lockstep run e.json --json");
    ck_assert(!strstr(shell_output, "hit") && !strstr(shell_output, "events"));
}
END_TEST

START_TEST(a_dumped_state_has_the_events_of_the_step_before_it)
{
    expect_ok(LANDING " && lockstep run e.json -o e.lsr");
    const cJSON *events = member(json_of("lockstep dump e.lsr --step 16 --json"), "events");
    ck_assert_int_eq(cJSON_GetArraySize(events), 1);
    ck_assert_str_eq(member(events->child, "type")->valuestring, "sleep");
    ck_assert_double_eq(number(events->child, "step"), 15);
    ck_assert_int_eq(cJSON_GetArraySize(member(json_of("lockstep dump e.lsr --step 0 --json"), "events")), 0);
}
END_TEST

START_TEST(a_command_refused_only_at_its_step_is_named)
{
    /* By step 500 the body is 250 km from the anchor. */
    expect_ok(
        WRITE_SCENE("{'rate': 1, 'gravity': [0, 0, 0], 'length_scale': 10, 'bodies': [{'key': 1, 'type': 'static'},"
                    "{'key': 2, 'velocity': [5000, 0, 0]}], 'commands': [{'step': 500, 'op': 'create_joint',"
                    "'joint': {'type': 'ball', 'bodies': [1, 2], 'anchor': [0, 0, 0]}},"
                    "{'step': 1, 'op': 'wake', 'body': 2}]}") " && lockstep run e.json --steps 500");
    expect_status(2, "lockstep run e.json");
    EXPECT_TEXT(shell_errors, "e.json: commands[0]: at step 500: anchor");
    expect_status(2, "lockstep bench e.json");
    EXPECT_TEXT(shell_errors, "e.json: commands[0]: at step 500: anchor");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folders(tests);
    tcase_add_test(tests, a_landing_is_a_hit_with_its_place_speed_and_momentum);
    tcase_add_test(tests, events_are_lines_and_only_when_asked_for);
    tcase_add_test(tests, a_dumped_state_has_the_events_of_the_step_before_it);
    tcase_add_test(tests, a_command_refused_only_at_its_step_is_named);
}
