/* Cooks a cube as a soft body, puts a slab on it, and finds by a ray how far it has given. Hooke's law agrees. */
#include <lockstep/lockstep.h>

#include <stdio.h>

static bool add(ls_world *world, uint32_t type, double y, ls_shape_def shape)
{
    ls_body body;
    ls_body_def def = ls_body_default();
    def.type = type;
    def.position = ls_position_from_doubles(0, y, 0);
    return ls_body_create(world, &def, &body) == LS_OK && ls_shape_create(world, body, &shape, NULL) == LS_OK;
}

int main(void)
{
    static const ls_vec3 corners[] = {{-0.5f, 0, -0.5f}, {0.5f, 0, -0.5f}, {-0.5f, 1, -0.5f}, {0.5f, 1, -0.5f},
                                      {-0.5f, 0, 0.5f},  {0.5f, 0, 0.5f},  {-0.5f, 1, 0.5f},  {0.5f, 1, 0.5f}};
    static const uint32_t indices[] = {2, 6, 3, 3, 6, 7, 0, 1, 4, 1, 5, 4, 0, 2, 1, 1, 2, 3,
                                       4, 5, 6, 5, 7, 6, 0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    const ls_mesh_def box = {sizeof(ls_mesh_def), 8, corners, indices, NULL, 12};
    ls_soft_mesh_def cooking = ls_soft_mesh_default();
    cooking.resolution = 6;
    ls_asset *mesh = NULL;
    ls_error error;
    if (ls_soft_mesh_create(&box, &cooking, NULL, &mesh, &error) != LS_OK) {
        puts(error.message);
        return 1;
    }

    ls_deformable_def def = ls_deformable_default();
    def.radius = 0.005f; /* the gap that it keeps from shapes */
    def.position = ls_position_from_doubles(0, 0.005, 0);
    ls_soft_body_def foam = ls_soft_body_default(mesh);
    foam.density = 100;
    foam.youngs_modulus = 3e4f;
    foam.poissons_ratio = 0.1f;
    foam.damping = 0.05f;

    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    ls_deformable cube = {0};
    bool ok = ls_world_create(&world_def, &world) == LS_OK && add(world, LS_BODY_STATIC, 0, ls_shape_plane()) &&
              ls_soft_body_create(world, &def, &foam, &cube) == LS_OK &&
              add(world, LS_BODY_DYNAMIC, 1.07, ls_shape_box(0.6f, 0.05f, 0.6f)); /* 144 kg */
    ls_asset_release(mesh);                                                       /* the world holds it now */
    for (int step = 0; ok && step < 240; ++step) ok = ls_world_step(world) == LS_OK;

    ls_query ray = ls_query_ray(ls_position_from_doubles(0, 2.005, 0), (ls_vec3){0, -2, 0});
    ray.filter.body_types = LS_QUERY_DEFORMABLES;
    ls_hit hit = {0};
    uint32_t count = 0;
    ok = ok && ls_world_query(world, &ray, &hit, 1, &count, NULL) == LS_OK && hit.deformable.key == cube.key;
    const double given = (double)hit.distance - 1, by_hooke = (144 + 100 / 2.0) * 9.81 / 3e4;
    printf("the cube has given %.1f mm, and Hooke's law says %.1f mm\n", 1000 * given, 1000 * by_hooke);
    ls_world_destroy(world);
    return !(ok && given > 0.9 * by_hooke && given < 1.1 * by_hooke);
}
