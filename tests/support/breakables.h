/* Short ways to build and read destructibles. Any refused call fails the test. */
#pragma once
#include "support/worlds.h"

/* The caller releases each. The second is a box of that many cubes, each a metre wide, numbered along x and then y. */
ls_asset *new_fracture(ls_shape_def shape, uint32_t count, uint64_t seed);
ls_asset *new_bricks(uint32_t columns, uint32_t rows);

/* With the usual density. It releases the fracture. */
ls_body add_destructible(ls_world *world, ls_body_def def, ls_asset *fracture, ls_destructible_def fragility);
/* Static, standing at y = 0 across the z axis, 4 m wide, 3 m high and 0.2 m thick, and anchored along its foot. */
ls_body add_wall(ls_world *world, uint64_t key, double z, ls_destructible_def fragility);
/* A ball of 0.15 m and that mass. */
ls_body shoot_ball(ls_world *world, spot from, ls_vec3 velocity, float mass);

ls_destructible_def of_toughness(float toughness);
ls_piece_state piece_of(const ls_world *world, ls_body piece);
uint32_t count_pieces(const ls_world *world, ls_body origin);
uint32_t count_events(const ls_world *world, uint32_t type);
/* The body that now has that chunk. */
ls_body holder_of(const ls_world *world, ls_body origin, uint32_t chunk);

/* For the determinism tests: things that are shot, dropped and damaged. */
void build_breakables(ls_world *world);
void break_things(ls_world *world);
