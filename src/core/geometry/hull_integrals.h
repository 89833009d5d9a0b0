/* A hull's volume, centre of mass and inertia. */
#pragma once
#include "core/geometry/grid.h"
#include "core/geometry/hull.h"

/* Fills them in from the hull's faces and its vertices on the grid. `span` is about its size in grid steps. False if
 * the faces enclose no volume. */
bool ls_hull_integrate(ls_hull *hull, const ls_grid_point *grid, float spacing, float span);
