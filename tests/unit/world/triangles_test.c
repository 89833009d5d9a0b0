#include "support/worlds.h"

#include <math.h>

enum { ROOM = 1024 };

static ls_shape_triangle triangles[ROOM];

static uint32_t triangles_of(const ls_world *world, ls_body body)
{
    uint32_t count = 0;
    must(ls_shape_triangles(world, (ls_shape){body, 1}, 10, triangles, ROOM, &count));
    ck_assert_uint_le(count, ROOM);
    return count;
}

/* Twice the area, along the normal that the winding gives. */
static spot area_of(const ls_shape_triangle *triangle)
{
    const ls_vec3 *p = triangle->corners;
    const spot u = {p[1].x - p[0].x, p[1].y - p[0].y, p[1].z - p[0].z};
    const spot v = {p[2].x - p[0].x, p[2].y - p[0].y, p[2].z - p[0].z};
    return (spot){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static double along(spot a, ls_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

START_TEST(a_solids_triangles_face_out_and_enclose_its_volume)
{
    ls_asset *rock = new_rock(0);
    ls_shape_def mirrored = ls_shape_hull(rock);
    mirrored.scale = (ls_vec3){-2, 1, 3};
    const ls_shape_def shapes[] = {ls_shape_sphere(2), ls_shape_capsule(1, 2),     ls_shape_box(1, 2, 3),
                                   mirrored,           ls_shape_cylinder(1, 0.5f), ls_shape_cone(2, 1)};
    ls_world *world = new_world();
    const ls_body body = add_dynamic(world, shapes[_i], 0, 0, 0);
    double volume = 0;
    for (uint32_t i = 0, count = triangles_of(world, body); i < count; ++i) {
        const spot area = area_of(&triangles[i]);
        volume += along(area, triangles[i].corners[0]) / 6;
        for (int corner = 0; corner < 3; ++corner) {
            ck_assert_double_eq_tol(length_of(triangles[i].normals[corner]), 1, 1e-5);
            ck_assert(along(area, triangles[i].normals[corner]) > 0.95 * distance_between(area, (spot){0, 0, 0}));
        }
    }
    ls_mass mass;
    must(ls_body_get_mass(world, body, &mass));
    const bool flat = shapes[_i].type == LS_SHAPE_BOX || shapes[_i].type == LS_SHAPE_HULL;
    ck_assert_double_eq_tol(volume * 1000 / mass.mass, flat ? 1 : 0.98, flat ? 1e-4 : 0.02);
    ls_world_destroy(world);
    ls_asset_release(rock);
}

START_TEST(a_height_field_has_its_edits_and_a_plane_its_reach)
{
    const float heights[9] = {0}, peak = 5;
    const uint8_t hole = LS_HOLE;
    const ls_height_field_def def = {sizeof def, 3, 3, 1, 1, heights, NULL};
    ls_asset *field = NULL;
    must(ls_height_field_create(&def, NULL, &field, NULL));
    ls_world *world = new_world();
    const ls_body ground = add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_height_field(field));
    ck_assert_uint_eq(triangles_of(world, ground), 8);
    must(ls_height_field_edit(world, (ls_shape){ground, 1}, &(ls_height_area){1, 1, 1, 1}, &peak, &hole));
    ck_assert_uint_eq(triangles_of(world, ground), 6);
    float highest = 0;
    for (int i = 0; i < 18; ++i) highest = fmaxf(highest, triangles[i / 3].corners[i % 3].y);
    ck_assert_float_eq(highest, peak);

    const ls_body plane = add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_plane());
    ck_assert_uint_eq(triangles_of(world, plane), 2);
    ck_assert_double_eq(area_of(&triangles[0]).y + area_of(&triangles[1]).y, 2 * 20 * 20);
    uint32_t count = 0;
    ck_assert_int_eq(ls_shape_triangles(world, (ls_shape){plane, 1}, 0, NULL, 0, &count), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_shape_triangles(world, (ls_shape){plane, 2}, 1, NULL, 0, &count), LS_ERROR_NOT_FOUND);
    ls_world_destroy(world);
    ls_asset_release(field);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_solids_triangles_face_out_and_enclose_its_volume, 0, 6);
    tcase_add_test(tests, a_height_field_has_its_edits_and_a_plane_its_reach);
}
