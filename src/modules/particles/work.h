/* What the particles' kernels read and write. A spacing is twice the radius, and a particle's influence reaches two. */
#pragma once
#include "modules/deformable/work.h"
#include "modules/particles/records.h"

/* A list has a row more than its length. Its entries are numbers times LS_ENTRY_SCALE, which saves a shift on each use.
 */
enum { LS_MAX_NEIGHBOURS = 64, LS_LIST_ROWS = LS_MAX_NEIGHBOURS + 1, LS_ENTRY_SCALE = 4 };

/* Sums over the neighbours of a particle in a cubic lattice at rest, where u is 1 - distance / reach: of u^3, which is
 * the density; of u^4; and of u^2 x^2 / distance in spacings, which scales a gradient. */
#define LS_REST_DENSITY 1.0708f
#define LS_REST_SLOPES 0.4659f
#define LS_REST_MOMENT 1.0682f
/* The excess of that density for each share by which the fluid is squeezed. */
#define LS_REST_SENSITIVITY 1.5f
/* The sum of u^2 x^2, which scales a Laplacian. */
#define LS_REST_SPREAD 1.3299f
/* What one layer of that lattice, standing for a wall, gives to the density, the gradient and the viscosity. */
#define LS_WALL_DENSITY 0.2351f
#define LS_WALL_SLOPE 0.5341f
#define LS_WALL_DRAG 0.665f
/* In spacings: the gap over which both fade, such that the push is the gradient of the density, and adds no energy. */
#define LS_WALL_REACH (LS_WALL_DENSITY / LS_WALL_SLOPE)

/* A material for one step, in two rows. A shove is a mass times the distance that it is moved in a substep. */
typedef struct ls_matter {
    float inverse_mass;
    float densest;      /* the share of its density past which it is incompressible; 1 only for a fluid */
    float gas_shove;    /* its pressure at its density */
    float viscous_mass; /* the shove for each metre of relative motion; negative for grains, which feel it only in a
                           fluid */
    float friction;     /* negative unless it is granular */
    float cohesion, vorticity;
    float is_dust;

    float wind_share; /* of the difference, in a substep */
    float buoyancy;
    float unused[6];
} ls_matter;

/* What a particle shows its neighbours in a pass that moves them. One row. */
typedef struct ls_particle_face {
    ls_vec3 place;
    float shove; /* its pressure; for grains, their inverse mass */
    ls_vec3 moved;
    float drag; /* its viscous mass; for grains, their friction */
} ls_particle_face;

/* Where a particle is going in this substep. Half a row. */
typedef struct ls_particle_aim {
    ls_vec3 place;
    float inverse_mass;
} ls_particle_aim;

/* A strain and a wedging; or a place, the size of the curl there, and the curl. One row. */
typedef struct ls_particle_row {
    float values[8];
} ls_particle_row;

/* Fluids and grains. */
enum { LS_SQUEEZED_PHASES = LS_PARTICLE_GRANULAR + 1 };

/* Over the particles of each of those phases: the shares by which they are squeezed, in fixed point, and their number.
 * One cache line. */
typedef struct ls_squeeze {
    uint64_t sums[LS_SQUEEZED_PHASES], counts[LS_SQUEEZED_PHASES], unused[4];
} ls_squeeze;

typedef struct ls_particle_work {
    ls_point_work work;
    ls_grid grid;
    const ls_matter *matter;
    /* What sorting reads. */
    ls_point *unsorted_points;
    uint32_t *unsorted_ids;
    /* Three columns of `padded` + LS_CONSTRAINT_BATCH: where the particles will be, half-way to the next sorting. */
    float *places;
    uint32_t *cells; /* of the sorted particles */
    /* LS_LIST_ROWS entries for each particle: see neighbours.h. The lanes that are taken together are filled to one
     * length, which the first of them has, with the first spare point. That is far away. */
    uint32_t *neighbours, *list_lengths;
    ls_particle_aim *aims;
    ls_particle_face *faces;
    ls_squeeze *squeezes; /* for each worker; NULL in a pass that is not measured */
    ls_particle_row *curls;
    ls_particle_row *strains, *old_strains; /* NULL with no grains */
    ls_strain_block *strain_blocks;         /* the whole table */
    const uint32_t *strain_slots;
    ls_vec3 wind; /* as a distance in a substep */
    float spacing, reach, ahead;
    float span;     /* the substeps until the next sorting */
    float is_first; /* 1 in a substep's first iteration, and 0 after */
} ls_particle_work;
