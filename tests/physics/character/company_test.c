/* Characters among things that move: platforms, bodies, sensors and each other. */
#include "support/walkers.h"

#include <math.h>

#define NEAR(value, expected, tolerance) ck_assert_double_eq_tol(value, expected, tolerance)

static ls_body board_platform(rig *r, double x)
{
    const ls_body platform = rig_block(r, LS_BODY_KINEMATIC, (spot){-4, -0.5, -4}, (spot){4, 0, 4});
    rig_walker(r, x, 0, 0);
    run_steps(r->world, 1);
    return platform;
}

static ls_shape_def shape_of(const rig *r, ls_body body)
{
    ls_shape_def def = ls_shape_default(LS_SHAPE_BOX);
    must(ls_shape_get(r->world, (ls_shape){body, 1}, &def));
    return def;
}

static void set_flags(const rig *r, ls_body body, uint32_t flags)
{
    ls_shape_def def = shape_of(r, body);
    def.flags = flags;
    must(ls_shape_set(r->world, (ls_shape){body, 1}, &def));
}

START_TEST(a_lift_carries_two_side_by_side_with_no_lag_however_it_jerks)
{
    rig r = rig_open(_i);
    const ls_body lift = board_platform(&r, 0), first = r.walker;
    rig_walker(&r, 0.62, 0, 0);
    run_steps(r.world, 1);
    for (int step = 0; step < 120; ++step) {
        const double way = step / 10 % 2 ? -1 : 1;
        must(ls_body_set_velocity(r.world, lift, rig_vector(&r, 12 * way, step / 15 % 2 ? -25 : 25, 3)));
        run_steps(r.world, 1);
        const spot at = rig_place_of(&r, lift);
        NEAR(distance_between(rig_place_of(&r, first), (spot){at.x, at.y + 0.25, at.z}), 0, 1e-3);
        NEAR(distance_between(rig_place_of(&r, r.walker), (spot){at.x + 0.62, at.y + 0.25, at.z}), 0, 1e-3);
        ck_assert(walker_state(&r).ground.body.key == lift.key);
        NEAR(rig_spot(&r, walker_state(&r).ground_velocity).x, 12 * way, 0.01);
    }
    rig_close(&r);
}
END_TEST

START_TEST(a_turntable_takes_it_round_a_circle_and_turns_it)
{
    const uint32_t flags[] = {0, LS_CHARACTER_NO_TURNING, LS_CHARACTER_NO_RIDING};
    for (int i = 0; i < 3; ++i) {
        rig r = rig_open(_i);
        r.def.flags = flags[i];
        const ls_body table = board_platform(&r, 3);
        must(ls_body_set_angular_velocity(r.world, table, ls_quat_rotate(r.frame, (ls_vec3){0, 2, 0})));
        const spot end = rig_walk(&r, 0, 0, 600);
        const spot axis = rig_spot(&r, ls_quat_rotate(state_of(r.world, table).rotation, (ls_vec3){r.scale, 0, 0}));
        const spot facing =
            rig_spot(&r, ls_quat_rotate(state_of(r.world, r.walker).rotation, (ls_vec3){r.scale, 0, 0}));
        NEAR(axis.x, cos(20), 0.01);
        NEAR(distance_between(end, i < 2 ? (spot){3 * axis.x, 0, 3 * axis.z} : (spot){3, 0, 0}), 0, 0.003);
        NEAR(distance_between(facing, i == 0 ? axis : (spot){1, 0, 0}), 0, 1e-3);
        rig_close(&r);
    }
}
END_TEST

START_TEST(a_jump_from_a_moving_platform_lands_where_it_left)
{
    for (int keeps = 0; keeps < 2; ++keeps) {
        rig r = rig_open(_i);
        r.def.flags = keeps ? 0 : LS_CHARACTER_NO_MOMENTUM;
        const ls_body platform = board_platform(&r, 0);
        must(ls_body_set_velocity(r.world, platform, rig_vector(&r, 3, keeps, 0)));
        run_steps(r.world, 5);
        must(ls_character_jump(r.world, r.walker, rig_vector(&r, 0, GRAVITY / 2, 0)));
        const spot end = rig_walk(&r, 0, 0, 80);
        NEAR(end.x - rig_place_of(&r, platform).x, keeps ? 0 : -3, 0.06);
        ck_assert_uint_eq(walker_state(&r).footing, LS_FOOTING_GROUND);
        rig_close(&r);
    }
}
END_TEST

