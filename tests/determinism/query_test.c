/* What must change no bit of a query's answer, and what a query must not change. */
#include "support/chaos.h"
#include "support/host_modes.h"
#include "unit/world/random_queries.h"

#include <pthread.h>

enum { QUERIES = 300, ROOM = 8, THREADS = 4 };

static const ls_position origin = {0, 0, 0};
static stock shapes;
static random_query queries[QUERIES];

static void prepare_queries(void)
{
    shapes = new_stock();
    for (int i = 0; i < QUERIES; ++i) make_query(&queries[i], &shapes, origin);
}

static void free_queries(void)
{
    free_stock(&shapes);
}

static uint64_t mixed(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; ++i) digest = (digest ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return digest;
}

/* Of the answers to some of the queries, asked about `center`. It does no float arithmetic of its own. */
static uint64_t digest_of(const ls_world *world, ls_position center, int first, int count)
{
    uint64_t digest = 1;
    for (int i = first; i < first + count; ++i) {
        ls_query query = queries[i % QUERIES].query;
        query.position = shifted(query.position, center);
        ls_hit hits[ROOM];
        const uint32_t found = ask(world, &query, hits, ROOM), written = hits_written(&query, found, ROOM);
        for (uint32_t k = 0; k < written; ++k)
            hits[k].point = shifted(hits[k].point, (ls_position){-center.x, -center.y, -center.z});
        digest = mixed(mixed(digest, &found, sizeof found), hits, written * sizeof *hits);
    }
    return digest;
}

static uint64_t answers_of(const ls_world *world)
{
    return digest_of(world, origin, 0, QUERIES);
}

static ls_world *scattered_about(ls_position center)
{
    ls_world *world = new_world();
    random_state = 5;
    scatter(world, &shapes, center, 120);
    run_steps(world, 10);
    return world;
}

START_TEST(answers_survive_a_rebuild_a_rollback_and_a_reload)
{
    ls_world *world = scattered_about(origin), *other = new_world();
    const uint64_t wanted = answers_of(world);
    ls_snapshot *saved = NULL;
    must(ls_world_save(world, &saved));
    run_steps(world, 40);
    ck_assert_uint_ne(answers_of(world), wanted);
    must(ls_world_restore(world, saved));
    ck_assert_uint_eq(answers_of(world), wanted);
    must(ls_world_rebuild(world));
    ck_assert_uint_eq(answers_of(world), wanted);
    copy_through_bytes(world, other);
    ck_assert_uint_eq(answers_of(other), wanted);
    ls_snapshot_destroy(saved);
    ls_world_destroy(other);
    ls_world_destroy(world);
}
END_TEST

START_TEST(answers_are_the_same_anywhere_in_the_world)
{
    const ls_position far = ls_position_from_doubles(9e8 + 0.123, -7e7, 12345.678);
    ls_world *here = scattered_about(origin), *there = scattered_about(far);
    ck_assert_uint_eq(digest_of(there, far, 0, QUERIES), answers_of(here));
    ls_world_destroy(here);
    ls_world_destroy(there);
}
END_TEST

START_TEST(answers_are_the_same_in_every_float_mode)
{
    ls_world *world = scattered_about(origin);
    const uint64_t wanted = answers_of(world);
    for (int mode = 1; mode < HOST_MODES; ++mode) {
        set_host_mode(mode);
        const int rounding = fegetround();
        const bool same = answers_of(world) == wanted && fegetround() == rounding;
        set_host_mode(0);
        ck_assert(same);
    }
    ls_world_destroy(world);
}
END_TEST

typedef struct asker {
    const ls_world *world;
    uint64_t digest;
} asker;

static void *ask_all(void *argument)
{
    asker *self = argument;
    self->digest = answers_of(self->world);
    return NULL;
}

START_TEST(many_threads_may_ask_at_once)
{
    ls_world *world = scattered_about(origin);
    pthread_t threads[THREADS];
    asker askers[THREADS];
    for (int i = 0; i < THREADS; ++i) {
        askers[i] = (asker){world, 0};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, ask_all, &askers[i]), 0);
    }
    const uint64_t wanted = answers_of(world);
    for (int i = 0; i < THREADS; ++i) {
        pthread_join(threads[i], NULL);
        ck_assert_uint_eq(askers[i].digest, wanted);
    }
    ls_world_destroy(world);
}
END_TEST

START_TEST(queries_change_no_hash_and_follow_any_commands)
{
    chaos source = chaos_create(11);
    ls_world *asked = new_world(), *quiet = new_world(), *fresh = new_world();
    for (int step = 0; step < 200; ++step) {
        chaos_apply(&source, asked);
        chaos_apply(&source, quiet);
        uint32_t count;
        must(ls_world_query_recorded(asked, &queries[step].query, NULL, 0, &count));
        copy_through_bytes(quiet, fresh);
        ck_assert_uint_eq(digest_of(asked, origin, 10 * step, 10), digest_of(fresh, origin, 10 * step, 10));
        run_steps(asked, 1);
        run_steps(quiet, 1);
        ck_assert_uint_eq(ls_world_hash(asked), ls_world_hash(quiet));
    }
    ls_world_destroy(asked);
    ls_world_destroy(quiet);
    ls_world_destroy(fresh);
    chaos_destroy(&source);
}
END_TEST

static ls_world *thousand_spheres_in_a_box(void)
{
    ls_world *world = new_world();
    add_solid(world, body_at(LS_BODY_STATIC, 0, -5, 0), ls_shape_box(6, 1, 6));
    for (int side = -1; side <= 1; side += 2) {
        add_solid(world, body_at(LS_BODY_STATIC, 6 * side, 0, 0), ls_shape_box(1, 9, 6));
        add_solid(world, body_at(LS_BODY_STATIC, 0, 0, 6 * side), ls_shape_box(6, 9, 1));
    }
    for (int i = 0; i < 1000; ++i) {
        const int column = i % 10, row = i / 10 % 10, level = i / 100;
        add_dynamic(world, ls_shape_sphere(0.4f), 0.9 * column - 4.2 + 0.1 * (level % 3), 0.9 * level - 3.5,
                    0.9 * row - 4.1 + 0.1 * (level % 2));
    }
    return world;
}

START_TEST(tree_upkeep_is_no_hidden_state)
{
    ls_world *straight = thousand_spheres_in_a_box(), *rewound = thousand_spheres_in_a_box();
    ls_snapshot *saved = NULL;
    for (int round = 0; round < 8; ++round) {
        run_steps(straight, 11);
        run_steps(rewound, 4);
        must(ls_world_save(rewound, &saved));
        run_steps(rewound, 7);
        must(ls_world_restore(rewound, saved));
        run_steps(rewound, 7);
        ck_assert_uint_eq(ls_world_hash(rewound), ls_world_hash(straight));
        ck_assert_uint_eq(digest_of(rewound, origin, 60 * round, 60), digest_of(straight, origin, 60 * round, 60));
    }
    ls_snapshot_destroy(saved);
    ls_world_destroy(straight);
    ls_world_destroy(rewound);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, prepare_queries, free_queries);
    tcase_add_test(tests, answers_survive_a_rebuild_a_rollback_and_a_reload);
    tcase_add_test(tests, answers_are_the_same_anywhere_in_the_world);
    tcase_add_test(tests, answers_are_the_same_in_every_float_mode);
    tcase_add_test(tests, many_threads_may_ask_at_once);
    tcase_add_test(tests, queries_change_no_hash_and_follow_any_commands);
    tcase_add_test(tests, tree_upkeep_is_no_hidden_state);
}
