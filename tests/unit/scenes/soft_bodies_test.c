#include "support/points.h"

#include "scenes/scene.h"

#include <stdio.h>
#include <string.h>

/* Single quotes stand for double ones. The bar is 1 m long, in 4 cells. */
static ls_result parse(const char *fields, const char *commands, ls_scene **scene, ls_error *error)
{
    char text[2048];
    (void)snprintf(
        text, sizeof text,
        "{'geometry': {'rock': {'hull': [[0,0,0],[1,0,0],[0,1,0],[0,0,1]]}, 'bar': {'soft_mesh': {'cells': 4,"
        "'vertices': [[0,0,0],[0.25,0,0],[0,1,0],[0.25,1,0],[0,0,0.25],[0.25,0,0.25],[0,1,0.25],[0.25,1,0.25]],"
        "'triangles': [[2,6,3],[3,6,7],[0,1,4],[1,5,4],[0,2,1],[1,2,3],[4,5,6],[5,7,6],[0,4,2],[2,4,6],[1,3,5],"
        "[3,7,5]]}}}, 'deformables': [{'key': 4, 'type': 'soft_body', %s}], 'commands': [%s]}",
        fields, commands);
    for (char *at = text; (at = strchr(at, '\'')) != NULL;) *at = '"';
    return ls_scene_parse("bar.json", text, strlen(text), scene, error);
}

START_TEST(bar_of_two_materials_hangs_as_hookes_law_says_and_takes_commands)
{
    const ls_deformable bar = {4};
    ls_scene *scene = NULL;
    ls_error error;
    const ls_result result =
        parse("'geometry': 'bar', 'density': 500, 'damping': 20, 'self_collision': false,"
              "'material': {'youngs_modulus': 5e4, 'poissons_ratio': 0},"
              "'regions': [{'lower': [0, 0.5, 0], 'youngs_modulus': 1.5e5}], 'holds': [{'lower': [0, 1, 0]}]",
              "{'step': 120, 'op': 'set_soft_body', 'deformable': 4, 'value': {'max_substeps': 9}},"
              "{'step': 120, 'op': 'set_soft_material', 'deformable': 4, 'first': 19, 'value': {'damping': 2}}",
              &scene, &error);
    ck_assert_msg(result == LS_OK, "%s", error.message);
    ls_world *world = new_world();
    must(ls_scene_populate(scene, world));
    for (int step = 0; step <= 120; ++step) must(ls_scene_step(scene, world));
    ck_assert_double_eq_tol(cloud_of(world, bar).lower.y, -500 * GRAVITY * (1 / 5e4 + 3 / 1.5e5) / 8, 1e-3);
    ls_soft_body_def soft = {.size = sizeof soft};
    ls_soft_material last = {.size = sizeof last};
    must(ls_soft_body_get(world, bar, &soft));
    must(ls_soft_body_get_material(world, bar, 19, &last));
    ck_assert(soft.max_substeps == 9 && soft.density == 500 && !soft.self_collision);
    ck_assert(last.damping == 2 && last.youngs_modulus == 1.5e5f);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

static const char *const mistakes[][3] = {
    {"'density': 1", "", "geometry"},
    {"'geometry': 'rock', 'regions': [{}]", "", "not for a soft body"},
    {"'geometry': 'bar', 'material': {'poissons_ratio': 0.5}", "", "poissons_ratio"},
    {"'geometry': 'bar', 'holds': [{'lower': [0, 2, 0]}]", "", "holds[0]: no point"},
    {"'geometry': 'bar', 'regions': [{'upper': [0, 0, 0]}]", "", "regions[0]: the middle of no tetrahedron"},
    {"'geometry': 'bar'", "{'step': 0, 'op': 'set_soft_material', 'deformable': 4, 'first': 20, 'value': {}}",
     "only 20"},
};

START_TEST(a_mistake_is_named_with_its_place)
{
    ls_scene *scene = NULL;
    ls_error error;
    ck_assert_int_ne(parse(mistakes[_i][0], mistakes[_i][1], &scene, &error), LS_OK);
    EXPECT_TEXT(error.message, mistakes[_i][2]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, bar_of_two_materials_hangs_as_hookes_law_says_and_takes_commands);
    tcase_add_loop_test(tests, a_mistake_is_named_with_its_place, 0, sizeof mistakes / sizeof *mistakes);
}
