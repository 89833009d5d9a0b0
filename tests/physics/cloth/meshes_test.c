/* Meshes that are not even grids. */
#include "support/sheets.h"

#include <math.h>

enum { AROUND = 20, RINGS = 12, POINTS = AROUND * RINGS + 2 };

typedef struct lathe {
    ls_vec3 vertices[POINTS];
    uint32_t indices[6 * POINTS];
    ls_mesh_def mesh;
} lathe;

static void add_face(lathe *made, uint32_t a, uint32_t b, uint32_t c, bool any_winding)
{
    const bool turned = any_winding && made->mesh.triangle_count * 2654435761U >> 31;
    const uint32_t corners[3] = {a, turned ? c : b, turned ? b : c};
    memcpy(made->indices + (size_t)3 * made->mesh.triangle_count++, corners, sizeof corners);
}

/* Joins rings of vertices, and caps the first and, if it is `closed`, the last. The poles follow the rings. */
static sheet lay_lathe(ls_world *world, lathe *made, bool closed, bool any_winding)
{
    made->mesh = (ls_mesh_def){sizeof made->mesh, POINTS - !closed, made->vertices, made->indices, NULL, 0};
    for (uint32_t at = 0; at < AROUND * RINGS; ++at) {
        const uint32_t next = at - at % AROUND + (at + 1) % AROUND;
        if (at < AROUND) add_face(made, POINTS - 2, next, at, any_winding);
        if (at + AROUND < AROUND * RINGS) {
            add_face(made, at, next, at + AROUND, any_winding);
            add_face(made, next, next + AROUND, at + AROUND, any_winding);
        } else if (closed) {
            add_face(made, POINTS - 1, at, next, any_winding);
        }
    }
    sheet laid = {.def = ls_deformable_default(), .cloth = ls_cloth_default(NULL), .world = world};
    must(ls_cloth_mesh_create(&made->mesh, NULL, NULL, &laid.cloth.mesh, NULL));
    must(ls_cloth_create(world, &laid.def, &laid.cloth, &laid.handle));
    ls_asset_release(laid.cloth.mesh);
    return laid;
}

static ls_vec3 on_ring(uint32_t point, float radius, float height)
{
    const float angle = 6.2831853f * (float)(point % AROUND) / AROUND;
    return (ls_vec3){radius * cosf(angle), height, radius * sinf(angle)};
}

static double mean_stretch(const lathe *made, const sheet *laid)
{
    const cloud now = cloud_of(laid->world, laid->handle);
    double sum = 0;
    for (uint32_t i = 0; i < 3 * made->mesh.triangle_count; ++i) {
        const uint32_t a = made->indices[i], b = made->indices[i - i % 3 + (i + 1) % 3];
        sum += fmax(distance_between(spot_of(now.positions[a]), spot_of(now.positions[b])) /
                            distance_between(spot_of(made->vertices[a]), spot_of(made->vertices[b])) -
                        1,
                    0);
    }
    return sum / (3 * made->mesh.triangle_count);
}

START_TEST(closed_bag_that_is_flung_down_caves_in_without_crossing_however_it_is_wound)
{
    lathe bag;
    for (uint32_t i = 0; i < AROUND * RINGS; ++i) {
        const uint32_t ring = i / AROUND;
        const float angle = 3.1415927f * (float)(ring + 1) / (RINGS + 1);
        bag.vertices[i] = on_ring(i, 0.5f * sinf(angle), 1 + 0.8f * cosf(angle));
    }
    bag.vertices[POINTS - 2] = (ls_vec3){0, 1.8f, 0};
    bag.vertices[POINTS - 1] = (ls_vec3){0, 0.2f, 0};
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    sheet laid = lay_lathe(world, &bag, true, _i);
    laid.cloth.air_density = 0;
    must(ls_cloth_set(world, laid.handle, &laid.cloth));
    must(ls_deformable_push(world, laid.handle, (ls_position){0, 0, 0}, 100, (ls_vec3){1, -12, 0}, 0));
    double lowest_top = 2;
    for (int moment = 0; moment < 20; ++moment) {
        run_steps(world, 4);
        ck_assert_uint_eq(crossings_in(&laid), 0);
        lowest_top = fmin(lowest_top, cloud_of(world, laid.handle).upper.y);
    }
    ck_assert_double_lt(lowest_top, 1.2);
    ck_assert_double_gt(cloud_of(world, laid.handle).lower.y, 0);
    ck_assert_double_lt(mean_stretch(&bag, &laid), 0.01);
    ls_world_destroy(world);
}
END_TEST

/* Its edges are from 6 mm to 30 cm long. It hangs from its middle, or lies on a ball. */
START_TEST(disc_of_very_unequal_triangles_neither_stretches_nor_crosses)
{
    lathe disc;
    for (uint32_t i = 0; i < AROUND * RINGS; ++i) {
        const uint32_t ring = i / AROUND;
        disc.vertices[i] = on_ring(i, powf(0.7f, (float)(RINGS - 1 - ring)), 0);
    }
    disc.vertices[POINTS - 2] = (ls_vec3){0, 0, 0};
    ls_world *world = new_world();
    const sheet laid = lay_lathe(world, &disc, false, true);
    if (_i)
        add_solid(world, body_at(LS_BODY_STATIC, 0, -0.3, 0), ls_shape_sphere(0.2f));
    else
        must(ls_deformable_attach(world, laid.handle, POINTS - 2, (ls_body){0}, (ls_position){0, 0, 0}, 0));
    for (int moment = 0; moment < 12; ++moment) {
        run_steps(world, 10);
        ck_assert_uint_eq(crossings_in(&laid), 0);
        if (_i) ck_assert_double_gt(distance_to_sheet(&laid, (spot){0, -0.3, 0}), 0.2);
    }
    ck_assert_double_lt(cloud_of(world, laid.handle).lower.y, -0.6);
    ck_assert_double_lt(mean_stretch(&disc, &laid), 0.01);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, closed_bag_that_is_flung_down_caves_in_without_crossing_however_it_is_wound, 0, 2);
    tcase_add_loop_test(tests, disc_of_very_unequal_triangles_neither_stretches_nor_crosses, 0, 2);
}
