/* What log, check and extract make of pieces, which no command creates. */
#include "support/breakables.h"
#include "tape.h"

#include <inttypes.h>
#include <stdio.h>

enum { WALL = 1 };

static tape t;
static caught out;
static ls_body piece;

/* A ball shatters a wall, from whose top corner a weight hangs. */
static ls_replay *record(void)
{
    ls_body pieces[2];
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    const ls_body wall = add_wall(world, WALL, 0, of_toughness(1000));
    join_at(world, wall, add_dynamic(world, ls_shape_sphere(0.1f), 2.3, 2.5, 0), 1.9, 2.9, 0);
    tape_start(&t, world);
    shoot_ball(world, (spot){0, 1.5, -1}, (ls_vec3){0, 0, 30}, 300);
    run_steps(world, 20);
    ck_assert_uint_gt(ls_destructible_pieces(world, wall, pieces, 2), 30);
    piece = pieces[1];
    return tape_stop(&t);
}

START_TEST(a_piece_is_found_by_its_key_logged_and_extracted)
{
    ls_replay *replay = record();
    ls_log_def def = ls_log_default();
    char key[24];
    (void)snprintf(key, sizeof key, "%" PRIu64, piece.key);
    must(ls_replay_find_body(replay, key, &def.body, NULL));
    ls_sink sink = sink_into(&out);
    must(ls_replay_log(replay, NULL, &def, &sink, NULL));
    EXPECT_TEXT(out.bytes, "event: split of body");
    EXPECT_TEXT(out.bytes, "chunks of body 1");
    sink = sink_into(&out);
    ls_extraction done = {.size = sizeof done};
    ls_error error;
    ck_assert_msg(ls_replay_extract(replay, NULL, piece, &sink, &done, &error) == LS_OK, "%s", error.message);
    def.body.key += LS_MAX_CHUNKS;
    ck_assert_int_eq(ls_replay_log(replay, NULL, &def, &sink, NULL), LS_ERROR_NOT_FOUND);
    sink_into(&out);
    tape_free(&t);
}
END_TEST

static void count_explosions(void *count, const ls_incident *incident)
{
    *(int *)count += incident->kind == LS_INCIDENT_EXPLOSION;
}

START_TEST(what_flies_from_a_blow_is_no_explosion)
{
    int explosions = 0;
    ls_check_def def = ls_check_default();
    def.report = count_explosions;
    def.context = &explosions;
    must(ls_replay_check(record(), NULL, &def, NULL));
    ck_assert_int_eq(explosions, 0);
    tape_free(&t);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_piece_is_found_by_its_key_logged_and_extracted);
    tcase_add_test(tests, what_flies_from_a_blow_is_no_explosion);
}
