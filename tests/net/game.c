#include "net/game.h"

#include "core/world/world.h"

#include <string.h>

static ls_result add_body(ls_world *world, uint64_t key, uint32_t type, ls_position at, ls_shape_def shape)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = at;
    def.name = key == CRATE ? "crate" : NULL;
    def.flags = LS_BODY_NO_SWEEP;
    def.linear_damping = def.angular_damping = 0.5f;
    LS_TRY(ls_body_create(world, &def, NULL));
    return ls_shape_create(world, (ls_body){key}, &shape, NULL);
}

ls_world *net_game_world(const ls_allocator *allocator, uint32_t rocks)
{
    ls_world_def def = ls_world_default();
    if (allocator) def.allocator = *allocator;
    def.settings.substeps = 1;
    def.settings.sleep = 0;
    ls_world *world = NULL;
    if (ls_world_create(&def, &world) != LS_OK) return NULL;
    ls_shape_def crate = ls_shape_box(0.4f, 0.4f, 0.4f);
    crate.flags = LS_SHAPE_HIT_EVENTS;
    crate.density = 200;
    ls_result result = add_body(world, GROUND, LS_BODY_STATIC, (ls_position){0}, ls_shape_plane());
    if (result == LS_OK) result = add_body(world, CRATE, LS_BODY_DYNAMIC, ls_position_from_doubles(0, 1, 0), crate);
    ls_random random = ls_random_from_seed(1);
    for (uint32_t i = 0; i < rocks && result == LS_OK; ++i) {
        ls_position at = {0, 500 * LS_FIXED_ONE, 0};
        at.x = ls_random_fixed(&random, 0, 9000 * LS_FIXED_ONE);
        at.z = ls_random_fixed(&random, 0, 9000 * LS_FIXED_ONE);
        result = add_body(world, FIRST_ROCK + 1 + i, LS_BODY_STATIC, at, ls_shape_sphere(1));
    }
    if (result == LS_OK) return world;
    ls_world_destroy(world);
    return NULL;
}

/* Unless noisy, a stick that is held for a third of a second, a button, and a mouse that moves at every fourth step. */
void net_game_input(const net_game *game, uint32_t seat, uint64_t step, unsigned char *input)
{
    for (uint32_t i = 0; i < game->input_size; ++i) {
        const uint64_t moment = game->noisy ? step : (step + (uint64_t)7 * seat) / (i < 3 ? 20 : 4);
        ls_random random = ls_random_from_seed(((game->seed * 32 + seat) * 64 + i) << 32 | moment);
        input[i] = game->noisy || i < 5 ? (unsigned char)ls_random_bits(&random) : 0;
    }
}

static void read_input(void *context, uint64_t step, void *input)
{
    net_game *game = context;
    ++game->inputs_read;
    net_game_input(game, game->seat, step, input);
}

static ls_result pull_to_the_middle(ls_world *world, ls_body body, float x, float z)
{
    ls_body_state state;
    LS_TRY(ls_body_get_state(world, body, &state));
    const ls_vec3 away = ls_position_difference(state.position, (ls_position){0});
    return ls_body_push(world, body, LS_PUSH_ACCELERATION, (ls_vec3){x - away.x, 0, z - away.z}, (ls_vec3){0}, true);
}

