/* What a seek costs, counted in steps and bytes, and what a player shows of another machine's run. */
#include "forge.h"
#include "scenes/scene.h"
#include "support/test_heap.h"

enum { HALF_A_MINUTE = 1800, STEPS = 170 };

typedef struct counted_player {
    ls_observer observer;
    ls_player *player;
    uint64_t steps;
} counted_player;

static void count_step(ls_observer *observer)
{
    ++((counted_player *)observer)->steps;
}

static void ignore(ls_observer *observer)
{
    (void)observer;
}

static void ignore_command(ls_observer *observer, const ls_command *command)
{
    (void)observer;
    (void)command;
}

static void ignore_result(ls_observer *observer, ls_result result)
{
    (void)observer;
    (void)result;
}

static void start_counting(counted_player *counted, ls_replay *replay, uint32_t as_recorded)
{
    ls_player_def def = ls_player_default();
    def.as_recorded = as_recorded;
    *counted = (counted_player){.observer = {.command = ignore_command,
                                             .before_step = count_step,
                                             .after_step = ignore_result,
                                             .restored = ignore,
                                             .destroyed = ignore}};
    EXPECT_OK(ls_player_create(replay, &def, &counted->player, NULL));
    ls_world_add_observer(ls_player_world(counted->player), &counted->observer);
}

/* Returns how many steps it simulated. */
static uint64_t seek(counted_player *counted, uint64_t state)
{
    counted->steps = 0;
    EXPECT(ls_player_seek(counted->player, state, NULL) == LS_OK);
    EXPECT(ls_world_step_number(ls_player_world(counted->player)) == state);
    return counted->steps;
}

static uint64_t hash_of(ls_player *player)
{
    return ls_world_hash(ls_player_world(player));
}

static recording record_arena(uint64_t steps)
{
    ls_scene *scene = NULL;
    ls_world *world = NULL;
    ls_world_def def = ls_world_default();
    EXPECT_OK(ls_scene_build("arena", 1, 1, &scene, NULL));
    def.settings = scene->settings;
    EXPECT(ls_world_create(&def, &world) == LS_OK && ls_scene_populate(scene, world) == LS_OK);
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    for (uint64_t step = 0; step < steps; ++step) EXPECT(ls_scene_step(scene, world) == LS_OK);
    ls_world_destroy(world);
    ls_scene_destroy(scene);
    return finish_recording(recorder);
}

/* Half a minute with a twentieth of the memory is spaced as ten minutes are with it all. */
START_TEST(a_verified_arena_is_sought_in_under_300_steps_at_ten_minutes_share_of_the_memory)
{
    const recording made = record_arena(HALF_A_MINUTE);
    test_heap heap = {0};
    const ls_allocator allocator = allocator_of(&heap);
    ls_replay *replay = NULL;
    EXPECT_OK(ls_replay_open_memory(made.bytes, made.size, NULL, &allocator, &replay, NULL));
    ls_replay_set_seek_memory(replay, LS_DEFAULT_SEEK_MEMORY / 20);
    const size_t opened = heap.bytes;
    EXPECT_OK(ls_replay_verify(replay, NULL, NULL, NULL, NULL));
    ck_assert_uint_le(heap.bytes - opened, LS_DEFAULT_SEEK_MEMORY / 20);
    counted_player counted;
    start_counting(&counted, replay, 0);
    /* Each is as far as can be from the checkpoint before it. */
    for (uint64_t state = 1535; state < HALF_A_MINUTE; state -= 512) ck_assert_uint_lt(seek(&counted, state), 300);
    ls_player_destroy(counted.player);
    ls_replay_close(replay);
    ck_assert_uint_eq(heap.bytes, 0);
    free(made.bytes);
}
END_TEST

static ls_recorder_def traced(int which)
{
    static const ls_body crate = {CRATE};
    ls_recorder_def def = keyframes_every(140);
    def.trace = which > 0;
    def.watched = &crate;
    def.watched_count = which == 2;
    return def;
}

