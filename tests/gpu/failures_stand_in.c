/* Whichever call to the GPU fails, and whichever memory is refused, a world is either right or says that it has failed,
 * and a restore brings it back. */
#include "playpens.h"
#include "stand_in/stand_in.h"
#include "support/expect.h"
#include "support/test_heap.h"

enum { STEPS = 3, WORLDS = 2 };

/* KINDS for rigid bodies alone. */
static uint32_t deformable_kind;

static ls_world *fill_world(ls_world *world)
{
    if (deformable_kind < KINDS) {
        add_floor(world, 0.5f);
        add_deformable(world, deformable_kind, 0, 0.14);
        return world;
    }
    const ls_body floor = add_floor(world, 0.5f), bob = add_dynamic(world, unit_cube(), 0.5, 3, 0);
    join_at(world, floor, bob, 0, 4, 0);
    ls_asset *rock = new_rock(1);
    add_dynamic(world, ls_shape_hull(rock), 5, 0.3, 0);
    ls_asset_release(rock);
    add_layer(world, 3, -0.02, 1);
    return world;
}

static uint64_t right_hash(void)
{
    ls_world *world = fill_world(new_world());
    run_steps(world, STEPS);
    const uint64_t hash = ls_world_hash(world);
    ls_world_destroy(world);
    return hash;
}

typedef enum trouble { FAILING_CALL, REFUSED_ON_DEVICE, REFUSED_ON_HOST, TROUBLES } trouble;

/* Whether the world has been stepped, and its records read back, with no error. */
static bool came_through(ls_world *world, ls_result result, trouble kind)
{
    ls_snapshot *end = NULL;
    if (result == LS_OK) result = ls_world_save(world, &end);
    ls_snapshot_destroy(end);
    if (result == LS_OK) return true;
    EXPECT(result == (kind == FAILING_CALL ? LS_ERROR_DEVICE : LS_ERROR_MEMORY) || result == LS_ERROR_FAILED_WORLD);
    EXPECT(*ls_world_error(world));
    return false;
}

/* Returns whether the trouble was met. */
static bool suffer(trouble kind, uint64_t call, uint64_t hash, uint32_t *failures)
{
    test_heap heap = {.fill = 0xab};
    ls_world_def def = gpu_def(0);
    def.allocator = allocator_of(&heap);
    ls_world *worlds[WORLDS];
    ls_snapshot *start = NULL;
    ls_result results[WORLDS] = {LS_OK};
    for (int i = 0; i < WORLDS; ++i) {
        EXPECT(ls_world_create(&def, &worlds[i]) == LS_OK);
        fill_world(worlds[i]);
    }
    EXPECT(ls_world_save(worlds[0], &start) == LS_OK);

    _Atomic uint64_t *const counters[TROUBLES] = {&stand_in.calls, &stand_in.allocations, &heap.calls};
    const uint64_t fatal = *counters[kind] + call;
    stand_in.failing = kind == FAILING_CALL ? fatal : 0;
    stand_in.refused = kind == REFUSED_ON_DEVICE ? fatal : 0;
    heap.refuse_call = kind == REFUSED_ON_HOST ? fatal : 0;
    for (int step = 0; step < STEPS && ls_worlds_step(worlds, WORLDS, results) == LS_OK;) ++step;
    bool whole[WORLDS];
    for (int i = 0; i < WORLDS; ++i) whole[i] = came_through(worlds[i], results[i], kind);
    const bool met = *counters[kind] >= fatal;
    stand_in.failing = stand_in.refused = heap.refuse_call = 0;

    for (int i = 0; i < WORLDS; ++i) {
        *failures += !whole[i];
        if (!whole[i]) EXPECT(met && ls_world_restore(worlds[i], start) == LS_OK);
        while (ls_world_step_number(worlds[i]) < STEPS) {
            /* A device that failed while it held this world's records fails the world only when they are wanted. */
            if (ls_world_step(worlds[i]) == LS_OK) continue;
            EXPECT(whole[i] && met && ls_world_restore(worlds[i], start) == LS_OK);
            whole[i] = false;
        }
        ck_assert_msg(ls_world_hash(worlds[i]) == hash, "trouble %d at call %u changed world %d", kind, (unsigned)call,
                      i);
        ls_world_destroy(worlds[i]);
    }
    ls_snapshot_destroy(start);
    EXPECT(heap.bytes == 0);
    return met;
}

