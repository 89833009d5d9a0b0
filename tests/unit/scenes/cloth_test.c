#include "worlds.h"

#include <math.h>

static const ls_deformable flag = {3};

START_TEST(each_field_and_command_of_a_cloth_reaches_the_world)
{
    ls_scene *scene = parsed(
        "{'geometry': {'g': {'cloth_grid': {'columns': 4, 'rows': 3, 'across': [3, 0, 0], 'down': [0, 0, 2]}}},"
        "'deformables': [{'key': 3, 'type': 'cloth', 'geometry': 'g', 'position': [0, 5, 0], 'pins': [0, 7],"
        "  'density': 2, 'stretch_compliance': 0.5, 'shear_compliance': 0.25, 'bend_stiffness': 3, 'stretch_limit': 4,"
        "  'wind': [0, 0, 5], 'air_density': 6, 'drag': 7, 'skin_drag': 8, 'self_collision': false, 'thickness': 9,"
        "  'self_friction': 10, 'max_substeps': 12}],"
        "'commands': [{'step': 1, 'op': 'set_cloth', 'deformable': 3, 'value': {'density': 11}}]}");
    ls_world *world = populated(scene);
    run_steps(scene, world, 20);
    ls_cloth_def found = ls_cloth_default(NULL);
    ck_assert_int_eq(ls_cloth_get(world, flag, &found), LS_OK);
    const ls_cloth_def wanted = {sizeof wanted, 12, found.mesh, 11, 0.5f, 0.25f, 3, 4, {0, 0, 5}, 6, 7, 8, 0, 9, 10};
    ck_assert_mem_eq(&found, &wanted, offsetof(ls_cloth_def, self_friction) + sizeof found.self_friction);
    ls_vec3 points[12];
    ck_assert_uint_eq(ls_deformable_points(world, flag, (ls_position){0, 0, 0}, points, NULL, 12), 12);
    ck_assert(fabsf(points[7].x - 3) + fabsf(points[7].y - 5) + fabsf(points[7].z - 1) < 1e-5f);
    ck_assert_float_lt(points[8].y, 4.99f);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

#define PATCH "'geometry': {'g': {'cloth': {'vertices': [[0, 0, 0], [1, 0, 0], [0, 1, 0]], 'triangles': [[0, 1, 2]]}}}"

static const char *const mistakes[][2] = {
    {"{" PATCH ", 'deformables': [{'key': 1, 'type': 'cloth', 'geometry': 'g', 'pins': [3]}]}", "pins[0]"},
    {"{" PATCH ", 'deformables': [{'key': 1, 'type': 'cloth', 'geometry': 'g', 'density': 0}]}", "density"},
    {"{" PATCH ", 'bodies': [{'key': 1, 'shapes': [{'geometry': 'g'}]}]}", "for a deformable"},
    {"{'geometry': {'g': {'hull': [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}},"
     "'deformables': [{'key': 1, 'type': 'cloth', 'geometry': 'g'}]}",
     "not for cloth"},
    {"{'geometry': {'g': {'cloth_grid': {'columns': 9000, 'rows': 9000, 'across': [1, 0, 0], 'down': [0, 1, 0]}}}}",
     "rows"},
    {"{'geometry': {'g': {'cloth_grid': {'columns': 2, 'rows': 2, 'across': [1, 0, 0], 'down': [2, 0, 0]}}}}",
     "slivers"},
};

START_TEST(a_mistake_is_named)
{
    ls_scene *scene = NULL;
    ls_error error = {0};
    ck_assert_int_ne(parse_quoted(mistakes[_i][0], &scene, &error), LS_OK);
    EXPECT_TEXT(error.message, mistakes[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_field_and_command_of_a_cloth_reaches_the_world);
    tcase_add_loop_test(tests, a_mistake_is_named, 0, sizeof mistakes / sizeof *mistakes);
}
