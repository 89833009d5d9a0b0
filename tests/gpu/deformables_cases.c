/* Particles, cloth and soft bodies on the GPU, against the same on the processor. */
#include "playpens.h"
#include "support/expect.h"

static void step_both(ls_world *const worlds[2], int steps)
{
    for (int step = 0; step < steps; ++step) {
        for (int i = 0; i < 2; ++i) run_steps(worlds[i], 1);
        expect_same_state(worlds[0], worlds[1]);
    }
}

static void destroy_both(ls_world *const worlds[2])
{
    for (int i = 0; i < 2; ++i) ls_world_destroy(worlds[i]);
}

START_TEST(each_kind_has_the_processors_bits_with_bodies_on_it)
{
    ls_world *worlds[] = {new_world(), new_gpu_world(block_sizes[(_i + _i / KINDS) % BLOCK_SIZES])};
    for (int i = 0; i < 2; ++i) {
        add_floor(worlds[i], 0.5f);
        add_plaything(worlds[i], (uint32_t)_i % KINDS, 0);
    }
    step_both(worlds, 20);
    destroy_both(worlds);
}
END_TEST

START_TEST(a_stuck_soft_body_has_the_processors_bits)
{
    ls_world *worlds[] = {add_stuck_jelly(new_world()), add_stuck_jelly(new_gpu_world(0))};
    step_both(worlds, STEPS_TO_STICK);
    destroy_both(worlds);
}
END_TEST

enum { GROUNDS = 10 };

/* Its top is near y = 0, and under a particle. */
static void add_ground(ls_world *world, int number)
{
    static const float heights[] = {1, 1.02f, 0.98f, 1, 0.95f, 1.01f, 1, 1, 0.9f};
    const ls_height_field_def field = {sizeof field, 3, 3, 1, 1, heights, NULL};
    const ls_mesh_def cube = cube_mesh(1);
    ls_solid_mesh_def solid = ls_solid_mesh_default();
    solid.resolution = 8;
    ls_asset *asset = number == 6 ? new_rock(1) : NULL;
    if (number == 7) must(ls_mesh_create(&cube, NULL, &asset, NULL));
    if (number == 8) must(ls_solid_mesh_create(&cube, &solid, NULL, &asset, NULL));
    if (number == 9) must(ls_height_field_create(&field, NULL, &asset, NULL));
    const ls_shape_def shapes[GROUNDS] = {
        ls_shape_plane(),           ls_shape_sphere(1),          ls_shape_capsule(0.5f, 0.5f), ls_shape_box(1, 1, 1),
        ls_shape_cylinder(1, 1),    ls_shape_cone(1, 1),         ls_shape_hull(asset),         ls_shape_mesh(asset),
        ls_shape_solid_mesh(asset), ls_shape_height_field(asset)};
    const double side = number == 9 ? -1 : -0.05, depth = number == 0 ? 0 : number == 6 ? 0.3 : 1;
    add_solid(world, body_at(LS_BODY_STATIC, side, -depth, side), shapes[number]);
    ls_asset_release(asset);
}

/* Deformables pass through each other, so all lie in one place. */
START_TEST(every_shape_bears_them_as_on_the_processor)
{
    static const uint32_t kinds[] = {FLUID, CLOTH, JELLY};
    ls_world *worlds[] = {new_world(), new_gpu_world(0)}, *falling = new_world();
    for (size_t k = 0; k < LS_COUNT_OF(kinds); ++k) {
        for (int i = 0; i < 2; ++i) add_deformable(worlds[i], kinds[k], 0, 0.21);
        add_deformable(falling, kinds[k], 0, 0.21);
    }
    for (int i = 0; i < 2; ++i) add_ground(worlds[i], _i);
    step_both(worlds, 12);
    run_steps(falling, 12);
    for (size_t k = 0; k < LS_COUNT_OF(kinds); ++k) {
        const double borne = cloud_of(worlds[1], deformable_of(kinds[k])).center.y;
        ck_assert_double_gt(borne, cloud_of(falling, deformable_of(kinds[k])).center.y);
    }
    ls_world_destroy(falling);
    destroy_both(worlds);
}
END_TEST

