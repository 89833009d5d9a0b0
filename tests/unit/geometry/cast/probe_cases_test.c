/* The cases that chance never produces and games always do: along axes, through edges, touching, huge and far. */
#include "support/suite.h"
#include "unit/geometry/cast/figures.h"

static const ls_position origin = {0, 0, 0};

static ls_position at(double x, double y, double z)
{
    return ls_position_from_doubles(x, y, z);
}

static bool hits(ls_shape_def shape, ls_query query, ls_hit *hit)
{
    uint32_t count = 0;
    EXPECT(ls_shape_query(&shape, origin, quat_identity(), &query, hit, 1, &count, NULL) == LS_OK);
    return count > 0;
}

/* Each reaches from -1 to 1 along Y. */
static ls_shape_def upright(uint32_t type)
{
    ls_shape_def def = ls_shape_default(type);
    def.radius = type == LS_SHAPE_CAPSULE ? 0.5f : 1.0f;
    def.half_height = type == LS_SHAPE_CAPSULE ? 0.5f : 1.0f;
    def.half_extents = vec3_all(1.0f);
    if (type == LS_SHAPE_HULL) def.asset = cook_box(def.half_extents, pose_at(0, 0, 0));
    return def;
}

/* Flat, and from 0 to 8 along X and Z. */
static ls_shape_def flat_field(void)
{
    const float heights[9 * 9] = {0};
    const ls_height_field_def field = {sizeof field, 9, 9, 1.0f, 1.0f, heights, NULL};
    ls_shape_def def = ls_shape_default(LS_SHAPE_HEIGHT_FIELD);
    EXPECT(ls_height_field_create(&field, NULL, &def.asset, NULL) == LS_OK);
    return def;
}

START_TEST(rays_along_the_axis_meet_the_ends_from_any_distance)
{
    const ls_shape_def shape = upright(_i);
    const double distances[] = {1.5, 100, 1e4};
    ls_hit hit;
    for (int i = 0; i < 6; ++i) {
        const float side = i % 2 ? -1.0f : 1.0f;
        const double from = distances[i / 2];
        ck_assert(hits(shape, ls_query_ray(at(0, side * from, 0), vec3_of(0, -side * 1e9f, 0)), &hit));
        EXPECT_NEAR(hit.distance, from - 1, 2e-7 * from);
        EXPECT_NEAR(hit.normal.y, side, 1e-6);
        ck_assert(!hits(shape, ls_query_ray(at(0, side * from, 0), vec3_of(0, side, 0)), &hit));
        ck_assert(!hits(shape, ls_query_ray(at(1.01, side * from, 0), vec3_of(0, -side * 1e9f, 0)), &hit));
    }
    ls_asset_release(shape.asset);
}
END_TEST

START_TEST(a_start_inside_is_a_hit_at_once_unless_it_is_skipped)
{
    const ls_shape_def shape = upright(_i), ball = ls_shape_sphere(0.25f);
    ls_query queries[] = {ls_query_ray(at(0, -0.9, 0), vec3_of(3, 0, 0)), ls_query_ray(at(0, -0.9, 0), vec3_all(0)),
                          ls_query_sweep(&ball, at(0, -0.9, 0), vec3_of(3, 0, 0)),
                          ls_query_sweep(&ball, at(0, -0.9, 0), vec3_all(0))};
    for (int i = 0; i < 4; ++i) {
        ls_hit hit;
        ck_assert(hits(shape, queries[i], &hit) && hit.started_inside && hit.fraction == 0 && hit.distance == 0);
        EXPECT_NEAR(hit.depth, i < 2 ? 0 : 0.35, 1e-4);
        queries[i].flags = LS_QUERY_SKIP_STARTED_INSIDE;
        ck_assert(!hits(shape, queries[i], &hit));
    }
    ls_asset_release(shape.asset);
}
END_TEST

START_TEST(a_ray_parallel_to_a_cones_side_enters_the_other_side)
{
    ls_hit hit;
    ck_assert(hits(upright(LS_SHAPE_CONE), ls_query_ray(at(-1.5, 2, 0), vec3_of(2, -4, 0)), &hit));
    EXPECT_NEAR(hit.fraction, 0.5, 1e-6);
    ck_assert(!hits(upright(LS_SHAPE_CONE), ls_query_ray(at(-0.4, 2, 0), vec3_of(2, -4, 0)), &hit));
}
END_TEST

