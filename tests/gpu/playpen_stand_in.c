/* What only the stand-in can count of the deformables' launches. */
#include "playpens.h"
#include "stand_in/parts.h"
#include "stand_in/stand_in.h"

#include <stdio.h>

/* So that the cases which compare these worlds with the processor leave no kernel out. */
START_TEST(the_playpen_launches_every_kernel_of_the_deformables)
{
    ls_world *world = fill_playpen(new_gpu_world(0));
    ls_world *stuck = add_stuck_jelly(new_gpu_world(0));
    run_steps(world, 12);
    run_steps(stuck, STEPS_TO_STICK);
    bool all = true;
    for (int kernel = 0; kernel < LS_POINT_KERNEL_COUNT; ++kernel) {
        if (stand_in.launches[LS_FIRST_POINT_KERNEL + kernel]) continue;
        (void)fprintf(stderr, "%s is never launched\n", stand_in_point_kernels[kernel].name);
        all = false;
    }
    ck_assert(all);
    ls_world_destroy(stuck);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_step_like_the_last_allocates_nothing_and_makes_no_graph)
{
    ls_world *world = new_gpu_world(0);
    add_floor(world, 0.5f);
    const uint64_t at_first = stand_in.graphs_made;
    run_steps(world, 3);
    const uint64_t rigid = stand_in.graphs_made - at_first;
    add_deformable(world, (uint32_t)_i, 0, 0.21);
    ls_snapshot *start = NULL;
    must(ls_world_save(world, &start));
    uint64_t graphs = 0, allocations = 0;
    for (int round = 0; round < 4; ++round) {
        graphs = stand_in.graphs_made, allocations = stand_in.allocations;
        must(ls_world_restore(world, start));
        run_steps(world, 1);
    }
    ck_assert_uint_gt(graphs - at_first, rigid);
    ck_assert_uint_eq(stand_in.graphs_made, graphs);
    ck_assert_uint_eq(stand_in.allocations, allocations);
    ls_snapshot_destroy(start);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_playpen_launches_every_kernel_of_the_deformables);
    tcase_add_loop_test(tests, a_step_like_the_last_allocates_nothing_and_makes_no_graph, 0, KINDS);
}
