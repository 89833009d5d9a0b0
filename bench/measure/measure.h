/* The measurements that need more than `lockstep run`. Each prints one JSON object, for bench/run.py. */
#pragma once
#include "scenes/scene.h"

#include <lockstep/lockstep.h>

/* These return the program's exit status. */
int measure_steps(const ls_scene *scene);
int measure_serial_share(const ls_scene *scene);
int measure_recording(const ls_scene *scene);
int measure_snapshots(const ls_scene *scene);
int measure_resimulation(const ls_scene *scene);
int measure_idle_bodies(const ls_scene *scene);
int measure_streaming(const ls_scene *scene);
int measure_queries(const ls_scene *scene);
int measure_characters(const ls_scene *scene);
int measure_fluid(const ls_scene *scene);
int measure_seeking(const ls_scene *scene);

/* Both end the program if something is wrong. */
void require(bool holds, const char *problem);
void check(const ls_world *world, ls_result result);

double milliseconds_now(void);

typedef struct heap_use {
    size_t held, peak, allocations;
} heap_use;

ls_allocator counting_allocator(heap_use *use);

/* An empty world that suits the scene, and one that holds it. `def` may be NULL. */
ls_world *create_world(const ls_scene *scene, const ls_world_def *def);
ls_world *open_world(const ls_scene *scene, const ls_world_def *def);

/* Runs and hashes the scene's next steps, and returns the milliseconds they took. */
double run_steps(const ls_scene *scene, ls_world *world, uint32_t count);

/* Far above any scene's keys. */
#define FIRST_SPARE_KEY (UINT64_C(1) << 40)

/* A cube of a metre. */
void add_cube(ls_world *world, uint64_t key, uint32_t type, double x, double y, double z);

/* All zero is an empty one. */
typedef struct samples {
    double *values;
    size_t count, capacity;
} samples;

void add_sample(samples *list, double value);
/* Frees the list. */
double take_median(samples *list);

/* Members of the object that is printed. */
void print_name(const char *name);
void print_figure(const char *name, double value);
