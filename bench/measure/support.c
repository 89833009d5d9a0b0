#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void require(bool holds, const char *problem)
{
    if (holds) return;
    (void)fprintf(stderr, "measure: %s\n", problem);
    exit(2);
}

void check(const ls_world *world, ls_result result)
{
    if (result != LS_OK) require(false, ls_world_error(world));
}

double milliseconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static void *counted_allocate(void *context, size_t size)
{
    heap_use *use = context;
    ++use->allocations;
    use->held += size;
    if (use->held > use->peak) use->peak = use->held;
    return aligned_alloc(64, size);
}

static void counted_release(void *context, void *memory, size_t size)
{
    ((heap_use *)context)->held -= size;
    free(memory);
}

ls_allocator counting_allocator(heap_use *use)
{
    return (ls_allocator){use, counted_allocate, counted_release};
}

ls_world *create_world(const ls_scene *scene, const ls_world_def *def)
{
    ls_world_def suited = def ? *def : ls_world_default();
    ls_error error = {0};
    suited.settings = scene->settings;
    suited.error = &error;
    ls_world *world = NULL;
    require(ls_world_create(&suited, &world) == LS_OK, error.message);
    return world;
}

ls_world *open_world(const ls_scene *scene, const ls_world_def *def)
{
    ls_world *world = create_world(scene, def);
    check(world, ls_scene_populate(scene, world));
    ls_world_hash(world);
    return world;
}

double run_steps(const ls_scene *scene, ls_world *world, uint32_t count)
{
    const double began = milliseconds_now();
    for (uint32_t i = 0; i < count; ++i) {
        check(world, ls_scene_step(scene, world));
        ls_world_hash(world);
    }
    return milliseconds_now() - began;
}

void add_cube(ls_world *world, uint64_t key, uint32_t type, double x, double y, double z)
{
    ls_body_def def = ls_body_default();
    def.key = key;
    def.type = type;
    def.position = ls_position_from_doubles(x, y, z);
    const ls_shape_def cube = ls_shape_box(0.5f, 0.5f, 0.5f);
    check(world, ls_body_create(world, &def, NULL));
    check(world, ls_shape_create(world, (ls_body){key}, &cube, NULL));
}

void add_sample(samples *list, double value)
{
    if (list->count == list->capacity) {
        list->capacity = 2 * list->capacity + 64;
        double *grown = realloc(list->values, list->capacity * sizeof *grown);
        require(grown != NULL, "out of memory");
        list->values = grown;
    }
    list->values[list->count++] = value;
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double take_median(samples *list)
{
    require(list->count > 0, "the scene is too short for this measurement");
    qsort(list->values, list->count, sizeof *list->values, ascending);
    const double median = list->values[list->count / 2];
    free(list->values);
    *list = (samples){0};
    return median;
}
