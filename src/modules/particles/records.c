/* The particles' records, their defaults, and their kind. */
#include "core/geometry/convex.h"
#include "core/world/definitions.h"
#include "modules/particles/system.h"

#include <inttypes.h>

_Static_assert(sizeof(ls_particle_material) == sizeof(uint32_t) + sizeof(ls_stuff), "the stuff mirrors it");

static const ls_field system_fields[] = {
    LS_FIELD(ls_particle_system_record, deformable, U64),
    LS_PARTICLE_SYSTEM_FIELDS(ls_particle_system_record),
    LS_FIELD(ls_particle_system_record, next_id, U32),
    LS_FIELD_IN(ls_particle_system_record, extra_substeps, U32, 0, 255),
    LS_FIELD_IN(ls_particle_system_record, used, U32, 0, (1 << LS_PARTICLE_MATERIALS) - 1),
};
static const ls_field material_fields[] = {LS_PARTICLE_MATERIAL_FIELDS,
                                           LS_FIELD_IN(ls_particle_material_record, reserved, U32, 0, 0)};

static const ls_field strain_fields[] = {
    LS_FIELD(ls_strain_block, deformable, U64),
    LS_FIELD(ls_strain_block, number, U32),
    LS_FIELD_IN(ls_strain_block, reserved, U32, 0, 0),
    LS_FIELD_IN(ls_strain_block, strain, FLOAT, -LS_MAX_POINT_OFFSET, LS_MAX_POINT_OFFSET),
    LS_FIELD_IN(ls_strain_block, wedging, FLOAT, 0, 1),
};

const ls_layout ls_strains_layout = LS_LAYOUT("strains", ls_strain_block, strain_fields, 2);
const ls_layout ls_particle_systems_layout = LS_LAYOUT("particle_systems", ls_particle_system_record, system_fields, 1);
const ls_layout ls_particle_materials_layout =
    LS_LAYOUT("particle_materials", ls_particle_material_record, material_fields, 2);

static ls_stuff default_stuff(uint32_t phase)
{
    switch (phase) {
    case LS_PARTICLE_GRANULAR: return (ls_stuff){phase, .density = 1600.0f, .friction = 0.8f, .grip = 1.0f};
    case LS_PARTICLE_GAS:
        return (ls_stuff){phase,        .density = 1.0f, .viscosity = LS_THIN_VISCOSITY, .pressure = 0.5f,
                          .drag = 2.0f, .buoyancy = 1.2f};
    case LS_PARTICLE_DUST: return (ls_stuff){phase, .density = 1000.0f, .grip = 1.0f};
    default: return (ls_stuff){phase, .density = 1000.0f, .viscosity = LS_THIN_VISCOSITY};
    }
}

static ls_particle_material material_of(ls_stuff stuff)
{
    ls_particle_material material = {.size = sizeof material};
    memcpy((char *)&material + sizeof material.size, &stuff, sizeof stuff);
    return material;
}

void ls_particle_material_init(ls_particle_material *material, uint32_t size, uint32_t phase)
{
    const ls_particle_material whole = material_of(default_stuff(phase));
    ls_start_definition(material, size, &whole, sizeof whole);
}

void ls_particles_def_init(ls_particles_def *def, uint32_t size)
{
    const ls_particles_def whole = {
        .size = sizeof whole, .range = 256.0f, .compression = 0.004f, .overlap = 0.015f, .max_substeps = 64};
    ls_start_definition(def, size, &whole, sizeof whole);
}

ls_stuff ls_stuff_of(const ls_state *state, uint64_t system, uint32_t number)
{
    const ls_particle_material_record key = {.deformable = system, .number = number};
    const ls_particle_material_record *record = find_record(state, LS_SECTION_PARTICLE_MATERIALS, &key);
    return record ? record->material : default_stuff(LS_PARTICLE_FLUID);
}

static ls_result read_system(const ls_world *world, ls_deformable system, const ls_deformable_record **record)
{
    LS_TRY(ls_read_deformable(world, system, record));
    return (*record)->kind == LS_DEFORMABLE_PARTICLES ? LS_OK : LS_ERROR_INVALID;
}

ls_result ls_particles_get(const ls_world *world, ls_deformable system, ls_particles_def *particles)
{
    const ls_deformable_record *record;
    LS_TRY(read_system(world, system, &record));
    const ls_particle_system_record *own = find_particle_system(&world->state, system.key);
    const ls_particles_def whole = {sizeof whole,     own->range,   own->wind,
                                    own->compression, own->overlap, own->max_substeps};
    return ls_write_definition(particles, &whole, sizeof whole);
}

ls_result ls_particles_get_material(const ls_world *world, ls_deformable system, uint32_t number,
                                    ls_particle_material *material)
{
    const ls_deformable_record *record;
    LS_TRY(read_system(world, system, &record));
    if (number >= LS_PARTICLE_MATERIALS) return LS_ERROR_INVALID;
    const ls_particle_material whole = material_of(ls_stuff_of(&world->state, system.key, number));
    return ls_write_definition(material, &whole, sizeof whole);
}

uint32_t ls_particles_ids(const ls_world *world, ls_deformable system, uint32_t *ids, uint8_t *materials,
                          uint32_t capacity)
{
    const ls_deformable_record *record;
    if (read_system(world, system, &record) != LS_OK) return 0;
    const uint32_t count = u32_min(record->point_count, capacity);
    for (uint32_t first = 0; first < count; first += LS_BLOCK_POINTS) {
        const ls_point_block *block = read_block(&world->state, system.key, first / LS_BLOCK_POINTS);
        const size_t here = u32_min(count - first, LS_BLOCK_POINTS);
        if (ids) memcpy(ids + first, block->id, here * sizeof *ids);
        if (materials) memcpy(materials + first, block->material, here);
    }
    return record->point_count;
}

static ls_result check_whole(const ls_state *state, const ls_deformable_record *deformable, ls_error *error)
{
    if (find_particle_system(state, deformable->key)) return LS_OK;
    return LS_FAIL(error, LS_ERROR_DAMAGED, "the snapshot lacks particle system %" PRIu64, deformable->key);
}

static void remove_strays(ls_state *state, ls_deformable_record *system)
{
    const float range = find_particle_system(state, system->key)->range;
    if (vec3_highest(vec3_max(vec3_neg(system->lower), system->upper)) > range)
        ls_remove_particles(
            state, system, &(ls_particle_choice){{vec3_all(-range), vec3_all(range)}, true, UINT32_MAX, 0, UINT32_MAX});
}

const ls_deformable_kind ls_particles_kind = {
    .name = "particles",
    .first_section = LS_SECTION_PARTICLE_SYSTEMS,
    .last_section = LS_SECTION_STRAINS,
    .check_whole = check_whole,
    .substeps = ls_particle_substeps,
    .simulate = ls_simulate_particles,
    .after_step = remove_strays,
};
