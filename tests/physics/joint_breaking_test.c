#include "support/mechanisms.h"

#include <math.h>

/* A cube of a tonne, 2 m out from the anchor. */
START_TEST(a_joint_breaks_just_when_its_force_or_its_torque_is_beyond_its_strength)
{
    const float margin = _i % 2 ? 1.02f : 0.98f, weight = (float)(1000 * GRAVITY);
    ls_world *world = new_world();
    const ls_body cube = add_dynamic(world, unit_cube(), 2, 0, 0);
    const ls_joint joint = mount(world, LS_JOINT_FIXED, cube, Z_AXIS);
    must(ls_joint_set_strength(world, joint, _i / 2 ? LS_UNLIMITED : margin * weight,
                               _i / 2 ? 2 * margin * weight : LS_UNLIMITED));
    run_steps(world, 61);
    const ls_joint_state state = joint_state_of(world, joint);
    ck_assert_uint_eq(state.broken, margin < 1);
    ck_assert_double_eq_tol(state_of(world, cube).velocity.y, margin < 1 ? -GRAVITY : 0, 0.01);
    ck_assert_double_eq_tol(state.force.y / weight, 1, 0.02);
    ck_assert_double_eq_tol(state.torque.z / weight, 2, 0.04);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_blow_counts_as_its_impulse_over_the_step_however_many_substeps_there_are)
{
    ls_world *world = new_workshop(false);
    ls_settings settings = {.size = sizeof settings};
    must(ls_world_get_settings(world, &settings));
    settings.substeps = 1U << _i / 2;
    must(ls_world_set_settings(world, &settings));
    const ls_body cube = add_dynamic(world, unit_cube(), 2, 0, 0);
    const ls_joint joint = mount(world, LS_JOINT_BALL, cube, X_AXIS);
    must(ls_joint_set_strength(world, joint, 6000, LS_UNLIMITED));
    must(ls_body_apply_impulse(world, cube, (ls_vec3){_i % 2 ? 102 : 98, 0, 0}));
    run_steps(world, 10);
    ck_assert_uint_eq(joint_state_of(world, joint).broken, _i % 2);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_chain_parts_at_the_links_that_carry_too_much)
{
    ls_world *world = new_world();
    ls_body last = add_ground(world);
    ls_joint joints[5];
    for (int i = 0; i < 5; ++i) {
        const ls_body link = add_dynamic(world, weighing(ls_shape_sphere(0.4f), 1), 0, -i - 0.5, 0);
        joints[i] = join_at(world, last, link, 0, -i, 0);
        last = link;
    }
    run_steps(world, 120);
    for (int i = 0; i < 5; ++i) must(ls_joint_set_strength(world, joints[i], (float)(3.5 * GRAVITY), LS_UNLIMITED));
    run_steps(world, 1);
    uint32_t count = 0;
    const ls_event *events = ls_world_events(world, LS_EVENT_JOINT_BREAK, &count);
    ck_assert_uint_eq(count, 2);
    ck_assert(events[0].a == joints[0].key && events[1].a == joints[1].key);
    run_steps(world, 60);
    for (int i = 0; i < 5; ++i) ck_assert_uint_eq(joint_state_of(world, joints[i]).broken, i < 2);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_broken_joint_lets_its_bodies_collide_and_sleep_apart_until_it_is_mended)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    const ls_body low = add_dynamic(world, unit_cube(), 0, 0.5, 0), high = add_dynamic(world, unit_cube(), 0, 2, 0);
    ls_joint_def def = ls_joint_default(LS_JOINT_FIXED, low, high);
    def.break_force = 5000;
    const ls_joint joint = add_placed(world, def, (spot){0, 1, 0}, X_AXIS);
    run_steps(world, 120);
    ck_assert(joint_state_of(world, joint).broken && state_of(world, high).asleep);
    ck_assert_double_eq_tol(position_of(world, high).y, 1.5, 0.01);

    must(ls_body_set_pose(world, high, ls_position_from_doubles(3, 0.5, 0), (ls_quat){0, 0, 0, 1}));
    run_steps(world, 120);
    must(ls_body_set_velocity(world, high, (ls_vec3){1, 0, 0}));
    run_steps(world, 1);
    ck_assert(state_of(world, low).asleep);
    ck_assert_uint_eq(stats_of(world).awake_bodies, 1);

    must(ls_body_set_pose(world, high, ls_position_from_doubles(0, 2, 0), (ls_quat){0, 0, 0, 1}));
    must(ls_body_set_velocity(world, high, (ls_vec3){0, 0, 0}));
    must(ls_joint_set_strength(world, joint, 20000, LS_UNLIMITED));
    must(ls_joint_set_broken(world, joint, false));
    run_steps(world, 120);
    ck_assert_double_eq_tol(position_of(world, high).y, 2, 0.01);

    must(ls_joint_set_broken(world, joint, true));
    must(ls_body_destroy(world, low));
    ck_assert(!ls_joint_exists(world, joint));
    ls_world_destroy(world);
}
END_TEST

/* With so short a time to sleep, the body is ready for it in the very step in which it is let go. */
START_TEST(a_body_whose_joint_breaks_does_not_fall_asleep_in_the_air)
{
    ls_world *world = new_world();
    ls_settings settings = {.size = sizeof settings};
    must(ls_world_get_settings(world, &settings));
    settings.sleep_time = 0.01f;
    must(ls_world_set_settings(world, &settings));
    const ls_body cube = add_dynamic(world, unit_cube(), 0, 0, 0);
    must(ls_joint_set_strength(world, mount(world, LS_JOINT_FIXED, cube, X_AXIS), 100, 100));
    run_steps(world, 61);
    ck_assert_double_eq_tol(state_of(world, cube).velocity.y, -GRAVITY, 0.01);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_joint_breaks_just_when_its_force_or_its_torque_is_beyond_its_strength, 0, 4);
    tcase_add_loop_test(tests, a_blow_counts_as_its_impulse_over_the_step_however_many_substeps_there_are, 0, 8);
    tcase_add_test(tests, a_chain_parts_at_the_links_that_carry_too_much);
    tcase_add_test(tests, a_broken_joint_lets_its_bodies_collide_and_sleep_apart_until_it_is_mended);
    tcase_add_test(tests, a_body_whose_joint_breaks_does_not_fall_asleep_in_the_air);
}
