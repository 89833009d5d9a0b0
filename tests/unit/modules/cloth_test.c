#include "support/sheets.h"
#include "support/test_heap.h"

#include "core/geometry/cloth.h"

#include <math.h>
#include <stdlib.h>

static const ls_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}, {0.5f, 1, 0.5f}};
static const uint32_t square[] = {0, 2, 1, 1, 2, 3};

static ls_result cook(uint32_t vertices, const uint32_t *indices, uint32_t triangles, ls_asset **asset, ls_error *error)
{
    const ls_mesh_def mesh = {sizeof mesh, vertices, corners, indices, NULL, triangles};
    return ls_cloth_mesh_create(&mesh, NULL, NULL, asset, error);
}

START_TEST(back_faces_and_triangles_with_no_area_change_nothing)
{
    static const uint32_t messy[] = {0, 0, 3, 0, 2, 1, 1, 2, 0, 1, 2, 3, 3, 2, 1, 2, 3, 1};
    ls_asset *clean, *other;
    must(cook(4, square, 2, &clean, NULL));
    must(cook(4, messy, 6, &other, NULL));
    ck_assert_uint_eq(ls_asset_get_name(clean).low, ls_asset_get_name(other).low);
    ls_asset_info info = {.size = sizeof info};
    must(ls_asset_get_info(other, &info));
    ck_assert(info.vertex_count == 4 && info.triangle_count == 2 && info.shape_type == LS_NO_SHAPE_TYPE);
    ck_assert(info.lower.x == 0 && info.upper.z == 1);
    ls_asset_release(clean);
    ls_asset_release(other);
}
END_TEST

START_TEST(bad_meshes_are_refused_by_cause)
{
    enum { RIM = LS_MAX_CLOTH_TRIANGLES_AT_VERTEX + 1 };
    static ls_vec3 disc[RIM + 1];
    static uint32_t fan[3 * RIM];
    ls_asset *asset;
    ls_error error;
    ck_assert_int_eq(cook(5, square, 2, &asset, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "vertex 4 is in no triangle");
    ck_assert_int_eq(cook(3, square, 2, &asset, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "names vertex 3");
    ck_assert_int_eq(cook(4, square, 0, &asset, &error), LS_ERROR_INVALID);
    ck_assert_int_eq(cook(4, square, LS_MAX_CLOTH_TRIANGLES + 1, &asset, &error), LS_ERROR_LIMIT);
    for (uint32_t i = 0; i < RIM; ++i) {
        disc[i] = (ls_vec3){cosf(6.28f * (float)i / RIM), 0, sinf(6.28f * (float)i / RIM)};
        memcpy(fan + (size_t)3 * i, (uint32_t[]){RIM, i, (i + 1) % RIM}, 3 * sizeof *fan);
    }
    ck_assert_int_eq(ls_cloth_mesh_create(&(ls_mesh_def){sizeof(ls_mesh_def), RIM + 1, disc, fan, NULL, RIM}, NULL,
                                          NULL, &asset, &error),
                     LS_ERROR_LIMIT);
    EXPECT_TEXT(error.message, "257 triangles");
}
END_TEST

START_TEST(damaged_bytes_are_refused_or_give_a_cloth_that_steps)
{
    ls_asset *asset, *loaded;
    unsigned char bytes[128];
    size_t size;
    must(cook(4, square, 2, &asset, NULL));
    const void *whole = ls_asset_bytes(asset, &size);
    for (size_t cut = 0; cut < size; ++cut)
        ck_assert_int_eq(ls_asset_load(whole, cut, NULL, &loaded, NULL), LS_ERROR_DAMAGED);
    ls_world *world = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, 0.3, 0, 0.3), ls_shape_sphere(0.1f));
    for (size_t bit = 0; bit < 8 * size; ++bit) {
        memcpy(bytes, whole, size);
        bytes[bit / 8] ^= (unsigned char)(1U << bit % 8);
        ls_cloth_def cloth = ls_cloth_default(NULL);
        const ls_result result = ls_asset_load(bytes, size, NULL, &cloth.mesh, NULL);
        if (result == LS_ERROR_DAMAGED) continue;
        ls_deformable made;
        must(ls_cloth_create(world, (ls_deformable_def[]){ls_deformable_default()}, &cloth, &made));
        ls_asset_release(cloth.mesh);
        run_steps(world, 1);
        ck_assert_double_lt(cloud_of(world, made).top_speed, 101);
        must(ls_deformable_destroy(world, made));
    }
    ls_world_destroy(world);
    ls_asset_release(asset);
}
END_TEST

