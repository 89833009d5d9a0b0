/* Arrangements whose manifolds are known: exact alignments, coincidences and extremes of scale. */
#include "core/geometry/epa.h"
#include "support/suite.h"
#include "unit/geometry/solids.h"

static const ls_vec3 up = {0.0f, 1.0f, 0.0f};
static ls_asset *cube_asset;

/* A unit cube as a box, or as a hull. */
static ls_geometry cube(bool as_hull)
{
    return as_hull ? hull_of(cube_asset) : box_of(0.5f, 0.5f, 0.5f);
}

static void cook_cube(void)
{
    cube_asset = cook_box(vec3_all(0.5f), pose_at(0, 0, 0));
}

static void release_cube(void)
{
    ls_asset_release(cube_asset);
}

static bool is_near(ls_vec3 a, ls_vec3 b, float allowed)
{
    return vec3_length(vec3_sub(a, b)) <= allowed;
}

/* The manifold has these points, in any order. */
static void expect_points(const ls_manifold *manifold, const ls_vec3 *points, uint32_t count, float allowed)
{
    if (manifold->point_count != count) ck_abort_msg("%u points, not %u", manifold->point_count, count);
    for (uint32_t i = 0; i < count; ++i) {
        bool found = false;
        for (uint32_t k = 0; k < count; ++k) found |= is_near(manifold->points[k], points[i], allowed);
        EXPECT(found);
    }
}

static ls_pose shaken(ls_pose pose, float amount)
{
    const ls_vec3 position = vec3_add(pose.position, random_vector(-amount, amount));
    return pose_of(position, quat_normalize(quat_mul(random_turn(amount), pose.rotation)));
}

/* Loop 0 is two boxes, 1 a box and a hull, and 2 two hulls. */
static placed_pair cubes(int loop, ls_pose pose_b)
{
    return (placed_pair){cube(loop == 2), cube(loop >= 1), pose_at(0, 0, 0), pose_b};
}

START_TEST(aligned_cubes_keep_four_corners_and_one_feature_while_shaken)
{
    for (uint32_t side = 0; side < 6; ++side) {
        const float sign = side % 2 ? -1.0f : 1.0f;
        const ls_vec3 normal = vec3_of(side / 2 == 0 ? sign : 0, side / 2 == 1 ? sign : 0, side / 2 == 2 ? sign : 0);
        ls_vec3 corners[8];
        for (uint32_t i = 0, count = 0; i < 8; ++i) {
            corners[count] = box_corner(vec3_all(0.5f), i);
            count += vec3_dot(corners[count], normal) > 0.0f;
        }
        uint32_t feature = 0, first = 0;
        for (uint32_t step = 0; step < 200; ++step) {
            const placed_pair pair = cubes(_i, shaken(pose_of(normal, quat_identity()), step ? 1e-4f : 0.0f));
            const ls_manifold manifold = collide_with(&pair, MARGIN, &feature);
            if (step == 0) first = feature;
            EXPECT(feature == first && is_near(manifold.normal, normal, 2e-4f));
            expect_points(&manifold, corners, 4, step ? 1e-3f : 0.0f);
        }
    }
}
END_TEST

START_TEST(a_slightly_twisted_cube_rests_on_its_corners)
{
    const ls_vec3 corners[4] = {{-0.5f, 0.5f, -0.5f}, {0.5f, 0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}, {-0.5f, 0.5f, 0.5f}};
    uint32_t feature = 0;
    for (uint32_t step = 0; step < 500; ++step) {
        const ls_pose twisted = pose_of(up, turn_about(up, random_between(-0.02f, 0.02f)));
        const placed_pair pair = cubes(_i, shaken(twisted, step % 2 ? 1e-3f : 1e-5f));
        const ls_manifold manifold = collide_with(&pair, MARGIN, &feature);
        expect_points(&manifold, corners, 4, 0.02f);
    }
}
END_TEST

START_TEST(cubes_that_share_an_edge_touch_at_its_ends)
{
    const ls_vec3 ends[2] = {{0.5f, 0.5f, -0.5f}, {0.5f, 0.5f, 0.5f}};
    uint32_t feature = 0;
    ls_vec3 first = up;
    for (uint32_t step = 0; step < 200; ++step) {
        const placed_pair pair = cubes(_i, shaken(pose_at(1, 1, 0), step ? 1e-5f : 0.0f));
        const ls_manifold manifold = collide_with(&pair, MARGIN, &feature);
        if (step == 0) first = manifold.normal;
        EXPECT(is_near(manifold.normal, first, 1e-4f) && fabsf(first.x + first.y - 1.0f) < 1e-6f);
        expect_points(&manifold, ends, 2, 1e-4f);
    }
}
END_TEST

