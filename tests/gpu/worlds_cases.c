/* What must change no bit on the GPU: the block size, the slot among other worlds, switching and rollback. */
#include "gpu_worlds.h"
#include "support/expect.h"
#include "support/linkages.h"
#include "support/subjects.h"

START_TEST(a_subject_has_the_processors_hash_at_every_step)
{
    subject s = subject_open(_i % SUBJECT_COUNT);
    const ls_world_def def = gpu_def(block_sizes[(_i + _i / SUBJECT_COUNT) % BLOCK_SIZES]);
    ls_world *world = subject_start(&s, &def);
    while (subject_is_running(&s, world)) subject_step(&s, world);
    ck_assert_uint_gt(gpu_stats_of(world).launches, s.steps);
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

static const char *const travellers[] = {"heap", "hinges", "plough"};

START_TEST(switching_back_end_and_rolling_back_change_nothing)
{
    subject s = subject_named(travellers[_i]);
    ls_world *world = subject_start(&s, NULL);
    ls_snapshot *saved = NULL;
    ls_random random = ls_random_from_seed((uint64_t)_i);
    must(ls_world_save(world, &saved));
    for (uint32_t turn = 0; turn < s.steps && subject_is_running(&s, world); ++turn) {
        switch (ls_random_below(&random, 10)) {
        case 0: must(ls_world_set_backend(world, LS_BACKEND_BEST)); break;
        case 1: must(ls_world_restore(world, saved)); break;
        case 2:
        case 3: must(ls_world_save(world, &saved)); break;
        case 4:
        case 5: must(ls_world_set_backend(world, LS_BACKEND_CUDA)); break;
        default: break;
        }
        subject_step(&s, world);
    }
    ls_snapshot_destroy(saved);
    ls_world_destroy(world);
    subject_close(&s);
}
END_TEST

/* No two alike, and all in the same place with the same keys, so that any leak from one to another shows. */
static ls_world *fill_world(ls_world *world, uint32_t number)
{
    ls_settings settings = ls_world_default().settings;
    settings.substeps = 1 + number % 5;
    settings.iterations = 1 + number % 2;
    settings.gravity.y = -5.0f - (float)number;
    must(ls_world_set_settings(world, &settings));
    if (number == 3) return world;
    const ls_body floor = add_floor(world, 0.5f), bob = add_dynamic(world, unit_cube(), 0.5, 3, 0);
    join_at(world, floor, bob, 0, 4, 0);
    add_layer(world, (int)number + 1, 0, number);
    add_layer(world, (int)number % 4, 1.05, number);
    return world;
}

START_TEST(each_of_many_worlds_has_the_bits_of_its_solo_run_whatever_its_slot)
{
    enum { WORLDS = 12, STEPS = 50 };
    ls_world *solo[WORLDS], *worlds[WORLDS], *slots[WORLDS];
    uint32_t order[WORLDS];
    ls_result results[WORLDS];
    for (uint32_t i = 0; i < WORLDS; ++i) {
        solo[i] = fill_world(new_world(), i);
        worlds[i] = fill_world(i == 5 ? new_world() : new_gpu_world(block_sizes[_i]), i);
        order[i] = i;
    }
    ls_random random = ls_random_from_seed((uint64_t)_i);
    for (uint32_t step = 0; step < STEPS; ++step) {
        /* Two change places, and sometimes the last few sit out or go alone. */
        const uint32_t a = (uint32_t)ls_random_below(&random, WORLDS), b = step % WORLDS, was = order[a];
        const uint32_t count = WORLDS - (step % 7 ? 0 : 3);
        order[a] = order[b];
        order[b] = was;
        for (uint32_t i = 0; i < count; ++i) slots[i] = worlds[order[i]];
        must(ls_worlds_step(slots, count, results));
        if (count < WORLDS) run_steps(worlds[order[count]], 1), run_steps(solo[order[count]], 1);
        for (uint32_t i = 0; i < count; ++i) {
            EXPECT(results[i] == LS_OK);
            run_steps(solo[order[i]], 1);
            EXPECT(ls_world_hash(solo[order[i]]) == ls_world_hash(slots[i]));
        }
    }
    for (uint32_t i = 0; i < WORLDS; ++i) {
        expect_same_state(solo[i], worlds[i]);
        ls_world_destroy(solo[i]);
        ls_world_destroy(worlds[i]);
    }
}
END_TEST

START_TEST(thousands_of_worlds_step_in_one_call)
{
    enum { WORLDS = 4097, KINDS = 3, STEPS = 2 };
    static ls_world *worlds[WORLDS];
    ls_world *solo[KINDS];
    for (uint32_t i = 0; i < KINDS; ++i) run_steps(solo[i] = fill_world(new_world(), i), STEPS);
    for (uint32_t i = 0; i < WORLDS; ++i) worlds[i] = fill_world(new_gpu_world(0), i % KINDS);
    for (int step = 0; step < STEPS; ++step) {
        for (uint32_t i = 0; i < WORLDS; ++i) EXPECT(ls_world_hash(worlds[i]) != 0);
        must(ls_worlds_step(worlds, WORLDS, NULL));
    }
    for (uint32_t i = 0; i < WORLDS; ++i) {
        EXPECT(ls_world_hash(worlds[i]) == ls_world_hash(solo[i % KINDS]));
        ls_world_destroy(worlds[i]);
    }
    for (uint32_t i = 0; i < KINDS; ++i) ls_world_destroy(solo[i]);
}
END_TEST

/* Buffers that were sized for one body meet a thousand, whose contacts all push on it. */
START_TEST(buffers_grow_and_no_contact_is_dropped)
{
    enum { CROWD = 1000 };
    ls_world *worlds[] = {new_world(), new_gpu_world(block_sizes[_i])};
    for (int i = 0; i < 2; ++i) {
        add_floor(worlds[i], 0.5f);
        add_dynamic(worlds[i], ls_shape_box(17, 0.5f, 17), 0, 0.5, 0);
        run_steps(worlds[i], 2);
        add_layer(worlds[i], CROWD, 0.97, 1);
    }
    for (int step = 0; step < 3; ++step) {
        for (int i = 0; i < 2; ++i) run_steps(worlds[i], 1);
        expect_same_state(worlds[0], worlds[1]);
    }
    ck_assert_uint_gt(stats_of(worlds[1]).solved_contacts, CROWD);
    ck_assert_uint_eq(stats_of(worlds[1]).solved_contacts, stats_of(worlds[0]).solved_contacts);
    for (int i = 0; i < 2; ++i) ls_world_destroy(worlds[i]);
}
END_TEST

/* Its bytes then lie apart from the arrays that the GPU needs. */
START_TEST(a_mesh_that_was_loaded_in_place_bears_bodies)
{
    static const ls_vec3 corners[] = {{-9, 0, -9}, {-9, 0, 9}, {9, 0, 9}, {9, 0, -9}};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3};
    const ls_mesh_def def = {sizeof def, 4, corners, triangles, NULL, 2};
    ls_asset *cooked, *mesh;
    must(ls_mesh_create(&def, NULL, &cooked, NULL));
    size_t size;
    const void *bytes = ls_asset_bytes(cooked, &size);
    must(ls_asset_load_in_place(bytes, size, NULL, NULL, NULL, &mesh, NULL));
    ls_world *worlds[] = {new_world(), new_gpu_world(0)};
    for (int i = 0; i < 2; ++i) {
        add_solid(worlds[i], body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_mesh(mesh));
        const ls_body cube = add_dynamic(worlds[i], unit_cube(), 1, 0.6, 2);
        run_steps(worlds[i], 30);
        ck_assert_double_eq_tol(position_of(worlds[i], cube).y, 0.5, 0.01);
    }
    expect_same_state(worlds[0], worlds[1]);
    for (int i = 0; i < 2; ++i) ls_world_destroy(worlds[i]);
    ls_asset_release(mesh);
    ls_asset_release(cooked);
}
END_TEST

