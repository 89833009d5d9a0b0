/* The promises, for cloths that are busy in every way: pinned, blown, struck, carried and crumpling. */
#include "support/sheets.h"

#include "core/world/world.h"

enum { STEPS = 48, SIDE = 10, POINTS = SIDE * SIDE, NET = 10, RAG, STONE = 20, BALL, KITE };

static ls_body_def body_near(uint64_t key, uint32_t type, ls_position origin, double x, double y, double z)
{
    ls_body_def def = body_at(type, x, y, z);
    def.key = key;
    def.position = ls_fixed_vec3_add(def.position, origin);
    return def;
}

static ls_world *new_laundry(ls_position origin, ls_backend backend, uint32_t threads)
{
    ls_world_def def = ls_world_default();
    ls_world *world = NULL;
    def.backend = backend;
    def.thread_count = threads;
    must(ls_world_create(&def, &world));
    world->always_use_threads = threads > 1;
    add_solid(world, body_near(1, LS_BODY_STATIC, origin, 0, -0.5, 0), ls_shape_box(3, 0.5f, 3));
    add_solid(world, body_near(STONE, LS_BODY_DYNAMIC, origin, 0.1, 1.2, 0), ls_shape_box(0.02f, 0.03f, 0.02f));
    add_solid(world, body_near(BALL, LS_BODY_DYNAMIC, origin, -0.2, 1.3, 0.1), ls_shape_sphere(0.12f));
    sheet net = level_sheet(SIDE, 1, 1), rag = net;
    net.def.position = rag.def.position = origin;
    net.def.key = NET;
    net.plan.jitter = 0.2f;
    net.cloth.wind = (ls_vec3){2, 0, 1};
    lay_sheet(world, &net);
    hold_points(&net, (ls_body){0}, 0, SIDE - 1, 2);
    hold_points(&net, (ls_body){0}, POINTS - SIDE, 1, SIDE);
    rag.def.key = RAG;
    rag.plan = (sheet_plan){5, POINTS / 5, {2, 0.1f, 0}, {0.2f, 0.02f, 0}, {0, 1, 0.03f}, 0};
    lay_sheet(world, &rag);
    hold_points(&rag, add_solid(world, body_near(KITE, LS_BODY_DYNAMIC, origin, 2.1, 1.2, 0), ls_shape_sphere(0.03f)),
                POINTS - 4, 1, 3);
    return world;
}

/* The pins change on the way, and so do the leashes that are derived from them. */
static void run_between(ls_world *world, int first, int end)
{
    for (int step = first; step < end; ++step) {
        if (step == STEPS / 2) must(ls_deformable_detach(world, (ls_deformable){NET}, 0));
        run_steps(world, 1);
    }
}

static void expect_same_cloth(const ls_world *a, ls_position origin_a, const ls_world *b, ls_position origin_b)
{
    for (uint64_t key = NET; key <= RAG; ++key) {
        ls_vec3 first[2][POINTS], second[2][POINTS];
        ck_assert_uint_eq(ls_deformable_points(a, (ls_deformable){key}, origin_a, first[0], first[1], POINTS), POINTS);
        ck_assert_uint_eq(ls_deformable_points(b, (ls_deformable){key}, origin_b, second[0], second[1], POINTS),
                          POINTS);
        ck_assert_mem_eq(first, second, sizeof first);
    }
    for (uint64_t key = STONE; key <= KITE; ++key) {
        const ls_vec3 first = state_of(a, (ls_body){key}).velocity, second = state_of(b, (ls_body){key}).velocity;
        ck_assert_mem_eq(&first, &second, sizeof first);
    }
}

static const ls_position home = {0, 0, 0};

static ls_world *finished_laundry(void)
{
    ls_world *world = new_laundry(home, LS_BACKEND_SCALAR, 1);
    run_between(world, 0, STEPS);
    return world;
}

START_TEST(every_back_end_and_thread_count_gives_the_same_bits)
{
    ls_world *plain = finished_laundry();
    for (ls_backend backend = LS_BACKEND_SCALAR; ls_backend_name(backend); ++backend) {
        if (!ls_backend_available(backend)) continue;
        ls_world *world = new_laundry(home, backend, backend == LS_BACKEND_SCALAR ? 2 : 1);
        run_between(world, 0, STEPS);
        ck_assert_uint_eq(ls_world_hash(world), ls_world_hash(plain));
        ls_world_destroy(world);
    }
    ls_world_destroy(plain);
}
END_TEST

START_TEST(rolling_back_or_loading_elsewhere_changes_nothing)
{
    ls_world *plain = finished_laundry(), *world = new_laundry(home, LS_BACKEND_BEST, 1), *other = new_world();
    ls_snapshot *snapshot = NULL;
    run_between(world, 0, STEPS / 3);
    must(ls_world_save(world, &snapshot));
    copy_through_bytes(world, other);
    run_between(world, STEPS / 3, STEPS - 8);
    must(ls_deformable_destroy(world, (ls_deformable){RAG}));
    run_steps(world, 1);
    must(ls_world_restore(world, snapshot));
    run_between(world, STEPS / 3, STEPS);
    run_between(other, STEPS / 3, STEPS);
    ck_assert_uint_eq(ls_world_hash(world), ls_world_hash(plain));
    ck_assert_uint_eq(ls_world_hash(other), ls_world_hash(plain));
    ls_snapshot_destroy(snapshot);
    ls_world_destroy(plain);
    ls_world_destroy(world);
    ls_world_destroy(other);
}
END_TEST

START_TEST(neither_place_nor_bystanders_change_it)
{
    const ls_position far = ls_position_from_doubles(7e8 + 0.123, -3e5 - 0.77, 41.3);
    ls_world *plain = finished_laundry(), *world = new_laundry(far, LS_BACKEND_BEST, 1);
    sheet stranger = level_sheet(4, 1, 30);
    stranger.def.position = far;
    stranger.def.key = 1;
    lay_sheet(world, &stranger);
    ls_body_def bullet = body_near(2, LS_BODY_DYNAMIC, far, 0, 31, 0);
    bullet.velocity.x = 80;
    hold_points(&stranger, add_solid(world, bullet, ls_shape_sphere(0.1f)), 0, 1, 2);
    run_between(world, 0, STEPS);
    expect_same_cloth(plain, home, world, far);
    ls_world_destroy(plain);
    ls_world_destroy(world);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_back_end_and_thread_count_gives_the_same_bits);
    tcase_add_test(tests, rolling_back_or_loading_elsewhere_changes_nothing);
    tcase_add_test(tests, neither_place_nor_bystanders_change_it);
}
