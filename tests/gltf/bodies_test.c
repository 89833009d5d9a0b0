/* Imported motions, materials, filters and triggers; and placing a file. */
#include "documents.h"
#include "support/host_modes.h"

#include <locale.h>
#include <stdlib.h>

#define FLOOR "{'translation':[0,-0.5,0],'scale':[40,1,40]," PHYSICS("'collider':{'geometry':{'shape':0}%s}") "}"

static ls_mass mass_of(imported file, uint32_t node)
{
    ls_mass mass;
    must(ls_body_get_mass(file.world, body_of(node), &mass));
    return mass;
}

START_TEST(colliders_join_the_nearest_motion_above_them)
{
    const imported file = import(
        document("'nodes':[{'translation':[1000000,0,0],'rotation':" QUARTER_ABOUT_Y ",'scale':[2,2,2],'children':[1]},"
                 "{'name':'cart','children':[2,4]," PHYSICS("'motion':{}," COLLIDER(
                     0)) "},{'translation':[1,0,0],'children':[3]},"
                         "{'name':'arm','translation':[0.001,0,0]," PHYSICS(
                             COLLIDER(0)) "},"
                                          "{'name':'load','matrix':[1,0,0,0,0,1,0,0,0,0,1,0,3,0,0,1]," PHYSICS(
                                              "'motion':{'mass':5}," COLLIDER(0)) "}]," LISTS(BOX, "")));
    ck_assert_uint_eq(ls_world_bodies(file.world, NULL, 0), 2);
    EXPECT_NEAR(mass_of(file, 1).mass, 16000, 0.1);
    EXPECT_AT(spot_of(mass_of(file, 1).center), 1.001, 0, 0, 1e-5);
    EXPECT_AT(position_of(file.world, body_of(4)), 1000000, 0, -6, 1e-5);
    EXPECT_NEAR(mass_of(file, 4).inertia.x, 5 * 4 / 6.0, 1e-4);
    ck_assert_str_eq(ls_body_name(file.world, body_of(4)), "load");

    ls_gltf_node arm = {.size = sizeof arm};
    must(ls_gltf_get_node(file.gltf, ls_gltf_find_node(file.gltf, "arm"), &arm));
    ck_assert(arm.body_node == 1 && arm.collider == 2 && arm.trigger == 0 && arm.joint_axis == LS_GLTF_NONE);
    EXPECT_AT(spot_of(arm.position), 2.002, 0, 0, 1e-5);
    EXPECT_AT(spot_of(arm.scale), 2, 2, 2, 1e-5);
    ck_assert_uint_eq(ls_gltf_find_node(file.gltf, "leg"), LS_GLTF_NONE);
    ck_assert_int_eq(ls_gltf_get_node(file.gltf, 5, &arm), LS_ERROR_NOT_FOUND);
}

START_TEST(a_mirrored_body_moves_as_the_mirror_image)
{
    ls_position ends[2];
    for (int side = 0; side < 2; ++side) {
        const imported file = import(document(
            "'nodes':[{'scale':[%d,1,1],'children':[1]},{'translation':[1,2,3],'rotation':[0.1,0.2,0.3,0.9],'"
            "children':[2]," PHYSICS("'motion':{'mass':2,'centerOfMass':[0.3,0.1,0],'inertiaDiagonal':[1,2,2."
                                     "5],'inertiaOrientation':[0.3,-0.2,0.1,0.9],"
                                     "'linearVelocity':[1,2,3],'angularVelocity':[2,-1,1],'gravityFactor':0."
                                     "5}") "},{'translation':[1,1,0]," PHYSICS(COLLIDER(0)) "}]," LISTS(BOX, ""),
            side ? -1 : 1));
        must(ls_body_apply_angular_impulse(file.world, body_of(1), (ls_vec3){3, 0, 0}));
        run_steps(file.world, 60);
        must(ls_body_world_point(file.world, body_of(1), shape_of(file, 1, 1).position, &ends[side]));
    }
    ends[1].x = -ends[1].x;
    EXPECT_AT(spot_of(ls_position_difference(ends[0], ends[1])), 0, 0, 0, 1e-3);
}

