/* Cooking and loading meshes and height fields. */
#include "support/suite.h"
#include "support/test_heap.h"
#include "unit/geometry/surfaces.h"

#include <fenv.h>

/* The examples in docs/asset-format.md. */
/* clang-format off */
static const unsigned char one_triangle[] = {
    'L', 'S', 'A', 'S', 1, 0, 2, 0,   3, 0, 0, 0,   1, 0, 0, 0,   1, 0, 0, 0,
    0, 0, 0, 0,       0, 0, 0, 0,   0, 0, 0, 0,
    0, 0, 0, 0,       0, 0, 0, 0,   0, 0, 0x80, 0x3f,
    0, 0, 0x80, 0x3f, 0, 0, 0, 0,   0, 0, 0, 0,
    0, 0, 0, 0,   1, 0, 0, 0,   2, 0, 0, 0,   0, 0, 0, 0,   9, 1,
    1, 0, 0, 0, 0, 0, 0, 0};
static const unsigned char one_cell[] = {
    'L', 'S', 'A', 'S', 1, 0, 3, 0,   2, 0, 0, 0,   2, 0, 0, 0,   0, 0, 0x80, 0x3f,   0, 0, 0, 0x40,
    0, 0, 0, 0,   0, 0, 0, 0,   0, 0, 0, 0,   0, 0, 0x80, 0x3f,   9};
/* clang-format on */
enum { VERTICES_AT = 20, TRIANGLE_AT = 56, TREE_AT = 74, ROOM = 8192 };

static const ls_vec3 corners[3] = {{-0.0f, 0, 0}, {0, 0, 1}, {1, 0, 0}};
static const uint32_t indices[3] = {0, 1, 2};
static const uint8_t material = 9;
static const float heights[4] = {0, -0.0f, 0, 1};
static const ls_mesh_def mesh_def = {sizeof mesh_def, 3, corners, indices, &material, 1};
static const ls_height_field_def field_def = {sizeof field_def, 2, 2, 1.0f, 2.0f, heights, &material};
static soup triangles;

static ls_result cook_example(bool is_field, const ls_allocator *allocator, ls_asset **asset)
{
    return is_field ? ls_height_field_create(&field_def, allocator, asset, NULL)
                    : ls_mesh_create(&mesh_def, allocator, asset, NULL);
}

START_TEST(the_examples_have_the_documented_bytes_and_survive_any_refusal_of_memory)
{
    test_heap heap = {0};
    const ls_allocator allocator = allocator_of(&heap);
    ls_asset *asset = NULL;
    for (uint64_t call = 1; !asset; ++call) {
        ck_assert_uint_eq(heap.bytes, 0);
        heap = (test_heap){.refuse_call = call, .fill = 0xff};
        const ls_result result = cook_example(_i, &allocator, &asset);
        ck_assert_int_eq(result, has_refused(&heap) ? LS_ERROR_MEMORY : LS_OK);
    }
    size_t size = 0;
    const void *bytes = ls_asset_bytes(asset, &size);
    ck_assert_uint_eq(size, _i ? sizeof one_cell : sizeof one_triangle);
    ck_assert_mem_eq(bytes, _i ? one_cell : one_triangle, size);
    ck_assert(!ls_asset_hull(asset) && !ls_asset_surface(asset, _i ? LS_SHAPE_MESH : LS_SHAPE_HEIGHT_FIELD));
    ls_asset_release(asset);
    ck_assert_uint_eq(heap.bytes, 0);
}
END_TEST

static void expect_refusal(ls_result result, const ls_error *error, ls_result code, const char *words)
{
    ck_assert_int_eq(result, code);
    ck_assert_msg(strstr(error->message, words), "%s", error->message);
}

static void expect_mesh_refused(ls_mesh_def def, ls_result code, const char *words)
{
    ls_asset *asset = NULL;
    ls_error error;
    expect_refusal(ls_mesh_create(&def, NULL, &asset, &error), &error, code, words);
}

