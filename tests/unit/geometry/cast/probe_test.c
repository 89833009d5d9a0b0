/* Every kind of query on every type of shape, with no world, against the reference in doubles. */
#include "support/suite.h"
#include "unit/geometry/cast/figures.h"

#define CLOSE 1e-4

typedef struct trial {
    figure asker, target;
    ls_position position;
    ls_quat rotation;
    ls_query query;
    ls_hit hits[4 * MOST_TRIANGLES];
    uint32_t count;
} trial;

/* `asker_type` is CONVEX_TYPES for a point. */
static void set_up(trial *t, uint32_t kind, uint32_t asker_type, uint32_t target_type, float spread)
{
    t->target = random_figure(target_type);
    t->position = position_at(point_of(random_vector(-0.5f, 0.5f)));
    t->rotation = random_rotation();
    figure_place(&t->target, point_at(t->position), t->rotation);
    const point middle =
        t->target.triangle_count ? figure_point(&t->target, t->target.points[GRID + 1]) : t->target.origin;
    const ls_vec3 offset = random_vector(-spread, spread);
    t->query = ls_query_default(kind, position_at(plus(middle, 1, point_of(offset))));
    t->query.rotation = random_rotation();
    t->query.travel = vec3_add_scaled(random_vector(-0.7f, 0.7f), offset, random_between(-2.0f, -0.3f));
    t->query.mode = LS_QUERY_ALL;
    t->query.flags = LS_QUERY_EACH_TRIANGLE;
    t->query.shapes = &t->asker.def;
    t->query.shape_count = asker_type < CONVEX_TYPES;
    t->asker = t->query.shape_count ? random_figure(asker_type) : point_figure((point){0, 0, 0});
    figure_place(&t->asker, point_at(t->query.position), t->query.rotation);
}

static uint32_t ask(const trial *t, const ls_query *query, ls_hit *hits, uint32_t capacity)
{
    uint32_t count = 0;
    ls_error error;
    if (ls_shape_query(&t->target.def, t->position, t->rotation, query, hits, capacity, &count, &error) != LS_OK)
        ck_abort_msg("%s", error.message);
    return count;
}

static void run(trial *t)
{
    t->count = ask(t, &t->query, t->hits, LS_COUNT_OF(t->hits));
    for (uint32_t i = 0; i < t->count; ++i) {
        const ls_hit *hit = &t->hits[i];
        EXPECT(i == 0 || hit[-1].distance < hit->distance ||
               (hit[-1].distance == hit->distance && hit[-1].triangle <= hit->triangle));
        EXPECT(t->target.triangle_count ? hit->material == t->target.materials[hit->triangle]
                                        : hit->triangle == LS_NO_TRIANGLE);
        EXPECT_NEAR(length(point_of(hit->normal)), 1, 1e-5);
    }
    ls_query other = t->query;
    ls_hit first;
    other.mode = LS_QUERY_CLOSEST;
    EXPECT(ask(t, &other, &first, 1) == (t->count > 0));
    EXPECT(!t->count || (first.distance == t->hits[0].distance && first.triangle == t->hits[0].triangle));
    other.mode = LS_QUERY_ANY;
    EXPECT(ask(t, &other, NULL, 0) == (t->count > 0));
}

static void tear_down(trial *t)
{
    figure_free(&t->asker);
    figure_free(&t->target);
}

static const ls_hit *hit_on(const trial *t, uint32_t piece)
{
    for (uint32_t i = 0; i < t->count; ++i)
        if (!t->target.triangle_count || t->hits[i].triangle == piece) return &t->hits[i];
    return NULL;
}

static point inward(const ls_hit *hit)
{
    return times(-1, point_of(hit->normal));
}

static bool counts_from_there(const trial *t, const figure *piece, const figure *asker, point direction, double travel)
{
    if (piece->type != TRIANGLE || t->query.flags & LS_QUERY_BACK_FACES) return true;
    const double height = height_over(piece, figure_center(asker));
    const bool descends = height_over(piece, plus(figure_center(asker), 1, direction)) < height;
    return t->query.kind == LS_QUERY_RAY ? descends : height > 0 && (descends || travel == 0);
}

