#include "support/expect.h"
#include "support/mechanisms.h"

#include "core/world/joint_commands.h"

#include <math.h>
#include <stdlib.h>

static ls_world *world;
static ls_body arm;
static ls_joint hinge, ball;
static uint64_t hash;

static void set_up(void)
{
    world = new_world();
    arm = add_dynamic(world, unit_cube(), 0, -2, 0);
    hinge = mount(world, LS_JOINT_HINGE, arm, Z_AXIS);
    ball = join_at(world, arm, add_dynamic(world, unit_cube(), 0, -4, 0), 0, -3, 0);
    run_steps(world, 120);
    ck_assert(state_of(world, arm).asleep);
    hash = ls_world_hash(world);
}

static void tear_down(void)
{
    ls_world_destroy(world);
}

/* The bodies are asleep, so even waking one would change the hash. */
static void expect_invalid(ls_result result, const char *words)
{
    ck_assert_msg(result == LS_ERROR_INVALID && strstr(ls_world_error(world), words) && ls_world_hash(world) == hash,
                  "wanted \"%s\", got %d and \"%s\"", words, result, ls_world_error(world));
}

START_TEST(a_value_that_is_not_finite_is_refused_by_every_setter)
{
    const float bad = _i ? INFINITY : NAN;
    const ls_quat none = {0, 0, 0, 1}, bad_turn = {0, bad, 0, 1};
    const ls_vec3 zero = {0, 0, 0}, bad_vector = {0, 0, bad};
    expect_invalid(ls_joint_set_limit(world, hinge, LS_AXIS_TWIST, (ls_joint_limit){0, bad, 0, 0}), "limit_upper");
    expect_invalid(ls_joint_set_spring(world, hinge, LS_AXIS_TWIST, (ls_joint_spring){0, bad, 0, 0}), "spring_hertz");
    expect_invalid(ls_joint_set_motor(world, hinge, LS_AXIS_TWIST, (ls_joint_motor){bad, 1}), "motor_speed");
    expect_invalid(ls_joint_set_rotation_spring(world, ball, (ls_joint_rotation_spring){bad_turn, 1, 1, 1}),
                   "target.y");
    expect_invalid(ls_joint_set_rotation_motor(world, ball, (ls_joint_rotation_motor){bad_vector, 1}), "velocity.z");
    expect_invalid(ls_joint_set_frames(world, ball, zero, none, zero, bad_turn), "rotation_b.y");
    expect_invalid(ls_joint_set_strength(world, ball, 1, bad), "break_torque");
    ls_joint_def def = ls_joint_ball(arm, arm);
    ck_assert_int_eq(ls_joint_def_place(world, &def, (ls_position){0}, bad_vector), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_joint_def_place_frame(world, &def, (ls_position){0}, bad_turn), LS_ERROR_INVALID);
}
END_TEST

START_TEST(what_a_joint_cannot_do_is_refused_with_its_cause)
{
    const ls_joint_motor motor = {1, 1};
    const ls_joint_rotation_spring no_target = {{0, 0, 0, 0}, 1, 1, 1};
    expect_invalid(ls_joint_set_motor(world, hinge, LS_AXIS_X, motor), "x axis is locked");
    expect_invalid(ls_joint_set_motor(world, ball, LS_AXIS_DISTANCE, motor), "distance axis is locked");
    expect_invalid(ls_joint_set_motor(world, ball, LS_AXIS_COUNT, motor), "axis is 8");
    expect_invalid(ls_joint_set_motor(world, ball, LS_AXIS_CONE, motor), "only a limit");
    expect_invalid(ls_joint_set_limit(world, hinge, LS_AXIS_TWIST, (ls_joint_limit){1, 0, 0, 0}), "above the upper");
    expect_invalid(ls_joint_set_limit(world, hinge, LS_AXIS_TWIST, (ls_joint_limit){-4, 4, 0, 0}), "within 2 pi");
    expect_invalid(ls_joint_set_limit(world, ball, LS_AXIS_CONE, (ls_joint_limit){0, 45, 0, 0}), "from 0 to 3.1416");
    expect_invalid(ls_joint_set_rotation_motor(world, hinge, (ls_joint_rotation_motor){{1, 0, 0}, 1}), "swing_y");
    expect_invalid(ls_joint_set_rotation_spring(world, ball, no_target), "zero");
    expect_invalid(ls_joint_set_locked(world, hinge, 0), "only a six_dof");
    ck_assert_int_eq(ls_joint_set_broken(world, (ls_joint){99}, true), LS_ERROR_NOT_FOUND);
    ls_joint_axis_state state = {.size = sizeof state};
    ck_assert_int_eq(ls_joint_get_axis(world, hinge, LS_AXIS_COUNT, &state), LS_ERROR_INVALID);
}
END_TEST