static void expect_field_refused(ls_height_field_def def, ls_result code, const char *words)
{
    ls_asset *asset = NULL;
    ls_error error;
    def.size = sizeof def;
    expect_refusal(ls_height_field_create(&def, NULL, &asset, &error), &error, code, words);
}

START_TEST(each_mistake_in_a_definition_is_named)
{
    const uint32_t size = sizeof(ls_mesh_def);
    const ls_vec3 broken[3] = {{0, 0, 0}, {0, NAN, 0}, {1, 0, 0}}, in_line[3] = {{0, 0, 0}, {1, 1, 1}, {3, 3, 3}};
    expect_mesh_refused((ls_mesh_def){0, 3, corners, indices, NULL, 1}, LS_ERROR_INVALID, "sizeof(ls_mesh_def)");
    expect_mesh_refused((ls_mesh_def){size, 3, corners, indices, NULL, 0}, LS_ERROR_INVALID, "no triangles");
    expect_mesh_refused((ls_mesh_def){size, 3, NULL, indices, NULL, 1}, LS_ERROR_INVALID, "no vertices");
    expect_mesh_refused((ls_mesh_def){size, 3, corners, indices, NULL, UINT32_MAX}, LS_ERROR_LIMIT, "at most");
    expect_mesh_refused((ls_mesh_def){size, 2, corners, indices, NULL, 1}, LS_ERROR_INVALID, "names vertex 2");
    expect_mesh_refused((ls_mesh_def){size, 3, broken, indices, NULL, 1}, LS_ERROR_INVALID, "vertex 1 is not finite");
    expect_mesh_refused((ls_mesh_def){size, 3, in_line, indices, NULL, 1}, LS_ERROR_INVALID, "any area");
    expect_mesh_refused((ls_mesh_def){size, 3, corners, indices, &(uint8_t){255}, 1}, LS_ERROR_INVALID, "material 255");
    expect_field_refused((ls_height_field_def){0, 1, 2, 1, 1, heights, NULL}, LS_ERROR_INVALID, "along x, not 1");
    expect_field_refused((ls_height_field_def){0, 2, 9000, 1, 1, heights, NULL}, LS_ERROR_LIMIT, "along z, not 9000");
    expect_field_refused((ls_height_field_def){0, 2, 2, 1, NAN, heights, NULL}, LS_ERROR_INVALID, "cell_size_z");
    expect_field_refused((ls_height_field_def){0, 2, 2, 1, 1, NULL, NULL}, LS_ERROR_INVALID, "NULL");
    expect_field_refused((ls_height_field_def){0, 2, 2, 1, 1, (float[]){0, 0, 2e4f, 0}, NULL}, LS_ERROR_INVALID,
                         "column 0, row 1");
}
END_TEST

static void expect_damaged(const unsigned char *bytes, size_t size, const char *words)
{
    ls_asset *asset = NULL;
    ls_error error;
    expect_refusal(ls_asset_load(bytes, size, NULL, &asset, &error), &error, LS_ERROR_DAMAGED, words);
}

static void expect_byte_refused(size_t at, unsigned char value, const char *words)
{
    unsigned char bytes[sizeof one_triangle];
    memcpy(bytes, one_triangle, sizeof bytes);
    bytes[at] = value;
    expect_damaged(bytes, sizeof bytes, words);
}

START_TEST(each_kind_of_damage_is_named)
{
    expect_byte_refused(11, 0xff, "no mesh has");
    expect_byte_refused(8, 4, "length");
    expect_byte_refused(VERTICES_AT + 3, 0x7f, "vertex 0 is out of range");
    expect_byte_refused(TRIANGLE_AT, 3, "missing vertex");
    expect_byte_refused(TRIANGLE_AT, 1, "no area");
    expect_byte_refused(TRIANGLE_AT + 16, 255, "material");
    expect_byte_refused(TRIANGLE_AT + 17, 2, "rim mark");
    expect_byte_refused(TREE_AT, 0, "gap");
    expect_byte_refused(TREE_AT, 2, "too many triangles");
    expect_byte_refused(TREE_AT, 255, "lacks a node");
    for (size_t size = 0; size < sizeof one_triangle; ++size) expect_damaged(one_triangle, size, "");
    for (size_t size = 0; size < sizeof one_cell; ++size) expect_damaged(one_cell, size, "");
}
END_TEST

