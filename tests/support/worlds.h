/* Short ways to build and read a world. Any refused call fails the test. */
#pragma once
#include "support/suite.h"

#include <lockstep/lockstep.h>

#define GRAVITY 9.81

#define must(call) ck_assert_int_eq(call, LS_OK)

ls_world *new_world(void);
ls_world *new_world_with(ls_vec3 gravity, bool sleep);

ls_body_def body_at(uint32_t type, double x, double y, double z);
ls_body add_solid(ls_world *world, ls_body_def def, ls_shape_def shape);
ls_body add_dynamic(ls_world *world, ls_shape_def shape, double x, double y, double z);
/* A wide static box whose top is at y = 0. */
ls_body add_floor(ls_world *world, float friction);
ls_joint join_at(ls_world *world, ls_body a, ls_body b, double x, double y, double z);
ls_shape_def unit_cube(void);
/* The caller releases it. Each `variant` is another asset. */
ls_asset *new_rock(uint64_t variant);

/* For multi-box pruning, with regions about the origin that overlap and leave gaps. */
void use_broad_phase(ls_world *world, uint32_t kind);

void run_steps(ls_world *world, int steps);

typedef struct spot {
    double x, y, z;
} spot;

ls_body_state state_of(const ls_world *world, ls_body body);
spot position_of(const ls_world *world, ls_body body);
spot spot_of(ls_vec3 v);
double distance_between(spot a, spot b);
double length_of(ls_vec3 v);
ls_world_stats stats_of(const ls_world *world);

/* The portable snapshot; the caller frees it. */
unsigned char *serialized(ls_world *world, size_t *size);
/* Loads the portable snapshot of `from`, with its assets. */
void copy_through_bytes(ls_world *from, ls_world *to);
