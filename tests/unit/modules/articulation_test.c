#include "support/linkages.h"

#include "core/world/module.h"

#include <math.h>
#include <stdlib.h>

static ls_world *world;
static ls_body ground, rods[2];
static ls_joint joints[2];

/* Two rods of a metre along x, the first on a hinge about z. */
static void build(uint32_t second)
{
    world = new_workshop(false);
    ground = add_ground(world);
    for (int i = 0; i < 2; ++i) {
        rods[i] = add_rod(world, (spot){i, 0, 0}, (spot){i + 1, 0, 0}, 0.1f, 1);
        joints[i] = add_link(world, i ? second : LS_JOINT_HINGE, i ? rods[0] : ground, rods[i], (spot){i, 0, 0},
                             i ? X_AXIS : Z_AXIS);
    }
}

static void expect_refusal(ls_result result, ls_result wanted, const char *cause)
{
    ck_assert_int_eq(result, wanted);
    EXPECT_TEXT(ls_world_error(world), cause);
}

static ls_joint add_plain(uint32_t type, ls_body a, ls_body b)
{
    return add_placed(world, ls_joint_default(type, a, b), (spot){0, 0, 0}, X_AXIS);
}

START_TEST(what_is_no_tree_or_no_coordinate_is_refused)
{
    build(LS_JOINT_SLIDER);
    const ls_body loose = add_dynamic(world, unit_cube(), 0, 5, 0);
    expect_refusal(ls_articulation_attach(world, add_plain(LS_JOINT_BALL, loose, rods[1])), LS_ERROR_EXISTS,
                   "a link already");
    expect_refusal(ls_articulation_attach(world, add_plain(LS_JOINT_BALL, rods[1], ground)), LS_ERROR_INVALID, "loop");
    const ls_joint unfit = add_plain(LS_JOINT_SIX_DOF, ground, loose);
    const uint64_t hash = ls_world_hash(world);
    expect_refusal(ls_articulation_attach(world, unfit), LS_ERROR_INVALID, "only a fixed");
    expect_refusal(ls_link_set_speed(world, unfit, X_AXIS), LS_ERROR_INVALID, "not attached");
    expect_refusal(ls_link_set_position(world, joints[0], Y_AXIS), LS_ERROR_INVALID, "only x");
    expect_refusal(ls_link_apply_force(world, joints[0], (ls_vec3){NAN, 0, 0}), LS_ERROR_INVALID, "force");
    expect_refusal(ls_articulation_set_pose(world, rods[0], (ls_position){0, 0, 0}, (ls_quat){0, 0, 0, 1}),
                   LS_ERROR_INVALID, "move its base");
    ck_assert_uint_eq(ls_world_hash(world), hash);
    ls_world_destroy(world);
}
END_TEST

/* Two halves are joined last, so the depth of what is beyond counts too. */
START_TEST(a_chain_has_a_greatest_depth)
{
    world = new_world();
    ls_body last = add_ground(world);
    ls_joint middle = {0};
    for (int i = 0; i < LS_MAX_LINK_DEPTH + _i; ++i) {
        const ls_body link = add_dynamic(world, ls_shape_sphere(0.1f), 0, -i - 1, 0);
        const ls_joint joint = join_at(world, last, link, 0, -i - 0.5, 0);
        if (i == 100)
            middle = joint;
        else
            must(ls_articulation_attach(world, joint));
        last = link;
    }
    ck_assert_int_eq(ls_articulation_attach(world, middle), _i ? LS_ERROR_LIMIT : LS_OK);
    run_steps(world, 10);
    if (!_i) ck_assert_double_eq_tol(position_of(world, last).y, -LS_MAX_LINK_DEPTH, 1e-3);
    ls_world_destroy(world);
}
END_TEST

/* Its keys rise toward the base, so each joint is next to a base when it is read. */
START_TEST(a_file_cannot_hold_a_deeper_chain)
{
    world = new_world();
    ls_body last = add_dynamic(world, ls_shape_sphere(0.1f), 0, 0, 0);
    must(ls_world_make_room(world, LS_SECTION_LINKS, LS_MAX_LINK_DEPTH + 1));
    for (int i = 0; i < LS_MAX_LINK_DEPTH + _i; ++i) {
        const ls_body parent = add_dynamic(world, ls_shape_sphere(0.1f), 0, i + 1, 0);
        const ls_joint joint = join_at(world, parent, last, 0, i + 0.5, 0);
        ls_table_put(&world->state.tables[LS_SECTION_LINKS], &joint.key);
        last = parent;
    }
    size_t size;
    unsigned char *bytes = serialized(world, &size);
    ls_world *reader = new_world();
    ck_assert_int_eq(ls_world_deserialize(reader, bytes, size, NULL, 0) == LS_OK, !_i);
    if (_i) EXPECT_TEXT(ls_world_error(reader), "joints from its base");
    free(bytes);
    ls_world_destroy(reader);
    ls_world_destroy(world);
}
END_TEST

