/* What the host's side of the particles shares. */
#pragma once
#include "modules/deformable/run.h"
#include "modules/particles/work.h"

#define LS_PARTICLE_SYSTEM_FIELDS(record)                                                         \
    LS_FIELD_IN(record, range, FLOAT, 1e-2f, LS_MAX_SHAPE_SIZE),                                  \
        LS_FIELD_IN(record, wind, FLOAT, -LS_MAX_POINT_SPEED, LS_MAX_POINT_SPEED),                \
        LS_FIELD_IN(record, compression, FLOAT, 0, 1), LS_FIELD_IN(record, overlap, FLOAT, 0, 1), \
        LS_FIELD_IN(record, max_substeps, U32, 1, 256)

#define LS_STUFF_FIELD(member, least, most) \
    LS_FIELD_IN(ls_particle_material_record, material.member, FLOAT, least, most)
#define LS_PARTICLE_MATERIAL_FIELDS                                                                                    \
    LS_FIELD(ls_particle_material_record, deformable, U64),                                                            \
        LS_FIELD_IN(ls_particle_material_record, number, U32, 0, LS_PARTICLE_MATERIALS - 1),                           \
        LS_FIELD_IN(ls_particle_material_record, material.phase, U32, 0, LS_PARTICLE_DUST),                            \
        LS_STUFF_FIELD(density, 1e-2f, 1e6f), LS_STUFF_FIELD(friction, 0, 10), LS_STUFF_FIELD(grip, 0, 1),             \
        LS_STUFF_FIELD(viscosity, LS_THIN_VISCOSITY, 1e3f), LS_STUFF_FIELD(surface_tension, 0, 1e4f),                  \
        LS_STUFF_FIELD(vorticity, 0, 100), LS_STUFF_FIELD(pressure, 0, 1e9f), LS_STUFF_FIELD(drag, 0, LS_MAX_DAMPING), \
        LS_STUFF_FIELD(buoyancy, 0, 1e3f)

static inline const ls_particle_system_record *find_particle_system(const ls_state *state, uint64_t key)
{
    return find_record(state, LS_SECTION_PARTICLE_SYSTEMS, &key);
}

/* As if it were water. */
static inline float nominal_particle_mass(float radius)
{
    return 8000.0f * radius * radius * radius;
}

ls_stuff ls_stuff_of(const ls_state *state, uint64_t system, uint32_t number);

/* Which particles to remove: those for which all three hold. */
typedef struct ls_particle_choice {
    ls_box box;
    bool outside; /* of the box, and not in it */
    uint32_t materials;
    uint32_t first_id, last_id; /* they may wrap round */
} ls_particle_choice;

/* The rest keep their order. */
void ls_remove_particles(ls_state *state, ls_deformable_record *system, const ls_particle_choice *choice);

uint32_t ls_particle_substeps(const ls_state *state, const ls_deformable_record *deformable);
/* After the last substep, from each worker's measurements. */
void ls_adapt_substeps(ls_point_run *run, const ls_squeeze *lent);
void ls_simulate_particles(ls_point_run *run);
