#include "core/base/bytes.h"
#include "core/base/hash.h"
#include "core/world/serialize.h"
#include "support/chaos.h"
#include "support/expect.h"
#include "support/test_heap.h"
#include "support/worlds.h"

#include <stdlib.h>
#include <string.h>

START_TEST(a_rollback_brings_back_removed_bodies_settings_and_the_key_counter)
{
    ls_world *world = new_world();
    const ls_body kept = add_dynamic(world, unit_cube(), 0, 0, 0);
    ls_snapshot *snapshot = NULL;
    run_steps(world, 3);
    must(ls_world_save(world, &snapshot));
    ls_body spawned[3];
    for (int i = 0; i < 3; ++i) spawned[i] = add_dynamic(world, unit_cube(), 0, 2 * i, 0);
    ls_settings settings = ls_world_default().settings;
    settings.gravity.y = 1;
    must(ls_world_set_settings(world, &settings));
    must(ls_shape_set_material(world, (ls_shape){kept, 1}, 0.1f, 0.9f));
    ls_shape_def shape = ls_shape_sphere(2);
    shape.mask = 0;
    must(ls_shape_set(world, (ls_shape){kept, 1}, &shape));
    must(ls_body_override_mass(world, kept, LS_MASS_TOTAL, &(ls_mass){.mass = 5}));
    must(ls_world_set_layers_collide(world, 0, 0, false));
    if (_i) must(ls_body_destroy(world, kept));
    run_steps(world, 5);

    must(ls_world_restore(world, snapshot));
    ck_assert(ls_world_step_number(world) == 3 && ls_snapshot_step_number(snapshot) == 3);
    ls_mass mass;
    must(ls_body_get_mass(world, kept, &mass));
    must(ls_shape_get(world, (ls_shape){kept, 1}, &shape));
    must(ls_world_get_settings(world, &settings));
    ck_assert(mass.mass == 1000 && shape.mask == UINT32_MAX && ls_world_layers_collide(world, 0, 0));
    ck_assert(shape.friction == 0.6f && settings.gravity.y == -9.81f && !ls_body_exists(world, spawned[0]));
    for (int i = 0; i < 2; ++i) ck_assert_uint_eq(add_dynamic(world, ls_shape_sphere(1), 9, 9, 9).key, spawned[i].key);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_snapshot_keeps_its_assets_alive_and_no_longer)
{
    static const ls_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    test_heap heap = {0};
    const ls_allocator allocator = allocator_of(&heap);
    ls_asset *hull = NULL;
    must(ls_hull_create(points, 4, &allocator, &hull, NULL));
    ls_world *world = new_world(), *other = new_world();
    const ls_body body = add_dynamic(world, ls_shape_hull(hull), 0, 0, 0);
    ls_asset_release(hull);
    ls_snapshot *snapshot = NULL;
    must(ls_world_save(world, &snapshot));
    const uint64_t hash = ls_world_hash(world);
    must(ls_body_destroy(world, body));
    ck_assert_uint_eq(ls_world_assets(world, NULL, 0), 0);
    ls_world_destroy(world);

    must(ls_world_restore(other, snapshot));
    ck_assert(ls_world_hash(other) == hash && ls_world_assets(other, NULL, 0) == 1);
    run_steps(other, 1);
    must(ls_body_destroy(other, body));
    ck_assert_uint_gt(heap.bytes, 0);
    must(ls_world_save(other, &snapshot));
    ck_assert_uint_eq(heap.bytes, 0);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(other);
}
END_TEST

START_TEST(a_missing_asset_is_named_and_the_world_is_left_as_it_was)
{
    ls_world *world = new_world(), *other = new_world();
    ls_asset *rock = new_rock(1);
    add_dynamic(world, ls_shape_hull(rock), 0, 0, 0);
    add_floor(other, 1);
    const uint64_t hash = ls_world_hash(other);
    size_t size;
    unsigned char *bytes = serialized(world, &size);
    ck_assert_int_eq(ls_world_deserialize(other, bytes, size, NULL, 0), LS_ERROR_MISSING_ASSET);
    const char *name = strstr(ls_world_error(other), "asset ");
    ck_assert(name && strtoull(name + strlen("asset ") + 16, NULL, 16) == ls_asset_get_name(rock).low);
    ck_assert_uint_eq(ls_world_hash(other), hash);
    ck_assert_int_eq(ls_world_serialize(world, bytes, size - 1), LS_ERROR_INVALID);
    free(bytes);
    ls_asset_release(rock);
    ls_world_destroy(world);
    ls_world_destroy(other);
}
END_TEST

