#include "support/breakables.h"
#include "support/vehicles.h"

#include "core/base/vector.h"

#include <math.h>

typedef struct totals {
    double mass, energy;
    spot moment, momentum, spin; /* the first and the last are about the world's origin */
} totals;

static void add_scaled(spot *sum, ls_vec3 v, double factor)
{
    *sum = (spot){sum->x + v.x * factor, sum->y + v.y * factor, sum->z + v.z * factor};
}

static totals totals_of(const ls_world *world)
{
    ls_body bodies[256];
    totals sum = {0};
    const uint32_t count = ls_world_bodies(world, bodies, LS_COUNT_OF(bodies));
    for (uint32_t i = 0; i < count; ++i) {
        const ls_body_state state = state_of(world, bodies[i]);
        ls_mass mass;
        must(ls_body_get_mass(world, bodies[i], &mass));
        const ls_vec3 center = vec3_add(position_difference(state.position, (ls_position){0, 0, 0}),
                                        quat_rotate(state.rotation, mass.center));
        const ls_quat axes = quat_mul(state.rotation, mass.inertia_rotation);
        const ls_vec3 own = quat_rotate(axes, vec3_mul(mass.inertia, quat_unrotate(axes, state.angular_velocity)));
        sum.mass += mass.mass;
        sum.energy +=
            0.5 * (mass.mass * vec3_dot(state.velocity, state.velocity) + vec3_dot(own, state.angular_velocity));
        add_scaled(&sum.moment, center, mass.mass);
        add_scaled(&sum.momentum, state.velocity, mass.mass);
        add_scaled(&sum.spin, own, 1);
        add_scaled(&sum.spin, vec3_cross(center, state.velocity), mass.mass);
    }
    return sum;
}

static double error_of(spot found, spot wanted)
{
    return distance_between(found, wanted) / distance_between(wanted, (spot){0, 0, 0});
}

static ls_world *new_space(void)
{
    return new_world_with((ls_vec3){0, 0, 0}, false);
}

static ls_body_def undamped(double x, double y, double z)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, x, y, z);
    def.linear_damping = def.angular_damping = 0;
    return def;
}

START_TEST(the_whole_weighs_and_turns_as_the_uncut_shape)
{
    ls_world *world = new_space();
    ls_mass mass;
    must(ls_body_get_mass(
        world, add_destructible(world, undamped(0, 0, 0), new_fracture(ls_shape_box(1, 1, 1), 50, 1), of_toughness(1)),
        &mass));
    ck_assert_float_eq_tol(mass.mass, 8000, 0.1f);
    ck_assert_double_lt(length_of(mass.center), 1e-5);
    ck_assert_double_lt(error_of(spot_of(mass.inertia), (spot){16000 / 3.0, 16000 / 3.0, 16000 / 3.0}), 1e-5);
    ls_world_destroy(world);
}
END_TEST

START_TEST(breaking_again_and_again_keeps_mass_momentum_angular_momentum_and_energy)
{
    ls_world *world = new_space();
    ls_body_def def = undamped(1, 2, -1);
    def.rotation = (ls_quat){0.3f, 0.1f, -0.5f, 0.8f};
    def.velocity = (ls_vec3){3, -1, 2};
    def.angular_velocity = (ls_vec3){-2, 5, 1};
    ls_shape_def box = ls_shape_box(1, 0.6f, 0.4f);
    box.position.x = 0.7f;
    const ls_body origin = add_destructible(world, def, new_fracture(box, 40, (uint64_t)_i), of_toughness(100));
    run_steps(world, _i % 2);
    const totals before = totals_of(world);
    for (uint32_t chunk = 1; chunk <= 40; ++chunk) {
        const ls_body piece = holder_of(world, origin, chunk);
        if (chunk % 3)
            must(ls_destructible_detach(world, (ls_shape){piece, chunk}));
        else
            must(ls_destructible_damage(world, piece, state_of(world, piece).position, 1, 250));
        const totals after = totals_of(world);
        ck_assert_double_eq_tol(after.mass / before.mass, 1, 1e-5);
        ck_assert_double_eq_tol(after.energy / before.energy, 1, 1e-5);
        ck_assert_double_lt(error_of(after.moment, before.moment), 1e-5);
        ck_assert_double_lt(error_of(after.momentum, before.momentum), 1e-5);
        ck_assert_double_lt(error_of(after.spin, before.spin), 1e-5);
    }
    ck_assert_uint_gt(count_pieces(world, origin), 30);
    ls_world_destroy(world);
}
END_TEST

