#include "support/jumble.h"
#include "support/models.h"
#include "support/test_heap.h"
#include "support/worlds.h"

#include <math.h>

enum { ROOM = 64 };

/* Body i has shape i. */
static struct {
    ls_immediate *immediate;
    ls_settings settings;
    ls_shape_def defs[ROOM];
    ls_immediate_shape shapes[ROOM];
    ls_immediate_body bodies[ROOM];
    ls_immediate_contact contacts[2 * ROOM];
    ls_immediate_joint joints[ROOM];
    ls_immediate_scene scene;
} rig;

static void open_rig(void)
{
    memset(&rig, 0, sizeof rig);
    must(ls_immediate_create(LS_BACKEND_BEST, NULL, &rig.immediate, NULL));
    rig.settings = ls_world_default().settings;
    rig.scene = (ls_immediate_scene){sizeof rig.scene, 0, &rig.settings, rig.bodies, 0, rig.shapes, 0,
                                     rig.contacts,     0, rig.joints,    0};
}

static void close_rig(void)
{
    ls_immediate_destroy(rig.immediate);
}

static ls_immediate_body *add(ls_shape_def shape, bool dynamic, double x, double y, double z)
{
    const uint32_t i = rig.scene.shape_count = rig.scene.body_count++;
    rig.defs[i] = shape;
    rig.shapes[rig.scene.shape_count++] = (ls_immediate_shape){&rig.defs[i], i, 0};
    ls_immediate_body_init(&rig.bodies[i], ls_position_from_doubles(x, y, z));
    if (dynamic) must(ls_immediate_mass(&shape, 1, &rig.bodies[i].mass, NULL));
    return &rig.bodies[i];
}

static ls_immediate_contact *pair_up(uint32_t a, uint32_t b)
{
    rig.contacts[rig.scene.contact_count] = (ls_immediate_contact){.shape_a = a, .shape_b = b};
    return &rig.contacts[rig.scene.contact_count++];
}

static ls_immediate_joint *join(uint32_t type, uint32_t a, uint32_t b, double x, double y, double z)
{
    ls_immediate_joint *joint = &rig.joints[rig.scene.joint_count++];
    must(ls_immediate_joint_init(joint, type, rig.bodies, a, b, ls_position_from_doubles(x, y, z),
                                 (ls_quat){0, 0, 0, 1}));
    return joint;
}

static void run(int steps)
{
    ls_error error;
    for (int step = 0; step < steps; ++step)
        if (ls_immediate_collide(rig.immediate, &rig.scene, &error) != LS_OK ||
            ls_immediate_solve(rig.immediate, &rig.scene, &error) != LS_OK)
            ck_abort_msg("%s", error.message);
}

static double height_of(const ls_immediate_body *body)
{
    return ls_fixed_to_double(body->position.y);
}

START_TEST(with_no_constraints_a_body_follows_gravity_and_a_force_lasts_one_step)
{
    ls_immediate_body *ball = add(ls_shape_sphere(1), true, 0, 0, 0), *platform = add(unit_cube(), false, 0, 0, 0);
    ball->linear_damping = 0;
    ball->force.x = 60 * ball->mass.mass;
    platform->velocity.y = 2;
    run(60);
    ck_assert_double_eq_tol(height_of(ball), -GRAVITY / 2, 0.025);
    ck_assert_float_eq_tol(ball->velocity.x, 1, 1e-5f);
    ck_assert_double_eq_tol(height_of(platform), 2, 1e-5);
}
END_TEST

