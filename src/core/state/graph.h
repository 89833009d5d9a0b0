/* Making and unmaking the links of a record that is in its table. Unlinking reads only links, and a shape's record.
 * Owners are linked before what they own, and unlinked after it. */
#pragma once
#include "core/state/state.h"

void ls_link_body(ls_state *state, uint32_t id);
void ls_link_body_options(ls_state *state, uint32_t id);
/* After a change to a linked body's role, or to what its shapes watch. Its shapes are out of the broad phase meanwhile.
 */
void ls_link_body_type(ls_state *state, uint32_t id);

/* Its asset is in the archive. The bounds are the broad phase's to fill. */
void ls_link_shape(ls_state *state, uint32_t id);
void ls_unlink_shape(ls_state *state, uint32_t id);

void ls_link_joint(ls_state *state, uint32_t id);
void ls_link_contact(ls_state *state, uint32_t id, uint32_t shape_a, uint32_t shape_b);
void ls_link_contact_kind(ls_state *state, uint32_t id, uint32_t flags);
void ls_unlink_constraint(ls_state *state, ls_constraint_kind kind, uint32_t id);

/* Changes the colour in the link, and on its dynamic bodies. The record is the caller's to write. */
void ls_link_colour(ls_state *state, ls_constraint_kind kind, uint32_t id, uint32_t colour);

/* Whether a joint between the two bodies keeps them from colliding. */
bool ls_joint_forbids_contact(const ls_state *state, uint32_t body_a, uint32_t body_b);

/* The geometry of a shape whose asset, if it has one, is given. */
ls_geometry ls_shape_geometry(const ls_shape_record *shape, const ls_asset *asset);

/* Inserts and links a shape. The table, and the archive's assets, have room. Returns its id. */
uint32_t ls_add_shape(ls_state *state, const ls_shape_record *shape, ls_asset *asset);