START_TEST(cooking_survives_the_refusal_of_any_allocation)
{
    const ls_mesh_def mesh = {sizeof mesh, 4, corners, square, NULL, 2};
    for (uint64_t call = 1, refused = 1; refused; ++call) {
        test_heap heap = {.refuse_call = call, .fill = 0xab};
        const ls_allocator allocator = allocator_of(&heap);
        ls_asset *asset;
        const ls_result result = ls_cloth_mesh_create(&mesh, NULL, &allocator, &asset, NULL);
        refused = has_refused(&heap);
        ck_assert_int_eq(result, refused ? LS_ERROR_MEMORY : LS_OK);
        ls_asset_release(asset);
        ck_assert_uint_eq(heap.bytes, 0);
    }
}
END_TEST

/* Counts its sides and bends, and fails if a colour has a point twice. */
static void count_constraints(const ls_asset *asset, uint32_t *sides, uint32_t *bends)
{
    const ls_cloth *cloth = ls_asset_cloth(asset);
    uint32_t *taker = calloc(cloth->skin.vertex_count, sizeof *taker);
    *sides = *bends = 0;
    for (uint32_t colour = 0; colour < cloth->colouring.colour_count; ++colour)
        for (uint32_t place = cloth->colouring.starts[colour]; place < cloth->colouring.starts[colour + 1]; ++place)
            for (uint32_t i = 0, at = place % LS_CONSTRAINT_BATCH; i < 6; ++i) {
                const ls_panel_batch *batch = &cloth->panels[place / LS_CONSTRAINT_BATCH];
                const uint32_t point = batch->points[i][at];
                if (point >= cloth->skin.vertex_count || (i >= 3 && point == batch->points[i - 3][at])) continue;
                ck_assert_uint_le(taker[point], colour);
                taker[point] = colour + 1;
                *sides += i < 3 && batch->lengths[i][at] != 0;
                *bends += i >= 3;
            }
    free(taker);
}

START_TEST(each_edge_is_solved_once_and_each_inner_one_bends)
{
    static const uint32_t tetrahedron[] = {0, 1, 2, 0, 4, 1, 1, 4, 2, 2, 4, 0};
    ls_asset *asset = cook_sheet(&(sheet_plan){9, 7, {0, 0, 0}, {1, 0, 0}, {0, 1, 0}, _i ? 0.2f : 0});
    uint32_t sides, bends;
    count_constraints(asset, &sides, &bends);
    ck_assert_uint_eq(sides, 8 * 7 + 9 * 6 + 8 * 6);
    ck_assert_uint_eq(bends, sides - 2 * (8 + 6));
    ls_asset_release(asset);
    uint32_t closed[12];
    for (int i = 0; i < 12; ++i) closed[i] = tetrahedron[i] == 4 ? 3 : tetrahedron[i];
    const ls_vec3 tips[] = {corners[0], corners[1], corners[2], corners[4]};
    must(ls_cloth_mesh_create(&(ls_mesh_def){sizeof(ls_mesh_def), 4, tips, closed, NULL, 4}, NULL, NULL, &asset, NULL));
    count_constraints(asset, &sides, &bends);
    ck_assert(sides == 6 && bends == 6);
    ls_asset_release(asset);
}
END_TEST

