#include "support/suite.h"
#include "unit/geometry/reference.h"

static void expect_just_beyond(double found, double exact, double reach)
{
    EXPECT(found >= exact && found <= exact + 4e-6 * reach);
}

START_TEST(bounds_hold_the_turned_solid_with_no_room_to_spare)
{
    static solid placed;
    for (uint32_t i = 0; i < 2000; ++i) {
        const ls_vec3 half = vec3_scale(random_vector(0.05f, 1.0f), powf(10.0f, (float)(i % 7) - 3.0f));
        ls_asset *rock = cook_rock(5 + i % 37, half);
        const ls_geometry solids[7] = {sphere_of(half.x),
                                       capsule_of(half.x, half.y),
                                       box_of(half.x, half.y, half.z),
                                       hull_of(rock),
                                       curved_of(LS_SHAPE_CYLINDER, half.x, half.y),
                                       curved_of(LS_SHAPE_CONE, half.x, half.y),
                                       scaled_by(hull_of(rock), random_scale())};
        const ls_geometry *geometry = &solids[i / 7 % 7];
        const ls_quat rotation = random_rotation();
        solid_place(&placed, geometry, pose_of(vec3_all(0.0f), rotation));
        double reach = 0;
        for (uint32_t k = 0; k < placed.vertex_count; ++k)
            reach = fmax(reach, hypot(length(placed.vertices[k]), placed.is_curved ? placed.disc_radii[k] : 0) +
                                    placed.radius);
        EXPECT(fabs(ls_geometry_reach(geometry) - reach) < 1e-6 * reach);

        const ls_box bounds = ls_geometry_bounds(geometry, rotation);
        const point axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (uint32_t k = 0; k < 3; ++k) {
            const point back = times(-1, axes[k]);
            expect_just_beyond(dot(point_of(bounds.upper), axes[k]), core_extent(&placed, axes[k]) + placed.radius,
                               reach);
            expect_just_beyond(dot(point_of(bounds.lower), back), core_extent(&placed, back) + placed.radius, reach);
        }
        ls_asset_release(rock);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, bounds_hold_the_turned_solid_with_no_room_to_spare);
}
