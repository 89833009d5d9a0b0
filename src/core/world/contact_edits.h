/* Between the halves of a split step: the contacts as the caller sees them, and the caller's edits. */
#pragma once
#include "core/collision/disabled_pairs.h"
#include "core/dynamics/solver.h"

#include <lockstep/stepping.h>

/* Each command takes the fields up to one of `shape_b`, `restitution` and `velocity`. */
typedef struct ls_contact_args {
    uint64_t body_a, body_b;
    uint32_t shape_a, shape_b, part;
    union {
        struct {
            float friction, restitution;
        };
        ls_vec3 velocity;
    };
} ls_contact_args;

typedef struct ls_contact_edit {
    uint32_t contact;
    bool drifts; /* or else its record has been given another friction and restitution */
    ls_drift drift;
} ls_contact_edit;

/* Those of the step in hand. */
typedef struct ls_contact_edits {
    ls_disabled_pairs disabled;
    LS_ARRAY(ls_contact_edit) changes;
} ls_contact_edits;

void ls_edits_free(ls_contact_edits *edits, const ls_allocator *allocator);
bool ls_edits_reserve(ls_contact_edits *edits, const ls_allocator *allocator, uint32_t count);
/* Just before the solve, once the special contacts have their drifts. False when out of memory. */
bool ls_edits_apply(ls_contact_edits *edits, ls_state *state, ls_solver *solver);
/* Just after it. */
void ls_edits_undo(const ls_contact_edits *edits, ls_state *state);

/* A contact with points, as its bodies now stand. */
ls_contact ls_describe_contact(const ls_state *state, uint32_t id);
