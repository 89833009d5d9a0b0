#include "core/geometry/cast/impact.h"
#include "core/world/query_check.h"
#include "support/suite.h"
#include "unit/geometry/cast/figures.h"

#define TOLERANCE 1e-3f
#define ROUNDING 2e-5

static ls_path path_from(float x, float y, float z)
{
    return (ls_path){.start = pose_at(x, y, z), .shape = pose_at(0, 0, 0)};
}

static ls_impact_query query_of(const ls_geometry *a, ls_path path_a, const ls_geometry *b)
{
    return (ls_impact_query){a, b, path_a, path_from(0, 0, 0), .tolerance = TOLERANCE, .max_fraction = 1.0f};
}

/* Eight by eight squares of a metre in the plane y = 0, facing up. The caller releases the asset. */
static ls_geometry flat_ground(ls_asset **asset)
{
    enum { SAMPLES = 9 };
    const float heights[SAMPLES * SAMPLES] = {0};
    const ls_height_field_def def = {sizeof def, SAMPLES, SAMPLES, 1.0f, 1.0f, heights, NULL};
    EXPECT(ls_height_field_create(&def, NULL, asset, NULL) == LS_OK);
    return (ls_geometry){.type = LS_SHAPE_HEIGHT_FIELD, .surface = ls_asset_surface(*asset, LS_SHAPE_HEIGHT_FIELD)};
}

static ls_geometry one_triangle(ls_asset **asset)
{
    const ls_vec3 corners[3] = {{-3, 0, -3}, {0, 0, 4}, {3, 0, -3}};
    const uint32_t indices[3] = {0, 1, 2};
    const uint8_t material = 7;
    const ls_mesh_def def = {sizeof def, 3, corners, indices, &material, 1};
    EXPECT(ls_mesh_create(&def, NULL, asset, NULL) == LS_OK);
    return (ls_geometry){.type = LS_SHAPE_MESH, .surface = ls_asset_surface(*asset, LS_SHAPE_MESH)};
}

static point spun(point p, ls_vec3 turn, double fraction)
{
    const double angle = length(point_of(turn));
    if (angle == 0) return p;
    const point axis = times(1 / angle, point_of(turn)), across = cross(axis, p);
    return plus(plus(p, sin(angle * fraction), across), 1 - cos(angle * fraction), cross(axis, across));
}

static figure carried(figure f, const ls_path *path, double fraction)
{
    figure_place(&f, (point){0, 0, 0}, path->start.rotation);
    f.origin = plus(plus(spun(f.origin, path->turn, fraction), 1, point_of(path->start.position)), fraction,
                    point_of(path->displacement));
    for (int i = 0; i < 3; ++i) f.axes[i] = spun(f.axes[i], path->turn, fraction);
    return f;
}

static ls_path random_path(const figure *f, ls_geometry *geometry, float spread)
{
    ls_path path = {.start.position = random_vector(-spread, spread)};
    path.start.rotation = random_rotation();
    EXPECT(ls_read_geometry(&f->def, geometry, &path.shape, NULL) == LS_OK);
    path.displacement = vec3_add_scaled(random_vector(-0.5f, 0.5f), path.start.position, -1.5f);
    if (random_bits() % 4) path.turn = random_vector(-1.2f, 1.2f);
    return path;
}

/* A triangle is followed only while A's centre stays in front of it. */
static void expect_clear_until(const figure *a, const figure *b, const ls_impact_query *query, double end)
{
    enum { SAMPLES = 10 };
    for (uint32_t index = 0; index < piece_count(b); ++index)
        for (int sample = 0; sample <= SAMPLES; ++sample) {
            const double fraction = end * sample / SAMPLES;
            const figure there = carried(*a, &query->path_a, fraction), whole = carried(*b, &query->path_b, fraction);
            figure piece;
            point normal;
            if (!figure_piece(&whole, index, &piece)) break;
            if (piece.type == TRIANGLE && height_over(&piece, figure_center(&there)) < 0.3) break;
            EXPECT(true_distance(&there, &piece, &normal) >= query->target - ROUNDING);
        }
}

