/* Walls that are shot at until they fall, each with a block standing behind it. */
#include "builder.h"

enum { STEPS_BETWEEN_SHOTS = 60, SHOTS = 6 };

static ls_asset *cook(scene_builder *builder, ls_shape_def shape, uint32_t count)
{
    ls_fracture_def def = ls_fracture_default();
    def.count = count;
    def.seed = ls_random_bits(&builder->random);
    ls_asset *fracture = NULL;
    ls_error error;
    if (ls_fracture_create(&shape, &def, NULL, &fracture, &error) != LS_OK)
        draft_fail(&builder->draft, error.code, "%s", error.message);
    return draft_add_asset(&builder->draft, fracture);
}

static ls_body add_destructible(scene_builder *builder, uint32_t type, ls_asset *fracture, ls_position position)
{
    ls_scene_body body = {.def = ls_body_default()};
    body.def.key = builder->next_key++;
    body.def.type = type;
    body.def.position = position;
    draft_add_body(&builder->draft, &body);
    ls_scene_command command = {.op = LS_SCENE_CREATE_DESTRUCTIBLE, .target = {body.def.key}};
    command.destructible.chunks = ls_shape_hull(fracture);
    command.destructible.def = ls_destructible_default();
    command.destructible.def.impact_radius = 0.8f;
    command.destructible.def.debris_lifetime = 4;
    draft_add_opening(&builder->draft, &command);
    return command.target;
}

/* The shots go ever lower. */
static void shoot(scene_builder *builder, double x, int shot)
{
    ls_shape_def ball = ls_shape_sphere(0.2f);
    ball.density = 7800;
    const double aside = ls_random_int(&builder->random, -12, 12) / 8.0;
    ls_scene_command command = {.step = (uint64_t)shot * STEPS_BETWEEN_SHOTS, .op = LS_SCENE_CREATE};
    command.body = describe_body(builder, ball, x + aside, 2.5 - 0.375 * shot, -4);
    command.body.def.velocity = (ls_vec3){0, 1, 20};
    command.body.def.linear_damping = 0.5f;
    draft_add_command(&builder->draft, &command);
}

void add_shooting_range(scene_builder *builder, int lanes)
{
    ls_asset *wall = cook(builder, ls_shape_box(2, 1.5f, 0.1f), 60);
    ls_asset *block = cook(builder, ls_shape_box(0.5f, 1, 0.5f), 20);
    add_scene_ground(builder, 60 + 6 * lanes);
    for (int lane = 0; lane < lanes; ++lane) {
        const ls_body body =
            add_destructible(builder, LS_BODY_STATIC, wall, ls_position_from_doubles(6 * lane, 1.5, 0));
        draft_add_opening(
            &builder->draft,
            &(ls_scene_command){.op = LS_SCENE_ANCHOR, .target = body, .anchor = {{-2, -1.5f, -1}, {2, -1.5f, 1}}});
        add_destructible(builder, LS_BODY_DYNAMIC, block, ls_position_from_doubles(6 * lane, 1, 3));
    }
    for (int shot = 0; shot < SHOTS; ++shot)
        for (int lane = 0; lane < lanes; ++lane) shoot(builder, 6 * lane, shot);
}
