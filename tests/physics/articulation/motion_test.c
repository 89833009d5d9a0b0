/* Articulations that touch nothing. */
#include "support/linkages.h"

#include <math.h>

static const spot origin = {0, 0, 0};

static spot swung(spot from, double angle, double length)
{
    return (spot){from.x + length * sin(angle), from.y - length * cos(angle), from.z};
}

START_TEST(a_pendulum_has_the_period_of_its_length_and_amplitude)
{
    const double amplitude = _i % 2 ? 1.5 : 0.1, length = 2, girth = 0.05;
    ls_world *world = new_workshop(true);
    const ls_body rod = add_rod(world, origin, swung(origin, amplitude, length), (float)girth, 3);
    add_link(world, _i / 2 ? LS_JOINT_BALL : LS_JOINT_HINGE, add_ground(world), rod, origin, Z_AXIS);
    double last = 1, crossings[7];
    for (int step = 1, count = 0; count < 7; ++step) {
        run_steps(world, 1);
        const double x = position_of(world, rod).x;
        if (x * last < 0) crossings[count++] = (step - x / (x - last)) / 60;
        last = x;
    }
    /* The exact period, by the arithmetic-geometric mean. */
    double a = 1, b = cos(amplitude / 2);
    for (int i = 0; i < 6; ++i) {
        const double mean = (a + b) / 2;
        b = sqrt(a * b);
        a = mean;
    }
    const double period = 2 * PI * sqrt((length * length / 3 + girth * girth / 12) / (GRAVITY * length / 2)) / a;
    ck_assert_double_eq_tol((crossings[6] - crossings[0]) / 3, period, 5e-4 * period);
    ls_world_destroy(world);
}
END_TEST

static const struct {
    double lengths[2];
    float masses[2];
    uint32_t type;
} pendulums[] = {{{1, 1}, {1, 1}, LS_JOINT_HINGE},    {{0.5, 0.5}, {1, 3}, LS_JOINT_HINGE},
                 {{3, 3}, {1, 1}, LS_JOINT_HINGE},    {{1, 0.3}, {1, 1}, LS_JOINT_HINGE},
                 {{0.3, 1}, {1, 1}, LS_JOINT_HINGE},  {{1, 1}, {100, 1}, LS_JOINT_HINGE},
                 {{1, 1}, {1, 10}, LS_JOINT_HINGE},   {{1, 1}, {1, 1}, LS_JOINT_BALL},
                 {{0.1, 0.1}, {2, 1}, LS_JOINT_BALL}, {{0.1, 0.1}, {1, 1}, LS_JOINT_HINGE}};
enum { PENDULUMS = sizeof pendulums / sizeof *pendulums };

/* A rod, or a small bob on a weightless one. */
static ls_body add_arm(ls_world *world, spot from, spot to, float mass, bool bob)
{
    const float girth = 0.05f * (float)distance_between(from, to);
    return bob ? add_dynamic(world, weighing(ls_shape_sphere(girth), mass), to.x, to.y, to.z)
               : add_rod(world, from, to, girth, mass);
}

/* The greatest error, as a share of the energy that it has above hanging still. */
static double energy_error(int which, bool bobs, const double angles[2])
{
    const double *lengths = pendulums[which].lengths, out = bobs ? 1 : 0.5;
    const float *masses = pendulums[which].masses;
    const uint32_t type = pendulums[which].type;
    ls_world *world = new_world();
    const spot elbow = swung(origin, angles[0], lengths[0]), end = swung(elbow, angles[1], lengths[1]);
    const ls_body upper = add_arm(world, origin, elbow, masses[0], bobs),
                  lower = add_arm(world, elbow, end, masses[1], bobs);
    add_link(world, type, add_ground(world), upper, origin, Z_AXIS);
    const ls_joint second = add_link(world, type, upper, lower, elbow, Z_AXIS);
    if (type == LS_JOINT_BALL) must(ls_link_set_speed(world, second, (ls_vec3){0, 1, 2}));
    const totals start = totals_of(world);
    const double energy = start.kinetic + start.potential;
    const double above_rest =
        energy + GRAVITY * (masses[0] * out * lengths[0] + masses[1] * (lengths[0] + out * lengths[1]));
    double worst = 0;
    for (int step = 0; step < 600; ++step) {
        run_steps(world, 1);
        const totals now = totals_of(world);
        worst = fmax(worst, fabs(now.kinetic + now.potential - energy) / above_rest);
    }
    ls_world_destroy(world);
    return worst;
}

