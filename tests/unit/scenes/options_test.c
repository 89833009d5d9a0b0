/* Options, materials, filters, masses and terrain in scene files, against the same calls made by hand. */
#include "worlds.h"

#include <stdio.h>

#define TERRAIN                                                                                               \
    "'geometry': {'hill': {'height_field': {'cell_size': [2, 4], 'heights': [[1, 2, 3], [4, 5, 6]],"          \
    "'materials': [[7, null]]}}, 'ramp': {'mesh': {'vertices': [[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]]," \
    "'triangles': [[0, 1, 2], [2, 1, 3]], 'materials': [0, 9]}}}"

static const ls_body first = {1}, second = {2};

static void expect_same_and_finish(ls_scene *scene, ls_world *by_scene, ls_world *by_hand)
{
    ck_assert_uint_eq(ls_world_hash(by_scene), ls_world_hash(by_hand));
    ls_world_destroy(by_scene);
    ls_world_destroy(by_hand);
    ls_scene_destroy(scene);
}

static const struct {
    const char *field;
    uint32_t body_flags, shape_flags;
} switches[] = {
    {"'locked': ['x', 'turn_y']", LS_BODY_LOCK_X | LS_BODY_LOCK_TURN_Y, 0},
    {"'locked': ['y', 'turn_z']", LS_BODY_LOCK_Y | LS_BODY_LOCK_TURN_Z, 0},
    {"'locked': ['z', 'turn_x']", LS_BODY_LOCK_Z | LS_BODY_LOCK_TURN_X, 0},
    {"'bullet': true, 'sweep': true", LS_BODY_BULLET, 0},
    {"'sweep': false, 'bullet': false", LS_BODY_NO_SWEEP, 0},
    {"'stabilize': true", LS_BODY_STABILIZE, 0},
    {"'enabled': false", LS_BODY_DISABLED, 0},
    {"'sleep_events': true", LS_BODY_SLEEP_EVENTS, 0},
    {"'move_events': true", LS_BODY_MOVE_EVENTS, 0},
    {"'report_immovable': true", LS_BODY_REPORT_IMMOVABLE, 0},
    {"'extrapolate': true", LS_BODY_EXTRAPOLATE, 0},
    {"'smoothing': false", LS_BODY_NO_SMOOTHING, 0},
    {"'sensor': true", 0, LS_SHAPE_SENSOR},
    {"'simulation': false", 0, LS_SHAPE_NO_SIMULATION},
    {"'query': false", 0, LS_SHAPE_NO_QUERY},
    {"'contact_events': true", 0, LS_SHAPE_CONTACT_EVENTS},
    {"'hit_events': true", 0, LS_SHAPE_HIT_EVENTS},
};

