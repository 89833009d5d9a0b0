/* No replay cooks a fracture, and immediate mode's has few of its options, so the platform matrix runs this on every
 * target. Like golden replays, the numbers show that builds agree, and change only with the physics revision. */
#include "support/host_modes.h"
#include "support/jumble.h"
#include "support/suite.h"

#define FRACTURE_NAMES UINT64_C(0xdf5aac2ca4be4879)
#define IMMEDIATE_HASH UINT64_C(0x6a5d3b90a1bcd3b5)

START_TEST(a_fracture_has_the_same_bytes_on_every_platform_and_in_every_float_mode)
{
    const ls_shape_def shapes[] = {ls_shape_box(2, 1.5f, 0.125f), ls_shape_cone(1, 1)};
    ls_fracture_def def = ls_fracture_default();
    uint64_t names = 0;
    def.count = 8;
    set_host_mode(_i);
    for (def.seed = 0; def.seed < 2; ++def.seed) {
        ls_asset *fracture = NULL;
        ck_assert_int_eq(ls_fracture_create(&shapes[def.seed], &def, NULL, &fracture, NULL), LS_OK);
        names ^= ls_asset_get_name(fracture).low;
        ls_asset_release(fracture);
    }
    set_host_mode(0);
    ck_assert_uint_eq(names, FRACTURE_NAMES);
}
END_TEST

START_TEST(immediate_mode_gives_the_same_bits_on_every_platform_and_back_end)
{
    static jumble j;
    for (ls_backend backend = LS_BACKEND_SCALAR; backend <= LS_BACKEND_SIMD128; ++backend) {
        if (!ls_backend_available(backend)) continue;
        ls_immediate *immediate = NULL;
        ck_assert_int_eq(ls_immediate_create(backend, NULL, &immediate, NULL), LS_OK);
        ck_assert(jumble_make(&j, 2));
        for (int step = 0; step < 24; ++step) ck_assert_int_eq(jumble_step(&j, immediate, NULL), LS_OK);
        ck_assert_uint_eq(jumble_hash(&j, (ls_position){0, 0, 0}), IMMEDIATE_HASH);
        jumble_free(&j);
        ls_immediate_destroy(immediate);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_fracture_has_the_same_bytes_on_every_platform_and_in_every_float_mode, 0, HOST_MODES);
    tcase_add_test(tests, immediate_mode_gives_the_same_bits_on_every_platform_and_back_end);
}
