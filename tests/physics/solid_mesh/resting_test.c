/* Solid meshes at rest and sliding: on every other kind of shape, and in and through each other. */
#include "support/models.h"
#include "support/worlds.h"

#include <math.h>

static const ls_vec3 up = {0, 1, 0};

static ls_body add_turned(ls_world *world, ls_shape_def shape, spot at, ls_vec3 axis, float angle)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, at.x, at.y, at.z);
    def.rotation = ls_quat_from_axis_angle(axis, angle);
    return add_solid(world, def, shape);
}

static void run_until_asleep(ls_world *world, int most_steps)
{
    int steps = 0;
    for (; steps < most_steps && (!steps || stats_of(world).awake_bodies); ++steps) run_steps(world, 1);
    ck_assert_msg(steps < most_steps, "%u bodies are awake after %d steps", stats_of(world).awake_bodies, steps);
}

static ls_shape_def terrain_of(ls_asset **asset, float roughness)
{
    enum { SAMPLES = 41 };
    static float heights[SAMPLES * SAMPLES];
    for (int row = 0; row < SAMPLES; ++row)
        for (int column = 0; column < SAMPLES; ++column)
            heights[row * SAMPLES + column] =
                roughness * (float)(0.012 * (pow(row - 20, 2) + pow(column - 20, 2)) + 0.05 * sin(column * 1.3 + row));
    const ls_height_field_def def = {sizeof def, SAMPLES, SAMPLES, 0.4f, 0.4f, heights, NULL};
    must(ls_height_field_create(&def, NULL, asset, NULL));
    ls_shape_def shape = ls_shape_height_field(*asset);
    shape.position = (ls_vec3){-8, 0, -8};
    return shape;
}

enum { PLANE, SLAB, DISC, HULL, FIELD, TILES, SOLID, FLOORS };

/* Level at y = 0, for 8 m each way. */
static void add_floor_of(ls_world *world, int kind)
{
    static model m;
    m.count = 0;
    ls_asset *asset = NULL;
    ls_shape_def shape = kind == SLAB   ? ls_shape_box(100, 1, 100)
                         : kind == DISC ? ls_shape_cylinder(9, 1)
                                        : ls_shape_plane();
    if (kind == TILES)
        for (int x = -8; x < 8; ++x)
            for (int z = -2; z < 2; ++z)
                model_add_box(&m, (ls_vec3){(float)x + 0.5f, 0.5f, (float)z + 0.5f}, (ls_vec3){0.5f, 0.5f, 0.5f}, 1);
    else
        model_add_box(&m, (ls_vec3){0, 0, 0}, (ls_vec3){8, 1, 8}, kind == SOLID ? 12 : 1);
    const ls_mesh_def mesh = model_definition(&m);
    if (kind == HULL) must(ls_hull_create(mesh.vertices, mesh.vertex_count, NULL, &asset, NULL));
    if (kind == TILES) must(ls_mesh_create(&mesh, NULL, &asset, NULL));
    if (kind == SOLID) asset = cook_solid(&m);
    if (asset)
        shape = kind == HULL ? ls_shape_hull(asset) : kind == TILES ? ls_shape_mesh(asset) : ls_shape_solid_mesh(asset);
    if (kind == FIELD) shape = terrain_of(&asset, 0);
    add_solid(world, body_at(LS_BODY_STATIC, 0, kind == PLANE || kind == FIELD ? 0 : -1, 0), shape);
    ls_asset_release(asset);
}

START_TEST(a_box_shaped_mesh_tumbles_onto_a_face_and_sleeps)
{
    ls_world *world = new_world();
    add_floor_of(world, _i % FLOORS);
    ls_asset *cube = new_solid_box((ls_vec3){0.3f, 0.3f, 0.3f}, _i < FLOORS ? 1 : 5);
    ls_shape_def shape = ls_shape_solid_mesh(cube);
    shape.scale.x = _i % 2 ? -1 : 1;
    const ls_body body = add_turned(world, shape, (spot){0.1, 1.5, 0.2}, (ls_vec3){0.6f, 0, 0.8f}, 0.5f);
    run_until_asleep(world, 240);
    ck_assert_double_eq_tol(position_of(world, body).y, 0.3, 0.002);
    ls_asset_release(cube);
    ls_world_destroy(world);
}
END_TEST

