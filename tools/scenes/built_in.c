#include "builder.h"

#include <string.h>

/* The usual length times the square or cube root of the scale, to the nearest whole number and at least 1. It counts
 * up because libm's roots differ between platforms. */
static int scaled(int usual, int dimensions, double scale)
{
    for (int length = 1;; ++length) {
        const double ratio = (length + 0.5) / usual;
        double volume = 1;
        for (int i = 0; i < dimensions; ++i) volume *= ratio;
        if (volume > scale) return length;
    }
}

static void add_cube(scene_builder *builder, double x, double y, double z)
{
    add_body(builder, LS_BODY_DYNAMIC, ls_shape_box(0.5f, 0.5f, 0.5f), x, y, z);
}

static void pyramids(scene_builder *builder, double scale)
{
    enum { BASE = 10, SPACING = 12 };
    const int side = scaled(10, 2, scale);
    add_scene_ground(builder, 7 * side + 10);
    for (int k = 0; k < side; ++k)
        for (int i = 0; i < side; ++i)
            for (int row = 0; row < BASE; ++row)
                for (int cube = 0; cube < BASE - row; ++cube)
                    add_cube(builder, (i - side / 2.0) * SPACING + cube + row / 2.0, row + 0.5,
                             (k - side / 2.0) * SPACING);
}

static void monument(scene_builder *builder, double scale)
{
    const int base = scaled(20, 3, scale);
    add_scene_ground(builder, 100);
    for (int side = base; side > 0; --side)
        for (int k = 0; k < side; ++k)
            for (int i = 0; i < side; ++i)
                add_cube(builder, 1.125 * (i - side / 2.0), base - side + 0.5, 1.125 * (k - side / 2.0));
}

static void pile(scene_builder *builder, double scale)
{
    const int side = scaled(20, 2, scale);
    add_scene_ground(builder, side + 10);
    add_walls(builder, 0.65 * side, 10);
    add_shower(builder, side, 10, 1.25, 1);
}

static void terrain(scene_builder *builder, double scale)
{
    const int side = scaled(32, 2, scale);
    add_hills(builder, 4 * (uint32_t)side);
    add_shower(builder, side, 2, 2.5, 3);
}

static void net(scene_builder *builder, double scale)
{
    const int side = scaled(64, 2, scale);
    for (int i = 0; i < side; ++i) {
        for (int k = 0; k < side; ++k) {
            const uint32_t type = i % 8 || k % 8 ? LS_BODY_DYNAMIC : LS_BODY_STATIC;
            const ls_body knot = add_body(builder, type, ls_shape_sphere(0.3f), i, 0, k);
            if (k) add_ball_joint(builder, (ls_body){knot.key - 1}, knot, i, 0, k - 0.5);
            if (i) add_ball_joint(builder, (ls_body){knot.key - side}, knot, i - 0.5, 0, k);
        }
    }
}

/* Whole multiples of `unit`, up to `most` of them, along x and z. */
static ls_vec3 random_sideways(scene_builder *builder, int32_t most, int32_t unit)
{
    const int32_t x = unit * ls_random_int(&builder->random, -most, most);
    const int32_t z = unit * ls_random_int(&builder->random, -most, most);
    return (ls_vec3){(float)x, 0, (float)z};
}

static void add_shot(scene_builder *builder, uint64_t step, uint64_t first_shot)
{
    enum { SHOTS_KEPT = 5 };
    ls_scene_command create = {.step = step, .op = LS_SCENE_CREATE};
    create.body = describe_body(builder, ls_shape_sphere(0.3f), 0, 6, 0);
    create.body.def.velocity = random_sideways(builder, 15, 1);
    create.body.def.velocity.y = -10;
    draft_add_command(&builder->draft, &create);
    const ls_scene_command destroy = {
        .step = step, .op = LS_SCENE_DESTROY, .target = {create.body.def.key - SHOTS_KEPT}};
    if (create.body.def.key >= first_shot + SHOTS_KEPT) draft_add_command(&builder->draft, &destroy);
}

static void arena(scene_builder *builder, double scale)
{
    enum { PLAYERS = 8, STEPS_A_PUSH = 6, STEPS_A_SHOT = 60 };
    const int side = scaled(10, 2, scale);
    add_scene_ground(builder, 2 * side + 10);
    add_walls(builder, 1.5 * side, 4);
    add_shower(builder, side, 3, 2, 1);
    const uint64_t first_player = builder->next_key;
    for (int i = 0; i < PLAYERS; ++i)
        add_body(builder, LS_BODY_DYNAMIC, ls_shape_sphere(0.8f), 3 * i - 10.5, 0.8, 1.3 * side);
    for (uint64_t step = 0; step < builder->draft.scene.steps; ++step) {
        for (uint64_t player = step % STEPS_A_PUSH; player < PLAYERS; player += STEPS_A_PUSH) {
            ls_scene_command push = {.step = step, .op = LS_SCENE_IMPULSE, .target = {first_player + player}};
            push.value = random_sideways(builder, 7, 200);
            draft_add_command(&builder->draft, &push);
        }
        if (step % STEPS_A_SHOT == STEPS_A_SHOT / 2) add_shot(builder, step, first_player + PLAYERS);
    }
}

static void characters(scene_builder *builder, double scale)
{
    add_playgrounds(builder, scaled(4, 2, scale));
}

static void vehicles(scene_builder *builder, double scale)
{
    add_proving_grounds(builder, scaled(3, 2, scale));
}

static void ragdolls(scene_builder *builder, double scale)
{
    add_staircases(builder, scaled(8, 1, scale));
}

static void articulations(scene_builder *builder, double scale)
{
    add_workshops(builder, scaled(4, 1, scale));
}

