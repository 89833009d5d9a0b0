/* The beginning and end of contacts. */
#pragma once
#include "core/collision/broad_phase.h"
#include "core/geometry/surface.h"

/* Gives each of the broad phase's new pairs a contact, as yet with no points. False when out of memory. */
bool ls_contacts_create(ls_state *state, const ls_broad_phase *broad_phase);

/* For a pair, in its order, that may collide and has an awake body. LS_NONE when out of memory. */
uint32_t ls_contact_find_or_add(ls_state *state, uint32_t shape_a, uint32_t shape_b);

/* Fills `ids` by part, from the leader on, and returns their number. */
uint32_t ls_contact_parts(const ls_state *state, uint32_t leader, uint32_t ids[LS_MAX_PATCHES]);

/* Adds the parts that a leader's link asks for, with no points. False when out of memory. */
bool ls_contact_grow(ls_state *state, uint32_t leader);

/* Makes room for the notices of all the contacts that could be destroyed now. */
bool ls_contacts_reserve_notices(ls_state *state);

/* For a contact whose bounds have parted: its parts go too, and the pair becomes a candidate again. */
void ls_contact_end(ls_state *state, ls_broad_phase *broad_phase, uint32_t id);

/* For a pair that can no longer collide. If its begin was reported, this leaves a notice of its end. */
void ls_contact_destroy(ls_state *state, uint32_t id);

/* The event of a contact's begin or end, with a sensor as A. */
ls_notice_record ls_contact_notice(const ls_state *state, uint32_t id, bool begins);

/* Gives a contact that kind, and mixes its materials again. */
void ls_contact_set_kind(ls_state *state, uint32_t id, uint32_t kind);

/* Which of a pair's shapes is the base of its contact. */
static inline bool base_is_shape_b(uint32_t type_a, uint32_t type_b, float reach_a, float reach_b)
{
    return type_is_open(type_b) || (!type_is_open(type_a) && reach_b > reach_a);
}