START_TEST(settings_are_checked_kept_and_read_back)
{
    ls_world *world = new_world();
    sheet cloth = level_sheet(3, 1, 0);
    lay_sheet(world, &cloth);
    ls_cloth_def def = cloth.cloth, read = ls_cloth_default(NULL);
    const uint64_t hash = ls_world_hash(world);
    def.density = 0;
    ck_assert_int_eq(ls_cloth_set(world, cloth.handle, &def), LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(world), "density");
    def.density = 2;
    def.mesh = new_rock(0);
    ck_assert_int_eq(ls_cloth_create(world, &cloth.def, &def, NULL), LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(world), "not for cloth");
    ck_assert_uint_eq(ls_world_hash(world), hash);
    def.self_friction = 0.75f;
    must(ls_cloth_set(world, cloth.handle, &def));
    must(ls_cloth_get(world, cloth.handle, &read));
    ck_assert(read.mesh == cloth.cloth.mesh && read.density == 2 && read.self_friction == 0.75f);
    const ls_deformable dust = add_particles(world, ls_deformable_default(), LS_PARTICLE_DUST);
    ck_assert_int_eq(ls_cloth_set(world, dust, &def), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_cloth_get(world, dust, &read), LS_ERROR_INVALID);
    const ls_shape_def shape = ls_shape_mesh(read.mesh);
    ck_assert_int_eq(ls_shape_create(world, add_floor(world, 1), &shape, NULL), LS_ERROR_INVALID);
    ls_asset_release(def.mesh);
    ls_world_destroy(world);
}
END_TEST

START_TEST(cooking_refuses_a_definition_that_it_does_not_know)
{
    const ls_mesh_def mesh = {sizeof mesh, 4, corners, square, NULL, 2};
    ls_cloth_mesh_def def = ls_cloth_mesh_default();
    ls_asset *asset;
    ls_error error;
    must(ls_cloth_mesh_create(&mesh, &def, NULL, &asset, &error));
    ls_asset_release(asset);
    if (_i)
        def.size += 4;
    else
        def.reserved = 1;
    ck_assert_int_eq(ls_cloth_mesh_create(&mesh, &def, NULL, &asset, &error), LS_ERROR_INVALID);
    ck_assert_ptr_nonnull(strstr(error.message, "ls_cloth_mesh_def"));
    ck_assert_ptr_null(asset);
}
END_TEST

static uint32_t substeps_of(const sheet *cloth)
{
    ls_deformable_state state = {.size = sizeof state};
    must(ls_deformable_get_state(cloth->world, cloth->handle, &state));
    return state.substeps;
}

START_TEST(gale_raises_the_substeps_as_far_as_is_allowed)
{
    ls_world *world = new_world();
    sheet cloth = level_sheet(10, 1, 0);
    lay_sheet(world, &cloth);
    ck_assert_uint_eq(substeps_of(&cloth), cloth.def.substeps);
    cloth.cloth.wind.x = 200;
    cloth.cloth.max_substeps = 20;
    must(ls_cloth_set(world, cloth.handle, &cloth.cloth));
    ck_assert_uint_eq(substeps_of(&cloth), 20);
    cloth.cloth.max_substeps = 1;
    must(ls_cloth_set(world, cloth.handle, &cloth.cloth));
    ck_assert_uint_eq(substeps_of(&cloth), cloth.def.substeps);
    cloth.cloth.max_substeps = 257;
    ck_assert_int_eq(ls_cloth_set(world, cloth.handle, &cloth.cloth), LS_ERROR_INVALID);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, cooking_refuses_a_definition_that_it_does_not_know, 0, 2);
    tcase_add_test(tests, gale_raises_the_substeps_as_far_as_is_allowed);
    tcase_add_test(tests, back_faces_and_triangles_with_no_area_change_nothing);
    tcase_add_test(tests, bad_meshes_are_refused_by_cause);
    tcase_add_test(tests, damaged_bytes_are_refused_or_give_a_cloth_that_steps);
    tcase_add_test(tests, cooking_survives_the_refusal_of_any_allocation);
    tcase_add_loop_test(tests, each_edge_is_solved_once_and_each_inner_one_bends, 0, 2);
    tcase_add_test(tests, settings_are_checked_kept_and_read_back);
}
