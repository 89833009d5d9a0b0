/* Walks over meshes and height fields, against trying every triangle. */
#include "core/geometry/surface/leaf.h"
#include "support/suite.h"
#include "unit/geometry/reference.h"
#include "unit/geometry/surfaces.h"

enum { COLUMNS = 19, ROWS = 14 };

static soup triangles; /* unscaled; material 255 where there is none */
static ls_triangle seen[SOUP_ROOM];
static uint32_t visits[SOUP_ROOM], visit_total;

static bool note(void *fraction, const ls_triangle *triangle)
{
    EXPECT(triangle->number < triangles.count);
    seen[triangle->number] = *triangle;
    ++visits[triangle->number];
    ++visit_total;
    if (fraction) *(float *)fraction = 0.6f;
    return true;
}

static uint32_t pass_all(void *context, const ls_leaf *leaf, float *enters)
{
    (void)context;
    memset(enters, 0, leaf->count * sizeof *enters);
    return leaf_bits(*leaf);
}

static bool note_entered(void *fraction, const ls_triangle *triangle, float enter)
{
    EXPECT(enter == 0.0f);
    return note(fraction, triangle);
}

/* Whether the moving box holds the point at some fraction up to `last`. */
static bool passes_over(ls_box box, ls_vec3 travel, double last, point p)
{
    const point axes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double first = 0;
    for (uint32_t i = 0; i < 3; ++i) {
        const double speed = dot(point_of(travel), axes[i]);
        const double least = dot(minus(p, point_of(box.upper)), axes[i]),
                     most = dot(minus(p, point_of(box.lower)), axes[i]);
        if (speed == 0 && (least > 0 || most < 0)) return false;
        if (speed == 0) continue;
        first = fmax(first, fmin(least / speed, most / speed));
        last = fmin(last, fmax(least / speed, most / speed));
    }
    return first <= last;
}

static void check_triangle(uint32_t number, ls_vec3 scale, ls_box box, ls_vec3 travel, float fraction)
{
    const bool exists = triangles.materials[number] != LS_HOLE, mirrored = scale.x * scale.y * scale.z < 0;
    EXPECT(visits[number] <= exists);
    for (uint32_t k = 0; exists && k < 3; ++k) {
        const ls_vec3 corner = vec3_mul(triangles.corners[number][mirrored ? (3 - k) % 3 : k], scale);
        EXPECT(visits[number] ? same_vector(seen[number].corners[k], corner)
                              : !passes_over(box, travel, fraction, point_of(corner)));
    }
    EXPECT(!visits[number] || seen[number].material == triangles.materials[number]);
}

/* Each query is aimed through a point of one triangle, and must also find every corner on its way. */
static void check_queries(ls_geometry plain)
{
    uint32_t asked = 0;
    visit_total = 0;
    for (uint32_t trial = 0; trial < 1500; ++trial) {
        const uint32_t target = random_bits() % triangles.count;
        if (triangles.materials[target] == LS_HOLE) continue;
        const ls_geometry surface = trial % 2 ? scaled_by(plain, random_scale()) : plain;
        const ls_vec3 scale = geometry_scale(&surface), *at = triangles.corners[target];
        const ls_vec3 aim = vec3_mul(vec3_add_scaled(vec3_scale(vec3_add(at[0], at[1]), 0.25f), at[2], 0.5f), scale);
        const uint32_t axes = trial % 3 ? random_bits() : 0;
        const ls_vec3 travel =
            vec3_mul(random_vector(-9, 9), vec3_of((float)(axes & 1), (float)(axes >> 1 & 1), (float)(axes >> 2 & 1)));
        const ls_vec3 start = vec3_add_scaled(aim, travel, -0.55f), half = random_vector(0.0f, trial % 5 ? 0.7f : 0.0f);
        const ls_box box = {vec3_sub(start, half), vec3_add(start, half)};
        float fraction = 1.0f;
        memset(visits, 0, triangles.count * sizeof *visits);
        if (trial % 3)
            ls_surface_visit_sweep(&surface,
                                   &(ls_surface_sweep){box, travel, &fraction, pass_all, note_entered, &fraction});
        else
            ls_surface_visit_box(&surface, box, note, NULL);
        EXPECT(visits[target] == 1);
        for (uint32_t i = 0; i < triangles.count; ++i) check_triangle(i, scale, box, travel, fraction);
        const ls_quat turn = random_rotation();
        const ls_box bounds = ls_geometry_bounds(&surface, turn);
        const ls_vec3 corner = vec3_mul(at[trial % 3], scale);
        EXPECT(passes_over(bounds, vec3_all(0.0f), 1, turned(turn, point_of(corner))));
        EXPECT(vec3_length(corner) <= ls_geometry_reach(&surface));
        ++asked;
    }
    ck_assert_uint_lt(visit_total, asked * triangles.count / 8);
}

