/* The state of a particle system, beside its deformable and its points. */
#pragma once
#include "modules/deformable/records.h"

#include <lockstep/particles.h>

typedef struct ls_particle_system_record {
    uint64_t deformable;
    float range;
    ls_vec3 wind;
    float compression, overlap;
    uint32_t max_substeps;
    uint32_t next_id;
    uint32_t extra_substeps;
    uint32_t used; /* a bit for each material that it has been given particles of */
} ls_particle_system_record;

/* ls_particle_material without its size. */
typedef struct ls_stuff {
    uint32_t phase;
    float density, friction, grip, viscosity, surface_tension, vorticity, pressure, drag, buoyancy;
} ls_stuff;

/* A material with no record is the default fluid. */
typedef struct ls_particle_material_record {
    uint64_t deformable;
    uint32_t number;
    ls_stuff material;
    uint32_t reserved;
} ls_particle_material_record;

/* For each block of points of a system with grains: how far each grain's surroundings have been sheared while friction
 * held them, in metres. A block that is missing is all zero. */
typedef struct ls_strain_block {
    uint64_t deformable;
    uint32_t number, reserved;
    ls_sym3 strain[LS_BLOCK_POINTS];
    float wedging[LS_BLOCK_POINTS]; /* from 0 for a grain that is free to roll, to 1 */
} ls_strain_block;
