#include "support/courses.h"

#include <math.h>

/* A floor, a wall that gravity presses on, and neither. */
static const ls_quat frames[] = {{0, 0, 0, 1}, {0.5f, 0.5f, 0.5f, 0.5f}, {0.1f, 0.7f, -0.5f, 0.5f}};
enum { FRAMES = 3 };

static ls_world *tiled_world(int floor, int length, ls_quat frame)
{
    ls_world *world = new_world_with(turned_by(frame, (ls_vec3){0, -(float)GRAVITY, 0}), true);
    add_tiles(world, floor, length, frame);
    return world;
}

static ls_body slide(ls_world *world, ls_quat frame, int kind, float size, ls_vec3 velocity)
{
    ls_body_def def = body_in_frame(LS_BODY_DYNAMIC, frame, (ls_vec3){1.03f, size, -0.4f});
    def.velocity = turned_by(frame, velocity);
    return add_convex(world, def, kind, size, 0);
}

/* With no friction nothing acts along the floor, so the velocity must stay as it is. */
static double worst_bump(ls_world *world, ls_body body, int steps)
{
    const spot velocity = spot_of(state_of(world, body).velocity);
    double worst = 0;
    for (int step = 0; step < steps; ++step) {
        run_steps(world, 1);
        const double change = distance_between(spot_of(state_of(world, body).velocity), velocity);
        if (step > 3) worst = fmax(worst, change);
    }
    return worst;
}

START_TEST(every_convex_shape_crosses_flush_static_shapes_without_a_bump)
{
    static const struct {
        float speed, size;
        int steps;
    } runs[] = {{1, 0.3f, 150}, {5, 0.3f, 120}, {40, 0.3f, 30}, {5, 0.05f, 120}, {5, 0.6f, 120}};
    for (int frame = 0; frame < FRAMES; ++frame)
        for (size_t i = 0; i < sizeof runs / sizeof *runs; ++i) {
            ls_world *world = tiled_world(_i / CONVEX_KINDS, 24, frames[frame]);
            const ls_vec3 velocity = {runs[i].speed, 0, 0.8f * 60 / (float)runs[i].steps};
            const ls_body body = slide(world, frames[frame], _i % CONVEX_KINDS, runs[i].size, velocity);
            const double bump = worst_bump(world, body, runs[i].steps);
            ck_assert_msg(bump < 0.02, "frame %d, run %zu: a bump of %g m/s", frame, i, bump);
            ls_world_destroy(world);
        }
}
END_TEST

START_TEST(a_kerb_of_two_centimetres_stops_a_sliding_box)
{
    static const float speeds[] = {0.5f, 1.7f, 2.3f, 3, 5, 8, 30};
    ls_world *world = tiled_world(_i % FLOOR_KINDS, 8, frames[0]);
    ls_shape_def kerb = ls_shape_box(0.5f, 0.5f, 2);
    kerb.friction = 0;
    add_solid(world, body_at(LS_BODY_STATIC, 3.5, -0.48, 0), kerb);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 1.03, 0.3, -0.1);
    def.velocity.x = speeds[_i / FLOOR_KINDS];
    def.flags = LS_BODY_LOCK_TURN_X | LS_BODY_LOCK_TURN_Y | LS_BODY_LOCK_TURN_Z; /* or it would tumble over */
    const ls_body box = add_convex(world, def, 2, 0.3f, 0);
    run_steps(world, 240);
    ck_assert_double_lt(position_of(world, box).x, 2.705);
    ck_assert_double_lt(length_of(state_of(world, box).velocity), 0.02);
    ls_world_destroy(world);
}
END_TEST

/* Without friction a ball coasts up to v^2 / 2g, less the share cos^2 that the kink takes. */
START_TEST(a_ramp_that_starts_flush_with_the_floor_is_climbed)
{
    ls_world *world = tiled_world(BOX_TILES, 3, frames[0]);
    const float angle = 0.2f;
    ls_body_def def = body_at(LS_BODY_STATIC, 3, 0, 0);
    def.rotation = (ls_quat){0, 0, sinf(angle / 2), cosf(angle / 2)};
    ls_shape_def ramp = ls_shape_box(4, 0.5f, 2);
    ramp.position = (ls_vec3){4, -0.5f, 0};
    add_solid(world, def, ramp);
    const ls_body ball = slide(world, frames[0], 0, 0.3f, (ls_vec3){3, 0, 0});
    double highest = 0;
    for (int step = 0; step < 180; ++step) {
        run_steps(world, 1);
        highest = fmax(highest, position_of(world, ball).y - 0.3);
    }
    ck_assert_double_eq_tol(highest, pow(3 * cos((double)angle), 2) / (2 * GRAVITY), 0.02);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_body_at_rest_beside_or_on_a_seam_stays_put_and_sleeps)
{
    for (int i = -3; i <= 3; ++i) {
        ls_world *world = tiled_world(MIXED_TILES, 4, frames[0]);
        const spot place = {2 + 0.1001 * i, 0.3, 0.004 * i};
        const ls_body body = add_convex(world, body_at(LS_BODY_DYNAMIC, place.x, place.y, place.z), _i, 0.3f, 0);
        run_steps(world, 90);
        ck_assert(state_of(world, body).asleep);
        ck_assert_double_lt(distance_between(position_of(world, body), place), 0.003);
        ls_world_destroy(world);
    }
}
END_TEST

START_TEST(a_fast_ball_or_wheel_rolls_on_over_seams)
{
    ls_world *world = tiled_world(_i / 2, 40, frames[0]);
    ls_body_def def = body_at(LS_BODY_DYNAMIC, 1, 0.2, 0.05);
    def.rotation = (ls_quat){1, 0, 0, 1};
    def.velocity.x = _i % 2 ? 20 : 50;
    def.angular_velocity.z = -def.velocity.x / 0.2f;
    ck_assert_double_lt(worst_bump(world, add_convex(world, def, _i % 2 ? 4 : 0, 0.2f, 0.6f), 40), 0.05);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_convex_shape_crosses_flush_static_shapes_without_a_bump, 0,
                        FLOOR_KINDS * CONVEX_KINDS);
    tcase_add_loop_test(tests, a_kerb_of_two_centimetres_stops_a_sliding_box, 0, 7 * FLOOR_KINDS);
    tcase_add_test(tests, a_ramp_that_starts_flush_with_the_floor_is_climbed);
    tcase_add_loop_test(tests, a_body_at_rest_beside_or_on_a_seam_stays_put_and_sleeps, 0, CONVEX_KINDS);
    tcase_add_loop_test(tests, a_fast_ball_or_wheel_rolls_on_over_seams, 0, 2 * FLOOR_KINDS);
}
