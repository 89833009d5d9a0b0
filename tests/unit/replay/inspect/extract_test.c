#include "support/chaos.h"
#include "support/expect.h"
#include "tape.h"

#include <stdio.h>

/* Plays on through restores and failed steps. False at the end. */
static bool play_a_step(ls_player *player)
{
    for (ls_step_info step = {.size = sizeof step}; !ls_player_done(player);) {
        EXPECT(ls_player_upcoming(player, &step) == LS_OK && ls_player_step(player, NULL) == LS_OK);
        if (step.kind == LS_STEP_HASHED) return true;
    }
    return false;
}

/* Apart from the library's own check: plays the two files side by side. */
static void expect_same_motion(ls_replay *whole, ls_replay *small, ls_body body, uint64_t from)
{
    ls_player *players[2] = {NULL, NULL};
    must(ls_player_create(whole, NULL, &players[0], NULL));
    must(ls_player_create(small, NULL, &players[1], NULL));
    const ls_world *worlds[2] = {ls_player_world(players[0]), ls_player_world(players[1])};
    while (ls_world_step_number(worlds[0]) < from) EXPECT(play_a_step(players[0]));
    while (play_a_step(players[0])) {
        ls_body_state states[2] = {0};
        EXPECT(play_a_step(players[1]) && ls_world_step_number(worlds[0]) == ls_world_step_number(worlds[1]));
        EXPECT(ls_body_get_state(worlds[0], body, &states[0]) == ls_body_get_state(worlds[1], body, &states[1]));
        EXPECT(memcmp((const char *)&states[0], (const char *)&states[1], sizeof states[0]) == 0);
    }
    ck_assert(!play_a_step(players[1]));
    ls_player_destroy(players[0]);
    ls_player_destroy(players[1]);
}

static ls_extraction extract(ls_replay *replay, ls_body body, uint64_t from, caught *file)
{
    const ls_playback playback = range_of(from, UINT64_MAX);
    const ls_sink sink = sink_into(file);
    ls_extraction done = {.size = sizeof done};
    ls_error error;
    ck_assert_msg(ls_replay_extract(replay, &playback, body, &sink, &done, &error) == LS_OK, "body %llu from %llu: %s",
                  (unsigned long long)body.key, (unsigned long long)from, error.message);
    ls_replay *small = replay_of(file);
    expect_same_motion(replay, small, body, from);
    ls_replay_close(small);
    return done;
}

/* Some of the bodies of the final state, each from another step. Returns how many bodies were left out in all. */
static uint32_t extract_several(ls_replay *replay, uint32_t how_many)
{
    ls_replay_info info = {.size = sizeof info};
    ls_player *player = NULL;
    must(ls_replay_get_info(replay, &info));
    must(ls_player_create(replay, NULL, &player, NULL));
    must(ls_player_seek(player, info.last_step, NULL));
    static ls_body bodies[4096];
    const uint32_t count = ls_world_bodies(ls_player_world(player), bodies, 4096);
    ls_player_destroy(player);
    ck_assert(count > 0 && count <= 4096);
    caught file = {0};
    uint32_t left_out = 0;
    for (uint32_t i = 0; i < how_many; ++i) {
        const uint64_t from = info.first_step + (info.last_step - info.first_step) * (i * 7 % how_many) / how_many;
        const ls_extraction done = extract(replay, bodies[(count - 1) * (i + 1) / how_many], from, &file);
        left_out += done.all_bodies - done.bodies;
    }
    free(file.bytes);
    return left_out;
}

static const char *const golden_names[] = {"chaos", "few", "heap", "hinges", "plough", "range", "tangle", "violence"};

START_TEST(bodies_of_the_golden_replays_keep_their_bits)
{
    char path[1024];
    (void)snprintf(path, sizeof path, "%s/%s.lsr", GOLDEN_FOLDER, golden_names[_i]);
    ls_replay *replay = NULL;
    must(ls_replay_open_file(path, NULL, &replay, NULL));
    ck_assert_uint_gt(extract_several(replay, 3), 0);
    ls_replay_close(replay);
}

START_TEST(bodies_under_random_commands_and_rollbacks_keep_their_bits)
{
    chaos source = chaos_create(100 + (uint64_t)_i);
    source.terrain_aside = _i != 0;
    source.violent = _i % 5 == 4;
    source.crowd = _i % 3 ? 0 : 16;
    tape t;
    tape_start(&t, new_world());
    ls_snapshot *saved = NULL;
    for (int frame = 0; frame < 130; ++frame) {
        if (_i % 2 && frame % 37 == 20) must(ls_world_save(t.world, &saved));
        if (_i % 2 && frame % 37 == 26) {
            must(ls_world_restore(t.world, saved));
            source.seed += 1000; /* so that the steps go otherwise */
        }
        chaos_apply(&source, t.world);
        chaos_step(&source, t.world);
    }
    ck_assert_uint_gt(extract_several(tape_stop(&t), 3), 0);
    ls_snapshot_destroy(saved);
    tape_free(&t);
    chaos_destroy(&source);
}

static ls_body add_puck(ls_world *world, uint64_t key, double x, float speed, uint32_t flags)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, x, 0, 0);
    def.velocity.x = speed;
    def.flags = flags;
    ls_shape_def ball = ls_shape_sphere(0.25f);
    ball.restitution = 1;
    return add_named(world, key, NULL, def, ball);
}

