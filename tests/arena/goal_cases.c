/* What the arena shows of a goal that it has only guessed. The shot passes a defender whose input comes late. */
#include "view/view.h"

#include "support/suite.h"

enum { SHOOTER, DEFENDER, LATE_FRAMES = 50 };

typedef struct test_peer {
    ls_world *world;
    ls_match *match;
    game_state game;
    player_input input;
    game_view view;
} test_peer;

static void read_input(void *context, uint64_t step, void *input)
{
    (void)step;
    *(player_input *)input = ((const test_peer *)context)->input;
}

static ls_result step_game(void *context, ls_world *world, const ls_match_step *step)
{
    test_peer *peer = context;
    if (step->number == 10) {
        TRY(ls_body_set_pose(world, (ls_body){BALL}, ls_position_from_doubles(4, 0.6, 1.2), (ls_quat){0, 0, 0, 1}));
        TRY(ls_body_set_velocity(world, (ls_body){BALL}, (ls_vec3){19, 2, -3}));
    }
    return rules_step(&peer->game, world, step);
}

static void open_peer(test_peer *peer, uint32_t seat)
{
    const ls_world_def world_def = ls_world_default();
    ck_assert_int_eq(ls_world_create(&world_def, &peer->world), LS_OK);
    ck_assert_int_eq(level_build(peer->world), LS_OK);
    ls_match_def def = ls_match_default();
    def.seat = seat;
    def.founders = 3;
    def.input_size = sizeof(player_input);
    def.rollback_window = 64;
    def.context = peer;
    def.read_input = read_input;
    def.step = step_game;
    def.states = &(ls_game_state){.name = "game", .memory = &peer->game, .size = sizeof peer->game};
    def.state_count = 1;
    ck_assert_int_eq(ls_match_create(peer->world, &def, &peer->match, NULL), LS_OK);
}

static void run_frame(test_peer peers[2], bool defender_is_heard)
{
    for (uint32_t seat = SHOOTER; seat <= DEFENDER; ++seat) {
        test_peer *peer = &peers[seat];
        peer->view.now_ns += 1000000000 / RATE;
        ck_assert_int_eq(ls_match_update(peer->match, peer->view.now_ns), LS_OK);
        effects_update(&peer->view, peer->match);
        uint32_t count;
        const ls_packet *packets = ls_match_packets(peer->match, &count);
        for (uint32_t i = 0; i < count && (seat == SHOOTER || defender_is_heard); ++i)
            if (packets[i].to == 1 - seat)
                ls_match_receive(peers[1 - seat].match, seat, packets[i].bytes, packets[i].size, peer->view.now_ns);
    }
}

static void check_shot(uint8_t defenders_buttons, uint32_t last_status, uint8_t last_score)
{
    test_peer peers[2] = {0};
    const test_peer *shooter = &peers[SHOOTER];
    for (uint32_t seat = SHOOTER; seat <= DEFENDER; ++seat) open_peer(&peers[seat], seat);
    while (ls_world_step_number(shooter->world) < 3) run_frame(peers, true);

    peers[DEFENDER].input.buttons = defenders_buttons;
    for (int frame = 0; frame < LATE_FRAMES; ++frame) run_frame(peers, false);
    const uint64_t flash_ns = shooter->view.goal_ns;
    ck_assert_uint_ne(flash_ns, 0);
    ck_assert_uint_eq(shooter->view.goal.status, LS_PREDICTED);
    ck_assert_uint_eq(shooter->game.score[BLUE], 1);

    for (int frame = 0; frame < 10; ++frame) run_frame(peers, true);
    ck_assert_uint_eq(shooter->view.goal_ns, flash_ns);
    ck_assert_uint_eq(shooter->view.goal.status, last_status);
    ck_assert_uint_eq(shooter->game.score[BLUE], last_score);
    for (uint32_t seat = SHOOTER; seat <= DEFENDER; ++seat) {
        ls_match_destroy(peers[seat].match);
        ls_world_destroy(peers[seat].world);
    }
}

START_TEST(a_goal_that_stands_flashes_once)
{
    check_shot(0, LS_CONFIRMED, 1);
}
END_TEST

START_TEST(a_late_clearance_takes_the_goal_back)
{
    check_shot(BUTTON_KICK, LS_CANCELLED, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_goal_that_stands_flashes_once);
    tcase_add_test(tests, a_late_clearance_takes_the_goal_back);
}