START_TEST(a_sliding_box_stops_after_v_squared_over_two_mu_g)
{
    add(ls_shape_plane(), false, 0, 0, 0);
    ls_immediate_body *box = add(ls_shape_box(0.5f, 0.2f, 0.5f), true, 0, 0.2, 0);
    box->velocity.x = 6;
    box->linear_damping = 0;
    const ls_immediate_contact *contact = pair_up(_i, 1 - _i);
    run(120);
    ck_assert_double_eq_tol(ls_fixed_to_double(box->position.x), 36 / (2 * 0.6 * GRAVITY), 0.05);
    ck_assert_uint_eq(contact->point_count, 4);
    ck_assert_float_eq_tol(contact->normal.y, _i ? -1 : 1, 1e-5f);
    ck_assert_double_eq_tol(contact->impulse, box->mass.mass * GRAVITY / 60, 0.1);
    const double origin = ls_fixed_to_double(rig.bodies[contact->shape_b].position.x);
    ck_assert_double_eq_tol(fabs(origin + contact->points[0].x - ls_fixed_to_double(box->position.x)), 0.5, 0.02);
}
END_TEST

START_TEST(a_pendulum_has_its_period_and_its_joint_bears_its_weight)
{
    add(ls_shape_sphere(0.01f), false, 0, 0, 0);
    ls_immediate_body *bob = add(ls_shape_sphere(0.05f), true, 0, -2, 0);
    const ls_immediate_joint *joint = join(_i ? LS_JOINT_HINGE : LS_JOINT_BALL, 0, 1, 0, 0, 0);
    bob->linear_damping = bob->angular_damping = 0;
    bob->velocity.z = 0.2f;
    bob->angular_velocity.x = -0.1f;
    int steps = 0;
    for (int crossings = 0; crossings < 10; ++steps) {
        const ls_fixed before = bob->position.z;
        run(1);
        crossings += steps && (before > 0) != (bob->position.z > 0);
    }
    ck_assert_double_eq_tol(steps / 60.0 / 5, 2 * 3.14159265 * sqrt(2 / GRAVITY), 0.01);
    ck_assert_double_eq_tol(joint->force.y / (bob->mass.mass * GRAVITY), 1, 0.01);
}
END_TEST

START_TEST(a_motor_turns_a_hinge_at_its_speed_up_to_its_limit)
{
    add(unit_cube(), false, 0, 0, 0);
    const ls_immediate_body *wheel = add(unit_cube(), true, 2, 0, 0);
    ls_immediate_axis *twist = &join(LS_JOINT_HINGE, 0, 1, 2, 0, 0)->axes[LS_AXIS_TWIST];
    twist->motor = (ls_joint_motor){2, 5000};
    twist->limit = (ls_joint_limit){-1, 1, 0, 0};
    run(15);
    ck_assert_float_eq_tol(wheel->angular_velocity.x, 2, 0.01f);
    run(60);
    ck_assert_double_eq_tol(2 * asinf(wheel->rotation.x), 1, 0.01);
}
END_TEST

START_TEST(a_tower_sags_less_with_its_caches_than_without)
{
    add(ls_shape_plane(), false, 0, 0, 0);
    for (uint32_t i = 1; i <= 10; ++i) {
        add(unit_cube(), true, 0, i - 0.5, 0);
        pair_up(i - 1, i);
    }
    run(120);
    const double warm = 9.5 - height_of(&rig.bodies[10]);
    ck_assert_double_eq_tol(rig.contacts[0].impulse, 10000 * GRAVITY / 60, 5);
    for (int step = 0; step < 30; ++step) {
        for (uint32_t i = 0; i < 10; ++i) memset(rig.contacts[i].cache, 0, sizeof rig.contacts[i].cache);
        run(1);
    }
    ck_assert(warm < 0.03 && 9.5 - height_of(&rig.bodies[10]) > 1.5 * warm);
}
END_TEST

