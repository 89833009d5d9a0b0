/* Characters on many triangles, and let loose in random levels. */
#include "support/walkers.h"

#include <math.h>

enum { SAMPLES = 41, CELLS = SAMPLES - 1 };

/* 20 m square about the origin, as a height field or a mesh. */
static void add_terrain(const rig *r, double slope, double roughness, ls_random *random)
{
    static float heights[SAMPLES * SAMPLES];
    static ls_vec3 vertices[SAMPLES * SAMPLES];
    static uint32_t corners[6 * CELLS * CELLS];
    const float cell = 0.5f * r->scale;
    uint32_t *corner = corners;
    for (uint32_t i = 0; i < SAMPLES * SAMPLES; ++i) {
        const uint32_t column = i % SAMPLES, row = i / SAMPLES;
        heights[i] = (float)(slope * (0.5 * column - 10) + roughness * ls_random_int(random, -100, 0) / 100) * r->scale;
        vertices[i] = (ls_vec3){cell * (float)column, heights[i], cell * (float)row};
        const uint32_t square[] = {i, i + SAMPLES, i + 1, i + 1, i + SAMPLES, i + SAMPLES + 1};
        for (int k = 0; k < 6 && column < CELLS && row < CELLS; ++k) *corner++ = square[k];
    }
    const ls_height_field_def field = {sizeof field, SAMPLES, SAMPLES, cell, cell, heights, NULL};
    const ls_mesh_def mesh = {sizeof mesh, SAMPLES * SAMPLES, vertices, corners, NULL, 2 * CELLS * CELLS};
    ls_shape_def shape = r->variant & RIG_MESHES ? ls_shape_mesh(NULL) : ls_shape_height_field(NULL);
    must(r->variant & RIG_MESHES ? ls_mesh_create(&mesh, NULL, &shape.asset, NULL)
                                 : ls_height_field_create(&field, NULL, &shape.asset, NULL));
    ls_body_def def = body_at(LS_BODY_STATIC, 0, 0, 0);
    def.position = rig_position(r, -10, 0, -10);
    def.rotation = r->frame;
    add_solid(r->world, def, shape);
    ls_asset_release(shape.asset);
}

static double between(ls_random *random, double least, double most)
{
    return least + (most - least) * ls_random_int(random, 0, 1000) / 1000;
}

START_TEST(inner_edges_neither_lift_nor_slow_nor_tilt_it)
{
    for (int degrees = 0; degrees <= 30; degrees += 30) {
        ls_random random = ls_random_from_seed(1);
        rig r = rig_open(_i);
        const double slope = tan(DEGREES(degrees));
        add_terrain(&r, slope, 0, &random);
        rig_walker(&r, 0, degrees ? -0.1 : -0.5, 0); /* it has first to get out */
        const spot start = rig_walk(&r, 0, 0, 5);
        spot last = start;
        for (int step = 0; step < 400; ++step) {
            const double x = 4 * cos(step / 20.0), z = 4 * sin(step / 20.0);
            const spot now = rig_walk(&r, x, z, 1);
            ck_assert_double_eq_tol(hypot(now.x - last.x - x / 60, now.z - last.z - z / 60), 0, 1e-4);
            ck_assert_double_eq_tol(now.y - slope * now.x, start.y - slope * start.x, WALKER_SLACK);
            const ls_character_state state = walker_state(&r);
            ck_assert(state.footing == LS_FOOTING_GROUND && !state.outcome &&
                      state.ground_triangle < 2 * CELLS * CELLS);
            ck_assert_double_eq_tol(rig_spot(&r, state.ground_normal).x * r.scale, -sin(DEGREES(degrees)), 0.02);
            last = now;
        }
        rig_close(&r);
    }
}
END_TEST

START_TEST(on_rough_ground_that_is_nowhere_too_steep_it_keeps_its_pace_and_its_footing)
{
    ls_random random = ls_random_from_seed((uint64_t)_i);
    rig r = rig_open(_i);
    add_terrain(&r, 0, 0.3, &random);
    rig_walker(&r, -8, 0, -6);
    rig_walk(&r, 0, 0, 30);
    for (int step = 0; step < 240; ++step) {
        rig_walk(&r, 4, 3, 1);
        ck_assert_uint_eq(walker_state(&r).footing, LS_FOOTING_GROUND);
    }
    const spot end = rig_place_of(&r, r.walker);
    ck_assert_double_eq_tol(hypot(end.x - 8, end.z - 6), 0, 0.01);
    rig_close(&r);
}
END_TEST

static void add_clutter(const rig *r, ls_random *random)
{
    for (int i = 0; i < 60; ++i) {
        float sizes[7];
        for (int k = 0; k < 7; ++k) sizes[k] = (float)between(random, 0.02, 1);
        const ls_shape_def round[] = {ls_shape_sphere(sizes[0] * r->scale),
                                      ls_shape_capsule(sizes[0] * r->scale / 2, sizes[1] * r->scale),
                                      ls_shape_cylinder(sizes[0] * r->scale, sizes[1] * r->scale),
                                      ls_shape_cone(sizes[0] * r->scale, sizes[1] * r->scale)};
        const ls_body body = i % 3 ? rig_wall(r, (spot){0, 0, 0}, (spot){3 * sizes[0], sizes[1], 2 * sizes[2]})
                                   : add_solid(r->world, body_at(LS_BODY_STATIC, 0, 0, 0), round[i / 3 % 4]);
        const double x = between(random, -6, 6), z = between(random, -6, 6),
                     y = between(random, -0.5, i % 4 ? 0.5 : 2.5);
        const ls_quat turn = ls_quat_from_axis_angle((ls_vec3){sizes[3], sizes[4], sizes[5]}, i % 5 ? 6 * sizes[6] : 0);
        must(ls_body_set_pose(r->world, body, rig_position(r, x, y, z), ls_quat_mul(r->frame, turn)));
    }
}

