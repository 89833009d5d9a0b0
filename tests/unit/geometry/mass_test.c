#include "core/geometry/mass.h"
#include "support/suite.h"
#include "unit/geometry/reference.h"

static ls_mass mass_of(ls_geometry geometry, ls_pose pose, float density)
{
    ls_mass_sum sum = {0};
    ls_mass_add(&sum, &geometry, pose, density);
    return ls_mass_finish(&sum);
}

static void expect_close(double found, double expected, double share)
{
    if (!(fabs(found - expected) <= share * fabs(expected))) ck_abort_msg("%g, not %g", found, expected);
}

static double moment_about(point moments, ls_quat rotation, point axis)
{
    const point local = turned(quat_conjugate(rotation), axis);
    return moments.x * local.x * local.x + moments.y * local.y * local.y + moments.z * local.z * local.z;
}

/* Compares moments about many axes, because the principal ones have no set order. */
static void expect_box(const ls_mass *found, ls_vec3 half_extents, ls_pose pose, double density)
{
    const point half = point_of(half_extents), square = {half.x * half.x, half.y * half.y, half.z * half.z};
    const double mass = 8 * half.x * half.y * half.z * density;
    const point moments = times(mass / 3, (point){square.y + square.z, square.x + square.z, square.x + square.y});
    expect_close(found->mass, mass, 2e-5);
    EXPECT(length(minus(point_of(found->center), point_of(pose.position))) < 2e-5 * length(half));
    for (uint32_t i = 0; i < 12; ++i) {
        const point axis = point_of(random_direction());
        expect_close(moment_about(point_of(found->inertia), found->inertia_rotation, axis),
                     moment_about(moments, pose.rotation, axis), 5e-5);
    }
}

START_TEST(a_box_its_hull_and_its_two_halves_have_the_textbook_inertia_at_every_scale)
{
    for (uint32_t i = 0; i < 300; ++i) {
        const float size = 5e-4f * powf(5e6f, (float)i / 299), density = i % 2 ? 1e9f : 1e-3f;
        const ls_vec3 half = random_vector(0.2f * size, size), place = random_vector(-size, size);
        const ls_pose pose = pose_of(place, random_rotation());
        const ls_mass whole = mass_of(box_of(half.x, half.y, half.z), pose, density);
        expect_box(&whole, half, pose, density);

        ls_asset *asset = cook_box(half, pose);
        const ls_mass hull = mass_of(hull_of(asset), pose_at(0, 0, 0), density);
        expect_box(&hull, half, pose, density);
        ls_asset_release(asset);

        ls_mass_sum sum = {0};
        const ls_geometry left = box_of(0.25f * half.x, half.y, half.z), right = box_of(0.75f * half.x, half.y, half.z);
        ls_mass_add(&sum, &left, pose_mul(pose, pose_at(-0.75f * half.x, 0, 0)), density);
        ls_mass_add(&sum, &right, pose_mul(pose, pose_at(0.25f * half.x, 0, 0)), density);
        const ls_mass joined = ls_mass_finish(&sum);
        expect_box(&joined, half, pose, density);
    }
}
END_TEST

/* Sums thin discs. */
static void expect_capsule(float radius, float half_height, float density)
{
    enum { DISCS = 20000 };
    const double top = (double)radius + half_height, thickness = top / DISCS;
    double mass = 0, along = 0, across = 0;
    for (uint32_t i = 0; i < DISCS; ++i) {
        const double y = (i + 0.5) * thickness, square = (double)radius * radius - pow(fmax(y - half_height, 0), 2);
        const double pair = 2 * PI * square * thickness * density;
        mass += pair;
        along += pair * square / 2;
        across += pair * (square / 4 + y * y);
    }
    const ls_mass found =
        mass_of(half_height > 0 ? capsule_of(radius, half_height) : sphere_of(radius), pose_at(0, 0, 0), density);
    expect_close(found.mass, mass, 1e-5);
    expect_close(found.inertia.x, across, 1e-5);
    expect_close(found.inertia.y, along, 1e-5);
    expect_close(found.inertia.z, across, 1e-5);
    ck_assert(found.inertia_rotation.w == 1.0f);
}

START_TEST(spheres_and_capsules_match_an_integral_at_every_scale)
{
    expect_capsule(0.5f, 0.0f, 1000.0f);
    expect_capsule(0.25f, 0.7f, 1000.0f);
    expect_capsule(LS_MIN_SHAPE_SIZE, 0.0f, 1e-3f);
    expect_capsule(LS_MIN_SHAPE_SIZE, LS_MIN_SHAPE_SIZE, 1e-3f);
    expect_capsule(LS_MAX_SHAPE_SIZE, LS_MAX_SHAPE_SIZE, 1e9f);
}
END_TEST