/* With no trace, a full one and a watched one; of this revision and another; from a sound machine and a faulty one. */
START_TEST(a_seek_gives_what_playing_through_gave)
{
    static uint64_t hashes[STEPS + 1];
    static bool approximate[STEPS + 1];
    const bool foreign = _i / 3 == 1, faulty = _i / 3 > 0;
    const recording native = faulty ? record_miscalculation(traced(_i % 3), 70, STEPS)
                                    : record_game(traced(_i % 3), 0, STEPS),
                    other = forge(native, raise_revision, NULL);
    ls_replay *replay = open_recording(foreign ? other : native, NULL);
    counted_player counted;
    start_counting(&counted, replay, _i / 3 == 2);
    for (uint64_t state = 1; state <= STEPS; ++state) {
        EXPECT(ls_player_step(counted.player, NULL) == LS_OK);
        hashes[state] = hash_of(counted.player);
        approximate[state] = ls_player_approximate(counted.player);
    }
    for (int kept = 1; kept >= 0; --kept) {
        uint64_t most = 0;
        for (uint64_t i = 0; i < 8; ++i) {
            const uint64_t state = 1 + (127 + i * 64 + i / 4 * 107) % STEPS, steps = seek(&counted, state);
            EXPECT(hash_of(counted.player) == hashes[state] &&
                   ls_player_approximate(counted.player) == approximate[state]);
            most = steps > most ? steps : most;
        }
        if (faulty && _i % 3 == 1)
            ck_assert_uint_eq(most, 0);
        else
            ck_assert_int_eq(most < LS_CLOSEST_CHECKPOINTS, kept);
        ls_replay_set_seek_memory(replay, 0);
    }
    ls_player_destroy(counted.player);
    ls_replay_close(replay);
    free(native.bytes);
    free(other.bytes);
}
END_TEST

START_TEST(a_trace_shows_the_other_machines_bits_and_a_comparing_player_still_finds_the_divergence)
{
    const recording made = record_miscalculation(traced(_i), 3, 100);
    ls_replay *replay = open_recording(made, NULL);
    counted_player counted;
    start_counting(&counted, replay, 1);
    for (uint64_t state = 2; state < 100; state += 17) {
        ls_body_state crate;
        seek(&counted, state);
        EXPECT_OK(ls_body_get_state(ls_player_world(counted.player), body_of(CRATE), &crate));
        ck_assert(crate.angular_velocity.y == (_i && state > 3 ? 0x1.99999cp-3f : 0.2f));
        ck_assert_int_eq(ls_player_approximate(counted.player), _i == 0 && state > 3);
    }
    ck_assert_int_eq(ls_replay_verify(replay, NULL, NULL, NULL, NULL), LS_ERROR_DIVERGED);
    ls_player *comparing = player_of(replay);
    /* It may start from a kept state that has the recorded hash, and from no other. */
    ck_assert_int_eq(ls_player_seek(comparing, 90, NULL), _i == 0 ? LS_ERROR_DIVERGED : LS_OK);
    ls_player_destroy(comparing);
    ls_player_destroy(counted.player);
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

START_TEST(a_seek_plays_on_from_the_present_unless_the_world_was_changed)
{
    const recording made = record_game(keyframes_every(0), 0, 50);
    ls_replay *replay = open_recording(made, NULL);
    counted_player counted;
    start_counting(&counted, replay, 0);
    seek(&counted, 30);
    ck_assert_uint_eq(seek(&counted, 35), 5);
    EXPECT_OK(ls_body_destroy(ls_player_world(counted.player), body_of(BOX)));
    ck_assert_uint_eq(seek(&counted, 40), 40);
    ls_player_destroy(counted.player);
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

START_TEST(with_no_memory_for_checkpoints_play_goes_on)
{
    const recording made = record_game(keyframes_every(0), 0, 70);
    uint32_t survived = 0;
    for (test_heap heap = {0}; !heap.refuse_call || has_refused(&heap);) {
        heap = (test_heap){.refuse_call = heap.refuse_call + 1};
        const ls_allocator allocator = allocator_of(&heap);
        ls_replay *replay = NULL;
        ls_player *player = NULL;
        ls_result result = ls_replay_open_memory(made.bytes, made.size, NULL, &allocator, &replay, NULL);
        if (result == LS_OK) result = ls_player_create(replay, NULL, &player, NULL);
        if (result == LS_OK) result = ls_player_seek(player, 70, NULL);
        EXPECT(result == LS_OK || (result == LS_ERROR_MEMORY && has_refused(&heap)));
        survived += result == LS_OK && has_refused(&heap);
        if (result == LS_OK && has_refused(&heap)) EXPECT(ls_player_seek(player, 66, NULL) == LS_OK);
        ls_player_destroy(player);
        ls_replay_close(replay);
        EXPECT(heap.bytes == 0);
    }
    ck_assert_uint_ge(survived, 2);
    free(made.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_verified_arena_is_sought_in_under_300_steps_at_ten_minutes_share_of_the_memory);
    add_sampled_loop_test(tests, a_seek_gives_what_playing_through_gave, 0, 9);
    tcase_add_loop_test(tests, a_trace_shows_the_other_machines_bits_and_a_comparing_player_still_finds_the_divergence,
                        0, 3);
    tcase_add_test(tests, a_seek_plays_on_from_the_present_unless_the_world_was_changed);
    tcase_add_test(tests, with_no_memory_for_checkpoints_play_goes_on);
}