static void expect_touching(const figure *a, const figure *b, const ls_impact_query *query, const ls_impact *impact)
{
    const figure there = carried(*a, &query->path_a, impact->fraction),
                 whole = carried(*b, &query->path_b, impact->fraction);
    figure piece;
    point normal;
    EXPECT(figure_piece(&whole, impact->triangle, &piece));
    const double distance = true_distance(&there, &piece, &normal);
    EXPECT(distance <= query->target + TOLERANCE + 5 * ROUNDING);
    EXPECT_NEAR(room_between(&there, &piece, point_of(impact->normal)), impact->separation, ROUNDING);
    EXPECT(distance_from(point_of(impact->point), &piece) < 5 * ROUNDING || impact->separation < 0);
    EXPECT(piece.type != TRIANGLE ||
           (height_over(&piece, figure_center(&there)) > 0 && impact->material == b->materials[impact->triangle]));
}

START_TEST(every_pair_is_clear_until_its_impact_and_touches_there)
{
    const int rounds = _i >= LS_SHAPE_MESH ? 120 : 600;
    int hits = 0, misses = 0;
    random_state = 100 + _i;
    for (int round = 0; round < rounds; ++round) {
        figure a = random_figure(round % CONVEX_TYPES), b = random_figure(_i);
        ls_geometry geometries[2];
        ls_impact_query query = query_of(&geometries[0], random_path(&a, &geometries[0], 3.0f), &geometries[1]);
        query.path_b = random_path(&b, &geometries[1], 0.5f);
        query.target = random_between(0.0f, 0.02f);
        const ls_impact impact = ls_time_of_impact(&query);
        EXPECT(impact.kind != LS_IMPACT_UNRESOLVED);
        if (impact.kind != LS_IMPACT_AT_START) expect_clear_until(&a, &b, &query, impact.fraction);
        if (impact.kind != LS_IMPACT_NONE) expect_touching(&a, &b, &query, &impact);
        hits += impact.kind == LS_IMPACT_HIT;
        misses += impact.kind == LS_IMPACT_NONE;
        figure_free(&a);
        figure_free(&b);
    }
    ck_assert_msg(hits > rounds / 10 && misses > 5, "%d hits and %d misses", hits, misses);
}
END_TEST

START_TEST(a_small_fast_ball_always_hits_a_thin_wall_or_one_triangle)
{
    ls_asset *asset;
    const ls_geometry ball = sphere_of(0.025f), walls[2] = {box_of(3, 0.01f, 3), one_triangle(&asset)};
    const float top = _i ? 0.0f : 0.01f, step = 500.0f / 60;
    for (int round = 0; round < 2000; ++round) {
        const float height = random_between(0.1f, 8.0f);
        ls_impact_query query = query_of(&ball, path_from(random_between(-0.5f, 0.5f), height, 0), &walls[_i]);
        query.path_a.displacement = vec3_of(0, -step, random_between(-0.5f, 0.5f));
        query.path_a.turn = random_vector(-1.0f, 1.0f);
        query.target = round % 2 ? -0.005f : 0.0f;
        const ls_impact impact = ls_time_of_impact(&query);
        EXPECT(impact.kind == LS_IMPACT_HIT && impact.normal.y < -0.9999f && impact.material == (_i ? 7U : 0U));
        EXPECT_NEAR(height - impact.fraction * step - 0.025 - top, query.target + TOLERANCE / 2, TOLERANCE / 2);
    }
    ls_asset_release(asset);
}
END_TEST

START_TEST(a_triangle_is_not_hit_from_behind)
{
    ls_asset *asset;
    const ls_geometry ball = sphere_of(0.1f), triangle = one_triangle(&asset);
    ls_impact_query query = query_of(&ball, path_from(0, -2, 0), &triangle);
    query.path_a.displacement.y = 4;
    ck_assert_int_eq(ls_time_of_impact(&query).kind, LS_IMPACT_NONE);
    ls_asset_release(asset);
}
END_TEST

/* Neither end of the path touches, and the centre of mass stands still. */
START_TEST(a_spinning_rod_and_a_swung_ball_hit_what_they_pass)
{
    const ls_geometry rod = capsule_of(0.005f, 1.0f), ball = sphere_of(0.005f), post = capsule_of(0.005f, 3.0f);
    for (int round = 0; round < 1000; ++round) {
        const double angle = random_between(0.3f, 1.7f), out = round % 2 ? 1.0 : random_between(0.05f, 0.99f);
        ls_impact_query query = query_of(round % 2 ? &ball : &rod, path_from(0, 0, 0), &post);
        query.path_a.shape.position.y = round % 2 ? 1.0f : 0.0f;
        query.path_a.turn.z = 2.0f;
        query.path_b.start = pose_of(vec3_of((float)(-out * sin(angle)), (float)(out * cos(angle)), 0),
                                     turn_about(vec3_of(1, 0, 0), PI / 2));
        const ls_impact impact = ls_time_of_impact(&query);
        EXPECT(impact.kind == LS_IMPACT_HIT);
        EXPECT_NEAR(out * sin(angle - 2.0 * impact.fraction), 0.01 + TOLERANCE / 2, TOLERANCE / 2);
    }
}
END_TEST

