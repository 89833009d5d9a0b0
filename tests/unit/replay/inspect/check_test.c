#include "scenes/scene.h"
#include "tape.h"

#include <stdio.h>

enum { ROOM = 32, FLOOR = 1, PLAYER = 2, MISHAP = 60 /* the step at which each test makes its mistake */ };

static const ls_body floor_body = {FLOOR}, player = {PLAYER};
static ls_incident found[ROOM];
static uint32_t found_count;
static tape t;

static void keep(void *context, const ls_incident *incident)
{
    (void)context;
    if (found_count < ROOM) found[found_count] = *incident;
    ++found_count;
}

static uint32_t check_with(ls_check_def def)
{
    def.report = keep;
    found_count = 0;
    must(ls_replay_check(t.replay ? t.replay : tape_stop(&t), NULL, &def, NULL));
    return found_count;
}

static void expect_count(uint32_t count)
{
    char all[ROOM * 128] = "";
    check_with(ls_check_default());
    for (uint32_t i = 0; i < found_count && i < ROOM; ++i)
        (void)snprintf(all + strlen(all), 128, "%d: %.110s; ", (int)found[i].step, found[i].text);
    ck_assert_msg(found_count == count, "%u incidents: %.2000s", found_count, all);
}

static const ls_incident *expect_incident(uint32_t kind, const char *text, const char *cause)
{
    const ls_incident *incident = found;
    while (incident < found + found_count && incident->kind != kind) ++incident;
    ck_assert_msg(incident < found + found_count, "no %s", ls_incident_name(kind));
    EXPECT_TEXT(incident->text, text);
    EXPECT_TEXT(incident->cause, cause);
    ck_assert(*cause || !*incident->cause);
    return incident;
}

static void finish(void)
{
    tape_free(&t);
}

/* A cube at rest on a floor whose top is at y = 0. */
static ls_world *stand_on(ls_shape_def floor, double x, double y, double z)
{
    ls_world *world = new_world();
    add_named(world, FLOOR, "floor", body_at(LS_BODY_STATIC, x, y, z), floor);
    add_named(world, PLAYER, "player", body_at(LS_BODY_DYNAMIC, 0, 0.5, 0), unit_cube());
    ls_asset_release(floor.asset);
    tape_start(&t, world);
    run_steps(world, MISHAP);
    return world;
}

static ls_world *stand_on_slab(void)
{
    return stand_on(ls_shape_box(20, 0.1f, 20), 0, -0.1, 0);
}

static ls_shape_def sheet(bool faces_up)
{
    const ls_vec3 corners[] = {{-30, 0, -30}, {0, 0, 30}, {30, 0, -30}};
    const uint32_t indices[] = {0, faces_up ? 1 : 2, faces_up ? 2 : 1};
    ls_asset *mesh = NULL;
    must(ls_mesh_create(&(ls_mesh_def){sizeof(ls_mesh_def), 3, corners, indices, NULL, 1}, NULL, &mesh, NULL));
    return ls_shape_mesh(mesh);
}

static void change_shape(ls_body body, uint32_t mask, uint32_t flags)
{
    ls_shape_def def = {.size = sizeof def};
    must(ls_shape_get(t.world, (ls_shape){body, 1}, &def));
    def.mask = mask;
    def.flags = flags;
    must(ls_shape_set(t.world, (ls_shape){body, 1}, &def));
}

static const struct {
    const char *why, *cause;
    bool passes_through;
} losses[] = {{"that was destroyed", "body_destroy body=1", false},
              {"that was moved or changed", "body_set_pose body=1 position=(100, 0, 0)", false},
              {"no longer solid", "shape_set body=1 number=1 flags=1", false},
              {"no longer solid", "body_set_options body=1 options.flags=512", false},
              {"its mask, 0x2, lacks the other's category, 0x1", "shape_set body=2 number=1 mask=2", true},
              {"layers 0 and 0", "world_set_layers_collide layer_a=0 layer_b=0 collide=0", true},
              {"ignore each other", "body_set_ignored body_a=2 body_b=1", true},
              {"contact is disabled", "contact_disable body_a=1 body_b=2", true}};

