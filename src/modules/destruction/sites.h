#pragma once
#include "core/geometry/hull.h"

#include <lockstep/fracture.h>

/* Writes the definition's count of points within the hull, spread evenly, from its seed. */
void ls_scatter_sites(const ls_hull *hull, const ls_fracture_def *def, ls_vec3 *sites);
