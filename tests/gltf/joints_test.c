/* Imported limits hold by the specification's own measures, and drives follow its formula. */
#include "documents.h"

#include <stdio.h>

#define PINNED "{'linearAxes':[0,1,2],'max':0}"
#define UNTURNING "{'angularAxes':[0,1,2],'min':0,'max':0}"

/* A weightless body of 2 kg and 0.5 kg m^2 at the origin, tied to the world there. Its centre is `arm` along z. */
static imported tied(const char *limits, const char *drives, double arm, const char *scale)
{
    return import(document(
        "'nodes':[{'scale':%s,'children':[1,2]},{" PHYSICS("'joint':{'connectedNode':2,'joint':0}") "},{" PHYSICS(
            "'motion':{'mass':2,'inertiaDiagonal':[0.5,0.5,"
            "0.5],'centerOfMass':[0,0,%g],'gravityFactor':"
            "0}") "}]," LISTS("", "'physicsJoints':[{'limits':[%"
                                  "s],'drives':[%s]}]"),
        scale, arm, limits, drives));
}

static ls_body_state settle(imported file, ls_vec3 force, ls_vec3 torque)
{
    must(ls_body_set_damping(file.world, body_of(2), 4, 4));
    /* Damping also takes its share of what a force adds in each substep. */
    const float more = 1 + 4.0f / 240;
    force = (ls_vec3){force.x * more, force.y * more, force.z * more};
    torque = (ls_vec3){torque.x * more, torque.y * more, torque.z * more};
    for (int step = 0; step < 300; ++step) {
        must(ls_body_push(file.world, body_of(2), LS_PUSH_FORCE, force, torque, true));
        run_steps(file.world, 1);
    }
    return state_of(file.world, body_of(2));
}

static double twist_about(ls_quat q, int axis)
{
    const double parts[] = {q.x, q.y, q.z};
    return 2 * atan2(parts[axis], q.w);
}

