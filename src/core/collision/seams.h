/* The seam filter. Where flush static shapes meet, the edge of the next one would trip a body that crosses from the
 * last. Such a contact is hidden for the step: its points are put out of reach, and it is found afresh in the next. */
#pragma once
#include "core/collision/hiding.h"
#include "core/state/state.h"

#include <lockstep/jobs.h>

/* A contact with points between a moving shape and a static one. */
typedef struct ls_footing {
    uint32_t previous; /* the id of the moving shape's footing before this one, or LS_NONE */
    bool hidden;
} ls_footing;

typedef struct ls_seam_filter {
    LS_ARRAY(ls_footing) footings; /* by awake contact */
    ls_u32_array latest;           /* by shape: its last footing; all LS_NONE between steps */
} ls_seam_filter;

void ls_seam_filter_free(ls_seam_filter *filter, const ls_allocator *allocator);
bool ls_seam_filter_reserve(ls_seam_filter *filter, const ls_allocator *allocator, uint32_t shapes, uint32_t contacts);

/* Call once the step's contacts are settled. False when out of memory. */
bool ls_hide_seams(ls_seam_filter *filter, ls_state *state, const ls_job_system *jobs);
