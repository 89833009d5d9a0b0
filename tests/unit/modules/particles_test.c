#include "support/points.h"

#include <math.h>

#define HERE ((ls_position){0, 0, 0})

static ls_world *world;
static ls_deformable water;

static void open_world(void)
{
    world = new_world();
    water = add_particles(world, ls_deformable_default(), LS_PARTICLE_FLUID);
}

static void close_world(void)
{
    ls_world_destroy(world);
}

#define REFUSED(call, code, words)                    \
    do {                                              \
        const uint64_t before = ls_world_hash(world); \
        ck_assert_int_eq(call, code);                 \
        EXPECT_TEXT(ls_world_error(world), words);    \
        ck_assert(ls_world_hash(world) == before);    \
    } while (0)

START_TEST(one_bad_particle_refuses_them_all)
{
    ls_vec3 places[20] = {{0, 0, 0}};
    places[19].y = NAN;
    REFUSED(ls_particles_add(world, water, 0, 20, HERE, places, NULL), LS_ERROR_INVALID, "position");
    places[19].y = 300;
    REFUSED(ls_particles_add(world, water, 0, 20, HERE, places, NULL), LS_ERROR_INVALID, "over 256 m");
    REFUSED(ls_particles_add(world, water, 16, 1, HERE, places, NULL), LS_ERROR_INVALID, "material 16");
    REFUSED(ls_particles_add(world, water, 0, 1, HERE, NULL, NULL), LS_ERROR_INVALID, "NULL");
    REFUSED(ls_particles_add(world, (ls_deformable){7}, 0, 1, HERE, places, NULL), LS_ERROR_NOT_FOUND, "no such");
    REFUSED(ls_particles_fill(world, water, 0, HERE, (ls_vec3){200, 200, 200}, places[0]), LS_ERROR_LIMIT, "at most");
    REFUSED(ls_particles_fill(world, water, 0, HERE, (ls_vec3){1, 0.01f, 1}, places[0]), LS_ERROR_INVALID, "too thin");
    must(ls_particles_add(world, water, 0, 19, HERE, places, NULL));
    REFUSED(ls_deformable_attach(world, water, 0, (ls_body){0}, HERE, 0), LS_ERROR_INVALID, "cannot be attached");
    REFUSED(ls_deformable_set_points(world, water, 1, 19, HERE, places, NULL), LS_ERROR_NOT_FOUND, "no point 19");
}
END_TEST

START_TEST(flags_that_are_not_yet_defined_are_refused)
{
    const ls_particles_def particles = ls_particles_default();
    ls_deformable_def def = ls_deformable_default();
    *(_i ? &def.reserved : &def.flags) = 1;
    REFUSED(ls_particles_create(world, &def, &particles, NULL), LS_ERROR_INVALID, _i ? "reserved" : "flags");
    REFUSED(ls_deformable_set_options(world, water, &def), LS_ERROR_INVALID, _i ? "reserved" : "flags");
}
END_TEST

/* From under the most neighbours that are kept, to more candidates than are taken at once. */
START_TEST(crowded_particles_move_alike_on_every_back_end)
{
    enum { COUNT = 2000 };
    static ls_vec3 places[COUNT];
    const float step = 0.0002f * (float)(1 + 2 * _i);
    ls_random random = ls_random_from_seed(1);
    for (uint32_t i = 0; i < COUNT; ++i) {
        places[i].x = step * (float)ls_random_int(&random, 0, 500);
        places[i].y = step * (float)ls_random_int(&random, 0, 500);
        places[i].z = step * (float)ls_random_int(&random, 0, 500);
    }
    must(ls_particles_add(world, water, 0, COUNT, HERE, places, NULL));
    uint64_t hash = 0;
    for (ls_backend backend = LS_BACKEND_SCALAR; backend < LS_BACKEND_CUDA; ++backend) {
        ls_world_def def = ls_world_default();
        ls_world *other = NULL;
        def.backend = backend;
        if (ls_world_create(&def, &other) != LS_OK) continue;
        copy_through_bytes(world, other);
        run_steps(other, 1);
        if (backend == LS_BACKEND_SCALAR) hash = ls_world_hash(other);
        ck_assert(ls_world_hash(other) == hash);
        ls_world_destroy(other);
    }
    ck_assert(hash != 0);
}
END_TEST