START_TEST(it_slides_over_seams_for_v_squared_over_two_mu_g)
{
    ls_world *world = new_world();
    add_floor_of(world, _i);
    ls_asset *box = new_solid_box((ls_vec3){0.4f, 0.1f, 0.3f}, 2);
    const ls_body body = add_dynamic(world, ls_shape_solid_mesh(box), -3, 0.1, 0.15);
    run_steps(world, 10);
    must(ls_body_set_velocity(world, body, (ls_vec3){7, 0, 0}));
    for (int step = 0; step < 90; ++step) {
        run_steps(world, 1);
        ck_assert_double_eq_tol(position_of(world, body).y, 0.1, 0.002);
    }
    ck_assert_double_eq_tol(position_of(world, body).x + 3, 49 / (2 * 0.6 * GRAVITY), 0.08);
    ls_asset_release(box);
    ls_world_destroy(world);
}
END_TEST

/* Exactly in line, a hair out of line, and well turned. */
START_TEST(equal_boxes_stack)
{
    const float turn = (float[]){0, 0.002f, 0.5f}[_i % 3];
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_asset *cube = new_solid_box((ls_vec3){0.5f, 0.5f, 0.5f}, _i < 3 ? 1 : 4);
    ls_body top = {0};
    for (int i = 0; i < 5; ++i)
        top = add_turned(world, ls_shape_solid_mesh(cube), (spot){0.1 * turn * (i & 1), 0.5 + 1.01 * i, 0}, up,
                         turn * (float)i);
    run_until_asleep(world, 200);
    ck_assert_double_lt(distance_between(position_of(world, top), (spot){0, 4.5, 0}), 0.015);
    ls_asset_release(cube);
    ls_world_destroy(world);
}
END_TEST

/* The second is one open sheet, with no thickness of its own. */
START_TEST(a_bowl_holds_balls_and_their_weight)
{
    static const float line[][2] = {{0, 0},        {0.5f, 0},      {0.85f, 0.25f}, {1, 0.7f},
                                    {0.96f, 0.7f}, {0.82f, 0.28f}, {0.49f, 0.04f}, {0, 0.04f}};
    static model m;
    m.count = 0;
    model_add_lathe(&m, line, _i ? 4 : 8, 16);
    ls_asset *asset = cook_solid(&m);
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    const ls_body bowl = add_dynamic(world, ls_shape_solid_mesh(asset), 0, 0, 0);
    ls_shape_def ball = ls_shape_sphere(0.15f);
    ball.rolling_resistance = 0.02f;
    ls_body balls[12];
    for (int i = 0; i < 12; ++i)
        balls[i] = add_dynamic(world, ball, 0.5 * cos(2.4 * i), 0.6 + 0.12 * i, 0.5 * sin(2.4 * i));
    run_until_asleep(world, 600);
    ck_assert_double_eq_tol(position_of(world, bowl).y, 0, 0.003);
    for (int i = 0; i < 12; ++i) {
        const spot at = position_of(world, balls[i]);
        ck_assert(at.y > 0.185 && at.y < 0.6 && hypot(at.x, at.z) < 0.8);
    }
    ls_asset_release(asset);
    ls_world_destroy(world);
}
END_TEST

/* Taut, the centres of two links are twice the radius less the tube apart. Facets take a little from that. */
START_TEST(rings_stay_linked_in_a_hanging_chain)
{
    enum { LINKS = 6 };
    ls_world *world = new_world();
    ls_asset *ring = new_solid_ring(0.3f, 0.06f, 16, 8);
    ls_body links[LINKS];
    for (int i = 0; i < LINKS; ++i) {
        ls_body_def def = body_at(i ? LS_BODY_DYNAMIC : LS_BODY_STATIC, 0, -0.44 * i, 0);
        def.rotation = ls_quat_from_axis_angle(i % 2 ? (ls_vec3){1, 0, 0} : (ls_vec3){0, 0, 1}, 1.5707963f);
        def.velocity = (ls_vec3){0.3f * (float)i, 0, 0.2f * (float)i};
        def.linear_damping = 1;
        def.angular_damping =
            4; /* a loaded link rocks on one point, and the solver keeps that up: see solid-meshes.md */
        links[i] = add_solid(world, def, ls_shape_solid_mesh(ring));
    }
    run_until_asleep(world, 900);
    for (int i = 1; i < LINKS; ++i)
        ck_assert_double_eq_tol(distance_between(position_of(world, links[i]), position_of(world, links[i - 1])), 0.48,
                                0.025);
    ls_asset_release(ring);
    ls_world_destroy(world);
}
END_TEST

