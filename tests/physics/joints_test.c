#include "support/mechanisms.h"

#include <math.h>

static ls_body add_pivot(ls_world *world)
{
    return add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_sphere(0.05f));
}

/* The links are rods, fat capsules, bars, beads and small beads; the less their inertia, the harder the chain. */
START_TEST(ten_links_of_a_kilogram_carry_a_hundred_with_under_two_percent_of_stretch)
{
    const ls_shape_def links[] = {ls_shape_capsule(0.05f, 0.45f), ls_shape_capsule(0.2f, 0.3f),
                                  ls_shape_box(0.05f, 0.5f, 0.05f), ls_shape_sphere(0.4f), ls_shape_sphere(0.1f)};
    const bool nudged = _i % 2;
    ls_world *world = new_world_with(ls_world_default().settings.gravity, false);
    ls_body last = add_pivot(world);
    for (int i = 0; i <= 10; ++i) {
        const ls_shape_def shape = i < 10 ? weighing(links[_i / 2], 1) : weighing(ls_shape_sphere(0.4f), 100);
        const ls_body link = add_dynamic(world, shape, 0, -i - 0.5, 0);
        join_at(world, last, link, 0, -i, 0);
        last = link;
    }
    if (nudged) must(ls_body_set_velocity(world, last, (ls_vec3){0.5f, 0, 0.2f}));
    run_steps(world, 120);
    double worst = 0;
    for (int step = 0; step < 600; ++step) {
        run_steps(world, 1);
        worst = fmax(worst, fabs(distance_between(position_of(world, last), (spot){0, 0, 0}) - 10.5));
    }
    ck_assert_double_lt(worst, 0.02 * 10);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_pendulum_has_its_period_from_a_gram_to_a_thousand_tonnes)
{
    const double length = 2, angle = 0.2, radius = 0.1;
    const double reduced_length = length + 0.4 * radius * radius / length;
    const double period = 2 * acos(-1) * sqrt(reduced_length / GRAVITY) * (1 + angle * angle / 16);
    ls_world *world = new_world();
    const ls_body bob = add_dynamic(world, weighing(ls_shape_sphere((float)radius), _i ? 1e6f : 1e-3f),
                                    length * sin(angle), -length * cos(angle), 0);
    join_at(world, add_pivot(world), bob, 0, 0, 0);
    const int steps = (int)(2.25 * period * 60);
    run_steps(world, steps);
    const double swing = angle * cos(2 * acos(-1) * steps / 60 / period);
    ck_assert_double_lt(distance_between(position_of(world, bob), (spot){length * sin(swing), -length * cos(swing), 0}),
                        0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(joined_bodies_in_free_space_keep_their_momentum)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, true);
    const ls_body a = add_dynamic(world, unit_cube(), 0, 0, 0);
    const ls_body b = add_dynamic(world, weighing(ls_shape_sphere(0.3f), 250), 2, 0, 0);
    join_at(world, a, b, 1, 0.5, 0);
    must(ls_body_apply_impulse(world, b, (ls_vec3){250, 1000, -500}));
    run_steps(world, 300);
    const spot u = spot_of(state_of(world, a).velocity), v = spot_of(state_of(world, b).velocity);
    const spot momentum = {1000 * u.x + 250 * v.x, 1000 * u.y + 250 * v.y, 1000 * u.z + 250 * v.z};
    ck_assert_double_lt(distance_between(momentum, (spot){250, 1000, -500}), 0.5);
    ls_world_destroy(world);
}
END_TEST

START_TEST(joined_bodies_collide_only_if_asked_to_or_once_the_joint_is_gone)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, true);
    const ls_body a = add_dynamic(world, unit_cube(), 0, 0, 0), b = add_dynamic(world, unit_cube(), 1, 0, 0);
    run_steps(world, 1);
    ck_assert_uint_eq(stats_of(world).contacts, 1);
    const ls_joint joint = join_at(world, a, b, 0.5, 0, 0);
    run_steps(world, 60);
    ck_assert_uint_eq(stats_of(world).contacts, 0);
    ls_joint_def def = {.size = sizeof def};
    must(ls_joint_get(world, joint, &def));
    must(ls_joint_destroy(world, joint));
    run_steps(world, 1);
    ck_assert_uint_eq(stats_of(world).contacts, 1);
    def.key = 0;
    def.collide = 1;
    must(ls_joint_create(world, &def, NULL));
    run_steps(world, 1);
    ck_assert_uint_eq(stats_of(world).contacts, 1);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, ten_links_of_a_kilogram_carry_a_hundred_with_under_two_percent_of_stretch, 0, 10);
    tcase_add_loop_test(tests, a_pendulum_has_its_period_from_a_gram_to_a_thousand_tonnes, 0, 2);
    tcase_add_test(tests, joined_bodies_in_free_space_keep_their_momentum);
    tcase_add_test(tests, joined_bodies_collide_only_if_asked_to_or_once_the_joint_is_gone);
}
