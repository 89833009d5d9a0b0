#include "worlds.h"

static const ls_body car = {1};

START_TEST(each_field_and_op_is_the_call_of_that_name)
{
    ls_scene *scene = parsed(
        "{'bodies': [{'key': 1, 'vehicle': {'cast': 'sphere', 'gear_ratios': [3, 2, 1], 'each_wheel': {'grip': 1},"
        "  'wheels': [{'position': [1, 0, 2], 'steers': false}, {'radius': 0.5}]}}], 'commands': ["
        "{'step': 0, 'op': 'drive', 'body': 1, 'throttle': -1, 'steer': 0.5, 'brake': 0.25, 'clutch': 1},"
        "{'step': 1, 'op': 'set_gear', 'body': 1, 'value': -1},"
        "{'step': 2, 'op': 'set_vehicle', 'body': 1, 'value': {'manual': true, 'torque_curve': [1,1,1,1,1,1,1,0]}},"
        "{'step': 3, 'op': 'set_wheel', 'body': 1, 'wheel': 1, 'value': {'drive': 0}},"
        "{'step': 4, 'op': 'remove_wheel', 'body': 1, 'wheel': 0},"
        "{'step': 5, 'op': 'destroy_vehicle', 'body': 1},"
        "{'step': 6, 'op': 'create_vehicle', 'body': 1, 'value': {'preset': 'tank'}}]}");
    ls_world *by_scene = populated(scene), *by_hand = populated(scene);
    uint64_t step = 0;
    ls_vehicle_def def = ls_vehicle_default();
    ls_wheel_def wheels[2] = {ls_wheel_default(), ls_wheel_default()};
    ck_assert_int_eq(ls_vehicle_get(by_hand, car, &def), LS_OK);
    for (uint32_t i = 0; i < 2; ++i) ck_assert_int_eq(ls_vehicle_get_wheel(by_hand, car, i, &wheels[i]), LS_OK);
    ck_assert_int_eq(ls_vehicle_get_wheel(by_hand, car, 2, wheels), LS_ERROR_NOT_FOUND);
    ck_assert(def.cast == LS_WHEEL_SPHERE && def.gear_count == 3 && def.gear_ratios[1] == 2);
    ck_assert(wheels[0].position.z == 2 && !wheels[0].flags && wheels[0].grip == 1);
    ck_assert(wheels[1].radius == 0.5f && wheels[1].flags == LS_WHEEL_STEERS && wheels[1].grip == 1);

    SAME_AS(ls_vehicle_set_input(by_hand, car,
                                 &(ls_vehicle_input){.throttle = -1, .steer = 0.5f, .brake = 0.25f, .clutch = 1}));
    SAME_AS(ls_vehicle_set_gear(by_hand, car, -1));
    def.flags = LS_VEHICLE_MANUAL;
    for (int i = 0; i < LS_TORQUE_POINTS; ++i) def.torque_curve[i] = i < 7 ? 1 : 0;
    SAME_AS(ls_vehicle_set(by_hand, car, &def));
    wheels[1].drive = 0;
    SAME_AS(ls_vehicle_set_wheel(by_hand, car, 1, &wheels[1]));
    SAME_AS(ls_vehicle_remove_wheel(by_hand, car, 0));
    SAME_AS(ls_vehicle_destroy(by_hand, car));
    const ls_vehicle_preset tank = ls_vehicle_preset_default(LS_PRESET_TANK);
    SAME_AS(ls_vehicle_create_preset(by_hand, car, &tank));
    ls_world_destroy(by_scene);
    ls_world_destroy(by_hand);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(a_preset_rests_with_its_origin_on_the_ground_at_any_mass)
{
    ls_scene *scene = parsed("{'bodies': [{'type': 'static', 'position': [0, -1, 0], 'shapes': [{'box': [50, 1, 50]}]},"
                             "{'key': 1, 'vehicle': {}}, {'key': 2, 'position': [5, 0, 0], 'mass': 90, 'vehicle': {}},"
                             "{'key': 3, 'position': [-5, 0, 0], 'vehicle': {'preset': 'tank'}}]}");
    ls_world *world = populated(scene);
    run_steps(scene, world, 90);
    for (uint64_t key = 1; key <= 3; ++key)
        ck_assert(state_of(world, key).asleep && llabs(state_of(world, key).position.y) < LS_FIXED_ONE / 500);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(a_mistake_is_named_with_its_place)
{
    static const char *const cases[][2] = {{"{'preset': 'bus'}", "bodies[0].vehicle.preset"},
                                           {"{'wheels': [{}, {'radius': 0}]}", "wheel 1: radius is 0"},
                                           {"{'wheels': [{'size': 1}]}", "vehicle.wheels[0]"},
                                           {"{'wheels': 4}", "vehicle.wheels"},
                                           {"{'gear_ratios': []}", "at least one gear"},
                                           {"{'gear_ratios': [11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1]}", "at most 10 gears"},
                                           {"{'torque_curve': [1, 1]}", "eight shares"},
                                           {"{}, 'type': 'static'", "only a dynamic body"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        char text[200];
        ls_scene *scene = NULL;
        ls_error error;
        (void)snprintf(text, sizeof text, "{'bodies': [{'vehicle': %s}]}", cases[i][0]);
        ck_assert_int_eq(parse_quoted(text, &scene, &error), LS_ERROR_INVALID);
        EXPECT_TEXT(error.message, cases[i][1]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_field_and_op_is_the_call_of_that_name);
    tcase_add_test(tests, a_preset_rests_with_its_origin_on_the_ground_at_any_mass);
    tcase_add_test(tests, a_mistake_is_named_with_its_place);
}