/* Placed in line, a link hangs by one vertex from one vertex, each at the bottom of a notch. */
START_TEST(links_of_few_sides_hold_a_load_corner_on_corner)
{
    static const int sides[][2] = {{12, 6}, {16, 8}, {20, 6}};
    ls_world *world = new_world();
    ls_asset *ring = new_solid_ring(0.2f, 0.04f, sides[_i][0], sides[_i][1]);
    ls_body links[3];
    for (int i = 0; i < 3; ++i) {
        ls_body_def def = body_at(i ? LS_BODY_DYNAMIC : LS_BODY_STATIC, 0, -0.3 * i, 0);
        def.rotation = ls_quat_from_axis_angle(i % 2 ? (ls_vec3){1, 0, 0} : (ls_vec3){0, 0, 1}, 1.5707963f);
        ls_shape_def shape = ls_shape_solid_mesh(ring);
        shape.density *= i == 2 ? 10.0f : 1.0f;
        links[i] = add_solid(world, def, shape);
    }
    run_steps(world, 90);
    for (int i = 1; i < 3; ++i)
        ck_assert_double_eq_tol(distance_between(position_of(world, links[i]), position_of(world, links[i - 1])),
                                2 * (0.2 - 0.04), 0.005);
    ls_asset_release(ring);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_ring_drops_over_a_peg_and_cannot_be_pushed_off)
{
    ls_world *world = new_world();
    add_floor_of(world, PLANE);
    ls_asset *ring = new_solid_ring(0.3f, 0.06f, 16, 8), *post = new_solid_box((ls_vec3){0.07f, 0.6f, 0.07f}, 1);
    const ls_shape_def pegs[] = {ls_shape_cylinder(0.1f, 0.6f), ls_shape_capsule(0.1f, 0.5f),
                                 ls_shape_box(0.07f, 0.6f, 0.07f), ls_shape_cone(0.2f, 0.6f),
                                 ls_shape_solid_mesh(post)};
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0.6, 0), pegs[_i]);
    const ls_body body =
        add_turned(world, ls_shape_solid_mesh(ring), (spot){0.08, 1.5, 0.03}, (ls_vec3){1, 0, 0}, 0.3f);
    run_until_asleep(world, 300);
    must(ls_body_set_velocity(world, body, (ls_vec3){3, 0, 1}));
    run_until_asleep(world, 300);
    const spot at = position_of(world, body);
    ck_assert_double_eq_tol(at.y, 0.06, 0.003);
    ck_assert_double_lt(hypot(at.x, at.z), 0.24 - 0.07);
    ls_asset_release(ring);
    ls_asset_release(post);
    ls_world_destroy(world);
}
END_TEST

/* Walls 1 cm thick that lean by a quarter nest 4 cm apart. */
START_TEST(cups_nest_as_deep_as_their_walls_allow)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_asset *cup = new_solid_cup(24);
    ls_shape_def shape = ls_shape_solid_mesh(cup);
    shape.friction = 0.1f;
    ls_body cups[4];
    for (int i = 0; i < 4; ++i)
        cups[i] = add_turned(world, shape, (spot){0.01 * (i & 1), 0.2 * i, 0}, up, 0.1f * (float)(_i * i));
    run_until_asleep(world, 300);
    for (int i = 1; i < 4; ++i)
        ck_assert_double_eq_tol(distance_between(position_of(world, cups[i]), position_of(world, cups[i - 1])), 0.04,
                                _i ? 0.01 : 0.003);
    ls_asset_release(cup);
    ls_world_destroy(world);
}
END_TEST

