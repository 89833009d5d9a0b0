#include "support/linkages.h"

#include <math.h>

static const ls_quat upright = {0, 0, 0, 1};
static const ls_position nowhere = {0, 0, 0};

/* Three balls in a row, each the parent of the next. */
static ls_ragdoll_def describe_row(ls_bone_def bones[3], uint32_t kind, float spacing)
{
    for (uint32_t i = 0; i < 3; ++i) {
        bones[i] = ls_bone_default();
        bones[i].parent = i ? i - 1 : LS_NO_BONE;
        bones[i].rest.position.x = spacing * (float)i;
    }
    ls_ragdoll_def def = ls_ragdoll_default(kind, bones, 3);
    def.key = 7;
    return def;
}

START_TEST(a_bad_skeleton_is_refused_with_its_cause_and_changes_nothing)
{
    static const char *const causes[] = {"earlier bone",
                                         "a ball, a hinge or fixed",
                                         "axes",
                                         "its position",
                                         "bone 2",
                                         "bone 2",
                                         "reserved",
                                         "bone_count",
                                         "kind",
                                         "bones are NULL",
                                         "model's rotation",
                                         "bone 2"};
    ls_world *world = new_world();
    ls_bone_def bones[3];
    ls_ragdoll_def def = describe_row(bones, LS_RAGDOLL_ARTICULATED, 0.3f);
    switch (_i) {
    case 0: bones[2].parent = 2; break;
    case 1: bones[2].joint_type = LS_JOINT_SLIDER; break;
    case 2: bones[2].axes.w = 0; break;
    case 3: bones[2].rest.position.y = NAN; break;
    case 4: bones[2].twist = (ls_angle_range){1, -1}; break;
    case 5: bones[2].shape.radius = -1; break;
    case 6: bones[2].reserved[7] = 1; break;
    case 7: def.bone_count = LS_MAX_BONES + 1; break;
    case 8: def.kind = 2; break;
    case 9: def.bones = NULL; break;
    case 10: def.rotation.w = INFINITY; break;
    default: bones[2].mass = -1; break;
    }
    const uint64_t hash = ls_world_hash(world);
    ck_assert_int_eq(ls_ragdoll_create(world, &def, NULL), LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(world), causes[_i]);
    ck_assert_uint_eq(ls_world_hash(world), hash);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_bad_pose_is_refused_before_any_bone_moves)
{
    ls_world *world = new_world();
    ls_bone_def bones[3];
    const ls_ragdoll_def def = describe_row(bones, LS_RAGDOLL_JOINTED, 0.3f);
    ls_bone_pose poses[3] = {{{0, 1, 0}, upright}, {{0, 2, 0}, upright}, {{0, NAN, 0}, upright}};
    ls_ragdoll doll;
    must(ls_ragdoll_create(world, &def, &doll));
    const uint64_t hash = ls_world_hash(world);
    ck_assert_int_eq(ls_ragdoll_set_poses(world, doll, nowhere, upright, poses, 3), LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(world), "bone 2");
    poses[2].position.y = 3;
    ck_assert_int_eq(ls_ragdoll_set_poses(world, doll, nowhere, upright, poses, 2), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_ragdoll_drive(world, doll, poses, 3, -1, 1, 1), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_ragdoll_set_kinematic(world, doll, 3, true), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_ragdoll_follow(world, (ls_ragdoll){8}, nowhere, upright, poses, 3), LS_ERROR_NOT_FOUND);
    ck_assert_int_eq(ls_ragdoll_get_poses(world, doll, 2, nowhere, upright, poses, 3), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_ragdoll_create(world, &def, NULL), LS_ERROR_EXISTS);
    ck_assert_uint_eq(ls_world_hash(world), hash);
    ls_world_destroy(world);
}
END_TEST

START_TEST(it_outlives_a_bone_and_leaves_nothing_behind)
{
    ls_world *world = new_world();
    const uint64_t empty = ls_world_hash(world);
    ls_bone_def bones[3];
    const ls_ragdoll_def def = describe_row(bones, (uint32_t)_i, 0.05f);
    ls_ragdoll doll, listed;
    must(ls_ragdoll_create(world, &def, &doll));
    ck_assert(ls_world_ragdolls(world, &listed, 1) == 1 && listed.key == 7);
    must(ls_body_destroy(world, ls_ragdoll_body(doll, 1)));
    ls_bone_pose poses[3] = {[1].position.x = 9};
    must(ls_ragdoll_get_poses(world, doll, 1, nowhere, upright, poses, 3));
    ck_assert(poses[1].position.x == 9 && fabsf(poses[2].position.x - 0.1f) < 1e-6f);
    must(ls_ragdoll_destroy(world, doll));
    ck_assert_uint_eq(ls_world_hash(world), empty);
    ck_assert_int_eq(ls_ragdoll_destroy(world, doll), LS_ERROR_NOT_FOUND);
    ls_world_destroy(world);
}
END_TEST

START_TEST(only_bones_that_overlap_at_rest_ignore_each_other)
{
    ls_world *world = new_workshop(false);
    ls_bone_def bones[3];
    const ls_ragdoll_def def = describe_row(bones, LS_RAGDOLL_JOINTED, _i ? 0.105f : 0.05f);
    must(ls_ragdoll_create(world, &def, NULL));
    run_steps(world, 10);
    ck_assert_uint_eq(stats_of(world).contacts, (uint32_t)_i);
    ck_assert_double_lt(totals_of(world).kinetic, 1e-9);
    ls_world_destroy(world);
}
END_TEST

START_TEST(the_humanoid_has_its_height_and_mass_and_rests_within_its_limits)
{
    ls_humanoid person = ls_humanoid_default();
    ls_bone_def bones[LS_HUMANOID_BONES] = {{.size = sizeof *bones}};
    ls_error error;
    person.height = 0;
    ck_assert_int_eq(ls_humanoid_get_bones(&person, bones, LS_HUMANOID_BONES, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "height");
    person.height = 1.2f;
    person.mass = 25;
    must(ls_humanoid_get_bones(&person, bones, LS_HUMANOID_BONES, NULL));
    ls_world *world = new_world();
    const ls_ragdoll_def def = ls_ragdoll_default(LS_RAGDOLL_JOINTED, bones, LS_HUMANOID_BONES);
    ls_ragdoll doll;
    must(ls_ragdoll_create(world, &def, &doll));
    ck_assert_double_eq_tol(totals_of(world).mass, 25, 1e-4);
    for (uint32_t i = 1; i < LS_HUMANOID_BONES; ++i)
        ck_assert_double_lt(excess_of(world, ls_ragdoll_joint(doll, i)), 1e-6);
    const ls_query ray = ls_query_ray(ls_position_from_doubles(0, 2, 0), (ls_vec3){0, -2, 0});
    ls_hit hit;
    uint32_t count;
    must(ls_world_query(world, &ray, &hit, 1, &count, NULL));
    ck_assert(count == 1 && hit.shape.body.key == ls_ragdoll_body(doll, LS_BONE_HEAD).key);
    ck_assert_float_eq_tol(hit.distance, 0.8f, 1e-4f);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_bad_skeleton_is_refused_with_its_cause_and_changes_nothing, 0, 12);
    tcase_add_test(tests, a_bad_pose_is_refused_before_any_bone_moves);
    tcase_add_loop_test(tests, it_outlives_a_bone_and_leaves_nothing_behind, 0, 2);
    tcase_add_loop_test(tests, only_bones_that_overlap_at_rest_ignore_each_other, 0, 2);
    tcase_add_test(tests, the_humanoid_has_its_height_and_mass_and_rests_within_its_limits);
}
