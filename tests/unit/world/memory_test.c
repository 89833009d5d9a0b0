#include "support/expect.h"
#include "support/subjects.h"
#include "support/test_heap.h"
#include "support/worlds.h"

#include <stdlib.h>

/* The heap refuses only once, so a call that changed nothing succeeds when it is made again. */
#define RETRIED(world, call)                                                 \
    do {                                                                     \
        const uint64_t before = ls_world_hash(world);                        \
        const ls_result result = (call);                                     \
        if (result == LS_OK) break;                                          \
        EXPECT(result == LS_ERROR_MEMORY && ls_world_hash(world) == before); \
        EXPECT((call) == LS_OK);                                             \
    } while (0)

static void build_and_step(ls_world *world, ls_asset *rock, ls_snapshot **snapshot)
{
    const ls_shape_def shapes[] = {unit_cube(), ls_shape_hull(rock)};
    const uint64_t key = ls_world_step_number(world) + 1;
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0.3 * (double)key, 0, 0);
    const ls_joint_def joint = ls_joint_ball((ls_body){key}, (ls_body){key - 1});
    def.key = key;
    def.name = "link";
    RETRIED(world, ls_body_create(world, &def, NULL));
    RETRIED(world, ls_shape_create(world, (ls_body){key}, &shapes[key % 2], NULL));
    if (key > 1) RETRIED(world, ls_joint_create(world, &joint, NULL));
    RETRIED(world, ls_world_save(world, snapshot));
    if (ls_world_step(world) == LS_OK) return;
    EXPECT(ls_world_step(world) == LS_ERROR_FAILED_WORLD &&
           ls_body_destroy(world, (ls_body){1}) == LS_ERROR_FAILED_WORLD);
    EXPECT(ls_world_save(world, snapshot) == LS_ERROR_FAILED_WORLD);
    EXPECT(ls_world_restore(world, *snapshot) == LS_OK && ls_world_step(world) == LS_OK);
}

static uint64_t live_a_life(test_heap *heap, ls_asset *rock)
{
    ls_world_def def = ls_world_default();
    def.allocator = allocator_of(heap);
    def.thread_count = 2;
    ls_world *world = NULL;
    if (ls_world_create(&def, &world) != LS_OK) EXPECT(!heap->bytes && ls_world_create(&def, &world) == LS_OK);
    ls_snapshot *snapshots[2] = {NULL};
    for (int step = 0; step < 20; ++step) build_and_step(world, rock, &snapshots[step > 3]);
    const size_t size = ls_world_serialized_size(world);
    void *bytes = malloc(size);
    const ls_capacity capacity = {sizeof capacity, 100, 100, 100, 500, 50};
    RETRIED(world, ls_world_serialize(world, bytes, size));
    RETRIED(world, ls_world_restore(world, snapshots[0]));
    RETRIED(world, ls_world_rebuild(world));
    RETRIED(world, ls_world_restore(world, snapshots[1]));
    RETRIED(world, ls_world_deserialize(world, bytes, size, &rock, 1));
    RETRIED(world, ls_world_reserve(world, &capacity));
    build_and_step(world, rock, &snapshots[0]);
    const uint64_t hash = ls_world_hash(world);
    free(bytes);
    ls_world_destroy(world);
    for (int i = 0; i < 2; ++i) ls_snapshot_destroy(snapshots[i]);
    EXPECT(!heap->bytes);
    return hash;
}

START_TEST(any_allocation_may_fail_with_no_leak_and_no_change)
{
    ls_asset *rock = new_rock(1);
    test_heap plenty = {0};
    const uint64_t hash = live_a_life(&plenty, rock);
    ck_assert_uint_gt(plenty.calls, 100);
    for (uint64_t call = 1; call <= plenty.calls; ++call) {
        test_heap heap = {.refuse_call = call, .fill = 0xa5};
        EXPECT(live_a_life(&heap, rock) == hash && has_refused(&heap));
    }
    ls_asset_release(rock);
}
END_TEST

START_TEST(a_world_with_reserved_capacities_steps_without_allocating)
{
    subject s = subject_open(_i);
    test_heap heap = {0};
    ls_world_def def = ls_world_default();
    def.allocator = allocator_of(&heap);
    def.thread_count = 1 + (uint32_t)_i % 3;
    ls_world *world = subject_start(&s, &def);
    const ls_world_stats start = stats_of(world);
    const ls_capacity capacity = {sizeof capacity, start.bodies + 20, start.shapes + 20,
                                  start.joints,    8 * start.bodies,  0};
    must(ls_world_reserve(world, &capacity));
    const uint64_t calls = heap.calls;
    while (subject_is_running(&s, world)) subject_step(&s, world);
    ck_assert_uint_eq(heap.calls, calls);
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

START_TEST(rollback_does_not_allocate_once_warm)
{
    subject s = subject_open(0);
    test_heap heap = {0};
    ls_world_def def = ls_world_default();
    def.allocator = allocator_of(&heap);
    ls_world *world = subject_start(&s, &def);
    run_steps(world, 100);
    ls_snapshot *ring[9] = {NULL};
    must(ls_world_save(world, &ring[8]));
    uint64_t calls = 0;
    for (int round = 0; round < 100; ++round) {
        if (round == 5) calls = heap.calls;
        must(ls_world_restore(world, ring[8]));
        for (int step = 0; step < 8; ++step)
            EXPECT(ls_world_step(world) == LS_OK && ls_world_save(world, &ring[step]) == LS_OK);
    }
    ck_assert_uint_eq(heap.calls, calls);
    for (int i = 0; i < 9; ++i) ls_snapshot_destroy(ring[i]);
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, any_allocation_may_fail_with_no_leak_and_no_change);
    tcase_add_loop_test(tests, a_world_with_reserved_capacities_steps_without_allocating, 0, SCENE_SUBJECT_COUNT);
    tcase_add_test(tests, rollback_does_not_allocate_once_warm);
}
