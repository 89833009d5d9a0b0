/* The other two broad phases. Sweep and prune keeps the enlarged boxes in one list, sorted along X. Multi-box pruning
 * keeps such a list for each of the caller's regions, and one more for whatever no single region holds, so that nothing
 * is ever out of bounds. They replace the trees only in finding pairs, and like them only propose. */
#pragma once
#include "core/state/state.h"

typedef struct ls_pruned {
    ls_box box;
    uint32_t shape;
    uint32_t fresh; /* it is unpaired */
} ls_pruned;

typedef struct ls_pruning_list {
    ls_bounds region;
    LS_ARRAY(ls_pruned) boxes; /* by rising lower X */
} ls_pruning_list;

/* With no lists it is not in use. The last list has no region. */
typedef struct ls_pruning {
    LS_ARRAY(ls_pruning_list) lists;
    LS_ARRAY(ls_sort_item) arrivals;
} ls_pruning;

struct ls_broad_phase;

void ls_pruning_free(ls_pruning *pruning, const ls_allocator *allocator);

/* Takes the unpaired shapes out of the lists, and puts those that can collide back where they now belong. */
bool ls_pruning_update(struct ls_broad_phase *broad_phase, const ls_state *state);

/* Visits the overlapping pairs of one list that have an unpaired shape, which comes first; of two, the lower id. */
void ls_pruning_sweep(const ls_pruning_list *list, void (*visit)(void *context, uint32_t shape, uint32_t other),
                      void *context);
