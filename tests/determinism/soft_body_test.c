/* Soft bodies that fold, carry a body, hang from one and are crushed, under each promise. */
#include "support/expect.h"
#include "support/jellies.h"

#include "core/world/world.h"

#include <string.h>

enum { FLOOR = 1, CRATE, RING = 1, BLOCK, BYSTANDER, STEPS = 70, MOST_POINTS = 512 };

typedef enum variation {
    PLAIN,
    BACKWARDS,
    FAR_AWAY,
    BYSTANDERS,
    THREADS,
    ROLLBACK,
    RELOADED,
    FIRST_BACKEND,
    VARIATIONS = FIRST_BACKEND + LS_BACKEND_CUDA
} variation;

static ls_position origin_of(variation v)
{
    return v == FAR_AWAY ? ls_position_from_doubles(-9e8, 12345.678, 3e7) : (ls_position){0, 0, 0};
}

static void create(ls_world *world, uint64_t key, ls_position origin)
{
    static model ring;
    ring.count = 0;
    model_add_ring(&ring, 0.4f, 0.08f, 10, 4);
    jelly made =
        jelly_of(key == RING ? cook_soft(&ring, 9) : new_soft_box((ls_vec3){0.4f, 0.3f, 0.4f}, 4), 2e4f, 0.4f, 0);
    made.def.key = key;
    made.def.position = ls_position_offset(origin, (ls_vec3){3.0f * (float)key, key == RING ? 0.6f : 0.2f, 0});
    made.def.velocity.z = key == RING ? 0 : 2;
    if (key == RING) made.def.rotation = (ls_quat){0.70710678f, 0, 0, 0.70710678f};
    add_jelly(world, &made);
}

static void play(ls_world *world, variation v)
{
    const uint64_t step = ls_world_step_number(world);
    const ls_position origin = origin_of(v);
    const ls_deformable block = {BLOCK};
    if (step == 10) must(ls_soft_body_set_material(world, block, 33, 70, &(ls_soft_material){16, 2e5f, 0.1f, 0.02f}));
    if (step == 30)
        must(ls_deformable_attach(world, block, 99, (ls_body){CRATE}, state_of(world, (ls_body){CRATE}).position,
                                  0.01f));
    if (step == 50)
        must(ls_deformable_set_points(world, block, 0, 8, ls_position_offset(origin, (ls_vec3){6, 0.5f, 0}),
                                      (ls_vec3[8]){0}, NULL));
    if (v == BYSTANDERS && step % 20 == 0) {
        create(world, BYSTANDER + step, origin);
        must(ls_soft_body_set_material(world, (ls_deformable){BYSTANDER + step}, 0, 9,
                                       &(ls_soft_material){16, 1e6f, 0, 0}));
        if (step == 40) must(ls_deformable_destroy(world, (ls_deformable){BYSTANDER}));
    }
    run_steps(world, 1);
}

static ls_world *start(variation v)
{
    ls_world *world = NULL;
    ls_world_def def = ls_world_default();
    def.thread_count = v == THREADS ? 3 : 1;
    must(ls_world_create(&def, &world));
    /* One that this processor lacks leaves the default. */
    if (v >= FIRST_BACKEND) ls_world_set_backend(world, (ls_backend)(v - FIRST_BACKEND));
    world->always_use_threads = true;
    for (uint64_t key = FLOOR; key <= CRATE; ++key) {
        ls_body_def body = ls_body_default();
        body.key = key;
        body.type = key == FLOOR ? LS_BODY_STATIC : LS_BODY_DYNAMIC;
        body.position = ls_position_offset(origin_of(v), key == FLOOR ? (ls_vec3){0, -1, 0} : (ls_vec3){6, 0.6f, 0.4f});
        add_solid(world, body, key == FLOOR ? ls_shape_box(300, 1, 60) : ls_shape_box(0.1f, 0.1f, 0.1f));
    }
    for (uint64_t i = 0; i < 2; ++i) create(world, v == BACKWARDS ? BLOCK - i : RING + i, origin_of(v));
    return world;
}

static void mispredict(ls_world *world)
{
    ls_snapshot *saved = NULL;
    must(ls_world_save(world, &saved));
    must(ls_deformable_destroy(world, (ls_deformable){RING}));
    must(ls_soft_body_set_material(world, (ls_deformable){BLOCK}, 100, 100, &(ls_soft_material){16, 10, 0, 0}));
    run_steps(world, 2);
    must(ls_world_restore(world, saved));
    ls_snapshot_destroy(saved);
}

static void expect_same_points(const ls_world *plain, const ls_world *other, uint64_t key, ls_position origin)
{
    static ls_vec3 here[2][MOST_POINTS], there[2][MOST_POINTS];
    const ls_deformable handle = {key};
    EXPECT(ls_deformable_points(plain, handle, origin_of(PLAIN), here[0], here[1], MOST_POINTS) <= MOST_POINTS);
    EXPECT(ls_deformable_points(other, handle, origin, there[0], there[1], MOST_POINTS) > 0);
    EXPECT(memcmp((const char *)here, (const char *)there, sizeof here) == 0);
}

START_TEST(it_changes_no_bit)
{
    const variation v = (variation)_i;
    ls_world *plain = start(PLAIN), *other = start(v);
    for (int step = 0; step < STEPS; ++step) {
        if (v == ROLLBACK && step % 5 == 0) mispredict(other);
        if (v == RELOADED && step % 7 == 0) {
            ls_world *fresh = new_world();
            copy_through_bytes(other, fresh);
            ls_world_destroy(other);
            other = fresh;
        }
        play(plain, PLAIN);
        play(other, v);
        if (v != FAR_AWAY && v != BYSTANDERS) ck_assert_uint_eq(ls_world_hash(plain), ls_world_hash(other));
        for (uint64_t key = RING; key <= BLOCK; ++key) expect_same_points(plain, other, key, origin_of(v));
    }
    ls_world_destroy(plain);
    ls_world_destroy(other);
}
END_TEST

START_TEST(bad_commands_are_refused_by_name_and_change_nothing)
{
    ls_world *world = start(PLAIN);
    const uint64_t hash = ls_world_hash(world);
    const ls_deformable_def def = ls_deformable_default();
    ls_soft_body_def soft = ls_soft_body_default(new_rock(1));
    ls_soft_material material = ls_soft_material_default();
    ck_assert_int_eq(ls_soft_body_create(world, &def, &soft, NULL), LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(world), "not for a soft body");
    ls_asset_release(soft.mesh);
    must(ls_soft_body_get(world, (ls_deformable){BLOCK}, &soft));
    soft.poissons_ratio = 0.5f;
    ck_assert_int_eq(ls_soft_body_create(world, &def, &soft, NULL), LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(world), "poissons_ratio");
    ck_assert_int_eq(ls_soft_body_set_material(world, (ls_deformable){BLOCK}, UINT32_MAX, 2, &material),
                     LS_ERROR_INVALID);
    EXPECT_TEXT(ls_world_error(world), "it has only 240");
    ck_assert_int_eq(ls_soft_body_set(world, (ls_deformable){BYSTANDER}, &soft), LS_ERROR_NOT_FOUND);
    ck_assert_int_eq(ls_soft_body_get_material(world, (ls_deformable){BLOCK}, 240, &material), LS_ERROR_INVALID);
    ck_assert_uint_eq(ls_world_hash(world), hash);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_changes_no_bit, BACKWARDS, VARIATIONS);
    tcase_add_test(tests, bad_commands_are_refused_by_name_and_change_nothing);
}