START_TEST(a_mesh_gives_what_a_box_meets_and_little_else)
{
    const ls_vec3 middle = _i ? vec3_of(4000, -3000, 100) : vec3_all(0.0f);
    for (triangles.count = 0; triangles.count < 700;) {
        const uint32_t number = triangles.count;
        const ls_vec3 a = vec3_add(middle, random_vector(-8, 8)), b = vec3_add(a, random_direction());
        soup_add(&triangles, a, b, number % 9 ? vec3_add(a, random_direction()) : b);
        if (number % 9 == 2) memcpy(triangles.corners[number], triangles.corners[1], sizeof triangles.corners[0]);
        triangles.materials[number] = (uint8_t)(number % 255);
    }
    ls_asset *mesh = cook_soup(&triangles);
    for (uint32_t number = 0; number < triangles.count; number += 9) triangles.materials[number] = LS_HOLE;
    check_queries(surface_of(mesh));
    ls_asset_release(mesh);
}
END_TEST

static float heights[ROWS][COLUMNS];
static uint8_t materials[ROWS - 1][COLUMNS - 1];

static void list_cells(void)
{
    triangles.count = 0;
    for (uint32_t cell = 0; cell < (ROWS - 1) * (COLUMNS - 1); ++cell) {
        const uint32_t column = cell % (COLUMNS - 1), row = cell / (COLUMNS - 1);
        ls_vec3 at[2][2];
        for (uint32_t x = 0; x < 2; ++x)
            for (uint32_t z = 0; z < 2; ++z)
                at[x][z] = vec3_of(0.7f * (float)(column + x), heights[row + z][column + x], 1.1f * (float)(row + z));
        soup_add(&triangles, at[0][0], at[0][1], at[1][0]);
        soup_add(&triangles, at[1][1], at[1][0], at[0][1]);
        memset(triangles.materials + triangles.count - 2, materials[row][column], 2);
    }
}

/* Edits every other tile, far above and below the asset, and makes and fills holes. */
static void edit(ls_geometry *field, ls_height_tile *tiles)
{
    for (uint32_t number = 0; number < ls_height_tile_total(field->surface); number += 2)
        ls_height_tile_fill(&tiles[field->tile_count++], field->surface, number);
    field->tiles = tiles;
    for (uint32_t i = 0; i < ROWS * COLUMNS; ++i) {
        const uint32_t column = i % COLUMNS, row = i / COLUMNS,
                       number = ls_height_tile_number(field->surface, column, row);
        const bool has_cell = column < COLUMNS - 1 && row < ROWS - 1;
        if (number % 2 == 0 && random_bits() % 3 == 0) {
            heights[row][column] = random_between(-30, 30);
            ls_height_tile_set_height(&tiles[number / 2], column, row, heights[row][column]);
            if (has_cell) materials[row][column] = random_bits() % 4 ? 7 : LS_HOLE;
            if (has_cell) ls_height_tile_set_material(&tiles[number / 2], column, row, materials[row][column]);
        }
        EXPECT(ls_height_field_height(field, column, row) == heights[row][column]);
        EXPECT(!has_cell || ls_height_field_material(field, column, row) == materials[row][column]);
    }
}

START_TEST(a_height_field_gives_what_a_box_meets_through_its_tiles)
{
    for (uint32_t i = 0; i < ROWS * COLUMNS; ++i) heights[i / COLUMNS][i % COLUMNS] = random_between(-1, 1);
    for (uint32_t i = 0; i < sizeof materials; ++i)
        materials[i / (COLUMNS - 1)][i % (COLUMNS - 1)] = i % 11 ? (uint8_t)i : LS_HOLE;
    ls_asset *asset =
        cook_field((ls_height_field_def){0, COLUMNS, ROWS, 0.7f, 1.1f, (float *)heights, (uint8_t *)materials});
    ls_geometry field = surface_of(asset);
    ck_assert(ls_height_field_size(field.surface).columns == COLUMNS &&
              ls_height_field_size(field.surface).rows == ROWS);
    ls_height_tile tiles[5];
    if (_i) edit(&field, tiles);
    list_cells();
    check_queries(field);
    ls_asset_release(asset);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mesh_gives_what_a_box_meets_and_little_else, 0, 2);
    tcase_add_loop_test(tests, a_height_field_gives_what_a_box_meets_through_its_tiles, 0, 2);
}
