#include "worlds.h"

#define BODIES "'bodies': [{'key': 1, 'type': 'static'}, {'key': 2, 'position': [3, 4, 0], 'rotation': [1, 2, 3, 4]}]"
#define JOINT(fields) "'joints': [{'key': 7, 'bodies': [1, 2], 'anchor': [0, 0, 0], " fields "}]"
#define CHANGE(fields) "'commands': [{'step': 0, 'op': 'set_joint', 'joint': 7, 'value': {" fields "}}]"
#define OK(call) ck_assert_int_eq(call, LS_OK)

static const ls_joint joint = {7};

static ls_world *built(const char *text)
{
    ls_scene *scene = parsed(text);
    ls_world *world = populated(scene);
    OK(ls_scene_apply(scene, world, 0));
    ls_scene_destroy(scene);
    return world;
}

static ls_joint_def seventh(uint32_t type)
{
    ls_joint_def def = ls_joint_default(type, (ls_body){1}, (ls_body){2});
    def.key = joint.key;
    return def;
}

static void expect_built_by(ls_world *by_hand, const char *text)
{
    ls_world *world = built(text);
    ck_assert_uint_eq(ls_world_hash(world), ls_world_hash(by_hand));
    ls_world_destroy(world);
    ls_world_destroy(by_hand);
}

START_TEST(a_hinge_is_read_with_its_limit_spring_motor_and_strength)
{
    ls_world *world = built("{" BODIES "}");
    ls_joint_def def = seventh(LS_JOINT_HINGE);
    def.break_force = 10;
    def.break_torque = 11;
    OK(ls_joint_def_place(world, &def, (ls_position){0}, (ls_vec3){0, 0, 2}));
    OK(ls_joint_create(world, &def, NULL));
    OK(ls_joint_set_limit(world, joint, LS_AXIS_TWIST, (ls_joint_limit){-1, 2, 3, 4}));
    OK(ls_joint_set_spring(world, joint, LS_AXIS_TWIST, (ls_joint_spring){0.5f, 5, 6, 7}));
    OK(ls_joint_set_motor(world, joint, LS_AXIS_TWIST, (ls_joint_motor){-8, 9}));
    expect_built_by(
        world, "{" BODIES ", " JOINT("'type': 'hinge', 'axis': [0, 0, 2], 'break_force': 10, 'break_torque': 11, "
                                     "'axes': {'twist': {'limit': {'lower': -1, 'upper': 2, 'hertz': 3, 'damping': 4}, "
                                     "'spring': {'target': 0.5, 'hertz': 5, 'damping': 6, 'max_force': 7}, "
                                     "'motor': {'speed': -8, 'max_force': 9}}}") "}");
}
END_TEST

