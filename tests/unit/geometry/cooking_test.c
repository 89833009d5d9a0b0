#include "core/base/vector.h"
#include "support/expect.h"
#include "support/suite.h"
#include "support/test_heap.h"

#include <lockstep/lockstep.h>

enum { CLOUD = 3000 };

static ls_vec3 points[CLOUD];

static float between(ls_random *random, float low, float high)
{
    return low + (high - low) * (float)ls_random_below(random, 1 << 20) / (1 << 20);
}

static ls_vec3 any_direction(ls_random *random)
{
    const float y = between(random, -1, 1), angle = between(random, 0, 6.2831853f), ring = sqrtf(1 - y * y);
    return vec3_of(ring * cosf(angle), y, ring * sinf(angle));
}

static ls_pose any_pose(ls_random *random)
{
    const ls_vec3 position = vec3_scale(any_direction(random), 20), axis = any_direction(random);
    return pose_of(position, ls_quat_from_axis_angle(axis, between(random, 0.3f, 2.8f)));
}

static ls_mesh_def mesh_of(const ls_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices, uint32_t count)
{
    return (ls_mesh_def){sizeof(ls_mesh_def), vertex_count, vertices, indices, NULL, count};
}

static ls_asset_info info_of(const ls_asset *asset)
{
    ls_asset_info info = {.size = sizeof info};
    ck_assert_int_eq(ls_asset_get_info(asset, &info), LS_OK);
    return info;
}

static const ls_vec3 untidy[] = {{9, 9, 9},       {0, 0, 0},     {0, 0, 1}, {1, 0, 0},
                                 {1, 0.0005f, 0}, {-0.0f, 0, 1}, {1, 0, 1}, {2, 0, 0}};
static const uint32_t untidy_corners[] = {1, 2, 3, 1, 3, 7, 5, 3, 1, 4, 5, 6, 1, 3, 2, 3, 4, 6};

START_TEST(cleaning_counts_each_change_and_keeps_materials_and_both_sides)
{
    ls_mesh_def def = mesh_of(untidy, 8, untidy_corners, 6);
    def.materials = (const uint8_t[]){10, 11, 12, 13, 14, 15};
    ls_clean_mesh *clean = NULL;
    ck_assert_int_eq(ls_mesh_clean(&def, 0.001f, NULL, &clean, NULL), LS_OK);
    ck_assert_uint_eq(clean->welded_vertices, 2);
    ck_assert_uint_eq(clean->unused_vertices, 2);
    ck_assert_uint_eq(clean->degenerate_triangles, 2);
    ck_assert_uint_eq(clean->duplicate_triangles, 1);
    ck_assert(clean->mesh.vertex_count == 4 && clean->mesh.triangle_count == 3);
    ck_assert(memcmp(clean->mesh.indices, ((uint32_t[]){0, 1, 2, 2, 1, 3, 0, 2, 1}), 9 * sizeof(uint32_t)) == 0);
    ck_assert(memcmp(clean->source_triangles, ((uint32_t[]){0, 3, 4}), 3 * sizeof(uint32_t)) == 0);
    ck_assert(memcmp(clean->mesh.materials, ((uint8_t[]){10, 13, 14}), 3) == 0);
    ls_clean_mesh_destroy(clean);

    ck_assert_int_eq(ls_mesh_clean(&def, 0, NULL, &clean, NULL), LS_OK);
    ck_assert(clean->welded_vertices == 1 && clean->mesh.triangle_count == 4);
    ls_clean_mesh_destroy(clean);
}
END_TEST

START_TEST(welding_equals_comparing_every_pair)
{
    const float distance = (const float[]){0.001f, 0.0625f, 0.3f, 7}[_i];
    static uint32_t corners[CLOUD];
    static ls_vec3 kept[CLOUD];
    ls_random random = ls_random_from_seed((uint64_t)_i);
    uint32_t count = 0;
    for (uint32_t i = 0; i < CLOUD; ++i) {
        const ls_vec3 direction = any_direction(&random);
        points[i] = vec3_scale(direction, between(&random, 0, 14 * distance));
        corners[i] = i;
        uint32_t near = 0;
        while (near < count && vec3_length(vec3_sub(kept[near], points[i])) > distance) ++near;
        if (near == count) kept[count++] = points[i];
    }
    const ls_mesh_def def = mesh_of(points, CLOUD, corners, CLOUD / 3);
    ls_clean_mesh *clean = NULL;
    ck_assert_int_eq(ls_mesh_clean(&def, distance, NULL, &clean, NULL), LS_OK);
    ck_assert_uint_gt(clean->welded_vertices, CLOUD / 10);
    ck_assert_uint_eq(clean->welded_vertices, CLOUD - count);
    for (uint32_t i = 0; i < 3 * clean->mesh.triangle_count; ++i)
        EXPECT(vec3_length(vec3_sub(clean->mesh.vertices[clean->mesh.indices[i]],
                                    points[3 * clean->source_triangles[i / 3] + i % 3])) <= distance);
    ls_clean_mesh_destroy(clean);
}
END_TEST

