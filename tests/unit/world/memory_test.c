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

static const char *const deformable_subjects[] = {"puddles", "laundry", "trifle"};

START_TEST(deformables_allocate_only_in_their_first_step)
{
    subject s = subject_named(deformable_subjects[_i]);
    test_heap heap = {0};
    ls_world_def def = ls_world_default();
    def.allocator = allocator_of(&heap);
    ls_world *world = subject_start(&s, &def);
    const ls_capacity capacity = {sizeof capacity, 100, 100, 100, 500, 0};
    must(ls_world_reserve(world, &capacity));
    subject_step(&s, world);
    const uint64_t calls = heap.calls;
    /* A shower of pebbles, so that ever more bodies come near. */
    ls_deformable first[8];
    ls_position place;
    ck_assert_uint_le(ls_world_deformables(world, first, 8), 8);
    must(ls_deformable_point(world, first[0], 0, &place, NULL));
    for (int step = 0; step < 20; ++step) {
        ls_body_def pebble = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
        pebble.position = ls_position_offset(place, (ls_vec3){0.01f * (float)step, 0.05f, 0});
        add_solid(world, pebble, ls_shape_sphere(0.004f));
        run_steps(world, 1);
    }
    ck_assert_uint_eq(heap.calls, calls);
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

START_TEST(rollback_does_not_allocate_once_warm)
{
    subject s = _i ? subject_named(deformable_subjects[_i - 1]) : subject_open(0);
    test_heap heap = {0};
    ls_world_def def = ls_world_default();
    def.allocator = allocator_of(&heap);
    ls_world *world = subject_start(&s, &def);
    run_steps(world, _i ? 10 : 100);
    ls_snapshot *ring[9] = {NULL};
    must(ls_world_save(world, &ring[8]));
    uint64_t calls = 0;
    for (int round = 0; round < (_i ? 7 : 100); ++round) {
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
    tcase_add_loop_test(tests, deformables_allocate_only_in_their_first_step, 0, 3);
    tcase_add_loop_test(tests, rollback_does_not_allocate_once_warm, 0, 4);
}