static ls_result play(net_game *game, ls_world *world, const ls_match_step *step, uint32_t seat, ls_vec3 *push)
{
    const ls_body ball = {FIRST_BALL + seat};
    const unsigned char *input = step->inputs[seat];
    if (step->left >> seat & 1 && !game->without_balls) return ls_body_destroy(world, ball);
    if (!(step->players >> seat & 1)) return LS_OK;
    if (step->joined >> seat & 1 && !game->without_balls)
        LS_TRY(add_body(world, ball.key, LS_BODY_DYNAMIC, ls_position_from_doubles(2.0 + seat, 0.5, seat % 3),
                        ls_shape_sphere(0.3f)));
    for (uint32_t i = 0; i < step->input_size; ++i)
        game->inputs_seen[i % 8] = (unsigned char)(game->inputs_seen[i % 8] * 31 + input[i] + seat);
    /* A wrong guess moves this one by a step or two. */
    if ((step->number + input[step->input_size > 3 ? 3 : 0] % 3) % 32 == 2)
        LS_TRY(ls_match_emit(step->match, &(ls_event){.type = EVENT_FOOTSTEP, .a = seat}));
    if (input[2] < 16) {
        ++game->scores[seat];
        LS_TRY(ls_match_emit(step->match, &(ls_event){.type = EVENT_SHOT, .a = seat}));
    }
    const float x = (float)(input[0] - 128) / 8, z = (float)(input[1] - 128) / 8;
    if (!game->without_balls) return pull_to_the_middle(world, ball, x, z);
    push->x += x;
    push->z += z;
    return LS_OK;
}

/* As a machine that miscalculates would: with no command to show for it. */
static void miscalculate(ls_world *world)
{
    ls_observer *observers = world->observers;
    world->observers = NULL;
    ls_body_push(world, (ls_body){CRATE}, LS_PUSH_VELOCITY_CHANGE, (ls_vec3){0}, (ls_vec3){0, 1e-4f, 0}, true);
    world->observers = observers;
}

static ls_result drop_a_rock(net_game *game, ls_world *world)
{
    const ls_vec3 points[] = {{0, 0, 0}, {0.5f, 0, 0}, {0, 0.5f, 0}, {0, 0, 0.5f}};
    ls_asset *hull = NULL;
    LS_TRY(ls_hull_create(points, 4, &game->allocator, &hull, NULL));
    const ls_result result =
        add_body(world, FIRST_ROCK, LS_BODY_DYNAMIC, ls_position_from_doubles(40, 1, 0), ls_shape_hull(hull));
    ls_asset_release(hull);
    return result;
}

static ls_result step_game(void *context, ls_world *world, const ls_match_step *step)
{
    net_game *game = context;
    ++game->calls;
    ls_vec3 push = {0};
    for (uint32_t seat = 0; seat < LS_MAX_PLAYERS; ++seat) LS_TRY(play(game, world, step, seat, &push));
    const bool leaks = game->counts_its_calls && step->number >= 50;
    LS_TRY(pull_to_the_middle(world, (ls_body){CRATE}, leaks ? (float)game->calls / 64 : push.x, push.z));
    if (!step->number) return LS_OK;
    if (step->number == game->physics_fault) miscalculate(world);
    if (step->number == game->game_fault) ++game->scores[13];
    return step->number == game->rock_step ? drop_a_rock(game, world) : LS_OK;
}

static uint32_t save_seen(void *memory, void *bytes, uint32_t capacity)
{
    const net_game *game = memory;
    if (capacity >= sizeof game->inputs_seen) memcpy(bytes, game->inputs_seen, sizeof game->inputs_seen);
    return sizeof game->inputs_seen;
}

static ls_result load_seen(void *memory, const void *bytes, uint32_t size)
{
    net_game *game = memory;
    if (size != sizeof game->inputs_seen) return LS_ERROR_DAMAGED;
    memcpy(game->inputs_seen, bytes, size);
    return LS_OK;
}

ls_match_def net_game_def(net_game *game, uint32_t seat)
{
    ls_match_def def = ls_match_default();
    game->seat = def.seat = seat;
    game->input_size = def.input_size = game->input_size ? game->input_size : 8;
    game->states[0] = (ls_game_state){.name = "scores", .memory = game->scores, .size = sizeof game->scores};
    game->states[1] = (ls_game_state){.name = "seen", .memory = game, .size = 32, .save = save_seen, .load = load_seen};
    def.states = game->states;
    def.state_count = 2;
    def.context = game;
    def.read_input = read_input;
    def.step = step_game;
    return def;
}