START_TEST(cups_stand_rim_on_rim)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_asset *cup = new_solid_cup(24);
    add_dynamic(world, ls_shape_solid_mesh(cup), 0, 0, 0);
    const ls_body top =
        add_turned(world, ls_shape_solid_mesh(cup), (spot){0.003, 0.85, 0}, (ls_vec3){1, 0, 0}, 3.14159265f);
    run_until_asleep(world, 120);
    ck_assert_double_lt(distance_between(position_of(world, top), (spot){0.003, 0.8, 0}), 0.003);
    ls_asset_release(cup);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_table_stands_on_its_legs_over_one_body_and_carries_another)
{
    ls_world *world = new_world();
    add_floor_of(world, _i);
    ls_asset *asset = new_solid_table();
    const ls_body under = add_dynamic(world, ls_shape_box(0.4f, 0.4f, 0.3f), 0, 0.4, 0);
    const ls_body table = add_turned(world, ls_shape_solid_mesh(asset), (spot){0, 0.2, 0}, (ls_vec3){1, 0, 0}, 0.05f);
    const ls_shape_def loads[] = {ls_shape_sphere(0.2f), ls_shape_cylinder(0.2f, 0.2f), ls_shape_cone(0.3f, 0.2f),
                                  ls_shape_box(1.5f, 0.2f, 0.1f)};
    ls_shape_def shape = loads[_i % 4];
    shape.rolling_resistance = 0.05f;
    const ls_body load = add_dynamic(world, shape, 0.2, 1.5, 0);
    run_until_asleep(world, 240);
    ck_assert_double_eq_tol(position_of(world, table).y, 0, 0.003);
    ck_assert_double_eq_tol(position_of(world, load).y, 1.2, 0.004);
    ck_assert_double_lt(distance_between(position_of(world, under), (spot){0, 0.4, 0}), 0.002);
    ls_asset_release(asset);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_heap_in_a_rough_hollow_falls_asleep_above_the_ground)
{
    enum { BODIES = 24 };
    ls_world *world = new_world();
    ls_asset *field = NULL, *assets[] = {new_solid_ring(0.3f, 0.08f, 12, 6), new_solid_cup(10), new_solid_table()};
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), terrain_of(&field, 1));
    ls_body bodies[BODIES];
    for (int i = 0; i < BODIES; ++i) {
        ls_shape_def shape = ls_shape_solid_mesh(assets[i % 3]);
        if (i % 3 == 2) shape.scale = (ls_vec3){0.4f, -0.4f, 0.5f};
        const spot at = {0.6 * cos(2.4 * (i + _i)), 1 + 0.45 * i, 0.6 * sin(2.4 * (i + _i))};
        bodies[i] = add_turned(world, shape, at, (ls_vec3){0.6f, 0, 0.8f}, (float)(i + _i));
    }
    run_until_asleep(world, 1500);
    for (int i = 0; i < BODIES; ++i) ck_assert_double_gt(position_of(world, bodies[i]).y, -0.05);
    for (int i = 0; i < 3; ++i) ls_asset_release(assets[i]);
    ls_asset_release(field);
    ls_world_destroy(world);
}
END_TEST

/* A third of its height deep. */
START_TEST(what_starts_sunk_in_the_floor_comes_up)
{
    ls_world *world = new_world();
    add_floor_of(world, _i % FLOORS);
    ls_asset *cube = new_solid_box((ls_vec3){0.3f, 0.3f, 0.3f}, _i < FLOORS ? 1 : 6);
    const ls_body body = add_dynamic(world, ls_shape_solid_mesh(cube), 0.5, 0.1, 0.5);
    run_until_asleep(world, 240);
    ck_assert_double_eq_tol(position_of(world, body).y, 0.3, 0.002);
    ls_asset_release(cube);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_box_shaped_mesh_tumbles_onto_a_face_and_sleeps, 0, 2 * FLOORS);
    tcase_add_loop_test(tests, it_slides_over_seams_for_v_squared_over_two_mu_g, 0, FLOORS);
    tcase_add_loop_test(tests, equal_boxes_stack, 0, 6);
    tcase_add_loop_test(tests, a_bowl_holds_balls_and_their_weight, 0, 2);
    tcase_add_test(tests, rings_stay_linked_in_a_hanging_chain);
    tcase_add_loop_test(tests, links_of_few_sides_hold_a_load_corner_on_corner, 0, 3);
    tcase_add_loop_test(tests, a_ring_drops_over_a_peg_and_cannot_be_pushed_off, 0, 5);
    tcase_add_loop_test(tests, cups_nest_as_deep_as_their_walls_allow, 0, 2);
    tcase_add_test(tests, cups_stand_rim_on_rim);
    tcase_add_loop_test(tests, a_table_stands_on_its_legs_over_one_body_and_carries_another, 0, FLOORS);
    tcase_add_test(tests, a_heap_in_a_rough_hollow_falls_asleep_above_the_ground);
    tcase_add_loop_test(tests, what_starts_sunk_in_the_floor_comes_up, 0, 2 * FLOORS);
}