static void check_cast(const trial *t, const figure *piece, const ls_hit *hit)
{
    const double most = length(point_of(t->query.travel));
    const point direction = times(1 / most, point_of(t->query.travel));
    const double travel = true_travel(t->asker, piece, direction, most);
    figure there = t->asker;
    there.origin = plus(there.origin, fmin(travel, most), direction);
    point normal;
    if (hit && travel > most) {
        there.origin = plus(t->asker.origin, hit->distance, direction);
        EXPECT(true_distance(&there, piece, &normal) < CLOSE);
        return;
    }
    EXPECT((hit != NULL) == (travel <= most && counts_from_there(t, piece, &there, direction, travel)));
    if (!hit) return;
    EXPECT(hit->started_inside == (travel == 0));
    EXPECT_NEAR(hit->fraction * most, hit->distance, 1e-5);
    if (hit->started_inside) {
        EXPECT(hit->distance == 0);
        if (t->query.kind == LS_QUERY_SWEEP) EXPECT_NEAR(room_between(&there, piece, inward(hit)), -hit->depth, CLOSE);
        return;
    }
    EXPECT_NEAR((hit->distance - travel) * dot(inward(hit), direction), 0, CLOSE);
    EXPECT_NEAR(room_between(&there, piece, inward(hit)), 0, 5 * CLOSE);
    there.origin = plus(t->asker.origin, hit->distance, direction);
    EXPECT(distance_from(point_at(hit->point), piece) < 5 * CLOSE &&
           distance_from(point_at(hit->point), &there) < 5 * CLOSE);
}

static void check_nearest(const trial *t, const figure *piece, const ls_hit *hit)
{
    point normal;
    const double distance = true_distance(&t->asker, piece, &normal);
    const double limit = t->query.kind == LS_QUERY_OVERLAP ? 0 : t->query.max_distance;
    EXPECT(hit ? distance <= limit + CLOSE : distance >= limit - 1e-5);
    if (!hit) return;
    EXPECT(hit->started_inside == (distance < 0) && hit->depth == fmaxf(-hit->distance, 0));
    /* Deep between two curved solids, the search for the shallowest way out may stop short. */
    const double slack = distance > 0 ? CLOSE : CLOSE + 0.02 * hit->depth;
    EXPECT_NEAR(room_between(&t->asker, piece, inward(hit)), hit->distance, CLOSE);
    EXPECT_NEAR(fmin(hit->distance, distance), distance, slack);
    for (int i = 0; i < 50 && distance < 0; ++i)
        EXPECT(hit->distance >= room_between(&t->asker, piece, point_of(random_direction())) - slack);
    EXPECT(distance_from(point_at(hit->point), piece) < 5 * slack);
    EXPECT_NEAR(fmax(distance_from(plus(point_at(hit->point), -hit->distance, inward(hit)), &t->asker), 0), 0,
                5 * slack + 2e-3 * fabs(distance));
}

static void check_many(uint32_t kind, uint32_t target_type,
                       void (*check)(const trial *, const figure *, const ls_hit *))
{
    const uint32_t rounds = target_type >= LS_SHAPE_MESH ? 105 : 700;
    uint32_t with_hits = 0;
    random_state = 1000 * kind + target_type;
    for (uint32_t round = 0; round < rounds; ++round) {
        const uint32_t askers = CONVEX_TYPES + (kind != LS_QUERY_SWEEP);
        trial t;
        set_up(&t, kind, kind == LS_QUERY_RAY ? CONVEX_TYPES : round % askers, target_type,
               kind == LS_QUERY_OVERLAP ? 0.9f : 2.0f);
        t.query.max_distance = random_between(0.0f, 2.0f);
        if (round % 5 == 0) t.query.flags |= LS_QUERY_BACK_FACES;
        run(&t);
        figure piece;
        for (uint32_t i = 0; i < piece_count(&t.target); ++i)
            if (figure_piece(&t.target, i, &piece))
                check(&t, &piece, hit_on(&t, i));
            else
                EXPECT(!hit_on(&t, i));
        with_hits += t.count > 0;
        tear_down(&t);
    }
    ck_assert(with_hits > rounds / 20 && with_hits < rounds - rounds / 20);
}

