/* Keeps each shape's bounds up to date, and finds the pairs whose bounds have come to overlap.
 *
 * The trees hold enlarged boxes. Every two shapes that could collide, of which one is awake, and whose enlarged boxes
 * overlap, either have a contact, or are a candidate, or include one that is marked as unpaired. A step tests the
 * candidates' exact bounds, and searches the trees only for the unpaired. */
#pragma once
#include "core/collision/bounds.h"
#include "core/collision/pruning.h"
#include "core/collision/tree.h"
#include "core/state/state.h"

#include <lockstep/jobs.h>

typedef struct ls_pair {
    uint32_t shapes[2];
} ls_pair;

typedef struct ls_broad_phase {
    ls_forest forest;
    ls_pruning pruning;
    ls_position origin; /* of the trees' floats */
    ls_u32_array planes, unpaired;
    ls_byte_array escaped; /* by awake body, while they are being moved */
    LS_ARRAY(ls_pair) candidates;
    ls_byte_array verdicts; /* on them, while they are being sifted */
    LS_ARRAY(ls_sort_item)
    new_pairs; /* each has a contact's key, and its shapes' ids as the value: A's is the low half */
} ls_broad_phase;

static inline ls_vec3 tree_point(const ls_broad_phase *broad_phase, ls_position point)
{
    return point_from(broad_phase->origin, point);
}

static inline ls_box tree_box(const ls_broad_phase *broad_phase, const ls_bounds *bounds)
{
    return (ls_box){tree_point(broad_phase, bounds->lower), tree_point(broad_phase, bounds->upper)};
}

void ls_broad_phase_init(ls_broad_phase *broad_phase);
void ls_broad_phase_free(ls_broad_phase *broad_phase, const ls_allocator *allocator);

/* Call whenever the tables of bodies or shapes have grown. Only ls_broad_phase_find_pairs allocates besides. */
bool ls_broad_phase_reserve(ls_broad_phase *broad_phase, const ls_state *state);

/* Gives a new broad phase, which has not yet found pairs, an old one's way of finding them, and its memory. */
void ls_broad_phase_swap_scratch(ls_broad_phase *fresh, ls_broad_phase *old);

/* The shape is linked. */
void ls_broad_phase_add(ls_broad_phase *broad_phase, ls_state *state, uint32_t shape);
void ls_broad_phase_remove(ls_broad_phase *broad_phase, ls_state *state, uint32_t shape);

/* After poses have changed. */
void ls_broad_phase_move_body(ls_broad_phase *broad_phase, ls_state *state, uint32_t body);
/* The same for all awake bodies, in two halves: the first for each of them, on any thread, and then the second. */
void ls_broad_phase_bound_awake(const ls_broad_phase *broad_phase, const ls_state *state, uint32_t slot);
void ls_broad_phase_follow_awake(ls_broad_phase *broad_phase, ls_state *state);

/* Has the next step look for the shape's neighbours afresh. */
static inline void ls_broad_phase_unpair(ls_broad_phase *broad_phase, ls_state *state, uint32_t shape)
{
    ls_shape_link *link = shape_link(state, shape);
    if (link->flags & LS_SHAPE_IS_UNPAIRED) return;
    link->flags |= LS_SHAPE_IS_UNPAIRED;
    broad_phase->unpaired.items[broad_phase->unpaired.count++] = shape;
}

void ls_broad_phase_unpair_body(ls_broad_phase *broad_phase, ls_state *state, uint32_t body);

/* Visits each shape of that tree whose enlarged box meets this shape's; itself too. The shape is not absent. */
void ls_broad_phase_visit_near(const ls_broad_phase *broad_phase, const ls_state *state, ls_tree tree, uint32_t shape,
                               ls_tree_visitor *visit, void *context);

/* Fills `new_pairs`, in key order, with the pairs that should have a contact and do not. */
bool ls_broad_phase_find_pairs(ls_broad_phase *broad_phase, ls_state *state, const ls_job_system *jobs);
/* The same from the candidates alone, which were found elsewhere and overlap. It empties them. */
bool ls_broad_phase_take_candidates(ls_broad_phase *broad_phase, const ls_state *state);
