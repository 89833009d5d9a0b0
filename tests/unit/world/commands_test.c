#include "support/worlds.h"

#include "core/world/observer.h"

#include <math.h>
#include <string.h>

typedef struct tally {
    ls_observer observer;
    uint32_t total;
} tally;

static void count_command(ls_observer *observer, const ls_command *command)
{
    (void)command;
    ++((tally *)observer)->total;
}

static void ignore(ls_observer *observer)
{
    (void)observer;
}

static void ignore_step(ls_observer *observer, ls_result result)
{
    (void)observer;
    (void)result;
}

static ls_world *world;
static tally told;
static uint64_t hash;
static ls_body floor_body, crate, barrel;

static void set_up(void)
{
    world = new_world();
    floor_body = add_floor(world, 0.6f);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 0, 0.5, 0);
    def.key = 17;
    crate = add_solid(world, def, unit_cube());
    barrel = add_dynamic(world, ls_shape_sphere(0.5f), 3, 0.5, 0);
    run_steps(world, 60);
    hash = ls_world_hash(world);
    told = (tally){.observer = {.command = count_command,
                                .before_step = ignore,
                                .after_step = ignore_step,
                                .restored = ignore,
                                .destroyed = ignore}};
    ls_world_add_observer(world, &told.observer);
}

static void tear_down(void)
{
    ls_world_destroy(world);
}

/* The bodies are asleep, so even waking one would change the hash. */
static void expect_refused(ls_result result, ls_result code, const char *words)
{
    ck_assert_msg(result == code && strstr(ls_world_error(world), words), "wanted %d and \"%s\", got %d and \"%s\"",
                  code, words, result, ls_world_error(world));
    ck_assert_uint_eq(ls_world_hash(world), hash);
    ck_assert_uint_eq(told.total, 0);
}

START_TEST(a_value_that_is_not_finite_is_refused_by_every_setter)
{
    const float bad = _i ? INFINITY : NAN;
    const ls_vec3 v = {0, bad, 0};
    const ls_position at = {0, 0, 0};
    expect_refused(ls_body_set_velocity(world, crate, v), LS_ERROR_INVALID,
                   "body_set_velocity 17: velocity.y is not a finite");
    expect_refused(ls_body_set_angular_velocity(world, crate, v), LS_ERROR_INVALID, "angular_velocity.y");
    expect_refused(ls_body_apply_impulse(world, crate, v), LS_ERROR_INVALID, "impulse.y");
    expect_refused(ls_body_apply_impulse_at(world, crate, v, at), LS_ERROR_INVALID, "impulse.y");
    expect_refused(ls_body_apply_angular_impulse(world, crate, v), LS_ERROR_INVALID, "impulse.y");
    expect_refused(ls_body_apply_force(world, crate, v), LS_ERROR_INVALID, "force.y");
    expect_refused(ls_body_apply_force_at(world, crate, v, at), LS_ERROR_INVALID, "force.y");
    expect_refused(ls_body_apply_torque(world, crate, v), LS_ERROR_INVALID, "torque.y");
    expect_refused(ls_body_set_damping(world, crate, 0, bad), LS_ERROR_INVALID, "angular_damping");
    expect_refused(ls_body_set_pose(world, crate, at, (ls_quat){0, 0, 0, bad}), LS_ERROR_INVALID, "rotation.w");
    expect_refused(ls_body_set_pose(world, crate, ls_position_from_doubles(bad, 0, 0), (ls_quat){0, 0, 0, 1}),
                   LS_ERROR_INVALID, "position.x");
    expect_refused(ls_shape_set_material(world, (ls_shape){crate, 1}, bad, 0), LS_ERROR_INVALID, "friction");
    ls_settings settings = ls_world_default().settings;
    settings.gravity = v;
    expect_refused(ls_world_set_settings(world, &settings), LS_ERROR_INVALID, "gravity.y");
    ls_joint_def joint = ls_joint_ball(crate, barrel);
    joint.anchor_b = v;
    expect_refused(ls_joint_create(world, &joint, NULL), LS_ERROR_INVALID, "anchor_b.y");
}
END_TEST

START_TEST(a_bad_body_is_refused_with_its_cause)
{
    char name[LS_MAX_NAME_BYTES + 2] = {0};
    ls_body_def defs[7];
    for (int i = 0; i < 7; ++i) defs[i] = ls_body_default();
    defs[0].key = 17;
    defs[1].key = barrel.key + 5;
    defs[2].rotation.w = 0;
    defs[3].type = 3;
    defs[4].name = memset(name, 'n', sizeof name - 1);
    defs[5].size = 0;
    defs[6].type = LS_BODY_STATIC;
    defs[6].velocity.x = 1;
    const char *const causes[7] = {"17: that key is already in use",
                                   "counter",
                                   "rotation is zero",
                                   "type is 3",
                                   "at most 127 bytes",
                                   "default function",
                                   "static"};
    for (int i = 0; i < 7; ++i)
        expect_refused(ls_body_create(world, &defs[i], NULL), i ? LS_ERROR_INVALID : LS_ERROR_EXISTS, causes[i]);
    expect_refused(ls_body_create(world, NULL, NULL), LS_ERROR_INVALID, "NULL");
    expect_refused(ls_body_destroy(world, (ls_body){4711}), LS_ERROR_NOT_FOUND, "no body 4711");
    expect_refused(ls_body_apply_force(world, floor_body, (ls_vec3){1, 0, 0}), LS_ERROR_INVALID, "not dynamic");
    expect_refused(ls_body_set_velocity(world, floor_body, (ls_vec3){1, 0, 0}), LS_ERROR_INVALID, "static");
    ck_assert_int_eq(ls_body_destroy(NULL, crate), LS_ERROR_INVALID);
}
END_TEST

