/* A small game to record: it uses names, hulls, a joint, counter keys, inputs and marks. */
#pragma once
#include "support/expect.h"
#include "support/suite.h"

#include <lockstep/lockstep.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GROUND = 1, BOX = 2, BALL = 3, CRATE = 17, FIRST_SHOT = 100, MOST_STEPS = 200 };

#define EXPECT_OK(call) ck_assert_int_eq(call, LS_OK)

static inline ls_body body_of(uint64_t key)
{
    return (ls_body){key};
}

static inline void add_body(ls_world *world, uint64_t key, uint32_t type, const char *name, double x, double y,
                            ls_shape_def shape)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.name = name;
    def.position = ls_position_from_doubles(x, y, 0);
    ls_body body;
    EXPECT(ls_body_create(world, &def, &body) == LS_OK);
    EXPECT(ls_shape_create(world, body, &shape, NULL) == LS_OK);
}

/* Each size is another asset, which only the world holds afterwards. */
static inline void add_rock(ls_world *world, uint64_t key, float size, double x)
{
    const ls_vec3 points[] = {{0, size, 0}, {size, 0, 0}, {-size, 0, size}, {-size, 0, -size}};
    ls_asset *hull = NULL;
    EXPECT(ls_hull_create(points, 4, NULL, &hull, NULL) == LS_OK);
    add_body(world, key, LS_BODY_DYNAMIC, NULL, x, 0.1, ls_shape_hull(hull));
    ls_asset_release(hull);
}

static inline ls_world *game_create_with(ls_allocator allocator)
{
    ls_world_def def = ls_world_default();
    def.allocator = allocator;
    ls_world *world = NULL;
    EXPECT(ls_world_create(&def, &world) == LS_OK);
    add_body(world, GROUND, LS_BODY_STATIC, "ground", 0, -1, ls_shape_box(50, 1, 50));
    add_body(world, BOX, LS_BODY_DYNAMIC, NULL, 0, 0.5, ls_shape_box(0.5f, 0.5f, 0.5f));
    add_body(world, BALL, LS_BODY_DYNAMIC, "ball", 2, 0.5, ls_shape_sphere(0.5f));
    add_body(world, CRATE, LS_BODY_KINEMATIC, "crate", 0, 20, ls_shape_box(1, 1, 1));
    EXPECT(ls_body_set_angular_velocity(world, body_of(CRATE), (ls_vec3){0, 0.2f, 0}) == LS_OK);
    add_rock(world, 0, 0.5f, -3);
    ls_joint_def joint = ls_joint_ball(body_of(BOX), body_of(BALL));
    joint.anchor_a.x = 2;
    EXPECT(ls_joint_create(world, &joint, NULL) == LS_OK);
    return world;
}

static inline ls_world *game_create(void)
{
    return game_create_with((ls_allocator){0});
}

/* A step's commands come in two halves, so that a test can come between them. `guess` is 0 for the true input. */
static inline void game_first_commands(ls_world *world, ls_recorder *recorder, uint32_t guess)
{
    const uint64_t step = ls_world_step_number(world);
    const unsigned char buttons[] = {(unsigned char)step, (unsigned char)guess};
    if (recorder) ls_recorder_input(recorder, (uint32_t)(step % 3), buttons, sizeof buttons);
    const ls_vec3 push = {(float)(step % 7 + guess) * 10, 0, 64};
    EXPECT(ls_body_apply_impulse(world, body_of(BALL), push) == LS_OK);
}

static inline void game_last_commands(ls_world *world, uint32_t guess)
{
    const uint64_t step = ls_world_step_number(world);
    if (step % 10 == 3)
        add_rock(world, FIRST_SHOT + step, 0.3f + 0.1f * (float)(step / 10 % 3 + UINT64_C(3) * guess), 6);
    if (step % 10 == 8) ls_body_destroy(world, body_of(FIRST_SHOT + step - 5));
    if (step % 25 == 4 || guess == 2) add_body(world, 0, LS_BODY_DYNAMIC, "drop", -8, 3, ls_shape_sphere(0.2f));
}

static inline void game_run_step(ls_world *world, ls_recorder *recorder)
{
    EXPECT(ls_world_step(world) == LS_OK);
    if (recorder && ls_world_step_number(world) % 5 == 0) ls_recorder_mark(recorder, "goal");
}

static inline void game_step(ls_world *world, ls_recorder *recorder, uint32_t guess)
{
    game_first_commands(world, recorder, guess);
    game_last_commands(world, guess);
    game_run_step(world, recorder);
}