START_TEST(a_double_pendulum_keeps_its_energy_within_two_percent_for_ten_seconds)
{
    const double angles[][2] = {{0.3, 0.5}, {PI / 2, PI / 2}, {2, 0.5}, {2.5, 2}, {3, 3.1}, {PI / 2, 2.8}};
    for (size_t i = 0; i < sizeof angles / sizeof *angles; ++i)
        ck_assert_double_lt(energy_error(_i / 2, _i % 2, angles[i]), 0.02);
}
END_TEST

/* Hanging, or let go from the side; on hinges or balls; with long links or short ones. */
START_TEST(thirty_links_under_a_thousandfold_load_do_not_part_or_gain_energy)
{
    enum { LINKS = 30 };
    const double angle = (double[]){0, 0.5, PI / 2}[_i % 3], length = _i / 6 ? 0.1 : 0.5;
    const uint32_t type = _i / 3 % 2 ? LS_JOINT_BALL : LS_JOINT_HINGE;
    ls_world *world = new_workshop(true);
    ls_body last = add_ground(world);
    ls_joint joints[LINKS];
    for (int i = 0; i < LINKS; ++i) {
        const spot from = swung(origin, angle, i * length);
        const ls_body link = add_rod(world, from, swung(from, angle, length),
                                     (float)length / (i + 1 < LINKS ? 5.0f : 1.0f), i + 1 < LINKS ? 1 : 1000);
        joints[i] = add_link(world, type, last, link, from, Z_AXIS);
        last = link;
    }
    if (type == LS_JOINT_BALL && angle > 0) must(ls_body_set_velocity(world, last, (ls_vec3){0, 0, 1}));
    const totals start = totals_of(world);
    const double energy = start.kinetic + start.potential, scale = 1000 * GRAVITY * LINKS * length;
    double gap = 0, gain = 0, loss = 0;
    for (int step = 0; step < 600; ++step) {
        run_steps(world, 1);
        for (int i = 0; i < LINKS; ++i) gap = fmax(gap, gap_of(world, joints[i]));
        const totals now = totals_of(world);
        gain = fmax(gain, (now.kinetic + now.potential - energy) / scale);
        loss = fmax(loss, (energy - now.kinetic - now.potential) / scale);
    }
    ck_assert_double_lt(gap, 1e-5);
    ck_assert_double_lt(gain, 0.01);
    ck_assert_double_lt(loss, 0.1);
    if (angle == 0) ck_assert_double_eq_tol(joint_state_of(world, joints[0]).force.y, 1029 * GRAVITY, 10);
    ls_world_destroy(world);
}
END_TEST

/* The third of five rods of 1 kg is from a tonne to a million, and jerks the two above it straight as it falls. */
START_TEST(a_chain_that_snaps_taut_gains_no_energy)
{
    const float load = 1e3f * powf(10, (float)_i);
    ls_world *world = new_workshop(true);
    ls_body last = add_ground(world), heavy = last;
    for (int i = 0; i < 5; ++i) {
        const ls_body rod = add_rod(world, (spot){i, 0, 0}, (spot){i + 1, 0, 0}, 0.1f, 1);
        add_link(world, i % 2 ? LS_JOINT_BALL : LS_JOINT_HINGE, last, rod, (spot){i, 0, 0}, Z_AXIS);
        if (i == 2) heavy = rod;
        last = rod;
    }
    run_steps(world, 20);
    must(ls_body_override_mass(world, heavy, LS_MASS_TOTAL, &(ls_mass){.mass = load}));
    const totals start = totals_of(world);
    for (int step = 0; step < 120; ++step) {
        run_steps(world, 1);
        const totals now = totals_of(world);
        ck_assert_double_lt(now.kinetic + now.potential - start.kinetic - start.potential, 0.02 * load * GRAVITY * 2.5);
    }
    ls_world_destroy(world);
}
END_TEST