START_TEST(a_fall_is_traced_to_the_command_that_took_the_floor_away)
{
    ls_world *world = stand_on_slab();
    ck_assert(state_of(world, player).asleep);
    if (_i == 0) must(ls_body_destroy(world, floor_body));
    if (_i == 1) teleport(world, floor_body, 100, 0, 0);
    if (_i == 2) change_shape(floor_body, UINT32_MAX, LS_SHAPE_SENSOR);
    if (_i == 3) must(ls_body_set_enabled(world, floor_body, false));
    if (_i == 4) change_shape(player, 2, 0);
    if (_i == 5) must(ls_world_set_layers_collide(world, 0, 0, false));
    if (_i == 6) must(ls_body_set_ignored(world, player, floor_body, true));
    must(ls_body_apply_impulse(world, player, (ls_vec3){1, 0, 0})); /* innocent */
    for (int step = 0; step < 60; ++step) {
        must(ls_world_collide(world));
        if (_i == 7) must(ls_contact_disable(world, (ls_shape){floor_body, 0}, (ls_shape){player, 0}));
        must(ls_world_solve(world));
    }
    expect_count(1 + losses[_i].passes_through);
    const ls_incident *loss = expect_incident(LS_INCIDENT_LOST_SUPPORT, losses[_i].why, losses[_i].cause);
    EXPECT_TEXT(loss->text, "body 2 \"player\" falls from body 1 \"floor\"");
    ck_assert(loss->step == MISHAP && loss->cause_step == MISHAP && loss->body.key == PLAYER &&
              loss->other.key == FLOOR);
    if (!losses[_i].passes_through) return;
    /* Its centre falls 0.5 m in 0.32 s. */
    ck_assert_uint_eq(expect_incident(LS_INCIDENT_CROSSED_SURFACE, losses[_i].why, losses[_i].cause)->step,
                      MISHAP + 19);
}

/* As stand_on, with a character. */
static ls_world *walk_on(ls_shape_def floor, double y)
{
    ls_world *world = new_world();
    add_named(world, FLOOR, "floor", body_at(LS_BODY_STATIC, 0, y, 0), floor);
    ls_asset_release(floor.asset);
    ls_body_def body = body_at(LS_BODY_KINEMATIC, 0, 0, 0);
    body.key = PLAYER;
    const ls_character_def def = ls_character_default();
    must(ls_body_create(world, &body, NULL));
    must(ls_character_create(world, player, &def));
    tape_start(&t, world);
    run_steps(world, MISHAP);
    return world;
}

static void look_around(ls_world *world, int steps)
{
    for (int step = 0; step < steps; ++step) {
        must(ls_body_set_pose(world, player, state_of(world, player).position,
                              ls_quat_from_axis_angle((ls_vec3){0, 1, 0}, 0.1f * (float)step)));
        must(ls_world_step(world));
    }
}

START_TEST(the_fall_of_a_character_is_traced_too)
{
    ls_world *world = walk_on(ls_shape_box(20, 0.1f, 20), -0.1);
    if (_i == 0) must(ls_body_destroy(world, floor_body));
    if (_i == 1) teleport(world, floor_body, 100, 0, 0);
    if (_i == 2) change_shape(floor_body, UINT32_MAX, LS_SHAPE_SENSOR);
    if (_i == 3) must(ls_body_set_enabled(world, floor_body, false));
    if (_i == 4) change_shape(player, 2, 0);
    if (_i == 5) must(ls_world_set_layers_collide(world, 0, 0, false));
    if (_i == 6) must(ls_body_set_ignored(world, player, floor_body, true));
    must(ls_character_set_height(world, player, 1.7f)); /* innocent */
    look_around(world, 60);
    expect_count(1 + losses[_i].passes_through);
    ck_assert_uint_eq(expect_incident(LS_INCIDENT_LOST_SUPPORT, losses[_i].why, losses[_i].cause)->step, MISHAP);
    if (losses[_i].passes_through) expect_incident(LS_INCIDENT_CROSSED_SURFACE, losses[_i].why, losses[_i].cause);
}

START_TEST(a_character_is_found_under_the_ground_or_through_its_back_but_not_on_an_obstacle)
{
    ls_shape_def floor = sheet(_i != 1);
    if (_i == 2) floor.flags = LS_SHAPE_CHARACTERS_ONLY;
    ls_world *world = walk_on(floor, 0);
    if (_i != 1) teleport(world, player, 3, _i ? 2 : -2, 0);
    look_around(world, 60);
    expect_count(_i != 2);
    if (_i == 0) expect_incident(LS_INCIDENT_CROSSED_SURFACE, "is put beneath body 1", "position=(3, -2, 0)");
    if (_i == 1) expect_incident(LS_INCIDENT_CROSSED_SURFACE, "faces down", "");
}