START_TEST(a_snapshot_with_any_bit_changed_or_cut_anywhere_is_refused)
{
    ls_world *world = new_world();
    add_dynamic(world, unit_cube(), 0, 0, 0);
    size_t size;
    unsigned char *bytes = serialized(world, &size);
    for (size_t bit = 0; bit < 8 * size; ++bit) {
        const bool in_version = bit / 32 == 1;
        bytes[bit / 8] ^= (unsigned char)(1U << bit % 8);
        EXPECT(ls_world_deserialize(world, bytes, size, NULL, 0) ==
               (in_version ? LS_ERROR_UNSUPPORTED : LS_ERROR_DAMAGED));
        bytes[bit / 8] ^= (unsigned char)(1U << bit % 8);
        EXPECT(ls_world_deserialize(world, bytes, bit / 8, NULL, 0) == LS_ERROR_DAMAGED);
    }
    ck_assert(strstr(ls_world_error(world), "damaged or cut short"));
    must(ls_world_deserialize(world, bytes, size, NULL, 0));
    free(bytes);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_snapshot_of_an_earlier_physics_revision_loads_and_of_a_later_one_is_refused)
{
    ls_world *world = new_world();
    size_t size;
    unsigned char *bytes = serialized(world, &size);
    ls_store_uint(bytes + size - LS_SEAL_SIZE, _i ? ls_physics_revision() + 1 : ls_physics_revision() - 1, 4);
    const uint64_t check = XXH3_64bits(bytes, size - 8);
    for (size_t i = 0; i < 8; ++i) bytes[size - 8 + i] = (unsigned char)(check >> 8 * i);
    ck_assert_int_eq(ls_world_deserialize(world, bytes, size, NULL, 0), _i ? LS_ERROR_REVISION : LS_OK);
    if (_i) ck_assert(strstr(ls_world_error(world), "physics revision"));
    free(bytes);
    ls_world_destroy(world);
}
END_TEST

START_TEST(an_image_with_a_byte_changed_is_refused_or_is_a_state_that_steps_alike_everywhere)
{
    chaos source = chaos_create(1);
    ls_world *world = new_world(), *scalar = new_world();
    must(ls_world_set_backend(scalar, LS_BACKEND_SCALAR));
    while (stats_of(world).solved_contacts < 6 || !stats_of(world).joints) {
        chaos_apply(&source, world);
        run_steps(world, 1);
    }
    size_t size;
    unsigned char *bytes = serialized(world, &size);
    size -= LS_SEAL_SIZE;
    uint32_t refused = 0;
    /* Each try costs a whole load. The stride is a prime, so it falls on every part of the records in turn. */
    const size_t stride = 13, tries = size / stride;
    for (size_t at = 0; at < size; at += stride) {
        const unsigned char flip = (unsigned char)(at % 3 ? 1U << at % 8 : 0xff);
        const uint64_t hash = ls_world_hash(world);
        EXPECT(at % 50 || ls_world_read_image(world, bytes, at, source.assets, CHAOS_ASSETS) == LS_ERROR_DAMAGED);
        bytes[at] ^= flip;
        if (ls_world_read_image(world, bytes, size, source.assets, CHAOS_ASSETS) == LS_OK) {
            EXPECT(ls_world_read_image(scalar, bytes, size, source.assets, CHAOS_ASSETS) == LS_OK);
            EXPECT(ls_world_step(world) == LS_OK && ls_world_step(scalar) == LS_OK);
            EXPECT(ls_world_hash(world) == ls_world_hash(scalar));
        } else {
            EXPECT(ls_world_hash(world) == hash);
            ++refused;
        }
        bytes[at] ^= flip;
    }
    ck_assert(refused > tries / 4 && refused < tries);
    free(bytes);
    ls_world_destroy(world);
    ls_world_destroy(scalar);
    chaos_destroy(&source);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_rollback_brings_back_removed_bodies_settings_and_the_key_counter, 0, 2);
    tcase_add_test(tests, a_snapshot_keeps_its_assets_alive_and_no_longer);
    tcase_add_test(tests, a_missing_asset_is_named_and_the_world_is_left_as_it_was);
    tcase_add_test(tests, a_snapshot_with_any_bit_changed_or_cut_anywhere_is_refused);
    tcase_add_loop_test(tests, a_snapshot_of_an_earlier_physics_revision_loads_and_of_a_later_one_is_refused, 0, 2);
    tcase_add_test(tests, an_image_with_a_byte_changed_is_refused_or_is_a_state_that_steps_alike_everywhere);
}
