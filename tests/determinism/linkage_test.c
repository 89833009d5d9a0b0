/* Ragdolls and articulations that share a heap, sleep and wake, under each of the promises. */
#include "support/linkages.h"

#include "core/world/world.h"

#include <string.h>

enum { FLOOR = 1, BOOM, JIB, DOLLS = 3, PARTS = DOLLS + 2, STEPS = 150 };

typedef enum variation { PLAIN, BACKWARDS, FAR_AWAY, BYSTANDERS, THREADS, ROLLBACK, REBUILT, VARIATIONS } variation;

static ls_position origin_of(variation v)
{
    return v == FAR_AWAY ? ls_position_from_doubles(-9e8, 12345.678, 3e7) : (ls_position){0, 0, 0};
}

static void add_doll(ls_world *world, uint64_t key, ls_position at, float speed)
{
    const ls_humanoid person = ls_humanoid_default();
    ls_bone_def bones[LS_HUMANOID_BONES] = {{.size = sizeof *bones}};
    must(ls_humanoid_get_bones(&person, bones, LS_HUMANOID_BONES, NULL));
    ls_ragdoll_def def = ls_ragdoll_default(key % 2, bones, LS_HUMANOID_BONES);
    def.key = key;
    def.position = at;
    def.rotation = (ls_quat){0.9f, 0, 0.1f, 1};
    def.velocity.y = -speed;
    must(ls_ragdoll_create(world, &def, NULL));
}

static void add_box(ls_world *world, uint64_t key, uint32_t type, ls_position at, ls_shape_def box)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = at;
    add_solid(world, def, box);
}

/* The ragdolls fall on a floating arm, fast enough to be swept. */
static void create(ls_world *world, int part, variation v)
{
    const ls_position origin = origin_of(v);
    if (part < DOLLS)
        add_doll(world, (uint64_t)part + 1,
                 ls_position_offset(origin, (ls_vec3){0.2f * (float)part, 1 + 0.6f * (float)part, -1}), 7);
    if (part == DOLLS)
        add_box(world, FLOOR, LS_BODY_STATIC, ls_position_offset(origin, (ls_vec3){0, -1, 0}), ls_shape_box(60, 1, 60));
    if (part <= DOLLS) return;
    for (int i = 0; i < 2; ++i) {
        const int which = v == BACKWARDS ? 1 - i : i;
        add_box(world, BOOM + (uint64_t)which, LS_BODY_DYNAMIC,
                ls_position_offset(origin, (ls_vec3){(float)which - 0.5f, 0.1f, 0}), ls_shape_box(0.5f, 0.1f, 0.1f));
    }
    ls_joint_def def = ls_joint_default(LS_JOINT_HINGE, (ls_body){BOOM}, (ls_body){JIB});
    def.key = JIB;
    must(ls_joint_def_place(world, &def, origin, Z_AXIS));
    must(ls_joint_create(world, &def, NULL));
    must(ls_articulation_attach(world, (ls_joint){JIB}));
}

static void play(ls_world *world, variation v)
{
    const uint64_t step = ls_world_step_number(world);
    if (step == 100) must(ls_body_sleep(world, (ls_body){BOOM}));
    if (step == 110) must(ls_joint_set_motor(world, (ls_joint){JIB}, LS_AXIS_TWIST, (ls_joint_motor){2, 3000}));
    if (step == 130) must(ls_ragdoll_set_kinematic(world, (ls_ragdoll){1}, LS_BONE_CHEST, true));
    if (v == BYSTANDERS && step % 25 == 0) {
        add_doll(world, 100 + step, ls_position_from_doubles(30, 1, (double)step / 5), 10);
        if (step) must(ls_ragdoll_destroy(world, (ls_ragdoll){75 + step}));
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
    for (int i = 0; i < PARTS; ++i) create(world, v == BACKWARDS ? PARTS - 1 - i : i, v);
    return world;
}

static void mispredict(ls_world *world)
{
    ls_snapshot *saved = NULL;
    must(ls_world_save(world, &saved));
    must(ls_ragdoll_destroy(world, (ls_ragdoll){1}));
    must(ls_articulation_detach(world, ls_ragdoll_joint((ls_ragdoll){3}, LS_BONE_CHEST)));
    must(ls_link_set_position(world, (ls_joint){JIB}, X_AXIS));
    run_steps(world, 2);
    must(ls_world_restore(world, saved));
    ls_snapshot_destroy(saved);
}

START_TEST(it_changes_no_bit)
{
    enum { BODIES = 3 + DOLLS * LS_HUMANOID_BONES };
    const variation v = (variation)_i;
    ls_world *plain = start(PLAIN), *other = start(v);
    ls_body bodies[BODIES];
    ck_assert_uint_eq(ls_world_bodies(plain, bodies, BODIES), BODIES);
    for (int step = 0; step < STEPS; ++step) {
        if (v == ROLLBACK && step % 7 == 0) mispredict(other);
        if (v == REBUILT) must(ls_world_rebuild(other));
        if (step == 105 || step == 115) ck_assert_uint_eq(stats_of(plain).awake_bodies, step == 105 ? 0 : BODIES - 1);
        play(plain, PLAIN);
        play(other, v);
        if (v != FAR_AWAY && v != BYSTANDERS) ck_assert_uint_eq(ls_world_hash(plain), ls_world_hash(other));
        for (int i = 0; i < BODIES; ++i) {
            ls_body_state here = state_of(plain, bodies[i]), there = state_of(other, bodies[i]);
            here.position = ls_fixed_vec3_add(here.position, origin_of(v));
            if (memcmp((const char *)&here, (const char *)&there, sizeof here) != 0)
                ck_abort_msg("body %d differs after step %d", i, step);
        }
    }
    ls_world_destroy(plain);
    ls_world_destroy(other);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_changes_no_bit, BACKWARDS, VARIATIONS);
}