START_TEST(a_missing_gpu_is_an_error_and_never_the_processor)
{
    ls_error error;
    ls_world *world = NULL;
    ls_world_def def = gpu_def(0);
    def.gpu = 900;
    def.error = &error;
    ck_assert_int_eq(ls_world_create(&def, &world), LS_ERROR_UNSUPPORTED);
    EXPECT_TEXT(error.message, "there is no GPU 900");
    def.backend = LS_BACKEND_BEST;
    must(ls_world_create(&def, &world));
    ck_assert_int_eq(ls_world_set_backend(world, LS_BACKEND_CUDA), LS_ERROR_UNSUPPORTED);
    ck_assert_uint_ne(ls_world_backend(world), LS_BACKEND_CUDA);
    ck_assert(ls_backend_available(LS_BACKEND_CUDA) == ls_device_is_present());
    ls_world_destroy(world);
}
END_TEST

/* With no link awake the device solves them, and so must choose their substeps by the same rule. */
START_TEST(a_jointed_ragdoll_lands_with_the_same_bits)
{
    ls_world *worlds[2] = {new_gpu_world(0), new_world()};
    for (int i = 0; i < 2; ++i) {
        add_floor(worlds[i], 0.6f);
        add_humanoid(worlds[i], LS_RAGDOLL_JOINTED, 1, (spot){0, 0.3, 0}, (ls_quat){0.3f, 0, 0.1f, 1},
                     (ls_vec3){1, -6, 0});
    }
    for (int step = 0; step < 20; ++step) {
        for (int i = 0; i < 2; ++i) run_steps(worlds[i], 1);
        expect_same_state(worlds[0], worlds[1]);
    }
    for (int i = 0; i < 2; ++i) ls_world_destroy(worlds[i]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_jointed_ragdoll_lands_with_the_same_bits);
    /* The stand-in has no blocks. */
    const int sizes = ls_device_is_present() ? BLOCK_SIZES : 1;
    add_sampled_loop_test(tests, a_subject_has_the_processors_hash_at_every_step, 0, SUBJECT_COUNT * sizes);
    tcase_add_loop_test(tests, switching_back_end_and_rolling_back_change_nothing, 0, LS_COUNT_OF(travellers));
    tcase_add_loop_test(tests, each_of_many_worlds_has_the_bits_of_its_solo_run_whatever_its_slot, 0, sizes);
    tcase_add_test(tests, thousands_of_worlds_step_in_one_call);
    tcase_add_loop_test(tests, buffers_grow_and_no_contact_is_dropped, 0, sizes);
    tcase_add_test(tests, a_mesh_that_was_loaded_in_place_bears_bodies);
    tcase_add_test(tests, a_missing_gpu_is_an_error_and_never_the_processor);
}