/* The solver keeps angular momentum only roughly, so the step is compared with one in which nothing can break. */
START_TEST(an_impact_in_space_keeps_the_momenta_and_makes_no_energy)
{
    ls_world *worlds[2];
    ls_body rock;
    for (int i = 0; i < 2; ++i) {
        worlds[i] = new_space();
        rock = add_destructible(worlds[i], undamped(0, 0, 0), new_fracture(ls_shape_box(0.5f, 0.5f, 0.2f), 20, 1),
                                of_toughness(i ? 500 : 1e12f));
        ls_body_def def = undamped(0.3, 0.2, -1);
        def.velocity = (ls_vec3){1, 0, 9};
        ls_shape_def striker = ls_shape_box(0.2f, 0.2f, 0.2f);
        striker.density = _i % 2 ? 20000 : 1000;
        striker.restitution = _i / 2 ? 0.5f : 0;
        add_solid(worlds[i], def, striker);
    }
    const totals before = totals_of(worlds[1]);
    for (int step = 0; step < 10 && count_pieces(worlds[1], rock) == 1; ++step)
        for (int i = 0; i < 2; ++i) run_steps(worlds[i], 1);
    ck_assert_uint_gt(count_pieces(worlds[1], rock), 1);
    const totals whole = totals_of(worlds[0]), broken = totals_of(worlds[1]);
    ck_assert_double_lt(error_of(broken.momentum, before.momentum), 1e-5);
    ck_assert_double_lt(error_of(broken.spin, whole.spin), 1e-4);
    ck_assert_double_lt(broken.energy, before.energy);
    for (int i = 0; i < 2; ++i) ls_world_destroy(worlds[i]);
}
END_TEST

/* At these speeds they are deep in each other when they meet, and their chunks wedge. */
START_TEST(two_that_break_each_other_keep_their_mass_and_momentum_and_make_no_energy)
{
    const ls_shape_def shapes[] = {ls_shape_box(1, 1, 1), ls_shape_cone(1, 1), ls_shape_capsule(0.3f, 1)};
    const ls_destructible_def fragility = of_toughness(_i % 2 ? 100 : 10000);
    ls_world *world = new_space();
    ls_body_def def = undamped(0, 0, 0);
    def.angular_velocity = (ls_vec3){1, -2, 0};
    const ls_body target = add_destructible(world, def, new_fracture(shapes[_i % 3], 20, (uint64_t)_i), fragility);
    def = undamped(0.1, -0.2, -3);
    def.velocity.z = 30 + 7 * (float)_i;
    add_destructible(world, def, new_fracture(ls_shape_box(0.5f, 0.5f, 0.5f), 12, (uint64_t)_i), fragility);
    const totals before = totals_of(world);
    for (int step = 0; step < 12; ++step) {
        run_steps(world, 1);
        const totals after = totals_of(world);
        ck_assert_double_eq_tol(after.mass / before.mass, 1, 1e-5);
        ck_assert_double_lt(error_of(after.momentum, before.momentum), 1e-4);
        ck_assert_double_lt(after.energy / before.energy, 1.001);
    }
    ck_assert_uint_gt(count_pieces(world, target), 1);
    ls_world_destroy(world);
}
END_TEST