START_TEST(a_belt_carries_it_as_far_as_a_wall)
{
    rig r = rig_open(_i);
    const ls_body belt = rig_wall(&r, (spot){-5, -1, -5}, (spot){5, 0, 5});
    ls_shape_def def = shape_of(&r, belt);
    def.surface_velocity.x = 2 * r.scale;
    must(ls_shape_set(r.world, (ls_shape){belt, 1}, &def));
    rig_wall(&r, (spot){3, 0, -5}, (spot){3.01, 3, 5});
    rig_walker(&r, 0, 0, 0);
    NEAR(rig_walk(&r, 0, 0, 61).x, 2, 1e-3);
    NEAR(rig_walk(&r, -2, 0, 60).x, 2, 1e-3);
    NEAR(rig_walk(&r, 0, 0, 60).x, 3 - WALKER_REACH, WALKER_SLACK);
    rig_close(&r);
}
END_TEST

START_TEST(a_teleport_ends_the_ride_and_lost_ground_lets_it_fall)
{
    rig r = rig_open(_i);
    const ls_body table = board_platform(&r, 3);
    must(ls_body_set_angular_velocity(r.world, table, ls_quat_rotate(r.frame, (ls_vec3){0, 2, 0})));
    const ls_body ledge = rig_wall(&r, (spot){49, -1, -1}, (spot){51, 0, 1});
    run_steps(r.world, 5);
    must(ls_body_set_pose(r.world, r.walker, rig_position(&r, 50, 0, 0), r.frame));
    NEAR(distance_between(rig_walk(&r, 0, 0, 30), (spot){50, 0, 0}), 0, 1e-3);
    ck_assert(state_of(r.world, r.walker).asleep);
    must(ls_body_destroy(r.world, ledge));
    NEAR(rig_walk(&r, 0, 0, 60).y, -GRAVITY / 2, 1e-3);
    rig_close(&r);
}
END_TEST

START_TEST(a_moving_wall_shoves_it_but_never_through_a_static_one)
{
    rig r = rig_open_furnished(_i);
    const ls_body ram = rig_block(&r, LS_BODY_KINEMATIC, (spot){-5, 0, -5}, (spot){-1, 4, 5});
    rig_wall(&r, (spot){2, 0, -5}, (spot){2.01, 4, 5});
    must(ls_body_set_velocity(r.world, ram, rig_vector(&r, 2, 0, 0)));
    NEAR(rig_walk(&r, 0, 0, 60).x, 1 + WALKER_REACH, WALKER_SLACK);
    ck_assert(!(walker_state(&r).outcome & LS_CHARACTER_STUCK));
    NEAR(rig_walk(&r, 0, 0, 18).x, 2 - WALKER_REACH, WALKER_SLACK);
    ck_assert(walker_state(&r).outcome & LS_CHARACTER_STUCK);
    for (int step = 0; step < 60; ++step) ck_assert_double_lt(rig_walk(&r, 0, 0, 1).x, 1.7);
    rig_close(&r);
}
END_TEST

START_TEST(it_pushes_a_crate_at_its_own_pace_unless_friction_is_stronger)
{
    /* Friction takes 245 N, 883 N and 1177 N of its 1000. */
    const float masses[] = {50, 180, 240};
    for (int i = 0; i < 3; ++i) {
        rig r = rig_open_furnished(_i);
        const ls_body crate = rig_crate(&r, (spot){0.5, 0, -0.5}, (spot){1.5, 1, 0.5}, masses[i], 0.5f);
        run_steps(r.world, 60);
        const double before = rig_walk(&r, 1, 0, 180).x;
        const double pace = rig_walk(&r, 1, 0, 60).x - before;
        if (i < 2) NEAR(pace, 1, 0.02);
        /* Its force comes as a blow at the start of each step, which friction takes part of the step to stop. */
        if (i == 2) ck_assert_double_lt(pace, 1000 / masses[i] / 60 / 2);
        NEAR(rig_place_of(&r, crate).y, 0.5, 0.005);
        rig_close(&r);
    }
}
END_TEST

START_TEST(on_ice_a_heavy_block_gains_force_over_mass_each_second)
{
    rig r = rig_open_furnished(_i);
    const ls_body block = rig_crate(&r, (spot){0.31, 0, -1}, (spot){2.31, 2, 1}, 2000, 0);
    rig_walk(&r, 4, 0, 120);
    NEAR(rig_spot(&r, state_of(r.world, block).velocity).x, 2 * 1000 / 2000.0, 0.02);
    rig_close(&r);
}
END_TEST