static void meddle(ls_world *world, uint32_t turn)
{
    const uint32_t kind = turn / 3 % KINDS;
    const ls_position place = ls_position_from_doubles(2.0 * kind, 0.2, 0);
    const ls_vec3 offset = {0.01f, 0.02f, 0};
    switch (turn % 4) {
    case 0: must(ls_deformable_push(world, deformable_of(kind), place, 0.2f, (ls_vec3){0, 1, 0}, 1)); break;
    case 1: must(ls_deformable_set_points(world, deformable_of(kind), 3, 1, place, &offset, NULL)); break;
    case 2:
        must(ls_deformable_destroy(world, deformable_of(kind)));
        add_deformable(world, kind, 2.0 * kind, 0.21 + 0.07 * (turn % 3));
        break;
    default:
        must(ls_deformable_attach(world, deformable_of(CLOTH), turn % 30, (ls_body){0},
                                  ls_position_from_doubles(2.0 * CLOTH, 0.2, 0), 0));
    }
}

START_TEST(the_device_follows_commands_restores_loads_and_switching)
{
    ls_world *worlds[] = {fill_playpen(new_world()), fill_playpen(new_gpu_world(block_sizes[_i]))};
    ls_snapshot *saved[2] = {NULL, NULL};
    for (uint32_t turn = 0; turn < 30; ++turn) {
        for (int i = 0; i < 2; ++i) {
            if (turn % 9 == 0) must(ls_world_save(worlds[i], &saved[i]));
            if (turn % 9 == 4 || turn % 9 == 5) must(ls_world_restore(worlds[i], saved[i]));
            if (turn % 3) meddle(worlds[i], turn);
        }
        if (turn == 12 || turn == 15)
            must(ls_world_set_backend(worlds[1], turn == 12 ? LS_BACKEND_BEST : LS_BACKEND_CUDA));
        if (turn == 25) copy_through_bytes(worlds[0], worlds[1]);
        step_both(worlds, 1);
    }
    for (int i = 0; i < 2; ++i) ls_snapshot_destroy(saved[i]);
    destroy_both(worlds);
}
END_TEST

START_TEST(many_worlds_each_have_the_bits_of_their_solo_run)
{
    enum { WORLDS = 2 * KINDS };
    ls_world *pairs[WORLDS][2], *slots[WORLDS];
    ls_result results[WORLDS];
    for (uint32_t i = 0; i < WORLDS; ++i)
        for (int side = 0; side < 2; ++side) {
            pairs[i][side] = side ? new_gpu_world(0) : new_world();
            add_floor(pairs[i][side], 0.1f * (float)i);
            add_plaything(pairs[i][side], i % KINDS, 0.01 * i);
        }
    for (uint32_t step = 0; step < 8; ++step) {
        for (uint32_t i = 0; i < WORLDS; ++i) slots[i] = pairs[(5 * i + step / 2) % WORLDS][1];
        must(ls_worlds_step(slots, WORLDS, results));
        for (uint32_t i = 0; i < WORLDS; ++i) {
            run_steps(pairs[i][0], 1);
            expect_same_state(pairs[i][0], pairs[i][1]);
        }
    }
    for (uint32_t i = 0; i < WORLDS; ++i) destroy_both(pairs[i]);
}
END_TEST

/* The two systems' records come to lie among each other. */
START_TEST(buffers_grow_with_the_particles)
{
    ls_world *worlds[] = {new_world(), new_gpu_world(0)};
    for (int i = 0; i < 2; ++i) {
        add_floor(worlds[i], 0.5f);
        for (uint32_t kind = FLUID; kind <= GRAINS; ++kind) add_deformable(worlds[i], kind, 0, 0.1);
    }
    for (int round = 1; round <= 4; ++round) {
        step_both(worlds, 1);
        for (int i = 0; i < 2; ++i)
            for (uint32_t kind = FLUID; kind <= GRAINS; ++kind)
                fill_box(worlds[i], deformable_of(kind), 0, (spot){round, 0, 0},
                         (spot){round + 0.5, 0.3, 0.2 * round * round});
    }
    step_both(worlds, 2);
    ck_assert_uint_gt(cloud_of(worlds[1], deformable_of(GRAINS)).count, 800);
    destroy_both(worlds);
}
END_TEST