START_TEST(cubes_with_parallel_edges_apart_get_two_speculative_points)
{
    const ls_vec3 ends[2] = {{0.505f, 0.505f, -0.2f}, {0.505f, 0.505f, 0.5f}};
    uint32_t feature = 0;
    const placed_pair pair = cubes(_i, pose_at(1.01f, 1.01f, 0.3f));
    const ls_manifold manifold = collide_with(&pair, MARGIN, &feature);
    expect_points(&manifold, ends, 2, 1e-5f);
    ck_assert_float_eq_tol(deepest_of(&manifold), 0.01f * sqrtf(2.0f), 1e-6f);
}
END_TEST

/* The overlap is a regular octagon, whose largest quadrilateral is the square on every other corner. */
START_TEST(a_cube_turned_on_another_rests_on_a_steady_square)
{
    uint32_t feature = 0;
    ls_manifold first = {0};
    for (uint32_t step = 0; step < 200; ++step) {
        const placed_pair pair = cubes(_i, shaken(pose_of(vec3_of(0, 0.999f, 0), turn_about(up, PI / 4)), 1e-5f));
        const ls_manifold manifold = collide_with(&pair, MARGIN, &feature);
        if (step == 0) first = manifold;
        expect_points(&manifold, first.points, 4, 1e-4f);
    }
    const float diagonal = 1.0f / cosf((float)PI / 8);
    ck_assert_float_eq_tol(vec3_length(vec3_sub(first.points[0], first.points[1])), diagonal, 1e-3f);
    ck_assert_float_eq_tol(vec3_length(vec3_sub(first.points[2], first.points[3])), diagonal, 1e-3f);
}
END_TEST

START_TEST(a_thin_hull_rests_on_its_lower_face)
{
    for (uint32_t i = 0; i < 50; ++i) {
        ls_asset *coin = cook_prism(4 + i, 0.3f, 0.002f);
        const ls_manifold manifold =
            collide(hull_of(coin), shaken(pose_at(0, 0.002f, 0), 1e-5f), plane_of(), pose_at(0, 0, 0));
        EXPECT(manifold.point_count == 4);
        for (uint32_t k = 0; k < 4; ++k) EXPECT(fabsf(manifold.separations[k]) < 1e-4f);
        ls_asset_release(coin);
    }
}
END_TEST

static ls_pose lying_along_x(float x, float y, float z)
{
    return pose_of(vec3_of(x, y, z), turn_about(vec3_of(0, 0, 1), PI / 2));
}

START_TEST(a_lying_capsule_has_a_point_at_each_end_of_its_support)
{
    const ls_geometry capsule = capsule_of(0.1f, 0.4f);
    const ls_vec3 whole[2] = {{-0.4f, 0.5f, 0}, {0.4f, 0.5f, 0}}, part[2] = {{-0.1f, 0.5f, 0}, {0.5f, 0.5f, 0}};
    const ls_vec3 on_edge[2] = {{-0.1f, 0.5f, 0.5f}, {0.5f, 0.5f, 0.5f}};
    for (uint32_t i = 0; i < 200; ++i) {
        const float shake = i < 2 ? 0.0f : 1e-5f;
        ls_manifold manifold =
            collide(capsule, shaken(lying_along_x(0, 0.6f, 0), shake), cube(i % 2), pose_at(0, 0, 0));
        expect_points(&manifold, whole, 2, 1e-4f);
        manifold = collide(capsule, shaken(lying_along_x(0.3f, 0.6f, 0), shake), cube(i % 2), pose_at(0, 0, 0));
        expect_points(&manifold, part, 2, 1e-4f);
        manifold = collide(capsule, shaken(lying_along_x(0.3f, 0.58f, 0.56f), shake), cube(i % 2), pose_at(0, 0, 0));
        expect_points(&manifold, on_edge, 2, 1e-4f);
        manifold = collide(capsule, shaken(lying_along_x(0.3f, 0.6f, 0), shake), capsule_of(0.2f, 0.5f),
                           lying_along_x(0, 0.3f, 0));
        expect_points(&manifold, part, 2, 1e-4f);
        manifold = collide(capsule, shaken(lying_along_x(0, 0.6f, 0), shake), plane_of(), pose_at(0, 0.5f, 0));
        expect_points(&manifold, whole, 2, 1e-4f);
    }
}
END_TEST