START_TEST(it_kicks_a_light_box_aside_and_steps_onto_a_heavy_one)
{
    for (int heavy = 0; heavy < 2; ++heavy) {
        rig r = rig_open_furnished(_i);
        const ls_body box = rig_crate(&r, (spot){1, 0, -1}, (spot){3, 0.2, 1}, heavy ? 200 : 20, 0.5f);
        const spot end = rig_walk(&r, 2, 0, 60);
        NEAR(end.y, 0.2 * heavy, 0.005);
        NEAR(rig_place_of(&r, box).x, heavy ? 2 : end.x + 1.31, 0.05);
        rig_walk(&r, 0, 0, 120);
        ck_assert(state_of(r.world, box).asleep && state_of(r.world, r.walker).asleep);
        rig_close(&r);
    }
}
END_TEST

START_TEST(its_weight_stretches_a_spring_by_m_g_over_k)
{
    rig r = rig_open(_i);
    const ls_body post = rig_wall(&r, (spot){-0.1, -5.1, -0.1}, (spot){0.1, -4.9, 0.1});
    const ls_body raft = rig_crate(&r, (spot){-1, -0.2, -1}, (spot){1, 0, 1}, 100, 0.5f);
    ls_joint_def def = ls_joint_default(LS_JOINT_SIX_DOF, post, raft);
    ls_joint joint;
    def.anchor_a.y = 4.9f * r.scale;
    must(ls_joint_create(r.world, &def, &joint));
    must(ls_joint_set_locked(r.world, joint, LS_LOCK_ALL & ~(1U << LS_AXIS_Y)));
    must(ls_joint_set_spring(r.world, joint, LS_AXIS_Y, (ls_joint_spring){0, 1, 0.7f, LS_UNLIMITED}));
    run_steps(r.world, 200);
    const double unloaded = rig_place_of(&r, raft).y + 0.1;
    rig_walker(&r, 0, unloaded, 0);
    const double loaded = rig_walk(&r, 0, 0, 300).y;
    NEAR(loaded / unloaded, 180 / 100.0, 0.04);
    NEAR(loaded, rig_place_of(&r, raft).y + 0.1, WALKER_SLACK);
    ck_assert(state_of(r.world, raft).asleep);
    rig_close(&r);
}
END_TEST

START_TEST(a_box_rests_on_its_head_until_it_crouches_or_walks_away)
{
    rig r = rig_open_furnished(_i | RIG_BOX);
    const ls_body hat = rig_crate(&r, (spot){-0.2, 2, -0.2}, (spot){0.2, 2.4, 0.2}, 5, 0.5f);
    NEAR(distance_between(rig_walk(&r, 0, 0, 120), (spot){0, 0, 0}), 0, 1e-4);
    NEAR(rig_place_of(&r, hat).y, 2.01, 0.005);
    ck_assert(state_of(r.world, hat).asleep);
    must(ls_character_set_height(r.world, r.walker, r.scale));
    run_steps(r.world, 120);
    NEAR(rig_place_of(&r, hat).y, 1.21, 0.005);
    rig_walk(&r, 10, 0, 120);
    NEAR(rig_place_of(&r, hat).y, 0.2, 0.005);
    rig_close(&r);
}
END_TEST

START_TEST(two_that_meet_head_on_stop_unless_they_ignore_each_other)
{
    rig r = rig_open_furnished(_i);
    const ls_body first = r.walker;
    must(ls_character_set_velocity(r.world, first, rig_vector(&r, 3, 0, 0)));
    rig_walker(&r, 1.21, 0, 0);
    NEAR(rig_walk(&r, -3, 0, 12).x - rig_place_of(&r, first).x, 0.61, WALKER_SLACK);
    NEAR(rig_place_of(&r, first).x, 0.3, 0.05);
    must(ls_body_set_ignored(r.world, first, r.walker, true));
    NEAR(rig_walk(&r, -3, 0, 20).x - rig_place_of(&r, first).x, 0.61 - 2, 0.003);
    rig_close(&r);
}
END_TEST

