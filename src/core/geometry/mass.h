/* Mass properties of a set of solids. */
#pragma once
#include "core/geometry/geometry.h"

/* All zero is the empty set. */
typedef struct ls_mass_sum {
    float mass;
    ls_vec3 center;
    ls_sym3 inertia; /* about the centre */
} ls_mass_sum;

void ls_mass_add(ls_mass_sum *sum, const ls_geometry *geometry, ls_pose pose, float density);

/* Finds the principal axes. `sum->mass` is above 0. A diagonal tensor keeps the identity rotation. */
ls_mass ls_mass_finish(const ls_mass_sum *sum);
