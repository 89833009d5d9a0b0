/* The game's hashes and debug lines, from the recorder to the player. */
#include "forge.h"
#include "replay/notes.h"

#include <math.h>

enum { MANY_LINES = 5000 };

static recording record_notes(void)
{
    static ls_line many[MANY_LINES];
    for (uint32_t i = 0; i < MANY_LINES; ++i) many[i] = (ls_line){{(float)i, 0, 0}, {0, 1, 0.25f}, i};
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    EXPECT_OK(ls_recorder_game_hash(recorder, "score", UINT64_C(0x0102030405060708)));
    EXPECT_OK(ls_recorder_game_hash(recorder, "a\x1b[i", 0));
    EXPECT_OK(ls_recorder_lines(recorder, ls_position_from_doubles(1e8, 0, 0), many, MANY_LINES));
    EXPECT_OK(ls_recorder_lines(recorder, ls_position_from_doubles(1e8, 2, -3), many, 1));
    EXPECT_OK(ls_world_step(world));
    EXPECT_OK(ls_world_step(world));
    EXPECT_OK(ls_recorder_game_hash(recorder, "last", 9));
    ls_world_destroy(world);
    return finish_recording(recorder);
}

START_TEST(game_hashes_come_back_with_their_step)
{
    const recording made = record_notes();
    ck_assert_uint_eq(verified(made).game_hashes, 3);
    ls_replay *replay = open_recording(made, NULL);
    ls_player *player = player_of(replay);
    uint64_t hash = 0;
    ck_assert_uint_eq(upcoming(player).game_hash_count, 2);
    ck_assert_str_eq(ls_player_game_hash(player, 0, &hash), "score");
    ck_assert_uint_eq(hash, UINT64_C(0x0102030405060708));
    ck_assert_str_eq(ls_player_game_hash(player, 1, NULL), "a?[i");
    EXPECT_OK(ls_player_step(player, NULL));
    ck_assert_ptr_null(ls_player_game_hash(player, 0, &hash));
    EXPECT_OK(ls_player_step(player, NULL));
    ck_assert_str_eq(ls_player_game_hash(player, 0, &hash), "last");
    ls_player_destroy(player);
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

START_TEST(lines_far_from_the_origin_come_back_precisely_about_the_camera)
{
    static ls_line lines[MANY_LINES + 2];
    const recording made = record_notes();
    ls_replay *replay = open_recording(made, NULL);
    ls_player *player = player_of(replay);
    const ls_position camera = ls_position_from_doubles(1e8 - 0.5, 0, 0);
    ck_assert_uint_eq(upcoming(player).line_count, MANY_LINES + 1);
    ck_assert_uint_eq(ls_player_lines(player, camera, lines, 3000), MANY_LINES + 1);
    ck_assert(lines[2999].color == 2999 && lines[3000].color == 0);
    ls_player_lines(player, camera, lines, MANY_LINES + 2);
    for (uint32_t i = 0; i < MANY_LINES; ++i)
        EXPECT(lines[i].from.x == (float)i + 0.5f && lines[i].to.z == 0.25f && lines[i].color == i);
    const ls_vec3 last = lines[MANY_LINES].to;
    ck_assert(last.x == 0.5f && last.y == 3 && last.z == -2.75f);
    EXPECT_OK(ls_player_step(player, NULL));
    ck_assert_uint_eq(ls_player_lines(player, camera, lines, MANY_LINES), 0);
    ls_player_destroy(player);
    ls_replay_close(replay);
    free(made.bytes);
}
END_TEST

START_TEST(a_bad_note_is_refused_and_the_recording_goes_on)
{
    char name[LS_MAX_NAME_BYTES + 2] = "";
    memset(name, 'x', LS_MAX_NAME_BYTES + 1);
    const ls_line lines[] = {{.color = 1}, {.to.y = NAN}};
    ls_world *world = game_create();
    ls_recorder *recorder = start_recording(world, ls_recorder_default());
    ck_assert_int_eq(ls_recorder_game_hash(recorder, name, 1), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_recorder_game_hash(recorder, "", 1), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_recorder_game_hash(recorder, NULL, 1), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_recorder_lines(recorder, (ls_position){0}, lines, 2), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_recorder_lines(recorder, (ls_position){0}, NULL, 1), LS_ERROR_INVALID);
    EXPECT_OK(ls_recorder_game_hash(recorder, name + 1, 1));
    ls_world_destroy(world);
    const recording made = finish_recording(recorder);
    ck_assert(verified(made).game_hashes == 1 && verified(made).line_bytes == 0);
    free(made.bytes);
}
END_TEST

static const struct {
    uint32_t kind, size;
    unsigned char fill;
} malformed[] = {{LS_KIND_GAME_HASH, 7, 'a'},
                 {LS_KIND_GAME_HASH, LS_GAME_HASH_SIZE, 'a'},
                 {LS_KIND_GAME_HASH, LS_GAME_HASH_SIZE + LS_MAX_NAME_BYTES + 1, 'a'},
                 {LS_KIND_LINES, LS_LINES_ORIGIN_SIZE - 1, 0},
                 {LS_KIND_LINES, LS_LINES_ORIGIN_SIZE + LS_LINE_SIZE + 4, 0},
                 {LS_KIND_LINES, LS_LINES_ORIGIN_SIZE + LS_LINE_SIZE, 0xff}};

static void add_malformed(void *which, uint32_t kind, ls_writer *encoded)
{
    const int i = *(int *)which;
    if (kind != LS_KIND_HASH) return;
    ls_write_varint(encoded, malformed[i].kind);
    ls_write_varint(encoded, malformed[i].size);
    memset(ls_write_space(encoded, malformed[i].size), malformed[i].fill, malformed[i].size);
}

START_TEST(a_malformed_note_is_damage)
{
    const recording made = record_game(ls_recorder_default(), 0, 2), forged = forge(made, add_malformed, &_i);
    ck_assert_int_eq(verify_bytes(forged.bytes, forged.size, NULL), LS_ERROR_DAMAGED);
    free(made.bytes);
    free(forged.bytes);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, game_hashes_come_back_with_their_step);
    tcase_add_test(tests, lines_far_from_the_origin_come_back_precisely_about_the_camera);
    tcase_add_test(tests, a_bad_note_is_refused_and_the_recording_goes_on);
    tcase_add_loop_test(tests, a_malformed_note_is_damage, 0, LS_COUNT_OF(malformed));
}
