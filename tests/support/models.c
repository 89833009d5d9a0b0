#include "support/models.h"

#include "support/expect.h"
#include "support/worlds.h"

#include "core/base/float_math.h"
#include "core/base/vector.h"

#include <stdlib.h>

void model_add_quad(model *m, ls_vec3 a, ls_vec3 b, ls_vec3 c, ls_vec3 d)
{
    const ls_vec3 both[2][3] = {{a, b, c}, {a, c, d}};
    EXPECT(m->count + 2 <= MODEL_ROOM);
    memcpy(m->corners[m->count], both, sizeof both);
    m->count += 2;
}

static ls_vec3 on_box(ls_vec3 center, ls_vec3 half, int face, float u, float v)
{
    float at[3];
    at[face / 2] = face % 2 ? 1.0f : -1.0f;
    at[(face / 2 + 1) % 3] = 2 * (face % 2 ? u : v) - 1;
    at[(face / 2 + 2) % 3] = 2 * (face % 2 ? v : u) - 1;
    return vec3_add(center, vec3_mul(half, vec3_of(at[0], at[1], at[2])));
}

void model_add_box(model *m, ls_vec3 center, ls_vec3 half, int cuts)
{
    for (int face = 0; face < 6; ++face)
        for (int row = 0; row < cuts; ++row)
            for (int column = 0; column < cuts; ++column) {
                const float u[2] = {(float)column / (float)cuts, (float)(column + 1) / (float)cuts};
                const float v[2] = {(float)row / (float)cuts, (float)(row + 1) / (float)cuts};
                model_add_quad(m, on_box(center, half, face, u[0], v[0]), on_box(center, half, face, u[1], v[0]),
                               on_box(center, half, face, u[1], v[1]), on_box(center, half, face, u[0], v[1]));
            }
}

static ls_vec3 on_circle(const float point[2], int side, int sides)
{
    const ls_reduced_angle angle = float_reduce_angle(6.28318531f * (float)(side % sides) / (float)sides);
    return vec3_of(point[0] * float_reduced_sin(angle, 1), point[1], point[0] * float_reduced_sin(angle, 0));
}

void model_add_lathe(model *m, const float line[][2], int count, int sides)
{
    for (int i = 1; i < count; ++i)
        for (int side = 0; side < sides; ++side)
            model_add_quad(m, on_circle(line[i - 1], side, sides), on_circle(line[i], side, sides),
                           on_circle(line[i], side + 1, sides), on_circle(line[i - 1], side + 1, sides));
}

void model_add_ring(model *m, float radius, float tube, int sides, int tube_sides)
{
    for (int i = 0; i < tube_sides; ++i) {
        const ls_vec3 from = on_circle((float[]){tube, 0}, i, tube_sides),
                      to = on_circle((float[]){tube, 0}, i + 1, tube_sides);
        model_add_lathe(m, (const float[][2]){{radius + from.x, from.z}, {radius + to.x, to.z}}, 2, sides);
    }
}

void model_turn_over(model *m, uint32_t triangle)
{
    const ls_vec3 first = m->corners[triangle][0];
    m->corners[triangle][0] = m->corners[triangle][1];
    m->corners[triangle][1] = first;
}

ls_mesh_def model_definition(const model *m)
{
    static uint32_t counting[3 * MODEL_ROOM];
    for (uint32_t i = 0; i < 3 * m->count; ++i) counting[i] = i;
    return (ls_mesh_def){sizeof(ls_mesh_def), 3 * m->count, (const void *)m->corners, counting, NULL, m->count};
}

ls_asset *cook_solid(const model *m)
{
    const ls_mesh_def def = model_definition(m);
    ls_asset *solid = NULL;
    ls_error error;
    ck_assert_msg(ls_solid_mesh_create(&def, NULL, NULL, &solid, &error) == LS_OK, "%s", error.message);
    return solid;
}

static model *empty_model(void)
{
    static model scratch;
    scratch.count = 0;
    return &scratch;
}

ls_asset *new_solid_box(ls_vec3 half, int cuts)
{
    model *m = empty_model();
    model_add_box(m, vec3_all(0), half, cuts);
    return cook_solid(m);
}

ls_asset *new_solid_ring(float radius, float tube, int sides, int tube_sides)
{
    model *m = empty_model();
    model_add_ring(m, radius, tube, sides, tube_sides);
    return cook_solid(m);
}

ls_asset *new_solid_table(void)
{
    model *m = empty_model();
    model_add_box(m, vec3_of(0, 0.95f, 0), vec3_of(1, 0.05f, 0.6f), 1);
    for (int i = 0; i < 4; ++i)
        model_add_box(m, vec3_of(i & 1 ? 0.9f : -0.9f, 0.475f, i & 2 ? 0.5f : -0.5f), vec3_of(0.04f, 0.475f, 0.04f), 1);
    return cook_solid(m);
}

ls_asset *new_solid_cup(int sides)
{
    static const float line[][2] = {{0, 0}, {0.15f, 0}, {0.25f, 0.4f}, {0.24f, 0.4f}, {0.1425f, 0.01f}, {0, 0.01f}};
    model *m = empty_model();
    model_add_lathe(m, line, LS_COUNT_OF(line), sides);
    return cook_solid(m);
}