START_TEST(a_frame_is_placed_along_any_axis_but_zero)
{
    const ls_vec3 axes[] = {{2, 0, 0}, {-1, 0, 0}, {-1, 1e-5f, 0}, {0, 1e-12f, 0}, {-1e30f, 2e30f, 2e30f}};
    const double lengths[] = {2, 1, 1, 1e-12, 3e30};
    const ls_quat turn = ls_quat_from_axis_angle((ls_vec3){1, 2, 3}, 2);
    must(ls_body_set_pose(world, arm, (ls_position){0}, turn));
    ls_joint_def def = ls_joint_default(LS_JOINT_HINGE, add_ground(world), arm);
    ck_assert_int_eq(ls_joint_def_place(world, &def, (ls_position){0}, (ls_vec3){0, 0, 0}), LS_ERROR_INVALID);
    must(ls_joint_def_place(world, &def, (ls_position){0}, axes[_i]));
    const spot wanted = {axes[_i].x / lengths[_i], axes[_i].y / lengths[_i], axes[_i].z / lengths[_i]};
    ck_assert_double_lt(distance_between(spot_of(ls_quat_rotate(def.rotation_a, X_AXIS)), wanted), 1e-6);
    ck_assert_double_lt(angle_between(def.rotation_a, ls_quat_mul(turn, def.rotation_b)), 1e-6);
}
END_TEST

START_TEST(a_restore_rewinds_a_motor_and_a_break)
{
    ls_snapshot *saved = NULL;
    must(ls_joint_set_motor(world, hinge, LS_AXIS_TWIST, (ls_joint_motor){1, 1e5f}));
    run_steps(world, 10);
    must(ls_world_save(world, &saved));
    run_steps(world, 30);
    const uint64_t unchanged = ls_world_hash(world);
    must(ls_joint_set_motor(world, hinge, LS_AXIS_TWIST, (ls_joint_motor){-2, _i ? 0 : 50}));
    must(ls_joint_set_strength(world, ball, 1, 1));
    run_steps(world, 5);
    ck_assert(joint_state_of(world, ball).broken);

    must(ls_world_restore(world, saved));
    const ls_joint_motor motor = axis_of(world, hinge, LS_AXIS_TWIST).motor;
    ck_assert(motor.speed == 1 && motor.max_force == 1e5f && !joint_state_of(world, ball).broken);
    run_steps(world, 30);
    ck_assert_uint_eq(ls_world_hash(world), unchanged);
    ls_snapshot_destroy(saved);
}
END_TEST

static uint32_t count_of(ls_section section)
{
    return world->state.tables[section].count;
}

START_TEST(a_joint_has_records_for_just_what_it_uses_and_they_rest_with_it)
{
    ck_assert(count_of(LS_SECTION_JOINT_FRAMES) == 1 && count_of(LS_SECTION_JOINT_DRIVES) == 0);
    must(ls_joint_set_limit(world, ball, LS_AXIS_CONE, (ls_joint_limit){0, 1, 0, 0}));
    run_steps(world, 120);
    ck_assert(count_of(LS_SECTION_JOINT_FRAMES) == 2 && count_of(LS_SECTION_JOINT_DRIVES) == 1);
    for (ls_section section = 0; section < LS_SECTION_COUNT; ++section)
        ck_assert_uint_eq(ls_table_awake_count(&world->state.tables[section]), 0);
    must(ls_joint_set_limit(world, ball, LS_AXIS_CONE, (ls_joint_limit){-LS_UNLIMITED, LS_UNLIMITED, 0, 0}));
    ck_assert(count_of(LS_SECTION_JOINT_FRAMES) == 1 && count_of(LS_SECTION_JOINT_DRIVES) == 0);
    must(ls_joint_set_motor(world, hinge, LS_AXIS_TWIST, (ls_joint_motor){1, 1}));
    must(ls_body_destroy(world, arm));
    ck_assert(count_of(LS_SECTION_JOINT_FRAMES) == 0 && count_of(LS_SECTION_JOINT_DRIVES) == 0);
}
END_TEST

