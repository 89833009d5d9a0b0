#include "reader.h"

static const char *const phases[] = {"fluid", "granular", "gas", "dust", NULL};

static const scene_field system_fields[] = {{FIELD(ls_particles_def, range, AMOUNT)},
                                            {FIELD(ls_particles_def, wind, VECTOR)},
                                            {FIELD(ls_particles_def, compression, AMOUNT)},
                                            {FIELD(ls_particles_def, overlap, AMOUNT)},
                                            {FIELD(ls_particles_def, max_substeps, UNSIGNED), .least = 1, .most = 256},
                                            {0}};

static const scene_field content_fields[] = {{.name = "materials"}, {.name = "particles"}, {0}};

static const scene_field material_fields[] = {{.name = "phase"},
                                              {FIELD(ls_particle_material, density, AMOUNT)},
                                              {FIELD(ls_particle_material, friction, AMOUNT)},
                                              {FIELD(ls_particle_material, grip, AMOUNT)},
                                              {FIELD(ls_particle_material, viscosity, AMOUNT)},
                                              {FIELD(ls_particle_material, surface_tension, AMOUNT)},
                                              {FIELD(ls_particle_material, vorticity, AMOUNT)},
                                              {FIELD(ls_particle_material, pressure, AMOUNT)},
                                              {FIELD(ls_particle_material, drag, AMOUNT)},
                                              {FIELD(ls_particle_material, buoyancy, AMOUNT)},
                                              {0}};

static ls_particle_material read_material(json_node node)
{
    if (!IS_OBJECT_OF(node, material_fields)) return ls_particle_material_default(LS_PARTICLE_FLUID);
    ls_particle_material material =
        ls_particle_material_default(json_choice(json_field(&node, "phase"), phases, LS_PARTICLE_FLUID));
    read_fields(node, material_fields, &material);
    return material;
}

static uint32_t read_material_number(json_node node)
{
    return (uint32_t)json_integer(node, 0, LS_PARTICLE_MATERIALS - 1, 0);
}

static void read_positions(scene_reader *reader, json_node list, ls_scene_deformable *wish)
{
    const size_t count = (size_t)cJSON_GetArraySize(list.value);
    ls_vec3 *vectors = draft_add_array(&reader->draft, 2 * count, sizeof *vectors);
    if (!vectors) return;
    JSON_EACH_ITEM (item, &list) {
        vectors[item.index] = json_vec3(item, (ls_vec3){0});
        vectors[count + item.index] = wish->batch.velocity;
    }
    wish->batch.count = (uint32_t)count;
    wish->batch.positions = vectors;
    wish->batch.velocities = vectors + count;
}

static void read_batch(scene_reader *reader, json_node node, ls_scene_deformable *wish)
{
    static const char *const fields[] = {"material", "center", "half_extents", "positions", "velocity", NULL};
    if (!json_is_object_of(node, fields)) return;
    const json_node positions = json_field(&node, "positions"), half_extents = json_field(&node, "half_extents");
    if (!positions.value == !half_extents.value) json_fail(node, "it needs either half_extents or positions");
    wish->batch.material = read_material_number(json_field(&node, "material"));
    wish->batch.center = json_position(json_field(&node, "center"));
    wish->batch.half_extents = json_vec3(half_extents, (ls_vec3){0});
    wish->batch.velocity = json_vec3(json_field(&node, "velocity"), (ls_vec3){0});
    if (positions.value) read_positions(reader, positions, wish);
}

void read_particle_system(scene_reader *reader, json_node node, ls_scene_command *command)
{
    if (!IS_OBJECT_OF(node, deformable_fields, deformable_option_fields, system_fields, content_fields)) return;
    command->deformable.particles = ls_particles_default();
    read_fields(node, system_fields, &command->deformable.particles);
    add_deformable(reader, node, command);
    const json_node materials = json_field(&node, "materials"), batches = json_field(&node, "particles");
    JSON_EACH_ITEM (item, &materials) {
        ls_scene_command set = {.op = LS_SCENE_SET_PARTICLE_MATERIAL, .deformable.def = command->deformable.def};
        set.deformable.material.number = item.index;
        set.deformable.material.def = read_material(item);
        add_follow_up(reader, item, set);
    }
    JSON_EACH_ITEM (item, &batches) {
        ls_scene_command add = {.op = LS_SCENE_ADD_PARTICLES};
        add.deformable.def = command->deformable.def;
        read_batch(reader, item, &add.deformable);
        add_follow_up(reader, item, add);
    }
}

void read_particles_op(scene_reader *reader, json_node node, ls_scene_command *command)
{
    ls_scene_deformable *wish = &command->deformable;
    read_deformable_key(reader, node, command);
    const json_node material = json_field(&node, "material");
    if (command->op == LS_SCENE_SET_PARTICLES) {
        const json_node value = json_required(&node, "value");
        wish->particles = ls_particles_default();
        ls_particles_get(reader->rehearsal, (ls_deformable){wish->def.key}, &wish->particles);
        if (IS_OBJECT_OF(value, system_fields)) read_fields(value, system_fields, &wish->particles);
    } else if (command->op == LS_SCENE_SET_PARTICLE_MATERIAL) {
        wish->material.number = read_material_number(material);
        wish->material.def = read_material(json_required(&node, "value"));
    } else if (command->op == LS_SCENE_ADD_PARTICLES) {
        read_batch(reader, json_required(&node, "value"), wish);
    } else {
        wish->batch.material = material.value ? 1U << read_material_number(material) : UINT32_MAX;
        wish->batch.center = json_position(json_required(&node, "center"));
        wish->batch.half_extents = json_vec3(json_required(&node, "half_extents"), (ls_vec3){0});
    }
    rehearse(reader, node, command);
}
