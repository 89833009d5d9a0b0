#include "forge.h"
#include "independent_reader.h"

enum { LAST = 12, QUERIES_EACH_STEP = 3, HEAD = 96, ROW = 80, COUNT_AT = 88, DISTANCE_AT = 52 };

static ls_hit asked(ls_world *world, const ls_query *query)
{
    ls_hit hits[4] = {0};
    uint32_t count;
    EXPECT(ls_world_query_recorded(world, query, hits, 4, &count) == LS_OK && count > 0);
    return hits[0];
}

/* The rock that is swept is in no world, and the answer depends on a command before it and not on one after. */
static void ask_around_commands(ls_world *world, float guess)
{
    const ls_vec3 down = {0, -50, 0}, points[] = {{0, 1, 0}, {1, 0, 0}, {-1, 0, 1}, {-1, 0, -1 - guess}};
    const ls_query ray = ls_query_ray(ls_position_from_doubles(30, 10, guess), down);
    EXPECT(asked(world, &ray).shape.body.key == GROUND);
    add_body(world, 999, LS_BODY_STATIC, NULL, 30, 3, ls_shape_box(2, 1, 2));
    EXPECT(asked(world, &ray).shape.body.key == 999);

    ls_shape_def shapes[2] = {ls_shape_hull(NULL), ls_shape_capsule(0.5f, 1)};
    EXPECT(ls_hull_create(points, 4, NULL, &shapes[0].asset, NULL) == LS_OK);
    shapes[0].scale.x = 2;
    const ls_body ignored = body_of(CRATE);
    ls_query sweep = ls_query_sweep(shapes, ls_position_from_doubles(1, 30, 0), down);
    sweep.shape_count = 2;
    sweep.mode = LS_QUERY_ALL;
    sweep.filter.ignored = &ignored;
    sweep.filter.ignored_count = 1;
    EXPECT(asked(world, &sweep).shape.body.key != CRATE);
    ls_asset_release(shapes[0].asset);
    EXPECT(ls_body_destroy(world, body_of(999)) == LS_OK);
}

static void play_step(ls_world *world, float guess)
{
    ask_around_commands(world, guess);
    game_step(world, NULL, 0);
}

/* It ends with the queries of a step that never runs, if `trailing`. */
static recording record_queries(bool trailing)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, keyframes_every(5));
    for (int step = 0; step < LAST; ++step) play_step(world, 0);
    if (trailing) ask_around_commands(world, 0);
    ls_world_destroy(world);
    return finish_recording(recorder);
}

START_TEST(recorded_queries_verify_and_play_after_a_seek)
{
    const recording made = record_queries(true);
    ck_assert_uint_eq(verified(made).queries, (LAST + 1) * (uint64_t)QUERIES_EACH_STEP);
    ls_replay *replay = open_recording(made, NULL);
    ls_player *player = player_of(replay);
    EXPECT_OK(ls_player_seek(player, 7, NULL));
    ck_assert_uint_eq(upcoming(player).query_count, QUERIES_EACH_STEP);
    EXPECT_OK(ls_player_step(player, NULL));
    ls_player_destroy(player);
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

typedef struct tampering {
    int queries_to_pass;
    size_t offset;
    unsigned char bits;
} tampering;

static void tamper(void *context, uint32_t kind, ls_writer *encoded)
{
    tampering *plan = context;
    if (kind == LS_KIND_QUERY && plan->queries_to_pass-- == 0) payload_of(encoded)[plan->offset] ^= plan->bits;
}

static ls_result verify_tampered(recording original, tampering plan, ls_difference *difference, ls_error *error)
{
    const recording forged = forge(original, tamper, &plan);
    ls_replay *replay = open_recording(forged, "match.lsr");
    *difference = (ls_difference){.size = sizeof *difference};
    const ls_result result = ls_replay_verify(replay, NULL, NULL, difference, error);
    ls_replay_close(replay);
    free(forged.bytes);
    return result;
}

START_TEST(another_answer_is_a_divergence_that_names_the_query_and_the_field)
{
    const recording original = record_queries(true);
    const int step = _i ? LAST : 7;
    ls_difference found;
    ls_error error;
    ck_assert_int_eq(
        verify_tampered(original, (tampering){step * QUERIES_EACH_STEP + 1, HEAD + DISTANCE_AT, 1}, &found, &error),
        LS_ERROR_DIVERGED);
    ck_assert(found.kind == LS_DIFFERENCE_QUERY && found.step == (uint64_t)step && found.command == 1 &&
              found.key == 999 && found.ulps == 1);
    ck_assert_str_eq(found.field, "distance");
    char line[200];
    (void)snprintf(line, sizeof line,
                   "match.lsr: step %d: query 1 (a ray) has another answer: hit 0 differs in distance (1 ulp)", step);
    ck_assert_str_eq(error.message, line);
    EXPECT_TEXT(found.text, line);
    EXPECT_TEXT(found.text, "in the file: hit body=999 number=1 point=(30, 4, 0) normal=(0, 1, 0) distance=6.0000005");

    ck_assert_int_eq(verify_tampered(original, (tampering){step * QUERIES_EACH_STEP, COUNT_AT, 2}, &found, &error),
                     LS_ERROR_DIVERGED);
    EXPECT_TEXT(found.text, "query 0 (a ray) has another answer: 1 hit here, 3 in the file");
    free(original.bytes);
}
END_TEST

START_TEST(no_changed_byte_of_a_query_harms_the_player)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    play_step(world, 0);
    ls_world_destroy(world);
    const recording original = finish_recording(recorder);
    ls_difference found;
    for (size_t offset = 0; offset < HEAD + 2 * ROW + 8 + ROW; ++offset) {
        const ls_result result = verify_tampered(original, (tampering){2, offset, 0x7f}, &found, NULL);
        EXPECT(result == LS_OK || result == LS_ERROR_DIVERGED || result == LS_ERROR_DAMAGED);
        EXPECT(offset >= 16 || result == LS_ERROR_DAMAGED);
        EXPECT(offset < HEAD + 2 * ROW + 8 || result == LS_ERROR_DIVERGED);
    }
    free(original.bytes);
}
END_TEST

