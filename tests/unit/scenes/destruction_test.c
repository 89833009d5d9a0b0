#include "worlds.h"

static const ls_body wall = {1};

START_TEST(each_field_and_op_is_the_call_of_that_name)
{
    ls_scene *scene =
        parsed("{'commands': [{'step': 0, 'op': 'create', 'body': {'key': 1, 'type': 'static', 'destructible': {"
               "  'shape': {'box': [2, 1, 0.125], 'density': 500}, 'chunks': 9, 'seed': 4, 'interlocked': true, "
               "'toughness': 50,"
               "  'min_impact_speed': 3, 'impact_radius': 1, 'debris_lifetime': 5, 'debris_chunks': 2,"
               "  'anchors': [{'lower': [-2, -1, -1], 'upper': [2, -1, 1]}]}}},"
               "{'step': 1, 'op': 'anchor', 'body': 1, 'lower': [-2, 1, -1], 'upper': [2, 1, 1]},"
               "{'step': 2, 'op': 'damage', 'body': 1, 'point': [1, 0, 0], 'radius': 2, 'value': 20},"
               "{'step': 3, 'op': 'detach', 'body': 1, 'chunk': 7}]}");
    ls_world *by_scene = populated(scene), *by_hand = populated(scene);
    uint64_t step = 0;
    const ls_shape_def slab = ls_shape_box(2, 1, 0.125f);
    const ls_fracture_def cutting = {.size = sizeof cutting, .flags = LS_FRACTURE_INTERLOCKED, .seed = 4, .count = 9};
    const ls_destructible_def fragility = {sizeof fragility, 50, 3, 1, 5, 2};
    ls_shape_def chunks = ls_shape_hull(NULL);
    chunks.density = 500;
    ck_assert_int_eq(ls_fracture_create(&slab, &cutting, NULL, &chunks.asset, NULL), LS_OK);
    ls_body_def body = ls_body_default();
    body.key = wall.key;
    body.type = LS_BODY_STATIC;
    ck_assert_int_eq(ls_body_create(by_hand, &body, NULL), LS_OK);
    ck_assert_int_eq(ls_destructible_create(by_hand, wall, &chunks, &fragility), LS_OK);
    SAME_AS(ls_destructible_anchor(by_hand, wall, (ls_vec3){-2, -1, -1}, (ls_vec3){2, -1, 1}));
    SAME_AS(ls_destructible_anchor(by_hand, wall, (ls_vec3){-2, 1, -1}, (ls_vec3){2, 1, 1}));
    SAME_AS(ls_destructible_damage(by_hand, wall, ls_position_from_doubles(1, 0, 0), 2, 20));
    SAME_AS(ls_destructible_detach(by_hand, (ls_shape){wall, 7}));
    ls_asset_release(chunks.asset);
    ls_world_destroy(by_scene);
    ls_world_destroy(by_hand);
    ls_scene_destroy(scene);
}
END_TEST

START_TEST(a_mistake_is_named_with_its_place)
{
    static const char *const cases[][2] = {
        {"{}", "shape"},
        {"{'shape': {'plane': true}}", "only a convex shape"},
        {"{'shape': {'sphere': 1}, 'chunks': 1025}", "destructible.chunks"},
        {"{'shape': {'sphere': 1}, 'toughness': 0}", "toughness"},
        {"{'shape': {'sphere': 1}, 'anchors': [{'lower': [0, 0, 0], 'upper': [1, 1, 1]}]}", "cannot be anchored"},
        {"{'shape': {'sphere': 1}}, 'shapes': [{'sphere': 1}]", "no shapes"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        char text[200];
        ls_scene *scene = NULL;
        ls_error error;
        (void)snprintf(text, sizeof text, "{'bodies': [{'destructible': %s}]}", cases[i][0]);
        ck_assert_int_eq(parse_quoted(text, &scene, &error), LS_ERROR_INVALID);
        EXPECT_TEXT(error.message, cases[i][1]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_field_and_op_is_the_call_of_that_name);
    tcase_add_test(tests, a_mistake_is_named_with_its_place);
}
