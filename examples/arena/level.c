/* The arena's bodies, and where they stand at a kickoff. */
#include "game.h"

#include <stdio.h>

static const ls_quat UPRIGHT = {0, 0, 0, 1};

ls_position level_corner(uint32_t index)
{
    /* One end, with cut corners for the ball to roll out of. The other is the same, turned half round. */
    static const int corners[CORNER_COUNT / 2][2] = {{HALF_LENGTH - 2, -HALF_WIDTH},
                                                     {HALF_LENGTH, 2 - HALF_WIDTH},
                                                     {HALF_LENGTH, -GOAL_HALF_WIDTH},
                                                     {HALF_LENGTH + GOAL_DEPTH, -GOAL_HALF_WIDTH},
                                                     {HALF_LENGTH + GOAL_DEPTH, GOAL_HALF_WIDTH},
                                                     {HALF_LENGTH, GOAL_HALF_WIDTH},
                                                     {HALF_LENGTH, HALF_WIDTH - 2},
                                                     {HALF_LENGTH - 2, HALF_WIDTH}};
    const int *corner = corners[index % (CORNER_COUNT / 2)];
    const int side = index % CORNER_COUNT < CORNER_COUNT / 2 ? 1 : -1;
    return ls_position_from_doubles(side * corner[0], 0, side * corner[1]);
}

static ls_position crate_spot(uint32_t crate)
{
    static const int spots[CRATE_COUNT][2] = {{0, -4}, {0, 4}, {-9, -2}, {-9, 2}, {9, -2}, {9, 2}};
    return ls_position_from_doubles(spots[crate][0], 0.5, spots[crate][1]);
}

static ls_position player_spot(uint32_t seat)
{
    static const int spots[LS_MAX_PLAYERS / 2][2] = {{4, 0}, {7, 0}, {5, -3}, {5, 3}, {3, -5}, {3, 5}, {7, -5}, {7, 5}};
    const int side = -attack_side(seat);
    const int *spot = spots[seat / 2];
    return ls_position_from_doubles(side * spot[0], 0, side * spot[1]);
}

static ls_body_def body_def(uint64_t key, const char *name, uint32_t type, ls_position position)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.name = name;
    def.type = type;
    def.position = position;
    return def;
}

static ls_result add_body(ls_world *world, const ls_body_def *def, const ls_shape_def *shape)
{
    TRY(ls_body_create(world, def, NULL));
    return ls_shape_create(world, (ls_body){def->key}, shape, NULL);
}

/* Far higher than it is drawn, so that nothing is kicked out of the arena. */
static ls_result add_wall(ls_world *world, ls_position from, ls_position to)
{
    const ls_vec3 along = ls_position_difference(to, from);
    const float half_length = ls_fixed_to_float(ls_fixed_vec3_distance(from, to) / 2);
    ls_shape_def wall = ls_shape_box(half_length, 30, 0.5f);
    wall.friction = 0;
    wall.rotation = ls_quat_from_axis_angle((ls_vec3){0, -1, 0}, ls_atan2(along.z, along.x));
    const ls_vec3 to_center = ls_quat_rotate(wall.rotation, (ls_vec3){half_length, 0, -0.5f});
    wall.position = ls_position_difference(ls_position_offset(from, to_center), (ls_position){0});
    return ls_shape_create(world, (ls_body){PITCH}, &wall, NULL);
}

ls_result level_build(ls_world *world)
{
    const ls_body_def pitch = body_def(PITCH, "pitch", LS_BODY_STATIC, (ls_position){0});
    const ls_shape_def ground = ls_shape_plane();
    TRY(add_body(world, &pitch, &ground));
    for (uint32_t i = 0; i < CORNER_COUNT; ++i) TRY(add_wall(world, level_corner(i), level_corner(i + 1)));

    ls_body_def ball = body_def(BALL, "ball", LS_BODY_DYNAMIC, ls_position_from_doubles(0, 3, 0));
    ball.linear_damping = ball.angular_damping = 0.4f;
    ball.max_speed = 20;
    ls_shape_def sphere = ls_shape_sphere(0.55f);
    sphere.density = 10;
    sphere.restitution = 0.65f;
    TRY(add_body(world, &ball, &sphere));

    ls_shape_def box = ls_shape_box(0.5f, 0.5f, 0.5f);
    box.density = 15;
    for (uint32_t i = 0; i < CRATE_COUNT; ++i) {
        ls_body_def crate = body_def(FIRST_CRATE + i, "crate", LS_BODY_DYNAMIC, crate_spot(i));
        crate.max_speed = 20;
        TRY(add_body(world, &crate, &box));
    }
    return LS_OK;
}

ls_result level_add_player(ls_world *world, uint32_t seat)
{
    char name[24];
    (void)snprintf(name, sizeof name, "seat %u", seat);
    ls_body_def body = body_def(player_body(seat).key, name, LS_BODY_KINEMATIC, player_spot(seat));
    body.gravity_scale = 2;
    TRY(ls_body_create(world, &body, NULL));
    ls_character_def character = ls_character_default();
    character.radius = 0.45f;
    character.height = 1.7f;
    return ls_character_create(world, player_body(seat), &character);
}

static ls_result put_at_rest(ls_world *world, ls_body body, ls_position position)
{
    TRY(ls_body_set_pose(world, body, position, UPRIGHT));
    return ls_body_push(world, body, LS_PUSH_SET_VELOCITY, (ls_vec3){0}, (ls_vec3){0}, true);
}

ls_result level_line_up(ls_world *world, uint32_t players, uint64_t seed)
{
    ls_random random = ls_random_from_seed(seed);
    const ls_position drop = {0, 3 * LS_FIXED_ONE, ls_random_fixed(&random, -2 * LS_FIXED_ONE, 2 * LS_FIXED_ONE)};
    TRY(put_at_rest(world, (ls_body){BALL}, drop));
    for (uint32_t i = 0; i < CRATE_COUNT; ++i) TRY(put_at_rest(world, (ls_body){FIRST_CRATE + i}, crate_spot(i)));
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat)
        if (players >> seat & 1) TRY(ls_body_set_pose(world, player_body(seat), player_spot(seat), UPRIGHT));
    return LS_OK;
}
