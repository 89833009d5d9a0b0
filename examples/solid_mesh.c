/* Cooks an open tray of ten triangles as a solid mesh, and drops a ball into it as it falls. The ball stays in it. */
#include <lockstep/lockstep.h>

#include <stdio.h>

static bool add(ls_world *world, uint32_t type, double y, ls_shape_def shape, ls_body *body)
{
    ls_body_def def = ls_body_default();
    def.type = type;
    def.position = ls_position_from_doubles(0, y, 0);
    return ls_body_create(world, &def, body) == LS_OK && ls_shape_create(world, *body, &shape, NULL) == LS_OK;
}

int main(void)
{
    static const ls_vec3 vertices[] = {{-0.5f, 0, -0.5f},  {0.5f, 0, -0.5f},     {0.5f, 0, 0.5f},
                                       {-0.5f, 0, 0.5f},   {-0.5f, 0.4f, -0.5f}, {0.5f, 0.4f, -0.5f},
                                       {0.5f, 0.4f, 0.5f}, {-0.5f, 0.4f, 0.5f}};
    static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 0, 4, 5, 0, 5, 1, 1, 5, 6,
                                       1, 6, 2, 2, 6, 7, 2, 7, 3, 3, 7, 4, 3, 4, 0};
    const ls_mesh_def mesh = {
        .size = sizeof mesh, .vertex_count = 8, .vertices = vertices, .indices = indices, .triangle_count = 10};
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.sheet_thickness = 0.05f; /* it has no lid, so it is a sheet: its walls get 5% of its length, 5 cm */
    ls_asset *asset = NULL;
    ls_error error;
    if (ls_solid_mesh_create(&mesh, &def, NULL, &asset, &error) != LS_OK) {
        puts(error.message);
        return 1;
    }

    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    ls_body ground = {0}, tray = {0}, ball = {0};
    bool ok = ls_world_create(&world_def, &world) == LS_OK &&
              add(world, LS_BODY_STATIC, 0, ls_shape_plane(), &ground) &&
              add(world, LS_BODY_DYNAMIC, 1, ls_shape_solid_mesh(asset), &tray) &&
              add(world, LS_BODY_DYNAMIC, 2, ls_shape_sphere(0.15f), &ball);
    ls_asset_release(asset); /* the world holds it now */
    for (int step = 0; ok && step < 180; ++step) ok = ls_world_step(world) == LS_OK;

    ls_mass mass = {0};
    ls_body_state state = {0};
    ok = ok && ls_body_get_mass(world, tray, &mass) == LS_OK && ls_body_get_state(world, ball, &state) == LS_OK;
    const double height = ls_fixed_to_double(state.position.y);
    printf("the tray weighs %.0f kg, and the ball rests at %.3f m\n", (double)mass.mass, height);
    ls_world_destroy(world);
    return !(ok && height > 0.195 && height < 0.205);
}
