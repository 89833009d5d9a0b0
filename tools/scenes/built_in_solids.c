/* The scene `crockery`. */
#include "builder.h"

enum { YARD = 5, SIDES = 12, MOST_POINTS = 7, PIECES = 12 };

/* Each is turned about the Y axis: a radius and a height for each point. The bowl is one open sheet. */
static const struct {
    uint32_t count;
    float line[MOST_POINTS][2];
} outlines[] = {
    {7, {{0.4f, 0}, {0.36f, 0.07f}, {0.28f, 0.07f}, {0.24f, 0}, {0.28f, -0.07f}, {0.36f, -0.07f}, {0.4f, 0}}},
    {6, {{0, -0.2f}, {0.18f, -0.2f}, {0.3f, 0.2f}, {0.27f, 0.2f}, {0.16f, -0.17f}, {0, -0.17f}}},
    {4, {{0, -0.15f}, {0.25f, -0.15f}, {0.42f, -0.03f}, {0.5f, 0.15f}}},
};
enum { RING, CUP, BOWL, KINDS };

ls_mesh_def turn_on_lathe(lathe *room, const float line[][2], uint32_t count, uint32_t sides)
{
    uint32_t used = 0;
    for (uint32_t i = 0; i < count * sides; ++i) {
        const float *point = line[i / sides], angle = 6.28318531f * (float)(i % sides) / (float)sides;
        const uint32_t beside = i - i % sides + (i + 1) % sides;
        const uint32_t quad[] = {i, i + sides, beside + sides, i, beside + sides, beside};
        room->vertices[i] = (ls_vec3){point[0] * ls_cos(angle), point[1], point[0] * ls_sin(angle)};
        for (size_t k = 0; k < COUNT_OF(quad) && i / sides + 1 < count; ++k) room->indices[used++] = quad[k];
    }
    return (ls_mesh_def){sizeof(ls_mesh_def), count * sides, room->vertices, room->indices, NULL, used / 3};
}

static ls_asset *cook_outline(scene_builder *builder, uint32_t kind)
{
    lathe turned;
    const ls_mesh_def mesh = turn_on_lathe(&turned, outlines[kind].line, outlines[kind].count, SIDES);
    ls_solid_mesh_def def = ls_solid_mesh_default();
    def.resolution = 16;
    ls_asset *solid = NULL;
    ls_error error;
    if (ls_solid_mesh_create(&mesh, &def, NULL, &solid, &error) != LS_OK)
        draft_fail(&builder->draft, error.code, "%s", error.message);
    return draft_add_asset(&builder->draft, solid);
}

static double scatter(scene_builder *builder)
{
    return ls_random_int(&builder->random, -8, 8) / 64.0;
}

/* Rings fall on a peg, cups on each other, and balls and a die into a bowl. */
static void add_yard(scene_builder *builder, ls_asset *const assets[KINDS], double x, double z)
{
    const double ground = (double)(1.5f * ls_sin((float)x / 5) * ls_cos((float)z / 4));
    ls_shape_def ball = ls_shape_sphere(0.12f);
    ball.rolling_resistance = 0.05f;
    add_body(builder, LS_BODY_STATIC, ls_shape_capsule(0.08f, 0.7f), x - 1, ground, z);
    for (int i = 0; i < PIECES; ++i) {
        const int kind = i % KINDS, layer = i / KINDS;
        ls_shape_def shape = ls_shape_solid_mesh(assets[kind]);
        if (layer % 2) shape.scale.x = -1;
        if (kind == BOWL && layer) shape = layer == 2 ? ls_shape_box(0.1f, 0.1f, 0.1f) : ball;
        const double along = scatter(builder), across = scatter(builder);
        ls_scene_body body =
            describe_body(builder, shape, x + kind - 1 + along,
                          ground + (kind == RING ? 0.9 + 0.2 * layer : 0.55 + 0.45 * layer), z + across);
        body.def.angular_velocity.x = (float)(8 * across);
        draft_add_body(&builder->draft, &body);
    }
}

void add_crockery(scene_builder *builder, int side)
{
    ls_asset *assets[KINDS];
    for (uint32_t kind = 0; kind < KINDS; ++kind) assets[kind] = cook_outline(builder, kind);
    add_hills(builder, (uint32_t)(YARD * side + (side > 1 ? 16 : 5)));
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            add_yard(builder, assets, YARD * (column - 0.5 * (side - 1)), YARD * (row - 0.5 * (side - 1)));
}
