#include "core/base/hash.h"
#include "support/suite.h"
#include "support/test_heap.h"
#include "unit/geometry/solids.h"

#include <fenv.h>

enum { VERTICES_AT = 12, TETRAHEDRON_FACES_AT = VERTICES_AT + 4 * 12, ROOM = 8192 };

/* The example in docs/asset-format.md. */
/* clang-format off */
static const unsigned char tetrahedron[] = {
    'L', 'S', 'A', 'S', 1, 0, 1, 0, 4, 0, 4, 0,
    0, 0, 0, 0,       0, 0, 0, 0,       0, 0, 0, 0,
    0, 0, 0, 0,       0, 0, 0, 0,       0, 0, 0x80, 0x3f,
    0, 0, 0, 0,       0, 0, 0x80, 0x3f, 0, 0, 0, 0,
    0, 0, 0x80, 0x3f, 0, 0, 0, 0,       0, 0, 0, 0,
    3, 0, 1, 2,   3, 0, 2, 3,   3, 0, 3, 1,   3, 1, 3, 2};
/* clang-format on */
static const ls_vec3 tetrahedron_points[4] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};

static size_t copy_bytes(ls_asset *asset, unsigned char bytes[ROOM])
{
    size_t size = 0;
    const void *own = ls_asset_bytes(asset, &size);
    memcpy(bytes, own, size);
    ls_asset_release(asset);
    return size;
}

START_TEST(a_tetrahedron_has_the_documented_bytes_and_name)
{
    ls_asset *asset = cook(tetrahedron_points, 4);
    const XXH128_hash_t hash = XXH3_128bits(tetrahedron, sizeof tetrahedron);
    ck_assert(ls_asset_get_name(asset).low == hash.low64 && ls_asset_get_name(asset).high == hash.high64);
    unsigned char bytes[ROOM];
    ck_assert_uint_eq(copy_bytes(asset, bytes), sizeof tetrahedron);
    ck_assert_mem_eq(bytes, tetrahedron, sizeof tetrahedron);
}
END_TEST

START_TEST(a_loaded_hull_equals_the_cooked_one_in_any_rounding_mode)
{
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    ls_vec3 points[400];
    for (uint32_t i = 0; i < 400; ++i) points[i] = random_direction();
    ls_asset *cooked = cook(points, 400), *loaded = NULL;
    size_t size = 0;
    const void *bytes = ls_asset_bytes(cooked, &size);
    fesetround(modes[_i]);
    ls_asset *again = cook(points, 400);
    ck_assert_int_eq(ls_asset_load(bytes, size, NULL, &loaded, NULL), LS_OK);
    ck_assert_int_eq(fegetround(), modes[_i]);
    fesetround(FE_TONEAREST);
    ck_assert(ls_asset_get_name(again).low == ls_asset_get_name(cooked).low);
    const ls_hull *a = ls_asset_hull(cooked), *b = ls_asset_hull(loaded);
    ck_assert(a->volume == b->volume && same_vector(a->center, b->center) && a->face_count == b->face_count);
    for (uint32_t i = 0; i < a->face_count; ++i)
        EXPECT(same_vector(columns_at(a->normals, i), columns_at(b->normals, i)) && a->offsets[i] == b->offsets[i]);
    ls_asset_release(cooked);
    ls_asset_release(again);
    ls_asset_release(loaded);
}
END_TEST

static void expect_damaged(const unsigned char *bytes, size_t size, const char *words)
{
    ls_asset *asset = NULL;
    ls_error error;
    ck_assert_int_eq(ls_asset_load(bytes, size, NULL, &asset, &error), LS_ERROR_DAMAGED);
    ck_assert_msg(strstr(error.message, words) && !asset, "%s", error.message);
}

static void expect_edit_refused(size_t at, const char *replacement, size_t size, const char *words)
{
    unsigned char bytes[sizeof tetrahedron];
    memcpy(bytes, tetrahedron, sizeof bytes);
    memcpy(bytes + at, replacement, size);
    expect_damaged(bytes, sizeof bytes, words);
}