START_TEST(ids_follow_their_particles_through_sorting_and_removal)
{
    enum { COUNT = 50 };
    ls_vec3 places[COUNT];
    uint32_t ids[COUNT];
    uint8_t materials[COUNT];
    for (int i = 0; i < COUNT; ++i) places[i] = (ls_vec3){(float)(COUNT - i), 0, 0};
    must(ls_particles_add(world, water, 0, 30, HERE, places, NULL));
    must(ls_particles_add(world, water, 3, 20, HERE, places + 30, NULL));
    run_steps(world, 2);
    must(ls_particles_remove(world, water, 5, 10));
    must(ls_particles_remove_within(world, water, ls_position_from_doubles(20, 0, 0), (ls_vec3){4.5f, 1, 1}, 1 << 3));
    run_steps(world, 2);
    const cloud left = cloud_of(world, water);
    ck_assert_uint_eq(ls_particles_ids(world, water, ids, materials, COUNT), 35);
    for (uint32_t i = 0; i < left.count; ++i) {
        ck_assert(left.positions[i].x == places[ids[i]].x && materials[i] == (ids[i] < 30 ? 0 : 3));
        ck_assert(ids[i] < 5 || (ids[i] >= 15 && ids[i] < 30) || ids[i] >= 35);
    }
}
END_TEST

START_TEST(a_bundle_refuses_particles)
{
    ls_bundle *bundle = NULL;
    ls_world *workshop = NULL;
    ls_error error;
    must(ls_bundle_create(NULL, &bundle, &workshop, NULL));
    add_particles(workshop, ls_deformable_default(), LS_PARTICLE_DUST);
    ck_assert_int_eq(ls_bundle_finish(bundle, &error), LS_ERROR_INVALID);
    EXPECT_TEXT(error.message, "cannot hold particles");
    ls_bundle_destroy(bundle);
}
END_TEST

START_TEST(scenery_wakes_the_particles_that_it_is_put_among)
{
    add_floor(world, 0.6f);
    fill_box(world, water, 0, (spot){0, 0, 0}, (spot){0.05, 0.05, 0.05});
    run_steps(world, 60);
    ck_assert(deformable_sleeps(world, water));
    ls_bundle *bundle = NULL;
    ls_world *workshop = NULL;
    ls_body_def def = body_at(LS_BODY_STATIC, 0, -0.45, 0);
    def.key = 9;
    must(ls_bundle_create(NULL, &bundle, &workshop, NULL));
    add_solid(workshop, def, unit_cube());
    must(ls_bundle_finish(bundle, NULL));
    must(ls_world_add_bundle(world, bundle));
    run_steps(world, 60);
    ck_assert_double_eq_tol(cloud_of(world, water).center.y, 0.075, 1e-3);
    ls_bundle_destroy(bundle);
}
END_TEST

static ls_result discard(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return LS_OK;
}

/* Extraction fails if a body that it keeps moves otherwise. */
START_TEST(extraction_keeps_what_reaches_a_body_through_the_water)
{
    add_tank(world, 0.3, 0.1);
    fill_box(world, water, 0, (spot){-0.3, 0, -0.1}, (spot){0.3, 0.15, 0.1});
    ls_shape_def ball = ls_shape_sphere(0.06f);
    add_dynamic(world, ball, -0.2, 0.5, 0);
    ball.density = 300;
    const ls_body chosen[] = {add_dynamic(world, ball, 0.2, 0.22, 0), add_dynamic(world, ball, 40, 0.5, 0)};
    ls_recorder *recorder = NULL;
    ls_replay *replay = NULL;
    size_t size = 0;
    ls_error error;
    must(ls_recorder_open_memory(world, NULL, &recorder));
    run_steps(world, 40);
    must(ls_recorder_finish(recorder, NULL));
    const void *bytes = ls_recorder_bytes(recorder, &size);
    must(ls_replay_open_memory(bytes, size, NULL, NULL, &replay, NULL));
    ls_extraction found = {.size = sizeof found};
    ck_assert_msg(ls_replay_extract(replay, NULL, chosen[_i], &(ls_sink){NULL, discard}, &found, &error) == LS_OK, "%s",
                  error.message);
    ck_assert_uint_eq(found.all_bodies, 8);
    ck_assert_uint_eq(found.bodies, _i ? 2 : 7);
    ls_replay_close(replay);
    ls_recorder_close(recorder);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, open_world, close_world);
    tcase_add_test(tests, one_bad_particle_refuses_them_all);
    tcase_add_loop_test(tests, flags_that_are_not_yet_defined_are_refused, 0, 2);
    tcase_add_loop_test(tests, crowded_particles_move_alike_on_every_back_end, 0, 3);
    tcase_add_test(tests, ids_follow_their_particles_through_sorting_and_removal);
    tcase_add_test(tests, a_bundle_refuses_particles);
    tcase_add_test(tests, scenery_wakes_the_particles_that_it_is_put_among);
    tcase_add_loop_test(tests, extraction_keeps_what_reaches_a_body_through_the_water, 0, 2);
}
