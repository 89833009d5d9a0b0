/* Ragdolls of both kinds that follow poses, and give theirs back. */
#include "support/linkages.h"

#include <math.h>

enum { BONES = LS_HUMANOID_BONES };

static const ls_quat upright = {0, 0, 0, 1};
static const ls_position nowhere = {0, 0, 0};

static ls_ragdoll add_standing(ls_world *world, int kind)
{
    return add_humanoid(world, (uint32_t)kind, 1, (spot){0, 0, 0}, upright, (ls_vec3){0, 0, 0});
}

/* Each of these joints is turned from rest by `share` of an angle that is within its limits. */
static void strike_pose(ls_bone_pose poses[BONES], float share)
{
    const ls_vec3 turns[BONES] = {[LS_BONE_CHEST] = {0, 0.25f, 0},         [LS_BONE_HEAD] = {0.3f, 0.4f, 0},
                                  [LS_BONE_LEFT_UPPER_ARM] = {0, 0, 0.7f}, [LS_BONE_LEFT_FOREARM] = {0, -1.2f, 0},
                                  [LS_BONE_RIGHT_FOREARM] = {0, 0.8f, 0},  [LS_BONE_LEFT_THIGH] = {-1, 0, 0},
                                  [LS_BONE_LEFT_SHIN] = {1.3f, 0, 0},      [LS_BONE_RIGHT_FOOT] = {0.5f, 0, 0}};
    const ls_humanoid person = ls_humanoid_default();
    ls_bone_def bones[BONES] = {{.size = sizeof *bones}};
    must(ls_humanoid_get_bones(&person, bones, BONES, NULL));
    poses[0] = bones[0].rest;
    for (uint32_t i = 1; i < BONES; ++i) {
        const ls_bone_pose parent = poses[bones[i].parent];
        const ls_vec3 from = bones[bones[i].parent].rest.position, to = bones[i].rest.position;
        const ls_vec3 arm = ls_quat_rotate(parent.rotation, (ls_vec3){to.x - from.x, to.y - from.y, to.z - from.z});
        const float angle = (float)length_of(turns[i]);
        poses[i].position = (ls_vec3){parent.position.x + arm.x, parent.position.y + arm.y, parent.position.z + arm.z};
        poses[i].rotation = angle > 0 ? ls_quat_mul(parent.rotation, ls_quat_from_axis_angle(turns[i], share * angle))
                                      : parent.rotation;
    }
}

static void expect_poses(const ls_world *world, ls_ragdoll doll, ls_position at, ls_quat turn,
                         const ls_bone_pose *wanted, double within)
{
    ls_bone_pose poses[BONES];
    must(ls_ragdoll_get_poses(world, doll, 1, at, turn, poses, BONES));
    for (uint32_t i = 0; i < BONES; ++i) {
        ck_assert_double_lt(distance_between(spot_of(poses[i].position), spot_of(wanted[i].position)), within);
        ck_assert_double_lt(angle_between(poses[i].rotation, wanted[i].rotation), 2 * within);
    }
}

START_TEST(held_by_the_pelvis_it_is_driven_to_a_pose_and_then_goes_limp)
{
    const bool gravity = _i / 2;
    ls_world *world = new_workshop(gravity);
    const ls_ragdoll doll = add_standing(world, _i % 2);
    ls_bone_pose poses[BONES];
    strike_pose(poses, 1);
    must(ls_ragdoll_set_kinematic(world, doll, LS_BONE_PELVIS, true));
    must(ls_ragdoll_drive(world, doll, poses, BONES, 20, 1, LS_UNLIMITED));
    run_steps(world, 120);
    /* An ordinary joint's spring is tuned to its own two bones, so the rest of the limb bends it. */
    expect_poses(world, doll, nowhere, upright, poses, gravity && _i % 2 == LS_RAGDOLL_JOINTED ? 0.05 : 0.02);
    must(ls_ragdoll_drive(world, doll, poses, BONES, 0, 1, LS_UNLIMITED));
    run_steps(world, 120);
    const double knee = position_of(world, ls_ragdoll_body(doll, LS_BONE_LEFT_SHIN)).y;
    ck_assert_double_eq_tol(knee, gravity ? 0.5 : poses[LS_BONE_LEFT_SHIN].position.y, 0.03);
    ls_world_destroy(world);
}
END_TEST

