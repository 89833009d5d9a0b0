/* Particle systems: fluids, grains, gases and dust. A system is a deformable, so deformable.h has its options, its
 * destruction, pushing and reading back, and the rules for errors and threads. Its particles have one radius, and meet
 * each other. Their numbers change in every step, so follow one by its id. */
#pragma once
#include "deformable.h"

#define LS_PARTICLE_MATERIALS 16
/* As a viscosity: just enough to calm particles of the system's radius, 0.0014 m^2/s at the default one. */
#define LS_THIN_VISCOSITY (-1.0f)

enum {
    LS_PARTICLE_FLUID = 0,    /* keeps its density */
    LS_PARTICLE_GRANULAR = 1, /* hard grains with friction */
    LS_PARTICLE_GAS = 2,      /* spreads out under a soft pressure */
    LS_PARTICLE_DUST = 3      /* meets shapes, but no other particle */
};

typedef struct ls_particle_material {
    uint32_t size;
    uint32_t phase;
    float density;         /* kg/m^3 in bulk, so a particle's mass is that of a cube about it; 1000, 1600, 1 or 1000 */
    float friction;        /* between grains; 0.8 for them */
    float grip;            /* the share of the system's friction that it has against shapes; 1 for grains and dust */
    float viscosity;       /* m^2/s, against shapes too; LS_THIN_VISCOSITY for a fluid or gas */
    float surface_tension; /* N/m; 0 */
    float vorticity;       /* m/s: strengthens eddies, which coarse particles would lose; 0 */
    float pressure;        /* Pa, of a gas at its density; 0.5 for it */
    float drag;            /* 1/s: how fast it takes up the system's wind; 2 for a gas */
    float buoyancy;        /* the air's lift over its weight, so above 1 it rises; 1.2 for a gas */
} ls_particle_material;

LS_API void ls_particle_material_init(ls_particle_material *material, uint32_t size, uint32_t phase);

static inline ls_particle_material ls_particle_material_default(uint32_t phase)
{
    ls_particle_material material;
    ls_particle_material_init(&material, sizeof material, phase);
    return material;
}

typedef struct ls_particles_def {
    uint32_t size;
    /* Metres, up to 10,000; 256. A particle farther from the system's position along any axis is removed. */
    float range;
    ls_vec3 wind; /* m/s; 0 */
    /* The system takes more substeps than its options say, up to `max_substeps`, to keep within these on average. */
    float compression;     /* the share by which a fluid is squeezed; 0.004 */
    float overlap;         /* of grains, as a share of their diameter; 0.015 */
    uint32_t max_substeps; /* 1 to 256; 64 */
} ls_particles_def;

LS_API void ls_particles_def_init(ls_particles_def *def, uint32_t size);

static inline ls_particles_def ls_particles_default(void)
{
    ls_particles_def def;
    ls_particles_def_init(&def, sizeof def);
    return def;
}

/* Makes a system with no particles, whose materials are all the default fluid. `system` may be NULL. */
LS_API ls_result ls_particles_create(ls_world *world, const ls_deformable_def *def, const ls_particles_def *particles,
                                     ls_deformable *system);
LS_API ls_result ls_particles_set(ls_world *world, ls_deformable system, const ls_particles_def *particles);
/* `particles->size` must be set. */
LS_API ls_result ls_particles_get(const ls_world *world, ls_deformable system, ls_particles_def *particles);

/* `number` is below LS_PARTICLE_MATERIALS. It holds for the particles that have it already, too. */
LS_API ls_result ls_particles_set_material(ls_world *world, ls_deformable system, uint32_t number,
                                           const ls_particle_material *material);
/* `material->size` must be set. */
LS_API ls_result ls_particles_get_material(const ls_world *world, ls_deformable system, uint32_t number,
                                           ls_particle_material *material);

/* Adds particles at `positions` from `origin`, all of them or none. `velocities` may be NULL, for none. Their ids count
 * on from the system's last, starting at 0. */
LS_API ls_result ls_particles_add(ls_world *world, ls_deformable system, uint32_t material, uint32_t count,
                                  ls_position origin, const ls_vec3 *positions, const ls_vec3 *velocities);
/* Likewise, as many as fit at rest in a box along the world's axes. However many, it is one small command. */
LS_API ls_result ls_particles_fill(ls_world *world, ls_deformable system, uint32_t material, ls_position center,
                                   ls_vec3 half_extents, ls_vec3 velocity);

/* Removes those within such a box whose material has its bit in `materials`. */
LS_API ls_result ls_particles_remove_within(ls_world *world, ls_deformable system, ls_position center,
                                            ls_vec3 half_extents, uint32_t materials);
/* Removes those with `count` ids from `first` on, which may be gone already. The lowest are the oldest. Ids, and so
 * this run, wrap round to 0 after UINT32_MAX. */
LS_API ls_result ls_particles_remove(ls_world *world, ls_deformable system, uint32_t first, uint32_t count);

/* As ls_deformable_points, and in the same order. */
LS_API uint32_t ls_particles_ids(const ls_world *world, ls_deformable system, uint32_t *ids, uint8_t *materials,
                                 uint32_t capacity);
