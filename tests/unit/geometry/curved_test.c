/* Cylinders and cones stand and roll alike on every kind of flat ground. */
#include "support/suite.h"
#include "unit/geometry/surfaces.h"

enum { PLANE, BOX, HULL, CAP, MESH, GROUNDS };

static const ls_vec3 up = {0, 1, 0}, along_z = {0, 0, 1};

/* The ground is at y = 0. The normal points into it. */
static ls_manifold on_ground(uint32_t kind, ls_geometry shape, ls_pose pose, uint32_t *feature)
{
    static soup triangles;
    triangles.count = 0;
    soup_add_floor(&triangles, vec3_of(-3, 0, -3), 6, 9, 6, 7);
    ls_asset *asset = kind == MESH ? cook_soup(&triangles) : cook_prism(7, 4, 1);
    const ls_geometry grounds[] = {plane_of(), box_of(40, 1, 30), hull_of(asset), curved_of(LS_SHAPE_CYLINDER, 3, 1)};
    ls_manifold found;
    if (kind == MESH) {
        const contacts all = touch(shape, pose, surface_of(asset));
        EXPECT(all.count == 1);
        found = all.patches[0].manifold;
    } else if (kind == PLANE) {
        found = collide(shape, pose, grounds[kind], pose_at(0, 0, 0));
    } else {
        found = collide_with(&(placed_pair){grounds[kind], shape, pose_at(0, -1, 0), pose}, MARGIN, feature);
        found.normal = vec3_neg(found.normal);
    }
    ls_asset_release(asset);
    return found;
}

static void expect_level(const ls_manifold *found, float depth)
{
    EXPECT(vec3_length(vec3_add(found->normal, up)) < 1e-6f);
    for (uint32_t i = 0; i < found->point_count; ++i) EXPECT(fabsf(found->separations[i] + depth) < 3e-6f);
}

START_TEST(on_its_cap_it_has_four_points_round_its_axis)
{
    const ls_geometry shape = curved_of(LS_SHAPE_CYLINDER + (uint32_t)_i % 2, 0.4f, 0.3f);
    uint32_t feature = 0;
    for (uint32_t step = 0; step < 100; ++step) {
        /* Near the rim of the round ground. */
        const ls_vec3 place = quat_rotate(turn_about(up, 0.1 * step), vec3_of(2.55f, 0.2998f, 0));
        const ls_manifold found = on_ground((uint32_t)_i / 2, shape, pose_of(place, turn_about(up, step)), &feature);
        EXPECT(found.point_count == 4);
        expect_level(&found, 2e-4f);
        for (uint32_t i = 0; i < 4; ++i)
            EXPECT(hypotf(found.points[i].x - place.x, found.points[i].z - place.z) > 0.36f);
    }
}
END_TEST

START_TEST(on_its_side_it_has_two_points_straight_below_its_axis_at_every_turn)
{
    const bool is_cone = _i % 2;
    const ls_geometry shape = curved_of(is_cone ? LS_SHAPE_CONE : LS_SHAPE_CYLINDER, 0.3f, 0.5f);
    const double slope = is_cone ? atan(0.3) : 0, height = is_cone ? 0.5 * sin(slope) : 0.3;
    uint32_t feature = 0;
    for (uint32_t step = 0; step < 200; ++step) {
        const float depth = step % 2 ? 2e-4f : 0.005f;
        const ls_quat rotation = quat_mul(turn_about(along_z, PI / 2 + slope), turn_about(up, 0.037 * step));
        const ls_vec3 place = {0.1f, (float)height - depth, 0.011f * (float)step - 1.0f};
        const ls_manifold found = on_ground((uint32_t)_i / 2, shape, pose_of(place, rotation), &feature);
        EXPECT(found.point_count == 2 && fabsf(found.points[0].x - found.points[1].x) > 0.999f);
        expect_level(&found, depth);
        EXPECT(fabsf(found.points[0].z - place.z) < 2e-6f && fabsf(found.points[1].z - place.z) < 2e-6f);
    }
}
END_TEST

START_TEST(logs_side_by_side_touch_at_both_ends_along_the_line_of_their_centres)
{
    const ls_geometry log = curved_of(LS_SHAPE_CYLINDER, 0.3f, 1.0f);
    for (uint32_t step = 0; step < 100; ++step) {
        const ls_vec3 out = quat_rotate(turn_about(up, 0.07 * step), along_z);
        const ls_pose other = pose_of(vec3_add_scaled(vec3_scale(up, 0.2f), out, 0.599f), turn_about(up, step));
        const ls_manifold found = collide(log, pose_at(0, 0, 0), log, other);
        EXPECT(found.point_count == 2 && fabsf(found.points[0].y - found.points[1].y) > 1.799f);
        EXPECT(vec3_length(vec3_sub(found.normal, out)) < 1e-5f);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, on_its_cap_it_has_four_points_round_its_axis, 0, 2 * GROUNDS);
    tcase_add_loop_test(tests, on_its_side_it_has_two_points_straight_below_its_axis_at_every_turn, 0, 2 * GROUNDS);
    tcase_add_test(tests, logs_side_by_side_touch_at_both_ends_along_the_line_of_their_centres);
}
