/* Vehicles that share dynamic ground, park on it and wake, under each of the promises that a seed seldom tries on them.
 */
#include "support/vehicles.h"

#include "core/world/world.h"

#include <string.h>

enum { FLOOR = 1, RAFT, LIFT, FIRST_CAR, CARS = 5, BODIES = FIRST_CAR + CARS - 1, STEPS = 520 };

typedef enum variation { PLAIN, BACKWARDS, FAR_AWAY, BYSTANDERS, THREADS, ROLLBACK, REBUILT, VARIATIONS } variation;

static ls_position origin_of(variation v)
{
    return v == FAR_AWAY ? ls_position_from_doubles(-9e8, 12345.678, 3e7) : (ls_position){0, 0, 0};
}

static void create(ls_world *world, uint64_t key, ls_position origin)
{
    static const ls_vec3 places[BODIES] = {{0, -1, 0},    {0, 0.1f, 0}, {30, 0.1f, 0}, {-3, 0.2f, 0},
                                           {0, 0.2f, -2}, {3, 0.2f, 1}, {30, 0.2f, 0}, {-15, 0, 0}};
    static const uint32_t types[] = {LS_BODY_STATIC, LS_BODY_DYNAMIC, LS_BODY_KINEMATIC};
    ls_body_def body = ls_body_default();
    body.key = key;
    body.position = ls_position_offset(origin, places[key - 1]);
    if (key >= FIRST_CAR) {
        const ls_body car = add_preset(world, key == BODIES ? LS_PRESET_TANK : LS_PRESET_CAR, 0, body);
        CHANGE_VEHICLE(world, car, def.cast = (uint32_t)(key % 3));
        return;
    }
    ls_shape_def shape = key == FLOOR ? ls_shape_box(60, 1, 60) : ls_shape_box(6, 0.1f, 8);
    body.type = types[key - 1];
    shape.density = 50;
    add_solid(world, body, shape);
}

static void play(ls_world *world, variation v)
{
    const uint64_t step = ls_world_step_number(world);
    for (uint64_t i = 0; i < CARS && (step == 0 || step == 50); ++i) {
        const uint64_t key = FIRST_CAR + (v == BACKWARDS ? CARS - 1 - i : i);
        GIVE_INPUT(world, (ls_body){key}, .throttle = step ? 0 : 0.7f, .steer = step ? 0 : 0.1f * (float)key,
                   .brake = step ? 1.0f : 0);
    }
    if (step == 400) GIVE_INPUT(world, (ls_body){FIRST_CAR}, .throttle = -1);
    if (step == 410) must(ls_body_set_velocity(world, (ls_body){LIFT}, (ls_vec3){0, 1, 1}));
    if (step == 420) must(ls_body_set_enabled(world, (ls_body){FLOOR}, false));
    if (v == BYSTANDERS && step % 40 == 0) {
        ls_body_def def = body_at(LS_BODY_DYNAMIC, 45, 0, -50 + (double)step / 6);
        def.key = 100 + step;
        add_preset(world, LS_PRESET_CAR, 0, def);
        if (step % 120 == 80) must(ls_body_destroy(world, (ls_body){def.key - 40}));
    }
    run_steps(world, 1);
}

static ls_world *start(variation v)
{
    ls_world *world = NULL;
    ls_world_def def = ls_world_default();
    def.thread_count = v == THREADS ? 3 : 1;
    must(ls_world_create(&def, &world));
    world->always_use_threads = true;
    for (uint64_t i = 0; i < BODIES; ++i) create(world, v == BACKWARDS ? BODIES - i : 1 + i, origin_of(v));
    return world;
}

/* A wrong guess wakes everything, and is undone. */
static void mispredict(ls_world *world)
{
    ls_snapshot *saved = NULL;
    must(ls_world_save(world, &saved));
    must(ls_body_destroy(world, (ls_body){RAFT}));
    must(ls_body_destroy(world, (ls_body){LIFT}));
    GIVE_INPUT(world, (ls_body){BODIES}, .steer = 1);
    run_steps(world, 2);
    must(ls_world_restore(world, saved));
    ls_snapshot_destroy(saved);
}

START_TEST(it_changes_no_bit)
{
    const variation v = (variation)_i;
    ls_world *plain = start(PLAIN), *other = start(v);
    for (int step = 0; step < STEPS; ++step) {
        if (v == ROLLBACK && step % 5 == 0) mispredict(other);
        if (v == REBUILT) must(ls_world_rebuild(other));
        if (step == 400) ck_assert_uint_eq(stats_of(plain).awake_bodies, 0);
        play(plain, PLAIN);
        play(other, v);
        if (v != FAR_AWAY && v != BYSTANDERS) ck_assert_uint_eq(ls_world_hash(plain), ls_world_hash(other));
        for (uint64_t key = 1; key <= BODIES; ++key) {
            ls_body_state here = state_of(plain, (ls_body){key}), there = state_of(other, (ls_body){key});
            here.position = ls_fixed_vec3_add(here.position, origin_of(v));
            if (memcmp((const char *)&here, (const char *)&there, sizeof here) != 0)
                ck_abort_msg("body %d differs after step %d", (int)key, step);
        }
    }
    ck_assert_double_lt(position_of(plain, (ls_body){BODIES}).y, -5);
    ls_world_destroy(plain);
    ls_world_destroy(other);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_changes_no_bit, BACKWARDS, VARIATIONS);
}