START_TEST(a_hole_or_a_rise_in_a_height_field_is_lost_support)
{
    const float flat[4] = {0}, high[4] = {2, 2, 2, 2};
    const uint8_t holes[4] = {LS_HOLE, LS_HOLE, LS_HOLE, LS_HOLE};
    ls_asset *field = NULL;
    must(ls_height_field_create(&(ls_height_field_def){sizeof(ls_height_field_def), 2, 2, 8, 8, flat, NULL}, NULL,
                                &field, NULL));
    ls_world *world = stand_on(ls_shape_height_field(field), -4, 0, -4);
    must(ls_height_field_edit(world, (ls_shape){floor_body, 1}, &(ls_height_area){0, 0, 2, 2}, _i ? high : NULL,
                              _i ? NULL : holes));
    run_steps(world, 40);
    expect_count(1);
    expect_incident(LS_INCIDENT_LOST_SUPPORT, "moved or changed", "height_field_set_tile body=1 shape=1 number=0");
}

START_TEST(swapping_a_floor_or_leaping_off_it_is_no_incident)
{
    ls_world *world = stand_on_slab();
    must(ls_body_destroy(world, floor_body));
    add_named(world, FLOOR, "ledge", body_at(LS_BODY_STATIC, 0, -0.15, 0), ls_shape_box(1, 0.1f, 1));
    run_steps(world, 30);
    for (int step = 0; step < 90; ++step) {
        must(ls_shape_set_material(world, (ls_shape){player, 1}, 0, 0));
        must(ls_body_apply_force(world, player, (ls_vec3){20000, 0, 0}));
        must(ls_world_step(world));
    }
    ck_assert(position_of(world, player).y < -2);
    expect_count(0);
}

START_TEST(a_fall_that_a_restore_undid_is_found_once)
{
    ls_world *world = stand_on_slab();
    ls_snapshot *checkpoint = NULL;
    must(ls_world_save(world, &checkpoint));
    for (int life = 0; life < 2; ++life) {
        must(ls_body_destroy(world, floor_body));
        run_steps(world, 40);
        must(ls_world_restore(world, checkpoint));
    }
    run_steps(world, 50);
    ls_snapshot_destroy(checkpoint);
    expect_count(1);
    expect_incident(LS_INCIDENT_LOST_SUPPORT, "destroyed", "body_destroy");
}

START_TEST(a_respawn_under_the_ground_is_found_and_one_above_it_is_not)
{
    ls_world *world = stand_on(sheet(true), 0, 0, 0);
    teleport(world, player, 3, _i ? -1 : 2, 0);
    run_steps(world, 60);
    expect_count((uint32_t)_i);
    if (_i)
        expect_incident(LS_INCIDENT_CROSSED_SURFACE, "is put beneath body 1",
                        "body_set_pose body=2 position=(3, -1, 0)");
}

START_TEST(a_floor_that_is_wound_the_wrong_way_is_named)
{
    stand_on(sheet(false), 0, 0, 0);
    expect_count(1);
    const ls_incident *crossing = expect_incident(LS_INCIDENT_CROSSED_SURFACE, "faces down", "");
    ck_assert_double_eq_tol(ls_fixed_to_double(crossing->position.y), 0, 1e-4);
}

START_TEST(a_shot_through_a_wall_is_found_and_one_that_is_stopped_is_not)
{
    static const char *const reasons[] = {NULL, "is not swept", "only a bullet", NULL};
    tape_start(&t, new_world());
    add_named(t.world, FLOOR, "wall", body_at(_i < 2 ? LS_BODY_STATIC : LS_BODY_KINEMATIC, 5.3, 0, 0),
              ls_shape_box(0.02f, 5, 5));
    ls_body_def shot = body_at(LS_BODY_DYNAMIC, 0, 0, 0);
    shot.velocity.x = 120;
    shot.flags = _i == 1 ? LS_BODY_NO_SWEEP : _i == 3 ? LS_BODY_BULLET : 0;
    add_solid(t.world, shot, ls_shape_sphere(0.05f));
    run_steps(t.world, 10);
    expect_count(reasons[_i] != NULL);
    if (reasons[_i]) ck_assert_uint_eq(expect_incident(LS_INCIDENT_CROSSED_SURFACE, reasons[_i], "")->step, 2);
}

