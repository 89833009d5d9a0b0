#include "core/collision/materials.h"

#include "core/geometry/surface.h"

const ls_substance *ls_substance_of(const ls_state *state, const ls_shape_record *shape, uint32_t number)
{
    const ls_material_record key = {.body = shape->body, .shape = shape->number, .number = number};
    const ls_material_record *found = number ? find_record(state, LS_SECTION_MATERIALS, &key) : NULL;
    return found ? &found->material : &shape->material;
}

static float combine(uint32_t mode, float a, float b)
{
    switch (mode) {
    case LS_COMBINE_AVERAGE:
    case LS_COMBINE_AVERAGE_FIRST: return float_stored(0.5f * (a + b));
    case LS_COMBINE_MIN:
    case LS_COMBINE_MIN_FIRST: return float_min(a, b);
    case LS_COMBINE_MULTIPLY: return float_stored(a * b);
    case LS_COMBINE_MAX: return float_max(a, b);
    default: return float_stored(float_sqrt(a * b));
    }
}

ls_substance ls_substance_mix(const ls_substance *a, const ls_substance *b)
{
    const uint32_t rubbing = u32_max(a->friction_combine, b->friction_combine);
    const uint32_t bouncing = u32_max(a->restitution_combine, b->restitution_combine);
    return (ls_substance){.friction = combine(rubbing, a->friction, b->friction),
                          .static_friction = combine(rubbing, float_max(a->static_friction, a->friction),
                                                     float_max(b->static_friction, b->friction)),
                          .restitution = combine(bouncing == LS_COMBINE_USUAL ? LS_COMBINE_MAX : bouncing,
                                                 a->restitution, b->restitution),
                          .rolling_resistance = float_max(a->rolling_resistance, b->rolling_resistance)};
}

/* Side 0 is the base. */
static const ls_substance *substance_on(const ls_state *state, const ls_contact_record *contact,
                                        const ls_constraint_link *link, uint32_t side)
{
    const bool is_named =
        (side == link->base_is_b) == type_names_triangles(shape_link(state, link->shapes[link->base_is_b])->type);
    return ls_substance_of(state, read_shape(state, link->shapes[side]), is_named ? contact->material : 0);
}

bool ls_mix_into_contact(ls_contact_record *contact, const ls_substance *base, const ls_substance *rider)
{
    const ls_substance mixed = ls_substance_mix(base, rider);
    contact->friction = mixed.friction;
    contact->restitution = mixed.restitution;
    const bool special = substance_is_special(base) || substance_is_special(rider);
    contact->static_friction = special ? mixed.static_friction : 0.0f;
    contact->rolling_resistance = mixed.rolling_resistance;
    return special;
}

bool ls_contact_mix_materials(const ls_state *state, ls_contact_record *contact, const ls_constraint_link *link)
{
    return ls_mix_into_contact(contact, substance_on(state, contact, link, 0), substance_on(state, contact, link, 1));
}

void ls_contact_belts(const ls_state *state, uint32_t id, ls_vec3 belts[2])
{
    for (uint32_t side = 0; side < 2; ++side)
        belts[side] = substance_on(state, read_contact(state, id), constraint_link(state, LS_CONTACTS, id), side)
                          ->surface_velocity;
}

ls_drift ls_contact_drift(const ls_state *state, uint32_t id)
{
    const uint32_t *shapes = constraint_link(state, LS_CONTACTS, id)->shapes;
    ls_vec3 belts[2];
    ls_contact_belts(state, id, belts);
    return drift_between(read_contact(state, id), read_shape(state, shapes[0]), read_shape(state, shapes[1]), belts);
}