static inline void game_run_to(ls_world *world, ls_recorder *recorder, uint64_t state)
{
    while (ls_world_step_number(world) < state) game_step(world, recorder, 0);
}

/* Of states 0 to `last`, from a world that nothing records. */
static inline void game_hashes(uint64_t *hashes, uint64_t last)
{
    ls_world *world = game_create();
    for (uint64_t state = 0; state <= last; ++state) {
        game_run_to(world, NULL, state);
        hashes[state] = ls_world_hash(world);
    }
    ls_world_destroy(world);
}

typedef struct recording {
    unsigned char *bytes; /* to free */
    size_t size;
} recording;

static inline recording copy_of(const void *bytes, size_t size)
{
    const recording copy = {calloc(size ? size : 1, 1), size};
    EXPECT(copy.bytes != NULL);
    if (size) memcpy(copy.bytes, bytes, size);
    return copy;
}

static inline ls_recorder_def keyframes_every(uint32_t steps)
{
    ls_recorder_def def = ls_recorder_default();
    def.keyframe_interval = steps;
    return def;
}

static inline ls_recorder *start_recording(ls_world *world, ls_recorder_def def)
{
    ls_recorder *recorder = NULL;
    EXPECT_OK(ls_recorder_open_memory(world, &def, &recorder));
    return recorder;
}

/* Confirms all, and closes the recorder. */
static inline recording finish_recording(ls_recorder *recorder)
{
    EXPECT_OK(ls_recorder_confirm(recorder, UINT64_MAX));
    EXPECT_OK(ls_recorder_finish(recorder, NULL));
    size_t size = 0;
    const void *bytes = ls_recorder_bytes(recorder, &size);
    const recording copy = copy_of(bytes, size);
    EXPECT_OK(ls_recorder_close(recorder));
    return copy;
}

static inline recording record_game(ls_recorder_def def, uint64_t first, uint64_t last)
{
    ls_world *world = game_create();
    game_run_to(world, NULL, first);
    ls_recorder *recorder = start_recording(world, def);
    game_run_to(world, recorder, last);
    ls_world_destroy(world);
    return finish_recording(recorder);
}

static inline ls_replay *open_recording(recording made, const char *name)
{
    ls_replay *replay = NULL;
    ls_error error = {0};
    ck_assert_msg(ls_replay_open_memory(made.bytes, made.size, name, NULL, &replay, &error) == LS_OK, "%s",
                  error.message);
    return replay;
}

static inline ls_player *player_of(ls_replay *replay)
{
    ls_player *player = NULL;
    ls_error error = {0};
    ck_assert_msg(ls_player_create(replay, NULL, &player, &error) == LS_OK, "%s", error.message);
    return player;
}

static inline ls_replay_info info_of(const ls_replay *replay)
{
    ls_replay_info info = {.size = sizeof info};
    EXPECT(ls_replay_get_info(replay, &info) == LS_OK);
    return info;
}

static inline ls_step_info upcoming(const ls_player *player)
{
    ls_step_info step = {.size = sizeof step};
    EXPECT(ls_player_upcoming(player, &step) == LS_OK);
    return step;
}

/* Opens and verifies. Of the info, only the numbers last. */
static inline ls_result verify_bytes(const void *bytes, size_t size, ls_replay_info *info)
{
    ls_replay *replay = NULL;
    ls_difference difference = {.size = sizeof difference};
    ls_result result = ls_replay_open_memory(bytes, size, NULL, NULL, &replay, NULL);
    if (info) *info = replay ? info_of(replay) : (ls_replay_info){0};
    if (result == LS_OK) result = ls_replay_verify(replay, NULL, NULL, &difference, NULL);
    ls_replay_close(replay);
    return result;
}

static inline ls_replay_info verified(recording made)
{
    ls_replay_info info;
    EXPECT_OK(verify_bytes(made.bytes, made.size, &info));
    return info;
}

static inline ls_difference difference_of(recording first, recording second)
{
    ls_replay *a = open_recording(first, "a.lsr"), *b = open_recording(second, "b.lsr");
    ls_difference difference = {.size = sizeof difference};
    EXPECT_OK(ls_replay_diff(a, b, NULL, &difference, NULL));
    ls_replay_close(a);
    ls_replay_close(b);
    return difference;
}

static inline bool same_bytes(recording a, recording b)
{
    return a.size == b.size && memcmp(a.bytes, b.bytes, a.size) == 0;
}
