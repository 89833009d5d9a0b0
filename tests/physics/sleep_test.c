#include "support/worlds.h"

typedef struct yard {
    ls_world *world;
    ls_body ground, bottom, top, apart;
} yard;

/* A stack of two and a cube by itself, all asleep. */
static yard sleeping_yard(uint32_t ground_type)
{
    yard y = {.world = new_world()};
    y.ground = add_solid(y.world, body_at(ground_type, 0, -1, 0), ls_shape_box(20, 1, 20));
    y.bottom = add_dynamic(y.world, unit_cube(), 0, 0.5, 0);
    y.top = add_dynamic(y.world, unit_cube(), 0, 1.5, 0);
    y.apart = add_dynamic(y.world, unit_cube(), 5, 0.5, 0);
    run_steps(y.world, 60);
    ck_assert_uint_eq(stats_of(y.world).awake_bodies, 0);
    return y;
}

static bool sleeps(const yard *y, ls_body body)
{
    return state_of(y->world, body).asleep;
}

START_TEST(an_island_wakes_as_one_and_waking_does_not_pass_through_the_ground)
{
    yard y = sleeping_yard((uint32_t)_i);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, -1.5, 1.5, 0);
    def.velocity.x = 10;
    add_solid(y.world, def, ls_shape_sphere(0.2f));
    run_steps(y.world, 3);
    ck_assert(sleeps(&y, y.top));
    run_steps(y.world, 5);
    ck_assert(!sleeps(&y, y.top) && !sleeps(&y, y.bottom) && sleeps(&y, y.apart));
    ls_world_destroy(y.world);
}
END_TEST

START_TEST(a_body_that_started_asleep_falls_when_its_support_goes)
{
    ls_world *world = new_world();
    const ls_body floor = add_floor(world, 0.6f), box = add_dynamic(world, unit_cube(), 0, 0.5, 0);
    must(ls_body_sleep(world, box));
    run_steps(world, 5);
    if (_i == 0) must(ls_body_destroy(world, floor));
    if (_i == 1) must(ls_body_set_enabled(world, floor, false));
    if (_i == 2) must(ls_shape_destroy(world, (ls_shape){floor, 1}));
    run_steps(world, 12);
    ck_assert_double_eq_tol(state_of(world, box).velocity.y, -0.2 * GRAVITY, 0.05);
    ls_world_destroy(world);
}
END_TEST

START_TEST(teleporting_a_body_and_putting_it_to_sleep_drops_what_it_held)
{
    yard y = sleeping_yard(LS_BODY_STATIC);
    must(ls_body_set_pose(y.world, y.bottom, ls_position_from_doubles(-9, 0.5, 0), (ls_quat){0, 0, 0, 1}));
    must(ls_body_sleep(y.world, y.bottom));
    run_steps(y.world, 90);
    ck_assert(sleeps(&y, y.bottom) && position_of(y.world, y.top).y < 0.51);
    ls_world_destroy(y.world);
}
END_TEST

START_TEST(losing_its_support_in_any_way_makes_a_sleeper_fall)
{
    yard y = sleeping_yard(LS_BODY_STATIC);
    const ls_body support = _i % 2 ? y.ground : y.bottom;
    if (_i / 2 == 0) must(ls_body_destroy(y.world, support));
    if (_i / 2 == 1) must(ls_shape_destroy(y.world, (ls_shape){support, 1}));
    if (_i / 2 == 2)
        must(ls_body_set_pose(y.world, support, ls_position_from_doubles(0, -50, 0), (ls_quat){0, 0, 0, 1}));
    run_steps(y.world, 12);
    ck_assert_double_eq_tol(state_of(y.world, y.top).velocity.y, -0.2 * GRAVITY, 0.05);
    ls_world_destroy(y.world);
}
END_TEST

