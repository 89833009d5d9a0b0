/* Steps many small worlds in one call, and checks one of them against a run by itself on the processor.
 * With the argument "cuda", they are on the GPU. */
#include <lockstep/lockstep.h>

#include <stdio.h>
#include <string.h>

enum { WORLDS = 64, STEPS = 120, CHECKED = 17 };

/* A ball thrown over the ground, at a speed that differs from world to world. */
static ls_world *new_world(ls_backend backend, int number)
{
    ls_error error;
    ls_world_def world_def = ls_world_default();
    world_def.backend = backend;
    world_def.error = &error;
    ls_world *world = NULL;
    if (ls_world_create(&world_def, &world) != LS_OK) {
        puts(error.message);
        return NULL;
    }
    ls_body ground, ball;
    const ls_shape_def plane = ls_shape_plane(), sphere = ls_shape_sphere(0.5f);
    ls_body_def def = ls_body_default();
    def.type = LS_BODY_STATIC;
    ls_body_create(world, &def, &ground);
    ls_shape_create(world, ground, &plane, NULL);
    def = ls_body_default();
    def.position = ls_position_from_doubles(0, 2, 0);
    def.velocity.x = (float)number / 8;
    ls_body_create(world, &def, &ball);
    ls_shape_create(world, ball, &sphere, NULL);
    return world;
}

int main(int argc, char **argv)
{
    const ls_backend backend = argc > 1 && strcmp(argv[1], "cuda") == 0 ? LS_BACKEND_CUDA : LS_BACKEND_BEST;
    ls_world *worlds[WORLDS] = {NULL}, *alone = new_world(LS_BACKEND_BEST, CHECKED);
    bool sound = alone != NULL;
    for (int i = 0; sound && i < WORLDS; ++i) {
        worlds[i] = new_world(backend, i);
        sound = worlds[i] != NULL;
    }
    ls_result results[WORLDS];
    for (int step = 0; sound && step < STEPS; ++step)
        sound = ls_worlds_step(worlds, WORLDS, results) == LS_OK && ls_world_step(alone) == LS_OK;
    sound = sound && ls_world_hash(worlds[CHECKED]) == ls_world_hash(alone);
    if (sound)
        printf("world %d on %s has the bits of its run alone\n", CHECKED,
               ls_backend_name(ls_world_backend(worlds[CHECKED])));
    for (int i = 0; i < WORLDS; ++i) ls_world_destroy(worlds[i]);
    ls_world_destroy(alone);
    return !sound;
}