/* Five rods swing from the ground. The last joint must hold, and nothing may fly off. */
START_TEST(a_chain_outlives_any_change_to_a_middle_link)
{
    ls_body chain[6];
    ls_joint last = {0};
    world = new_workshop(true);
    chain[0] = add_ground(world);
    for (int i = 0; i < 5; ++i) {
        chain[i + 1] = add_rod(world, (spot){i, 0, 0}, (spot){i + 1, 0, 0}, 0.1f, 1);
        last = add_link(world, i % 2 ? LS_JOINT_BALL : LS_JOINT_HINGE, chain[i], chain[i + 1], (spot){i, 0, 0}, Z_AXIS);
    }
    run_steps(world, 20);
    const ls_body middle = chain[3];
    switch (_i) {
    case 0: must(ls_body_destroy(world, middle)); break;
    case 1: must(ls_body_set_type(world, middle, LS_BODY_STATIC)); break;
    case 2: must(ls_body_set_type(world, middle, LS_BODY_KINEMATIC)); break;
    case 3: must(ls_body_set_enabled(world, middle, false)); break;
    case 4: must(ls_shape_destroy(world, (ls_shape){middle, 1})); break;
    case 5: must(ls_body_override_mass(world, middle, LS_MASS_TOTAL, &(ls_mass){.mass = 1e-6f})); break;
    default: must(ls_body_override_mass(world, middle, LS_MASS_TOTAL, &(ls_mass){.mass = 1e9f})); break;
    }
    for (int step = 0; step < 120; ++step) {
        run_steps(world, 1);
        ck_assert_double_lt(gap_of(world, last), 1e-4);
        ck_assert_double_lt(length_of(state_of(world, chain[5]).velocity), 40);
    }
    ls_world_destroy(world);
}
END_TEST

START_TEST(coordinates_and_the_base_carry_all_that_is_beyond_them)
{
    build(LS_JOINT_SLIDER);
    must(ls_link_set_position(world, joints[1], (ls_vec3){0.5f, 0, 0}));
    must(ls_link_set_position(world, joints[0], (ls_vec3){(float)PI / 2, 0, 0}));
    must(ls_link_set_speed(world, joints[0], (ls_vec3){3, 0, 0}));
    ck_assert_double_lt(distance_between(position_of(world, rods[1]), (spot){0, 2, 0}), 1e-5);
    ck_assert_double_lt(distance_between(spot_of(state_of(world, rods[1]).velocity), (spot){-6, 0, 0}), 1e-4);
    must(ls_articulation_set_pose(world, ground, ls_position_from_doubles(5, 0, 0), (ls_quat){1, 0, 0, 1}));
    ck_assert_double_lt(distance_between(position_of(world, rods[1]), (spot){5, 0, 2}), 1e-5);
    const ls_link_state slider = link_state_of(world, joints[1]);
    ck_assert(slider.base.key == ground.key && slider.parent.key == rods[0].key && slider.depth == 2);
    ck_assert(fabsf(slider.position.x - 0.5f) < 1e-5f && fabsf(slider.speed.x) < 1e-4f);
    ck_assert_float_eq_tol(link_state_of(world, joints[0]).speed.x, 3, 1e-5f);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_link_that_is_teleported_goes_back_on_its_joint)
{
    build(LS_JOINT_BALL);
    must(ls_body_set_pose(world, rods[1], ls_position_from_doubles(9, 9, 9), (ls_quat){0, 0, 1, 1}));
    run_steps(world, 1);
    ck_assert_double_lt(distance_between(position_of(world, rods[1]), (spot){1, 0.5, 0}), 1e-4);
    ck_assert_double_lt(totals_of(world).kinetic, 1e-9);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_link_is_listed_until_it_is_detached_or_its_joint_goes)
{
    build(LS_JOINT_BALL);
    ls_joint listed[2];
    ck_assert(ls_articulation_joints(world, ground, listed, 2) == 2 && listed[1].key == joints[1].key);
    ck_assert_uint_eq(ls_body_link_joint(world, rods[1]).key, joints[1].key);
    must(ls_body_set_type(world, rods[1], LS_BODY_KINEMATIC));
    ck_assert(link_state_of(world, joints[1]).suspended);
    must(_i ? ls_body_destroy(world, ground) : ls_articulation_detach(world, joints[0]));
    ck_assert_uint_eq(ls_body_link_joint(world, rods[0]).key, 0);
    ck_assert_uint_eq(link_state_of(world, joints[1]).base.key, rods[0].key);
    ls_world_destroy(world);
}
END_TEST

START_TEST(links_are_drawn_among_the_joints)
{
    build(LS_JOINT_BALL);
    ls_draw_def def = ls_draw_default();
    ls_line lines[64];
    uint64_t count;
    double length = 0;
    def.parts = LS_DRAW_JOINTS;
    must(ls_world_draw(world, &def, lines, 64, &count, NULL));
    for (uint64_t i = 0; i < count; ++i)
        if (lines[i].color == LS_COLOR_LINK) length += distance_between(spot_of(lines[i].from), spot_of(lines[i].to));
    ck_assert_double_eq_tol(length, 1.5, 1e-5);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, what_is_no_tree_or_no_coordinate_is_refused);
    tcase_add_loop_test(tests, a_chain_has_a_greatest_depth, 0, 2);
    tcase_add_loop_test(tests, a_file_cannot_hold_a_deeper_chain, 0, 2);
    tcase_add_loop_test(tests, a_chain_outlives_any_change_to_a_middle_link, 0, 7);
    tcase_add_test(tests, coordinates_and_the_base_carry_all_that_is_beyond_them);
    tcase_add_test(tests, a_link_that_is_teleported_goes_back_on_its_joint);
    tcase_add_loop_test(tests, a_link_is_listed_until_it_is_detached_or_its_joint_goes, 0, 2);
    tcase_add_test(tests, links_are_drawn_among_the_joints);
}
