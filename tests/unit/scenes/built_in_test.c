#include "worlds.h"

#include <math.h>

static ls_scene *built(const char *name, double scale, uint64_t seed)
{
    ls_scene *scene = NULL;
    ck_assert_int_eq(ls_scene_build(name, scale, seed, &scene, NULL), LS_OK);
    return scene;
}

static const struct {
    const char *name;
    double scale;
    uint32_t bodies, joints, commands;
} counts[] = {
    {"pyramids", 1, 1 + 100 * 55, 0, 0},
    {"pyramids", 0.25, 1 + 25 * 55, 0, 0},
    {"pyramids", 1e-9, 1 + 55, 0, 0},
    {"monument", 1, 1 + 20 * 21 * 41 / 6, 0, 0},
    {"monument", 0.125, 1 + 10 * 11 * 21 / 6, 0, 0},
    {"pile", 1, 5 + 4000, 0, 0},
    {"pile", 2, 5 + 28 * 28 * 10, 0, 0},
    {"terrain", 1, 1 + 2048, 0, 0},
    {"net", 1, 64 * 64, 2 * 64 * 63, 0},
    {"arena", 1, 5 + 300 + 8, 0, 8 * 600 + 60 + 55},
    {"crockery", 1, 1 + 16 * 13, 0, 0},
    {"dam", 1, 5 + 4, 0, 50},
    {"laundry", 1, 7, 0, 7},
    {"jellies", 1, 1 + 4 * 4, 0, 0},
    {"heap", 1, 5 + 150 + 9, 8, 0},
    {"chain", 1, 1 + 10 + 1, 11, 0},
};

START_TEST(counts_follow_the_scale)
{
    ls_scene *scene = built(counts[_i].name, counts[_i].scale, 1);
    ck_assert_uint_eq(scene->body_count, counts[_i].bodies);
    ck_assert_uint_eq(scene->joint_count, counts[_i].joints);
    ck_assert_uint_eq(scene->command_count, counts[_i].commands);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(every_scene_runs_to_its_end_when_small)
{
    ck_assert_ptr_nonnull(ls_scene_name(0));
    for (uint32_t i = 0; ls_scene_name(i); ++i) {
        ls_scene *scene = built(ls_scene_name(i), 0.01, 1);
        ls_world *world = populated(scene);
        run_steps(scene, world, scene->steps);
        ck_assert_uint_eq(ls_world_step_number(world), scene->steps);
        ls_world_destroy(world);
        ls_scene_destroy(scene);
    }
}
END_TEST

static uint64_t opening_hash(uint64_t seed)
{
    ls_scene *scene = built("heap", 1, seed);
    ls_world *world = populated(scene);
    const uint64_t hash = ls_world_hash(world);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
    return hash;
}

START_TEST(the_seed_alone_decides_the_random_choices)
{
    ck_assert_uint_eq(opening_hash(7), opening_hash(7));
    ck_assert_uint_ne(opening_hash(7), opening_hash(8));
}
END_TEST

START_TEST(a_pile_has_equal_shares_of_shapes_turned_every_way)
{
    ls_scene *scene = built("pile", 1, 1);
    int of_type[LS_SHAPE_PLANE] = {0};
    double mean_w_to_the_fourth = 0;
    for (uint32_t i = 5; i < scene->body_count; ++i) {
        ++of_type[scene->shapes[scene->bodies[i].first_shape].type];
        mean_w_to_the_fourth += pow(scene->bodies[i].def.rotation.w, 4) / 4000;
    }
    /* Four standard deviations of each; a cube's normalised points would give 0.107, not the sphere's 1/8. */
    for (int type = 0; type <= LS_SHAPE_HULL; ++type) ck_assert_int_lt(abs(of_type[type] - 1000), 110);
    ck_assert_double_eq_tol(mean_w_to_the_fourth, 0.125, 0.0125);
    ck_assert_uint_eq(scene->asset_count, 8);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(the_chain_has_links_of_one_kilogram_and_a_load_of_a_hundred)
{
    ls_scene *scene = built("chain", 1, 1);
    ls_world *world = populated(scene);
    for (uint64_t key = 2; key <= 12; ++key) {
        ls_mass mass;
        ck_assert_int_eq(ls_body_get_mass(world, (ls_body){key}, &mass), LS_OK);
        ck_assert_float_eq_tol(mass.mass, key < 12 ? 1.0f : 100.0f, 1e-4f);
    }
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(the_terrain_carries_its_bodies_at_the_height_of_its_formula)
{
    ls_scene *scene = built("terrain", 0.02, 1);
    ls_world *world = populated(scene);
    run_steps(scene, world, 100);
    for (uint64_t key = 2; key <= scene->body_count; ++key) {
        const ls_vec3 at = ls_position_difference(state_of(world, key).position, (ls_position){0});
        /* Above the ground, by no more than two shapes. */
        ck_assert_float_eq_tol(at.y - 1.5f * sinf(at.x / 5) * cosf(at.z / 4), 1.1f, 1.1f);
    }
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(commands_apply_again_after_a_rollback)
{
    ls_scene *scene = built("arena", 0.05, 1);
    ls_world *straight = populated(scene);
    ls_world *rolled = populated(scene);
    ls_snapshot *snapshot = NULL;
    for (int round = 0; round < 10; ++round) {
        ck_assert_int_eq(ls_world_save(rolled, &snapshot), LS_OK);
        run_steps(scene, rolled, 70);
        ck_assert_int_eq(ls_world_restore(rolled, snapshot), LS_OK);
        run_steps(scene, rolled, 40);
        run_steps(scene, straight, 40);
        ck_assert_uint_eq(ls_world_hash(rolled), ls_world_hash(straight));
    }
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(rolled);
    ls_world_destroy(straight);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(unknown_names_and_bad_scales_are_refused)
{
    ls_scene *scene = NULL;
    ls_error error;
    ck_assert_int_eq(ls_scene_build("piles", 1, 1, &scene, &error), LS_ERROR_NOT_FOUND);
    ck_assert_ptr_nonnull(strstr(error.message, "piles"));
    const double scales[] = {0, -1, LS_SCENE_MAX_SCALE + 1, INFINITY, NAN};
    for (size_t i = 0; i < sizeof scales / sizeof *scales; ++i)
        ck_assert_int_eq(ls_scene_build("pile", scales[i], 1, &scene, NULL), LS_ERROR_INVALID);
    ck_assert_ptr_null(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, counts_follow_the_scale, 0, sizeof counts / sizeof *counts);
    tcase_add_test(tests, every_scene_runs_to_its_end_when_small);
    tcase_add_test(tests, the_seed_alone_decides_the_random_choices);
    tcase_add_test(tests, a_pile_has_equal_shares_of_shapes_turned_every_way);
    tcase_add_test(tests, the_chain_has_links_of_one_kilogram_and_a_load_of_a_hundred);
    tcase_add_test(tests, the_terrain_carries_its_bodies_at_the_height_of_its_formula);
    tcase_add_test(tests, commands_apply_again_after_a_rollback);
    tcase_add_test(tests, unknown_names_and_bad_scales_are_refused);
}
