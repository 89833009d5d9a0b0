/* Limp ragdolls of both kinds. LOCKSTEP_RAGDOLL_DROPS sets how many fall down the stairs, and prints the worst. */
#include "support/linkages.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DEGREE (PI / 180)

enum { USUAL_DROPS = 16, MOST_STEPS = 1500 };

static const ls_quat upright = {0, 0, 0, 1};

typedef struct fall {
    double excess, gap, resting_excess, gain; /* the last is of energy, as a share of that at the start */
    int steps;
} fall;

static double energy_of(const ls_world *world)
{
    const totals now = totals_of(world);
    return now.kinetic + now.potential;
}

/* Until the world sleeps. The ragdolls have the keys from 1. */
static fall watch(ls_world *world, uint64_t ragdolls)
{
    const double energy = energy_of(world);
    fall seen = {0};
    for (; seen.steps < MOST_STEPS && stats_of(world).awake_bodies; ++seen.steps) {
        run_steps(world, 1);
        seen.resting_excess = 0;
        for (uint64_t key = 1; key <= ragdolls; ++key)
            for (uint32_t bone = 1; bone < LS_HUMANOID_BONES; ++bone) {
                const ls_joint joint = ls_ragdoll_joint((ls_ragdoll){key}, bone);
                seen.resting_excess = fmax(seen.resting_excess, excess_of(world, joint) / DEGREE);
                seen.gap = fmax(seen.gap, gap_of(world, joint));
            }
        seen.excess = fmax(seen.excess, seen.resting_excess);
        seen.gain = fmax(seen.gain, energy_of(world) / energy - 1);
    }
    return seen;
}

static void expect_sound(fall seen, uint32_t kind)
{
    const bool jointed = kind == LS_RAGDOLL_JOINTED;
    ck_assert_int_lt(seen.steps, MOST_STEPS);
    ck_assert_double_lt(seen.excess, jointed ? 3 : 1);
    ck_assert_double_lt(seen.resting_excess, jointed ? 1 : 0.1);
    ck_assert_double_lt(seen.gap, jointed ? 0.02 : 1e-5);
    ck_assert_double_lt(seen.gain, 0.05);
}

/* From 2 to 4 m above them, turned any way. */
START_TEST(it_falls_down_stairs_within_its_limits_and_falls_asleep)
{
    const char *asked = getenv("LOCKSTEP_RAGDOLL_DROPS");
    fall worst = {0};
    for (long drop = 0; drop < (asked ? strtol(asked, NULL, 10) : USUAL_DROPS); ++drop) {
        ls_random random = ls_random_from_seed((uint64_t)drop);
        float parts[5];
        for (int i = 0; i < 5; ++i) parts[i] = (float)ls_random_int(&random, -256, 255) / 256 + 0.001f;
        ls_world *world = new_world();
        add_mesh_stairs(world);
        add_humanoid(world, (uint32_t)_i, 1, (spot){0.3, 4, 0}, (ls_quat){parts[0], parts[1], parts[2], parts[3]},
                     (ls_vec3){2 + parts[4], 0, 0});
        const fall seen = watch(world, 1);
        expect_sound(seen, (uint32_t)_i);
        ck_assert_double_gt(totals_of(world).center.y, 0);
        worst = (fall){fmax(worst.excess, seen.excess), fmax(worst.gap, seen.gap),
                       fmax(worst.resting_excess, seen.resting_excess), 0,
                       seen.steps > worst.steps ? seen.steps : worst.steps};
        ls_world_destroy(world);
    }
    if (asked)
        printf("kind %d: %.1f degrees, %.2f at rest, a gap of %.2g m, asleep within %d steps\n", _i, worst.excess,
               worst.resting_excess, worst.gap, worst.steps);
    (void)fflush(stdout);
}
END_TEST

START_TEST(a_heap_of_them_comes_to_rest)
{
    enum { COUNT = 4 };
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    for (uint64_t i = 0; i < COUNT; ++i) {
        const ls_quat lying =
            ls_quat_mul(ls_quat_from_axis_angle(Y_AXIS, 1.3f * (float)i), ls_quat_from_axis_angle(X_AXIS, 1.5f));
        const ls_vec3 waist = ls_quat_rotate(lying, Y_AXIS);
        add_humanoid(world, (uint32_t)_i, i + 1, (spot){-waist.x, 0.4 + 0.5 * (double)i, -waist.z}, lying,
                     (ls_vec3){0, 0, 0});
    }
    expect_sound(watch(world, COUNT), (uint32_t)_i);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_blow_moves_its_centre_by_the_impulse_over_its_whole_mass)
{
    ls_world *world = new_workshop(false);
    const ls_ragdoll doll = add_humanoid(world, (uint32_t)_i, 1, (spot){0, 0, 0}, upright, (ls_vec3){0, 0, 0});
    const totals start = totals_of(world);
    must(ls_body_apply_impulse(world, ls_ragdoll_body(doll, LS_BONE_HEAD), (ls_vec3){0, 0, -30}));
    run_steps(world, 120);
    ck_assert_double_eq_tol(start.mass, 75, 1e-3);
    ck_assert_double_eq_tol(totals_of(world).momentum.z, -30, 0.03);
    ck_assert_double_eq_tol(totals_of(world).center.z - start.center.z, -2 * 30 / 75.0, 0.01);
    ls_world_destroy(world);
}
END_TEST