START_TEST(each_kind_of_damage_is_named)
{
    expect_edit_refused(0, "X", 1, "header");
    expect_edit_refused(4, "\2", 1, "version 2");
    expect_edit_refused(6, "\144", 1, "kind 100");
    expect_edit_refused(8, "\3", 1, "no hull has 3 vertices");
    expect_edit_refused(8, "\5", 1, "length");
    expect_edit_refused(VERTICES_AT, "\0\0\xc0\x7f", 4, "not finite");
    expect_edit_refused(VERTICES_AT, "\1", 1, "off the grid");
    expect_edit_refused(VERTICES_AT + 20, "\0\0\x80\xbf", 4, "not convex"); /* inside out */
    expect_edit_refused(VERTICES_AT + 20, "\0\0\0\0", 4, "not a convex polygon");
    expect_edit_refused(VERTICES_AT + 12, "\0\0\x80\x3f\0\0\x80\x3f\0\0\0\0", 12, "no volume");
    expect_edit_refused(TETRAHEDRON_FACES_AT, "\2", 1, "number of corners");
    expect_edit_refused(TETRAHEDRON_FACES_AT + 1, "\4", 1, "missing vertex");
    expect_edit_refused(TETRAHEDRON_FACES_AT + 1, "\1\0", 2, "not closed");
    for (size_t size = 0; size < sizeof tetrahedron; ++size) expect_damaged(tetrahedron, size, "");
}
END_TEST

START_TEST(a_dented_hull_is_refused)
{
    const ls_vec3 octahedron[6] = {{-1, 0, 0}, {1, 0, 0}, {0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};
    unsigned char bytes[ROOM];
    const size_t size = copy_bytes(cook(octahedron, 6), bytes);
    bytes[VERTICES_AT + 3] = 0x3e; /* the first vertex's x goes from -1 to 0.25 */
    expect_damaged(bytes, size, "not convex");
}
END_TEST

START_TEST(changed_bytes_are_refused_or_give_a_hull_that_collides)
{
    ls_asset *rock = cook_rock(12, vec3_all(0.5f));
    unsigned char original[ROOM], bytes[ROOM];
    uint32_t accepted = 0;
    for (uint32_t shape = 0; shape < 2; ++shape) {
        const size_t size = copy_bytes(shape ? cook_prism(5, 0.5f, 0.3f) : cook_rock(7, vec3_all(0.5f)), original);
        for (uint32_t i = 0; i < 10000; ++i) {
            memcpy(bytes, original, size);
            ls_asset *asset = load_with_flipped_bits(bytes, size, 1 + i % 3);
            if (asset)
                collide(hull_of(rock), pose_at(0, 0, 0), hull_of(asset), pose_of(random_direction(), quat_identity()));
            accepted += asset != NULL;
            ls_asset_release(asset);
        }
    }
    ck_assert(accepted > 100 && accepted < 10000);
    ls_asset_release(rock);
}
END_TEST

START_TEST(memory_goes_back_after_any_refusal_and_with_the_last_reference)
{
    test_heap heap = {0};
    const ls_allocator allocator = allocator_of(&heap);
    ls_asset *asset = NULL;
    for (uint64_t call = 1; !asset; ++call) {
        ck_assert_uint_eq(heap.bytes, 0);
        heap = (test_heap){.refuse_call = call, .fill = 0xff};
        const ls_result result = ls_hull_create(tetrahedron_points, 4, &allocator, &asset, NULL);
        ck_assert_int_eq(result, has_refused(&heap) ? LS_ERROR_MEMORY : LS_OK);
    }
    ls_asset_retain(asset);
    ls_asset_release(asset);
    ck_assert_uint_gt(heap.bytes, 0);
    ls_asset_release(asset);
    ck_assert_uint_eq(heap.bytes, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_tetrahedron_has_the_documented_bytes_and_name);
    tcase_add_loop_test(tests, a_loaded_hull_equals_the_cooked_one_in_any_rounding_mode, 0, 4);
    tcase_add_test(tests, each_kind_of_damage_is_named);
    tcase_add_test(tests, a_dented_hull_is_refused);
    tcase_add_test(tests, changed_bytes_are_refused_or_give_a_hull_that_collides);
    tcase_add_test(tests, memory_goes_back_after_any_refusal_and_with_the_last_reference);
}
