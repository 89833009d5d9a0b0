#include "builder.h"

enum { ROCK_POINTS = 16 };

ls_scene_body describe_body(scene_builder *builder, ls_shape_def shape, double x, double y, double z)
{
    ls_scene_body body = {ls_body_default(), builder->draft.scene.shape_count, 1};
    body.def.key = builder->next_key++;
    body.def.position = ls_position_from_doubles(x, y, z);
    draft_add_shape(&builder->draft, &shape);
    return body;
}

ls_body add_body(scene_builder *builder, uint32_t type, ls_shape_def shape, double x, double y, double z)
{
    ls_scene_body body = describe_body(builder, shape, x, y, z);
    body.def.type = type;
    draft_add_body(&builder->draft, &body);
    return (ls_body){body.def.key};
}

void add_ball_joint(scene_builder *builder, ls_body a, ls_body b, double x, double y, double z)
{
    ls_scene_joint joint = {.def = ls_joint_ball(a, b), .anchor = ls_position_from_doubles(x, y, z)};
    joint.def.key = builder->draft.scene.joint_count + 1;
    draft_add_joint(&builder->draft, &joint);
}

void add_scene_ground(scene_builder *builder, double half_side)
{
    add_body(builder, LS_BODY_STATIC, ls_shape_box((float)half_side, 1, (float)half_side), 0, -1, 0);
}

void add_hills(scene_builder *builder, uint32_t cells)
{
    const uint32_t side = cells + 1;
    ls_mesh_def def = {.size = sizeof def, .vertex_count = side * side, .triangle_count = 2 * cells * cells};
    ls_vec3 *vertices = draft_add_array(&builder->draft, def.vertex_count, sizeof *vertices);
    uint32_t *indices = draft_add_array(&builder->draft, def.triangle_count, 3 * sizeof *indices);
    if (!indices) return;
    def.vertices = vertices;
    def.indices = indices;
    for (uint32_t i = 0; i < side; ++i) {
        for (uint32_t k = 0; k < side; ++k) {
            const float x = (float)i - (float)cells / 2;
            const float z = (float)k - (float)cells / 2;
            const uint32_t corner = i * side + k;
            vertices[corner] = (ls_vec3){x, 1.5f * ls_sin(x / 5) * ls_cos(z / 4), z};
            const uint32_t offsets[] = {0, 1, side, 1, side + 1, side};
            for (size_t n = 0; n < COUNT_OF(offsets) && i < cells && k < cells; ++n) *indices++ = corner + offsets[n];
        }
    }
    ls_asset *mesh = NULL;
    ls_error error;
    if (ls_mesh_create(&def, NULL, &mesh, &error) != LS_OK)
        draft_fail(&builder->draft, error.code, "%s", error.message);
    add_body(builder, LS_BODY_STATIC, ls_shape_mesh(draft_add_asset(&builder->draft, mesh)), 0, 0, 0);
}

void add_walls(scene_builder *builder, double half_side, double half_height)
{
    const float half_length = (float)(half_side + 2);
    for (int side = -1; side <= 1; side += 2) {
        const double middle = side * (half_side + 1);
        add_body(builder, LS_BODY_STATIC, ls_shape_box(1, (float)half_height, half_length), middle, half_height, 0);
        add_body(builder, LS_BODY_STATIC, ls_shape_box(half_length, (float)half_height, 1), 0, half_height, middle);
    }
}

/* Points uniform in a ball have uniform directions; with four dimensions, they are uniform rotations. */
static ls_fixed_quat random_unit(scene_builder *builder, int dimensions)
{
    for (;;) {
        ls_fixed parts[4] = {0};
        ls_fixed square = 0;
        for (int i = 0; i < dimensions; ++i) {
            parts[i] = ls_random_fixed(&builder->random, -LS_FIXED_ONE, LS_FIXED_ONE);
            square += ls_fixed_mul(parts[i], parts[i]);
        }
        if (square > 0 && square <= LS_FIXED_ONE)
            return ls_fixed_quat_normalize((ls_fixed_quat){parts[0], parts[1], parts[2], parts[3]});
    }
}

static ls_asset *random_rock(scene_builder *builder)
{
    const float radius = 0.55f;
    ls_vec3 points[ROCK_POINTS];
    for (int i = 0; i < ROCK_POINTS; ++i) {
        const ls_fixed_quat unit = random_unit(builder, 3);
        points[i] = (ls_vec3){radius * ls_fixed_to_float(unit.x), radius * ls_fixed_to_float(unit.y),
                              radius * ls_fixed_to_float(unit.z)};
    }
    ls_asset *rock = NULL;
    ls_error error;
    if (ls_hull_create(points, ROCK_POINTS, NULL, &rock, &error) != LS_OK)
        draft_fail(&builder->draft, error.code, "%s", error.message);
    return draft_add_asset(&builder->draft, rock);
}

static ls_shape_def random_shape(scene_builder *builder)
{
    switch (ls_random_below(&builder->random, 4)) {
    case 0: return ls_shape_sphere(0.45f);
    case 1: return ls_shape_capsule(0.25f, 0.3f);
    case 2: return ls_shape_box(0.4f, 0.3f, 0.35f);
    default: break;
    }
    ls_asset **rock = &builder->rocks[ls_random_below(&builder->random, ROCK_KINDS)];
    if (!*rock) *rock = random_rock(builder);
    return ls_shape_hull(*rock);
}

static double near_grid_line(scene_builder *builder, int line, int side, double spacing)
{
    const ls_fixed jitter = ls_fixed_from_ratio(3, 100);
    return (line - (side - 1) / 2.0) * spacing + ls_fixed_to_double(ls_random_fixed(&builder->random, -jitter, jitter));
}

void add_shower(scene_builder *builder, int side, int layers, double spacing, double height)
{
    for (int layer = 0; layer < layers; ++layer) {
        for (int i = 0; i < side * side; ++i) {
            const ls_shape_def shape = random_shape(builder);
            const double x = near_grid_line(builder, i / side, side, spacing);
            const double z = near_grid_line(builder, i % side, side, spacing);
            const ls_fixed_quat turn = random_unit(builder, 4);
            ls_scene_body body = describe_body(builder, shape, x, height + 1.3 * layer, z);
            body.def.rotation = (ls_quat){ls_fixed_to_float(turn.x), ls_fixed_to_float(turn.y),
                                          ls_fixed_to_float(turn.z), ls_fixed_to_float(turn.w)};
            draft_add_body(&builder->draft, &body);
        }
    }
}