/* Each solid is one metre thick at its thinnest, so two with one centre and one rotation are one metre deep. */
START_TEST(coincident_centres_give_a_valid_normal_and_the_full_depth)
{
    const ls_geometry solids[4] = {sphere_of(0.5f), capsule_of(0.5f, 0.25f), cube(false), cube(true)};
    for (uint32_t i = 0; i < 16 * 20; ++i) {
        const ls_pose pose = pose_of(vec3_all(0.0f), i < 16 ? quat_identity() : random_rotation());
        if (i / 4 % 4 > i % 4) continue;
        const ls_manifold manifold = collide(solids[i / 4 % 4], pose, solids[i % 4], pose);
        ck_assert_float_eq_tol(deepest_of(&manifold), -1.0f, 1e-5f);
    }
}
END_TEST

/* Floats near 5,000 are 0.5 mm apart, and those near a million 6 cm. */
START_TEST(a_small_solid_keeps_its_precision_on_a_huge_box_or_a_distant_plane)
{
    ls_asset *rock = cook_rock(16, vec3_all(0.025f));
    const ls_geometry smalls[4] = {sphere_of(0.025f), capsule_of(0.01f, 0.015f), box_of(0.02f, 0.01f, 0.025f),
                                   hull_of(rock)};
    const ls_geometry huge = box_of(5000, 5000, 5000);
    for (uint32_t i = 0; i < 800; ++i) {
        const ls_geometry small = smalls[i % 4];
        const ls_quat rotation = i % 8 < 4 ? random_rotation() : random_turn(1e-3f);
        const float depth = random_between(-1e-4f, 1e-4f),
                    height = -ls_geometry_bounds(&small, rotation).lower.y - depth;
        const ls_pose pose = pose_of(vec3_of(0.01f, height, 0.02f), rotation);
        const ls_quat yaw = turn_about(up, random_between(0.0f, 6.0f));
        const ls_quat quarter = turn_about(vec3_of(0, 0, 1), PI / 2);
        const ls_pose ground = pose_of(vec3_of(3123.7f, -5000, -1777.3f), i % 3 ? yaw : quarter);
        const bool small_first = small.type <= LS_SHAPE_BOX;
        const ls_manifold on_box =
            small_first ? collide(small, pose, huge, ground) : collide(huge, ground, small, pose);
        EXPECT(fabsf(deepest_of(&on_box) + depth) < 2e-5f && fabsf(on_box.normal.y) > 0.999999f);
        const ls_manifold on_plane = collide(small, pose, plane_of(), pose_of(vec3_of(1e6f, 0, -7e5f), yaw));
        EXPECT(fabsf(deepest_of(&on_plane) + depth) < 1e-5f);
    }
    const ls_pose wall = pose_of(vec3_of(0, 1e6f, 1e6f), turn_about(vec3_of(0, 0, 1), PI / 2));
    const ls_manifold on_wall = collide(smalls[0], pose_at(-0.024f, 0, 0), plane_of(), wall);
    ck_assert_float_eq_tol(deepest_of(&on_wall), -0.001f, 1e-7f);
    ls_asset_release(rock);
}
END_TEST

START_TEST(the_gap_of_a_pair_apart_is_most_of_its_distance)
{
    const ls_geometry solids[5] = {sphere_of(0.5f), capsule_of(0.25f, 0.25f), cube(false), cube(true), plane_of()};
    for (uint32_t a = 0; a < 4; ++a) {
        for (uint32_t b = a; b < 5; ++b) {
            const ls_manifold manifold =
                collide(solids[a], pose_at(0, 0, 0), solids[b], pose_at(0, b < 4 ? -1.3f : -0.8f, 0));
            EXPECT(manifold.point_count == 0 && manifold.gap > 0.2f && manifold.gap <= 0.3f);
        }
    }
}
END_TEST

/* Their rims cross at 254 corners and more, which fills the clipper. */
START_TEST(prisms_of_the_most_sides_stack_on_four_wide_points)
{
    ls_asset *prism = cook_prism(127, 0.5f, 0.5f);
    const ls_pose above = pose_of(vec3_of(0, 0.999f, 0), turn_about(up, PI / 127));
    const ls_manifold manifold = collide(hull_of(prism), pose_at(0, 0, 0), hull_of(prism), above);
    ck_assert_uint_eq(manifold.point_count, 4);
    ck_assert(vec3_length(vec3_sub(manifold.points[0], manifold.points[1])) > 0.95f);
    ck_assert(vec3_length(vec3_sub(manifold.points[2], manifold.points[3])) > 0.95f);
    ls_asset_release(prism);
}
END_TEST

static ls_distance general_distance(const placed_pair *pair)
{
    ls_convex a, b;
    convex_place(&a, &pair->a, &pair->pose_a);
    convex_place(&b, &pair->b, &pair->pose_b);
    return convex_separation(&a, &b, up);
}

