/* The beginning and end of contacts. */
#pragma once
#include "core/collision/broad_phase.h"

/* Gives each of the broad phase's new pairs a contact, as yet with no points. False when out of memory. */
bool ls_contacts_create(ls_state *state, const ls_broad_phase *broad_phase);

/* For a contact whose bounds have parted: the pair becomes a candidate again. */
void ls_contact_end(ls_state *state, ls_broad_phase *broad_phase, uint32_t id);

/* For a pair that can no longer collide. */
void ls_contact_destroy(ls_state *state, uint32_t id);

void ls_contact_mix_materials(ls_contact_record *contact, const ls_shape_record *a, const ls_shape_record *b);
