/* A soft body's collision mesh against shapes, bodies and itself. */
#include "support/jellies.h"

#include <math.h>

static jelly block_on_floor(ls_world *world, ls_vec3 size, uint32_t resolution, float modulus)
{
    jelly block = jelly_of(new_soft_box(size, resolution), modulus, 0, size.y / 2 + JELLY_GAP);
    block.soft.damping = 0.02f;
    add_jelly(world, &block);
    return block;
}

START_TEST(dropped_ball_rests_on_its_collision_mesh_and_sleeps)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    static model ring;
    ring.count = 0;
    model_add_ring(&ring, 0.25f, 0.1f, 16, 8);
    jelly made = jelly_of(_i == 0   ? new_soft_box((ls_vec3){0.4f, 0.4f, 0.4f}, 5)
                          : _i == 1 ? cook_soft(&ring, 8)
                                    : new_soft_ball(0.25f, 6),
                          _i == 2 ? 3e4f : 2e5f, 0.3f, 1);
    made.def.rotation = _i < 2 ? (ls_quat){0.2f, 0.1f, 0.1f, 0.969536f} : made.def.rotation;
    made.soft.damping = 0.02f;
    add_jelly(world, &made);
    double lowest = 1;
    int steps = 0;
    for (; steps < 480 && !deformable_sleeps(world, made.handle); ++steps) {
        run_steps(world, 1);
        lowest = fmin(lowest, surface_of(&made).lower.y);
    }
    ck_assert(deformable_sleeps(world, made.handle));
    ck_assert_double_gt(lowest, -0.005);
    ck_assert_double_eq_tol(surface_of(&made).lower.y, JELLY_GAP, 0.001);
    if (_i == 2) ck_assert_double_lt(cloud_of(world, made.handle).lower.y, 0);
    ls_world_destroy(world);
}
END_TEST

START_TEST(slab_sinks_into_a_block_by_hookes_law_and_both_sleep)
{
    const double mass = (const double[]){2, 40, 400, 2000}[_i], modulus = _i == 3 ? 1e6 : 2e5, area = 0.25,
                 height = 0.3;
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    const jelly block = block_on_floor(world, (ls_vec3){0.5f, 0.3f, 0.5f}, _i & 1 ? 5 : 7, (float)modulus);
    ls_shape_def shape = ls_shape_box(0.3f, 0.05f, 0.3f);
    shape.density = (float)(mass / 0.036);
    const double start = height + 2 * JELLY_GAP + 0.05;
    const ls_body slab = add_dynamic(world, shape, 0, start, 0);
    run_steps(world, 300);
    const double sunk = GRAVITY * height / modulus * (mass / area + 1000 * height / 2);
    ck_assert_double_eq_tol((start - position_of(world, slab).y) / sunk, 1, 0.1);
    ck_assert(deformable_sleeps(world, block.handle) && state_of(world, slab).asleep);
    must(ls_body_destroy(world, slab));
    run_steps(world, 120);
    ck_assert_double_eq_tol(surface_of(&block).upper.y, height + JELLY_GAP - GRAVITY * 500 * height * height / modulus,
                            0.001);
    ls_world_destroy(world);
}
END_TEST

START_TEST(shapes_of_every_size_rest_on_a_block)
{
    const float half = (const float[]){0.15f, 0.06f, 0.015f}[_i / 3];
    const ls_shape_def shapes[] = {ls_shape_sphere(half), ls_shape_box(half, half, half),
                                   ls_shape_cylinder(half, half)};
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    const jelly block = block_on_floor(world, (ls_vec3){0.8f, 0.2f, 0.8f}, 8, 1e5f);
    const ls_body body = add_dynamic(world, shapes[_i % 3], 0.033, 0.5, 0.021);
    run_steps(world, 120);
    /* Hertz has the largest sphere sink by 1.9 cm. */
    ck_assert_double_eq_tol(position_of(world, body).y - half, 0.2 + 2 * JELLY_GAP - 0.1 * half, 0.004 + 0.1 * half);
    ck_assert_double_gt(least_volume_share(&block), 0.7);
    ls_world_destroy(world);
}
END_TEST

START_TEST(collision_with_a_body_conserves_momentum_and_adds_no_energy)
{
    const double mass = (const double[]){0.5, 20, 1000}[_i % 3], speed = 3;
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    jelly made =
        jelly_of(_i < 3 ? new_soft_box((ls_vec3){0.4f, 0.4f, 0.4f}, 5) : new_soft_ball(0.22f, 6), 1e5f, 0.35f, 0);
    add_jelly(world, &made);
    ls_shape_def shape = ls_shape_box(0.1f, 0.1f, 0.1f);
    shape.density = (float)(mass / 0.008);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, -0.5, 0.07, 0.03);
    def.velocity.x = (float)speed;
    const ls_body box = add_solid(world, def, shape);
    run_steps(world, 60);
    const ls_soft_body_state soft = jelly_state(&made);
    const ls_vec3 v = state_of(world, box).velocity, u = soft.velocity;
    const spot momentum = {mass * v.x + soft.mass * u.x, mass * v.y + soft.mass * u.y, mass * v.z + soft.mass * u.z};
    const double exchanged = speed * mass * soft.mass / (mass + soft.mass);
    ck_assert_double_gt(soft.mass * u.x, 0.7 * exchanged);
    ck_assert_double_lt(distance_between(momentum, (spot){mass * speed, 0, 0}), 1e-3 * exchanged);
    ck_assert_double_lt(mass * pow(length_of(v), 2) + soft.mass * pow(length_of(u), 2), mass * speed * speed);
    ls_world_destroy(world);
}
END_TEST

