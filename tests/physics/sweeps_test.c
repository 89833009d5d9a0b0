#include "support/courses.h"

#include <math.h>

static ls_world *new_space(void)
{
    return new_world_with((ls_vec3){0, 0, 0}, true);
}

static ls_body shoot(ls_world *world, ls_shape_def shape, uint32_t flags, double x, float speed)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, x, 0, 0);
    def.flags = flags;
    def.velocity.x = speed;
    shape.flags |= LS_SHAPE_HIT_EVENTS;
    return add_solid(world, def, shape);
}

static ls_shape_def pellet(float restitution)
{
    ls_shape_def shape = ls_shape_sphere(0.05f);
    shape.restitution = restitution;
    return shape;
}

static ls_body add_wall(ls_world *world, uint32_t type, double x)
{
    return add_solid(world, body_at(type, x, 0, 0), ls_shape_box(0.01f, 5, 5));
}

/* Returns how many hits the steps gave, and keeps the first. */
static uint32_t count_hits(ls_world *world, int steps, ls_event *first)
{
    uint32_t total = 0;
    for (int i = 0; i < steps; ++i) {
        uint32_t count;
        run_steps(world, 1);
        const ls_event *hits = ls_world_events(world, LS_EVENT_HIT, &count);
        if (count && !total && first) *first = hits[0];
        total += count;
    }
    return total;
}

static double speed_of(const ls_world *world, ls_body body)
{
    return (double)state_of(world, body).velocity.x;
}

static ls_vec3 random_vector(ls_random *random, int32_t most)
{
    ls_vec3 v;
    v.x = (float)ls_random_int(random, -most, most);
    v.y = (float)ls_random_int(random, -most, most);
    v.z = (float)ls_random_int(random, -most, most);
    return v;
}

static ls_asset *new_triangle(void)
{
    static const ls_vec3 corners[] = {{-40, 0, -20}, {0, 0, 40}, {40, 0, -20}};
    static const uint32_t indices[] = {0, 1, 2};
    const ls_mesh_def def = {sizeof def, 3, corners, indices, NULL, 1};
    ls_asset *triangle = NULL;
    must(ls_mesh_create(&def, NULL, &triangle, NULL));
    return triangle;
}

enum { OBSTACLES = 8 };

/* Each is thin or small, faces up, and has its top at y = 0. */
static void add_obstacle(ls_world *world, int kind)
{
    static const float heights[9] = {0};
    const ls_height_field_def field = {sizeof field, 3, 3, 20, 20, heights, NULL};
    ls_asset *asset = NULL;
    if (kind == 0) asset = new_triangle();
    if (kind == 1) must(ls_height_field_create(&field, NULL, &asset, NULL));
    if (kind == 2) asset = new_brick((ls_vec3){20, 0.01f, 20});
    const struct {
        ls_shape_def shape;
        ls_vec3 position;
    } all[OBSTACLES] = {{ls_shape_mesh(asset), {0, 0, 0}},
                        {ls_shape_height_field(asset), {-20, 0, -20}},
                        {ls_shape_hull(asset), {0, -0.01f, 0}},
                        {ls_shape_box(20, 0.01f, 20), {0, -0.01f, 0}},
                        {ls_shape_cylinder(20, 0.01f), {0, -0.01f, 0}},
                        {ls_shape_plane(), {0, 0, 0}},
                        {ls_shape_sphere(1), {0, -1, 0}},
                        {ls_shape_capsule(1, 0.1f), {0, -1.1f, 0}}};
    ls_shape_def shape = all[kind].shape;
    shape.position = all[kind].position;
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), shape);
    ls_asset_release(asset);
}

START_TEST(no_fast_shape_passes_any_static_one_and_each_reports_its_hit)
{
    ls_random random = ls_random_from_seed((uint64_t)_i);
    for (int trial = 0; trial < 12; ++trial) {
        ls_world *world = new_space();
        add_obstacle(world, _i % OBSTACLES);
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 2 + 0.01 * ls_random_int(&random, 0, 300), 0);
        def.velocity.y = -(float)ls_random_int(&random, 20, 450);
        const ls_vec3 axis = random_vector(&random, 9);
        def.rotation = (ls_quat){axis.x, axis.y, axis.z, 5};
        def.angular_velocity.z = (float)(trial % 3 * 40);
        const ls_body body = add_convex(world, def, _i / OBSTACLES, 0.05f, 0.6f);
        ls_event hit = {0};
        uint32_t hits = 0;
        for (int step = 0; step < 20 && !hits; ++step) hits = count_hits(world, 1, &hit);
        ck_assert_uint_eq(hits, 1);
        ck_assert_double_ge((double)hit.speed, 0.75 * -(double)def.velocity.y - 6);
        for (int step = 0; step < 3; ++step) {
            const spot at = position_of(world, body);
            const bool glanced_off = _i % OBSTACLES >= 6 && hypot(at.x, at.z) > 0.05;
            ck_assert_msg(at.y > 0 || glanced_off, "trial %d is at %g", trial, at.y);
            run_steps(world, 1);
        }
        ls_world_destroy(world);
    }
}
END_TEST

