/* What the determinism tests simulate. Between them they take every path of the step: many small islands, one large
 * one, joints, overflowing colours, kinematic bodies, sleep, sweeps, seams, characters, vehicles, and every command. */
#pragma once
#include "support/chaos.h"

#include "scenes/scene.h"

/* The first few are built-in scenes. */
enum { SCENE_SUBJECT_COUNT = 5, SUBJECT_COUNT = 21 };

typedef struct subject {
    const char *name;
    uint32_t steps;
    ls_scene *scene;
    void (*build)(ls_world *world);
    chaos commands;   /* if it has a seed */
    uint64_t *hashes; /* of states 0 to `steps`, run straight through on one thread of scalar code */
} subject;

subject subject_open(int index);
subject subject_named(const char *name);
void subject_close(subject *s);
/* As an unchecked fixture, it computes the reference hashes once for all of a program's tests. */
void subjects_prepare(void);

/* A world in state 0, which divides its work among all the threads that it is given. */
ls_world *subject_start(const subject *s, const ls_world_def *def);
void subject_apply(const subject *s, ls_world *world);
/* The step itself, with any commands that belong within it. */
void subject_run_step(const subject *s, ls_world *world);
/* Fails the test unless the world has the reference hash for its step. */
void subject_compare(const subject *s, ls_world *world);
/* Applies the commands, steps and compares. */
void subject_step(const subject *s, ls_world *world);

static inline bool subject_is_running(const subject *s, const ls_world *world)
{
    return ls_world_step_number(world) < s->steps;
}
