/* Meshes, height fields, and shapes that change while they live. */
#include "support/worlds.h"

#include <math.h>

enum { SAMPLES = 33 };

/* 16 m square about the origin, in cells of half a metre. */
static ls_shape add_field(ls_world *world)
{
    static const float flat[SAMPLES * SAMPLES];
    const ls_height_field_def def = {.size = sizeof def,
                                     .columns = SAMPLES,
                                     .rows = SAMPLES,
                                     .cell_size_x = 0.5f,
                                     .cell_size_z = 0.5f,
                                     .heights = flat};
    ls_asset *field = NULL;
    must(ls_height_field_create(&def, NULL, &field, NULL));
    const ls_body body = add_solid(world, body_at(LS_BODY_STATIC, -8, 0, -8), ls_shape_height_field(field));
    ls_asset_release(field);
    return (ls_shape){body, 1};
}

static const ls_height_area middle = {12, 12, 9, 9};

static ls_result level_the_middle(ls_world *world, ls_shape field, float height, uint8_t material)
{
    float heights[81];
    uint8_t materials[81];
    for (int i = 0; i < 81; ++i) {
        heights[i] = height;
        materials[i] = material;
    }
    return ls_height_field_edit(world, field, &middle, heights, materials);
}

START_TEST(an_edit_moves_what_lay_there_wakes_nothing_far_off_and_is_rolled_back)
{
    const float heights[] = {-1, 0.2f, 0};
    ls_world *world = new_world();
    const ls_shape field = add_field(world);
    const ls_body near = add_dynamic(world, unit_cube(), 0, 0.5, 0),
                  far = add_dynamic(world, unit_cube(), -6.5, 0.5, -7);
    run_steps(world, 60);
    ls_snapshot *snapshot = NULL;
    must(ls_world_save(world, &snapshot));
    must(level_the_middle(world, field, heights[_i], _i == 2 ? LS_HOLE : 0));
    ck_assert(state_of(world, far).asleep);
    run_steps(world, 120);
    if (_i == 2)
        ck_assert_double_lt(position_of(world, near).y, -15);
    else
        ck_assert_double_eq_tol(position_of(world, near).y, 0.5 + heights[_i], 0.005);

    float read[81];
    must(ls_height_field_get(world, field, &middle, read, NULL));
    ck_assert(read[40] == heights[_i]);
    must(ls_world_restore(world, snapshot));
    must(ls_height_field_get(world, field, &middle, read, NULL));
    must(ls_body_set_velocity(world, near, (ls_vec3){1, 0, 0}));
    run_steps(world, 60);
    ck_assert(read[40] == 0 && fabs(position_of(world, near).y - 0.5) < 0.005);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
}
END_TEST

START_TEST(an_edit_with_one_bad_height_or_out_of_the_field_changes_nothing)
{
    ls_world *world = new_world();
    const ls_shape field = add_field(world);
    const uint64_t hash = ls_world_hash(world);
    float heights[81] = {1};
    heights[80] = NAN;
    ck_assert_int_eq(ls_height_field_edit(world, field, &middle, heights, NULL), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_height_field_edit(world, field, &(ls_height_area){30, 0, 4, 1}, heights, NULL),
                     LS_ERROR_INVALID);
    ck_assert_uint_eq(ls_world_hash(world), hash);
    ls_world_destroy(world);
}
END_TEST

