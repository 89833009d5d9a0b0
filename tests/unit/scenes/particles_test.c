#include "support/points.h"

#include "scenes/scene.h"

#include <string.h>

#define SYSTEM(fields) "{\"deformables\": [{\"key\": 4, \"type\": \"particles\"" fields "}]"
#define AT(step, op, fields) "{\"step\": " #step ", \"op\": \"" op "\", \"deformable\": 4" fields "}"

START_TEST(each_field_and_op_reaches_the_world)
{
    static const char text[] =
        SYSTEM(
            ", \"radius\": 0.1, \"wind\": [1, 0, 0], \"materials\": [{\"phase\": \"dust\"}, {\"phase\": \"dust\", "
            "\"density\": 7}],"
            "\"particles\": [{\"half_extents\": [0.2, 0.1, 0.1]}, {\"material\": 1, \"center\": [5, 0, 0], "
            "\"positions\": [[0, 1, 0]]}]") ", \"gravity\": [0, 0, 0], \"origin\": [100, 0, 0], \"commands\": [" AT(0, "remove_particles", ", \"center\": [0, 0, 0], \"half_extents\": [9, 9, 9], \"material\": 0") "," AT(0,
                                                                                                                                                                                                                           "push_points", ", \"center\": [5, 0, 0], \"radius\": 2, \"outward\": 3") "," AT(0,
                                                                                                                                                                                                                                                                                                           "add_particles", ", \"value\": {\"center\": [7, 1, 0], \"positions\": [[0, 0, 0]], \"velocity\": [0, 3, 0]}") "," AT(0,
                                                                                                                                                                                                                                                                                                                                                                                                                                "set_deformable",
                                                                                                                                                                                                                                                                                                                                                                                                                                ", \"value\": {\"substeps\": 3}") "," AT(0,
                                                                                                                                                                                                                                                                                                                                                                                                                                                                         "set_particles",
                                                                                                                                                                                                                                                                                                                                                                                                                                                                         ", \"value\": {\"range\": 20}") "," AT(0,
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                "set_particle_material", ", \"material\": 2, \"value\": {\"phase\": \"gas\"}") "," AT(1,
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                      "destroy_deformable",
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                      "") ","
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                          "{\"step\": 1, \"op\": \"create_deformable\", \"deformable\": {\"key\": 9, \"type\": \"particles\","
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                          "\"particles\": [{\"half_extents\": [0.05, 0.05, 0.05]}]}}]}";
    const ls_deformable system = {4};
    ls_scene *scene = NULL;
    ls_error error;
    ck_assert_msg(ls_scene_parse("dust.json", text, strlen(text), &scene, &error) == LS_OK, "%s", error.message);
    ls_world *world = new_world();
    must(ls_scene_populate(scene, world));
    ck_assert_uint_eq(cloud_of(world, system).count, 3);
    must(ls_scene_step(scene, world));
    const cloud moved = cloud_of(world, system);
    ck_assert(moved.count == 2 && distance_between(moved.center, (spot){106, 1.05, 0}) < 1e-4);
    ls_deformable_def def = ls_deformable_default();
    ls_particles_def own = ls_particles_default();
    ls_particle_material second = {.size = sizeof second}, third = second;
    must(ls_deformable_get(world, system, &def));
    must(ls_particles_get(world, system, &own));
    must(ls_particles_get_material(world, system, 1, &second));
    must(ls_particles_get_material(world, system, 2, &third));
    ck_assert(def.radius == 0.1f && def.substeps == 3 && own.range == 20 && own.wind.x == 1);
    ck_assert(second.density == 7 && third.phase == LS_PARTICLE_GAS);
    must(ls_scene_step(scene, world));
    ck_assert(cloud_of(world, system).count == 0 && cloud_of(world, (ls_deformable){9}).count == 8);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
}
END_TEST

static const char *const mistakes[][2] = {
    {SYSTEM(", \"radius\": 50") "}", "deformables[0]: radius is 50"},
    {SYSTEM(", \"colour\": 1") "}", "colour"},
    {SYSTEM(", \"materials\": [{\"phase\": \"plasma\"}]") "}", "materials[0].phase"},
    {SYSTEM(", \"particles\": [{}]") "}", "either half_extents or positions"},
    {SYSTEM(", \"particles\": [{\"half_extents\": [99, 99, 99]}]") "}", "at most 8000000"},
    {SYSTEM(", \"particles\": [{\"positions\": [[0, 0, 0]]}], \"attachments\": [{\"point\": 0}]") "}",
     "cannot be attached"},
    {"{\"commands\": [" AT(0, "destroy_deformable", "") "]}", "no deformable with that key"},
};

START_TEST(a_mistake_is_named_with_its_place)
{
    ls_scene *scene = NULL;
    ls_error error;
    ck_assert_int_ne(ls_scene_parse("dust.json", mistakes[_i][0], strlen(mistakes[_i][0]), &scene, &error), LS_OK);
    EXPECT_TEXT(error.message, mistakes[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_field_and_op_reaches_the_world);
    tcase_add_loop_test(tests, a_mistake_is_named_with_its_place, 0, sizeof mistakes / sizeof *mistakes);
}
