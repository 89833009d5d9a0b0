#include "support/expect.h"
#include "support/subjects.h"
#include "support/worlds.h"

#include <math.h>
#include <string.h>

static ls_world *world;
static ls_shape ground, crate;
static ls_contact contacts[16];

static void set_up(void)
{
    ls_shape_def cube = unit_cube();
    cube.flags = LS_SHAPE_CONTACT_EVENTS | LS_SHAPE_HIT_EVENTS;
    world = new_world();
    ground = (ls_shape){add_floor(world, 0.6f), 1};
    crate = (ls_shape){add_dynamic(world, cube, 0, 0.5, 0), 1};
}

static void tear_down(void)
{
    ls_world_destroy(world);
}

static uint32_t list(const ls_body *bodies, uint32_t body_count)
{
    uint32_t count;
    must(ls_world_contacts(world, bodies, body_count, contacts, 16, &count));
    return count;
}

static uint32_t events_of(uint32_t type)
{
    uint32_t count;
    ls_world_events(world, type, &count);
    return count;
}

START_TEST(a_split_step_with_no_edits_gives_the_bits_of_a_whole_one)
{
    chaos source = chaos_create(5);
    ls_world *whole = new_world(), *split = new_world();
    for (uint32_t step = 0, count; step < 300; ++step) {
        chaos_apply(&source, whole);
        chaos_apply(&source, split);
        EXPECT(ls_world_step(whole) == LS_OK && ls_world_collide(split) == LS_OK);
        EXPECT(ls_world_contacts(split, NULL, 0, contacts, 16, &count) == LS_OK && ls_world_solve(split) == LS_OK);
        EXPECT(ls_world_hash(whole) == ls_world_hash(split));
    }
    ls_world_destroy(whole);
    ls_world_destroy(split);
    chaos_destroy(&source);
}
END_TEST

START_TEST(contacts_are_listed_once_each_in_key_order)
{
    const ls_body top = add_dynamic(world, unit_cube(), 0, 1.5, 0), aside = add_dynamic(world, unit_cube(), 5, 0.5, 0);
    must(ls_world_collide(world));
    ck_assert_uint_eq(list(NULL, 0), 3);
    ck_assert(contacts[0].b.body.key == crate.body.key && contacts[1].b.body.key == aside.key &&
              contacts[2].a.body.key == crate.body.key && contacts[2].b.body.key == top.key);
    ck_assert_uint_eq(list((ls_body[]){top, crate.body}, 2), 2);
    ck_assert(contacts[1].b.body.key == top.key && contacts[1].point_count == 4 && contacts[1].normal.y > 0.9999f);
    ck_assert_float_eq_tol(contacts[1].friction, 0.6f, 1e-6f);
}
END_TEST

/* It moves too little for its manifold to be found again. */
START_TEST(a_contact_gives_its_points_and_separations_as_the_bodies_now_stand)
{
    const ls_body ball = add_dynamic(world, ls_shape_sphere(1), 5, 1.015, 0);
    for (int step = 0; step < 3; ++step) {
        must(ls_world_collide(world));
        ck_assert_uint_eq(list(&ball, 1), 1);
        const double gap = position_of(world, ball).y - 1;
        const ls_vec3 point = ls_position_difference(contacts[0].points[0], (ls_position){0, 0, 0});
        ck_assert_double_eq_tol(contacts[0].separations[0], gap, 1e-5);
        ck_assert_double_lt(distance_between(spot_of(point), (spot){5, gap / 2, 0}), 1e-5);
        ck_assert(contacts[0].a.body.key == ball.key && contacts[0].normal.y < -0.9999f);
        must(ls_world_solve(world));
    }
}
END_TEST

