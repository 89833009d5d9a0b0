#include "support/test_heap.h"
#include "unit/world/random_queries.h"

static const ls_position origin = {0, 0, 0};

static int by_distance_key_and_triangle(const void *first, const void *second)
{
    const ls_hit *hits[2] = {first, second};
    double keys[2][8];
    for (int i = 0; i < 2; ++i) {
        const ls_hit *hit = hits[i];
        const point gap = point_of(ls_position_difference(hit->point, hits[0]->point));
        const double key[8] = {hit->distance,
                               (double)hit->shape.body.key,
                               (double)hit->shape.number,
                               hit->triangle,
                               hit->part,
                               gap.x,
                               gap.y,
                               gap.z};
        memcpy(keys[i], key, sizeof key);
    }
    for (int k = 0; k < 8; ++k)
        if (keys[0][k] != keys[1][k]) return keys[0][k] < keys[1][k] ? -1 : 1;
    return 0;
}

static bool is_ignored(const ls_query *query, ls_body body)
{
    for (uint32_t i = 0; i < query->filter.ignored_count; ++i)
        if (query->filter.ignored[i].key == body.key) return true;
    return false;
}

static bool is_wanted(const ls_query *query, const ls_shape_def *shape)
{
    if (shape->flags & LS_SHAPE_SENSOR && !(query->flags & LS_QUERY_SENSORS)) return false;
    return !(shape->flags & LS_SHAPE_NO_QUERY) && shape->category & query->filter.categories &&
           query->filter.layers & 1U << shape->layer;
}

/* With no world, and so with no trees. */
static uint32_t ask_every_shape(const ls_world *world, ls_query query, ls_hit hits[MOST_HITS])
{
    ls_body bodies[256];
    const uint32_t body_count = ls_world_bodies(world, bodies, LS_COUNT_OF(bodies));
    uint32_t total = 0;
    query.mode = LS_QUERY_ALL;
    for (uint32_t i = 0; i < body_count; ++i) {
        ls_body_state body;
        ls_shape shapes[2];
        EXPECT(ls_body_get_state(world, bodies[i], &body) == LS_OK);
        if (!(query.filter.body_types >> body.type & 1) || is_ignored(&query, bodies[i])) continue;
        for (uint32_t k = ls_body_shapes(world, bodies[i], shapes, 2); k-- > 0;) {
            ls_shape_def def = ls_shape_plane();
            uint32_t count;
            EXPECT(ls_shape_get(world, shapes[k], &def) == LS_OK);
            if (!is_wanted(&query, &def)) continue;
            EXPECT(ls_shape_query(&def, body.position, body.rotation, &query, hits + total, MOST_HITS - total, &count,
                                  NULL) == LS_OK);
            EXPECT(total + count <= MOST_HITS);
            while (count--) hits[total++].shape = shapes[k];
        }
    }
    qsort(hits, total, sizeof *hits, by_distance_key_and_triangle);
    return total;
}

/* The trees' floats are about the first body, so with that far away they are coarser than the shapes. */
START_TEST(answers_are_those_of_asking_every_shape_even_far_from_the_trees_origin)
{
    static ls_hit hits[MOST_HITS], wanted[MOST_HITS];
    random_state = 7 + _i;
    const stock shapes = new_stock();
    ls_world *world = new_world();
    const double away[] = {0, 1e7, 9e8};
    add_solid(world, body_at(LS_BODY_STATIC, away[_i], away[_i], -away[_i]), unit_cube());
    scatter(world, &shapes, origin, 60);
    run_steps(world, 3);
    uint32_t answered[LS_QUERY_CONTACTS + 1] = {0}, cut_short = 0;
    for (int round = 0; round < 1500; ++round) {
        random_query made;
        make_query(&made, &shapes, origin);
        const uint32_t capacity = round % 4 ? random_bits() % 4 : MOST_HITS;
        const uint32_t all = ask_every_shape(world, made.query, wanted),
                       count = ask(world, &made.query, hits, capacity);
        EXPECT(count == (made.query.mode == LS_QUERY_ALL ? all : all > 0));
        EXPECT(same_hits(hits, wanted, hits_written(&made.query, count, capacity)));
        answered[made.query.kind] += count > 0;
        cut_short += count > capacity && capacity > 1;
    }
    for (size_t kind = 0; kind < LS_COUNT_OF(answered); ++kind) ck_assert_uint_gt(answered[kind], 20);
    ck_assert_uint_gt(cut_short, 5);
    ls_world_destroy(world);
    free_stock(&shapes);
}
END_TEST

