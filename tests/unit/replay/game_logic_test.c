/* Telling the game's faults from those of its inputs and of the physics, between two files and by feeding its code. */
#include "forge.h"
#include "support/stride.h"
#include "support/test_heap.h"

enum { LAST = 25, NEVER = 1000 };

/* The steps from which one peer goes wrong in each way. */
typedef struct peer {
    uint64_t input, score, push, answer, spin;
    bool has_camera; /* and so queries and hashes of its own */
    uint64_t ticks;
} peer;

static const peer sound = {NEVER, NEVER, NEVER, NEVER, NEVER, false, 0};

static void cast_ray(ls_world *world, double x)
{
    const ls_query ray = ls_query_ray(ls_position_from_doubles(x, 10, 0), (ls_vec3){0, -20, 0});
    ls_hit hit;
    uint32_t count = 0;
    ls_world_query_recorded(world, &ray, &hit, 1, &count);
}

/* Tells the recorder of a hit that is an ulp further away. */
static void cast_faulty_ray(ls_world *world, ls_recorder *recorder, double x)
{
    const ls_query ray = ls_query_ray(ls_position_from_doubles(x, 10, 0), (ls_vec3){0, -20, 0});
    ls_hit hit;
    ls_answer answer = {.hits = &hit, .capacity = 1};
    EXPECT_OK(ls_world_query(world, &ray, &hit, 1, &answer.count, NULL));
    uint32_t bits;
    memcpy(&bits, &hit.distance, sizeof bits);
    ++bits;
    memcpy(&hit.distance, &bits, sizeof bits);
    if (recorder) recorder->observer.query(&recorder->observer, &ray, &answer);
}

static ls_result tick(void *context, ls_world *world, ls_recorder *recorder, const ls_raw_input *inputs, uint32_t count)
{
    peer *self = context;
    const uint64_t step = ls_world_step_number(world);
    ++self->ticks;
    EXPECT(count == 1 && inputs[0].channel == 4 && inputs[0].size == 1);
    ls_recorder_input(recorder, 4, inputs[0].bytes, 1);
    if (self->has_camera) {
        cast_ray(world, 40);
        ls_recorder_game_hash(recorder, "camera", step);
        ls_recorder_game_hash(recorder, "dice", 1);
    }
    if (step >= self->answer)
        cast_faulty_ray(world, recorder, 30);
    else
        cast_ray(world, 30);
    ls_recorder_game_hash(recorder, "score", step >= self->score);
    if (!self->has_camera) ls_recorder_game_hash(recorder, "dice", 1);
    ls_recorder_game_hash(recorder, "dice", 2);
    if (step == self->spin) miscalculate(world, recorder);
    const float push = *(const unsigned char *)inputs[0].bytes & 1 ? 50 : 0;
    const ls_result result =
        ls_body_apply_impulse(world, body_of(BALL), (ls_vec3){push, 0, step >= self->push ? 9 : 0});
    return result == LS_OK ? ls_world_step(world) : result;
}

static recording record_peer(peer self)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, keyframes_every(10));
    for (uint64_t step = 0; step < LAST; ++step) {
        const unsigned char buttons = (unsigned char)(step + (step == self.input ? 2 : 0));
        EXPECT_OK(tick(&self, world, recorder, &(ls_raw_input){4, 1, &buttons}, 1));
    }
    ls_world_destroy(world);
    return finish_recording(recorder);
}

static const struct {
    peer other;
    uint32_t kind;
    uint64_t step;
    const char *text;
} cases[] = {
    {{NEVER, NEVER, NEVER, NEVER, NEVER, true, 0}, LS_DIFFERENCE_NONE, 0, "no difference from state 0 to state 25"},
    {{NEVER, 7, NEVER, NEVER, NEVER, true, 0}, LS_DIFFERENCE_GAME, 7, "states are still equal at state 25"},
    {{NEVER, 7, 12, NEVER, NEVER, false, 0}, LS_DIFFERENCE_GAME, 7, "the physics states part in step 12"},
    {{NEVER, 12, 7, NEVER, NEVER, false, 0},
     LS_DIFFERENCE_COMMANDS,
     7,
     "the commands differ, at command 0, in impulse.z"},
    {{NEVER, 7, 7, 7, NEVER, true, 0}, LS_DIFFERENCE_QUERY, 7, "has another answer: hit 0 differs in distance (1 ulp)"},
    {{NEVER, 8, NEVER, NEVER, 7, false, 0}, LS_DIFFERENCE_DIVERGENCE, 7, "diverged: the same state and commands"},
    /* Feeding gives both the same inputs, so it has none of these. */
    {{5, 7, NEVER, NEVER, NEVER, false, 0}, LS_DIFFERENCE_INPUTS, 7, "still equal:\nstep 5: the inputs differ"},
    {{7, NEVER, 7, NEVER, NEVER, false, 0}, LS_DIFFERENCE_INPUTS, 7, "step 7: the inputs differ"},
};
enum { FED_CASES = 6 };

static void expect_case(const ls_difference *found, int which)
{
    EXPECT_TEXT(found->text, cases[which].text);
    ck_assert(found->kind == cases[which].kind && found->step == cases[which].step);
    ck_assert_int_eq(strstr(found->text, "a desync in the game's logic") != NULL, found->kind == LS_DIFFERENCE_GAME);
    if (found->kind == LS_DIFFERENCE_GAME)
        ck_assert(strcmp(found->name, "score") == 0 && found->bits[0] == 0 && found->bits[1] == 1);
    if (found->kind == LS_DIFFERENCE_QUERY) EXPECT_TEXT(found->text, "a.lsr was recorded by Lockstep");
}