static const struct {
    const char *motion;
    spot velocity, spin; /* after impulses of (1, 1, 1), and a second */
} infinite[] = {
    {"'mass':0,'inertiaDiagonal':[1,1,1]", {0, 0, 0}, {1, 1, 1}},
    {"'mass':0,'inertiaDiagonal':[1,1,1],'linearVelocity':[0,0,2]", {0, 0, 2}, {1, 1, 1}},
    {"'mass':2,'inertiaDiagonal':[0,0,0]", {0.5, 0.5 - GRAVITY, 0.5}, {0, 0, 0}},
    {"'mass':1,'gravityFactor':0,'inertiaDiagonal':[0,0,0],'angularVelocity':[0,3,0]", {1, 1, 1}, {0, 3, 0}},
    {"'mass':1,'gravityFactor':-1,'inertiaDiagonal':[2,0,0],'inertiaOrientation':" QUARTER_ABOUT_Z,
     {1, 1 + GRAVITY, 1},
     {0, 0.5, 0}},
};

START_TEST(zero_stands_for_infinite_mass_and_inertia)
{
    const imported file =
        import(document("'nodes':[{" PHYSICS("'motion':{%s}," COLLIDER(0)) "}]," LISTS(BOX, ""), infinite[_i].motion));
    must(ls_body_push(file.world, body_of(0), LS_PUSH_IMPULSE, (ls_vec3){1, 1, 1}, (ls_vec3){1, 1, 1}, true));
    run_steps(file.world, 60);
    const ls_body_state state = state_of(file.world, body_of(0));
    const spot velocity = infinite[_i].velocity, spin = infinite[_i].spin;
    EXPECT_AT(spot_of(state.velocity), velocity.x, velocity.y, velocity.z, 1e-3);
    EXPECT_AT(spot_of(state.angular_velocity), spin.x, spin.y, spin.z, 1e-3);
}

START_TEST(a_kinematic_body_keeps_its_velocity)
{
    const imported file = import(document("'nodes':[{'rotation':" QUARTER_ABOUT_Y
                                          "," PHYSICS("'motion':{%s,'linearVelocity':[0,0,1]}") "}]",
                                          _i ? "'isKinematic':true" : "'mass':0,'inertiaDiagonal':[0,0,0]"));
    run_steps(file.world, 60);
    EXPECT_AT(position_of(file.world, body_of(0)), 1, 0, 0, 1e-4);
}

START_TEST(combine_modes_rank_as_the_specification_says)
{
    static const char *const modes[] = {",'frictionCombine':'average'", ",'frictionCombine':'minimum'",
                                        ",'frictionCombine':'maximum'", ",'frictionCombine':'multiply'", ""};
    static const double mixed[] = {0.5, 0.2, 0.8, 0.16, 0.5};
    const int a = _i / 5, b = _i % 5;
    const imported file =
        import(document("'nodes':[" FLOOR ",{'translation':[0,0.1,0],'scale':[1,0.2,1]," PHYSICS(
                            "'motion':{'linearVelocity':[5,0,0]},'collider':{'geometry':{'shape':0},'physicsMaterial':"
                            "2}") "}]," LISTS(BOX, "'physicsMaterials':[{},{'dynamicFriction':0.2,'staticFriction':0.2%"
                                                   "s},{'dynamicFriction':0.8,'staticFriction':0.8%s}]"),
                        ",'physicsMaterial':1", modes[a], modes[b]));
    run_steps(file.world, 30);
    EXPECT_NEAR(state_of(file.world, body_of(1)).velocity.x, 5 - mixed[a < b ? a : b] * GRAVITY / 2, 0.05);
}

static const struct {
    const char *floor, *cube;
    bool collide;
} filtered[] = {
    {"'collisionSystems':['a']", "'collideWithSystems':['a']", true},
    {"'collisionSystems':['a']", "'collideWithSystems':['b']", false},
    {"'collisionSystems':['a','b']", "'collideWithSystems':['b']", true},
    {"'collisionSystems':['a']", "'notCollideWithSystems':['a']", false},
    {"'collisionSystems':['a']", "'notCollideWithSystems':['b']", true},
    {"'collisionSystems':['a'],'notCollideWithSystems':['b']", "'collisionSystems':['b'],'collideWithSystems':['a']",
     false},
    {"", "'collideWithSystems':['b']", true},
};

START_TEST(filters_must_agree_both_ways)
{
    const imported file = import(document("'nodes':[" FLOOR ",{'translation':[0,1,0]," PHYSICS(
                                              "'motion':{},'collider':{'geometry':{'shape':0},'collisionFilter':"
                                              "1}") "}]," LISTS(BOX, "'collisionFilters':[{%s},{%s}]"),
                                          ",'collisionFilter':0", filtered[_i].floor, filtered[_i].cube));
    run_steps(file.world, 60);
    ck_assert_int_eq(position_of(file.world, body_of(1)).y > 0, filtered[_i].collide);
}