START_TEST(several_that_start_in_one_place_part)
{
    rig r = rig_open_furnished(_i);
    ls_body crowd[4] = {r.walker};
    for (int i = 1; i < 4; ++i) crowd[i] = rig_walker(&r, 0, 0, 0);
    run_steps(r.world, 60);
    for (int i = 0; i < 4; ++i) {
        NEAR(rig_place_of(&r, crowd[i]).y, 0, WALKER_SLACK);
        for (int k = 0; k < i; ++k)
            ck_assert_double_gt(distance_between(rig_place_of(&r, crowd[i]), rig_place_of(&r, crowd[k])), 0.599);
    }
    rig_close(&r);
}
END_TEST

START_TEST(an_obstacle_stops_characters_alone_and_sensors_and_filtered_shapes_stop_none)
{
    rig r = rig_open_furnished(_i);
    set_flags(&r, rig_wall(&r, (spot){1, 0, -3}, (spot){1.2, 3, 3}), LS_SHAPE_NO_SIMULATION);
    const ls_body masked = rig_wall(&r, (spot){2, 0, -3}, (spot){2.2, 3, 3});
    ls_shape_def def = shape_of(&r, masked);
    def.mask = 2;
    must(ls_shape_set(r.world, (ls_shape){masked, 1}, &def));
    rig solids = r;
    solids.variant &= ~RIG_MESHES; /* a mesh has no inside to be in */
    const ls_body gate = rig_wall(&solids, (spot){3, 0, -1}, (spot){3.2, 3, 1});
    set_flags(&r, gate, LS_SHAPE_SENSOR);
    set_flags(&r, rig_wall(&r, (spot){5, 0, -3}, (spot){5.2, 3, 3}), LS_SHAPE_CHARACTERS_ONLY);
    const ls_body puck = rig_crate(&r, (spot){4, 0, 2}, (spot){4.4, 0.4, 2.4}, 1, 0);
    must(ls_body_set_velocity(r.world, puck, rig_vector(&r, 2, 0, 0)));
    uint32_t enters = 0, exits = 0, count;
    for (int step = 0; step < 120; ++step) {
        rig_walk(&r, 4, 0, 1);
        const ls_event *events = ls_world_events(r.world, LS_EVENT_SENSOR_ENTER, &count);
        enters += count && events->a == gate.key && events->b == r.walker.key;
        ls_world_events(r.world, LS_EVENT_SENSOR_EXIT, &count);
        exits += count;
    }
    ck_assert(enters == 1 && exits == 1);
    NEAR(rig_place_of(&r, r.walker).x, 5 - WALKER_REACH, WALKER_SLACK);
    NEAR(rig_place_of(&r, puck).x, 8.2, 0.05);
    rig_close(&r);
}
END_TEST

START_TEST(a_sensor_sees_it_stand_up)
{
    rig r = rig_open_furnished(_i & ~RIG_MESHES);
    must(ls_character_set_height(r.world, r.walker, r.scale));
    set_flags(&r, rig_wall(&r, (spot){-1, 1.5, -1}, (spot){1, 2, 1}), LS_SHAPE_SENSOR);
    run_steps(r.world, 10);
    must(ls_character_set_height(r.world, r.walker, 1.8f * r.scale));
    run_steps(r.world, 2);
    uint32_t count;
    ls_world_events(r.world, LS_EVENT_SENSOR_ENTER, &count);
    ck_assert_uint_eq(count, 1);
    rig_close(&r);
}
END_TEST

START_TEST(queries_and_touch_events_tell_where_it_is)
{
    rig r = rig_open(_i);
    const ls_body floor = rig_wall(&r, (spot){-5, -1, -5}, (spot){5, 0, 5}),
                  wall = rig_wall(&r, (spot){1, 0, -3}, (spot){2, 3, 3});
    r.def.flags = LS_CHARACTER_TOUCH_EVENTS;
    rig_walker(&r, 0, 0, 0);
    rig_walk(&r, 3, 0, 30);
    uint32_t count;
    const ls_event *events = ls_world_events(r.world, LS_EVENT_CHARACTER_TOUCH, &count);
    ck_assert(count == 2 && events[0].a == r.walker.key && events[0].b == floor.key && events[1].b == wall.key);
    NEAR(rig_spot(&r, ls_position_difference(events[1].point, r.origin)).x, 1, 1e-3);
    NEAR(rig_spot(&r, events[1].normal).x * r.scale, 1, 1e-3);
    NEAR(events[1].speed / r.scale, 3, 1e-2);
    NEAR(rig_spot(&r, ls_position_difference(walker_state(&r).ground_point, r.origin)).y, 0, 1e-3);

    const ls_query ray = ls_query_ray(rig_position(&r, -2, 1, 0), rig_vector(&r, 5, 0, 0));
    ls_hit hit;
    must(ls_world_query(r.world, &ray, &hit, 1, &count, NULL));
    ck_assert(count == 1 && hit.shape.body.key == r.walker.key && hit.shape.number == LS_CHARACTER_SHAPE);
    NEAR(hit.distance / r.scale, 3 - WALKER_REACH - 0.3, WALKER_SLACK);
    rig_close(&r);
}
END_TEST

