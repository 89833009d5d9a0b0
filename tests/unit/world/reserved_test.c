/* Reserved room in an input is refused unless it is zero, so that a later release can use it. */
#include "support/worlds.h"

#include <string.h>

#define EXPECT_REFUSED(call, message, type)                                           \
    do {                                                                              \
        ck_assert_int_eq(call, LS_ERROR_INVALID);                                     \
        ck_assert_msg(strstr(message, "reserved fields of an " type), "%s", message); \
    } while (0)

START_TEST(of_a_world_a_vehicles_input_and_a_job)
{
    ls_error error;
    ls_world *world = NULL;
    ls_world_def def = ls_world_default();
    def.error = &error;
    def.reserved[6] = 1;
    EXPECT_REFUSED(ls_world_create(&def, &world), error.message, "ls_world_def");

    world = new_world();
    const ls_body car = add_dynamic(world, unit_cube(), 0, 1, 0);
    const ls_vehicle_preset preset = ls_vehicle_preset_default(LS_PRESET_CAR);
    must(ls_vehicle_create_preset(world, car, &preset));
    const ls_vehicle_input input = {.reserved[10] = 1};
    EXPECT_REFUSED(ls_vehicle_set_input(world, car, &input), ls_world_error(world), "ls_vehicle_input");
    const ls_vehicle_def vehicle = ls_vehicle_default();
    ls_drivetrain train = {.size = sizeof train};
    EXPECT_REFUSED(ls_drivetrain_step(&vehicle, &input, 0, 0, 0.01f, &train, &error), error.message,
                   "ls_vehicle_input");
    ls_world_destroy(world);

    ls_verify_job jobs[2] = {[1].reserved[3] = 1};
    EXPECT_REFUSED(ls_replays_verify(jobs, 2, NULL, &error), error.message, "ls_verify_job");
}
END_TEST

static ls_result emit_a_bad_event(void *context, ls_world *world, const ls_match_step *step)
{
    (void)world;
    EXPECT_REFUSED(ls_match_emit(step->match, &(ls_event){.type = LS_EVENT_GAME, .reserved[2] = 1}),
                   ls_match_error(step->match), "ls_event");
    ++*(int *)context;
    return LS_OK;
}

static void give_no_input(void *context, uint64_t step, void *input)
{
    (void)context, (void)step, (void)input;
}

START_TEST(of_a_games_state_and_its_events)
{
    ls_error error;
    ls_world *world = new_world();
    int steps = 0, score = 0;
    ls_game_state state = {.name = "score", .memory = &score, .size = sizeof score, .reserved = 1};
    ls_match_def def = ls_match_default();
    def.context = &steps;
    def.step = emit_a_bad_event;
    def.read_input = give_no_input;
    def.states = &state;
    def.state_count = 1;
    ls_match *match = NULL;
    EXPECT_REFUSED(ls_match_create(world, &def, &match, &error), error.message, "ls_game_state");
    state.reserved = 0;
    must(ls_match_create(world, &def, &match, &error));
    for (uint64_t frame = 0; frame < 10; ++frame) must(ls_match_update(match, frame * 20000000));
    ck_assert_int_gt(steps, 0);
    ls_match_destroy(match);
    ls_world_destroy(world);
}
END_TEST

START_TEST(of_each_of_immediate_modes_arrays)
{
    static const char *const types[] = {"ls_immediate_scene", "ls_immediate_body", "ls_immediate_shape",
                                        "ls_immediate_contact", "ls_immediate_joint"};
    const ls_position origin = {0, 0, 0};
    const ls_shape_def cube = unit_cube();
    ls_immediate_body bodies[2];
    for (int i = 0; i < 2; ++i) ls_immediate_body_init(&bodies[i], origin);
    must(ls_immediate_mass(&cube, 1, &bodies[1].mass, NULL));
    ls_immediate_shape shapes[2] = {{.def = &cube}, {.def = &cube, .body = 1}};
    ls_immediate_contact contact = {.shape_b = 1};
    ls_immediate_joint joint;
    must(ls_immediate_joint_init(&joint, LS_JOINT_BALL, bodies, 0, 1, origin, (ls_quat){0, 0, 0, 1}));
    ls_immediate_scene scene = {sizeof scene, 0, NULL, bodies, 2, shapes, 2, &contact, 1, &joint, 1};
    uint32_t *const rooms[] = {&scene.reserved, &bodies[1].reserved[6], &shapes[1].reserved, &contact.reserved[7],
                               &joint.reserved[8]};
    *rooms[_i] = 1;
    ls_immediate *immediate = NULL;
    ls_error error;
    must(ls_immediate_create(LS_BACKEND_BEST, NULL, &immediate, NULL));
    ck_assert_int_eq((_i < 4 ? ls_immediate_collide : ls_immediate_solve)(immediate, &scene, &error), LS_ERROR_INVALID);
    ck_assert_msg(strstr(error.message, "reserved") && strstr(error.message, types[_i]), "%s", error.message);
    ls_immediate_destroy(immediate);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, of_a_world_a_vehicles_input_and_a_job);
    tcase_add_test(tests, of_a_games_state_and_its_events);
    tcase_add_loop_test(tests, of_each_of_immediate_modes_arrays, 0, 5);
}
