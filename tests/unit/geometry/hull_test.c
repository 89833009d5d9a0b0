#include "support/suite.h"
#include "unit/geometry/reference.h"

enum { MOST_POINTS = 10000 };
static ls_vec3 cloud[MOST_POINTS];

/* The hull's vertices are input points, and no input point is more than `allowed` outside it. */
static void expect_hull_of_cloud(const ls_asset *asset, uint32_t count, double allowed)
{
    static solid hull;
    const ls_geometry geometry = hull_of(asset);
    solid_place(&hull, &geometry, pose_at(0, 0, 0));
    EXPECT(hull.vertex_count + hull.face_count == hull.edge_count + 2);
    for (uint32_t vertex = 0; vertex < hull.vertex_count; ++vertex) {
        double nearest = INFINITY;
        for (uint32_t i = 0; i < count; ++i)
            nearest = fmin(nearest, length(minus(point_of(cloud[i]), hull.vertices[vertex])));
        EXPECT(nearest <= 3e-7 * geometry.hull->reach);
    }
    for (uint32_t face = 0; face < hull.face_count; ++face) {
        const point corner = hull.vertices[hull.corners[hull.face_starts[face]]];
        EXPECT(length(minus(hull.normals[face], point_of(columns_at(geometry.hull->normals, face)))) < 1e-6);
        for (uint32_t i = 0; i < count; ++i)
            EXPECT(dot(minus(point_of(cloud[i]), corner), hull.normals[face]) <= allowed);
    }
}

static void expect_counts(uint32_t count, double allowed, uint32_t vertices, uint32_t faces)
{
    ls_asset *asset = cook(cloud, count);
    expect_hull_of_cloud(asset, count, allowed);
    ck_assert_uint_eq(ls_asset_hull(asset)->vertex_count, vertices);
    ck_assert_uint_eq(ls_asset_hull(asset)->face_count, faces);
    ls_asset_release(asset);
}

static void shuffle(uint32_t count)
{
    for (uint32_t i = count - 1; i > 0; --i) {
        const uint32_t other = random_bits() % (i + 1);
        const ls_vec3 kept = cloud[i];
        cloud[i] = cloud[other];
        cloud[other] = kept;
    }
}

static uint32_t doubled_lattice(float side, float noise, ls_pose pose)
{
    for (uint32_t i = 0; i < 250; ++i) {
        const uint32_t x = i % 5, y = i / 5 % 5, z = i / 25 % 5;
        const ls_vec3 place = vec3_scale(vec3_sub(vec3_of((float)x, (float)y, (float)z), vec3_all(2.0f)), side / 4.0f);
        cloud[i] = vec3_add(pose_apply(pose, place), random_vector(-noise, noise));
    }
    shuffle(250);
    return 250;
}

START_TEST(a_doubled_lattice_is_a_cube_with_or_without_noise)
{
    for (uint32_t i = 0; i < 200; ++i) {
        const ls_pose pose = pose_of(vec3_all(0.0f), i % 4 < 2 ? quat_identity() : random_rotation());
        expect_counts(doubled_lattice(i % 8 < 4 ? 1.0f : 0.1f, i % 2 ? 1e-7f : 0.0f, pose), 2e-6, 8, 6);
    }
}
END_TEST

START_TEST(a_lattice_is_a_cube_from_a_millimetre_to_a_kilometre)
{
    for (uint32_t i = 0; i <= 60; ++i) {
        const float side = 1e-3f * powf(10.0f, (float)i / 10.0f);
        expect_counts(doubled_lattice(side, 0.0f, pose_of(vec3_all(0.0f), random_rotation())), 2e-6 * side, 8, 6);
    }
}
END_TEST

START_TEST(a_lattice_far_from_its_origin_is_a_cube)
{
    for (uint32_t i = 0; i < 100; ++i) {
        const float distance = powf(10.0f, random_between(1.0f, 3.9f));
        const ls_vec3 place = vec3_scale(random_direction(), distance);
        expect_counts(doubled_lattice(1.0f, 0.0f, pose_of(place, random_rotation())), 2e-6 * distance, 8, 6);
    }
}
END_TEST

START_TEST(a_prism_of_100_sides_has_102_faces)
{
    for (uint32_t i = 0; i < 20; ++i) {
        const ls_quat rotation = i ? random_rotation() : quat_identity();
        prism_points(100, 1.0f, powf(10.0f, random_between(-1.0f, 1.0f)), cloud);
        for (uint32_t k = 0; k < 200; ++k) cloud[k] = quat_rotate(rotation, cloud[k]);
        expect_counts(200, 1e-5, 200, 102);
    }
}
END_TEST

START_TEST(thin_spikes_keep_their_tips)
{
    for (uint32_t i = 0; i < 100; ++i) {
        const ls_quat rotation = random_rotation();
        const float width = powf(10.0f, random_between(-5.0f, -1.0f));
        prism_points(4, width, 0.0f, cloud);
        cloud[4] = vec3_of(0.0f, 1.0f, 0.0f);
        for (uint32_t k = 0; k < 5; ++k) cloud[k] = quat_rotate(rotation, cloud[k]);
        expect_counts(5, 1e-6, 5, 5);
    }
}
END_TEST

