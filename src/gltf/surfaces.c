/* Physics materials and collision filters. */
#include "gltf/import.h"

#include <string.h>

enum { NO_SYSTEM = 1 };

/* With no mode given it yields to any that is, and is otherwise the average. */
static uint32_t read_combine_mode(gltf_reader *reader, const cJSON *material, const char *name)
{
    static const char *const names[] = {"average", "minimum", "maximum", "multiply", NULL};
    static const uint32_t modes[] = {LS_COMBINE_AVERAGE_FIRST, LS_COMBINE_MIN_FIRST, LS_COMBINE_MAX,
                                     LS_COMBINE_MULTIPLY};
    const uint32_t choice = ls_json_choice(reader, material, name, names);
    return choice == LS_GLTF_NONE ? LS_COMBINE_AVERAGE : modes[choice];
}

static float read_coefficient(importer *in, const cJSON *material, const char *name, double absent, double most)
{
    const double value = ls_json_number(in->reader, material, name, 0, absent);
    if (value > most) ls_gltf_remark(in, "its %s of %g is held to %g", name, value, most);
    return narrow(double_min(value, most));
}

void ls_gltf_read_material(importer *in, const cJSON *collider, ls_shape_def *def)
{
    gltf_reader *reader = in->reader;
    const uint32_t index = json_index(reader, collider, "physicsMaterial", in->materials.count);
    if (index == LS_GLTF_NONE) return;
    const cJSON *material = json_enter(reader, &in->materials, index);
    def->friction = read_coefficient(in, material, "dynamicFriction", 0.6, 1000);
    const float holding = read_coefficient(in, material, "staticFriction", 0.6, 1000);
    if (holding > def->friction) def->static_friction = holding;
    if (holding < def->friction) ls_gltf_remark(in, "its staticFriction is raised to its dynamicFriction");
    def->restitution = read_coefficient(in, material, "restitution", 0, 1);
    def->friction_combine = read_combine_mode(reader, material, "frictionCombine");
    def->restitution_combine = read_combine_mode(reader, material, "restitutionCombine");
    json_leave(reader);
}

uint32_t ls_gltf_name_system(importer *in, const char *name)
{
    ls_gltf *gltf = in->gltf;
    const uint32_t known = ls_gltf_system_category(gltf, name);
    if (known) return known;
    if (gltf->system_count == LS_GLTF_MAX_SYSTEMS)
        ls_gltf_fail(in->reader, LS_ERROR_LIMIT, "with \"%s\" there are more than %d collision systems", name,
                     LS_GLTF_MAX_SYSTEMS);
    gltf->systems[gltf->system_count] = ls_gltf_keep_text(in->reader, name, strlen(name));
    return 2U << gltf->system_count++;
}

static uint32_t read_systems(importer *in, const cJSON *filter, const char *name)
{
    const cJSON *systems = ls_json_array(in->reader, filter, name), *item;
    uint32_t bits = 0;
    JSON_EACH_ITEM (item, systems) {
        if (!cJSON_IsString(item)) ls_gltf_fail(in->reader, LS_ERROR_DAMAGED, "%s must hold only strings", name);
        ls_gltf_spend(in->reader, LS_GLTF_MAX_SYSTEMS);
        bits |= ls_gltf_name_system(in, item->valuestring);
    }
    return bits;
}

/* A shape in no system is a subset of any list, so every filter admits it. That includes the game's own shapes. */
void ls_gltf_read_filter(importer *in, const cJSON *collider, ls_shape_def *def)
{
    const uint32_t index = json_index(in->reader, collider, "collisionFilter", in->filters.count);
    if (index == LS_GLTF_NONE) return;
    const cJSON *filter = json_enter(in->reader, &in->filters, index);
    const uint32_t member_of = read_systems(in, filter, "collisionSystems");
    def->category = member_of ? member_of : NO_SYSTEM;
    def->mask = json_member(filter, "collideWithSystems") ? NO_SYSTEM | read_systems(in, filter, "collideWithSystems")
                                                          : UINT32_MAX;
    def->mask &= ~read_systems(in, filter, "notCollideWithSystems");
    json_leave(in->reader);
}