/* The height at which a ray from above meets something, or -1. */
static double top_at(const ls_world *world, ls_query query, double x)
{
    ls_hit hit;
    query.position = ls_position_from_doubles(x, 100, 0);
    return ask(world, &query, &hit, 1) ? point_at(hit.point).y : -1;
}

static ls_query downward(void)
{
    return ls_query_ray(origin, vec3_of(0, -200, 0));
}

START_TEST(queries_are_never_stale)
{
    ls_world *world = new_world();
    const ls_shape_def ball = ls_shape_sphere(0.1f);
    const ls_query query = _i / 3 ? ls_query_sweep(&ball, origin, vec3_of(0, -200, 0)) : downward();
    const ls_body body = add_solid(world, body_at(_i % 3, 0, 5, 0), unit_cube());
    EXPECT_NEAR(top_at(world, query, 0), 5.5, 1e-3);

    ls_snapshot *saved = NULL;
    must(ls_world_save(world, &saved));
    must(ls_body_set_pose(world, body, ls_position_from_doubles(50, 8, 0), quat_identity()));
    EXPECT_NEAR(top_at(world, query, 50), 8.5, 1e-3);
    ck_assert(top_at(world, query, 0) < 0);
    must(ls_body_destroy(world, body));
    ck_assert(top_at(world, query, 50) < 0);

    must(ls_world_restore(world, saved));
    EXPECT_NEAR(top_at(world, query, 0), 5.5, 1e-3);
    ls_world *other = new_world();
    copy_through_bytes(world, other);
    EXPECT_NEAR(top_at(other, query, 0), 5.5, 1e-3);
    run_steps(world, 30);
    EXPECT_NEAR(top_at(world, query, 0), position_of(world, body).y + 0.5, 1e-3);
    ls_snapshot_destroy(saved);
    ls_world_destroy(other);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_kinematic_body_is_seen_at_its_target_only_on_request)
{
    ls_world *world = new_world();
    const ls_body lift = add_solid(world, body_at(LS_BODY_KINEMATIC, 0, 5, 0), ls_shape_box(2, 0.5f, 0.5f));
    add_solid(world, body_at(LS_BODY_KINEMATIC, 9, 5, 0), unit_cube());
    ls_query ahead = downward();
    ahead.flags = LS_QUERY_AT_TARGETS;
    must(ls_body_set_target(world, lift, ls_position_from_doubles(30, 6, 0), turn_about(vec3_of(0, 0, 1), PI / 2)));
    ck_assert(top_at(world, downward(), 30) < 0 && top_at(world, ahead, 0) < 0);
    EXPECT_NEAR(top_at(world, downward(), 0), 5.5, 1e-4);
    EXPECT_NEAR(top_at(world, ahead, 30), 8, 1e-4);
    EXPECT_NEAR(top_at(world, ahead, 9), 5.5, 1e-4);
    ls_query filtered = ahead;
    filtered.filter.categories = 2;
    ck_assert(top_at(world, filtered, 30) < 0);

    const double foreseen = top_at(world, ahead, 30);
    run_steps(world, 1);
    ck_assert(top_at(world, downward(), 30) == foreseen && top_at(world, ahead, 30) == foreseen);
    must(ls_body_set_target(world, lift, origin, quat_identity()));
    must(ls_body_set_enabled(world, lift, false));
    ck_assert(top_at(world, ahead, 0) < 0 && top_at(world, ahead, 30) < 0 && top_at(world, downward(), 30) < 0);
    ls_world_destroy(world);
}
END_TEST

