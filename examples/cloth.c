/* Pins a flag along one side, in a strong wind that then drops. It flies at first, and then hangs. */
#include <lockstep/lockstep.h>

#include <stdio.h>
#include <string.h>

enum { COLUMNS = 16, ROWS = 11, POINTS = COLUMNS * ROWS, TIP = COLUMNS - 1 };

static ls_result cook_flag(ls_vec3 vertices[POINTS], ls_asset **flag)
{
    uint32_t indices[6 * POINTS];
    ls_mesh_def mesh = {sizeof mesh, POINTS, vertices, indices, NULL, 0};
    for (uint32_t at = 0; at < POINTS; ++at) {
        const uint32_t column = at % COLUMNS, row = at / COLUMNS, below = at + COLUMNS;
        const uint32_t cell[6] = {at, below, at + 1, at + 1, below, below + 1};
        vertices[at] = (ls_vec3){0.1f * (float)column, -0.1f * (float)row, 0};
        if (column + 1 == COLUMNS || row + 1 == ROWS) continue;
        memcpy(indices + (size_t)3 * mesh.triangle_count, cell, sizeof cell);
        mesh.triangle_count += 2;
    }
    return ls_cloth_mesh_create(&mesh, NULL, NULL, flag, NULL);
}

/* Steps for three seconds, and returns how far the tip is below the top of the pole. */
static float droop_after_a_while(ls_world *world, ls_deformable flag)
{
    ls_vec3 points[POINTS] = {{0, 0, 0}};
    for (int step = 0; step < 180; ++step) ls_world_step(world);
    ls_deformable_points(world, flag, (ls_position){0, 0, 0}, points, NULL, POINTS);
    return -points[TIP].y;
}

int main(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    ls_vec3 vertices[POINTS];
    ls_cloth_def cloth = ls_cloth_default(NULL);
    cloth.density = 0.1f;
    cloth.wind = (ls_vec3){12, 0, 2};
    if (ls_world_create(&world_def, &world) != LS_OK) return 1;

    const ls_deformable_def def = ls_deformable_default();
    ls_deformable flag = {0};
    bool ok = cook_flag(vertices, &cloth.mesh) == LS_OK && ls_cloth_create(world, &def, &cloth, &flag) == LS_OK;
    ls_asset_release(cloth.mesh); /* the world holds it now */
    for (uint32_t point = 0; ok && point < POINTS; point += COLUMNS) {
        const ls_position pin = ls_position_offset(def.position, vertices[point]);
        ok = ls_deformable_attach(world, flag, point, (ls_body){0}, pin, 0) == LS_OK;
    }

    const float flying = droop_after_a_while(world, flag);
    cloth.wind = (ls_vec3){0, 0, 0.5f};
    ok = ok && ls_cloth_set(world, flag, &cloth) == LS_OK;
    const float limp = droop_after_a_while(world, flag);
    printf("the tip droops %.2f m in a strong wind, and %.2f m in a breath of air\n", (double)flying, (double)limp);
    ls_world_destroy(world);
    return !(ok && limp > 1 && flying < 0.5f);
}