START_TEST(a_pyramid_balances_at_a_quarter_of_its_height)
{
    const ls_vec3 points[5] = {{-1, 0, -1}, {1, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {0, 3, 0}};
    ls_asset *asset = cook(points, 5);
    const ls_mass found = mass_of(hull_of(asset), pose_at(0, 0, 0), 1.0f);
    expect_close(found.mass, 4, 1e-6);
    expect_close(found.center.y, 0.75, 1e-6);
    expect_close(found.inertia.y, 4 * 4 / 10.0, 1e-6);
    expect_close(found.inertia.x, 4 * (4 / 20.0 + 3 * 9 / 80.0), 1e-6);
    ck_assert(found.inertia_rotation.w == 1.0f);
    ls_asset_release(asset);
}
END_TEST

START_TEST(a_slanted_needle_has_positive_moments)
{
    for (uint32_t i = 0; i < 200; ++i) {
        const ls_geometry needle = box_of(LS_MIN_SHAPE_SIZE, LS_MAX_SHAPE_SIZE, LS_MIN_SHAPE_SIZE);
        const ls_vec3 moments = mass_of(needle, pose_of(vec3_all(0.0f), random_rotation()), 1000.0f).inertia;
        EXPECT(fminf(fminf(moments.x, moments.y), moments.z) > 0.0f);
    }
}
END_TEST

START_TEST(a_scaled_hull_has_the_mass_of_the_hull_of_its_scaled_points)
{
    for (uint32_t i = 0; i < 100; ++i) {
        const ls_vec3 scale = random_scale();
        ls_vec3 points[2][9];
        for (uint32_t k = 0; k < 9; ++k) {
            points[0][k] = vec3_add(random_direction(), vec3_of(2, 1, 0));
            points[1][k] = vec3_mul(points[0][k], scale);
        }
        ls_asset *plain = cook(points[0], 9), *stretched = cook(points[1], 9);
        const ls_mass found = mass_of(scaled_by(hull_of(plain), scale), pose_at(0, 0, 0), 3);
        const ls_mass twin = mass_of(hull_of(stretched), pose_at(0, 0, 0), 3);
        const point axis = point_of(random_direction());
        expect_close(found.mass, twin.mass, 1e-4);
        EXPECT(vec3_length(vec3_sub(found.center, twin.center)) < 1e-4f);
        expect_close(moment_about(point_of(found.inertia), found.inertia_rotation, axis),
                     moment_about(point_of(twin.inertia), twin.inertia_rotation, axis), 1e-4);
        ls_asset_release(plain);
        ls_asset_release(stretched);
    }
}
END_TEST

START_TEST(cylinders_and_cones_have_the_textbook_inertia)
{
    const double r = 0.25, h = 1.5;
    const ls_mass cylinder = mass_of(curved_of(LS_SHAPE_CYLINDER, 0.25f, 0.75f), pose_at(0, 0, 0), 2);
    const ls_mass cone = mass_of(curved_of(LS_SHAPE_CONE, 0.25f, 0.75f), pose_at(0, 0, 0), 2);
    expect_close(cylinder.mass, 2 * PI * r * r * h, 1e-6);
    expect_close(cylinder.inertia.y, cylinder.mass * r * r / 2, 1e-6);
    expect_close(cylinder.inertia.x, cylinder.mass * (3 * r * r + h * h) / 12, 1e-6);
    expect_close(cone.mass, 2 * PI * r * r * h / 3, 1e-6);
    expect_close(cone.center.y, h / 4 - h / 2, 1e-6);
    expect_close(cone.inertia.y, cone.mass * r * r * 3 / 10, 1e-6);
    expect_close(cone.inertia.z, cone.mass * (r * r * 3 / 20 + h * h * 3 / 80), 1e-6);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_scaled_hull_has_the_mass_of_the_hull_of_its_scaled_points);
    tcase_add_test(tests, cylinders_and_cones_have_the_textbook_inertia);
    tcase_add_test(tests, a_box_its_hull_and_its_two_halves_have_the_textbook_inertia_at_every_scale);
    tcase_add_test(tests, spheres_and_capsules_match_an_integral_at_every_scale);
    tcase_add_test(tests, a_pyramid_balances_at_a_quarter_of_its_height);
    tcase_add_test(tests, a_slanted_needle_has_positive_moments);
}
