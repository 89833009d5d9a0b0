#include "support/expect.h"
#include "support/subjects.h"
#include "support/test_heap.h"
#include "support/worlds.h"

#include <pthread.h>
#include <string.h>

enum { FIRST_KEY = 100000 };

/* A row of rocks, and a jointed pair that starts asleep. */
static void build_level(ls_world *world, int rocks)
{
    ls_asset *rock = new_rock(9);
    for (int i = 0; i < rocks + 2; ++i) {
        ls_body_def def = body_at(i < 2 ? LS_BODY_DYNAMIC : LS_BODY_STATIC, 1.5 * i - 3, 0.5, 0);
        const ls_shape_def shape = ls_shape_hull(rock);
        def.key = FIRST_KEY + (uint64_t)i;
        def.name = "rock";
        EXPECT(ls_body_create(world, &def, NULL) == LS_OK &&
               ls_shape_create(world, (ls_body){def.key}, &shape, NULL) == LS_OK);
    }
    ls_joint_def joint = ls_joint_ball((ls_body){FIRST_KEY}, (ls_body){FIRST_KEY + 1});
    joint.key = FIRST_KEY;
    joint.anchor_a.x = 1.5f;
    EXPECT(ls_joint_create(world, &joint, NULL) == LS_OK && ls_body_sleep(world, joint.body_a) == LS_OK);
    ls_asset_release(rock);
}

static void *prepare_level(void *rocks)
{
    ls_bundle *bundle = NULL;
    ls_world *workshop = NULL;
    must(ls_bundle_create(NULL, &bundle, &workshop, NULL));
    build_level(workshop, *(const int *)rocks);
    must(ls_bundle_finish(bundle, NULL));
    return bundle;
}

START_TEST(a_bundle_from_another_thread_acts_as_its_commands_do_across_rollbacks)
{
    int rocks = 3000;
    subject s = subject_open(0);
    ls_world *streamed = subject_start(&s, NULL), *direct = subject_start(&s, NULL);
    pthread_t loader;
    void *bundle = NULL;
    ck_assert_int_eq(pthread_create(&loader, NULL, prepare_level, &rocks), 0);
    run_steps(streamed, 20);
    run_steps(direct, 20);
    pthread_join(loader, &bundle);

    ls_snapshot *before = NULL, *during = NULL;
    must(ls_world_save(streamed, &before));
    build_level(direct, rocks);
    run_steps(direct, 20);
    for (int round = 0; round < 2; ++round) {
        must(ls_world_restore(streamed, before));
        must(ls_world_add_bundle(streamed, bundle));
        run_steps(streamed, 20);
        ck_assert_uint_eq(ls_world_hash(streamed), ls_world_hash(direct));
    }
    must(ls_world_save(streamed, &during));
    must(ls_body_destroy(streamed, (ls_body){FIRST_KEY + 7}));
    must(ls_world_remove_bundle(streamed, bundle));
    ck_assert_uint_eq(stats_of(streamed).bodies, s.scene->body_count);
    ls_bundle_destroy(bundle);
    must(ls_world_restore(streamed, during));
    run_steps(streamed, 5);
    run_steps(direct, 5);
    ck_assert_uint_eq(ls_world_hash(streamed), ls_world_hash(direct));
    ls_snapshot_destroy(before);
    ls_snapshot_destroy(during);
    ls_world_destroy(streamed);
    ls_world_destroy(direct);
    subject_close(&s);
}
END_TEST

/* Named slabs with a rock on each, in rows from `x`. Every fifth has no shape. */
static void build_scenery(ls_world *world, int slabs, double x)
{
    ls_asset *rock = new_rock(9);
    for (int i = 0; i < slabs; ++i) {
        const int row = i / 20;
        ls_body_def def = body_at(LS_BODY_STATIC, x + 2 * (i % 20), -0.5, 2 * row);
        ls_shape_def shapes[2] = {ls_shape_box(1, 0.5f, 1), ls_shape_hull(rock)};
        shapes[1].position.y = 0.4f;
        def.key = FIRST_KEY + (uint64_t)i;
        def.name = i % 3 ? NULL : "slab";
        EXPECT(ls_body_create(world, &def, NULL) == LS_OK);
        for (int j = 0; j < 2 && i % 5 != 4; ++j)
            EXPECT(ls_shape_create(world, (ls_body){def.key}, &shapes[j], NULL) == LS_OK);
    }
    ls_asset_release(rock);
}