/* With every type of joint, and with or without motors at work. */
START_TEST(a_floating_articulation_keeps_its_momentum)
{
    const uint32_t types[] = {LS_JOINT_HINGE, LS_JOINT_BALL, LS_JOINT_SLIDER, LS_JOINT_FIXED};
    const spot points[] = {{0, 0, 0}, {1, 0, 0}, {1.5, 0.8, 0}, {2, 1, 0.9}, {3, 1, 1}, {3.5, 0.2, 1}};
    ls_world *world = new_workshop(false);
    const ls_body base = add_rod(world, points[0], points[1], 0.3f, 10);
    ls_body last = base;
    ls_joint joints[4];
    for (int i = 0; i < 4; ++i) {
        const ls_body link = add_rod(world, points[i + 1], points[i + 2], 0.15f, (float)(1 + i));
        joints[i] = add_link(world, types[i], last, link, points[i + 1], (ls_vec3){(float)i, 1, 2});
        last = link;
    }
    ls_body bodies[5];
    ls_world_bodies(world, bodies, 5);
    for (int i = 0; i < 25; ++i)
        if (i / 5 < i % 5) must(ls_body_set_ignored(world, bodies[i / 5], bodies[i % 5], true));
    must(ls_joint_set_spring(world, joints[2], LS_AXIS_X, (ls_joint_spring){0, 2, 0.2f, LS_UNLIMITED}));
    if (_i) must(ls_joint_set_motor(world, joints[0], LS_AXIS_TWIST, (ls_joint_motor){2, 20}));
    if (_i) must(ls_joint_set_limit(world, joints[1], LS_AXIS_CONE, (ls_joint_limit){-LS_UNLIMITED, 0.7f, 0, 0}));
    must(ls_body_apply_impulse_at(world, last, (ls_vec3){5, 12, -8}, ls_position_from_doubles(3.5, 0.2, 1)));
    must(ls_body_apply_angular_impulse(world, base, (ls_vec3){1, 0, 3}));
    const totals start = totals_of(world);
    run_steps(world, 600);
    const totals end = totals_of(world);
    const spot center = {start.center.x + 10 * start.momentum.x / start.mass,
                         start.center.y + 10 * start.momentum.y / start.mass,
                         start.center.z + 10 * start.momentum.z / start.mass};
    ck_assert_double_lt(distance_between(end.momentum, start.momentum),
                        1e-4 * distance_between(origin, start.momentum));
    ck_assert_double_lt(distance_between(end.center, center), 1e-3);
    ck_assert_double_lt(distance_between(end.angular_momentum, start.angular_momentum),
                        2e-3 * distance_between(origin, start.angular_momentum));
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_bead_on_a_turning_rod_slides_out_as_the_hyperbolic_cosine)
{
    ls_world *world = new_workshop(false);
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, 0, 0);
    def.angular_velocity = (ls_vec3){0, 2, 0};
    ls_body rod;
    must(ls_body_create(world, &def, &rod));
    const ls_body bead = add_dynamic(world, ls_shape_sphere(0.1f), 1, 0, 0);
    const ls_joint slider = add_link(world, LS_JOINT_SLIDER, rod, bead, (spot){1, 0, 0}, X_AXIS);
    run_steps(world, 60);
    ck_assert_double_eq_tol(1 + link_state_of(world, slider).position.x, cosh(2), 0.01);
    ck_assert_double_eq_tol(link_state_of(world, slider).speed.x, 2 * sinh(2), 0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_joint_force_accelerates_all_that_is_beyond_it)
{
    ls_world *world = new_workshop(false);
    const ls_body first = add_rod(world, origin, (spot){1, 0, 0}, 0.01f, 3);
    const ls_body second = add_rod(world, (spot){1, 0, 0}, (spot){2, 0, 0}, 0.01f, 3);
    const ls_joint joint =
        add_link(world, _i ? LS_JOINT_SLIDER : LS_JOINT_HINGE, add_ground(world), first, origin, Z_AXIS);
    add_link(world, LS_JOINT_FIXED, first, second, (spot){1, 0, 0}, Z_AXIS);
    for (int step = 0; step < 60; ++step) {
        must(ls_link_apply_force(world, joint, (ls_vec3){12, 0, 0}));
        run_steps(world, 1);
    }
    ck_assert_double_eq_tol(link_state_of(world, joint).speed.x, 12 / (_i ? 6 : 6 * 2 * 2 / 3.0), 2e-3);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_pendulum_has_the_period_of_its_length_and_amplitude, 0, 4);
    add_sampled_loop_test(tests, a_double_pendulum_keeps_its_energy_within_two_percent_for_ten_seconds, 0,
                          2 * PENDULUMS);
    tcase_add_loop_test(tests, thirty_links_under_a_thousandfold_load_do_not_part_or_gain_energy, 0, 12);
    tcase_add_loop_test(tests, a_chain_that_snaps_taut_gains_no_energy, 0, 7);
    tcase_add_loop_test(tests, a_floating_articulation_keeps_its_momentum, 0, 2);
    tcase_add_test(tests, a_bead_on_a_turning_rod_slides_out_as_the_hyperbolic_cosine);
    tcase_add_loop_test(tests, a_joint_force_accelerates_all_that_is_beyond_it, 0, 2);
}
