/* Soft bodies against the theory of elasticity. */
#include "support/jellies.h"

#include <math.h>

#define DENSITY 1000.0
#define PI 3.14159265358979

static const ls_body THE_WORLD = {0};

#define EXPECT_SHARE(got, wanted, share) ck_assert_double_eq_tol((got) / (wanted), 1, share)

/* How far the points of a layer have moved along y, and by what share they have spread along x. */
static spot layer_change(const jelly *bar, float y)
{
    const ls_vec3 *rest = ls_soft_mesh_points(bar->soft.mesh, NULL);
    const cloud now = cloud_of(bar->world, bar->handle);
    double moved = 0, spread = 0, at_rest = 0, count = 0;
    for (uint32_t i = 0; i < now.count; ++i) {
        if (fabsf(rest[i].y - y) > 1e-5f) continue;
        moved += now.positions[i].y - rest[i].y;
        spread += now.positions[i].x * rest[i].x;
        at_rest += rest[i].x * rest[i].x;
        ++count;
    }
    ck_assert_double_gt(count, 0);
    return (spot){spread / at_rest - 1, moved / count, 0};
}

/* Enough to stop a vibration of that many rad/s without overshoot. */
static float settling_damping(double frequency)
{
    return (float)(1.5 / frequency);
}

START_TEST(weighted_bar_stretches_by_hookes_law_and_narrows_by_poissons_ratio)
{
    static const struct {
        float modulus, ratio, length, width, strain;
        uint32_t resolution;
    } bars[] = {{1e5f, 0.3f, 1, 0.2f, 0.05f, 10},   {1e6f, 0.45f, 1, 0.2f, 0.02f, 10},
                {2e4f, 0, 0.4f, 0.1f, 0.2f, 8},     {1e7f, 0.25f, 4, 0.5f, 0.01f, 16},
                {5e4f, 0.49f, 0.6f, 0.1f, 0.1f, 6}, {1e4f, 0.35f, 0.1f, 0.02f, 0.05f, 20},
                {3e5f, 0.2f, 2, 0.13f, 0.03f, 12}};
    const float length = bars[_i].length, width = bars[_i].width, modulus = bars[_i].modulus;
    const double force = bars[_i].strain * modulus * width * width;
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    jelly bar =
        jelly_of(new_soft_box((ls_vec3){width, length, width}, bars[_i].resolution), modulus, bars[_i].ratio, 0);
    bar.def.damping = 20;
    add_jelly(world, &bar);
    const ls_body weight = add_dynamic(world, ls_shape_box(width / 2, width / 2, width / 2), 0, -length / 2 - width, 0);
    hold_layer(&bar, length / 2, THE_WORLD);
    hold_layer(&bar, -length / 2, weight);
    for (int step = 0; step < 240; ++step) {
        must(ls_body_apply_force(world, weight, (ls_vec3){0, (float)(-force * fmin(step / 60.0, 1)), 0}));
        run_steps(world, 1);
    }
    const double stretch = -layer_change(&bar, -length / 2).y, narrowing = -layer_change(&bar, 0).x;
    EXPECT_SHARE(stretch, bars[_i].strain * length, 0.1);
    ck_assert_double_eq_tol(narrowing / bars[_i].strain, bars[_i].ratio, 0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(hanging_rod_lengthens_by_rho_g_l_squared_over_two_e_whatever_its_section)
{
    static model rod;
    const float modulus = _i & 1 ? 4e5f : 1e5f;
    rod.count = 0;
    model_add_lathe(&rod, (const float[][2]){{0, -0.5f}, {0.1f, -0.5f}, {0.1f, 0.5f}, {0, 0.5f}}, 4, _i < 2 ? 16 : 3);
    ls_world *world = new_world();
    jelly hung = jelly_of(cook_soft(&rod, 12 + 2 * (uint32_t)_i), modulus, 0.3f, 0);
    hung.soft.damping = settling_damping(PI / 2 * sqrt(modulus / DENSITY));
    add_jelly(world, &hung);
    hold_layer(&hung, 0.5f, THE_WORLD);
    run_steps(world, 150);
    EXPECT_SHARE(-layer_change(&hung, -0.5f).y, DENSITY * GRAVITY / (2 * modulus), 0.05);
    ck_assert(deformable_sleeps(world, hung.handle));
    ls_world_destroy(world);
}
END_TEST

START_TEST(each_tetrahedron_has_its_own_modulus)
{
    ls_world *world = new_world();
    jelly bar = jelly_of(new_soft_box((ls_vec3){0.2f, 1, 0.2f}, 10), 1e5f, 0, 0);
    bar.def.damping = 20;
    add_jelly(world, &bar);
    hold_layer(&bar, 0.5f, THE_WORLD);
    const uint32_t substeps = jelly_state(&bar).substeps;
    const ls_vec3 *rest = ls_soft_mesh_points(bar.soft.mesh, NULL);
    uint32_t corners[200][4];
    ck_assert_uint_eq(ls_soft_mesh_tetrahedra(bar.soft.mesh, *corners, 200), 200);
    ls_soft_material stiff = {sizeof stiff, 3e6f, 0, 0.001f}, got = {.size = sizeof got};
    for (uint32_t i = 0; i < 200; ++i) {
        const bool is_upper =
            rest[corners[i][0]].y + rest[corners[i][1]].y + rest[corners[i][2]].y + rest[corners[i][3]].y > 0;
        if (is_upper) must(ls_soft_body_set_material(world, bar.handle, i, 1, &stiff));
        must(ls_soft_body_get_material(world, bar.handle, i, &got));
        ck_assert_float_eq(got.youngs_modulus, is_upper ? 3e6f : 1e5f);
    }
    ck_assert_uint_gt(jelly_state(&bar).substeps, substeps);
    run_steps(world, 180);
    const double upper = -layer_change(&bar, 0).y, lower = -layer_change(&bar, -0.5f).y - upper;
    EXPECT_SHARE(upper, DENSITY * GRAVITY * 3 / 8 / 3e6, 0.03);
    EXPECT_SHARE(lower, DENSITY * GRAVITY / 8 / 1e5, 0.03);
    must(ls_soft_body_set_material(world, bar.handle, 0, 200, &stiff));
    run_steps(world, 120);
    EXPECT_SHARE(-layer_change(&bar, -0.5f).y, DENSITY * GRAVITY / 2 / 3e6, 0.03);
    ls_world_destroy(world);
}
END_TEST

/* Were they strained alike, it would have their mean modulus; were they stressed alike, their mean compliance. */
START_TEST(bar_of_mixed_tetrahedra_lies_between_the_bounds_of_voigt_and_reuss)
{
    const ls_soft_material stiff = {sizeof stiff, 3e6f, 0, 0.005f};
    const double soft = 1e5, share = _i == 4 ? 1.0 / 3 : 1.0 / 6;
    ls_world *world = new_world();
    jelly bar = jelly_of(new_soft_box((ls_vec3){0.2f, 1, 0.2f}, 10), (float)soft, 0, 0);
    bar.def.damping = 40;
    add_jelly(world, &bar);
    hold_layer(&bar, 0.5f, THE_WORLD);
    for (uint32_t i = (uint32_t)_i; i < 200; i += 5) must(ls_soft_body_set_material(world, bar.handle, i, 1, &stiff));
    run_steps(world, 90);
    const double modulus = DENSITY * GRAVITY / 2 / -layer_change(&bar, -0.5f).y;
    ck_assert_double_lt(modulus, 0.99 * (share * 3e6 + (1 - share) * soft));
    ck_assert_double_gt(modulus, 1 / (share / 3e6 + (1 - share) / soft));
    ck_assert(deformable_sleeps(world, bar.handle));
    ls_world_destroy(world);
}
END_TEST

START_TEST(cantilever_sags_as_timoshenkos_beam)
{
    const float modulus = 2e6f, ratio = _i ? 0.45f : 0.2f, side = 0.2f;
    ls_world *world = new_world_with((ls_vec3){-1, 0, 0}, false);
    jelly beam = jelly_of(new_soft_box((ls_vec3){side, 1, side}, 20), modulus, ratio, 0);
    beam.def.damping = 16;
    beam.soft.self_collision = 0;
    add_jelly(world, &beam);
    hold_layer(&beam, -0.5f, THE_WORLD);
    run_steps(world, 70);
    const cloud now = cloud_of(world, beam.handle);
    const double sag = DENSITY / modulus * (1.5 / (side * side) + 1.2 * (1 + ratio));
    EXPECT_SHARE(-side / 2 - now.lower.x, sag, _i ? 0.13 : 0.07);
    ls_world_destroy(world);
}
END_TEST

/* The first case has more damping than its substeps can bear, and the last has less. */
START_TEST(free_bar_rings_at_its_pitch_and_dies_away_by_its_damping)
{
    const float damping = (const float[]){0.01f, 0.004f, 0.001f}[_i];
    const double frequency = PI * sqrt(4e4 / DENSITY), size = 0.1;
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    jelly bar = jelly_of(new_soft_box((ls_vec3){0.1f, 1, 0.1f}, 20), 4e4f, 0, 0);
    bar.soft.damping = damping;
    add_jelly(world, &bar);
    const ls_vec3 *rest = ls_soft_mesh_points(bar.soft.mesh, NULL);
    cloud now = cloud_of(world, bar.handle);
    for (uint32_t i = 0; i < now.count; ++i) now.velocities[i].y = (float)(size * sin(PI * rest[i].y));
    must(ls_deformable_set_points(world, bar.handle, 0, now.count, bar.def.position, rest, now.velocities));
    const double rate = damping * frequency * frequency / 2;
    for (int step = 1; step <= 45; ++step) {
        run_steps(world, 1);
        const double time = step / 60.0, wanted = size / frequency * exp(-rate * time) * sin(frequency * time);
        if (step % 5 == 0) ck_assert_double_eq_tol(layer_change(&bar, 0.5f).y, wanted, 0.06 * size / frequency);
    }
    ls_world_destroy(world);
}
END_TEST

START_TEST(damping_slows_neither_flight_nor_spin)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    jelly top = jelly_of(_i ? new_soft_ball(0.3f, 5) : new_soft_box((ls_vec3){0.6f, 0.2f, 0.4f}, 6), 2e4f, 0.4f, 0);
    top.soft.damping = 0.05f;
    add_jelly(world, &top);
    const cloud now = cloud_of(world, top.handle);
    for (uint32_t i = 0; i < now.count; ++i) {
        const ls_vec3 at = now.positions[i];
        now.velocities[i] = (ls_vec3){20 + 6 * at.z + 3 * at.x, -2 * at.z, 2 * at.y - 6 * at.x};
    }
    must(ls_deformable_set_points(world, top.handle, 0, now.count, top.def.position, now.positions, now.velocities));
    const ls_soft_body_state before = jelly_state(&top);
    run_steps(world, 180);
    const ls_soft_body_state after = jelly_state(&top);
    ck_assert_double_lt(distance_between(spot_of(after.velocity), spot_of(before.velocity)), 2e-3);
    ck_assert_double_lt(distance_between(spot_of(after.angular_momentum), spot_of(before.angular_momentum)),
                        2e-3 * length_of(before.angular_momentum));
    ls_world_destroy(world);
}
END_TEST

START_TEST(block_that_spins_until_it_bulges_keeps_its_angular_momentum)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, false);
    jelly top = jelly_of(new_soft_box((ls_vec3){0.4f, 0.4f, 0.4f}, 4), 2e5f, 0.3f, 0);
    top.soft.damping = _i ? 0.005f : 0;
    add_jelly(world, &top);
    const cloud now = cloud_of(world, top.handle);
    for (uint32_t i = 0; i < now.count; ++i) {
        const ls_vec3 at = now.positions[i];
        now.velocities[i] = (ls_vec3){30 * at.y, 5 * at.z - 30 * at.x, -5 * at.y};
    }
    must(ls_deformable_set_points(world, top.handle, 0, now.count, top.def.position, now.positions, now.velocities));
    const double before = length_of(jelly_state(&top).angular_momentum);
    run_steps(world, 300);
    EXPECT_SHARE(length_of(jelly_state(&top).angular_momentum), before, 2e-3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(drag_does_not_lighten_a_hanging_bar)
{
    ls_world *world = new_world();
    jelly bar = jelly_of(new_soft_box((ls_vec3){0.2f, 1, 0.2f}, 5), 2e5f, 0, 0);
    bar.def.damping = 60;
    add_jelly(world, &bar);
    hold_layer(&bar, 0.5f, THE_WORLD);
    run_steps(world, 120);
    EXPECT_SHARE(-layer_change(&bar, -0.5f).y, DENSITY * GRAVITY / (2 * 2e5), 0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(body_too_stiff_for_its_substeps_is_as_soft_as_it_says)
{
    ls_world *world = new_world();
    jelly bar = jelly_of(new_soft_box((ls_vec3){0.2f, 1, 0.2f}, 10), 2e11f, 0.1f, 0);
    bar.soft.max_substeps = 12;
    bar.def.damping = 20;
    add_jelly(world, &bar);
    hold_layer(&bar, 0.5f, THE_WORLD);
    run_steps(world, 90);
    const ls_soft_body_state state = jelly_state(&bar);
    ck_assert_uint_eq(state.substeps, 12);
    EXPECT_SHARE(-layer_change(&bar, -0.5f).y, DENSITY * GRAVITY / (2 * 2e11 * state.stiffness), 0.03);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, weighted_bar_stretches_by_hookes_law_and_narrows_by_poissons_ratio, 0, 7);
    tcase_add_loop_test(tests, hanging_rod_lengthens_by_rho_g_l_squared_over_two_e_whatever_its_section, 0, 4);
    tcase_add_loop_test(tests, bar_of_mixed_tetrahedra_lies_between_the_bounds_of_voigt_and_reuss, 2, 5);
    tcase_add_test(tests, each_tetrahedron_has_its_own_modulus);
    tcase_add_loop_test(tests, cantilever_sags_as_timoshenkos_beam, 0, 2);
    tcase_add_loop_test(tests, free_bar_rings_at_its_pitch_and_dies_away_by_its_damping, 0, 3);
    tcase_add_loop_test(tests, damping_slows_neither_flight_nor_spin, 0, 2);
    tcase_add_loop_test(tests, block_that_spins_until_it_bulges_keeps_its_angular_momentum, 0, 2);
    tcase_add_test(tests, drag_does_not_lighten_a_hanging_bar);
    tcase_add_test(tests, body_too_stiff_for_its_substeps_is_as_soft_as_it_says);
}
