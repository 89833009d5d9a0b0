#include "support/worlds.h"

#include <math.h>
#include <string.h>

enum { TYPES = LS_EVENT_JOINT_BREAK + 1 };

/* How many of each type there were, the last of each, and its step. */
typedef struct journal {
    uint32_t counts[TYPES];
    ls_event last[TYPES];
    uint64_t steps[TYPES];
} journal;

static journal watch(ls_world *world, int steps)
{
    journal seen = {0};
    for (int step = 0; step < steps; ++step) {
        run_steps(world, 1);
        for (uint32_t type = 0, count; type < TYPES; ++type) {
            const ls_event *events = ls_world_events(world, type, &count);
            if (!events) continue;
            seen.counts[type] += count;
            seen.last[type] = events[count - 1];
            seen.steps[type] = ls_world_step_number(world);
        }
    }
    return seen;
}

static ls_shape_def flagged(ls_shape_def shape, uint32_t flags)
{
    shape.flags = flags;
    return shape;
}

START_TEST(a_landing_is_one_begin_and_one_hit_with_its_speed_and_impulse_and_a_jump_is_one_end)
{
    ls_world *world = new_world();
    const ls_body floor = add_floor(world, 0.6f);
    const ls_body box =
        add_dynamic(world, flagged(unit_cube(), LS_SHAPE_CONTACT_EVENTS | LS_SHAPE_HIT_EVENTS), 3, 1.5, 0);
    add_dynamic(world, unit_cube(), -3, 1.5, 0);
    journal seen = watch(world, 120);
    const ls_event *hit = &seen.last[LS_EVENT_HIT];
    ck_assert(seen.counts[LS_EVENT_CONTACT_BEGIN] == 1 && seen.counts[LS_EVENT_HIT] == 1 &&
              !seen.counts[LS_EVENT_CONTACT_END]);
    ck_assert(hit->a == floor.key && hit->b == box.key && hit->normal.y > 0.999f && hit->triangle == LS_NO_TRIANGLE);
    ck_assert_double_eq_tol(hit->speed, sqrt(2 * GRAVITY), 0.2);
    ck_assert_double_eq_tol(hit->impulse, 1000 * hit->speed, 300);
    ck_assert_double_eq_tol((double)hit->point.x / (double)LS_FIXED_ONE, 3, 0.51);
    must(ls_body_set_velocity(world, box, (ls_vec3){0, 5, 0}));
    seen = watch(world, 20);
    ck_assert(seen.counts[LS_EVENT_CONTACT_END] == 1 && !seen.counts[LS_EVENT_CONTACT_BEGIN]);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_bounce_within_one_step_still_has_its_begin_and_then_its_end)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_shape_def ball = flagged(ls_shape_sphere(0.11f), LS_SHAPE_CONTACT_EVENTS);
    ball.restitution = 0.6f;
    const double height = 1.5 + 0.1 * _i;
    add_dynamic(world, ball, 0, height, 0);
    const journal seen = watch(world, (int)(60 * sqrt(2 * height / GRAVITY)) + 10);
    ck_assert(seen.counts[LS_EVENT_CONTACT_BEGIN] == 1 && seen.counts[LS_EVENT_CONTACT_END] == 1);
    ck_assert_uint_lt(seen.steps[LS_EVENT_CONTACT_BEGIN], seen.steps[LS_EVENT_CONTACT_END]);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_near_miss_is_no_contact)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, true);
    add_floor(world, 0.6f);
    add_dynamic(world, flagged(unit_cube(), LS_SHAPE_CONTACT_EVENTS), 0, 0.51, 0);
    ck_assert_uint_eq(watch(world, 10).counts[LS_EVENT_CONTACT_BEGIN], 0);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_sensor_reports_the_very_steps_of_a_crossing_and_does_not_slow_it)
{
    ls_world *world = new_world_with((ls_vec3){0, 0, 0}, true);
    ls_body_def def = body_at(_i ? LS_BODY_KINEMATIC : LS_BODY_DYNAMIC, -2.003, 0, 0);
    def.velocity.x = 0.6f;
    const ls_body ball = add_solid(world, def, ls_shape_sphere(0.5f));
    const ls_body gate = add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), flagged(unit_cube(), LS_SHAPE_SENSOR));
    const journal seen = watch(world, 400);
    ck_assert(seen.counts[LS_EVENT_SENSOR_ENTER] == 1 && seen.counts[LS_EVENT_SENSOR_EXIT] == 1);
    /* They overlap in states 101 to 300, and a step reports on the state that it began with. */
    ck_assert(seen.steps[LS_EVENT_SENSOR_ENTER] == 102 && seen.steps[LS_EVENT_SENSOR_EXIT] == 302);
    ck_assert(seen.last[LS_EVENT_SENSOR_EXIT].a == gate.key && seen.last[LS_EVENT_SENSOR_EXIT].b == ball.key);
    ck_assert(state_of(world, ball).velocity.x == 0.6f);
    ls_world_destroy(world);
}
END_TEST