/* 506 equal triangles inscribed in a unit sphere lie 0.0096 below it, and no 255 vertices do better. */
START_TEST(a_sphere_of_10000_points_keeps_the_255_that_matter)
{
    for (uint32_t i = 0; i < MOST_POINTS; ++i) cloud[i] = random_direction();
    ls_asset *asset = cook(cloud, MOST_POINTS);
    ck_assert_uint_eq(ls_asset_hull(asset)->vertex_count, LS_MAX_HULL_VERTICES);
    expect_hull_of_cloud(asset, MOST_POINTS, 2.5 * 0.0096);
    ls_asset_release(asset);
}
END_TEST

/* Noise of about the merging tolerance is the hardest: some faces merge and some do not. */
START_TEST(cooking_succeeds_at_every_level_of_noise)
{
    for (uint32_t i = 0; i < 400; ++i) {
        const float noise = powf(10.0f, random_between(-8.0f, -3.0f));
        uint32_t count = doubled_lattice(1.0f, 0.0f, pose_at(0, 0, 0));
        if (i % 2) {
            count = 2 * (3 + random_bits() % 120);
            prism_points(count / 2, 1.0f, powf(10.0f, random_between(-4.0f, 1.0f)), cloud);
        }
        const ls_quat rotation = random_rotation();
        for (uint32_t k = 0; k < count; ++k)
            cloud[k] = vec3_add(quat_rotate(rotation, cloud[k]), random_vector(-noise, noise));
        ls_asset *asset = cook(cloud, count);
        expect_hull_of_cloud(asset, count, 2e-4 * ls_asset_hull(asset)->reach);
        ls_asset_release(asset);
    }
}
END_TEST

START_TEST(the_order_of_the_points_does_not_change_the_name)
{
    for (uint32_t i = 0; i < 100; ++i) cloud[i] = random_vector(-1.0f, 1.0f);
    ls_asset *first = cook(cloud, 100);
    shuffle(100);
    ls_asset *second = cook(cloud, 100);
    ck_assert(ls_asset_get_name(first).low == ls_asset_get_name(second).low);
    ls_asset_release(first);
    ls_asset_release(second);
}
END_TEST

static void expect_refusal(uint32_t count, ls_result code, const char *words)
{
    ls_asset *asset = NULL;
    ls_error error;
    ck_assert_int_eq(ls_hull_create(cloud, count, NULL, &asset, &error), code);
    ck_assert_msg(strstr(error.message, words) && !asset, "%s", error.message);
}

START_TEST(points_without_volume_get_a_named_error)
{
    const ls_vec3 shapes[3] = {{1, 0, 1}, {1, 0, 0}, {0, 0, 0}};
    const char *const words[3] = {"flat", "collinear", "single point"};
    for (uint32_t i = 0; i < 300; ++i) {
        const ls_vec3 place = random_vector(-1.0f, 1.0f);
        const ls_pose pose = i < 3 ? pose_at(0, 0, 0) : pose_of(place, random_rotation());
        for (uint32_t k = 0; k < 50; ++k)
            cloud[k] = pose_apply(pose, vec3_mul(random_vector(-1.0f, 1.0f), shapes[i % 3]));
        expect_refusal(50, LS_ERROR_INVALID, words[i % 3]);
    }
    expect_refusal(1, LS_ERROR_INVALID, "single point");
    expect_refusal(0, LS_ERROR_INVALID, "no points");
}
END_TEST

START_TEST(points_out_of_range_get_a_named_error)
{
    expect_refusal(doubled_lattice(1e-5f, 0.0f, pose_at(0, 0, 0)), LS_ERROR_INVALID, "0.1 mm");
    expect_refusal(LS_MAX_HULL_POINTS + 1, LS_ERROR_LIMIT, "at most");
    cloud[7].y = 3e38f;
    expect_refusal(10, LS_ERROR_INVALID, "point 7 is more than 10 km");
    cloud[3].z = NAN;
    expect_refusal(10, LS_ERROR_INVALID, "point 3 is not finite");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_doubled_lattice_is_a_cube_with_or_without_noise);
    tcase_add_test(tests, a_lattice_is_a_cube_from_a_millimetre_to_a_kilometre);
    tcase_add_test(tests, a_lattice_far_from_its_origin_is_a_cube);
    tcase_add_test(tests, a_prism_of_100_sides_has_102_faces);
    tcase_add_test(tests, thin_spikes_keep_their_tips);
    tcase_add_test(tests, a_sphere_of_10000_points_keeps_the_255_that_matter);
    tcase_add_test(tests, cooking_succeeds_at_every_level_of_noise);
    tcase_add_test(tests, the_order_of_the_points_does_not_change_the_name);
    tcase_add_test(tests, points_without_volume_get_a_named_error);
    tcase_add_test(tests, points_out_of_range_get_a_named_error);
}