START_TEST(a_tree_may_be_32_nodes_deep_and_no_more)
{
    const unsigned char count = (unsigned char)(32 + _i);
    unsigned char bytes[ROOM], *at = bytes + TRIANGLE_AT;
    memcpy(bytes, one_triangle, TRIANGLE_AT);
    bytes[12] = (unsigned char)(7 * count + 1);
    bytes[16] = count;
    for (uint32_t i = 0; i < bytes[12]; ++i, at += 18) memcpy(at, one_triangle + TRIANGLE_AT, 18);
    for (uint32_t i = 1; i <= count; ++i, at += 8)
        memcpy(at, (unsigned char[]){1, 1, 1, 1, 1, 1, 1, i < count ? 255 : 1}, 8);
    ls_asset *mesh = NULL;
    ck_assert_int_eq(ls_asset_load(bytes, (size_t)(at - bytes), NULL, &mesh, NULL), _i ? LS_ERROR_DAMAGED : LS_OK);
    if (mesh) ck_assert_uint_eq(touch(sphere_of(0.2f), pose_at(0.3f, 0.2f, 0.3f), surface_of(mesh)).count, 1);
    ls_asset_release(mesh);
}
END_TEST

START_TEST(changed_bytes_are_refused_or_give_a_surface_that_collides)
{
    static const float level[25];
    triangles.count = 0;
    soup_add_floor(&triangles, vec3_all(0.0f), 2, 4, 2, 4);
    ls_asset *original =
        _i ? cook_field((ls_height_field_def){0, 5, 5, 0.5f, 0.5f, level, NULL}) : cook_soup(&triangles);
    size_t size = 0;
    const void *own = ls_asset_bytes(original, &size);
    uint32_t accepted = 0;
    for (uint32_t i = 0; i < 6000; ++i) {
        unsigned char bytes[ROOM];
        memcpy(bytes, own, size);
        ls_asset *asset = load_with_flipped_bits(bytes, size, 1 + i % 3);
        if (asset) touch(box_of(0.9f, 0.3f, 0.9f), pose_at(1, 0.3f, 1), surface_of(asset));
        accepted += asset != NULL;
        ls_asset_release(asset);
    }
    ck_assert(accepted > 100 && accepted < 6000);
    ls_asset_release(original);
}
END_TEST

START_TEST(cooking_gives_one_name_in_any_rounding_mode)
{
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    triangles.count = 0;
    soup_add_sheet(&triangles, random_direction(), vec3_of(3, 1, 0.7f), 30, vec3_of(0.1f, 1.3f, -2), 30);
    ls_asset *usual = cook_soup(&triangles);
    fesetround(modes[_i]);
    ls_asset *other = cook_soup(&triangles);
    ck_assert_int_eq(fegetround(), modes[_i]);
    fesetround(FE_TONEAREST);
    ck_assert(ls_asset_get_name(usual).low == ls_asset_get_name(other).low);
    ls_asset_release(usual);
    ls_asset_release(other);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_examples_have_the_documented_bytes_and_survive_any_refusal_of_memory, 0, 2);
    tcase_add_test(tests, each_mistake_in_a_definition_is_named);
    tcase_add_test(tests, each_kind_of_damage_is_named);
    tcase_add_loop_test(tests, a_tree_may_be_32_nodes_deep_and_no_more, 0, 2);
    tcase_add_loop_test(tests, changed_bytes_are_refused_or_give_a_surface_that_collides, 0, 2);
    tcase_add_loop_test(tests, cooking_gives_one_name_in_any_rounding_mode, 0, 3);
}