START_TEST(a_body_that_is_created_inside_another_is_found)
{
    ls_world *world = stand_on_slab();
    const ls_body crate = add_named(world, 3, "crate", body_at(LS_BODY_DYNAMIC, 0.4, 0.5, 0), unit_cube());
    run_steps(world, 60);
    expect_count(1);
    const ls_incident *overlap = expect_incident(LS_INCIDENT_PENETRATION, "0.6 m deep in", "body_create body=3");
    ck_assert_uint_eq(overlap->step, MISHAP);
    ls_check_def def = ls_check_default();
    def.body = crate;
    ck_assert_uint_eq(check_with(def), 1);
    def.depth = 0.7f;
    ck_assert_uint_eq(check_with(def), 0);
    def = ls_check_default();
    def.body = floor_body;
    ck_assert_uint_eq(check_with(def), 0);
}

START_TEST(a_press_that_holds_a_body_in_the_floor_is_found)
{
    ls_world *world = stand_on(ls_shape_box(20, 2, 20), 0, -2, 0);
    ls_body_def def = body_at(LS_BODY_KINEMATIC, 0, 3.1, 0);
    def.velocity.y = -1;
    const ls_body press = add_named(world, 3, "press", def, ls_shape_box(5, 2, 5));
    run_steps(world, 48);
    must(ls_body_set_velocity(world, press, (ls_vec3){0, 0, 0}));
    run_steps(world, 25);
    check_with(ls_check_default());
    const ls_incident *overlap = expect_incident(LS_INCIDENT_PENETRATION, "deep in", "");
    ck_assert(overlap->amount > 0.25f && overlap->amount <= 0.7f && overlap->last_step > overlap->step + 15);
}

START_TEST(teleporting_one_end_of_a_chain_stretches_it_and_throws_the_rest)
{
    tape_start(&t, new_world());
    const ls_body hook = add_named(t.world, 1, "hook", body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_sphere(0.1f));
    ls_body last = hook;
    for (int i = 0; i < 3; ++i) {
        const ls_body link = add_dynamic(t.world, ls_shape_box(0.1f, 0.4f, 0.1f), 0, -0.5 - i, 0);
        join_at(t.world, last, link, 0, -i, 0);
        last = link;
    }
    run_steps(t.world, MISHAP);
    teleport(t.world, hook, 50, 0, 0);
    run_steps(t.world, 20);
    check_with(ls_check_default());
    const ls_incident *stretch =
        expect_incident(LS_INCIDENT_STRETCHED_JOINT, "body 1 \"hook\"", "body_set_pose body=1");
    ck_assert(stretch->step == MISHAP && stretch->joint.key && stretch->amount > 10 && stretch->amount < 50);
    ck_assert_uint_eq(expect_incident(LS_INCIDENT_EXPLOSION, "nothing around it", "body_set_pose body=1")->step,
                      MISHAP);
}

START_TEST(a_rope_may_go_slack_and_a_slider_may_slide)
{
    tape_start(&t, new_world());
    const ls_body post = add_solid(t.world, body_at(LS_BODY_STATIC, 0, 0, 0), ls_shape_sphere(0.01f));
    ls_joint rope;
    ls_joint_def def = ls_joint_default(LS_JOINT_DISTANCE, post, add_dynamic(t.world, ls_shape_sphere(0.1f), 1, 0, 0));
    def.length = 3;
    must(ls_joint_create(t.world, &def, &rope));
    must(ls_joint_set_limit(t.world, rope, LS_AXIS_DISTANCE, (ls_joint_limit){0, 3, 0, 0}));
    def = ls_joint_default(LS_JOINT_SLIDER, post, add_dynamic(t.world, ls_shape_sphere(0.1f), 0, 0, 5));
    must(ls_joint_def_place(t.world, &def, ls_position_from_doubles(0, 0, 5), (ls_vec3){0, 1, 0}));
    must(ls_joint_create(t.world, &def, NULL));
    run_steps(t.world, 90);
    expect_count(0);
    ls_check_def strict = ls_check_default();
    strict.stretch = 1e-5f;
    ck_assert_uint_gt(check_with(strict), 0);
}