START_TEST(a_world_is_right_or_has_failed_and_a_restore_revives_it)
{
    static const uint32_t kinds[] = {KINDS, GRAINS, CLOTH, JELLY};
    const trouble kind = (trouble)(_i % TROUBLES);
    deformable_kind = kinds[_i / TROUBLES];
    /* Deformables make hundreds of calls, and most are alike. */
    const uint64_t hash = right_hash(), stride = deformable_kind == KINDS ? 1 : kind == FAILING_CALL ? 37 : 3;
    uint32_t failures = 0;
    for (uint64_t call = 1; suffer(kind, call, hash, &failures);) call += stride;
    ck_assert_uint_gt(failures, 10);
}
END_TEST

/* The keyframe that opens a recording takes a hash after it has fetched the state. */
START_TEST(a_world_that_the_host_has_whole_survives_a_failure_in_its_hash)
{
    ls_world *worlds[] = {fill_world(new_world()), fill_world(new_gpu_world(0))};
    for (int i = 0; i < 2; ++i) {
        ls_snapshot *fetched = NULL;
        run_steps(worlds[i], 1);
        must(ls_world_save(worlds[i], &fetched));
        ls_snapshot_destroy(fetched);
    }
    stand_in.failing = stand_in.calls + 1;
    ck_assert_uint_eq(ls_world_hash(worlds[1]), ls_world_hash(worlds[0]));
    EXPECT(stand_in.calls >= stand_in.failing);
    stand_in.failing = 0;
    for (int i = 0; i < 2; ++i) run_steps(worlds[i], 1);
    expect_same_state(worlds[0], worlds[1]);
    for (int i = 0; i < 2; ++i) ls_world_destroy(worlds[i]);
}
END_TEST

START_TEST(a_gpu_that_fails_is_never_taken_for_a_replay_that_diverges)
{
    ls_world *world = fill_world(new_world());
    ls_recorder *recorder = NULL;
    ls_replay *replay = NULL;
    size_t size = 0;
    must(ls_recorder_open_memory(world, NULL, &recorder));
    run_steps(world, 2);
    must(ls_recorder_finish(recorder, NULL));
    const void *bytes = ls_recorder_bytes(recorder, &size);
    must(ls_replay_open_memory(bytes, size, "sound", NULL, &replay, NULL));
    ls_verify_def def = ls_verify_default();
    def.backend = LS_BACKEND_CUDA;
    uint32_t failures = 0;
    for (uint64_t call = 1; stand_in.calls >= stand_in.failing; ++call) {
        ls_error error;
        stand_in.failing = stand_in.calls + call;
        if (ls_replay_verify(replay, &def, NULL, NULL, &error) == LS_OK) continue;
        EXPECT(error.code == LS_ERROR_DEVICE || error.code == LS_ERROR_FAILED_WORLD);
        EXPECT_TEXT(error.message, "told to fail");
        ++failures;
    }
    stand_in.failing = 0;
    ck_assert_uint_gt(failures, 10);
    ls_replay_close(replay);
    must(ls_recorder_close(recorder));
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_world_that_the_host_has_whole_survives_a_failure_in_its_hash);
    tcase_add_test(tests, a_gpu_that_fails_is_never_taken_for_a_replay_that_diverges);
    tcase_add_loop_test(tests, a_world_is_right_or_has_failed_and_a_restore_revives_it, 0, 4 * TROUBLES);
}