/* A beam of five bricks hangs by its ends, the first time on plain joints and then with one as a link. */
START_TEST(a_joint_goes_with_the_chunk_that_it_holds)
{
    ls_world *world = new_world();
    const ls_body roof = add_solid(world, body_at(LS_BODY_STATIC, 0, 9, 0), unit_cube());
    const ls_body beam = add_destructible(world, undamped(0, 0, 0), new_bricks(5, 1), of_toughness(1e9f));
    const ls_joint ends[] = {join_at(world, roof, beam, -2, 0.7, 0), join_at(world, beam, roof, 2, 0.7, 0)};
    if (_i) must(ls_articulation_attach(world, ends[0]));
    run_steps(world, 60);
    for (uint32_t chunk = 1; chunk <= 5; chunk += 4) must(ls_destructible_detach(world, (ls_shape){beam, chunk}));
    must(ls_body_destroy(world, beam));
    run_steps(world, 60);
    for (uint32_t end = 0; end < 2; ++end) {
        ls_joint_state joint = {.size = sizeof joint};
        must(ls_joint_get_state(world, ends[end], &joint));
        ck_assert_double_eq_tol(length_of(joint.force), 1000 * GRAVITY, 100);
        const spot place = position_of(world, holder_of(world, beam, 1 + 4 * end));
        ck_assert_double_lt(distance_between(place, (spot){4.0 * end - 2, 0, 0}), 0.01);
    }
    ls_world_destroy(world);
}
END_TEST

/* The middle one of three bricks has two bonds of a square metre each. */
START_TEST(a_ball_carries_a_brick_along_with_the_energy_that_the_bonds_did_not_take)
{
    const float speed = _i ? 60 : 12, mass = 50, toughness = 0.2f * mass * speed * speed;
    ls_world *world = new_space();
    ls_destructible_def fragility = of_toughness(toughness);
    fragility.impact_radius = 0;
    const ls_body row = add_destructible(world, body_at(LS_BODY_STATIC, 0, 0, 0), new_bricks(3, 1), fragility);
    must(ls_destructible_anchor(world, row, (ls_vec3){-2, 0, 0}, (ls_vec3){-1, 0, 0}));
    must(ls_destructible_anchor(world, row, (ls_vec3){1, 0, 0}, (ls_vec3){2, 0, 0}));
    const ls_body ball = shoot_ball(world, (spot){0, 0, -1.06}, (ls_vec3){0, 0, speed}, mass);
    for (int step = 0; step < 9 && !count_events(world, LS_EVENT_SPLIT); ++step) run_steps(world, 1);
    ck_assert_uint_eq(count_events(world, LS_EVENT_BOND_BREAK), 2);
    const double shared = sqrtf(speed * speed - 4 * toughness / mass) * mass / (mass + 1000);
    ck_assert_double_eq_tol(state_of(world, ball).velocity.z / shared, 1, 0.01);
    ck_assert_double_eq_tol(state_of(world, holder_of(world, row, 2)).velocity.z / shared, 1, 0.01);
    ck_assert_uint_eq(state_of(world, row).type, LS_BODY_STATIC);
    ck_assert_uint_eq(piece_of(world, row).chunk_count, 2);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_fast_ball_goes_through_a_wall_which_still_stands)
{
    const float speeds[] = {15, 30, 100}, speed = speeds[_i % 3], mass = 200;
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_destructible_def fragility = of_toughness(1000);
    fragility.impact_radius = 0.7f;
    const ls_body wall = add_wall(world, 1 + (uint64_t)_i, 0, fragility);
    const ls_body ball = shoot_ball(world, (spot){0, 1.8, -1}, (ls_vec3){_i % 2 ? 0.3f * speed : 0, 0, speed}, mass);
    run_steps(world, 30);
    ck_assert_double_gt(position_of(world, ball).z, 0.5);
    ck_assert_float_gt(state_of(world, ball).velocity.z, 0);
    ck_assert_float_lt(state_of(world, ball).velocity.z, speed);
    ck_assert_uint_eq(state_of(world, wall).type, LS_BODY_STATIC);
    ck_assert_uint_gt(piece_of(world, wall).chunk_count, 20);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_weak_ball_is_stopped_and_enough_of_them_wear_through)
{
    ls_world *world = new_space();
    const ls_body row = add_destructible(world, body_at(LS_BODY_STATIC, 0, 0, 0), new_bricks(2, 1), of_toughness(1000));
    /* Each has 300 J. */
    for (int shot = 1; shot <= 4; ++shot) {
        ck_assert_uint_eq(count_pieces(world, row), 1);
        const ls_body ball = shoot_ball(world, (spot){0.5, 0, -1}, (ls_vec3){0, 0, 10}, 6);
        run_steps(world, 6);
        if (shot < 4) ck_assert_float_lt(state_of(world, ball).velocity.z, 0.01f);
        must(ls_body_destroy(world, ball));
    }
    ck_assert_uint_eq(count_pieces(world, row), 2);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_dropped_block_breaks_only_if_its_fall_pays_for_the_bond)
{
    const double height = _i ? 1.3 : 0.7, weight = 2000 * GRAVITY;
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    const ls_body block =
        add_destructible(world, undamped(0, 0.5 + height, 0), new_bricks(2, 1), of_toughness((float)weight));
    run_steps(world, 90);
    ck_assert_uint_eq(count_pieces(world, block), height > 1 ? 2 : 1);
    ls_world_destroy(world);
}
END_TEST