static ls_vec3 along(int axis, float length)
{
    return (ls_vec3){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

START_TEST(a_hinge_turns_about_its_own_axis_between_its_limits)
{
    const int axis = _i % 3;
    const bool forward = _i / 3 % 2, mirrored = _i / 6;
    char limits[200];
    (void)sprintf(limits, PINNED ",{'angularAxes':[%d,%d],'max':0},{'angularAxes':[%d],'min':-0.5,'max':2.5}",
                  (axis + 1) % 3, (axis + 2) % 3, axis);
    const imported file = tied(limits, "", 0, mirrored ? "[-1,1,1]" : "[1,1,1]");
    const float way = (forward ? 3.0f : -3.0f) * (mirrored && axis ? -1.0f : 1.0f);
    const ls_quat turned = settle(file, (ls_vec3){5, 5, 5}, (ls_vec3){way, way, way}).rotation;
    for (int i = 0; i < 3; ++i)
        EXPECT_NEAR(twist_about(turned, i), i == axis ? copysign(forward ? 2.5 : 0.5, way) : 0, 0.005);
    ls_joint_def def = {.size = sizeof def};
    must(ls_joint_get(file.world, (ls_joint){body_of(1).key}, &def));
    ck_assert_uint_eq(def.type, LS_JOINT_HINGE);
}

static const struct {
    const char *limits, *scale;
    ls_vec3 force;
    spot end;
    double tolerance;
} pulled[] = {
    {"{'linearAxes':[0,2],'max':0},{'linearAxes':[1],'min':-1,'max':2}", "[1,1,1]", {9, 9, 9}, {0, 2, 0}, 0.003},
    {"{'linearAxes':[1,2],'max':0},{'linearAxes':[0],'min':-1,'max':2}", "[-3,3,3]", {9, 9, 9}, {1, 0, 0}, 0.003},
    {"{'linearAxes':[0,1],'max':0},{'linearAxes':[2],'min':-0.5}", "[1,1,1]", {9, 9, -9}, {0, 0, -0.5}, 0.003},
    {"{'linearAxes':[0,1,2],'max':1}", "[1,1,1]", {0, 30, 40}, {0, 0.6, 0.8}, 0.003},
    {"{'linearAxes':[0,1,2],'min':1,'max':1}", "[1,1,1]", {0, 30, 40}, {0, 0.6, 0.8}, 0.003},
    {"{'linearAxes':[0],'min':0,'max':0},{'linearAxes':[1,2],'max':1}", "[1,1,1]", {9, 30, 40}, {0, 0.6, 0.8}, 0.003},
    {"{'linearAxes':[0],'min':0,'max':2},{'linearAxes':[1,2],'max':1}",
     "[1,1,1]",
     {9, 40, 40},
     {2, 0.7071, 0.7071},
     0.02},
    {"{'linearAxes':[0,1,2],'max':1,'stiffness':100,'damping':5}", "[1,1,1]", {0, 30, 40}, {0, 0.9, 1.2}, 0.005},
    {"{'linearAxes':[0,1,2],'max':0,'stiffness':100}", "[1,1,1]", {10, 30, 40}, {0.1, 0.3, 0.4}, 0.005},
    {"{'linearAxes':[1],'max':1,'stiffness':10},{'linearAxes':[1],'max':1.5}",
     "[1,1,1]",
     {0, 40, 0},
     {0, 1.5, 0},
     0.005},
};

START_TEST(linear_limits_hold_a_body_that_is_pulled)
{
    char limits[300];
    (void)sprintf(limits, UNTURNING ",%s", pulled[_i].limits);
    const imported file = tied(limits, "", 0, pulled[_i].scale);
    settle(file, pulled[_i].force, (ls_vec3){0, 0, 0});
    EXPECT_AT(position_of(file.world, body_of(2)), pulled[_i].end.x, pulled[_i].end.y, pulled[_i].end.z,
              pulled[_i].tolerance);
}

START_TEST(two_angular_axes_make_a_cone_about_the_third)
{
    char limits[200];
    (void)sprintf(limits, PINNED ",{'angularAxes':[%d,%d],'max':0.6}", (_i + 1) % 3, (_i + 2) % 3);
    const ls_vec3 torque = {_i == 0 ? 0 : 2, _i == 1 ? 0 : 2, _i == 2 ? 0 : 2};
    const ls_vec3 axis =
        ls_quat_rotate(settle(tied(limits, "", 0, "[1,1,1]"), (ls_vec3){0, 0, 0}, torque).rotation, along(_i, 1));
    EXPECT_NEAR(acos(((const double[]){axis.x, axis.y, axis.z})[_i]), 0.6, 0.005);
}

START_TEST(three_angular_axes_limit_the_whole_angle)
{
    const imported file = tied(PINNED ",{'angularAxes':[0,1,2],'max':0.8}", "", 0, "[1,1,1]");
    const ls_vec3 torque = {(float)(3 * cos(2.4 * _i)), (float)_i - 3, (float)(3 * sin(2.4 * _i))};
    EXPECT_NEAR(2 * acosf(settle(file, (ls_vec3){0, 0, 0}, torque).rotation.w), 0.808, 0.012);
    EXPECT_TEXT(notes_of(file), "node 1: its joint's whole angle");
}

START_TEST(a_drive_in_newtons_yields_by_its_stiffness_whatever_the_arm)
{
    const imported file = tied(
        PINNED ",{'angularAxes':[0,2],'max':0}",
        "{'type':'angular','mode':'force','axis':1,'positionTarget':0.5,'stiffness':40,'damping':8}", _i, "[1,1,1]");
    EXPECT_NEAR(twist_about(settle(file, (ls_vec3){0, 0, 0}, (ls_vec3){0, 10, 0}).rotation, 1), 0.5 + 10 / 40.0, 0.003);
}

static const struct {
    const char *drive;
    double speed; /* after a second */
} spun[] = {
    {"'mode':'acceleration','damping':2", 3 * 0.864665}, /* 1 - e^-2 */
    {"'mode':'force','damping':2.5", 3 * 0.632121},      /* the inertia about the axle is 2.5 */
    {"'mode':'force','damping':100,'maxForce':5", 5 / 2.5},
    {"'mode':'force','damping':1e9,'maxForce':5", 5 / 2.5},
    {"'mode':'acceleration','damping':1e9", 3},
    {"'mode':'acceleration','damping':2,'maxForce':0", 0},
};

START_TEST(a_velocity_drive_is_a_damper_toward_its_target)
{
    char drive[200];
    (void)sprintf(drive, "{'type':'angular','axis':1,'velocityTarget':3,%s}", spun[_i].drive);
    const imported file = tied(PINNED ",{'angularAxes':[0,2],'max':0}", drive, 1, "[1,1,1]");
    run_steps(file.world, 60);
    EXPECT_AT(spot_of(state_of(file.world, body_of(2)).angular_velocity), 0, spun[_i].speed, 0, 0.02);
}

START_TEST(a_drive_with_both_targets_rests_where_their_forces_cancel)
{
    const imported file = tied(
        UNTURNING ",{'linearAxes':[1,2],'max':0}",
        "{'type':'linear','mode':'force','axis':0,'positionTarget':1,'velocityTarget':2,'stiffness':50,'damping':10}",
        0, _i ? "[-1,1,1]" : "[1,1,1]");
    run_steps(file.world, 300);
    EXPECT_AT(position_of(file.world, body_of(2)), _i ? -1.4 : 1.4, 0, 0, 0.003);
    ck_assert_int_eq(ls_joint_set_motor(file.world, (ls_joint){body_of(1).key}, LS_AXIS_X, (ls_joint_motor){1, -0.5f}),
                     LS_ERROR_INVALID);
}

START_TEST(a_joint_that_can_move_nothing_is_reported)
{
    const imported file = import(document(
        "'nodes':[{" PHYSICS("'joint':{'connectedNode':1,'joint':0}") "},{}]," LISTS("", "'physicsJoints':[{}]")));
    EXPECT_TEXT(notes_of(file), "node 0: its joint is left out");
    ck_assert_uint_eq(ls_world_joints(file.world, NULL, 0), 0);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_hinge_turns_about_its_own_axis_between_its_limits, 0, 12);
    tcase_add_loop_test(tests, linear_limits_hold_a_body_that_is_pulled, 0, sizeof pulled / sizeof *pulled);
    tcase_add_loop_test(tests, two_angular_axes_make_a_cone_about_the_third, 0, 3);
    tcase_add_loop_test(tests, three_angular_axes_limit_the_whole_angle, 0, 7);
    tcase_add_loop_test(tests, a_drive_in_newtons_yields_by_its_stiffness_whatever_the_arm, 0, 2);
    tcase_add_loop_test(tests, a_velocity_drive_is_a_damper_toward_its_target, 0, sizeof spun / sizeof *spun);
    tcase_add_loop_test(tests, a_drive_with_both_targets_rests_where_their_forces_cancel, 0, 2);
    tcase_add_test(tests, a_joint_that_can_move_nothing_is_reported);
}
