#include "support/chaos_options.h"
#include "support/expect.h"
#include "support/worlds.h"

#include <math.h>
#include <string.h>

enum { ROOM = 20000 };

static ls_world *world;
static ls_line lines[ROOM];
static ls_draw_def drawing;

static void set_up(void)
{
    world = new_world();
    drawing = ls_draw_default();
}

static void tear_down(void)
{
    ls_world_destroy(world);
}

static uint32_t draw(uint32_t parts)
{
    uint64_t count;
    drawing.parts = parts;
    must(ls_world_draw(world, &drawing, lines, ROOM, &count, NULL));
    ck_assert_uint_le(count, ROOM);
    return (uint32_t)count;
}

static bool is_at(ls_vec3 point, double x, double y, double z)
{
    return distance_between(spot_of(point), (spot){x, y, z}) < 2e-3;
}

static bool is_within(float reach, ls_vec3 point)
{
    const ls_query query = ls_query_closest_point(ls_position_offset(drawing.origin, point), reach);
    ls_hit hit;
    uint32_t count;
    EXPECT(ls_world_query(world, &query, &hit, 1, &count, NULL) == LS_OK);
    return count > 0;
}

/* A closest-point query is the reference. */
START_TEST(the_lines_of_each_type_of_shape_lie_on_it_and_span_its_bounds)
{
    const uint32_t type = (uint32_t)_i;
    ls_shape_def shape = ls_shape_default(type);
    shape.radius = 0.5f;
    shape.half_height = 0.75f;
    shape.half_extents = (ls_vec3){1, 2, 3};
    shape.position = (ls_vec3){1, 0, 2};
    shape.asset = type == LS_SHAPE_HULL           ? new_rock(1)
                  : type == LS_SHAPE_MESH         ? chaos_cook_mesh()
                  : type == LS_SHAPE_HEIGHT_FIELD ? chaos_cook_field()
                                                  : NULL;
    if (type == LS_SHAPE_HULL || type == LS_SHAPE_MESH) shape.scale = (ls_vec3){2, 1, 3};
    ls_body_def def = body_at(LS_BODY_STATIC, 1e6, 3, 0);
    def.rotation = (ls_quat){1, 0, 0, 1};
    add_solid(world, def, shape);
    ls_asset_release(shape.asset);
    drawing.origin = ls_position_from_doubles(1e6, 0, 0);

    const uint32_t count = draw(LS_DRAW_SHAPES);
    ls_vec3 lower = lines[0].from, upper = lower;
    ck_assert_uint_ge(count, 12);
    for (uint32_t i = 0; i < 2 * count; ++i) {
        const ls_vec3 p = i % 2 ? lines[i / 2].from : lines[i / 2].to;
        EXPECT(lines[i / 2].color == LS_COLOR_STATIC && is_within(1e-3f, p));
        lower = (ls_vec3){fminf(lower.x, p.x), fminf(lower.y, p.y), fminf(lower.z, p.z)};
        upper = (ls_vec3){fmaxf(upper.x, p.x), fmaxf(upper.y, p.y), fmaxf(upper.z, p.z)};
    }
    ck_assert_uint_eq(draw(LS_DRAW_BOUNDS), type == LS_SHAPE_PLANE ? 0 : 12);
    if (type == LS_SHAPE_PLANE) return;
    ck_assert_double_lt(distance_between(spot_of(lines[0].from), spot_of(lower)), 0.05);
    ck_assert_double_lt(distance_between(spot_of(lines[11].to), spot_of(upper)), 0.05);
}
END_TEST

START_TEST(contacts_joints_and_centres_are_drawn_where_they_are)
{
    const ls_body floor_body = add_floor(world, 0.6f), ball = add_dynamic(world, ls_shape_sphere(0.5f), 2, 0.5, 0);
    run_steps(world, 60);
    ck_assert_uint_eq(draw(LS_DRAW_CONTACTS), 1);
    ck_assert(is_at(lines[0].from, 2, 0, 0) && is_at(lines[0].to, 2, -0.2, 0));
    ck_assert_uint_eq(draw(LS_DRAW_CENTERS), 3);
    ck_assert(is_at(lines[1].from, 2, 0.5, 0));
    join_at(world, floor_body, ball, 3, 1, 0);
    ck_assert_uint_eq(draw(LS_DRAW_JOINTS), 9);
    ck_assert(is_at(lines[1].from, 2, 0.5, 0) && is_at(lines[0].to, 3, 1, 0) && is_at(lines[1].to, 3, 1, 0));
}
END_TEST

START_TEST(a_region_leaves_out_what_does_not_reach_it)
{
    for (int i = 0; i < 5; ++i) add_dynamic(world, unit_cube(), 10 * i, 0, 0);
    add_solid(world, body_at(LS_BODY_STATIC, 0, -5, 0), ls_shape_plane());
    drawing.origin = ls_position_from_doubles(15, 0, 0);
    drawing.region = (ls_vec3){4.75f, 1, 1};
    ck_assert_uint_eq(draw(LS_DRAW_SHAPES), 24);
    drawing.region.x = 4;
    ck_assert_uint_eq(draw(LS_DRAW_ALL), 0);
}
END_TEST

static void compare_with_whole(void *context, const ls_line *given, uint32_t count)
{
    uint32_t *seen = context;
    EXPECT(memcmp(given, lines + *seen, count * sizeof *given) == 0); /* NOLINT: the bits are what is compared */
    *seen += count;
}

START_TEST(a_small_buffer_is_flushed_or_cut_short_and_the_world_is_unchanged)
{
    chaos source = chaos_create(4);
    for (int step = 0; step < 60; ++step) {
        chaos_apply(&source, world);
        run_steps(world, 1);
    }
    const uint64_t hash = ls_world_hash(world);
    const uint32_t whole = draw(LS_DRAW_ALL);
    ls_line few[7];
    uint64_t count;
    uint32_t seen = 0;
    must(ls_world_draw(world, &drawing, few, 7, &count, NULL));
    ck_assert(count == whole && whole > 100);
    drawing.flush = compare_with_whole;
    drawing.context = &seen;
    must(ls_world_draw(world, &drawing, few, 7, NULL, NULL));
    ck_assert_uint_eq(seen, whole);
    must(ls_world_rebuild(world));
    ck_assert_uint_eq(ls_world_hash(world), hash);
    chaos_destroy(&source);
}
END_TEST

START_TEST(a_bad_drawing_is_refused_with_its_cause)
{
    const char *const causes[] = {"region", "marker_size", "parts", "position", "buffer"};
    ls_error error;
    if (_i == 0) drawing.region.y = NAN;
    if (_i == 1) drawing.marker_size = 0;
    if (_i == 2) drawing.parts = LS_DRAW_ALL + 1;
    if (_i == 3) drawing.origin.x = INT64_MIN;
    ck_assert_int_eq(ls_world_draw(world, &drawing, _i == 4 ? NULL : lines, ROOM, NULL, &error), LS_ERROR_INVALID);
    ck_assert_ptr_nonnull(strstr(error.message, causes[_i]));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_loop_test(tests, the_lines_of_each_type_of_shape_lie_on_it_and_span_its_bounds, 0, 9);
    tcase_add_test(tests, contacts_joints_and_centres_are_drawn_where_they_are);
    tcase_add_test(tests, a_region_leaves_out_what_does_not_reach_it);
    tcase_add_test(tests, a_small_buffer_is_flushed_or_cut_short_and_the_world_is_unchanged);
    tcase_add_loop_test(tests, a_bad_drawing_is_refused_with_its_cause, 0, 5);
}