START_TEST(whatever_takes_a_sleeper_out_of_a_sensor_gives_one_exit_and_sleep_gives_none)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_shape_def zone = flagged(ls_shape_box(2, 2, 2), LS_SHAPE_SENSOR), cube = unit_cube();
    const ls_body box = add_dynamic(world, cube, 0, 0.5, 0);
    run_steps(world, 60);
    const ls_body sensor = add_solid(world, body_at(LS_BODY_STATIC, 0, 1, 0), zone);
    journal seen = watch(world, 120);
    ck_assert(seen.counts[LS_EVENT_SENSOR_ENTER] == 1 && !seen.counts[LS_EVENT_SENSOR_EXIT] &&
              state_of(world, box).asleep);
    const ls_position away = ls_position_from_doubles(20, 0.5, 0);
    zone.mask = 0;
    cube.position.x = 9;
    switch (_i) {
    case 0: must(ls_body_destroy(world, box)); break;
    case 1: must(ls_body_destroy(world, sensor)); break;
    case 2: must(ls_shape_set(world, (ls_shape){sensor, 1}, &zone)); break;
    case 3: must(ls_shape_set(world, (ls_shape){box, 1}, &cube)); break;
    case 4: must(ls_body_set_ignored(world, box, sensor, true)); break;
    case 5: must(ls_body_set_enabled(world, box, false)); break;
    case 6: must(ls_body_set_pose(world, sensor, away, (ls_quat){0, 0, 0, 1})); break;
    case 7: must(ls_body_set_pose(world, box, away, (ls_quat){0, 0, 0, 1})); break;
    case 8:
        zone = ls_shape_box(2, 2, 2);
        must(ls_shape_set(world, (ls_shape){sensor, 1}, &zone));
        break;
    default: must(ls_shape_destroy(world, (ls_shape){sensor, 1})); break;
    }
    copy_through_bytes(world, world);
    seen = watch(world, 60);
    ck_assert_uint_eq(seen.last[LS_EVENT_SENSOR_EXIT].a, sensor.key);
    ck_assert(seen.counts[LS_EVENT_SENSOR_EXIT] == 1 && seen.steps[LS_EVENT_SENSOR_EXIT] == 181 &&
              !seen.counts[LS_EVENT_SENSOR_ENTER]);
    ls_world_destroy(world);
}
END_TEST

START_TEST(events_come_in_key_order_and_read_back_the_same_after_a_load_or_a_restore)
{
    ls_world *world = new_world(), *loaded = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, 0, -2, 0), flagged(ls_shape_box(30, 0.5f, 1), LS_SHAPE_SENSOR));
    for (int i = 0; i < 20; ++i) {
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 2 * i - 20, i % 2, 0);
        def.key = 1 + (uint64_t)i * 7 % 20;
        add_solid(world, def, unit_cube());
    }
    ls_snapshot *snapshot = NULL;
    uint32_t total = 0;
    for (int step = 0; step < 60; ++step) {
        run_steps(world, 1);
        copy_through_bytes(world, loaded);
        must(ls_world_save(world, &snapshot));
        run_steps(world, 2);
        must(ls_world_restore(world, snapshot));
        for (uint32_t type = LS_EVENT_SENSOR_EXIT, count, same; type <= LS_EVENT_SENSOR_ENTER; ++type) {
            const ls_event *events = ls_world_events(world, type, &count),
                           *others = ls_world_events(loaded, type, &same);
            ck_assert(count == same &&
                      (!count || memcmp((const char *)events, (const char *)others, count * sizeof *events) == 0));
            for (uint32_t i = 1; i < count; ++i) ck_assert_uint_lt(events[i - 1].b, events[i].b);
            total += count;
        }
    }
    ck_assert_uint_eq(total, 40);
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(world);
    ls_world_destroy(loaded);
}
END_TEST

