/* What two materials make together. */
#pragma once
#include "core/collision/drift.h"
#include "core/state/state.h"

static inline bool substance_is_special(const ls_substance *material)
{
    return material->static_friction > material->friction || material->rolling_resistance > 0.0f ||
           vec3_dot(material->surface_velocity, material->surface_velocity) > 0.0f;
}

/* That of the shape's triangles with that material number; a convex shape has only number 0. */
const ls_substance *ls_substance_of(const ls_state *state, const ls_shape_record *shape, uint32_t number);

/* A pair's friction, static friction, restitution and rolling resistance. */
ls_substance ls_substance_mix(const ls_substance *a, const ls_substance *b);

/* Mixes the materials of the contact's shapes, or of its triangle, into it. Returns whether either is special. */
bool ls_contact_mix_materials(const ls_state *state, ls_contact_record *contact, const ls_constraint_link *link);
bool ls_mix_into_contact(ls_contact_record *contact, const ls_substance *base, const ls_substance *rider);

/* The surface velocities of its base and its rider, each in its shape's frame. */
void ls_contact_belts(const ls_state *state, uint32_t id, ls_vec3 belts[2]);
ls_drift ls_contact_drift(const ls_state *state, uint32_t id);