/* An arm held out takes the weights of its two bones times their distances, less what friction holds. */
START_TEST(a_drive_holds_an_arm_out_only_if_its_torque_is_enough)
{
    const double needed = 75 * GRAVITY * (0.03 * 0.14 + 0.025 * 0.46) - 0.25 * 75 * 0.03 * 1.8;
    ls_world *world = new_workshop(true);
    const ls_ragdoll doll = add_standing(world, _i % 2);
    ls_bone_pose poses[BONES];
    strike_pose(poses, 0);
    must(ls_ragdoll_set_kinematic(world, doll, LS_BONE_CHEST, true));
    must(ls_ragdoll_drive(world, doll, poses, BONES, 30, 1, (float)(needed * (_i / 2 ? 0.8 : 1.1))));
    run_steps(world, 120);
    const double drop = 1.44 - position_of(world, ls_ragdoll_body(doll, LS_BONE_LEFT_FOREARM)).y;
    ck_assert(_i / 2 ? drop > 0.1 : drop < 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(kinematic_bones_follow_an_animation_push_things_and_keep_its_velocity)
{
    ls_world *world = new_workshop(false);
    const ls_ragdoll doll = add_standing(world, _i);
    const ls_body ball = add_dynamic(world, weighing(ls_shape_sphere(0.1f), 1), 0, 1.38, 0.5);
    ls_bone_pose poses[BONES];
    must(ls_ragdoll_set_kinematic(world, doll, LS_ALL_BONES, true));
    for (int step = 1; step <= 40; ++step) {
        const ls_position at = ls_position_from_doubles(0, 0, 3 * step / 60.0);
        strike_pose(poses, fminf((float)step / 30, 1));
        must(ls_ragdoll_follow(world, doll, at, upright, poses, BONES));
        if (step == 40) must(ls_body_destroy(world, ball));
        run_steps(world, 1);
        expect_poses(world, doll, at, upright, poses, 1e-3);
        if (step == 39) ck_assert_double_gt(state_of(world, ball).velocity.z, 2.5);
    }
    must(ls_ragdoll_set_kinematic(world, doll, LS_ALL_BONES, false));
    run_steps(world, 30);
    ck_assert_double_eq_tol(totals_of(world).momentum.z, 75 * 3, 0.1);
    ls_world_destroy(world);
}
END_TEST

START_TEST(poses_come_back_as_they_were_set_in_any_frame_and_between_steps)
{
    const ls_position at = ls_position_from_doubles(7e8, -3, 2);
    const ls_quat turn = {0.3f, -0.5f, 0.1f, 0.8f};
    ls_world *world = new_workshop(false);
    const ls_ragdoll doll = add_humanoid(world, (uint32_t)_i, 1, (spot){0, 0, 0}, upright, (ls_vec3){0, 0, 0});
    ls_bone_pose poses[BONES], halfway[BONES];
    strike_pose(poses, 1);
    must(ls_ragdoll_set_poses(world, doll, at, turn, poses, BONES));
    run_steps(world, 10);
    expect_poses(world, doll, at, turn, poses, 1e-3);
    must(ls_ragdoll_set_poses(world, doll, nowhere, upright, poses, BONES));
    for (uint32_t i = 0; i < BONES; ++i)
        must(ls_body_set_velocity(world, ls_ragdoll_body(doll, i), (ls_vec3){6, 0, 0}));
    run_steps(world, 1);
    must(ls_ragdoll_get_poses(world, doll, 0.5f, nowhere, upright, halfway, BONES));
    for (uint32_t i = 0; i < BONES; ++i)
        ck_assert_float_eq_tol(halfway[i].position.x - poses[i].position.x, 0.05f, 1e-4f);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, held_by_the_pelvis_it_is_driven_to_a_pose_and_then_goes_limp, 0, 4);
    tcase_add_loop_test(tests, a_drive_holds_an_arm_out_only_if_its_torque_is_enough, 0, 4);
    tcase_add_loop_test(tests, kinematic_bones_follow_an_animation_push_things_and_keep_its_velocity, 0, 2);
    tcase_add_loop_test(tests, poses_come_back_as_they_were_set_in_any_frame_and_between_steps, 0, 2);
}