START_TEST(a_ball_rests_in_a_groove_of_a_mesh_on_two_manifolds)
{
    const ls_vec3 vertices[] = {{-2, 2, -2}, {-2, 2, 2}, {0, 0, -2}, {0, 0, 2}, {2, 2, -2}, {2, 2, 2}};
    const uint32_t indices[] = {0, 1, 2, 2, 1, 3, 2, 3, 4, 4, 3, 5};
    ls_asset *mesh = NULL;
    must(ls_mesh_create(&(ls_mesh_def){sizeof(ls_mesh_def), 6, vertices, indices, NULL, 4}, NULL, &mesh, NULL));
    add(ls_shape_mesh(mesh), false, 0, 0, 0);
    const ls_immediate_body *ball = add(ls_shape_sphere(0.5f), true, 0.1, 1, 0);
    for (int part = 0; part < 3; ++part) pair_up(0, 1);
    run(120);
    ck_assert_double_eq_tol(height_of(ball), sqrt(0.5), 0.003);
    ck_assert(rig.contacts[0].point_count && rig.contacts[1].point_count && !rig.contacts[2].point_count);
    ck_assert_float_eq_tol(rig.contacts[0].normal.x * rig.contacts[1].normal.x, -0.5f, 1e-3f);
    ls_asset_release(mesh);
}
END_TEST

START_TEST(a_manifold_of_the_callers_holds_a_body_up_until_it_is_disabled)
{
    add(ls_shape_sphere(_i ? 0.1f : 9), false, 50, 0, 0)->rotation = (ls_quat){0.5f, 0.5f, 0.5f, 0.5f};
    const ls_immediate_body *ball = add(ls_shape_sphere(0.5f), true, 0, 4, 0);
    ls_immediate_contact *contact = pair_up(0, 1);
    contact->flags = LS_IMMEDIATE_OWN_MANIFOLD;
    contact->normal.y = 1;
    contact->points[0].y = -0.5f;
    contact->point_count = 1;
    for (int step = 0; step < 60; ++step) {
        contact->separations[0] = (float)height_of(ball) - 3.5f;
        run(1);
    }
    ck_assert_double_eq_tol(height_of(ball), 3.5, 0.003);
    must(ls_immediate_collide(rig.immediate, &rig.scene, NULL));
    contact->point_count = 0;
    must(ls_immediate_solve(rig.immediate, &rig.scene, NULL));
    ck_assert(ball->velocity.y < -0.15f && contact->impulse == 0);
}
END_TEST

static ls_world *world_of_rig(void)
{
    ls_world *world = new_world_with(rig.settings.gravity, false);
    for (uint32_t i = 0; i < rig.scene.body_count; ++i) {
        const ls_immediate_body *body = &rig.bodies[i];
        ls_body_def def = ls_body_default();
        def.key = i + 1;
        def.type = body->mass.mass > 0                     ? LS_BODY_DYNAMIC
                   : length_of(body->angular_velocity) > 0 ? LS_BODY_KINEMATIC
                                                           : LS_BODY_STATIC;
        def.flags = LS_BODY_NO_SWEEP;
        def.position = body->position;
        def.velocity = body->velocity;
        def.angular_velocity = body->angular_velocity;
        add_solid(world, def, rig.defs[i]);
    }
    for (uint32_t i = 0; i < rig.scene.joint_count; ++i) {
        const ls_immediate_joint *given = &rig.joints[i];
        ls_joint_def def = ls_joint_default(given->type, (ls_body){given->body_a + 1}, (ls_body){given->body_b + 1});
        ls_joint joint;
        def.anchor_a = given->anchor_a;
        def.anchor_b = given->anchor_b;
        must(ls_joint_create(world, &def, &joint));
        if (given->type == LS_JOINT_HINGE)
            must(ls_joint_set_limit(world, joint, LS_AXIS_TWIST, given->axes[LS_AXIS_TWIST].limit));
    }
    return world;
}

static void build_stack_and_chain(void)
{
    add(ls_shape_box(5, 0.5f, 5), false, 0, -0.5, 0)->angular_velocity.y = 0.3f;
    add(unit_cube(), true, 1, 0.5, 0)->velocity.x = 1;
    add(ls_shape_cylinder(0.4f, 0.2f), true, 1, 1.2, 0.05)->velocity.x = 1;
    rig.defs[2].rolling_resistance = 0.01f;
    pair_up(0, 1);
    pair_up(1, 2);
    add(ls_shape_sphere(0.1f), false, 0, 20, 0);
    for (uint32_t i = 4; i < 8; ++i) {
        add(ls_shape_sphere(0.1f), true, 0.5 * i, 20, i - 3);
        ls_immediate_joint *joint = join(i % 2 ? LS_JOINT_HINGE : LS_JOINT_BALL, i - 1, i, 0.5 * i, 20, i - 3.5);
        if (i % 2) joint->axes[LS_AXIS_TWIST].limit = (ls_joint_limit){-0.3f, 0.3f, 0, 0};
    }
}

