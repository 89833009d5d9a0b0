/* The commands that make a particle system, and set it and its materials. */
#include "core/world/definitions.h"
#include "modules/particles/system.h"

typedef struct create_args {
    ls_deformable_birth birth;
    float range;
    ls_vec3 wind;
    float compression, overlap;
    uint32_t max_substeps;
} create_args;

static ls_result check_create(ls_world *world, ls_order *order)
{
    LS_TRY(ls_check_birth(world, order, LS_DEFORMABLE_PARTICLES));
    return ls_world_make_room(world, LS_SECTION_PARTICLE_SYSTEMS, 1);
}

static void do_create(ls_world *world, const ls_order *order)
{
    create_args args;
    memcpy(&args, &order->args, sizeof args);
    ls_give_birth(world, order, LS_DEFORMABLE_PARTICLES, nominal_particle_mass(args.birth.options.radius));
    const ls_particle_system_record record = {args.birth.deformable, args.range,        args.wind,   args.compression,
                                              args.overlap,          args.max_substeps, .next_id = 0};
    ls_table_put(&world->state.tables[LS_SECTION_PARTICLE_SYSTEMS], &record);
}

static ls_result check_set(ls_world *world, ls_order *order)
{
    return ls_check_deformable_is(world, order, LS_DEFORMABLE_PARTICLES);
}

static void do_set(ls_world *world, const ls_order *order)
{
    ls_particle_system_record record = *find_particle_system(&world->state, order->args.fields[0]);
    memcpy(&record, &order->args, offsetof(ls_particle_system_record, next_id));
    ls_table_put(&world->state.tables[LS_SECTION_PARTICLE_SYSTEMS], &record);
    ls_disturb_deformable(world, record.deformable);
}

static ls_result check_set_material(ls_world *world, ls_order *order)
{
    LS_TRY(check_set(world, order));
    return ls_world_make_room(world, LS_SECTION_PARTICLE_MATERIALS, 1);
}

static void do_set_material(ls_world *world, const ls_order *order)
{
    ls_particle_material_record record = {0};
    memcpy(&record, &order->args, offsetof(ls_particle_material_record, reserved));
    ls_table_put(&world->state.tables[LS_SECTION_PARTICLE_MATERIALS], &record);
    ls_disturb_deformable(world, record.deformable);
}

static const ls_field particles_create_fields[] = {LS_BIRTH_FIELDS, LS_PARTICLE_SYSTEM_FIELDS(create_args)};
static const ls_field particles_set_fields[] = {LS_FIELD(ls_particle_system_record, deformable, U64),
                                                LS_PARTICLE_SYSTEM_FIELDS(ls_particle_system_record)};
static const ls_field particles_set_material_fields[] = {LS_PARTICLE_MATERIAL_FIELDS};

LS_DEFORMABLE_COMMAND(particles_create, create_args, max_substeps, check_create, do_create);
LS_DEFORMABLE_COMMAND(particles_set, ls_particle_system_record, max_substeps, check_set, do_set);
LS_DEFORMABLE_COMMAND(particles_set_material, ls_particle_material_record, material, check_set_material,
                      do_set_material);

static ls_result read_def(ls_world *world, const ls_particles_def *given, ls_particles_def *whole)
{
    *whole = ls_particles_default();
    LS_TRY(ls_world_check_writable(world));
    return ls_read_definition(given, whole, sizeof *whole, "ls_particles_def", &world->error);
}

ls_result ls_particles_create(ls_world *world, const ls_deformable_def *def, const ls_particles_def *particles,
                              ls_deformable *system)
{
    ls_particles_def whole;
    LS_TRY(read_def(world, particles, &whole));
    const create_args args = {.range = whole.range,
                              .wind = whole.wind,
                              .compression = whole.compression,
                              .overlap = whole.overlap,
                              .max_substeps = whole.max_substeps};
    return ls_submit_birth(world, LS_COMMAND_particles_create, def, NULL, &args, sizeof args, system);
}

ls_result ls_particles_set(ls_world *world, ls_deformable system, const ls_particles_def *particles)
{
    ls_particles_def whole;
    LS_TRY(read_def(world, particles, &whole));
    const ls_particle_system_record args = {system.key,    whole.range,        whole.wind,  whole.compression,
                                            whole.overlap, whole.max_substeps, .next_id = 0};
    return ls_submit_args(world, LS_COMMAND_particles_set, &args, sizeof args);
}

ls_result ls_particles_set_material(ls_world *world, ls_deformable system, uint32_t number,
                                    const ls_particle_material *material)
{
    ls_particle_material whole = ls_particle_material_default(LS_PARTICLE_FLUID);
    LS_TRY(ls_world_check_writable(world));
    LS_TRY(ls_read_definition(material, &whole, sizeof whole, "ls_particle_material", &world->error));
    ls_particle_material_record args = {.deformable = system.key, .number = number};
    memcpy(&args.material, (const char *)&whole + sizeof whole.size, sizeof args.material);
    return ls_submit_args(world, LS_COMMAND_particles_set_material, &args, sizeof args);
}