START_TEST(a_jump_in_a_lift_is_the_same_at_any_steady_speed)
{
    for (int speed = -10; speed <= 10; speed += 5) {
        rig r = rig_open(_i);
        const ls_body lift = board_platform(&r, 0);
        must(ls_body_set_velocity(r.world, lift, rig_vector(&r, 0, speed, 0)));
        run_steps(r.world, 5);
        must(ls_character_jump(r.world, r.walker, rig_vector(&r, 0, 4, 0)));
        for (int step = 1; step <= 60; ++step) {
            const double t = step / 60.0, height = fmax(4 * t - GRAVITY * t * t / 2, 0);
            const double y = rig_walk(&r, 0, 0, 1).y;
            NEAR(y - rig_place_of(&r, lift).y - 0.25, height, 0.003);
            ck_assert_uint_eq(walker_state(&r).footing, height > 0 ? LS_FOOTING_AIR : LS_FOOTING_GROUND);
        }
        rig_close(&r);
    }
}
END_TEST

START_TEST(jumping_against_the_wall_and_roof_of_a_carriage_does_not_leave_it_behind)
{
    rig r = rig_open(_i);
    const ls_body parts[] = {board_platform(&r, 0),
                             rig_block(&r, LS_BODY_KINEMATIC, (spot){0.5, 0, -4}, (spot){1, 3, 4}),
                             rig_block(&r, LS_BODY_KINEMATIC, (spot){-4, 2.32, -4}, (spot){4, 3, 4})};
    for (int i = 0; i < 3; ++i) must(ls_body_set_velocity(r.world, parts[i], rig_vector(&r, 10, 5, 0)));
    rig_walk(&r, 2, 0, 20);
    must(ls_character_jump(r.world, r.walker, rig_vector(&r, 0, 5, 0)));
    int airborne = 0;
    for (int step = 0; step < 60; ++step) {
        const double x = rig_walk(&r, 2, 0, 1).x;
        NEAR(x - rig_place_of(&r, parts[0]).x, 0.5 - WALKER_REACH, 0.003);
        airborne += walker_state(&r).footing == LS_FOOTING_AIR;
    }
    /* It rises half a metre to the roof, and falls from rest. */
    NEAR(airborne, 60 * ((5 - sqrt(25 - GRAVITY)) / GRAVITY + sqrt(1 / GRAVITY)), 1.5);
    rig_close(&r);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_lift_carries_two_side_by_side_with_no_lag_however_it_jerks, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, a_turntable_takes_it_round_a_circle_and_turns_it, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, a_jump_from_a_moving_platform_lands_where_it_left, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, a_belt_carries_it_as_far_as_a_wall, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, a_teleport_ends_the_ride_and_lost_ground_lets_it_fall, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, a_moving_wall_shoves_it_but_never_through_a_static_one, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, it_pushes_a_crate_at_its_own_pace_unless_friction_is_stronger, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, on_ice_a_heavy_block_gains_force_over_mass_each_second, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, it_kicks_a_light_box_aside_and_steps_onto_a_heavy_one, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, its_weight_stretches_a_spring_by_m_g_over_k, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, a_box_rests_on_its_head_until_it_crouches_or_walks_away, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, two_that_meet_head_on_stop_unless_they_ignore_each_other, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, several_that_start_in_one_place_part, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, an_obstacle_stops_characters_alone_and_sensors_and_filtered_shapes_stop_none, 0,
                        RIG_VARIANTS);
    tcase_add_loop_test(tests, a_sensor_sees_it_stand_up, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, queries_and_touch_events_tell_where_it_is, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, a_jump_in_a_lift_is_the_same_at_any_steady_speed, 0, RIG_VARIANTS);
    tcase_add_loop_test(tests, jumping_against_the_wall_and_roof_of_a_carriage_does_not_leave_it_behind, 0,
                        RIG_VARIANTS);
}
