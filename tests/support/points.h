/* Short ways to make particles, and to read the points of any deformable. Any refused call fails the test. */
#pragma once
#include "support/worlds.h"

/* Its material 0 is the default of that phase. */
ls_deformable add_particles(ls_world *world, ls_deformable_def def, uint32_t phase);
ls_deformable add_particles_of(ls_world *world, ls_particle_material material);
ls_particle_material plain_water(void);
ls_world *new_world_at_rate(uint32_t rate);
/* A floor at y = 0, and four tall walls. */
void add_tank(ls_world *world, double half_x, double half_z);
void fill_box(ls_world *world, ls_deformable system, uint32_t material, spot lower, spot upper);

/* For the determinism tests: a few particles of each phase and effect, on a mesh and under falling shapes. */
void build_puddles(ls_world *world);

/* About the world's origin. */
typedef struct cloud {
    uint32_t count;
    ls_vec3 *positions, *velocities;
    spot center, velocity, lower, upper; /* the first two are means */
    double top_speed;
} cloud;

/* Its arrays last until the next call. */
cloud cloud_of(const ls_world *world, ls_deformable deformable);
bool deformable_sleeps(const ls_world *world, ls_deformable deformable);
