/* What log, check and extract make of vehicles. */
#include "support/vehicles.h"
#include "tape.h"

enum { ROAD = 1, RAFT, CAR, NEIGHBOUR, STRANGER };

static tape t;
static caught out;

static void add_named_car(uint64_t key, const char *name, double x, double y)
{
    ls_body_def def = body_at(LS_BODY_DYNAMIC, x, y, 0);
    def.key = key;
    def.name = name;
    add_preset(t.world, LS_PRESET_CAR, 0, def);
}

/* Two cars park on a raft and a third on the road. One drives off, and then the road goes. */
static ls_replay *record(void)
{
    t.world = new_world();
    add_named(t.world, ROAD, "road", body_at(LS_BODY_STATIC, 0, -1, 0), ls_shape_box(60, 1, 60));
    add_named(t.world, RAFT, "raft", body_at(LS_BODY_DYNAMIC, 0, 0.05, 0), ls_shape_box(4, 0.05f, 4));
    add_named_car(CAR, "car", -2, 0.1);
    add_named_car(NEIGHBOUR, "neighbour", 2, 0.1);
    add_named_car(STRANGER, "stranger", 30, 0);
    tape_start(&t, t.world);
    run_steps(t.world, 120);
    GIVE_INPUT(t.world, (ls_body){NEIGHBOUR}, .throttle = 1);
    run_steps(t.world, 200);
    must(ls_body_destroy(t.world, (ls_body){ROAD}));
    run_steps(t.world, 40);
    return tape_stop(&t);
}

START_TEST(the_log_tells_the_gear_the_ground_and_the_inputs)
{
    ls_log_def def = ls_log_default();
    def.body.key = NEIGHBOUR;
    const ls_sink sink = sink_into(&out);
    must(ls_replay_log(record(), NULL, &def, &sink, NULL));
    EXPECT_TEXT(out.bytes, "gear 1 at 900 rpm, 4 of 4 wheels down on body 2 \"raft\"");
    EXPECT_TEXT(out.bytes, "vehicle_set_input body=4 throttle=1");
    EXPECT_TEXT(out.bytes, "0 of 4 wheels down");
    sink_into(&out);
    tape_free(&t);
}
END_TEST

/* The library compares every body of the extract with the original at every step. */
START_TEST(an_extract_keeps_the_ground_and_those_that_shared_it)
{
    static const uint32_t kept[] = {4, 4, 4, 2};
    ls_replay *replay = record();
    for (uint64_t from = 0; from < 200; from += 100) {
        const ls_playback playback = range_of(from, UINT64_MAX);
        const ls_sink sink = sink_into(&out);
        ls_extraction done = {.size = sizeof done};
        ls_error error;
        ck_assert_msg(ls_replay_extract(replay, &playback, (ls_body){RAFT + _i}, &sink, &done, &error) == LS_OK, "%s",
                      error.message);
        ck_assert_uint_eq(done.bodies, kept[_i]);
    }
    sink_into(&out);
    tape_free(&t);
}
END_TEST

static void keep(void *last, const ls_incident *incident)
{
    if (incident->kind == LS_INCIDENT_LOST_SUPPORT) *(ls_incident *)last = *incident;
}

START_TEST(check_blames_a_fall_on_the_command_that_took_the_road)
{
    ls_incident last = {0};
    ls_check_def def = ls_check_default();
    def.body.key = _i ? STRANGER : NEIGHBOUR;
    def.report = keep;
    def.context = &last;
    must(ls_replay_check(record(), NULL, &def, NULL));
    ck_assert_uint_eq(last.step, 320);
    EXPECT_TEXT(last.text, "falls from body 1 \"road\"");
    EXPECT_TEXT(last.cause, "body_destroy");
    tape_free(&t);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_log_tells_the_gear_the_ground_and_the_inputs);
    tcase_add_loop_test(tests, an_extract_keeps_the_ground_and_those_that_shared_it, 0, 4);
    tcase_add_loop_test(tests, check_blames_a_fall_on_the_command_that_took_the_road, 0, 2);
}