START_TEST(a_snapshot_that_lacks_a_part_of_a_joint_is_refused)
{
    if (_i) must(ls_joint_set_motor(world, hinge, LS_AXIS_TWIST, (ls_joint_motor){1, 1}));
    ls_table *table = &world->state.tables[_i ? LS_SECTION_JOINT_DRIVES : LS_SECTION_JOINT_FRAMES];
    ls_table_remove(table, table->id_at[0]);
    size_t size;
    unsigned char *bytes = serialized(world, &size);
    ck_assert_int_eq(ls_world_deserialize(world, bytes, size, NULL, 0), LS_ERROR_DAMAGED);
    ck_assert(strstr(ls_world_error(world), "lacks its frames or an axis"));
    free(bytes);
}
END_TEST

/* Whatever the values, a lane must not depend on its neighbours, nor the state stop being one that can be loaded. */
START_TEST(the_most_extreme_joints_step_alike_everywhere)
{
    const float sizes[] = {1e-3f, 0.5f, 100}, amounts[] = {0, 1e-9f, 1, 1e6f, LS_UNLIMITED};
    ls_random random = ls_random_from_seed((uint64_t)_i);
    ls_body last = arm;
    for (int i = 0; i < 40; ++i) {
        float drawn[6];
        for (int k = 0; k < 6; ++k) drawn[k] = amounts[ls_random_below(&random, 5)];
        const ls_body next =
            add_dynamic(world, ls_shape_sphere(sizes[ls_random_below(&random, 3)]), 300 * i, i % 7 ? 0 : 9e8, 0);
        ls_joint_def def = ls_joint_default(LS_JOINT_SIX_DOF, last, next);
        def.locked = (uint32_t)ls_random_below(&random, 64) & (i % 3 ? LS_LOCK_ALL : LS_LOCK_TRANSLATION);
        ls_joint joint;
        must(ls_joint_create(world, &def, &joint));
        const uint32_t axis = (uint32_t)ls_random_below(&random, LS_AXIS_COUNT);
        ls_joint_set_motor(world, joint, axis, (ls_joint_motor){drawn[0], drawn[1]});
        ls_joint_set_spring(world, joint, axis, (ls_joint_spring){1, drawn[2], drawn[3], drawn[4]});
        ls_joint_set_limit(world, joint, axis, (ls_joint_limit){0, 1, drawn[5], 0});
        ls_joint_set_rotation_spring(world, joint, (ls_joint_rotation_spring){{1, 0, 0, 0}, drawn[0], 1, drawn[2]});
        ls_joint_set_rotation_motor(world, joint, (ls_joint_rotation_motor){{drawn[3], 0, 1}, drawn[5]});
        last = next;
    }
    ls_world *scalar = new_world();
    must(ls_world_set_backend(scalar, LS_BACKEND_SCALAR));
    for (int step = 0; step < 30; ++step) {
        copy_through_bytes(world, scalar);
        EXPECT(ls_world_step(world) == LS_OK && ls_world_step(scalar) == LS_OK);
        EXPECT(ls_world_hash(world) == ls_world_hash(scalar));
    }
    ls_world_destroy(scalar);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_value_that_is_not_finite_is_refused_by_every_setter, 0, 2);
    tcase_add_test(tests, what_a_joint_cannot_do_is_refused_with_its_cause);
    tcase_add_loop_test(tests, a_frame_is_placed_along_any_axis_but_zero, 0, 5);
    tcase_add_loop_test(tests, a_restore_rewinds_a_motor_and_a_break, 0, 2);
    tcase_add_test(tests, a_joint_has_records_for_just_what_it_uses_and_they_rest_with_it);
    tcase_add_loop_test(tests, a_snapshot_that_lacks_a_part_of_a_joint_is_refused, 0, 2);
    tcase_add_loop_test(tests, the_most_extreme_joints_step_alike_everywhere, 0, 20);
}