START_TEST(a_bad_shape_or_joint_is_refused_with_its_cause)
{
    const ls_shape_def shapes[] = {ls_shape_sphere(-1),      ls_shape_capsule(1, -1), ls_shape_box(1, 0, 1),
                                   ls_shape_box(1, 1, 2e4f), ls_shape_hull(NULL),     ls_shape_plane(),
                                   ls_shape_default(99)};
    const char *const causes[] = {"radius is -1", "half_height", "half_extents.y", "half_extents.z",
                                  "asset",        "dynamic",     "type is 99"};
    for (int i = 0; i < 7; ++i)
        expect_refused(ls_shape_create(world, crate, &shapes[i], NULL), LS_ERROR_INVALID, causes[i]);
    ls_shape_def def = ls_shape_sphere(1e4f);
    expect_refused(ls_shape_create(world, crate, &def, NULL), LS_ERROR_LIMIT, "mass");
    def.radius = 1;
    def.number = 1;
    expect_refused(ls_shape_create(world, crate, &def, NULL), LS_ERROR_EXISTS, "number 1");
    expect_refused(ls_shape_destroy(world, (ls_shape){crate, UINT64_C(1) << 32 | 1}), LS_ERROR_NOT_FOUND, "no shape");

    ls_joint_def joint = ls_joint_ball(crate, crate);
    expect_refused(ls_joint_create(world, &joint, NULL), LS_ERROR_INVALID, "itself");
    joint.body_b.key = 99;
    expect_refused(ls_joint_create(world, &joint, NULL), LS_ERROR_NOT_FOUND, "no body 99");
    expect_refused(ls_joint_destroy(world, (ls_joint){17}), LS_ERROR_NOT_FOUND, "no joint 17");
}
END_TEST

START_TEST(a_body_holds_no_more_than_its_limit_of_shapes)
{
    const ls_shape_def def = unit_cube();
    for (int i = 1; i < LS_MAX_SHAPES_PER_BODY; ++i) must(ls_shape_create(world, floor_body, &def, NULL));
    ck_assert_int_eq(ls_shape_create(world, floor_body, &def, NULL), LS_ERROR_LIMIT);
    ck_assert_uint_eq(ls_body_shapes(world, floor_body, NULL, 0), LS_MAX_SHAPES_PER_BODY);
}
END_TEST

START_TEST(negative_zero_and_tiny_values_are_stored_as_zero)
{
    must(ls_body_set_velocity(world, crate, (ls_vec3){0, 0, 0}));
    hash = ls_world_hash(world);
    must(ls_body_set_velocity(world, crate, (ls_vec3){-0.0f, 1e-40f, -1e-20f}));
    ck_assert_uint_eq(ls_world_hash(world), hash);
}
END_TEST

START_TEST(a_definition_from_an_earlier_release_gets_the_defaults_for_what_it_lacks)
{
    ls_shape_def def = ls_shape_sphere(1), stored = {.size = sizeof stored};
    def.size = offsetof(ls_shape_def, friction);
    def.friction = NAN;
    ls_shape shape;
    must(ls_shape_create(world, crate, &def, &shape));
    must(ls_shape_get(world, shape, &stored));
    ck_assert(stored.friction == 0.6f && stored.radius == 1 && stored.number == 2);
    must(ls_shape_get(world, shape, &def));
    ck_assert(isnan(def.friction));
}
END_TEST

START_TEST(bodies_are_listed_by_rising_key_with_their_names)
{
    ls_body_def def = ls_body_default();
    def.key = 3;
    def.name = "cr\xc3\xa8me";
    must(ls_body_create(world, &def, NULL));
    ls_body bodies[4];
    ck_assert_uint_eq(ls_world_bodies(world, bodies, 4), 4);
    ck_assert(bodies[0].key == 3 && bodies[1].key == 17 && bodies[2].key == LS_MAX_KEY + 1 &&
              bodies[3].key == LS_MAX_KEY + 2);
    ck_assert_str_eq(ls_body_name(world, bodies[0]), def.name);
    ck_assert_ptr_null(ls_body_name(world, bodies[1]));
}
END_TEST

START_TEST(a_bad_world_is_refused_with_its_cause)
{
    ls_error error;
    ls_world_def def = ls_world_default();
    def.error = &error;
    if (_i == 0) def.settings.rate = 0;
    if (_i == 1) def.thread_count = LS_MAX_THREADS + 1;
    if (_i == 2) def.backend = 99;
    const char *const causes[] = {"rate is 0", "thread count is 65", "back end number 99"};
    ls_world *other = world;
    ck_assert_int_eq(ls_world_create(&def, &other), LS_ERROR_INVALID);
    ck_assert(!other && strstr(error.message, causes[_i]));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, a_value_that_is_not_finite_is_refused_by_every_setter, 0, 2);
    tcase_add_test(tests, a_bad_body_is_refused_with_its_cause);
    tcase_add_test(tests, a_bad_shape_or_joint_is_refused_with_its_cause);
    tcase_add_test(tests, a_body_holds_no_more_than_its_limit_of_shapes);
    tcase_add_test(tests, negative_zero_and_tiny_values_are_stored_as_zero);
    tcase_add_test(tests, a_definition_from_an_earlier_release_gets_the_defaults_for_what_it_lacks);
    tcase_add_test(tests, bodies_are_listed_by_rising_key_with_their_names);
    tcase_add_loop_test(tests, a_bad_world_is_refused_with_its_cause, 0, 3);
}
