/* The scene `jellies`. */
#include "builder.h"

enum { YARD = 5 };

/* Each is turned about the Y axis: a radius and a height for each point. */
static const struct {
    uint32_t count, sides, resolution;
    float line[7][2];
} outlines[] = {
    {4, 4, 8, {{0, 0}, {0.9f, 0}, {0.9f, 0.35f}, {0, 0.35f}}},
    {7, 12, 10, {{0.5f, 0}, {0.45f, 0.1f}, {0.35f, 0.1f}, {0.3f, 0}, {0.35f, -0.1f}, {0.45f, -0.1f}, {0.5f, 0}}},
    {4, 8, 10, {{0, 0}, {0.14f, 0}, {0.14f, 1.2f}, {0, 1.2f}}},
};
enum { CUSHION, RING, STALK, KINDS };

static ls_asset *cook_outline(scene_builder *builder, uint32_t kind)
{
    lathe turned;
    const ls_mesh_def mesh = turn_on_lathe(&turned, outlines[kind].line, outlines[kind].count, outlines[kind].sides);
    ls_soft_mesh_def def = ls_soft_mesh_default();
    def.resolution = outlines[kind].resolution;
    ls_asset *soft = NULL;
    ls_error error;
    if (ls_soft_mesh_create(&mesh, &def, NULL, &soft, &error) != LS_OK)
        draft_fail(&builder->draft, error.code, "%s", error.message);
    return draft_add_asset(&builder->draft, soft);
}

static ls_scene_command describe_jelly(scene_builder *builder, ls_asset *mesh, float modulus, double x, double y,
                                       double z)
{
    ls_scene_command command = {.op = LS_SCENE_CREATE_DEFORMABLE};
    command.deformable.kind = LS_DEFORMABLE_SOFT_BODY;
    command.deformable.def = ls_deformable_default();
    command.deformable.def.key = builder->next_key++;
    command.deformable.def.position = ls_position_from_doubles(x, y, z);
    command.deformable.def.radius = 0.01f;
    command.deformable.soft_body = ls_soft_body_default(mesh);
    command.deformable.soft_body.youngs_modulus = modulus;
    return command;
}

static void add_stalk(scene_builder *builder, ls_asset *mesh, double x, double z)
{
    const ls_scene_command stalk = describe_jelly(builder, mesh, 1e6f, x, 0, z);
    uint32_t count;
    const ls_vec3 *points = ls_soft_mesh_points(mesh, &count);
    draft_add_opening(&builder->draft, &stalk);
    for (uint32_t i = 0; i < count; ++i) {
        const ls_scene_command pin = {.op = LS_SCENE_ATTACH_POINT,
                                      .deformable = {stalk.deformable.def, .attachment.point = i}};
        if (points[i].y < 0.01f) draft_add_opening(&builder->draft, &pin);
    }
    ls_scene_body shot = describe_body(builder, ls_shape_sphere(0.12f), x, 1.1, z - 1.5);
    shot.def.velocity = (ls_vec3){0, 1, 5};
    draft_add_body(&builder->draft, &shot);
}

/* Crates bounce on a cushion, a ring falls on its edge and folds, and a shot bends a stalk. */
static void add_yard(scene_builder *builder, ls_asset *const meshes[KINDS], double x, double z)
{
    const ls_scene_command cushion = describe_jelly(builder, meshes[CUSHION], 4e4f, x - 1.2, 0.01, z);
    ls_scene_command ring = describe_jelly(builder, meshes[RING], 6e4f, x + 0.5, 1.5, z);
    ring.deformable.def.rotation = (ls_quat){0.6f, 0, 0, 0.8f};
    draft_add_opening(&builder->draft, &cushion);
    draft_add_opening(&builder->draft, &ring);
    for (int i = 0; i < 3; ++i)
        add_body(builder, LS_BODY_DYNAMIC, ls_shape_box(0.15f, 0.15f, 0.15f),
                 x - 1.2 + ls_random_int(&builder->random, -8, 8) / 32.0, 0.8 + 0.5 * i, z + 0.2 * (i - 1));
    add_stalk(builder, meshes[STALK], x + 1.8, z);
}

void add_jellies(scene_builder *builder, int side)
{
    ls_asset *meshes[KINDS];
    for (uint32_t kind = 0; kind < KINDS; ++kind) meshes[kind] = cook_outline(builder, kind);
    add_scene_ground(builder, 40 + YARD * side);
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            add_yard(builder, meshes, YARD * (column - (side - 1) / 2.0), YARD * (row - (side - 1) / 2.0));
}
