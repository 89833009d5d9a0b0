#include "support/breakables.h"
#include "support/test_heap.h"

#include "core/geometry/hull.h"

#include <math.h>
#include <stdlib.h>

#define PI 3.14159265358979

/* How far outside the chunk a point of the whole is. */
static double height_above(const ls_chunk *chunk, spot point)
{
    const ls_hull *hull = ls_asset_hull(chunk->hull);
    double most = -INFINITY;
    for (uint32_t f = 0; f < hull->face_count; ++f)
        most = fmax(most, hull->normals.x[f] * (point.x - chunk->position.x) +
                              hull->normals.y[f] * (point.y - chunk->position.y) +
                              hull->normals.z[f] * (point.z - chunk->position.z) - hull->offsets[f]);
    return most;
}

static double volume_of(const ls_asset *fracture)
{
    uint32_t count;
    const ls_chunk *chunks = ls_fracture_chunks(fracture, &count);
    double volume = 0;
    for (uint32_t i = 0; i < count; ++i) volume += chunks[i].volume;
    return volume;
}

static const struct {
    ls_vec3 half;
    uint32_t count;
} boxes[] = {{{1, 1, 1}, 1},
             {{1, 1, 1}, 2},
             {{0.5f, 0.7f, 0.9f}, 200},
             {{2, 1.5f, 0.1f}, 60},
             {{1, 1, 0.002f}, 100},
             {{20, 0.05f, 0.05f}, 40},
             {{900, 700, 800}, 25},
             {{0.01f, 0.01f, 0.01f}, 30},
             {{3, 2, 2}, LS_MAX_CHUNKS}};

START_TEST(each_point_of_a_box_is_in_one_chunk_and_no_other_point_is_in_any)
{
    const ls_vec3 half = boxes[_i].half;
    ls_asset *fracture = new_fracture(ls_shape_box(half.x, half.y, half.z), boxes[_i].count, (uint64_t)_i);
    uint32_t count;
    const ls_chunk *chunks = ls_fracture_chunks(fracture, &count);
    ck_assert_uint_eq(count, boxes[_i].count);
    ck_assert_double_eq_tol(volume_of(fracture) / (8.0 * half.x * half.y * half.z), 1, 1e-4);
    const double slop = 2e-5 * length_of(half);
    ls_random random = ls_random_from_seed(1);
    for (int trial = 0; trial < 300; ++trial) {
        double share[3];
        for (int axis = 0; axis < 3; ++axis) share[axis] = ls_random_int(&random, -1150, 1150) / 1000.5;
        const spot point = {share[0] * half.x, share[1] * half.y, share[2] * half.z};
        const double outside = fmax(fmax(fabs(point.x) - half.x, fabs(point.y) - half.y), fabs(point.z) - half.z);
        int well_in = 0, nearly_in = 0;
        for (uint32_t i = 0; i < count; ++i) {
            const double height = height_above(&chunks[i], point);
            well_in += height < -slop;
            nearly_in += height < slop;
        }
        ck_assert_int_le(well_in, outside < 0);
        if (outside < 0) ck_assert_int_ge(nearly_in, 1);
    }
    ls_asset_release(fracture);
}
END_TEST

START_TEST(round_and_posed_shapes_keep_their_volume)
{
    const double polygon = 8 * sin(PI / 8) / PI; /* the share of a circle that 16 sides have */
    const ls_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    ls_shape_def tetrahedron = ls_shape_hull(NULL);
    must(ls_hull_create(corners, 4, NULL, &tetrahedron.asset, NULL));
    tetrahedron.scale = (ls_vec3){-2, 3, 1};
    const struct {
        ls_shape_def shape;
        double volume, tolerance;
    } cases[] = {{tetrahedron, 1, 1e-4},
                 {ls_shape_cylinder(1, 2), 4 * PI * polygon, 1e-4},
                 {ls_shape_cone(1, 1.5f), PI * polygon, 1e-4},
                 {ls_shape_sphere(1), 4 * PI / 3, 0.07},
                 {ls_shape_capsule(1, 1), 10 * PI / 3, 0.05}};
    for (uint64_t i = 0; i < 4 * LS_COUNT_OF(cases); ++i) {
        ls_shape_def shape = cases[i / 4].shape;
        shape.position = (ls_vec3){5, 0, -3};
        shape.rotation = (ls_quat){0.1f, 0.2f, 0.3f, 0.9f};
        ls_asset *fracture = new_fracture(shape, 1 + 13 * (uint32_t)(i % 4), i);
        ck_assert_double_eq_tol(volume_of(fracture) / cases[i / 4].volume, 1, cases[i / 4].tolerance);
        ls_asset_release(fracture);
    }
    ls_asset_release(tetrahedron.asset);
}
END_TEST

START_TEST(bricks_are_bonded_by_the_faces_that_they_share)
{
    ls_asset *fracture = new_bricks(4, 3);
    uint32_t count;
    const ls_bond *bonds = ls_fracture_bonds(fracture, &count);
    ck_assert_uint_eq(count, 3 * 3 + 4 * 2);
    for (const ls_bond *bond = bonds; bond < bonds + count; ++bond) {
        const bool beside = bond->chunk_b == bond->chunk_a + 1;
        ck_assert(beside || bond->chunk_b == bond->chunk_a + 4);
        ck_assert_float_eq_tol(bond->area, 1, 1e-5f);
        ck_assert_double_lt(distance_between(spot_of(bond->center), (spot){0.5 * beside, 0.5 * !beside, 0}), 1e-5);
    }
    ls_asset_release(fracture);
}
END_TEST

