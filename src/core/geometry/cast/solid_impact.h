#pragma once
#include "core/geometry/cast/impact.h"

/* B is a solid mesh. False if A is a smaller convex solid, which meets its triangles as it would any mesh's. */
bool ls_solid_takes_impact(const ls_impact_query *query);

/* As ls_time_of_impact, for those pairs. It may be late, by up to a sixth of
 * the smaller one's radius, where a corner meets an edge or a corner head on. */
ls_impact ls_solid_time_of_impact(const ls_impact_query *query);