START_TEST(a_distance_joint_has_the_length_that_it_spans_unless_it_is_given_one)
{
    ls_world *world = built(_i ? "{" BODIES ", " JOINT("'type': 'distance', 'anchor_b': [3, 4, 0], 'length': 2") "}"
                               : "{" BODIES ", " JOINT("'type': 'distance', 'anchor_b': [3, 4, 0]") "}");
    ls_joint_axis_state state = {.size = sizeof state};
    OK(ls_joint_get_axis(world, joint, LS_AXIS_DISTANCE, &state));
    ck_assert(state.position == 5 && state.limit.lower == (_i ? 2 : 5) && state.limit.upper == state.limit.lower);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_command_changes_what_it_names_and_nothing_else)
{
    const ls_quat turn = {0, 1, 0, 0}, none = {0, 0, 0, 1};
    ls_world *world = built("{" BODIES "}");
    ls_joint_def def = seventh(LS_JOINT_SIX_DOF);
    def.locked = 1U << LS_AXIS_Y | 1U << LS_AXIS_TWIST;
    def.break_force = 10;
    OK(ls_joint_def_place_frame(world, &def, (ls_position){0}, turn));
    OK(ls_joint_create(world, &def, NULL));
    OK(ls_joint_set_spring(world, joint, LS_AXIS_X, (ls_joint_spring){0, 2, 1, LS_UNLIMITED}));
    if (_i) {
        OK(ls_joint_set_frames(world, joint, (ls_vec3){1, 2, 3}, none, (ls_vec3){4, 5, 6}, turn));
        OK(ls_joint_set_collide(world, joint, true));
        OK(ls_joint_set_strength(world, joint, 10, 12));
        OK(ls_joint_set_locked(world, joint, 1U << LS_AXIS_Z));
        OK(ls_joint_set_broken(world, joint, true));
        OK(ls_joint_set_rotation_spring(world, joint, (ls_joint_rotation_spring){turn, 1, 2, 3}));
        OK(ls_joint_set_rotation_motor(world, joint, (ls_joint_rotation_motor){{1, 2, 3}, 4}));
    }
#define SIX_DOF                                                                                        \
    JOINT("'type': 'six_dof', 'rotation': [0, 1, 0, 0], 'locked': ['y', 'twist'], 'break_force': 10, " \
          "'axes': {'x': {'spring': {'hertz': 2}}}")
#define EVERYTHING                                                                                    \
    CHANGE("'frames': {'anchor_a': [1, 2, 3], 'anchor_b': [4, 5, 6], 'rotation_b': [0, 1, 0, 0]}, "   \
           "'collide': true, 'break_torque': 12, 'locked': ['z'], 'broken': true, "                   \
           "'rotation_spring': {'target': [0, 1, 0, 0], 'hertz': 1, 'damping': 2, 'max_torque': 3}, " \
           "'rotation_motor': {'velocity': [1, 2, 3], 'max_torque': 4}")
    expect_built_by(world,
                    _i ? "{" BODIES ", " SIX_DOF ", " EVERYTHING "}" : "{" BODIES ", " SIX_DOF ", " CHANGE("") "}");
}
END_TEST

static const char *const mistakes[][2] = {
    {"{" BODIES ", " JOINT("'type': 'hinge', 'axis': [0, 0, 0]") "}", "joints[0].axis: it has no direction"},
    {"{" BODIES ", " JOINT("'type': 'hinge', 'length': 1") "}", "joints[0].length: only a distance joint"},
    {"{" BODIES ", " JOINT("'type': 'hinge', 'locked': ['x']") "}", "joints[0]: only a six_dof"},
    {"{" BODIES ", " JOINT("'type': 'six_dof', 'locked': ['cone']") "}", "joints[0].locked[0]: "},
    {"{" BODIES ", " JOINT("'type': 'hinge', 'axes': {'x': {'limit': {}}}") "}", "joints[0]: its x axis is locked"},
    {"{" BODIES ", " JOINT("'type': 'slider', 'axes': {'x': {'motor': {}}}") "}", "axes.x.motor.max_force: missing"},
    {"{" BODIES ", " CHANGE("'broken': true") "}", "commands[0].joint: no joint has the key 7"},
};

START_TEST(a_mistake_in_a_joint_is_named_with_its_place)
{
    ls_scene *scene = NULL;
    ls_error error = {0};
    ck_assert_int_eq(parse_quoted(mistakes[_i][0], &scene, &error), LS_ERROR_INVALID);
    ck_assert_msg(strstr(error.message, mistakes[_i][1]), "%s", error.message);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_hinge_is_read_with_its_limit_spring_motor_and_strength);
    tcase_add_loop_test(tests, a_distance_joint_has_the_length_that_it_spans_unless_it_is_given_one, 0, 2);
    tcase_add_loop_test(tests, a_command_changes_what_it_names_and_nothing_else, 0, 2);
    tcase_add_loop_test(tests, a_mistake_in_a_joint_is_named_with_its_place, 0, sizeof mistakes / sizeof *mistakes);
}