START_TEST(a_wild_impulse_is_an_explosion_and_an_escape)
{
    ls_world *world = stand_on_slab();
    must(ls_body_apply_impulse(world, player, (ls_vec3){0, _i ? 1e7f : 1e5f, 0}));
    run_steps(world, 20);
    expect_count((uint32_t)_i);
    if (_i)
        expect_incident(LS_INCIDENT_EXPLOSION, "from 0 to 500 m/s", "body_apply_impulse body=2 impulse=(0, 1e+07, 0)");
    ls_check_def def = ls_check_default();
    def.speed = 50;
    def.bounded = 1;
    def.bounds = (ls_region){ls_position_from_doubles(-9, -9, -9), ls_position_from_doubles(9, 9, 9)};
    ck_assert_uint_eq(check_with(def), 2);
    const ls_incident *escape = expect_incident(LS_INCIDENT_ESCAPE, "body 2 \"player\" is out of bounds", "");
    ck_assert(escape->step == (_i ? MISHAP + 1 : MISHAP + 5) && escape->last_step == MISHAP + 19);
}

START_TEST(a_body_that_sleeps_out_of_bounds_has_escaped)
{
    ls_world *world = stand_on_slab();
    run_steps(world, 60);
    ck_assert(state_of(world, player).asleep);
    ls_check_def def = ls_check_default();
    def.bounded = 1;
    def.bounds = (ls_region){ls_position_from_doubles(-9, 5, -9), ls_position_from_doubles(9, 9, 9)};
    ck_assert_uint_eq(check_with(def), 1);
    const ls_incident *escape = expect_incident(LS_INCIDENT_ESCAPE, "body 2 \"player\" is out of bounds", "");
    ck_assert_uint_eq(escape->last_step, MISHAP + 59);
}

START_TEST(the_built_in_scenes_are_healthy)
{
    const char *name = ls_scene_name((uint32_t)_i);
    ls_scene *scene = NULL;
    must(ls_scene_build(name, strcmp(name, "arena") == 0 ? 1 : 0.04, 1, &scene, NULL));
    ls_world *world = new_world();
    must(ls_scene_populate(scene, world));
    tape_start(&t, world);
    for (uint64_t step = 0; step < scene->steps && step < 600; ++step) must(ls_scene_step(scene, world));
    ls_scene_destroy(scene);
    expect_count(0);
}

void add_tests(TCase *tests)
{
    int scenes = 0;
    while (ls_scene_name((uint32_t)scenes)) ++scenes;
    tcase_add_checked_fixture(tests, NULL, finish);
    tcase_add_loop_test(tests, a_fall_is_traced_to_the_command_that_took_the_floor_away, 0, 8);
    tcase_add_loop_test(tests, the_fall_of_a_character_is_traced_too, 0, 7);
    tcase_add_loop_test(tests, a_character_is_found_under_the_ground_or_through_its_back_but_not_on_an_obstacle, 0, 3);
    tcase_add_loop_test(tests, a_hole_or_a_rise_in_a_height_field_is_lost_support, 0, 2);
    tcase_add_test(tests, swapping_a_floor_or_leaping_off_it_is_no_incident);
    tcase_add_test(tests, a_fall_that_a_restore_undid_is_found_once);
    tcase_add_loop_test(tests, a_respawn_under_the_ground_is_found_and_one_above_it_is_not, 0, 2);
    tcase_add_test(tests, a_floor_that_is_wound_the_wrong_way_is_named);
    tcase_add_loop_test(tests, a_shot_through_a_wall_is_found_and_one_that_is_stopped_is_not, 0, 4);
    tcase_add_test(tests, a_body_that_is_created_inside_another_is_found);
    tcase_add_test(tests, a_press_that_holds_a_body_in_the_floor_is_found);
    tcase_add_test(tests, teleporting_one_end_of_a_chain_stretches_it_and_throws_the_rest);
    tcase_add_test(tests, a_rope_may_go_slack_and_a_slider_may_slide);
    tcase_add_loop_test(tests, a_wild_impulse_is_an_explosion_and_an_escape, 0, 2);
    tcase_add_test(tests, a_body_that_sleeps_out_of_bounds_has_escaped);
    add_sampled_loop_test(tests, the_built_in_scenes_are_healthy, 0, scenes);
}