/* By the world's own queries, which share none of the controller's logic. */
static void expect_clear(const rig *r, ls_position from, int step)
{
    const ls_body_state body = state_of(r->world, r->walker);
    ls_shape_def shape = ls_shape_default(LS_SHAPE_BOX);
    must(ls_shape_get(r->world, (ls_shape){r->walker, LS_CHARACTER_SHAPE}, &shape));
    ls_query queries[] = {
        ls_query_overlap(&shape, body.position),
        ls_query_ray(ls_position_offset(from, rig_vector(r, 0, 0.5, 0)), ls_position_difference(body.position, from))};
    /* In a short move, what the ray meets cannot have been walked round. */
    const int asked = length_of(queries[1].travel) < 0.3 * r->scale ? 2 : 1;
    for (int i = 0; i < asked; ++i) {
        ls_hit hit = {0};
        uint32_t count;
        queries[i].rotation = body.rotation;
        queries[i].filter.ignored = &r->walker;
        queries[i].filter.ignored_count = 1;
        must(ls_world_query(r->world, &queries[i], &hit, 1, &count, NULL));
        ck_assert_msg(!count, "step %d: query %d meets body %u at %g", step, i, (unsigned)hit.shape.body.key,
                      hit.distance / r->scale);
    }
}

START_TEST(a_random_walk_never_ends_inside_or_beyond_the_level)
{
    ls_random random = ls_random_from_seed((uint64_t)_i);
    rig r = rig_open(_i % RIG_VARIANTS);
    add_terrain(&r, 0, _i / RIG_VARIANTS % 2 ? 1.0 : 0.2, &random);
    add_clutter(&r, &random);
    for (int side = -1; side <= 1; side += 2) {
        rig_wall(&r, (spot){6 * side - 0.005, -3, -7}, (spot){6 * side + 0.005, 30, 7});
        rig_wall(&r, (spot){-7, -3, 6 * side - 0.005}, (spot){7, 30, 6 * side + 0.005});
    }
    r.def.radius = (float)between(&random, 0.2, 0.5);
    rig_walker(&r, 0, 5, 0);
    double x = 0, z = 0, travelled = 0;
    spot last = rig_place_of(&r, r.walker);
    for (int step = 0; step < 3000; ++step) {
        const ls_character_state before = walker_state(&r);
        if (!ls_random_below(&random, 25)) {
            const double most = ls_random_below(&random, 6) ? 6 : 60;
            x = between(&random, -most, most);
            z = between(&random, -most, most);
        }
        if (!ls_random_below(&random, 50) && before.footing == LS_FOOTING_GROUND)
            must(ls_character_jump(r.world, r.walker, rig_vector(&r, 0, 6, 0)));
        if (!ls_random_below(&random, 80))
            must(ls_character_set_height(r.world, r.walker, (float)between(&random, 1.01, 2) * r.scale));
        const spot now = rig_walk(&r, x, z, 1);
        ck_assert_msg(fabs(now.x) < 6 && fabs(now.z) < 6 && now.y > -1.01, "step %d: it has left the level", step);
        ck_assert(!(walker_state(&r).outcome & LS_CHARACTER_STUCK));
        expect_clear(&r, before.position, step);
        travelled += distance_between(now, last);
        last = now;
    }
    ck_assert_double_gt(travelled, 30);
    /* Left alone, it finds somewhere to stand, and stands quite still. */
    rig_walk(&r, 0, 0, 300);
    const ls_character_state state = walker_state(&r);
    ck_assert(state.footing == LS_FOOTING_GROUND && state_of(r.world, r.walker).asleep);
    rig_close(&r);
}
END_TEST

START_TEST(a_rough_cliff_that_is_everywhere_too_steep_gives_no_foothold)
{
    ls_random random = ls_random_from_seed((uint64_t)_i);
    rig r = rig_open(_i);
    add_terrain(&r, 1.4, 0.1, &random); /* each slope is at least 1.2 */
    for (int trial = 0; trial < 40; ++trial) {
        rig_walker(&r, 0, 1, between(&random, -5, 5));
        const double across = between(&random, -2, 2);
        double heights[60];
        for (int step = 0; step < 60; ++step) {
            heights[step] = rig_walk(&r, 4, across, 1).y;
            if (step >= 10) ck_assert_double_lt(heights[step], heights[step - 10] - 0.01); /* nor does it hang */
            ck_assert_uint_ne(walker_state(&r).footing, LS_FOOTING_GROUND);
        }
        must(ls_body_destroy(r.world, r.walker));
    }
    rig_close(&r);
}
END_TEST

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, inner_edges_neither_lift_nor_slow_nor_tilt_it, 0, RIG_VARIANTS);
    add_sampled_loop_test(tests, on_rough_ground_that_is_nowhere_too_steep_it_keeps_its_pace_and_its_footing, 0,
                          RIG_VARIANTS);
    add_sampled_loop_test(tests, a_random_walk_never_ends_inside_or_beyond_the_level, 0, 4 * RIG_VARIANTS);
    add_sampled_loop_test(tests, a_rough_cliff_that_is_everywhere_too_steep_gives_no_foothold, 0, RIG_VARIANTS);
}