static void crockery(scene_builder *builder, double scale)
{
    add_crockery(builder, scaled(4, 2, scale));
}

static void heap(scene_builder *builder, double scale)
{
    const int side = scaled(5, 2, scale);
    builder->next_key = 5000; /* leaves room below for a test's own bodies */
    add_scene_ground(builder, 100);
    add_walls(builder, 0.8 * side, 3);
    add_shower(builder, side, 6, 1.25, 1);
    ls_body last = add_body(builder, LS_BODY_STATIC, ls_shape_sphere(0.2f), 0, 12, 0);
    for (int i = 1; i <= 8; ++i) {
        const ls_body link = add_body(builder, LS_BODY_DYNAMIC, ls_shape_sphere(0.4f), i, 12, 0);
        add_ball_joint(builder, last, link, i - 0.5, 12, 0);
        last = link;
    }
}

static ls_shape_def box_of_mass(float half_width, float half_height, float kilograms)
{
    ls_shape_def box = ls_shape_box(half_width, half_height, half_width);
    box.density = kilograms / (8 * half_width * half_width * half_height);
    return box;
}

static void chain(scene_builder *builder, double scale)
{
    const int links = scaled(10, 1, scale);
    ls_body last = add_body(builder, LS_BODY_STATIC, ls_shape_box(0.25f, 0.25f, 0.25f), 0, 0.25, 0);
    for (int i = 0; i <= links; ++i) {
        const ls_shape_def shape = i < links ? box_of_mass(0.05f, 0.5f, 1) : box_of_mass(0.5f, 0.5f, 100);
        const ls_body link = add_body(builder, LS_BODY_DYNAMIC, shape, 0, -i - 0.5, 0);
        add_ball_joint(builder, last, link, 0, -i, 0);
        last = link;
    }
}

static void immediate(scene_builder *builder, double scale)
{
    add_fairground(builder, scaled(1, 1, scale));
}

static void destruction(scene_builder *builder, double scale)
{
    add_shooting_range(builder, scaled(8, 1, scale));
}

static void jellies(scene_builder *builder, double scale)
{
    add_jellies(builder, scaled(2, 2, scale));
}

static void dam(scene_builder *builder, double scale)
{
    add_dam(builder, scaled(4, 1, scale));
}

static void laundry(scene_builder *builder, double scale)
{
    add_laundry(builder, 2 + scaled(18, 2, scale));
}

static const struct {
    const char *name;
    void (*make)(scene_builder *builder, double scale);
    uint64_t steps;
    bool sleep;
    const char *summary;
} scenes[] = {
    {"pyramids", pyramids, 200, false, "many small islands at rest: 5,500 boxes"},
    {"monument", monument, 200, false, "one large island at rest: 2,870 boxes"},
    {"pile", pile, 300, false, "4,000 spheres, capsules, boxes and hulls poured into a bin"},
    {"terrain", terrain, 300, false, "2,048 mixed shapes rolling on 32,768 triangles"},
    {"net", net, 200, false, "4,096 spheres and 8,064 ball joints"},
    {"arena", arena, 3600, true, "a minute of a game: 300 props, 8 players, a shot a second"},
    {"characters", characters, 600, true, "128 characters among stairs, ramps, platforms and crates"},
    {"vehicles", vehicles, 600, true, "27 cars and 9 tanks among ramps, turntables, rafts and crates"},
    {"ragdolls", ragdolls, 400, true, "32 ragdolls, half of them articulated, fall down stairs"},
    {"articulations", articulations, 600, true, "4 driven arms, and 4 chains of 30 links that swing a tonne"},
    {"immediate", immediate, 300, false, "a ragdoll, a mill and a sprung table, in immediate mode"},
    {"destruction", destruction, 480, true, "8 walls and 8 blocks, of 640 chunks in all, shot to pieces"},
    {"crockery", crockery, 300, true, "144 concave rings, cups and bowls among pegs and balls"},
    {"jellies", jellies, 300, true, "12 soft bodies: cushions under crates, rings that fold and stalks that are shot"},
    {"dam", dam, 300, true, "3,920 particles of water break over 4 crates and 1,200 grains, under smoke"},
    {"laundry", laundry, 300, true, "a flag in gusts, a loaded hammock, a sheet on a ball and a falling banner"},
    {"heap", heap, 400, true, "150 mixed shapes and a swinging chain"},
    {"chain", chain, 600, false, "ten links of 1 m and 1 kg that hold 100 kg"},
};

const char *ls_scene_name(uint32_t index)
{
    return index < COUNT_OF(scenes) ? scenes[index].name : NULL;
}

const char *ls_scene_summary(uint32_t index)
{
    return index < COUNT_OF(scenes) ? scenes[index].summary : NULL;
}

ls_result ls_scene_build(const char *name, double scale, uint64_t seed, ls_scene **scene, ls_error *error)
{
    scene_builder builder = {.draft = draft_begin(), .random = ls_random_from_seed(seed), .next_key = 1};
    size_t index = 0;
    while (index < COUNT_OF(scenes) && strcmp(scenes[index].name, name) != 0) ++index;
    if (index == COUNT_OF(scenes)) {
        draft_fail(&builder.draft, LS_ERROR_NOT_FOUND, "no built-in scene is named %s", name);
    } else if (scale > 0 && scale <= LS_SCENE_MAX_SCALE) {
        builder.draft.scene.steps = scenes[index].steps;
        builder.draft.scene.settings.sleep = scenes[index].sleep;
        scenes[index].make(&builder, scale);
    } else {
        draft_fail(&builder.draft, LS_ERROR_INVALID, "the scale must be above 0 and at most %d", LS_SCENE_MAX_SCALE);
    }
    return draft_finish(&builder.draft, scene, error);
}