START_TEST(a_ball_rebounds_from_a_thin_wall_and_uses_the_rest_of_the_step)
{
    ls_world *world = new_space();
    const ls_body wall = add_wall(world, LS_BODY_STATIC, 0), ball = shoot(world, pellet(0.5f), 0, -5, 200);
    ls_event hit = {0};
    ck_assert_uint_eq(count_hits(world, 6, &hit), 1);
    ck_assert_double_eq_tol(speed_of(world, ball), -100, 0.01);
    ck_assert_double_eq_tol(position_of(world, ball).x, -0.06 - 100 * (0.1 - 4.94 / 200), 0.01);
    ck_assert(hit.a == ball.key && hit.b == wall.key && hit.triangle == LS_NO_TRIANGLE);
    ck_assert_float_eq_tol(hit.normal.x, 1, 1e-4f);
    ck_assert_float_eq_tol(hit.speed, 200, 0.01f);
    ck_assert_float_eq_tol(hit.impulse, 200 * 1000 * 4.18879f * 0.05f * 0.05f * 0.05f, 0.01f);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_shape_far_from_its_bodys_origin_is_stopped_too)
{
    ls_world *world = new_space();
    add_wall(world, LS_BODY_STATIC, 0);
    ls_shape_def shape = pellet(0);
    shape.position = (ls_vec3){3, 2, 0};
    const ls_body body = shoot(world, shape, 0, -8, 200);
    ck_assert_uint_eq(count_hits(world, 10, NULL), 1);
    ck_assert_double_eq_tol(position_of(world, body).x, -3.06, 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_small_cube_dropped_on_a_thin_table_stays_on_it)
{
    ls_world *world = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, 0, -0.025, 0), ls_shape_box(1, 0.025f, 1));
    const ls_body cube = add_convex(world, body_at(LS_BODY_DYNAMIC, 0, 3 + 0.013 * _i, 0), 2, 0.05f, 0.6f);
    ck_assert_uint_eq(count_hits(world, 120, NULL), 1);
    ck_assert_double_eq_tol(position_of(world, cube).y, 0.05, 0.002);
    ls_world_destroy(world);
}
END_TEST

/* The rod can only turn, so a post in its way stops it, however many turns it makes in a step. */
START_TEST(a_spinning_rod_strikes_a_thin_post)
{
    ls_world *world = new_space();
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0.8, 0), ls_shape_box(0.01f, 0.01f, 1));
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    def.flags = LS_BODY_LOCK_X | LS_BODY_LOCK_Y | LS_BODY_LOCK_Z | LS_BODY_LOCK_TURN_X | LS_BODY_LOCK_TURN_Y;
    def.angular_velocity.z = 30.0f + 50.0f * (float)_i;
    ls_shape_def shape = ls_shape_box(1, 0.02f, 0.02f);
    shape.flags = LS_SHAPE_HIT_EVENTS;
    const ls_body rod = add_solid(world, def, shape);
    ck_assert_uint_eq(count_hits(world, 10, NULL), 1);
    const ls_body_state end = state_of(world, rod);
    ck_assert_double_eq_tol(2 * atan2((double)end.rotation.z, (double)end.rotation.w), acos(0.03 / 0.8), 0.03);
    ck_assert_double_lt(length_of(end.angular_velocity) + length_of(end.velocity), 0.1);
    ls_world_destroy(world);
}
END_TEST