START_TEST(no_ray_slips_through_an_edge_or_a_corner)
{
    for (int round = 0; round < 200; ++round) {
        figure ground = random_figure(LS_SHAPE_MESH);
        for (int ray = 0; ray < 50; ++ray) {
            const point corner = figure_point(&ground, ground.points[GRID + 1]);
            const point next = figure_point(&ground, ground.points[ray % 2 ? GRID + 2 : 2 * GRID]);
            const point aim = plus(corner, ray % 3 ? random_between(0, 0.9f) : 0, minus(next, corner));
            const point way =
                plus(point_of(random_vector(-0.2f, 0.2f)), ground.def.scale.y < 0 ? 3 : -3, ground.axes[1]);
            ls_hit hit;
            EXPECT(
                hits(ground.def,
                     ls_query_ray(position_at(plus(aim, -0.5, way)), vec3_of((float)way.x, (float)way.y, (float)way.z)),
                     &hit));
            EXPECT_NEAR(hit.fraction, 0.5, 1e-5);
        }
        figure_free(&ground);
    }
}
END_TEST

/* As a character does: drop, move to the hit, and go on from there. */
START_TEST(what_has_landed_can_slide_and_leave_but_not_sink)
{
    ls_shape_def floors[3] = {ls_shape_box(500, 1, 500), ls_shape_plane(), flat_field()};
    floors[0].position.y = -1;
    const ls_shape_def mover = upright(_i);
    for (int round = 0; round < 150; ++round) {
        const ls_shape_def floor = floors[round % 3];
        ls_query query = ls_query_sweep(&mover, at(random_between(2, 6), random_between(2, 9), 4), vec3_of(0, -20, 0));
        if (round % 2) query.rotation = random_rotation();
        figure landed = figure_of(mover);
        if (_i == LS_SHAPE_HULL) landed.type = LS_SHAPE_BOX;
        ls_hit hit;
        EXPECT(hits(floor, query, &hit) && !hit.started_inside && hit.normal.y > 0.9999f);
        query.position = ls_position_offset(query.position, vec3_scale(query.travel, hit.fraction));
        figure_place(&landed, point_at(query.position), query.rotation);
        EXPECT_NEAR(support(&landed, (point){0, -1, 0}).y, 0, 1e-4);
        EXPECT(hits(floor, query, &hit) && !hit.started_inside && hit.distance < 1e-4f);
        query.travel = vec3_of(random_between(-2, 2), round % 5 ? 0.0f : 0.1f, random_between(-2, 2));
        EXPECT(!hits(floor, query, &hit));
    }
    ls_asset_release(floors[2].asset);
    ls_asset_release(mover.asset);
}
END_TEST

START_TEST(a_long_sweep_stops_as_precisely_as_a_float_tells_its_length)
{
    const ls_shape_def mover = upright(_i);
    ls_hit hit;
    ck_assert(hits(ls_shape_box(0.01f, 5, 5), ls_query_sweep(&mover, at(-1000, 0, 0), vec3_of(1e9f, 0, 0)), &hit));
    EXPECT_NEAR(hit.distance, 1000 - 0.01 - mover.radius, 3e-4);
    ck_assert(hits(ls_shape_box(0.01f, 5, 5), ls_query_sweep(&mover, at(-2, 0, 0), vec3_of(1e9f, 0, 0)), &hit));
    EXPECT_NEAR(hit.distance, 2 - 0.01 - mover.radius, 1e-5);
    ls_asset_release(mover.asset);
}
END_TEST

START_TEST(the_closest_point_is_found_from_the_very_centre_and_from_afar)
{
    const ls_shape_def shape = upright(_i), field = flat_field();
    const double inner = _i == LS_SHAPE_CONE ? 1 / sqrt(5) : shape.radius;
    ls_hit hit;
    ck_assert(hits(shape, ls_query_closest_point(origin, 0), &hit));
    EXPECT_NEAR(hit.distance, -inner, 1e-3);
    EXPECT_NEAR(length(point_at(hit.point)), inner, 0.02);
    ck_assert(hits(shape, ls_query_closest_point(at(0, 1e4, 0), 1e9f), &hit));
    EXPECT_NEAR(hit.distance, 1e4 - 1, 2e-3);
    ck_assert(hits(field, ls_query_closest_point(at(3.25, -30, 2.25), 1e9f), &hit) && hit.triangle == 2 * (2 * 8 + 3));
    ls_asset_release(shape.asset);
    ls_asset_release(field.asset);
}
END_TEST