START_TEST(block_holds_on_a_slope_below_its_angle_of_friction_and_slides_above_it)
{
    static model disc;
    disc.count = 0;
    model_add_lathe(&disc, (const float[][2]){{0, -0.075f}, {0.3f, -0.075f}, {0.3f, 0.075f}, {0, 0.075f}}, 4, 11);
    const double slope = (const double[]){0.4, 0.55, 0.9}[_i % 3], down = GRAVITY / sqrt(1 + slope * slope);
    ls_world *world = new_world_with((ls_vec3){(float)(down * slope), (float)-down, 0}, false);
    add_floor(world, 0.6f);
    jelly block = jelly_of(_i < 3 ? new_soft_box((ls_vec3){0.5f, 0.15f, 0.5f}, 6) : cook_soft(&disc, 7),
                           _i < 3 ? 3e5f : 8e4f, 0, 0.075 + JELLY_GAP);
    block.soft.damping = 0.02f;
    add_jelly(world, &block);
    run_steps(world, 60);
    const ls_soft_body_state before = jelly_state(&block);
    run_steps(world, 60);
    const ls_soft_body_state after = jelly_state(&block);
    const double gained = after.velocity.x - before.velocity.x,
                 crept = ls_fixed_to_double(after.center.x - before.center.x);
    if (slope < 0.6)
        ck_assert_double_lt(fabs(crept), 1e-5);
    else
        ck_assert_double_eq_tol(gained / (down * (slope - 0.6)), 1, 0.05);
    ls_world_destroy(world);
}
END_TEST

START_TEST(filtered_body_falls_through_the_floor)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    jelly ghost = jelly_of(new_soft_ball(0.2f, 3), 1e5f, 0.3f, 1);
    ghost.def.mask = 2;
    add_jelly(world, &ghost);
    run_steps(world, 60);
    ck_assert_double_eq_tol(ls_fixed_to_double(jelly_state(&ghost).center.y), 1 - GRAVITY / 2, 0.02);
    ls_world_destroy(world);
}
END_TEST

/* Two slabs of one body, the upper 25 cm above the lower: joined by a wall, as a C, or apart and thrown together. */
START_TEST(upper_arm_comes_to_lie_on_the_lower_unless_self_collision_is_off)
{
    static model arms;
    const bool collides = _i > 0, is_joined = _i < 2;
    arms.count = 0;
    model_add_box(&arms, (ls_vec3){0, 0.05f, 0}, (ls_vec3){0.5f, 0.05f, 0.2f}, 1);
    model_add_box(&arms, (ls_vec3){-0.05f, 0.4f, 0}, (ls_vec3){0.45f, 0.05f, 0.15f}, 1);
    if (is_joined) model_add_box(&arms, (ls_vec3){-0.44f, 0.22f, 0}, (ls_vec3){0.05f, 0.2f, 0.14f}, 1);
    ls_world *world = new_world_with((ls_vec3){0, _i == 3 ? -40.0f : -9.81f, 0}, true);
    add_floor(world, 0.6f);
    jelly made = jelly_of(cook_soft(&arms, 14), _i == 3 ? 3e5f : 1e5f, 0.3f, JELLY_GAP);
    made.soft.self_collision = collides;
    made.soft.damping = 0.02f;
    add_jelly(world, &made);
    static bool is_upper[4096];
    const cloud rest = surface_of(&made);
    for (uint32_t i = 0; i < rest.count; ++i) is_upper[i] = rest.positions[i].y > 0.3f;
    double lowest = 1, last = 1;
    for (int step = 0; step < 120; ++step) {
        run_steps(world, 1);
        const cloud now = surface_of(&made);
        last = 1;
        for (uint32_t i = 0; i < now.count; ++i) last = is_upper[i] ? fmin(last, now.positions[i].y) : last;
        lowest = fmin(lowest, last);
    }
    if (collides) ck_assert_double_gt(lowest, 0.07);
    ck_assert_double_eq_tol(last, collides ? 0.1 + 3 * JELLY_GAP : JELLY_GAP, 0.012);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, dropped_ball_rests_on_its_collision_mesh_and_sleeps, 0, 3);
    tcase_add_loop_test(tests, slab_sinks_into_a_block_by_hookes_law_and_both_sleep, 0, 4);
    add_sampled_loop_test(tests, shapes_of_every_size_rest_on_a_block, 0, 9);
    tcase_add_loop_test(tests, collision_with_a_body_conserves_momentum_and_adds_no_energy, 0, 6);
    tcase_add_loop_test(tests, block_holds_on_a_slope_below_its_angle_of_friction_and_slides_above_it, 0, 6);
    tcase_add_test(tests, filtered_body_falls_through_the_floor);
    tcase_add_loop_test(tests, upper_arm_comes_to_lie_on_the_lower_unless_self_collision_is_off, 0, 4);
}