START_TEST(opting_out_filters_and_sensors_let_a_body_through)
{
    ls_world *world = new_space();
    ls_shape_def wall = ls_shape_box(0.01f, 5, 5);
    wall.flags = _i == 1 ? LS_SHAPE_SENSOR : 0;
    if (_i == 2) wall.mask = 0;
    add_solid(world, body_at(_i == 3 ? LS_BODY_KINEMATIC : LS_BODY_STATIC, 0, 0, 0), wall);
    const uint32_t flags[] = {LS_BODY_NO_SWEEP | LS_BODY_BULLET, LS_BODY_BULLET, LS_BODY_BULLET, 0};
    const ls_body ball = shoot(world, pellet(0), flags[_i], -5, 200);
    ck_assert_uint_eq(count_hits(world, 6, NULL), 0);
    ck_assert_double_eq_tol(position_of(world, ball).x, 15, 1e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(elastic_bullets_that_meet_head_on_swap_their_velocities)
{
    ls_world *world = new_space();
    const ls_body left = shoot(world, pellet(1), LS_BODY_BULLET, -5.3, 120);
    const ls_body right = shoot(world, pellet(1), _i ? LS_BODY_BULLET : 0, 4.3, -90);
    ck_assert_uint_eq(count_hits(world, 6, NULL), 1);
    ck_assert_double_eq_tol(speed_of(world, left), -90, 0.01);
    ck_assert_double_eq_tol(position_of(world, right).x, -5.3 + 12 + 0.1, 0.01);
    ls_world_destroy(world);
}
END_TEST

/* Within one step the blow passes down a row of sleepers, whatever their keys, and the last is stopped by a wall. */
START_TEST(impacts_come_in_order_of_time_and_what_is_thrown_meets_walls)
{
    ls_world *world = new_space();
    const ls_body far = shoot(world, pellet(1), 0, 2, 0), near = shoot(world, pellet(1), 0, 1, 0);
    ls_shape_def wall = ls_shape_box(0.01f, 5, 5);
    wall.restitution_combine = LS_COMBINE_MIN;
    add_solid(world, body_at(LS_BODY_STATIC, 1.5, 0, 0), wall);
    run_steps(world, 60);
    ck_assert(state_of(world, near).asleep);
    const ls_body bullet = shoot(world, pellet(1), LS_BODY_BULLET, 0, 300);
    ck_assert_uint_eq(count_hits(world, 1, NULL), 2);
    ck_assert_double_eq_tol(position_of(world, bullet).x, 0.9, 0.01);
    ck_assert_double_eq_tol(position_of(world, near).x, 1.44, 0.01);
    ck_assert(!state_of(world, near).asleep && state_of(world, far).asleep);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_struck_sleeper_wakes_with_its_island)
{
    ls_world *world = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, 0, -1.5, 0), ls_shape_box(9, 1, 9));
    add_dynamic(world, unit_cube(), 0, 0, 0);
    const ls_body top = add_dynamic(world, unit_cube(), 0, 1, 0);
    run_steps(world, 60);
    ck_assert(state_of(world, top).asleep);
    shoot(world, pellet(0), LS_BODY_BULLET, -2, 300);
    ck_assert_uint_eq(count_hits(world, 1, NULL), 1);
    ck_assert(!state_of(world, top).asleep);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_fast_kinematic_bat_sends_a_resting_bullet_off_at_twice_its_speed)
{
    ls_world *world = new_space();
    ls_body_def bat = body_at(LS_BODY_KINEMATIC, -2.5, 0, 0);
    bat.velocity.x = 100;
    add_solid(world, bat, ls_shape_box(0.01f, 1, 1));
    const ls_body ball = shoot(world, pellet(1), LS_BODY_BULLET, 0, 0);
    ck_assert_uint_eq(count_hits(world, 5, NULL), 1);
    ck_assert_double_eq_tol(speed_of(world, ball), 200, 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(friction_sets_a_glancing_ball_rolling_at_five_sevenths_of_its_speed)
{
    ls_world *world = new_space();
    add_wall(world, LS_BODY_STATIC, 0);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, -1, 0, 0);
    def.velocity = (ls_vec3){100, 14, 0};
    const ls_body ball = add_solid(world, def, pellet(0));
    run_steps(world, 1);
    ck_assert_float_eq_tol(state_of(world, ball).velocity.y, 10, 0.2f);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_ball_that_rattles_between_walls_stays_there_and_holds_up_no_other)
{
    ls_world *world = new_space();
    for (int side = -1; side <= 1; side += 2) add_wall(world, LS_BODY_STATIC, 0.15 * side);
    const ls_body trapped = shoot(world, pellet(1), LS_BODY_BULLET, 0, 400);
    const ls_body other = shoot(world, pellet(1), LS_BODY_BULLET, -6.21, 400);
    run_steps(world, 30);
    ck_assert_double_lt(fabs(position_of(world, trapped).x), 0.14);
    ck_assert_double_eq_tol(position_of(world, other).x, -0.21 - (200 - 6), 0.02);
    ls_world_destroy(world);
}
END_TEST

enum { INMATES = 24 };

/* The room's walls are single triangles or 2 cm boxes. */
static void add_room(ls_world *world, int variant, int64_t x, ls_body bodies[INMATES])
{
    static const ls_quat sides[6] = {{0, 0, 0, 1},  {1, 0, 0, 0}, {1, 0, 0, 1},
                                     {-1, 0, 0, 1}, {0, 0, 1, 1}, {0, 0, -1, 1}};
    ls_asset *triangle = new_triangle();
    for (int i = 0; i < 6; ++i) {
        ls_body_def def = body_at(LS_BODY_STATIC, 0, 0, 0);
        ls_shape_def wall = variant % 2 ? ls_shape_mesh(triangle) : ls_shape_box(2, 0.01f, 2);
        def.position.x += x * LS_FIXED_ONE;
        def.rotation = sides[i];
        wall.position.y = variant % 2 ? -1 : -1.01f;
        wall.restitution = 0.3f * (float)(variant / 2 % 4);
        add_solid(world, def, wall);
    }
    ls_asset_release(triangle);
    ls_random random = ls_random_from_seed((uint64_t)variant);
    for (int i = 0; i < INMATES; ++i) {
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 0.4 * (i & 3) - 0.6, 0.4 * (i >> 3) - 0.4, i & 4 ? 0.4 : -0.4);
        def.position.x += x * LS_FIXED_ONE;
        def.flags = i % 5 ? LS_BODY_BULLET : 0;
        def.velocity = random_vector(&random, 250);
        def.angular_velocity = random_vector(&random, 100);
        bodies[i] = add_convex(world, def, i % CONVEX_KINDS, i < 12 ? 0.03f : 0.08f, 0.3f);
    }
}

