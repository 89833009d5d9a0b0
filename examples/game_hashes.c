/* A game records its raw inputs and a hash of its own state. Its code is then fed those inputs: once as it was, and
 * once as a build that counts ammunition otherwise, a desync that the physics would show only much later. */
#include <lockstep/lockstep.h>

#include <stdio.h>

enum { CRATE = 1, FIRE = 1, STEPS = 600 };

typedef struct game {
    uint64_t ammunition;
    uint64_t pickup; /* rounds gained every four seconds */
} game;

static ls_world *load_level(void)
{
    const ls_world_def world_def = ls_world_default();
    ls_world *world = NULL;
    ls_world_create(&world_def, &world);
    ls_body_def def = ls_body_default();
    def.key = CRATE;
    const ls_shape_def box = ls_shape_box(0.5f, 0.5f, 0.5f);
    ls_body_create(world, &def, NULL);
    ls_shape_create(world, (ls_body){CRATE}, &box, NULL);
    return world;
}

/* The same function serves the match and the check. */
static ls_result tick(void *context, ls_world *world, ls_recorder *recorder, const ls_raw_input *inputs, uint32_t count)
{
    game *state = context;
    ls_recorder_game_hash(recorder, "ammunition", state->ammunition);
    for (uint32_t i = 0; i < count; ++i) {
        ls_recorder_input(recorder, inputs[i].channel, inputs[i].bytes, inputs[i].size);
        if (inputs[i].size != 1 || *(const unsigned char *)inputs[i].bytes != FIRE || !state->ammunition) continue;
        --state->ammunition;
        ls_body_apply_impulse(world, (ls_body){CRATE}, (ls_vec3){100, 0, 0});
    }
    if (ls_world_step_number(world) % 240 == 239) state->ammunition += state->pickup;
    return ls_world_step(world);
}

static void play_match(const char *path)
{
    game state = {.ammunition = 10, .pickup = 5};
    ls_world *world = load_level();
    ls_recorder *recorder = NULL;
    ls_recorder_open_file(world, path, NULL, &recorder);
    for (int step = 0; step < STEPS; ++step) {
        const unsigned char buttons = step % 30 == 0 ? FIRE : 0;
        tick(&state, world, recorder, &(ls_raw_input){0, sizeof buttons, &buttons}, 1);
    }
    ls_recorder_close(recorder);
    ls_world_destroy(world);
}

static bool finds(uint32_t kind, ls_replay *replay, uint64_t pickup)
{
    game state = {.ammunition = 10, .pickup = pickup};
    ls_world *world = load_level();
    ls_difference difference = {.size = sizeof difference};
    ls_error error;
    const ls_result result = ls_replay_feed(replay, world, &(ls_game){&state, tick}, &difference, &error);
    puts(result == LS_OK ? difference.text : error.message);
    ls_world_destroy(world);
    return result == LS_OK && difference.kind == kind;
}

int main(void)
{
    play_match("ammunition.lsr");
    ls_replay *replay = NULL;
    if (ls_replay_open_file("ammunition.lsr", NULL, &replay, NULL) != LS_OK) return 1;
    const bool right = finds(LS_DIFFERENCE_NONE, replay, 5) && finds(LS_DIFFERENCE_GAME, replay, 4);
    ls_replay_close(replay);
    return !right;
}
