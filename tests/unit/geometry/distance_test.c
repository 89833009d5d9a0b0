/* Distances and depths of every convex type, against the reference. */
#include "core/geometry/distance.h"
#include "support/suite.h"
#include "unit/geometry/random_solids.h"
#include "unit/geometry/reference.h"

enum { TRIANGLE = LS_SHAPE_PLANE };

static void expect_within(double error, double allowed, uint32_t trial, const char *what)
{
    if (!(fabs(error) <= allowed)) ck_abort_msg("trial %u: %s is off by %g", trial, what, error);
}

START_TEST(separations_and_witnesses_match_the_reference)
{
    static solid a, b;
    const uint32_t type_a = (uint32_t)_i / (TRIANGLE + 1), type_b = (uint32_t)_i % (TRIANGLE + 1);
    for (uint32_t trial = 0; trial < trial_count(150); ++trial) {
        random_state = (uint64_t)_i << 32 | trial;
        ls_asset *assets[2] = {NULL, NULL};
        const ls_geometry first = random_geometry(type_a, 1.0f, &assets[0]),
                          second = random_geometry(type_b, 1.0f, &assets[1]);
        const ls_quat turn = random_rotation();
        const ls_pose pose_a = pose_of(random_vector(-1.2f, 1.2f), turn),
                      pose_b = pose_of(vec3_all(0.0f), random_rotation());
        ls_triangle triangle = {0};
        point corners[3];
        for (uint32_t i = 0; i < 3; ++i) corners[i] = point_of(triangle.corners[i] = random_vector(-1.5f, 1.5f));
        solid_place(&a, &first, pose_a);
        solid_of_triangle(&b, corners);
        if (type_b != TRIANGLE) solid_place(&b, &second, pose_b);
        const ls_proximity found = type_b == TRIANGLE ? ls_triangle_distance(&first, &pose_a, &triangle)
                                                      : ls_geometry_distance(&first, &pose_a, &second, &pose_b);
        const point normal = point_of(found.normal);
        const double truth = separation_near(&a, &b, normal), allowed = truth > 0 ? 2e-4 : 2e-3;
        expect_within(found.separation - truth, allowed, trial, "the separation");
        expect_within(found.lower_bound - (core_separation_along(&a, &b, normal) - a.radius - b.radius), 1e-5, trial,
                      "the bound");
        expect_within(found.lower_bound - truth, 2e-3, trial, "the room along the normal");
        expect_within(distance_to_surface(&a, point_of(found.on_a)), allowed, trial, "the point on A");
        expect_within(distance_to_surface(&b, point_of(found.on_b)), allowed, trial, "the point on B");
        ls_asset_release(assets[0]);
        ls_asset_release(assets[1]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, separations_and_witnesses_match_the_reference, 0, TRIANGLE * (TRIANGLE + 1));
}