/* n even points on a unit sphere leave gaps about 4.8 / n deep. Taking the farthest first is not quite even. */
START_TEST(a_hull_keeps_to_its_budget_and_tells_what_it_lost)
{
    const uint32_t budget = (const uint32_t[]){4, 5, 16, 64, 255}[_i];
    ls_random random = ls_random_from_seed(1);
    for (uint32_t i = 0; i < CLOUD; ++i) points[i] = any_direction(&random);
    ls_asset *hull = NULL;
    float shortfall = 0;
    ck_assert_int_eq(ls_hull_simplify(points, CLOUD, budget, NULL, &hull, &shortfall, NULL), LS_OK);
    const ls_asset_info info = info_of(hull);
    ck_assert(info.vertex_count <= budget && info.vertex_count >= budget - budget / 16);
    ck_assert(shortfall > 2 / (float)budget && shortfall < 10 / (float)budget);
    ck_assert(info.volume < 4.18879f && info.volume > 4.18879f * powf(1 - shortfall, 3));
    ls_asset_release(hull);
}
END_TEST

static float outside(const ls_shape_def *shape, ls_vec3 point)
{
    ls_vec3 at = vec3_abs(quat_unrotate(shape->rotation, vec3_sub(point, shape->position)));
    at = vec3_sub(at, vec3_add(shape->half_extents, vec3_of(0, shape->half_height, 0)));
    return vec3_length(vec3_max(at, vec3_all(0))) - shape->radius;
}

static ls_shape_def fitted(uint32_t type, uint32_t count)
{
    ls_shape_def shape = ls_shape_default(type);
    shape.friction = 0.25f;
    ck_assert_int_eq(ls_shape_fit(points, count, NULL, &shape, NULL), LS_OK);
    ck_assert(shape.friction == 0.25f);
    for (uint32_t i = 0; i < count; ++i) EXPECT(outside(&shape, points[i]) < 2e-5f);
    return shape;
}

/* A cube's inertia suggests no axes, and a flat plate has no hull. */
START_TEST(a_turned_box_is_found_again)
{
    const ls_vec3 half = (const ls_vec3[]){{1, 1, 1}, {0.2f, 3, 1}, {2, 0, 1}}[_i % 3];
    ls_random random = ls_random_from_seed((uint64_t)_i);
    const ls_pose pose = any_pose(&random);
    for (uint32_t i = 0; i < 200; ++i) {
        const ls_vec3 corner = vec3_of(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1);
        points[i] = pose_apply(pose, vec3_mul(i < 8 ? corner : any_direction(&random), half));
    }
    const ls_shape_def box = fitted(LS_SHAPE_BOX, 200);
    ck_assert_float_eq_tol(vec3_dot(box.half_extents, vec3_all(1)), half.x + half.y + half.z, 1e-3f);
    ck_assert_float_lt(vec3_length(vec3_sub(box.position, pose.position)), 1e-3f);
    ck_assert_float_eq_tol(fitted(LS_SHAPE_SPHERE, 200).radius, vec3_length(half), 1e-4f);
    fitted(LS_SHAPE_CAPSULE, 200);
}
END_TEST

START_TEST(a_turned_capsule_is_found_again)
{
    const uint32_t count = _i % 2 ? CLOUD : 500;
    const float half_height = 0.25f + (float)_i;
    ls_random random = ls_random_from_seed((uint64_t)_i);
    const ls_pose pose = any_pose(&random);
    for (uint32_t i = 0; i < count; ++i) {
        const ls_vec3 on_ball = vec3_scale(any_direction(&random), 0.5f);
        points[i] = pose_apply(pose, vec3_add(on_ball, vec3_of(0, on_ball.y < 0 ? -half_height : half_height, 0)));
    }
    const ls_shape_def capsule = fitted(LS_SHAPE_CAPSULE, count);
    ck_assert_float_eq_tol(capsule.radius, 0.5f, 0.005f);
    ck_assert_float_eq_tol(capsule.half_height, half_height, 0.01f);
}
END_TEST

START_TEST(a_point_a_line_and_a_triangle_can_be_fitted)
{
    points[0] = vec3_of(1, 0, 0), points[1] = vec3_of(0, 1, 0), points[2] = vec3_of(0, 0, 1);
    ck_assert_float_eq(fitted(LS_SHAPE_SPHERE, 1).radius, 1e-4f);
    ck_assert_float_eq(fitted(LS_SHAPE_BOX, 1).half_extents.y, 1e-4f);
    ck_assert_float_eq(fitted(LS_SHAPE_CAPSULE, 1).half_height, 0);
    ck_assert_float_eq_tol(fitted(LS_SHAPE_CAPSULE, 2).half_height, sqrtf(0.5f), 1e-3f);
    ck_assert_float_eq_tol(vec3_length(fitted(LS_SHAPE_BOX, 2).half_extents), sqrtf(0.5f), 1e-3f);
    ck_assert_float_eq_tol(fitted(LS_SHAPE_SPHERE, 3).radius, sqrtf(2.0f / 3), 1e-5f);
}
END_TEST