START_TEST(gjk_and_epa_find_the_separation_of_aligned_cubes)
{
    for (uint32_t i = 0; i < 2000; ++i) {
        ls_vec3 offset = random_vector(-1.5f, 1.5f);
        if (i % 2) offset = vec3_scale(vec3_of(roundf(2 * offset.x), roundf(2 * offset.y), roundf(2 * offset.z)), 0.5f);
        const ls_vec3 room = vec3_sub(vec3_abs(offset), vec3_all(1.0f));
        const float expected = fminf(vec3_highest(room), 0.0f) + vec3_length(vec3_max(room, vec3_all(0.0f)));
        placed_pair pair = cubes(_i, pose_at(0, 0, 0));
        pair.pose_a.rotation = pair.pose_b.rotation = i % 4 < 2 ? quat_identity() : random_rotation();
        pair.pose_b.position = quat_rotate(pair.pose_a.rotation, offset);
        EXPECT(fabsf(general_distance(&pair).separation - expected) < 1e-5f);
    }
}
END_TEST

/* Concentric balls are nearly as deep in every direction, so the search cannot finish. */
START_TEST(epa_out_of_scratch_gives_the_true_depth_along_its_normal)
{
    ls_asset *ball = cook_rock(255, vec3_all(0.5f));
    const placed_pair pair = {hull_of(ball), hull_of(ball), pose_at(0, 0, 0),
                              pose_of(vec3_all(0.0f), random_rotation())};
    const ls_distance found = general_distance(&pair);
    const ls_vec3 back = quat_unrotate(pair.pose_b.rotation, vec3_neg(found.normal));
    ck_assert_float_eq_tol(-found.separation, hull_extent(pair.a.hull, found.normal) + hull_extent(pair.b.hull, back),
                           1e-5f);
    ck_assert(found.separation >= -1.0f && found.separation < -0.9f);
    ls_asset_release(ball);
}
END_TEST

/* Each hull holds the ball that touches its nearest face, and lies within the ball that its vertices are on. */
START_TEST(large_hulls_deep_in_each_other_part_as_balls_do)
{
    ls_asset *ball = cook_rock(255, vec3_all(0.5f));
    const ls_geometry solid = hull_of(ball);
    float inner = 0.5f;
    for (uint32_t i = 0; i < solid.hull->face_count; ++i) inner = fminf(inner, solid.hull->offsets[i]);
    for (uint32_t i = 0; i < 40; ++i) {
        const float distance = random_between(0.1f, 0.85f);
        const ls_vec3 offset = vec3_scale(random_direction(), distance);
        const ls_manifold manifold = collide(solid, pose_at(0, 0, 0), solid, pose_of(offset, random_rotation()));
        EXPECT(deepest_of(&manifold) >= distance - 1.0f && deepest_of(&manifold) <= distance - 2.0f * inner);
        EXPECT(vec3_dot(manifold.normal, offset) > 0.0f);
    }
    ls_asset_release(ball);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, cook_cube, release_cube);
    tcase_add_loop_test(tests, aligned_cubes_keep_four_corners_and_one_feature_while_shaken, 0, 3);
    tcase_add_loop_test(tests, a_slightly_twisted_cube_rests_on_its_corners, 0, 3);
    tcase_add_loop_test(tests, cubes_that_share_an_edge_touch_at_its_ends, 0, 3);
    tcase_add_loop_test(tests, cubes_with_parallel_edges_apart_get_two_speculative_points, 0, 3);
    tcase_add_loop_test(tests, a_cube_turned_on_another_rests_on_a_steady_square, 0, 3);
    tcase_add_test(tests, a_thin_hull_rests_on_its_lower_face);
    tcase_add_test(tests, a_lying_capsule_has_a_point_at_each_end_of_its_support);
    tcase_add_test(tests, coincident_centres_give_a_valid_normal_and_the_full_depth);
    tcase_add_test(tests, a_small_solid_keeps_its_precision_on_a_huge_box_or_a_distant_plane);
    tcase_add_test(tests, the_gap_of_a_pair_apart_is_most_of_its_distance);
    tcase_add_test(tests, prisms_of_the_most_sides_stack_on_four_wide_points);
    tcase_add_loop_test(tests, gjk_and_epa_find_the_separation_of_aligned_cubes, 0, 3);
    tcase_add_test(tests, large_hulls_deep_in_each_other_part_as_balls_do);
    tcase_add_test(tests, epa_out_of_scratch_gives_the_true_depth_along_its_normal);
}
