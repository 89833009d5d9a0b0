/* One hash of what cooking makes, for every platform and float mode. It shows that the bits agree, not that they are
 * right. */
#include "core/base/float_math.h"
#include "support/host_modes.h"
#include "support/suite.h"

#include <lockstep/cooking.h>

#define GOLDEN_HASH UINT64_C(0xe913fd214bd50d97)

enum { POINTS = 48, TRIANGLES = 100 };

static uint64_t mixed(uint64_t hash, uint64_t value)
{
    ls_random mixer = ls_random_from_seed(hash ^ value);
    return ls_random_bits(&mixer);
}

static uint64_t hash_of_assets(const ls_mesh_def *def)
{
    ls_clean_mesh *clean = NULL;
    ls_asset *mesh = NULL, *hull = NULL;
    float shortfall = 0;
    ck_assert_int_eq(ls_mesh_clean(def, 0.5f, NULL, &clean, NULL), LS_OK);
    ck_assert(clean->welded_vertices > 0 && clean->degenerate_triangles > 0);
    ck_assert_int_eq(ls_mesh_create(&clean->mesh, NULL, &mesh, NULL), LS_OK);
    ck_assert_int_eq(ls_hull_simplify(def->vertices, POINTS, 12, NULL, &hull, &shortfall, NULL), LS_OK);
    const uint64_t hash = ls_asset_get_name(mesh).low ^ ls_asset_get_name(hull).low ^ float_to_bits(shortfall);
    ls_clean_mesh_destroy(clean);
    ls_asset_release(mesh);
    ls_asset_release(hull);
    return hash;
}

START_TEST(every_platform_and_float_mode_cooks_the_same_bits)
{
    ls_random random = ls_random_from_seed(1);
    ls_vec3 points[POINTS];
    uint32_t corners[3 * TRIANGLES];
    for (int i = 0; i < POINTS; ++i) {
        points[i].x = (float)ls_random_int(&random, -4096, 4096) / 4096;
        points[i].y = (float)ls_random_int(&random, -4096, 4096) / 4096 + points[i].x;
        points[i].z = (float)ls_random_int(&random, -4096, 4096) / 4096 - points[i].y;
    }
    for (int i = 0; i < 3 * TRIANGLES; ++i) corners[i] = (uint32_t)ls_random_below(&random, POINTS);
    set_host_mode(_i);
    uint64_t hash = hash_of_assets(&(ls_mesh_def){sizeof(ls_mesh_def), POINTS, points, corners, NULL, TRIANGLES});
    for (uint32_t type = LS_SHAPE_SPHERE; type <= LS_SHAPE_BOX; ++type) {
        ls_shape_def shape = ls_shape_default(type);
        ck_assert_int_eq(ls_shape_fit(points, POINTS, NULL, &shape, NULL), LS_OK);
        const float parts[] = {shape.radius, shape.half_height, shape.half_extents.x, shape.position.z,
                               shape.rotation.x};
        for (size_t i = 0; i < LS_COUNT_OF(parts); ++i) hash = mixed(hash, float_to_bits(parts[i]));
    }
    set_host_mode(0);
    ck_assert_uint_eq(hash, GOLDEN_HASH);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_platform_and_float_mode_cooks_the_same_bits, 0, HOST_MODES);
}