/* The bullet never has a contact with the ball. It flies back into a wall, which cannot matter to the ball any more. */
START_TEST(a_bullet_is_kept_until_it_would_meet_what_was_left_out)
{
    tape t;
    tape_start(&t, new_world_with((ls_vec3){0, 0, 0}, true));
    const ls_body ball = add_puck(t.world, 1, 0, 0, 0), bullet = add_puck(t.world, 2, -31, 120, LS_BODY_BULLET);
    must(ls_body_override_mass(t.world, bullet, LS_MASS_TOTAL, &(ls_mass){.mass = 0.1f}));
    add_named(t.world, 3, "wall", body_at(LS_BODY_STATIC, -61, 0, 0), unit_cube());
    run_steps(t.world, 60);
    caught file = {0};
    ls_extraction done = extract(tape_stop(&t), ball, 0, &file);
    ck_assert(state_of(t.world, ball).velocity.x > 0.1f && state_of(t.world, bullet).velocity.x > 100);
    ck_assert(done.bodies == 2 && done.all_bodies == 3 && done.leavers == 1 && done.commands == 5);
    done = extract(t.replay, ball, 20, &file);
    ck_assert(done.bodies == 1 && done.first_step == 20 && done.last_step == 60);
    ck_assert_uint_eq(extract(t.replay, bullet, 0, &file).bodies, 3);
    free(file.bytes);
    tape_free(&t);
}

START_TEST(a_kinematic_platform_does_not_tie_its_riders_together)
{
    tape t;
    tape_start(&t, new_world());
    ls_body_def lift = body_at(LS_BODY_KINEMATIC, 0, -0.5, 0);
    lift.velocity.y = 0.01f;
    add_solid(t.world, lift, ls_shape_box(10, 0.5f, 10));
    const ls_body rider = add_dynamic(t.world, unit_cube(), -5, 0.5, 0);
    ls_shape_def crawler = unit_cube();
    crawler.surface_velocity.x = 1;
    add_dynamic(t.world, crawler, 5, 0.5, 0);
    run_steps(t.world, 30);
    caught file = {0};
    ck_assert_uint_eq(extract(tape_stop(&t), rider, 0, &file).bodies, 2);
    free(file.bytes);
    tape_free(&t);
}

/* The ghost passes through the sleeper. Destroying it there would wake the sleeper, so the small replay must jump. */
START_TEST(taking_a_body_out_wakes_nothing)
{
    tape t;
    tape_start(&t, new_world_with((ls_vec3){0, 0, 0}, true));
    const ls_body sleeper = add_puck(t.world, 1, 0, 0, 0), ghost = add_puck(t.world, 2, -1, 0.5f, 0);
    must(ls_body_set_ignored(t.world, sleeper, ghost, true));
    add_named(t.world, 3, NULL, body_at(LS_BODY_STATIC, 0.9, 0, 0), ls_shape_box(0.3f, 1, 1));
    run_steps(t.world, 180);
    caught file = {0};
    const ls_extraction done = extract(tape_stop(&t), sleeper, 0, &file);
    ck_assert(state_of(t.world, sleeper).asleep && done.bodies == 2 && done.leavers == 1);
    ls_replay *small = replay_of(&file);
    ls_replay_info info = {.size = sizeof info};
    must(ls_replay_get_info(small, &info));
    ck_assert_uint_eq(info.restores, 1);
    ls_replay_close(small);
    free(file.bytes);
    tape_free(&t);
}

START_TEST(a_body_or_a_range_that_is_not_there_is_refused_before_any_writing)
{
    tape t;
    tape_start(&t, new_world());
    const ls_body early = add_puck(t.world, 1, 0, 0, 0);
    run_steps(t.world, 5);
    must(ls_body_destroy(t.world, early));
    run_steps(t.world, 5);
    tape_stop(&t);
    caught file = {0};
    const ls_sink sink = sink_into(&file);
    const ls_playback late = range_of(7, 9), beyond = range_of(11, 20), backwards = range_of(3, 2);
    ls_error error;
    ck_assert_int_eq(ls_replay_extract(t.replay, &late, early, &sink, NULL, &error), LS_ERROR_NOT_FOUND);
    ck_assert_str_eq(error.message, "tape: body 1 does not exist from state 7 to 9");
    ck_assert_int_eq(ls_replay_extract(t.replay, &beyond, early, &sink, NULL, &error), LS_ERROR_NOT_FOUND);
    EXPECT_TEXT(error.message, "ends at 10");
    ck_assert_int_eq(ls_replay_extract(t.replay, &backwards, early, &sink, NULL, NULL), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_replay_extract(t.replay, NULL, early, NULL, NULL, NULL), LS_ERROR_INVALID);
    ck_assert_uint_eq(file.size, 0);
    tape_free(&t);
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, bodies_of_the_golden_replays_keep_their_bits, 0, 8);
    add_sampled_loop_test(tests, bodies_under_random_commands_and_rollbacks_keep_their_bits, 0, 6);
    tcase_add_test(tests, a_bullet_is_kept_until_it_would_meet_what_was_left_out);
    tcase_add_test(tests, a_kinematic_platform_does_not_tie_its_riders_together);
    tcase_add_test(tests, taking_a_body_out_wakes_nothing);
    tcase_add_test(tests, a_body_or_a_range_that_is_not_there_is_refused_before_any_writing);
}