START_TEST(thrown_at_a_thin_wall_it_stays_whole_and_on_its_side)
{
    ls_world *world = new_workshop(false);
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 3), ls_shape_box(50, 50, 0.01f));
    const ls_ragdoll doll =
        add_humanoid(world, (uint32_t)_i, 1, (spot){0, 0, 0}, (ls_quat){0.3f, 0.2f, 0, 1}, (ls_vec3){0, 0, 40});
    run_steps(world, 60);
    for (uint32_t bone = 1; bone < LS_HUMANOID_BONES; ++bone) {
        ck_assert_double_lt(position_of(world, ls_ragdoll_body(doll, bone)).z, 3);
        ck_assert_double_lt(gap_of(world, ls_ragdoll_joint(doll, bone)), 0.005);
        ck_assert_double_lt(excess_of(world, ls_ragdoll_joint(doll, bone)), DEGREE);
    }
    ls_world_destroy(world);
}
END_TEST

/* An arm drops against its friction as far in centimetres as in metres. */
START_TEST(the_humanoid_is_the_same_in_any_unit)
{
    double heights[2];
    for (int i = 0; i < 2; ++i) {
        ls_humanoid person = ls_humanoid_default();
        ls_world_def settings = ls_world_default();
        ls_bone_def bones[LS_HUMANOID_BONES] = {{.size = sizeof *bones}};
        ls_world *world = NULL;
        person.units_per_metre = i ? 100 : 1;
        must(ls_settings_scale_lengths(&settings.settings, person.units_per_metre));
        must(ls_world_create(&settings, &world));
        must(ls_humanoid_get_bones(&person, bones, LS_HUMANOID_BONES, NULL));
        const ls_ragdoll_def def = ls_ragdoll_default((uint32_t)_i, bones, LS_HUMANOID_BONES);
        ls_ragdoll doll;
        must(ls_ragdoll_create(world, &def, &doll));
        must(ls_ragdoll_set_kinematic(world, doll, LS_BONE_CHEST, true));
        run_steps(world, 15);
        heights[i] = position_of(world, ls_ragdoll_body(doll, LS_BONE_LEFT_FOREARM)).y / person.units_per_metre;
        ls_world_destroy(world);
    }
    ck_assert_double_lt(heights[0], 1.3);
    ck_assert_double_eq_tol(heights[0], heights[1], 1e-3);
}
END_TEST

/* A ball of 10 kg on a pivot at its centre, whose friction is 2 N m, is twisted for two seconds and then let go. */
START_TEST(friction_holds_a_lesser_torque_and_takes_its_own_from_a_greater)
{
    const double torque = _i / 4 ? 3 : 1.5, friction = 2, inertia = 0.4 * 10 * 0.5 * 0.5;
    ls_world *world = new_workshop(false);
    ls_bone_def bones[2] = {ls_bone_default(), ls_bone_default()};
    bones[1].parent = 0;
    bones[1].shape = ls_shape_sphere(0.5f);
    bones[1].mass = 10;
    bones[1].friction = (float)friction;
    bones[1].joint_type = _i / 2 % 2 ? LS_JOINT_HINGE : LS_JOINT_BALL;
    ls_ragdoll_def def = ls_ragdoll_default((uint32_t)_i % 2, bones, 2);
    def.angular_damping = 0;
    ls_ragdoll doll;
    must(ls_ragdoll_create(world, &def, &doll));
    must(ls_ragdoll_set_kinematic(world, doll, 0, true));
    const ls_body ball = ls_ragdoll_body(doll, 1);
    for (int step = 0; step < 120; ++step) {
        must(ls_body_apply_torque(world, ball, (ls_vec3){(float)torque, 0, 0}));
        run_steps(world, 1);
    }
    const double speed = 2 * fmax(torque - friction, 0) / inertia;
    ck_assert_double_eq_tol(state_of(world, ball).angular_velocity.x, speed, 1e-5 + 0.01 * speed);
    run_steps(world, 120);
    ck_assert_double_eq_tol(angle_between(state_of(world, ball).rotation, upright),
                            speed + speed * speed * inertia / (2 * friction), 1e-4 + 0.01 * speed);
    ck_assert_double_eq_tol(state_of(world, ball).angular_velocity.x, 0, 1e-5);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    if (getenv("LOCKSTEP_RAGDOLL_DROPS")) tcase_set_timeout(tests, 0);
    tcase_add_loop_test(tests, it_falls_down_stairs_within_its_limits_and_falls_asleep, 0, 2);
    tcase_add_loop_test(tests, a_heap_of_them_comes_to_rest, 0, 2);
    tcase_add_loop_test(tests, a_blow_moves_its_centre_by_the_impulse_over_its_whole_mass, 0, 2);
    tcase_add_loop_test(tests, thrown_at_a_thin_wall_it_stays_whole_and_on_its_side, 0, 2);
    tcase_add_loop_test(tests, friction_holds_a_lesser_torque_and_takes_its_own_from_a_greater, 0, 8);
    tcase_add_loop_test(tests, the_humanoid_is_the_same_in_any_unit, 0, 2);
}