START_TEST(neither_a_resting_weight_nor_the_pieces_own_contacts_do_damage)
{
    ls_world *world = new_world_with((ls_vec3){0, (float)-GRAVITY, 0}, false);
    add_floor(world, 0.6f);
    const ls_body block = add_destructible(world, undamped(0, 0.5, 0),
                                           new_fracture(ls_shape_box(0.5f, 0.5f, 0.5f), 12, 1), of_toughness(1e-3f));
    ls_shape_def load = unit_cube();
    load.density = 10000;
    add_dynamic(world, load, 0, 1.5, 0);
    run_steps(world, 60);
    ck_assert_uint_eq(count_pieces(world, block), 1);

    ls_body_def def = undamped(50, 500, 0);
    def.velocity.x = 40;
    def.angular_velocity.z = 5;
    const ls_body flier = add_destructible(world, def, new_fracture(ls_shape_box(1, 1, 1), 30, 1), of_toughness(1e-3f));
    for (uint32_t chunk = 1; chunk <= 5; ++chunk)
        must(ls_destructible_detach(world, (ls_shape){holder_of(world, flier, chunk), chunk}));
    const uint32_t pieces = count_pieces(world, flier);
    run_steps(world, 3);
    ck_assert_uint_eq(count_pieces(world, flier), pieces);
    ls_world_destroy(world);
}
END_TEST

START_TEST(an_arch_stands_until_its_last_support_goes_and_then_falls_with_its_load)
{
    ls_world *world = new_world();
    const ls_body arch =
        add_destructible(world, body_at(LS_BODY_STATIC, 0, 0, 0), new_bricks(3, 2), of_toughness(1e9f));
    must(ls_destructible_anchor(world, arch, (ls_vec3){-2, -1, 0}, (ls_vec3){2, -1, 0}));
    ck_assert_uint_eq(piece_of(world, arch).anchor_count, 3);
    const ls_body load = add_dynamic(world, ls_shape_box(0.2f, 0.2f, 0.2f), 0, 1.2, 0);
    for (uint32_t chunk = 1; chunk <= 3; ++chunk) {
        run_steps(world, 60);
        ck_assert(state_of(world, arch).type == LS_BODY_STATIC && state_of(world, load).asleep);
        must(ls_destructible_detach(world, (ls_shape){arch, chunk}));
        must(ls_body_destroy(world, holder_of(world, arch, chunk)));
    }
    run_steps(world, 60);
    ck_assert_uint_eq(piece_of(world, arch).chunk_count, 3);
    ck_assert_double_eq_tol(position_of(world, arch).y, -GRAVITY / 2, 0.1);
    ck_assert_double_eq_tol(position_of(world, load).y, 1.2 - GRAVITY / 2, 0.1);
    ls_world_destroy(world);
}
END_TEST