START_TEST(a_game_can_fix_the_bits_of_its_systems)
{
    const char *json =
        document("'nodes':[" FLOOR "]," LISTS(BOX, "'collisionFilters':[{'collisionSystems':['own','land']}]"),
                 ",'collisionFilter':0");
    ls_gltf_def def = ls_gltf_default();
    def.systems = (const char *const[]){"sea", "land"};
    def.system_count = 2;
    ls_gltf *gltf = NULL;
    must(ls_gltf_load(json, strlen(json), NULL, &def, &gltf, NULL));
    ck_assert(ls_gltf_system_category(gltf, "land") == 4 && ls_gltf_system_category(gltf, "own") == 8);
    ck_assert_uint_eq(ls_gltf_system_category(gltf, "air"), 0);
    ls_gltf_destroy(gltf);
}

START_TEST(a_compound_trigger_is_one_body_that_pushes_nothing)
{
    const imported file =
        import(document("'nodes':[{'children':[1,2]," PHYSICS("'trigger':{'nodes':[1,2]}") "},{" PHYSICS(
            "'trigger':{'geometry':{'shape':0}}") "},"
                                                  "{'translation':[0,-3,0]," PHYSICS(
                                                      "'trigger':{'geometry':{'shape':0}"
                                                      "}") "},{'translation':[0,2,0]"
                                                           "," PHYSICS("'motion':{}," COLLIDER(0)) "}]," LISTS(BOX,
                                                                                                               "")));
    uint32_t entered = 0, count;
    for (int step = 0; step < 60; ++step) {
        run_steps(file.world, 1);
        const ls_event *events = ls_world_events(file.world, LS_EVENT_SENSOR_ENTER, &count);
        if (count) ck_assert(events->a == body_of(0).key && events->shape_a == ++entered);
    }
    ck_assert_uint_eq(entered, 2);
    EXPECT_NEAR(state_of(file.world, body_of(3)).velocity.y, -GRAVITY, 1e-3);
}

/* Something of every kind that takes arithmetic to import. */
static const char *assortment(void)
{
    return document(
        MESHES
        ",'nodes':[{'rotation':[0.11,0.23,0.05,0.9],'scale':[-1.3,0.7,1.1],'translation':[0.1,7.3,1e-3],'children':[1,"
        "3,5]},"
        "{'rotation':[0.3,0.1,0.2,0.8],'children':[2]," PHYSICS(
            "'motion':{'mass':2.5,'angularVelocity':[0.1,0.2,0.3]}," COLLIDER(
                0)) "},"
                    "{'translation':[0.3,0.1,0.7]," PHYSICS(COLLIDER(
                        1) ",'joint':{'connectedNode':4,'joint':0}") "},"
                                                                     "{'translation':[2.1,0,0],'children':[4]," PHYSICS(
                                                                         "'motion':{'centerOfMass':[0.1,0,0.2]},'"
                                                                         "collider':{'geometry':{'mesh':0,'convexHull':"
                                                                         "true}}") "},{'translation':[-1.7,0.2,0.5]},"
                                                                                   "{'translation':[0,-3.3,0]," PHYSICS(
                                                                                       "'collider':{'geometry':{'mesh':"
                                                                                       "0}}") "}]," LISTS("{'type':'"
                                                                                                          "capsule','"
                                                                                                          "capsule':{'"
                                                                                                          "radiusTop':"
                                                                                                          "0.13}},{'"
                                                                                                          "type':'"
                                                                                                          "cylinder','"
                                                                                                          "cylinder':{'"
                                                                                                          "radiusTop':"
                                                                                                          "0.37}}",
                                                                                                          "'physicsJoin"
                                                                                                          "ts':[{'"
                                                                                                          "limits':[{'"
                                                                                                          "linearAxes':"
                                                                                                          "[0,2],'max':"
                                                                                                          "0.3},{'"
                                                                                                          "angularAxes'"
                                                                                                          ":[0,1,2],'"
                                                                                                          "max':0.7,'"
                                                                                                          "stiffness':"
                                                                                                          "33.3}],"
                                                                                                          "'drives':[{'"
                                                                                                          "type':'"
                                                                                                          "angular','"
                                                                                                          "mode':'"
                                                                                                          "force','"
                                                                                                          "axis':1,'"
                                                                                                          "positionTarg"
                                                                                                          "et':7.1,'"
                                                                                                          "velocityTarg"
                                                                                                          "et':0.3,'"
                                                                                                          "stiffness':"
                                                                                                          "3.7,'"
                                                                                                          "damping':0."
                                                                                                          "9}]}]"));
}

