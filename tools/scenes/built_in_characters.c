/* The scene `characters`. */
#include "builder.h"

enum { YARD = 12, WALKERS = 8, STAIRS = 6, STEPS_A_CHOICE = 40, STEPS_A_LIFT = 100 };

/* The hills rise and fall by 1.5 m, so that they come up through this floor here and there. */
#define DECK 1.2

static ls_body add_moving(scene_builder *builder, uint32_t type, ls_shape_def shape, const double at[3],
                          ls_quat rotation, ls_vec3 spin)
{
    ls_scene_body body = describe_body(builder, shape, at[0], DECK + at[1], at[2]);
    body.def.type = type;
    body.def.rotation = rotation;
    body.def.angular_velocity = spin;
    draft_add_body(&builder->draft, &body);
    return (ls_body){body.def.key};
}

static void add_walker(scene_builder *builder, int number, double x, double z)
{
    ls_scene_body body = {ls_body_default(), 0, 0};
    body.def.key = builder->next_key++;
    body.def.type = LS_BODY_KINEMATIC;
    body.def.position = ls_position_from_doubles(x, DECK + 0.5, z);
    draft_add_body(&builder->draft, &body);
    ls_scene_command create = {
        .op = LS_SCENE_CREATE_CHARACTER, .target = {body.def.key}, .character = ls_character_default()};
    create.character.kind = number % 4 == 3 ? LS_CHARACTER_BOX : LS_CHARACTER_CAPSULE;
    draft_add_opening(&builder->draft, &create);
}

/* The lift comes first, and the walkers last. */
static void add_yard(scene_builder *builder, double x, double z)
{
    const ls_quat level = {0, 0, 0, 1};
    const ls_vec3 still = {0, 0, 0};
    add_moving(builder, LS_BODY_KINEMATIC, ls_shape_box(1.2f, 0.5f, 1.2f), (double[]){x + 3, -0.4, z - 3}, level,
               still);
    add_moving(builder, LS_BODY_KINEMATIC, ls_shape_cylinder(2, 0.1f), (double[]){x - 3, 0.1, z - 3}, level,
               (ls_vec3){0, 1, 0});
    for (int i = 0; i < STAIRS; ++i)
        add_body(builder, LS_BODY_STATIC, ls_shape_box(0.15f * (float)(STAIRS - i), 0.1f, 1.5f), x + 3 + 0.15 * i,
                 DECK + 0.2 * i + 0.1, z + 3);
    for (int steep = 0; steep < 2; ++steep)
        add_moving(builder, LS_BODY_STATIC, ls_shape_box(1, 0.5f, 1.5f), (double[]){x - 4 + 2 * steep, -0.2, z + 4},
                   ls_quat_from_axis_angle((ls_vec3){-1, 0, 0}, steep ? 1.0f : 0.5f), still);
    ls_shape_def crate = ls_shape_box(0.4f, 0.4f, 0.4f), ball = ls_shape_sphere(0.5f),
                 beam = ls_shape_box(0.2f, 0.2f, 2);
    crate.density = 60;
    ball.density = 20;
    beam.flags = LS_SHAPE_CHARACTERS_ONLY;
    for (int i = 0; i < 3; ++i) add_body(builder, LS_BODY_DYNAMIC, crate, x + i - 1, DECK + 0.8, z + 1);
    add_body(builder, LS_BODY_DYNAMIC, ball, x, DECK + 1, z - 1);
    add_body(builder, LS_BODY_STATIC, beam, x + 4, DECK + 1.5, z);
    static const double starts[WALKERS][2] = {{3, -3}, {-4, -3},  {1.5, 3}, {-2, -3},
                                              {-4, 2}, {-2, 2.5}, {0, 0},   {1, 0}};
    for (int i = 0; i < WALKERS; ++i) add_walker(builder, i, x + starts[i][0], z + starts[i][1]);
}

static void direct_walker(scene_builder *builder, uint64_t step, ls_body walker, int number)
{
    ls_scene_command command = {.step = step, .op = LS_SCENE_WALK, .target = walker};
    command.value.x = (float)ls_random_int(&builder->random, -16, 16) / 4;
    command.value.z = (float)ls_random_int(&builder->random, -16, 16) / 4;
    draft_add_command(&builder->draft, &command);
    const uint64_t choice = ls_random_below(&builder->random, 6);
    if (choice == 0) {
        command.op = LS_SCENE_JUMP;
        command.value = (ls_vec3){0, 4, 0};
    } else if (choice < 3) {
        command.op = LS_SCENE_SET_CHARACTER;
        command.character = ls_character_default();
        command.character.kind = number % 4 == 3 ? LS_CHARACTER_BOX : LS_CHARACTER_CAPSULE;
        if (choice == 1) command.character.height = 1;
    }
    if (choice < 3) draft_add_command(&builder->draft, &command);
}

static void direct_yard(scene_builder *builder, uint64_t step, uint64_t first_key, uint64_t end_key)
{
    const ls_scene_command lift = {.step = step,
                                   .op = LS_SCENE_SET_VELOCITY,
                                   .target = {first_key},
                                   .value = {0, step / STEPS_A_LIFT % 2 ? -0.5f : 0.5f, 0}};
    if (step % STEPS_A_LIFT == 0) draft_add_command(&builder->draft, &lift);
    for (int i = 0; i < WALKERS; ++i)
        if (step % STEPS_A_CHOICE == (uint64_t)(WALKERS - 1 - i) * (STEPS_A_CHOICE / WALKERS))
            direct_walker(builder, step, (ls_body){end_key - WALKERS + i}, i);
}

void add_playgrounds(scene_builder *builder, int side)
{
    const float half = 0.5f * (float)(YARD * side);
    add_hills(builder, (uint32_t)(YARD * side));
    add_body(builder, LS_BODY_STATIC, ls_shape_box(half, 0.5f, half), 0, DECK - 0.5, 0);
    add_walls(builder, (double)half, 4);
    const uint64_t first = builder->next_key, yards = (uint64_t)side * side;
    for (int k = 0; k < side; ++k)
        for (int i = 0; i < side; ++i) add_yard(builder, YARD * (i + 0.5 - side / 2.0), YARD * (k + 0.5 - side / 2.0));
    const uint64_t keys = yards ? (builder->next_key - first) / yards : 0;
    for (uint64_t step = 0; step < builder->draft.scene.steps; ++step)
        for (uint64_t yard = 0; yard < yards; ++yard)
            direct_yard(builder, step, first + yard * keys, first + (yard + 1) * keys);
}
