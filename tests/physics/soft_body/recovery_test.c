/* Soft bodies that are crushed, tangled or at the limit of their substeps. */
#include "support/jellies.h"

#include <math.h>

static void expect_shape_at_rest(const jelly *made)
{
    const ls_vec3 *rest = ls_soft_mesh_points(made->soft.mesh, NULL);
    const cloud now = cloud_of(made->world, made->handle);
    double worst = 0;
    for (uint32_t i = 0; i < now.count; ++i)
        for (uint32_t k = i % 7; k < i; k += 7)
            worst = fmax(worst, fabs(distance_between(spot_of(now.positions[i]), spot_of(now.positions[k])) /
                                         distance_between(spot_of(rest[i]), spot_of(rest[k])) -
                                     1));
    ck_assert_double_lt(worst, 0.01);
    ck_assert_double_eq_tol(least_volume_share(made), 1, 0.01);
}

START_TEST(body_recovers_from_being_flat_inside_out_a_line_a_point_or_scrambled)
{
    static const ls_vec3 scales[] = {{1, 0, 1}, {1, -0.6f, 1}, {1, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    const ls_vec3 scale = scales[_i % 5];
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    jelly made = _i < 5    ? jelly_of(new_soft_box((ls_vec3){0.5f, 0.5f, 0.5f}, 4), 1e5f, 0.3f, 0)
                 : _i < 10 ? jelly_of(new_soft_ball(0.2f, 5), 2e4f, 0.47f, 0)
                           : jelly_of(new_soft_box((ls_vec3){1, 0.25f, 0.25f}, 8), 1e6f, 0, 0);
    made.def.max_speed = 1000;
    add_jelly(world, &made);
    const cloud now = cloud_of(world, made.handle);
    for (uint32_t i = 0; i < now.count; ++i) {
        const ls_vec3 at = now.positions[i];
        const float noise = _i % 5 == 4 ? 0.2f : 0, t = (float)(i * i);
        now.positions[i] = (ls_vec3){at.x * scale.x + noise * sinf(7.1f * t), at.y * scale.y + noise * sinf(3.3f * t),
                                     at.z * scale.z + noise * sinf(1.7f * t)};
    }
    must(ls_deformable_set_points(world, made.handle, 0, now.count, made.def.position, now.positions, NULL));
    ck_assert_double_le(least_volume_share(&made), 0);
    run_steps(world, 180);
    ck_assert_double_lt(length_of(jelly_state(&made).velocity), 1e-3);
    expect_shape_at_rest(&made);
    ls_world_destroy(world);
}
END_TEST

START_TEST(block_rises_again_after_a_press_has_crushed_it_flat)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    jelly block = jelly_of(new_soft_box((ls_vec3){0.4f, 0.4f, 0.4f}, 4 + (uint32_t)_i), _i == 1 ? 1e6f : 1e5f,
                           0.2f * (float)_i, 0.2 + JELLY_GAP);
    add_jelly(world, &block);
    const ls_body press = add_solid(world, body_at(LS_BODY_KINEMATIC, 0, 0.51, 0), ls_shape_box(2, 0.1f, 2));
    must(ls_body_set_velocity(world, press, (ls_vec3){0, -0.4f, 0}));
    run_steps(world, 60);
    must(ls_body_set_velocity(world, press, (ls_vec3){0, 0, 0}));
    run_steps(world, 15);
    ck_assert_double_lt(surface_of(&block).upper.y, 0.03);
    ck_assert_double_gt(surface_of(&block).lower.y, -0.02);
    must(ls_body_set_velocity(world, press, (ls_vec3){0, 1, 0}));
    run_steps(world, 150);
    ck_assert_double_gt(least_volume_share(&block), 0.9);
    ck_assert_double_eq_tol(surface_of(&block).upper.y - JELLY_GAP, 0.4, 0.02);
    ls_world_destroy(world);
}
END_TEST

/* These buckle, and are folded back through themselves. */
START_TEST(upright_bar_rod_or_ring_has_its_shape_again_after_a_press_has_folded_it_flat)
{
    static model round;
    round.count = 0;
    if (_i / 2 == 1)
        model_add_lathe(&round, (const float[][2]){{0, -0.3f}, {0.12f, -0.3f}, {0.12f, 0.3f}, {0, 0.3f}}, 4, 10);
    if (_i / 2 == 2) model_add_ring(&round, 0.25f, 0.1f, 10, 5);
    ls_world *world = new_world_with((ls_vec3){0, -1, 0}, true);
    add_floor(world, _i & 1 ? 0.1f : 0.6f);
    jelly made = jelly_of(_i < 2 ? new_soft_box((ls_vec3){0.1f, 0.6f, 0.1f}, 12) : cook_soft(&round, 7),
                          _i & 1 ? 1e5f : 4e5f, _i & 1 ? 0.4f : 0.1f, 0.355);
    made.def.rotation = _i < 4 ? (ls_quat){0.02f, 0, 0.01f, 0.99975f} : (ls_quat){0.7071068f, 0, 0, 0.7071068f};
    made.def.damping = 4;
    add_jelly(world, &made);
    const ls_body press = add_solid(world, body_at(LS_BODY_KINEMATIC, 0, 0.82, 0), ls_shape_box(3, 0.1f, 3));
    must(ls_body_set_velocity(world, press, (ls_vec3){0, -1.4f, 0}));
    run_steps(world, 30);
    ck_assert_double_lt(surface_of(&made).upper.y, 0.04);
    must(ls_body_destroy(world, press));
    run_steps(world, 150);
    ck_assert_double_gt(surface_of(&made).lower.y, 0);
    expect_shape_at_rest(&made);
    ls_world_destroy(world);
}
END_TEST

static double sum_of_squared_speeds(const cloud *points)
{
    double sum = 0;
    for (uint32_t i = 0; i < points->count; ++i) sum += pow(length_of(points->velocities[i]), 2);
    return sum;
}

/* A lone cell vibrates fastest. Its shape runs from a cube to a plate and a rod. */
START_TEST(cell_at_the_limit_of_its_substeps_gains_no_energy)
{
    static const ls_vec3 sizes[] = {{1, 1, 1}, {1, 1, 0.5f}, {1, 0.25f, 1}, {0.25f, 0.25f, 1}, {1, 0.7f, 0.4f}};
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    jelly cell = jelly_of(new_soft_box(sizes[_i % 5], 1), 1e12f, (const float[]){0, 0.3f, 0.49f}[_i / 5 % 3], 0);
    cell.def.substeps = cell.soft.max_substeps = _i & 1 ? 1 : 8;
    cell.soft.damping = _i < 15 ? 0 : 1;
    add_jelly(world, &cell);
    cloud now = cloud_of(world, cell.handle);
    for (uint32_t i = 0; i < 8; ++i)
        now.velocities[i] = (ls_vec3){sinf(2.1f * (float)(i * i)), sinf(5.0f * (float)i), cosf(0.9f * (float)(i * i))};
    must(ls_deformable_set_points(world, cell.handle, 0, 8, cell.def.position, now.positions, now.velocities));
    const double energy = sum_of_squared_speeds(&now);
    for (int second = 0; second < 3; ++second) {
        run_steps(world, 60);
        now = cloud_of(world, cell.handle);
        ck_assert_double_lt(now.top_speed, 1.8);
        ck_assert_double_lt(sum_of_squared_speeds(&now), energy);
    }
    /* With no damping it rings on. */
    if (cell.soft.damping > 0) expect_shape_at_rest(&cell);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, body_recovers_from_being_flat_inside_out_a_line_a_point_or_scrambled, 0, 15);
    tcase_add_loop_test(tests, block_rises_again_after_a_press_has_crushed_it_flat, 0, 3);
    add_sampled_loop_test(tests, upright_bar_rod_or_ring_has_its_shape_again_after_a_press_has_folded_it_flat, 0, 6);
    add_sampled_loop_test(tests, cell_at_the_limit_of_its_substeps_gains_no_energy, 0, 30);
}