START_TEST(edited_ground_is_seen_at_once_and_goes_with_a_restore)
{
    const float flat[9] = {0}, raised = 40;
    const uint8_t hole = LS_HOLE;
    const ls_height_field_def field = {sizeof field, 3, 3, 1, 1, flat, NULL};
    ls_asset *asset = NULL;
    must(ls_height_field_create(&field, NULL, &asset, NULL));
    ls_world *world = new_world();
    const ls_shape ground = {add_solid(world, body_at(LS_BODY_STATIC, 0, 1, -1), ls_shape_height_field(asset)), 1};
    ls_snapshot *saved = NULL;
    must(ls_world_save(world, &saved));
    must(ls_height_field_edit(world, ground, &(ls_height_area){1, 1, 1, 1}, &raised, NULL));
    for (uint32_t row = 0; row < 2; ++row)
        must(ls_height_field_edit(world, ground, &(ls_height_area){0, row, 1, 1}, NULL, &hole));
    EXPECT_NEAR(top_at(world, downward(), 1.5), 21, 1e-4);
    ck_assert(top_at(world, downward(), 0.5) < 0);
    must(ls_world_restore(world, saved));
    EXPECT_NEAR(top_at(world, downward(), 1.5), 1, 1e-4);
    EXPECT_NEAR(top_at(world, downward(), 0.5), 1, 1e-4);
    ls_snapshot_destroy(saved);
    ls_world_destroy(world);
    ls_asset_release(asset);
}
END_TEST

START_TEST(a_compound_sweep_names_the_part_that_strikes_first)
{
    ls_world *world = new_world();
    const ls_body wall = add_solid(world, body_at(LS_BODY_STATIC, 10, 0, 0), ls_shape_box(1, 5, 5));
    ls_shape_def parts[2] = {ls_shape_sphere(1), ls_shape_sphere(0.5f)};
    parts[1].position.y = -2;
    ls_query query = ls_query_sweep(parts, origin, vec3_of(20, 0, 0));
    query.shape_count = 2;
    query.mode = LS_QUERY_ALL;
    query.rotation = turn_about(vec3_of(0, 0, 1), PI / 2);
    ls_hit hits[2];
    ck_assert(ask(world, &query, hits, 2) == 1 && hits[0].part == 1 && hits[0].shape.body.key == wall.key);
    EXPECT_NEAR(hits[0].distance, 6.5, 1e-5);
    query.flags = LS_QUERY_EACH_TRIANGLE;
    ck_assert(ask(world, &query, hits, 2) == 2 && hits[1].part == 0);
    EXPECT_NEAR(hits[1].fraction, 0.4, 1e-6);
    ls_world_destroy(world);
}
END_TEST

START_TEST(a_batch_answers_as_single_queries_do_and_allocates_nothing)
{
    enum { COUNT = 400, ROOM = 4, BAD = 123 };
    static random_query made[COUNT];
    static ls_query queries[COUNT];
    static ls_answer answers[COUNT];
    static ls_hit hits[COUNT][ROOM];
    test_heap heap = {0};
    ls_world_def def = ls_world_default();
    def.thread_count = 1 + 3 * _i;
    def.allocator = allocator_of(&heap);
    ls_world *world = NULL;
    must(ls_world_create(&def, &world));
    const stock shapes = new_stock();
    scatter(world, &shapes, origin, 100);
    for (int i = 0; i < COUNT; ++i) {
        make_query(&made[i], &shapes, origin);
        queries[i] = made[i].query;
        answers[i] = (ls_answer){.hits = hits[i], .capacity = ROOM, .count = 99};
    }
    queries[BAD].mode = 9;
    const uint64_t calls = heap.calls;
    ls_error error;
    ck_assert_int_eq(ls_world_query_batch(world, queries, answers, COUNT, &error), LS_ERROR_INVALID);
    ck_assert_str_eq(error.message, "queries[123]: there is no mode 9");
    for (int i = 0; i < COUNT; ++i) {
        ls_hit alone[ROOM];
        const uint32_t count = i == BAD ? 0 : ask(world, &queries[i], alone, ROOM);
        EXPECT(answers[i].result == (i == BAD ? LS_ERROR_INVALID : LS_OK) && answers[i].count == count);
        EXPECT(same_hits(hits[i], alone, hits_written(&queries[i], count, ROOM)));
    }
    ck_assert_uint_eq(heap.calls, calls);
    ls_world_destroy(world);
    free_stock(&shapes);
}
END_TEST

