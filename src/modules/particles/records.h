/* The state of a particle system, beside its deformable and its points. */
#pragma once
#include "modules/deformable/records.h"

#include <lockstep/particles.h>

typedef struct ls_particle_system_record {
    uint64_t deformable;
    float range;
    ls_vec3 wind;
    uint32_t next_id;
    uint32_t used; /* a bit for each material that it has been given particles of */
} ls_particle_system_record;

/* ls_particle_material without its size. */
typedef struct ls_stuff {
    uint32_t phase;
    float density, friction, adhesion, viscosity, surface_tension, vorticity, pressure, drag, buoyancy;
} ls_stuff;

/* A material with no record is the default fluid. */
typedef struct ls_particle_material_record {
    uint64_t deformable;
    uint32_t number;
    ls_stuff material;
    uint32_t reserved;
} ls_particle_material_record;
