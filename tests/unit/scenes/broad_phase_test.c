/* The choice changes no result, so these look inside the world. */
#include "core/world/world.h"
#include "worlds.h"

#include <stdio.h>

#define SCENE(choice)                                                                                                  \
    "{'origin': [1000, 0, 0], 'broad_phase': " choice ", 'bodies': [{'type': 'static', 'shapes': [{'plane': true}]}, " \
    "{'position': [0, 1.1, 0], 'shapes': [{'sphere': 1}]}, {'position': [5, 1, 0], 'asleep': true, 'shapes': "         \
    "[{'sphere': 1}]}]}"
#define REGION "{'lower': [-1, -2, -3], 'upper': [4, 5, 6]}"

static ls_world *after_a_while(const char *text)
{
    ls_scene *scene = parsed(text);
    ls_world *world = populated(scene);
    run_steps(scene, world, 30);
    ls_scene_destroy(scene);
    return world;
}

START_TEST(each_broad_phase_is_chosen_and_gives_the_same_bits)
{
    ls_world *tree = after_a_while(SCENE("'tree'"));
    ls_world *sweep = after_a_while(SCENE("'sweep_and_prune'"));
    ls_world *boxes = after_a_while(SCENE("{'multi_box': [" REGION "]}"));
    ck_assert_uint_eq(tree->broad_phase.pruning.lists.count, 0);
    ck_assert_uint_eq(sweep->broad_phase.pruning.lists.count, 1);
    ck_assert_uint_eq(boxes->broad_phase.pruning.lists.count, 2);
    ck_assert_uint_eq(ls_world_hash(sweep), ls_world_hash(tree));
    ck_assert_uint_eq(ls_world_hash(boxes), ls_world_hash(tree));
    ls_world_destroy(tree);
    ls_world_destroy(sweep);
    ls_world_destroy(boxes);
}
END_TEST

START_TEST(regions_move_with_the_origin)
{
    const int64_t metre = INT64_C(1) << 32;
    ls_world *world = after_a_while(SCENE("{'multi_box': [" REGION "]}"));
    const ls_bounds region = world->broad_phase.pruning.lists.items[0].region;
    ck_assert(region.lower.x == 999 * metre && region.lower.y == -2 * metre && region.lower.z == -3 * metre);
    ck_assert(region.upper.x == 1004 * metre && region.upper.y == 5 * metre && region.upper.z == 6 * metre);
    ls_world_destroy(world);
}
END_TEST

START_TEST(regions_are_taken_up_to_the_limit)
{
    char text[(LS_MAX_REGIONS + 3) * sizeof REGION];
    size_t size = (size_t)snprintf(text, sizeof text, "{'broad_phase': {'multi_box': [" REGION);
    for (int i = 1; i < LS_MAX_REGIONS + _i; ++i) size += (size_t)snprintf(text + size, sizeof text - size, "," REGION);
    memcpy(text + size, "]}}", sizeof "]}}");
    ls_scene *scene = NULL;
    ls_error error = {0};
    ck_assert_int_eq(parse_quoted(text, &scene, &error), _i ? LS_ERROR_INVALID : LS_OK);
    ck_assert_str_eq(error.message, _i ? "s.json: broad_phase.multi_box: expected at most 256 regions" : "");
    ls_scene_destroy(scene);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_broad_phase_is_chosen_and_gives_the_same_bits);
    tcase_add_test(tests, regions_move_with_the_origin);
    tcase_add_loop_test(tests, regions_are_taken_up_to_the_limit, 0, 2);
}