START_TEST(what_slides_or_rolls_just_above_the_target_hits_nothing)
{
    ls_asset *asset;
    const ls_geometry floors[3] = {box_of(50, 1, 50), plane_of(), flat_ground(&asset)};
    const ls_path places[3] = {path_from(0, -1, 0), path_from(0, 0, 0), path_from(-4, 0, -4)};
    const ls_geometry wheel = {.type = LS_SHAPE_CYLINDER, .radius = 0.5f, .half_extents = {0, 0.2f, 0}};
    const ls_geometry movers[4] = {box_of(0.5f, 0.5f, 0.5f), sphere_of(0.5f), capsule_of(0.5f, 1), wheel};
    for (int i = 0; i < 8; ++i) {
        const float height = i < 4 ? 0.002f : -0.002f;
        ls_impact_query query = query_of(&movers[i % 4], path_from(-3, 0.5f + height, 0.3f), &floors[_i]);
        query.path_b = places[_i];
        query.path_a.start.rotation = turn_about(vec3_of(1, 0, 0), PI / 2);
        query.path_a.displacement.x = 6;
        query.path_a.turn = i % 4 ? vec3_of(0, 0, -2) : vec3_of(0, 2, 0);
        query.target = height - 0.002f;
        ck_assert_int_eq(ls_time_of_impact(&query).kind, LS_IMPACT_NONE);
    }
    ls_asset_release(asset);
}
END_TEST

START_TEST(a_start_within_the_target_is_said_or_else_sinks_a_little_further)
{
    const ls_geometry ball = sphere_of(0.5f), floor = plane_of();
    ls_impact_query query = query_of(&ball, path_from(0, 0.49f, 0), &floor);
    query.path_a.displacement.y = -1;
    const ls_impact start = ls_time_of_impact(&query);
    ck_assert(start.kind == LS_IMPACT_AT_START && start.fraction == 0.0f);
    EXPECT_NEAR(start.separation, -0.01, 1e-6);
    query.sink = 0.02f;
    EXPECT_NEAR(ls_time_of_impact(&query).fraction, 0.02 - TOLERANCE / 2, TOLERANCE / 2);
    query.path_a.displacement = vec3_of(5, 0, 0);
    ck_assert_int_eq(ls_time_of_impact(&query).kind, LS_IMPACT_NONE);
}
END_TEST

START_TEST(a_target_deeper_than_a_thin_solid_is_raised)
{
    ls_asset *asset;
    const ls_geometry grain = sphere_of(0.002f), triangle = one_triangle(&asset);
    ls_impact_query query = query_of(&grain, path_from(0, 1, 0), &triangle);
    query.path_a.displacement.y = -2;
    query.target = -0.01f;
    ck_assert_int_eq(ls_time_of_impact(&query).kind, LS_IMPACT_HIT);
    query.max_fraction = 0.4f;
    ck_assert_int_eq(ls_time_of_impact(&query).kind, LS_IMPACT_NONE);
    ls_asset_release(asset);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_pair_is_clear_until_its_impact_and_touches_there, 0, SHAPE_TYPES);
    tcase_add_loop_test(tests, a_small_fast_ball_always_hits_a_thin_wall_or_one_triangle, 0, 2);
    tcase_add_test(tests, a_triangle_is_not_hit_from_behind);
    tcase_add_test(tests, a_spinning_rod_and_a_swung_ball_hit_what_they_pass);
    tcase_add_loop_test(tests, what_slides_or_rolls_just_above_the_target_hits_nothing, 0, 3);
    tcase_add_test(tests, a_start_within_the_target_is_said_or_else_sinks_a_little_further);
    tcase_add_test(tests, a_target_deeper_than_a_thin_solid_is_raised);
}