typedef struct scenery_case {
    int slabs, posts;
    double x;
    uint32_t broad_phase;
    float length_scale;
} scenery_case;

/* Posts at the origin; and where the scenery will be, cubes asleep within it and above it, and rocks that fall. */
static ls_world *world_before_scenery(const scenery_case *test, ls_recorder **recorder)
{
    ls_world_def def = ls_world_default();
    def.settings.length_scale = test->length_scale;
    ls_world *world = NULL;
    must(ls_world_create(&def, &world));
    use_broad_phase(world, test->broad_phase);
    for (int i = 0; i < test->posts; ++i) add_solid(world, body_at(LS_BODY_STATIC, 0.3, -5, 2 * i), unit_cube());
    ls_asset *rock = new_rock(9);
    for (int i = 0; i < 12; ++i)
        add_dynamic(world, i % 3 ? unit_cube() : ls_shape_hull(rock), test->x + 3 * i, i % 3 == 1 ? 0.49 : 1.5, 0);
    ls_asset_release(rock);
    run_steps(world, 1);
    for (uint64_t i = 0; i < 12; ++i)
        if (i % 3) must(ls_body_sleep(world, (ls_body){LS_MAX_KEY + 1 + (uint64_t)test->posts + i}));
    run_steps(world, 1);
    must(ls_recorder_open_memory(world, NULL, recorder));
    return world;
}

static void expect_same_course(ls_world *a, ls_world *b, int steps)
{
    for (int i = 0; i <= steps; ++i) {
        ck_assert_uint_eq(ls_world_hash(a), ls_world_hash(b));
        run_steps(a, 1);
        run_steps(b, 1);
    }
}

START_TEST(static_scenery_gives_the_state_and_the_replay_that_its_commands_do)
{
    static const scenery_case cases[] = {
        {600, 1, 0, LS_BROAD_PHASE_TREE, 1},           {600, 0, 5, LS_BROAD_PHASE_TREE, 1},
        {1, 300, 0, LS_BROAD_PHASE_TREE, 1},           {40, 70, 7654321.123, LS_BROAD_PHASE_TREE, 1},
        {40, 3, 0, LS_BROAD_PHASE_SWEEP_AND_PRUNE, 1}, {40, 3, 0, LS_BROAD_PHASE_TREE, 4}};
    const scenery_case *test = &cases[_i];
    ls_bundle *bundle = NULL;
    ls_world *workshop = NULL;
    must(ls_bundle_create(NULL, &bundle, &workshop, NULL));
    build_scenery(workshop, test->slabs, test->x);
    must(ls_bundle_finish(bundle, NULL));
    ls_recorder *recorders[2];
    ls_world *streamed = world_before_scenery(test, &recorders[0]), *direct = world_before_scenery(test, &recorders[1]);
    ls_snapshot *snapshots[2] = {NULL, NULL};
    must(ls_world_save(streamed, &snapshots[0]));
    must(ls_world_save(direct, &snapshots[1]));

    /* The later rounds use the ids that the earlier freed, with no step between. */
    for (int round = 0; round < 3; ++round) {
        const uint32_t awake = stats_of(streamed).awake_bodies;
        must(ls_world_add_bundle(streamed, bundle));
        build_scenery(direct, test->slabs, test->x);
        if (test->slabs > 1 && round < 2) ck_assert_uint_gt(stats_of(streamed).awake_bodies, awake);
        ck_assert(ls_world_add_bundle(streamed, bundle) == LS_ERROR_EXISTS &&
                  strstr(ls_world_error(streamed), "100000"));
        expect_same_course(streamed, direct, 30);
        if (round == 2) break;
        must(round ? ls_world_remove_bundle(streamed, bundle) : ls_world_restore(streamed, snapshots[0]));
        must(round ? ls_world_remove_bundle(direct, bundle) : ls_world_restore(direct, snapshots[1]));
    }
    ls_bundle_destroy(bundle);
    expect_same_course(streamed, direct, 5);

    size_t sizes[2];
    const void *replays[2];
    for (int i = 0; i < 2; ++i) {
        must(ls_recorder_finish(recorders[i], NULL));
        replays[i] = ls_recorder_bytes(recorders[i], &sizes[i]);
    }
    ck_assert(sizes[0] == sizes[1] && memcmp(replays[0], replays[1], sizes[0]) == 0);
    for (int i = 0; i < 2; ++i) {
        must(ls_recorder_close(recorders[i]));
        ls_snapshot_destroy(snapshots[i]);
    }
    ls_world_destroy(streamed);
    ls_world_destroy(direct);
}
END_TEST