START_TEST(diff_names_the_first_cause)
{
    const recording ours = record_peer(sound), theirs = record_peer(cases[_i].other);
    const ls_difference found = difference_of(ours, theirs);
    expect_case(&found, _i);
    ck_assert_uint_eq(difference_of(theirs, ours).kind, found.kind);
    free(ours.bytes);
    free(theirs.bytes);
}
END_TEST

static ls_result feed(recording made, ls_world *world, const ls_allocator *allocator, peer *self, ls_difference *found)
{
    ls_replay *replay = NULL;
    *found = (ls_difference){.size = sizeof *found};
    ls_result result = ls_replay_open_memory(made.bytes, made.size, "a.lsr", allocator, &replay, NULL);
    if (result == LS_OK) result = ls_replay_feed(replay, world, &(ls_game){self, tick}, found, NULL);
    ls_replay_close(replay);
    ls_world_destroy(world);
    return result;
}

START_TEST(feeding_the_game_finds_the_same_and_stops_when_the_states_part)
{
    const recording made = record_peer(sound);
    peer other = cases[_i].other;
    ls_difference found;
    EXPECT_OK(feed(made, game_create(), NULL, &other, &found));
    expect_case(&found, _i);
    const uint64_t parting = other.push < other.spin ? other.push : other.spin;
    ck_assert_uint_eq(other.ticks, parting == NEVER ? LAST : parting + 1);
    free(made.bytes);
}
END_TEST

START_TEST(feeding_starts_where_the_games_world_is)
{
    const recording made = record_peer(sound), other = forge(made, raise_revision, NULL);
    peer self = sound;
    ls_difference found;
    ls_world *world = game_create();
    for (unsigned char step = 0; step < 13; ++step)
        EXPECT_OK(tick(&self, world, NULL, &(ls_raw_input){4, 1, &step}, 1));
    EXPECT_OK(feed(made, world, NULL, &self, &found));
    ck_assert_str_eq(found.text, "no difference from state 13 to state 25\n");

    world = game_create();
    EXPECT_OK(ls_body_destroy(world, body_of(CRATE)));
    ck_assert(feed(made, world, NULL, &self, &found) == LS_OK && found.kind == LS_DIFFERENCE_START &&
              found.key == CRATE);
    ck_assert(feed(other, game_create(), NULL, &self, &found) == LS_OK && found.kind == LS_DIFFERENCE_REVISION);
    ck_assert_uint_eq(self.ticks, LAST);
    free(made.bytes);
    free(other.bytes);
}
END_TEST

static ls_result stand_still(void *result, ls_world *world, ls_recorder *recorder, const ls_raw_input *inputs,
                             uint32_t count)
{
    (void)world, (void)recorder, (void)inputs, (void)count;
    return *(ls_result *)result;
}

START_TEST(a_game_that_fails_or_does_not_step_and_a_replay_with_a_restore_are_errors)
{
    ls_world *world = game_create();
    ls_snapshot *start = NULL;
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    EXPECT(ls_world_save(world, &start) == LS_OK && ls_world_restore(world, start) == LS_OK);
    const recording made[] = {record_peer(sound), record_peer(sound), finish_recording(recorder)};
    ls_result results[][2] = {{LS_OK, LS_ERROR_INVALID}, {LS_ERROR_IO, LS_ERROR_IO}, {LS_OK, LS_ERROR_UNSUPPORTED}};
    for (int i = 0; i < 3; ++i) {
        ls_replay *replay = open_recording(made[i], NULL);
        ls_difference found = {.size = sizeof found};
        ck_assert_int_eq(ls_replay_feed(replay, world, &(ls_game){results[i], stand_still}, &found, NULL),
                         results[i][1]);
        ls_replay_close(replay);
        free(made[i].bytes);
    }
    ls_snapshot_destroy(start);
    ls_world_destroy(world);
}
END_TEST

START_TEST(each_allocation_of_the_feeder_may_fail)
{
    const recording made = record_peer(sound);
    for (test_heap heap = {0}; !heap.refuse_call || has_refused(&heap);) {
        heap = (test_heap){.refuse_call = heap.refuse_call + stride(3)};
        const ls_allocator allocator = allocator_of(&heap);
        peer other = cases[2].other;
        ls_difference found;
        const ls_result result = feed(made, game_create(), &allocator, &other, &found);
        EXPECT(has_refused(&heap) ? result == LS_ERROR_MEMORY : result == LS_OK && found.kind == LS_DIFFERENCE_GAME);
        EXPECT(heap.bytes == 0);
    }
    free(made.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, diff_names_the_first_cause, 0, LS_COUNT_OF(cases));
    tcase_add_loop_test(tests, feeding_the_game_finds_the_same_and_stops_when_the_states_part, 0, FED_CASES);
    tcase_add_test(tests, feeding_starts_where_the_games_world_is);
    tcase_add_test(tests, a_game_that_fails_or_does_not_step_and_a_replay_with_a_restore_are_errors);
    tcase_add_test(tests, each_allocation_of_the_feeder_may_fail);
}
