#include "worlds.h"

static const ls_quat upright = {0, 0, 0, 1};

START_TEST(each_op_on_a_link_is_the_call_of_that_name)
{
    const ls_joint joint = {5};
    ls_scene *scene = parsed(
        "{'origin': [1, 0, 0], 'bodies': [{'key': 1}, {'key': 2, 'position': [1, 0, 0]}],"
        "'joints': [{'key': 5, 'type': 'ball', 'bodies': [1, 2], 'anchor': [0, 0, 0], 'link': true}], 'commands': ["
        "{'step': 0, 'op': 'set_link_position', 'joint': 5, 'value': [0, 1, 0]},"
        "{'step': 1, 'op': 'set_link_speed', 'joint': 5, 'value': 2},"
        "{'step': 2, 'op': 'link_force', 'joint': 5, 'value': [0, 0, 3]},"
        "{'step': 3, 'op': 'set_articulation_pose', 'body': 1, 'position': [0, 4, 0]},"
        "{'step': 4, 'op': 'set_joint', 'joint': 5, 'value': {'link': false}}]}");
    ls_world *by_scene = populated(scene), *by_hand = populated(scene);
    uint64_t step = 0;
    SAME_AS(ls_link_set_position(by_hand, joint, (ls_vec3){0, 1, 0}));
    SAME_AS(ls_link_set_speed(by_hand, joint, (ls_vec3){2, 0, 0}));
    SAME_AS(ls_link_apply_force(by_hand, joint, (ls_vec3){0, 0, 3}));
    SAME_AS(ls_articulation_set_pose(by_hand, (ls_body){1}, ls_position_from_doubles(1, 4, 0), upright));
    SAME_AS(ls_articulation_detach(by_hand, joint));
    ls_world_destroy(by_scene);
    ls_world_destroy(by_hand);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(each_field_and_op_of_a_ragdoll_is_the_call_of_that_name)
{
    const ls_ragdoll doll = {3};
    const ls_position at = ls_position_from_doubles(1, 2, 0);
    ls_scene *scene = parsed(
        "{'origin': [1, 0, 0], 'commands': [{'step': 0, 'op': 'create_ragdoll', 'ragdoll': {'key': 3, 'kind': "
        "'articulated',"
        "  'position': [0, 2, 0], 'bones': [{'name': 'hip', 'shape': {'sphere': 0.1}}, {'name': 'leg', 'parent': 'hip',"
        "  'position': [0, -1, 0], 'mass': 4, 'joint': 'hinge', 'twist': [-1, 2], 'friction': 3, 'shape': {'sphere': "
        "0.1}}]}},"
        "{'step': 1, 'op': 'drive_ragdoll', 'ragdoll': 3, 'hertz': 5, 'max_torque': 9, 'poses': [{}, {'rotation': [1, "
        "0, 0, 1]}]},"
        "{'step': 2, 'op': 'pose_ragdoll', 'ragdoll': 3, 'position': [0, 2, 0], 'poses': [{}, {'rotation': [1, 0, 0, "
        "1]}]},"
        "{'step': 3, 'op': 'set_kinematic', 'ragdoll': 3, 'bone': 0},"
        "{'step': 4, 'op': 'follow_poses', 'ragdoll': 3},"
        "{'step': 5, 'op': 'impulse', 'body': {'ragdoll': 3, 'bone': 'leg'}, 'value': [1, 0, 0]},"
        "{'step': 6, 'op': 'destroy_joint', 'joint': {'ragdoll': 3, 'bone': 1}},"
        "{'step': 7, 'op': 'destroy_ragdoll', 'ragdoll': 3}]}");
    ls_world *by_scene = populated(scene), *by_hand = populated(scene);
    uint64_t step = 0;
    ls_bone_def bones[2] = {ls_bone_default(), ls_bone_default()};
    bones[0].name = "hip";
    bones[1].name = "leg";
    bones[1].parent = 0;
    bones[1].rest.position.y = -1;
    bones[1].mass = 4;
    bones[1].joint_type = LS_JOINT_HINGE;
    bones[1].twist = (ls_angle_range){-1, 2};
    bones[1].friction = 3;
    ls_ragdoll_def def = ls_ragdoll_default(LS_RAGDOLL_ARTICULATED, bones, 2);
    def.key = doll.key;
    def.position = at;
    const ls_bone_pose rest[2] = {bones[0].rest, bones[1].rest}, bent[2] = {rest[0], {rest[1].position, {1, 0, 0, 1}}};
    SAME_AS(ls_ragdoll_create(by_hand, &def, NULL));
    SAME_AS(ls_ragdoll_drive(by_hand, doll, bent, 2, 5, 1, 9));
    SAME_AS(ls_ragdoll_set_poses(by_hand, doll, at, upright, bent, 2));
    SAME_AS(ls_ragdoll_set_kinematic(by_hand, doll, 0, true));
    SAME_AS(ls_ragdoll_follow(by_hand, doll, scene->origin, upright, rest, 2));
    SAME_AS(ls_body_apply_impulse(by_hand, ls_ragdoll_body(doll, 1), (ls_vec3){1, 0, 0}));
    SAME_AS(ls_joint_destroy(by_hand, ls_ragdoll_joint(doll, 1)));
    SAME_AS(ls_ragdoll_destroy(by_hand, doll));
    ls_world_destroy(by_scene);
    ls_world_destroy(by_hand);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(a_humanoid_in_centimetres_hangs_from_a_joint_on_its_head)
{
    ls_scene *scene =
        parsed("{'length_scale': 100, 'bodies': [{'key': 1, 'type': 'static'}], 'ragdolls': [{}, "
               "{'key': 1, 'height': 90, 'mass': 12, 'position': [500, 0, 0]}], 'joints': [{'type': 'ball',"
               "'bodies': [1, {'ragdoll': 1, 'bone': 'head'}], 'anchor': [500, 90, 0]}]}");
    ls_world *world = populated(scene);
    run_steps(scene, world, 60);
    ck_assert_uint_eq(ls_world_ragdolls(world, NULL, 0), 2);
    const ls_body_state pelvis = state_of(world, ls_ragdoll_body((ls_ragdoll){1}, LS_BONE_PELVIS).key);
    ck_assert_double_eq_tol(ls_fixed_to_double(pelvis.position.y), 48, 1);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(a_mistake_is_named_with_its_place)
{
    static const char *const cases[][3] = {
        {"{'kind': 'soft'}", "", "ragdolls[0].kind"},
        {"{'height': 0}", "", "height"},
        {"{'bones': []}", "", "1 to 256 bones"},
        {"{'bones': {'a': 1}}", "", "ragdolls[0].bones"},
        {"{'mass': 1, 'bones': [{'shape': {'sphere': 1}}]}", "", "only the humanoid"},
        {"{'bones': [{'parent': 0, 'shape': {'sphere': 1}}]}", "", "bones[0].parent"},
        {"{'bones': [{'shape': {'sphere': 1}}, {'parent': 0, 'twist': [1, 0], 'shape': {'sphere': 1}}]}", "", "lower"},
        {"{'key': 1}, {'key': 1}", "", "ragdolls[1]"},
        {"{'key': 1}", "{'step': 0, 'op': 'destroy_ragdoll', 'ragdoll': 2}", "no ragdoll has the key 2"},
        {"{'key': 1}", "{'step': 0, 'op': 'wake', 'body': {'ragdoll': 1, 'bone': 'tail'}}",
         "no bone is named \"tail\""},
        {"{'key': 1}", "{'step': 0, 'op': 'pose_ragdoll', 'ragdoll': 1, 'poses': [{}]}", "a pose for each bone"},
        {"{'key': 1}", "{'step': 0, 'op': 'link_force', 'joint': {'ragdoll': 1, 'bone': 1}, 'value': 1}",
         "not attached"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        char text[300];
        ls_scene *scene = NULL;
        ls_error error;
        (void)snprintf(text, sizeof text, "{'ragdolls': [%s], 'commands': [%s]}", cases[i][0], cases[i][1]);
        ck_assert_int_eq(parse_quoted(text, &scene, &error), LS_ERROR_INVALID);
        EXPECT_TEXT(error.message, cases[i][2]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_op_on_a_link_is_the_call_of_that_name);
    tcase_add_test(tests, each_field_and_op_of_a_ragdoll_is_the_call_of_that_name);
    tcase_add_test(tests, a_humanoid_in_centimetres_hangs_from_a_joint_on_its_head);
    tcase_add_test(tests, a_mistake_is_named_with_its_place);
}