START_TEST(a_bundle_is_added_whole_or_not_at_all)
{
    int rocks = 40;
    ls_bundle *bundle = prepare_level(&rocks);
    test_heap heap = {0};
    ls_world_def def = ls_world_default();
    def.allocator = allocator_of(&heap);
    ls_world *world = NULL;
    must(ls_world_create(&def, &world));
    ls_body_def clash = ls_body_default();
    clash.key = FIRST_KEY + 30;
    must(ls_body_create(world, &clash, NULL));
    ck_assert_int_eq(ls_world_add_bundle(world, bundle), LS_ERROR_EXISTS);
    ck_assert(stats_of(world).bodies == 1 && strstr(ls_world_error(world), "100030"));
    must(ls_world_remove_bundle(world, bundle));
    uint64_t refusals = 0;
    for (ls_result result = LS_ERROR_MEMORY; result != LS_OK; ++refusals) {
        heap.refuse_call = heap.calls + 1 + refusals;
        result = ls_world_add_bundle(world, bundle);
        EXPECT(result == LS_OK ? stats_of(world).bodies == 42 : result == LS_ERROR_MEMORY && !stats_of(world).bodies);
    }
    ck_assert_uint_gt(refusals, 3);
    ls_world_destroy(world);
    ls_bundle_destroy(bundle);
}
END_TEST

START_TEST(removing_a_bundle_spares_a_key_that_it_used_only_for_a_while)
{
    ls_bundle *bundle = NULL;
    ls_world *workshop = NULL, *world = new_world();
    must(ls_bundle_create(NULL, &bundle, &workshop, NULL));
    ls_body_def def = ls_body_default();
    def.key = 6;
    must(ls_body_destroy(workshop, add_solid(workshop, def, unit_cube())));
    must(ls_bundle_finish(bundle, NULL));
    must(ls_world_add_bundle(world, bundle));
    const ls_body own = add_solid(world, def, unit_cube());
    must(ls_world_remove_bundle(world, bundle));
    ck_assert(ls_body_exists(world, own));
    ls_bundle_destroy(bundle);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_workshop_that_is_misused_gives_no_bundle)
{
    const char *const causes[] = {"keys of your own", "stepped", "layers"};
    ls_bundle *bundle = NULL;
    ls_world *workshop = NULL, *world = new_world();
    ls_error error;
    must(ls_bundle_create(NULL, &bundle, &workshop, NULL));
    if (_i == 0) add_floor(workshop, 1);
    if (_i == 1) run_steps(workshop, 1);
    if (_i == 2) must(ls_world_set_layers_collide(workshop, 1, 2, false));
    ck_assert(ls_bundle_finish(bundle, &error) == LS_ERROR_INVALID && strstr(error.message, causes[_i]));
    ck_assert_int_eq(ls_world_add_bundle(world, bundle), LS_ERROR_INVALID);
    ls_bundle_destroy(bundle);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_bundle_from_another_thread_acts_as_its_commands_do_across_rollbacks);
    tcase_add_loop_test(tests, static_scenery_gives_the_state_and_the_replay_that_its_commands_do, 0, 6);
    tcase_add_test(tests, a_bundle_is_added_whole_or_not_at_all);
    tcase_add_test(tests, removing_a_bundle_spares_a_key_that_it_used_only_for_a_while);
    tcase_add_loop_test(tests, a_workshop_that_is_misused_gives_no_bundle, 0, 3);
}
