/* The time of impact of a convex solid with one piece. */
#pragma once
#include "core/geometry/cast/impact.h"
#include "core/geometry/cast/piece.h"

/* As ls_time_of_impact, for B or one triangle of it, from either side. `max_fraction` only ends the search: it changes
 * no bit of an impact that comes before it. `tolerance` gets the one that was used. */
ls_impact ls_advance_to_impact(const ls_impact_query *query, const ls_piece *a, const ls_piece *b, float *tolerance);