START_TEST(bad_arguments_are_refused_by_name)
{
    ls_error error;
    ls_asset *hull = NULL;
    ls_clean_mesh *clean = NULL;
    ls_shape_def shape = ls_shape_default(LS_SHAPE_CONE);
    const ls_mesh_def def = mesh_of(untidy, 8, untidy_corners, 6), short_def = mesh_of(untidy, 7, untidy_corners, 6);
    ck_assert_int_eq(ls_hull_simplify(untidy, 8, 3, NULL, &hull, NULL, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "from 4 to 255");
    ck_assert_int_eq(ls_shape_fit(untidy, 8, NULL, &shape, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "box, sphere or capsule");
    shape.type = LS_SHAPE_BOX;
    ck_assert_int_eq(ls_shape_fit(&(ls_vec3){NAN, 0, 0}, 1, NULL, &shape, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "not finite");
    ck_assert_int_eq(ls_mesh_clean(&def, NAN, NULL, &clean, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "weld distance");
    ck_assert_int_eq(ls_mesh_clean(&def, 50, NULL, &clean, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "welded");
    ck_assert_int_eq(ls_mesh_clean(&short_def, 0, NULL, &clean, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "names vertex 7");
}
END_TEST

START_TEST(any_allocation_may_fail_and_nothing_leaks)
{
    const ls_mesh_def def = mesh_of(untidy, 8, untidy_corners, 6);
    for (uint64_t refused = 1;; ++refused) {
        test_heap heap = {.refuse_call = refused, .fill = 0xff};
        const ls_allocator allocator = allocator_of(&heap);
        ls_clean_mesh *clean = NULL;
        ls_shape_def shape = ls_shape_default(LS_SHAPE_CAPSULE);
        const ls_result result = _i ? ls_shape_fit(untidy, 8, &allocator, &shape, NULL)
                                    : ls_mesh_clean(&def, 0.001f, &allocator, &clean, NULL);
        ls_clean_mesh_destroy(clean);
        ck_assert_uint_eq(heap.bytes, 0);
        ck_assert_int_eq(result, has_refused(&heap) ? LS_ERROR_MEMORY : LS_OK);
        if (result == LS_OK) break;
    }
}
END_TEST

static void count_call(void *calls)
{
    ++*(int *)calls;
}

START_TEST(lent_bytes_come_back_with_the_last_reference_and_not_after_an_error)
{
    const ls_mesh_def def = mesh_of(untidy, 8, untidy_corners, 6);
    ls_asset *cooked = NULL, *lent = NULL;
    ck_assert_int_eq(ls_mesh_create(&def, NULL, &cooked, NULL), LS_OK);
    size_t size = 0;
    const void *bytes = ls_asset_bytes(cooked, &size);
    int calls = 0;
    ck_assert_int_eq(ls_asset_load_in_place(bytes, size - 1, count_call, &calls, NULL, &lent, NULL), LS_ERROR_DAMAGED);
    ck_assert_int_eq(ls_asset_load_in_place(bytes, size, count_call, &calls, NULL, &lent, NULL), LS_OK);
    ck_assert_ptr_eq(ls_asset_bytes(lent, NULL), bytes);
    ck_assert_uint_eq(ls_asset_get_name(lent).low, ls_asset_get_name(cooked).low);
    ck_assert(info_of(lent).triangle_count == 5 && info_of(lent).upper.x == 1);
    ls_asset_retain(lent);
    ls_asset_release(lent);
    ck_assert_int_eq(calls, 0);
    ls_asset_release(lent);
    ck_assert_int_eq(calls, 1);
    ls_asset_release(cooked);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, cleaning_counts_each_change_and_keeps_materials_and_both_sides);
    tcase_add_loop_test(tests, welding_equals_comparing_every_pair, 0, 4);
    tcase_add_loop_test(tests, a_hull_keeps_to_its_budget_and_tells_what_it_lost, 0, 5);
    tcase_add_loop_test(tests, a_turned_box_is_found_again, 0, 18);
    tcase_add_loop_test(tests, a_turned_capsule_is_found_again, 0, 6);
    tcase_add_test(tests, a_point_a_line_and_a_triangle_can_be_fitted);
    tcase_add_test(tests, bad_arguments_are_refused_by_name);
    tcase_add_loop_test(tests, any_allocation_may_fail_and_nothing_leaks, 0, 2);
    tcase_add_test(tests, lent_bytes_come_back_with_the_last_reference_and_not_after_an_error);
}
