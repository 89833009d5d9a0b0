#include "support/points.h"

#include <math.h>

#define SPACING 0.05

/* Returns the slope of the mean depth between the two halves of a trough, after a bank at one end has fallen. */
static double slope_left_by(uint32_t phase)
{
    ls_world *world = new_world();
    add_tank(world, 0.5, 0.15);
    const ls_deformable system = add_particles(world, ls_deformable_default(), phase);
    fill_box(world, system, 0, (spot){-0.5, 0, -0.15}, (spot){-0.15, 0.9, 0.15});
    must(ls_deformable_push(world, system, ls_position_from_doubles(-0.4, 0.5, 0.03), 1, (ls_vec3){0.5f, 0, 0}, 0.5f));
    run_steps(world, 600);
    const cloud end = cloud_of(world, system);
    ck_assert(deformable_sleeps(world, system));
    ls_world_destroy(world);
    /* A wedge of slope s on a depth d has its centre at s L^2 / (12 d). */
    return -end.center.x * 12 * (0.35 * 0.9);
}

START_TEST(sand_holds_a_slope_where_water_levels_out)
{
    const double degree = atan(1) / 45;
    ck_assert_double_lt(fabs(atan(slope_left_by(LS_PARTICLE_FLUID))), 2 * degree);
    const double repose = atan(slope_left_by(LS_PARTICLE_GRANULAR));
    ck_assert_double_gt(repose, 20 * degree);
    ck_assert_double_lt(repose, 45 * degree);
}
END_TEST

/* A cone's centre of mass is a quarter of the way up, and its mean distance from the axis is half its radius. */
START_TEST(block_of_sand_slumps_to_one_slope_at_any_size_and_rate)
{
    static const struct {
        double radius;
        uint32_t rate;
    } cases[] = {{0.025, 60}, {0.005, 60}, {0.1, 60}, {0.025, 20}, {0.025, 144}};
    const double half = 10 * cases[_i].radius, degree = atan(1) / 45;
    ls_world *world = new_world_at_rate(cases[_i].rate);
    add_floor(world, 0.6f);
    ls_deformable_def def = ls_deformable_default();
    def.radius = (float)cases[_i].radius;
    const ls_deformable sand = add_particles(world, def, LS_PARTICLE_GRANULAR);
    fill_box(world, sand, 0, (spot){-half, 0, -half}, (spot){half, 2 * half, half});
    run_steps(world, 8 * (int)cases[_i].rate);
    ck_assert(deformable_sleeps(world, sand));
    const cloud end = cloud_of(world, sand);
    double spread = 0;
    for (uint32_t i = 0; i < end.count; ++i)
        spread += hypot((double)end.positions[i].x, (double)end.positions[i].z) / end.count;
    ck_assert_double_eq_tol(atan(2 * end.center.y / spread), 32 * degree, 5 * degree);
    ls_world_destroy(world);
}
END_TEST

/* Balls packed at random fill at most 64% of a space, where the lattice filled 52%. */
START_TEST(deep_sand_is_not_crushed_by_its_weight)
{
    ls_world *world = new_world();
    add_tank(world, 0.125, 0.125);
    const ls_deformable sand = add_particles(world, ls_deformable_default(), LS_PARTICLE_GRANULAR);
    fill_box(world, sand, 0, (spot){-0.125, 0, -0.125}, (spot){0.125, 3, 0.125});
    run_steps(world, 120);
    ck_assert_double_gt(2 * cloud_of(world, sand).center.y, 3 * 0.52 / 0.64);
    ls_deformable_state state = {.size = sizeof state};
    must(ls_deformable_get_state(world, sand, &state));
    ck_assert(state.substeps > ls_deformable_default().substeps &&
              state.substeps < ls_particles_default().max_substeps);
    ls_world_destroy(world);
}
END_TEST

START_TEST(heap_does_not_creep_even_while_grains_are_removed)
{
    ls_world *world = new_world_with((ls_vec3){0, (float)-GRAVITY, 0}, false);
    add_floor(world, 0.8f);
    const ls_deformable sand = add_particles(world, ls_deformable_default(), LS_PARTICLE_GRANULAR);
    fill_box(world, sand, 0, (spot){-0.15, 0, -0.15}, (spot){0.15, 0.7, 0.15});
    must(ls_deformable_push(world, sand, ls_position_from_doubles(0.01, 0.4, 0.02), 1, (ls_vec3){0}, 0.5f));
    run_steps(world, 200);
    const double height = cloud_of(world, sand).center.y;
    for (int round = 0; round < 50; ++round) {
        fill_box(world, sand, 0, (spot){0, 0, -3}, (spot){0.15, 0.05, -2.95});
        run_steps(world, 4);
        must(ls_particles_remove_within(world, sand, ls_position_from_doubles(0, 0, -3), (ls_vec3){1, 1, 0.2f}, 1));
    }
    ck_assert_double_gt(height, SPACING);
    ck_assert_double_eq_tol(cloud_of(world, sand).center.y, height, 0.01 * height);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, sand_holds_a_slope_where_water_levels_out);
    add_sampled_loop_test(tests, block_of_sand_slumps_to_one_slope_at_any_size_and_rate, 0, 5);
    tcase_add_test(tests, deep_sand_is_not_crushed_by_its_weight);
    tcase_add_test(tests, heap_does_not_creep_even_while_grains_are_removed);
}
