/* Cooking and loading solid meshes, clean and as people make them. */
#include "support/expect.h"
#include "support/models.h"
#include "support/worlds.h"

#include "core/geometry/solid/field.h"

#include <math.h>
#include <stdlib.h>

static const ls_vec3 origin = {0, 0, 0}, brick = {0.5f, 1, 1.5f};
static model m;

static ls_mass mass_of(ls_asset *asset, ls_vec3 scale)
{
    ls_world *world = new_world();
    ls_shape_def shape = ls_shape_solid_mesh(asset);
    shape.density = 1;
    shape.scale = scale;
    ls_mass mass;
    must(ls_body_get_mass(world, add_dynamic(world, shape, 0, 0, 0), &mass));
    ls_world_destroy(world);
    return mass;
}

static bool holds(ls_asset *asset, double x, double y, double z)
{
    const ls_shape_def shape = ls_shape_solid_mesh(asset);
    const ls_query query = ls_query_overlap(NULL, ls_position_from_doubles(x, y, z));
    uint32_t count = 0;
    must(ls_shape_query(&shape, (ls_position){0}, quat_identity(), &query, NULL, 0, &count, NULL));
    return count;
}

static ls_asset *cook_with_report(ls_solid_mesh_repairs *repairs)
{
    const ls_mesh_def mesh = model_definition(&m);
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.repairs = repairs;
    ls_asset *asset = NULL;
    ls_error error;
    ck_assert_msg(ls_solid_mesh_create(&mesh, &def, NULL, &asset, &error) == LS_OK, "%s", error.message);
    return asset;
}

enum { CLEAN, INSIDE_OUT, SOME_TURNED, HOLED, REPEATED, DOUBLE_SIDED, NOISY, T_JUNCTIONS, HALVES, OVERLAPPING, FLAWS };

static void make_brick(int flaw)
{
    m.count = 0;
    const float overlap = flaw == OVERLAPPING ? 0.375f : 0;
    if (flaw < HALVES) model_add_box(&m, origin, brick, 2);
    for (int side = -1; side <= 1 && flaw >= HALVES; side += 2)
        model_add_box(&m, vec3_of(0, 0, (float)side * (0.75f - overlap)), vec3_of(0.5f, 1, 0.75f + overlap), 2);
    const uint32_t count = m.count;
    if (flaw == REPEATED || flaw == DOUBLE_SIDED) memcpy(m.corners[count], m.corners, count * sizeof *m.corners);
    if (flaw == REPEATED || flaw == DOUBLE_SIDED) m.count *= 2;
    for (uint32_t i = 0; i < count; ++i) {
        if (flaw == INSIDE_OUT || flaw == DOUBLE_SIDED || (flaw == SOME_TURNED && i % 3 == 0)) model_turn_over(&m, i);
        if (flaw == NOISY) m.corners[i][0] = vec3_scale(m.corners[i][0], 1 + 1e-7f * (float)(i % 5));
    }
    m.count -= flaw == HOLED ? 3 : flaw == T_JUNCTIONS ? 8 : 0;
    if (flaw == T_JUNCTIONS)
        model_add_quad(&m, vec3_of(-0.5f, -1, 1.5f), vec3_of(0.5f, -1, 1.5f), vec3_of(0.5f, 1, 1.5f),
                       vec3_of(-0.5f, 1, 1.5f));
}

