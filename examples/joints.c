/* A gate that a motor opens as far as its limit, and a sign that a rope holds up until it is overloaded. */
#include <lockstep/lockstep.h>

#include <stdio.h>
#include <stdlib.h>

static ls_world *world;

static void check(ls_result result)
{
    if (result == LS_OK) return;
    (void)fprintf(stderr, "%s: %s\n", ls_result_text(result), ls_world_error(world));
    exit(EXIT_FAILURE);
}

static ls_body add_body(uint32_t type, ls_position position, ls_shape_def shape)
{
    ls_body_def def = ls_body_default();
    def.type = type;
    def.position = position;
    ls_body body;
    check(ls_body_create(world, &def, &body));
    check(ls_shape_create(world, body, &shape, NULL));
    return body;
}

static void run_seconds(int seconds)
{
    for (int step = 0; step < 60 * seconds; ++step) check(ls_world_step(world));
}

static bool open_gate(ls_body post)
{
    const ls_body gate = add_body(LS_BODY_DYNAMIC, ls_position_from_doubles(1, 1, 0), ls_shape_box(1, 0.5f, 0.02f));
    ls_joint_def def = ls_joint_default(LS_JOINT_HINGE, post, gate);
    check(ls_joint_def_place(world, &def, ls_position_from_doubles(0, 1, 0), (ls_vec3){0, 1, 0}));
    ls_joint hinge;
    check(ls_joint_create(world, &def, &hinge));
    check(ls_joint_set_limit(world, hinge, LS_AXIS_TWIST, (ls_joint_limit){.lower = 0, .upper = 1.5f}));
    check(ls_joint_set_motor(world, hinge, LS_AXIS_TWIST, (ls_joint_motor){.speed = 1, .max_force = 500}));
    run_seconds(3);

    ls_joint_axis_state turn = {.size = sizeof turn};
    check(ls_joint_get_axis(world, hinge, LS_AXIS_TWIST, &turn));
    printf("The gate stands open by %.3f radians.\n", (double)turn.position);
    return turn.position > 1.49f && turn.position < 1.51f;
}

static bool overload_rope(ls_body post)
{
    const ls_position below = ls_position_from_doubles(-2, 2, 0);
    const ls_body sign = add_body(LS_BODY_DYNAMIC, below, ls_shape_box(0.5f, 0.25f, 0.01f)); /* 10 kg */
    ls_joint_def def = ls_joint_default(LS_JOINT_DISTANCE, post, sign);
    check(ls_joint_def_span(world, &def, ls_position_from_doubles(-2, 3, 0), below));
    def.break_force = 300;
    ls_joint rope;
    check(ls_joint_create(world, &def, &rope));
    check(ls_joint_set_limit(world, rope, LS_AXIS_DISTANCE, (ls_joint_limit){.lower = 0, .upper = def.length}));
    run_seconds(1);

    ls_joint_state state = {.size = sizeof state};
    check(ls_joint_get_state(world, rope, &state));
    printf("The rope carries %.1f N.\n", (double)state.force.y);
    if (state.broken) return false;
    check(ls_body_apply_impulse(world, sign, (ls_vec3){0, -20, 0}));
    run_seconds(1);
    check(ls_joint_get_state(world, rope, &state));
    printf("A tug of %.0f N %s it.\n", (double)state.force.y, state.broken ? "broke" : "did not break");
    return state.broken;
}

int main(void)
{
    const ls_world_def def = ls_world_default();
    check(ls_world_create(&def, &world));
    const ls_body post = add_body(LS_BODY_STATIC, ls_position_from_doubles(0, 1.5, 0), ls_shape_box(0.1f, 1.5f, 0.1f));
    const bool as_expected = open_gate(post) && overload_rope(post);
    ls_world_destroy(world);
    return as_expected ? EXIT_SUCCESS : EXIT_FAILURE;
}
