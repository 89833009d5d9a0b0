#include "support/test_heap.h"
#include "tape.h"

#include <math.h>

static tape t;
static caught out;
static const ls_body crate = {2};

/* A crate falls from 2 m and sleeps; a ball hangs from a joint that is broken; the floor goes in step 100. */
static void record(void)
{
    ls_world *world = new_world();
    ls_shape_def cube = unit_cube();
    cube.flags = LS_SHAPE_HIT_EVENTS;
    const ls_body floor = add_named(world, 1, "floor", body_at(LS_BODY_STATIC, 0, -1, 0), ls_shape_box(9, 1, 9));
    add_named(world, 2, "=HYPERLINK(\"x\"),\n", body_at(LS_BODY_DYNAMIC, 0, 2, 0), cube);
    tape_start(&t, world);
    run_steps(world, 10);
    ls_joint_def rope =
        ls_joint_ball(floor, add_named(world, 3, "twin", body_at(LS_BODY_DYNAMIC, 20, 0, 0), ls_shape_sphere(1)));
    rope.key = 7;
    must(ls_joint_def_place(world, &rope, ls_position_from_doubles(20, 2, 0), (ls_vec3){1, 0, 0}));
    must(ls_joint_create(world, &rope, NULL));
    add_named(world, 4, "twin", body_at(LS_BODY_STATIC, 30, 0, 0), ls_shape_sphere(2));
    add_named(world, 5, "3", body_at(LS_BODY_STATIC, 40, 0, 0), ls_shape_sphere(3));
    add_named(world, 6, "42", body_at(LS_BODY_STATIC, 50, 0, 0), ls_shape_plane());
    must(ls_body_destroy(world, (ls_body){6}));
    run_steps(world, 10);
    must(ls_joint_set_strength(world, (ls_joint){7}, 1, LS_UNLIMITED));
    run_steps(world, 80);
    must(ls_recorder_mark(t.recorder, "boom"));
    must(ls_body_destroy(world, floor));
    run_steps(world, 5);
    ls_snapshot *saved = NULL;
    must(ls_world_save(world, &saved));
    must(ls_body_set_velocity(world, crate, (ls_vec3){77, 0, 0}));
    run_steps(world, 10);
    must(ls_world_restore(world, saved));
    run_steps(world, 5);
    ls_snapshot_destroy(saved);
    tape_stop(&t);
}

static void finish(void)
{
    tape_free(&t);
    sink_into(&out);
}

START_TEST(a_name_stands_for_a_key)
{
    static const struct {
        const char *text, *message;
        uint64_t key;
    } cases[] = {{"floor", NULL, 1},
                 {"4", NULL, 4},
                 {"3", NULL, 3},
                 {"42", NULL, 6},
                 {"twin", "give a key: 3 (from step 10), 4 (from step 10)", 0},
                 {"FLO", "one is named \"floor\"", 0},
                 {"9", "no body has the key 9", 0},
                 {"18446744073709551617", "no body is named", 0},
                 {"\033[2J", "no body is named \"?[2J\"", 0}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; ++i) {
        ls_body body = {0};
        ls_error error;
        ck_assert_int_eq(ls_replay_find_body(t.replay, cases[i].text, &body, &error) == LS_OK, !cases[i].message);
        ck_assert_uint_eq(body.key, cases[i].key);
        if (cases[i].message) EXPECT_TEXT(error.message, cases[i].message);
    }
}

static ls_result log_of(uint64_t body, uint64_t shape, uint64_t joint, ls_playback playback)
{
    const ls_log_def def = {sizeof def, 50, {body}, shape, {joint}};
    const ls_sink sink = sink_into(&out);
    return ls_replay_log(t.replay, &playback, &def, &sink, NULL);
}

static void expect_in_order(const char *const *parts)
{
    for (const char *at = out.bytes; *parts; at = strstr(at, *parts++)) EXPECT_TEXT(at, *parts);
}

START_TEST(a_log_tells_an_objects_story_in_order)
{
    must(log_of(2, 0, 0, ls_playback_default()));
    /* It falls 1.5 m in 0.553 s, and lands at 5.4 m/s. */
    expect_in_order((const char *[]){"state    0  awake at (0.000, 2.000, 0.000)", "touches body 1 \"floor\"",
                                     "event: hit with body 1 \"floor\"", "5.4", "falls asleep",
                                     "state  100  asleep at (0.000, 0.500, ", "step   100  mark: boom",
                                     "step   100  command: body_destroy body=1", "leaves body 1 \"floor\"", "wakes",
                                     "velocity=(77, 0, 0)", "state  105  is restored", "state  110  awake", NULL});
    ck_assert(!strstr(out.bytes, "joint") && !strstr(out.bytes, "state    1 "));
    must(log_of(0, 0, 7, ls_playback_default()));
    expect_in_order((const char *[]){"step    10  command: joint_create joint=7 body_a=1 body_b=3", "holding",
                                     "step    20  event: joint_break of joint 7", "state   50  broken",
                                     "body_destroy body=1", "state  101  gone", NULL});
    must(log_of(3, 1, 0, range_of(5, 20)));
    ck_assert_str_eq(out.bytes, "step    10  command: shape_create body=3 number=1 type=0 radius=1\n"
                                "state   11  has type=0 radius=1\n");
    ck_assert_int_eq(log_of(3, 0, 0, range_of(0, 10)), LS_ERROR_NOT_FOUND);
    ck_assert_int_eq(log_of(2, 2, 0, range_of(0, 10)), LS_ERROR_NOT_FOUND);
    ck_assert_int_eq(log_of(2, 0, 7, range_of(0, 10)), LS_ERROR_INVALID);
    ck_assert_uint_eq(out.size, 0);
}