START_TEST(bullets_fly_alike_in_any_place_among_any_bystanders_on_any_threads)
{
    ls_world *alone = new_world(), *crowded = new_world();
    ls_body here[INMATES], there[INMATES];
    add_room(alone, _i, 0, here);
    add_room(crowded, _i + 1, -70000, there);
    add_room(crowded, _i + 2, 5000100, there);
    add_room(crowded, _i, 5000000, there);
    must(ls_world_set_thread_count(crowded, 3));
    run_steps(alone, 30);
    run_steps(crowded, 30);
    for (int i = 0; i < INMATES; ++i) {
        const ls_body_state a = state_of(alone, here[i]), b = state_of(crowded, there[i]);
        ck_assert(a.position.x + 5000000 * LS_FIXED_ONE == b.position.x && a.position.y == b.position.y);
        ck_assert_mem_eq(&a.velocity, &b.velocity, sizeof a.velocity);
    }
    ls_world_destroy(alone);
    ls_world_destroy(crowded);
}
END_TEST

START_TEST(nothing_escapes_from_a_closed_room_full_of_spinning_bullets)
{
    ls_world *world = new_world();
    ls_body bodies[INMATES];
    add_room(world, _i, 0, bodies);
    run_steps(world, 60);
    for (int i = 0; i < INMATES; ++i) {
        const spot at = position_of(world, bodies[i]);
        ck_assert_msg(fmax(fmax(fabs(at.x), fabs(at.y)), fabs(at.z)) < 1, "body %d is out", i);
    }
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_fast_shape_passes_any_static_one_and_each_reports_its_hit, 0,
                        CONVEX_KINDS * OBSTACLES);
    tcase_add_test(tests, a_ball_rebounds_from_a_thin_wall_and_uses_the_rest_of_the_step);
    tcase_add_test(tests, a_shape_far_from_its_bodys_origin_is_stopped_too);
    tcase_add_loop_test(tests, a_small_cube_dropped_on_a_thin_table_stays_on_it, 0, 10);
    tcase_add_loop_test(tests, a_spinning_rod_strikes_a_thin_post, 0, 8);
    tcase_add_loop_test(tests, opting_out_filters_and_sensors_let_a_body_through, 0, 4);
    tcase_add_loop_test(tests, elastic_bullets_that_meet_head_on_swap_their_velocities, 0, 2);
    tcase_add_test(tests, impacts_come_in_order_of_time_and_what_is_thrown_meets_walls);
    tcase_add_test(tests, a_struck_sleeper_wakes_with_its_island);
    tcase_add_test(tests, a_fast_kinematic_bat_sends_a_resting_bullet_off_at_twice_its_speed);
    tcase_add_test(tests, friction_sets_a_glancing_ball_rolling_at_five_sevenths_of_its_speed);
    tcase_add_test(tests, a_ball_that_rattles_between_walls_stays_there_and_holds_up_no_other);
    tcase_add_loop_test(tests, nothing_escapes_from_a_closed_room_full_of_spinning_bullets, 0, 8);
    tcase_add_loop_test(tests, bullets_fly_alike_in_any_place_among_any_bystanders_on_any_threads, 0, 8);
}