/* It has more contacts than there are colours. */
static void build_laden_plate(void)
{
    add(ls_shape_plane(), false, 0, 0, 0);
    add(ls_shape_box(4, 0.2f, 4), true, 0, 0.2, 0);
    pair_up(0, 1);
    for (uint32_t i = 0; i < 49; ++i) {
        const uint32_t row = i / 7;
        add(ls_shape_sphere(0.2f), true, i % 7 - 3.0, 0.6, row - 3.0)->velocity.x = 0.05f * (float)(i % 3);
        pair_up(1, i + 2);
    }
}

static void build_ring_on_floor(void)
{
    add(ls_shape_box(5, 0.5f, 5), false, 0, -0.5, 0);
    add(ls_shape_solid_mesh(new_solid_ring(0.5f, 0.1f, 12, 6)), true, 0, 0.1, 0)->velocity.x = 1;
    for (int part = 0; part < 8; ++part) pair_up(0, 1);
}

/* The pairs are the world's, in the order of its keys. */
START_TEST(it_gives_the_bits_of_a_world)
{
    static void (*const builders[])(void) = {build_stack_and_chain, build_laden_plate, build_ring_on_floor};
    builders[_i]();
    ls_world *world = world_of_rig();
    for (int step = 0; step < 120; ++step) {
        run(1);
        run_steps(world, 1);
        for (uint32_t i = 0; i < rig.scene.body_count; ++i) {
            const ls_body_state state = state_of(world, (ls_body){i + 1});
            if (memcmp(&state.position, &rig.bodies[i].position, sizeof state.position) != 0 ||
                memcmp((const char *)&state.rotation, (const char *)&rig.bodies[i].rotation, sizeof state.rotation) !=
                    0 ||
                memcmp((const char *)&state.velocity, (const char *)&rig.bodies[i].velocity, sizeof state.velocity) !=
                    0)
                ck_abort_msg("body %u differs in step %d", i, step);
        }
    }
    ls_world_destroy(world);
    ls_asset_release(rig.defs[1].asset);
}
END_TEST

static const char *spoil(jumble *j, int which)
{
    switch (which) {
    case 0: j->bodies[5].velocity.x = NAN; return "bodies[5]: velocity.x is not a finite number";
    case 1: j->bodies[4].rotation = (ls_quat){0, 0, 0, 0}; return "bodies[4]: rotation is zero";
    case 2: j->bodies[6].mass.inertia.y = 0; return "bodies[6]: inertia must be above 0";
    case 3: j->bodies[6].mass.mass = -1; return "bodies[6]: mass is -1";
    case 4: j->bodies[3].position.x = INT64_MAX; return "bodies[3]: position.x is not within";
    case 5: j->shapes[2].body = JUMBLE_BODIES; return "shapes[2]: there is no body 14";
    case 6: j->shapes[2].def = NULL; return "shapes[2]: ";
    case 7: j->defs[1].asset = j->hull; return "shapes[1]: the shape needs an asset";
    case 8: j->bodies[0].mass = j->bodies[5].mass; return "shapes[0]: a plane";
    case 9: j->contacts[40].shape_b = 99; return "contacts[40]: there is no shape 99";
    case 10: j->contacts[40].shape_b = j->contacts[40].shape_a; return "contacts[40]: its shapes are of one body";
    case 11: j->settings.substeps = 0; return "substeps is 0";
    case 12: j->joints[2].body_b = 99; return "joints[2]: it needs two different bodies";
    case 13: j->joints[2].axes[LS_AXIS_X].motor.max_force = 1; return "joints[2]: axes[0]: its x axis is locked";
    case 14: j->joints[7].anchor_a.z = INFINITY; return "joints[7]: anchor_a.z";
    default: j->contacts[0].point_count = 9; return "contacts[0]: its points are not those";
    }
}