START_TEST(each_switch_is_its_flag)
{
    char text[128];
    (void)snprintf(text, sizeof text,
                   switches[_i].body_flags ? "{'bodies': [{%s, 'shapes': [{'sphere': 1}]}]}"
                                           : "{'bodies': [{'shapes': [{'sphere': 1, %s}]}]}",
                   switches[_i].field);
    ls_scene *scene = parsed(text);
    ck_assert_uint_eq(scene->bodies[0].def.flags, switches[_i].body_flags);
    ck_assert_uint_eq(scene->shapes[0].flags, switches[_i].shape_flags);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(the_opening_state_is_that_of_the_same_calls)
{
    ls_scene *scene = parsed(
        "{'ignored_bodies': [[2, 1]], 'ignored_layers': [[3, 31]], 'bodies': [{'key': 1}, {'key': 2, 'asleep': true,"
        "'gravity_scale': -2, 'max_speed': 3, 'max_angular_speed': 4, 'sleep_speed': 5, 'substeps': 6, 'iterations': 7,"
        "'user_data': 8000000000, 'mass': 9, 'center_of_mass': [1, 0, 0], 'inertia': [2, 3, 4],"
        "'inertia_rotation': [0, 1, 0, 0], 'shapes': [{'cylinder': [1, 2]}, {'cone': [3, 4], 'static_friction': 0.75,"
        "'rolling_resistance': 0.5, 'surface_velocity': [1, 2, 3], 'friction_combine': 'min', 'layer': 3,"
        "'restitution_combine': 'multiply', 'category': 6, 'mask': 4294967294, 'group': -5, 'user_data': 11}]}]}");
    ls_scene *empty = parsed("{'bodies': [{'key': 1}]}");
    ls_world *world = populated(empty);
    ls_scene_destroy(empty);
    ls_body_def body = ls_body_default();
    body.key = 2;
    body.gravity_scale = -2;
    body.max_speed = 3;
    body.max_angular_speed = 4;
    body.sleep_speed = 5;
    body.substeps = 6;
    body.iterations = 7;
    body.user_data = 8000000000;
    const ls_shape_def cylinder = ls_shape_cylinder(1, 2);
    ls_shape_def cone = ls_shape_cone(3, 4);
    cone.static_friction = 0.75f;
    cone.rolling_resistance = 0.5f;
    cone.surface_velocity = (ls_vec3){1, 2, 3};
    cone.friction_combine = LS_COMBINE_MIN;
    cone.restitution_combine = LS_COMBINE_MULTIPLY;
    cone.layer = 3;
    cone.category = 6;
    cone.mask = ~1U;
    cone.group = -5;
    cone.user_data = 11;
    const ls_mass mass = {9, {1, 0, 0}, {2, 3, 4}, {0, 1, 0, 0}};
    ck_assert_int_eq(ls_body_create(world, &body, NULL), LS_OK);
    ck_assert_int_eq(ls_shape_create(world, second, &cylinder, NULL), LS_OK);
    ck_assert_int_eq(ls_shape_create(world, second, &cone, NULL), LS_OK);
    ck_assert_int_eq(ls_body_override_mass(world, second, LS_MASS_TOTAL | LS_MASS_CENTER | LS_MASS_INERTIA, &mass),
                     LS_OK);
    ck_assert_int_eq(ls_body_set_ignored(world, first, second, true), LS_OK);
    ck_assert_int_eq(ls_world_set_layers_collide(world, 3, 31, false), LS_OK);
    ck_assert_int_eq(ls_body_sleep(world, second), LS_OK);
    expect_same_and_finish(scene, populated(scene), world);
}
END_TEST

START_TEST(geometry_is_cooked_from_its_rows_and_triangles)
{
    ls_scene *scene = parsed("{" TERRAIN ", 'bodies': [{'key': 1, 'type': 'static', 'shapes': [{'geometry': 'hill'},"
                             "{'geometry': 'ramp', 'scale': [1, 2, 3], 'restitution': 0.5,"
                             "'triangle_materials': [{'material': 9, 'friction': 2}]}]}]}");
    const ls_height_field_def hill = {
        sizeof hill, 3, 2, 2, 4, (const float[]){1, 2, 3, 4, 5, 6}, (const uint8_t[]){7, LS_HOLE}};
    const ls_vec3 vertices[] = {{0, 0, 0}, {0, 0, 1}, {1, 1, 0}, {1, 1, 1}};
    const ls_mesh_def ramp = {
        sizeof ramp, 4, vertices, (const uint32_t[]){0, 1, 2, 2, 1, 3}, (const uint8_t[]){0, 9}, 2};
    ls_asset *cooked[2];
    ck_assert_int_eq(ls_height_field_create(&hill, NULL, &cooked[0], NULL), LS_OK);
    ck_assert_int_eq(ls_mesh_create(&ramp, NULL, &cooked[1], NULL), LS_OK);
    for (int i = 0; i < 2; ++i) {
        ck_assert_uint_eq(ls_asset_get_name(scene->shapes[i].asset).low, ls_asset_get_name(cooked[i]).low);
        ls_asset_release(cooked[i]);
    }
    ls_world *world = populated(scene);
    ls_shape_def def = ls_shape_plane();
    ck_assert_int_eq(ls_shape_get_triangle_material(world, (ls_shape){first, 2}, 9, &def), LS_OK);
    ck_assert(def.type == LS_SHAPE_MESH && def.scale.z == 3 && def.friction == 2 && def.restitution == 0.5f);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(each_body_op_is_its_call_and_keeps_what_it_does_not_give)
{
    ls_scene *scene =
        parsed("{'origin': [100, 0, 0], 'bodies': [{'key': 1}, {'key': 2, 'bullet': true, 'locked': ['x'], 'mass': 5,"
               "'sleep_speed': 1, 'max_speed': 9, 'shapes': [{'sphere': 1}]}], 'commands': ["
               "{'step': 0, 'op': 'set_options', 'body': 2, 'value': {'locked': ['y'], 'sleep_speed': null}},"
               "{'step': 1, 'op': 'disable', 'body': 2}, {'step': 2, 'op': 'enable', 'body': 2},"
               "{'step': 3, 'op': 'override_mass', 'body': 2, 'value': {'center_of_mass': [1, 0, 0]}},"
               "{'step': 4, 'op': 'override_mass', 'body': 2, 'value': {'mass': null}},"
               "{'step': 5, 'op': 'sleep', 'body': 1}, {'step': 6, 'op': 'wake', 'body': 1, 'seconds': 2},"
               "{'step': 7, 'op': 'push', 'body': 1, 'mode': 'velocity_change', 'angular': [1, 2, 3]},"
               "{'step': 8, 'op': 'push', 'body': 1, 'mode': 'set_velocity', 'linear': [1, 2, 3]},"
               "{'step': 9, 'op': 'push', 'body': 1, 'mode': 'acceleration', 'linear': [1, 2, 3]},"
               "{'step': 10, 'op': 'ignore', 'bodies': [1, 2]},"
               "{'step': 11, 'op': 'ignore', 'bodies': [1, 2], 'value': false},"
               "{'step': 12, 'op': 'set_layers', 'layers': [4, 5], 'collide': false},"
               "{'step': 13, 'op': 'set_type', 'body': 1, 'value': 'kinematic'},"
               "{'step': 14, 'op': 'set_pose', 'body': 1, 'rotation': [0, 1, 0, 0]},"
               "{'step': 15, 'op': 'set_target', 'body': 1, 'position': [1, 0, 0]}]}");
    ls_world *by_scene = populated(scene);
    ls_world *by_hand = populated(scene);
    ls_body_def options = ls_body_default();
    options.flags = LS_BODY_BULLET | LS_BODY_LOCK_Y;
    options.max_speed = 9;
    const ls_mass mass = {.mass = 5, .center = {1, 0, 0}};
    const ls_vec3 value = {1, 2, 3}, zero = {0};
    const ls_quat turned = {0, 1, 0, 0};
    uint64_t step = 0;
    SAME_AS(ls_body_set_options(by_hand, second, &options));
    SAME_AS(ls_body_set_enabled(by_hand, second, false));
    SAME_AS(ls_body_set_enabled(by_hand, second, true));
    SAME_AS(ls_body_override_mass(by_hand, second, LS_MASS_TOTAL | LS_MASS_CENTER, &mass));
    SAME_AS(ls_body_override_mass(by_hand, second, LS_MASS_CENTER, &mass));
    SAME_AS(ls_body_sleep(by_hand, first));
    SAME_AS(ls_body_wake(by_hand, first, 2));
    SAME_AS(ls_body_push(by_hand, first, LS_PUSH_VELOCITY_CHANGE, zero, value, true));
    SAME_AS(ls_body_push(by_hand, first, LS_PUSH_SET_VELOCITY, value, value, true));
    SAME_AS(ls_body_push(by_hand, first, LS_PUSH_ACCELERATION, value, zero, true));
    SAME_AS(ls_body_set_ignored(by_hand, first, second, true));
    SAME_AS(ls_body_set_ignored(by_hand, first, second, false));
    SAME_AS(ls_world_set_layers_collide(by_hand, 4, 5, false));
    SAME_AS(ls_body_set_type(by_hand, first, LS_BODY_KINEMATIC));
    SAME_AS(ls_body_set_pose(by_hand, first, ls_position_from_doubles(100, 0, 0), turned));
    SAME_AS(ls_body_set_target(by_hand, first, ls_position_from_doubles(101, 0, 0), turned));
    ck_assert_uint_eq(step, scene->command_count);
    expect_same_and_finish(scene, by_scene, by_hand);
}
END_TEST

START_TEST(each_shape_op_is_its_call_and_keeps_what_it_does_not_give)
{
    ls_scene *scene = parsed(
        "{" TERRAIN ", 'bodies': [{'key': 1, 'type': 'static', 'shapes': [{'geometry': 'hill', 'scale': [2, 2, 2],"
        "'rotation': [0, 1, 0, 0]}]}], 'commands': ["
        "{'step': 0, 'op': 'set_shape', 'body': 1, 'shape': 1, 'value': {'layer': 4}},"
        "{'step': 1, 'op': 'edit_height_field', 'body': 1, 'shape': 1, 'column': 1, 'row': 1, 'heights': [[8, 9]]},"
        "{'step': 2, 'op': 'edit_height_field', 'body': 1, 'shape': 1, 'materials': [[null, 3]]},"
        "{'step': 3, 'op': 'set_triangle_material', 'body': 1, 'shape': 1, 'material': 3, 'value': {'friction': 2}},"
        "{'step': 4, 'op': 'set_triangle_material', 'body': 1, 'shape': 1, 'material': 3, 'value': {'restitution': 1}},"
        "{'step': 5, 'op': 'set_shape', 'body': 1, 'shape': 1, 'value': {'sphere': 3}}]}");
    ls_world *by_scene = populated(scene);
    ls_world *by_hand = populated(scene);
    const ls_shape shape = {first, 1};
    ls_shape_def def = scene->shapes[0];
    ls_shape_def sphere = ls_shape_sphere(3);
    sphere.rotation = def.rotation;
    sphere.layer = def.layer = 4;
    uint64_t step = 0;
    SAME_AS(ls_shape_set(by_hand, shape, &def));
    SAME_AS(ls_height_field_edit(by_hand, shape, &(ls_height_area){1, 1, 2, 1}, (const float[]){8, 9}, NULL));
    SAME_AS(ls_height_field_edit(by_hand, shape, &(ls_height_area){0, 0, 2, 1}, NULL, (const uint8_t[]){LS_HOLE, 3}));
    def.friction = 2;
    SAME_AS(ls_shape_set_triangle_material(by_hand, shape, 3, &def));
    def.restitution = 1;
    SAME_AS(ls_shape_set_triangle_material(by_hand, shape, 3, &def));
    SAME_AS(ls_shape_set(by_hand, shape, &sphere));
    ck_assert_uint_eq(step, scene->command_count);
    expect_same_and_finish(scene, by_scene, by_hand);
}
END_TEST

START_TEST(a_body_that_takes_an_old_key_starts_with_no_override)
{
    ls_scene *scene = parsed("{'bodies': [{'key': 1, 'mass': 5}], 'commands': [{'step': 0, 'op': 'destroy', 'body': 1},"
                             "{'step': 0, 'op': 'create', 'body': {'key': 1, 'shapes': [{'box': [1, 1, 1]}]}},"
                             "{'step': 0, 'op': 'override_mass', 'body': 1, 'value': {'center_of_mass': [1, 0, 0]}}]}");
    ls_world *world = populated(scene);
    run_steps(scene, world, 1);
    ls_mass mass;
    ck_assert_int_eq(ls_body_get_mass(world, first, &mass), LS_OK);
    ck_assert(mass.mass == 8000 && mass.center.x == 1);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(bodies_start_asleep_with_joints_with_no_key_and_when_created_later)
{
    ls_scene *scene =
        parsed("{'bodies': [{'key': 1, 'asleep': true}, {'key': 2}, {'asleep': true}],"
               "'joints': [{'type': 'ball', 'bodies': [1, 2], 'anchor': [0, 0, 0]}], 'commands': ["
               "{'step': 1, 'op': 'create', 'body': {'asleep': true, 'mass': 3}},"
               "{'step': 2, 'op': 'push', 'body': 1, 'mode': 'impulse', 'linear': [9, 0, 0], 'wake': false}]}");
    ls_world *world = populated(scene);
    run_steps(scene, world, 5);
    ls_body bodies[4];
    ck_assert_uint_eq(ls_world_bodies(world, bodies, 4), 4);
    for (int i = 0; i < 4; ++i) ck_assert(state_of(world, bodies[i].key).asleep);
    ls_mass mass;
    ck_assert_int_eq(ls_body_get_mass(world, bodies[3], &mass), LS_OK);
    ck_assert_float_eq(mass.mass, 3);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(in_centimetres_a_litre_weighs_a_kilogram_and_gravity_is_981)
{
    ls_scene *scene = parsed("{'length_scale': 100, 'bodies': [{'key': 1, 'shapes': [{'box': [5, 5, 5]}]}]}");
    ls_world *world = populated(scene);
    run_steps(scene, world, 60);
    ls_mass mass;
    ck_assert_int_eq(ls_body_get_mass(world, first, &mass), LS_OK);
    ck_assert_float_eq_tol(mass.mass, 1, 1e-5f);
    ck_assert_float_eq_tol(state_of(world, 1).velocity.y, -981, 0.1f);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_switch_is_its_flag, 0, sizeof switches / sizeof *switches);
    tcase_add_test(tests, the_opening_state_is_that_of_the_same_calls);
    tcase_add_test(tests, geometry_is_cooked_from_its_rows_and_triangles);
    tcase_add_test(tests, each_body_op_is_its_call_and_keeps_what_it_does_not_give);
    tcase_add_test(tests, each_shape_op_is_its_call_and_keeps_what_it_does_not_give);
    tcase_add_test(tests, a_body_that_takes_an_old_key_starts_with_no_override);
    tcase_add_test(tests, bodies_start_asleep_with_joints_with_no_key_and_when_created_later);
    tcase_add_test(tests, in_centimetres_a_litre_weighs_a_kilogram_and_gravity_is_981);
}
