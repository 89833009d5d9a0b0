/* What log, check and extract make of articulations and ragdolls. */
#include "support/linkages.h"
#include "tape.h"

enum { FLOOR = 1, BOOM, JIB, HOOK, SLEEPER, DOLL = 7 };

static tape t;
static caught out;

/* Two ragdolls fall far apart, and an arm is swung over a sleeper that it passes through. */
static ls_replay *record(void)
{
    t.world = new_world();
    ls_body parent = add_named(t.world, FLOOR, "floor", body_at(LS_BODY_STATIC, 0, -1, 0), ls_shape_box(60, 1, 60));
    ls_joint joints[3];
    for (int i = 0; i < 3; ++i) {
        ls_shape_def box = ls_shape_box(0.5f, 0.1f, 0.1f);
        box.mask = 1;
        const ls_body link = add_named(t.world, BOOM + (uint64_t)i, (const char *[]){"boom", "jib", "hook"}[i],
                                       body_at(LS_BODY_DYNAMIC, i + 0.5, 0.3, 0), box);
        joints[i] = add_link(t.world, LS_JOINT_HINGE, parent, link, (spot){i, 0.3, 0}, Y_AXIS);
        parent = link;
    }
    ls_shape_def ball = ls_shape_sphere(0.3f);
    ball.category = 2;
    add_named(t.world, SLEEPER, "sleeper", body_at(LS_BODY_DYNAMIC, 0, 0.3, -2.6), ball);
    for (uint32_t kind = 0; kind < 2; ++kind)
        add_humanoid(t.world, kind, DOLL + kind, (spot){10 + 10 * kind, 0.5, 0}, (ls_quat){0.3f, 0, 0, 1},
                     (ls_vec3){0, -5, 0});
    tape_start(&t, t.world);
    run_steps(t.world, 60);
    must(ls_link_set_position(t.world, joints[0], (ls_vec3){(float)PI / 2, 0, 0}));
    run_steps(t.world, 20);
    must(ls_ragdoll_destroy(t.world, (ls_ragdoll){DOLL}));
    must(ls_link_set_speed(t.world, joints[2], (ls_vec3){100, 0, 0}));
    run_steps(t.world, 10);
    return tape_stop(&t);
}

START_TEST(the_log_names_a_links_parent_and_a_bones_ragdoll)
{
    ls_log_def def = ls_log_default();
    def.body = _i ? ls_ragdoll_body((ls_ragdoll){DOLL}, LS_BONE_HEAD) : (ls_body){BOOM};
    const ls_sink sink = sink_into(&out);
    must(ls_replay_log(record(), NULL, &def, &sink, NULL));
    EXPECT_TEXT(out.bytes, _i ? "bone 3 of ragdoll 7" : "a link of body 1 \"floor\"");
    EXPECT_TEXT(out.bytes, _i ? "body_destroy" : "link_set_position");
    sink_into(&out);
    tape_free(&t);
}
END_TEST

/* The library compares every body of the extract with the original at every step. */
START_TEST(an_extract_keeps_the_whole_tree_and_what_woke_it)
{
    const ls_body chosen[] = {
        {HOOK}, {SLEEPER}, ls_ragdoll_body((ls_ragdoll){DOLL}, 3), ls_ragdoll_body((ls_ragdoll){DOLL + 1}, 5)};
    const ls_sink sink = sink_into(&out);
    ls_extraction done = {.size = sizeof done};
    ls_error error;
    ck_assert_msg(ls_replay_extract(record(), NULL, chosen[_i], &sink, &done, &error) == LS_OK, "%s", error.message);
    ck_assert_uint_eq(done.bodies, ((uint32_t[]){4, 5, 15, 15})[_i]);
    sink_into(&out);
    tape_free(&t);
}
END_TEST

static void keep(void *last, const ls_incident *incident)
{
    ck_assert_uint_eq(incident->step, 80);
    *(ls_incident *)last = *incident;
}

START_TEST(check_passes_the_falls_and_blames_a_speed_on_its_command)
{
    ls_incident last = {0};
    ls_check_def def = ls_check_default();
    def.speed = 30;
    def.report = keep;
    def.context = &last;
    must(ls_replay_check(record(), NULL, &def, NULL));
    EXPECT_TEXT(last.text, "hook");
    EXPECT_TEXT(last.cause, "link_set_speed");
    tape_free(&t);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_log_names_a_links_parent_and_a_bones_ragdoll, 0, 2);
    tcase_add_loop_test(tests, an_extract_keeps_the_whole_tree_and_what_woke_it, 0, 4);
    tcase_add_test(tests, check_passes_the_falls_and_blames_a_speed_on_its_command);
}