START_TEST(bad_input_is_named_and_nothing_changes)
{
    enum { FIRST_OF_THE_SOLVER = 12 };
    static jumble j, before;
    ls_error error;
    ck_assert(jumble_make(&j, 1));
    must(jumble_step(&j, rig.immediate, NULL));
    const char *words = spoil(&j, _i);
    memcpy(&before, &j, sizeof j);
    const ls_immediate_scene scene = jumble_scene(&j);
    ck_assert_int_eq(
        (_i < FIRST_OF_THE_SOLVER ? ls_immediate_collide : ls_immediate_solve)(rig.immediate, &scene, &error),
        LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, words);
    ck_assert(memcmp((const char *)&j, (const char *)&before, sizeof j) == 0);
    jumble_free(&j);
}
END_TEST

START_TEST(without_memory_nothing_changes_and_a_steady_scene_needs_none)
{
    build_stack_and_chain();
    ls_immediate_body before[ROOM];
    bool refused = true;
    for (uint64_t call = 2; refused; ++call) {
        test_heap heap = {.refuse_call = call};
        const ls_allocator allocator = allocator_of(&heap);
        ls_immediate *immediate = NULL;
        must(ls_immediate_create(LS_BACKEND_BEST, &allocator, &immediate, NULL));
        memcpy(before, rig.bodies, sizeof before);
        ls_result result = ls_immediate_collide(immediate, &rig.scene, NULL);
        if (result == LS_OK) result = ls_immediate_solve(immediate, &rig.scene, NULL);
        refused = has_refused(&heap);
        ck_assert_int_eq(result, refused ? LS_ERROR_MEMORY : LS_OK);
        ck_assert(refused == (memcmp((const char *)before, (const char *)rig.bodies, sizeof before) == 0));
        if (!refused) {
            must(ls_immediate_collide(immediate, &rig.scene, NULL));
            must(ls_immediate_solve(immediate, &rig.scene, NULL));
            ck_assert(!has_refused(&heap));
        }
        ls_immediate_destroy(immediate);
        ck_assert_uint_eq(heap.bytes, 0);
    }
}
END_TEST

START_TEST(an_empty_scene_and_a_still_one_are_left_alone)
{
    run(1);
    add(unit_cube(), false, 0, 0, 0);
    add(unit_cube(), false, 0, 0.5, 0);
    pair_up(0, 1);
    join(LS_JOINT_FIXED, 0, 1, 0, 0, 0);
    run(1);
    ck_assert(rig.contacts[0].point_count == 0 && height_of(&rig.bodies[1]) == 0.5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_rig, close_rig);
    tcase_add_test(tests, with_no_constraints_a_body_follows_gravity_and_a_force_lasts_one_step);
    tcase_add_loop_test(tests, a_sliding_box_stops_after_v_squared_over_two_mu_g, 0, 2);
    tcase_add_loop_test(tests, a_pendulum_has_its_period_and_its_joint_bears_its_weight, 0, 2);
    tcase_add_test(tests, a_motor_turns_a_hinge_at_its_speed_up_to_its_limit);
    tcase_add_test(tests, a_tower_sags_less_with_its_caches_than_without);
    tcase_add_test(tests, a_ball_rests_in_a_groove_of_a_mesh_on_two_manifolds);
    tcase_add_loop_test(tests, a_manifold_of_the_callers_holds_a_body_up_until_it_is_disabled, 0, 2);
    tcase_add_loop_test(tests, it_gives_the_bits_of_a_world, 0, 3);
    tcase_add_loop_test(tests, bad_input_is_named_and_nothing_changes, 0, 16);
    tcase_add_test(tests, without_memory_nothing_changes_and_a_steady_scene_needs_none);
    tcase_add_test(tests, an_empty_scene_and_a_still_one_are_left_alone);
}