START_TEST(a_bond_lies_on_both_of_its_chunks_and_no_chunk_is_a_sliver)
{
    ls_asset *fracture = new_fracture(ls_shape_box(1, 1, 1), 100, 3);
    uint32_t count;
    const ls_chunk *chunks = ls_fracture_chunks(fracture, &count);
    for (uint32_t i = 0; i < count; ++i) ck_assert_double_gt(chunks[i].volume, 0.1 * 8 / count);
    const ls_bond *bonds = ls_fracture_bonds(fracture, &count);
    for (const ls_bond *bond = bonds; bond < bonds + count; ++bond) {
        const ls_chunk *a = &chunks[bond->chunk_a - 1];
        const spot center = spot_of(vec3_add(a->position, bond->center));
        ck_assert_double_eq_tol(height_above(a, center), 0, 1e-4);
        ck_assert_double_eq_tol(height_above(&chunks[bond->chunk_b - 1], center), 0, 1e-4);
    }
    ls_asset_release(fracture);
}
END_TEST

static ls_result try_cooking(ls_shape_def shape, ls_fracture_def def, const char *words)
{
    ls_asset *fracture = NULL;
    ls_error error;
    const ls_result result = ls_fracture_create(&shape, &def, NULL, &fracture, &error);
    ck_assert_ptr_null(fracture);
    EXPECT_TEXT(error.message, words);
    return result;
}

START_TEST(what_cannot_be_cooked_is_refused_by_name)
{
    const ls_shape_def box = ls_shape_box(1, 1, 1);
    ls_fracture_def def = ls_fracture_default();
    ck_assert_int_eq(try_cooking(ls_shape_plane(), def, "convex"), LS_ERROR_INVALID);
    ck_assert_int_eq(try_cooking(ls_shape_box(1, NAN, 1), def, "half_extents"), LS_ERROR_INVALID);
    ck_assert_int_eq(try_cooking(ls_shape_hull(NULL), def, "asset"), LS_ERROR_INVALID);
    ck_assert_int_eq(try_cooking(ls_shape_box(9000, 1, 1), def, "5 km"), LS_ERROR_LIMIT);
    def.count = 1000;
    ck_assert_int_eq(try_cooking(ls_shape_box(1e-4f, 1e-4f, 1e-4f), def, "0.1 mm"), LS_ERROR_INVALID);
    def.count = LS_MAX_CHUNKS + 1;
    ck_assert_int_eq(try_cooking(box, def, "1 to 1024"), LS_ERROR_LIMIT);
    def.count = 2;
    def.sites = (const ls_vec3[]){{0, 0, 0}, {0, 1.1f, 0}};
    ck_assert_int_eq(try_cooking(box, def, "sites[1] is not within"), LS_ERROR_INVALID);
    def.sites = (const ls_vec3[]){{NAN, 0, 0}, {0, 0, 0}};
    ck_assert_int_eq(try_cooking(box, def, "sites[0]"), LS_ERROR_INVALID);
    def.sites = (const ls_vec3[]){{0.5f, 0, 0}, {0.5f, 0, 0}};
    ck_assert_int_eq(try_cooking(box, def, "chunk 1: its site is at that of chunk 2"), LS_ERROR_INVALID);
}
END_TEST

START_TEST(cooking_without_memory_fails_cleanly)
{
    const ls_shape_def box = ls_shape_box(1, 1, 1);
    ls_fracture_def def = ls_fracture_default();
    def.count = 4;
    ls_result result = LS_ERROR_MEMORY;
    for (uint64_t call = 1; result != LS_OK; ++call) {
        test_heap heap = {.refuse_call = call};
        const ls_allocator allocator = allocator_of(&heap);
        ls_asset *fracture = NULL;
        result = ls_fracture_create(&box, &def, &allocator, &fracture, NULL);
        ck_assert_int_eq(result, has_refused(&heap) ? LS_ERROR_MEMORY : LS_OK);
        ls_asset_release(fracture);
        ck_assert_uint_eq(heap.bytes, 0);
    }
}
END_TEST

START_TEST(damaged_bytes_are_refused_or_give_another_sound_fracture)
{
    ls_asset *fracture = new_fracture(ls_shape_box(1, 1, 1), 3, 1), *loaded = NULL;
    size_t size;
    const void *original = ls_asset_bytes(fracture, &size);
    unsigned char *bytes = memcpy(malloc(size), original, size);
    size_t refused = 0;
    for (size_t at = 0; at < size; ++at) {
        ck_assert_int_eq(ls_asset_load(bytes, at, NULL, &loaded, NULL), LS_ERROR_DAMAGED);
        bytes[at] ^= 0xff;
        refused += ls_asset_load(bytes, size, NULL, &loaded, NULL) == LS_ERROR_DAMAGED;
        if (loaded) ck_assert_double_eq_tol(volume_of(loaded), 8, 0.01);
        ls_asset_release(loaded);
        bytes[at] ^= 0xff;
    }
    ck_assert_uint_gt(refused, size / 2);
    must(ls_asset_load(bytes, size, NULL, &loaded, NULL));
    ck_assert_double_eq(volume_of(loaded), volume_of(fracture));
    ls_asset_release(loaded);
    ls_asset_release(fracture);
    free(bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_point_of_a_box_is_in_one_chunk_and_no_other_point_is_in_any, 0, LS_COUNT_OF(boxes));
    tcase_add_test(tests, round_and_posed_shapes_keep_their_volume);
    tcase_add_test(tests, bricks_are_bonded_by_the_faces_that_they_share);
    tcase_add_test(tests, a_bond_lies_on_both_of_its_chunks_and_no_chunk_is_a_sliver);
    tcase_add_test(tests, what_cannot_be_cooked_is_refused_by_name);
    tcase_add_test(tests, cooking_without_memory_fails_cleanly);
    tcase_add_test(tests, damaged_bytes_are_refused_or_give_another_sound_fracture);
}