START_TEST(a_brick_with_any_flaw_has_the_mass_and_inertia_of_a_box)
{
    make_brick(_i);
    ls_solid_mesh_repairs repairs;
    ls_asset *asset = cook_with_report(&repairs);
    const double error = _i == OVERLAPPING ? 0.04 : 1e-4;
    const ls_mass mass = mass_of(asset, vec3_of(-2, 1, 1));
    ck_assert_double_eq_tol(mass.mass, 12, 12 * error);
    ck_assert_double_eq_tol(mass.inertia.x, 4 + 9, 13 * error);
    ck_assert_double_eq_tol(mass.inertia.z, 4 + 4, 8 * error);
    ck_assert_double_lt(length_of(mass.center), error);
    ck_assert(holds(asset, 0, 0, 0) && holds(asset, 0.49, 0.9, 1.49) && !holds(asset, 0.4, 0.9, 1.51));
    ck_assert_uint_eq(repairs.closed_holes, _i == HOLED);
    ck_assert_uint_eq(repairs.thickened_sheets, 0);
    if (_i <= SOME_TURNED) ck_assert_uint_eq(repairs.turned_triangles, ((uint32_t[]){0, 48, 16})[_i]);
    ls_asset_release(asset);
}
END_TEST

/* In the second, all is inside out. */
START_TEST(an_inward_part_is_a_cavity_within_another_and_a_solid_elsewhere)
{
    m.count = 0;
    model_add_box(&m, origin, vec3_all(1), 1);
    model_add_box(&m, origin, vec3_all(0.99f), 1);
    model_add_box(&m, vec3_of(3, 0, 0), vec3_all(0.25f), 1);
    for (uint32_t i = 0; i < m.count; ++i)
        if ((i >= 12) != _i) model_turn_over(&m, i);
    ls_asset *asset = cook_solid(&m);
    ck_assert_double_eq_tol(mass_of(asset, vec3_all(1)).mass, 8 * (1 - pow(0.99, 3)) + 0.125, 1e-4);
    ck_assert(!holds(asset, 0, 0, 0) && holds(asset, 0.995, 0.1, 0.2) && holds(asset, 3, 0, 0));
    ls_asset_release(asset);
}
END_TEST