static void expect_refusal(const ls_world *world, const ls_query *query, ls_result result, const char *cause)
{
    ls_hit hit;
    ls_error error;
    uint32_t count = 1;
    ck_assert_int_eq(ls_world_query(world, query, &hit, 1, &count, &error), result);
    ck_assert_msg(count == 0 && strstr(error.message, cause), "no \"%s\" in: %s", cause, error.message);
}

#define REFUSED(change, result, cause)                                     \
    do {                                                                   \
        ls_shape_def shape = ls_shape_capsule(1, 1);                       \
        ls_query query = ls_query_sweep(&shape, origin, vec3_of(1, 0, 0)); \
        change;                                                            \
        expect_refusal(world, &query, LS_ERROR_##result, cause);           \
    } while (0)

START_TEST(bad_arguments_are_refused_by_name)
{
    ls_world *world = new_world();
    REFUSED(query.size = 0, INVALID, "size 0");
    REFUSED(query.kind = 5, INVALID, "kind");
    REFUSED(query.flags = 1U << 20, INVALID, "flags");
    REFUSED(query.position = ls_position_from_doubles(NAN, 0, 0), INVALID, "position");
    REFUSED(query.position.z = INT64_MAX, INVALID, "position");
    REFUSED(query.rotation.w = 0, INVALID, "rotation");
    REFUSED(query.rotation.x = NAN, INVALID, "rotation");
    REFUSED(query.travel.y = INFINITY, INVALID, "travel");
    REFUSED(query = ls_query_closest_point(origin, -1), INVALID, "max_distance");
    REFUSED(query = ls_query_closest_point(origin, NAN), INVALID, "max_distance");
    REFUSED(query.shapes = NULL, INVALID, "shapes is NULL");
    REFUSED(query.shape_count = 0, INVALID, "needs a shape");
    REFUSED(query.shape_count = LS_MAX_QUERY_SHAPES + 1, LIMIT, "32 shapes");
    REFUSED(query.filter.ignored_count = 1, INVALID, "ignored is NULL");
    REFUSED(query.filter.ignored_count = LS_MAX_IGNORED_BODIES + 1, LIMIT, "1024 bodies");
    REFUSED(shape.radius = NAN, INVALID, "shapes[0]: radius");
    REFUSED(shape.half_height = -1, INVALID, "half_");
    REFUSED(shape.position.x = NAN, INVALID, "position");
    REFUSED(shape.type = 99, INVALID, "type");
    REFUSED(shape.type = LS_SHAPE_PLANE, INVALID, "planes");
    REFUSED(shape = ls_shape_hull(NULL), INVALID, "asset");
    const ls_query ray = downward();
    expect_refusal(world, NULL, LS_ERROR_INVALID, "ls_query is NULL");
    expect_refusal(NULL, &ray, LS_ERROR_INVALID, "world is NULL");
    uint32_t count;
    ck_assert_int_eq(ls_world_query(world, &ray, NULL, 1, &count, NULL), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_world_query(world, &ray, NULL, 0, NULL, NULL), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_world_query_recorded(NULL, &ray, NULL, 0, &count), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_world_query_batch(world, &ray, NULL, 1, NULL), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_world_query_batch(world, NULL, &(ls_answer){0}, 1, NULL), LS_ERROR_INVALID);
    ck_assert_int_eq(ls_shape_query(NULL, origin, quat_identity(), &ray, NULL, 0, &count, NULL), LS_ERROR_INVALID);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, answers_are_those_of_asking_every_shape_even_far_from_the_trees_origin, 0, 3);
    tcase_add_loop_test(tests, queries_are_never_stale, 0, 6);
    tcase_add_test(tests, a_kinematic_body_is_seen_at_its_target_only_on_request);
    tcase_add_test(tests, edited_ground_is_seen_at_once_and_goes_with_a_restore);
    tcase_add_test(tests, a_compound_sweep_names_the_part_that_strikes_first);
    tcase_add_loop_test(tests, a_batch_answers_as_single_queries_do_and_allocates_nothing, 0, 2);
    tcase_add_test(tests, bad_arguments_are_refused_by_name);
}