static ls_result csv_of(const char *section, const char *fields, ls_playback playback, ls_error *error)
{
    const ls_export_def def = {sizeof def, 1, &crate, NULL, 1, 0, section, fields};
    const ls_sink sink = sink_into(&out);
    return ls_replay_export_csv(t.replay, &playback, &def, &sink, error);
}

START_TEST(csv_has_each_kept_state_once_with_exact_numbers_and_harmless_names)
{
    ls_playback shifted = range_of(0, 0);
    shifted.origin = ls_position_from_doubles(0, 0.5, 0);
    must(csv_of(NULL, "position.y,mass,key", shifted, NULL));
    ck_assert_str_eq(out.bytes, "state,key,name,position.y,mass\n0,2,\"'=HYPERLINK(\"\"x\"\"),?\",1.5,1000\n");
    must(csv_of("names", NULL, shifted, NULL));
    EXPECT_TEXT(out.bytes, "0,2,\"'=HYPERLINK");

    must(csv_of(NULL, "velocity", ls_playback_default(), NULL));
    uint64_t state = 0;
    float last = 0;
    for (char *row = strchr(out.bytes, '\n') + 1; *row; row = strchr(row, '\n') + 1) {
        ck_assert_uint_eq(strtoull(row, NULL, 10), state++);
        ck_assert(fabsf(strtof(strstr(row, "?\",") + 3, &row)) < 1);
        last = strtof(row + 1, NULL);
    }
    ck_assert_uint_eq(state, 111);
    ck_assert_float_eq(last, state_of(t.world, crate).velocity.y);

    must(csv_of("contacts", "point_count", range_of(90, 90), NULL));
    ck_assert_str_eq(out.bytes, "state,body_a,body_b,shape_a,shape_b,part,point_count\n90,1,2,1,1,0,4\n");
    ls_error error;
    ck_assert_int_eq(csv_of(NULL, "mass,speed", shifted, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "no field \"speed\"; they have key position");
    EXPECT_TEXT(error.message, "simulated");
    ck_assert_int_eq(csv_of("boxes", NULL, shifted, NULL), LS_ERROR_INVALID);
}

static void catch_incident(void *context, const ls_incident *incident)
{
    catch_bytes(context, incident->text, strlen(incident->text));
}

static ls_result run_tool(int tool, ls_replay *replay, caught *to)
{
    const ls_playback playback = range_of(95, 110);
    const ls_sink sink = sink_into(to);
    ls_check_def check = ls_check_default();
    check.speed = 50;
    check.report = catch_incident;
    check.context = to;
    ls_log_def log = ls_log_default();
    log.body = crate;
    switch (tool) {
    case 0: return ls_replay_extract(replay, &playback, crate, &sink, NULL, NULL);
    case 1: return ls_replay_check(replay, &playback, &check, NULL);
    case 2: return ls_replay_log(replay, &playback, &log, &sink, NULL);
    case 3: return ls_replay_export_csv(replay, &playback, NULL, &sink, NULL);
    default: return ls_replay_export_gltf(replay, &playback, NULL, &sink, NULL);
    }
}

START_TEST(each_refused_allocation_is_an_error_and_leaks_nothing)
{
    caught whole = {0};
    must(run_tool(_i, t.replay, &whole));
    ck_assert_uint_gt(whole.size, 0);
    for (uint64_t refused = 1;; ++refused) {
        test_heap heap = {.refuse_call = refused, .fill = 0xa5};
        const ls_allocator allocator = allocator_of(&heap);
        ls_replay *replay = NULL;
        ls_result result = ls_replay_open_memory(t.file.bytes, t.file.size, "tape", &allocator, &replay, NULL);
        if (result == LS_OK) result = run_tool(_i, replay, &out);
        ls_replay_close(replay);
        const bool is_whole =
            result == LS_OK && out.size == whole.size && memcmp(out.bytes, whole.bytes, out.size) == 0;
        ck_assert_msg(heap.bytes == 0 && (is_whole || result == LS_ERROR_MEMORY), "call %d gave %d", (int)refused,
                      result);
        if (!has_refused(&heap)) break;
    }
    free(whole.bytes);
}

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, record, finish);
    tcase_add_test(tests, a_name_stands_for_a_key);
    tcase_add_test(tests, a_log_tells_an_objects_story_in_order);
    tcase_add_test(tests, csv_has_each_kept_state_once_with_exact_numbers_and_harmless_names);
    tcase_add_loop_test(tests, each_refused_allocation_is_an_error_and_leaks_nothing, 0, 5);
}