START_TEST(in_confirmed_mode_queries_roll_back_with_their_step)
{
    ls_world *world = game_create();
    ls_recorder_def def = keyframes_every(5);
    def.mode = LS_RECORD_CONFIRMED;
    ls_recorder *recorder = start_recording(world, def);
    ls_snapshot *saved = NULL;
    for (uint64_t step = 0; step < LAST; ++step) {
        if (step % 2) ask_around_commands(world, 0);
        EXPECT_OK(ls_world_save(world, &saved));
        const ls_query ray = ls_query_ray(ls_position_from_doubles(9, 9, 9), (ls_vec3){0, -50, 0});
        asked(world, &ray);
        for (uint64_t guessed = 0; guessed < step % 3; ++guessed) play_step(world, 1);
        EXPECT_OK(ls_world_restore(world, saved));
        if (step % 2 == 0) ask_around_commands(world, 0);
        game_step(world, NULL, 0);
        EXPECT_OK(ls_recorder_confirm(recorder, step));
    }
    ls_snapshot_destroy(saved);
    ls_world_destroy(world);
    const recording rolled_back = finish_recording(recorder), straight = record_queries(false);
    ck_assert(same_bytes(rolled_back, straight));
    free(rolled_back.bytes);
    free(straight.bytes);
}
END_TEST

START_TEST(queries_that_a_restore_cut_off_are_verified_too)
{
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    ls_snapshot *saved = NULL;
    EXPECT_OK(ls_world_save(world, &saved));
    play_step(world, 0);
    ask_around_commands(world, 0);
    EXPECT_OK(ls_world_restore(world, saved));
    play_step(world, 0);
    ls_snapshot_destroy(saved);
    ls_world_destroy(world);
    const recording made = finish_recording(recorder);
    ck_assert_uint_eq(verified(made).restores, 1);
    ls_difference found;
    ck_assert_int_eq(verify_tampered(made, (tampering){QUERIES_EACH_STEP + 1, HEAD, 1}, &found, NULL),
                     LS_ERROR_DIVERGED);
    ck_assert(found.kind == LS_DIFFERENCE_QUERY && found.step == 1);
    free(made.bytes);
}
END_TEST

static void read_query(const reader *r, uint64_t kind, cursor payload, const table *command)
{
    (void)command;
    if (kind != 16) return;
    const bool sweep = r->counts[16] % QUERIES_EACH_STEP == 0;
    EXPECT(number(&payload, 4) == sweep && number(&payload, 4) == (sweep ? 2 : 0) && number(&payload, 4) == 0);
    const uint64_t shapes = number(&payload, 4);
    EXPECT(number(&payload, 8) == (sweep ? UINT64_C(1) : 30) << 32);
    take(&payload, 16 + 32);
    EXPECT(number(&payload, 8) == UINT64_MAX && number(&payload, 4) == 15);
    const uint64_t ignored = number(&payload, 4), count = number(&payload, 4), hits = number(&payload, 4);
    EXPECT(shapes == (sweep ? 2 : 0) && ignored == sweep && hits == (count < 4 ? count : 4));
    if (sweep) {
        take(&payload, ROW + 16);
        EXPECT(number(&payload, 4) == LS_SHAPE_CAPSULE);
        EXPECT(number(&payload, 4) == 0x3f000000);
        take(&payload, ROW - 24);
        EXPECT(number(&payload, 8) == CRATE);
    }
    EXPECT((uint64_t)(payload.end - payload.at) == hits * ROW && little_endian(payload.at + 64, 4) == UINT32_MAX);
}

START_TEST(a_query_record_is_as_the_format_describes)
{
    static reader r = {.observe = read_query};
    const recording made = record_queries(false);
    read_replay(&r, made.bytes, made.size);
    ck_assert_uint_eq(r.counts[16], (uint64_t)LAST * QUERIES_EACH_STEP);
    free(made.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, recorded_queries_verify_and_play_after_a_seek);
    tcase_add_loop_test(tests, another_answer_is_a_divergence_that_names_the_query_and_the_field, 0, 2);
    tcase_add_test(tests, no_changed_byte_of_a_query_harms_the_player);
    tcase_add_test(tests, in_confirmed_mode_queries_roll_back_with_their_step);
    tcase_add_test(tests, queries_that_a_restore_cut_off_are_verified_too);
    tcase_add_test(tests, a_query_record_is_as_the_format_describes);
}