static uint64_t bytes_sent_in_a_step(ls_world *world)
{
    const uint64_t before = gpu_stats_of(world).uploaded_bytes;
    run_steps(world, 1);
    return gpu_stats_of(world).uploaded_bytes - before;
}

START_TEST(only_what_the_host_has_changed_is_sent_again)
{
    const ls_deformable deformable = deformable_of((uint32_t)_i);
    uint64_t steady[2];
    for (int large = 0; large < 2; ++large) {
        ls_world *world = new_gpu_world(0);
        add_floor(world, 0.5f);
        add_deformable(world, (uint32_t)_i, 0, large ? 0.6 : 0.21);
        const uint64_t first = bytes_sent_in_a_step(world);
        const uint64_t all_points = 2 * sizeof(ls_vec3) * cloud_of(world, deformable).count;
        run_steps(world, 1);
        steady[large] = bytes_sent_in_a_step(world);
        ck_assert_uint_gt(first, steady[large] + all_points);
        must(ls_deformable_set_points(world, deformable, 0, 1, (ls_position){0}, &(ls_vec3){0, 0.1f, 0}, NULL));
        const uint64_t touched = bytes_sent_in_a_step(world);
        ck_assert_uint_gt(touched, steady[large]);
        if (large) ck_assert_uint_lt(touched - steady[large], all_points / 2);
        ls_world_destroy(world);
    }
    ck_assert_uint_eq(steady[0], steady[1]);
}
END_TEST

/* More substeps are more launches, and no more sequences or waits. Cloth sorts nothing, so nothing cuts its loop. */
START_TEST(the_substeps_of_a_cloth_go_as_one_graph)
{
    ls_gpu_stats used[2];
    for (uint32_t i = 0; i < 2; ++i) {
        ls_world *world = new_gpu_world(0);
        sheet cloth = level_sheet(5, 1, 1);
        cloth.def.substeps = 2 + 8 * i;
        lay_sheet(world, &cloth);
        run_steps(world, 3);
        const ls_gpu_stats before = gpu_stats_of(world);
        run_steps(world, 1);
        used[i] = gpu_stats_of(world);
        used[i].launches -= before.launches, used[i].graphs -= before.graphs, used[i].waits -= before.waits;
        ls_world_destroy(world);
    }
    ck_assert_uint_gt(used[1].launches, used[0].launches + 16);
    EXPECT(used[0].graphs >= 1 && used[1].graphs == used[0].graphs && used[1].waits == used[0].waits);
}
END_TEST

void add_tests(TCase *tests)
{
    /* The stand-in has no blocks. */
    const int sizes = ls_device_is_present() ? BLOCK_SIZES : 1;
    tcase_add_loop_test(tests, each_kind_has_the_processors_bits_with_bodies_on_it, 0, KINDS * sizes);
    tcase_add_test(tests, a_stuck_soft_body_has_the_processors_bits);
    tcase_add_loop_test(tests, every_shape_bears_them_as_on_the_processor, 0, GROUNDS);
    tcase_add_loop_test(tests, the_device_follows_commands_restores_loads_and_switching, 0, sizes);
    tcase_add_test(tests, many_worlds_each_have_the_bits_of_their_solo_run);
    tcase_add_test(tests, buffers_grow_with_the_particles);
    tcase_add_loop_test(tests, only_what_the_host_has_changed_is_sent_again, 0, KINDS);
    tcase_add_test(tests, the_substeps_of_a_cloth_go_as_one_graph);
}