START_TEST(sleep_wake_and_move_are_reported_for_the_bodies_that_ask)
{
    ls_world *world = new_world();
    add_floor(world, 0.6f);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.5, 0);
    def.flags = LS_BODY_SLEEP_EVENTS | LS_BODY_MOVE_EVENTS;
    const ls_body box = add_solid(world, def, unit_cube()), top = add_dynamic(world, unit_cube(), 0, 1.5, 0);
    journal seen = watch(world, 100);
    ck_assert(seen.counts[LS_EVENT_SLEEP] == 1 && seen.last[LS_EVENT_SLEEP].a == box.key &&
              !seen.counts[LS_EVENT_WAKE]);
    ck_assert_uint_eq(seen.counts[LS_EVENT_MOVE], seen.steps[LS_EVENT_SLEEP]);
    must(ls_body_wake(world, top, 5));
    ck_assert_uint_eq(watch(world, 10).counts[LS_EVENT_WAKE], 1);
    must(ls_body_sleep(world, top));
    seen = watch(world, 10);
    ck_assert(seen.counts[LS_EVENT_SLEEP] == 1 && !seen.counts[LS_EVENT_MOVE]);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_kinematic_body_reports_static_and_kinematic_ones_only_on_request)
{
    ls_world *world = new_world();
    add_solid(world, body_at((uint32_t)_i % 2, 0, 0, 0), unit_cube());
    ls_body_def def = body_at(LS_BODY_KINEMATIC, -2, 0, 0);
    def.velocity.x = 4;
    def.flags = _i / 2 ? LS_BODY_REPORT_IMMOVABLE : 0;
    add_solid(world, def, flagged(unit_cube(), LS_SHAPE_CONTACT_EVENTS));
    const journal seen = watch(world, 60);
    ck_assert(seen.counts[LS_EVENT_CONTACT_BEGIN] == (uint32_t)_i / 2 &&
              seen.counts[LS_EVENT_CONTACT_END] == (uint32_t)_i / 2);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_joint_that_breaks_is_reported_once)
{
    ls_world *world = new_world();
    const ls_body hook = add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 0), unit_cube());
    ls_joint_def def = ls_joint_ball(hook, add_dynamic(world, unit_cube(), 0, 0, 0));
    def.key = 12;
    def.break_force = 5000;
    must(ls_joint_create(world, &def, NULL));
    const journal seen = watch(world, 30);
    ck_assert(seen.counts[LS_EVENT_JOINT_BREAK] == 1 && seen.last[LS_EVENT_JOINT_BREAK].a == 12);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_landing_is_one_begin_and_one_hit_with_its_speed_and_impulse_and_a_jump_is_one_end);
    tcase_add_loop_test(tests, a_bounce_within_one_step_still_has_its_begin_and_then_its_end, 0, 20);
    tcase_add_test(tests, a_near_miss_is_no_contact);
    tcase_add_loop_test(tests, a_sensor_reports_the_very_steps_of_a_crossing_and_does_not_slow_it, 0, 2);
    tcase_add_loop_test(tests, whatever_takes_a_sleeper_out_of_a_sensor_gives_one_exit_and_sleep_gives_none, 0, 10);
    tcase_add_test(tests, events_come_in_key_order_and_read_back_the_same_after_a_load_or_a_restore);
    tcase_add_test(tests, sleep_wake_and_move_are_reported_for_the_bodies_that_ask);
    tcase_add_loop_test(tests, a_kinematic_body_reports_static_and_kinematic_ones_only_on_request, 0, 4);
    tcase_add_test(tests, a_joint_that_breaks_is_reported_once);
}
