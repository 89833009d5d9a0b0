/* Short ways to build and measure articulations and ragdolls. Any refused call fails the test. */
#pragma once
#include "support/mechanisms.h"

/* A joint that is attached, so that `child` is a link. */
ls_joint add_link(ls_world *world, uint32_t type, ls_body parent, ls_body child, spot anchor, ls_vec3 axis);
/* A box of that mass between two points, `girth` thick. */
ls_body add_rod(ls_world *world, spot from, spot to, float girth, float mass);
ls_link_state link_state_of(const ls_world *world, ls_joint joint);

/* How far apart the joint's anchors are. */
double gap_of(const ls_world *world, ls_joint joint);
/* How far the joint is beyond its limits, in radians. */
double excess_of(const ls_world *world, ls_joint joint);

/* Sums over the dynamic bodies. Angular momentum is about the origin, and height is y. */
typedef struct totals {
    double mass, kinetic, potential;
    spot center, momentum, angular_momentum;
} totals;

totals totals_of(const ls_world *world);

/* Twelve steps of 0.18 m that go down along x from (0, 2.16) to a floor at y = 0, as one mesh. */
void add_mesh_stairs(ls_world *world);
ls_ragdoll add_humanoid(ls_world *world, uint32_t kind, uint64_t key, spot at, ls_quat rotation, ls_vec3 velocity);
