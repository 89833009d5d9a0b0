/* A yard of cloths: a flag in a turning wind, a hammock that catches things, a sheet on a ball and a falling banner. */
#include "builder.h"

enum { FLAG = 1, HAMMOCK, SHEET, BANNER, STEPS_BETWEEN_GUSTS = 40 };

typedef struct rectangle {
    uint32_t columns, rows;
    ls_vec3 across, down;
} rectangle;

static ls_scene_command for_cloth(ls_scene_op op, uint64_t key)
{
    ls_scene_command command = {.op = op};
    command.deformable.def = ls_deformable_default();
    command.deformable.def.key = key;
    return command;
}

static void add_cloth(scene_builder *builder, uint64_t key, ls_cloth_def cloth, rectangle shape, ls_position corner)
{
    ls_scene_command command = for_cloth(LS_SCENE_CREATE_DEFORMABLE, key);
    const ls_mesh_def mesh = draft_grid(&builder->draft, shape.columns, shape.rows, shape.across, shape.down);
    ls_error error;
    if (draft_failed(&builder->draft)) return;
    if (ls_cloth_mesh_create(&mesh, NULL, NULL, &cloth.mesh, &error) != LS_OK)
        draft_fail(&builder->draft, error.code, "%s", error.message);
    cloth.mesh = draft_add_asset(&builder->draft, cloth.mesh);
    command.deformable.kind = LS_DEFORMABLE_CLOTH;
    command.deformable.def.position = corner;
    command.deformable.def.radius = 0.015f;
    command.deformable.cloth = cloth;
    draft_add_opening(&builder->draft, &command);
}

static void attach(scene_builder *builder, uint64_t key, ls_body body, uint32_t first, uint32_t stride, uint32_t count)
{
    ls_scene_command command = for_cloth(LS_SCENE_ATTACH_POINT, key);
    command.deformable.attachment.body = body;
    for (uint32_t i = 0; i < count; ++i) {
        command.deformable.attachment.point = first + i * stride;
        draft_add_opening(&builder->draft, &command);
    }
}

static void add_flag(scene_builder *builder, uint32_t side)
{
    ls_scene_command gust = for_cloth(LS_SCENE_SET_CLOTH, FLAG);
    ls_cloth_def *cloth = &gust.deformable.cloth;
    *cloth = ls_cloth_default(NULL);
    cloth->density = 0.1f;
    cloth->wind = (ls_vec3){8, 0, 2};
    const ls_body pole = add_body(builder, LS_BODY_STATIC, ls_shape_capsule(0.03f, 2), -4.05, 2, -2);
    add_cloth(builder, FLAG, *cloth, (rectangle){side, side - side / 3, {1.8f, 0, 0}, {0, -1.2f, 0}},
              ls_position_from_doubles(-4, 4, -2));
    attach(builder, FLAG, pole, 0, side, side - side / 3);
    for (gust.step = STEPS_BETWEEN_GUSTS / 2; gust.step < builder->draft.scene.steps;
         gust.step += STEPS_BETWEEN_GUSTS) {
        cloth->wind.x = (float)ls_random_int(&builder->random, 5, 12);
        cloth->wind.z = (float)ls_random_int(&builder->random, -4, 4);
        draft_add_command(&builder->draft, &gust);
    }
}

static void add_hammock(scene_builder *builder, uint32_t side)
{
    ls_shape_def things[] = {ls_shape_sphere(0.2f), ls_shape_box(0.15f, 0.1f, 0.15f), ls_shape_capsule(0.03f, 0.05f)};
    ls_cloth_def cloth = ls_cloth_default(NULL);
    cloth.density = 1;
    cloth.stretch_limit = 0.01f;
    add_cloth(builder, HAMMOCK, cloth, (rectangle){side, side, {2, 0, 0}, {0, 0, 2}},
              ls_position_from_doubles(-1, 1, -1));
    attach(builder, HAMMOCK, (ls_body){0}, 0, side - 1, 2);
    attach(builder, HAMMOCK, (ls_body){0}, side * (side - 1), side - 1, 2);
    for (int i = 0; i < 3; ++i) {
        things[i].density = 300;
        add_body(builder, LS_BODY_DYNAMIC, things[i], 0.35 * (i - 1), 1.3, 0.1 * i);
    }
}

void add_laundry(scene_builder *builder, int side_points)
{
    const uint32_t side = (uint32_t)side_points, narrow = 2 + side / 4;
    add_scene_ground(builder, 20);
    add_flag(builder, side);
    add_hammock(builder, side);
    add_body(builder, LS_BODY_STATIC, ls_shape_sphere(0.5f), 3.5, 0.8, 0);
    add_cloth(builder, SHEET, ls_cloth_default(NULL), (rectangle){side, side, {2, 0, 0}, {0, 0, 2}},
              ls_position_from_doubles(2.5, 1.4, -1));
    const ls_body rod = add_body(builder, LS_BODY_DYNAMIC, ls_shape_box(0.3f, 0.01f, 0.01f), 0, 2.15, 3.05);
    add_cloth(builder, BANNER, ls_cloth_default(NULL), (rectangle){narrow, side, {0.6f, 0.02f, 0}, {0, -2, -0.05f}},
              ls_position_from_doubles(-0.3, 2.1, 3.05));
    attach(builder, BANNER, rod, 0, narrow - 1, 2);
}