START_TEST(a_disabled_pair_falls_freely_through_with_no_events)
{
    const float speed = _i ? 150 : 3;
    must(ls_body_set_pose(world, crate.body, ls_position_from_doubles(0, 1, 0), (ls_quat){0, 0, 0, 1}));
    must(ls_body_set_velocity(world, crate.body, (ls_vec3){0, -speed, 0}));
    for (int step = 0; step < 60; ++step) {
        must(ls_world_collide(world));
        must(ls_contact_disable(world, _i ? (ls_shape){ground.body, 0} : ground, crate));
        ck_assert_uint_eq(list(NULL, 0), 0);
        must(ls_world_solve(world));
        ck_assert_uint_eq(events_of(LS_EVENT_CONTACT_BEGIN) + events_of(LS_EVENT_HIT), 0);
    }
    ck_assert_double_eq_tol(state_of(world, crate.body).velocity.y, -speed - GRAVITY, 1e-2);
    ck_assert_double_eq_tol(position_of(world, crate.body).y, 1 - speed - GRAVITY / 2, 0.1);
}
END_TEST

START_TEST(a_disabled_contact_ends_and_is_back_in_the_next_step)
{
    run_steps(world, 10);
    must(ls_world_collide(world));
    must(ls_contact_disable(world, crate, ground));
    must(ls_world_solve(world));
    ck_assert_uint_eq(events_of(LS_EVENT_CONTACT_END), 1);
    ck_assert_double_eq_tol(state_of(world, crate.body).velocity.y, -GRAVITY / 60, 1e-3);
    run_steps(world, 1);
    ck_assert_uint_eq(events_of(LS_EVENT_CONTACT_BEGIN), 1);
    run_steps(world, 60);
    ck_assert_double_eq_tol(position_of(world, crate.body).y, 0.5, 1e-3);
}
END_TEST

START_TEST(an_edited_friction_slows_a_crate_by_mu_g_for_those_steps_alone)
{
    must(ls_body_set_velocity(world, crate.body, (ls_vec3){5, 0, 0}));
    for (int step = 0; step < 30; ++step) {
        must(ls_world_collide(world));
        must(ls_contact_set_material(world, crate, ground, 0, 0.1f, 0));
        must(ls_world_solve(world));
    }
    ck_assert_double_eq_tol(state_of(world, crate.body).velocity.x, 5 - 0.1 * GRAVITY / 2, 0.02);
    run_steps(world, 30);
    ck_assert_double_eq_tol(state_of(world, crate.body).velocity.x, 5 - 0.7 * GRAVITY / 2, 0.05);
}
END_TEST

START_TEST(an_edited_restitution_gives_that_share_of_the_speed_back)
{
    const ls_shape ball = {add_dynamic(world, ls_shape_sphere(0.5f), 5, 0.5, 0), 1};
    must(ls_body_set_velocity(world, ball.body, (ls_vec3){0, -8, 0}));
    must(ls_world_collide(world));
    must(ls_contact_set_material(world, ground, ball, 0, 0, 0.5f));
    must(ls_world_solve(world));
    ck_assert_double_eq_tol(state_of(world, ball.body).velocity.y, 4, GRAVITY / 60);
}
END_TEST

START_TEST(a_surface_velocity_carries_b_over_a)
{
    must(ls_body_set_pose(world, ground.body, state_of(world, ground.body).position, (ls_quat){0, 1, 0, 2}));
    for (int step = 0; step < 60; ++step) {
        must(ls_world_collide(world));
        must(_i ? ls_contact_set_surface_velocity(world, crate, ground, 0, (ls_vec3){-1, 0, 2})
                : ls_contact_set_surface_velocity(world, ground, crate, 0, (ls_vec3){1, 0, -2}));
        must(ls_world_solve(world));
    }
    ck_assert_double_lt(distance_between(spot_of(state_of(world, crate.body).velocity), (spot){1, 0, -2}), 0.01);
    run_steps(world, 60);
    ck_assert_double_lt(length_of(state_of(world, crate.body).velocity), 0.01);
}
END_TEST