START_TEST(an_open_sheet_gets_a_thickness_or_an_error_that_says_where)
{
    m.count = 0;
    model_add_quad(&m, origin, vec3_of(0, 0, 1), vec3_of(2, 0, 1), vec3_of(2, 0, 0));
    ls_solid_mesh_repairs repairs;
    ls_asset *asset = cook_with_report(&repairs);
    ck_assert_uint_eq(repairs.thickened_sheets, 1);
    ck_assert_double_eq_tol(mass_of(asset, vec3_all(1)).mass, 2 * 0.04, 1e-3);
    ck_assert(holds(asset, 1, -0.03, 0.4) && !holds(asset, 1, 0.01, 0.4));
    ls_asset_release(asset);
    const ls_mesh_def mesh = model_definition(&m);
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.sheet_thickness = 0;
    ls_error error;
    ck_assert_int_eq(ls_solid_mesh_create(&mesh, &def, NULL, &asset, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "open beside triangle");
}
END_TEST

START_TEST(a_bad_definition_is_refused_by_name)
{
    static const char *const causes[] = {"resolution", "largest_hole", "sheet_thickness", "at most",
                                         "not finite", "1 mm",         "no volume"};
    m.count = 0;
    model_add_box(&m, origin, _i == 5 ? vec3_all(1e-4f) : vec3_of(1, _i == 6 ? 0.0f : 1.0f, 1), 1);
    if (_i == 4) m.corners[3][1].y = NAN;
    if (_i == 6) {
        const ls_vec3 at[4] = {{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}};
        m.count = 0;
        model_add_quad(&m, at[0], at[1], at[2], at[3]);
        model_add_quad(&m, at[3], at[2], at[1], at[0]);
    }
    ls_mesh_def mesh = model_definition(&m);
    ls_solid_mesh_def def = ls_solid_mesh_default();
    if (_i == 0) def.resolution = LS_MAX_SOLID_MESH_RESOLUTION + 1;
    if (_i == 1) def.largest_hole = NAN;
    if (_i == 2) def.sheet_thickness = -1;
    if (_i == 3) mesh.triangle_count = LS_MAX_SOLID_MESH_TRIANGLES + 1;
    ls_asset *asset = NULL;
    ls_error error;
    ck_assert(ls_solid_mesh_create(&mesh, &def, NULL, &asset, &error) != LS_OK && !asset);
    EXPECT_TEXT(error.message, causes[_i]);
}
END_TEST

/* What the field rules out is never looked at, so it must not overstate. */
START_TEST(the_field_bounds_the_distance_to_a_torus)
{
    m.count = 0;
    model_add_ring(&m, 1, 0.3f, 64, 32);
    const ls_mesh_def mesh = model_definition(&m);
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.resolution = (uint32_t[]){4, 13, 32, 80}[_i];
    ls_asset *asset = NULL;
    must(ls_solid_mesh_create(&mesh, &def, NULL, &asset, NULL));
    ck_assert_double_eq_tol(mass_of(asset, vec3_all(1)).mass, 2 * 9.8696 * 0.09, 0.02);
    const ls_geometry ring = {.type = LS_SHAPE_SOLID_MESH, .surface = ls_asset_surface(asset, LS_SHAPE_SOLID_MESH)};
    const double cell = 2.6 / def.resolution, facets = 0.003;
    ls_random random = ls_random_from_seed(1);
    for (int i = 0; i < 20000; ++i) {
        float at[3];
        for (int k = 0; k < 3; ++k) at[k] = (float)ls_random_int(&random, -2000, 2000) / 1000;
        const double distance = hypot(hypot((double)at[0], (double)at[2]) - 1, (double)at[1]) - 0.3;
        const ls_reading reading = solid_reading(&ring, vec3_of(at[0], at[1], at[2]));
        EXPECT(reading.clearance <= fmax(distance, 0) + facets && reading.depth <= fmax(-distance, 0) + facets);
        EXPECT(distance > 0 ? reading.clearance > 0.7 * distance - 2.5 * cell : reading.depth > -distance - 2.5 * cell);
    }
    ls_asset_release(asset);
}
END_TEST

START_TEST(its_bytes_load_whole_and_not_cut_short_or_with_a_wild_number)
{
    ls_asset *asset = new_solid_table(), *again = NULL;
    size_t size;
    const void *bytes = ls_asset_bytes(asset, &size);
    must(ls_asset_load(bytes, size, NULL, &again, NULL));
    ls_asset_info info = {.size = sizeof info};
    must(ls_asset_get_info(again, &info));
    ck_assert(info.shape_type == LS_SHAPE_SOLID_MESH && info.triangle_count == 60 && info.vertex_count == 40);
    ck_assert(info.volume == mass_of(asset, vec3_all(1)).mass);
    ls_asset_release(again);
    for (size_t cut = 0; cut < size; cut += 1 + cut / 16)
        EXPECT(ls_asset_load(bytes, cut, NULL, &again, NULL) == LS_ERROR_DAMAGED);
    unsigned char *copy = malloc(size + 1);
    for (size_t number = 0; number < 16; ++number)
        for (int wild = 0; wild < 2; ++wild) {
            memcpy(copy, bytes, size);
            memset(copy + 14 + 4 * number, wild ? 0xff : 0x7e, 4);
            EXPECT(ls_asset_load(copy, size, NULL, &again, NULL) == LS_ERROR_DAMAGED);
        }
    free(copy);
    ls_asset_release(asset);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_brick_with_any_flaw_has_the_mass_and_inertia_of_a_box, 0, FLAWS);
    tcase_add_loop_test(tests, an_inward_part_is_a_cavity_within_another_and_a_solid_elsewhere, 0, 2);
    tcase_add_test(tests, an_open_sheet_gets_a_thickness_or_an_error_that_says_where);
    tcase_add_loop_test(tests, a_bad_definition_is_refused_by_name, 0, 7);
    tcase_add_loop_test(tests, the_field_bounds_the_distance_to_a_torus, 0, 4);
    tcase_add_test(tests, its_bytes_load_whole_and_not_cut_short_or_with_a_wild_number);
}
