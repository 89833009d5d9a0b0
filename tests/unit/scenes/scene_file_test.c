#include "worlds.h"

#include <stdio.h>
#include <time.h>

#define METRES(count) ((count)*LS_FIXED_ONE)

START_TEST(an_empty_object_is_a_scene_with_the_defaults)
{
    ls_scene *scene = parsed("\xef\xbb\xbf{}\r\n");
    ck_assert_uint_eq(scene->steps, 600);
    ck_assert_uint_eq(scene->settings.rate, 60);
    ck_assert_uint_eq(scene->settings.sleep, 1);
    ck_assert_float_eq(scene->settings.gravity.y, -9.81f);
    ck_assert_uint_eq(scene->body_count, 0);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(every_setting_reaches_the_world)
{
    ls_scene *scene = parsed("{'rate': 30, 'substeps': 7, 'sleep': false, 'gravity': [1, 2, 3], 'contact_hertz': 11,"
                             "'contact_damping': 12, 'joint_hertz': 13, 'joint_damping': 14, 'max_push_speed': 15,"
                             "'restitution_threshold': 16, 'max_speed': 17, 'max_angular_speed': 18,"
                             "'sleep_speed': 0.25, 'sleep_time': 2, 'solver': 'pgs', 'iterations': 3,"
                             "'hit_threshold': 19, 'length_scale': 10}");
    ls_world *world = populated(scene);
    const ls_settings expected = {sizeof expected, 30, 7,  0, {1, 2, 3}, 11, 12, 13, 14, 15, 16, 17, 18, 0.25f, 2,
                                  LS_SOLVER_PGS,   3,  19, 10};
    ls_settings settings = {.size = sizeof settings};
    ck_assert_int_eq(ls_world_get_settings(world, &settings), LS_OK);
    ck_assert_mem_eq(&settings, &expected, sizeof expected);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(every_field_of_a_body_reaches_the_world)
{
    ls_scene *scene = parsed("{'bodies': [{'key': 9007199254740991, 'name': 'a\\\\u0000', 'type': 'kinematic',"
                             "'position': [1, 2, 3], 'rotation': [0, 2, 0, 0], 'velocity': [4, 5, 6], 'bullet': true,"
                             "'angular_velocity': [7, 8, 9], 'linear_damping': 0.5, 'angular_damping': 0.25}]}");
    ls_world *world = populated(scene);
    ls_scene_destroy(scene);
    const ls_body body = {UINT64_C(9007199254740991)};
    const ls_body_state state = state_of(world, body.key);
    const ls_body_state expected = {.position = {METRES(1), METRES(2), METRES(3)},
                                    .rotation = {0, 1, 0, 0},
                                    .velocity = {4, 5, 6},
                                    .angular_velocity = {7, 8, 9},
                                    .type = LS_BODY_KINEMATIC,
                                    .flags = LS_BODY_BULLET};
    ck_assert_mem_eq(&state, &expected, sizeof expected);
    ck_assert_str_eq(ls_body_name(world, body), "a\\u0000");
    float linear = 0, angular = 0;
    ck_assert_int_eq(ls_body_get_damping(world, body, &linear, &angular), LS_OK);
    ck_assert(linear == 0.5f && angular == 0.25f);
    ls_world_destroy(world);
}
END_TEST

START_TEST(every_field_of_a_shape_is_read)
{
    ls_scene *scene =
        parsed("{'bodies': [{'type': 'static', 'shapes': [{'sphere': 2, 'number': 9, 'position': [1, 2, 3],"
               "'rotation': [1, 0, 0, 0], 'density': 5, 'friction': 0.25, 'restitution': 0.5},"
               "{'capsule': [3, 4]}, {'box': [5, 6, 7]}, {'geometry': 'a'}, {'plane': true}]}],"
               "'geometry': {'z': {'hull': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]},"
               "'a': {'hull': [[0, 0, 0], [2, 0, 0], [0, 2, 0], [0, 0, 2]]}}}");
    const ls_shape_def *shapes = scene->shapes;
    ck_assert_uint_eq(scene->bodies[0].shape_count, 5);
    for (uint32_t i = 0; i < 5; ++i) ck_assert_uint_eq(shapes[i].type, i < 4 ? i : LS_SHAPE_PLANE);
    ck_assert(shapes[0].radius == 2 && shapes[0].number == 9 && shapes[0].position.z == 3 && shapes[0].rotation.x == 1);
    ck_assert(shapes[0].density == 5 && shapes[0].friction == 0.25f && shapes[0].restitution == 0.5f);
    ck_assert(shapes[1].radius == 3 && shapes[1].half_height == 4);
    ck_assert(shapes[1].density == 1000 && shapes[1].friction == 0.6f && shapes[1].restitution == 0);
    ck_assert(shapes[2].half_extents.x == 5 && shapes[2].half_extents.y == 6 && shapes[2].half_extents.z == 7);
    ck_assert_ptr_eq(shapes[3].asset, scene->assets[1]);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(the_origin_is_added_in_fixed_point)
{
    /* 2^-32 is far below what a double can add to 9e8. */
    ls_scene *scene =
        parsed("{'origin': [9e8, 0, 0], 'bodies': [{'key': 1, 'position': [2.3283064365386963e-10, 0, 0]},"
               "{'key': 2, 'position': [2, 0, 0], 'rotation': [0, 1, 0, 0]}],"
               "'joints': [{'key': 3, 'type': 'ball', 'bodies': [1, 2], 'anchor': [0.5, 0, 0], 'collide': true}]}");
    ls_world *world = populated(scene);
    ck_assert_int_eq(state_of(world, 1).position.x, METRES(900000000) + 1);
    ls_joint_def joint = {.size = sizeof joint};
    ck_assert_int_eq(ls_joint_get(world, (ls_joint){3}, &joint), LS_OK);
    ck_assert(joint.anchor_a.x == 0.5f && joint.anchor_b.x == 1.5f && joint.collide == 1);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(commands_run_by_step_and_then_as_listed)
{
    ls_scene *scene = parsed("{'gravity': [0, 0, 0], 'commands': ["
                             "{'step': 2, 'op': 'set_velocity', 'body': 1, 'value': [3, 0, 0]},"
                             "{'step': 1, 'op': 'create', 'body': {'key': 1, 'velocity': [9, 0, 0]}},"
                             "{'step': 2, 'op': 'impulse', 'body': 1, 'value': [2, 0, 0]}]}");
    ls_world *world = populated(scene);
    run_steps(scene, world, 1);
    ck_assert(!ls_body_exists(world, (ls_body){1}));
    run_steps(scene, world, 1);
    ck_assert_float_eq(state_of(world, 1).velocity.x, 9);
    run_steps(scene, world, 1);
    ck_assert_float_eq(state_of(world, 1).velocity.x, 5);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(each_op_is_its_call_of_the_library)
{
    ls_scene *scene =
        parsed("{'origin': [100, 0, 0], 'rate': 30, 'bodies': [{'key': 1, 'angular_damping': 2,"
               "'shapes': [{'sphere': 0.25, 'restitution': 0.5}]}], 'commands': ["
               "{'step': 0, 'op': 'set_velocity', 'body': 1, 'value': [1, 2, 3]},"
               "{'step': 1, 'op': 'set_angular_velocity', 'body': 1, 'value': [1, 2, 3]},"
               "{'step': 2, 'op': 'impulse', 'body': 1, 'value': [1, 2, 3]},"
               "{'step': 3, 'op': 'impulse', 'body': 1, 'value': [1, 2, 3], 'point': [1, 0, 0]},"
               "{'step': 4, 'op': 'angular_impulse', 'body': 1, 'value': [1, 2, 3]},"
               "{'step': 5, 'op': 'force', 'body': 1, 'value': [1, 2, 3]},"
               "{'step': 6, 'op': 'force', 'body': 1, 'value': [1, 2, 3], 'point': [1, 0, 0]},"
               "{'step': 7, 'op': 'torque', 'body': 1, 'value': [1, 2, 3]},"
               "{'step': 8, 'op': 'set_pose', 'body': 1, 'position': [1, 0, 0], 'rotation': [0, 1, 0, 0]},"
               "{'step': 9, 'op': 'set_damping', 'body': 1, 'linear_damping': 1},"
               "{'step': 10, 'op': 'set_material', 'body': 1, 'shape': 1, 'friction': 2},"
               "{'step': 11, 'op': 'create_shape', 'body': 1, 'shape': {'box': [1, 2, 3]}},"
               "{'step': 12, 'op': 'destroy_shape', 'body': 1, 'shape': 2},"
               "{'step': 13, 'op': 'create', 'body': {'key': 2, 'position': [1, 0, 0]}},"
               "{'step': 14, 'op': 'create_joint', 'joint': {'key': 5, 'type': 'ball', 'bodies': [1, 2],"
               "                                             'anchor': [1, 0, 0]}},"
               "{'step': 15, 'op': 'destroy_joint', 'joint': 5},"
               "{'step': 16, 'op': 'destroy', 'body': 2},"
               "{'step': 17, 'op': 'set_settings', 'value': {'substeps': 9}}]}");
    ls_world *by_scene = populated(scene);
    ls_world *by_hand = populated(scene);
    const ls_body body = {1};
    const ls_vec3 value = {1, 2, 3};
    const ls_position point = {METRES(101), 0, 0};
    const ls_shape_def box = ls_shape_box(1, 2, 3);
    ls_body_def other = ls_body_default();
    other.key = 2;
    other.position = point;
    ls_joint_def joint = ls_joint_ball(body, (ls_body){2});
    joint.key = 5;
    ls_settings settings = scene->settings;
    settings.substeps = 9;
    uint64_t step = 0;
    SAME_AS(ls_body_set_velocity(by_hand, body, value));
    SAME_AS(ls_body_set_angular_velocity(by_hand, body, value));
    SAME_AS(ls_body_apply_impulse(by_hand, body, value));
    SAME_AS(ls_body_apply_impulse_at(by_hand, body, value, point));
    SAME_AS(ls_body_apply_angular_impulse(by_hand, body, value));
    SAME_AS(ls_body_apply_force(by_hand, body, value));
    SAME_AS(ls_body_apply_force_at(by_hand, body, value, point));
    SAME_AS(ls_body_apply_torque(by_hand, body, value));
    SAME_AS(ls_body_set_pose(by_hand, body, point, (ls_quat){0, 1, 0, 0}));
    SAME_AS(ls_body_set_damping(by_hand, body, 1, 2));
    SAME_AS(ls_shape_set_material(by_hand, (ls_shape){body, 1}, 2, 0.5f));
    SAME_AS(ls_shape_create(by_hand, body, &box, NULL));
    SAME_AS(ls_shape_destroy(by_hand, (ls_shape){body, 2}));
    SAME_AS(ls_body_create(by_hand, &other, NULL));
    SAME_AS(ls_joint_create(by_hand, &joint, NULL));
    SAME_AS(ls_joint_destroy(by_hand, (ls_joint){5}));
    SAME_AS(ls_body_destroy(by_hand, (ls_body){2}));
    SAME_AS(ls_world_set_settings(by_hand, &settings));
    ck_assert_uint_eq(step, scene->command_count);
    ls_world_destroy(by_scene);
    ls_world_destroy(by_hand);
    ls_scene_destroy(scene);
}
END_TEST

static double seconds_to_read(int bodies)
{
    char *text = malloc((size_t)bodies * 200);
    char *end = text + sprintf(text, "{'bodies': [{}");
    for (int key = 1; key <= bodies; ++key)
        end += sprintf(end, ",{'key': %d, 'name': 'n', 'position': [%d, 0, 0], 'shapes': [{'sphere': 0.4}]}", key, key);
    end += sprintf(end, "], 'commands': [{'step': 0, 'op': 'create', 'body': {}}");
    for (int key = bodies; key > 0; --key) end += sprintf(end, ",{'step': %d, 'op': 'destroy', 'body': %d}", key, key);
    (void)sprintf(end, "]}");
    const clock_t began = clock();
    ls_scene *scene = parsed(text);
    const double seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    ck_assert_uint_eq(scene->body_count, bodies + 1);
    ls_scene_destroy(scene);
    free(text);
    return seconds;
}

START_TEST(reading_is_not_quadratic)
{
    /* Forty times the bodies: linear is 40 times the time, and quadratic 1,600. */
    ck_assert_double_lt(seconds_to_read(100000), 300 * seconds_to_read(2500));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_empty_object_is_a_scene_with_the_defaults);
    tcase_add_test(tests, every_setting_reaches_the_world);
    tcase_add_test(tests, every_field_of_a_body_reaches_the_world);
    tcase_add_test(tests, every_field_of_a_shape_is_read);
    tcase_add_test(tests, the_origin_is_added_in_fixed_point);
    tcase_add_test(tests, commands_run_by_step_and_then_as_listed);
    tcase_add_test(tests, each_op_is_its_call_of_the_library);
    tcase_add_test(tests, reading_is_not_quadratic);
}