START_TEST(every_shape_rests_on_a_height_field_and_reports_it_once)
{
    ls_asset *rock = new_rock(1);
    ls_shape_def shapes[] = {ls_shape_sphere(0.5f),         ls_shape_capsule(0.25f, 0.25f), unit_cube(),
                             ls_shape_cylinder(0.8f, 0.5f), ls_shape_cone(0.6f, 0.5f),      ls_shape_hull(rock)};
    shapes[_i].flags = LS_SHAPE_CONTACT_EVENTS;
    ls_world *world = new_world();
    add_field(world);
    const ls_body body = add_dynamic(world, shapes[_i], 0.1, 0.55, 0.3);
    uint32_t begun = 0, count;
    for (int step = 0; step < 300; ++step) {
        run_steps(world, 1);
        ls_world_events(world, LS_EVENT_CONTACT_BEGIN, &count);
        begun += count;
    }
    ck_assert(state_of(world, body).asleep && begun == 1);
    if (_i < 5) ck_assert_double_lt(distance_between(position_of(world, body), (spot){0.1, 0.5, 0.3}), 0.005);
    ls_world_destroy(world);
    ls_asset_release(rock);
}
END_TEST

/* A ball of radius r sits r / cos(slope) above the tip of a funnel, whose four faces each need a manifold. */
START_TEST(a_ball_settles_in_a_mesh_funnel_at_any_scale_and_mirrored)
{
    static const ls_vec3 vertices[] = {{0, 0, 0}, {-2, 2, -2}, {-2, 2, 2}, {2, 2, 2}, {2, 2, -2}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1};
    const ls_mesh_def def = {
        .size = sizeof def, .vertex_count = 5, .vertices = vertices, .indices = indices, .triangle_count = 4};
    ls_asset *mesh = NULL;
    must(ls_mesh_create(&def, NULL, &mesh, NULL));
    ls_world *world = new_world();
    ls_shape_def funnel = ls_shape_mesh(mesh);
    if (_i) funnel.scale = (ls_vec3){-2, 1, 2};
    add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), funnel);
    const ls_body ball = add_dynamic(world, ls_shape_sphere(0.5f), 0.5, 2, 0.2);
    run_steps(world, 900);
    ck_assert_double_lt(distance_between(position_of(world, ball), (spot){0, 0.5 * hypot(1, _i ? 0.5 : 1), 0}), 0.01);
    ck_assert_uint_eq(stats_of(world).contacts, 4);
    must(ls_body_set_pose(world, ball, ls_position_from_doubles(0, 50, 0), (ls_quat){0, 0, 0, 1}));
    run_steps(world, 1);
    ck_assert_uint_eq(stats_of(world).contacts, 0);
    ls_world_destroy(world);
    ls_asset_release(mesh);
}
END_TEST

START_TEST(a_shape_that_is_resized_moved_or_retyped_carries_its_sleeping_load_to_the_new_height)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    const ls_body stand = add_solid(world, body_at(_i % 2 ? LS_BODY_DYNAMIC : LS_BODY_STATIC, 0, 0.5, 0), unit_cube());
    const ls_body load = add_dynamic(world, ls_shape_box(0.2f, 0.2f, 0.2f), 0, 1.2, 0);
    run_steps(world, 60);
    ls_shape_def def = _i / 2 == 0   ? ls_shape_box(0.5f, 0.6f, 0.5f)
                       : _i / 2 == 1 ? unit_cube()
                                     : ls_shape_cylinder(0.5f, 0.4f);
    if (_i / 2 == 1) def.position.y = -0.1f;
    must(ls_shape_set(world, (ls_shape){stand, 1}, &def));
    run_steps(world, 120);
    const double tops[] = {1.1, 1.2, 0.9, 1, 0.9, 0.8};
    ck_assert_double_eq_tol(position_of(world, load).y, tops[_i] + 0.2, 0.005);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_edit_moves_what_lay_there_wakes_nothing_far_off_and_is_rolled_back, 0, 3);
    tcase_add_test(tests, an_edit_with_one_bad_height_or_out_of_the_field_changes_nothing);
    tcase_add_loop_test(tests, every_shape_rests_on_a_height_field_and_reports_it_once, 0, 6);
    tcase_add_loop_test(tests, a_ball_settles_in_a_mesh_funnel_at_any_scale_and_mirrored, 0, 2);
    tcase_add_loop_test(tests, a_shape_that_is_resized_moved_or_retyped_carries_its_sleeping_load_to_the_new_height, 0,
                        6);
}