START_TEST(a_static_or_kinematic_shape_put_into_a_sleeper_pushes_it_out)
{
    yard y = sleeping_yard(LS_BODY_STATIC);
    const bool teleported = _i / 2;
    const ls_body post = add_solid(y.world, body_at((uint32_t)_i % 2, teleported ? 15 : 5.8, 0.5, 0), unit_cube());
    if (teleported) must(ls_body_set_pose(y.world, post, ls_position_from_doubles(5.8, 0.5, 0), (ls_quat){0, 0, 0, 1}));
    run_steps(y.world, 120);
    ck_assert_double_lt(position_of(y.world, y.apart).x, 4.8 + 0.005); /* clear of it */
    ck_assert_double_gt(position_of(y.world, y.apart).x, 4.8 - 0.05);  /* and not thrown */
    ck_assert(sleeps(&y, y.top));
    ls_world_destroy(y.world);
}
END_TEST

START_TEST(a_kinematic_body_keeps_awake_what_it_carries_however_slowly_it_moves)
{
    yard y = sleeping_yard(LS_BODY_KINEMATIC);
    must(ls_body_set_velocity(y.world, y.ground, (ls_vec3){0.01f, 0, 0}));
    run_steps(y.world, 300);
    ck_assert_double_eq_tol(position_of(y.world, y.top).x, 0.05, 0.002);
    must(ls_body_set_velocity(y.world, y.ground, (ls_vec3){0, 0, 0}));
    run_steps(y.world, 60);
    ck_assert_uint_eq(stats_of(y.world).awake_bodies, 0);
    ls_world_destroy(y.world);
}
END_TEST

START_TEST(moving_a_jointed_kinematic_body_wakes_what_hangs_from_it)
{
    ls_world *world = new_world();
    const ls_body hook = add_solid(world, body_at(LS_BODY_KINEMATIC, 0, 0, 0), ls_shape_sphere(0.1f));
    const ls_body load = add_dynamic(world, unit_cube(), 0, -2, 0);
    join_at(world, hook, load, 0, 0, 0);
    run_steps(world, 60);
    ck_assert(state_of(world, load).asleep);
    if (_i)
        must(ls_body_set_velocity(world, hook, (ls_vec3){0, 0.5f, 0}));
    else
        must(ls_body_set_pose(world, hook, ls_position_from_doubles(0, 0.25, 0), (ls_quat){0, 0, 0, 1}));
    run_steps(world, 30);
    ck_assert_double_eq_tol(position_of(world, load).y, -1.75, 0.005);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_change_of_gravity_or_of_friction_wakes_sleepers)
{
    yard y = sleeping_yard(LS_BODY_STATIC);
    ls_settings settings = ls_world_default().settings;
    settings.gravity.x = 1;
    must(ls_world_set_settings(y.world, &settings));
    ck_assert_uint_eq(stats_of(y.world).awake_bodies, 3);
    run_steps(y.world, 90);
    ck_assert(sleeps(&y, y.apart));
    must(ls_shape_set_material(y.world, (ls_shape){y.ground, 1}, 0, 0));
    run_steps(y.world, 60);
    ck_assert_double_eq_tol(state_of(y.world, y.apart).velocity.x, 1, 0.01);
    ls_world_destroy(y.world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_island_wakes_as_one_and_waking_does_not_pass_through_the_ground, 0, 2);
    tcase_add_loop_test(tests, a_body_that_started_asleep_falls_when_its_support_goes, 0, 3);
    tcase_add_test(tests, teleporting_a_body_and_putting_it_to_sleep_drops_what_it_held);
    tcase_add_loop_test(tests, losing_its_support_in_any_way_makes_a_sleeper_fall, 0, 6);
    tcase_add_loop_test(tests, a_static_or_kinematic_shape_put_into_a_sleeper_pushes_it_out, 0, 4);
    tcase_add_test(tests, a_kinematic_body_keeps_awake_what_it_carries_however_slowly_it_moves);
    tcase_add_loop_test(tests, moving_a_jointed_kinematic_body_wakes_what_hangs_from_it, 0, 2);
    tcase_add_test(tests, a_change_of_gravity_or_of_friction_wakes_sleepers);
}