START_TEST(rays_stop_where_the_reference_does)
{
    check_many(LS_QUERY_RAY, _i, check_cast);
}
END_TEST

START_TEST(sweeps_stop_where_the_reference_does)
{
    check_many(LS_QUERY_SWEEP, _i, check_cast);
}
END_TEST

START_TEST(overlaps_are_those_of_the_reference)
{
    check_many(LS_QUERY_OVERLAP, _i, check_nearest);
}
END_TEST

START_TEST(closest_points_are_those_of_the_reference)
{
    check_many(LS_QUERY_CLOSEST_POINT, _i, check_nearest);
}
END_TEST

/* A surface has contacts only where a solid comes to it from the front, and touches nothing else of it. */
static bool lands_cleanly(const trial *t, const ls_hit *first)
{
    figure piece;
    if (first->started_inside || !t->target.triangle_count) return !first->started_inside;
    EXPECT(figure_piece(&t->target, first->triangle, &piece));
    ls_query there = t->query;
    there.kind = LS_QUERY_OVERLAP;
    there.position = ls_position_offset(there.position, vec3_scale(there.travel, 0.99f * first->fraction));
    return height_over(&piece, plus(point_at(first->point), 1, point_of(first->normal))) > 0.9999 &&
           !ask(t, &there, NULL, 0);
}

START_TEST(contact_points_lie_on_both_and_include_the_nearest)
{
    uint32_t touching = 0;
    random_state = 50 + _i;
    for (uint32_t round = 0; round < 600; ++round) {
        trial t;
        set_up(&t, LS_QUERY_SWEEP, round % CONVEX_TYPES, _i, 2.0f);
        ls_hit first;
        t.query.mode = LS_QUERY_CLOSEST;
        if (ask(&t, &t.query, &first, 1) && lands_cleanly(&t, &first)) {
            t.query.position = ls_position_offset(
                t.query.position, vec3_add_scaled(vec3_scale(t.query.travel, first.fraction), first.normal, 0.002f));
            figure_place(&t.asker, point_at(t.query.position), t.query.rotation);
            t.query.kind = LS_QUERY_CONTACTS;
            t.query.mode = LS_QUERY_ALL;
            t.query.max_distance = 0.02f;
            run(&t);
            figure piece;
            EXPECT(t.count > 0 && figure_piece(&t.target, t.hits[0].triangle, &piece));
            EXPECT(t.hits[0].distance < 0.002 + 5 * CLOSE &&
                   distance_from(point_at(t.hits[0].point), &piece) < 20 * CLOSE);
            for (const ls_hit *hit = t.hits; hit < t.hits + t.count; ++hit)
                EXPECT(hit->distance <= 0.02f &&
                       distance_from(plus(point_at(hit->point), -hit->distance, inward(hit)), &t.asker) < 20 * CLOSE);
            ++touching;
        }
        tear_down(&t);
    }
    ck_assert_uint_gt(touching, 20);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rays_stop_where_the_reference_does, 0, SHAPE_TYPES);
    tcase_add_loop_test(tests, sweeps_stop_where_the_reference_does, 0, SHAPE_TYPES);
    tcase_add_loop_test(tests, overlaps_are_those_of_the_reference, 0, SHAPE_TYPES);
    tcase_add_loop_test(tests, closest_points_are_those_of_the_reference, 0, SHAPE_TYPES);
    tcase_add_loop_test(tests, contact_points_lie_on_both_and_include_the_nearest, 0, SHAPE_TYPES);
}