/* The hash shows that machines agree, and the other tests that they are right. */
START_TEST(an_import_has_the_same_bits_in_any_float_mode_and_locale)
{
    const char *json = assortment();
    if (_i == HOST_MODES) {
        ck_assert_int_eq(setenv("LOCPATH", LOCALES, 1), 0);
        ck_assert_msg(setlocale(LC_ALL, "comma") && *localeconv()->decimal_point == ',', "the locale is missing");
    } else {
        set_host_mode(_i);
    }
    const unsigned mode = host_mode_bits();
    const imported file = import(json);
    ls_gltf_placement placement = ls_gltf_placement_default();
    placement.first_key = 100;
    placement.rotation = (ls_quat){1, 2, 3, 4};
    place(file.world, file.gltf, &placement);
    ck_assert_uint_eq(host_mode_bits(), mode);
    ck_assert_uint_eq(ls_world_hash(file.world), UINT64_C(0xbfecc761e1f9bf74));
}

START_TEST(a_file_can_be_placed_again_and_adds_all_or_nothing)
{
    const imported file = import(assortment());
    ls_gltf_info info = {.size = sizeof info};
    must(ls_gltf_get_info(file.gltf, &info));
    ls_gltf_placement placement = ls_gltf_placement_default();
    placement.position = ls_position_from_doubles(500, 0, 0);
    placement.rotation = ls_quat_from_axis_angle((ls_vec3){0, 1, 0}, 1.57079633f);

    const uint64_t before = ls_world_hash(file.world);
    ls_bundle *bundle = NULL;
    placement.first_key = 3;
    must(ls_gltf_create_bundle(file.gltf, &placement, &bundle, NULL));
    ck_assert_int_eq(ls_world_add_bundle(file.world, bundle), LS_ERROR_EXISTS);
    ck_assert_uint_eq(ls_world_hash(file.world), before);
    ls_bundle_destroy(bundle);
    placement.first_key = LS_MAX_KEY - 2;
    ck_assert_int_eq(ls_gltf_create_bundle(file.gltf, &placement, &bundle, NULL), LS_ERROR_INVALID);

    placement.first_key = 1 + info.key_count;
    place(file.world, file.gltf, &placement);
    ck_assert_uint_eq(ls_world_joints(file.world, NULL, 0), 2 * (uint64_t)info.joint_count);
    run_steps(file.world, 10);
    const spot first = position_of(file.world, body_of(3));
    EXPECT_AT(position_of(file.world, body_of(3 + info.key_count)), 500 + first.z, first.y, -first.x, 1e-3);
}

START_TEST(physics_that_is_not_used_is_reported)
{
    const imported file =
        import(document("'extensionsUsed':['OMI_physics_body'],'scene':1,'scenes':[{'nodes':[0]},{'nodes':[1]}],'"
                        "animations':[{'channels':[{'target':{'node':1}}]}],"
                        "'nodes':[{" PHYSICS("'motion':{}") "},{'name':'%0126d\xc3\xa9'," PHYSICS("'motion':{}") "}]",
                        0));
    EXPECT_TEXT(notes_of(file), "OMI_physics_body is not read");
    EXPECT_TEXT(notes_of(file), "node 0: it is not in the scene");
    EXPECT_TEXT(notes_of(file), "animations are not played");
    EXPECT_TEXT(notes_of(file), "name is cut");
    ck_assert_uint_eq(strlen(ls_body_name(file.world, body_of(1))), 126);
    ck_assert(!ls_body_exists(file.world, body_of(0)));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, colliders_join_the_nearest_motion_above_them);
    tcase_add_test(tests, a_mirrored_body_moves_as_the_mirror_image);
    tcase_add_loop_test(tests, zero_stands_for_infinite_mass_and_inertia, 0, sizeof infinite / sizeof *infinite);
    tcase_add_loop_test(tests, a_kinematic_body_keeps_its_velocity, 0, 2);
    tcase_add_loop_test(tests, combine_modes_rank_as_the_specification_says, 0, 25);
    tcase_add_loop_test(tests, filters_must_agree_both_ways, 0, sizeof filtered / sizeof *filtered);
    tcase_add_test(tests, a_game_can_fix_the_bits_of_its_systems);
    tcase_add_test(tests, a_compound_trigger_is_one_body_that_pushes_nothing);
    tcase_add_loop_test(tests, an_import_has_the_same_bits_in_any_float_mode_and_locale, 0, HOST_MODES + 1);
    tcase_add_test(tests, a_file_can_be_placed_again_and_adds_all_or_nothing);
    tcase_add_test(tests, physics_that_is_not_used_is_reported);
}