START_TEST(what_belongs_to_another_phase_or_names_no_contact_is_refused)
{
    ls_snapshot *snapshot = NULL;
    ls_recorder *recorder = NULL;
    ck_assert_int_eq(ls_contact_disable(world, crate, ground), LS_ERROR_INVALID);
    ck_assert_ptr_nonnull(strstr(ls_world_error(world), "ls_world_collide"));
    ck_assert_int_eq(ls_world_solve(world), LS_ERROR_INVALID);
    must(ls_world_collide(world));
    const ls_result busy[] = {ls_world_step(world),
                              ls_world_collide(world),
                              ls_world_step_begin(world),
                              ls_world_save(world, &snapshot),
                              ls_world_serialize(world, contacts, sizeof contacts),
                              ls_world_rebuild(world),
                              ls_recorder_open_memory(world, NULL, &recorder),
                              ls_body_destroy(world, crate.body)};
    for (size_t i = 0; i < sizeof busy / sizeof *busy; ++i) ck_assert_int_eq(busy[i], LS_ERROR_BUSY);
    ck_assert_uint_eq(ls_world_hash(world), 0);
    ck_assert_int_eq(ls_contact_disable(world, crate, crate), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_contact_disable(world, crate, (ls_shape){ground.body, 2}), LS_ERROR_NOT_FOUND);
    ck_assert_int_eq(ls_contact_set_material(world, crate, ground, 1, 0, 0), LS_ERROR_NOT_FOUND);
    ck_assert_int_eq(ls_contact_set_material(world, crate, ground, 0, NAN, 0), LS_ERROR_INVALID);
    must(ls_world_solve(world));
}
END_TEST

START_TEST(edits_and_abandoned_steps_replay_without_the_game)
{
    subject s = subject_named("chaos 1");
    ls_world *played = subject_start(&s, NULL);
    ls_recorder_def def = ls_recorder_default();
    def.mode = (uint32_t)_i;
    ls_recorder *recorder;
    ls_snapshot *snapshot = NULL;
    must(ls_recorder_open_memory(played, &def, &recorder));
    for (uint32_t step = 0, count; step < 150; ++step) {
        if (step % 10 == 9) {
            must(ls_world_save(played, &snapshot));
            must(ls_world_collide(played));
            must(ls_world_contacts(played, NULL, 0, contacts, 1, &count));
            if (count) must(ls_contact_disable(played, contacts[0].a, contacts[0].b));
            must(ls_world_restore(played, snapshot));
        }
        subject_step(&s, played);
    }
    if (def.mode == LS_RECORD_CONFIRMED) must(ls_recorder_confirm(recorder, 150));
    must(ls_recorder_finish(recorder, NULL));
    size_t size;
    const void *bytes = ls_recorder_bytes(recorder, &size);
    ls_replay *replay;
    ls_error error = {0};
    ls_replay_info info = {.size = sizeof info};
    must(ls_replay_open_memory(bytes, size, "edits", NULL, &replay, NULL));
    must(ls_replay_get_info(replay, &info));
    ck_assert_uint_eq(info.last_step, 150);
    ck_assert_msg(ls_replay_verify(replay, NULL, NULL, NULL, &error) == LS_OK, "%s", error.message);
    ls_replay_close(replay);
    ls_recorder_close(recorder);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(played);
    subject_close(&s);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_split_step_with_no_edits_gives_the_bits_of_a_whole_one);
    tcase_add_test(tests, contacts_are_listed_once_each_in_key_order);
    tcase_add_test(tests, a_contact_gives_its_points_and_separations_as_the_bodies_now_stand);
    tcase_add_loop_test(tests, a_disabled_pair_falls_freely_through_with_no_events, 0, 2);
    tcase_add_test(tests, a_disabled_contact_ends_and_is_back_in_the_next_step);
    tcase_add_test(tests, an_edited_friction_slows_a_crate_by_mu_g_for_those_steps_alone);
    tcase_add_test(tests, an_edited_restitution_gives_that_share_of_the_speed_back);
    tcase_add_loop_test(tests, a_surface_velocity_carries_b_over_a, 0, 2);
    tcase_add_test(tests, what_belongs_to_another_phase_or_names_no_contact_is_refused);
    tcase_add_loop_test(tests, edits_and_abandoned_steps_replay_without_the_game, 0, 2);
}
