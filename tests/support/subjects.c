#include "support/subjects.h"

#include "support/breakables.h"
#include "support/courses.h"
#include "support/jellies.h"
#include "support/joint_subjects.h"

#include "core/world/world.h"

#include <stdlib.h>
#include <string.h>

/* The plate has far more contacts than there are colours. */
static void build_plate(ls_world *world)
{
    add_floor(world, 0.6f);
    const ls_body plate = add_dynamic(world, ls_shape_box(8, 0.2f, 8), 0, 0.3, 0);
    for (int row = 0; row < 33; ++row)
        for (int column = 0; column < 33; ++column) {
            const double x = 0.45 * column - 7.2, z = 0.45 * row - 7.2;
            const ls_body ball = add_dynamic(world, ls_shape_sphere(0.2f), x, 0.7 + 0.01 * (row % 5), z);
            if (row < 2) join_at(world, plate, ball, x, 0.5, z);
        }
}

/* A kinematic slab ploughs through cubes that have had time to fall asleep. */
static void build_plough(ls_world *world)
{
    add_floor(world, 0.6f);
    for (int i = 0; i < 64; ++i) add_dynamic(world, unit_cube(), 1.5 * (i & 3), 0.5 + (i >> 4), 1.5 * (i >> 2 & 3));
    ls_body_def slab = body_at(LS_BODY_KINEMATIC, -3, 1, 2);
    slab.velocity.x = 2;
    slab.angular_velocity.y = 0.1f;
    add_solid(world, slab, ls_shape_box(0.2f, 1, 4));
}

static const struct {
    const char *name;
    uint32_t steps;
    double scale; /* of the built-in scene of that name */
    void (*build)(ls_world *world);
    uint64_t chaos_seed;
} plans[SUBJECT_COUNT] = {
    {"heap", 120, 1, NULL, 0},
    {"pyramids", 12, 0.16, NULL, 0},
    {"monument", 12, 0.25, NULL, 0},
    {"net", 20, 0.25, NULL, 0},
    {"arena", 200, 0.16, NULL, 0},
    {"plate", 20, 0, build_plate, 0},
    {"plough", 160, 0, build_plough, 0},
    {"chaos 1", 220, 0, NULL, 1},
    {"hinges", 120, 0, build_hinges, 0},
    {"tangle", 50, 0, build_tangle, 3},
    {"range", 120, 0, build_range, 0},
    {"characters", 120, 0.06, NULL, 0},
    {"vehicles", 120, 0.1, NULL, 0},
    {"breakables", 40, 0, build_breakables, 0},
    {"dampers", 40, 0, build_dampers, 0},
    {"crockery", 40, 0.06, NULL, 0},
    {"puddles", 30, 0, build_puddles, 0},
    {"trifle", 30, 0, build_trifle, 0},
    {"laundry", 45, 0.05, NULL, 0},
    {"ragdolls", 44, 0.1, NULL, 0},
    {"articulations", 70, 0.25, NULL, 0},
};

subject subject_open(int index)
{
    static uint64_t *references[SUBJECT_COUNT];
    subject s = {.name = plans[index].name, .steps = plans[index].steps, .build = plans[index].build};
    if (plans[index].scale > 0) must(ls_scene_build(s.name, plans[index].scale, 1, &s.scene, NULL));
    if (plans[index].chaos_seed) s.commands = chaos_create(plans[index].chaos_seed);
    s.hashes = references[index];
    if (s.hashes) return s;
    s.hashes = references[index] = calloc(s.steps + 1, sizeof *s.hashes);
    ls_world_def def = ls_world_default();
    def.backend = LS_BACKEND_SCALAR;
    ls_world *world = subject_start(&s, &def);
    s.hashes[0] = ls_world_hash(world);
    for (uint32_t step = 1; step <= s.steps; ++step) {
        subject_apply(&s, world);
        subject_run_step(&s, world);
        s.hashes[step] = ls_world_hash(world);
    }
    ls_world_destroy(world);
    return s;
}

subject subject_named(const char *name)
{
    int index = 0;
    while (index + 1 < SUBJECT_COUNT && strcmp(plans[index].name, name) != 0) ++index;
    ck_assert_str_eq(plans[index].name, name);
    return subject_open(index);
}

void subject_close(subject *s)
{
    ls_scene_destroy(s->scene);
    chaos_destroy(&s->commands);
}

void subjects_prepare(void)
{
    for (int index = 0; index < SUBJECT_COUNT; ++index) {
        subject s = subject_open(index);
        subject_close(&s);
    }
}

ls_world *subject_start(const subject *s, const ls_world_def *def)
{
    const ls_world_def usual = ls_world_default();
    ls_world *world = NULL;
    must(ls_world_create(def ? def : &usual, &world));
    world->always_use_threads = true;
    if (s->scene) must(ls_scene_populate(s->scene, world));
    if (s->build) s->build(world);
    return world;
}

void subject_apply(const subject *s, ls_world *world)
{
    if (s->scene) must(ls_scene_apply(s->scene, world, ls_world_step_number(world)));
    if (s->build == build_breakables) break_things(world);
    if (s->commands.seed) chaos_apply(&s->commands, world);
}

void subject_run_step(const subject *s, ls_world *world)
{
    if (s->commands.seed)
        chaos_step(&s->commands, world);
    else
        run_steps(world, 1);
}

void subject_compare(const subject *s, ls_world *world)
{
    const uint32_t step = (uint32_t)ls_world_step_number(world);
    ck_assert_msg(step <= s->steps && ls_world_hash(world) == s->hashes[step], "%s: state %u differs on %s", s->name,
                  step, ls_backend_name(ls_world_backend(world)));
}

void subject_step(const subject *s, ls_world *world)
{
    subject_apply(s, world);
    subject_run_step(s, world);
    subject_compare(s, world);
}
