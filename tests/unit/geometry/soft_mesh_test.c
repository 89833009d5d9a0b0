/* Cooking, loading and embedding. */
#include "support/expect.h"
#include "support/jellies.h"
#include "support/test_heap.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static model m;

static ls_result cook_model(const ls_soft_mesh_def *def, const ls_allocator *allocator, ls_asset **mesh,
                            ls_error *error)
{
    const ls_mesh_def surface = model_definition(&m);
    return ls_soft_mesh_create(&surface, def, allocator, mesh, error);
}

static ls_asset_info info_of(const ls_asset *mesh)
{
    ls_asset_info info = {.size = sizeof info};
    must(ls_asset_get_info(mesh, &info));
    return info;
}

static int by_value(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

START_TEST(box_is_filled_by_tetrahedra_that_meet_face_to_face)
{
    enum { CELLS = 6 * 4 * 3, COUNT = 5 * CELLS, OUTER_FACES = 4 * (6 * 4 + 4 * 3 + 3 * 6) };
    ls_world *world = new_world();
    jelly box = jelly_of(new_soft_box((ls_vec3){1.2f, 0.75f, 0.62f}, 6), 1e5f, 0.3f, 0);
    add_jelly(world, &box);
    static uint32_t corners[COUNT][4];
    static uint64_t faces[4 * COUNT];
    ck_assert_uint_eq(ls_soft_mesh_tetrahedra(box.soft.mesh, *corners, COUNT), COUNT);
    ck_assert_uint_eq(cloud_of(world, box.handle).count, (size_t)7 * 5 * 4);
    for (uint32_t i = 0; i < 4 * COUNT; ++i) {
        uint64_t sums[3] = {0, 0, 0}; /* of powers, which name a set of three */
        for (uint64_t k = 1, point; k < 4; ++k)
            point = corners[i / 4][(i + k) % 4], sums[0] += point, sums[1] += point * point,
            sums[2] += point * point * point;
        faces[i] = sums[0] << 48 | sums[1] << 28 | sums[2];
    }
    qsort(faces, (size_t)4 * COUNT, sizeof *faces, by_value);
    uint32_t shared = 0;
    for (uint32_t i = 1; i < 4 * COUNT; ++i) shared += faces[i] == faces[i - 1];
    ck_assert_uint_eq(4 * COUNT - 2 * shared, OUTER_FACES);
    ck_assert_double_eq_tol(least_volume_share(&box), 1, 1e-5);
    ck_assert_double_eq_tol(jelly_state(&box).volume, 1.2 * 0.75 * 0.62, 1e-5);
    ck_assert_double_eq_tol(jelly_state(&box).mass, 1200 * 0.75 * 0.62, 1e-2);
    ls_world_destroy(world);
}
END_TEST

START_TEST(collision_mesh_is_the_model_closed_and_with_no_long_edge)
{
    const uint32_t resolution = (const uint32_t[]){1, 5, 14}[_i];
    model_add_ring(&m, 1, 0.3f, 12, 6);
    for (uint32_t i = 0; i < m.count; i += 3) model_turn_over(&m, i);
    ls_asset *solid = cook_solid(&m);
    ls_world *world = new_world();
    jelly ring = jelly_of(cook_soft(&m, resolution), 1e5f, 0.3f, 0);
    add_jelly(world, &ring);
    const cloud surface = surface_of(&ring);
    static uint32_t triangles[8192][3];
    const uint32_t count = ls_deformable_triangles(world, ring.handle, *triangles, 8192);
    ck_assert_uint_eq(count, (size_t)2 * surface.count); /* Euler's formula for a torus */
    double volume = 0;
    for (uint32_t i = 0; i < count; ++i) {
        spot at[3];
        for (int k = 0; k < 3; ++k) at[k] = spot_of(surface.positions[triangles[i][k]]);
        for (int k = 0; k < 3; ++k) EXPECT(distance_between(at[k], at[(k + 1) % 3]) < 1.51 * 2.6 / resolution);
        volume +=
            (at[0].x * (at[1].y * at[2].z - at[1].z * at[2].y) + at[0].y * (at[1].z * at[2].x - at[1].x * at[2].z) +
             at[0].z * (at[1].x * at[2].y - at[1].y * at[2].x)) /
            6;
    }
    ck_assert_double_eq_tol(volume / info_of(solid).volume, 1, 1e-3);
    ck_assert_double_eq_tol(jelly_state(&ring).mass / info_of(solid).volume, 1000, 0.1);
    ck_assert_double_lt(fabs(ls_fixed_to_double(jelly_state(&ring).center.x)), 0.02);
    ls_asset_release(solid);
    ls_world_destroy(world);
}
END_TEST

START_TEST(embedded_places_are_where_they_were_and_parts_that_do_not_touch_share_no_point)
{
    /* The gap lies within the middle layer of cells. */
    model_add_box(&m, (ls_vec3){0, 0.3f, 0}, (ls_vec3){0.5f, 0.2f, 0.5f}, 1);
    model_add_box(&m, (ls_vec3){0, -0.3f, 0}, (ls_vec3){0.5f, 0.2f, 0.5f}, 1);
    ls_asset *mesh = cook_soft(&m, 3);
    uint32_t count, sides[128] = {0};
    const ls_vec3 *points = ls_soft_mesh_points(mesh, &count);
    ck_assert_uint_eq(count, (size_t)2 * 4 * 4 * 3);
    for (int i = 0; i < 500; ++i) {
        const float t = (float)i, y = (i & 1 ? 1.0f : -1.0f) * (0.4f + 0.3f * sinf(3 * t));
        const ls_vec3 place = {0.9f * sinf(t), y, 0.6f * cosf(1.7f * t)};
        ls_embedding got;
        EXPECT(ls_soft_mesh_embed(mesh, &place, 1, &got, NULL) == LS_OK);
        spot sum = {0, 0, 0};
        for (int k = 0; k < 4; ++k) {
            const spot at = spot_of(points[got.points[k]]);
            sum = (spot){sum.x + got.weights[k] * at.x, sum.y + got.weights[k] * at.y, sum.z + got.weights[k] * at.z};
            EXPECT((sides[got.points[k]] |= 1U << (i & 1)) != 3);
            EXPECT(got.weights[k] > -1e-5f || fmaxf(fabsf(y), fmaxf(fabsf(place.x), fabsf(place.z))) > 0.5f);
        }
        EXPECT(distance_between(sum, spot_of(place)) < 1e-5);
    }
    ls_error error;
    ck_assert_int_eq(ls_soft_mesh_embed(mesh, &(ls_vec3){NAN, 0, 0}, 1, &(ls_embedding){0}, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "place 0");
    ls_asset_release(mesh);
}
END_TEST

START_TEST(bytes_are_the_same_on_every_machine)
{
    ls_asset *ball = new_soft_ball(0.3f, 7);
    ck_assert_uint_eq(ls_asset_get_name(ball).low, UINT64_C(15095844025091220840));
    ls_asset_release(ball);
}
END_TEST

static void expect_refusal(ls_soft_mesh_def def, ls_result code, const char *text)
{
    ls_asset *mesh;
    ls_error error;
    ck_assert_int_eq(cook_model(&def, NULL, &mesh, &error), code);
    ck_assert_ptr_null(mesh);
    EXPECT_TEXT(error.message, text);
}

START_TEST(bad_definitions_are_refused_by_name)
{
    model_add_box(&m, (ls_vec3){0, 0, 0}, (ls_vec3){1, 1, 1}, 1);
    ls_soft_mesh_def def = ls_soft_mesh_default();
    def.resolution = 0;
    expect_refusal(def, LS_ERROR_INVALID, "resolution is 0");
    def.resolution = 200;
    expect_refusal(def, LS_ERROR_LIMIT, "tetrahedra");
    def = ls_soft_mesh_default();
    def.longest_edge = NAN;
    expect_refusal(def, LS_ERROR_INVALID, "longest_edge");
    def = ls_soft_mesh_default();
    def.reserved = 1;
    expect_refusal(def, LS_ERROR_INVALID, "reserved");
    m.count = 8;
    expect_refusal(ls_soft_mesh_default(), LS_ERROR_INVALID, "open");
    m.count = 0;
    model_add_box(&m, (ls_vec3){9000, 0, 0}, (ls_vec3){1, 1, 1}, 1);
    expect_refusal(ls_soft_mesh_default(), LS_ERROR_INVALID, "centre the mesh");
}
END_TEST

START_TEST(cooking_survives_any_refused_allocation)
{
    model_add_ring(&m, 1, 0.3f, 4, 3);
    ls_soft_mesh_def def = ls_soft_mesh_default();
    def.resolution = 3;
    for (uint64_t call = 1;; ++call) {
        test_heap heap = {.refuse_call = call};
        const ls_allocator allocator = allocator_of(&heap);
        ls_asset *mesh;
        const ls_result result = cook_model(&def, &allocator, &mesh, NULL);
        ls_asset_release(mesh);
        EXPECT(heap.bytes == 0 && result == (has_refused(&heap) ? LS_ERROR_MEMORY : LS_OK));
        if (result == LS_OK) break;
    }
}
END_TEST

START_TEST(damaged_bytes_are_refused_or_are_safe_to_step)
{
    ls_asset *good = new_soft_box((ls_vec3){1, 0.5f, 0.5f}, 2), *mesh;
    size_t size, refused = 0;
    const void *original = ls_asset_bytes(good, &size);
    unsigned char *bytes = memcpy(malloc(size), original, size);
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    for (size_t length = 0; length < size; ++length)
        EXPECT(ls_asset_load(bytes, length, NULL, &mesh, NULL) == LS_ERROR_DAMAGED);
    for (size_t bit = 0; bit < 8 * size; bit += 3) {
        bytes[bit / 8] ^= (unsigned char)(1U << bit % 8);
        const ls_result result = ls_asset_load(bytes, size, NULL, &mesh, NULL);
        bytes[bit / 8] ^= (unsigned char)(1U << bit % 8);
        refused += result == LS_ERROR_DAMAGED;
        if (result == LS_ERROR_DAMAGED) continue;
        jelly made = jelly_of(mesh, 1e4f, 0.3f, 0.25);
        add_jelly(world, &made);
        run_steps(world, 2);
        EXPECT(isfinite(jelly_state(&made).volume) && ls_deformable_destroy(world, made.handle) == LS_OK);
    }
    ck_assert_uint_gt(refused, 2 * size);
    free(bytes);
    ls_asset_release(good);
    ls_world_destroy(world);
}
END_TEST

static void empty_model(void)
{
    m.count = 0;
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, empty_model, NULL);
    tcase_add_test(tests, box_is_filled_by_tetrahedra_that_meet_face_to_face);
    tcase_add_loop_test(tests, collision_mesh_is_the_model_closed_and_with_no_long_edge, 0, 3);
    tcase_add_test(tests, embedded_places_are_where_they_were_and_parts_that_do_not_touch_share_no_point);
    tcase_add_test(tests, bytes_are_the_same_on_every_machine);
    tcase_add_test(tests, bad_definitions_are_refused_by_name);
    tcase_add_test(tests, cooking_survives_any_refused_allocation);
    tcase_add_test(tests, damaged_bytes_are_refused_or_are_safe_to_step);
}
