/* The time of impact of a convex solid with one piece. */
#pragma once
#include "core/geometry/cast/impact.h"
#include "core/geometry/cast/piece.h"

typedef struct ls_advance_notes {
    float tolerance;   /* the one that was used */
    bool clears_plane; /* A stays clear of the triangle's whole plane */
} ls_advance_notes;

/* As ls_time_of_impact, for B or one triangle of it, from either side. `max_fraction` only ends the search: it changes
 * no bit of an impact that comes before it. */
ls_impact ls_advance_to_impact(const ls_impact_query *query, const ls_piece *a, const ls_piece *b,
                               ls_advance_notes *notes);