/* A car, or a character, sleeps on the middle span of three, which a command frees, or a blow from the side. */
START_TEST(what_sleeps_on_a_bridge_falls_with_its_span)
{
    const ls_vec3 sites[] = {{0, 0, -8}, {0, 0, 0}, {0, 0, 8}};
    const ls_fracture_def spans = {.size = sizeof spans, .sites = sites, .count = 3};
    const ls_shape_def deck = ls_shape_box(3, 0.25f, 12);
    ls_asset *fracture = NULL;
    must(ls_fracture_create(&deck, &spans, NULL, &fracture, NULL));
    ls_world *world = new_world();
    ls_destructible_def fragility = of_toughness(10);
    fragility.impact_radius = 0;
    const ls_body bridge = add_destructible(world, body_at(LS_BODY_STATIC, 0, -0.25, 0), fracture, fragility);
    for (int end = 0; end < 3; end += 2) must(ls_destructible_anchor(world, bridge, sites[end], sites[end]));
    ls_body rider;
    if (_i / 2) {
        const ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, 0.05, 0);
        const ls_character_def character = ls_character_default();
        must(ls_body_create(world, &def, &rider));
        must(ls_character_create(world, rider, &character));
    } else {
        rider = add_car(world, 0, 0, 0, 0);
    }
    run_steps(world, 120);
    ck_assert(state_of(world, rider).asleep);
    if (_i % 2)
        shoot_ball(world, (spot){3.3, -0.25, 0}, (ls_vec3){-20, 0, 0}, 10);
    else
        must(ls_destructible_detach(world, (ls_shape){bridge, 2}));
    /* Nothing but the break may have woken it, so the span is taken away at once. */
    run_steps(world, _i % 2);
    must(ls_body_destroy(world, holder_of(world, bridge, 2)));
    run_steps(world, 60);
    ck_assert_uint_eq(state_of(world, bridge).type, LS_BODY_STATIC);
    ck_assert_double_eq_tol(position_of(world, rider).y, -GRAVITY / 2, 0.3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(what_leaves_a_turning_kinematic_body_has_the_speed_of_its_place)
{
    ls_world *world = new_space();
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, 0, 0);
    def.angular_velocity.y = 3;
    const ls_body blade = add_destructible(world, def, new_bricks(5, 1), of_toughness(1));
    must(ls_destructible_anchor(world, blade, (ls_vec3){0, 0, 0}, (ls_vec3){0, 0, 0}));
    must(ls_destructible_detach(world, (ls_shape){blade, 5}));
    ck_assert_double_lt(error_of(spot_of(state_of(world, holder_of(world, blade, 5)).velocity), (spot){0, 0, -6}),
                        1e-5);
    ck_assert(state_of(world, blade).type == LS_BODY_KINEMATIC && state_of(world, blade).angular_velocity.y == 3);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_shattered_wall_comes_to_rest_on_the_ground)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    const ls_body wall = add_wall(world, 1, 0, of_toughness(1000));
    shoot_ball(world, (spot){0, 1, -1}, (ls_vec3){0, 0, 15}, 300);
    int steps = 0;
    for (; steps < 900 && (steps < 10 || stats_of(world).awake_bodies > 1); ++steps) run_steps(world, 1);
    ck_assert_int_lt(steps, 900);
    ck_assert_uint_gt(count_pieces(world, wall), 30);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_whole_weighs_and_turns_as_the_uncut_shape);
    tcase_add_loop_test(tests, breaking_again_and_again_keeps_mass_momentum_angular_momentum_and_energy, 0, 4);
    tcase_add_loop_test(tests, an_impact_in_space_keeps_the_momenta_and_makes_no_energy, 0, 4);
    tcase_add_loop_test(tests, two_that_break_each_other_keep_their_mass_and_momentum_and_make_no_energy, 0, 6);
    tcase_add_loop_test(tests, a_joint_goes_with_the_chunk_that_it_holds, 0, 2);
    tcase_add_loop_test(tests, a_ball_carries_a_brick_along_with_the_energy_that_the_bonds_did_not_take, 0, 2);
    tcase_add_loop_test(tests, a_fast_ball_goes_through_a_wall_which_still_stands, 0, 24);
    tcase_add_test(tests, a_weak_ball_is_stopped_and_enough_of_them_wear_through);
    tcase_add_loop_test(tests, a_dropped_block_breaks_only_if_its_fall_pays_for_the_bond, 0, 2);
    tcase_add_test(tests, neither_a_resting_weight_nor_the_pieces_own_contacts_do_damage);
    tcase_add_test(tests, an_arch_stands_until_its_last_support_goes_and_then_falls_with_its_load);
    tcase_add_loop_test(tests, what_sleeps_on_a_bridge_falls_with_its_span, 0, 4);
    tcase_add_test(tests, what_leaves_a_turning_kinematic_body_has_the_speed_of_its_place);
    tcase_add_test(tests, a_shattered_wall_comes_to_rest_on_the_ground);
}