START_TEST(a_box_on_a_floor_has_a_contact_at_each_corner)
{
    const ls_shape_def floor = ls_shape_plane(), box = ls_shape_box(1, 0.5f, 2);
    ls_query query = ls_query_overlap(&box, at(0, 0.49, 0));
    query.kind = LS_QUERY_CONTACTS;
    ls_hit found[8];
    uint32_t count;
    ck_assert(ls_shape_query(&floor, origin, quat_identity(), &query, found, 8, &count, NULL) == LS_OK && count == 4);
    for (int i = 0; i < 4; ++i) {
        EXPECT_NEAR(length(minus(point_at(found[i].point), (point){i < 2 ? -1 : 1, 0, i % 2 ? 2 : -2})), 0, 1e-6);
        EXPECT_NEAR(found[i].depth * found[i].normal.y, 0.01, 1e-6);
    }
}
END_TEST

static ls_shape_def random_solid(uint32_t type, float size)
{
    const ls_vec3 half = random_vector(0.1f * size, size);
    if (type == LS_SHAPE_BOX) return ls_shape_box(half.x, half.y, half.z);
    return type == LS_SHAPE_CONE ? ls_shape_cone(half.x, half.y) : ls_shape_cylinder(half.x, half.y);
}

/* Where they just touch, the simplex is at its flattest. */
START_TEST(round_solids_touch_where_a_sweep_leaves_them)
{
    static const uint32_t types[] = {LS_SHAPE_CYLINDER, LS_SHAPE_CONE, LS_SHAPE_BOX};
    for (uint32_t trial = 0; trial < 20000; ++trial) {
        const ls_shape_def mover = random_solid(types[trial % 2], 1);
        ls_shape_def ground = random_solid(types[trial / 2 % 3], random_between(0.5f, 5));
        ground.rotation = random_rotation();
        ls_query query = ls_query_sweep(&mover, at(0, 12, 0), vec3_of(0, -12, 0));
        query.rotation = random_rotation();
        ls_hit hit;
        EXPECT(hits(ground, query, &hit));
        ls_query still = ls_query_closest_point(at(0, 12 - (double)hit.distance, 0), 100);
        still.rotation = query.rotation;
        still.shapes = &mover;
        still.shape_count = 1;
        EXPECT(hits(ground, still, &hit) && hit.distance < 0.02f);
        still.kind = LS_QUERY_CONTACTS;
        still.max_distance = 0.02f;
        EXPECT(hits(ground, still, &hit));
    }
}
END_TEST

START_TEST(a_field_with_more_triangles_than_a_mesh_may_have_names_the_right_one)
{
    enum { SIDE = 2100, ROW = 2050, COLUMN = 10 };
    float *heights = calloc((size_t)SIDE * SIDE, sizeof *heights);
    const ls_height_field_def def = {sizeof def, SIDE, SIDE, 1, 1, heights, NULL};
    ls_asset *field = NULL;
    EXPECT(ls_height_field_create(&def, NULL, &field, NULL) == LS_OK);
    free(heights);
    const ls_shape_def ball = ls_shape_sphere(0.1f);
    const ls_position above = at(COLUMN + 0.25, 1, ROW + 0.25);
    const ls_vec3 down = {0, -2, 0};
    const ls_query queries[] = {ls_query_ray(above, down), ls_query_sweep(&ball, above, down)};
    for (int i = 0; i < 2; ++i) {
        ls_hit hit;
        EXPECT(hits(ls_shape_height_field(field), queries[i], &hit));
        ck_assert_uint_eq(hit.triangle / 2, ROW * (SIDE - 1) + COLUMN);
        ck_assert_uint_eq(hit.material, 0);
    }
    ls_asset_release(field);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rays_along_the_axis_meet_the_ends_from_any_distance, 0, CONVEX_TYPES);
    tcase_add_loop_test(tests, a_start_inside_is_a_hit_at_once_unless_it_is_skipped, 0, CONVEX_TYPES);
    tcase_add_test(tests, a_ray_parallel_to_a_cones_side_enters_the_other_side);
    tcase_add_test(tests, no_ray_slips_through_an_edge_or_a_corner);
    tcase_add_loop_test(tests, what_has_landed_can_slide_and_leave_but_not_sink, 0, CONVEX_TYPES);
    tcase_add_loop_test(tests, a_long_sweep_stops_as_precisely_as_a_float_tells_its_length, 0, CONVEX_TYPES);
    tcase_add_loop_test(tests, the_closest_point_is_found_from_the_very_centre_and_from_afar, 0, CONVEX_TYPES);
    tcase_add_test(tests, a_box_on_a_floor_has_a_contact_at_each_corner);
    tcase_add_test(tests, round_solids_touch_where_a_sweep_leaves_them);
    tcase_add_test(tests, a_field_with_more_triangles_than_a_mesh_may_have_names_the_right_one);
}
