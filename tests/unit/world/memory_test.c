#include "support/expect.h"
#include "support/subjects.h"
#include "support/test_heap.h"
#include "support/worlds.h"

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
    tcase_add_loop_test(tests, a_world_with_reserved_capacities_steps_without_allocating, 0, SCENE_SUBJECT_COUNT);
    tcase_add_test(tests, rollback_does_not_allocate_once_warm);
}
