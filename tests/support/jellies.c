#include "support/jellies.h"

#include "support/chaos_parts.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_VERTICES = 1 << 14 };

ls_asset *cook_soft(const model *m, uint32_t resolution)
{
    const ls_mesh_def surface = model_definition(m);
    ls_soft_mesh_def def = ls_soft_mesh_default();
    def.resolution = resolution;
    ls_asset *mesh = NULL;
    ls_error error;
    ck_assert_msg(ls_soft_mesh_create(&surface, &def, NULL, &mesh, &error) == LS_OK, "%s", error.message);
    return mesh;
}

ls_asset *new_soft_box(ls_vec3 size, uint32_t resolution)
{
    static model box;
    box.count = 0;
    model_add_box(&box, (ls_vec3){0, 0, 0}, (ls_vec3){size.x / 2, size.y / 2, size.z / 2}, 1);
    return cook_soft(&box, resolution);
}

ls_asset *new_soft_ball(float radius, uint32_t resolution)
{
    static const float sines[] = {0, 0.258819f, 0.5f, 0.707107f, 0.866025f, 0.965926f, 1};
    static model ball;
    float line[13][2];
    for (int i = 0; i < 13; ++i) {
        line[i][0] = radius * sines[6 - abs(i - 6)];
        line[i][1] = radius * sines[abs(i - 6)] * (i < 6 ? -1.0f : 1.0f);
    }
    ball.count = 0;
    model_add_lathe(&ball, (const float(*)[2])line, 13, 24);
    return cook_soft(&ball, resolution);
}

jelly jelly_of(ls_asset *mesh, float youngs_modulus, float poissons_ratio, double height)
{
    jelly made = {.def = ls_deformable_default(), .soft = ls_soft_body_default(mesh)};
    made.def.position = ls_position_from_doubles(0, height, 0);
    made.def.radius = (float)JELLY_GAP;
    made.soft.youngs_modulus = youngs_modulus;
    made.soft.poissons_ratio = poissons_ratio;
    return made;
}

void add_jelly(ls_world *world, jelly *made)
{
    made->world = world;
    ck_assert_msg(ls_soft_body_create(world, &made->def, &made->soft, &made->handle) == LS_OK, "%s",
                  ls_world_error(world));
    ls_asset_release(made->soft.mesh);
}

void hold_layer(const jelly *made, float y, ls_body body)
{
    uint32_t count, held = 0;
    const ls_vec3 *rest = ls_soft_mesh_points(made->soft.mesh, &count);
    for (uint32_t i = 0; i < count; ++i) {
        if (fabsf(rest[i].y - y) > 1e-5f) continue;
        must(ls_deformable_attach(made->world, made->handle, i, body, ls_position_offset(made->def.position, rest[i]),
                                  0));
        ++held;
    }
    ck_assert_uint_ge(held, 4);
}

ls_soft_body_state jelly_state(const jelly *made)
{
    ls_soft_body_state state = {.size = sizeof state};
    must(ls_soft_body_get_state(made->world, made->handle, &state));
    return state;
}

cloud surface_of(const jelly *made)
{
    static ls_vec3 vertices[MOST_VERTICES];
    cloud all = {.positions = vertices, .lower = {1e30, 1e30, 1e30}, .upper = {-1e30, -1e30, -1e30}};
    all.count = ls_deformable_vertices(made->world, made->handle, (ls_position){0, 0, 0}, vertices, MOST_VERTICES);
    ck_assert_uint_le(all.count, MOST_VERTICES);
    for (uint32_t i = 0; i < all.count; ++i) {
        const spot at = spot_of(vertices[i]);
        all.lower = (spot){fmin(all.lower.x, at.x), fmin(all.lower.y, at.y), fmin(all.lower.z, at.z)};
        all.upper = (spot){fmax(all.upper.x, at.x), fmax(all.upper.y, at.y), fmax(all.upper.z, at.z)};
    }
    return all;
}

static double size_of(const ls_vec3 *points, const uint32_t at[4])
{
    const spot first = spot_of(points[at[0]]);
    spot e[3];
    for (int i = 0; i < 3; ++i) {
        const spot other = spot_of(points[at[i + 1]]);
        e[i] = (spot){other.x - first.x, other.y - first.y, other.z - first.z};
    }
    return (e[0].y * e[1].z - e[0].z * e[1].y) * e[2].x + (e[0].z * e[1].x - e[0].x * e[1].z) * e[2].y +
           (e[0].x * e[1].y - e[0].y * e[1].x) * e[2].z;
}

double least_volume_share(const jelly *made)
{
    const ls_vec3 *rest = ls_soft_mesh_points(made->soft.mesh, NULL),
                  *now = cloud_of(made->world, made->handle).positions;
    const uint32_t count = ls_soft_mesh_tetrahedra(made->soft.mesh, NULL, 0);
    uint32_t(*corners)[4] = malloc(count * sizeof *corners);
    ls_soft_mesh_tetrahedra(made->soft.mesh, *corners, count);
    double least = 1e30;
    for (uint32_t i = 0; i < count; ++i)
        least = fmin(least, size_of(now, corners[i]) / fabs(size_of(rest, corners[i])));
    free(corners);
    return least;
}

void build_trifle(ls_world *world)
{
    add_floor(world, 0.6f);
    jelly made = jelly_of(chaos_cook_soft(), 2e4f, 0.4f, 0.3);
    made.def.substeps = 3;
    made.def.rotation = (ls_quat){0.05f, 0.3f, 0, 0.95262794f};
    made.soft.damping = 0.05f;
    const uint32_t tetrahedra = ls_soft_mesh_tetrahedra(made.soft.mesh, NULL, 0);
    add_jelly(world, &made);
    must(ls_soft_body_set_material(world, made.handle, 3, tetrahedra - 4,
                                   &(ls_soft_material){sizeof(ls_soft_material), 3e5f, 0.1f, 0}));
    add_dynamic(world, ls_shape_sphere(0.04f), 0.05, 0.62, 0.02);
    const ls_body weight = add_dynamic(world, ls_shape_box(0.1f, 0.1f, 0.1f), -0.6, 0.5, 0.3);
    must(ls_deformable_attach(world, made.handle, 0, weight, ls_position_from_doubles(-0.5, 0.4, 0.3), 0.01f));
}
