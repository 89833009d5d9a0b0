/* Holds docs/replay-format.md to what the recorder writes. */
#include "game.h"
#include "independent_reader.h"

enum { FIRST = 2, LAST = 45 };

static uint64_t hashes[MOST_STEPS], impulses;
static float ball_heights[MOST_STEPS];

static const uint8_t *value_of(const table *layout, size_t record, const char *name)
{
    size_t i = 0;
    while (i < layout->fields && strcmp(layout->field[i].name, name) != 0) ++i;
    EXPECT(i < layout->fields);
    return layout->records[record] + layout->field[i].offset;
}

static float float_at(const uint8_t *bytes)
{
    const uint32_t bits = (uint32_t)little_endian(bytes, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void compare_with_the_game(const reader *r, uint64_t kind, cursor payload, const table *command)
{
    if (kind == 1 || kind == 3) EXPECT(r->hash == hashes[r->state]);
    if (kind == 5) EXPECT(varint(&payload) == r->state % 3 && number(&payload, 2) == r->state);
    if (kind == 6) EXPECT(r->state % 5 == 0 && payload.end - payload.at == 4 && memcmp(payload.at, "goal", 4) == 0);
    if (kind == 1 && r->traced) {
        const table *bodies = &r->sections[1];
        const size_t ball = find_record(bodies, (const uint8_t[8]){BALL});
        EXPECT(ball < bodies->count);
        const int64_t height = (int64_t)little_endian(value_of(bodies, ball, "position") + 8, 8);
        EXPECT(ls_fixed_to_float(height) == ball_heights[r->state]);
    }
    if (!command || strcmp(command->name, "body_apply_impulse") != 0) return;
    const uint8_t *push = value_of(command, 0, "impulse");
    EXPECT(little_endian(value_of(command, 0, "body"), 8) == BALL);
    EXPECT(float_at(push) == (float)(r->state % 7 * 10) && float_at(push + 4) == 0 && float_at(push + 8) == 64);
    ++impulses;
}

static recording record_with_a_restore(ls_recorder_def def)
{
    ls_world *world = game_create();
    ls_snapshot *snapshot = NULL;
    game_run_to(world, NULL, FIRST);
    ls_recorder *recorder = start_recording(world, def);
    game_run_to(world, recorder, 21);
    EXPECT_OK(ls_world_save(world, &snapshot));
    game_run_to(world, recorder, 24);
    EXPECT_OK(ls_world_restore(world, snapshot));
    game_run_to(world, recorder, LAST);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    return finish_recording(recorder);
}

static void note_what_the_game_does(void)
{
    game_hashes(hashes, LAST);
    ls_world *world = game_create();
    for (uint64_t state = 0; state <= LAST; ++state) {
        ls_body_state ball;
        game_run_to(world, NULL, state);
        EXPECT(ls_body_get_state(world, body_of(BALL), &ball) == LS_OK);
        ball_heights[state] = ls_fixed_to_float(ball.position.y);
    }
    ls_world_destroy(world);
    impulses = 0;
}

/* With no trace, a full one, and one of the ball. */
START_TEST(a_reader_written_from_the_page_finds_what_the_game_did)
{
    note_what_the_game_does();
    ls_recorder_def def = keyframes_every(16);
    def.trace = _i > 0;
    def.watched = &(ls_body){BALL};
    def.watched_count = _i == 2;
    def.metadata = &(ls_metadata){"map", "harbour"};
    def.metadata_count = 1;
    const recording made = record_with_a_restore(def);
    static reader r;
    memset(&r, 0, sizeof r);
    r.observe = compare_with_the_game;
    read_replay(&r, made.bytes, made.size);

    const uint64_t steps = LAST - FIRST + 3;
    ck_assert(r.revision == ls_physics_revision() && r.interval == 16 && r.state == LAST);
    ck_assert(r.watched_count == def.watched_count && (!r.watched_count || r.watched[0] == BALL));
    ck_assert_str_eq(r.version, ls_version());
    ck_assert_str_eq(r.metadata[0], "map");
    ck_assert_str_eq(r.metadata[1], "harbour");
    ck_assert(r.keyframe_count == 4 && r.keyframes[2].reason == 2 && r.asset_count == 3);
    ck_assert(impulses == steps && r.counts[0] == steps && r.counts[5] == steps);
    ck_assert_uint_eq(r.checked_states, 4 + (_i == 1 ? steps : 0));
    free(made.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_reader_written_from_the_page_finds_what_the_game_did, 0, 3);
}
